"""The strip above the plot that guides a lesson, and leads back to the user's own work."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPalette
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QGridLayout,
    QLineEdit,
    QPushButton,
    QRadioButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from gui.support import theme
from gui.views.widgets.basic import Text, column, row, tip
from model.support.i18n import _

MOST_DOTS, CHOICES_IN_A_ROW = 10, 3
MARK_LENGTH = 20
"""The characters that a choice needs beside its text, once it is marked right or wrong."""


def _tinted(colour: str, tint: str) -> QColor:
    """Mix a tenth of `tint` into `colour`. It is opaque, as button outlines derive from it."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(tint[1:]), strict=True)
    return QColor(*(round(0.9 * own + 0.1 * other) for own, other in pairs))


class _Option(QWidget):
    """A radio button whose text wraps."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.button = QRadioButton()
        self.button.setAccessibleName(text)
        self.text = Text(text)
        self.setLayout(layout := row(self.button, self.text))
        layout.setSpacing(2)
        layout.setStretch(1, 1)

    def mark(self, right: bool) -> None:
        """Swap the button for a tick or a cross and words, which need no colour to be read."""
        if not (right or self.button.isChecked()):
            self.setEnabled(False)
            return
        wording = _("✓ Right answer: {choice}") if right else _("✗ Your answer: {choice}")
        colours = theme.current()
        self.text.say(wording.format(choice=self.text.text()))
        self.text.restyle(colours.data if right else colours.warning, 1, bold=right)
        self.button.hide()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.button.isHidden():
            self.button.setFocus()
            self.button.click()


class LessonBar(QFrame):
    step_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        colours, palette = theme.current(), self.palette()
        palette.setColor(QPalette.ColorRole.Window, _tinted(colours.panel, colours.accent))
        palette.setColor(QPalette.ColorRole.Button, QColor(colours.paper))
        self.setPalette(palette)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.title, self.text, self.feedback = Text(bold=True), Text(size=1.05), Text()
        self.answer = QLineEdit(placeholderText=_("Your answer"))
        self.answer.setAccessibleName(_("Your answer"))
        self.answer.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 13)
        self.back, self.hint = QPushButton(_("Back")), QPushButton(_("Hint"))
        self.reset, self.skip = QPushButton(_("Reset step")), QPushButton(_("Skip"))
        self.next, self.leave = QPushButton(), QPushButton(_("Back to my work"))
        self.next.setFont(theme.font(bold=True))
        self.dots = [self._dot(number) for number in range(MOST_DOTS)]
        self.choices, self._options_box = QButtonGroup(self), QWidget()
        self._options = QGridLayout(self._options_box)
        self._options.setContentsMargins(0, 0, 0, 0)
        top = row(*self.dots, self.title)
        top.setSpacing(0)
        top.insertSpacing(MOST_DOTS, 4)
        top.setStretchFactor(self.title, 1)
        top.addLayout(buttons := row(self.back, self.hint, self.reset, self.skip, self.leave))
        buttons.setSpacing(4)
        asking = row(self.answer, self.next)
        asking.insertLayout(0, column(self.text, self._options_box), 1)
        asking.setSpacing(10)
        layout = column(top, asking, self.feedback, on=self)
        layout.setContentsMargins(12, 4, 8, 6)
        layout.setSpacing(4)
        self.hide()

    def _dot(self, number: int) -> QToolButton:
        dot = QToolButton(autoRaise=True)
        dot.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The keyboard has Back and Skip.
        dot.setFont(theme.font())
        dot.clicked.connect(partial(self._choose_step, number))
        return dot

    def _choose_step(self, number: int, *_checked: bool) -> None:
        self.step_chosen.emit(number)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus, or else the main one."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():
            focused = self.focusWidget()
            (focused if isinstance(focused, QPushButton) else self.next).click()

    def display(
        self, title: str, text: str = "", asks: bool = False, choices: Sequence[str] = ()
    ) -> None:
        """Show a step's title, text and answer fields, clearing those of the last step."""
        self.title.say(title)
        self.text.say(text)
        self.feedback.say("")
        self.answer.clear()
        self.answer.setReadOnly(False)
        self.answer.setVisible(asks)
        for option in self.findChildren(_Option):
            self.choices.removeButton(option.button)
            option.setParent(None)
            option.deleteLater()
        for number, option in enumerate(map(_Option, choices)):
            self.choices.addButton(option.button, number)
            self._options.addWidget(option, *divmod(number, CHOICES_IN_A_ROW))
            option.show()
        self._options_box.setVisible(bool(choices))
        for across in range(CHOICES_IN_A_ROW):
            lengths = (len(choice) + MARK_LENGTH for choice in choices[across::CHOICES_IN_A_ROW])
            self._options.setColumnStretch(across, max(lengths, default=0))
        order = [*self.choices.buttons(), self.answer, self.next]
        for earlier, later in zip([self.leave, *order], order, strict=False):
            self.setTabOrder(earlier, later)
        self.show()

    def display_progress(self, done: Sequence[bool], current: int | None = None) -> None:
        for number, dot in enumerate(self.dots):
            dot.setVisible(number < len(done) <= MOST_DOTS)
            if number < len(done):
                dot.setText("✓" if done[number] else "●" if number == current else "○")
                name = _("Step {number} of {count}").format(number=number + 1, count=len(done))
                dot.setToolTip(tip(name))
                dot.setAccessibleName(name)

    def offer(self, action: str, buttons: Sequence[QPushButton] = ()) -> None:
        """Name the main button, and enable these `buttons` of Back, Hint, Reset step and Skip.

        The others are greyed, so that none moves under the mouse.
        """
        self.next.setText(action)
        self.next.setVisible(bool(action))
        for button in self.back, self.hint, self.reset, self.skip:
            button.setVisible(bool(buttons))
            button.setEnabled(button in buttons)

    def display_reply(self, typed: str, chosen: int | None, final: bool) -> None:
        self.answer.setText(typed)
        self.answer.setReadOnly(final)
        for number, button in enumerate(self.choices.buttons()):
            button.setChecked(number == chosen)

    def mark_choices(self, rights: Sequence[bool]) -> None:
        """Show which choices are right, and whether the student's was."""
        for option in self.findChildren(_Option):
            option.mark(rights[self.choices.id(option.button)])

    def display_feedback(self, text: str, colour: str) -> None:
        self.feedback.restyle(colour, 1, bold=False)
        self.feedback.say(text)

    def take_focus(self) -> None:
        if not (self.answer.isHidden() or self.answer.isReadOnly()):
            self.answer.setFocus()
            self.answer.selectAll()
        elif self.choices.buttons() and not self.answer.isReadOnly():
            (self.choices.checkedButton() or self.choices.buttons()[0]).setFocus()
        else:
            (self.leave if self.next.isHidden() else self.next).setFocus()
