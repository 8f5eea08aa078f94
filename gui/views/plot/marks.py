"""Marks: the lines, areas, dots and labels that a chart draws, given in data coordinates.

Each is painted in one call from arrays, since a graphics item for each would be too slow for a
drag. Axis units are data values on a linear axis, and their log₁₀ on a logarithmic one.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from gui.support import theme
from gui.views.plot.symbols import Symbol
from gui.views.widgets.lettering import Lettering
from model.presentation.plotting.scales import LINEAR, Scales
from model.stats.inverse import Interval
from model.support.arrays import Floats, Mask

_FAR = 20_000
"""The largest pixel coordinate that is drawn. Qt slows down badly far outside the view."""


class Frame(NamedTuple):
    """Maps data values to pixels and back. A range is in data values, a span in axis units."""

    rect: QRectF
    x_span: Interval
    y_span: Interval
    scales: Scales
    theme: theme.Theme
    letters: Lettering
    for_screen: bool = True

    @property
    def spans(self) -> tuple[Interval, Interval]:
        return self.x_span, self.y_span

    @property
    def x_range(self) -> Interval:
        return self.scales[0].range(self.x_span)

    @property
    def y_range(self) -> Interval:
        return self.scales[1].range(self.y_span)

    @property
    def is_linear(self) -> bool:
        return self.scales == (LINEAR, LINEAR)

    def pixel_size(self) -> tuple[float, float]:
        """The width and height of a pixel in data units, or in decades along a logarithmic axis."""
        (left, right), (bottom, top) = self.spans
        width, height = max(self.rect.width(), 1), max(self.rect.height(), 1)
        return (right - left) / width, (top - bottom) / height

    def to_pixels(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """The pixel x and y of these data points."""
        across, up = self.pixel_size()
        px = (self.scales[0].places(x) - (self.x_span[0] - self.rect.left() * across)) / across
        py = (self.y_span[1] + self.rect.top() * up - self.scales[1].places(y)) / up
        return np.minimum(np.maximum(px, -_FAR), _FAR), np.minimum(np.maximum(py, -_FAR), _FAR)

    def to_pixel(self, x: float, y: float) -> QPointF:
        """The pixel position of one data point, without the overhead of arrays."""
        across, up = self.pixel_size()
        px = (self.scales[0].place(x) - self.x_span[0]) / across + self.rect.left()
        py = (self.y_span[1] - self.scales[1].place(y)) / up + self.rect.top()
        return QPointF(min(max(px, -_FAR), _FAR), min(max(py, -_FAR), _FAR))

    def axis_position_at(self, point: QPointF) -> tuple[float, float]:
        """The x and y of a pixel, in axis units."""
        across, up = self.pixel_size()
        offset = point - self.rect.topLeft()
        return self.x_span[0] + offset.x() * across, self.y_span[1] - offset.y() * up

    def data_at(self, point: QPointF) -> tuple[float, float]:
        """The x and y of a pixel, as data values."""
        x, y = self.axis_position_at(point)
        return self.scales[0].value(x), self.scales[1].value(y)

    def grid(self, count: int) -> Floats:
        """Values of x, evenly spread across the chart."""
        return self.scales[0].values(np.linspace(*self.x_span, count))

    def shows(self, px: Floats, py: Floats) -> Mask:
        """Whether each pixel position lies inside the plot."""
        rect = self.rect
        return (
            (px >= rect.left()) & (px <= rect.right()) & (py >= rect.top()) & (py <= rect.bottom())
        )


class Mark(Protocol):
    def paint(self, painter: QPainter, frame: Frame) -> None: ...


class CachedLayer:
    """Keeps a slow drawing as an image, for as long as the frame is the same."""

    def __init__(self) -> None:
        self._layer: tuple[Frame, QImage] | None = None

    def paint(
        self, painter: QPainter, frame: Frame, draw: Callable[[QPainter, Frame], None]
    ) -> None:
        if not frame.for_screen:
            draw(painter, frame)
            return
        corner = frame.rect.topLeft().toPoint()
        if self._layer is None or self._layer[0] != frame:
            ratio = painter.device().devicePixelRatioF()
            size = (frame.rect.size() * ratio).toSize()
            layer = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
            layer.setDevicePixelRatio(ratio)
            layer.fill(Qt.GlobalColor.transparent)
            with QPainter(layer) as own:
                own.setRenderHint(QPainter.RenderHint.Antialiasing)
                own.translate(-corner)
                draw(own, frame)
            self._layer = frame, layer
        painter.drawImage(corner, self._layer[1])


def polygon(px: Floats, py: Floats) -> QPolygonF:
    points: QPolygonF = pg.functions.create_qpolygonf(len(px))
    array = pg.functions.ndarray_from_qpolygonf(points)
    array[:, 0], array[:, 1] = px, py
    return points


def _stretches(known: Mask) -> list[slice]:
    if len(known) and known.all():
        return [slice(None)]
    edges = np.flatnonzero(np.diff(known, prepend=False, append=False))
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]


class Polyline(NamedTuple):
    """A line through points, broken where a value is missing."""

    x: Floats
    y: Floats
    pen: QPen

    def paint(self, painter: QPainter, frame: Frame) -> None:
        px, py = frame.to_pixels(self.x, self.y)
        painter.setPen(self.pen)
        for part in _stretches(np.isfinite(px + py)):
            painter.drawPolyline(polygon(px[part], py[part]))


class Area(NamedTuple):
    """A filled band between `low` and `high`, such as a confidence band."""

    x: Floats
    low: Floats
    high: Floats
    colour: QColor

    def paint(self, painter: QPainter, frame: Frame) -> None:
        px, (low, high) = frame.to_pixels(self.x, np.array((self.low, self.high)))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.colour)
        # So faint a fill shows no jagged edge, and antialiasing it is slow.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not frame.for_screen)
        for part in _stretches(np.isfinite(low + high)):
            outline = (px[part], px[part][::-1]), (low[part], high[part][::-1])
            painter.drawPolygon(polygon(*map(np.concatenate, outline)))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


class FilledPolygon(NamedTuple):
    x: Floats
    y: Floats
    colour: QColor
    pen: QPen

    def paint(self, painter: QPainter, frame: Frame) -> None:
        painter.setPen(self.pen)
        painter.setBrush(self.colour)
        painter.drawPolygon(polygon(*frame.to_pixels(self.x, self.y)))


def _draw_lines(painter: QPainter, pen: QPen, crisp: bool, *lines: Any) -> None:
    """Draws `crisp` lines without antialiasing, which is sharper and faster if they are not
    slanted."""
    painter.setPen(pen)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, not crisp)
    painter.drawLines(*lines)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


class Segments(NamedTuple):
    """Separate lines, each from (x0, y0) to (x1, y1). `crisp` turns antialiasing off."""

    x0: Floats
    y0: Floats
    x1: Floats
    y1: Floats
    pen: QPen
    crisp: bool = True

    def paint(self, painter: QPainter, frame: Frame) -> None:
        ends = np.array((self.x0, self.y0, self.x1, self.y1), float)
        ends[::2], ends[1::2] = frame.to_pixels(ends[::2], ends[1::2])
        ends = ends[:, np.isfinite(ends.sum(0))]
        lines = pg.Qt.internals.PrimitiveArray(QLineF, 4)
        lines.resize(ends.shape[1])
        lines.ndarray()[:] = ends.T
        _draw_lines(painter, self.pen, self.crisp, *lines.drawargs())


class Rule(NamedTuple):
    """One horizontal or vertical line, whose ends may be infinite."""

    x0: float
    y0: float
    x1: float
    y1: float
    pen: QPen

    def paint(self, painter: QPainter, frame: Frame) -> None:
        line = QLineF(frame.to_pixel(self.x0, self.y0), frame.to_pixel(self.x1, self.y1))
        _draw_lines(painter, self.pen, True, [line])


class Squares(NamedTuple):
    """Squared residuals: for each point, a square on screen whose side is its residual. It lies
    to the right, unless the chart's edge would cut it and there is more room on the left."""

    x: Floats
    y: Floats
    on_line: Floats
    """The line's y at each x."""
    colour: str

    def paint(self, painter: QPainter, frame: Frame) -> None:
        (px, py), (_px, foot) = (
            frame.to_pixels(self.x, self.y),
            frame.to_pixels(self.x, self.on_line),
        )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(frame.theme.pen(self.colour, opacity=0.6))
        painter.setBrush(theme.faded(self.colour, 0.14))
        sides = np.abs(py - foot)
        turned = (px + sides > frame.rect.right()) & (px > frame.rect.center().x())
        corners = np.column_stack((px - turned * sides, np.minimum(py, foot), sides)).tolist()
        painter.drawRects([QRectF(left, top, side, side) for left, top, side in corners])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


class Dots(NamedTuple):
    x: Floats
    y: Floats
    symbol: Symbol

    def paint(self, painter: QPainter, frame: Frame) -> None:
        px, py = frame.to_pixels(self.x, self.y)
        shown = frame.shows(px, py)
        self.symbol.stamp(painter, px[shown].tolist(), py[shown].tolist(), frame.for_screen)


class Dot(NamedTuple):
    x: float
    y: float
    symbol: Symbol

    def paint(self, painter: QPainter, frame: Frame) -> None:
        if frame.rect.contains(at := frame.to_pixel(self.x, self.y)):
            self.symbol.stamp(painter, [at.x()], [at.y()], frame.for_screen)


class Label(NamedTuple):
    """Text above and to the right of a point, moved as needed to stay inside the chart."""

    x: float
    y: float
    text: str
    colour: str
    gap: float = 5

    def paint(self, painter: QPainter, frame: Frame) -> None:
        at = frame.to_pixel(self.x, self.y)
        px, py = at.x(), at.y()
        letters, rect = frame.letters, frame.rect
        width, height = letters.width(self.text) + 8, letters.height + 2
        left = px + self.gap if px + self.gap + width < rect.right() else px - self.gap - width
        top = py - self.gap - height if py - self.gap - height > rect.top() else py + self.gap
        box = QRectF(max(left, rect.left()), top, width, height)
        painter.fillRect(box.toRect(), theme.faded(frame.theme.paper, 0.82))
        painter.setPen(QColor(self.colour))
        letters.draw(painter, box.left() + 4, top + 1, self.text)


class Key(NamedTuple):
    """One entry of a legend: a glyph and a text, in a colour."""

    text: str
    colour: str
    glyph: str = "●"


class Legend(NamedTuple):
    """Legend entries, which the chart gathers into a strip above its plot, where they cover no
    data."""

    entries: Sequence[Key | tuple[str, str]]
    order: int = 0
    """Where a chart has several legends, those of a lower order come first."""

    def paint(self, painter: QPainter, frame: Frame) -> None:
        """Paints nothing, since the chart's header draws the legends."""


class Faint(NamedTuple):
    """Another mark, drawn partly transparent."""

    mark: Mark

    def paint(self, painter: QPainter, frame: Frame) -> None:
        opacity = painter.opacity()
        painter.setOpacity(0.4 * opacity)
        self.mark.paint(painter, frame)
        painter.setOpacity(opacity)


class ErrorBars(NamedTuple):
    x: Floats
    low: Floats
    high: Floats
    pen: QPen

    def paint(self, painter: QPainter, frame: Frame) -> None:
        (px, low), (_px, high) = (
            frame.to_pixels(self.x, self.low),
            frame.to_pixels(self.x, self.high),
        )
        cap, lines = 5 * frame.theme.scale, []
        for x, a, b in np.column_stack((px, low, high))[np.isfinite(low + high)].tolist():
            lines += [QLineF(x, a, x, b), *(QLineF(x - cap, y, x + cap, y) for y in (a, b))]
        _draw_lines(painter, self.pen, True, lines)


class Guide(NamedTuple):
    """A straight line across the whole chart."""

    intercept: float
    slope: float
    pen: QPen

    def paint(self, painter: QPainter, frame: Frame) -> None:
        x = frame.grid(2 if frame.is_linear else 400)
        if (
            self.slope and frame.is_linear
        ):  # Clipping the line at the edge keeps a steep slope exact.
            ends = (np.array(frame.y_range) - self.intercept) / self.slope
            x = x.clip(ends.min(), ends.max())
        Polyline(x, self.intercept + self.slope * x, self.pen).paint(painter, frame)
