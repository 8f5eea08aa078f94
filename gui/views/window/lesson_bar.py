"""The strip above the plot that guides a lesson, and leads back to the user's own work."""

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QSizePolicy

from gui.support import theme
from gui.views.widgets.basic import Text, column, label, row
from model.support.i18n import _


class LessonBar(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setAutoFillBackground(True)
        colours, palette = theme.current(), self.palette()
        palette.setColor(QPalette.ColorRole.Window, theme.faded(colours.accent, 0.1))
        palette.setColor(QPalette.ColorRole.Button, QColor(colours.paper))
        self.setPalette(palette)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.title, self.text, self.feedback = label(""), Text(size=1.05), Text()
        self.answer = QLineEdit(placeholderText=_("Your answer"))
        self.answer.setAccessibleName(_("Your answer"))
        self.answer.setFixedWidth(self.fontMetrics().horizontalAdvance("0") * 13)
        self.next, self.leave = QPushButton(), QPushButton(_("Back to my work"))
        top = row(self.title, self.feedback, self.answer, self.next, self.leave)
        top.setStretch(1, 1)
        top.insertStretch(2)
        self.title.setFont(theme.font(bold=True))
        column(self.text, top, on=self).setContentsMargins(12, 6, 8, 6)
        self.hide()

    def display(self, title: str, text: str = "", action: str = "", asks: bool = False) -> None:
        self.title.setText(title)
        self.text.say(text)
        self.feedback.say("")
        self.answer.clear()
        self.answer.setVisible(asks)
        self.next.setText(action)
        self.next.setVisible(bool(action))
        self.show()
        if asks:
            self.answer.setFocus()

    def praise(self, text: str) -> None:
        self.feedback.restyle(theme.current().accent, 1, bold=True)
        self.feedback.say(text)

    def object_to_answer(self, text: str) -> None:
        self.feedback.restyle(theme.current().warning, 1, bold=False)
        self.feedback.say(text)
        self.answer.selectAll()
