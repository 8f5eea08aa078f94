"""Text that an input method, such as Telex, shows in a field but has not yet entered."""

from functools import cache
from typing import cast

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication, QWidget


class _Composition(QObject):
    """Qt tells nobody what is being composed, and not every platform can be asked to commit it."""

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._text, self._finishing = "", False
        application.focusChanged.connect(self._follow)

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new:
            new.installEventFilter(self)
        if not (old and new and old.isAncestorOf(new)):  # A table hands over to its editor.
            self._text = ""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QInputMethodEvent):
            return False
        self._text = event.preeditString()
        return self._finishing

    def finish(self) -> None:
        if not (self._text and (field := QApplication.focusWidget())):
            return
        event = QInputMethodEvent()
        event.setCommitString(self._text)
        self._finishing = True  # On a reset some platforms enter the text, and others drop it.
        QApplication.inputMethod().reset()
        self._finishing = False
        QApplication.sendEvent(field, event)


@cache
def watch() -> _Composition:
    """Call before anything is typed."""
    return _Composition(cast(QApplication, QApplication.instance()))


def finish() -> None:
    """Enter it into the field that has the focus, whichever that is."""
    watch().finish()
