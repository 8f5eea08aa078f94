"""Passes a window's homework commands to the controllers that set, answer and mark homework."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject

from gui.controllers.classroom import Classroom
from gui.controllers.files.files import Files
from gui.controllers.files.saving import FileVersion
from gui.controllers.homework import drafts
from gui.controllers.homework.answering import Answering
from gui.controllers.homework.marking import Marking
from gui.controllers.homework.setting import HomeworkSetting
from gui.controllers.session import Session
from gui.controllers.window.host import Host
from gui.views.window.main_window import MainWindow
from model.support.atomic import same_file, written_at
from model.support.i18n import _
from model.teaching.homework import files
from model.teaching.homework.assignment import Assignment, Attempt


class HomeworkWindow(Protocol):
    application: Host
    view: MainWindow
    session: Session
    files: Files
    classroom: Classroom

    @property
    def is_unused(self) -> bool: ...


class Homework(QObject):
    def __init__(self, window: HomeworkWindow, open_elsewhere: Callable[[Path], None]) -> None:
        super().__init__(window.session)
        self._window, self._open_elsewhere = window, open_elsewhere
        self.answering = Answering(window.session, window.view, window.files, window.classroom)
        self.marking = Marking(window.session, window.view, window.application.origins)
        self.setting = HomeworkSetting(window.session, window.view, window.files, self.marking)

    @property
    def is_busy(self) -> bool:
        opening = any(map(self._window.session.tasks.of, (self, self.setting)))
        return opening or self.answering.is_busy or self.setting.is_busy

    def show(self, path: Path) -> bool:
        """Whether this window has the homework file open. For a teacher's copy, show its editor."""
        from gui.views.homework.editor import Editor

        if not (self.setting.is_on_show and same_file(path, self.setting.path)):
            return same_file(path, self.answering.path)
        if not any(editor.isVisible() for editor in self._window.view.findChildren(Editor)):
            self.setting.edit()
        return True

    def open(self, path: Path) -> None:
        """Open a homework file in an unused window, so that it replaces nobody's work."""
        if not self._window.is_unused:
            self._open_elsewhere(path)
            return

        if path.parent == drafts.teachers_folder().absolute():
            self.setting.recover(path)
            return

        version = FileVersion(path, written_at(path))

        def arrived(loaded: Assignment | Attempt) -> None:
            if isinstance(loaded, Attempt):
                self.answering.reopen(version, loaded)
            elif loaded.rules:
                self.setting.reopen(version, loaded)
            else:
                self.answering.sign_in(path, loaded)

        title = _("Opening “{name}”…").format(name=path.name)
        self._window.session.tasks.start(title, lambda: files.load(path), arrived, owner=self)

    def mark(self) -> None:
        """Ask for a folder of hand-ins, and mark them."""
        self.marking.choose_and_mark(self.setting.path if self.setting.is_on_show else None)

    def save(self, otherwise: Callable[[], None], elsewhere: bool = False) -> None:
        """Save the hand-in if a student is answering, and else call `otherwise`."""
        if self.answering.is_on_show:
            self.answering.save(elsewhere)
        else:
            otherwise()

    def may_close(self) -> bool:
        return self.answering.may_close() and self.setting.may_close()
