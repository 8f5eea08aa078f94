"""The rows as points on the main plot."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.analysis.analysis import Analysis
from model.document.axes import Axis
from model.document.rows import Classes, RowReader, RowValues
from model.kinds.linear.factors import stale_blocks
from model.presentation.plotting.adjustment import adjusted_for, coloured_groups, heights
from model.presentation.plotting.ranges import extent
from model.presentation.plotting.replicates import Means, means_of
from model.presentation.plotting.strips import Strips, places_across, strips_of
from model.stats.factor import BLOCK_ROWS
from model.stats.inverse import Interval
from model.support.arrays import Floats, Ints
from model.support.lazy import lazy
from model.support.progress import checkpoint
from model.table.cells import union

PointKinds = NDArray[np.uint8]
MOST_GHOSTS = 300
"""The most ghosts drawn. A ghost marks where a moved point lay when the data were loaded."""
GROUP_LOOKS = 35
"""The number of groups after which both colours and shapes start again."""


class PointKind(IntEnum):
    """What decides a point's colour and shape. Groups are numbered from `FIRST_GROUP` upwards."""

    FITTED = 0
    TEST = 1
    LEFT_OUT = 2
    NEGATIVE = 3
    POSITIVE = 4
    NEGATIVE_TEST = 5
    POSITIVE_TEST = 6
    QC = 7
    OTHER_SAMPLE = 8
    """A blank or an unknown that has an x."""
    OTHER_GROUP = 9
    """A row outside the highlighted group."""
    FIRST_GROUP = 10


def group_kinds(labels: NDArray[Any], groups: tuple[float | str, ...]) -> PointKinds:
    first = int(PointKind.FIRST_GROUP)
    kind_of = {label: first + index % GROUP_LOOKS for index, label in enumerate(groups)}
    return np.array([kind_of.get(label, 0) for label in labels.tolist()], np.uint8)


class Setting(NamedTuple):
    """Everything that decides the points' positions and colours, apart from the table and the
    fit."""

    axes: tuple[Axis, Axis]
    classes: Classes | None
    groups: tuple[float | str, ...]
    """The groups that get a colour each."""
    adjusted_for: tuple[int, ...]
    """The keys of the other predictors, for whose effects the plotted y is adjusted."""
    held: tuple[tuple[int, float | str], ...]
    """The values at which the user holds predictors, as pairs of column key and value."""
    strips: Strips | None

    @classmethod
    def of(cls, analysis: Analysis) -> Setting:
        others = adjusted_for(analysis)
        held = analysis.document.held if others else ()
        groups = coloured_groups(analysis)[1]
        return cls(
            analysis.plot_axes, analysis.reader.classes, groups, others, held, strips_of(analysis)
        )


def placed(analysis: Analysis, rows: RowValues) -> tuple[Floats, Floats, PointKinds]:
    """The plotted x, y and `PointKind` of these rows; x and y are NaN if a row cannot be drawn."""
    x, y = places_across(analysis, rows), heights(analysis, rows)
    unplaced = np.isnan(x) | np.isnan(y)
    key, groups = coloured_groups(analysis)
    kinds = np.zeros(len(x), np.uint8) if key is None else group_kinds(rows.values[key], groups)
    kinds[rows.held_out] = PointKind.TEST
    if analysis.reader.classes and key is None:
        negative = np.where(rows.held_out, PointKind.NEGATIVE_TEST, PointKind.NEGATIVE)
        positive = np.where(rows.held_out, PointKind.POSITIVE_TEST, PointKind.POSITIVE)
        kinds[:] = np.where(rows.y == 1, positive, negative)
    kinds[~rows.usable] = PointKind.LEFT_OUT
    if (marks := analysis.reader.marks).types:
        in_use = ~(analysis.table.left_out.holds(rows.ids) | marks.unused(rows.ids))
        kinds[in_use & marks.other_samples(rows.ids)] = PointKind.OTHER_SAMPLE
        kinds[in_use & marks.qcs(rows.ids)] = PointKind.QC
    return np.where(unplaced, np.nan, x), np.where(unplaced, np.nan, y), kinds


@dataclass(frozen=True, eq=False)
class Points:
    """The rows' points, indexed by row id. A row that cannot be plotted has NaN for x and y."""

    x: Floats
    y: Floats
    kinds: PointKinds
    reader: RowReader
    setting: Setting
    arrays: tuple[Floats, Floats, PointKinds]
    """The storage behind `x`, `y` and `kinds`."""
    provisional: bool
    """Whether unchanged rows are still adjusted by an earlier fit, to save reading them all."""

    @classmethod
    def of(cls, analysis: Analysis, earlier: Points | None = None) -> Points:
        """The points of an analysis.

        Reuses the arrays of `earlier`, which must not be used again.
        """
        table, reader, setting = analysis.table, analysis.reader, Setting.of(analysis)
        stale, provisional = stale_blocks(table, reader.spec, None), False
        arrays = np.empty(0), np.empty(0), np.empty(0, np.uint8)
        redo_all = setting.adjusted_for and analysis.is_near(None)
        if earlier and earlier.setting == setting and not redo_all:
            changed, arrays = stale_blocks(table, reader.spec, earlier.reader), earlier.arrays
            if setting.adjusted_for and changed != stale:
                provisional = earlier.provisional or bool(changed)
            stale = changed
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
            x[rows], y[rows], kinds[rows] = placed(analysis, reader.read(rows))
            absent = table.absent(rows)
            x[rows][absent] = y[rows][absent] = np.nan
        used = slice(table.id_count)
        return cls(x[used], y[used], kinds[used], reader, setting, arrays, provisional)

    def picking_out(self, ids: Ints) -> Points:
        """The same points with these rows highlighted, and all other rows in the background."""
        kinds = np.full_like(self.kinds, PointKind.OTHER_GROUP)
        kinds[ids] = self.kinds[ids]
        return replace(self, kinds=kinds)

    @lazy
    def bounds(self) -> tuple[Interval, Interval]:
        strips = self.setting.strips
        across = (-0.4, len(strips.labels) - 0.6) if strips else extent(self.x)
        return across, extent(self.y)

    @lazy
    def means(self) -> Means | None:
        """The means of the replicates among the rows in use; None if there are none, or too
        many."""
        used = ~np.isnan(self.x) & ~np.isin(self.kinds, (PointKind.LEFT_OUT, PointKind.OTHER_GROUP))
        return means_of(self.x[used], self.y[used], self.kinds[used])


def ghosts(analysis: Analysis) -> tuple[Floats, Floats, Floats, Floats]:
    """The x and y of the most recently moved points as loaded, then their x and y now."""
    table, (x, y) = analysis.table, analysis.plot_axes
    sources = x.sources + y.sources
    ids = union(*(patch.ids[-MOST_GHOSTS:] for c in sources for patch in c.current.patches))
    ids = ids[~table.absent(ids)]
    x0, y0 = x.read(ids, as_loaded=True), y.read(ids, as_loaded=True)
    x1, y1 = x.read(ids), y.read(ids)
    if analysis.shows_strips:
        x0 = x1 = places_across(analysis, analysis.reader.read(ids))
    moved = np.flatnonzero(np.isfinite(x0) & np.isfinite(y0) & ((x0 != x1) | (y0 != y1)))
    moved = moved[-MOST_GHOSTS:]
    x0, y0, x1, y1 = x0[moved], y0[moved], x1[moved], y1[moved]
    if len(moved) and adjusted_for(analysis):
        now = analysis.reader.read(ids[moved])
        values = now.values if analysis.shows_strips else {**now.values, x.sources[0].key: x0}
        loaded = now._replace(values=values, y=analysis.profile.response.fitted(y0))
        y0, y1 = heights(analysis, loaded), heights(analysis, now)
    return x0, y0, x1, y1
