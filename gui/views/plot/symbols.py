"""The shapes of points."""

from __future__ import annotations

import functools
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

_CORNERS = {
    "triangle": ((0, -1.25), (1.15, 0.8), (-1.15, 0.8)),
    "diamond": ((0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)),
    "square": ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    "wedge": ((0, 1.25), (1.15, -0.8), (-1.15, -0.8)),
}
Shape = Literal["dot", "square", "triangle", "diamond", "wedge", "cross", "ring", "handle"]
_GROUP_SHAPES: tuple[tuple[Shape, str], ...] = (
    ("dot", "●"),
    ("square", "■"),
    ("triangle", "▲"),
    ("diamond", "◆"),
    ("wedge", "▼"),
)


def group_shape(index: int) -> tuple[Shape, str]:
    """A group's shape and its glyph in a legend, which tell groups apart in grey print too."""
    return _GROUP_SHAPES[index % len(_GROUP_SHAPES)]


@dataclass(frozen=True)
class Symbol:
    shape: Shape
    colour: str
    size: float
    rim: str = ""
    """The colour of the outline; empty for none."""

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
        elif corners := _CORNERS.get(self.shape):
            painter.drawPolygon([QPointF(x + r * dx, y + r * dy) for dx, dy in corners])
        elif self.shape == "handle":
            painter.drawRoundedRect(QRectF(x - r, y - r, 2 * r, 2 * r), r / 3, r / 3)
        else:
            painter.drawEllipse(QPointF(x, y), r, r)

    def stamp(self, painter: QPainter, px: list[float], py: list[float], for_screen: bool) -> None:
        """Draws the symbol at each pixel: from a cached image on screen, else as vectors."""
        if not for_screen:
            for x, y in zip(px, py, strict=True):
                self.draw(painter, x, y)
            return
        sprite = _sprite(self, painter.device().devicePixelRatioF())
        half = sprite.deviceIndependentSize().width() / 2
        for x, y in zip(px, py, strict=True):
            painter.drawPixmap(round(x - half), round(y - half), sprite)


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
