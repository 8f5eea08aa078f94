"""The data table's view, with a spreadsheet's keys for moving and editing."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPalette
from PySide6.QtWidgets import QAbstractItemDelegate, QFrame, QHeaderView, QTableView, QWidget

from gui.support import composition, theme
from gui.views.table.cells import TableModel
from gui.views.table.column_header import ColumnHeader
from gui.views.table.editors import ARROWS, ArrowsLeave, FillOnce, NameEditor
from model.support.arrays import Ints
from model.support.i18n import _
from model.table.cells import union

_Hint = QAbstractItemDelegate.EndEditHint
_Select = QItemSelectionModel.SelectionFlag
_Move = QTableView.CursorAction
MOST_RANGES = 500
"""The most separate runs of rows that `select_positions` selects."""


def _edits_in_place(event: QKeyEvent) -> bool:
    """Whether the key edits the current cell: F2, or Control+U as in spreadsheets on macOS."""
    control = Qt.KeyboardModifier.ControlModifier, Qt.KeyboardModifier.MetaModifier
    return event.key() == Qt.Key.Key_F2 or (
        event.key() == Qt.Key.Key_U and event.modifiers() in control
    )


class TableView(QTableView):
    rows_selected = Signal()
    renamed = Signal(int, str)
    """Emitted with the column's index and its new name."""
    menu_requested = Signal(QPoint)
    width_wanted = Signal(int)

    def __init__(self, editable: bool = True) -> None:
        super().__init__()
        self.cells = TableModel(self, editable)
        self._tabbed_from: int | None = None
        """The column in which a run of Tabs began, and to which Enter returns."""
        self.header = ColumnHeader(self)
        self.setHorizontalHeader(self.header)
        self.header.lock(not editable)
        self.setModel(self.cells)
        self.setItemDelegate(FillOnce(self))
        self.setAccessibleName(_("Data table"))
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setWordWrap(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        palette, colours = self.palette(), theme.current()
        palette.setColor(QPalette.ColorRole.Highlight, theme.faded(colours.accent, 0.25))
        palette.setColor(QPalette.ColorRole.HighlightedText, QColor(colours.ink))
        self.setPalette(palette)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)
        self.verticalHeader().setMinimumWidth(self.fontMetrics().horizontalAdvance("000"))
        for header in self.header, self.verticalHeader():
            # A header that knows the selection asks about every row of a selected column.
            header.setSelectionModel(QItemSelectionModel(self.cells, self))
            header.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header.customContextMenuRequested.connect(self._column_menu)
        self.verticalHeader().customContextMenuRequested.connect(self._row_menu)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._cell_menu)
        self.selectionModel().selectionChanged.connect(self.rows_selected)
        self.selectionModel().currentChanged.connect(self._end_run_of_tabs)
        self.setTabKeyNavigation(editable)
        if editable:
            self.setObjectName("data_table")
            self.header.sectionDoubleClicked.connect(self.begin_renaming)

    def _cell_menu(self, point: QPoint) -> None:
        self.menu_requested.emit(self.viewport().mapToGlobal(point))

    def _column_menu(self, point: QPoint) -> None:
        if (section := self.header.logicalIndexAt(point)) not in self.selected_columns():
            self.selectColumn(section)
        self.menu_requested.emit(self.header.mapToGlobal(point))

    def _row_menu(self, point: QPoint) -> None:
        if (
            position := self.verticalHeader().logicalIndexAt(point)
        ) not in self.selected_positions():
            self.selectRow(position)
        self.menu_requested.emit(self.verticalHeader().mapToGlobal(point))

    def _ranges(self) -> list[tuple[int, int, int, int]]:
        selection = self.selectionModel().selection()
        spans = (selection.at(number) for number in range(selection.count()))
        return [(span.top(), span.bottom() + 1, span.left(), span.right() + 1) for span in spans]

    def selected_positions(self) -> Ints:
        """The positions of the selected rows, ascending, without the blank last row."""
        count = len(self.cells.table)
        spans = [np.arange(top, min(stop, count)) for top, stop, *_sides in self._ranges()]
        return spans[0] if len(spans) == 1 else union(*spans)

    def selected_columns(self) -> list[int]:
        return sorted(
            {section for *_ends, left, stop in self._ranges() for section in range(left, stop)}
        )

    def corner(self) -> tuple[int, int]:
        """The row and column of the selection's top left cell, or else of the current cell."""
        current = max(self.currentIndex().row(), 0), max(self.currentIndex().column(), 0)
        return min(((top, left) for top, _stop, left, _end in self._ranges()), default=current)

    def select_positions(self, positions: Ints) -> None:
        positions, selection = np.sort(positions), QItemSelection()
        starts = positions[np.diff(positions, prepend=-2) > 1][:MOST_RANGES].tolist()
        ends = positions[np.diff(positions, append=2**40) > 1][:MOST_RANGES].tolist()
        for start, end in zip(starts, ends, strict=True):
            selection.select(
                self.cells.index(start, 0), self.cells.index(end, self.cells.columnCount() - 1)
            )
        if starts:
            first = self.cells.index(starts[0], max(self.currentIndex().column(), 0))
            self.selectionModel().setCurrentIndex(first, _Select.NoUpdate)
        self.selectionModel().select(selection, _Select.ClearAndSelect)

    def fit_columns(self) -> None:
        """Size the columns to their first few rows, however long the table is."""
        measure, cells = self.fontMetrics().horizontalAdvance, self.cells
        for section in range(cells.columnCount()):
            rows = range(min(cells.rowCount(), 30 if section < 12 else 8 if section < 30 else 0))
            texts = [cells.data(cells.index(position, section)) or "" for position in rows]
            texts += [cells.headerData(section, Qt.Orientation.Horizontal), "000000"]
            width = min(max(map(measure, texts)) + 14, 220)
            self.setColumnWidth(section, max(width, self.header.caption_width(section)))
        self.width_wanted.emit(self.header.length() + measure(f"{cells.rowCount():03}") + 24)

    def updateGeometries(self) -> None:
        """Extends the scroll range to a column's left edge. A cut column would show .7 for 18.7."""
        bar, header = self.horizontalScrollBar(), self.header
        position = bar.value()
        super().updateGeometries()
        if bar.maximum():
            starts = map(header.sectionPosition, range(header.count()))
            bar.setMaximum(next((at for at in starts if at >= bar.maximum()), bar.maximum()))
            bar.setValue(position)

    def _reveal(self, first: int, last: int) -> None:
        """Scrolls sideways as little as will show these columns, if they fit together."""
        self.updateGeometries()
        header, bar = self.header, self.horizontalScrollBar()
        left = header.sectionPosition(first)
        least = header.sectionPosition(last) + header.sectionSize(last) - self.viewport().width()
        if least <= left:
            starts = map(header.sectionPosition, range(first + 1))
            whole = next(start for start in starts if start >= least)
            bar.setValue(whole if bar.value() < least else min(bar.value(), left))

    def reveal_axes(self) -> None:
        """Scrolls no further than to the model's columns, or to y if they do not all fit."""
        used = self.cells.spec.columns
        self.horizontalScrollBar().setValue(0)
        if sections := [n for n, c in enumerate(self.cells.table.columns) if c.key in used]:
            self._reveal(sections[0], sections[-1])
        y = self.cells.spec.y  # It comes first where they do not all fit.
        for section in sections:
            if y is not None and self.cells.table.columns[section].key in y.columns:
                self._reveal(section, section)

    def below_header(self, section: int) -> QPoint:
        """Scrolls a column into view, and returns the screen position at which its menu opens."""
        self._reveal(section, section)
        corner = self.header.caption_rect(section).bottomLeft()
        return self.header.mapToGlobal(QPoint(max(corner.x(), 0), corner.y()))

    def begin_renaming(self, section: int) -> None:
        if not 0 <= section < len(self.cells.table.columns):
            return
        header = self.header
        editor = NameEditor(self.cells.table.columns[section].name, header)
        editor.setAccessibleName(_("Column name"))
        left, height = header.sectionViewportPosition(section), header.name_height + 2
        editor.setGeometry(left, 0, header.sectionSize(section), height)

        def finish() -> None:
            editor.blockSignals(True)
            self.setFocus()
            editor.deleteLater()
            if editor.isModified():
                self.renamed.emit(section, editor.text())

        editor.editingFinished.connect(finish)
        editor.selectAll()
        editor.show()
        editor.setFocus()

    def finish_editing(self) -> None:
        composition.finish()
        if isinstance(name := self.focusWidget(), NameEditor):
            name.editingFinished.emit()
        elif editor := self.indexWidget(self.currentIndex()):
            self.commitData(editor)
            self.closeEditor(editor, _Hint.NoHint)

    def _end_run_of_tabs(self) -> None:
        self._tabbed_from = None

    def _move(self, action: QTableView.CursorAction) -> None:
        here, target = self.currentIndex(), self.moveCursor(action, Qt.KeyboardModifier.NoModifier)
        start = here.column() if self._tabbed_from is None else self._tabbed_from
        if action == _Move.MoveDown and here.isValid():
            target = target.siblingAtColumn(start)
        self.setCurrentIndex(target)
        if action == _Move.MoveNext and target.row() == here.row():
            self._tabbed_from = start

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, _Hint.NoHint)
        moves = {
            _Hint.SubmitModelCache: _Move.MoveDown,
            _Hint.EditNextItem: _Move.MoveNext,
            _Hint.EditPreviousItem: _Move.MovePrevious,
        }
        if hint in moves:
            self._move(moves[hint])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.finish_editing()  # During a first composition the editor has no focus to lose.
        super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        editing = self.state() == QTableView.State.EditingState
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not editing:
            self._move(_Move.MoveDown)
        elif event.key() == Qt.Key.Key_Tab and self.tabKeyNavigation():
            self._move(_Move.MoveNext)
        elif _edits_in_place(event) and not editing:
            if self.currentIndex().flags() & Qt.ItemFlag.ItemIsEditable:
                self.edit(self.currentIndex())
        elif event.key() in ARROWS:
            self.finish_editing()
            super().keyPressEvent(event)
        else:
            super().keyPressEvent(event)
            if event.text() and not editing and (editor := self.indexWidget(self.currentIndex())):
                editor.installEventFilter(ArrowsLeave(editor))

    def keyboardSearch(self, search: str) -> None:
        """Disables Qt's search by typing, which would read every row of a long table."""
