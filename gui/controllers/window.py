"""One window and the work in it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import delete

from gui import preferences
from gui.controllers.classroom import Classroom
from gui.controllers.commands import Commands
from gui.controllers.exports import Exports
from gui.controllers.files import Files
from gui.controllers.recovery import Autosave, Slot
from gui.controllers.session import Session, Work
from gui.controllers.workspace import Workspace
from gui.views.main_window import MainWindow
from gui.views.screen import Screen

if TYPE_CHECKING:
    from gui.application import Application


class WindowController(QObject):
    closed = Signal(object)

    def __init__(self, application: Application, work: Work, slot: Slot | None = None) -> None:
        super().__init__(application)
        self.application, self.view, self.session = application, MainWindow(), Session(work, self)
        self.files = Files(self.session, self.view)
        self._autosaves = (
            Autosave(self.session, lambda: self.session.own_work, slot),
            Autosave(self.session, self._saved_lesson),
        )
        self.files.saved.connect(self.autosave)
        self.exports = Exports(self.session, lambda: self.workspace.screen.plot)
        self.classroom = Classroom(self.session, self.files.may_leave_lesson)
        self.view.may_close = self.files.may_drop_work
        self.view.closed.connect(self._close)
        self.view.file_dropped.connect(self.files.open)
        self.view.escape_pressed.connect(self._escape)
        for signal in self.session.replaced, self.session.undo_group.cleanChanged, self.files.saved:
            signal.connect(self._show_title)
        self.view.restoreGeometry(preferences.layout("window"))
        self.view.setWindowState(self.view.windowState() & ~Qt.WindowState.WindowFullScreen)
        self.workspace: Workspace
        self._build()
        self.view.show()

    def _saved_lesson(self) -> Work | None:
        """A lesson's work is worth keeping once the user has made it a project."""
        work = self.session.work
        return work if self.session.set_aside and work.project_path else None

    def autosave(self) -> None:
        for autosave in self._autosaves:
            autosave.update_copy()

    def _build(self) -> None:
        screen = Screen()
        self._layout_name = "presentation_panes" if self.application.presenting else "panes"
        screen.panes_chosen = screen.splitter.restoreState(preferences.layout(self._layout_name))
        self.workspace = Workspace(screen, self.session, self.files, self.exports, self.classroom)
        Commands(self)
        self.view.setMenuBar(screen.menu_bar)
        self.view.setCentralWidget(screen)
        screen.plot.setFocus()
        self._show_title()

    def _dismantle(self) -> None:
        screen = self.workspace.screen
        if screen.panes_chosen:
            preferences.remember(self._layout_name, screen.splitter.saveState())
        screen.finish_typing()
        screen.hide()
        delete(screen)

    def rebuild(self) -> None:
        """Keeps the work, its history and the lesson; only the views are new."""
        self._dismantle()
        self.session.forget_wording()
        self._build()

    def _show_title(self) -> None:
        work = self.session.work
        self.view.setWindowTitle(f"{work.name}{' *' if work.unsaved else ''} – Slopewise")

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
