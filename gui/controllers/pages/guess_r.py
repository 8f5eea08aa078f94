"""Runs the game of guessing the correlation, which never reads or changes the document."""

from dataclasses import replace

from PySide6.QtCore import QObject

from gui.controllers.classroom import new_seed
from gui.controllers.pages.context import Context
from gui.controllers.plot.plot import Overlay
from gui.controllers.refresher import Refresher
from gui.views.pages.guess_r import GuessRPage
from model.document.numbers import require_number
from model.refusal import Refusal
from model.support.i18n import _
from model.teaching.guess_r import Guessing


class GuessRController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = GuessRPage()
        super().__init__(page)
        self._session, self._classroom, self._plot = context[:3]
        self._fresh = Guessing(new_seed())
        refresher = Refresher(
            self._session, page.box, lambda _analysis: self._game, self._display, needs_fit=False
        )
        self._classroom.changed.connect(refresher.refresh)
        page.go.clicked.connect(self._go_on)
        page.guess.returnPressed.connect(self._go_on)

    @property
    def _game(self) -> Guessing:
        return self._classroom.board.guessing or self._fresh

    def _display(self, game: Guessing) -> None:
        self.page.display(game)
        title = _("Guess the correlation")
        self._plot.set_overlay(Overlay(lambda _frame: (), hides_fit=True, caption=lambda _d: title))

    def _go_on(self) -> None:
        game, self._fresh = self._game, Guessing(new_seed())
        if game.is_revealed:
            self.page.guess.clear()
            game = Guessing(new_seed()) if game.is_over else replace(game, round=game.round + 1)
        else:
            try:
                game = game.guessed(require_number(self.page.guess.text(), ","))
            except Refusal as refusal:
                self._session.refused.emit(str(refusal))
        self._classroom.set(guessing=game)
        self.page.guess.setFocus()
