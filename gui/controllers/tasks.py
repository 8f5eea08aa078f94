"""Long work on worker threads, with progress and Cancel."""

from __future__ import annotations

import time
from collections.abc import Callable, Container
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, TypeVar

import numpy as np
from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QThreadPool, QTimer, Signal
from shiboken6 import isValid

from gui.views.window.dialogs import Waiting
from model.refusal import Refusal
from model.support import progress

Result = TypeVar("Result")
PATIENCE_SECONDS, TICK_MS = 0.3, 100


class Queue(Enum):
    """The queues that write files. Each runs in order, so an old version never replaces a newer."""

    SAVES = auto()
    RECOVERY = auto()
    EXPORTS = auto()


@dataclass(eq=False)
class Task:
    title: str
    done: Callable[[Any], None]
    refused: Callable[[str], None]
    stopped: Callable[[], None] | None
    """Called if the user cancels; None if they may not."""
    owner: QObject
    """The object that the result is for, and without which the result is discarded."""
    queue: Queue | None
    share: float = 0
    """The fraction of the work that is done."""
    cancelled: bool = False
    """Whether the task was cancelled or abandoned, in which case its result is discarded."""

    def checkpoint(self, share: float) -> None:
        """Record the fraction done, or raise `Cancelled` to stop the worker."""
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
        self._writers = {queue: QThreadPool(self, maxThreadCount=1) for queue in Queue}
        for pool in self._workers, *self._writers.values():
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
        queue: Queue | None = None,
    ) -> None:
        """Run `work`, which must not touch Qt, on a worker. With no title it shows no progress.

        Only an `owner`'s latest task delivers its result, and only while the owner exists. Tasks
        without an owner, such as edits and exports, are never superseded.
        """
        if owner is not None:
            self.abandon(owner)
        task = Task(title, done, refused or self.refused.emit, stopped, owner or self, queue)
        self.running.append(task)
        (self._writers[queue] if queue else self._workers).start(lambda: self._run(task, work))
        self.changed.emit()

    def abandon(self, owner: QObject) -> None:
        """Cancel `owner`'s tasks without calling any of their callbacks."""
        for task in self.running:
            task.cancelled |= task.owner is owner

    def of(self, owner: QObject) -> list[Task]:
        return [task for task in self.running if task.owner is owner and not task.cancelled]

    def wait(self, owner: QObject | None = None, queues: Container[Queue] = (Queue.SAVES,)) -> bool:
        """Wait for `owner`'s tasks, or the ownerless ones, except those queued outside `queues`.

        The window paints meanwhile, and soon offers Cancel. Returns False if the user cancels.
        """

        def awaited() -> Task | None:
            tasks = self.of(owner or self)
            return next((t for t in tasks if t.queue is None or t.queue in queues), None)

        if not awaited():
            return True
        flags, began = QEventLoop.ProcessEventsFlag, time.monotonic()
        ticks = QTimer(interval=TICK_MS)
        ticks.start()
        while awaited() and time.monotonic() - began < PATIENCE_SECONDS:
            QCoreApplication.processEvents(flags.ExcludeUserInputEvents | flags.WaitForMoreEvents)
        finished = not awaited() or self._wait_in_dialog(awaited)
        ticks.stop()
        return finished

    def _wait_in_dialog(self, awaited: Callable[[], Task | None]) -> bool:
        dialog = Waiting()
        while (task := awaited()) and dialog.isVisible():
            dialog.display(task.title, task.share)
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        finished = dialog.isVisible()
        dialog.accept()
        dialog.deleteLater()
        if task:
            self._cancel(task)
        return finished

    def _run(self, task: Task, work: Callable[[], object]) -> None:
        progress.observer.set(task.checkpoint)
        try:
            task.checkpoint(0)
            with np.errstate(all="ignore"):
                result = work()
        except Exception as error:  # `_deliver` raises it again on the GUI thread.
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
        """The task whose progress the status line shows: the oldest that has a title."""
        return next((task for task in self.running if task.title and not task.cancelled), None)

    def cancel_shown(self) -> None:
        if task := self.shown:
            self._cancel(task)

    def _cancel(self, task: Task) -> None:
        if task.stopped and isValid(task.owner):
            task.cancelled = True
            task.stopped()
            self.changed.emit()

    def flush(self) -> None:
        """Block until the saves and the recovery copies are on disk."""
        for queue in Queue.RECOVERY, Queue.SAVES:
            self._writers[queue].waitForDone()

    def shut_down(self, milliseconds: int = -1) -> None:
        """Finish the saves, cancel all other tasks, and wait `milliseconds` for each pool."""
        self.flush()
        for task in self.running:
            task.cancelled = True
        for pool in self._writers[Queue.EXPORTS], self._workers:
            pool.waitForDone(milliseconds)
