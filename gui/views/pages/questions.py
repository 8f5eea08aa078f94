"""The Fit page's list of inverse questions: values of y for which to find x."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from gui.views.widgets.basic import Text, caption, close_button, column, row, tip
from gui.views.widgets.fields import Dropdown, Entry
from model.analysis.profile import Profile
from model.document.questions import Question
from model.presentation.answers import (
    InverseAnswer,
    has_intervals,
    has_reading_error,
    level_text,
    readings_text,
)
from model.support.decimal_mark import with_mark
from model.support.formatting import format_exact
from model.support.i18n import _


class AnswerFormat(NamedTuple):
    """What the answers of this fit show: intervals, weights, probabilities and so on."""

    level: str
    intervals: bool
    readings: bool
    """Whether a measured y has an error of its own, and so a wider interval than an exact y."""
    weighted: bool
    known_errors: bool
    probabilities: bool
    provisional: bool

    @classmethod
    def of(cls, profile: Profile) -> "AnswerFormat":
        return cls(
            level_text(profile.level),
            has_intervals(profile),
            has_reading_error(profile),
            profile.reader.spec.needs_sample_weight,
            profile.reader.spec.sigma is not None,
            profile.fit.family.is_probability,
            profile.fit.provisional,
        )

    @property
    def arrow(self) -> str:
        return "≈" if self.provisional else "→"


class QuestionRow(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.readings, self.weight = (
            Entry(_("y to find x for"), 7),
            Entry(_("The sample’s weight"), 6),
        )
        self.readings.setToolTip(
            tip(_("A value of y, or repeat readings with spaces between them"))
        )
        self.value, self.detail = Text(bold=True, size=1.1), caption()
        self.value.setToolTip(tip(_("Every x at which the fit gives this y")))
        self.detail.setToolTip(
            tip(
                _(
                    "Every x with (y − ŷ(x))² ≤ t²·(Var ŷ(x) + s²/m) for m readings; a limit has "
                    "no s²/m"
                )
            )
        )
        self.kind = Dropdown(_("What this y is"), [(True, _("limit")), (False, _("reading"))])
        self.kind.setToolTip(
            tip(_("A limit is exact. A reading has its own error, so its interval is wider."))
        )
        self.remove = close_button(_("Remove this question"))
        top = row(self.readings, self.value, self.weight, self.kind, self.remove)
        top.setStretch(1, 1)
        self.detail.label.setIndent(self.readings.width() + top.spacing() + 6)
        column(top, self.detail, on=self).setSpacing(0)
        top.setSpacing(6)

    def display(
        self, question: Question, answer: InverseAnswer, answer_format: AnswerFormat
    ) -> None:
        self.readings.show_value(readings_text(question))
        self.value.say(f"{answer_format.arrow} {answer.value}")
        interval = f"{answer_format.level}: {answer.interval}" if answer_format.intervals else ""
        self.detail.say("  ·  ".join(filter(None, (interval, answer.remark))))
        self.kind.setVisible(answer_format.readings)
        self.kind.show_value(question.mean_response)
        self.weight.setVisible(
            answer_format.readings and answer_format.weighted and not question.mean_response
        )
        known, weight = answer_format.known_errors, question.weight
        self.weight.setPlaceholderText("σ" if known else _("weight"))
        self.weight.setAccessibleName(
            _("The sample’s error") if known else _("The sample’s weight")
        )
        if known and weight is not None:
            weight = float(f"{weight**-0.5:.12g}")
        self.weight.show_value("" if weight is None else format_exact(weight))


class QuestionList(QWidget):
    readings_entered = Signal(int, str)
    """Emitted with an index and text. An index past the end adds a question; no text removes."""
    weight_entered = Signal(int, str)
    kind_chosen = Signal(int, bool)

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[QuestionRow] = []
        self._count = 0
        self.new = Entry(_("Add a y to find x for"), 7)
        self.new.setPlaceholderText("y")
        self.new.entered.connect(self._add)
        self._list, self.hint = column(), caption()
        column(self._list, last := row(self.new, self.hint), on=self)
        last.setStretch(1, 1)

    def _add(self, text: str) -> None:
        self.new.clear()
        self.readings_entered.emit(self._count, text)

    def display(
        self, answered: Sequence[tuple[Question, InverseAnswer]], answer_format: AnswerFormat
    ) -> None:
        self.new.setPlaceholderText(with_mark("0.5") if answer_format.probabilities else "y")
        self.hint.say(
            _("Type a probability and press Enter.")
            if answer_format.probabilities
            else _("Type a y and press Enter.")
        )
        self._count = len(answered)
        for index in range(len(self.rows), self._count):
            self.rows.append(added := QuestionRow())
            self._list.addWidget(added)
            added.readings.entered.connect(partial(self.readings_entered.emit, index))
            added.weight.entered.connect(partial(self.weight_entered.emit, index))
            added.kind.chosen.connect(partial(self.kind_chosen.emit, index))
            added.remove.clicked.connect(
                lambda _checked, index=index: self.readings_entered.emit(index, "")
            )
            QWidget.setTabOrder(self.new.previousInFocusChain() or self, added.readings)
            for first, second in (
                (added.readings, added.weight),
                (added.weight, added.kind),
                (added.kind, added.remove),
            ):
                QWidget.setTabOrder(first, second)
        for index, shown in enumerate(self.rows):
            if shown.isHidden() == (index < self._count):
                shown.setVisible(index < self._count)
            if index < self._count:
                shown.display(*answered[index], answer_format)
