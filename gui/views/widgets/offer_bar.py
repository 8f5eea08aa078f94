"""A bar that shows an open question about the table, with a button for each answer."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton

from gui.support import theme
from gui.views.widgets.basic import Strip, Text, close_button, column, no_mnemonic, row, tip
from model.support.i18n import _

_LONGEST_LABEL = 26


class OfferBar(Strip):
    chosen = Signal(int)
    """Emitted with the index of the answer that was clicked."""
    dismissed = Signal()
    toggled = Signal()
    """Emitted when the bar appears or disappears."""

    def __init__(self, wide: bool) -> None:
        """A `wide` bar runs across the window, with its buttons beside the text, not under it."""
        super().__init__()
        colours = theme.current()
        self.text, self._grid = Text(colour=colours.warning), QGridLayout()
        self.buttons: list[QPushButton] = []
        self._labels: list[str] = []
        self._across = 5 if wide else 2
        if wide:
            self.setLayout(line := row(self.text))
            line.addLayout(self._grid)
            line.addWidget(dismiss := close_button(_("Dismiss")))
            line.setStretch(0, 1)
            line.setContentsMargins(10, 5, 6, 5)
            dismiss.clicked.connect(self.dismissed)
        else:
            layout = column(self.text, on=self)
            layout.addLayout(self._grid)
            layout.setContentsMargins(10, 8, 10, 8)
        self.hide()

    def display(self, message: str, labels: Sequence[str] = ()) -> None:
        self.text.say(message)
        if list(labels) != self._labels:
            self._labels = list(labels)
            self._make_buttons()
        if self.isHidden() == bool(message):
            self.setVisible(bool(message))
            self.toggled.emit()

    def _make_buttons(self) -> None:
        for button in self.buttons:
            self._grid.removeWidget(button)
            button.hide()
            button.deleteLater()
        self.buttons = []
        metrics = self.fontMetrics()
        room = metrics.averageCharWidth() * _LONGEST_LABEL
        for index, label in enumerate(self._labels):
            shown = metrics.elidedText(label, Qt.TextElideMode.ElideMiddle, room)
            self.buttons.append(button := QPushButton(no_mnemonic(shown)))
            button.setToolTip(tip(label if shown != label else ""))
            button.clicked.connect(partial(self._report, index))
            self._grid.addWidget(button, *divmod(index, self._across))

    def _report(self, index: int, *_checked: bool) -> None:
        self.chosen.emit(index)
