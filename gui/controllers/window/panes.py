"""Creates the controllers of a window's panes, and shows the session's messages and progress."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer

from gui.controllers.classroom import Classroom
from gui.controllers.files.exports import Exports
from gui.controllers.files.files import Files
from gui.controllers.files.reading import ReadingController
from gui.controllers.pages.context import Context
from gui.controllers.pages.switcher import PageSwitcher
from gui.controllers.plot.gestures import Gestures
from gui.controllers.plot.plot import PlotController
from gui.controllers.session import Session
from gui.controllers.table.clipboard import Clipboard
from gui.controllers.table.columns import ColumnController
from gui.controllers.table.shape import ShapeController
from gui.controllers.table.table import TableController
from gui.controllers.table.toss_up import TossUpController
from gui.controllers.window.header import HeaderController
from gui.controllers.window.model_choice import ModelChoice
from gui.views.window.panes import Panes
from model.support.i18n import _

PROGRESS_MS = 150
"""The interval at which the status line updates a task's progress."""


class PanesController(QObject):
    def __init__(
        self, panes: Panes, session: Session, files: Files, exports: Exports, classroom: Classroom
    ) -> None:
        super().__init__(panes)
        self.panes, self._session = panes, session
        self.table, self.plot = (
            TableController(session, panes.table),
            PlotController(session, panes.plot),
        )
        self.shape = ShapeController(session, self.table, panes.offer)
        self.clipboard = Clipboard(session, self.table, files.open_text)
        context = Context(
            session, classroom, self.plot, Gestures(session, self.plot), exports, self.table
        )
        self.pages = PageSwitcher(context, panes.panel)
        self._choice = choice = ModelChoice(session, panes.model_bar)
        self.columns = ColumnController(session, classroom, self.table, choice)
        TossUpController(
            session, classroom, choice, panes.toss_up, [panes.reading_question, panes.offer]
        )
        panes.toss_up.pairs.clicked.connect(panes.menus.actions["pairs"].trigger)
        HeaderController(session, panes.panel.header, self.plot)
        self._offered: Callable[[], None] | None = None
        self._progress = QTimer(self, interval=PROGRESS_MS)
        self._progress.timeout.connect(self._show_progress)
        self._classroom = classroom
        self._lessons: QObject | None = None
        classroom.changed.connect(self._add_lessons)
        self._add_lessons()
        classroom.changed.connect(self._hide_parts)
        panes.panel.page_shown.connect(self._hide_parts)
        self.plot.shown.connect(self._invite_edits)
        session.tasks.changed.connect(self._follow_tasks)
        session.settling.connect(panes.finish_typing)
        session.refused.connect(self.tell)
        session.fit_cancelled.connect(self._offer_to_fit)
        session.committed.connect(self._dismiss_refusal)
        files.told.connect(self.tell)
        self.table.told.connect(self.tell)
        exports.finished.connect(panes.status.say)
        panes.model_bar.example_chosen.connect(files.open_example)
        panes.notice.acted.connect(self._act)
        panes.status.cancel.clicked.connect(session.tasks.cancel_shown)
        panes.status.reread.clicked.connect(files.reread)
        panes.panel.header.changes.acted.connect(self.table.restore)
        panes.table.menu_requested.connect(panes.menus.table_menu.popup)
        self.reading = ReadingController(session, panes, self.tell)
        self._hide_parts()

    def show_pairs(self) -> None:
        from gui.controllers.plot.pairs import show_pairs

        show_pairs(self._session, self._choice, self.panes)

    def _add_lessons(self) -> None:
        """Create the lesson bar's controller when a lesson, game or made-up data first needs it."""
        if self._lessons is None and self._session.suspended:
            from gui.controllers.window.lessons import LessonController

            bar, pictures = self.panes.lesson_bar, self.panes.before_after
            self._lessons = LessonController(self._session, self._classroom, bar, pictures)

    def _hide_parts(self) -> None:
        board, shown = self._classroom.board, self.pages.current
        self.panes.hide_parts(board.hidden | (shown.page.hides if shown else frozenset()))
        self._invite_edits()

    def _invite_edits(self) -> None:
        board = self._classroom.board
        has_points = self.plot.points is not None and len(self._session.document.table) > 0
        self.panes.invite_edits(has_points and not (board.game or board.hidden))

    def tell(self, text: str, action: str = "", act: Callable[[], None] | None = None) -> None:
        """Show a message above the panes, with a button labelled `action` that calls `act`."""
        if text:
            self._offered = act
            self.panes.notice.say(text, action)

    def _offer_to_fit(self) -> None:
        self.tell(_("The fit was cancelled."), _("Fit again"), self._session.fit_again)

    def _act(self) -> None:
        self.panes.notice.hide()
        if self._offered:
            self._offered()

    def _dismiss_refusal(self) -> None:
        self.panes.notice.hide()

    def _follow_tasks(self) -> None:
        """Start or stop the progress display. A task that ends within one tick never shows."""
        if self._session.tasks.shown is None:
            self._show_progress()
        elif not self._progress.isActive():
            self._progress.start()

    def _show_progress(self) -> None:
        if task := self._session.tasks.shown:
            self.panes.status.display_task(task.title, task.share, task.stopped is not None)
        elif self._progress.isActive():
            self._progress.stop()
            self.panes.status.display_task(None)
