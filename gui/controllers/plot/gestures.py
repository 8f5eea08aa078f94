"""Turns drags, clicks and keys on the main plot into edits.

With several predictors, points may be drawn "adjusted": moved to the y that they would have if the
predictors off the axes were at fixed (held) values, as in a partial residual plot.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from gui.controllers.plot.plot import PlotController
from gui.controllers.session import Change, Session
from gui.views.plot.fit_plot import Target, TargetKind
from model.analysis.analysis import Drag
from model.analysis.profile import Point
from model.document import edits
from model.document.axes import Axis, Entry
from model.document.document import Document
from model.presentation.plotting.adjustment import coloured_groups, readings_at
from model.presentation.plotting.picking import group_names, needs_a_pick, picked_out
from model.presentation.plotting.scales import Scale
from model.presentation.plotting.strips import strips_of
from model.stats.classification import counts_as_one
from model.support.arrays import Ints
from model.support.formatting import round_to_resolution
from model.support.i18n import N_
from model.support.progress import checkpoint
from model.table.cells import NO_ROWS

NUDGE_PIXELS = 3
"""Roughly how far an arrow key moves a point, before rounding to a power of ten."""
LONG_NUDGE_PIXELS = 5
"""An arrow key's step on a logarithmic or formula axis: enough not to snap back to zero."""
THRESHOLD_MARGIN = 0.001
"""How near to 0 or 1 a classifier's probability threshold can be dragged."""
_ACTIONS = {TargetKind.POINT: N_("Move point"), TargetKind.THRESHOLD: N_("Change threshold")}


class Reach(NamedTuple):
    """The value under the mouse along one axis, and the change in value for one pixel."""

    value: float
    resolution: float


class Gestures(QObject):
    handle_moved = Signal(int, float)
    """Emitted with the index and new y of a dragged handle, such as one on the student's line."""

    def __init__(self, session: Session, drawing: PlotController) -> None:
        super().__init__(drawing)
        self._session, self._drawing, self._plot = session, drawing, drawing.plot
        self._target = Target(TargetKind.BACKGROUND)
        self._start = 0.0, 0.0
        self._trials: Drag | None = None
        """Trial refits, which find the y of a dragged point that is drawn adjusted."""
        self._plot.clicked.connect(self._select)
        self._plot.legend_clicked.connect(self._pick)
        session.selection_changed.connect(self._pick_selected)
        self._plot.stepped.connect(self._step)
        self._plot.drag_started.connect(self._begin)
        self._plot.dragged.connect(self._drag)
        self._plot.drag_finished.connect(self._finish)
        self._plot.drag_cancelled.connect(self._cancel)
        self._plot.add_requested.connect(self._add)
        self._plot.nudged.connect(self._nudge)

    def _reached(self, start: tuple[float, float], by: tuple[float, float]) -> list[Reach]:
        frame = self._plot.frame()
        return [
            Reach(*scale.reached(scale.place(value) + offset, pixel))
            for scale, value, offset, pixel in zip(
                frame.scales, start, by, frame.pixel_size(), strict=True
            )
        ]

    def _with_axes_held(self, edit: Callable[[], None]) -> None:
        self._drawing.hold_axes = True
        try:
            edit()
        finally:
            self._drawing.hold_axes = False

    def _select(self, row: int | None, extend: bool) -> None:
        if row is None and self._drawing.axes and not needs_a_pick(self._session.analysis):
            self._session.pick("")
        clicked = NO_ROWS if row is None else np.array([row])
        self._session.select(np.setxor1d(self._session.selection, clicked) if extend else clicked)

    def _pick(self, name: str) -> None:
        session = self._session
        if self._drawing.axes and name in group_names(session.analysis):
            session.pick("" if name == session.current.view.group else name)

    def _pick_selected(self) -> None:
        """If a group is highlighted and one row is selected, highlight that row's group."""
        session, analysis = self._session, self._session.analysis
        if (
            len(session.selection) == 1
            and not session.pending
            and picked_out(analysis, session.current.view)
        ):
            index = analysis.grouped.place_of(int(session.selection[0]))
            if index is not None:
                session.pick(analysis.grouped.groups[index].name)

    def _step(self, way: int) -> None:
        order, selection = self._session.document.table.order, self._session.selection
        if len(order):
            position = (
                int(order.positions(selection[:1])[0]) + way if len(selection) else min(way, 0)
            )
            self._session.select(order.ids[[position % len(order)]])

    def _begin(self, target: Target) -> None:
        self._target, points = target, self._drawing.points
        if target.part is TargetKind.HANDLE:
            self._start = self._plot.handles[target.number]
        elif target.part is TargetKind.QUESTION:
            self._start = 0, self._session.document.questions[target.number].y
            self._session.begin_preview()
        elif target.part is TargetKind.THRESHOLD:
            self._start = 0, self._session.document.threshold
            self._session.begin_preview()
        elif points is not None and self._drawing.axes:
            self._start = float(points.x[target.number]), float(points.y[target.number])
            self._session.begin_preview(target.number)
            self._trials = self._session.drag if points.setting.adjusted_for else None
            self._drawing.lift(target.number)

    def _drag(self, dx: float, dy: float) -> None:
        (part, number), axes = self._target, self._drawing.axes
        if not axes:
            return
        if self._session.analysis.shows_strips:
            dx = 0
        x, y = self._reached(self._start, (dx, dy))
        level = axes[1].snapped(*y) if dy else self._start[1]
        if part is TargetKind.HANDLE:
            self.handle_moved.emit(number, level)
        elif part is TargetKind.QUESTION:
            self._session.preview(lambda document: _with_question_at(document, number, level))
        elif part is TargetKind.THRESHOLD:
            moved = min(max(round_to_resolution(*y), THRESHOLD_MARGIN), 1 - THRESHOLD_MARGIN)
            self._session.preview(lambda document: replace(document, threshold=moved))
        else:
            self._drawing.carried = x.value, float(y.value >= 0.5) if axes[1].classes else y.value
            self._move_point(number, axes, x if dx else None, y if dy else None)

    def _move_point(
        self, row: int, axes: tuple[Axis, ...], x: Reach | None, y: Reach | None
    ) -> None:
        (across, up), start = axes, self._session.current.document
        entry = across.entry(*x, {}) if x else {}
        if y and self._trials:
            y = self._unadjusted(self._trials, edits.move_point(start, row, entry), y)
        if y:
            entry |= up.entry(*y, replace(up, table=start.table).cells(row))
        self._session.preview(lambda document: edits.move_point(document, row, entry))

    def _unadjusted(self, trials: Drag, document: Document, height: Reach) -> Reach:
        """The y to store so that the point, once adjusted by the refit, is drawn at `height`.

        Without a fit, y moves as far as the mouse.
        """
        wanted = np.array([height.value, height.value + height.resolution])
        y, pixel_higher = readings_at(trials, document, wanted).tolist()
        if math.isfinite(y + pixel_higher):
            return Reach(y, abs(pixel_higher - y))
        before = trials.start.plot_axes[1].read(np.array([trials.row])).item()
        return height._replace(value=before + height.value - self._start[1])

    def _finish(self) -> None:
        self._trials = None
        text = _ACTIONS.get(self._target.part, N_("Change question"))
        self._with_axes_held(lambda: self._session.commit_preview(text))

    def _cancel(self) -> None:
        self._trials = None
        if self._target.part is TargetKind.HANDLE:
            self.handle_moved.emit(self._target.number, self._start[1])
        self._with_axes_held(self._session.cancel_preview)

    def _apply(self, text: str, change: Change, rows: int = 0) -> None:
        self._with_axes_held(lambda: self._session.apply(text, change, rows))

    def _add(self, x: float, y: float) -> None:
        """Adds a row at (x, y), with the other predictors at the values that the plot shows."""
        analysis, axes = self._session.analysis, self._drawing.axes
        if not axes:
            return
        values = {**analysis.typical_row(), **self._group_at(x, y)}
        reaches = list(zip(axes, self._reached((x, y), (0, 0)), strict=True))
        if strips := strips_of(analysis):
            if not strips.labels:
                return
            values |= strips.at(x)
        for axis, reach in reaches[1:] if strips else reaches:
            if not (entry := axis.entry(*reach, values)):
                return
            values |= entry
        if analysis.shows_regions and (classes := analysis.reader.classes):
            if classes.comparison:  # A class does not settle the value that is compared.
                return
            positive = not analysis.problem and counts_as_one(
                analysis.profile.predict(values).y, analysis.document.threshold
            )
            values[classes.key] = classes.positive if positive else classes.negative
        self._apply(N_("Add point"), lambda document: edits.add_point(document, values))
        self._session.select(self._session.document.table.order.ids[-1:])

    def _group_at(self, x: float, y: float) -> Point:
        """The group of a new point: the highlighted group, or else that of the nearest curve."""
        analysis = self._session.analysis
        key, groups = coloured_groups(analysis)
        if key is None or key in analysis.reader.groups:
            return {}
        if picked := picked_out(analysis, self._session.current.view):
            return {key: picked.name}
        if analysis.shows_strips:
            return {}
        heights = [analysis.profile.holding({key: at}).measured(np.array([x])) for at in groups]
        gaps = np.nan_to_num(np.abs(np.concatenate(heights) - y), nan=np.inf)
        return {key: groups[gaps.argmin()]}

    def _nudge(self, right: int, up: int) -> None:
        """Moves the selected points by arrow key or, with no selection, pans the view."""
        ids, axes, frame = self._session.selection, self._drawing.axes, self._plot.frame()
        pixels = frame.pixel_size()
        if not (len(ids) and axes):
            self._plot.view_box.translateBy(x=20 * right * pixels[0], y=20 * up * pixels[1])
            self._plot.navigated.emit()
            return
        if right and self._session.analysis.shows_strips:
            return
        way, steps = (0, right) if right else (1, up)
        axis, scale, pixel = axes[way], frame.scales[way], pixels[way]
        change: Change
        if axis.column and not (axis.family.counts or scale.logarithmic):
            step = 10.0 ** math.ceil(math.log10(pixel * NUDGE_PIXELS / 4))
            change = partial(edits.shift, ids=ids, key=axis.column.key, by=steps * step)
        else:
            by = steps if axis.family.counts else steps * pixel * LONG_NUDGE_PIXELS
            change = partial(_nudged, ids=ids, axis=axis, scale=scale, by=by, pixel=pixel)
        self._apply(N_("Move point"), change, len(ids))


def _nudged(
    document: Document, ids: Ints, axis: Axis, scale: Scale, by: float, pixel: float
) -> Document:
    """The document with each point moved along the axis, where one step differs between cells."""
    entries: dict[int, Entry] = {}
    places = axis.read(ids) if axis.counts else scale.places(axis.read(ids)) + by
    for done, (row, place) in enumerate(zip(ids.tolist(), places.tolist(), strict=True)):
        checkpoint(done / len(ids))
        if math.isfinite(place):
            to = (
                (place + by * axis.count_step(row), 0.0)
                if axis.counts
                else scale.reached(place, pixel)
            )
            entries[row] = axis.entry(to[0], to[1], axis.cells(row))
    return edits.enter_points(document, entries)


def _with_question_at(document: Document, number: int, y: float) -> Document:
    """The document with an inverse question (x from y) moved to `y`, with all its readings."""
    question = document.questions[number]
    readings, by = question.readings, y - question.y
    moved = (y,) if len(readings) == 1 else tuple(float(f"{r + by:.12g}") for r in readings)
    return document.with_question(number, replace(question, readings=moved))
