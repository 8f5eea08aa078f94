"""The Fit page: coefficients, fit statistics, and predictions of y from x and x from y."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, cast

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QPushButton, QSizePolicy, QToolButton, QVBoxLayout, QWidget

from gui.support import theme
from gui.views.pages.classifier import ClassifierBox
from gui.views.pages.held import HeldValues
from gui.views.pages.options import ModelOptions, PenaltyControls
from gui.views.pages.parameters import ParametersPanel
from gui.views.pages.questions import AnswerFormat, QuestionList
from gui.views.plot.roc_chart import RocChart
from gui.views.widgets.basic import (
    Notice,
    Text,
    caption,
    column,
    heading,
    no_mnemonic,
    row,
    tint,
    tip,
)
from gui.views.widgets.fields import Entry
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.page import Hideable, LiveBox, Page, Placement
from model.analysis.profile import Profile
from model.document.document import Document
from model.document.questions import Question
from model.presentation.answers import InverseAnswer
from model.presentation.listing import Listing, Row
from model.support.i18n import _

if TYPE_CHECKING:
    from gui.views.pages.penalty_charts import PenaltyCharts


class FitResults(NamedTuple):
    document: Document
    profile: Profile
    coefficients: Listing
    figures: Listing
    answers: list[tuple[Question, InverseAnswer]]
    prediction: Row | None
    shows_regions: bool
    """Whether the plot shows a classifier's decision regions."""


class FitPage(Page):
    def __init__(self) -> None:
        self.coefficients, self.figures = (
            ListingView(titled=False),
            ListingView(titled=False, pairs=2),
        )
        self.more, self.constrain = QToolButton(autoRaise=True), QToolButton(autoRaise=True)
        self.more.setToolTip(tip(_("Intervals and tests of the coefficients, RMSE and MAE")))
        for link in self.more, self.constrain:
            tint(link, QPalette.ColorRole.ButtonText, theme.current().accent)
        self.show_in_full(False)
        self.held = HeldValues()
        self.predict_at, self.questions = Entry(_("x to find y for"), 10), QuestionList()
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
            self._forward_title,
            asked,
            self._limits,
            self._inverse_title,
            self.questions,
            on=self._asking,
        )
        layout.insertSpacing(3, 6)
        layout.setContentsMargins(0, 8, 0, 0)
        titled = row(heading(_("Coefficients")), Hideable("withheld", self.constrain), self.more)
        titled.setStretch(0, 1)
        self.box = LiveBox(
            Hideable("coefficients", titled, self.coefficients),
            Hideable("figures", self.figures),
            Hideable("held", self.held),
            Hideable("questions", self._asking),
        )
        self.classifier, self.rows_box = ClassifierBox(), LiveBox()
        """An empty box, whose refresher fills in the results that need every row."""
        self.agreement, self.ratios = ListingView(), ListingView()
        # Its sentence may wrap, and so need more than the height that it hints at.
        self.ratios.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.ratios_box = LiveBox(self.ratios)
        self.agreement_box = LiveBox(self.agreement)
        self.options, self.penalty, self.classify = ModelOptions(), PenaltyControls(), Notice()
        self.use_errors, self.parameters = Notice(), ParametersPanel()
        self.remedy = QPushButton()
        self.paths_box = LiveBox()
        """An empty box, whose state tells the centre whether the penalty charts are up to date."""
        self.charts: PenaltyCharts | None = None
        super().__init__(
            self.classify,
            self.use_errors,
            self.remedy,
            self.options,
            self.penalty,
            Hideable("withheld", self.parameters),
            self.box,
            Hideable(
                "withheld", self.classifier, self.ratios_box, self.rows_box, self.agreement_box
            ),
            self.paths_box,
        )
        of_other_kinds = self.penalty, self.classifier, self.ratios_box, self.agreement_box
        for part in self.remedy, self.paths_box, *of_other_kinds:
            part.hide()

    def show_in_full(self, in_full: bool) -> None:
        """Record whether the Details are on show, and label their button to match."""
        self.in_full = in_full
        self.more.setText(f"{_('Less')} ◂" if in_full else f"{_('Details')} ▸")

    def surround_results(self, above: QWidget, *below: QWidget) -> None:
        """Insert widgets above and below the box of coefficients and predictions."""
        content = self.widget()
        assert content is not None
        layout = cast(QVBoxLayout, content.layout())
        layout.insertWidget(layout.indexOf(self.box), above)
        for part in reversed(below):
            layout.insertWidget(layout.indexOf(self.box) + 1, part)

    def penalty_charts(self) -> PenaltyCharts:
        """The penalty charts, created on first use since most fits have no penalty."""
        if self.charts is None:
            from gui.views.pages.penalty_charts import PenaltyCharts

            self.charts = PenaltyCharts()
        if not self.classifier.shows_roc:
            self.set_picture(self.charts, Placement.BELOW, self.paths_box)
        return self.charts

    def withdraw_roc(self) -> None:
        """Remove the ROC curve from the centre, and bring back any penalty charts."""
        if isinstance(self.picture, RocChart):
            if self.charts:
                self.penalty_charts()
            else:
                self.place_picture(None)

    def mark_strength(self, strength: float | None) -> None:
        """Mark this λ on the penalty charts, if there are any."""
        if self.charts:
            self.charts.mark(strength)

    def offer_remedy(self, label: str) -> None:
        """Show a button for a change of model that would give a fit. An empty label hides it."""
        self.remedy.setText(no_mnemonic(label))
        self.remedy.setVisible(bool(label))

    def offer_classifier(self, offered: bool) -> None:
        self.classify.say(_("y has only two values.") if offered else "", _("Fit a logistic model"))

    def offer_errors(self, name: str | None) -> None:
        """Offer to use the column `name` as the known errors of y. None withdraws the offer."""
        text = _("The bars show “{name}”, which the fit ignores.").format(name=name)
        self.use_errors.say("" if name is None else text, _("Use them as known errors"))

    def display(self, results: FitResults, y_name: str) -> None:
        document, profile = results.document, results.profile
        self.coefficients.display(results.coefficients)
        self.figures.display(results.figures)
        self.more.setEnabled(bool(results.coefficients))
        self.held.display(profile, results.shows_regions)
        self._asking.setVisible(profile.column is not None and not profile.fit.objection)
        if profile.column is None:
            return
        x, answer_format = profile.reader.columns[profile.column], AnswerFormat.of(profile)
        self._inverse_title.say(
            _("Find {unknown} from {known}").format(unknown=x.name, known=y_name)
        )
        self._forward_title.say(
            _("Find {unknown} from {known}").format(unknown=y_name, known=x.name)
        )
        self.questions.display(results.answers, answer_format)
        self.predict_at.show_value(
            "" if document.predict_at is None else x.exact(document.predict_at)
        )
        if results.prediction is None:
            self.prediction.say("")
            self._limits.say("")
            return
        value, confidence, prediction, remark = results.prediction
        self.prediction.say(f"{answer_format.arrow} {value}")
        level, lines = answer_format.level, []
        if answer_format.intervals:
            title = (
                level
                if answer_format.probabilities
                else _("{level} for the mean").format(level=level)
            )
            lines.append(f"{title}: {confidence}")
        if answer_format.readings:
            lines.append(f"{_('{level} for a new reading').format(level=level)}: {prediction}")
        self._limits.say("\n".join(filter(None, (*lines, remark))))
