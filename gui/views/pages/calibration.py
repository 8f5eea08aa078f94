"""Unknown samples, the standards read back, and the detection limits."""

from collections.abc import Sequence

from PySide6.QtWidgets import QPushButton

from gui.views.pages.sample_table import SamplesView
from gui.views.widgets.basic import LiveBox, Notice, Page, caption, row, tip
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.offer_bar import OfferBar
from model.support.i18n import _


class CalibrationPage(Page):
    def __init__(self) -> None:
        self.paste, self.export = QPushButton(_("Paste list")), QPushButton(_("Export…"))
        self.paste.setToolTip(tip(_("One sample a row: its name, any dilution, then its readings")))
        self.remove, self.clear = QPushButton(_("Remove")), QPushButton(_("Clear"))
        self.notice, self.question = Notice(closable=True), OfferBar(wide=False)
        self.samples = SamplesView()
        self.limits, self.standards = ListingView(), ListingView()
        self.invitation = caption(
            _("The table holds the standards. Type or paste the unknowns here.")
        )
        buttons = row(self.paste, self.remove, self.clear, None, self.export)
        self.box = LiveBox(self.samples, self.invitation, buttons, self.limits, self.standards)
        super().__init__(self.question, self.notice, self.box)

    def say(self, text: str) -> None:
        self.question.display("")
        self.notice.say(text)
        if text:
            self.verticalScrollBar().setValue(0)

    def ask(self, question: str, answers: Sequence[str]) -> None:
        self.notice.say("")
        self.question.display(question, answers)
        self.question.buttons[0].setAccessibleDescription(question)
        self.question.buttons[0].setFocus()
        self.verticalScrollBar().setValue(0)
