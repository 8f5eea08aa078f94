"""Nature's game."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from gui.views.widgets.basic import (
    Choice,
    Entry,
    LiveBox,
    Page,
    Part,
    Text,
    caption,
    column,
    label,
    row,
)
from gui.views.widgets.listing_view import ListingView
from model.support.i18n import _
from model.teaching.game import ROUNDS

DRAWS = 1, 5, 20


class GamePage(Page):
    """The buttons keep to the foot, where no equation or score above can push them about."""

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
        self.own.setLayout(
            row(label("f* =", self.formula), self.formula, label(_("Noise")), self.noise)
        )
        self.own.hide()
        self.round.chosen.connect(lambda chosen: self.own.setVisible(chosen is None))
        self.draws = [QPushButton(_("Draw {count}").format(count=count)) for count in DRAWS]
        self.score, self.reveal = QPushButton(_("Score")), QPushButton(_("Reveal f*"))
        self.listing, self.truth, self.guide = ListingView(), Text(bold=True), caption()
        self.box = LiveBox(self.listing, self.truth, self.guide)
        super().__init__(self.box)
        chooser = row(self.round, self.start)
        chooser.setStretch(0, 1)
        self.play, self._foot = QWidget(), QWidget(self)
        column(row(*self.draws), row(self.score, self.reveal), on=self.play)
        rounds_part = Part("game.rounds", self.own, chooser)
        column(rounds_part, self.play, on=self._foot).setContentsMargins(12, 4, 12, 8)

    @property
    def least_width(self) -> int:
        return max(super().least_width, self._foot.minimumSizeHint().width())

    def _place_foot(self) -> None:
        height = self._foot.sizeHint().height()
        self._foot.setGeometry(0, self.height() - height, self.width(), height)
        if height != self.viewportMargins().bottom():
            self.setViewportMargins(0, 0, 0, height)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place_foot()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_foot()

    def slide_caption(self) -> str:
        return self.truth.text()
