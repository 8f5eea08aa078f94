"""The state of the teaching pages. It outlives them, so a change of language loses nothing."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from gui.controllers.session import OpenDocument, Session
from model.analysis.analysis import Analysis
from model.analysis.holdout import Loss
from model.document.document import Document, View
from model.support.arrays import Floats
from model.teaching.descent import Descent, Method
from model.teaching.game import Game
from model.teaching.lessons import Lesson, Situation
from model.teaching.sampling import Sampling
from model.teaching.your_line import first_guess


@dataclass(frozen=True)
class Board:
    descent: Descent | None = None
    """Its last weights are the student's own line."""
    method: Method = Method()
    reveal_best: bool = False
    show_absolute: bool = False
    worked_stage: int | None = 0
    """Of Show the work; None is all of them."""
    loss: Loss = Loss.SQUARED
    folds: int = 5
    game: Game | None = None
    scored: bool = False
    truth_shown: bool = False
    sampling: Sampling = field(default_factory=Sampling)
    lesson: Lesson | None = None
    step: int = 0
    hidden: frozenset[str] = frozenset()
    """The parts of the window, and the figures, that a lesson keeps out of sight."""


class Classroom(QObject):
    changed = Signal()

    def __init__(self, session: Session, may_leave: Callable[[], bool]) -> None:
        """`may_leave` asks about a game's sample, or a lesson that was saved as a project."""
        super().__init__(session)
        self._session, self._may_leave = session, may_leave
        self.board = Board()
        self.own_function = "", "1"
        """With its noise, as the teacher typed them. It lasts from one game to the next."""
        self._spec = session.document.spec
        session.replaced.connect(self._wipe)
        session.committed.connect(self._follow_model)

    def _wipe(self) -> None:
        self.board, self._spec = Board(), self._session.document.spec
        self.changed.emit()

    def _follow_model(self) -> None:
        if self._session.document.spec != self._spec:
            self._spec = self._session.document.spec
            self.set(descent=None)

    def set(self, **changes: Any) -> None:
        self.board = replace(self.board, **changes)
        self.changed.emit()

    def descent(self, analysis: Analysis) -> Descent:
        """The first guess stays put when the data move, as a line that was placed would."""
        descent = self.board.descent
        if descent is None or len(descent.weights) != len(analysis.least_squares.beta):
            descent = Descent.starting_at(first_guess(analysis))
            self.board = replace(self.board, descent=descent)
        return descent

    def place_line(self, weights: Floats) -> None:
        self.set(descent=Descent.starting_at(weights))

    def situation(self) -> Situation:
        board = self.board
        return Situation(
            self._session.analysis, board.descent, board.method, board.folds, board.game
        )

    def _take_over(self, work: OpenDocument, **changes: Any) -> None:
        if self._may_leave():
            self._session.open(work, aside=True)
            self.set(**changes)

    def start_lesson(self, lesson: Lesson) -> None:
        document, game = lesson.start(new_seed())
        work = OpenDocument(document, View(tab=lesson.steps[0].tab or "fit"), scratch=True)
        self._take_over(work, lesson=lesson, game=game)

    def start_game(self, game: Game) -> None:
        if self.board.game:  # Whoever asks for the next round is done with this one's sample.
            self._session.work.scratch = True
        self._take_over(OpenDocument(game.start(), View(tab="game")), game=game)

    def start_made_data(self, document: Document, tab: str) -> None:
        self._take_over(OpenDocument(document, View(tab=tab)))

    def leave(self) -> None:
        if self._may_leave():
            self._session.resume()


def new_seed() -> int:
    return secrets.randbits(32)
