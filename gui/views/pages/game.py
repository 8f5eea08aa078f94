"""The page of Nature's game, in which the student fits data drawn from a hidden function f*."""

from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from gui.views.pages.footed import FootedPage
from gui.views.widgets.basic import Text, caption, column, label, row
from gui.views.widgets.fields import Dropdown, Entry
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.page import Hideable, LiveBox
from model.support.i18n import _
from model.teaching.game import ROUNDS

DRAWS = 1, 5, 20
"""The number of observations that each Draw button adds."""


class GamePage(FootedPage):
    def __init__(self) -> None:
        rounds = [
            *((chosen, _(chosen.title)) for chosen in ROUNDS),
            (None, _("The teacher’s own function")),
        ]
        self.round, self.start = Dropdown(_("Round"), rounds), QPushButton(_("New round"))
        self.round.setMinimumWidth(80)
        self.formula = QLineEdit(placeholderText="2*x^2 - 3*x + 1")
        self.formula.setEchoMode(QLineEdit.EchoMode.PasswordEchoOnEdit)
        self.noise, self.own = Entry(_("Noise"), 5), QWidget()
        self.own.setLayout(
            row(label("f* =", self.formula), self.formula, label(_("Noise")), self.noise)
        )
        self.own.hide()
        self.round.chosen.connect(lambda chosen: self.own.setVisible(chosen is None))
        self.draws = [QPushButton(_("Draw {count}").format(count=count)) for count in DRAWS]
        self.score, self.reveal = QPushButton(_("Score")), QPushButton(_("Reveal f*"))
        self.listing, self.truth, self.guide = ListingView(), Text(bold=True), caption()
        self.begin = QPushButton(_("Play"))
        self.box = LiveBox(self.listing, self.truth, self.guide, row(self.begin, None))
        chooser = row(self.round, self.start)
        chooser.setStretch(0, 1)
        self.play = QWidget()
        column(
            Hideable("game.rounds", self.own, chooser),
            row(*self.draws),
            row(self.score, Hideable("game.reveal", self.reveal)),
            on=self.play,
        )
        super().__init__(self.box, foot=self.play)

    def slide_caption(self) -> str:
        return self.truth.text()
