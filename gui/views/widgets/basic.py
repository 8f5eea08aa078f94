"""Small widgets that every page uses. None of them ever reads text as markup."""

import bisect
import html

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from gui.support import theme
from model.support.i18n import _


def tip(text: str) -> str:
    """Plain text escaped for a tooltip, which Qt might otherwise take for markup."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def no_mnemonic(text: str) -> str:
    """The text with each & doubled, so that a menu or button shows it literally."""
    return text.replace("&", "&&")


def shortened(text: str, metrics: QFontMetrics, width: int, lines: int) -> str:
    """The text cut at a word, with an ellipsis, so that it wraps into at most `lines` lines."""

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
    """Sets one colour of a widget's palette, leaving its disabled look alone."""
    palette = widget.palette()
    palette.setColor(QPalette.ColorGroup.Active, role, QColor(colour))
    palette.setColor(QPalette.ColorGroup.Inactive, role, QColor(colour))
    widget.setPalette(palette)


class Text(QWidget):
    """A label that wraps, and takes no room while it is empty.

    Unlike a QLabel, it asks for a new layout only when its height changes. A layout for each new
    text would triple the cost of a drag frame.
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
        """Sets the text. An empty text hides the widget."""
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
    """A wrapping label in the muted colour."""
    return Text(text, theme.current().muted)


def heading(text: str = "") -> Text:
    """A wrapping label in bold."""
    return Text(text, bold=True)


def label(text: str, buddy: QWidget | None = None) -> QLabel:
    """A plain one-line label, whose text also becomes the accessible name of `buddy`."""
    result = QLabel(text)
    result.setTextFormat(Qt.TextFormat.PlainText)
    if buddy is not None:
        buddy.setAccessibleName(text)
    return result


def row(*widgets: QWidget | None) -> QHBoxLayout:
    """A horizontal layout of the widgets, in which None stands for a stretch."""
    layout = QHBoxLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return layout


def column(*parts: QWidget | QHBoxLayout | QVBoxLayout, on: QWidget | None = None) -> QVBoxLayout:
    """A vertical layout of the parts, installed `on` a widget if one is given."""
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


class Strip(QFrame):
    """The tinted background of a message, no taller than its contents."""

    def __init__(self) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.setBackgroundRole(QPalette.ColorRole.Window)
        tint(self, QPalette.ColorRole.Window, theme.current().warning_paper)


class Notice(Strip):
    """A message in a tinted strip, with an optional action."""

    acted = Signal()
    """Emitted when the action's button is clicked."""

    def __init__(self, closable: bool = False) -> None:
        super().__init__()
        colours = theme.current()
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
        """Shows `text`, with a button labelled `action` if given. No text hides the notice."""
        self.text.say(text)
        self.button.setText(action)
        self.button.setVisible(bool(action))
        self.setVisible(bool(text))


def dialog_button(text: str) -> QPushButton:
    """A button that Enter does not press."""
    return QPushButton(text, autoDefault=False)


def labelled(control: QWidget, title: str = "") -> QWidget:
    """A control after its title, or else its accessible name, as one widget that can be hidden."""
    holder = QWidget()
    holder.setLayout(row(label(title or control.accessibleName()), control, None))
    return holder


class FormDialog(QDialog):
    """A modal dialog with a `form`, to which the subclass adds its rows and then the `buttons`."""

    def __init__(self, parent: QWidget, title: str, digits_wide: int = 56) -> None:
        super().__init__(parent, modal=True)
        self.setWindowTitle(title)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("0") * digits_wide)
        choices = QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        self.form, self.buttons = QFormLayout(self), QDialogButtonBox(choices)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
