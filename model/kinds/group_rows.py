"""Splits a table into one table for each group, in time proportional to its size."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np

from model.document.rows import RowReader
from model.kinds.design import places_among
from model.refusal import Refusal
from model.support.arrays import Ints
from model.support.i18n import _
from model.table import Column, RowSet, Table
from model.table.cells import Layers
from model.table.order import RowOrder
from model.table.roles import ColumnType, Role

MOST_FITTED_GROUPS = 5_000


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    ids: Ints
    """The ids of its rows in the whole table, ascending. Its own table numbers them from 0."""
    reader: RowReader
    """Reads the group's own table, for the same model without groups."""

    def own_id(self, row: int) -> int:
        return int(self.ids.searchsorted(row))

    def following(self, table: Table, row: int) -> Group:
        """The group with this row's cells as they now are in the whole table."""
        ids, own = np.array([row]), np.array([self.own_id(row)])
        moved = (
            column.moved(own, table.column(key).current.read(ids))
            for key, column in self.reader.columns.items()
        )
        return replace(self, reader=self.reader.on(self.reader.table.with_columns(moved)))


@dataclass(frozen=True, eq=False)
class _NumberedAsInWhole(RowOrder):
    """A group's row order, in which messages find the row numbers of the whole table."""

    in_whole: Ints = field(kw_only=True)

    def positions(self, ids: Ints) -> Ints:
        return self.in_whole[ids]

    def without(self, positions: Ints) -> RowOrder:
        return RowOrder((self.ids[~np.isin(self.positions(self.ids), positions)],))


def _column_parts(column: Column, ids: Ints, spans: list[slice]) -> list[Column]:
    # A few rows must not infer another type than the whole column has.
    inferred = ColumnType.GROUPS if column.is_text else ColumnType.NUMBER
    column = replace(column, chosen_type=column.chosen_type or inferred)
    current = column.current.read(ids)
    original = None if column.original is column.current else column.original.read(ids)
    parts = []
    for span in spans:
        layers = Layers(current[span])
        loaded = layers if original is None else Layers(original[span])
        parts.append(replace(column, current=layers, original=loaded))
    return parts


def _set_parts(rows: RowSet, ids: Ints, spans: list[slice]) -> list[RowSet]:
    if rows.untouched:
        return [rows] * len(spans)
    held = rows.holds(ids)
    return [RowSet().changed(np.flatnonzero(held[span]), True) for span in spans]


def split_by_group(reader: RowReader) -> list[Group]:
    """The groups of `spec.by`, in order of first appearance."""
    table, key = reader.table, reader.spec.by
    assert key is not None
    by, every = table.column(key), slice(0, table.id_count)
    labels = by.labels(every)
    names = tuple(filter(None, dict.fromkeys(labels[~table.absent(every)].tolist())))
    if not names:
        raise Refusal(_("“{name}” names no groups. Choose another column.").format(name=by.name))
    if len(names) > MOST_FITTED_GROUPS:
        message = _("“{name}” has more than {most} groups. Choose another column.")
        raise Refusal(message.format(name=by.name, most=MOST_FITTED_GROUPS))
    # A row that has lost its label stays in its group as deleted, so that a calibration misses it.
    if len(gone := np.flatnonzero(table.deleted.holds(every) | (labels == ""))):
        labels[gone] = by.as_loaded.labels(gone)
        table = replace(table, deleted=table.deleted.changed(gone, True))
    places = places_among(names, labels)
    ids = places.argsort(kind="stable")
    edges = places[ids].searchsorted(np.arange(len(names) + 1)).tolist()
    spans = list(map(slice, edges, edges[1:]))

    whole = (replace(c, role=Role.NOTE) if c is by else c for c in table.columns)
    columns = zip(*(_column_parts(column, ids, spans) for column in whole), strict=True)
    row_sets = table.left_out, table.held_out, table.added, table.deleted
    marks = (_set_parts(rows, ids, spans) for rows in row_sets)
    positions, spec = table.order.positions(ids), replace(reader.spec, by=None, shared=())
    groups = []
    for name, span, own, *sets in zip(names, spans, columns, *marks, strict=True):
        shown = positions[span].argsort()
        order = _NumberedAsInWhole((shown[~sets[-1].holds(shown)],), in_whole=positions[span])
        part = Table(own, order, len(shown), *sets)
        part = replace(
            part, filters=table.filters, bounds=table.bounds, stacked_from=table.stacked_from
        )
        groups.append(Group(name, ids[span], reader.on(part, spec)))
    return groups
