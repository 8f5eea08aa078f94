"""Which rows a model can use, and their values."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.document.response import Response
from model.document.row_marks import RowMarks
from model.document.spec import ModelSpec
from model.document.terms import Factor, Term
from model.formula import Expression, tree
from model.refusal import Refusal
from model.stats.transforms import Transform
from model.support.arrays import Floats, Ints, Mask, Rows
from model.support.i18n import _
from model.table import Column, Table

Values = Mapping[int, NDArray[Any]]
"""Each column's values, by its key: numbers, or labels for a text column."""


class RowValues(NamedTuple):
    """The values that a model reads from some rows, with one array element for each row."""

    ids: Ints
    values: Values
    y: Floats
    """The response, on the scale of the fit."""
    weights: Floats | None
    usable: Mask
    """A mask of the rows that have valid values, and are not left out, deleted, filtered out or
    kept out by a sample-type, Use or Exclude column."""
    held_out: Mask
    """A mask of the rows in the test set."""

    @property
    def training(self) -> Mask:
        return self.usable & ~self.held_out

    @property
    def test(self) -> Mask:
        return self.usable & self.held_out

    def where(self, kept: Mask) -> RowValues:
        return self if kept.all() else self.at(np.flatnonzero(kept))

    def at(self, at: slice | Ints) -> RowValues:
        return RowValues(
            self.ids[at],
            {key: values[at] for key, values in self.values.items()},
            self.y[at],
            None if self.weights is None else self.weights[at],
            self.usable[at],
            self.held_out[at],
        )


@np.errstate(all="ignore")
def term_values(term: Term, values: Values) -> Floats:
    factors: list[Floats] = [f.base_values(values) ** f.power for f in term.factors]
    first, *others = factors
    for other in others:
        first = first * other
    return first


def error_slope(term: Term) -> Expression | None:
    """The derivative that propagates a column's errors to `term`, a function of that column. None
    for a plain column, and for a term of several columns, whose errors are used as they are."""
    key = term.columns[0]
    is_function = set(term.columns) == {key} and term != Term.of(key)
    return term.expression.derivative(key) if is_function else None


def propagated(term: Term, values: Values, sigma: Floats) -> Floats:
    """The known errors `sigma`, propagated to `term` to first order; NaN where σ is not above 0."""
    sigma, slope = np.where(sigma > 0, sigma, np.nan), error_slope(term)
    return sigma * np.abs(slope.evaluate(values)) if slope else sigma


@np.errstate(all="ignore")
def row_weights(
    spec: ModelSpec, numeric: Sequence[int], values: Values, y: Floats
) -> Floats | None:
    """Each row's weight in the fit: its trials, 1/σ² or the weight formula; None if unweighted.

    `numeric` has the keys of the numeric predictors, and `y` is on the scale of the fit.
    """
    assert spec.y is not None
    if spec.trials is not None:
        return values[spec.trials]
    if spec.sigma is not None:
        return propagated(spec.y, values, values[spec.sigma]) ** -2
    if spec.weight_formula is None:
        return None
    measured = Response.of(spec.y).column
    chosen = {"x": values[numeric[0]] if numeric else np.nan}
    chosen["y"] = y if measured is None else values[measured]
    return spec.weight_formula.evaluate({**values, **chosen})


@np.errstate(all="ignore")
def given_weights(spec: ModelSpec, table: Table, values: Values) -> Floats:
    """The weights of new readings that have a value in every column, to pass as `given` to
    `RowReader.new_weights`. With known errors they are 1/σ², with σ in the measured units of y."""
    if spec.sigma is not None:
        return np.where(values[spec.sigma] > 0, values[spec.sigma] ** -2, np.nan)
    assert spec.y is not None
    numeric = [key for key in spec.predictors if not table.column(key).is_text]
    weights = row_weights(spec, numeric, values, term_values(spec.y, values))
    assert weights is not None
    return weights


class Classes(NamedTuple):
    """The two classes of a binary y: `negative` counts as 0, and `positive` as 1."""

    key: int
    negative: float | str
    positive: float | str
    comparison: Term | None = None
    """The comparison that gives the 0 and 1, if no column holds the classes themselves."""

    def event(self, table: Table, positive: bool = True) -> str:
        """One class in words, such as “passed = yes” or “weight < 2500”."""
        if self.comparison is None:
            return f"{table.column(self.key).name} = {self.labels(table)[positive]}"
        text = self.comparison.label(table, typeset=True)
        return text if positive else _("not {comparison}").format(comparison=text)

    def labels(self, table: Table) -> tuple[str, str]:
        if self.comparison:
            return _("no"), _("yes")
        column = table.column(self.key)
        first, second = (v if isinstance(v, str) else column.exact(v) for v in self[1:3])
        return first, second

    def numbers(self, column: Column, rows: Rows) -> Floats:
        """The rows' classes as 0 or 1; NaN for a cell that holds neither."""
        cells = column.labels(rows) if isinstance(self.positive, str) else column.numbers(rows)
        is_positive = cells == self.positive
        numbers: Floats = is_positive.astype(np.float64)
        numbers[~is_positive & (cells != self.negative)] = np.nan
        return numbers


def _share(successes: Term, trials: int) -> Term:
    ratio = Expression(tree.apply("/", successes.expression.root, tree.symbol(trials)))
    return Term((Factor(successes.columns[0], ratio),))


def holds_text(column: Column, is_y: bool = False) -> Refusal:
    message = _("“{name}” holds text where numbers are needed. Choose another column.")
    advice = " " + _("For a y of two labels, choose the logistic model.") if is_y else ""
    return Refusal(message.format(name=column.name) + advice)


def cannot_group_by(column: Column) -> Refusal:
    message = _("“{name}” cannot both divide the rows into groups and be in the model.")
    return Refusal(message.format(name=column.name))


class RowReader:
    """Reads a table's rows as a model's x, y and weights. Refuses a model that cannot use them."""

    def __init__(
        self,
        table: Table,
        spec: ModelSpec,
        classes: Classes | None = None,
        lowest_x: float = -math.inf,
    ) -> None:
        """Rows whose first numeric x is below `lowest_x` are unusable."""
        if spec.y is None or not spec.xs:
            raise Refusal(_("Choose a column of numbers for y, and another column for x."))
        self.table, self.spec = table, spec
        self.response = spec.y if spec.trials is None else _share(spec.y, spec.trials)
        self.classes, self.lowest_x = classes, lowest_x
        self._class_key = classes.key if classes and not classes.comparison else None
        self.columns = {key: table.column(key) for key in spec.columns}
        self.marks = RowMarks(table, spec)
        self.groups = [key for key in spec.predictors if self.columns[key].is_text]
        self.numeric = [key for key in spec.predictors if key not in self.groups]
        self._labelled = self.groups if spec.by is None else [*self.groups, spec.by]
        factors = {factor for term in spec.xs for factor in term.factors}
        self._domains = {replace(f, power=1) for f in factors if f.transform is not Transform.NONE}
        computed = {key for f in factors if f != Factor(f.column) for key in f.columns}
        computed.update(spec.weight_columns)
        for key, column in self.columns.items():
            labelled = key in self._labelled or key == self._class_key
            if column.is_text and (key in computed or not labelled):
                raise holds_text(column, is_y=spec.y == Term.of(key))
            if key in spec.y.columns and key in spec.predictors:
                message = _("“{name}” cannot be both x and y. Choose another column for one.")
                raise Refusal(message.format(name=column.name))
        if spec.by is not None and spec.by in replace(spec, by=None).columns:
            raise cannot_group_by(self.columns[spec.by])
        if spec.weight_formula and "x" in spec.weight_formula.parameters and not self.numeric:
            raise Refusal(_("Weights that depend on x need an x that holds numbers."))

    def on(self, table: Table, spec: ModelSpec | None = None) -> RowReader:
        """A row reader for the same model, or for `spec`, on an edited version of the table."""
        return RowReader(table, spec or self.spec, self.classes, self.lowest_x)

    @np.errstate(all="ignore")
    def new_weights(
        self, values: Values, mean: Floats, given: Floats | float | None = None
    ) -> Floats | float:
        """The weights of new readings, with the fitted `mean` standing in for their y.

        If x and y do not determine a weight, it comes from `given`. With known errors, `given` is
        1/σ², with σ in the measured units of y.
        """
        response = Response.of(self.response)
        if response.column is not None:
            values = {**values, response.column: response.measured(mean)}
        if self.spec.trials is not None:
            return math.nan
        if not self.spec.needs_sample_weight:
            weights = row_weights(self.spec, self.numeric, values, mean)
            return 1.0 if weights is None else np.abs(weights)
        given = math.nan if given is None else given
        if self.spec.sigma is None or response.column is None:
            return given
        return propagated(self.response, values, np.asarray(given) ** -0.5) ** -2

    def read(self, rows: Rows) -> RowValues:
        table = self.table
        ids = np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows
        values: dict[int, NDArray[Any]] = {
            key: column.labels(rows) if key in self._labelled else column.numbers(rows)
            for key, column in self.columns.items()
        }
        if self.classes and not self.classes.comparison:
            values[self.classes.key] = self.classes.numbers(self.columns[self.classes.key], rows)
        y = term_values(self.response, values)
        weights = row_weights(self.spec, self.numeric, values, y)
        usable = np.isfinite(y)
        for key in self.numeric:
            usable &= np.isfinite(values[key])
        if self.lowest_x > -math.inf:
            usable &= values[self.numeric[0]] >= self.lowest_x
        for key in self._labelled:
            usable &= values[key] != ""
        for factor in self._domains:
            usable &= np.isfinite(factor.base_values(values))
        if weights is not None:
            usable &= np.isfinite(weights) & (weights > 0)
        for marked in table.left_out, table.deleted:
            if not marked.untouched:
                usable &= ~marked.holds(rows)
        if table.filtering:
            usable &= ~table.filtered_out(rows)
        if self.marks.columns:
            usable &= ~(self.marks.other_samples(rows) | self.marks.unused(rows))
        return RowValues(ids, values, y, weights, usable, table.held_out.holds(rows))

    def training(self, rows: Rows) -> RowValues:
        selected = self.read(rows)
        return selected.where(selected.training)

    def sample(self, most: int) -> RowValues:
        """The usable rows among at most `most` that are spread evenly over the table."""
        order = self.table.order.ids
        picks = np.linspace(0, len(order) - 1, min(most, len(order))).astype(np.intp)
        rows = self.read(order[picks])
        return rows.where(rows.usable)
