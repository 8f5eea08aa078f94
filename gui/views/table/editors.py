"""The editors of cells and of column names."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QWidget

from gui.views.table.cells import Index

ARROWS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right


class FillOnce(QStyledItemDelegate):
    """Qt would refill an open editor whenever a result arrives, wiping out what was typed."""

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if not editor.property("filled"):
            editor.setProperty("filled", True)
            super().setEditorData(editor, index)


class ArrowsLeave(QObject):
    """An entry begun by typing ends at any arrow; after F2, the arrows move within the text."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress:
            return False
        assert isinstance(event, QKeyEvent)
        if leaves := event.key() in ARROWS:
            event.ignore()  # so that the table gets it
        return leaves


class NameEditor(QLineEdit):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self.editingFinished.emit()
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: object) -> None:
        self.editingFinished.emit()
