"""A named column, as it is now and as it was loaded."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

import numpy as np

from model.parsing.cell import Value
from model.parsing.placeholders import are_status_words
from model.support.arrays import Floats, Ints, Mask, Rows, Texts
from model.support.decimal_mark import with_mark
from model.support.formatting import (
    format_date,
    format_exact,
    format_in_full,
    format_number,
    round_to_resolution,
)
from model.support.lazy import lazy
from model.table.cells import Cells, Layers, union
from model.table.roles import ColumnType, Role
from model.table.text_rule import TextRule

DAY = timedelta(days=1)


def name_key(name: str) -> str:
    """A column name normalised for lookup: NFKC, case-folded, with single spaces."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def label_key(label: str) -> str:
    """A group label normalised for comparison, so that 25°C/60%RH equals 25 ºC / 60 % rh."""
    return name_key(label.replace("º", "°").replace("˚", "°")).replace(" ", "")


def spellings_of(wanted: Iterable[str], labels: Sequence[str]) -> list[str]:
    """The `labels` that match `wanted`: the exact spelling if present, else by `label_key`."""
    keys = {label: label_key(label) for label in labels}
    found = (
        [one] if one in keys else [label for label in labels if keys[label] == label_key(one)]
        for one in wanted
    )
    return [*dict.fromkeys(label for some in found for label in some)]


@dataclass(frozen=True, eq=False)
class Column:
    key: int
    """The id by which models refer to the column. Renaming and moving do not change it."""
    name: str
    current: Layers = field(default_factory=Layers)
    original: Layers = field(default_factory=Layers)
    origin: datetime | None = None
    """For a column of dates, the earliest loaded date, from which its numbers count days."""
    typed: bool = True
    """Whether the column was made in the app, so that typing sets its original values too."""
    loaded_origin: datetime | None = None
    """The `origin` of `original`; it differs once dates have replaced numbers, or the reverse."""
    unit: str = ""
    """The unit that the file gave its numbers, in the cells or in a row of units."""
    rule: TextRule = TextRule()
    role: Role = Role.NONE
    role_is_chosen: bool = False
    """Whether the user set the role, in which case no proposal replaces it."""
    chosen_type: ColumnType | None = None
    """The type that the user set; None infers it from the cells."""
    reference: str = ""
    """The label of the reference group; empty for the first in order."""
    sample_kinds: tuple[tuple[str, str], ...] = ()
    """Pairs of a label and the kind of sample that the user chose for it."""

    @classmethod
    def loaded(cls, key: int, name: str, cells: Cells, origin: datetime | None = None) -> Column:
        layers = Layers(cells)
        return cls(key, name, layers, layers, origin, typed=False, loaded_origin=origin)

    @lazy
    def is_text(self) -> bool:
        """Whether the column is categorical, by the user's choice or because labels outnumber
        numbers. NA and <0.5 count as neither."""
        if self.chosen_type:
            return self.chosen_type is ColumnType.GROUPS
        if self.rule.times or not self.current.may_hold_text:
            return False
        numbers, texts = self.current.counts()
        if texts <= numbers:
            return False
        # Try the first rows before counting all names, which is slow for identifiers.
        top = self.current.read(slice(0, 16))
        if top.label_count <= numbers and self.current.label_count() <= numbers:
            return False
        cells = self.current.read(slice(0, 4096))
        return not are_status_words(cells.all_texts(), cells.numbers)

    @property
    def type(self) -> ColumnType:
        if self.is_text:
            return ColumnType.GROUPS
        if self.origin is not None:
            return ColumnType.DATE
        if self.rule.times:
            return ColumnType.DURATION
        if self.chosen_type is ColumnType.DATE and self.current.counts()[0]:
            return ColumnType.NUMBER  # Restore has brought back the numbers that were made dates.
        return self.chosen_type or ColumnType.NUMBER

    @property
    def holds_numbers(self) -> bool:
        return not self.is_text and (self.current.counts()[0] > 0 or bool(self.rule))

    def numbers(self, rows: Rows) -> Floats:
        """The cells as numbers, with texts converted by `rule`; NaN where there is no number."""
        if not (self.rule and self.current.may_hold_text):
            return self.current.numbers(rows)
        cells = self.current.read(rows)
        numbers, texts = cells.numbers.copy(), cells.all_texts()
        written = np.flatnonzero(texts)
        numbers[written] = list(map(self.rule.number, texts[written].tolist()))
        return numbers

    def labels(self, rows: Rows) -> Texts:
        """Every cell as text, for use as the name of a group."""
        cells = self.current.read(rows)
        labels, numeric = cells.all_texts(), ~np.isnan(cells.numbers)
        if numeric.any():
            distinct, index = np.unique(cells.numbers[numeric], return_inverse=True)
            labels[numeric] = np.array([self.exact(n) for n in distinct], object)[index]
        return labels

    def has(self, rows: Rows, labels: Sequence[str]) -> Mask:
        """A mask of the rows whose label is among `labels`."""
        wanted, own = set(labels), self.labels(rows).tolist()
        return np.fromiter(map(wanted.__contains__, own), bool, len(own))

    def values(self, rows: Rows) -> list[float | str | None]:
        cells = self.current.read(rows)
        pairs = zip(cells.numbers.tolist(), cells.all_texts().tolist(), strict=True)
        return [(text or None) if math.isnan(number) else number for number, text in pairs]

    def value(self, row: int) -> float | str | None:
        return self.values(slice(row, row + 1))[0]

    def show(self, number: float, digits: int = 4) -> str:
        """A number on this column's scale, rounded for reading; a date if it holds dates."""
        if self.origin is None:
            return format_number(number, digits)
        return format_date(self.origin, number, rounded=True)

    def exact(self, number: float) -> str:
        """`number` as text that parses back to the same value."""
        return format_exact(number) if self.origin is None else format_date(self.origin, number)

    def in_full(self, number: float) -> str:
        """`number` for display, with all its digits; a date if the column holds dates."""
        return format_in_full(number) if self.origin is None else self.exact(number)

    def shown_labels(self, rows: Rows) -> list[str]:
        """The cells as display text: numbers take the chosen decimal mark; text is unchanged."""
        pairs = zip(self.labels(rows).tolist(), self.values(rows), strict=True)
        return [
            with_mark(label) if isinstance(value, float) and self.origin is None else label
            for label, value in pairs
        ]

    def snapped(self, number: float, resolution: float) -> float:
        """`number` rounded to about `resolution`: to few digits, or to a whole day or minute."""
        for steps in (1, 24, 24 * 60, 24 * 60 * 60) if self.origin else ():
            if 1 / steps <= 8 * resolution:
                return round(number * steps) / steps
        return round_to_resolution(number, resolution)

    def number_of(self, value: Value) -> float:
        """`value` as a number, or a date as days from `origin`; NaN for anything else."""
        if isinstance(value, datetime) and self.origin is not None:
            return (value - self.origin) / DAY
        return value if isinstance(value, float) and math.isfinite(value) else math.nan

    def moved(self, ids: Ints, cells: Cells) -> Column:
        """The column with these cells overwritten and its original values kept, as in a drag."""
        return replace(self, current=self.current.write(ids, cells))

    def entered(self, ids: Ints, cells: Cells, origin: datetime | None = None) -> Column:
        """The column with typed or pasted cells. If they are dates, they count from `origin`."""
        column = self
        if origin != self.origin and cells.counts[0]:
            if origin is not None and self.origin is not None:
                cells = Cells(cells.numbers + (origin - self.origin) / DAY, cells.texts)
            elif self.current.counts()[0] == self.current.read(ids).counts[0]:  # None is left.
                column = replace(self, origin=origin)
            else:  # A date among numbers, or the reverse, is kept as text.
                labels = Column.loaded(0, "", cells, origin).labels(slice(0, len(cells)))
                cells = Cells(Cells.blank(len(cells)).numbers, labels)
        changed = column.moved(ids, cells)
        if not self.typed:
            return changed
        unmoved = self.original is self.current
        original = changed.current if unmoved else self.original.write(ids, cells)
        return replace(changed, original=original, loaded_origin=changed.origin)

    @lazy
    def as_loaded(self) -> Column:
        return replace(self, current=self.original, origin=self.loaded_origin)

    def changed_ids(self) -> Ints:
        ids = self.current.differences(self.original)
        if self.origin == self.loaded_origin:
            return ids
        # The origin has changed, so even an equal number now means another value.
        return union(ids, np.flatnonzero(~np.isnan(self.original.base.numbers)))


def cells_of(values: Sequence[Value]) -> tuple[Cells, datetime | None]:
    """Convert Python values to `Cells`. Also returns the earliest date, if there are dates."""
    origin = min((value for value in values if isinstance(value, datetime)), default=None)
    scale = Column(0, "", origin=origin)
    numbers = np.array([scale.number_of(value) for value in values], np.float64)
    texts = [value if isinstance(value, str) else "" for value in values]
    return Cells(numbers, np.array(texts, object) if any(texts) else None), origin
