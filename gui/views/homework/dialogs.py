"""The sign-in dialog, the prompt to save a hand-in, and the choice of a folder to mark."""

from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QWidget,
)

from gui.views.widgets.basic import Notice, Text, caption, column, label, row
from model.support.i18n import _
from model.teaching.homework.assignment import LONGEST_LINE, Paper


class HomeworkDialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.notice = Notice()

    def take_room(self, width: int, height: int) -> None:
        """Resize to this size, or less if the screen is smaller."""
        room = self.screen().availableSize()
        self.resize(min(width, room.width() - 40), min(height, room.height() - 70))


class SignIn(HomeworkDialog):
    def __init__(self, parent: QWidget, paper: Paper) -> None:
        super().__init__(parent, _("Homework"))
        self.name, self.student_id = (QLineEdit(maxLength=LONGEST_LINE) for _field in range(2))
        form = QFormLayout(fields := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        for text, field in (_("Full name"), self.name), (_("Student ID"), self.student_id):
            form.addRow(label(text, field), field)
        sampled = _("Your ID decides which rows you get, so check it before you start.")
        self.start, cancel = (
            QPushButton(_("Start the homework"), default=True),
            QPushButton(_("Cancel")),
        )
        cancel.clicked.connect(self.reject)
        layout = column(
            Text(paper.title, size=1.2, bold=True),
            fields,
            caption(sampled if paper.sample_size else ""),
            self.notice,
            on=self,
        )
        layout.addStretch(1)
        layout.addLayout(row(None, self.start, cancel))
        layout.setContentsMargins(16, 14, 16, 12)
        layout.setSpacing(10)
        self.take_room(460, 190)


def ask_to_hand_in(parent: QWidget) -> Literal["save", "later", "cancel"]:
    text = _(
        "Your latest work is not in a hand-in file yet. If you save later, it is kept on this "
        "computer only, and comes back when you open the assignment with your ID."
    )
    box = QMessageBox(QMessageBox.Icon.Question, "Slopewise", text, parent=parent)
    save = box.addButton(_("Save the hand-in"), QMessageBox.ButtonRole.AcceptRole)
    later = box.addButton(_("Save later"), QMessageBox.ButtonRole.DestructiveRole)
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(save)
    box.exec()
    box.deleteLater()
    clicked = box.clickedButton()
    return "save" if clicked is save else "later" if clicked is later else "cancel"


def choose_folder(parent: QWidget, start: Path, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title, str(start))
    return Path(chosen) if chosen else None
