"""The top-level window, which handles dropped files, Escape and closing."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QAbstractItemView, QAbstractSpinBox, QMainWindow

from gui.support import composition


class MainWindow(QMainWindow):
    files_dropped = Signal(list)
    escape_pressed = Signal()
    closing = Signal()
    """Emitted just before `closed`, while work can still be written to disk."""
    closed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.may_close: Callable[[], bool] = lambda: True
        composition.watch()
        self.setAcceptDrops(True)
        room = self.screen().availableSize()
        self.resize(min(room.width(), 1280), min(room.height() - 30, 760))

    def finish_typing(self) -> None:
        """Commit the text being typed in whichever field or grid has the focus."""
        composition.finish()
        if isinstance(focused := self.focusWidget(), QAbstractSpinBox):
            focused.interpretText()
        for grid in self.findChildren(QAbstractItemView):
            if focused and grid.indexWidget(grid.currentIndex()) is focused:
                grid.setFocus()  # An editor commits when it loses the focus.

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        if files:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.files_dropped.emit([Path(file) for file in files])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.escape_pressed.emit()

    def closeEvent(self, event: QCloseEvent) -> None:
        event.setAccepted(self.may_close())
        if event.isAccepted():
            self.closing.emit()
            self.closed.emit()
