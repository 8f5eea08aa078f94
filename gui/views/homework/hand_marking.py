"""Marking by hand: one answer at a time, with its points and a comment."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QPushButton, QWidget

from gui.views.homework.dialogs import HomeworkDialog
from gui.views.widgets.basic import Text, caption, column, label, row
from gui.views.window import dialogs
from model.refusal import Refusal
from model.support.formatting import format_in_full
from model.support.i18n import _
from model.teaching.homework.assignment import LONGEST_TEXT
from model.teaching.homework.gradebook import shown_text
from model.teaching.homework.marking import Gradebook

GiveMark = Callable[[int, int, str, str], None]
"""Saves a mark, given the student's and question's indices and the typed points and comment."""


class HandMarkingDialog(HomeworkDialog):
    def __init__(self, parent: QWidget, book: Gradebook, give: GiveMark) -> None:
        super().__init__(parent, _("Mark by hand"))
        self._book, self._give, self._answers = book, give, book.by_hand()
        self.student, self.wording, self.remarks = Text(bold=True), Text(), caption()
        self.answer = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.answer.setAccessibleName(_("Answer"))
        self.points, self.comment = QLineEdit(), QLineEdit(maxLength=LONGEST_TEXT)
        self.points.setFixedWidth(70)
        self._most = label("")
        self.back = QPushButton(_("Previous answer"), autoDefault=False)
        self.next = QPushButton(_("Next answer"), default=True)
        self.back.setShortcut("PgUp")
        self.next.setShortcut("PgDown")
        close = QPushButton(_("Close"), autoDefault=False)
        self.back.clicked.connect(lambda: self._move(-1))
        self.next.clicked.connect(lambda: self._move(1))
        close.clicked.connect(self.reject)
        fields = row(label(_("Points"), self.points), self.points, self._most)
        fields.addSpacing(16)
        fields.addLayout(row(label(_("Comment"), self.comment), self.comment))
        keys = caption(_("Enter saves the mark and shows the next answer. Page Up goes back."))
        parts = self.student, self.wording, self.answer, self.remarks, fields, keys, self.notice
        layout = column(*parts, row(None, self.back, self.next, close), on=self)
        layout.setStretchFactor(self.answer, 1)
        layout.setContentsMargins(16, 14, 16, 12)
        self.take_room(760, 460)
        points = [book.students[one].marks[asked].points for one, asked in self._answers]
        self._show(points.index(None) if None in points else 0)

    def _show(self, index: int) -> None:
        self._index = index
        one, asked = self._answers[index]
        student, name = self._book.students[one], _("Q{number}").format(number=asked + 1)
        mark = student.marks[asked]
        self.student.say(f"{index + 1} / {len(self._answers)} · {name} · {student.label}")
        self.wording.say(self._book.wordings[asked])
        self.answer.setPlainText(mark.answer)
        right = f"{_('Right answer')}: {mark.right}" if mark.right else ""
        self.remarks.say("\n".join(filter(None, (right, mark.note, mark.likeness))))
        self._most.setText(f"/ {format_in_full(self._book.paper.questions[asked].points)}")
        self._shown = shown_text(mark.points), mark.comment
        self.points.setText(self._shown[0])
        self.comment.setText(self._shown[1])
        self.back.setEnabled(index > 0)
        self.points.setFocus()
        self.points.selectAll()

    def _save(self) -> bool:
        try:
            if (typed := (self.points.text(), self.comment.text())) != self._shown:
                self._give(*self._answers[self._index], *typed)
        except Refusal as refusal:
            self.notice.say(str(refusal))
            self.points.setFocus()
            self.points.selectAll()
            return False
        self.notice.say("")
        return True

    def _move(self, step: int) -> None:
        if not self._save():
            return
        if self._index + step < len(self._answers):
            self._show(self._index + step)
        else:
            self.accept()

    def reject(self) -> None:
        if self._save() or dialogs.confirm(self, _("This mark is not saved. Close anyway?")):
            super().reject()
