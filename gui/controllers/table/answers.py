"""Turns the answers of an open question into button labels, and a click into an edit."""

from typing import Any

from gui.controllers.session import Session
from gui.controllers.table.table import TableController
from model.meaning.questions import OpenQuestion
from model.support.i18n import N_, _


class Answers:
    def __init__(self, session: Session, table: TableController) -> None:
        self._session, self._table = session, table

    def labels(self, question: OpenQuestion[Any] | None) -> list[str]:
        if question is None:
            return []
        correct = [_("Correct the cell")] if question.cell else []
        return [*(answer.label for answer in question.answers), *correct]

    def give(self, question: OpenQuestion[Any], index: int) -> None:
        """Apply the answer at this index of `labels`, or start editing the cell in question."""
        if index < len(question.answers):
            rows = len(self._session.document.table)
            self._session.apply(N_("Answer a question"), question.answers[index].apply, rows)
        elif question.cell:
            self._table.edit_cell(*question.cell)
