"""Unknown samples, the standards read back, and the detection limits."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from gui.views.pages.sample_table import SamplesView
from gui.views.widgets.basic import LiveBox, Notice, Page, caption, column, no_mnemonic, row, tip
from gui.views.widgets.listing_view import ListingView
from model.support.i18n import _

_MOST_ANSWERS = 4


class ListNotice(QWidget):
    """What there is to say about the list, with a button for each answer if it is a question."""

    answered = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.message = Notice()
        self.buttons = [QPushButton() for _answer in range(_MOST_ANSWERS)]
        for place, button in enumerate(self.buttons):
            button.clicked.connect(lambda _checked=False, place=place: self.answered.emit(place))
        self.message.acted.connect(self.hide)
        column(self.message, row(*self.buttons, None), on=self).setSpacing(4)
        self.hide()

    def say(self, text: str, answers: Sequence[str] = ()) -> None:
        self.message.say(text, _("Cancel") if answers else _("Dismiss"))
        for place, button in enumerate(self.buttons):
            button.setText(no_mnemonic(answers[place]) if place < len(answers) else "")
            button.setVisible(place < len(answers))
        self.setVisible(bool(text))
        if answers:
            self.buttons[0].setAccessibleDescription(text)
            self.buttons[0].setFocus()


class CalibrationPage(Page):
    def __init__(self) -> None:
        self.paste, self.export = QPushButton(_("Paste list")), QPushButton(_("Export…"))
        self.paste.setToolTip(tip(_("One sample a row: its name, any dilution, then its readings")))
        self.remove, self.clear = QPushButton(_("Remove")), QPushButton(_("Clear"))
        self.notice, self.samples = ListNotice(), SamplesView()
        self.limits, self.standards = ListingView(), ListingView()
        self.invitation = caption(
            _("The table holds the standards. Type or paste the unknowns here.")
        )
        buttons = row(self.paste, self.remove, self.clear, None, self.export)
        self.box = LiveBox(self.samples, self.invitation, buttons, self.limits, self.standards)
        super().__init__(self.notice, self.box)
