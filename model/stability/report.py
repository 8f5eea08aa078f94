"""The report of a stability study: each attribute at each storage condition. It is a
`JobReport`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.document.document import Document
from model.document.open_questions import reading_questions
from model.document.quantity import shown_label
from model.presentation.groups import named_notes
from model.presentation.listing import Listing, Row
from model.presentation.shape import row_list
from model.report.audit import Audit
from model.report.parts import MAIN, STRIP, Content, Part, Plot, pictured, unanswered
from model.stability import wording as shelf_life
from model.stability.arrhenius import Arrhenius
from model.stability.attributes import evaluated
from model.stability.attributes_wording import attributes_listing, overall_headline
from model.stability.columns import measured_term
from model.stability.conditions import Stability
from model.stability.conditions_wording import arrhenius_listing, conditions_listing
from model.stability.settings import StabilitySettings, attributes_of, limits_of, limits_text
from model.stability.shelf_life import ShelfLife
from model.support.arrays import Ints
from model.support.i18n import _, ngettext
from model.table.cells import NO_ROWS
from model.table.roles import Role


class StudyResiduals(NamedTuple):
    """The subject of a plot of the residuals at one storage condition."""

    result: ShelfLife


def _own_cautions(result: ShelfLife) -> list[str]:
    notes = shelf_life.warnings(result) + shelf_life.study_notes(result)
    if result.failing.any():
        numbers = result.study.row_numbers(result.rows.ids[result.failing])
        text = ngettext(
            "The result in row {rows} is outside the limits.",
            "The results in rows {rows} are outside the limits.",
            len(numbers),
        )
        notes.insert(0, text.format(rows=row_list(numbers)))
    return notes


def _cautions(study: Stability) -> list[str]:
    own = {result.study.condition.name: _own_cautions(result) for result in study.results}
    prediction = arrhenius_listing(study)
    predicted = [f"{prediction.title}: {' '.join(prediction.notes)}"] if prediction else []
    return [*study.refusals, *named_notes(own, len(study.conditions)), *predicted]


def _specification(result: ShelfLife) -> str:
    name = shown_label(result.study.table, measured_term(result.study.reader.response))
    return f"{name} {limits_text(limits_of(result.document))}"


def _facts(studies: Sequence[Stability]) -> list[Row]:
    conditions = dict.fromkeys(at.condition.name for study in studies for at in study.conditions)
    batches = dict.fromkeys(name for s in studies for r in s.results for name in r.batches)
    return [
        (_("Storage condition"), "; ".join(conditions) or _("not stated")),
        (_("Batches"), ", ".join(batches)),
        (_("Specification"), "; ".join(_specification(study.results[0]) for study in studies)),
    ]


def _answer(result: ShelfLife) -> Listing:
    pooling = shelf_life.pooling_listing(result).notes[:1]
    return Listing(
        _of(result, shelf_life.headline(result)), notes=(*shelf_life.reasons(result), *pooling)
    )


def _with_prediction(answer: Listing, study: Stability) -> Listing:
    """The answer with the first figure of any Arrhenius prediction added."""
    listing = arrhenius_listing(study)
    if not listing.rows:
        return answer
    name, value, interval = listing.rows[0]
    line = f"{listing.title}. {name}: {value} ({listing.header[2]}: {interval})."
    return replace(answer, notes=(*answer.notes, line))


def _figure(result: ShelfLife) -> Plot:
    caption = _("The results, the fitted lines and their confidence bounds (dashed)")
    return Plot(result, _at(result, caption), MAIN)


def _of(result: ShelfLife, text: str) -> str:
    """The text, prefixed with the result's attribute if the study has several attributes."""
    if len(attributes_of(result.document)) == 1:
        return text
    return f"{shown_label(result.study.table, result.study.reader.response)}: {text}"


def _at(result: ShelfLife, text: str) -> str:
    condition = result.study.condition.name
    return _of(result, f"{condition}: {text}" if condition else text)


def _details(result: ShelfLife) -> list[Part]:
    listings = shelf_life.batches_listing(result), shelf_life.pooling_listing(result)
    plot = Plot(StudyResiduals(result), _("Residuals of the model that was chosen"), STRIP)
    return [
        *(Part(replace(listing, title=_at(result, listing.title))) for listing in listings),
        Part(Listing(_at(result, _("Residuals"))), plots=(plot,)),
    ]


def _fit_method(lead: ShelfLife) -> str:
    text = _(
        "Unweighted straight lines of {y} against {time}, by least squares. The statistical "
        "estimate is the first time at which the {bound} of the mean meets a limit."
    )
    return text.format(
        y=shown_label(lead.study.table, lead.study.reader.response),
        time=lead.time.name,
        bound=shelf_life.bound_name(lead.document),
    )


def _method(studies: Sequence[Stability]) -> list[str]:
    notes = [_fit_method(study.results[0]) for study in studies]
    if any(len(study.conditions) > 1 for study in studies):
        notes.append(_("Each storage condition is evaluated on its own."))
    if any(len(result.batches) > 1 for study in studies for result in study.results):
        notes.append(
            _(
                "Batches are tested for pooling by analysis of covariance at 0.25, as ICH Q1E "
                "describes: slopes first, then intercepts. Batches that keep their own lines share "
                "one residual mean square."
            )
        )
    notes.append(
        _(
            "The shelf life is that estimate at the long-term condition, within ICH Q1E’s limit "
            "on extrapolation from the shortest record. If a result is outside the limits before "
            "the estimate, it ends at the time point before that result. Significant change is a "
            "result outside its limits or, where there is a lower limit, 5 % from the batch’s "
            "start. Only the attributes under Specification are judged."
        )
    )
    if any(isinstance(study.arrhenius, Arrhenius) for study in studies):
        notes.append(
            _(
                "The Arrhenius prediction fits y = start of the batch + k·t·exp(−Eₐ/RT) to all "
                "temperatures at once. Its intervals are two-sided, by the delta method."
            )
        )
    return notes


def _audit(document: Document, every: Sequence[ShelfLife]) -> Audit:
    first = every[0].study
    used, failing, covered = np.zeros((3, first.table.id_count), bool)
    for result in every:
        used[result.rows.ids] = covered[result.study.chosen] = True
        failing[result.rows.ids[result.failing]] = True

    def results(ids: Ints) -> dict[str, list[str]]:
        return {_("Flag"): [_("outside the limits") if out else "" for out in failing[ids]]}

    def objection(row: int) -> str:
        if covered[row]:
            return _("A value is outside the model’s domain")
        return _("Its storage condition has no shelf life")

    labels = [wanted.key for wanted in first.table.filters]
    labels += [c.key for c in first.table.columns if c.role is Role.BATCH]
    responses = dict.fromkeys(key for r in every for key in r.study.reader.response.columns)
    keys = first.time.key, *responses, *labels
    return Audit(document, keys, used, results, objection, NO_ROWS, NO_ROWS)


def is_set_up(document: Document) -> bool:
    """Whether y has limits, and the user has also set a storage condition or attributes."""
    study = StabilitySettings.of(document)
    is_study = study.condition is not None or study.stored_at or study.attributes
    return bool(limits_of(document) and is_study)


def obstacle(analysis: Analysis) -> str | None:
    """Why the report cannot be written, or None. The study makes its own fits, so a problem with
    the main fit is no obstacle."""
    if not limits_of(analysis.document):
        return _("Give a limit on the Shelf life page first.")
    return unanswered(reading_questions(analysis.document))


def _results(study: Stability, lead: ShelfLife | None) -> list[Part]:
    """The sections of one attribute. The answer and figure of `lead` open the report."""
    summary, first = conditions_listing(study), study.results[0]
    parts = [Part(replace(summary, title=_of(first, summary.title), notes=()))]
    for result in sorted(study.results, key=lambda result: result is not study.long_term):
        if result is not lead:
            parts.append(Part(_answer(result), "words", (_figure(result),)))
        parts += _details(result)
    if isinstance(study.arrhenius, Arrhenius):
        plot = Plot(study.arrhenius, _("The rate against the temperature"), STRIP)
        listing = arrhenius_listing(study)
        parts.append(Part(replace(listing, title=_of(first, listing.title)), plots=(plot,)))
    return parts


def content(analysis: Analysis, predictions: Sequence[Listing] | None = None) -> Content:
    attributes = evaluated(analysis.document)
    studies, limiting = [each.answered() for each in attributes.each], attributes.limiting
    study, lead = limiting.answered(), limiting.long_term
    audit = _audit(analysis.document, [result for each in studies for result in each.results])
    answer = Listing(overall_headline(attributes), notes=_answer(lead).notes if lead else ())
    cautions = {each.name: _cautions(each.answered()) for each in attributes.each}
    results = [Part(attributes_listing(attributes))]
    for each in sorted(studies, key=lambda each: each is not study):
        results += _results(each, lead)
    return Content(
        _facts(studies),
        _with_prediction(answer, study),
        named_notes(cautions, len(studies)) + audit.change_cautions(),
        pictured(_figure(lead)) if lead else Part(Listing("")),
        results,
        _method(studies),
        audit.parts(),
    )
