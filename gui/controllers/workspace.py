"""Connects one screen to the session, and keeps its title, messages and progress current."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from gui.controllers.classroom import Classroom
from gui.controllers.clipboard import Clipboard
from gui.controllers.exports import Exports
from gui.controllers.files import Files
from gui.controllers.gestures import Gestures
from gui.controllers.header import HeaderController
from gui.controllers.lessons import LessonController
from gui.controllers.model_choice import ModelChoice
from gui.controllers.pages.context import Context
from gui.controllers.pages.switcher import PageSwitcher
from gui.controllers.plot import PlotController
from gui.controllers.session import Session
from gui.controllers.table import TableController
from gui.views.screen import Screen

PROGRESS_MS = 150


class Workspace(QObject):
    def __init__(
        self, screen: Screen, session: Session, files: Files, exports: Exports, classroom: Classroom
    ) -> None:
        super().__init__(screen)
        self.screen, self._session = screen, session
        self.table, self.plot = (
            TableController(session, screen.table),
            PlotController(session, screen.plot),
        )
        self.clipboard = Clipboard(session, self.table, files.open_text)
        context = Context(session, classroom, self.plot, Gestures(session, self.plot), exports)
        self.pages = PageSwitcher(context, screen.panel)
        ModelChoice(session, screen.model_bar)
        HeaderController(session, screen.panel.header, self.plot)
        LessonController(session, classroom, screen.lesson_bar)
        self._offered: Callable[[], None] | None = None
        self._progress = QTimer(self, interval=PROGRESS_MS)
        self._progress.timeout.connect(self._show_progress)
        session.tasks.changed.connect(self._follow_tasks)
        session.settling.connect(screen.finish_typing)
        session.refused.connect(self.tell)
        session.replaced.connect(self._show_source)
        session.committed.connect(self._dismiss_refusal)
        files.told.connect(self.tell)
        exports.finished.connect(screen.status.say)
        screen.notice.acted.connect(self._act)
        screen.status.cancel.clicked.connect(session.tasks.cancel_shown)
        screen.status.reread.clicked.connect(files.reread)
        screen.panel.header.changes.acted.connect(self.table.restore)
        screen.table.menu_requested.connect(screen.menus.table_menu.popup)
        self._show_source()

    def tell(self, text: str, action: str = "", act: Callable[[], None] | None = None) -> None:
        if text:
            self._offered = act
            self.screen.notice.say(text, action)

    def _act(self) -> None:
        self.screen.notice.hide()
        if self._offered:
            self._offered()

    def _dismiss_refusal(self) -> None:
        self.screen.notice.hide()

    def _show_source(self) -> None:
        work = self._session.work
        self.screen.status.say(work.document.source.summary if work.document.source else "")
        self.screen.status.reread.setVisible(work.reread is not None)

    def _follow_tasks(self) -> None:
        """Progress appears only for work that is still running at the first tick."""
        if self._session.tasks.shown is None:
            self._show_progress()
        elif not self._progress.isActive():
            self._progress.start()

    def _show_progress(self) -> None:
        if task := self._session.tasks.shown:
            self.screen.status.display_task(task.title, task.share, task.stopped is not None)
        elif self._progress.isActive():
            self._progress.stop()
            self.screen.status.display_task(None)
