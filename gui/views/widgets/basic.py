"""Small widgets that every page uses. None of them ever reads text as markup."""

import bisect
import html
from collections.abc import Iterable
from enum import Enum, auto

from PySide6.QtCore import QRect, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFocusEvent, QFontMetrics, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gui.support import theme
from model.support.decimal_mark import field_at_rest, with_points
from model.support.i18n import _


def tip(text: str) -> str:
    """Qt guesses whether a tooltip is markup; this leaves it nothing to guess."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def no_mnemonic(text: str) -> str:
    return text.replace("&", "&&")


def shortened(text: str, metrics: QFontMetrics, width: int, lines: int) -> str:
    """As many of its words as wrap into so many lines."""

    def overflows(text: str) -> bool:
        used = metrics.boundingRect(QRect(0, 0, width, 1), Qt.TextFlag.TextWordWrap, text)
        return used.height() > (lines + 0.5) * metrics.lineSpacing()

    if not overflows(text):
        return text
    words = text.split(" ")

    def cut(count: int) -> str:
        return " ".join([*words[:count], "…"])

    return cut(bisect.bisect(range(2, len(words)), False, key=lambda n: overflows(cut(n))) + 1)


def tint(widget: QWidget, role: QPalette.ColorRole, colour: str) -> None:
    palette = widget.palette()
    palette.setColor(QPalette.ColorGroup.Active, role, QColor(colour))
    palette.setColor(QPalette.ColorGroup.Inactive, role, QColor(colour))
    widget.setPalette(palette)


class Text(QWidget):
    """Wraps, and takes no room while it is empty.

    A bare label has the whole window laid out again for each new text, which would triple the
    cost of a drag frame. This holder passes that on only when the height changes.
    """

    def __init__(
        self, text: str = "", colour: str = "", size: float = 1, bold: bool = False
    ) -> None:
        super().__init__()
        self.label = QLabel(self, wordWrap=True, textFormat=Qt.TextFormat.PlainText)
        self.label.setForegroundRole(QPalette.ColorRole.WindowText)
        self._heights: dict[int, int] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.restyle(colour, size, bold)
        self.label.setText(text)
        if not text:
            self.hide()

    def restyle(self, colour: str, size: float, bold: bool) -> None:
        self.label.setFont(theme.font(size, bold))
        tint(self.label, QPalette.ColorRole.WindowText, colour or theme.current().ink)
        self._heights = {}
        self.updateGeometry()

    def text(self) -> str:
        return self.label.text()

    def say(self, text: str) -> None:
        if text != self.label.text():
            height, self._heights = self._heights.get(self.width()), {}
            self.label.setText(text)
            if height != self.heightForWidth(self.width()):
                self.updateGeometry()
        if self.isHidden() == bool(text):
            self.setVisible(bool(text))

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            self._heights[width] = self.label.heightForWidth(width)
        return self._heights[width]

    def sizeHint(self) -> QSize:
        return QSize(120, self.label.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.label.fontMetrics().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.label.resize(self.size())


def caption(text: str = "") -> Text:
    return Text(text, theme.current().muted)


def heading(text: str = "") -> Text:
    return Text(text, bold=True)


def label(text: str, buddy: QWidget | None = None) -> QLabel:
    result = QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    if buddy is not None:
        buddy.setAccessibleName(text)
    return result


def row(*widgets: QWidget | None) -> QHBoxLayout:
    """None is a stretch."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return layout


def column(*parts: QWidget | QHBoxLayout | QVBoxLayout, on: QWidget | None = None) -> QVBoxLayout:
    layout = QVBoxLayout() if on is None else QVBoxLayout(on)
    layout.setContentsMargins(0, 0, 0, 0)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout


def close_button(name: str) -> QToolButton:
    button = QToolButton(autoRaise=True)
    button.setText("×")
    button.setToolTip(tip(name))
    button.setAccessibleName(name)
    return button


def check_box(text: str, checked: bool = False) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(checked)
    return box


class Entry(QLineEdit):
    """Reports only what the user changed, and is not overwritten while they type.

    Like a cell, it is edited with a decimal point: one digit more could turn 70,55 into thousands.
    """

    entered = Signal(str)

    def __init__(self, name: str, characters: int = 8) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * characters + 14)
        self.editingFinished.connect(self.finish)
        self._value = ""

    def finish(self) -> None:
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


class Choice(QComboBox):
    """Reports only what the user chose."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Iterable[tuple[object, str]] = ()) -> None:
        super().__init__()
        self._options: list[tuple[object, str]] = []
        self.setAccessibleName(name)
        self.activated.connect(self._report)
        self.offer(options)

    def _report(self, index: int) -> None:
        self.chosen.emit(self._options[index][0])

    def offer(self, options: Iterable[tuple[object, str]]) -> None:
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            self.addItems([text if len(text) < 48 else text[:46] + "…" for _value, text in options])

    def show_value(self, value: object) -> None:
        values = [option[0] for option in self._options]
        self.setCurrentIndex(values.index(value) if value in values else -1)

    @property
    def value(self) -> object:
        return self._options[self.currentIndex()][0] if self.currentIndex() >= 0 else None


class Counter(QSpinBox):
    def __init__(self, least: int, most: int, suffix: str = "") -> None:
        super().__init__(minimum=least, maximum=most, suffix=suffix)
        self.setKeyboardTracking(False)

    def show_value(self, value: int) -> None:
        if value != self.value():
            self.blockSignals(True)
            self.setValue(value)
            self.blockSignals(False)


class Notice(QFrame):
    """A message in a tinted strip, with an optional action."""

    acted = Signal()

    def __init__(self, closable: bool = False) -> None:
        super().__init__()
        colours = theme.current()
        self.setAutoFillBackground(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setBackgroundRole(QPalette.ColorRole.Window)
        tint(self, QPalette.ColorRole.Window, colours.warning_paper)
        self.text, self.button = Text(colour=colours.warning), QPushButton()
        self.button.clicked.connect(self.acted)
        layout = row(self.text, self.button)
        layout.setStretch(0, 1)
        layout.setContentsMargins(10, 5, 6, 5)
        if closable:
            layout.addWidget(dismiss := close_button(_("Dismiss")))
            dismiss.clicked.connect(self.hide)
        self.setLayout(layout)
        self.hide()

    def say(self, text: str, action: str = "") -> None:
        self.text.say(text)
        self.button.setText(action)
        self.button.setVisible(bool(action))
        self.setVisible(bool(text))


class LiveBox(QWidget):
    """Holds results. While they are out of date it greys them; with none, it says why."""

    state_changed = Signal()

    def __init__(self, *parts: QWidget | QHBoxLayout | QVBoxLayout) -> None:
        super().__init__()
        self.body, self.problem = QWidget(), caption()
        column(*parts, on=self.body)
        self.problem.label.setAlignment(Qt.AlignmentFlag.AlignTop)
        column(self.problem, self.body, on=self)
        self._badge = QLabel(_("Updating…"), self, margin=3)
        self._badge.setAutoFillBackground(True)
        self._badge.adjustSize()
        self._badge.hide()
        self.pending = self.greyed = False
        self._patience = QTimer(self, singleShot=True, interval=theme.PATIENCE_MS)
        self._patience.timeout.connect(self._grey)

    def show_pending(self, pending: bool, patient: bool = False) -> None:
        """If `patient`, it greys only once the wait is long enough to notice."""
        was, self.pending = self.pending, pending
        if not (pending and patient):
            self._patience.stop()
            self._grey()
        elif not was:
            self._patience.start()

    def _grey(self) -> None:
        if self.greyed != self.pending:
            self.greyed = self.pending
            self.body.setEnabled(not self.greyed)
            self._badge.setVisible(self.greyed)
            self.state_changed.emit()

    def show_problem(self, text: str | None) -> None:
        self.show_pending(False)
        self.problem.say(text or "")
        if self.body.isHidden() == (text is None):
            self.body.setVisible(text is None)
            self.state_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._badge.move(self.width() - self._badge.width(), 0)


class Part(QWidget):
    """Something that a lesson can hide by its name, whatever its contents show and hide."""

    def __init__(self, name: str, *contents: QWidget | QHBoxLayout | QVBoxLayout) -> None:
        super().__init__()
        self.name = name
        column(*contents, on=self)


class Placement(Enum):
    """Of a page's picture, against the main plot."""

    BESIDE = auto()
    BELOW = auto()
    INSTEAD = auto()


class Page(QScrollArea):
    """Controls and figures for the side panel, and perhaps a picture for the centre."""

    centre_changed = Signal()

    def __init__(self, *parts: QWidget | QHBoxLayout | QVBoxLayout, fills: bool = False) -> None:
        """If it `fills`, spare height goes to the parts that can use it."""
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        content = QWidget()
        content.setBackgroundRole(QPalette.ColorRole.Base)
        layout = column(*parts, on=content)
        layout.setContentsMargins(12, 10, 12, 10)
        layout.setSpacing(8)
        if not fills:
            layout.addStretch(1)
        self.setWidget(content)
        self.picture: QWidget | None = None
        self._placement: Placement | None = None
        self._source: LiveBox | None = None

    @property
    def least_width(self) -> int:
        """At which nothing has to be scrolled sideways."""
        content = self.widget()
        assert content is not None
        return content.minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width()

    def slide_caption(self) -> str:
        """What a slide of this page says under the equation."""
        return ""

    def set_picture(self, picture: QWidget, placement: Placement | None, box: LiveBox) -> None:
        """It is greyed while `box` is out of date, and leaves the centre while `box` is empty."""
        self.picture, self._placement, self._source = picture, placement, box
        box.state_changed.connect(self._follow_source)
        self._follow_source()

    def place_picture(self, placement: Placement | None) -> None:
        """None gives the whole centre back to the main plot."""
        if placement is not self._placement:
            self._placement = placement
            self.centre_changed.emit()

    @property
    def placement(self) -> Placement | None:
        return None if self._source is None or self._source.body.isHidden() else self._placement

    def _follow_source(self) -> None:
        assert self.picture is not None
        assert self._source is not None
        self.picture.setEnabled(not (self._source.greyed or self._source.body.isHidden()))
        self.centre_changed.emit()
