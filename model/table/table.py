"""The table: its columns, its row order, and which rows are left out, held out or filtered.

A row keeps its id for life, while its position changes with sorting, insertion and deletion.
"""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from model.parsing.cell import parse_cell
from model.refusal import Refusal
from model.support.arrays import Ints, Mask, Rows
from model.support.i18n import _
from model.support.lazy import lazy
from model.table.cells import NO_ROWS, Cells, RowSet
from model.table.column import Column, name_key
from model.table.order import RowOrder

MOST_ROWS = 10_000_000
MOST_COLUMNS = 1_000
_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Changes(NamedTuple):
    """How a table differs from what was loaded, as row ids."""

    values: dict[int, Ints]
    """The rows with a changed value, by column key. Added and deleted rows are not included."""
    added: Ints
    deleted: Ints

    @property
    def value_count(self) -> int:
        return sum(map(len, self.values.values()))


@dataclass(frozen=True)
class Filter:
    """A row filter that keeps the rows in which column `key` has one of `labels`."""

    key: int
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Bound:
    """A row filter that keeps the rows in which column `key` is <, <=, > or >= `limit`."""

    key: int
    sign: str
    limit: str
    """A number or a date as text, so that the bound also applies to another file's dates."""

    def __post_init__(self) -> None:
        if self.sign not in _SIGNS:
            raise ValueError(self.sign)

    @property
    def is_lower(self) -> bool:
        return self.sign.startswith(">")

    def holds(self, column: Column, rows: Rows) -> Mask:
        limit = column.number_of(parse_cell(self.limit))
        within: Mask = _SIGNS[self.sign](column.numbers(rows), limit)
        return within


@dataclass(frozen=True, eq=False)
class Table:
    columns: tuple[Column, ...] = ()
    order: RowOrder = field(default_factory=RowOrder)
    id_count: int = 0
    """How many row ids have been issued. Deleted rows keep theirs."""
    left_out: RowSet = field(default_factory=RowSet)
    """The rows that are excluded from the fit, but still shown."""
    held_out: RowSet = field(default_factory=RowSet)
    """The test set."""
    added: RowSet = field(default_factory=RowSet)
    deleted: RowSet = field(default_factory=RowSet)
    filters: tuple[Filter, ...] = ()
    stacked_from: tuple[tuple[str, ...], ...] = ()
    """The names of the columns that were stacked, with one tuple for each stacking."""
    bounds: tuple[Bound, ...] = ()

    @classmethod
    def loaded(cls, columns: Sequence[Column], left_out: Ints = NO_ROWS) -> Table:
        count = max((len(column.original.base) for column in columns), default=0)
        order = RowOrder((np.arange(count),))
        return cls(tuple(columns), order, count, RowSet().changed(left_out, True))

    def __len__(self) -> int:
        return len(self.order)

    @lazy
    def _by_key(self) -> dict[int, Column]:
        return {column.key: column for column in self.columns}

    def column(self, key: int) -> Column:
        return self._by_key[key]

    def find(self, name: str) -> Column | None:
        """The column with exactly this name or, failing that, with the same `name_key`."""
        alike = [column for column in self.columns if name_key(column.name) == name_key(name)]
        return min(alike, key=lambda column: column.name != name.strip(), default=None)

    @property
    def filtering(self) -> tuple[Filter | Bound, ...]:
        return *self.filters, *self.bounds

    def unfiltered(self) -> Table:
        return replace(self, filters=(), bounds=())

    def filtered_out(self, rows: Rows) -> Mask:
        out = np.zeros(rows.stop - rows.start if isinstance(rows, slice) else len(rows), bool)
        for wanted in self.filters:
            out |= ~self.column(wanted.key).has(rows, wanted.labels)
        for bound in self.bounds:
            out |= ~bound.holds(self.column(bound.key), rows)
        return out

    def absent(self, rows: Rows) -> Mask:
        """A mask of the rows that no plot shows, because they are deleted or filtered out."""
        return self.deleted.holds(rows) | self.filtered_out(rows)

    def with_filter(self, key: int, labels: Sequence[str]) -> Table:
        """The table filtered to `labels` in column `key`. No labels removes that filter."""
        others = tuple(kept for kept in self.filters if kept.key != key)
        return replace(self, filters=(*others, Filter(key, tuple(labels))) if labels else others)

    def with_columns(self, changed: Iterable[Column]) -> Table:
        by_key = {column.key: column for column in changed}
        return replace(self, columns=tuple(by_key.get(old.key, old) for old in self.columns))

    def insert_rows(self, position: int, count: int, typed: bool = False) -> tuple[Table, Ints]:
        """The table with `count` blank rows inserted, and their ids. Rows `typed` into a table made
        in the app count as original data, not as additions."""
        if len(self) + count > MOST_ROWS:
            raise Refusal(_("A table holds at most {count:,} rows.").format(count=MOST_ROWS))
        ids = np.arange(self.id_count, self.id_count + count)
        own = typed and all(column.typed for column in self.columns)
        return replace(
            self,
            order=self.order.inserted(position, ids),
            id_count=self.id_count + count,
            added=self.added if own else self.added.changed(ids, True),
        ), ids

    def delete_rows(self, ids: Ints) -> Table:
        order = self.order.without(self.order.positions(ids))
        # Blank the deleted cells, so that they do not affect the column's inferred type.
        cleared = (c for c in self.columns if len(ids) and (c.is_text or not len(order)))
        table = self.with_columns(column.moved(ids, Cells.blank(len(ids))) for column in cleared)
        return replace(table, order=order, deleted=self.deleted.changed(ids, True))

    def leave_out(self, ids: Ints, left_out: bool = True) -> Table:
        return replace(self, left_out=self.left_out.changed(ids, left_out))

    def insert_column(self, position: int, name: str = "") -> Table:
        if len(self.columns) >= MOST_COLUMNS:
            raise Refusal(_("A table holds at most {count:,} columns.").format(count=MOST_COLUMNS))
        key = max((column.key for column in self.columns), default=-1) + 1
        wanted = name or _("Column {number}").format(number=position + 1)
        new = Column(key, unique_name(wanted, [column.name for column in self.columns]))
        return replace(self, columns=(*self.columns[:position], new, *self.columns[position:]))

    def rename_column(self, key: int, name: str) -> Table:
        name = " ".join(name.split())
        if not name:
            raise Refusal(_("A column needs a name."))
        if any(column.name == name and column.key != key for column in self.columns):
            raise Refusal(_("Another column is already called “{name}”.").format(name=name))
        return self.with_columns([replace(self.column(key), name=name)])

    def sorted_by(self, key: int, descending: bool = False) -> Table:
        """The table in a stable sort by column `key`, with missing values always last."""
        column, ids = self.column(key), self.order.ids
        if column.is_text:
            labels = column.labels(ids).tolist()
            rank = {label: place for place, label in enumerate(sorted(set(labels), key=name_key))}
            keys = np.array([rank[label] if label else np.nan for label in labels], np.float64)
        else:
            keys = column.numbers(ids)
        places = np.argsort(-keys if descending else keys, kind="stable")
        return replace(self, order=RowOrder((ids[places],)))

    @property
    def edited_cells(self) -> int:
        """A cheap estimate of the number of edited cells, to predict the cost of `changes`."""
        marks = self.added.layers, self.deleted.layers
        layers = *(c.current for c in self.columns if c.current is not c.original), *marks
        return sum(len(patch.ids) for layer in layers for patch in layer.patches)

    def changes(self) -> Changes:
        def kept(ids: Ints) -> Ints:
            return ids[~(self.added.holds(ids) | self.deleted.holds(ids))]

        edited = (column for column in self.columns if column.current is not column.original)
        values = {column.key: kept(column.changed_ids()) for column in edited}
        added, deleted = self.added.ids(), self.deleted.ids()
        if all(column.typed for column in self.columns):
            deleted = NO_ROWS
        return Changes(
            {key: ids for key, ids in values.items() if len(ids)},
            added[~self.deleted.holds(added)],
            deleted[~self.added.holds(deleted)],
        )

    def restored(self) -> Table:
        """The table with its loaded values and rows. Names, sorting and rows left out stay as
        set."""
        changes = self.changes()
        table = self.delete_rows(changes.added)
        order = table.order
        if len(changes.deleted):
            places = np.maximum.accumulate(order.ids).searchsorted(changes.deleted)
            order = RowOrder((np.insert(order.ids, places, changes.deleted),))
        return replace(
            table,
            columns=tuple(column.as_loaded for column in self.columns),
            order=order,
            deleted=table.deleted.changed(changes.deleted, False),
        )


def unique_name(wanted: str, taken: Iterable[str]) -> str:
    names, name, number = set(taken), wanted, 1
    while name in names:
        number += 1
        name = f"{wanted} ({number})"
    return name
