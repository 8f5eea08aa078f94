"""Unknown samples and their results, in words."""

import math
from typing import NamedTuple

from model.analysis.analysis import Analysis
from model.analysis.samples import Assay, Flag, SampleResult
from model.document.document import Question
from model.presentation.answers import (
    held_notes,
    interval_title,
    inverse_answer,
    level_text,
    readings_text,
    response_column,
    write_interval,
    write_value,
    x_scale,
)
from model.presentation.listing import LazyRows, Listing, Row
from model.support.formatting import NO_VALUE, format_exact, format_number
from model.support.i18n import N_, _
from model.table import Column

_FLAGS = {
    Flag.BELOW_STANDARDS: N_("below range"),
    Flag.BELOW_QUANTITATION: N_("below LOQ"),
    Flag.ABOVE_STANDARDS: N_("above range"),
}


class SampleTexts(NamedTuple):
    name: str
    dilution: str
    readings: str
    x: str
    error: str
    result: str
    interval: str
    """Of the result."""
    flag: str
    remark: str


def flag_text(flag: Flag | None) -> str:
    return _(_FLAGS[flag]) if flag else ""


def _remark(assay: Assay, sample: Question, result: SampleResult) -> str:
    """Only what the flag does not say."""
    profile = assay.profile
    if not result.found:
        flat = not profile.answer(sample).solutions and not result.flag
        return inverse_answer(profile, sample).remark if flat else _("the fit never reaches this y")
    remarks = []
    if len(result.found) > 1:
        remarks.append(_("several x give this y"))
    if result.found[0].extrapolated and not result.flag:
        remarks.append(_("extrapolated"))
    if result.intervals is None and profile.fit.dof:
        remarks.append(_("an interval needs the sample’s weight"))
    return "; ".join(remarks)


def sample_texts(assay: Assay, sample: Question) -> SampleTexts:
    result, (column, span) = assay.result(sample), x_scale(assay.profile)
    parts = result.intervals or ()
    narrowest = min((high - low for low, high in parts), default=0)

    def values(factor: float) -> str:
        spans = narrowest * factor, span * factor
        return ", ".join(write_value(column, s.x * factor, *spans) for s in result.found)

    factor = result.dilution
    intervals = (
        write_interval(column, (low * factor, high * factor), span * factor) for low, high in parts
    )
    return SampleTexts(
        sample.name,
        format_number(factor, 6),
        readings_text(sample),
        values(1) or NO_VALUE,
        ", ".join(format_number(found.se) for found in result.found) or NO_VALUE,
        values(factor) or NO_VALUE,
        _(" or ").join(intervals) or NO_VALUE,
        flag_text(result.flag),
        _remark(assay, sample, result),
    )


def range_note(assay: Assay) -> str:
    column, curve = x_scale(assay.profile)[0], assay.profile.curve
    ends = {"low": column.show(curve.low, 6), "high": column.show(curve.high, 6)}
    note = _("Result = x × dilution. Flags compare x with the standards, {low} to {high}.")
    if (limit := assay.quantitation_limit) is not None and limit > curve.low:
        note = _(
            "Result = x × dilution. Flags compare x with the standards, {low} to {high}, "
            "and with the limit of quantitation (LOQ), {limit}."
        )
    return note.format(limit=format_number(limit), **ends)


def samples_listing(analysis: Analysis) -> Listing:
    title, profile, samples = _("Unknown samples"), analysis.profile, analysis.document.samples
    if profile.column is None or not samples:
        return Listing(title)
    assay = Assay(analysis)

    def row(place: int) -> Row:
        *figures, flag, remark = sample_texts(assay, samples[place])
        return (*figures, "; ".join(filter(None, (flag, remark))))

    header = (
        *(_("Sample"), _("Dilution"), response_column(profile).name, x_scale(profile)[0].name),
        *(_("SE"), _("Result"), interval_title(profile), _("Flag")),
    )
    notes = *held_notes(profile), range_note(assay)
    return Listing(title, header, LazyRows(len(samples), row), notes)


def _exact(column: Column, value: float) -> str:
    return column.show(value) if math.isinf(value) else column.exact(value)


def _exported_rows(assay: Assay, sample: Question) -> list[Row]:
    """A root that is not the sample's, such as a parabola's far one, has no result."""
    column, result = x_scale(assay.profile)[0], assay.result(sample)
    solutions, intervals = assay.profile.answer(sample)
    asked, dilution = (sample.name, readings_text(sample)), format_exact(sample.dilution)
    remark, flag = _remark(assay, sample, result), flag_text(result.flag)
    rows: list[Row] = []
    if not result.found:
        rows.append((*asked, "", "", "", "", remark, dilution, "", "", "", flag))
    for found in solutions:
        ends = next((i for i in intervals or () if i[0] <= found.x <= i[1]), (math.nan, math.nan))
        x, low, high = (_exact(column, value) for value in (found.x, *ends))
        diluted = [_exact(column, value * result.dilution) for value in (found.x, *ends)]
        outcome = (*diluted, flag) if found in result.found else ("", "", "", "")
        said = _("extrapolated") if found.extrapolated else remark
        rows.append((*asked, x, format_exact(found.se), low, high, said, dilution, *outcome))
    return rows


def exported_listing(analysis: Analysis) -> Listing:
    """One line for each root of each unknown, at full precision."""
    assay, level = Assay(analysis), level_text(analysis.profile.level)
    ends = f"{_('Lower')} ({level})", f"{_('Upper')} ({level})"
    header = (
        *(_("Sample"), _("Readings"), x_scale(assay.profile)[0].name, _("SE"), *ends, _("Remark")),
        *(_("Dilution"), _("Result"), *(f"{_('Result')}: {end}" for end in ends), _("Flag")),
    )
    rows = [row for sample in analysis.document.samples for row in _exported_rows(assay, sample)]
    return Listing("", rows=[header, *rows])
