"""Unknown samples, the standards read back, and the detection limits."""

from PySide6.QtWidgets import QLineEdit, QPushButton

from gui.views.widgets.basic import Entry, LiveBox, Page, caption, heading, row, tip
from gui.views.widgets.listing_view import ListingView
from model.support.i18n import _


class CalibrationPage(Page):
    def __init__(self) -> None:
        self.name, self.weight = Entry(_("Sample name"), 9), Entry(_("The sample’s weight"), 6)
        self.name.setPlaceholderText(_("name"))
        self.weight.setPlaceholderText(_("weight"))
        self.readings = QLineEdit(placeholderText=_("readings: 0.41 0.42"))
        self.readings.setAccessibleName(_("Readings"))
        self.add, self.paste = QPushButton(_("Add")), QPushButton(_("Paste list"))
        self.paste.setToolTip(tip(_("One sample a row: its name if it has one, then its readings")))
        self.remove, self.clear = QPushButton(_("Remove")), QPushButton(_("Clear"))
        self.export = QPushButton(_("Export…"))
        self.samples, self.limits, self.standards = (
            ListingView(titled=False),
            ListingView(),
            ListingView(),
        )
        self.invitation = caption(
            _("The table holds the standards. Type or paste the unknowns here.")
        )
        buttons = row(self.paste, self.remove, self.clear, None, self.export)
        self.box = LiveBox(self.invitation, self.samples, buttons, self.limits, self.standards)
        entry = row(self.name, self.readings, self.weight, self.add)
        super().__init__(heading(_("Unknown samples")), entry, self.box)

    def choose_sample(self, index: int) -> None:
        self.samples.grid.choose(index)
        self.remove.setEnabled(0 <= index < len(self.samples.listing.rows))
