"""Lists what the file reader did to the file's values and rows, with an Undo for each step."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFrame,
    QPushButton,
    QScrollArea,
    QWidget,
)

from gui.views.widgets.basic import Text, column, row
from model.support.i18n import _


class StepsDialog(QDialog):
    undo_requested = Signal(int)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("How the file was read"))
        self.summary, self.buttons = Text(), list[QPushButton]()
        self._list = QScrollArea(widgetResizable=True)
        self._list.setFrameShape(QFrame.Shape.NoFrame)
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(self.reject)
        layout = column(self.summary, self._list, close, on=self)
        layout.setContentsMargins(16, 14, 16, 12)
        layout.setSpacing(10)
        self.finished.connect(self.deleteLater)
        self.resize(self.fontMetrics().averageCharWidth() * 84, self.fontMetrics().height() * 20)

    def display(self, summary: str, steps: Sequence[str]) -> None:
        self.summary.say(summary)
        layout = column(on=(page := QWidget()))
        layout.setSpacing(10)
        self.buttons = [QPushButton(_("Undo"), autoDefault=False) for _step in steps]
        for index, (message, button) in enumerate(zip(steps, self.buttons, strict=True)):
            button.setAccessibleDescription(message)
            button.clicked.connect(partial(self._request, index))
            layout.addLayout(line := row(Text(message), button))
            line.setStretch(0, 1)
        if not steps:
            layout.addWidget(Text(_("Every value and every row is as the file has it.")))
        layout.addStretch()
        if earlier := self._list.takeWidget():
            earlier.deleteLater()  # Its button may still be in the middle of a click.
        self._list.setWidget(page)

    def _request(self, index: int, *_checked: bool) -> None:
        self.undo_requested.emit(index)
