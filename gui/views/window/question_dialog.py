"""A dialog that asks an open question, with a button for each answer."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QGridLayout, QPushButton, QWidget

from gui.views.widgets.basic import Text, column, no_mnemonic, row, tip
from model.support.i18n import _

_IN_A_COLUMN, _LONGEST_LABEL = 11, 30


class QuestionDialog(QDialog):
    def __init__(
        self, parent: QWidget, question: str, answers: Mapping[str, Callable[[], None]]
    ) -> None:
        """Open the dialog at once, and call the chosen answer once it has closed."""
        super().__init__(parent)
        self.setWindowTitle("Slopewise")
        metrics = self.fontMetrics()
        self.setMinimumWidth(metrics.averageCharWidth() * 56)
        self.question, self.buttons, grid = Text(question), dict[str, QPushButton](), QGridLayout()
        room = metrics.averageCharWidth() * _LONGEST_LABEL
        for index, (label, answer) in enumerate(answers.items()):
            shown = metrics.elidedText(label, Qt.TextElideMode.ElideMiddle, room)
            button = self.buttons[label] = QPushButton(no_mnemonic(shown), autoDefault=False)
            button.setToolTip(tip(label))
            button.setAccessibleDescription(question)
            button.clicked.connect(partial(self._choose, answer))
            grid.addWidget(button, index % _IN_A_COLUMN, index // _IN_A_COLUMN)
        cancel = QPushButton(_("Cancel"), autoDefault=False)
        cancel.clicked.connect(self.reject)
        layout = column(self.question, on=self)
        layout.addLayout(grid)
        layout.addLayout(row(None, cancel))
        layout.setContentsMargins(16, 14, 16, 12)
        layout.setSpacing(10)
        self.finished.connect(self.deleteLater)
        self.open()
        self.setFocus()  # An Enter that was meant for the file dialog must choose nothing.

    def _choose(self, answer: Callable[[], None], *_checked: bool) -> None:
        self.accept()
        answer()
