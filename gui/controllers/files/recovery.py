"""Keeps a copy of unsaved work on disk, and finds the copies that a crash left behind."""

from __future__ import annotations

import contextlib
import time
import uuid
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from gui.controllers.session import OpenDocument, Session
from gui.controllers.tasks import Queue
from gui.support import preferences
from model.document.document import Document
from model.files.project import SUFFIX, Project, load_project, save_project
from model.refusal import Refusal
from model.support.atomic import clear_drafts
from model.support.i18n import _

DELAY_MS, LONGEST_DELAY_MS = 500, 30_000


def _folder() -> Path:
    return preferences.home() / "recovery"


def autosave_warning(reason: str) -> str:
    return _("Autosave is not working, so save your work yourself. {reason}").format(reason=reason)


@dataclass(frozen=True)
class Slot:
    """The file of one window's recovery copy, and a lock that is held while the window is open."""

    path: Path
    lock: QLockFile

    @classmethod
    def claim(cls, path: Path) -> Slot | None:
        """Lock the slot at `path`. None if a running process holds it."""
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # Only the death of its process frees a lock, never its age.
        # Qt trusts a lock that is empty or names another machine, but removes none that is held.
        claimed = lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0))
        return cls(path, lock) if claimed else None

    @classmethod
    def fresh(cls, folder: Path, suffix: str) -> Slot:
        """A new locked slot with a random name in `folder`."""
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise Refusal(str(error.strerror)) from error
        if slot := cls.claim(folder / f"{uuid.uuid4().hex}{suffix}"):
            return slot
        raise Refusal(str(folder))

    @classmethod
    def orphans(cls) -> Iterator[Slot]:
        """Lock and yield each recovery copy that no running process holds."""
        clear_drafts(_folder(), ".*.part")
        traces = *_folder().glob(f"*{SUFFIX}"), *_folder().glob("*.lock")
        for path in sorted({trace.with_suffix(SUFFIX) for trace in traces}):
            if slot := cls.claim(path):
                if path.exists():
                    yield slot
                else:
                    slot.lock.unlock()

    def discard(self) -> None:
        """Delete the file and release the lock."""
        with contextlib.suppress(OSError):
            self.path.unlink()
        self.lock.unlock()

    def keep_as_damaged(self) -> str:
        """Rename an unreadable file, so that no later start tries it. Returns a message."""
        kept = self.path.rename(self.path.with_suffix(".damaged"))
        return _("Unsaved work was found but cannot be read. It is kept in {path}.").format(
            path=kept
        )

    def open_document(self) -> OpenDocument:
        """Load the recovery copy, which stays on disk until the work is saved or dropped."""
        project = load_project(self.path)
        home = preferences.path_from_text(project.home) if project.home else None
        open_document = OpenDocument(project.document, project.view, home, project.home_saved_at)
        open_document.history.resetClean()
        return open_document


def _copy_of(open_document: OpenDocument) -> Project:
    home = (
        preferences.path_as_text(open_document.project_path) if open_document.project_path else None
    )
    return Project(open_document.document, open_document.view, home, open_document.saved_at)


def _same_copy(one: Project | None, other: Project | None) -> bool:
    if one is None or other is None:
        return one is other
    return one.document is other.document and one.home_saved_at == other.home_saved_at


class Autosave(QObject):
    """Keeps the recovery copy of the `watched` document up to date."""

    def __init__(
        self, session: Session, watched: Callable[[], OpenDocument | None], slot: Slot | None = None
    ) -> None:
        super().__init__(session)
        self._session, self._watched, self._slot = session, watched, slot
        self._written = _copy_of(session.current) if slot else None
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.update_copy)
        session.committed.connect(self._schedule)
        session.undo_group.cleanChanged.connect(self._schedule)

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def update_copy(self) -> None:
        open_document = self._watched()
        project = _copy_of(open_document) if open_document and open_document.at_risk else None
        if _same_copy(project, self._written):
            return
        self._written = project
        try:
            slot = self._slot = self._slot or Slot.fresh(_folder(), SUFFIX)
        except Refusal as refusal:
            self._warn(str(refusal))
            return

        def write() -> float:
            began = time.monotonic()
            if project:
                save_project(slot.path, project)
            else:
                slot.path.unlink(missing_ok=True)
            return time.monotonic() - began

        self._session.tasks.start("", write, self._pace, self._warn, queue=Queue.RECOVERY)

    def _pace(self, seconds: float) -> None:
        """Wait 20 times as long as the last copy took, so that the disk is mostly idle."""
        self._timer.setInterval(min(max(DELAY_MS, round(20_000 * seconds)), LONGEST_DELAY_MS))

    def _warn(self, reason: str) -> None:
        self._written = Project(Document())  # Unlike any other, so the next try is not skipped.
        self._timer.start(LONGEST_DELAY_MS)
        self._session.refused.emit(autosave_warning(reason))

    def close(self) -> None:
        """Delete the recovery copy. The work must be saved or dropped, and no write running."""
        self._timer.timeout.disconnect()
        if self._slot:
            self._slot.discard()
