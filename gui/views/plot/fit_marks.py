"""How a fit looks on the main plot, in the window and in reports alike."""

from collections.abc import Iterator

import numpy as np

from gui.support.theme import Theme, faded
from gui.views.plot.chart import Chart
from gui.views.plot.marks import Area, Dot, Dots, Frame, Label, Legend, Line, Mark, Rule, Segments
from gui.views.plot.symbols import Symbol
from model.analysis.analysis import Analysis
from model.analysis.profile import Profile
from model.document.document import View
from model.presentation.answers import solution_texts
from model.presentation.plotting.adjustment import (
    MOST_GROUP_CURVES,
    coloured_groups,
    heights,
    on_curve,
    y_title,
)
from model.presentation.plotting.points import ghosts
from model.support.arrays import Floats
from model.support.formatting import format_number
from model.support.i18n import _

MOST_RESIDUALS = 500
CROWD = 60


def name_fit_axes(chart: Chart, analysis: Analysis) -> None:
    assert analysis.axes is not None
    x, y = map(analysis.table.column, analysis.axes)
    chart.axes[0].name(x.name, origin=x.origin)
    chart.axes[1].name(y_title(analysis), origin=y.origin)


def grid_over(frame: Frame, curved: bool = True) -> Floats:
    return np.linspace(*frame.x_range, 240 if curved else 40)


def is_curved(profile: Profile) -> bool:
    return profile.response.transformed or not profile.curve.is_line


def _curve(profile: Profile, frame: Frame, colour: str) -> Iterator[Mark]:
    """Bold over the data, and faint where it extrapolates."""
    (left, right), curve = frame.x_range, profile.curve
    low, high = (min(max(end, left), right) for end in (curve.low, curve.high))
    count = 120 if is_curved(profile) else 2
    x = np.concatenate(
        [np.linspace(a, b, count) for a, b in ((left, low), (low, high), (high, right))]
    )
    y = profile.measured(x)
    faint, bold = frame.theme.pen(colour, 1.6, opacity=0.55), frame.theme.pen(colour, 2.8)
    for start, pen in (0, faint), (2 * count, faint), (count, bold):
        yield Line(x[start : start + count], y[start : start + count], pen)


def _held_colour(analysis: Analysis, theme: Theme) -> str:
    key, groups = coloured_groups(analysis)
    return theme.fit if key is None else theme.group(groups.index(str(analysis.profile.held[key])))


def band_marks(analysis: Analysis, frame: Frame, view: View) -> Iterator[Mark]:
    if view.confidence_band or view.prediction_band:
        x, colour = (
            grid_over(frame, is_curved(analysis.profile)),
            _held_colour(analysis, frame.theme),
        )
        band = analysis.profile.band(x)
        if view.prediction_band:
            yield Area(x, *band.prediction, faded(colour, 0.08))
        if view.confidence_band:
            yield Area(x, *band.confidence, faded(colour, 0.14))


def residual_marks(analysis: Analysis, frame: Frame, active: int | None) -> Iterator[Mark]:
    """Among many points, only the one in hand has its residual drawn."""
    if analysis.table.id_count <= MOST_RESIDUALS:
        rows = analysis.all_results.rows
    elif active is not None:
        rows = analysis.reader.read(slice(active, active + 1))
    else:
        return
    assert analysis.axes is not None
    x = np.where(rows.usable, rows.values[analysis.axes[0]], np.nan)
    pen = frame.theme.pen(frame.theme.left_out, 1 if len(x) > 40 else 1.5)
    yield Segments(x, heights(analysis, rows), x, on_curve(analysis, rows).measured_fitted, pen)


def curve_marks(analysis: Analysis, frame: Frame) -> Iterator[Mark]:
    theme, profile, pin = frame.theme, analysis.profile, analysis.document.pin
    key, groups = coloured_groups(analysis)
    legend = [(label, theme.group(place)) for place, label in enumerate(groups[:MOST_GROUP_CURVES])]
    if pin is not None and pin.axes == analysis.axes and pin.curve:
        x, y = np.array(pin.curve).T
        yield Line(x, y, theme.pen(theme.muted, 1.6, dashed=True))
        legend.append((_("Pinned"), theme.muted))
    if key is None or len(groups) > MOST_GROUP_CURVES:
        yield from _curve(profile, frame, _held_colour(analysis, theme))
    else:
        for place, label in enumerate(groups):
            yield from _curve(profile.holding({key: label}), frame, theme.group(place))
    if analysis.fit.extent.test_rows:
        legend.append((_("Test set"), theme.test))
    if legend:
        yield Legend(legend)


def question_marks(analysis: Analysis, frame: Frame) -> Iterator[Mark]:
    """Each question is a level line that drops to the x axis, where its interval is a bar."""
    theme, (left, right), (bottom, top) = frame.theme, frame.x_range, frame.y_range
    dashed, lift = theme.pen(theme.muted, 1.2, dashed=True), 3 * theme.scale * frame.pixel_size()[1]
    for question in analysis.document.questions:
        if not bottom <= question.y <= top:
            continue
        y, (solutions, intervals) = question.y, analysis.profile.answer(question)
        yield Rule(left, y, right, y, dashed)
        yield Label(left, y, format_number(y, 8), theme.ink, gap=2)
        for low, high in intervals or ():
            yield Rule(
                low, bottom + lift, high, bottom + lift, theme.pen(theme.fit, 6, opacity=0.6)
            )
        for found, text in zip(solutions, solution_texts(analysis.profile, question), strict=True):
            if left <= found.x <= right:
                yield Rule(found.x, y, found.x, bottom, dashed)
                yield Dot(found.x, y, Symbol("ring", theme.ink, 7 * theme.scale))
                yield Label(found.x, bottom + lift, text, theme.ink)


def ghost_marks(analysis: Analysis, theme: Theme, size: float) -> Iterator[Mark]:
    x0, y0, x1, y1 = ghosts(analysis)
    if len(x0):
        yield Segments(x0, y0, x1, y1, theme.pen(theme.left_out, 1 / theme.scale), crisp=False)
        yield Dots(x0, y0, Symbol("ring", theme.left_out, size))


def fit_layers(
    analysis: Analysis, frame: Frame, view: View, active: int | None = None
) -> dict[str, list[Mark]]:
    residuals = list(residual_marks(analysis, frame, active)) if view.residuals else []
    curves, crowded = list(curve_marks(analysis, frame)), analysis.table.id_count > CROWD
    return {
        "bands": list(band_marks(analysis, frame, view)),
        "under": residuals + curves * (not crowded),  # A crowd of points would hide the curve.
        "fit": [*curves * crowded, *question_marks(analysis, frame)],
    }
