"""Runs Nature's game: the student draws data from a hidden function, fits them and is scored."""

from functools import partial

from PySide6.QtCore import QObject

from gui.controllers.classroom import new_seed
from gui.controllers.pages.context import Context
from gui.controllers.plot.plot import Overlay
from gui.controllers.refresher import Refresher
from gui.views.pages.game import DRAWS, GamePage
from gui.views.plot.fit_marks import grid_over
from gui.views.plot.marks import Frame, Mark
from gui.views.plot.truth_marks import truth_marks
from model.analysis.analysis import Analysis
from model.document.numbers import require_number
from model.presentation.listing import Listing
from model.refusal import Refusal
from model.support.i18n import N_, _
from model.teaching.game import Game, Round, guidance, score_listing


class GameController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = GamePage()
        super().__init__(page)
        self._session, self._classroom, self._plot = context[:3]
        self._game: Game | None = None
        refresher = Refresher(self._session, page.box, self._score, self._display, needs_fit=False)
        self._classroom.changed.connect(refresher.refresh)
        formula, noise = self._classroom.own_function
        page.formula.setText(formula)
        page.noise.setText(noise)
        page.start.clicked.connect(self._start)
        page.begin.clicked.connect(self._start)
        page.score.clicked.connect(lambda: self._classroom.set(scored=True))
        page.reveal.clicked.connect(lambda: self._classroom.set(scored=True, truth_shown=True))
        for button, count in zip(page.draws, DRAWS, strict=True):
            button.clicked.connect(partial(self._draw, count))

    def _score(self, analysis: Analysis) -> Listing | None:
        board = self._classroom.board
        try:
            return (
                score_listing(board.game.score(analysis)) if board.game and board.scored else None
            )
        except Refusal as refusal:
            return Listing("", notes=(str(refusal),))

    def _display(self, listing: Listing | None) -> None:
        board, analysis = self._classroom.board, self._session.single
        game = board.game if board.truth_shown else None
        if board.game and board.game is not self._game:
            self._game = board.game
            self.page.round.show_value(board.game.round)
            self.page.own.setVisible(board.game.round is None)
        self.page.begin.setVisible(board.game is None)
        self.page.play.setVisible(board.game is not None)
        brief = board.scored or bool(board.hidden)  # A lesson gives its own instructions.
        self.page.guide.say(guidance(board.game, analysis.document, brief))
        self.page.listing.display(listing)
        self.page.truth.say(game.revealed() if game else "")

        def marks(frame: Frame) -> list[Mark]:
            if game is None or analysis.axes is None:
                return []
            x = grid_over(frame)
            return truth_marks(x, game.truth_along(analysis, x))

        invitation = _("Draw observations from Nature to begin.") if board.game else ""
        self._plot.set_overlay(Overlay(marks, invitation=invitation))

    def _start(self) -> None:
        page, chosen = self.page, self.page.round.value
        try:
            if isinstance(chosen, Round):
                game = Game.of_round(chosen, new_seed())
            else:
                game = Game.hiding(
                    page.formula.text(), require_number(page.noise.text(), ","), new_seed()
                )
        except Refusal as refusal:
            self._session.refused.emit(str(refusal))
        else:
            self._classroom.own_function = page.formula.text(), page.noise.text()
            page.formula.clearFocus()  # That turns it into dots.
            self._classroom.start_game(game)

    def _draw(self, count: int) -> None:
        if game := self._classroom.board.game:
            self._session.apply(
                N_("Draw observations"), lambda document: game.draw(document, count)
            )
