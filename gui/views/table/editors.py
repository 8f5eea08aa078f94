"""The editors of cells and of column names."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QWidget

from gui.views.table.cells import Index

ARROWS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right


class FillOnce(QStyledItemDelegate):
    """A delegate that fills an editor only once. Qt would wipe out typing when a result arrives."""

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        if not editor.property("filled"):
            editor.setProperty("filled", True)
            super().setEditorData(editor, index)


class ArrowsLeave(QObject):
    """An event filter that passes arrow keys from a cell's editor to the table, ending the edit."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress:
            return False
        assert isinstance(event, QKeyEvent)
        if leaves := event.key() in ARROWS:
            event.ignore()  # so that the table gets it
        return leaves


class NameEditor(QLineEdit):
    """The editor of a column's name. Escape discards the change, and losing the focus keeps it."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self.editingFinished.emit()
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: object) -> None:
        self.editingFinished.emit()
