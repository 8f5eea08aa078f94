"""The pictures of a stability study, for the window and for reports."""

from collections.abc import Iterator

import numpy as np

from gui.support.theme import Theme, faded
from gui.views.plot.chart import Chart
from gui.views.plot.cloud import Cloud, group_key
from gui.views.plot.marks import Area, Dot, Guide, Key, Label, Legend, Mark, Polyline, Rule
from gui.views.plot.symbols import Symbol
from model.meaning.storage import ZERO_CELSIUS
from model.presentation.plotting.points import PointKind
from model.presentation.plotting.ranges import extent, padded
from model.stability.arrhenius import Arrhenius
from model.stability.points import StudyCloud, batch_kinds, study_axis_titles, study_cloud
from model.stability.settings import limits_of
from model.stability.shelf_life import ShelfLife
from model.stats.inverse import Interval
from model.support.arrays import Floats
from model.support.formatting import format_number
from model.support.i18n import _

MOST_BATCH_LINES = 14
"""With more batches, only the line that limits the shelf life is drawn."""


def _batch_marks(result: ShelfLife, colours: Theme, times: Floats) -> Iterator[Mark]:
    limits, limiting = limits_of(result.document), result.limiting
    for index, line in enumerate(result.lines):
        if len(result.lines) <= MOST_BATCH_LINES or line is limiting:
            colour = colours.group(index) if line.name else colours.fit
            middle, *bounds = result.band(line.line, times)
            yield Polyline(times, middle, colours.pen(colour, 2))
            if line is limiting:
                low, high = (
                    middle if limit is None else bound
                    for limit, bound in zip((limits.lower, limits.upper), bounds, strict=True)
                )
                yield Area(times, low, high, faded(colour, 0.12))
            for limit, bound in zip((limits.lower, limits.upper), bounds, strict=True):
                if limit is not None:
                    yield Polyline(times, bound, colours.pen(colour, 1, dashed=True))


def _time_span(result: ShelfLife, points: StudyCloud) -> Interval:
    return extent(np.append(result.times(), points.times))


def draw_shelf_life(
    chart: Chart, result: ShelfLife, points: StudyCloud, reframe: bool = True, layer: str = "marks"
) -> Cloud:
    """Draw each batch's line and confidence bound, the limits and the shelf life.

    Returns the points as drawn. Unless `reframe`, the axes keep their ranges.
    """
    colours, limits, times = chart.colours, limits_of(result.document).given, result.times()
    x_title, y_title = study_axis_titles(result)
    chart.axes[0].name(x_title, origin=result.time.origin)
    chart.axes[1].name(y_title)
    chart.set_title(result.document.figure.title)
    if reframe:
        low, high = extent(np.array([*extent(points.results), *limits]))
        chart.include(
            _time_span(result, points), (low - (high - low) / 8, high + (high - low) / 12)
        )
    else:
        times = np.linspace(times[0], max(times[-1], chart.frame().x_range[1]), len(times))
    limiting, supported, floor = result.limiting, result.support.time, chart.frame().y_range[0]
    cloud = Cloud(points.times, points.results, points.kinds, size=10)
    dashed = colours.pen(colours.ink, 1.2, dashed=True)
    names = result.batches if len(result.batches) <= MOST_BATCH_LINES else ()
    keys = [group_key(name, index, colours) for index, name in enumerate(names)]
    marks: list[Mark] = [
        *_batch_marks(result, colours, times),
        *(Guide(limit, 0, colours.pen(colours.ink, 1.2)) for limit in limits),
        cloud,
        Rule(supported, limiting.limit, supported, floor, dashed),
        Dot(limiting.shelf_life, limiting.limit, Symbol("ring", colours.ink, 11 * colours.scale)),
        Label(supported, floor, result.time.show(supported), colours.ink, gap=2),
        Legend([Key(_("Batch") + ":", colours.ink, ""), *keys] if keys else ()),
    ]
    if PointKind.LEFT_OUT in points.kinds:
        marks.append(Legend([Key(_("Left out"), colours.left_out, "×")]))
    chart.draw(marks, layer)
    return cloud


def draw_residuals(chart: Chart, result: ShelfLife, above: Chart | None = None) -> None:
    """Draw the residuals of the model that the pooling tests chose, against time.

    `above` is the shelf-life plot on screen, whose range of times is then used.
    """
    colours, residuals = chart.colours, result.fit.residuals
    reach = float(np.abs(residuals).max()) or 1.0
    chart.name_axes(result.time, _("Residual"))
    times = above.frame().x_range if above else padded(_time_span(result, study_cloud(result)))
    chart.set_ranges(times, padded((-reach, reach)))
    cloud = Cloud(result.row_times, residuals, batch_kinds(result), size=8)
    chart.draw([Guide(0, 0, colours.pen(colours.muted, 1)), cloud])


@np.errstate(all="ignore")
def draw_arrhenius(chart: Chart, found: Arrhenius) -> None:
    """Draw ln(rate) against 1000/T. A rate of the opposite sign to the fit's gets no point."""
    colours, fit, level = chart.colours, found.fit, found.used[0].document.level
    studied = found.observed.kelvins
    kelvins = np.linspace(*extent(np.append(studied, found.kelvin)), 30)
    line, *bounds = np.log(np.abs([fit.rate(kelvin, level) for kelvin in kelvins])).T
    observed = np.log(found.observed.rates * np.sign(fit.slope))
    x, y = 1000 / found.kelvin, float(np.log(abs(found.rate.value)))
    chart.name_axes("1000/T (1/K)", _("ln(rate)"))
    heights = np.concatenate([*bounds, observed])
    chart.include(extent(1000 / kelvins), extent(heights[np.isfinite(heights)]))
    marks: list[Mark] = [
        Area(1000 / kelvins, bounds[0], bounds[1], faded(colours.fit, 0.15)),
        Polyline(1000 / kelvins, line, colours.pen(colours.fit, 2)),
        Cloud(1000 / studied, observed, size=8),
        Dot(x, y, Symbol("ring", colours.ink, 13 * colours.scale)),
        Label(x, y, f"{format_number(found.kelvin - ZERO_CELSIUS, 3)} °C", colours.ink, gap=8),
    ]
    chart.draw(marks)
