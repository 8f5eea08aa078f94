"""The scatter-plot matrix. It is a table view, so it scrolls and paints only the visible plots."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QDialog,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from gui.support import theme
from gui.views.plot.symbols import Symbol
from gui.views.table.cells import Index
from gui.views.table.summary import paint_histogram
from gui.views.widgets.basic import caption, column, tip
from model.presentation.plotting.pairs import Pairs
from model.support.decimal_mark import with_mark
from model.support.i18n import _

Role = Qt.ItemDataRole
_ROOT = QModelIndex()
SMALLEST_CELL = 78
LARGEST_CELL = 260
WIDEST_NAME = 160
STRONGEST_TINT = 0.22


def _r_text(r: float) -> str:
    text = with_mark(f"{r:z.2f}").replace("-", "−")
    return f"r = {text if np.isfinite(r) else '—'}"


class _Model(QAbstractTableModel):
    def __init__(self, pairs: Pairs, parent: QWidget) -> None:
        super().__init__(parent)
        self._pairs = pairs

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self._pairs.columns)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.rowCount()

    def headerData(self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        name = self._pairs.columns[section].name
        return name if role == Role.DisplayRole else tip(name) if role == Role.ToolTipRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.ToolTipRole, Role.AccessibleTextRole):
            return None
        pairs, cell = self._pairs, (index.row(), index.column())
        y, x = (pairs.columns[at].name for at in cell)
        title = y if x == y else _("{y} against {x}").format(y=y, x=x)
        figures = f"n = {pairs.n[cell]}" + ("" if x == y else f"; {_r_text(pairs.r[cell])}")
        return tip(f"{title}: {figures}") if role == Role.ToolTipRole else f"{title}: {figures}"


class _Cells(QStyledItemDelegate):
    def __init__(self, pairs: Pairs, parent: QWidget) -> None:
        super().__init__(parent)
        self._pairs = pairs

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        pairs, colours, (y, x) = self._pairs, theme.current(), (index.row(), index.column())
        cell, r = QRectF(option.rect), pairs.r[y, x]
        room = cell.adjusted(7, option.fontMetrics.height() + 5, -7, -7)
        painter.save()
        if x == y:
            paint_histogram(painter, room, pairs.histograms[x], colours.left_out)
        else:
            tint = STRONGEST_TINT * np.nan_to_num(r) ** 2
            painter.fillRect(cell, theme.faded(colours.fit, tint))
            painter.setPen(QColor(colours.ink))
            painter.drawText(cell.adjusted(0, 2, 0, 0), Qt.AlignmentFlag.AlignHCenter, _r_text(r))
            points = pairs.points[:, [x, y]]
            across, up = points[np.isfinite(points).all(1)].T
            px, py = room.left() + across * room.width(), room.bottom() - up * room.height()
            size = round(np.clip(0.3 * room.width() / np.sqrt(len(px) + 1), 2, 7))
            Symbol("dot", colours.data, size).stamp(painter, px.tolist(), py.tolist(), True)
        if option.state & (QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_MouseOver):
            painter.setPen(colours.pen(colours.accent, 2))
            painter.drawRect(cell.adjusted(1, 1, -1, -1))
        painter.restore()


class PairsDialog(QDialog):
    chosen = Signal(int, int)
    """The keys of the columns for y and x."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("Scatter plots of all pairs"))
        self.note, self.grid = caption(), QTableView()
        self._keys: list[int] = []
        self.note.say(_("Working…"))
        self.grid.setAccessibleName(self.windowTitle())
        self.grid.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.grid.setTabKeyNavigation(False)
        self.grid.setCornerButtonEnabled(False)
        self.grid.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.grid.verticalHeader().setMaximumWidth(WIDEST_NAME)
        self.grid.clicked.connect(self._choose)
        self.grid.activated.connect(self._choose)
        column(self.note, self.grid, on=self).setContentsMargins(8, 8, 8, 8)
        self.resize(parent.window().size() * 0.96)

    def display(self, pairs: Pairs, y: int | None, x: int | None) -> None:
        """Show the plots, with the focus on the one for the columns whose keys are `y` and `x`."""
        grid, keys = self.grid, [each.key for each in pairs.columns]
        self._keys = keys
        note = _("Each row is a y, and each column an x. Click a plot, or press Enter, to fit it.")
        if len(pairs.points) < pairs.row_count:
            sampled = _("The plots show {shown} of {count} rows; r uses them all.")
            note += " " + sampled.format(shown=len(pairs.points), count=pairs.row_count)
        self.note.say(note)
        grid.setModel(_Model(pairs, grid))
        grid.setItemDelegate(_Cells(pairs, grid))
        across, down = grid.horizontalHeader(), grid.verticalHeader()
        rooms = grid.width() - down.sizeHint().width(), grid.height() - across.sizeHint().height()
        for header, room in zip((across, down), rooms, strict=True):
            side = min((room - 24) // len(keys), LARGEST_CELL)
            header.setDefaultSectionSize(max(side, round(SMALLEST_CELL * theme.current().scale)))
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        row, section = (keys.index(key) if key in keys else 0 for key in (y, x))
        grid.doItemsLayout()  # Or it could not scroll to that pair yet.
        grid.setCurrentIndex(grid.model().index(row, section))
        grid.setFocus()

    def _choose(self, index: QModelIndex) -> None:
        if index.row() != index.column() and self.isVisible():
            self.accept()
            self.chosen.emit(self._keys[index.row()], self._keys[index.column()])
