"""The dialog in which a teacher orders a lesson's steps, and writes each one."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QFormLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QScrollArea,
    QWidget,
)

from gui.views.homework.dialogs import HomeworkDialog
from gui.views.homework.editor import Editor
from gui.views.widgets.basic import caption, check_box, column, dialog_button, label, row
from model.support.i18n import N_, _

PART_NAMES = {
    "table": N_("Table"),
    "equation": N_("Equation"),
    "coefficients": N_("Coefficients"),
    "figures": N_("Figures of the fit"),
    "questions": N_("Finding x and y"),
    "toolbar": N_("Choice of model"),
    "tabs": N_("Other pages"),
    "panel": N_("The whole side panel"),
    "your_loss": N_("The loss of your line"),
    "reveal": N_("The switch for the best line"),
    "stable_rate": N_("The largest stable learning rate"),
    "errors": N_("Training and test errors"),
    "best_degree": N_("The best degree"),
}
_PAGE_OF_PART = {
    "your_loss": "your_line",
    "reveal": "your_line",
    "stable_rate": "descent",
    "errors": "train_test",
    "best_degree": "train_test",
}
"""The page of each part that only one page has. Only a step on that page can hide the part."""


class StepForm(QWidget):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.text = QPlainTextEdit(tabChangesFocus=True)
        self.text.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 12)
        self.hint, self.why = (QLineEdit(placeholderText=_("Optional")) for _field in range(2))
        self.homework = Editor(self, "", 0)
        """A hidden homework editor, whose buttons and question form this form borrows."""
        fields = QFormLayout()
        for text, field in (
            (_("Text"), self.text),
            (_("Hint"), self.hint),
            (_("Explanation"), self.why),
        ):
            fields.addRow(label(text, field), field)
        self.homework.remove.setText(_("Remove the question"))
        buttons = row(self.homework.add, self.homework.remove, None)
        words = column(buttons, self.homework.notice, self.homework.form, on=(left := QWidget()))
        words.insertLayout(0, fields)
        words.addStretch(1)
        scroll = QScrollArea(widgetResizable=True)
        scroll.setFrameShape(QScrollArea.Shape.NoFrame)
        scroll.setWidget(left)
        self.parts = {name: check_box(_(text)) for name, text in PART_NAMES.items()}
        heading = label(_("Hide from the student"))
        column(heading, *self.parts.values(), on=(right := QWidget())).addStretch(1)
        for name, own_page in _PAGE_OF_PART.items():
            self.parts[name].setHidden(own_page != page)
        layout = row(scroll, right)
        layout.setStretch(0, 1)
        layout.setSpacing(12)
        self.setLayout(layout)

    @property
    def hidden(self) -> frozenset[str]:
        return frozenset(name for name, box in self.parts.items() if box.isChecked())

    def display_hidden(self, hidden: frozenset[str]) -> None:
        for name, box in self.parts.items():
            box.setChecked(name in hidden)
            if name in hidden:  # As after a step has moved to another page.
                box.show()


class LessonEditor(HomeworkDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, _("Make a lesson"))
        self.title, self.steps = QLineEdit(), QListWidget()
        self.steps.setAccessibleName(_("Steps"))
        self.steps.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.up, self.down = dialog_button(_("Move up")), dialog_button(_("Move down"))
        self.remove = dialog_button(_("Remove"))
        self.restore = dialog_button(_("Put this step on screen"))
        self.retake = dialog_button(_("Use the screen for this step"))
        self.play, self.new = dialog_button(_("Try this step")), dialog_button(_("New lesson"))
        self.save, self.back = (
            dialog_button(_("Save the lesson…")),
            dialog_button(_("Back to the screen")),
        )
        self.back.clicked.connect(self.reject)
        order = row(self.up, self.down, self.remove)
        column(self.steps, order, self.restore, self.retake, self.play, on=(left := QWidget()))
        self.form: StepForm | None = None
        self.scene = caption()
        self._right = column(self.scene, on=(right := QWidget()))
        middle = row(left, right)
        middle.setStretch(1, 1)
        middle.setSpacing(16)
        next_step = _(
            "For the next step, arrange the screen and choose "
            "Learn ▸ For teachers ▸ Add this as a lesson step."
        )
        layout = column(
            row(label(_("Title"), self.title), self.title),
            middle,
            self.notice,
            caption(next_step),
            row(self.new, None, self.save, self.back),
            on=self,
        )
        layout.setStretchFactor(middle, 1)
        layout.setContentsMargins(16, 14, 16, 12)
        layout.setSpacing(8)
        self.take_room(1120, 620)

    def display_form(self, form: StepForm | None) -> None:
        if self.form:
            self.form.hide()
            self.form.deleteLater()
        self.form, index = form, self.steps.currentRow()
        if form:
            self._right.addWidget(form, 1)
        for button in self.remove, self.restore, self.retake, self.play:
            button.setEnabled(index >= 0)
        self.up.setEnabled(index > 0)
        self.down.setEnabled(0 <= index < self.steps.count() - 1)
