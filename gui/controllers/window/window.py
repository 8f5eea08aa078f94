"""One window: joins its session, files and views, and rebuilds or closes them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import delete

from gui.controllers.classroom import Classroom
from gui.controllers.files.exports import Exports
from gui.controllers.files.files import Files
from gui.controllers.files.recovery import Autosave, Slot
from gui.controllers.session import OpenDocument, Session
from gui.controllers.tasks import Queue
from gui.controllers.window.actions import Actions
from gui.controllers.window.host import Host
from gui.controllers.window.panes import PanesController
from gui.support import preferences
from gui.views.window.main_window import MainWindow
from gui.views.window.panes import Panes
from model.support.lazy import lazy

if TYPE_CHECKING:
    from gui.controllers.homework.homework import Homework
    from gui.controllers.lesson_making.maker import LessonMaker


class WindowController(QObject):
    closed = Signal(object)

    def __init__(
        self, application: Host, open_document: OpenDocument, slot: Slot | None = None
    ) -> None:
        super().__init__()
        self.application, self.view, self.session = (
            application,
            MainWindow(),
            Session(open_document, self),
        )
        self.files = Files(self.session, self.view, application.origins)
        self.session.settling.connect(self.view.finish_typing)
        self._autosaves = (
            Autosave(self.session, lambda: self.session.own_work, slot),
            Autosave(self.session, self._lesson_work),
        )
        self.files.saved.connect(self.autosave)
        self.exports = Exports(
            self.session, lambda: self.panes_controller.panes.centre.pictures, application.origins
        )
        self.exports.refused.connect(self.files.told)
        self.classroom = Classroom(self.session, self.files.may_leave_lesson)
        self.files.homework_chosen.connect(lambda path: self.homework.open(path))
        self.files.lesson_chosen.connect(lambda path: self.lesson_maker.open(path))
        self.view.may_close = self._may_close
        self.view.closed.connect(self._close)
        self.view.escape_pressed.connect(self._escape)
        for signal in self.session.replaced, self.session.undo_group.cleanChanged, self.files.saved:
            signal.connect(self._show_title)
        self.view.restoreGeometry(preferences.layout("window"))
        self.view.setWindowState(self.view.windowState() & ~Qt.WindowState.WindowFullScreen)
        self.panes_controller: PanesController
        self._build()
        self.view.show()

    @lazy
    def homework(self) -> Homework:
        from gui.controllers.homework.homework import Homework

        return Homework(self, self.application.open)

    @lazy
    def lesson_maker(self) -> LessonMaker:
        from gui.controllers.lesson_making.maker import LessonMaker

        return LessonMaker(self.session, self.view, self.files, self.classroom)

    def _lesson_work(self) -> OpenDocument | None:
        """The open document of the lesson or game that has the window, if there is one."""
        return self.session.current if self.session.suspended else None

    @property
    def is_unused(self) -> bool:
        """Whether the window shows only an untouched example, so that a file may replace it."""
        untouched = self.session.current.is_untouched_example
        return untouched and not (self.files.is_opening or self.homework.is_busy)

    def autosave(self) -> None:
        for autosave in self._autosaves:
            autosave.update_copy()

    def secure(self) -> None:
        """Write the recovery copies and finish the saves now, since the process is about to end."""
        self.session.settling.emit()
        self.autosave()
        self.session.tasks.flush()

    def _build(self) -> None:
        panes = Panes()
        self._layout_name = "presentation_panes" if self.application.presenting else "panes"
        panes.panes_chosen = panes.splitter.restoreState(preferences.layout(self._layout_name))
        self.panes_controller = PanesController(
            panes, self.session, self.files, self.exports, self.classroom
        )
        Actions(self)
        self.view.setMenuBar(panes.menu_bar)
        self.view.setCentralWidget(panes)
        self.session.tasks.changed.emit()  # The new status line must offer Cancel too.
        panes.plot.setFocus()
        self._show_title()

    def _dismantle(self) -> None:
        panes = self.panes_controller.panes
        if panes.panes_chosen:
            preferences.remember(self._layout_name, panes.splitter.saveState())
        self.session.settling.emit()
        panes.hide()
        delete(panes)

    def rebuild(self) -> None:
        """Recreate the views for a new language or theme, keeping the session and the lesson."""
        self._dismantle()
        self.session.retranslate()
        self._build()
        self.homework.answering.rebuild()

    def _show_title(self) -> None:
        current = self.session.current
        self.view.setWindowTitle(f"{current.name}{' *' if current.unsaved else ''} – Slopewise")

    def toggle_presentation(self) -> None:
        presenting, others = (
            not self.application.presenting,
            self.view.windowState() & ~Qt.WindowState.WindowFullScreen,
        )
        self.view.setWindowState(others | Qt.WindowState.WindowFullScreen if presenting else others)
        self.application.present(presenting)

    def _escape(self) -> None:
        if self.session.tasks.shown:
            self.session.tasks.cancel_shown()
        elif self.application.presenting:
            self.toggle_presentation()

    def _may_close(self) -> bool:
        self.session.tasks.abandon(self.files)
        exported = self.session.tasks.wait(queues=(Queue.EXPORTS,))
        may_close = exported and self.homework.may_close() and self.lesson_maker.may_drop()
        return may_close and self.files.may_drop_work()

    def _close(self) -> None:
        preferences.remember("window", self.view.saveGeometry())
        self._dismantle()
        self.session.tasks.shut_down()
        for autosave in self._autosaves:
            autosave.close()
        for history in self.session.undo_group.stacks():
            history.blockSignals(True)
            history.clear()
        self.view.deleteLater()
        self.deleteLater()
        self.closed.emit(self)
