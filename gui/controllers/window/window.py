"""One window and the work in it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import delete

from gui.controllers.classroom import Classroom
from gui.controllers.files.exports import Exports
from gui.controllers.files.files import Files
from gui.controllers.files.recovery import Autosave, Slot
from gui.controllers.session import OpenDocument, Session
from gui.controllers.window.actions import Actions
from gui.controllers.window.panes import PanesController
from gui.support import preferences
from gui.views.window.main_window import MainWindow
from gui.views.window.panes import Panes

if TYPE_CHECKING:
    from gui.application import Application


class WindowController(QObject):
    closed = Signal(object)

    def __init__(
        self, application: Application, work: OpenDocument, slot: Slot | None = None
    ) -> None:
        super().__init__(application)
        self.application, self.view, self.session = application, MainWindow(), Session(work, self)
        self.files = Files(self.session, self.view)
        self._autosaves = (
            Autosave(self.session, lambda: self.session.own_work, slot),
            Autosave(self.session, self._saved_lesson),
        )
        self.files.saved.connect(self.autosave)
        self.exports = Exports(self.session, lambda: self.panes_controller.panes.plot)
        self.classroom = Classroom(self.session, self.files.may_leave_lesson)
        self.view.may_close = self.files.may_drop_work
        self.view.closed.connect(self._close)
        self.view.file_dropped.connect(self.files.open)
        self.view.escape_pressed.connect(self._escape)
        for signal in self.session.replaced, self.session.undo_group.cleanChanged, self.files.saved:
            signal.connect(self._show_title)
        self.view.restoreGeometry(preferences.layout("window"))
        self.view.setWindowState(self.view.windowState() & ~Qt.WindowState.WindowFullScreen)
        self.panes_controller: PanesController
        self._build()
        self.view.show()

    def _saved_lesson(self) -> OpenDocument | None:
        """A lesson's work is worth keeping once the user has made it a project."""
        work = self.session.work
        return work if self.session.set_aside and work.project_path else None

    def autosave(self) -> None:
        for autosave in self._autosaves:
            autosave.update_copy()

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
        panes.plot.setFocus()
        self._show_title()

    def _dismantle(self) -> None:
        panes = self.panes_controller.panes
        if panes.panes_chosen:
            preferences.remember(self._layout_name, panes.splitter.saveState())
        panes.finish_typing()
        panes.hide()
        delete(panes)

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
