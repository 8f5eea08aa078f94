"""Things to draw on a chart, in data coordinates.

Each is painted in one call from arrays. A graphics item for each could not follow a drag.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap, QPolygonF

from gui import theme
from model.arrays import Floats, Mask
from model.stats.inverse import Interval

_FAR = 20_000
"""Pixels. Qt slows down badly on coordinates far outside the view."""


class Frame(NamedTuple):
    """How data coordinates map to those of the painter."""

    rect: QRectF
    x_range: Interval
    y_range: Interval
    theme: theme.Theme
    for_screen: bool = True

    def pixel_size(self) -> tuple[float, float]:
        (left, right), (bottom, top) = self.x_range, self.y_range
        return (right - left) / max(self.rect.width(), 1), (top - bottom) / max(
            self.rect.height(), 1
        )

    def place(self, x: Floats | float, y: Floats | float) -> tuple[Floats, Floats]:
        across, up = self.pixel_size()
        px = np.subtract(x, self.x_range[0]) / across + self.rect.left()
        py = np.subtract(self.y_range[1], y) / up + self.rect.top()
        return np.minimum(np.maximum(px, -_FAR), _FAR), np.minimum(np.maximum(py, -_FAR), _FAR)

    def data_at(self, point: QPointF) -> tuple[float, float]:
        across, up = self.pixel_size()
        offset = point - self.rect.topLeft()
        return self.x_range[0] + offset.x() * across, self.y_range[1] - offset.y() * up

    def shows(self, px: Floats, py: Floats) -> Mask:
        rect = self.rect
        return (
            (px >= rect.left()) & (px <= rect.right()) & (py >= rect.top()) & (py <= rect.bottom())
        )


class Mark(Protocol):
    def paint(self, painter: QPainter, frame: Frame) -> None: ...


def polygon(px: Floats, py: Floats) -> QPolygonF:
    points: QPolygonF = pg.functions.create_qpolygonf(len(px))
    array = pg.functions.ndarray_from_qpolygonf(points)
    array[:, 0], array[:, 1] = px, py
    return points


def _stretches(known: Mask) -> list[slice]:
    if known.all():
        return [slice(None)]
    edges = np.flatnonzero(np.diff(known, prepend=False, append=False))
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]


class Line(NamedTuple):
    """Broken where a value is missing."""

    x: Floats
    y: Floats
    pen: QPen

    def paint(self, painter: QPainter, frame: Frame) -> None:
        px, py = frame.place(self.x, self.y)
        painter.setPen(self.pen)
        for part in _stretches(np.isfinite(px + py)):
            painter.drawPolyline(polygon(px[part], py[part]))


class Area(NamedTuple):
    x: Floats
    low: Floats
    high: Floats
    colour: QColor

    def paint(self, painter: QPainter, frame: Frame) -> None:
        (px, low), (_px, high) = frame.place(self.x, self.low), frame.place(self.x, self.high)
        low, high = (edge.clip(frame.rect.top(), frame.rect.bottom()) for edge in (low, high))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(self.colour)
        for part in _stretches(np.isfinite(low + high)):
            outline = np.append(px[part], px[part][::-1]), np.append(low[part], high[part][::-1])
            painter.drawPolygon(polygon(*outline))


class Filled(NamedTuple):
    x: Floats
    y: Floats
    colour: QColor
    pen: QPen

    def paint(self, painter: QPainter, frame: Frame) -> None:
        painter.setPen(self.pen)
        painter.setBrush(self.colour)
        painter.drawPolygon(polygon(*frame.place(self.x, self.y)))


class Segments(NamedTuple):
    x0: Floats | float
    y0: Floats | float
    x1: Floats | float
    y1: Floats | float
    pen: QPen
    crisp: bool = True
    """For level and upright lines, which are sharper and much faster without smoothing."""

    def paint(self, painter: QPainter, frame: Frame) -> None:
        ends = np.column_stack(
            np.broadcast_arrays(*frame.place(self.x0, self.y0), *frame.place(self.x1, self.y1))
        )
        ends, rect = ends[np.isfinite(ends.sum(1))], frame.rect
        if self.crisp:
            ends = ends.clip(
                (rect.left() - 9, rect.top() - 9) * 2, (rect.right() + 9, rect.bottom() + 9) * 2
            )
        painter.setPen(self.pen)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, not self.crisp)
        painter.drawLines([QLineF(*line) for line in ends.tolist()])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


class Squares(NamedTuple):
    """True squares on screen, each with the gap from a point to a line as its side."""

    x: Floats
    y: Floats
    on_line: Floats
    colour: str

    def paint(self, painter: QPainter, frame: Frame) -> None:
        (px, py), (_px, foot) = frame.place(self.x, self.y), frame.place(self.x, self.on_line)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(frame.theme.pen(self.colour, opacity=0.6))
        painter.setBrush(theme.faded(self.colour, 0.14))
        corners = np.column_stack((px, np.minimum(py, foot), np.abs(py - foot))).tolist()
        painter.drawRects([QRectF(left, top, side, side) for left, top, side in corners])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)


@dataclass(frozen=True)
class Symbol:
    shape: Literal["dot", "triangle", "cross", "ring", "handle"]
    colour: str
    size: float
    rim: str = ""

    def draw(self, painter: QPainter, x: float, y: float) -> None:
        r, colour = self.size / 2, QColor(self.colour)
        hollow = self.shape in ("ring", "cross")
        rim = QPen(QColor(self.rim), 1) if self.rim else QPen(Qt.PenStyle.NoPen)
        painter.setPen(QPen(colour, min(max(self.size / 6, 1.4), 2.6)) if hollow else rim)
        painter.setBrush(Qt.BrushStyle.NoBrush if hollow else colour)
        if self.shape == "cross":
            r *= 0.75
            painter.drawLines(
                [QLineF(x - r, y - r, x + r, y + r), QLineF(x - r, y + r, x + r, y - r)]
            )
        elif self.shape == "triangle":
            corners = (0, -1.25), (1.15, 0.8), (-1.15, 0.8)
            painter.drawPolygon([QPointF(x + r * dx, y + r * dy) for dx, dy in corners])
        elif self.shape == "handle":
            painter.drawRoundedRect(QRectF(x - r, y - r, 2 * r, 2 * r), r / 3, r / 3)
        else:
            painter.drawEllipse(QPointF(x, y), r, r)

    def stamp(self, painter: QPainter, px: Floats, py: Floats, for_screen: bool) -> None:
        places = zip(px.tolist(), py.tolist(), strict=True)
        if for_screen and len(px) > 12:
            sprite = _sprite(self, painter.device().devicePixelRatioF())
            half = sprite.deviceIndependentSize().width() / 2
            for x, y in places:
                painter.drawPixmap(round(x - half), round(y - half), sprite)
        else:
            for x, y in places:
                self.draw(painter, x, y)


@functools.lru_cache(maxsize=128)
def _sprite(symbol: Symbol, ratio: float) -> QPixmap:
    half = int(symbol.size * 0.65) + 2
    sprite = QPixmap(round(2 * half * ratio), round(2 * half * ratio))
    sprite.setDevicePixelRatio(ratio)
    sprite.fill(Qt.GlobalColor.transparent)
    with QPainter(sprite) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        symbol.draw(painter, half, half)
    return sprite


class Dots(NamedTuple):
    x: Floats | float
    y: Floats | float
    symbol: Symbol

    def paint(self, painter: QPainter, frame: Frame) -> None:
        px, py = np.broadcast_arrays(*map(np.atleast_1d, frame.place(self.x, self.y)))
        shown = frame.shows(px, py)
        self.symbol.stamp(painter, px[shown], py[shown], frame.for_screen)


class Label(NamedTuple):
    """Above and to the right of a place, moved as needed to stay inside the chart."""

    x: float
    y: float
    text: str
    colour: str
    gap: float = 5

    def paint(self, painter: QPainter, frame: Frame) -> None:
        px, py = map(float, frame.place(self.x, self.y))
        metrics, rect = painter.fontMetrics(), frame.rect
        width, height = metrics.horizontalAdvance(self.text) + 8, metrics.height() + 2
        left = px + self.gap if px + self.gap + width < rect.right() else px - self.gap - width
        top = py - self.gap - height if py - self.gap - height > rect.top() else py + self.gap
        box = QRectF(max(left, rect.left()), top, width, height)
        painter.fillRect(box, theme.faded(frame.theme.paper, 0.82))
        painter.setPen(QColor(self.colour))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.text)


class Legend(NamedTuple):
    """Along the top, from the right."""

    entries: Sequence[tuple[str, str]]
    """Text and colour."""
    line: int = 0

    def paint(self, painter: QPainter, frame: Frame) -> None:
        metrics, right, top = painter.fontMetrics(), frame.rect.right() - 4, frame.rect.top() + 2
        top += self.line * metrics.height()
        for text, colour in reversed(self.entries):
            width = metrics.horizontalAdvance(text := f"● {text}") + 12
            if right - width < frame.rect.left():
                right, top = frame.rect.right() - 4, top + metrics.height()
            box = QRectF(right := right - width, top, width, metrics.height())
            painter.fillRect(box, theme.faded(frame.theme.paper, 0.82))
            painter.setPen(QColor(colour))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


class Guide(NamedTuple):
    """A straight line across the whole chart."""

    intercept: float
    slope: float
    pen: QPen

    def paint(self, painter: QPainter, frame: Frame) -> None:
        x = np.array(frame.x_range)
        if self.slope:  # Ending it at the edge keeps a steep line's direction true.
            ends = (np.array(frame.y_range) - self.intercept) / self.slope
            x = x.clip(ends.min(), ends.max())
        Line(x, self.intercept + self.slope * x, self.pen).paint(painter, frame)
