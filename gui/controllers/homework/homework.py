"""All that a window does with homework."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from PySide6.QtCore import QObject

from gui.controllers.files.files import Files
from gui.controllers.homework import drafts
from gui.controllers.homework.answering import Answering
from gui.controllers.homework.marking import Marking
from gui.controllers.homework.setting import Setting
from gui.controllers.session import Session
from gui.controllers.window.host import Host
from gui.views.window.main_window import MainWindow
from model.support.i18n import _
from model.teaching.homework import files
from model.teaching.homework.assignment import Assignment, Attempt


class Window(Protocol):
    application: Host
    view: MainWindow
    session: Session
    files: Files

    @property
    def is_unused(self) -> bool: ...


class Homework(QObject):
    def __init__(self, window: Window, open_elsewhere: Callable[[Path], None]) -> None:
        super().__init__(window.session)
        self._window, self._open_elsewhere = window, open_elsewhere
        self.answering = Answering(window.session, window.view, window.files)
        self.marking = Marking(window.session, window.view, window.application.origins)
        self.setting = Setting(window.session, window.view, window.files, self.marking)

    @property
    def is_busy(self) -> bool:
        opening = any(map(self._window.session.tasks.of, (self, self.setting)))
        return opening or self.answering.is_busy or self.setting.is_busy

    def open(self, path: Path) -> None:
        """In a window of its own, so that it takes the place of nobody's work."""
        if not self._window.is_unused:
            self._open_elsewhere(path)
            return

        if path.parent == drafts.teachers_folder().absolute():
            self.setting.recover(path)
            return

        def arrived(loaded: Assignment | Attempt) -> None:
            if isinstance(loaded, Attempt):
                self.answering.reopen(path, loaded)
            elif loaded.rules:
                self.setting.reopen(path, loaded)
            else:
                self.answering.sign_in(path, loaded)

        title = _("Opening “{name}”…").format(name=path.name)
        self._window.session.tasks.start(title, lambda: files.load(path), arrived, owner=self)

    def mark(self) -> None:
        self.marking.choose_and_mark(self.setting.path if self.setting.is_on_show else None)

    def save(self, otherwise: Callable[[], None], elsewhere: bool = False) -> None:
        """A student who presses Save means the hand-in, not a project."""
        if self.answering.is_on_show:
            self.answering.save(elsewhere)
        else:
            otherwise()

    def may_close(self) -> bool:
        return self.answering.may_close() and self.setting.may_close()
