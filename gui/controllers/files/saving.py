"""Saves projects, teacher's copies and hand-ins, asking before it overwrites anything."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from gui.controllers.session import Session
from gui.controllers.tasks import Queue
from gui.support import preferences
from gui.views.window import dialogs
from model.files.origins import Origin, refuse_to_replace
from model.support.atomic import same_file, written_at
from model.support.i18n import _


class FileVersion(NamedTuple):
    """A file's path, and its modification time when this window last read or wrote it."""

    path: Path
    written_at: int | None


class Saver:
    def __init__(
        self, session: Session, window: QWidget, origins: Callable[[], list[Origin]]
    ) -> None:
        self._session, self._window, self._origins = session, window, origins

    def destination(
        self,
        own: FileVersion | None,
        choose: Callable[[], Path | None],
        always_choose: bool = False,
        warning: Callable[[Path], str] = lambda _path: "",
    ) -> Path | None:
        """The path to save to: the work's `own` file, or else a chosen one. None if cancelled.

        The user must agree to replace `own` if it has changed on disk, and to replace any other
        file for which `warning` returns a prompt.
        """

        def may_replace(path: Path) -> bool:
            if own is None or not same_file(path, own.path):
                question = warning(path) if path.exists() else ""
            elif written_at(path) != own.written_at:
                question = _("“{name}” has changed on disk since it was opened. Replace it?")
                question = question.format(name=path.name)
            else:
                question = ""
            return not question or dialogs.confirm(self._window, question)

        if own and not always_choose and may_replace(own.path):
            return own.path
        return chosen if (chosen := choose()) and may_replace(chosen) else None

    def write(
        self,
        path: Path,
        save: Callable[[Path], None],
        saved: Callable[[FileVersion], None],
        refused: Callable[[str], None],
    ) -> None:
        """Call `save`, which must write atomically, on the saving thread."""
        origins = self._origins()

        def work() -> FileVersion:
            refuse_to_replace(path, origins, saving=True)
            save(path)
            return FileVersion(path, written_at(path))

        def done(version: FileVersion) -> None:
            preferences.add_recent(path)
            saved(version)

        self._session.tasks.start(_("Saving…"), work, done, refused, queue=Queue.SAVES)
