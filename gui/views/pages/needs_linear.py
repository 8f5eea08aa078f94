"""Stands in for a page that needs a linear fit, and offers to switch."""

from PySide6.QtWidgets import QPushButton

from gui.views.widgets.basic import Text, row
from gui.views.widgets.page import Page
from model.support.i18n import _


class NeedsLinearPage(Page):
    def __init__(self) -> None:
        self.reason, self.switch = Text(), QPushButton(_("Switch to a linear fit"))
        super().__init__(self.reason, row(self.switch, None))

    def display(self, page: str, model: str) -> None:
        text = _("“{page}” needs a linear fit by least squares. The model is now “{model}”.")
        self.reason.say(text.format(page=page, model=model))
