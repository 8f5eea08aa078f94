"""Boxes in which to type or choose a value."""

from collections.abc import Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFocusEvent, QWheelEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QSlider,
    QSpinBox,
)

from gui.views.widgets.basic import tip
from gui.views.widgets.lettering import distinct_names
from model.support.decimal_mark import field_at_rest, with_points


class Entry(QLineEdit):
    """A text box that signals only the user's changes, and is not overwritten while they type.

    With the focus it shows a decimal point, since one more digit could turn 70,55 into thousands.
    """

    entered = Signal(str)

    def __init__(self, name: str, characters: int = 8) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * characters + 14)
        self.editingFinished.connect(self.finish)
        self._value = ""

    def finish(self) -> None:
        """Emits `entered` if the user has changed the text."""
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text().strip())

    def show_value(self, text: str) -> None:
        self._value = with_points(text)
        if not (self.isModified() and self.hasFocus()):
            self._write(self._value if self.hasFocus() else field_at_rest(self._value))

    def _write(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self.setCursorPosition(0)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.text() == field_at_rest(self._value):
            self._write(self._value)
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self.text() == self._value and event.reason() != Qt.FocusReason.PopupFocusReason:
            self._write(field_at_rest(self._value))


class Dropdown(QComboBox):
    """A combo box that signals only the user's choices, not those made by code."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Iterable[tuple[object, str]] = ()) -> None:
        super().__init__()
        self._options: list[tuple[object, str]] = []
        self.setAccessibleName(name)
        self.activated.connect(self._report)
        self.offer(options)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling a page must not change a choice that passes under the mouse.

    def _report(self, index: int) -> None:
        self.chosen.emit(self._options[index][0])

    def offer(self, options: Iterable[tuple[object, str]]) -> None:
        """Sets the list of options, each a value and its text."""
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            texts, metrics = [text for _value, text in options], self.fontMetrics()
            short = distinct_names(texts, metrics, 48 * metrics.averageCharWidth())
            for index, text in enumerate(texts):
                self.addItem(short[text])
                if short[text] != text:
                    self.setItemData(index, tip(text), Qt.ItemDataRole.ToolTipRole)

    def show_value(self, value: object) -> None:
        values = [option[0] for option in self._options]
        self.setCurrentIndex(values.index(value) if value in values else -1)

    @property
    def value(self) -> object:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None


class Slider(QSlider):
    """A horizontal slider that leaves the mouse wheel to its page."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Counter(QSpinBox):
    """A spin box that signals only the user's finished changes."""

    def __init__(self, least: int, most: int, suffix: str = "") -> None:
        super().__init__(minimum=least, maximum=most, suffix=suffix)
        self.setKeyboardTracking(False)

    def show_value(self, value: int) -> None:
        if value != self.value():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)
