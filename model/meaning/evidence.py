"""What a column's values show, whatever its name. Only a bounded sample of rows is read."""

import numpy as np

from model.support.arrays import Floats, Ints
from model.support.lazy import lazy
from model.table import Column, Table

LOOKED_AT = 2_000
"""How many of a table's first rows are examined."""


def top_rows(table: Table) -> Ints:
    return table.order.ids[:LOOKED_AT]


def labels_among(column: Column, ids: Ints) -> list[str]:
    """The different labels in these rows, in order of first appearance, without the blank."""
    return [*filter(None, dict.fromkeys(column.labels(ids).tolist()))]


def distinct_labels(table: Table, column: Column, most_rows: int = LOOKED_AT) -> list[str]:
    """The column's labels in order of first appearance, without the blank."""
    return labels_among(column, table.order.ids[:most_rows])


def texts(table: Table, column: Column) -> list[str]:
    """The cells near the top that hold text, and not a number."""
    if not column.current.may_hold_text:
        return []
    return [*filter(None, column.current.read(top_rows(table)).all_texts().tolist())]


def rank_correlation(x: Floats, y: Floats) -> float:
    """The absolute rank correlation over the rows that have both x and y. It is 0 if y is constant,
    or if x has fewer than three distinct values."""
    known = np.isfinite(x) & np.isfinite(y)
    ranks = [np.unique(values[known], return_inverse=True)[1] for values in (x, y)]
    if ranks[0].max(initial=0) < 2 or not ranks[1].any():
        return 0.0
    return abs(float(np.ravel(np.corrcoef(ranks))[1]))


class Evidence:
    """The patterns in one column's values, each computed on first use."""

    def __init__(self, table: Table, column: Column) -> None:
        self.table, self.column, self.name = table, column, column.name

    @lazy
    def is_numeric(self) -> bool:
        """Whether the column holds numbers, and not dates."""
        return self.column.holds_numbers and self.column.origin is None

    @lazy
    def top(self) -> Floats:
        """The first rows' numbers in their order, with NaN for other cells."""
        return self.column.numbers(top_rows(self.table))

    @lazy
    def numbers(self) -> Floats:
        """The finite numbers in the first rows and in a sample of the rest, since the first rows
        may all be of one group."""
        ids, numbers = self.table.order.ids, self.top
        if len(ids) > LOOKED_AT:
            indices = np.linspace(LOOKED_AT, len(ids) - 1, LOOKED_AT // 4).astype(np.intp)
            numbers = np.concatenate((numbers, self.column.numbers(ids[np.unique(indices)])))
        return numbers[np.isfinite(numbers)]

    @lazy
    def _tally(self) -> tuple[Floats, Ints]:
        distinct, counts = np.unique(self.numbers, return_counts=True)
        return distinct, counts

    @property
    def distinct(self) -> Floats:
        return self._tally[0]

    @lazy
    def labels(self) -> list[str]:
        return distinct_labels(self.table, self.column)

    @lazy
    def value_count(self) -> int:
        return len(self.distinct if self.column.holds_numbers else self.labels)

    @property
    def repeats(self) -> bool:
        """Whether there are about two rows or more for each value."""
        return 0 < self.value_count <= 0.6 * len(self.top)

    @lazy
    def is_whole(self) -> bool:
        return self.is_numeric and not (self.distinct % 1).any()

    @property
    def could_be_labels(self) -> bool:
        return self.column.is_text or self.is_whole

    @property
    def is_constant(self) -> bool:
        return self.value_count < 2 < len(self.top)

    @lazy
    def diffs(self) -> Floats:
        return np.diff(self.top[np.isfinite(self.top)])

    @property
    def is_consecutive(self) -> bool:
        """Whether the values rise by 1 from row to row, as in 1, 2, 3 … or 2601, 2602 …"""
        return self.is_whole and len(self.diffs) > 1 and bool((self.diffs == 1).all())

    @property
    def rises_evenly(self) -> bool:
        diffs = self.diffs
        return len(diffs) > 1 and bool(diffs[0] > 0 and np.allclose(diffs, diffs[0], rtol=0.01))

    @property
    def rises_from_zero(self) -> bool:
        return len(self.diffs) > 0 and self.numbers[0] == 0 and bool((self.diffs > 0).all())

    @property
    def counts_up(self) -> bool:
        """Whether the values are 1, 2, 3 … or 0, 1, 2 …, in any order and with any repeats."""
        distinct = self.distinct
        gapless = len(distinct) > 0 and distinct[-1] - distinct[0] == len(distinct) - 1
        return self.is_whole and gapless and distinct[0] in (0, 1)

    @property
    def numbers_row_groups(self) -> bool:
        """Whether the values number consecutive groups of rows, as in 1, 1, 1, 2, 2, 2 …"""
        several = self.counts_up and self.repeats and self.value_count > 3
        return several and bool(np.isin(self.diffs, (0, 1)).all())

    @property
    def keeps_rows_together(self) -> bool:
        """Whether each value has one row, or one run of rows."""
        return int(np.count_nonzero(self.diffs)) < self.value_count

    @property
    def is_code(self) -> bool:
        """Whether the values are a few small integers, each in many rows, such as diets 1 to 4."""
        few = self.value_count <= min(7, len(self.numbers) / 3)
        return self.is_whole and few and bool((np.abs(self.distinct) <= 9).all())

    @property
    def is_balanced(self) -> bool:
        """Whether a few values occur about equally often, as in a designed experiment."""
        counts = self._tally[1]
        few = 2 < len(counts) <= len(self.numbers) / 3
        return few and len(self.numbers) >= 12 and bool(counts.min() >= 0.8 * counts.max())

    @property
    def holds_calendar_years(self) -> bool:
        return self.is_numeric and not ((self.distinct < 1900) | (self.distinct > 2100)).any()
