"""Draws a fit on the main plot, for the window and for reports: curves, bands and residuals."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gui.support.theme import Theme, faded
from gui.views.plot.chart import Chart
from gui.views.plot.class_marks import class_keys, mistake_marks, region_marks, threshold_marks
from gui.views.plot.cloud import group_key
from gui.views.plot.group_marks import other_curves
from gui.views.plot.marks import (
    Area,
    Dot,
    Frame,
    Guide,
    Key,
    Label,
    Legend,
    Mark,
    Polyline,
    Rule,
    Segments,
)
from gui.views.plot.strip_marks import mean_marks
from gui.views.plot.symbols import Symbol
from model.analysis.analysis import Analysis, GroupAnalysis, RowResults
from model.analysis.profile import Profile
from model.document.view import MOST_RESIDUALS, View
from model.presentation.answers import solution_texts, value_text
from model.presentation.plotting.adjustment import (
    MOST_GROUP_CURVES,
    coloured_groups,
    heights,
    held_still,
    on_curve,
)
from model.presentation.plotting.figure import axis_titles
from model.presentation.plotting.picking import picked_out
from model.presentation.plotting.strips import Strips, places_across, strips_of
from model.presentation.plotting.tracing import traced
from model.stats.agreement import IDENTITY
from model.support.arrays import Floats
from model.support.formatting import format_number
from model.support.i18n import _

CROWD = 60
"""The most points that are drawn over the curve. With more, the curve goes on top."""
MOST_AT_EDGE = 3
"""The most out-of-view answers that one label at the plot's edge lists."""
Layers = dict[str, list[Mark]]


def name_fit_axes(
    chart: Chart, analysis: Analysis, titled: tuple[bool, bool] = (True, True)
) -> None:
    """Sets the titles and tick labels. `titled` says whether x and y each get a title."""
    titles = (
        title if wanted else " "
        for title, wanted in zip(axis_titles(analysis), titled, strict=True)
    )
    strips = strips_of(analysis)
    groups = strips.labels if strips else (), ()
    for drawn, axis, title, own in zip(chart.axes, analysis.plot_axes, titles, groups, strict=True):
        classes = axis.classes.labels(analysis.table) if axis.classes else None
        drawn.name(title, origin=axis.origin, classes=classes, groups=own)
    chart.set_title(analysis.document.figure.title)


def grid_over(frame: Frame, curved: bool = True) -> Floats:
    """Values of x across the chart at which to draw a curve; fewer for a straight line."""
    return frame.grid(240 if curved or not frame.is_linear else 40)


class _Curve(NamedTuple):
    profile: Profile
    colour: str
    x: Floats
    y: Floats
    straight: bool

    @classmethod
    def of(cls, profile: Profile, colour: str, frame: Frame) -> "_Curve":
        ends, (left, right) = profile.supported[profile.require_column()], frame.x_range
        if frame.is_linear and profile.curve.is_line and not profile.fit.scale.transformed:
            x = np.sort([left, *ends, right]).clip(left, right)
            return cls(profile, colour, x, profile.measured(x), straight=True)
        x, y = traced(profile.measured, frame.spans, frame.scales, (*ends, 0))
        return cls(profile, colour, x, y, straight=False)

    def marks(self, theme: Theme) -> Iterator[Mark]:
        """The curve, bold over the range of its group's data and faint where it extrapolates."""
        x, (low, high) = self.x, self.profile.supported[self.profile.require_column()]
        faint, bold = theme.pen(self.colour, 1.6, opacity=0.55), theme.pen(self.colour, 2.8)
        for outside, pen in (
            (x > low, faint),
            (x < high, faint),
            ((x < low) | (x > high), bold),
        ):
            kept = ~outside  # This keeps the NaN that breaks the curve at a pole.
            yield Polyline(x[kept], self.y[kept], pen)


def _has_levels(analysis: Analysis) -> bool:
    """Whether there is a curve for each level of a numeric predictor."""
    return coloured_groups(analysis)[0] in analysis.profile.ranges


def _profiles(analysis: Analysis, theme: Theme) -> list[tuple[Profile, str]]:
    """The curve and colour of each group, ending with the group at which predictions are made."""
    profile, (key, groups) = analysis.profile, coloured_groups(analysis)
    if key is None:
        return [(profile, theme.fit)]
    if _has_levels(analysis):
        return [(profile.holding({key: at}), theme.group(index)) for index, at in enumerate(groups)]
    held = groups.index(profile.held[key])
    others = [
        (profile.holding({key: label}), theme.group(index))
        for index, label in enumerate(groups)
        if index != held and len(groups) <= MOST_GROUP_CURVES
    ]
    return [*others, (profile, theme.group(held))]


def _band_marks(curve: _Curve, frame: Frame, view: View) -> Iterator[Mark]:
    if view.confidence_band or view.prediction_band:
        x = grid_over(frame, curved=False) if curve.straight else curve.x
        band = curve.profile.band(x)
        if view.prediction_band:
            yield Area(x, *band.prediction, faded(curve.colour, 0.08))
        if view.confidence_band:
            yield Area(x, *band.confidence, faded(curve.colour, 0.14))


def _marked_rows(analysis: Analysis, active: int | None) -> RowResults | None:
    """The rows whose residuals or mistakes are drawn: all or, among many, only the active row."""
    if analysis.table.id_count <= MOST_RESIDUALS:
        return analysis.all_results
    return None if active is None else analysis.results(slice(active, active + 1))


def _residual_marks(analysis: Analysis, results: RowResults, theme: Theme) -> Mark:
    """A segment from each point to its fitted position on the curve."""
    rows, profile = results.rows, analysis.profile
    x = np.where(rows.usable, places_across(analysis, rows), np.nan)
    errors, pen = analysis.fit.x_residuals(results.residuals), 1 if len(x) > 40 else 1.5
    slanted = bool(np.any(np.abs(errors) > 0))
    feet = profile.measured(x - errors) if slanted else on_curve(analysis, rows).measured_fitted
    y = heights(analysis, rows)
    return Segments(x, y, x - errors, feet, theme.pen(theme.left_out, pen), crisp=not slanted)


def _comparison_marks(analysis: Analysis, frame: Frame, colour: str | None) -> Iterator[Mark]:
    theme, pin = frame.theme, analysis.document.pin
    shown = analysis.axes, analysis.plot_axes[1].formula
    if pin is not None and pin.curve and (pin.axes, pin.y_formula) == shown:
        x, y = np.array(pin.curve).T
        yield Polyline(x, y, theme.pen(theme.muted, 1.6, dashed=True))
        yield Legend([Key(_("Pinned"), theme.muted, "╌")])
    if beside := analysis.beside:
        for profile, _colour in _profiles(beside, theme):
            curve = _Curve.of(profile, theme.muted, frame)
            yield Polyline(curve.x, curve.y, theme.pen(theme.muted, 1.6, opacity=0.55))
        own = Key(_(analysis.kind.title), theme.ink if colour else theme.fit, "—")
        yield Legend([own, Key(_("Least squares"), theme.muted, "—")])
    if analysis.fit.compares_methods:
        yield Guide(*IDENTITY, theme.pen(theme.ink, 1.2, dashed=True))
        yield Legend([Key(_("Identity, y = x"), theme.ink, "╌")])


def _question_marks(
    curves: list[tuple[Profile, str]], analysis: Analysis, frame: Frame
) -> Iterator[Mark]:
    """For each inverse question, a line at its y that drops to the x axis from each curve.

    A bar shows the interval of x. With several curves x is not written, as the labels would
    collide.
    """
    theme, (left, right), (bottom, top) = frame.theme, frame.x_range, frame.y_range
    dashed = theme.pen(theme.muted, 1.2, dashed=True)
    lifted = frame.scales[1].value(frame.y_span[0] + 3 * theme.scale * frame.pixel_size()[1])
    for question in analysis.document.questions:
        if not bottom <= question.y <= top:
            continue
        y = question.y
        yield Rule(left, y, right, y, dashed)
        yield Label(left, y, format_number(y, 8), theme.ink, gap=2)
        for profile, colour in curves:
            solutions, intervals = profile.answer(question)
            for low, high in intervals or ():
                yield Rule(low, lifted, high, lifted, theme.pen(colour, 6, opacity=0.6))
            for found, text in zip(solutions, solution_texts(profile, question), strict=True):
                if left <= found.x <= right:
                    yield Rule(found.x, y, found.x, bottom, dashed)
                    yield Dot(found.x, y, Symbol("ring", theme.ink, 7 * theme.scale))
                    if len(curves) == 1:
                        yield Label(found.x, lifted, text, theme.ink)


def _edge_marks(profile: Profile, analysis: Analysis, frame: Frame) -> Iterator[Mark]:
    """Labels at the plot's edge that point to inverse questions' answers that are out of view."""
    (left, right), (bottom, top) = frame.x_range, frame.y_range
    labels: dict[tuple[float, float], list[str]] = {}
    # The data run into the corner that an arrow points to, so its label stands halfway up.
    halfway = frame.scales[1].value(sum(frame.y_span) / 2)
    for question in analysis.document.questions:
        y, solutions = question.y, profile.answer(question).solutions
        for found, text in zip(solutions, solution_texts(profile, question), strict=True):
            across, up = int(found.x > right) - int(found.x < left), int(y > top) - int(y < bottom)
            if across or up:
                arrow = ("↙↓↘", "← →", "↖↑↗")[up + 1][across + 1]
                height = halfway if across and up else min(max(y, bottom), top)
                anchor = min(max(found.x, left), right), height
                answer = _("{y} at {x}").format(y=format_number(y, 8), x=text)
                labels.setdefault(anchor, []).append(f"{answer} {arrow}")
    for (x, y), texts in labels.items():
        # A label at the left edge goes above that of its question's level.
        gap = 5 + (frame.letters.height if x == left and bottom < y < top else 0)
        yield Label(x, y, "   ".join(texts[:MOST_AT_EDGE]), frame.theme.ink, gap)


def _group_keys(analysis: Analysis, view: View, theme: Theme) -> Iterator[Key]:
    (key, groups), picked = coloured_groups(analysis), picked_out(analysis, view)
    if key is None:
        return
    column = analysis.table.column(key)
    yield Key(f"{column.name}:", theme.ink, "")
    if picked and len(groups) > MOST_GROUP_CURVES:
        yield group_key(picked.name, groups.index(picked.name), theme)
        yield Key(_("Other groups"), theme.muted)
        return
    for index, label in enumerate(groups[:MOST_GROUP_CURVES]):
        text = label if isinstance(label, str) else value_text(column, label)
        greyed = picked and picked.name != label
        yield Key(text, theme.muted) if greyed else group_key(text, index, theme)


def _keys(analysis: Analysis, view: View, theme: Theme) -> Iterator[Key]:
    yield from _group_keys(analysis, view, theme)
    if classes := analysis.reader.classes:
        yield from class_keys(
            analysis,
            theme,
            view.line and not analysis.shows_strips,
            analysis.table.id_count <= MOST_RESIDUALS,
        )
    if not analysis.problem and analysis.fit.extent.test_rows:
        yield Key(_("Test set"), theme.muted if classes else theme.test, "▲")
    if analysis.reader.marks.has_qcs:
        yield Key(_("QCs"), theme.group(2), "◆")


def _curve_layers(
    analysis: Analysis, frame: Frame, view: View, rows: RowResults | None, colour: str | None
) -> tuple[Layers, list[Mark]]:
    """The layers of bands, residuals and thresholds, and separately the curves.

    `colour` is given for a group that has its own fit, which gets one curve.
    """
    theme, classes = frame.theme, analysis.reader.classes
    profiles = [(analysis.profile, colour)] if colour else _profiles(analysis, theme)
    curves = [_Curve.of(*profile, frame) for profile in profiles]
    under: list[Mark] = []
    unadjusted = colour and len(analysis.document.spec.predictors) > 1
    off_the_curve = unadjusted or (not analysis.fit.family.has_noise and held_still(analysis))
    among_error_bars = analysis.document.figure.means and not classes
    if rows and view.residuals and not (off_the_curve or among_error_bars):
        under.append(_residual_marks(analysis, rows, theme))
    for curve in curves if analysis.kind.takes_labels else ():
        under += threshold_marks(curve.profile, analysis.document.threshold, frame, curve.colour)
    layers = {
        "bands": [mark for curve in curves for mark in _band_marks(curve, frame, view)],
        "under": under,
        "fit": [],
    }
    lines = [mark for curve in curves for mark in curve.marks(theme)]
    return layers, [*_comparison_marks(analysis, frame, colour), *lines]


def _strip_layers(
    fit: Analysis,
    strips: Strips,
    theme: Theme,
    view: View,
    rows: RowResults | None,
    colour: str | None,
) -> Layers:
    """The layers for categorical predictors. `colour` is given for a group with its own fit."""
    colours: dict[str | None, str] = {None: colour or theme.fit}
    if strips.subgroups and colour and isinstance(fit, GroupAnalysis):
        colours = {fit.name: colour}
    elif strips.subgroups:
        colours = {name: theme.group(index) for index, name in enumerate(strips.subgroups)}
    layers = no_fit_layers()
    if rows and view.residuals and not (colour or fit.reader.classes):
        layers["under"].append(_residual_marks(fit, rows, theme))
    layers["fit"] += mean_marks(fit, strips, colours, view, theme)
    return layers


def _drawn_fits(analysis: Analysis, view: View, theme: Theme) -> list[tuple[Analysis, str | None]]:
    """The fits that are drawn in full, each with its group's colour, or None if ungrouped."""
    if not analysis.is_grouped:
        return [(analysis, None)]
    picked, places = picked_out(analysis, view), analysis.grouped.places
    groups = [picked] if picked else analysis.each_group
    return [(group, theme.group(places[group.name])) for group in groups if not group.problem]


def no_fit_layers() -> Layers:
    """The layers that `fit_layers` returns, all empty."""
    return {"bands": [], "under": [], "fit": []}


@np.errstate(all="ignore")
def fit_layers(
    analysis: Analysis,
    frame: Frame,
    view: View,
    point_size: float,
    active: int | None = None,
    with_questions: bool = True,
) -> Layers:
    """The marks of the fit, by layer. On a large table only the `active` row gets a residual."""
    layers = no_fit_layers()
    fits = _drawn_fits(analysis, view, frame.theme) if view.line and not analysis.problem else []
    strips = strips_of(analysis)
    has_curves = fits and not (strips or analysis.shows_regions)
    if has_curves and (picked := picked_out(analysis, view)):
        layers["bands"].append(other_curves(analysis, picked.name))
    # So many points would hide the curve.
    crowded = analysis.table.id_count > CROWD and not analysis.document.figure.means
    for fit, colour in fits:
        rows = _marked_rows(fit, None if colour else active)
        if strips:
            own = _strip_layers(fit, strips, frame.theme, view, rows, colour)
            layers = {name: marks + own[name] for name, marks in layers.items()}
            continue
        if analysis.shows_regions:
            regions, *curves = region_marks(fit, frame)
            layers["bands"].append(regions)
        else:
            own, curves = _curve_layers(fit, frame, view, rows, colour)
            layers = {name: marks + own[name] for name, marks in layers.items()}
        layers["fit" if crowded else "under"] += curves
        if rows and analysis.reader.classes:
            layers["fit"].append(mistake_marks(fit, rows, frame.theme, point_size))
    if has_curves and with_questions:
        asked = [(fit.profile, colour or frame.theme.fit) for fit, colour in fits]
        layers["fit"] += _question_marks(asked, analysis, frame)
        if len(asked) == 1:
            layers["fit"] += _edge_marks(asked[0][0], analysis, frame)
        if analysis.document.questions and _has_levels(analysis):
            held = _Curve.of(analysis.profile, frame.theme.fit, frame)  # It may lie between them.
            layers["under"].append(
                Polyline(held.x, held.y, frame.theme.pen(held.colour, 1.4, True))
            )
    if keys := list(_keys(analysis, view, frame.theme)):
        layers["fit"].append(Legend(keys))
    return layers
