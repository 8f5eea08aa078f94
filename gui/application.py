"""The running application: its windows, its look and language, and what happens on an error."""

import contextlib
import gc
import logging
import logging.handlers
import sys
from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from types import TracebackType
from typing import cast

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

import resources
from gui.controllers.files.files import opened_example
from gui.controllers.files.recovery import Slot
from gui.controllers.homework.drafts import interrupted_drafts
from gui.controllers.session import OpenDocument
from gui.controllers.window.window import WindowController
from gui.support import preferences, termination, theme
from gui.support.standard_texts import StandardTexts
from model import __version__
from model.files.examples import example
from model.files.origins import Origin
from model.refusal import Refusal
from model.stats.factor import one_blas_thread
from model.support.atomic import clear_drafts, same_file
from model.support.decimal_mark import set_decimal_mark, usual_mark
from model.support.i18n import _, language, set_language

AFTER_LAUNCH_MS, COLLECT_MS, LAST_WAIT_MS = 300, 2_000, 2_000


class Application(QObject):
    def __init__(self) -> None:
        super().__init__(QApplication.instance())
        self.windows: list[WindowController] = []
        self.presenting = False
        self._standard_texts = StandardTexts(self)
        QApplication.setStyle("Fusion")
        QApplication.setWindowIcon(QIcon(str(resources.ICON)))
        self._apply_preferences()

    def _apply_preferences(self) -> None:
        set_language(preferences.language())
        set_decimal_mark(preferences.decimal_mark(usual_mark(language())))
        theme.apply(preferences.is_dark(), self.presenting)
        QApplication.removeTranslator(self._standard_texts)
        if language() != "en":
            QApplication.installTranslator(self._standard_texts)

    def _rebuild_windows(self) -> None:
        self._apply_preferences()
        for window in self.windows:
            window.rebuild()

    def prefer(self, name: str, value: str) -> None:
        """Save a preference, then rebuild every window with it."""
        preferences.remember(name, value)
        # Deferred, because rebuilding destroys the menu that made this call.
        QTimer.singleShot(0, self, self._rebuild_windows)

    def present(self, presenting: bool) -> None:
        """Turn presentation mode on or off in every window."""
        self.presenting = presenting
        QTimer.singleShot(0, self, self._rebuild_windows)

    def new_window(
        self, open_document: OpenDocument | None = None, slot: Slot | None = None
    ) -> WindowController:
        window = WindowController(self, open_document or opened_example(example("drug")), slot)
        window.setParent(self)
        window.closed.connect(self._forget)
        window.view.files_dropped.connect(partial(self._open_dropped, window))
        self.windows.append(window)
        return window

    def _forget(self, window: WindowController) -> None:
        self.windows.remove(window)

    def origins(self) -> list[Origin]:
        sessions = (window.session for window in self.windows)
        return [
            open_document.origin
            for session in sessions
            for open_document in (session.current, session.own_work)
        ]

    def start(self, paths: Sequence[Path]) -> None:
        """Open a window for each recovery copy that a crash left behind, then open `paths`."""
        problems = []
        for slot in Slot.orphans():
            try:
                window = self.new_window(slot.open_document(), slot)
            except Refusal:
                problems.append(slot.keep_as_damaged())
            else:
                if home := window.session.current.project_path:
                    clear_drafts(home.parent)
                window.panes_controller.tell(
                    _("Slopewise did not close normally. This is your unsaved work.")
                )
        for path in *interrupted_drafts(), *paths:
            self.open(path)
        if not self.windows:
            self.new_window()
        self.windows[-1].panes_controller.tell(" ".join(problems))

    def open(self, path: Path) -> None:
        """Show the file at `path`: in the window that has it, else in an unused or new one."""
        for window in self.windows:
            if same_file(path, window.session.own_work.project_path) or window.homework.show(path):
                window.view.raise_()
                window.view.activateWindow()
                return
        unused = (window for window in self.windows if window.is_unused)
        (next(unused, None) or self.new_window()).files.open(path)

    def _open_dropped(self, window: WindowController, paths: list[Path]) -> None:
        window.files.open(paths[0])
        for path in paths[1:]:
            self.open(path)

    def secure(self) -> None:
        """Write every window's recovery copies now, and wait until they are on disk."""
        for window in self.windows:
            window.secure()

    def end(self) -> None:
        """Write the recovery copies and stop all tasks, before the process is terminated."""
        self.secure()
        for window in self.windows:
            window.session.tasks.shut_down(LAST_WAIT_MS)

    def report_error(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        """Log an uncaught exception, autosave and tell the user. The work is intact, since
        documents are immutable."""
        path, log = preferences.home() / "slopewise.log", logging.getLogger("slopewise")
        if not log.handlers:
            log.addHandler(logging.StreamHandler())
            with contextlib.suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                log.addHandler(logging.handlers.RotatingFileHandler(path, "a", 1 << 20, 1, "utf-8"))
        log.error(
            "Slopewise %s, %s",
            __version__,
            datetime.now().astimezone(),
            exc_info=(kind, error, trace),
        )
        text = _("Something went wrong ({error}). Your work is safe. The details are in {path}.")
        for window in self.windows:
            window.autosave()
            window.panes_controller.tell(
                text.format(error=f"{kind.__name__}: {error}"[:200], path=path)
            )


class _QtApplication(QApplication):
    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and (application := self.findChild(Application)):
            application.open(Path(event.file()))
        return super().event(event)


def tune_interpreter(owner: QObject) -> None:
    """Tune garbage collection and threading for a responsive window. Garbage is collected on the
    GUI thread only, since a worker might destroy Qt objects."""
    gc.disable()
    gc.freeze()
    timer = QTimer(owner, interval=COLLECT_MS)
    timer.timeout.connect(lambda: gc.collect(2 if gc.get_count()[2] > 15 else 1))
    timer.start()
    # Idle BLAS threads would spin on the cores that the window needs. Finding the BLAS libraries
    # is slow, so it waits until the first screen is painted.
    QTimer.singleShot(AFTER_LAUNCH_MS, owner, one_blas_thread)
    sys.setswitchinterval(0.0002)  # A frame takes the GIL back from a worker hundreds of times.


def run(paths: Sequence[Path]) -> int:
    qt = cast(QApplication, QApplication.instance() or _QtApplication(sys.argv[:1]))
    qt.setApplicationName("Slopewise")
    QApplication.setDesktopFileName("slopewise")
    application = Application()
    sys.excepthook = application.report_error
    termination.before_ending(application, application.end)
    qt.commitDataRequest.connect(application.secure)
    application.start(paths)
    tune_interpreter(application)
    status = qt.exec()
    qt.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    return status
