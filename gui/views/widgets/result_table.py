"""A `Listing` in a table view with no grid or frame, which reads only the visible rows."""

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QFocusEvent, QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHeaderView,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from gui.support import theme
from gui.views.widgets.basic import tip
from gui.views.widgets.lettering import Lettering, distinct_names
from model.presentation.listing import LazyRows, Listing, Row

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()
GAP, MARGIN = 12, 2
_MEASURED_ROWS = 16
NAME_ROOM = 4, 14
"""The least and most width, in line heights, of the first column, which holds the row labels."""
_BESIDE = 350
"""The pixels of the window's width that row labels must leave free for a plot and margins."""
_SELECT_ALL = QKeySequence.StandardKey.SelectAll
_ARROWS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right


class ListingModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.listing, self._rows, self._columns = Listing(""), 0, 0

    def display(self, listing: Listing) -> None:
        """Shows a listing.

        If its header is unchanged, the selection and any open editor stay in place.
        """
        rows = len(listing.rows)
        columns = len(listing.header or (listing.rows[0] if rows else ()))
        if (listing.header, columns) != (self.listing.header, self._columns):
            self.beginResetModel()
            self.listing, self._rows, self._columns = listing, rows, columns
            self.endResetModel()
        elif rows > self._rows:
            self.beginInsertRows(ROOT, self._rows, rows - 1)
            self.listing, self._rows = listing, rows
            self.endInsertRows()
        elif rows < self._rows:
            self.beginRemoveRows(ROOT, rows, self._rows - 1)
            self.listing, self._rows = listing, rows
            self.endRemoveRows()
        self.listing = listing
        if rows:
            last = self.createIndex(rows - 1, columns - 1)
            self.dataChanged.emit(self.createIndex(0, 0), last)

    def rowCount(self, parent: Index = ROOT) -> int:
        return self._rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return self._columns

    def _column_tip(self, column: int) -> str:
        tips = self.listing.column_tips
        return tips[column] if column < len(tips) else ""

    def tip_at(self, row: int, column: int) -> str:
        """A cell's tooltip: the formula behind its number, or else the cell's full text."""
        if row < len(self.listing.row_tips):
            return self.listing.row_tips[row]
        return (self._column_tip(column) if column else "") or self.listing.rows[row][column]

    def data(self, index: Index, role: int = Role.DisplayRole) -> str | None:
        if role in (Role.DisplayRole, Role.AccessibleTextRole):
            return self.listing.rows[index.row()][index.column()]
        return tip(self.tip_at(index.row(), index.column())) if role == Role.ToolTipRole else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> str | None:
        """Gives column and row headers even if hidden, since screen readers name a cell by them."""
        if role not in (Role.DisplayRole, Role.AccessibleTextRole, Role.ToolTipRole):
            return None
        if orientation == Qt.Orientation.Vertical:
            return self.listing.rows[section][0] if 0 <= section < self._rows else None
        if not 0 <= section < len(self.listing.header):
            return None
        title = self.listing.header[section]
        return tip(self._column_tip(section) or title) if role == Role.ToolTipRole else title


class _Header(QHeaderView):
    def __init__(self, table: "ResultTable") -> None:
        super().__init__(Qt.Orientation.Horizontal, table)
        self._table = table
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setSectionsClickable(True)
        self.setMinimumSectionSize(1)

    def sizeHint(self) -> QSize:
        return QSize(0, self._table.line_height)

    def paintSection(self, painter: QPainter, rect: QRect, column: int) -> None:
        table, colours = self._table, theme.current()
        painter.fillRect(rect, QColor(colours.paper))
        painter.fillRect(rect.x(), rect.bottom(), rect.width(), 1, QColor(colours.rule))
        painter.setFont(table.letters.font)
        painter.setPen(QColor(colours.muted))
        title = table.letters.fitted(table.listing.header[column], rect.width() - MARGIN)
        table.write(painter, rect, column, title)


class CellPainter(QStyledItemDelegate):
    """A quick cell delegate.

    Qt's own makes seven calls to the model per cell, too many for a drag frame.
    """

    def __init__(self, table: "ResultTable") -> None:
        super().__init__(table)
        self._table, self._rule = table, QColor(theme.current().panel)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        table, rect = self._table, option.rect
        painter.fillRect(rect.x(), rect.bottom(), rect.width(), 1, self._rule)
        table.paint_cell(painter, rect, index.row(), index.column())
        if table.focused and option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(QColor(theme.current().accent))
            painter.drawRect(rect.adjusted(0, 0, -1, -1))


class ResultTable(QTableView):
    """A table as tall as its rows, so that the page scrolls and not the table."""

    def __init__(self, model: type[ListingModel] = ListingModel) -> None:
        super().__init__()
        self.letters = Lettering(self.font())
        self.line_height, self.focused = self.letters.height + 4, False
        self._widths: list[int] = []
        self._short_names: dict[tuple[str, int], str] = {}
        self._least, self._ink = QSize(0, 0), QColor(theme.current().ink)
        self.cells = model(self)
        self.setHorizontalHeader(_Header(self))
        self.setModel(self.cells)
        self.setItemDelegate(CellPainter(self))
        rows = self.verticalHeader()
        rows.hide()
        rows.setMinimumSectionSize(1)
        rows.setDefaultSectionSize(self.line_height)
        palette = self.palette()
        palette.setColor(palette.ColorRole.Highlight, theme.faded(theme.current().accent, 0.2))
        self.setPalette(palette)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    @property
    def listing(self) -> Listing:
        return self.cells.listing

    def display(self, listing: Listing) -> None:
        """Shows a listing.

        Columns never narrow while its shape is the same, so that digits do not jitter.
        """
        old = self.listing
        same_shape = (listing.header, len(listing.rows)) == (old.header, len(old.rows))
        self.cells.display(listing)
        self._short_names = {}
        headed = bool(listing.header and listing.rows)
        widths = self.wanted_widths()
        if same_shape and len(widths) == len(self._widths):
            kept = list(map(max, widths, self._widths))
            widths = kept if self.has_room_for(kept) else widths
            if widths == self._widths:
                return
        self._widths = widths
        self.horizontalHeader().setVisible(headed)
        height = headed * self.line_height + self.rows_height()
        least, earlier = QSize(self.least_width(widths), height), self._least
        self._least = least
        is_tight = max(least.width(), earlier.width()) > self.width() - GAP
        if height != earlier.height() or is_tight or not same_shape:
            self.updateGeometry()
        self._place_columns()

    def wanted_widths(self) -> list[int]:
        """The width that each column needs, measured on the header and a sample of the rows."""
        listing = self.listing
        rows = [listing.rows[row] for row in range(min(len(listing.rows), _MEASURED_ROWS))]
        if len(listing.rows) > len(rows) and not isinstance(listing.rows, LazyRows):
            rows.append(tuple(max(cells, key=len) for cells in zip(*listing.rows, strict=True)))
        lines = [listing.header, *rows] if listing.header and rows else rows
        return self.widths_of(lines)

    def widths_of(self, lines: list[Row]) -> list[int]:
        """The width of each column's widest text in `lines`, plus the gap between columns."""
        gap = round(GAP * theme.current().scale)
        return [max(map(self.letters.width, texts)) + gap for texts in zip(*lines, strict=True)]

    def has_room_for(self, widths: list[int]) -> bool:
        return sum(widths) <= self.width()

    def least_width(self, widths: list[int]) -> int:
        """The table's minimum width: every number in full, and row labels within `NAME_ROOM`."""
        numbers, (least, most) = sum(widths[1:]), (n * self.line_height for n in NAME_ROOM)
        spare = self.window().width() - _BESIDE - numbers
        return numbers + min([*widths[:1], most, max(spare, least)])

    def rows_height(self) -> int:
        return len(self.listing.rows) * self.line_height

    def widths_filling(self, widths: list[int], room: int) -> list[int]:
        """The `widths` stretched equally to fill `room`. If too wide, only the first shrinks."""
        each = max((room - sum(widths)) // len(widths), 0)
        widths = [width + each for width in widths]
        return [max(widths[0] + room - sum(widths), 1), *widths[1:]]

    def _place_columns(self) -> None:
        if self._widths:
            for column, width in enumerate(
                self.widths_filling(self._widths, self.viewport().width())
            ):
                self.setColumnWidth(column, width)

    def minimumSizeHint(self) -> QSize:
        return self._least

    def sizeHint(self) -> QSize:
        return self._least

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_columns()
        super().resizeEvent(event)

    def write(self, painter: QPainter, rect: QRect, column: int, text: str) -> None:
        """Paints a cell's text: a row label at the left, perhaps elided; a number at the right."""
        letters, top = self.letters, rect.y() + MARGIN
        if column:
            letters.draw(painter, rect.right() - MARGIN - letters.width(text), top, text)
        else:
            letters.draw(painter, rect.x(), top, self._fitted_name(text, rect.width()))

    def _fitted_name(self, name: str, room: int) -> str:
        if self.letters.width(name) <= room:
            return name
        # A symbol before the name, as in “w₁  Price”, does not tell two names apart.
        symbol, gap, rest = name.rpartition("  ")
        room -= self.letters.width(symbol + gap)
        if (rest, room) not in self._short_names:
            rows = self.listing.rows
            names = (
                [] if isinstance(rows, LazyRows) else [row[0].rpartition("  ")[2] for row in rows]
            )
            short = distinct_names([rest, *names], self.letters.metrics, room)
            self._short_names |= {(whole, room): text for whole, text in short.items()}
        return symbol + gap + self._short_names[rest, room]

    def paint_cell(self, painter: QPainter, rect: QRect, row: int, column: int) -> None:
        painter.setPen(self._ink)
        self.write(painter, rect, column, self.cells.listing.rows[row][column])

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.EnabledChange:
            colours = theme.current()
            self._ink = QColor(colours.ink if self.isEnabled() else colours.left_out)
        super().changeEvent(event)

    def selected(self) -> tuple[list[int], list[int]]:
        """The rows and the columns that have a selected cell."""
        parts = list(self.selectionModel().selection())  # type: ignore[call-overload]
        rows = {row for part in parts for row in range(part.top(), part.bottom() + 1)}
        columns = {column for part in parts for column in range(part.left(), part.right() + 1)}
        return sorted(rows), sorted(columns)

    def event(self, event: QEvent) -> bool:
        """Claims the Select all shortcut, which the window would otherwise apply to the data
        table."""
        overriding = event.type() == QEvent.Type.ShortcutOverride
        if overriding and isinstance(event, QKeyEvent) and event.matches(_SELECT_ALL):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS and not self.selectionModel().hasSelection():
            self.selectionModel().select(
                self.currentIndex(), QItemSelectionModel.SelectionFlag.Select
            )
        else:
            super().keyPressEvent(event)
        self._scroll_page_to(self.visualRect(self.currentIndex()))

    def keyboardSearch(self, text: str) -> None:
        """Disables Qt's search by typing, which would compute every row of a long listing."""

    def _scroll_page_to(self, rect: QRect) -> None:
        page = self.parentWidget()
        while page is not None and not isinstance(page, QScrollArea):
            page = page.parentWidget()
        if page is not None and (content := page.widget()) is not None and rect.isValid():
            at = self.viewport().mapTo(content, rect.center())
            page.ensureVisible(at.x(), at.y(), 0, 2 * self.line_height)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.focused = True
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.focused = False
        away = Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason
        if event.reason() not in (*away, Qt.FocusReason.MenuBarFocusReason):
            self.on_focus_lost()
        super().focusOutEvent(event)

    def on_focus_lost(self) -> None:
        """Called when the focus is lost. Clears the selection, since Copy would not take it."""
        self.clearSelection()
