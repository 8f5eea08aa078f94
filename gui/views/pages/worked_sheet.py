"""Typesets the steps of a calculation, as large as there is room for."""

import bisect
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen, QPolygon, QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from gui.support import theme
from gui.views.widgets.basic import Text, column
from gui.views.widgets.page import Page
from model.teaching.worked import Matrix, SummedTable, WorkedStep

_DRAWN_AT = 4
"""Formulas are measured once, in type this many times the usual size, and scaled when painted."""
_SIZES = [1.05**power for power in range(1, 34)]
_SPACING = 6
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Box(NamedTuple):
    widths: list[int]
    """The width of each column of a matrix, or the one width of a text."""
    size: QSize
    is_matrix: bool


def _columns(piece: str | Matrix) -> list[tuple[str, ...]]:
    return [(piece,)] if isinstance(piece, str) else list(zip(*piece, strict=True))


def _shapes(pieces: Sequence[str | Matrix]) -> list[tuple[int, int] | None]:
    return [None if isinstance(piece, str) else (len(piece), len(piece[0])) for piece in pieces]


class Formula(QWidget):
    """Text and bracketed matrices side by side, wrapped like words."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: Sequence[str | Matrix] = ()
        self.scale = 1.0
        self.rects: list[QRect] = []
        """The rectangle of each piece of the formula, before scaling."""
        self._boxes: list[_Box] = []
        self._font = theme.font(_DRAWN_AT)
        self._metrics = QFontMetrics(self._font)
        self._line, self._digit = self._metrics.height(), self._metrics.horizontalAdvance("0")
        self._gap = self._digit // 2

    def display(self, pieces: Sequence[str | Matrix], steady: bool) -> None:
        steady = steady and _shapes(pieces) == _shapes(self.pieces)
        self._boxes = [
            self._box(piece, self._kept_widths(index, piece) if steady else self._widths(piece))
            for index, piece in enumerate(pieces)
        ]
        self.pieces = pieces
        self.update()

    def _widths(self, piece: str | Matrix) -> list[int]:
        return [max(map(self._metrics.horizontalAdvance, cells)) for cells in _columns(piece)]

    def _kept_widths(self, index: int, piece: str | Matrix) -> list[int]:
        """A piece's column widths in a drag: none narrows, and one that widens gets spare room."""
        full = self._metrics.horizontalAdvance("−0.000000")
        return [
            kept if needed <= kept else max(full, needed + self._digit)
            for needed, kept in zip(self._widths(piece), self._boxes[index].widths, strict=True)
        ]

    def _box(self, piece: str | Matrix, widths: list[int]) -> _Box:
        if isinstance(piece, str):
            return _Box(widths, QSize(widths[0], self._line), False)
        width = sum(widths) + 3 * self._gap * len(widths) - self._gap
        return _Box(widths, QSize(width, len(piece) * self._line), True)

    def _width(self, boxes: list[_Box]) -> int:
        return sum(box.size.width() + self._gap for box in boxes) - self._gap

    def _lines(self, width: float, parted: bool) -> Iterator[list[_Box]]:
        """Wrap the pieces into lines. Unless `parted`, a matrix stays with the text before it."""
        groups: list[list[_Box]] = []
        for box in self._boxes:
            if groups and box.is_matrix:
                groups[-1].append(box)
            else:
                groups.append([box])
        line: list[_Box] = []
        for group in groups:
            too_wide = parted and self._width(group) > width
            for part in [[box] for box in group] if too_wide else [group]:
                if line and self._width(line + part) > width:
                    yield line
                    line = []
                line += part
        if line:
            yield line

    def _placed(self, size: float, width: int, centred: bool) -> tuple[list[QRect], QSize]:
        scale, rects, top, widest = size / _DRAWN_AT, [], self._gap // 2, 0
        room = width / scale - self._gap
        for line in self._lines(room, parted=size == _SIZES[0]):
            used, height = self._width(line), max(box.size.height() for box in line)
            left = self._gap // 2 + (max(0, int(room - used) // 2) if centred else 0)
            for box in line:
                rects.append(QRect(QPoint(left, top + (height - box.size.height()) // 2), box.size))
                left += box.size.width() + self._gap
            top, widest = top + height + self._gap, max(widest, used + self._gap)
        return rects, QSize(math.ceil(widest * scale), math.ceil(top * scale))

    def extent(self, size: float, width: int) -> QSize:
        """The formula's size in type of this `size`, wrapped at this `width`."""
        return self._placed(size, width, False)[1]

    def arrange(self, size: float, width: int, centred: bool) -> None:
        self.rects, extent = self._placed(size, width, centred)
        self.scale = size / _DRAWN_AT
        self.setMinimumWidth(extent.width() if extent.width() > width else 0)
        self.setFixedHeight(extent.height())
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.current()
        ink = QColor(colours.ink if self.isEnabled() else colours.left_out)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.scale(self.scale, self.scale)
            painter.setFont(self._font)
            painter.setPen(QPen(ink, self._line / 18))
            for piece, box, rect in zip(self.pieces, self._boxes, self.rects, strict=True):
                if isinstance(piece, str):
                    painter.drawText(rect, _RIGHT | Qt.TextFlag.TextDontClip, piece)
                else:
                    self._paint_matrix(painter, piece, box.widths, rect)

    def _paint_matrix(
        self, painter: QPainter, matrix: Matrix, widths: list[int], rect: QRect
    ) -> None:
        top, bottom = rect.top(), rect.bottom()
        if isinstance(matrix, SummedTable):
            for y in top + self._line, bottom - self._line:
                painter.drawLine(rect.left(), y, rect.right(), y)
        else:
            for edge, inward in (rect.left(), self._gap), (rect.right(), -self._gap):
                corners = (inward, top), (0, top), (0, bottom), (inward, bottom)
                painter.drawPolyline(QPolygon([QPoint(edge + dx, y) for dx, y in corners]))
        left = rect.left() + self._gap
        for cells, width in zip(_columns(matrix), widths, strict=True):
            for number, text in enumerate(cells):
                cell = QRect(left, top + number * self._line, width, self._line)
                painter.drawText(cell, _RIGHT | Qt.TextFlag.TextDontClip, text)
            left += width + 3 * self._gap


class CalculationSheet(Page):
    """The steps of a calculation: centred and filling it if `enlarged`, else a scrolling list."""

    def __init__(self) -> None:
        self.steps: list[tuple[Text, Formula]] = []
        self._enlarged = False
        self._list = column()
        self._list.setSpacing(_SPACING)
        self._list.addStretch()
        self._list.addStretch(1)
        super().__init__(self._list, fills=True)

    def display(self, steps: Sequence[WorkedStep], enlarged: bool, steady: bool) -> None:
        self._enlarged = enlarged
        self._list.setStretch(0, 1 if enlarged else 0)
        while len(self.steps) < len(steps):
            self.steps.append((words := Text(size=1.15), Formula()))
            words.label.setMargin(2)  # The bar of X̄ rises above its line, and would be cut off.
            for widget in self.steps[-1]:
                self._list.insertWidget(self._list.count() - 1, widget)
        side = Qt.AlignmentFlag.AlignHCenter if enlarged else Qt.AlignmentFlag.AlignLeft
        for index, (words, formula) in enumerate(self.steps):
            step = steps[index] if index < len(steps) else WorkedStep("")
            words.label.setAlignment(side)
            words.say(step.words)
            formula.display(step.formula, steady)
            formula.setVisible(bool(step.formula))
        self._arrange()

    def _room(self) -> QSize:
        """The room for the steps, ignoring scroll bars so that they never change the type size."""
        content = self.widget()
        assert content is not None
        layout = content.layout()
        assert layout is not None
        return self.size().shrunkBy(layout.contentsMargins())

    def _overflows(self, size: float) -> bool:
        room = self._room()
        heights = [words.heightForWidth(room.width()) for words, _ in self.steps if words.text()]
        extents = [each.extent(size, room.width()) for _, each in self.steps if each.pieces]
        heights += [extent.height() for extent in extents]
        too_high = sum(heights) + _SPACING * len(heights) > room.height()
        return too_high or any(extent.width() > room.width() for extent in extents)

    def _arrange(self) -> None:
        fitting = bisect.bisect(_SIZES, False, key=self._overflows) if self._enlarged else 0
        width = self._room().width()
        if not fitting:
            width -= self.verticalScrollBar().sizeHint().width()
        for _words, formula in self.steps:
            formula.arrange(_SIZES[max(fitting - 1, 0)], width, self._enlarged)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()
        # A slide is painted straight after its resize, before Qt would get round to the layout.
        QApplication.sendPostedEvents(self.widget(), QEvent.Type.LayoutRequest)
        super().resizeEvent(event)
