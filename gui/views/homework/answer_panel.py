"""The panel in which a student answers homework questions, docked beside the usual window."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QDockWidget,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QRadioButton,
    QWidget,
)

from gui.support import theme
from gui.views.widgets.basic import Notice, Text, caption, check_box, column, heading, label, row
from gui.views.widgets.page import Page
from model.support.formatting import format_in_full
from model.support.i18n import _
from model.teaching.homework.assignment import LONGEST_LINE, HandIn, HomeworkQuestion


class _ChoiceText(Text):
    """The label of a radio button. It wraps, which the button's own text cannot."""

    def __init__(self, text: str, button: QRadioButton) -> None:
        super().__init__(text)
        self._button = button

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._button.click()


class AnswerBox(QWidget):
    answered = Signal(str)

    def __init__(self, number: int, question: HomeworkQuestion, wording: str, answer: str) -> None:
        super().__init__()
        title = _("Question {number}").format(number=number)
        points = _("Points: {points}").format(points=format_in_full(question.points))
        self.wording, self.hint = Text(wording), Text(colour=theme.current().warning)
        layout = column(row(heading(title), None, label(points)), self.wording, on=self)
        layout.setSpacing(4)
        layout.setContentsMargins(0, 6, 0, 0)
        self.choices = QButtonGroup(self)
        self.field: QLineEdit | QPlainTextEdit | None = None
        if question.kind == "choice":
            for index, choice in enumerate(question.choices):
                self.choices.addButton(button := QRadioButton(), index)
                button.setAccessibleName(choice)
                button.setChecked(choice == answer)
                layout.addLayout(line := row(button, _ChoiceText(choice, button)))
                line.setStretch(1, 1)
            self.choices.idClicked.connect(lambda at: self.answered.emit(question.choices[at]))
        elif question.kind == "text":
            self.field = essay = QPlainTextEdit(answer, tabChangesFocus=True)
            essay.setFixedHeight(5 * essay.fontMetrics().lineSpacing())
            essay.textChanged.connect(lambda: self.answered.emit(essay.toPlainText()))
        else:
            self.field = QLineEdit(answer, maxLength=LONGEST_LINE, readOnly=question.is_action)
            self.field.textChanged.connect(self.answered)
        if self.field:
            self.field.setAccessibleName(f"{title}: {wording}")
            layout.addWidget(self.field)
        if question.digits:
            digits = _("Give {count} significant digits or more.").format(count=question.digits)
            layout.addWidget(caption(digits))
        self.record = QPushButton(_("Record what I did"))
        layout.addWidget(self.record)
        self.record.setVisible(question.is_action)
        layout.addWidget(self.hint)


class AnswerPanel(QDockWidget):
    def __init__(
        self, hand_in: HandIn, wordings: list[str], hiding_note: str, sums: list[str]
    ) -> None:
        """`hiding_note` tells the student which results are hidden. `sums` are lines such as “Sxx =
        4.2”, given for working out a straight line by hand."""
        super().__init__()
        self.setObjectName("homework")
        self.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
        self.setTitleBarWidget(QWidget())
        paper = hand_in.paper
        self.name = QLineEdit(hand_in.name, maxLength=LONGEST_LINE, placeholderText=_("Full name"))
        self.name.setAccessibleName(_("Full name"))
        self.boxes = [
            AnswerBox(number, question, wording, hand_in.answers.get(question.id, ""))
            for number, (question, wording) in enumerate(
                zip(paper.questions, wordings, strict=True), 1
            )
        ]
        numeric = any(question.is_numeric and not question.digits for question in paper.questions)
        self.hiding_note, self.sums = caption(hiding_note), Text("\n".join(sums))
        page = Page(
            Text(paper.title, size=1.2, bold=True),
            self.name,
            caption(f"{_('Student ID')}: {hand_in.student_id}"),
            Text(paper.instructions),
            self.hiding_note,
            self.sums,
            caption(_("Give numbers to three significant digits or more.") if numeric else ""),
            *self.boxes,
        )
        page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.strayed, self.state = Notice(), caption()
        self.go_back = QPushButton(_("Back to the assignment’s data"))
        self.save = QPushButton(_("Save the hand-in"))
        self.table = check_box(_("Show the table"))
        footer = column(self.strayed, self.go_back, self.table, self.state, self.save)
        footer.setContentsMargins(10, 0, 10, 8)
        column(page, footer, on=(content := QWidget())).setStretch(0, 1)
        content.setMinimumWidth(round(260 * theme.current().scale))
        self.setWidget(content)

    def show_strayed(self, strayed: bool) -> None:
        """Warn, and offer to go back, if the table or model is no longer the assignment's."""
        text = _(
            "The table or the model has changed. The questions are about those you were given."
        )
        self.strayed.say(text if strayed else "")
        self.go_back.setVisible(strayed)
