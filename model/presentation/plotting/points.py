"""The rows as points on the main plot."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from model.analysis.analysis import Analysis
from model.analysis.shelf_life import ShelfLife
from model.document.rows import RowReader
from model.kinds.linear.factors import stale_blocks
from model.presentation.plotting.ranges import extent
from model.stats.factor import BLOCK_ROWS
from model.stats.inverse import Interval
from model.support.arrays import Floats, Texts
from model.support.lazy import lazy
from model.support.progress import checkpoint
from model.table import Table
from model.table.cells import union

Kinds = NDArray[np.uint8]
MOST_GHOSTS = 300


class Kind(IntEnum):
    FITTED = 0
    TEST = 1
    LEFT_OUT = 2
    FIRST_GROUP = 3


def group_kinds(labels: Texts, groups: tuple[str, ...]) -> Kinds:
    kind_of = {label: Kind.FIRST_GROUP + place for place, label in enumerate(groups)}
    return np.array([kind_of.get(label, 0) for label in labels.tolist()], np.uint8)


def coloured_groups(analysis: Analysis) -> tuple[int | None, tuple[str, ...]]:
    """The text column that gives the points their colours, and its labels."""
    levels = {} if analysis.problem else analysis.design.levels
    return next(iter(levels.items()), (None, ()))


@dataclass(frozen=True, eq=False)
class Points:
    """By row id. A row with no place on the plot has NaN for x and y."""

    x: Floats
    y: Floats
    kinds: Kinds
    reader: RowReader
    axes: tuple[int, int]
    groups: tuple[str, ...]
    arrays: tuple[Floats, Floats, Kinds]
    """The storage behind `x`, `y` and `kinds`."""

    @classmethod
    def of(cls, analysis: Analysis, earlier: Points | None = None) -> Points:
        """Takes over the arrays of `earlier`, which must not be used again."""
        assert analysis.axes is not None
        table, reader, axes = analysis.table, analysis.reader, analysis.axes
        key, groups = coloured_groups(analysis)
        if earlier and (earlier.axes, earlier.groups) == (axes, groups):
            stale, arrays = stale_blocks(table, reader.spec, earlier.reader), earlier.arrays
        else:
            stale = stale_blocks(table, reader.spec, None)
            arrays = np.empty(0), np.empty(0), np.empty(0, np.uint8)
        if len(arrays[0]) < table.id_count:  # With room to spare, so adding a row copies nothing.
            size = table.id_count + BLOCK_ROWS
            arrays = (
                np.resize(arrays[0], size),
                np.resize(arrays[1], size),
                np.resize(arrays[2], size),
            )
        x, y, kinds = arrays
        for number in sorted(stale):
            checkpoint(number * BLOCK_ROWS / table.id_count)
            rows = slice(number * BLOCK_ROWS, min((number + 1) * BLOCK_ROWS, table.id_count))
            selected, block = reader.read(rows), kinds[rows]
            x[rows], y[rows] = (selected.values[axis] for axis in axes)
            unplaced = np.isnan(x[rows]) | np.isnan(y[rows]) | table.absent(rows)
            x[rows][unplaced] = y[rows][unplaced] = np.nan
            block[:] = Kind.FITTED if key is None else group_kinds(selected.values[key], groups)
            block[selected.held_out] = Kind.TEST
            block[~selected.usable] = Kind.LEFT_OUT
        used = slice(table.id_count)
        return cls(x[used], y[used], kinds[used], reader, axes, groups, arrays)

    @lazy
    def bounds(self) -> tuple[Interval, Interval]:
        return extent(self.x), extent(self.y)


def ghosts(table: Table, axes: tuple[int, int]) -> tuple[Floats, Floats, Floats, Floats]:
    """x and y as loaded, then as they are now, of the points that were moved last."""
    x, y = map(table.column, axes)
    patches = (patch.ids[-MOST_GHOSTS:] for column in (x, y) for patch in column.current.patches)
    ids = union(*patches)
    ids = ids[~table.absent(ids)]
    x0, y0, x1, y1 = (
        layers.numbers(ids) for layers in (x.original, y.original, x.current, y.current)
    )
    moved = np.flatnonzero(np.isfinite(x0) & np.isfinite(y0) & ((x0 != x1) | (y0 != y1)))
    moved = moved[-MOST_GHOSTS:]
    return x0[moved], y0[moved], x1[moved], y1[moved]


def batch_kinds(result: ShelfLife) -> Kinds | None:
    batch = result.document.shelf_life.batch
    return None if batch is None else group_kinds(result.rows.values[batch], result.batches)
