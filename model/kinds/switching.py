"""Switches a spec between kinds of model, and says which columns a kind can use as y and x."""

from dataclasses import replace

import numpy as np

from model.document.spec import ModelSpec, OptionValue
from model.document.terms import Term
from model.kinds.kind import Kind
from model.kinds.parameter_edits import with_known_parameters
from model.kinds.registry import kind_called
from model.parsing.placeholders import is_placeholder
from model.refusal import Refusal
from model.table import Column, Table

MOST_ROWS_SAMPLED = 2_000


def some_values(table: Table, column: Column) -> set[float | str]:
    """The column's distinct values in a sample of rows from all over the table."""
    ids = table.order.ids[:: len(table) // MOST_ROWS_SAMPLED + 1]
    if column.is_text:
        return {
            text for text in set(column.labels(ids).tolist()) if text and not is_placeholder(text)
        }
    numbers = column.numbers(ids)
    return set(numbers[~np.isnan(numbers)].tolist())


def holds_classes(table: Table, column: Column) -> bool:
    """Whether the column evidently holds two classes: two labels, or 0 and 1."""
    values = some_values(table, column)
    return len(table) > 3 and (len(values) == 2 if column.is_text else values == {0, 1})


def can_be_y(spec: ModelSpec, table: Table, column: Column) -> bool:
    """Whether the column can be y. One of two labels always can: it selects the logistic kind."""
    if spec.trials is not None:
        return not column.is_text and column.key != spec.trials
    if kind_called(spec.kind).takes_labels:
        return len(some_values(table, column)) <= 2
    return not column.is_text or holds_classes(table, column)


def can_be_x(kind: Kind, column: Column) -> bool:
    return kind.takes_x and (kind.takes_terms or not column.is_text)


def wants_classifier(spec: ModelSpec, table: Table) -> bool:
    """Whether y holds two classes while the chosen kind treats it as a measurement."""
    if spec.y is None or kind_called(spec.kind).takes_labels:
        return False
    key = spec.y.columns[0]
    return spec.y.is_comparison or (
        spec.y == Term.of(key) and holds_classes(table, table.column(key))
    )


class Switcher:
    """Switches kinds, remembering the terms and options that one cannot use so that they come
    back."""

    def __init__(self) -> None:
        self._wanted = self._given = ModelSpec()
        """The spec at the last switch, before and after the kind dropped what it could not use."""
        self._options: dict[str, tuple[tuple[str, OptionValue], ...]] = {}

    def _restored(self, spec: ModelSpec, table: Table) -> ModelSpec:
        """`spec` with what the last switch dropped, unless the user has since chosen otherwise."""
        wanted, given = self._wanted, self._given
        if spec.kind != given.kind or not {c.key for c in table.columns} >= set(wanted.columns):
            return spec
        if (spec.y, spec.xs) == (given.y, given.xs):
            spec = replace(spec, y=wanted.y, xs=wanted.xs)
        if (spec.degree, spec.intercept) == (given.degree, given.intercept):
            spec = replace(spec, degree=wanted.degree, intercept=wanted.intercept)
        if (spec.weights, spec.sigma) != (given.weights, given.sigma):
            return spec
        return spec.weighted(wanted.weights, wanted.sigma if spec.y == wanted.y else spec.sigma)

    def switched(self, spec: ModelSpec, table: Table, kind: Kind) -> ModelSpec:
        if kind is kind_called(spec.kind):
            return spec
        self._options[spec.kind] = spec.options
        wanted = replace(self._restored(spec, table), options=self._options.get(kind.name, ()))
        try:
            kind.check_options(wanted, table)
        except Refusal:
            wanted = replace(wanted, options=())
        self._wanted, self._given = (
            wanted,
            with_known_parameters(kind.adapt_spec(wanted, table), table),
        )
        return self._given
