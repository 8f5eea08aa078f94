"""The state of the teaching pages, kept outside them so that a change of language loses nothing.

Every window has a classroom, so the teaching code is imported lazily to keep the launch fast.
"""

from __future__ import annotations

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, Signal

from gui.controllers.session import OpenDocument, Session
from model.analysis.analysis import Analysis
from model.analysis.holdout import Loss
from model.document.document import Document
from model.document.recipe import Recipe
from model.document.view import View
from model.files.examples import example
from model.stats.resampling import Resampling
from model.support.arrays import Floats
from model.support.i18n import language
from model.teaching.descent_method import Method, usual_method
from model.teaching.sampling_settings import Sampling

if TYPE_CHECKING:
    from gui.controllers.lesson_run import LessonRun
    from model.teaching.descent import Descent
    from model.teaching.game import Game
    from model.teaching.guess_r import Guessing
    from model.teaching.lessons.judging import Reply
    from model.teaching.lessons.quantities import Situation
    from model.teaching.lessons.schema import Lesson


@dataclass(frozen=True)
class Board:
    """The immutable state of all the teaching pages, and of the lesson or game under way."""

    descent: Descent | None = None
    """The gradient descent so far. Its last coefficients are also the student's own line."""
    method: Method = field(default_factory=Method)
    """The settings of gradient descent."""
    reveal_best: bool = False
    """Whether “Your line” shows the least-squares line."""
    show_absolute: bool = False
    """Whether “Your line” shows the least-absolute-deviations line."""
    squares: bool | None = None
    """Whether “Your line” draws its squares. None leaves it to the number of rows."""
    deviations: bool = False
    """Whether “Show the work” uses the table of deviations, where the model allows it."""
    guessing: Guessing | None = None
    """The game of guessing the correlation."""
    worked_stage: int | None = 0
    """The stage that “Show the work” displays, from 0. None displays all of them."""
    loss: Loss = Loss.SQUARED
    folds: int = 5
    """The number of folds for cross-validation, whose models are scored by `loss`."""
    game: Game | None = None
    """Nature's game, in which the student fits data drawn from a hidden function."""
    scored: bool = False
    """Whether the student has asked for their score in Nature's game."""
    truth_shown: bool = False
    """Whether the hidden function of Nature's game has been revealed."""
    sampling: Sampling = field(default_factory=Sampling)
    resampling: Resampling = field(default_factory=Resampling)
    play: LessonRun | None = None
    """The lesson under way."""
    hidden: frozenset[str] = frozenset()
    """The names of the window's parts and results that a lesson or homework hides."""

    @property
    def locks_columns(self) -> bool:
        """Whether a lesson keeps the choice of y or x from the student."""
        return not self.hidden.isdisjoint({"toolbar", "model.y", "model.x"})

    @property
    def lesson(self) -> Lesson | None:
        return self.play.lesson if self.play else None


class Classroom(QObject):
    """Holds a window's `Board`, and starts and leaves lessons, games and made-up data."""

    changed = Signal()

    def __init__(self, session: Session, may_leave: Callable[[], bool]) -> None:
        """`may_leave` offers to save the current lesson or made-up data. It is False on Cancel."""
        super().__init__(session)
        self._session, self._may_leave = session, may_leave
        self.board = Board(method=usual_method(session.analysis))
        self._coming: Board | None = None
        """The state for the document that is being opened, so that nothing hidden flashes up."""
        self.draft: tuple[LessonRun, Reply] | None = None
        """An answer that has not been checked yet, and the step that it is for."""
        self.own_function = "", "1"
        """The function and noise that the teacher typed for Nature's game, kept between games."""
        self._spec, self._language = session.document.spec, language()
        session.replaced.connect(self._wipe)
        session.committed.connect(self._follow_model)
        session.committed.connect(self._follow_language)

    def _wipe(self) -> None:
        blank = Board(method=usual_method(self._session.analysis))
        self.board, self._coming = self._coming or blank, None
        self._spec = self._session.document.spec
        self.changed.emit()

    def _follow_model(self) -> None:
        if self._session.document.spec != self._spec:
            was, self._spec = self._spec, self._session.document.spec
            usual = usual_method(self._session.analysis)
            self.set(
                descent=None, method=self.board.method if was.kind == self._spec.kind else usual
            )

    def _follow_language(self) -> None:
        """Reopen an unedited lesson step in the new language, since its text names the columns."""
        was, self._language = self._language, language()
        play, current = self.board.play, self._session.current
        if was != self._language and play and current.is_untouched:
            self._coming = self.board
            self._session.open(replace(play.scene()[0], view=current.view), aside=True)

    def set(self, **changes: Any) -> None:
        """Replace fields of the board, and emit `changed`."""
        self.board = replace(self.board, **changes)
        self.changed.emit()

    def descent(self, analysis: Analysis) -> Descent:
        """The gradient descent so far. If there is none, start one at a first guess and keep it."""
        from model.teaching.descent import Descent
        from model.teaching.your_line import first_guess

        descent = self.board.descent
        if descent is None or len(descent.coefficients) != len(analysis.fit.coefficients):
            descent = Descent.starting_at(first_guess(analysis))
            self.board = replace(self.board, descent=descent)
        return descent

    def place_line(self, coefficients: Floats) -> None:
        """Set the student's line to these coefficients, and restart the descent from them."""
        from model.teaching.descent import Descent

        self.set(descent=Descent.starting_at(coefficients))

    def situation(self) -> Situation:
        """The student's current work, on which a lesson's step is judged."""
        from model.teaching.lessons.quantities import Situation

        board = self.board
        return Situation(
            self._session.analysis, board.descent, board.method, board.folds, board.game
        )

    def _take_over(self, open_document: OpenDocument, **changes: Any) -> None:
        if self._may_leave():
            self._session.open(open_document, aside=True)
            self.set(**changes)

    def start_lesson(self, lesson: Lesson) -> None:
        from gui.controllers.lesson_run import LessonRun

        self._stage(LessonRun.resuming(lesson))

    def _stage(self, play: LessonRun) -> None:
        if self._may_leave():
            open_document, self._coming = play.scene()
            self._session.open(open_document, aside=True)

    def go_to_step(self, number: int) -> None:
        assert self.board.play is not None
        play = self.board.play.at_step(number)
        if play.step and not play.step.continues:
            self._stage(play)
        else:
            self.set(play=play)
            if play.step and play.step.tab:
                self._session.set_view(tab=play.step.tab)
        if self.board.play is play:
            play.keep_progress()

    def finish_step(self, reply: Reply) -> None:
        play = self.board.play
        assert play is not None
        assert play.step is not None
        solved = play.solved_by(reply)
        solved.keep_progress()
        if play.step.then:
            self._stage(solved)
        else:
            self.set(play=solved)

    def start_game(self, game: Game) -> None:
        self._take_over(OpenDocument(game.start(), View(tab="game"), scratch=True), game=game)

    def start_made_data(self, document: Document, tab: str) -> None:
        self._take_over(OpenDocument(document, View(tab=tab)))

    def make_data(self, tab: str) -> None:
        """Open a new sample from a straight line, on the page `tab`."""
        from model.teaching.made_data import made

        self.start_made_data(made(Recipe(seed=new_seed())), tab)

    def supply_data(self, tab: str) -> None:
        """Start the game or the made-up data that the page `tab` needs, unless in a lesson."""
        if self.board.play:
            return
        if tab == "game" and self.board.game is None:
            from model.teaching.game import ROUNDS, Game

            self.start_game(Game.of_round(ROUNDS[0], new_seed()))
        elif tab in ("make_data", "sample_again"):
            from model.teaching.made_data import recipe_of

            if recipe_of(self._session.document) is None:
                self.make_data(tab)

    def lend_example(self, name: str) -> None:
        """Open an example on the current page, suspending the user's own work."""
        self.start_made_data(example(name).document(), self._session.current.view.tab)

    def leave(self) -> None:
        """End the lesson, game or made-up data, and return to the user's own work."""
        if self._may_leave():
            self._session.resume()


def new_seed() -> int:
    return secrets.randbits(32)
