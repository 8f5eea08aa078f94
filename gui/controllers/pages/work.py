"""Feeds the worked calculation, and asks scikit-learn for a second opinion."""

from PySide6.QtCore import QObject

from gui.controllers.feed import Feed
from gui.controllers.pages.context import Context
from gui.views.pages.work import WorkPage
from model.i18n import _
from model.teaching.second_opinion import scikit_learn_sheet
from model.teaching.worked import worked_steps


class WorkController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = WorkPage()
        super().__init__(page)
        self._session = context.session
        self._checked = self._session.document
        Feed(self._session, page.box, worked_steps, page.display, needs_fit=False)
        self._session.changed.connect(self._drop_outdated_check)
        page.check.clicked.connect(self._check)

    def _drop_outdated_check(self) -> None:
        if self._session.document is not self._checked:
            self._session.tasks.abandon(self)
            self.page.peer.display(None)

    def _check(self) -> None:
        analysis, self._checked = self._session.analysis, self._session.document
        self._session.tasks.start(
            _("Asking scikit-learn…"),
            lambda: scikit_learn_sheet(analysis),
            self.page.peer.display,
            owner=self,
        )
