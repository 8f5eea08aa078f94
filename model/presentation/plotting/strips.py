"""The strip plot, for a fit whose predictors are all categorical: each group's points are jittered
within a vertical strip, around the group's fitted mean."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.profile import Band, Point
from model.document.rows import RowValues, Values
from model.kinds.design import MOST_GROUPS, ordered_levels, places_among
from model.presentation.plotting.adjustment import MOST_GROUP_CURVES, coloured_groups
from model.support.arrays import Floats

GROUP_WIDTH = 0.8
JITTER = 0.55
"""The share of its strip's width over which a group's points are spread."""
_GOLDEN_SECTION = (5**0.5 - 1) / 2
_SAMPLED_ROWS = 1_000


class Strips(NamedTuple):
    """The groups of column `key` lie at 0, 1, 2… along x. Each is split into a strip for each of
    the `subgroups`, which are told apart by colour."""

    key: int
    labels: tuple[str, ...]
    subgroup_key: int | None = None
    subgroups: tuple[str, ...] = ()

    @property
    def width(self) -> float:
        return GROUP_WIDTH / max(len(self.subgroups), 1)

    @property
    def offsets(self) -> Floats:
        """The distance from the middle of a group to the middle of each of its strips."""
        return np.arange(len(self.subgroups)) * self.width + (self.width - GROUP_WIDTH) / 2

    def centres(self, values: Values) -> Floats:
        """The middle of each row's strip; NaN for a row that has none."""
        x = _looked_up(self.labels, np.arange(len(self.labels), dtype=float), values[self.key])
        if self.subgroup_key is None:
            return x
        return x + _looked_up(self.subgroups, self.offsets, values[self.subgroup_key])

    def places(self, rows: RowValues) -> Floats:
        """The jittered x of each row.

        The jitter depends on the row's id alone, so no edit shakes the points. Multiples of the
        golden section spread any run of ids evenly.
        """
        jitter: Floats = (rows.ids * _GOLDEN_SECTION + 0.5) % 1 - 0.5
        return self.centres(rows.values) + JITTER * self.width * jitter

    def at(self, x: float) -> Point:
        """The labels of the strip that is nearest to `x`."""
        index = min(max(round(x), 0), len(self.labels) - 1)
        point = {self.key: self.labels[index]}
        if self.subgroup_key is not None:
            point[self.subgroup_key] = self.subgroups[np.abs(index + self.offsets - x).argmin()]
        return point


def _looked_up(labels: tuple[str, ...], numbers: Floats, cells: Floats) -> Floats:
    return np.append(numbers, np.nan)[places_among(labels, cells)]


def _labels(analysis: Analysis, key: int) -> tuple[str, ...]:
    column = analysis.table.column(key)
    if analysis.problem:
        found = set(analysis.reader.sample(_SAMPLED_ROWS).values[key].tolist())
        return ordered_levels(column, found)[:MOST_GROUPS]
    if analysis.is_grouped:
        fits = analysis.grouped.fits.values()
        return ordered_levels(column, {label for fit in fits for label in fit.levels[key]})
    return analysis.fit.levels[key]


def strips_of(analysis: Analysis) -> Strips | None:
    if not analysis.shows_strips:
        return None
    key, (second, groups) = analysis.document.spec.predictors[0], coloured_groups(analysis)
    strips = Strips(key, _labels(analysis, key))
    if second is None or len(groups) > MOST_GROUP_CURVES:
        return strips
    return strips._replace(subgroup_key=second, subgroups=tuple(map(str, groups)))


def places_across(analysis: Analysis, rows: RowValues) -> Floats:
    """The x at which each row is drawn, in a strip plot or an ordinary one."""
    strips = strips_of(analysis)
    return strips.places(rows) if strips else analysis.plot_axes[0].places(rows.values)


def fitted_means(fit: Analysis, strips: Strips, subgroup: str | None) -> tuple[Floats, Band]:
    """The x of one subgroup's strips, and the fitted means there with their intervals.

    In a grouped fit, `fit` is the analysis of that subgroup alone.
    """
    profile, labels = replace(fit.profile, column=strips.key), np.array(fit.fit.levels[strips.key])
    if strips.subgroup_key is not None and subgroup is not None:
        profile = profile.holding({strips.subgroup_key: subgroup})
    return strips.centres(profile.values(labels)), profile.band(labels)


def mean_limits(analysis: Analysis, strips: Strips) -> list[float]:
    """The ends of the means' confidence intervals, which the plot makes room for."""
    if analysis.problem or analysis.is_grouped:
        return []
    bands = (fitted_means(analysis, strips, name)[1] for name in strips.subgroups or (None,))
    return [end for band in bands for end in np.ravel(band.confidence).tolist()]
