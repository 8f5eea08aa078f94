"""A calibration in words: its verdict, levels, standards, weightings and detection limits."""

import math

import numpy as np

from model.analysis.analysis import Analysis
from model.calibration.acceptance import (
    Acceptance,
    QcAcceptance,
    Weighting,
    least_error,
    verdict,
    weightings,
)
from model.calibration.cautions import caution_texts
from model.calibration.criteria import TITLES, Criteria
from model.calibration.read_back import (
    DetectionLimits,
    Levels,
    ReadBack,
    detection_limits,
    read_back,
)
from model.document.columns import column_with_role
from model.document.spec import RowWeights
from model.meaning.labels import SampleKind
from model.presentation.answers import response_column, x_scale
from model.presentation.fit import subset_notes
from model.presentation.listing import LazyRows, Listing, Row
from model.reading.cells.units import unit_of_name
from model.report.parts import cap_notes
from model.support.arrays import Floats, Ints
from model.support.decimal_mark import listed, with_mark
from model.support.formatting import NO_VALUE, format_number, format_percent, short_list
from model.support.i18n import _, ngettext
from model.table.roles import Role

MOST_LISTED = 500
"""The most rows in a listing of levels, standards or QCs."""


def evenly_listed(count: int) -> Ints:
    """The indices of at most `MOST_LISTED` of `count` rows, evenly spaced."""
    return np.linspace(0, count - 1, min(count, MOST_LISTED)).round().astype(np.intp)


def _percent(share: float) -> str:
    """A fraction in per cent to one decimal, as labs write it."""
    return with_mark(f"{100 * share:.1f} %".replace("-", "−")) if math.isfinite(share) else NO_VALUE


def outcome_text(passed: bool) -> str:
    return _("Pass") if passed else _("Fail")


def criteria_text(criteria: Criteria) -> str:
    within, lowest, highest, share = (
        format_percent(share, 6)
        for share in (criteria.within, criteria.at_lowest, criteria.at_highest, criteria.share)
    )
    text = _(
        "{title}: standards read back within ±{within} (±{lowest} at the lowest level, "
        "±{highest} at the highest). {share} of the standards and {levels} levels must pass; "
        "a level passes if half of its standards do."
    ).format(
        title=_(TITLES[criteria.name]),
        within=within,
        lowest=lowest,
        highest=highest,
        share=share,
        levels=criteria.levels,
    )
    qcs = _("Two thirds of any QCs, and half of those at each level, must be within ±{within}.")
    text = f"{text} {qcs.format(within=within)}"
    if criteria.rsd is None:
        return text
    rsd = _("A level whose RSD is above {rsd} fails.")
    return f"{text} {rsd.format(rsd=format_percent(criteria.rsd, 6))}"


def scope_text() -> str:
    """The note on what the verdict does and does not cover."""
    return _(
        "The verdict covers the accuracy of the standards and QCs. It does not cover blanks, "
        "carry-over, the internal standard, or the number and order of the QCs."
    )


def unit_of_x(analysis: Analysis) -> str:
    column = x_scale(analysis.profile)[0]
    return column.unit or unit_of_name(column.name)


def _levels_text(analysis: Analysis, x: Floats) -> str:
    """Nominal values, worded so as not to be taken for counts: “10 ng/mL”, or “Conc = 10”."""
    column, unit = x_scale(analysis.profile)[0], unit_of_x(analysis)
    values = short_list([column.show(level, 6) for level in np.unique(x)], 4, listed)
    return f"{values} {unit}" if unit else f"{column.name} = {values}"


def _curve_reasons(analysis: Analysis, result: Acceptance) -> list[str]:
    levels, needed = len(result.level_passes), result.criteria.levels
    texts = []
    if not result.enough_standards:
        texts.append(_("{passing:,} of {standards:,} standards pass, but {needed:,} must."))
    if not result.enough_levels:
        texts.append(_("{good:,} of {levels:,} levels pass, but {levels_needed} must."))
    if result.curve_passed:
        texts = [
            _("{passing:,} of {standards:,} standards and {good:,} of {levels:,} levels pass.")
        ]
        if levels == result.standards:
            texts = [_("{passing:,} of {standards:,} standards pass.")]
    elif not texts:
        x = read_back(analysis).x[result.to_reject]
        text = ngettext(
            "The standard at {levels} fails and is still in the fit.",
            "Standards at {levels} fail and are still in the fit.",
            len(x),
        )
        return [text.format(levels=_levels_text(analysis, x))]
    elif levels == result.standards:  # Both count the same rows, so the stricter says it all.
        texts = texts[:1] if result.standards_needed >= needed else texts[-1:]
    counts = {
        "passing": int(result.passing.sum()),
        "standards": result.standards,
        "needed": result.standards_needed,
        "good": int(result.level_passes.sum()),
        "levels": levels,
        "levels_needed": needed,
    }
    return [text.format(**counts) for text in texts]


def _qc_reason(analysis: Analysis, qc: QcAcceptance) -> str:
    if qc.without_level:
        return ngettext(
            "{count:,} QC has no nominal value above 0.",
            "{count:,} QCs have no nominal value above 0.",
            qc.without_level,
        ).format(count=qc.without_level)
    if qc.enough and not qc.passed:
        x = read_back(analysis, SampleKind.QC).levels.x[~qc.level_passes]
        text = _("Fewer than half of the QCs at {levels} pass.")
        return text.format(levels=_levels_text(analysis, x))
    text = _("{passing:,} of {count:,} QCs pass.")
    if not qc.passed:
        text = _("{passing:,} of {count:,} QCs pass, but {needed:,} must.")
    return text.format(passing=int(qc.passes.sum()), count=len(qc.passes), needed=qc.needed)


def reason_text(analysis: Analysis, result: Acceptance) -> str:
    """Why the run passes or fails. If only the QCs fail, they come before the standards."""
    curve = _curve_reasons(analysis, result)
    if result.qc is None:
        return " ".join((*curve, _("There are no QCs, so only the curve was judged.")))
    qcs = _qc_reason(analysis, result.qc)
    return " ".join((qcs, *curve) if result.curve_passed and not result.passed else (*curve, qcs))


def verdict_text(analysis: Analysis, result: Acceptance) -> str:
    return f"{outcome_text(result.passed)}. {reason_text(analysis, result)}"


def acceptance_listing(analysis: Analysis) -> Listing:
    """The verdict with its reason, any cautions, and the criteria."""
    if (result := verdict(analysis)) is None:
        return Listing(_("Acceptance"))
    cautions = caution_texts(analysis, result)
    notes = verdict_text(analysis, result), *cautions, criteria_text(result.criteria)
    return Listing(_("Acceptance"), notes=notes)


def levels_listing(analysis: Analysis) -> Listing:
    """Each level's recovery and RSD. Empty without replicates, as the standards then say it all."""
    levels, title = read_back(analysis).levels, _("Levels")
    if not len(levels.x):
        return Listing(title, notes=(_("Recovery needs standards whose x is a number above 0."),))
    if levels.standards.max() == 1:
        return Listing(title)
    return _levels_listing(analysis, title, _("Recovery"), levels, verdict(analysis))


def _levels_listing(
    analysis: Analysis,
    title: str,
    mean_title: str,
    levels: Levels,
    result: Acceptance | QcAcceptance | None,
) -> Listing:
    column = x_scale(analysis.profile)[0]

    def row(place: int) -> Row:
        read, count = levels.read[place], levels.standards[place]
        cells = (
            column.show(levels.x[place], 8),
            str(count) if read == count else f"{read}/{count}",
            _percent(levels.recovery[place]),
            _percent(levels.rsd[place]),
        )
        if result is None:
            return cells
        within = f"{result.passing[place]}/{count}"
        return (*cells, within, outcome_text(result.level_passes[place]))

    header: Row = column.name, "n", mean_title, _("RSD")
    tips = (
        "",
        _("The rows read back, out of those at this level"),
        _("The mean of found / nominal"),
        _("The standard deviation of what was found, over its mean"),
        _("The rows that read back within their limit"),
    )
    header += (_("Within"), _("Verdict")) if result else ()
    rows = LazyRows(min(len(levels.x), MOST_LISTED), row)
    return Listing(title, header, rows, cap_notes(len(rows), len(levels.x)), column_tips=tips)


def _row_number(analysis: Analysis, back: ReadBack, place: int) -> str:
    return NO_VALUE if back.is_lost[place] else str(analysis.row_number(back.ids[place]))


def _absence(back: ReadBack, place: int) -> str:
    """Why a row is not used; empty for a row in use."""
    if back.is_lost[place]:
        return _("removed")
    return "" if back.used[place] else _("left out")


def qc_listing(analysis: Analysis) -> Listing:
    """Each QC as it reads back. Empty if the run has none."""
    qcs, result, table = read_back(analysis, SampleKind.QC), verdict(analysis), analysis.table
    if not len(qcs.ids):
        return Listing(_("QCs"))
    column, judged = x_scale(analysis.profile)[0], result.qc if result else None
    names = column_with_role(table, Role.SAMPLE_NAME) or column_with_role(table, Role.SAMPLE_TYPE)
    assert names is not None

    def row(place: int) -> Row:
        named = names.as_loaded if qcs.is_lost[place] else names
        remarks = [_absence(qcs, place)]
        if judged:
            outside = _("outside the range") if judged.outside[place] else ""
            remarks = [outcome_text(judged.passes[place]), *remarks, outside]
        return (
            _row_number(analysis, qcs, place),
            named.shown_labels(qcs.ids[[place]])[0],
            column.show(qcs.x[place], 8),
            column.show(qcs.found[place]),
            _percent(qcs.recovery[place]),
            ", ".join(filter(None, remarks)),
        )

    return Listing(
        _("QCs"),
        (_("Row"), _("Name"), _("Nominal"), _("Found"), _("Accuracy"), ""),
        LazyRows(min(len(qcs.ids), MOST_LISTED), row),
        cap_notes(MOST_LISTED, len(qcs.ids)),
    )


def qc_levels_listing(analysis: Analysis) -> Listing:
    levels, result = read_back(analysis, SampleKind.QC).levels, verdict(analysis)
    if not len(levels.x):
        return Listing(_("QC levels"))
    return _levels_listing(analysis, _("QC levels"), _("Accuracy"), levels, result and result.qc)


def standards_listing(analysis: Analysis) -> Listing:
    back, result = read_back(analysis), verdict(analysis)
    column = x_scale(analysis.profile)[0]
    remarked = result is not None or not back.used.all() or back.is_anchor.any()

    def remark(place: int) -> str:
        if not back.used[place]:
            return _absence(back, place)
        if back.is_anchor[place]:
            return _("anchor")
        return outcome_text(result.passes[place]) if result and back.is_standard[place] else ""

    def row(place: int) -> Row:
        cells = (
            _row_number(analysis, back, place),
            column.show(back.x[place], 8),
            format_number(back.y[place], 8 if analysis.profile.response.column is not None else 5),
            column.show(back.found[place]),
            _percent(back.recovery[place]),
        )
        return (*cells, remark(place)) if remarked else cells

    y, places = response_column(analysis.profile), evenly_listed(len(back.ids))
    header: Row = _("Row"), column.name, y.name, _("Found"), _("Recovery")
    tips = "", "", "", _("The x at which the fit gives this row’s y"), _("Found / nominal × 100 %")
    return Listing(
        _("Standards read back"),
        (*header, "") if remarked else header,
        LazyRows(len(places), lambda shown: row(places[shown])),
        subset_notes(len(places), len(back.ids)),
        column_tips=tips,
    )


def weighting_name(weights: RowWeights) -> str:
    return _("Unweighted") if weights is None else str(weights).replace("^2", "²")


def _weighting_notes(analysis: Analysis, compared: list[Weighting]) -> list[str]:
    back = read_back(analysis)
    notes = [f"{weighting_name(each.weights)}: {each.problem}" for each in compared if each.problem]
    if best := least_error(compared):
        note = _("Least read-back error: {name}.")
        notes.append(note.format(name=weighting_name(best.weights)))
    if any(each.unreadable for each in compared):
        notes.append(_("The sum is over the standards that all of them read back."))
    if np.any(back.x == 0):
        notes.append(_("Blanks at x = 0 have no weight under 1/x or 1/x², which leave them out."))
    return notes


def weighting_listing(analysis: Analysis) -> Listing:
    """The table that compares the weightings, with a column for each."""
    title, compared = _("Weighting"), weightings(analysis)
    if not compared:
        return Listing(title)
    rows: list[Row] = [
        (_("Sum of errors"), *(_percent(each.total_error) for each in compared)),
        (_("Worst error"), *(_percent(each.worst_error) for each in compared)),
    ]
    if any(each.unreadable for each in compared):
        rows.append((_("Not read back"), *(str(each.unreadable) for each in compared)))
    if any(each.acceptance for each in compared):
        results = [each.acceptance for each in compared]
        counts = (f"{r.passing.sum()}/{r.standards}" if r else NO_VALUE for r in results)
        rows.append((_("Within limits"), *counts))
        rows.append(
            (_("Acceptance"), *(outcome_text(r.passed) if r else NO_VALUE for r in results))
        )
    return Listing(
        title,
        ("", *(weighting_name(each.weights) for each in compared)),
        rows,
        tuple(_weighting_notes(analysis, compared)),
        row_tips=("Σ|found/x − 1|", "max |found/x − 1|"),
    )


def limits_method(limits: DetectionLimits) -> str:
    """The sentence on how the limits of detection and quantitation are computed."""
    if limits.weighted:
        return _(
            "3.3 and 10 × s / slope, where s is the standard deviation that the weighted fit "
            "gives for the lowest standard."
        )
    return _("3.3 and 10 × s / slope, where s is the residual standard deviation (ICH Q2).")


def limits_listing(analysis: Analysis) -> Listing:
    title, limits = _("Limits"), detection_limits(analysis)
    if limits is None:
        note = _("Detection limits need a sloping straight line through at least three rows.")
        return Listing(title, notes=(note,))
    rows = [
        (_("Limit of detection"), format_number(limits.detection)),
        (_("Limit of quantitation"), format_number(limits.quantitation)),
    ]
    return Listing(
        title, rows=rows, notes=(limits_method(limits),), row_tips=("3.3·s/|w₁|", "10·s/|w₁|")
    )


def calibration_listings(analysis: Analysis) -> list[Listing]:
    makers = (
        acceptance_listing,
        qc_levels_listing,
        qc_listing,
        levels_listing,
        weighting_listing,
        limits_listing,
        standards_listing,
    )
    return [listing for make in makers if (listing := make(analysis))]
