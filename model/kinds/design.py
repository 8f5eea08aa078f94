"""Builds the design matrix: turns the model's terms into variables, dummies and their products."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.document.rows import RowValues, Values
from model.document.spec import ModelSpec
from model.document.terms import Factor, Term
from model.formula import Expression
from model.refusal import Refusal
from model.stats.basis import Monomial, Observations
from model.stats.factor import sample_step
from model.stats.transforms import Transform
from model.support.arrays import Ints
from model.support.i18n import _
from model.table import Column, Table, name_key
from model.table.roles import ColumnType

MOST_GROUPS = 200
MOST_COEFFICIENTS = 1_000
Levels = Mapping[int, tuple[str, ...]]
"""The labels of each column of groups, by its key. The first is the reference level."""


def sorted_labels(labels: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(labels, key=lambda label: (name_key(label), label)))


def ordered_levels(column: Column, labels: Iterable[str]) -> tuple[str, ...]:
    """The labels in order, with the reference group first. Numeric labels go by size."""
    levels = sorted_labels(labels)
    if column.chosen_type is ColumnType.GROUPS:
        with contextlib.suppress(ValueError):
            levels = tuple(sorted(levels, key=float))
    return tuple(sorted(levels, key=lambda label: label != column.reference))


def places_among(labels: tuple[str, ...], cells: NDArray[Any]) -> Ints:
    """Each cell's index in `labels`; −1 for any other text."""
    places = {label: place for place, label in enumerate(labels)}
    return np.fromiter(map(places.get, np.ravel(cells).tolist(), itertools.repeat(-1)), np.intp)


class Variable(NamedTuple):
    """A numeric column, perhaps transformed, or the dummy variable of one label."""

    column: int
    transform: Transform | Expression = Transform.NONE
    level: str | None = None
    """For a text column: the variable is 1 in rows with this label, else 0."""

    def factor(self, power: int = 1) -> Factor:
        return Factor(self.column, self.transform, power)

    def label(self, table: Table, power: int = 1, typeset: bool = False) -> str:
        """The variable's name, bracketed where a product needs it."""
        text = self.factor(power).label(table, typeset, multiplied=True)
        return text if self.level is None else f"{text}[{self.level}]"

    def of(self, values: Values) -> NDArray[Any]:
        """The values of a numeric variable, with its transform applied."""
        return self.factor().base_values(values)


def _with_degree(spec: ModelSpec, levels: Levels) -> list[Term]:
    terms: dict[frozenset[Factor], Term] = {}
    for term in spec.xs:
        base = term.simple
        powers = range(2, spec.degree + 1) if base and base.column not in levels else ()
        for each in (term, *(Term((replace(term.factors[0], power=p),)) for p in powers)):
            terms.setdefault(frozenset(each.factors), each)
    return list(terms.values())


class Design:
    """A model's `variables`, and its `terms`: the product of their powers for each coefficient."""

    def __init__(self, table: Table, spec: ModelSpec, levels: Levels) -> None:
        self.spec, self.levels = spec, levels
        for key, labels in levels.items():
            name = table.column(key).name
            if len(labels) > MOST_GROUPS:
                message = _("“{name}” has more than {most} groups. Choose another column.")
                raise Refusal(message.format(name=name, most=MOST_GROUPS))
            if len(labels) == 1:
                message = _("“{name}” has only one group, so there is nothing to compare.")
                raise Refusal(message.format(name=name))
        chosen = _with_degree(spec, levels)
        spanned: set[frozenset[Factor]] = {frozenset()} if spec.intercept else set()
        spanned |= {frozenset(term.factors) for term in chosen}
        places: dict[Variable, int] = {}
        terms: list[Monomial] = [()] if spec.intercept else []
        self._order: list[Monomial] = list(terms)
        for term in chosen:
            choices = [self._choices(factor, term, spanned) for factor in term.factors]
            for product in itertools.product(*choices):
                written = tuple((places.setdefault(v, len(places)), p) for v, p in product)
                self._order.append(written)
                terms.append(tuple(sorted(written)))
                if len(terms) > MOST_COEFFICIENTS:
                    message = _("A model has at most {most} coefficients. Choose a simpler one.")
                    raise Refusal(message.format(most=MOST_COEFFICIENTS))
        self.variables, self.terms = tuple(places), tuple(terms)

    def _choices(
        self, factor: Factor, term: Term, spanned: set[frozenset[Factor]]
    ) -> list[tuple[Variable, int]]:
        """A text column drops its first label if the rest of the term is in the model already."""
        if factor.column not in self.levels:
            return [(Variable(factor.column, factor.transform), factor.power)]
        rest = frozenset(term.factors) - {factor}
        labels = self.levels[factor.column]
        if rest in spanned:
            labels = labels[1:]
        spanned.add(rest)
        return [(Variable(factor.column, level=label), 1) for label in labels]

    def names(self, table: Table, typeset: bool = False) -> list[str]:
        def name(term: Monomial) -> str:
            labels = (self.variables[place].label(table, power, typeset) for place, power in term)
            return ("·" if typeset else "*").join(labels)

        intercept = _("intercept") if typeset else "intercept"
        return [name(term) or intercept for term in self._order]

    def evaluate(self, values: Values, count: int, dtype: type = np.float64) -> NDArray[Any]:
        """One row per variable. A single value in `values` stands for all `count` rows."""
        variables: NDArray[Any] = np.empty((len(self.variables), count), dtype)
        places = {key: places_among(labels, values[key]) for key, labels in self.levels.items()}
        for row, variable in zip(variables, self.variables, strict=True):
            if variable.level is None:
                row[:] = variable.of(values)
            else:
                key = variable.column
                row[:] = places[key] == self.levels[key].index(variable.level)
        return variables

    def observations(self, rows: RowValues) -> Observations:
        return Observations(self.evaluate(rows.values, len(rows.y)), rows.y, rows.weights)

    def matrix(self, variables: NDArray[Any]) -> NDArray[Any]:
        """The textbook design matrix X̄, one row per observation, neither centred nor scaled."""
        columns = np.ones((len(self.terms), variables.shape[1]))
        for column, term in zip(columns, self.terms, strict=True):
            for place, power in term:
                column *= variables[place] ** power
        return columns.T


def rough_width(table: Table, spec: ModelSpec) -> int:
    """About how many coefficients a fit will have, estimated without fitting."""
    some = np.arange(0, table.id_count, sample_step(table.id_count))
    texts = (column for column in map(table.column, spec.predictors) if column.is_text)
    return len(spec.xs) * spec.degree + sum(len(set(c.labels(some).tolist())) for c in texts)
