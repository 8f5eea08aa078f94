"""Keeps the lesson editor's fields and the lesson's steps in step."""

from collections.abc import Callable
from functools import partial

from msgspec import structs
from PySide6.QtCore import QObject, Signal

from gui.controllers.homework.editing import Editing
from gui.views.homework.editor import KIND_NAMES
from gui.views.window import dialogs
from gui.views.window.lesson_editor import LessonEditor, StepForm
from model.analysis.analysis import Analysis
from model.presentation.equation import equation
from model.refusal import Refusal
from model.support.i18n import _
from model.teaching.homework.authoring import blank_paper
from model.teaching.lessons.arranged import ArrangedLesson, ArrangedStep

_GIVE_AWAYS = frozenset({"equation", "coefficients", "figures", "questions", "tabs", "panel"})
"""The parts of the window that are hidden by default when a step asks for a number."""


class LessonEditing(QObject):
    changed = Signal()

    def __init__(
        self,
        editor: LessonEditor,
        lesson: ArrangedLesson,
        index: int,
        screen: Callable[[], ArrangedStep],
    ) -> None:
        super().__init__(editor)
        self._editor, self._steps, self._screen = editor, list(lesson.steps), screen
        editor.title.setText(lesson.title)
        editor.title.textChanged.connect(self.changed)
        editor.steps.currentRowChanged.connect(self._fill)
        editor.up.clicked.connect(partial(self._move, -1))
        editor.down.clicked.connect(partial(self._move, 1))
        editor.remove.clicked.connect(self._remove)
        editor.retake.clicked.connect(self._retake)
        self._list(index)

    def written(self) -> ArrangedLesson:
        """The lesson as now edited."""
        return ArrangedLesson(self._editor.title.text().strip(), tuple(self._steps))

    @property
    def step_index(self) -> int:
        return self._editor.steps.currentRow()

    def _move(self, by: int, *_checked: bool) -> None:
        self._steps.insert(self.step_index + by, self._steps.pop(self.step_index))
        self._list(self.step_index + by)

    def _remove(self) -> None:
        if dialogs.confirm(
            self._editor, _("Remove step {number}?").format(number=self.step_index + 1)
        ):
            del self._steps[self.step_index]
            self._list(self.step_index)

    def _retake(self) -> None:
        text = _("Replace the table, model and page of step {number} with those on screen?")
        if dialogs.confirm(self._editor, text.format(number=self.step_index + 1)):
            project, now = self._screen()
            script = structs.replace(self._steps[self.step_index].script, pages=now.pages)
            self._steps[self.step_index] = ArrangedStep(project, script)
            self._list(self.step_index)

    def _line(self, index: int) -> str:
        script = self._steps[index].script
        words = script.text or (_(KIND_NAMES[script.asks[0].kind]) if script.asks else "")
        return f"{index + 1}. {' '.join(words.split())}"

    def _list(self, current: int) -> None:
        listed = self._editor.steps
        listed.blockSignals(True)
        listed.clear()
        listed.addItems([self._line(index) for index in range(len(self._steps))])
        listed.setCurrentRow(min(current, len(self._steps) - 1))
        listed.blockSignals(False)
        self._fill()
        self.changed.emit()

    def _fill(self) -> None:
        editor = self._editor
        editor.scene.say("")
        if self.step_index < 0:
            editor.display_form(None)
            return
        step = self._steps[self.step_index]
        form = StepForm(step.project.view.tab)
        form.text.setPlainText(step.script.text)
        form.hint.setText(step.script.hint)
        form.why.setText(step.script.why)
        form.display_hidden(step.script.hidden)
        try:
            self._offer_question(form, analysis := step.analysis())
            editor.scene.say(equation(analysis)[:120])
        except Refusal as refusal:  # Questions are about a fit, but a step may do without both.
            editor.scene.say(str(refusal))
            for widget in form.homework.add, form.homework.remove, form.homework.form:
                widget.hide()
        read = partial(self._read, form)
        for signal in form.text.textChanged, form.hint.textChanged, form.why.textChanged:
            signal.connect(read)
        for box in form.parts.values():
            box.toggled.connect(read)
        editor.display_form(form)

    def _offer_question(self, form: StepForm, analysis: Analysis) -> None:
        asks = self._steps[self.step_index].script.asks
        paper = structs.replace(blank_paper(), questions=asks[:1] if asks else ())
        editing = Editing(form.homework, analysis, paper, asks[1:] if asks else ())

        def offer_buttons(has_question: bool) -> None:
            form.homework.add.setVisible(not has_question)
            form.homework.remove.setVisible(has_question)

        def read() -> None:
            paper, rules = editing.written()
            asks = next(zip(paper.questions, rules, strict=True), None)
            if asks and asks[0].is_numeric and not self._steps[self.step_index].script.asks:
                form.display_hidden(form.hidden | _GIVE_AWAYS)
            self._change(asks=asks)
            offer_buttons(asks is not None)

        editing.changed.connect(read)
        offer_buttons(asks is not None)

    def _read(self, form: StepForm, *_what: object) -> None:
        self._change(
            text=form.text.toPlainText().strip(),
            hint=form.hint.text().strip(),
            why=form.why.text().strip(),
            hidden=form.hidden,
        )

    def _change(self, **fields: object) -> None:
        step = self._steps[self.step_index]
        self._steps[self.step_index] = step._replace(script=structs.replace(step.script, **fields))
        self._editor.steps.item(self.step_index).setText(self._line(self.step_index))
        self._editor.notice.hide()
        self.changed.emit()
