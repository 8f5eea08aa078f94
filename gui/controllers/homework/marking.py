"""Marks a folder of hand-ins on a worker thread, shows the gradebook and saves it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from gui.controllers.session import Session
from gui.controllers.tasks import Queue
from gui.support import preferences
from gui.views.homework import dialogs as homework_dialogs
from gui.views.window import dialogs
from model.files import suffixes
from model.files.origins import Origin, refuse_to_replace
from model.support.i18n import _
from model.teaching.homework import files

if TYPE_CHECKING:
    from gui.views.homework.gradebook import GradebookDialog
    from model.teaching.homework.marking import Gradebook


class Marking(QObject):
    def __init__(
        self, session: Session, window: QWidget, origins: Callable[[], list[Origin]]
    ) -> None:
        super().__init__(session)
        self._session, self._window, self._origins = session, window, origins

    def choose_and_mark(self, teachers_copy: Path | None) -> None:
        from model.teaching.homework.marking import mark_folder

        title = _("Choose your teacher’s copy")
        path = teachers_copy or dialogs.choose_file(
            self._window, preferences.last_folder(), _("Teacher’s copy"), (suffixes.TEACHER,), title
        )
        title = _("Choose the folder of hand-ins")
        if path and (folder := homework_dialogs.choose_folder(self._window, path.parent, title)):
            self._session.tasks.start(
                _("Marking…"),
                lambda: mark_folder(files.load_teachers_copy(path), folder),
                partial(self._show, path),
                owner=self,
            )

    def _show(self, path: Path, book: Gradebook) -> None:
        from gui.views.homework.gradebook import GradebookDialog

        dialog = GradebookDialog(self._window, book)
        for suffix, button in dialog.exports.items():
            suggested = path.with_name(f"{files.untagged(path)} - {_('Marks')}{suffix}")
            button.clicked.connect(partial(self._export, dialog, book, suggested))
        dialog.by_hand.clicked.connect(lambda: self._mark_by_hand(dialog, book))
        dialog.feedback.clicked.connect(lambda: self._save_feedback(dialog, book, path.parent))
        dialog.class_list.clicked.connect(lambda: self._fill_list(dialog, book, path.parent))
        dialog.open()

    def _mark_by_hand(self, dialog: GradebookDialog, book: Gradebook) -> None:
        from gui.views.homework.hand_marking import HandMarkingDialog
        from model.teaching.homework.marking import give_mark

        marker = HandMarkingDialog(dialog, book, partial(give_mark, book))
        marker.finished.connect(lambda: dialog.show_marks(book))
        marker.open()

    def _save_feedback(self, dialog: GradebookDialog, book: Gradebook, start: Path) -> None:
        from model.teaching.homework.feedback import save_feedback

        title = _("Choose a folder for the feedback pages")
        if folder := homework_dialogs.choose_folder(dialog, start, title):
            self._save(dialog, partial(save_feedback, folder, book), dialog.notice.say)

    def _fill_list(self, dialog: GradebookDialog, book: Gradebook, start: Path) -> None:
        from model.teaching.homework import class_list

        title = _("Choose the class list")
        source = dialogs.choose_file(dialog, start, _("Class list"), class_list.SUFFIXES, title)
        copy = source and dialogs.choose_destination(
            dialog, class_list.copy_path(source), _("Marks")
        )
        if source is None or copy is None:
            return
        origins = self._origins()

        def write() -> str:
            refuse_to_replace(copy, origins)
            return "\n".join(class_list.fill_class_list(source, copy, book))

        self._save(dialog, write, dialog.show_report)

    def _export(
        self, dialog: GradebookDialog, book: Gradebook, suggested: Path, *_checked: bool
    ) -> None:
        from model.teaching.homework.gradebook import save_gradebook

        if (path := dialogs.choose_destination(dialog, suggested, _("Marks"))) is None:
            return
        origins = self._origins()

        def write() -> str:
            refuse_to_replace(path, origins)
            save_gradebook(path, book)
            return _("The marks are saved in “{name}”.").format(name=path.name)

        self._save(dialog, write, dialog.notice.say)

    def _save(
        self, dialog: GradebookDialog, write: Callable[[], str], show: Callable[[str], None]
    ) -> None:
        def tell(say: Callable[[str], None], text: str) -> None:
            if isValid(dialog) and dialog.isVisible():
                say(text)
            else:
                self._session.refused.emit(text)

        done, failed = partial(tell, show), partial(tell, dialog.notice.say)
        self._session.tasks.start(_("Saving…"), write, done, failed, queue=Queue.EXPORTS)
