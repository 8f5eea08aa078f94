"""Keeps a teacher's unsaved homework questions in a draft file, in case of a crash."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from gui.controllers.files.recovery import Slot, autosave_warning
from gui.controllers.homework import drafts
from gui.controllers.session import Session
from gui.controllers.tasks import Queue
from model.files.suffixes import TEACHER
from model.refusal import Refusal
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
        """Take over the draft that a crash left. False if another window has it."""
        self._slot = Slot.claim(path)
        return self._slot is not None

    def keep_as_damaged(self, _reason: str) -> None:
        if self._slot:
            self._session.refused.emit(self._slot.keep_as_damaged())

    def schedule(self) -> None:
        """Write the draft after a short delay."""
        self._is_due = True
        if not self._timer.isActive():
            self._timer.start()

    def _keep(self) -> None:
        is_due, self._is_due, unfinished = self._is_due, False, self._unfinished()
        if not (is_due and (unfinished or self._slot)):
            return
        try:
            slot = self._slot = self._slot or Slot.fresh(drafts.teachers_folder(), TEACHER)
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
        self._session.refused.emit(autosave_warning(reason))

    def close(self) -> None:
        """Delete the draft, once the questions are saved or the teacher has dropped them."""
        slot, self._slot, self._is_due = self._slot, None, False
        if slot:
            self._session.tasks.flush()
            slot.discard()
