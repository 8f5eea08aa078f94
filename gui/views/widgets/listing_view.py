"""Draws a `Sheet`. It paints its own cells, since a label for each could not follow a drag."""

import itertools

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QColor,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QApplication, QSizePolicy, QToolTip, QWidget

from gui.support import theme
from gui.views.widgets.basic import caption, column, heading, row, tip
from gui.views.widgets.lettering import Lettering
from model.presentation.listing import Listing, Row
from model.support.i18n import _

_MEASURED_ROWS = 16
_GAP = 12
_SQUEEZE = 5
"""How much of a gap may go, to save scrolling sideways."""


class _Grid(QWidget):
    row_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.listing, self.current_row = Listing(""), -1
        self._widths: list[int] = []
        self._least = QSize()
        self._letters = Lettering(self.font())
        self._line = self._letters.height + 4
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(_("Results"))

    @property
    def _header_lines(self) -> int:
        return int(bool(self.listing.header and self.listing.rows))

    def _row(self, line: int) -> Row:
        return (
            self.listing.header
            if line < self._header_lines
            else self.listing.rows[line - self._header_lines]
        )

    def display(self, listing: Listing) -> None:
        """Columns only widen while the table keeps its shape, so that digits do not jitter."""
        same_shape = (listing.header, len(listing.rows)) == (
            self.listing.header,
            len(self.listing.rows),
        )
        self.listing = listing
        lines = len(listing.rows) + self._header_lines
        measure = self._letters.width
        cells = zip(*map(self._row, range(min(lines, _MEASURED_ROWS))), strict=True)
        widths = [max(map(measure, texts)) + _GAP for texts in cells]
        if same_shape and len(widths) == len(self._widths):
            kept = list(map(max, widths, self._widths))
            widths = kept if sum(kept) <= self.width() else widths
        self._widths = widths
        narrowest = sum(widths[1:]) + min([*widths[:1], 4 * self._line]) - _SQUEEZE * len(widths)
        least = QSize(narrowest, lines * self._line)
        if (
            least.height() != self._least.height()
            or max(least.width(), self._least.width()) > self.width() - _GAP
        ):
            self.updateGeometry()
        self._least = least
        self.update()

    def minimumSizeHint(self) -> QSize:
        return self._least

    def sizeHint(self) -> QSize:
        return self._least

    def _edges(self) -> list[int]:
        """With too little room, the gaps give way and then the first column."""
        spare = self.width() - sum(self._widths)
        each = max(spare // len(self._widths), -_SQUEEZE)
        widths = [width + each for width in self._widths]
        widths[0] += min(self.width() - sum(widths), 0)
        return [0, *itertools.accumulate(widths)]

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._widths:
            return
        colours, edges, height = theme.current(), self._edges(), self._line
        lines = min(
            event.rect().bottom() // height + 1, len(self.listing.rows) + self._header_lines
        )
        ink, muted = (
            QColor(colours.ink if self.isEnabled() else colours.left_out),
            QColor(colours.muted),
        )
        letters, rules = self._letters, (QColor(colours.panel), QColor(colours.rule))
        with QPainter(self) as painter:
            for line in range(event.rect().top() // height, lines):
                top, index = line * height, line - self._header_lines
                if index == self.current_row >= 0:
                    painter.fillRect(0, top, self.width(), height, theme.faded(colours.accent, 0.2))
                painter.fillRect(
                    0,
                    top + height - 1,
                    self.width(),
                    1,
                    rules[index < 0],
                )
                painter.setPen(muted if index < 0 else ink)
                first, *others = self._row(line)
                letters.draw(painter, 0, top + 2, letters.fitted(first, edges[1]))
                for text, right in zip(others, edges[2:], strict=True):
                    letters.draw(painter, right - 2 - letters.width(text), top + 2, text)
            if self.hasFocus():
                painter.setPen(theme.faded(colours.accent, 0.5))
                painter.drawRect(self.rect().adjusted(0, 0, -1, -1))

    def tip_at(self, x: int, y: int) -> str:
        listing, line = self.listing, y // self._line
        index, place = line - self._header_lines, sum(x >= edge for edge in self._edges()[1:-1])
        if 0 <= index < len(listing.row_tips):
            return listing.row_tips[index]
        formula = listing.column_tips[place] if place < len(listing.column_tips) else ""
        return self._row(line)[place] if index < len(listing.rows) and not formula else formula

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._widths:
            QToolTip.showText(event.globalPos(), tip(self.tip_at(event.x(), event.y())), self)
            return True
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.setAccessibleDescription(self.listing.as_text())  # for screen readers
        super().focusInEvent(event)

    def choose(self, index: int) -> None:
        self.current_row = index
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if step and self.listing.rows:
            self.row_clicked.emit((self.current_row + step) % len(self.listing.rows))
        event.ignore()  # so that the page scrolls too

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.row_clicked.emit(int(event.position().y()) // self._line - self._header_lines)


class ListingView(QWidget):
    def __init__(self, titled: bool = True, pairs: int = 1) -> None:
        """A sheet of names and values can be set in several `pairs` of columns, side by side."""
        super().__init__()
        self.listing, self._titled, self._title, self._notes = (
            Listing(""),
            titled,
            heading(),
            caption(),
        )
        self._grids = [_Grid() for _pair in range(pairs)]
        self.grid, side_by_side = self._grids[0], row(*self._grids)
        column(self._title, side_by_side, self._notes, on=self).setSpacing(3)
        side_by_side.setSpacing(24)
        for place in range(pairs):
            side_by_side.setStretch(place, 1)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        copy = QAction(_("Copy"), self)
        copy.triggered.connect(self.copy)
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.hide()

    def display(self, listing: Listing | None) -> None:
        listing = Listing("") if listing is None else listing
        if listing != self.listing:
            self._title.say(listing.title if self._titled else "")
            self.listing = listing
            for grid, part in zip(self._grids, listing.split(len(self._grids)), strict=True):
                if part.title != grid.listing.title:
                    grid.setAccessibleName(part.title)
                grid.display(part)
            self._notes.say("\n".join(listing.notes))
            if self.isHidden() == bool(listing):
                self.setVisible(bool(listing))

    def copy(self) -> None:
        QApplication.clipboard().setText(self.listing.for_spreadsheet())
