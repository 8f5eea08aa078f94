"""Long work on worker threads, with progress and Cancel."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QThreadPool, Signal
from shiboken6 import isValid

from model.refusal import Refusal
from model.support import progress

Result = TypeVar("Result")


@dataclass(eq=False)
class Task:
    title: str
    done: Callable[[Any], None]
    refused: Callable[[str], None]
    stopped: Callable[[], None] | None
    """Called if the user cancels; None if they may not."""
    owner: QObject
    share: float = 0
    cancelled: bool = False
    """Once this is set, nothing more is heard of the task."""

    def checkpoint(self, share: float) -> None:
        if self.cancelled:
            raise progress.Cancelled
        self.share = share


def _nothing() -> None:
    pass


class Tasks(QObject):
    changed = Signal()
    refused = Signal(str)
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: list[Task] = []
        self._workers = QThreadPool(self, maxThreadCount=8)
        self._writer = QThreadPool(self, maxThreadCount=1)
        for pool in self._workers, self._writer:
            pool.setStackSize(16 << 20)  # macOS gives a thread too little to import a library.
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        title: str,
        work: Callable[[], Result],
        done: Callable[[Result], None],
        refused: Callable[[str], None] | None = None,
        stopped: Callable[[], None] | None = _nothing,
        owner: QObject | None = None,
        in_turn: bool = False,
    ) -> None:
        """`work` must not touch Qt. A task with no title shows no progress.

        Only an `owner`'s latest task counts, and only while the owner exists. Tasks with none,
        such as edits and exports, are seen through. Those that write files run `in_turn`, so that
        an older version never lands on a newer one.
        """
        if owner is not None:
            self.abandon(owner)
        task = Task(title, done, refused or self.refused.emit, stopped, owner or self)
        self.running.append(task)
        (self._writer if in_turn else self._workers).start(lambda: self._run(task, work))
        self.changed.emit()

    def abandon(self, owner: QObject) -> None:
        for task in self.running:
            task.cancelled |= task.owner is owner

    def wait(self, owner: QObject | None = None) -> None:
        """Until an owner's tasks, or those with none, are done. The window paints meanwhile."""
        flags = QEventLoop.ProcessEventsFlag
        while any(task.owner is (owner or self) and not task.cancelled for task in self.running):
            QCoreApplication.processEvents(flags.ExcludeUserInputEvents | flags.WaitForMoreEvents)

    def _run(self, task: Task, work: Callable[[], object]) -> None:
        progress.observer.set(task.checkpoint)
        try:
            task.checkpoint(0)
            with np.errstate(all="ignore"):
                result = work()
        except Exception as error:  # raised again on the GUI thread
            self._finished.emit(task, None, error)
        else:
            self._finished.emit(task, [result], None)

    def _deliver(self, task: Task, result: list[object] | None, error: Exception | None) -> None:
        self.running.remove(task)
        self.changed.emit()
        if task.cancelled or not isValid(task.owner):
            return
        if error is None:
            task.done(*result or ())
            return
        task.refused(str(error) if isinstance(error, Refusal) else "")
        if not isinstance(error, Refusal):
            raise error

    @property
    def shown(self) -> Task | None:
        return next((task for task in self.running if task.title and not task.cancelled), None)

    def cancel_shown(self) -> None:
        if (task := self.shown) and task.stopped and isValid(task.owner):
            task.cancelled = True
            task.stopped()
            self.changed.emit()

    def shut_down(self) -> None:
        self._writer.waitForDone()
        for task in self.running:
            task.cancelled = True
        self._workers.waitForDone()
