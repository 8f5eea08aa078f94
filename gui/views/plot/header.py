"""The strip above a chart's plot, with its title and its legend."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from gui.views.plot.marks import Frame, Key
from gui.views.widgets.lettering import Lettering

EMPTY_HEIGHT = 8
GAP = 14
MOST_LEGEND_ROWS = 4


class Header:
    def __init__(self, letters: Lettering, title_letters: Lettering) -> None:
        self._letters, self._title_letters = letters, title_letters
        self.title, self.height = "", 0
        self.keys: tuple[Key, ...] = ()
        self._rows: list[list[tuple[str, Key]]] = []
        self._arranged: tuple[str, tuple[Key, ...], float] | None = None

    @property
    def _title_height(self) -> int:
        return self._title_letters.height + 2 if self.title else 0

    def _width(self, row: list[tuple[str, Key]]) -> int:
        return sum(self._letters.width(text) + GAP for text, _key in row)

    def arrange(self, keys: tuple[Key, ...], width: float) -> bool:
        """Wraps the legend into rows. Returns whether the arrangement has changed."""
        if self._arranged == (self.title, keys, width):
            return False
        self._arranged, self.keys, rows = (self.title, keys, width), keys, self._rows
        rows.clear()
        for key in keys:
            entry = self._letters.fitted(f"{key.glyph} {key.text}".strip(), int(width) - GAP), key
            if rows and self._width([*rows[-1], entry]) <= width:
                rows[-1].append(entry)
            elif len(rows) < MOST_LEGEND_ROWS:
                rows.append([entry])
            else:
                rows[-1][-1] = "…", key
                break
        self.height = EMPTY_HEIGHT + self._title_height + len(rows) * self._letters.height
        return True

    def _placed(self, frame: Frame) -> Iterator[tuple[QRectF, str, Key]]:
        top, letters = EMPTY_HEIGHT / 2 + self._title_height, self._letters
        for row in self._rows:
            left = frame.rect.right() + GAP - self._width(row)
            for text, key in row:
                yield QRectF(left, top, letters.width(text), letters.height), text, key
                left += letters.width(text) + GAP
            top += letters.height

    def key_at(self, point: QPointF, frame: Frame) -> Key | None:
        return next((key for box, _text, key in self._placed(frame) if box.contains(point)), None)

    def paint(self, painter: QPainter, frame: Frame) -> None:
        rect, top = frame.rect, EMPTY_HEIGHT / 2
        if self.title:
            letters = self._title_letters
            title = letters.fitted(self.title, int(rect.right()))
            width = letters.width(title)
            painter.setFont(letters.font)
            painter.setPen(QColor(frame.theme.ink))
            letters.draw(
                painter, min(rect.center().x() - width / 2, rect.right() - width), top, title
            )
        painter.setFont(self._letters.font)
        for box, text, key in self._placed(frame):
            painter.setPen(QColor(key.colour))
            self._letters.draw(painter, box.left(), box.top(), text)
