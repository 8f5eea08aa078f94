"""Turns drags, clicks and keys on the main plot into edits."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from gui.controllers.plot.plot import PlotController
from gui.controllers.session import Change, Session
from gui.views.plot.fit_plot import Part, Target
from model.analysis.analysis import Drag
from model.document import edits
from model.document.document import Document
from model.presentation.plotting.adjustment import readings_at
from model.support.i18n import N_
from model.table import Column
from model.table.cells import NO_ROWS

NUDGE_PIXELS = 3


class Gestures(QObject):
    handle_moved = Signal(int, float)
    """Which handle of the overlay, and its new y."""

    def __init__(self, session: Session, drawing: PlotController) -> None:
        super().__init__(drawing)
        self._session, self._drawing, self._plot = session, drawing, drawing.plot
        self._target = Target(Part.BACKGROUND)
        self._start = 0.0, 0.0
        self._trials: Drag | None = None
        """Refits for finding the y of an adjusted point that is in hand."""
        self._plot.clicked.connect(self._select)
        self._plot.stepped.connect(self._step)
        self._plot.drag_started.connect(self._begin)
        self._plot.dragged.connect(self._drag)
        self._plot.drag_finished.connect(self._finish)
        self._plot.drag_cancelled.connect(self._cancel)
        self._plot.add_requested.connect(self._add)
        self._plot.nudged.connect(self._nudge)

    def _columns(self) -> list[Column]:
        analysis = self._session.analysis
        usable = self._drawing.points is not None and not self._plot.stale
        return [analysis.table.column(key) for key in analysis.axes or () if usable]

    def _with_axes_held(self, edit: Callable[[], None]) -> None:
        self._drawing.hold_axes = True
        try:
            edit()
        finally:
            self._drawing.hold_axes = False

    def _select(self, row: int | None, extend: bool) -> None:
        clicked = NO_ROWS if row is None else np.array([row])
        self._session.select(np.setxor1d(self._session.selection, clicked) if extend else clicked)

    def _step(self, way: int) -> None:
        order, selection = self._session.document.table.order, self._session.selection
        if len(order):
            position = (
                int(order.positions(selection[:1])[0]) + way if len(selection) else min(way, 0)
            )
            self._session.select(order.ids[[position % len(order)]])

    def _begin(self, target: Target) -> None:
        self._target, points = target, self._drawing.points
        if target.part is Part.HANDLE:
            self._start = self._plot.handles[target.number]
        elif target.part is Part.QUESTION:
            self._start = 0, self._session.document.questions[target.number].y
            self._session.begin_preview()
        elif points is not None and self._columns():
            self._start = float(points.x[target.number]), float(points.y[target.number])
            adjusted = points.setting.adjusted_for
            self._trials = self._session.analysis.drag(target.number) if adjusted else None
            self._session.begin_preview(target.number)
            self._drawing.lift(target.number)

    def _drag(self, dx: float, dy: float) -> None:
        (part, number), columns = self._target, self._columns()
        if not columns:
            return
        moves = zip(columns, self._start, (dx, dy), self._plot.frame().pixel_size(), strict=True)
        x, y = (
            column.snapped(start + by, pixel) if by else start for column, start, by, pixel in moves
        )
        if part is Part.HANDLE:
            self.handle_moved.emit(number, y)
        elif part is Part.QUESTION:
            self._session.preview(lambda document: _with_question_at(document, number, y))
        else:
            self._move_point(number, columns, x, y)

    def _move_point(self, row: int, columns: list[Column], x: float, y: float) -> None:
        (across, up), ids = columns, np.array([row])
        moved = {across.key: [x]} if x != self._start[0] else {}
        if y != self._start[1]:
            if self._trials:
                document = edits.move_points(self._session.work.document, ids, moved)
                wanted = np.array([y, y + self._plot.frame().pixel_size()[1]])
                y, pixel_higher = readings_at(self._trials, document, wanted).tolist()
                if not math.isfinite(y + pixel_higher):
                    return
                y = up.snapped(y, abs(pixel_higher - y))
            moved[up.key] = [y]
        self._session.preview(lambda document: edits.move_points(document, ids, moved))

    def _finish(self) -> None:
        self._trials = None
        text = N_("Move point") if self._target.part is Part.POINT else N_("Change question")
        self._with_axes_held(lambda: self._session.commit_preview(text))

    def _cancel(self) -> None:
        self._trials = None
        if self._target.part is Part.HANDLE:
            self.handle_moved.emit(self._target.number, self._start[1])
        self._with_axes_held(self._session.cancel_preview)

    def _apply(self, text: str, change: Change, rows: int = 0) -> None:
        self._with_axes_held(lambda: self._session.apply(text, change, rows))

    def _add(self, x: float, y: float) -> None:
        """Other predictors take the values at which they are held."""
        analysis, columns = self._session.analysis, self._columns()
        if not columns:
            return
        values = analysis.typical_row()
        for column, value, pixel in zip(
            columns, (x, y), self._plot.frame().pixel_size(), strict=True
        ):
            values[column.key] = column.snapped(value, pixel)
        self._apply(N_("Add point"), lambda document: edits.add_point(document, values))
        self._session.select(self._session.document.table.order.ids[-1:])

    def _nudge(self, right: int, up: int) -> None:
        """Moves the selected points or, with none, the view."""
        ids, columns, pixels = (
            self._session.selection,
            self._columns(),
            self._plot.frame().pixel_size(),
        )
        if not (len(ids) and columns):
            self._plot.view_box.translateBy(x=20 * right * pixels[0], y=20 * up * pixels[1])
            self._plot.navigated.emit()
            return
        column, steps, pixel = (
            (columns[0], right, pixels[0]) if right else (columns[1], up, pixels[1])
        )
        step = 10.0 ** math.ceil(math.log10(pixel * NUDGE_PIXELS / 4))
        self._apply(
            N_("Move point"),
            lambda document: edits.shift(document, ids, column.key, steps * step),
            len(ids),
        )


def _with_question_at(document: Document, number: int, y: float) -> Document:
    """Repeat readings move together."""
    question = document.questions[number]
    readings, by = question.readings, y - question.y
    moved = (y,) if len(readings) == 1 else tuple(float(f"{r + by:.12g}") for r in readings)
    return document.with_question(number, replace(question, readings=moved))
