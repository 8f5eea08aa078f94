"""Applies a model's options, and offers another model as a button where one is needed."""

from contextlib import suppress
from dataclasses import replace

from PySide6.QtCore import QObject

from gui.controllers.session import Session
from gui.views.pages.fit import FitPage
from model.analysis.analysis import Analysis
from model.document.columns import errors_of_y
from model.document.spec import ModelSpec
from model.kinds.parameter_edits import with_known_parameters
from model.kinds.penalty_options import MILD, RIDGE
from model.kinds.registry import OPTIONS, classifier, kind_called, with_model
from model.kinds.switching import wants_classifier
from model.meaning.questions import Answer
from model.refusal import Refusal
from model.support.i18n import N_, _


def _labels(analysis: Analysis) -> tuple[str, ...]:
    """The labels of y's two classes, even if the chosen positive class is no longer in y."""
    document = analysis.document
    for attempt in analysis, Analysis(replace(document, spec=replace(document.spec, options=()))):
        with suppress(Refusal):
            classes = attempt.reader.classes
            return classes.labels(document.table) if classes and not classes.comparison else ()
    return ()


def _remedy(analysis: Analysis) -> Answer[ModelSpec] | None:
    """The change of model to offer where there is no valid fit."""
    table = analysis.table
    if analysis.problem:
        return analysis.kind.remedy(analysis.document.spec, table)
    if analysis.fit.objection:
        penalty = {RIDGE.name: str(MILD)}
        return Answer(_("Add a ridge penalty"), lambda spec: with_model(spec, table, None, penalty))
    return None


class OptionsController(QObject):
    def __init__(self, session: Session, page: FitPage) -> None:
        super().__init__(page)
        self._session, self._page = session, page
        self._labels: tuple[str, ...] = ()
        self._remedy: Answer[ModelSpec] | None = None
        self._kind = session.single.kind
        session.replaced.connect(page.options.clear_errors)
        session.changed.connect(self._refresh)
        page.options.entered.connect(self._enter)
        page.classify.acted.connect(self._classify)
        page.use_errors.acted.connect(self._use_errors)
        page.remedy.clicked.connect(self._take_remedy)
        self._refresh()

    def _refresh(self) -> None:
        session, page, document = self._session, self._page, self._session.document
        analysis = session.single
        if not session.pending:
            self._remedy = _remedy(analysis)
            page.offer_remedy(self._remedy.label if self._remedy else "")
        if session.previewing:
            return
        if not session.pending:
            self._labels = _labels(analysis) if analysis.kind.takes_labels else ()
        earlier, self._kind = self._kind, analysis.kind
        page.options.display(document, self._labels)
        if earlier is not analysis.kind and not analysis.kind.takes_x:
            page.options.focus_empty()
        page.offer_classifier(wants_classifier(document.spec, document.table))
        unused = analysis.kind.takes_sigma and not document.spec.is_weighted
        errors = errors_of_y(document) if unused else None
        page.offer_errors(errors.name if errors else None)

    def _take_remedy(self) -> None:
        if self._remedy:
            document = self._session.document
            self._choose(with_known_parameters(self._remedy.apply(document.spec), document.table))

    def _use_errors(self) -> None:
        document = self._session.document
        if errors := errors_of_y(document):
            self._choose(document.spec.weighted(None, errors.key))

    def _enter(self, name: str, text: str) -> None:
        document, options = self._session.document, self._page.options
        if OPTIONS[name] not in kind_called(document.spec.kind).options:
            return  # The option's box was hidden by a change of kind, and lost the focus.
        try:
            spec = with_model(document.spec, document.table, None, {name: text})
        except Refusal as refusal:
            options.typed[name].refuse(text, refusal)
            return
        if name in options.typed:
            options.typed[name].complaint.say("")
        spec = kind_called(spec.kind).adapt_spec(spec, document.table)
        self._choose(with_known_parameters(spec, document.table))
        self._refresh()

    def _choose(self, spec: ModelSpec) -> None:
        self._session.apply(N_("Change model"), lambda document: document.remodelled(spec))

    def _classify(self) -> None:
        self._choose(self._session.spec_under(classifier()))
