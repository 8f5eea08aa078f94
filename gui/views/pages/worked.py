"""The calculation step by step, with typeset matrices."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPolygon, QResizeEvent
from PySide6.QtWidgets import QPushButton, QRadioButton, QSizePolicy, QWidget

from gui.support import theme
from gui.views.widgets.basic import LiveBox, Page, Part, Placement, Text, column, row
from gui.views.widgets.listing_view import ListingView
from model.support.i18n import _
from model.teaching.worked import MOST_STAGES, Matrix, Step

_GAP, _BRACKET = 7, 5
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class _Box(NamedTuple):
    piece: str | Matrix
    size: QSize
    columns: list[int]
    """The right edge of each column of a matrix."""


class Formula(QWidget):
    """Text and bracketed matrices side by side, wrapped like words."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: Sequence[str | Matrix] = ()
        self._size = 1.0
        self._placed: list[tuple[QPoint, _Box]] = []
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def display(self, pieces: Sequence[str | Matrix], size: float) -> None:
        if (pieces, size) != (self.pieces, self._size):
            self.pieces, self._size = pieces, size
            self.setFont(theme.font(size))
            self._arrange()
            self.update()

    def _measure(self, piece: str | Matrix) -> _Box:
        width_of, line = self.fontMetrics().horizontalAdvance, self.fontMetrics().height()
        if isinstance(piece, str):
            return _Box(piece, QSize(width_of(piece) + 2, line + 4), [])
        edges = [0]
        for cells in zip(*piece, strict=True):
            edges.append(edges[-1] + max(map(width_of, cells)) + width_of("0") + _BRACKET)
        return _Box(piece, QSize(edges[-1] + 2 * _BRACKET, len(piece) * line + 4), edges[1:])

    def _lines(self) -> Iterator[list[_Box]]:
        """A matrix stays with the sign or name before it."""
        groups: list[list[_Box]] = []
        for box in map(self._measure, self.pieces):
            if groups and box.columns and not groups[-1][-1].columns:
                groups[-1].append(box)
            else:
                groups.append([box])
        line: list[_Box] = []
        for group in groups:
            for part in [group] if _width(group) <= self.width() else [[box] for box in group]:
                if line and _width(line + part) > self.width():
                    yield line
                    line = []
                line += part
        yield line

    def _arrange(self) -> None:
        self._placed, top = [], 0
        for line in self._lines():
            left, height = 0, max((box.size.height() for box in line), default=0)
            for box in line:
                self._placed.append((QPoint(left, top + (height - box.size.height()) // 2), box))
                left += box.size.width() + _GAP
            top += height + _GAP
        self.setMinimumWidth(max((box.size.width() for _at, box in self._placed), default=0))
        self.setFixedHeight(top - _GAP)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        line, colours = self.fontMetrics().height(), theme.current()
        with QPainter(self) as painter:
            painter.setPen(QColor(colours.ink if self.isEnabled() else colours.left_out))
            for at, box in self._placed:
                rect = QRect(at, box.size)
                if isinstance(box.piece, str):
                    painter.drawText(rect, _RIGHT, box.piece)
                    continue
                for edge, inward in (rect.left(), _BRACKET), (rect.right(), -_BRACKET):
                    # At 150 %, a line on the widget's very edge is lost.
                    top, bottom = rect.top() + 1, rect.bottom()
                    corners = (inward, top), (0, top), (0, bottom), (inward, bottom)
                    painter.drawPolyline(QPolygon([QPoint(edge + dx, y) for dx, y in corners]))
                for number, cells in enumerate(box.piece):
                    for text, right in zip(cells, box.columns, strict=True):
                        painter.drawText(
                            QRect(at.x(), at.y() + 2 + number * line, right, line), _RIGHT, text
                        )


def _width(boxes: list[_Box]) -> int:
    return sum(box.size.width() + _GAP for box in boxes) - _GAP


class WorkedPage(Page):
    """The centre has one stage of the calculation under the plot, or all of them in its place."""

    stage_chosen = Signal(object)
    """Its number from 0, or None for all."""

    def __init__(self) -> None:
        self.steps: list[tuple[Text, Formula]] = []
        self.stages = [QRadioButton() for _stage in range(MOST_STAGES)]
        for number, button in enumerate(self.stages):
            button.clicked.connect(lambda _on, number=number: self.stage_chosen.emit(number))
        self.everything = QRadioButton(_("All steps"))
        self.everything.clicked.connect(lambda: self.stage_chosen.emit(None))
        self._list, self.peer = column(), ListingView()
        stages = column(*self.stages, self.everything)
        stages.setSpacing(2)
        self.check = QPushButton(_("Check against scikit-learn"))
        self.box = LiveBox(stages)
        super().__init__(self.box, Part("scikit_learn", row(self.check, None), self.peer))
        self.sheet = Page(self._list)
        self.sheet.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.sheet.setAccessibleName(_("Show the work"))
        self.set_picture(self.sheet, Placement.BELOW, self.box)

    def display(self, steps: Sequence[Step], stage: int | None) -> None:
        starts = [place for place, step in enumerate(steps) if step.title]
        if stage is not None:
            stage = min(stage, len(starts) - 1)
        self._list_stages([steps[place].title for place in starts], stage)
        self.place_picture(Placement.INSTEAD if stage is None else Placement.BELOW)
        if stage is None:
            self._write(steps)
        else:
            self._write(steps[starts[stage] : [*starts, len(steps)][stage + 1]])

    def _list_stages(self, titles: list[str], stage: int | None) -> None:
        for number, button in enumerate(self.stages):
            button.setVisible(number < len(titles))
            if number < len(titles):
                button.setText(f"{number + 1}. {titles[number]}")
        (self.everything if stage is None else self.stages[stage]).setChecked(True)

    def _write(self, steps: Sequence[Step]) -> None:
        matrices = [piece for step in steps for piece in step.formula if not isinstance(piece, str)]
        roomy = len(steps) <= 3 and all(len(matrix[0]) <= 3 for matrix in matrices)
        size = 1.55 if roomy else 1.05
        while len(self.steps) < len(steps):
            self.steps.append((Text(size=1.05), Formula()))
            for widget in self.steps[-1]:
                self._list.addWidget(widget)
        for place, (words, formula) in enumerate(self.steps):
            step = steps[place] if place < len(steps) else Step("")
            words.say(step.words)
            formula.display(step.formula, size)
            formula.setVisible(bool(step.formula))
