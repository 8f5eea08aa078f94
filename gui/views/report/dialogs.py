"""The dialogs that ask which report to write, and why rows were left out or changed."""

from collections.abc import Mapping

from PySide6.QtWidgets import (
    QDialogButtonBox,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QWidget,
)

from gui.views.widgets.basic import FormDialog, caption, column, label, tip
from model.document.report_setup import LONGEST_LINE, ReportSetup
from model.refusal import Refusal
from model.support.i18n import _
from model.table.reasons import LONGEST_REASON

_Button = QDialogButtonBox.StandardButton


class ReportDialog(FormDialog):
    def __init__(
        self,
        parent: QWidget,
        setup: ReportSetup,
        titles: Mapping[str, str],
        obstacles: Mapping[str, str],
    ) -> None:
        """Offers the reports in `titles`, disabling those with a reason in `obstacles`."""
        has_choice = len(titles) > 1
        super().__init__(parent, _("Which report?") if has_choice else _("Report details"))
        self.jobs = {job: QRadioButton(title) for job, title in titles.items()}
        self.form.addRow(column(*self.jobs.values()))
        for job, button in self.jobs.items():
            button.setVisible(has_choice)
            button.setEnabled(job not in obstacles)
            button.setToolTip(tip(obstacles.get(job, "")))
            button.setChecked(job == setup.job)
        for text in dict.fromkeys(obstacles.values()):
            self.form.addRow(caption(text))
        self.title, self.product, self.analyst = (
            QLineEdit(text, maxLength=LONGEST_LINE)
            for text in (setup.title, setup.product, setup.analyst)
        )
        self.notes, self._problem = QPlainTextEdit(tabChangesFocus=True), caption()
        self.notes.setPlainText(setup.notes)
        self.notes.setFixedHeight(5 * self.fontMetrics().lineSpacing())
        for name, field in (
            (_("Title"), self.title),
            (_("Product"), self.product),
            (_("Analyst"), self.analyst),
            (_("Notes"), self.notes),
        ):
            self.form.addRow(label(name, field), field)
        self.form.addRow(self._problem)
        self.form.addRow(self.buttons)
        self.notes.textChanged.connect(self._check)
        (self.jobs[setup.job or "fit"] if has_choice else self.title).setFocus()

    def chosen(self) -> ReportSetup:
        job = next(job for job, button in self.jobs.items() if button.isChecked())
        lines = (field.text().strip() for field in (self.title, self.product, self.analyst))
        title, product, analyst = lines
        return ReportSetup(job, title, product, analyst, self.notes.toPlainText().strip())

    def _check(self) -> None:
        problem = ""
        try:
            self.chosen()
        except Refusal as refusal:
            problem = str(refusal)
        self._problem.say(problem)
        self.buttons.button(_Button.Ok).setEnabled(not problem)


class ReasonDialog(FormDialog):
    def __init__(self, parent: QWidget, rows: str, reason: str) -> None:
        super().__init__(parent, _("Reason"))
        self.reason = QLineEdit(reason, maxLength=LONGEST_REASON)
        self.reason.selectAll()
        text = _("Why are these rows left out or changed? Reports will say so. Rows: {rows}.")
        self.form.addRow(caption(text.format(rows=rows)))
        self.form.addRow(label(_("Reason"), self.reason), self.reason)
        self.form.addRow(self.buttons)


def ask_for_report(
    parent: QWidget, setup: ReportSetup, titles: Mapping[str, str], obstacles: Mapping[str, str]
) -> ReportSetup | None:
    dialog = ReportDialog(parent, setup, titles, obstacles)
    chosen = dialog.chosen() if dialog.exec() else None
    dialog.deleteLater()
    return chosen


def ask_for_reason(parent: QWidget, rows: str, reason: str) -> str | None:
    dialog = ReasonDialog(parent, rows, reason)
    given = dialog.reason.text() if dialog.exec() else None
    dialog.deleteLater()
    return given
