"""Keeps the homework editor's fields and the assignment's questions in step."""

import math
from functools import partial
from itertools import compress
from typing import cast

from msgspec import structs
from PySide6.QtCore import QObject, Signal

from gui.views.homework.editor import KIND_NAMES, Editor
from model.analysis.analysis import Analysis
from model.document.numbers import require_number
from model.document.source import Source
from model.document.terms import MOST_DEGREE
from model.parsing.numbers import read_number
from model.refusal import Refusal
from model.support.decimal_mark import field_at_rest, with_mark
from model.support.formatting import format_in_full
from model.support.i18n import _
from model.table import Column
from model.teaching.homework import authoring, own_working, tolerances
from model.teaching.homework.assignment import (
    MOST_QUESTIONS,
    Hiding,
    HomeworkQuestion,
    MarkingRule,
    Paper,
    QuestionKind,
)
from model.teaching.homework.questions import (
    AnswerKey,
    askable_figures,
    columns_of,
    key_of,
    wording,
)


class Editing(QObject):
    """Edits a list of questions. `whole` is the fit of the full table, before any sampling."""

    changed = Signal()

    def __init__(
        self, editor: Editor, whole: Analysis, paper: Paper, rules: tuple[MarkingRule, ...]
    ) -> None:
        super().__init__(editor)
        self._editor, self._form, self._whole, self._paper = editor, editor.form, whole, paper
        self._items = list(zip(paper.questions, rules, strict=True))
        self._filling = False
        self._students: list[Analysis] = []
        self._keys: dict[tuple[str, str, float | None], list[AnswerKey]] = {}
        editor.varied.setChecked(paper.varied)
        editor.title.setText(paper.title)
        editor.instructions.setPlainText(paper.instructions)
        editor.sampled.setChecked(paper.sample_size is not None)
        editor.sample_size.setValue(paper.sample_size or whole.fit.n // 2 + 1)
        form = editor.form
        form.figure.offer((name, item.label) for name, item in askable_figures(whole).items())
        for kind, action in editor.kinds.items():
            action.triggered.connect(partial(self._add, kind))
        editor.remove.clicked.connect(self._remove)
        editor.up.clicked.connect(partial(self._move, -1))
        editor.down.clicked.connect(partial(self._move, 1))
        editor.questions.currentRowChanged.connect(self._fill)
        for signal in (
            form.text.textChanged,
            form.choices.textChanged,
            form.figure.chosen,
            form.right.chosen,
            form.hides.chosen,
            form.given.textEdited,
            form.tolerance.textEdited,
            form.points.textEdited,
        ):
            signal.connect(self._read)
        self._list(0)
        for signal in (
            editor.title.textChanged,
            editor.instructions.textChanged,
            editor.sampled.toggled,
            editor.varied.toggled,
            editor.sample_size.valueChanged,
        ):
            signal.connect(self.changed)

    def written(self) -> tuple[Paper, tuple[MarkingRule, ...]]:
        """The assignment as now edited, and the marking rule of each question."""
        editor = self._editor
        paper = structs.replace(
            self._paper,
            title=" ".join(editor.title.text().split()),
            instructions=editor.instructions.toPlainText().strip(),
            questions=tuple(question for question, _rule in self._items),
            sample_size=editor.sample_size.value() if editor.sampled.isChecked() else None,
            varied=editor.varied.isChecked(),
        )
        return paper, tuple(rule for _question, rule in self._items)

    def try_on(self, students: list[Analysis]) -> None:
        """Use these simulated students to estimate how often a copied answer would pass.

        Tolerances that were left at their default are tightened to match.
        """
        usual = [bool(self._students) and rule == self._usual(q) for q, rule in self._items]
        self._students, self._keys = students, {}
        for index in compress(range(len(usual)), usual):
            rule = self._usual(question := self._items[index][0])
            self._items[index] = tolerances.with_digits(question, rule, self._whole), rule
        self._list(self._index)

    def _class_keys(self, question: HomeworkQuestion) -> list[AnswerKey]:
        if not question.is_numeric:
            return []
        if (asked := (question.kind, question.figure, question.given)) not in self._keys:
            self._keys[asked] = tolerances.keys_in(self._students, question)
        return [key._replace(digits=question.digits) for key in self._keys[asked]]

    def _usual(self, question: HomeworkQuestion) -> MarkingRule:
        rule = authoring.usual_rule(question, self._whole)
        return tolerances.tightened(question, rule, self._whole, self._class_keys(question))

    def _copied_share(self, question: HomeworkQuestion, rule: MarkingRule) -> float:
        keys = self._class_keys(question)
        return tolerances.copied_share(keys, rule) if keys else 0

    @property
    def _index(self) -> int:
        return self._editor.questions.currentRow()

    def _add(self, kind: QuestionKind, *_checked: bool) -> None:
        try:
            question = authoring.new_question(kind, self._whole, [item[0] for item in self._items])
        except Refusal as refusal:
            self._editor.notice.say(str(refusal))
            return
        rule = self._usual(question)
        self._items.append((tolerances.with_digits(question, rule, self._whole), rule))
        self._list(len(self._items) - 1)
        form = self._form
        fields = form.given, form.figure, form.text, form.choices, form.right
        next((f for f in fields if f.isVisibleTo(form)), self._editor.remove).setFocus()

    def _remove(self) -> None:
        del self._items[self._index]
        self._list(min(self._index, len(self._items) - 1))

    def _move(self, step: int, *_checked: bool) -> None:
        self._items.insert(self._index + step, self._items.pop(self._index))
        self._list(self._index + step)

    def _wording(self, question: HomeworkQuestion) -> str:
        try:
            return wording(question, self._whole)
        except Refusal:
            return question.text

    def _line(self, index: int) -> str:
        question, rule = self._items[index]
        warning = "⚠ " if self._copied_share(question, rule) >= tolerances.MOST_COPIED else ""
        words = " ".join(self._wording(question).split())
        return f"{index + 1}. {warning}{words or _(KIND_NAMES[question.kind])}"

    def _list(self, current: int) -> None:
        listed = self._editor.questions
        listed.blockSignals(True)
        listed.clear()
        listed.addItems([self._line(index) for index in range(len(self._items))])
        listed.setCurrentRow(current)
        listed.blockSignals(False)
        self._editor.add.setEnabled(len(self._items) < MOST_QUESTIONS)
        self._editor.notice.hide()
        self._fill()
        self.changed.emit()

    def _given_column(self, question: HomeworkQuestion) -> Column:
        if question.kind in ("x_from_y", "y_from_x") and self._whole.profile.column is not None:
            return columns_of(question, self._whole)[0]
        return Column(-1, _("Row") if question.kind == "residual" else "")

    def _fill(self) -> None:
        editor, form, index = self._editor, self._form, self._index
        form.setVisible(index >= 0)
        editor.remove.setEnabled(index >= 0)
        editor.up.setEnabled(index > 0)
        editor.down.setEnabled(0 <= index < len(self._items) - 1)
        if index < 0:
            return
        (question, rule), self._filling = self._items[index], True
        column = self._given_column(question)
        form.arrange(question, column.name)
        form.text.setPlainText(question.text)
        form.choices.setPlainText("\n".join(question.choices))
        form.figure.show_value(question.figure)
        form.hides.show_value(question.hides)
        form.given.setModified(False)
        form.given.show_value("" if question.given is None else column.exact(question.given))
        form.tolerance.setText(authoring.tolerance_text(rule))
        form.points.setText("" if math.isnan(question.points) else format_in_full(question.points))
        self._filling = False
        self._preview(question, rule)

    def _number(self, text: str, column: Column | None = None) -> float | None:
        source = self._whole.document.source or Source("")
        try:
            return require_number(text.strip(), source.decimal, source.dates, column)
        except Refusal:
            return None

    @staticmethod
    def _amount(text: str) -> float:
        """Read points or a tolerance, taking both "." and "," as the decimal mark."""
        number = read_number(text.strip().replace(",", "."))[0]
        return math.nan if number is None else number

    def _read(self) -> None:
        if self._filling or self._index < 0:
            return
        form, (old, old_rule) = self._form, self._items[self._index]
        lines = (line.strip() for line in form.choices.toPlainText().splitlines())
        # What Slopewise wrote is not read back: a table's conventions may take 1.125 for 1125.
        column, given, points = self._given_column(old), old.given, old.points
        written = "" if given is None else column.exact(given)
        if form.given.text() not in (written, field_at_rest(written)):
            given = self._number(form.given.text(), column)
        if form.points.text() != format_in_full(points):
            points = self._amount(form.points.text())
        question = structs.replace(
            old,
            text=form.text.toPlainText().strip(),
            points=points,
            figure=str(form.figure.value or old.figure),
            given=given,
            hides=cast(Hiding, form.hides.value),
            choices=tuple(filter(None, lines)),
        )
        if not question.asks_as(old) and old_rule == self._usual(old):
            form.tolerance.setText(authoring.tolerance_text(self._usual(question)))
        typed, right = form.tolerance.text(), form.right.currentIndex()
        rule = MarkingRule(
            self._amount(typed.replace("%", "").replace("±", "")),
            "%" in typed,
            (right + 1 or None)
            if question.kind == "degree"
            else authoring.right_choice_after_edit(old.choices, question.choices, right),
        )
        question = tolerances.with_digits(question, rule, self._whole)
        self._items[self._index] = question, rule
        self._editor.questions.item(self._index).setText(self._line(self._index))
        self._editor.notice.hide()
        self._preview(question, rule)
        self.changed.emit()

    def _preview(self, question: HomeworkQuestion, rule: MarkingRule) -> None:
        degrees = ((degree, str(degree)) for degree in range(1, MOST_DEGREE + 1))
        self._form.right.offer(
            degrees if question.kind == "degree" else enumerate(question.choices)
        )
        self._form.right.show_value(rule.right_choice)
        preview = problem = ""
        try:
            authoring.check_question(question, rule, self._whole, self._form.handed_in)
        except Refusal as refusal:
            problem = str(refusal)
        else:
            if asked := self._wording(structs.replace(question, text="")):
                preview = _("After your own words, students read: “{asked}”").format(asked=asked)
            if question.is_numeric:
                right = _("Right answer for the whole table: {answer}")
                answer = with_mark(str(key_of(question, self._whole)))
                preview += f"\n{right.format(answer=answer)}"
                if self._form.handed_in:
                    preview += f"\n{own_working.advice_to_teacher(question, self._whole)}"
                if (share := self._copied_share(question, rule)) >= tolerances.MOST_COPIED:
                    problem = _(
                        "A classmate’s answer would pass in about {share} % of cases. Give each "
                        "student their own data, tighten the tolerance, or ask for something else."
                    ).format(share=round(100 * share))
            elif question.kind == "text":
                preview = _("The gradebook shows each answer for you to mark by hand.")
        self._form.preview.say(preview.strip())
        self._form.problem.say(problem)
