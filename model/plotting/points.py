"""The rows as points on the main plot."""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from model.analysis import Analysis
from model.arrays import Floats, Texts
from model.lazy import lazy
from model.plotting.ranges import extent
from model.progress import checkpoint
from model.selection import Selector
from model.shelf_life import ShelfLife
from model.stats.factor import BLOCK_ROWS
from model.stats.inverse import Interval
from model.summary import stale_blocks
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
    """By row id. A row with no place on the plot has NaN for x or y."""

    x: Floats
    y: Floats
    kinds: Kinds
    selector: Selector
    groups: tuple[str, ...]

    @classmethod
    def of(cls, analysis: Analysis, earlier: Points | None = None) -> Points:
        assert analysis.axes is not None
        table, selector = analysis.table, analysis.selector
        x, y = (table.column(key).numbers(slice(0, table.id_count)) for key in analysis.axes)
        if not table.deleted.untouched:
            x = np.where(table.deleted.holds(slice(0, table.id_count)), np.nan, x)
        key, groups = coloured_groups(analysis)
        earlier = earlier if earlier and earlier.groups == groups else None
        kinds = np.zeros(table.id_count, np.uint8)
        if earlier:
            kinds[: len(earlier.kinds)] = earlier.kinds[: len(kinds)]
        for number in sorted(
            stale_blocks(table, selector.spec, earlier.selector if earlier else None)
        ):
            checkpoint(number * BLOCK_ROWS / len(kinds))
            rows = slice(number * BLOCK_ROWS, min((number + 1) * BLOCK_ROWS, len(kinds)))
            selected, block = selector.read(rows), kinds[rows]
            block[:] = Kind.FITTED if key is None else group_kinds(selected.values[key], groups)
            block[selected.held_out] = Kind.TEST
            block[~selected.usable] = Kind.LEFT_OUT
        return cls(x, y, kinds, selector, groups)

    @lazy
    def bounds(self) -> tuple[Interval, Interval]:
        return extent(self.x), extent(self.y)


def ghosts(table: Table, axes: tuple[int, int]) -> tuple[Floats, Floats, Floats, Floats]:
    """x and y as loaded, then as they are now, of the points that were moved last."""
    x, y = map(table.column, axes)
    patches = (patch.ids[-MOST_GHOSTS:] for column in (x, y) for patch in column.current.patches)
    ids = union(*patches)
    ids = ids[~table.deleted.holds(ids)]
    x0, y0, x1, y1 = (
        layers.numbers(ids) for layers in (x.original, y.original, x.current, y.current)
    )
    moved = np.flatnonzero(np.isfinite(x0) & np.isfinite(y0) & ((x0 != x1) | (y0 != y1)))
    moved = moved[-MOST_GHOSTS:]
    return x0[moved], y0[moved], x1[moved], y1[moved]


def batch_kinds(result: ShelfLife) -> Kinds | None:
    batch = result.document.shelf_life.batch
    return None if batch is None else group_kinds(result.rows.values[batch], result.batches)
