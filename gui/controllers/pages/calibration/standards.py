"""Shows a calibration's verdict, standards, QCs and weightings, and applies its criteria."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject

from gui.controllers.pages.groups import are_many, follow_pick
from gui.controllers.refresher import Refresher
from gui.controllers.session import Session
from gui.views.pages.calibration.page import ADVISED, CalibrationPage
from gui.views.widgets.page import Placement
from model.analysis.analysis import Analysis
from model.calibration.acceptance import WEIGHTINGS, verdict
from model.calibration.assay import Assay
from model.calibration.cautions import caution_texts, needs_weighting
from model.calibration.criteria import OWN, PRESETS, Criteria
from model.calibration.read_back import read_back
from model.calibration.read_back_points import ReadBackPicture, read_back_picture
from model.calibration.rejection import with_anchors, with_failing_rejected
from model.calibration.settings import CalibrationSettings, criteria_of, with_criteria
from model.calibration.wording import (
    levels_listing,
    limits_listing,
    outcome_text,
    qc_levels_listing,
    qc_listing,
    standards_listing,
    verdict_text,
    weighting_listing,
)
from model.document.document import Document
from model.document.edits import conventions, parse_number
from model.document.numbers import parse_readings
from model.document.open_questions import open_questions
from model.document.spec import RowWeights
from model.kinds.registry import kind_called
from model.meaning.labels import SampleKind
from model.presentation.groups import problem_of
from model.presentation.listing import Listing, TextCell
from model.refusal import Refusal
from model.support.budget import Cost, misses_frame
from model.support.decimal_mark import with_mark
from model.support.formatting import format_exact
from model.support.i18n import N_, _

_LEVELS_FOR_4PL = 5
"""The fewest levels of standards at which the four-parameter logistic is offered."""


class _Verdict(NamedTuple):
    picture: ReadBackPicture
    has_qcs: bool
    misfit: str
    bend: str
    passed: bool | None = None
    text: str = ""
    cautions: tuple[str, ...] = ()
    can_reject: bool = False
    needs_weighting: bool = False


def reads_back_slowly(analysis: Analysis) -> bool:
    """Whether back-calculating every standard's x from its y is too slow for a drag frame."""
    if analysis.is_large:
        return True
    searched = analysis.profile.column is not None and not analysis.profile.curve.is_line
    return searched and misses_frame(len(analysis.table) * Cost.READ_BACK_ON_CURVE)


def _refits_slowly(analysis: Analysis) -> bool:
    return not analysis.is_linear or reads_back_slowly(analysis)


def _verdict(analysis: Analysis) -> _Verdict:
    picture, qcs = read_back_picture(analysis), read_back(analysis, SampleKind.QC)
    assay = Assay(analysis)
    shown = _Verdict(picture, len(qcs.ids) > 0, assay.misfit, assay.bend)
    if (result := verdict(analysis)) is None:
        asked = next(open_questions(analysis.document), None)
        if asked is None or criteria_of(analysis.document) is None:
            return shown
        text = _("No verdict until this question is answered:")
        return shown._replace(text=text, cautions=(asked.message,))
    return shown._replace(
        passed=result.passed,
        text=verdict_text(analysis, result),
        cautions=tuple(caution_texts(analysis, result)),
        can_reject=bool(result.to_reject.any()),
        needs_weighting=needs_weighting(analysis, result),
    )


def _verdicts(analysis: Analysis) -> Listing:
    """Whether each group passes; blank for a group that has no verdict yet."""
    if not analysis.is_grouped or criteria_of(analysis.document) is None:
        raise Refusal("")

    def outcome(group: Analysis) -> str:
        if problem_of(group):
            return _("No fit")
        return outcome_text(result.passed) if (result := verdict(group)) else ""

    rows = [(TextCell.verbatim(group.name), outcome(group)) for group in analysis.each_group]
    return Listing("", (analysis.table.column(analysis.grouped.by).name, _("Acceptance")), rows)


def _standards(analysis: Analysis) -> tuple[Listing, Listing, Listing]:
    return levels_listing(analysis), limits_listing(analysis), standards_listing(analysis)


def _qcs(analysis: Analysis) -> tuple[Listing, Listing]:
    return qc_levels_listing(analysis), qc_listing(analysis)


def _weightings(analysis: Analysis) -> Listing:
    if listing := weighting_listing(analysis):
        return listing
    raise Refusal(_("Comparing weights needs a model that takes them, and standards above 0."))


class StandardsController(QObject):
    def __init__(self, session: Session, page: CalibrationPage) -> None:
        super().__init__(page)
        self._session, self._page = session, page
        no_fit = partial(page.set_fitted, False)
        Refresher(session, page.box, _verdict, self._show_verdict, reads_back_slowly, no_fit)
        Refresher(session, page.standards_box, _standards, self._show_standards, reads_back_slowly)
        Refresher(session, page.weighting_box, _weightings, page.weightings.display, _refits_slowly)
        Refresher(session, page.qc_box, _qcs, self._show_qcs, reads_back_slowly)
        Refresher(
            session, page.verdicts_box, _verdicts, page.verdicts.show_groups, are_many, whole=True
        )
        follow_pick(session, page.verdicts)
        page.reject.clicked.connect(self._reject)
        page.anchors.entered.connect(self._set_anchors)
        session.committed.connect(self._show_settings)
        page.criteria.choice.chosen.connect(self._choose_criteria)
        page.adopt.idClicked.connect(lambda index: self._adopt(WEIGHTINGS[index]))
        page.weigh.clicked.connect(lambda: self._adopt(ADVISED))
        page.bend.acted.connect(self._use_degree_2)
        page.misfit.acted.connect(self._use_4pl)
        for field, entry in page.criteria.entries.items():
            entry.entered.connect(partial(self._set_limit, field))
        self._show_settings()

    def _show_verdict(self, shown: _Verdict) -> None:
        page = self._page
        page.set_fitted(True)
        page.offer_part(page.qc_box, shown.has_qcs)
        has_levels = len(shown.picture.levels) >= _LEVELS_FOR_4PL
        page.misfit.say(shown.misfit, _("Use the 4PL") if has_levels else "")
        raise_degree = _("Use degree {degree}").format(degree=2)
        page.bend.say(shown.bend, raise_degree if self._session.single.kind.takes_terms else "")
        page.weigh.setVisible(shown.needs_weighting)
        page.show_verdict(shown.passed, shown.text, shown.cautions)
        page.reject.setVisible(shown.can_reject)
        page.place_picture(Placement.BELOW if len(shown.picture.levels) else None)
        page.chart.display(shown.picture)

    def _show_standards(self, listings: tuple[Listing, Listing, Listing]) -> None:
        views = self._page.levels, self._page.limits, self._page.standards
        for view, listing in zip(views, listings, strict=True):
            view.display(listing)

    def _show_qcs(self, listings: tuple[Listing, Listing]) -> None:
        for view, listing in zip((self._page.qc_levels, self._page.qcs), listings, strict=True):
            view.display(listing)

    def _reject(self) -> None:
        slow = _refits_slowly(self._session.single)
        self._session.apply(N_("Reject and refit"), with_failing_rejected, slow=slow)

    def _use_4pl(self) -> None:
        session, curve = self._session, kind_called("4pl")
        spec = session.spec_under(curve)
        session.apply(N_("Change model"), lambda document: document.remodelled(spec))

    def _use_degree_2(self) -> None:
        spec = replace(self._session.document.spec, degree=2)
        self._session.apply(N_("Change model"), lambda document: document.remodelled(spec))

    def _set_anchors(self, text: str) -> None:
        def anchored(document: Document) -> Document:
            return with_anchors(document, parse_readings(text, conventions(document)[0]))

        self._session.apply(N_("Change the anchor points"), anchored)
        self._show_settings()

    def _show_settings(self) -> None:
        document = self._session.document
        anchors = CalibrationSettings.of(document).anchors
        self._page.anchors.show_value("  ".join(with_mark(format_exact(x)) for x in anchors))
        criteria = criteria_of(document)
        allows_anchors = criteria not in (None, PRESETS["chromatography"])
        self._page.anchors_row.setVisible(allows_anchors or bool(anchors))
        self._page.criteria.display(criteria)
        for button, weights in zip(self._page.adopt.buttons(), WEIGHTINGS, strict=True):
            button.setChecked(document.spec.weighted(weights) == document.spec)

    def _choose_criteria(self, name: str | None) -> None:
        """Set the criteria by name. A lab's own limits start from the criteria in force."""
        own = replace(criteria_of(self._session.document) or PRESETS["chromatography"], name=OWN)
        self._set_criteria({OWN: own, **PRESETS}.get(name or ""))

    def _set_criteria(self, criteria: Criteria | None) -> None:
        self._session.apply(N_("Change the criteria"), partial(with_criteria, criteria=criteria))

    def _set_limit(self, field: str, text: str) -> None:
        document = self._session.document
        if (criteria := criteria_of(document)) is None:
            return
        try:
            number = parse_number(document, text.strip("±% "))
            criteria = criteria.with_limit(field, number)
        except Refusal as refusal:
            self._page.say(str(refusal))
        else:
            self._page.say("")
            self._set_criteria(criteria)
        self._show_settings()

    def _adopt(self, weights: RowWeights) -> None:
        def weighted(document: Document) -> Document:
            return document.with_spec(document.spec.weighted(weights))

        self._session.apply(N_("Change the weighting"), weighted)
        self._show_settings()
