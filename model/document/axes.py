"""What an axis of the plot shows: a column, a formula of several, or one of two classes.

A *place* is a coordinate along the axis, in the units of the data and not in pixels.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

import numpy as np

from model.document.quantity import shown_label
from model.document.rows import Classes, Values, term_values
from model.document.terms import Term, stored_term
from model.formula.inversion import inverse_steps
from model.stats.families import GAUSSIAN, Family
from model.support.arrays import Floats, Rows
from model.support.formatting import format_number
from model.support.lazy import lazy
from model.table import Column, Table
from model.table.column import label_key

Entry = dict[int, float | str]
"""New cells for one row, by column key."""


@dataclass(frozen=True)
class Axis:
    """A plot axis. Two axes are equal if they show the same term, whatever the table's values."""

    table: Table = field(compare=False)
    term: Term
    classes: Classes | None = None
    family: Family = GAUSSIAN
    of_groups: bool = False
    """Whether the axis is categorical, as in a strip plot."""

    @property
    def counts(self) -> bool:
        """Whether the axis shows a count, or successes among trials, so that cells stay whole."""
        return self.family.counts and not self.classes

    @lazy
    def sources(self) -> list[Column]:
        """The columns that the axis's term reads."""
        return [self.table.column(key) for key in dict.fromkeys(self.term.columns)]

    @lazy
    def column(self) -> Column | None:
        """The column that the axis shows; None if it shows a formula."""
        return self.sources[0] if self.term == Term.of(self.sources[0].key) else None

    @property
    def formula(self) -> str:
        """The axis's formula as a project stores it; empty if the axis shows a plain column."""
        return "" if self.column else stored_term(self.term)

    @property
    def name(self) -> str:
        return self.column.name if self.column else self.term.label(self.table, typeset=True)

    @property
    def name_with_unit(self) -> str:
        """The axis's name, followed by its unit unless the name already includes it."""
        name, unit = shown_label(self.table, self.term), self.column.unit if self.column else ""
        ending = label_key(name.replace("(", " ").replace("[", " ").split(" ")[-1].rstrip(")]"))
        named = ending == label_key(unit) or f"({label_key(unit)})" in label_key(name)
        return name if named or not unit else f"{name} ({unit})"

    @property
    def origin(self) -> datetime | None:
        """The date at 0 on an axis of dates; None on any other axis."""
        return self.column.origin if self.column else None

    def show(self, place: float, digits: int = 4) -> str:
        """The text for a place on the axis: a class's label, a date or a number."""
        if self.classes:
            return self.classes.labels(self.table)[place >= 0.5]
        return self.column.show(place, digits) if self.column else format_number(place, digits)

    def snapped(self, place: float, resolution: float) -> float:
        return self.sources[0].snapped(place, resolution)

    def places(self, values: Values) -> Floats:
        """The place of each row on the axis, computed from the rows' column values."""
        if self.column:
            return values[self.column.key]
        numbers = term_values(self.term, values)
        return np.where(np.isinf(numbers), np.nan, numbers)

    def read(self, rows: Rows, as_loaded: bool = False) -> Floats:
        """The place of each of these rows on the axis, by their current or their loaded values."""
        sources = [column.as_loaded if as_loaded else column for column in self.sources]
        if self.classes and self.column:
            return self.classes.numbers(sources[0], rows)
        return self.places({column.key: column.numbers(rows) for column in sources})

    def cells(self, row: int) -> dict[int, float]:
        return {column.key: column.numbers(slice(row, row + 1)).item() for column in self.sources}

    @np.errstate(all="ignore")
    def entry(self, place: float, resolution: float, cells: Mapping[int, float | str]) -> Entry:
        """The cell change that moves a row with these `cells` to `place` on the axis. For a
        formula, the first invertible column changes, such as Area in Area/IS. Empty if none
        inverts."""
        if (classes := self.classes) and self.column:
            return {classes.key: classes.positive if place >= 0.5 else classes.negative}
        if self.counts:
            place = min(max(place, self.family.low), self.family.high)
        if self.column:
            return self._entered(self.column, place, resolution)
        for column in self.sources:
            others = {c.key: float(cells[c.key]) for c in self.sources if c is not column}
            steps = inverse_steps(self.term.expression.substituted(others))
            if steps is None:
                continue
            values = np.array([place, place + resolution])
            for step in steps:
                values = step.undo(values)
            value, next_value = values.tolist()
            if math.isfinite(value - next_value):
                return self._entered(column, value, abs(value - next_value))
        return {}

    def _entered(self, column: Column, value: float, resolution: float) -> Entry:
        return {
            column.key: float(round(value)) if self.counts else column.snapped(value, resolution)
        }

    def count_step(self, row: int) -> float:
        """How far one more count moves this row along an axis of counts."""
        cells, key = self.cells(row), self.sources[0].key
        values = {other: np.full(2, cell) for other, cell in cells.items()}
        return abs(np.diff(self.places(values | {key: values[key] + (0, 1)})).item())
