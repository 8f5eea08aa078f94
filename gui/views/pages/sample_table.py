"""The unknown samples: name, dilution and readings to edit, beside x and the result."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, QObject, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter
from PySide6.QtWidgets import QAbstractItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from gui.support import theme
from gui.views.widgets.basic import Entry
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.result_table import (
    GAP,
    MARGIN,
    SQUEEZE,
    CellPainter,
    Index,
    ListingModel,
    ResultTable,
    Role,
)
from model.document.samples import Field
from model.support.i18n import _

_ROWS_ON_SHOW = 7
_FIGURES = 2
"""The last columns, x and the result, which have their flag and interval on a second line."""


class _SampleModel(ListingModel):
    edited = Signal(int, object, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.text_to_edit: Callable[[int, Field], str] = lambda _row, _field: ""

    def field(self, column: int) -> Field | None:
        return Field(column) if 0 <= column < self.columnCount() - _FIGURES else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags if self.field(index.column()) is None else flags | Qt.ItemFlag.ItemIsEditable

    def tip_at(self, row: int, column: int) -> str:
        return self.listing.rows[row][column].replace("\n", " · ")

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role == Role.EditRole and (field := self.field(index.column())) is not None:
            return self.text_to_edit(index.row(), field)
        return super().data(index, role)

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        if value != self.data(index, Role.EditRole):
            self.edited.emit(index.row(), self.field(index.column()), str(value).strip())
        return True


class _Editors(CellPainter):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        """An `Entry`, so that Save and the like take in what is half typed."""
        editor = Entry(index.model().headerData(index.column(), Qt.Orientation.Horizontal))
        editor.setParent(parent)
        editor.setFixedWidth(option.rect.width())
        editor.setText(index.data(Role.EditRole))
        editor.editingFinished.disconnect()
        editor.entered.connect(lambda _text: self._finish(editor))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Qt would refill it whenever a result arrives, wiping out what was typed."""

    def _finish(self, editor: QWidget) -> None:
        self.commitData.emit(editor)
        self.closeEditor.emit(editor, QAbstractItemDelegate.EndEditHint.NoHint)


class SampleTable(ResultTable):
    """Its last row is for a new sample. A long list scrolls within it."""

    cells: _SampleModel

    def __init__(self) -> None:
        super().__init__(_SampleModel)
        self._row_height = 2 * self.letters.height + 5
        self.verticalHeader().setDefaultSectionSize(self._row_height)
        self.setItemDelegate(_Editors(self))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        triggers = QTableView.EditTrigger
        self.setEditTriggers(
            triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed
        )
        self.clicked.connect(self._begin_new_sample)
        self.verticalScrollBar().valueChanged.connect(self._measure_again)

    def _begin_new_sample(self, index: QModelIndex) -> None:
        if index.row() == self.cells.rowCount() - 1:
            self._edit_current()

    def _edit_current(self) -> None:
        if self.cells.field(self.currentIndex().column()) is not None and self.hasFocus():
            self.edit(self.currentIndex())

    def _measure_again(self) -> None:
        self.display(self.listing)

    def go_to(self, row: int, field: Field) -> None:
        self.setCurrentIndex(self.cells.index(row, field))

    def wanted_widths(self) -> list[int]:
        """Of the rows on show. Readings may take both lines."""
        listing, first = self.listing, self.verticalScrollBar().value()
        first = max(min(first, len(listing.rows) - _ROWS_ON_SHOW), 0)
        shown = range(first, min(first + _ROWS_ON_SHOW, len(listing.rows)))
        columns = zip(listing.header, *(listing.rows[row] for row in shown), strict=True)
        lines = ("\n".join(texts).split("\n") for texts in columns)
        return [max(map(self.letters.width, texts)) + GAP for texts in lines]

    def has_room_for(self, widths: list[int]) -> bool:
        return self.least_width(widths) <= self.viewport().width()

    def _least_text_width(self) -> int:
        return 3 * self.line_height

    def least_width(self, widths: list[int]) -> int:
        texts = Field.NAME, Field.READINGS
        figures = (width - SQUEEZE for column, width in enumerate(widths) if column not in texts)
        return sum(figures) + 2 * self._least_text_width()

    def shared_out(self, widths: list[int], room: int) -> list[int]:
        """With too little room, names and readings share what the figures leave, on two lines."""
        if sum(widths) - SQUEEZE * len(widths) <= room:
            return super().shared_out(widths, room)
        widths = [width - SQUEEZE for width in widths]
        name, readings = widths[Field.NAME], widths[Field.READINGS]
        left = max(room - sum(widths) + name + readings, 2)
        widths[Field.NAME] = min(name, max(left // 2, left - readings))
        widths[Field.READINGS] = left - widths[Field.NAME]
        return widths

    def rows_height(self) -> int:
        return min(len(self.listing.rows), _ROWS_ON_SHOW) * self._row_height

    def _wrapped(self, text: str, room: int) -> list[str]:
        """Never cut inside a number, where it would read as another."""
        lines, words = [], text.split()
        for last in False, True:
            count = len(words)
            while count > 1 and self.letters.width(_line(words, count, last)) > room:
                count -= 1
            lines.append(self.letters.fitted(_line(words, count, last), room))
            words = words[count:]
        return lines

    def paint_cell(self, painter: QPainter, rect: QRect, row: int, column: int) -> None:
        colours, text = theme.current(), self.listing.rows[row][column]
        ink = below = colours.ink
        lines = text.split("\n")
        if self.cells.field(column) is None:
            below = colours.muted if column == len(self.listing.header) - 1 else colours.warning
        elif self.letters.width(text) > (room := rect.width() - 2 * MARGIN):
            lines = self._wrapped(text, room)
        elif not text and row == len(self.listing.rows) - 1:
            prompts = {Field.NAME: _("name"), Field.READINGS: _("readings")}
            lines, ink = [prompts.get(Field(column), "")], colours.left_out
        if below == colours.warning and len(lines) > 1:
            painter.fillRect(rect.adjusted(2, 1, 0, -2), QColor(colours.warning_paper))
        for place, (line, colour) in enumerate(zip(lines, (ink, below), strict=False)):
            painter.setPen(QColor(colour if self.isEnabled() else colours.left_out))
            self.write(painter, rect.translated(0, place * self.letters.height), column, line)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._edit_current()
        else:
            super().keyPressEvent(event)

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Tab in an editor passes over the results."""
        index = super().moveCursor(action, modifiers)
        if action == QTableView.CursorAction.MoveNext and self.cells.field(index.column()) is None:
            return self.cells.index(min(index.row() + 1, self.cells.rowCount() - 1), Field.NAME)
        return index

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter goes down, or on to the readings that a new sample still needs."""
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            row, last = self.currentIndex().row(), self.cells.rowCount() - 1
            if row == last:
                self.go_to(row, Field.READINGS)
            elif row + 1 == last and self.cells.text_to_edit(row, Field.NAME):
                self.go_to(last, Field.NAME)
            else:
                self.go_to(row + 1, Field(self.currentIndex().column()))

    def focus_left(self) -> None:
        """The selection stays, for Remove."""


def _line(words: list[str], count: int, last: bool) -> str:
    line = " ".join(words[:count])
    return f"{line} …" if last and count < len(words) else line


class SamplesView(ListingView):
    copy_wanted = Signal(list, list)
    """The rows and columns; none for all. A long list takes too long to copy here."""
    grid: SampleTable

    def make_grids(self, count: int) -> Sequence[ResultTable]:
        return [SampleTable()]

    def copy(self) -> None:
        self.copy_wanted.emit(*self.grid.selected())

    def copy_all(self) -> None:
        self.copy_wanted.emit([], [])
