"""The dialog in which a teacher writes an assignment."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFormLayout,
    QLineEdit,
    QListWidget,
    QMenu,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from gui.support import theme
from gui.views.homework.dialogs import HomeworkDialog
from gui.views.widgets.basic import Text, caption, check_box, column, dialog_button, label, row
from gui.views.widgets.fields import Dropdown, Entry
from model.support.i18n import N_, _
from model.teaching.homework.assignment import (
    LONGEST_LINE,
    MOST_SAMPLE_ROWS,
    Hiding,
    HomeworkQuestion,
    QuestionKind,
)
from model.teaching.homework.gradebook import CAVEAT

KIND_NAMES: dict[QuestionKind, str] = {
    "figure": N_("A figure of the fit"),
    "x_from_y": N_("Find x from y"),
    "y_from_x": N_("Find y from x"),
    "residual": N_("A residual"),
    "degree": N_("Choose the degree"),
    "outlier": N_("Leave out the outlier"),
    "choice": N_("Multiple choice"),
    "text": N_("Free text"),
}
HIDING_NAMES: dict[Hiding, str] = {
    "answer": N_("Whatever shows the answer"),
    "results": N_("All results"),
    "nothing": N_("Hide nothing"),
}


def _paragraphs(lines: int, placeholder: str = "") -> QPlainTextEdit:
    field = QPlainTextEdit(tabChangesFocus=True, placeholderText=placeholder)
    field.setFixedHeight(lines * field.fontMetrics().lineSpacing() + 12)
    return field


class QuestionForm(QWidget):
    def __init__(self, handed_in: bool) -> None:
        super().__init__()
        self.handed_in, self.hides = handed_in, Dropdown(_("Hide"))
        self.hides.offer((hiding, _(name)) for hiding, name in HIDING_NAMES.items())
        self.text, self.choices = _paragraphs(2), _paragraphs(4, _("One on each line"))
        self.figure, self.right = Dropdown(_("Ask for")), Dropdown(_("Right choice"))
        self.given, self.tolerance, self.given_name = Entry("", 22), QLineEdit(), label("")
        self.tolerance.setPlaceholderText(_("Type a tolerance such as 1 % or 0.05."))
        self.points = QLineEdit()  # A spin box would read 0,5 as 5.
        self.preview, self.problem = caption(), Text(colour=theme.current().warning)
        self._form = QFormLayout()
        self._form.addRow(self.given_name, self.given)
        for text, field in (
            (_("Ask for"), self.figure),
            (_("Wording"), self.text),
            (_("Choices"), self.choices),
            (_("Right choice"), self.right),
            (_("Tolerance ±"), self.tolerance),
            (_("Hide"), self.hides),
            (_("Points to earn"), self.points),
        ):
            self._form.addRow(label(text, field), field)
        layout = column(self.preview, self.problem, on=self)
        layout.insertLayout(0, self._form)
        layout.addStretch(1)

    def arrange(self, question: HomeworkQuestion, given_name: str) -> None:
        """Show the fields that this kind of question needs. `given_name` labels the given value."""
        self.given_name.setText(given_name[:30])
        self.given.setAccessibleName(given_name)
        self.text.setPlaceholderText(
            _("Optional") if question.is_numeric or question.is_action else ""
        )
        for field, shown in (
            (self.figure, question.kind == "figure"),
            (self.given, question.kind in ("x_from_y", "y_from_x", "residual")),
            (self.choices, question.kind == "choice"),
            (self.right, question.kind in ("choice", "degree")),
            (self.text, self.handed_in),
            (self.hides, self.handed_in),
            (self.points, self.handed_in),
            (self.tolerance, question.is_numeric),
        ):
            self._form.setRowVisible(field, shown)


class Editor(HomeworkDialog):
    def __init__(self, parent: QWidget, equation: str, rows: int, handed_in: bool = False) -> None:
        """`handed_in` is True for homework, and False for a lesson's question.

        A lesson's question earns no points and takes no free text. Its step supplies the wording,
        and says what is hidden.
        """
        super().__init__(parent, _("Set homework"))
        self.title, self.instructions = QLineEdit(maxLength=LONGEST_LINE), _paragraphs(2)
        head = QFormLayout(top := QWidget())
        head.setContentsMargins(0, 0, 0, 0)
        for text, field in (_("Title"), self.title), (_("Instructions"), self.instructions):
            head.addRow(label(text, field), field)
        self.questions, self.form = QListWidget(), QuestionForm(handed_in)
        self.questions.setAccessibleName(_("Questions"))
        self.questions.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add, self.remove = dialog_button(_("Add a question")), dialog_button(_("Remove"))
        self.up, self.down = dialog_button(_("Move up")), dialog_button(_("Move down"))
        self.add.setMenu(menu := QMenu(self.add))
        self.kinds = {kind: menu.addAction(_(name)) for kind, name in KIND_NAMES.items()}
        self.kinds["text"].setVisible(handed_in)
        column(
            row(self.add, self.remove, self.up, self.down), self.questions, on=(left := QWidget())
        )
        column(self.form, on=(right := QWidget()))
        middle = row(left, right)
        middle.setSpacing(16)
        middle.setStretch(0, 2)
        middle.setStretch(1, 3)
        self.sampled = check_box(_("Each student gets their own sample, chosen by their ID:"))
        self.sample_size = QSpinBox(minimum=2, maximum=max(2, min(rows - 1, MOST_SAMPLE_ROWS)))
        self.sample_size.setAccessibleName(_("Rows in a sample"))
        self.sample_size.setEnabled(False)
        self.sampled.toggled.connect(self.sample_size.setEnabled)
        self.varied = check_box(_("Vary each student’s y values a little"))
        of_rows = label(_("of the {count:,} rows").format(count=rows))
        self.mark, self.save = (
            dialog_button(_("Mark hand-ins…")),
            dialog_button(_("Save both copies…")),
        )
        close = dialog_button(_("Close"))
        close.clicked.connect(self.reject)
        model = _("Students start with this table and model: {equation}")
        layout = column(
            top,
            caption(model.format(equation=equation if len(equation) < 90 else equation[:88] + "…")),
            middle,
            row(self.sampled, self.sample_size, of_rows, None),
            self.varied,
            caption(_(CAVEAT)),
            self.notice,
            row(self.mark, None, self.save, close),
            on=self,
        )
        layout.setStretchFactor(middle, 1)
        layout.setContentsMargins(16, 14, 16, 12)
        layout.setSpacing(8)
        self.take_room(980, 600)
