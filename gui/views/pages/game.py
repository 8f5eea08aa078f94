"""Nature's game."""

from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from gui.views.widgets.basic import (
    Choice,
    Entry,
    LiveBox,
    Page,
    Text,
    caption,
    column,
    heading,
    label,
    row,
)
from gui.views.widgets.listing_view import ListingView
from model.support.i18n import _
from model.teaching.game import ROUNDS

DRAWS = 1, 5, 20


class GamePage(Page):
    def __init__(self) -> None:
        rounds = [
            *((chosen, _(chosen.title)) for chosen in ROUNDS),
            (None, _("The teacher’s own function")),
        ]
        self.round, self.start = Choice(_("Round"), rounds), QPushButton(_("New round"))
        self.round.setMinimumWidth(80)
        self.formula = QLineEdit(placeholderText="2*x^2 - 3*x + 1")
        self.formula.setEchoMode(QLineEdit.EchoMode.PasswordEchoOnEdit)
        self.noise, self.own = Entry(_("Noise"), 5), QWidget()
        self.noise.setText("1")
        column(
            row(label("f* =", self.formula), self.formula, label(_("Noise")), self.noise),
            on=self.own,
        )
        self.own.hide()
        self.round.chosen.connect(lambda chosen: self.own.setVisible(chosen is None))
        self.draws = [QPushButton(_("Draw {count}").format(count=count)) for count in DRAWS]
        self.score, self.reveal = QPushButton(_("Score")), QPushButton(_("Reveal f*"))
        self.listing, self.truth, self.play = ListingView(), Text(size=1.2, bold=True), QWidget()
        self.box = LiveBox(self.truth, self.listing)
        column(
            heading(_("1. Observe")),
            row(*self.draws, None),
            heading(_("2. Choose a model")),
            caption(_("Use Degree and the x list in the bar at the top.")),
            heading(_("3. Test it on fresh data")),
            row(self.score, self.reveal, None),
            on=self.play,
        )
        intro = _(
            "Nature hides a function f* and adds noise to all that you observe. Can you find f*? "
            "Your own work is kept while you play."
        )
        chooser = row(self.round, self.start)
        chooser.setStretch(0, 1)
        super().__init__(caption(intro), chooser, self.own, self.play, self.box)
