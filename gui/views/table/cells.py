"""The Qt item model of the data table. It holds no data of its own, and asks for edits by
signal."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor

from gui.support import theme
from gui.views.widgets.basic import tip
from model.analysis.analysis import Analysis
from model.document.spec import ModelSpec
from model.files.export import result_columns
from model.parsing import cell_doubt
from model.presentation.columns import column_caption
from model.refusal import Refusal
from model.support.arrays import Ints
from model.support.formatting import format_exact, format_number
from model.support.i18n import _
from model.table import Table

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
CAPTION = Role.AccessibleDescriptionRole
"""The header role of a column's caption, such as "x". Screen readers speak it after the name."""
IN_FIT = Role.UserRole
"""The header role that says whether the model uses a column."""
_ROOT = QModelIndex()
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _READ_ONLY | Qt.ItemFlag.ItemIsEditable
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
_PAGE = 32
"""The number of rows that are read together, since that costs no more than reading one."""


class TableModel(QAbstractTableModel):
    entered = Signal(int, int, str)
    """Emitted with the row's position, the column's key and the text that was typed."""

    def __init__(self, parent: QObject, editable: bool = True) -> None:
        super().__init__(parent)
        self.table, self._editable = Table(), editable
        self._analysis: Analysis | None = None
        self._readable: Analysis | None = None
        """The latest analysis, fitted or not, if its model can read the rows."""
        self.spec = ModelSpec()
        self._shape = 0, 0
        self._cells: dict[tuple[int, int], dict[int, Any]] = {}
        self._pages: dict[tuple[int, object], list[Any]] = {}

    def display(
        self,
        table: Table,
        analysis: Analysis | None = None,
        results: bool = False,
        ready: bool = True,
        moving: int | None = None,
    ) -> None:
        """Show `table`. `results` adds the fitted and residual columns, filled in once `ready`.

        `moving` is the id of the only row that changed, as in a drag.
        """
        self.table, self._analysis = table, analysis if ready else None
        self._cells, self._pages = {}, {}
        if analysis is not None:
            self._note_model(analysis)
        rows, columns = len(table) + self._editable, len(table.columns) + 2 * results
        if moving is not None and not results:
            position = table.order.position(moving)
            self.dataChanged.emit(self.index(position, 0), self.index(position, columns - 1))
            return
        self._resize(rows, columns)
        if rows and columns:
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, columns - 1))
            if moving is None:
                self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, columns - 1)

    def _note_model(self, analysis: Analysis) -> None:
        self.spec = analysis.document.spec
        try:
            self._readable = analysis if analysis.reader else None
        except Refusal:
            self._readable = None

    def _resize(self, rows: int, columns: int) -> None:
        """Add or remove rows and columns at the end. A reset would lose the scroll position."""
        for axis, new, insert, inserted, remove, removed in (
            (
                0,
                rows,
                self.beginInsertRows,
                self.endInsertRows,
                self.beginRemoveRows,
                self.endRemoveRows,
            ),
            (
                1,
                columns,
                self.beginInsertColumns,
                self.endInsertColumns,
                self.beginRemoveColumns,
                self.endRemoveColumns,
            ),
        ):
            if (old := self._shape[axis]) != new:
                (insert if new > old else remove)(_ROOT, min(old, new), max(old, new) - 1)
                self._shape = (self._shape[0], new) if axis else (new, self._shape[1])
                (inserted if new > old else removed)()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._shape[0]

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._shape[1]

    def flags(self, index: Index) -> Qt.ItemFlag:
        return (
            _EDITABLE if self._editable and index.column() < len(self.table.columns) else _READ_ONLY
        )

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        columns, named = self.table.columns, role in (Role.DisplayRole, Role.ToolTipRole)
        if orientation == Qt.Orientation.Vertical:
            return (str(section + 1) if section < len(self.table) else "*") if named else None
        if (extra := section - len(columns)) >= 0:
            return (_("Residual") if extra else _("Fitted")) if named else None
        column = columns[section]
        if role == CAPTION:
            return column_caption(column, self.spec)
        if role == IN_FIT:
            return column.key in self.spec.columns
        if role == Role.ToolTipRole:
            return tip(column.name)
        return column.name if named else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        at = index.row(), index.column()
        if (cell := self._cells.get(at)) is None:
            if len(self._cells) > 10_000:
                self._cells, self._pages = {}, {}
            cell = self._cells[at] = self._describe(*at)
        return cell.get(role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        self.entered.emit(index.row(), self.table.columns[index.column()].key, str(value))
        return True

    def _paged(self, position: int, what: object, read: Callable[[Ints], list[Any]]) -> Any:
        page, offset = divmod(position, _PAGE)
        if (page, what) not in self._pages:
            self._pages[page, what] = read(self.table.order.ids[page * _PAGE : (page + 1) * _PAGE])
        return self._pages[page, what][offset]

    def _uses(self, ids: Ints) -> list[tuple[bool, bool]]:
        """Whether each row is used, in the fit or as a run's sample, and whether it is held out."""
        usable = ~self.table.left_out.holds(ids)
        if analysis := self._readable:
            reader = analysis.reader
            samples = usable & reader.marks.other_samples(ids) & ~reader.marks.unused(ids)
            usable = reader.read(ids).usable | samples
            if len(unknowns := analysis.untyped_unknowns(ids)):
                usable |= np.isin(ids, unknowns)
        return list(zip(usable.tolist(), self.table.held_out.holds(ids).tolist(), strict=True))

    def _results(self, ids: Ints) -> list[tuple[float, ...]]:
        assert self._analysis is not None
        columns = result_columns(self._analysis, ids)
        return list(zip(*(column.current.base.numbers.tolist() for column in columns), strict=True))

    def _result(self, position: int, which: int) -> dict[int, Any]:
        if self._analysis is None:
            return {Role.DisplayRole: "…"}
        number = self._paged(position, "results", self._results)[which]
        return {
            Role.DisplayRole: format_number(number, 5),
            Role.EditRole: format_exact(number),
            Role.TextAlignmentRole: _RIGHT,
            Role.ForegroundRole: QColor(theme.current().muted),
        }

    def _describe(self, position: int, section: int) -> dict[int, Any]:
        table, colours = self.table, theme.current()
        if not (0 <= position < len(table) and 0 <= section < len(table.columns) + 2):
            return {Role.EditRole: ""}
        if section >= len(table.columns):
            return self._result(position, section - len(table.columns))
        column, (usable, held_out) = (
            table.columns[section],
            self._paged(position, "uses", self._uses),
        )
        value, notes = self._paged(position, section, column.values), []
        was = self._paged(position, (section, "loaded"), lambda ids: column.as_loaded.values(ids))
        cell: dict[int, Any] = dict.fromkeys((Role.DisplayRole, Role.EditRole), value or "")
        if isinstance(value, float):
            cell[Role.EditRole] = column.exact(value)
            cell[Role.DisplayRole] = (
                column.exact(value) if column.origin else format_number(value, 10)
            )
            cell[Role.TextAlignmentRole] = _RIGHT
        if was != value:
            cell[Role.FontRole] = theme.font(bold=True)
            was = column.as_loaded.in_full(was) if isinstance(was, float) else was
            notes.append(
                _("Loaded as {value}.").format(value=was) if was else _("Not in the loaded data.")
            )
        if not usable:
            cell[Role.ForegroundRole] = QColor(colours.left_out)
            notes.append(_("This row is left out of the fit."))
        elif held_out:
            cell[Role.ForegroundRole] = QColor(colours.test)
            notes.append(_("This row is in the test set."))
        if isinstance(value, str) and not math.isnan(number := column.rule.number(value)):
            cell[Role.TextAlignmentRole] = _RIGHT
            notes.insert(0, _("Counts as {value}.").format(value=format_number(number, 6)))
        elif isinstance(value, str) and (not column.is_text or cell_doubt(value)):
            cell[Role.BackgroundRole] = QColor(colours.warning_paper)
            cell[Role.ForegroundRole] = QColor(colours.warning)
            notes.insert(0, cell_doubt(value) or _("“{text}” is not a number.").format(text=value))
        cell[Role.ToolTipRole] = tip(" ".join(notes)) or None
        return cell
