"""Runs the import preview, reading the file again whenever the user changes an option."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from gui.controllers.tasks import Tasks
from model.support.i18n import _

if TYPE_CHECKING:
    from gui.views.window.import_dialog import ImportDialog
    from model.files.opening import Opened
    from model.reading import ReadOptions

    Reader = Callable[[ReadOptions], Opened]


class ImportPreview(QObject):
    def __init__(
        self,
        dialog: ImportDialog,
        tasks: Tasks,
        read: Reader,
        use: Callable[[Opened, ReadOptions], None],
        first: Opened | None,
    ) -> None:
        super().__init__(dialog)
        self._dialog, self._tasks, self._read, self._use = dialog, tasks, read, use
        self._opened = first
        dialog.options_changed.connect(self._reread)
        dialog.finished.connect(self._finish)
        if first:
            self._show(first)
        else:
            self._reread()
        dialog.open()

    def _reread(self) -> None:
        self._dialog.display_busy()
        options, read = self._dialog.options, self._read
        self._tasks.start(
            _("Reading…"),
            lambda: read(options),
            self._show,
            self._dialog.display_refusal,
            stopped=None,
            owner=self,
        )

    def _show(self, opened: Opened) -> None:
        assert opened.imported is not None
        self._opened = opened
        self._dialog.display(opened.imported)

    def _finish(self, accepted: int) -> None:
        self._tasks.abandon(self)
        self._dialog.deleteLater()
        if accepted and self._opened:
            self._use(self._opened, self._dialog.options)
