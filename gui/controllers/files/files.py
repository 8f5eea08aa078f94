"""Opening and saving. Work is never replaced before what replaces it has been read.

The readers are slow to import, so they load when the first file is opened.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

import resources
from gui.controllers.files.importing import ImportPreview
from gui.controllers.files.other_files import OtherFiles
from gui.controllers.files.saving import FileVersion, Saver
from gui.controllers.session import OpenDocument, Session
from gui.support import preferences
from gui.views.window import dialogs
from model.document.document import Document
from model.document.view import View
from model.files import suffixes
from model.files.examples import Example
from model.files.origins import Origin
from model.files.project import SUFFIX, Project, save_project
from model.support.atomic import clear_drafts, write_bytes, written_at
from model.support.i18n import _

if TYPE_CHECKING:
    from gui.controllers.files.importing import Reader
    from model.files.opening import Opened
    from model.reading import ReadOptions


def opened_example(example: Example) -> OpenDocument:
    document = example.document()
    return OpenDocument(document, View.for_rows(len(document.table), example.tab), example=example)


class Files(QObject):
    told = Signal(str, str, object)
    """A message for the user, the label of its button (or ""), and the button's callback."""
    saved = Signal()
    homework_chosen = Signal(object)
    lesson_chosen = Signal(object)

    def __init__(
        self, session: Session, window: QWidget, origins: Callable[[], list[Origin]]
    ) -> None:
        super().__init__(session)
        self._session, self._window = session, window
        self.saver = Saver(session, window, origins)
        self.others = OtherFiles(session, window, origins, self._may_drop)
        self.others.told.connect(self.told)

    @property
    def is_opening(self) -> bool:
        return bool(self._session.tasks.of(self) or self._window.findChild(ImportPreview))

    def may_leave_lesson(self) -> bool:
        """Whether a lesson's document may be dropped. Offers to save it if it is `at_risk`."""
        self._session.tasks.abandon(self)  # A file must not arrive in the middle of a question.
        return self._session.settle() and (
            self._session.suspended is None or self._may_drop(self._session.current)
        )

    def may_drop_work(self) -> bool:
        """Whether every open document may be dropped. Offers to save each that is `at_risk`."""
        return self.may_leave_lesson() and self._may_drop(self._session.own_work)

    def _may_drop(self, open_document: OpenDocument) -> bool:
        answer = (
            dialogs.ask_to_save(self._window, open_document.name)
            if open_document.at_risk
            else "discard"
        )
        if answer == "save":
            self._save(open_document)
            self._session.settle()
        return answer == "discard" or (answer == "save" and not open_document.unsaved)

    def _replace(self, open_document: OpenDocument) -> bool:
        if allowed := self.may_drop_work():
            self._session.open(open_document)
        return allowed

    def new(self) -> None:
        self._replace(OpenDocument(Document.blank()))

    def open_example(self, example: Example) -> None:
        self._replace(opened_example(example))

    def choose_and_open(self, folder: Path | None = None) -> None:
        from model.reading import TABLE_SUFFIXES

        kinds = (
            _("Tables and projects"),
            (SUFFIX, suffixes.LESSON, *suffixes.HOMEWORK, *TABLE_SUFFIXES),
        )
        if path := dialogs.choose_file(self._window, folder or preferences.last_folder(), *kinds):
            self.open(path)

    def choose_guide_table(self) -> None:
        """Offers copies of the guides' tables, so that no work is saved inside the installation."""
        folder = preferences.home() / "tables"
        with suppress(OSError):  # Writing will say what is wrong.
            folder.mkdir(parents=True, exist_ok=True)
        for table in (resources.DOCS / "data").glob("*.csv"):
            if not (folder / table.name).exists():
                write_bytes(folder / table.name, table.read_bytes())
        self.choose_and_open(folder)

    def open(self, path: Path) -> None:
        from model.files.opening import open_path

        if path.suffix.lower() in suffixes.HOMEWORK:
            self.homework_chosen.emit(path.absolute())
        elif path.suffix.lower() == suffixes.LESSON:
            self.lesson_chosen.emit(path.absolute())
        else:
            self._read(path.name, partial(open_path, path), path.absolute())

    def open_clipboard(self) -> None:
        self.open_text(QApplication.clipboard().text())

    def open_text(self, text: str) -> None:
        from model.files.opening import Opened
        from model.reading import read_text

        name = _("Clipboard")
        self._read(name, lambda options: Opened.from_import(name, read_text(text, options)), None)

    def _read(self, name: str, read: Reader, path: Path | None) -> None:
        from model.reading import ReadOptions

        def read_first() -> tuple[int | None, Opened]:
            if path:
                clear_drafts(path.parent)
            return written_at(path) if path else None, read(ReadOptions())

        def arrived(result: tuple[int | None, Opened]) -> None:
            saved_at, opened = result
            if opened.imported is None and path:
                self._use_project(path, opened, saved_at)
            elif opened.imported and opened.imported.needs_preview:
                self._preview(name, read, path, ReadOptions(), opened)
            else:
                self._use(name, read, path, opened, ReadOptions())

        def refused(reason: str) -> None:
            readable = path is None or (path.is_file() and path.suffix.lower() != SUFFIX)
            retry = partial(self._preview, name, read, path, ReadOptions())
            self.told.emit(reason, _("Choose how to read it…") if readable else "", retry)

        title = _("Opening “{name}”…").format(name=name)
        self._session.tasks.start(title, read_first, arrived, refused, owner=self)

    def _preview(
        self,
        name: str,
        read: Reader,
        path: Path | None,
        options: ReadOptions,
        first: Opened | None = None,
        again: bool = False,
    ) -> None:
        from gui.views.window.import_dialog import ImportDialog

        dialog = ImportDialog(self._window, name, options, is_file=path is not None)
        use = partial(self._use, name, read, path, again=again)
        ImportPreview(dialog, self._session.tasks, read, use, first)

    def _use_project(self, path: Path, opened: Opened, saved_at: int | None) -> None:
        if not self.may_drop_work():
            return
        if written_at(path) != saved_at:
            self.open(path)  # What was read is out of date, as when the answer was Save.
        else:
            self._session.open(OpenDocument(opened.document, opened.view, path, saved_at))
            preferences.add_recent(path)

    def _use(
        self,
        name: str,
        read: Reader,
        path: Path | None,
        opened: Opened,
        options: ReadOptions,
        again: bool = False,
    ) -> None:
        document = opened.document
        if again:
            from model.files.plate_maps import with_maps_kept

            document = with_maps_kept(self._session.document, document)
        open_document = OpenDocument(document, opened.view, table_path=path)
        open_document.reread = partial(self._preview, name, read, path, options, again=True)
        if path is None or document is not opened.document:
            open_document.history.resetClean()  # Pasted data and maps exist nowhere else.
        if not self._replace(open_document):
            return
        if path is not None:
            preferences.add_recent(path)
        if opened.imported and opened.imported.notes:
            self.told.emit(" ".join(opened.imported.notes), "", None)

    def reread(self) -> None:
        """Reopen the import preview of the file that the table came from."""
        if reread := self._session.current.reread:
            reread()

    def save(self) -> None:
        self._save(self._session.current)

    def save_as(self) -> None:
        self._save(self._session.current, elsewhere=True)

    def _save(self, open_document: OpenDocument, elsewhere: bool = False) -> None:
        if not self._session.settle():
            return
        home, suggested = open_document.project_path, open_document.suggested_path(SUFFIX)
        path = self.saver.destination(
            FileVersion(home, open_document.saved_at) if home else None,
            partial(dialogs.choose_destination, self._window, suggested, _("Slopewise project")),
            elsewhere,
        )
        if path is None:
            return
        project = Project(open_document.document, open_document.view)

        def saved(version: FileVersion) -> None:
            open_document.project_path, open_document.saved_at = version
            if open_document.document is project.document:
                open_document.history.setClean()
            else:
                open_document.history.resetClean()
            self.saved.emit()

        def refused(reason: str) -> None:
            self.told.emit(reason, _("Save as…"), partial(self._save, open_document, True))

        self.saver.write(path, lambda path: save_project(path, project), saved, refused)
