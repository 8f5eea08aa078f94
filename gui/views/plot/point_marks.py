"""Draws the rows on the main plot: points, error bars, and the means of replicates."""

from collections.abc import Iterator

import numpy as np

from gui.support.theme import Theme
from gui.views.plot.chart import Chart
from gui.views.plot.cloud import Cloud, colour_of
from gui.views.plot.error_bars import bar_marks
from gui.views.plot.marks import Dots, ErrorBars, Faint, Key, Legend, Mark, Segments
from gui.views.plot.symbols import Symbol
from model.analysis.analysis import Analysis
from model.document.view import View
from model.presentation.plotting.error_bars import all_bar_lengths
from model.presentation.plotting.figure import may_average, shown_means
from model.presentation.plotting.picking import picked_out
from model.presentation.plotting.points import Points, ghosts
from model.support.i18n import _, ngettext

REPLICATE_SIZE = 7


def point_marks(
    chart: Chart,
    analysis: Analysis,
    points: Points,
    view: View,
    size: float,
    skip: int | None = None,
) -> tuple[Cloud, list[Mark]]:
    """The cloud of points, and all the rows' marks, including that cloud.

    `skip` is the id of a row that is being dragged, and is drawn separately.
    """
    if picked := picked_out(analysis, view):
        points = points.picking_out(picked.group.ids)
    theme, means = chart.colours, shown_means(analysis, points)
    cloud = Cloud(
        points.x, points.y, points.kinds, skip=skip, size=REPLICATE_SIZE if means else size
    )
    marks: list[Mark] = [Faint(cloud) if means else cloud]
    if not means and (lengths := all_bar_lengths(analysis, len(points.x))) is not None:
        if skip is not None:
            lengths[skip] = np.nan
        marks[:0] = bar_marks(chart, points.x, points.y, points.kinds, lengths)
    keys = list(_off_axis_keys(chart, points))
    if means:
        for kind in np.unique(means.kinds).tolist():
            x, y, sd = (part[means.kinds == kind] for part in means[:3])
            marks.append(ErrorBars(x, y - sd, y + sd, theme.pen(colour_of(kind, theme), 1.5)))
        marks.append(Cloud(means.x, means.y, means.kinds, size=0.8 * size))
        look = (theme.muted, "") if points.setting.groups else (theme.data, "●")
        keys.append(Key(_("Mean ± SD"), *look))
    elif analysis.document.figure.means and may_average(analysis):
        keys.append(Key(_("No replicates to average"), theme.muted, ""))
    return cloud, [*marks, Legend(keys, order=1)] if keys else marks


def _off_axis_keys(chart: Chart, points: Points) -> Iterator[Key]:
    axes = zip(chart.scales, (points.x, points.y), strict=True)
    negative = [values < 0 for scale, values in axes if scale.logarithmic]
    if count := np.count_nonzero(np.any(negative, 0)):
        text = ngettext(
            "{count} point below 0 is off the log axis",
            "{count} points below 0 are off the log axis",
            int(count),
        )
        yield Key(text.format(count=count), chart.colours.warning, "")


def ghost_marks(analysis: Analysis, theme: Theme, size: float) -> Iterator[Mark]:
    """A ring at each moved point's position as loaded, and a line to its position now."""
    x0, y0, x1, y1 = ghosts(analysis)
    if len(x0):
        yield Segments(x0, y0, x1, y1, theme.pen(theme.left_out, 1 / theme.scale), crisp=False)
        yield Dots(x0, y0, Symbol("ring", theme.left_out, size))
