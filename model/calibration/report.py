"""The report of a calibration: verdict, standards and unknown samples. It is a `JobReport`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.calibration import wording as calibration
from model.calibration.acceptance import verdict
from model.calibration.assay import Assay
from model.calibration.cautions import caution_texts
from model.calibration.plate import plate_of
from model.calibration.read_back import detection_limits, read_back, require_calibration
from model.calibration.read_back_points import read_back_picture
from model.calibration.rejection import rejected
from model.calibration.role_changes import role_change_texts
from model.calibration.sample_wording import (
    blanks_listing,
    changes_listing,
    sample_cautions,
    sample_flags,
    samples_listing,
)
from model.calibration.settings import criteria_of, samples_of
from model.calibration.table_samples import all_samples, rows_of_kind, unfitted_rows
from model.document.document import Document
from model.document.open_questions import open_questions, require_settled
from model.meaning.labels import SampleKind
from model.presentation.answers import x_scale
from model.presentation.equation import conventions, equation
from model.presentation.listing import Listing, Row
from model.refusal import Refusal
from model.report import fit
from model.report.audit import Audit
from model.report.parts import MAIN, MOST_ROWS, STRIP, Content, Part, Plot, pictured, unanswered
from model.support.i18n import _, ngettext
from model.support.progress import checkpoint


def _sample_cautions(analysis: Analysis) -> list[str]:
    """Cautions about the unknown samples, counting those beyond the rows that a report lists."""
    assay, samples = Assay(analysis), all_samples(analysis)
    if not samples:
        return []
    counts = Counter[str]()
    for done, sample in enumerate(samples):
        checkpoint(done / len(samples))
        result = assay.result(sample)
        if sample_flags(result) or result.value is None:
            counts.update(sample_flags(result) or [_("no single result")])
        elif any(sample.unread):
            counts[_("a reading is left out")] += 1
    cautions = sample_cautions(assay)
    if len(samples) > MOST_ROWS:
        text = _(
            "This report lists only the first {shown:,} of {count:,} unknown samples. "
            "Export the list for the others."
        )
        cautions.append(text.format(shown=MOST_ROWS, count=len(samples)))
    for flag, count in counts.items():
        text = ngettext(
            "{count:,} unknown sample is flagged “{flag}”.",
            "{count:,} unknown samples are flagged “{flag}”.",
            count,
        )
        cautions.append(text.format(count=count, flag=flag))
    return cautions


def _range_facts(analysis: Analysis) -> list[Row]:
    levels, column = read_back(analysis).levels.x, x_scale(analysis.profile)[0]
    if not len(levels):
        return []
    text = ngettext(
        "{name} from {low} to {high}, at {count:,} level",
        "{name} from {low} to {high}, at {count:,} levels",
        len(levels),
    )
    ends = {"low": column.show(levels[0], 6), "high": column.show(levels[-1], 6)}
    return [(_("Standards"), text.format(name=column.name, count=len(levels), **ends))]


def is_set_up(document: Document) -> bool:
    """Whether the document has unknown samples or acceptance criteria."""
    has_unknowns = samples_of(document) or len(rows_of_kind(document, SampleKind.UNKNOWN))
    return bool(has_unknowns or criteria_of(document))


def obstacle(analysis: Analysis) -> str | None:
    """Why the report cannot be written; None if it can."""
    if text := unanswered(open_questions(analysis.document)):
        return text
    try:
        require_calibration(analysis)
    except Refusal as refusal:
        return str(refusal)
    return analysis.problem


def content(analysis: Analysis, predictions: Sequence[Listing] | None) -> Content:
    require_settled(analysis.document)
    document, analysis = analysis.document, analysis.finished()
    audit = Audit.of_fit(analysis, unfitted_rows(document))
    audit = replace(audit, qcs=rows_of_kind(document, SampleKind.QC))
    if not analysis.is_grouped and verdict(analysis):
        audit = replace(audit, named_by_job=read_back(analysis).ids[rejected(analysis)])
    return fit.audited_content(analysis, _content, predictions, audit)


def _content(analysis: Analysis, predictions: Sequence[Listing] | None) -> Content:
    diagnostics, changes = Diagnostics(analysis), changes_listing(analysis.document)
    result = verdict(analysis)
    curve = equation(analysis), fit.key_figures(diagnostics), *conventions(analysis)
    method = fit.fit_method(analysis, reads_samples=bool(all_samples(analysis)))
    picture = read_back_picture(analysis)
    if result:
        criteria = calibration.criteria_text(result.criteria)
        answer = Listing(calibration.verdict_text(analysis, result), notes=(*curve, criteria))
        cautions = caution_texts(analysis, result)
        method.append(calibration.scope_text())
    else:
        answer = Listing(curve[0], notes=curve[1:])
        cautions = [_("No acceptance criteria were chosen, so there is no pass or fail.")]
        cautions += role_change_texts(analysis)
    samples = Part(samples_listing(analysis))
    asked = fit.asked_parts(analysis, predictions)
    cautions += _sample_cautions(analysis)
    if count := len(changes.rows):
        text = ngettext(
            "{count:,} change was made to typed or pasted samples.",
            "{count:,} changes were made to typed or pasted samples.",
            count,
        )
        cautions.append(text.format(count=count))
    cautions += fit.fit_cautions(diagnostics)
    has_levels = 0 < len(picture.levels) <= MOST_ROWS
    errors = [Plot(picture, _("Standards read back"), STRIP)] if has_levels else []
    plates = [Plot(plate, _("Plate"), MAIN)] if (plate := plate_of(analysis)) else []
    limits = [Part(calibration.limits_listing(analysis))] if detection_limits(analysis) else []
    return Content(
        [(_("Model"), fit.model_name(analysis)), *_range_facts(analysis)],
        answer,
        cautions + fit.extrapolation_cautions(asked),
        pictured(),
        [
            fit.coefficients_part(analysis),
            Part(calibration.qc_levels_listing(analysis)),
            Part(calibration.qc_listing(analysis)),
            pictured(*plates),
            samples,
            Part(blanks_listing(analysis)),
            *asked,
            Part(calibration.levels_listing(analysis)),
            pictured(*errors),
            Part(calibration.standards_listing(analysis)),
            *limits,
            Part(calibration.weighting_listing(analysis)),
            *fit.check_parts(diagnostics, most_plots=2),
        ],
        method,
        [Part(changes, "words")],
    )
