"""The fit to two predictors as a 3D surface, painted in software so that no GPU is needed."""

import itertools

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from gui.support import theme
from gui.views.plot.marks import polygon
from gui.views.plot.symbols import Symbol
from gui.views.widgets.basic import caption, check_box, row
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.page import Hideable, LiveBox, Page, Placement
from model.support.arrays import Floats
from model.support.i18n import _
from model.teaching.three_d import MESH, Scene3D, project

_KEYS = {
    Qt.Key.Key_Left: (-12, 0),
    Qt.Key.Key_Right: (12, 0),
    Qt.Key.Key_Up: (0, -12),
    Qt.Key.Key_Down: (0, 12),
}


class ThreeDView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.scene: Scene3D | None = None
        self.turn, self.tilt, self._last = 0.6, 0.35, QPointF()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        self.setAccessibleName(_("The fit in three dimensions"))

    def display(self, scene: Scene3D) -> None:
        self.scene = scene
        self.update()

    def _rotate(self, right: float, down: float) -> None:
        self.turn += right / 100
        self.tilt = min(max(self.tilt + down / 100, -1.5), 1.5)
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._last = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        moved, self._last = event.position() - self._last, event.position()
        self._rotate(moved.x(), moved.y())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEYS:
            self._rotate(*_KEYS[Qt.Key(event.key())])
        else:
            super().keyPressEvent(event)

    def _flat(self, places: Floats) -> Floats:
        reach = min(self.width() / 3.9, self.height() / 3.6)
        flat: Floats = project(places, self.turn, self.tilt)[..., :2] * (reach, -reach)
        flat += self.width() / 2, self.height() / 2 - reach / 8
        return flat

    def _lines(self, painter: QPainter, starts: Floats, ends: Floats) -> None:
        painter.drawLines(
            [QLineF(*line) for line in np.hstack((self._flat(starts), self._flat(ends))).tolist()]
        )

    def _paint_axes(self, painter: QPainter, scene: Scene3D) -> None:
        """Paint the floor and the y axis, with names on the edges nearest the viewer."""
        colours, floor = (
            theme.current(),
            np.array([(-1.0, -1, -1), (1, -1, -1), (1, 1, -1), (-1, 1, -1)]),
        )
        seen = project(floor, self.turn, self.tilt)
        nearest, leftmost = floor[seen[:, 2].argmin()], floor[seen[:, 0].argmin()]
        painter.setPen(colours.pen(colours.rule))
        painter.setBrush(theme.faded(colours.panel, 0.7))
        painter.drawPolygon(polygon(*self._flat(floor).T))
        for axis, (name, (low, high)) in enumerate(zip(scene.names, scene.ends, strict=True)):
            edge = np.tile(leftmost if axis == 2 else nearest, (4, 1))
            edge[:, axis] = -1, 1, 0, 0
            painter.setPen(colours.pen(colours.muted))
            self._lines(painter, edge[:1], edge[1:2])
            outward = np.where((np.arange(3) == axis) | (np.arange(3) == 2), 0, edge[0])
            edge[:, axis] = (-0.85, 0.85, 0, 0) if axis < 2 else (-0.9, 0.95, 1.25, 0)
            for text, place, out in zip(
                (low, high, name), edge, (0.17, 0.17, 0.42 if axis < 2 else 0), strict=False
            ):
                x, y = self._flat(place + outward * out).tolist()
                half = painter.fontMetrics().horizontalAdvance(text) / 2 + 2
                x = min(max(x, half), self.width() - half)
                painter.setPen(QColor(colours.ink if text is name else colours.muted))
                painter.drawText(
                    QRectF(x - half, y - 20, 2 * half, 40), Qt.AlignmentFlag.AlignCenter, text
                )

    def _paint_surface(self, painter: QPainter, scene: Scene3D) -> None:
        colours, mesh = theme.current(), self._flat(scene.surface)
        painter.setPen(colours.pen(colours.fit, 1 / colours.scale, opacity=0.35))
        painter.setBrush(theme.faded(colours.fit, 0.25))
        for i, j in itertools.product(range(MESH - 1), repeat=2):
            painter.drawPolygon(polygon(*mesh[[i, i, i + 1, i + 1], [j, j + 1, j + 1, j]].T))

    def paintEvent(self, event: QPaintEvent) -> None:
        if (scene := self.scene) is None:
            return
        colours = theme.current()
        dot = Symbol(
            "dot",
            colours.data,
            (13 if len(scene.points) < 100 else 5) * colours.scale,
            colours.paper,
        )
        in_front = (scene.points[:, 2] >= scene.feet[:, 2]) == (self.tilt >= 0)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_axes(painter, scene)
            for side in ~in_front, in_front:
                if side is in_front:
                    self._paint_surface(painter, scene)
                painter.setPen(colours.pen(colours.muted, 1 / colours.scale))
                self._lines(painter, scene.points[side], scene.feet[side])
                x, y = self._flat(scene.points[side]).T.tolist()
                dot.stamp(painter, x, y, for_screen=True)


class ThreeDPage(Page):
    def __init__(self) -> None:
        self.view, self.note = ThreeDView(), caption()
        self.with_plot = check_box(_("Show the flat plot too, to drag points"))
        self.coefficients = ListingView()
        self.box = LiveBox(self.note, self.with_plot, Hideable("coefficients", self.coefficients))
        self.example = QPushButton(_("Try it on an example"))
        super().__init__(self.box, row(self.example, None))
        self.set_picture(self.view, Placement.INSTEAD, self.box)
        self.with_plot.toggled.connect(self._place)

    def _place(self, with_plot: bool) -> None:
        self.place_picture(Placement.BESIDE if with_plot else Placement.INSTEAD)
