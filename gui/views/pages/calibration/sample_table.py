"""The table of unknown samples: an editable name, dilution and readings, then x and the result."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, QObject, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemDelegate, QStyleOptionViewItem, QTableView, QWidget

from gui.support import theme
from gui.views.widgets.fields import Entry
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.result_table import (
    GAP,
    MARGIN,
    CellPainter,
    Index,
    ListingModel,
    ResultTable,
    Role,
)
from model.calibration.sample_edits import SampleField
from model.support.i18n import _

_FEWEST_ROWS = 4
_FIGURES = 2
"""The number of result columns: x with its flag below, and the result with its interval."""


class _SampleModel(ListingModel):
    edited = Signal(int, object, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.text_to_edit: Callable[[int, SampleField], str] = lambda _row, _field: ""
        self.from_table = 0
        """How many of the first rows are read from the data table, and so are edited there."""

    def field(self, column: int) -> SampleField | None:
        return SampleField(column) if 0 <= column < self.columnCount() - _FIGURES else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        is_fixed = self.field(index.column()) is None or index.row() < self.from_table
        return flags if is_fixed else flags | Qt.ItemFlag.ItemIsEditable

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
        """Create an `Entry`, whose half-typed text is committed before a command such as Save."""
        editor = Entry(index.model().headerData(index.column(), Qt.Orientation.Horizontal))
        editor.setParent(parent)
        editor.setFixedWidth(option.rect.width())
        editor.setText(index.data(Role.EditRole))
        editor.editingFinished.disconnect()
        editor.entered.connect(lambda _text: self._finish(editor))
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """Do nothing. Qt would refill the editor with each new result, wiping out the typing."""

    def _finish(self, editor: QWidget) -> None:
        self.commitData.emit(editor)
        self.closeEditor.emit(editor, QAbstractItemDelegate.EndEditHint.NoHint)


class SampleTable(ResultTable):
    """The editable table of unknowns. Its last row is for a new sample, and a long list scrolls."""

    cells: _SampleModel

    def __init__(self) -> None:
        super().__init__(_SampleModel)
        self._shows_x, self._most_rows = True, _FEWEST_ROWS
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

    def show_x(self, shown: bool) -> None:
        """Show or hide the x column from the next display. Undiluted, x equals the result."""
        if shown != self._shows_x:
            self._shows_x, self._widths = shown, []

    def grow_by(self, spare: int) -> None:
        """Show as many more rows as fit in `spare` pixels, or fewer if that is negative."""
        shown = len(self._rows_on_show())
        self._most_rows = max(shown + spare // self._row_height, _FEWEST_ROWS)
        if len(self._rows_on_show()) != shown:
            self._widths = []
            self._measure_again()

    def _begin_new_sample(self, index: QModelIndex) -> None:
        if index.row() == self.cells.rowCount() - 1:
            self._edit_current()

    def _edit_current(self) -> None:
        if self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable and self.hasFocus():
            self.edit(self.currentIndex())

    def _measure_again(self) -> None:
        self.display(self.listing)

    def go_to(self, row: int, field: SampleField) -> None:
        self.setCurrentIndex(self.cells.index(row, field))

    def _rows_on_show(self) -> range:
        count = len(self.listing.rows)
        first = max(min(self.verticalScrollBar().value(), count - self._most_rows), 0)
        return range(first, min(first + self._most_rows, count))

    def wanted_widths(self) -> list[int]:
        """The column widths that fit the text, including flags and intervals, which span two
        columns."""
        rows = [self.listing.rows[row] for row in self._rows_on_show()]

        def widest(column: int, line: int, *others: str) -> int:
            texts = [_lines(cells[column])[line] for cells in rows]
            return max(map(self.letters.width, (*texts, *others)), default=0) + GAP

        widths = [widest(column, 0, title) for column, title in enumerate(self.listing.header)]
        if not self._shows_x:  # Its flags are painted under the name, and so still show.
            widths[-2] = 0
        widths[SampleField.NAME] = max(
            widths[SampleField.NAME], widest(-2, 1) + GAP - widths[SampleField.DILUTION]
        )
        widths[-1] = max(widths[-1], widest(-1, 1) + GAP - widths[-2])
        return widths

    def has_room_for(self, widths: list[int]) -> bool:
        return self.least_width(widths) <= self.viewport().width()

    def _widest_reading(self) -> int:
        """The least width of the readings' column, in which each line holds one whole reading."""
        widths = [self.letters.width(self.listing.header[SampleField.READINGS])]
        for row in self._rows_on_show():
            readings = self.listing.rows[row][SampleField.READINGS].split("  ")
            lines = [_joined(readings[1:], 1, last=True), *readings]
            widths += map(self.letters.width, lines)
        return max(widths) + GAP

    def least_width(self, widths: list[int]) -> int:
        figures = sum(widths) - widths[SampleField.NAME] - widths[SampleField.READINGS]
        return (
            figures + self._widest_reading() + min(widths[SampleField.NAME], 2 * self.line_height)
        )

    def widths_filling(self, widths: list[int], room: int) -> list[int]:
        """The columns' widths. With too little room, repeat readings wrap, then names shrink."""
        for column, width in enumerate(widths):
            self.setColumnHidden(column, not width)
        widths, spare = list(widths), room - sum(widths)
        if spare < 0:
            wrapped = max(widths[SampleField.READINGS] + spare, self._widest_reading())
            widths[SampleField.READINGS] = wrapped
        shared = iter(super().widths_filling(list(filter(None, widths)), room))
        return [width and next(shared) for width in widths]

    def rows_height(self) -> int:
        return min(len(self.listing.rows), self._most_rows) * self._row_height

    def _wrapped(self, text: str, room: int) -> list[str]:
        """A sample's readings on two lines, broken between readings."""
        lines, words = [], text.split("  ")
        for last in False, True:
            count = len(words)
            while count > 1 and self.letters.width(_joined(words, count, last)) > room:
                count -= 1
            lines.append(self.letters.fitted(_joined(words, count, last), room))
            words = words[count:]
        return lines

    def _use_pen(self, painter: QPainter, colour: str) -> None:
        painter.setPen(QColor(colour if self.isEnabled() else theme.current().left_out))

    def paint_cell(self, painter: QPainter, rect: QRect, row: int, column: int) -> None:
        colours, cells, letters = theme.current(), self.listing.rows[row], self.letters
        field, text = self.cells.field(column), _lines(cells[column])[0]
        lines, colour = [text], colours.ink
        if field is None:
            colour = colours.warning if _lines(cells[-2])[1] else colour
        elif not text and (field is SampleField.READINGS or not any(cells)):
            prompts = {SampleField.NAME: _("name"), SampleField.READINGS: _("readings")}
            lines, colour = [prompts.get(field, "")], colours.left_out
        elif field is SampleField.READINGS and letters.width(text) > rect.width() - GAP:
            lines = self._wrapped(text, rect.width() - GAP)
        elif field is SampleField.NAME:  # The names in one list often differ only at their ends.
            lines = [letters.metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, rect.width())]
        self._use_pen(painter, colour)
        for number, line in enumerate(lines):
            self.write(painter, rect.translated(0, number * letters.height), column, line)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paint flags and intervals over the cells, since they are wider than one cell."""
        super().paintEvent(event)
        colours, letters, right = theme.current(), self.letters, self.viewport().width() - 1
        with QPainter(self.viewport()) as painter:
            for row in self._rows_on_show():
                flag, interval = (_lines(text)[1] for text in self.listing.rows[row][-_FIGURES:])
                top = self.rowViewportPosition(row) + MARGIN + letters.height
                self._use_pen(painter, colours.muted)
                letters.draw(painter, right - MARGIN - letters.width(interval), top, interval)
                if flag:
                    width = letters.width(flag) + 4 * MARGIN
                    painter.fillRect(1, top, width, letters.height, QColor(colours.warning_paper))
                    self._use_pen(painter, colours.warning)
                    letters.draw(painter, 1 + 2 * MARGIN, top, flag)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._edit_current()
        else:
            super().keyPressEvent(event)

    def moveCursor(
        self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Skip the result columns when Tab is pressed in an editor."""
        index = super().moveCursor(action, modifiers)
        if action == QTableView.CursorAction.MoveNext and self.cells.field(index.column()) is None:
            return self.cells.index(
                min(index.row() + 1, self.cells.rowCount() - 1), SampleField.NAME
            )
        return index

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """After Enter, move down, or across to the readings that a new sample still needs."""
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            row, last = self.currentIndex().row(), self.cells.rowCount() - 1
            if row == last or not self.cells.text_to_edit(row, SampleField.READINGS):
                self.go_to(row, SampleField.READINGS)
            elif row + 1 == last:
                named = self.cells.text_to_edit(row, SampleField.NAME)
                self.go_to(last, SampleField.NAME if named else SampleField.READINGS)
            else:
                self.go_to(row + 1, SampleField(self.currentIndex().column()))

    def on_focus_lost(self) -> None:
        """Keep the selection when the focus leaves, so that the Remove button can use it."""


def _lines(text: str) -> tuple[str, str]:
    first, _break, second = text.partition("\n")
    return first, second


def _joined(words: list[str], count: int, last: bool) -> str:
    line = "  ".join(words[:count])
    return f"{line} (+{len(words) - count})" if last and count < len(words) else line


class SamplesView(ListingView):
    copy_wanted = Signal(list, list)
    """Asks the controller to copy these rows and columns, or all if none, on a worker thread."""
    grid: SampleTable

    def make_grids(self, count: int) -> Sequence[ResultTable]:
        return [SampleTable()]

    def copy(self) -> None:
        self.copy_wanted.emit(*self.grid.selected())

    def copy_all(self) -> None:
        self.copy_wanted.emit([], [])
