"""The gradebook dialog: each student's marks, and the files that could not be marked."""

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QPlainTextEdit, QPushButton, QTableView, QWidget

from gui.support import theme
from gui.views.homework.dialogs import HomeworkDialog
from gui.views.widgets.basic import Text, caption, column, heading, row, tip
from model.support.formatting import format_in_full
from model.support.i18n import _
from model.teaching.homework import gradebook
from model.teaching.homework.marking import Gradebook

_Role = Qt.ItemDataRole
_Index = QModelIndex | QPersistentModelIndex
_ROOT = QModelIndex()
_NAME_COLUMN = 1


class _Marks(QAbstractTableModel):
    def __init__(self, book: Gradebook, parent: QWidget) -> None:
        super().__init__(parent)
        self._header = gradebook.header(book, format_in_full)
        self._rows = gradebook.student_rows(book, shown=True)
        self._remarks = ["\n".join(student.notes) for student in book.students]
        self._wordings = dict(enumerate(book.wordings, gradebook.FIRST_POINTS_COLUMN))

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return len(self._rows)

    def columnCount(self, parent: _Index = _ROOT) -> int:
        return len(self._header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == _Role.DisplayRole else None
        if role == _Role.ToolTipRole:
            return tip(self._wordings.get(section, ""))
        return self._header[section] if role == _Role.DisplayRole else None

    def data(self, index: _Index, role: int = 0) -> object:
        cell = self._rows[index.row()][index.column()]
        remarks = self._remarks[index.row()] if index.column() == _NAME_COLUMN else ""
        if role == _Role.DisplayRole:
            return "?" if cell is None else " ".join(gradebook.shown_text(cell).split())
        if role == _Role.ToolTipRole:
            return tip(remarks or gradebook.shown_text(cell))
        if role == _Role.BackgroundRole and (cell is None or remarks):
            return QColor(theme.current().warning_paper)
        if role == _Role.TextAlignmentRole and not isinstance(cell, str):
            return Qt.AlignmentFlag.AlignCenter
        return None


class GradebookDialog(HomeworkDialog):
    def __init__(self, parent: QWidget, book: Gradebook) -> None:
        super().__init__(parent, _("Marks"))
        self.table = QTableView(wordWrap=False)
        self.table.setAccessibleName(_("Marks"))
        self.table.horizontalHeader().setMaximumSectionSize(280)
        self.table.horizontalHeader().setResizeContentsPrecision(50)
        self.table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        lines = "\n".join(f"{file}: {reason}" for file, reason in book.unmarked)
        self.unmarked = QPlainTextEdit(lines, readOnly=True)
        self.unmarked.setAccessibleName(_("Not marked"))
        self.unmarked.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 12)
        if not book.unmarked:
            self.unmarked.hide()
        self.summary = Text()
        self.show_marks(book)
        self.report = QPlainTextEdit(readOnly=True)
        self.report.hide()
        self.report.setAccessibleName(_("Class list"))
        self.report.setFixedHeight(self.unmarked.height())
        self.by_hand = QPushButton(_("Mark by hand…"))
        self.by_hand.setEnabled(bool(book.by_hand()))
        self.feedback = QPushButton(_("Save feedback pages…"))
        self.class_list = QPushButton(_("Fill in a class list…"))
        for button in self.feedback, self.class_list:
            button.setEnabled(bool(book.students))
        self.exports = {
            ".xlsx": QPushButton(_("Save as a workbook…")),
            ".csv": QPushButton(_("Save as CSV…")),
        }
        close = QPushButton(_("Close"))
        close.clicked.connect(self.reject)
        layout = column(
            Text(book.paper.title, size=1.2, bold=True),
            self.summary,
            self.table,
            caption(_("A tinted name has remarks: point at it, or see the last column.")),
            heading(_("Not marked") if book.unmarked else ""),
            self.unmarked,
            caption(_(gradebook.CAVEAT)),
            self.notice,
            self.report,
            row(self.by_hand, None, self.feedback, self.class_list, *self.exports.values(), close),
            on=self,
        )
        layout.setStretchFactor(self.table, 1)
        layout.setContentsMargins(16, 14, 16, 12)
        self.take_room(1180, 640)
        (self.by_hand if book.by_hand() else self.exports[".xlsx"]).setDefault(True)
        if not book.students:
            self.notice.say(_("The folder holds no hand-in for this assignment."))

    def show_marks(self, book: Gradebook) -> None:
        self.table.setModel(_Marks(book, self))
        self.table.resizeColumnsToContents()
        self.summary.say(gradebook.summary(book))

    def show_report(self, text: str) -> None:
        """Show what was, and was not, filled in on the class list."""
        self.notice.say("")
        self.report.setPlainText(text)
        self.report.show()
