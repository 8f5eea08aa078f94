"""Runs the bar that offers columns for y and x, shown while neither is evident (a toss-up)."""

from collections.abc import Sequence

from PySide6.QtCore import QObject

from gui.controllers.classroom import Classroom
from gui.controllers.session import Session
from gui.controllers.window.model_choice import ModelChoice
from gui.views.widgets.offer_bar import OfferBar
from gui.views.window.toss_up_bar import TossUpBar
from model.document.terms import Term
from model.kinds.registry import kind_called
from model.kinds.switching import can_be_x, can_be_y
from model.support.i18n import N_
from model.table.roles import Role


class TossUpController(QObject):
    def __init__(
        self,
        session: Session,
        classroom: Classroom,
        choice: ModelChoice,
        bar: TossUpBar,
        questions: Sequence[OfferBar],
    ) -> None:
        super().__init__(bar)
        self._session, self._classroom, self._choice = session, classroom, choice
        self._bar, self._questions = bar, questions
        self._dismissed = False
        self._in_use = False
        """Whether a column was clicked. The bar then stays open, so that more xs can follow."""
        session.replaced.connect(self._start_over)
        for signal in session.committed, classroom.changed, *(each.toggled for each in questions):
            signal.connect(self._refresh)
        bar.for_y.chosen.connect(self._choose_y)
        bar.for_x.chosen.connect(self._choose_x)
        bar.confirm.clicked.connect(self._confirm)
        bar.dismiss.clicked.connect(self._dismiss)
        self._refresh()

    def _start_over(self) -> None:
        self._dismissed = self._in_use = False

    def _refresh(self) -> None:
        document, bar = self._session.document, self._bar
        wanted = (document.toss_up or self._in_use) and not self._dismissed
        unasked = all(question.isHidden() for question in self._questions)
        shown = wanted and unasked and not self._classroom.board.locks_columns
        if shown:
            table, spec, kind = document.table, document.spec, kind_called(document.spec.kind)
            columns = [
                c for c in table.columns if c.role is not Role.IDENTIFIER or c.key in spec.columns
            ]
            # Labels as y would change the kind of model, and the other chips would vanish.
            ys = [
                (c.key, c.name)
                for c in columns
                if (kind.takes_labels or not c.is_text) and can_be_y(spec, table, c)
            ]
            bar.for_y.display(ys, spec.y.columns if spec.y else ())
            xs = [(c.key, c.name) for c in columns if can_be_x(kind, c)]
            bar.for_x.display(xs, spec.predictors)
            bar.say_guessed(document.guessed)
            bar.chain_tabs()
        bar.setVisible(shown)

    def _choose_y(self, key: int) -> None:
        self._in_use = True
        self._choice.choose_y(Term.of(key))
        self._refresh()  # A click that changes nothing has still toggled its chip.

    def _choose_x(self, key: int) -> None:
        document, self._in_use = self._session.document, True
        if key not in document.spec.predictors:
            self._choice.tick_x(key)
        elif "x" in document.guessed:
            self._choice.choose_x(key)
        else:
            self._choice.remove(key)
        self._refresh()

    def _confirm(self) -> None:
        self._in_use = False
        self._session.apply(N_("Confirm y and x"), lambda document: document.confirming("y", "x"))
        self._refresh()

    def _dismiss(self) -> None:
        self._dismissed = True
        self._refresh()
