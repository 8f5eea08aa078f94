"""Keeps a teacher's unsaved questions on disk, in case of a crash."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from gui.controllers.files.recovery import Slot
from gui.controllers.homework import drafts
from gui.controllers.session import Session
from gui.controllers.tasks import Queue
from model.refusal import Refusal
from model.support.i18n import _
from model.teaching.homework.unfinished import Unfinished, save_unfinished


class QuestionKeeper(QObject):
    def __init__(self, session: Session, unfinished: Callable[[], Unfinished | None]) -> None:
        super().__init__(session)
        self._session, self._unfinished = session, unfinished
        self._slot: Slot | None = None
        self._is_due = False
        self._timer = QTimer(self, singleShot=True, interval=drafts.DELAY_MS)
        self._timer.timeout.connect(self._keep)
        session.settling.connect(self._keep)

    def adopt(self, path: Path) -> bool:
        """False if another window has this draft."""
        self._slot = Slot.claim(path)
        return self._slot is not None

    def set_aside(self, _reason: str) -> None:
        """For an adopted draft that cannot be read, so that it is not tried at every start."""
        if slot := self._slot:
            kept = slot.path.rename(slot.path.with_suffix(".damaged"))
            text = _("Unsaved work was found but cannot be read. It is kept in {path}.")
            self._session.refused.emit(text.format(path=kept))

    def schedule(self) -> None:
        self._is_due = True
        if not self._timer.isActive():
            self._timer.start()

    def _keep(self) -> None:
        is_due, self._is_due, unfinished = self._is_due, False, self._unfinished()
        if not (is_due and (unfinished or self._slot)):
            return
        try:
            slot = self._slot = self._slot or drafts.fresh_teachers_slot()
        except Refusal as refusal:
            self._warn(str(refusal))
            return

        def write() -> None:
            if unfinished:
                save_unfinished(slot.path, unfinished)
            else:
                slot.path.unlink(missing_ok=True)

        tasks = self._session.tasks
        tasks.start("", write, lambda _nothing: None, self._warn, queue=Queue.RECOVERY)

    def _warn(self, reason: str) -> None:
        message = _("Autosave is not working, so save your work yourself. {reason}")
        self._session.refused.emit(message.format(reason=reason))

    def close(self) -> None:
        """The questions are saved, or the teacher has let them go."""
        slot, self._slot, self._is_due = self._slot, None, False
        if slot:
            self._session.tasks.flush()
            with contextlib.suppress(OSError):
                slot.path.unlink()
            slot.lock.unlock()
