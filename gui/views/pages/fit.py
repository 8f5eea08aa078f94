"""The first page: weights, figures and the two kinds of question."""

from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from gui.views.pages.held import HeldValues
from gui.views.pages.questions import QuestionList
from gui.views.sheet_view import SheetView
from gui.views.widgets import Entry, LiveBox, Page, Text, caption, column, heading, row, tip
from model.document import Document, Question
from model.i18n import _
from model.section import Section
from model.sheets.answers import Answer, level_text
from model.sheets.sheet import Row, Sheet


class FitResults(NamedTuple):
    document: Document
    section: Section
    weights: Sheet
    figures: Sheet
    answers: list[tuple[Question, Answer]]
    prediction: Row | None


class FitPage(Page):
    def __init__(self) -> None:
        self.weights, self.figures = SheetView(titled=False), SheetView(titled=False, pairs=2)
        self.held, self.questions = HeldValues(), QuestionList()
        self.predict_at = Entry(_("x to find y for"), 10)
        self.predict_at.setPlaceholderText("x")
        self.prediction, self._limits = Text(bold=True, size=1.1), caption()
        self.prediction.setToolTip(tip("ŷ = x̄·W"))
        self._limits.setToolTip(
            tip(_("ŷ ± t·√(Var ŷ) for the mean, and ŷ ± t·√(Var ŷ + s²) for a new reading"))
        )
        self._inverse_title, self._forward_title, self._asking = heading(), heading(), QWidget()
        asked = row(self.predict_at, self.prediction, None)
        asked.setStretch(1, 100)
        layout = column(
            self._inverse_title,
            self.questions,
            self._forward_title,
            asked,
            self._limits,
            on=self._asking,
        )
        layout.insertSpacing(2, 6)
        layout.setContentsMargins(0, 8, 0, 0)
        self.box = LiveBox(self.weights, self.figures, self.held, self._asking)
        self.mae_box = LiveBox()
        """Empty: the one figure that needs every row arrives through it, into `figures`."""
        super().__init__(self.box, self.mae_box)

    def display(self, results: FitResults, y_name: str) -> None:
        document, section = results.document, results.section
        self.weights.display(results.weights)
        self.figures.display(results.figures)
        self.held.display(section)
        self._asking.setVisible(section.column is not None)
        if section.column is None:
            return
        x, level = section.selector.columns[section.column], level_text(document.level)
        self._inverse_title.say(
            _("Find {unknown} from {known}").format(unknown=x.name, known=y_name)
        )
        self._forward_title.say(
            _("Find {unknown} from {known}").format(unknown=y_name, known=x.name)
        )
        self.questions.display(results.answers, level, isinstance(document.spec.weights, int))
        self.predict_at.show_value(
            "" if document.predict_at is None else x.exact(document.predict_at)
        )
        if results.prediction is None:
            self.prediction.say("")
            self._limits.say("")
            return
        value, confidence, prediction, remark = results.prediction
        self.prediction.say(f"→ {value}")
        lines = (
            f"{_('{level} for the mean').format(level=level)}: {confidence}",
            f"{_('{level} for a new reading').format(level=level)}: {prediction}",
        )
        self._limits.say("\n".join(filter(None, (*lines, remark))))
