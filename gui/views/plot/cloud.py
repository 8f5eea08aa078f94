"""A scatter of any number of points. A large one is drawn once into a cached image."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QImage, QPainter

from gui.support.theme import Theme
from gui.views.plot.marks import CachedLayer, Frame, Key
from gui.views.plot.symbols import Symbol, group_shape
from model.presentation.plotting.points import PointKind, PointKinds
from model.presentation.plotting.raster import Raster
from model.support.arrays import Floats, Ints

MOST_REDRAWN = 40
"""The most points that are painted afresh in each frame. More are cached as an image."""
MOST_DOTS = 2_500
"""The most points that are drawn as symbols. More are binned, and drawn as a density."""
CELL = 2
"""The side of a raster cell, in pixels."""


def colour_of(kind: int, theme: Theme) -> str:
    """The colour of a `PointKind`, or of a group's kind from `FIRST_GROUP` upwards."""
    if kind >= PointKind.FIRST_GROUP:
        return theme.group(kind - PointKind.FIRST_GROUP)
    classes = theme.data, theme.group(2)
    return (
        theme.data,
        theme.test,
        theme.left_out,
        *classes,
        *classes,
        theme.group(2),
        theme.muted,
        theme.left_out,
    )[kind]


def group_key(label: str, index: int, theme: Theme) -> Key:
    """The legend's entry for the group with this index."""
    return Key(label, theme.group(index), group_shape(index)[1])


class Cloud:
    def __init__(
        self,
        x: Floats,
        y: Floats,
        kinds: PointKinds | None = None,
        *,
        skip: int | None = None,
        size: float = 13,
        highlight: bool = False,
    ) -> None:
        """`skip` is the index of a point that is drawn separately.

        A `highlight` draws rings around the points of another cloud.
        """
        self.x, self.y, self._skip, self._size, self._highlight = x, y, skip, size, highlight
        self._kinds = np.zeros(len(x), np.uint8) if kinds is None else kinds
        self._crowd = int(np.count_nonzero(self._kinds != PointKind.OTHER_GROUP))
        self._raster: tuple[Frame, Raster] | None = None
        self._layer = CachedLayer()

    def symbol(self, kind: int, theme: Theme, count: int | None = None) -> Symbol:
        """The symbol for one kind of point, smaller as more points share the chart."""
        count = self._crowd if count is None else count
        size = round(max(self._size * min(1, (60 / max(count, 1)) ** 0.25), 5) * theme.scale)
        if self._highlight:
            return Symbol("ring", theme.selected, size + 6)
        rim = theme.paper if size > 6 else ""
        if kind == PointKind.LEFT_OUT:
            return Symbol("cross", theme.left_out, size)
        if kind == PointKind.QC:
            return Symbol("diamond", colour_of(kind, theme), size, rim)
        if kind == PointKind.OTHER_SAMPLE:
            return Symbol("ring", colour_of(kind, theme), 0.7 * size)
        if kind == PointKind.OTHER_GROUP:
            return Symbol("dot", colour_of(kind, theme), max(0.4 * size, 3))
        if kind >= PointKind.FIRST_GROUP:
            shape = group_shape(kind - PointKind.FIRST_GROUP)[0]
            return Symbol(shape, colour_of(kind, theme), size, rim)
        tested = kind in (PointKind.TEST, PointKind.NEGATIVE_TEST, PointKind.POSITIVE_TEST)
        return Symbol("triangle" if tested else "dot", colour_of(kind, theme), size, rim)

    def _binned(self, frame: Frame) -> Raster:
        if self._raster is None or self._raster[0][:4] != frame[:4]:
            size = max(int(frame.rect.width() / CELL), 1), max(int(frame.rect.height() / CELL), 1)
            x, y = frame.scales[0].places(self.x), frame.scales[1].places(self.y)
            self._raster = frame, Raster.of(x, y, frame.spans, size, self._skip)
        return self._raster[1]

    def nearest(self, frame: Frame, point: QPointF) -> int | None:
        """The index of the point under the mouse."""
        reach = 12 * frame.theme.scale
        candidates = np.arange(len(self.x))[::-1] if len(self.x) <= MOST_DOTS else None
        if candidates is None:
            at = (point - frame.rect.topLeft()) / CELL
            candidates = self._binned(frame).near(int(at.x()), int(at.y()), math.ceil(reach / CELL))
        px, py = frame.to_pixels(self.x[candidates], self.y[candidates])
        distances = np.hypot(px - point.x(), py - point.y())
        close = np.flatnonzero(distances <= reach)
        return int(candidates[close[distances[close].argmin()]]) if len(close) else None

    def _draw_dots(self, painter: QPainter, frame: Frame, indexes: Ints, crowd: int | None) -> None:
        px, py = frame.to_pixels(self.x[indexes], self.y[indexes])
        shown, kinds = frame.shows(px, py) & (indexes != self._skip), self._kinds[indexes]
        for kind in sorted(set(kinds.tolist()), key=lambda k: (k != PointKind.OTHER_GROUP, -k)):
            own = shown & (kinds == kind)
            self.symbol(kind, frame.theme, crowd).stamp(
                painter, px[own].tolist(), py[own].tolist(), frame.for_screen
            )

    def _draw(self, painter: QPainter, frame: Frame) -> None:
        if len(self.x) <= MOST_DOTS:
            self._draw_dots(painter, frame, np.arange(len(self.x)), None)
            return
        raster = self._binned(frame)
        filled = raster.last >= 0
        points, counts = raster.last[filled], np.maximum(raster.counts[filled], 1)
        if len(points) <= MOST_DOTS:
            self._draw_dots(painter, frame, points, int(counts.sum()))
            return
        kinds = self._kinds[points]
        names = [self.symbol(kind, frame.theme).colour for kind in range(kinds.max() + 1)]
        colours = np.array([QColor(name).rgb() & 0xFFFFFF for name in names], np.uint32)
        opacity = 95 + 160 * np.log(counts.astype(np.float32)) / math.log(counts.max() + 1)
        pixels = np.zeros(filled.shape, np.uint32)
        pixels[filled] = colours[kinds] | opacity.astype(np.uint32) << 24
        image = QImage(pixels.data, len(pixels.T), len(pixels), QImage.Format.Format_ARGB32)
        painter.drawImage(frame.rect, image.convertedTo(QImage.Format.Format_ARGB32_Premultiplied))
        self._draw_dots(painter, frame, raster.lone_points(), None)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if len(self.x) <= MOST_REDRAWN:
            self._draw(painter, frame)
        else:
            self._layer.paint(painter, frame, self._draw)
