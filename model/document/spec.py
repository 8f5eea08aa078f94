"""The specification of a model: its kind, y, terms, row weights and options."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, replace

from model.document.response import Response
from model.document.terms import MOST_DEGREE, Term
from model.formula import Expression, from_stored, tree
from model.refusal import Refusal
from model.support.i18n import _
from model.support.lazy import lazy

RowWeights = int | str | None
"""The source of the row weights: a column's key, or a stored formula such as `1/$3^2`, in which
the parameters x and y stand for the first numeric x and for y."""
OptionValue = float | str
DOSES = "doses"
"""The option that says whether x holds doses or their logarithms."""
TRIALS = "trials"
"""The option that holds the key of the column of trials, among which y counts the successes."""


@dataclass(frozen=True)
class ModelSpec:
    y: Term | None = None
    xs: tuple[Term, ...] = ()
    _by_name: KW_ONLY
    degree: int = 1
    """The polynomial degree of each x that is one numeric column, transformed or not."""
    intercept: bool = True
    weights: RowWeights = None
    kind: str = "linear"
    """The name of a kind of model."""
    options: tuple[tuple[str, OptionValue], ...] = ()
    """The options of `kind`, as pairs of name and value."""
    by: int | None = None
    """The key of the column whose groups each get a fit."""
    shared: tuple[str, ...] = ()
    """The names of the parameters that all groups of `by` share."""
    fixed: tuple[tuple[str, float], ...] = ()
    """The parameters that are not estimated, as pairs of name and value."""
    derived: tuple[tuple[str, str], ...] = ()
    """Functions of the parameters, as pairs of name and formula."""
    sigma: int | None = None
    """The key of the column of y's known standard deviations."""

    def __post_init__(self) -> None:
        if not 1 <= self.degree <= MOST_DEGREE:
            raise Refusal(_("A power or degree runs from 1 to {most}.").format(most=MOST_DEGREE))

    def option(self, name: str, default: OptionValue) -> OptionValue:
        return dict(self.options).get(name, default)

    def with_option(self, name: str, value: OptionValue | None) -> ModelSpec:
        """The spec with this option set, or removed by None."""
        options = {**dict(self.options), name: value}
        return replace(self, options=tuple((n, v) for n, v in options.items() if v is not None))

    def with_y(self, y: Term) -> ModelSpec:
        """The spec with a new y, which is dropped from x. If no x is left, the old y becomes x."""
        xs = tuple(term for term in self.xs if set(term.columns).isdisjoint(y.columns))
        if self.xs and not xs and self.y:
            xs = (Term.of(self.y.columns[0]),)
        return replace(self, y=y, xs=xs)

    def with_xs(self, xs: tuple[Term, ...]) -> ModelSpec:
        """The spec with new xs. If they include y, the first column dropped from x becomes y."""
        new = replace(self, xs=tuple(dict.fromkeys(xs)))
        if self.y and not set(self.y.columns).isdisjoint(new.predictors):
            freed = (Term.of(key) for key in self.predictors if key not in new.predictors)
            return replace(new, y=next(freed, None))
        return new

    def weighted(self, weights: RowWeights, sigma: int | None = None) -> ModelSpec:
        """The spec with these row weights and known errors; whichever is None is cleared."""
        return replace(self, weights=weights, sigma=sigma)

    @property
    def trials(self) -> int | None:
        key = self.option(TRIALS, "")
        return None if isinstance(key, str) else int(key)

    @property
    def is_weighted(self) -> bool:
        return self.weights is not None or self.sigma is not None

    @lazy
    def weight_formula(self) -> Expression | None:
        if isinstance(self.weights, int):
            return Expression(tree.symbol(self.weights))
        return None if self.weights is None else from_stored(self.weights)

    @property
    def weight_columns(self) -> tuple[int, ...]:
        return self.weight_formula.columns if self.weight_formula else ()

    @lazy
    def needs_sample_weight(self) -> bool:
        """Whether a new reading's weight must be given, since x and y do not settle it."""
        known = {*self.predictors, self.y and Response.of(self.y).column}
        return self.sigma is not None or not known.issuperset(self.weight_columns)

    def without(self, keys: set[int]) -> ModelSpec:
        """This spec without the terms and the weights that read any of these columns."""
        return replace(
            self.with_option(TRIALS, None) if self.trials in keys else self,
            y=self.y if self.y and keys.isdisjoint(self.y.columns) else None,
            xs=tuple(term for term in self.xs if keys.isdisjoint(term.columns)),
            by=None if self.by in keys else self.by,
            shared=() if self.by in keys else self.shared,
            weights=self.weights if keys.isdisjoint(self.weight_columns) else None,
            sigma=None if self.sigma in keys else self.sigma,
        )

    def without_clashing_groups(self) -> ModelSpec:
        """The spec without its grouping, `by`, if the grouping column has become x or y."""
        used = *self.predictors, *(self.y.columns if self.y else ())
        return replace(self, by=None, shared=()) if self.by in used else self

    @lazy
    def predictors(self) -> tuple[int, ...]:
        """The keys of the columns that the terms `xs` read."""
        return tuple(dict.fromkeys(key for term in self.xs for key in term.columns))

    @lazy
    def columns(self) -> tuple[int, ...]:
        """The keys of all columns that the fit reads."""
        others = (
            key
            for key in (*self.weight_columns, self.sigma, self.trials, self.by)
            if isinstance(key, int)
        )
        return tuple(
            dict.fromkeys((*self.predictors, *(self.y.columns if self.y else ()), *others))
        )
