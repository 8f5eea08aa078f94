"""The controller of the Fit page: results, y from x, x from y, and predictors held constant."""

from dataclasses import replace

from PySide6.QtCore import QObject

from gui.controllers.pages.context import Context
from gui.controllers.pages.options import OptionsController
from gui.controllers.pages.parameters import ParametersController
from gui.controllers.refresher import Refresher, needs_every_row
from gui.views.pages.fit import FitPage, FitResults
from model.analysis.analysis import Analysis
from model.document import edits
from model.document.document import Document
from model.document.numbers import parse_readings
from model.document.questions import Question
from model.document.weights import weight_of_error
from model.kinds.linear.kind import Linear
from model.kinds.registry import kind_called
from model.presentation.answers import asked_points, inverse_answer, prediction_row, response_column
from model.presentation.fit import coefficients_listing, figures_listing
from model.presentation.listing import Listing
from model.presentation.ratios import ratios_listing
from model.refusal import Refusal
from model.support.i18n import N_


def _is_slow(analysis: Analysis) -> bool:
    """Whether the coefficients' intervals, which may refit a curve many times, need a worker."""
    return needs_every_row(analysis) or (
        analysis.fit.shares_parameters and not analysis.fit.provisional
    )


def _ratios(analysis: Analysis) -> Listing:
    if analysis.problem or not (listing := ratios_listing(analysis)):
        raise Refusal("")
    return listing


class FitController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = FitPage()
        super().__init__(page)
        self._session = session = context.session
        self._refreshers = (
            Refresher(session, page.box, self._compute, self._display),
            Refresher(
                session, page.rows_box, self._compute_from_all_rows, self._display_rows, _is_slow
            ),
        )
        page.more.clicked.connect(self._toggle_full_results)
        session.replaced.connect(self._close_details)
        OptionsController(session, page)
        self.parameters = ParametersController(session, page)
        self._serves_other_kinds = False
        session.changed.connect(self._serve_other_kinds)
        self._serve_other_kinds()
        self._context = context
        self.groups: QObject | None = None
        session.committed.connect(self._add_groups)
        self._add_groups()
        page.questions.readings_entered.connect(self._set_readings)
        page.questions.weight_entered.connect(self._set_weight)
        page.questions.kind_chosen.connect(self._set_mean_response)
        page.predict_at.entered.connect(self._set_predict_at)
        page.held.shown.chosen.connect(self._set_shown)
        page.held.slide_started.connect(session.begin_preview)
        page.held.slide_finished.connect(self._finish_slide)
        page.held.slid.connect(self._slide)
        page.held.typed.connect(self._type_held)
        page.held.group_chosen.connect(self._hold)

    def _serve_other_kinds(self) -> None:
        """Create the controllers that a linear fit never needs, once another kind is chosen."""
        session, page = self._session, self.page
        if self._serves_other_kinds or session.document.spec.kind == Linear.name:
            return
        from gui.controllers.pages.agreement import AgreementController
        from gui.controllers.pages.classifier import ClassifierController
        from gui.controllers.pages.penalty import PenaltyController

        self._serves_other_kinds = True
        Refresher(session, page.ratios_box, _ratios, page.ratios.display)
        PenaltyController(session, page)
        AgreementController(session, page)
        ClassifierController(session, page)
        for box in page.classifier, page.ratios_box, page.agreement_box:
            box.show()

    def _add_groups(self) -> None:
        if self.groups is None and self._session.analysis.is_grouped:
            from gui.controllers.pages.groups import GroupsController  # Most tables have none.

            self.groups = GroupsController(self._context, self.page)

    def _close_details(self) -> None:
        self.page.show_in_full(False)

    def _toggle_full_results(self) -> None:
        self.page.show_in_full(not self.page.in_full)
        for refresher in self._refreshers:
            refresher.refresh()

    def _listings(self, analysis: Analysis, from_all_rows: bool) -> tuple[Listing, Listing]:
        """The coefficients and fit statistics. Unless `from_all_rows`, slow parts stay pending."""
        with_intervals = from_all_rows or analysis.fit.provisional or not _is_slow(analysis)
        if not self.page.in_full:
            coefficients = coefficients_listing(analysis, with_intervals, in_full=False)
            return coefficients, figures_listing(analysis, None, in_full=False)
        from model.presentation.inference import coefficients_table  # slow to import

        mae = analysis.mae if from_all_rows or not analysis.is_large else None
        return coefficients_table(analysis, with_intervals), figures_listing(analysis, mae)

    def _compute(self, analysis: Analysis) -> FitResults:
        document, profile = analysis.document, analysis.profile
        answers = profile.column is not None and not analysis.fit.objection
        asked, points = (document.questions, asked_points(analysis)) if answers else ((), [])
        return FitResults(
            document,
            profile,
            *self._listings(analysis, from_all_rows=False),
            [(question, inverse_answer(profile, question)) for question in asked],
            next((prediction_row(profile, point) for point in points), None),
            analysis.shows_regions,
        )

    def _display(self, results: FitResults) -> None:
        self.page.display(results, response_column(results.profile).name)

    def _compute_from_all_rows(self, analysis: Analysis) -> list[Listing]:
        return list(self._listings(analysis, from_all_rows=True)) if _is_slow(analysis) else []

    def _display_rows(self, completed: list[Listing]) -> None:
        for view, listing in zip(
            (self.page.coefficients, self.page.figures), completed, strict=False
        ):
            view.display(listing)

    def _set_readings(self, index: int, text: str) -> None:
        def change(document: Document) -> Document:
            questions = list(document.questions)
            readings = parse_readings(text, edits.conventions(document)[0])
            kind = kind_called(document.spec.kind)
            if kind.family.is_probability and "%" in text:
                readings = tuple(percent / 100 for percent in readings)
            readings = kind.checked_readings(readings)
            if not readings:
                del questions[index : index + 1]
            elif index < len(questions):
                questions[index] = replace(questions[index], readings=readings)
            else:
                questions.append(Question(readings, mean_response=len(readings) == 1))
            return replace(document, questions=tuple(questions))

        self._session.apply(N_("Change question"), change)

    def _set_weight(self, index: int, text: str) -> None:
        def change(document: Document) -> Document:
            weight = edits.parse_number(document, text)
            if weight is not None and document.spec.sigma is not None:
                weight = weight_of_error(weight)
            weighted = replace(document.questions[index], weight=weight)
            return document.with_question(index, weighted)

        self._session.apply(N_("Change question"), change)

    def _set_mean_response(self, index: int, mean_response: bool) -> None:
        question = replace(self._session.document.questions[index], mean_response=mean_response)
        self._session.apply(N_("Change question"), lambda d: d.with_question(index, question))

    def _set_predict_at(self, text: str) -> None:
        key = self._session.single.profile.column
        self._session.apply(
            N_("Change question"), lambda d: replace(d, predict_at=edits.parse_number(d, text, key))
        )

    def _set_shown(self, key: int) -> None:
        self._session.update(N_("Change plotted predictor"), shown=key, predict_at=None)

    def _hold(self, key: int, value: float | str) -> None:
        self._session.apply(N_("Hold predictor"), lambda document: document.holding(key, value))

    def _type_held(self, key: int, text: str) -> None:
        self._session.apply(
            N_("Hold predictor"), lambda d: d.holding(key, edits.parse_number(d, text, key))
        )

    def _slide(self, key: int, share: float) -> None:
        analysis = self._session.single
        low, high = analysis.profile.ranges[key]
        value = analysis.table.column(key).snapped(low + share * (high - low), (high - low) / 200)
        value = min(max(value, low), high)
        if self._session.previewing:
            self._session.preview(lambda document: document.holding(key, value))
        else:
            self._hold(key, value)

    def _finish_slide(self) -> None:
        self._session.commit_preview(N_("Hold predictor"))
