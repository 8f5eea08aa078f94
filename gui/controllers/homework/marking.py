"""Marks a folder on a worker thread, shows the gradebook and saves it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from gui.controllers.session import Session
from gui.controllers.tasks import Queue
from gui.support import preferences
from gui.views.homework import dialogs as homework_dialogs
from gui.views.homework.gradebook import GradebookDialog
from gui.views.window import dialogs
from model.files.origins import Origin, refuse_to_replace
from model.support.i18n import _
from model.teaching.homework import files
from model.teaching.homework.gradebook import save_gradebook
from model.teaching.homework.marking import Gradebook, mark_folder


class Marking(QObject):
    def __init__(
        self, session: Session, window: QWidget, origins: Callable[[], list[Origin]]
    ) -> None:
        super().__init__(session)
        self._session, self._window, self._origins = session, window, origins

    def choose_and_mark(self, teachers_copy: Path | None) -> None:
        path = teachers_copy or dialogs.choose_file(
            self._window, preferences.last_folder(), _("Teacher’s copy"), (files.TEACHER,)
        )
        if path and (folder := homework_dialogs.choose_folder(self._window, path.parent)):
            self._session.tasks.start(
                _("Marking…"),
                lambda: mark_folder(files.load_teachers_copy(path), folder),
                partial(self._show, path),
                owner=self,
            )

    def _show(self, path: Path, book: Gradebook) -> None:
        dialog = GradebookDialog(self._window, book)
        for suffix, button in dialog.exports.items():
            suggested = path.with_name(f"{files.untagged(path)} - {_('Marks')}{suffix}")
            button.clicked.connect(partial(self._export, dialog, book, suggested))
        dialog.open()

    def _export(
        self, dialog: GradebookDialog, book: Gradebook, suggested: Path, *_checked: bool
    ) -> None:
        if (path := dialogs.choose_destination(dialog, suggested, _("Marks"))) is None:
            return
        origins = self._origins()

        def write() -> str:
            refuse_to_replace(path, origins)
            save_gradebook(path, book)
            return _("The marks are saved in “{name}”.").format(name=path.name)

        def tell(text: str) -> None:
            if isValid(dialog) and dialog.isVisible():
                dialog.notice.say(text)
            else:
                self._session.refused.emit(text)

        self._session.tasks.start(_("Saving…"), write, tell, tell, queue=Queue.EXPORTS)
