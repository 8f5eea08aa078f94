"""Draws the analysis on the main plot."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from gui.controllers.session import Session
from gui.views.plot.cloud import Cloud
from gui.views.plot.error_bars import bar_marks
from gui.views.plot.fit_marks import fit_layers, name_fit_axes, no_fit_layers
from gui.views.plot.fit_plot import LAYERS, FitPlot
from gui.views.plot.marks import Dot, Frame, Label, Mark
from gui.views.plot.point_marks import ghost_marks, point_marks
from gui.views.plot.symbols import Symbol
from model.document.axes import Axis
from model.document.document import Document
from model.document.rows import RowValues
from model.document.view import View
from model.presentation.plotting.error_bars import bar_lengths
from model.presentation.plotting.figure import bounds_of, scales_of
from model.presentation.plotting.points import Points, Setting, placed
from model.presentation.plotting.ranges import extent
from model.presentation.plotting.scales import LINEAR
from model.refusal import Refusal
from model.stats.inverse import Interval
from model.support.decimal_mark import listed
from model.support.i18n import _

SAMPLED_POINTS = 2_000
"""How many points of a large table are drawn while another predictor's slider is dragged."""
POINT_SIZE = 13


class Overlay(NamedTuple):
    """What a page draws over the main plot, and which parts of the fit it hides."""

    marks: Callable[[Frame], Sequence[Mark]]
    hides_fit: bool = False
    handles: Sequence[tuple[float, float]] = ()
    """The x and y of each handle that can be dragged up and down."""
    caption: Callable[[Document], str] | None = None
    """Text to show in place of the equation while the fit is hidden as irrelevant."""
    hides_residuals: bool = False
    bare: bool = False
    """Whether to leave out the interval bands and the inverse questions (x from y)."""
    invitation: str = ""
    """The text of an empty plot, in place of the usual hint to add points."""


def _reading(axis: Axis, row: RowValues) -> str:
    value = axis.places(row.values).item()
    return value if isinstance(value, str) else axis.show(value, 10 if axis.column else 6)


class PlotController(QObject):
    concealed = Signal(bool)
    """Emitted with whether the fit is now hidden by an overlay."""
    shown = Signal()
    """Emitted when the axes or their scales may have changed."""

    def __init__(self, session: Session, plot: FitPlot) -> None:
        super().__init__(plot)
        self._session, self.plot = session, plot
        self.points: Points | None = None
        self._overlay: Overlay | None = None
        self._axes: tuple[Axis, Axis] | None = None
        self._hovered: int | None = None
        self._moving: int | None = None
        self.hold_axes = False
        """Keeps the axes' ranges still while an edit comes from the plot itself."""
        self._held_for: Document | None = None
        """The document that resulted from an edit on the plot; its fit may come later."""
        self.carried = 0.0, 0.0
        """The dragged point's position under the mouse, used while no fit can place it."""
        self._point_marks: list[Mark] = []
        self._framed = False
        session.replaced.connect(self._forget)
        session.changed.connect(self.refresh)
        session.view_changed.connect(self._draw_fit)
        session.picked.connect(self._draw_pick)
        session.selection_changed.connect(self._draw_selection)
        plot.hovered.connect(self._hover)
        plot.navigated.connect(self._remember_ranges)
        self._forget()
        self.refresh()

    def _forget(self) -> None:
        self.points = self._hovered = self._moving = self._axes = self._held_for = None
        self._framed = False
        self._clear()

    def _clear(self) -> None:
        self.plot.cloud = Cloud(np.empty(0), np.empty(0))
        self.plot.question_ys = self.plot.handles = ()
        self.plot.threshold = None
        for layer in LAYERS:
            self.plot.draw((), layer)

    def refresh(self) -> None:
        session, plot, analysis = self._session, self.plot, self._session.analysis
        session.tasks.abandon(self)
        # A slider that makes data previews other rows, which have to be placed anew.
        same_rows = self.points and self.points.reader.table.order is analysis.table.order
        follows = self._moving is not None or (same_rows and not session.pending)
        if session.previewing and self.points and follows:
            if not self._is_adrift():
                self._follow_preview(self.points)
            self._draw_fit()
            return
        self._moving = None
        if self.hold_axes:
            self._held_for = session.document
        plot.show_stale(True)
        if session.pending:
            return
        if not analysis.has_plot:
            self._show_nothing(_("To see a plot, choose columns of numbers for x and y."))
            return
        try:
            setting = Setting.of(analysis)
        except Refusal as refusal:
            self._show_without_model(str(refusal))
            return
        earlier = self.points
        reusable = earlier.reader if earlier and earlier.setting == setting else None
        if not analysis.is_near(reusable):
            self._place_afresh(self._show)
            return
        self._show(points := Points.of(analysis, earlier))
        if points.provisional:
            self._place_afresh(self._replace_points)

    def _show_nothing(self, reason: str) -> None:
        self._forget()
        self.plot.name_axes("", "")
        self.plot.set_title("")
        self.plot.set_scales((LINEAR, LINEAR))
        self.plot.set_ranges((0, 1), (0, 1))  # The last table's ranges would mislead.
        self.plot.empty_text.say(reason)
        self.shown.emit()

    def _show_without_model(self, reason: str) -> None:
        """Shows the rows as plain points when the model refuses them, or else says why not."""
        analysis = self._session.analysis
        columns = [analysis.table.column(key) for key in analysis.axes or ()]
        xy = [column.numbers(analysis.table.order.ids) for column in columns]
        has_points = bool(xy) and np.isfinite(xy[0] + xy[1]).any()
        self._show_nothing("" if has_points else reason)
        if has_points:
            self.plot.show_stale(False)
            self.plot.name_axes(*columns)
            self.plot.include(extent(xy[0]), extent(xy[1]), afresh=True)
            self.plot.draw([Cloud(xy[0], xy[1], size=POINT_SIZE)], "points")

    def _is_adrift(self) -> bool:
        """Whether the dragged point cannot be placed, because the fit is pending or has failed."""
        session = self._session
        if self._moving is None or self.points is None:
            return False
        return session.pending or bool(
            self.points.setting.adjusted_for and session.analysis.problem
        )

    def _has_same_axes(self) -> bool:
        analysis = self._session.analysis
        try:
            return analysis.has_plot and analysis.plot_axes == self._axes
        except Refusal:
            return False

    def _place_afresh(self, then: Callable[[Points], None]) -> None:
        work = partial(Points.of, self._session.analysis)
        self._session.tasks.start(_("Drawing…"), work, then, stopped=None, owner=self)

    def _replace_points(self, points: Points) -> None:
        self.points = points
        self._draw_points()
        if self._moving is None:
            self._draw_selection()

    def _follow_preview(self, points: Points) -> None:
        """Redraws points that depend on the fit: means, or points adjusted for other predictors.

        On a large table one row barely moves the others, and a sample stands in for all the rows
        while another predictor's slider is dragged.
        """
        analysis = self._session.analysis
        if not self._has_same_axes():
            return
        setting = Setting.of(analysis)
        averaged = analysis.document.figure.means and not analysis.is_large
        if not (setting.adjusted_for or points.setting.adjusted_for or averaged):
            return
        if not analysis.is_large:
            name_fit_axes(self.plot, analysis)
            self._replace_points(Points.of(analysis))
        elif self._moving is None and setting.held != points.setting.held:
            self.plot.draw(
                [Cloud(*placed(analysis, analysis.reader.sample(SAMPLED_POINTS)))], "points"
            )
            self.plot.draw((), "selection")
        else:
            self.plot.draw(self._point_marks, "points")

    def _show(self, points: Points) -> None:
        plot, analysis = self.plot, self._session.analysis
        self.points = points
        if self._hovered is not None and (
            self._hovered >= len(points.x) or np.isnan(points.x[self._hovered])
        ):
            self._hovered = None
        plot.show_stale(False)
        self._invite()
        name_fit_axes(plot, analysis)
        self._frame(points)
        self._draw_points()
        self._draw_selection()
        self._draw_fit()
        self.shown.emit()

    def _invite(self) -> None:
        if self.points is None and len(self._session.analysis.table):
            return  # The text says why there is no plot.
        usual = _("Double-click to add a point, or type or paste numbers into the table.")
        invitation = (self._overlay and self._overlay.invitation) or usual
        self.plot.empty_text.say("" if len(self._session.analysis.table) else invitation)

    def _frame(self, points: Points) -> None:
        """Chooses the axes' scales and ranges. An edit made on the plot leaves them alone."""
        session, plot, analysis = self._session, self.plot, self._session.analysis
        same_axes, self._axes = analysis.plot_axes == self._axes, analysis.plot_axes
        framed, self._framed = self._framed, len(analysis.table) > 0
        if session.document is self._held_for and same_axes:
            return
        self._held_for, scales = None, scales_of(analysis, points)
        rescaled = [s.logarithmic for s in scales] != [s.logarithmic for s in plot.scales]
        plot.set_scales(scales)
        view, turned = session.current.view, framed and (rescaled or not same_axes)
        if view.x_range and view.y_range and not turned:
            plot.set_ranges(view.x_range, view.y_range)
            if not framed:  # A lesson's own ranges are no zoom to go back from.
                plot.framed.emit(session.current.scratch)
        elif turned or not framed:
            self.fit_to_data()
        else:
            plot.include(*self._bounds(points))

    def _bounds(self, points: Points) -> tuple[Interval, Interval]:
        """The bounds to show. They ignore hidden inverse questions, lest those reveal the fit."""
        return bounds_of(self._session.analysis, points, self.plot.scales, self._asks)

    def fit_to_data(self) -> None:
        """Resets the zoom, so that the plot shows all the data."""
        if self.points and not self.plot.stale and self._has_same_axes():
            self.plot.set_scales(scales_of(self._session.analysis, self.points))
            self.plot.include(*self._bounds(self.points), afresh=True)
            self._session.set_view(x_range=None, y_range=None)
            self.plot.framed.emit(True)
            self._draw_fit()

    def _remember_ranges(self) -> None:
        frame = self.plot.frame()
        self._session.set_view(x_range=frame.x_range, y_range=frame.y_range)

    def lift(self, row: int) -> None:
        """Take a point out of the cached layer, to draw it live until the next commit."""
        assert self.points is not None
        self._moving = self._hovered = row
        self.carried = float(self.points.x[row]), float(self.points.y[row])
        self._draw_points()
        self.plot.draw((), "selection")

    def _draw_points(self) -> None:
        if points := self.points:
            self.plot.cloud, self._point_marks = point_marks(
                self.plot, self._session.analysis, points, self._view, POINT_SIZE, self._moving
            )
            self.plot.draw(self._point_marks, "points")

    def _draw_pick(self) -> None:
        if not (self.plot.stale or self._session.pending) and self._session.analysis.is_grouped:
            self._draw_points()
            self._draw_fit()

    def _draw_selection(self) -> None:
        points, ids = self.points, self._session.selection
        if points and not self.plot.stale:
            rings = [Cloud(points.x[ids], points.y[ids], highlight=True)] if len(ids) else []
            self.plot.draw(rings, "selection")

    def _hover(self, row: int | None) -> None:
        if row != self._hovered:
            self._hovered = row
            self._draw_fit()

    @property
    def axes(self) -> tuple[Axis, ...]:
        """The plot's x and y axes; empty unless the plot shows the present points."""
        is_current = self.points is not None and not self.plot.stale
        return self._session.analysis.plot_axes if is_current else ()

    @property
    def conceals(self) -> bool:
        """Whether the overlay hides the fit."""
        return bool(self._overlay and self._overlay.hides_fit)

    @property
    def _view(self) -> View:
        view, overlay = self._session.current.view, self._overlay
        if overlay and overlay.bare:
            view = replace(view, confidence_band=False, prediction_band=False)
        return replace(view, residuals=False) if overlay and overlay.hides_residuals else view

    @property
    def _asks(self) -> bool:
        """Whether the inverse questions are drawn."""
        return not (self._overlay and (self._overlay.hides_fit or self._overlay.bare))

    @property
    def caption(self) -> Callable[[Document], str] | None:
        return self._overlay.caption if self._overlay else None

    def set_overlay(self, overlay: Overlay | None = None) -> None:
        concealed, asked, view, self._overlay = self.conceals, self._asks, self._view, overlay
        self._invite()
        if (concealed, asked) != (self.conceals, self._asks):
            if concealed != self.conceals:
                self.concealed.emit(self.conceals)
            # The axes hold still when a hidden fit is revealed.
            revealed = concealed and overlay is not None
            if not (revealed or self._session.previewing or self._session.current.view.x_range):
                self.fit_to_data()
            self._draw_fit()
        elif view != self._view:
            self._draw_fit()
        else:
            self._draw_overlay()

    def _draw_overlay(self) -> None:
        overlay = self._overlay if self.points else None
        self.plot.handles = overlay.handles if overlay else ()
        self.plot.draw(overlay.marks(self.plot.frame()) if overlay else (), "overlay")

    @np.errstate(all="ignore")
    def _draw_fit(self) -> None:
        plot, session, analysis = self.plot, self._session, self._session.analysis
        if self.points is None or plot.stale or not self._has_same_axes():
            return
        size = max(plot.cloud.symbol(0, plot.colours).size, 9)
        if self._is_adrift():
            for layer, marks in (no_fit_layers() | {"hover": self._hover_marks(size)}).items():
                plot.draw(marks, layer)
            return
        if session.pending:
            return
        layers = no_fit_layers()
        if not self.conceals:
            layers = fit_layers(analysis, plot.frame(), self._view, size, self._hovered, self._asks)
        has_curve = not (analysis.problem or analysis.shows_regions or analysis.shows_strips)
        asked = self._asks and self._view.line and has_curve
        plot.question_ys = [question.y for question in analysis.document.questions if asked]
        classifies = analysis.kind.takes_labels and self._view.line and not self.conceals
        plot.threshold = analysis.document.threshold if classifies and has_curve else None
        layers["ghosts"] = list(ghost_marks(analysis, plot.colours, size))
        layers["hover"] = self._hover_marks(size)
        for layer, marks in layers.items():
            plot.draw(marks, layer)
        self._draw_overlay()

    def _hover_marks(self, size: float) -> list[Mark]:
        row, analysis, colours = self._hovered, self._session.analysis, self.plot.colours
        if row is None or self.points is None:
            return []
        own = analysis.reader.read(slice(row, row + 1))
        if self._is_adrift():
            (x, y), kind = self.carried, int(self.points.kinds[row])
        else:
            xs, ys, kinds = placed(analysis, own)
            x, y, kind = xs.item(), ys.item(), int(kinds[0])
        if not np.isfinite(x + y):
            return []
        values = listed(f"{axis.name} {_reading(axis, own)}" for axis in analysis.plot_axes)
        text = _("Row {row}: {values}").format(row=analysis.row_number(row), values=values)
        symbol = self.plot.cloud.symbol(kind, colours)
        point = np.array([x]), np.array([y]), np.array([kind], np.uint8)
        return [
            *bar_marks(self.plot, *point, bar_lengths(analysis, own.ids)),
            Dot(x, y, Symbol(symbol.shape, symbol.colour, size + 3, colours.paper)),
            Dot(x, y, Symbol("ring", colours.selected, size + 8)),
            Label(x, y, text, colours.ink, gap=size),
        ]
