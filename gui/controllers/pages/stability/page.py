"""Shows a stability study on the Shelf life page, applies its settings and asks open questions."""

from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject

from gui.controllers.pages.context import Context
from gui.controllers.pages.stability.study_points import StudyPoints, is_too_large_to_drag
from gui.controllers.plot.plot import Overlay
from gui.controllers.refresher import Refresher
from gui.controllers.table.answers import Answers
from gui.views.pages.stability.page import ShelfLifePage, ShelfLifeResults
from model.analysis.analysis import Analysis
from model.document import edits, shaping
from model.document.document import Document
from model.document.open_questions import table_questions
from model.document.quantity import shown_label
from model.document.spec import ModelSpec
from model.document.terms import Term
from model.kinds.linear.kind import Linear
from model.meaning.evidence import texts
from model.meaning.questions import OpenQuestion, Unsettled
from model.meaning.storage import Storage
from model.meaning.times import as_times
from model.parsing.times import TimeUnit
from model.presentation.listing import Listing
from model.refusal import Refusal
from model.stability import wording
from model.stability.attributes import Attribute, evaluated, showing, without_shown_attribute
from model.stability.attributes_wording import attributes_listing, overall_headline
from model.stability.columns import (
    batch_key,
    prepared,
    time_choices,
    time_key,
    with_batch,
    with_time,
)
from model.stability.conditions import Stability, with_storage_temperature
from model.stability.conditions_wording import arrhenius_listing, conditions_listing
from model.stability.points import study_cloud
from model.stability.settings import SignificantChange, StabilitySettings, limits_of, with_limits
from model.stability.shelf_life import ShelfLife
from model.stability.table_limits import limits_question
from model.stats.transforms import Transform
from model.support.i18n import N_, _
from model.table.text_rule import BelowLimit, is_below_limit


class _Outcome(NamedTuple):
    detail: ShelfLifeResults | Refusal
    study: Stability | None = None
    summary: Listing = Listing("")
    prediction: Listing = Listing("")
    headline: str = ""
    attributes: Listing = Listing("")


def _results(study: Stability, result: ShelfLife, prefix: str) -> ShelfLifeResults:
    settings, doubt = StabilitySettings.of(result.document), result.doubt_about_limits
    is_declared = settings.storage or settings.significant_change
    return ShelfLifeResults(
        result,
        study_cloud(result),
        prefix + wording.headline(result),
        wording.reasons(result),
        wording.warnings(result)[1 if doubt else 0 :],  # The doubt is shown with its answers.
        wording.usage_notes(result),
        (wording.pooling_listing(result), wording.batches_listing(result)),
        bool(result.needs_extrapolation or is_declared or prefix or len(study.conditions) > 1),
    )


def _in_detail(attribute: Attribute, prefix: str) -> _Outcome:
    document, study = attribute.document, attribute.outcome
    if not limits_of(document) and (question := limits_question(document)):
        return _Outcome(Unsettled(question))
    if isinstance(study, Refusal):
        if not (prefix or isinstance(study, Unsettled)):
            raise study  # With several attributes, the others stay on show.
        return _Outcome(study)
    chosen = study.chosen.outcome
    if len(study.questions) == len(study.conditions) and len({*map(str, study.questions)}) == 1:
        return _Outcome(study.questions[0])  # Every condition asks the same, so ask it once.
    detail = _results(study, chosen, prefix) if isinstance(chosen, ShelfLife) else chosen
    return _Outcome(detail, study, conditions_listing(study), arrhenius_listing(study))


def _compute(analysis: Analysis) -> _Outcome:
    found = evaluated(analysis.document)
    if len(found.each) == 1:
        return _in_detail(found.each[0], "")
    shown = next(
        (a for a in found.each if a.document.spec.y == analysis.document.spec.y), found.limiting
    )
    outcome = _in_detail(shown, f"{shown.name}: ")
    if not limits_of(shown.document):
        return outcome
    detail = outcome.detail
    if isinstance(detail, ShelfLifeResults) and detail.result is found.limiting.long_term:
        detail = detail._replace(headline="")  # The overall headline says the same.
    doubts = tuple(
        f"{other.name}: {doubt.message}"
        for other in found.each
        if other is not shown and other.long_term and (doubt := other.long_term.doubt_about_limits)
    )
    listing = replace(attributes_listing(found), notes=doubts)
    return outcome._replace(detail=detail, headline=overall_headline(found), attributes=listing)


class ShelfLifeController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = ShelfLifePage()
        super().__init__(page)
        self._session, self._answers = context.session, Answers(context.session, context.table)
        self._question: OpenQuestion[Any] | None = None
        self._main_plot, self._points = context.plot, StudyPoints(self._session, page)
        Refresher(
            self._session,
            page.box,
            _compute,
            self._display,
            is_too_large_to_drag,
            self._clear,
            needs_fit=False,
            whole=True,
        )
        self._session.committed.connect(self._show_setup)
        self._session.view_changed.connect(self._show_setup)
        page.lower_limit.entered.connect(partial(self._set_limit, "lower"))
        page.upper_limit.entered.connect(partial(self._set_limit, "upper"))
        page.batch.chosen.connect(self._set_batch)
        page.time.chosen.connect(self._set_time)
        page.condition.chosen.connect(self._set_condition)
        page.temperature.entered.connect(self._set_temperature)
        page.stored_at.entered.connect(self._set_stored_at)
        page.storage.chosen.connect(self._set_storage)
        page.change.chosen.connect(self._set_change)
        page.attribute.chosen.connect(partial(self._show_attribute, N_("Show attribute")))
        page.new_attribute.chosen.connect(partial(self._show_attribute, N_("Add an attribute")))
        page.remove_attribute.clicked.connect(self._remove_attribute)
        page.unit.chosen.connect(self._set_unit)
        page.below_limit.chosen.connect(self._set_below_limit)
        page.plot.titles_requested.connect(context.plot.plot.titles_requested)
        page.offer.chosen.connect(self._answer)
        page.other_model.chosen.connect(self._use_logarithm)
        self._show_setup()

    def _hide_pooled_line(self, hidden: bool) -> None:
        """Hide or show the main fit, whose one line pools batches and conditions without a test."""
        if self.page.isVisible():
            overlay = Overlay(lambda _frame: (), hides_fit=True, caption=wording.study_title)
            self._main_plot.set_overlay(overlay if hidden else None)

    def _clear(self) -> None:
        document = self._session.document
        self._hide_pooled_line(batch_key(document) is not None or any(table_questions(document)))

    def _display(self, outcome: _Outcome) -> None:
        detail, study = outcome.detail, outcome.study
        self.page.display_attributes(outcome.headline, outcome.attributes)
        self.page.display_study(study, outcome.summary, outcome.prediction)
        alone = (
            study is not None and len(study.conditions) == 1 and len(study.results[0].batches) < 2
        )
        self._hide_pooled_line(not alone)
        if isinstance(detail, ShelfLifeResults):
            self._question = doubt = detail.result.doubt_about_limits
            self.page.offer.display(doubt.message if doubt else "", self._answers.labels(doubt))
            self.page.display(detail, reframe=not self._session.previewing)
            self._points.follow(detail.result, detail.points.ids)
            return
        self._question = question = detail.question if isinstance(detail, Unsettled) else None
        self.page.display_question(str(detail), self._answers.labels(question))

    def _answer(self, index: int) -> None:
        if self._question:
            self._answers.give(self._question, index)

    def _show_setup(self) -> None:
        if self._session.current.view.tab != "shelf_life":
            return
        document = self._session.document
        document = document if limits_of(document) else prepared(document)
        table, time, y = document.table, time_key(document), document.spec.y
        response = table.column(y.columns[0]) if y else None
        self.page.display_setup(
            document,
            time_choices(document),
            None if time is None else table.column(time),
            response.rule.below_limit
            if response and any(map(is_below_limit, texts(table, response)))
            else None,
        )
        self._show_other_model(document)

    def _show_other_model(self, document: Document) -> None:
        """Say so if the Fit page has a model other than the straight lines of this page."""
        spec, message, labels = document.spec, "", []
        if spec.y and spec != ModelSpec(spec.y, spec.xs, by=spec.by):
            message = _("The shelf life comes from straight lines, not the Fit page’s model.")
            if spec.kind != Linear.name and spec.y == Term.of(key := spec.y.columns[0]):
                logarithm = shown_label(document.table, Term.of(key, Transform.LOG))
                labels = [_("Use {name}").format(name=logarithm)]
        self.page.other_model.display(message, labels)

    def _use_logarithm(self) -> None:
        """Fit straight lines to log(y), on this page and the Fit page: first-order kinetics."""
        spec = self._session.document.spec
        assert spec.y is not None
        line = ModelSpec(Term.of(spec.y.columns[0], Transform.LOG), spec.xs, by=spec.by)
        self._session.apply(N_("Change model"), lambda document: document.remodelled(line))

    def _set_limit(self, side: str, text: str) -> None:
        def change(document: Document) -> Document:
            limit = edits.parse_number(document, text)
            document = document if limits_of(document) else prepared(document)
            return with_limits(document, replace(limits_of(document), **{side: limit}))

        self._session.apply(N_("Change limit"), change)

    def _set_batch(self, key: int | None) -> None:
        self._session.apply(N_("Change batch column"), partial(with_batch, key=key))

    def _update(self, step: str, **changes: Any) -> None:
        self._session.apply(step, partial(StabilitySettings.update, **changes))

    def _set_time(self, key: int) -> None:
        self._session.apply(N_("Change time column"), partial(with_time, key=key))

    def _set_condition(self, key: str) -> None:
        self._update(N_("Change storage condition"), condition=key)

    def _set_stored_at(self, text: str) -> None:
        self._update(N_("Change storage condition"), stored_at=text.strip())

    def _set_storage(self, storage: Storage | None) -> None:
        self._update(N_("Change storage condition"), storage=storage)

    def _set_change(self, change: SignificantChange | None) -> None:
        self._update(N_("Declare significant change"), significant_change=change)

    def _show_attribute(self, step: str, attribute: Term) -> None:
        self._session.apply(step, partial(showing, attribute=attribute))

    def _remove_attribute(self) -> None:
        self._session.apply(N_("Remove this attribute"), without_shown_attribute)

    def _set_temperature(self, text: str) -> None:
        def change(document: Document) -> Document:
            celsius = edits.parse_number(document, text.removesuffix("C").rstrip("° "))
            return document if celsius is None else with_storage_temperature(document, celsius)

        self._session.apply(N_("Change storage temperature"), change)
        self._show_setup()

    def _set_unit(self, unit: str) -> None:
        if (key := time_key(self._session.document)) is not None:
            self._session.apply(
                N_("Change unit of time"),
                lambda d: d.with_table(as_times(d.table, key, TimeUnit(unit))),
            )

    def _set_below_limit(self, treatment: str) -> None:
        change = partial(shaping.counting_below_limit, treatment=BelowLimit(treatment))
        self._session.apply(N_("Change results below a limit"), change)
