"""The game of guessing the correlation, with its scatter plot in the centre."""

import numpy as np
from PySide6.QtWidgets import QLineEdit, QPushButton

from gui.views.plot.chart import Chart
from gui.views.plot.marks import Dots, Guide, Mark
from gui.views.plot.symbols import Symbol
from gui.views.widgets.basic import Text, caption, heading, label, row
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.page import LiveBox, Page, Placement
from model.presentation.plotting.ranges import extent
from model.support.formatting import format_number
from model.support.i18n import _
from model.teaching.guess_r import ROUNDS, Guessing
from model.teaching.lessons.staging import MODEL_BAR


class GuessRPage(Page):
    hides = MODEL_BAR | {"table"}

    def __init__(self) -> None:
        self.chart = Chart(_("Guess the correlation"), type_size=1)
        self.chart.name_axes("x", "y")
        self.round, self.truth, self.listing = heading(), Text(size=1.4, bold=True), ListingView()
        self.guess, self.go = QLineEdit(), QPushButton()
        intro = _(
            "Guess r for these made-up points, from −1 to 1. The closer, the higher the score."
        )
        self.box = LiveBox(
            self.round,
            caption(intro),
            row(label(_("Your guess"), self.guess), self.guess, self.go),
            self.truth,
            self.listing,
        )
        super().__init__(self.box)
        self.set_picture(self.chart, Placement.INSTEAD, self.box)

    def slide_caption(self) -> str:
        return self.truth.text()

    def display(self, game: Guessing) -> None:
        (x, y), colours, r = game.points(game.round), self.chart.colours, game.r(game.round)
        marks: list[Mark] = [Dots(x, y, Symbol("dot", colours.data, 10 * colours.scale))]
        if game.is_revealed:
            slope, intercept = np.polyfit(x, y, 1)
            marks.append(Guide(intercept, slope, colours.pen(colours.fit, 2.4)))
        self.chart.include(extent(x), extent(y), afresh=True)
        self.chart.draw(marks)
        self.round.say(_("Round {number} of {count}").format(number=game.round + 1, count=ROUNDS))
        self.truth.say(f"r = {format_number(r)}" if game.is_revealed else "")
        self.listing.display(game.listing() if game.guesses else None)
        self.guess.setReadOnly(game.is_revealed)
        onward = _("Start again") if game.is_over else _("Next round")
        self.go.setText(onward if game.is_revealed else _("Check"))
