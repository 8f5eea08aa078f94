"""The main plot, which reports mouse and key gestures in data coordinates."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent, QResizeEvent, QWheelEvent

from gui.support import theme
from gui.views.plot.chart import Chart
from gui.views.plot.cloud import Cloud
from gui.views.widgets.basic import Text
from model.support.i18n import _

LAYERS = "bands", "under", "ghosts", "points", "selection", "fit", "overlay", "hover"
CLICK_SLACK = 2
"""Pixels that the mouse may wander in a click without moving anything."""
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}


class TargetKind(Enum):
    """What is under the mouse."""

    POINT = auto()
    QUESTION = auto()
    """The horizontal line of an inverse question (x from y)."""
    THRESHOLD = auto()
    """The horizontal line of a classifier's decision threshold."""
    HANDLE = auto()
    """A grip that is dragged up and down, such as one on the student's own line."""
    BACKGROUND = auto()


class Target(NamedTuple):
    part: TargetKind
    number: int = 0
    """The row id of a point, or the index of an inverse question or a handle."""


class FitPlot(Chart):
    hovered = Signal(object)
    """The id of the row under the mouse, or None."""
    clicked = Signal(object, bool)
    """The id of the clicked row or None, and whether the click extends the selection."""
    drag_started = Signal(object)
    dragged = Signal(float, float)
    """The offset in x and y since the drag began: in data units, or decades on a log axis."""
    drag_finished = Signal()
    drag_cancelled = Signal()
    add_requested = Signal(float, float)
    """The x and y of a double click that asks for a new point."""
    nudged = Signal(int, int)
    """The steps to the right and upwards that an arrow key asks for."""
    stepped = Signal(int)
    """1 for Page Down and −1 for Page Up, which select the next or the previous row."""
    navigated = Signal()
    """Emitted when the user pans or zooms."""
    framed = Signal(bool)
    """Whether the ranges were just chosen to show all the data, and not restored from a view."""
    titles_requested = Signal()
    """Emitted on a double click in the margins, which asks to edit the plot's titles."""
    legend_clicked = Signal(str)
    """The text of the legend entry that was clicked."""

    def __init__(self, colours: theme.Theme | None = None) -> None:
        colours = colours or theme.current()
        self.empty_text = Text(colour=colours.muted, size=1.2)
        self._held: Target | None = None
        self._moving = False
        # pyqtgraph resizes as it starts, which needs all of the above.
        super().__init__(_("Plot of the data and the fit"), LAYERS, 200, 1, colours)
        self.cloud = Cloud(np.empty(0), np.empty(0))
        self.question_ys: Sequence[float] = ()
        self.threshold: float | None = None
        self.handles: Sequence[tuple[float, float]] = ()
        self._pressed_at = self._last = QPointF()
        self.empty_text.setParent(self)
        self.empty_text.label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.empty_text.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setObjectName("fit_plot")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumWidth(280)
        self.setAcceptDrops(False)
        self.setAccessibleDescription(
            _("Page Up and Page Down pick a point, the arrow keys move it, and Delete removes it.")
        )

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self.empty_text.setGeometry(self.rect().adjusted(90, 0, -40, -40))

    def arrange_header(self) -> None:
        """Leaves the header alone during a drag, since the plot would shift under the mouse."""
        if self._held is None:
            super().arrange_header()

    @np.errstate(all="ignore")
    def target_at(self, point: QPointF) -> Target | None:
        frame = self.frame()
        if not frame.rect.contains(point):
            return None
        for number, handle in enumerate(self.handles):
            if (frame.to_pixel(*handle) - point).manhattanLength() < 20 * frame.theme.scale:
                return Target(TargetKind.HANDLE, number)
        if not self.stale and (row := self.cloud.nearest(frame, point)) is not None:
            return Target(TargetKind.POINT, row)
        lines = [(y, Target(TargetKind.QUESTION, n)) for n, y in enumerate(self.question_ys)]
        if self.threshold is not None:
            lines.append((self.threshold, Target(TargetKind.THRESHOLD)))
        for level, target in lines:
            if abs(frame.to_pixel(0, level).y() - point.y()) < 6 * frame.theme.scale:
                return target
        return Target(TargetKind.BACKGROUND)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._held is not None:
            return
        target = self.target_at(event.position())
        if key := self.header.key_at(event.position(), self.frame()):
            self.legend_clicked.emit(key.text)
        if target is not None and target.part is TargetKind.POINT:
            self.clicked.emit(
                target.number, bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            )
        if event.button() == Qt.MouseButton.LeftButton:
            self._held, self._moving = target, False
            self._pressed_at = self._last = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._held is None:
            self._hover(self.target_at(point))
            return
        moved = point - self._pressed_at
        if not self._moving:
            if moved.manhattanLength() <= CLICK_SLACK:
                return
            self._moving = True
            if self._held.part is not TargetKind.BACKGROUND:
                self.drag_started.emit(self._held)
        across, up = self.frame().pixel_size()
        if self._held.part is TargetKind.BACKGROUND:
            step, self._last = point - self._last, point
            self.view_box.translateBy(x=-step.x() * across, y=step.y() * up)
            self.navigated.emit()
            return
        dx, dy = moved.x(), moved.y()
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            dx, dy = (dx, 0) if abs(dx) > abs(dy) else (0, dy)
        self.dragged.emit(dx * across, -dy * up)

    def _hover(self, target: Target | None) -> None:
        part = target.part if target else TargetKind.BACKGROUND
        cursors = {
            TargetKind.POINT: Qt.CursorShape.OpenHandCursor,
            TargetKind.BACKGROUND: Qt.CursorShape.ArrowCursor,
        }
        self.viewport().setCursor(cursors.get(part, Qt.CursorShape.SizeVerCursor))
        self.hovered.emit(target.number if target and part is TargetKind.POINT else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or self._held is None:
            return
        held, self._held = self._held, None
        if held.part is not TargetKind.BACKGROUND and self._moving:
            self.drag_finished.emit()
        elif held.part is TargetKind.BACKGROUND and not self._moving:
            self.clicked.emit(None, False)
        self.arrange_header()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        target = self.target_at(event.position())
        free = target is not None and target.part not in (TargetKind.POINT, TargetKind.HANDLE)
        if free and event.button() == Qt.MouseButton.LeftButton:
            self.add_requested.emit(*self.frame().data_at(event.position()))
        elif target is None and not self.header.key_at(event.position(), self.frame()):
            self.titles_requested.emit()
        else:
            self.mousePressEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        if self._held is None:
            self.hovered.emit(None)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._cancel_drag()

    def _cancel_drag(self) -> None:
        held, self._held = self._held, None
        if held is not None and self._moving:
            self.drag_cancelled.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._held is None:
            self.zoom(0.998 ** event.angleDelta().y(), event.position())

    def zoom(self, factor: float, around: QPointF | None = None) -> None:
        frame = self.frame()
        centre = frame.axis_position_at(frame.rect.center() if around is None else around)
        x, y = (
            (at + (low - at) * factor, at + (high - at) * factor)
            for at, (low, high) in zip(centre, frame.spans, strict=True)
        )
        if all(scale.can_show(span) for scale, span in zip(self.scales, (x, y), strict=True)):
            self.set_spans(x, y)
            self.navigated.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key == Qt.Key.Key_Escape and self._held is not None:
            self._cancel_drag()
        elif self._held is not None:
            event.accept()
        elif key == Qt.Key.Key_Escape:
            self.clicked.emit(None, False)
        elif key in _ARROWS:
            steps = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
            self.nudged.emit(*(steps * way for way in _ARROWS[Qt.Key(key)]))
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.stepped.emit(1 if key == Qt.Key.Key_PageDown else -1)
        else:
            event.ignore()
