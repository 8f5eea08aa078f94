"""The first page: weights, figures and the two kinds of question."""

from typing import NamedTuple

from PySide6.QtWidgets import QWidget

from gui.views.pages.held import HeldValues
from gui.views.pages.questions import QuestionList
from gui.views.widgets.basic import Entry, LiveBox, Page, Text, caption, column, heading, row, tip
from gui.views.widgets.listing_view import ListingView
from model.analysis.profile import Profile
from model.document.document import Document, Question
from model.presentation.answers import Answer, level_text
from model.presentation.listing import Listing, Row
from model.support.i18n import _


class FitResults(NamedTuple):
    document: Document
    profile: Profile
    weights: Listing
    figures: Listing
    answers: list[tuple[Question, Answer]]
    prediction: Row | None


class FitPage(Page):
    def __init__(self) -> None:
        self.weights, self.figures = ListingView(titled=False), ListingView(titled=False, pairs=2)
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
        document, profile = results.document, results.profile
        self.weights.display(results.weights)
        self.figures.display(results.figures)
        self.held.display(profile)
        self._asking.setVisible(profile.column is not None)
        if profile.column is None:
            return
        x, level = profile.reader.columns[profile.column], level_text(document.level)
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
