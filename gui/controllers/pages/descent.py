"""Runs gradient descent, with the line on the main plot following it."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QPointF, QTimer

from gui.controllers.pages.context import Context
from gui.controllers.pages.your_line import handles_of
from gui.controllers.plot.plot import Overlay
from gui.controllers.refresher import Refresher
from gui.support import theme
from gui.views.pages.descent import DescentPage
from gui.views.pages.descent_charts import drawn_steps
from gui.views.pages.your_line import residual_mark
from gui.views.plot.fit_marks import grid_over
from gui.views.plot.marks import Dot, Frame, Mark, Polyline
from gui.views.plot.symbols import Symbol
from model.analysis.analysis import Analysis
from model.document.numbers import require_number
from model.document.view import MOST_RESIDUALS
from model.presentation.plotting.points import placed
from model.refusal import Refusal
from model.support.decimal_mark import listed
from model.support.formatting import format_number
from model.support.i18n import _
from model.teaching.descent import Descent, Status
from model.teaching.surface import Surface, surface_of
from model.teaching.terrain import Terrain
from model.teaching.your_line import curve_of, first_guess, is_plain_line

TICK_MS = 40
MOST_LISTED_COEFFICIENTS, TRAIL_STEPS = 4, 6


def _axis_names(analysis: Analysis, terrain: Terrain) -> list[str]:
    if terrain.size > 2:
        return [_("Steepest direction"), _("Flattest direction")]
    name = _("{weight}, scaled") if terrain.scaled else "{weight}"
    return [name.format(weight=label) for label in analysis.fit.labels()]


def _coordinates_text(terrain: Terrain, descent: Descent) -> str:
    """The current point on the contour map as text, if the map shows scaled coefficients."""
    if not (terrain.scaled and terrain.size == 2):
        return ""
    place = listed(format_number(value, 5) for value in terrain.places(descent.coefficients))
    return _("For the scaled features, as on the map: ({place})").format(place=place)


class DescentController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = DescentPage()
        super().__init__(page)
        self._session, self._classroom = context.session, context.classroom
        self._plot = context.plot
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        self._refresher = Refresher(
            self._session,
            page.box,
            surface_of,
            self._display,
            clear=self._clear,
        )
        self._classroom.changed.connect(self._refresher.refresh)
        page.surface.pressed.connect(self._start_at)
        page.step.clicked.connect(lambda: self._advance(1))
        page.back.clicked.connect(self._back)
        page.run.toggled.connect(self._set_running)
        self._session.replaced.connect(self._pause)
        page.reset.clicked.connect(self._reset)
        page.rate.entered.connect(self._set_rate)
        page.batch.chosen.connect(lambda batch: self._set_method(batch=batch))
        page.scaled.clicked.connect(lambda scaled: self._set_method(scaled=scaled))

    @np.errstate(all="ignore")
    def _display(self, surface: Surface) -> None:
        analysis, board, page = self._session.single, self._classroom.board, self.page
        descent, method = self._classroom.descent(analysis), board.method
        losses, drawn = np.full(len(descent.path), np.nan), drawn_steps(len(descent.path))
        losses[drawn] = surface.loss(descent.path[drawn])
        going = descent.status(surface) is Status.GOING
        if not going:
            self._pause()
        texts = [format_number(coefficient, 5) for coefficient in descent.coefficients]
        now = listed(
            texts
            if len(texts) <= MOST_LISTED_COEFFICIENTS
            else [*texts[:MOST_LISTED_COEFFICIENTS], "…"]
        )
        page.coefficients.say(f"W = ({now})   L\u00a0=\u00a0{format_number(losses[-1])}")
        page.status.say(descent.explanation(surface, method, "stable_rate" in board.hidden))
        page.display_controls(method, descent.steps, going)
        page.losses.display(losses, surface.lowest)
        terrain = Terrain(surface, method.scaled)
        page.section.display(terrain.section(descent.path), losses)
        page.coordinates.say(_coordinates_text(terrain, descent))
        page.surface.setVisible(terrain.size > 1)
        if terrain.size > 1:
            page.surface.name_axes(*_axis_names(analysis, terrain))
            page.surface.display(terrain, descent.path, first_guess(analysis))
        self._show_line(analysis, descent)

    def _show_line(self, analysis: Analysis, descent: Descent) -> None:
        handles = (
            handles_of(analysis, descent.coefficients).T.tolist() if is_plain_line(analysis) else []
        )

        def marks(frame: Frame) -> list[Mark]:
            if analysis.shows_regions:
                return []
            x, colours = grid_over(frame, curved=not handles), theme.current()
            line = Polyline(
                x, curve_of(analysis, descent.coefficients, x), colours.pen(colours.yours, 2.8)
            )
            faint = colours.pen(colours.yours, 1.4, opacity=0.3)
            trail = [
                Polyline(x, curve_of(analysis, w, x), faint) for w in descent.path[-TRAIL_STEPS:-1]
            ]
            grip = Symbol("handle", colours.yours, 14 * colours.scale, colours.paper)
            residuals = self._residual_marks(analysis, descent)
            return [*residuals, *trail, line, *(Dot(at, height, grip) for at, height in handles)]

        self._plot.set_overlay(Overlay(marks, handles=handles, hides_residuals=True, bare=True))

    def _residual_marks(self, analysis: Analysis, descent: Descent) -> list[Mark]:
        """A segment from each point to the moving curve, if there is just one curve."""
        wanted = self._session.current.view.residuals and analysis.table.id_count <= MOST_RESIDUALS
        if not wanted or analysis.axes is None or len(analysis.document.spec.predictors) > 1:
            return []
        x, y, _kinds = placed(analysis, analysis.reader.training(slice(0, analysis.table.id_count)))
        return [residual_mark(x, y, curve_of(analysis, descent.coefficients, x))]

    def _pause(self) -> None:
        self.page.run.setChecked(False)

    def _clear(self) -> None:
        self._pause()
        self._plot.set_overlay()

    def _set_running(self, running: bool) -> None:
        if running:
            self._timer.start()
        else:
            self._timer.stop()
        self.page.run.setText(_("Pause") if running else _("Run"))

    def _tick(self) -> None:
        """Advance a running descent: one step at a time at first, then faster."""
        if not self.page.isVisible():
            self._pause()
        elif not self._session.pending:
            self._advance(1 + self._classroom.descent(self._session.single).steps // 20)

    def _advance(self, steps: int) -> None:
        analysis: Analysis = self._session.single
        method = self._classroom.board.method
        self._classroom.set(
            descent=self._classroom.descent(analysis).advanced(analysis, method, steps)
        )

    def _back(self) -> None:
        self._pause()
        self._classroom.set(descent=self._classroom.descent(self._session.single).back())

    def _reset(self) -> None:
        self._pause()
        self._classroom.place_line(self._classroom.descent(self._session.single).path[0])

    def _start_at(self, point: QPointF) -> None:
        surface = surface_of(self._session.single)
        place = np.array(self.page.surface.frame().data_at(point))
        terrain = Terrain(surface, self._classroom.board.method.scaled)
        self._classroom.place_line(terrain.coefficients_at(place))

    def _set_method(self, **changes: Any) -> None:
        """Change the descent's settings, and reset a descent that has ended."""
        analysis, classroom = self._session.single, self._classroom
        classroom.set(method=replace(classroom.board.method, **changes))
        if (
            analysis.problem is None
            and classroom.descent(analysis).status(surface_of(analysis)) is not Status.GOING
        ):
            self._reset()

    def _set_rate(self, text: str) -> None:
        try:
            if not (rate := require_number(text, ",")) > 0:
                raise Refusal(_("The learning rate must be above zero."))
            self._set_method(rate=rate)
        except Refusal as refusal:
            self._session.refused.emit(str(refusal))
            self._refresher.refresh()
