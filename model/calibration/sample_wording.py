"""The unknown samples and their results as text and tables: for the page, reports and export."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.calibration.assay import Assay, Flag, SampleResult
from model.calibration.read_back import require_calibration
from model.calibration.sample_edits import SampleField, part_names
from model.calibration.settings import CalibrationSettings, SampleChange, criteria_of
from model.calibration.table_samples import (
    TableSample,
    all_samples,
    blanks,
    listed_twice,
    problem_of,
)
from model.calibration.wording import unit_of_x
from model.document.document import Document
from model.document.questions import Question
from model.presentation.answers import (
    held_notes,
    interval_title,
    inverse_answer,
    level_text,
    response_column,
    write_interval,
    write_value,
    x_scale,
)
from model.presentation.answers import readings_text as plain_readings_text
from model.presentation.listing import LazyRows, Listing, Row
from model.presentation.shape import row_list
from model.support.decimal_mark import decimal_points, listed
from model.support.formatting import (
    NO_VALUE,
    format_exact,
    format_in_full,
    format_number,
    short_list,
)
from model.support.i18n import N_, _
from model.support.progress import checkpoint
from model.table import Column

READING_DIGITS = 10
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
    cv: str
    result: str
    interval: str
    """The interval of the result, which is x times the dilution."""
    flag: str
    remark: str


def readings_text(sample: Question) -> str:
    """A sample's readings as measured: 15230|50120 for an area and its internal standard's."""
    if not sample.parts:
        return plain_readings_text(sample)
    return "  ".join([*("|".join(map(format_in_full, p)) for p in sample.parts), *sample.unread])


def _rounded(sample: Question) -> Question:
    """The sample with its readings rounded, since a computed one has 17 digits."""

    def rounded(numbers: tuple[float, ...]) -> tuple[float, ...]:
        return tuple(float(f"{number:.{READING_DIGITS}g}") for number in numbers)

    return replace(
        sample, readings=rounded(sample.readings), parts=tuple(map(rounded, sample.parts))
    )


def _title(sample: Question) -> str:
    detail = sample.detail if isinstance(sample, TableSample) else ""
    return f"{sample.name}, {detail}" if detail else sample.name


def rows_text(sample: Question) -> str:
    """The numbers of a sample's rows in the table; empty for a typed or pasted sample."""
    return row_list(np.array(sample.rows)) if isinstance(sample, TableSample) else ""


def sample_flags(result: SampleResult) -> list[str]:
    """The flags that concern this sample alone, and not its run: out of range, or scattered."""
    flags = [_(_FLAGS[result.flag])] if result.flag else []
    return [*flags, _("readings scatter")] if result.scatters else flags


def _flag(assay: Assay, result: SampleResult) -> str:
    flags = sample_flags(result)
    if assay.run_passed is False:
        flags.append(_("the run fails"))
    elif assay.run_passed is None and criteria_of(assay.analysis.document):
        flags.append(_("not judged"))
    return "; ".join(flags)


def _remark(assay: Assay, sample: Question, result: SampleResult) -> str:
    """The remarks on a sample's result, apart from what its flag already says."""
    profile = assay.profile
    if result.problem or not sample.readings:
        return result.problem or _("no reading")
    if not result.found:
        flat = not profile.answer(sample).solutions and not result.flag
        return inverse_answer(profile, sample).remark if flat else _("the fit never reaches this y")
    remarks = [_("a reading is left out")] if sample.unread else []
    if len(result.found) > 1:
        remarks.append(_("several x give this y"))
    if result.found[0].extrapolated and not result.flag:
        remarks.append(_("extrapolated"))
    if result.intervals is None and profile.fit.dof:
        remarks.append(_("an interval needs the sample’s weight"))
    if not criteria_of(assay.analysis.document):
        remarks.append(_("not judged"))
    return "; ".join(remarks)


def _beyond(assay: Assay, flag: Flag, factor: float) -> str:
    """The text for an x out of range, such as “< 10”: the bound that x passes, times `factor`."""
    end = assay.bound(flag)
    bound = x_scale(assay.profile)[0].show(end * factor, 6 if end in assay.ends else 4)
    return f"{'>' if flag is Flag.ABOVE_STANDARDS else '<'} {bound}"


def _withheld(assay: Assay, result: SampleResult) -> str:
    """The text that replaces a result that must not be reported as a number; otherwise empty."""
    if assay.run_passed is False:
        return _("not valid")
    return _beyond(assay, result.flag, result.dilution) if result.flag else ""


def _percent(fraction: float | None) -> str:
    return "" if fraction is None else format_number(100 * fraction, 3)


def sample_texts(assay: Assay, sample: Question) -> SampleTexts:
    result, (column, span) = assay.result(sample), x_scale(assay.profile)
    withheld = _withheld(assay, result)
    parts = result.intervals or ()
    narrowest = min((high - low for low, high in parts), default=0)

    def values(factor: float) -> str:
        spans = narrowest * factor, span * factor
        return listed(write_value(column, s.x * factor, *spans) for s in result.found) or NO_VALUE

    factor = result.dilution
    intervals = (
        write_interval(column, (low * factor, high * factor), span * factor) for low, high in parts
    )
    return SampleTexts(
        _title(sample),
        NO_VALUE if problem_of(sample) else format_number(factor, 6),
        readings_text(_rounded(sample)),
        _beyond(assay, result.flag, 1) if result.flag else values(1),
        _percent(result.cv),
        withheld or values(factor),
        NO_VALUE if withheld else _(" or ").join(intervals) or NO_VALUE,
        _flag(assay, result),
        _remark(assay, sample, result),
    )


def _range_note(assay: Assay) -> str:
    column, (low, high) = x_scale(assay.profile)[0], assay.ends
    ends = {"low": column.show(low, 6), "high": column.show(high, 6)}
    note = _("The range is {low} to {high}, before any dilution.")
    if (limit := assay.quantitation_limit) is not None and limit > low:
        note = _(
            "The range is {low} to {high}, and the limit of quantitation (LOQ) is {limit}, "
            "before any dilution."
        )
    return note.format(limit=format_number(limit), **ends)


def _copy_notes(document: Document) -> list[str]:
    note = _(
        "These typed or pasted samples have the name of a row of the table, but do not follow "
        "it: {names}. Remove any that are old copies."
    )
    return [note.format(names=short_list(names, 20))] if (names := listed_twice(document)) else []


def sample_cautions(assay: Assay) -> list[str]:
    """Cautions that concern all the unknown samples: a line that does not fit, a failed or unjudged
    run, or repeated names."""
    notes = [warning] if (warning := assay.misfit or assay.bend) else []
    if assay.run_passed is False:
        notes.append(_("The run fails its criteria, so these results are not valid."))
    elif assay.run_passed is None:
        notes.append(_("These results are not judged, since the run has no verdict."))
    return notes + _copy_notes(assay.analysis.document)


def samples_listing(analysis: Analysis) -> Listing:
    title, profile = _("Unknown samples"), analysis.profile
    if profile.column is None or not (samples := all_samples(analysis)):
        return Listing(title)
    assay = Assay(analysis)

    def row(place: int) -> Row:
        name, *figures, flag, remark = sample_texts(assay, samples[place])
        return name, rows_text(samples[place]), *figures, "; ".join(filter(None, (flag, remark)))

    header = (
        *(_("Sample"), _("Row"), _("Dilution"), response_column(profile).name, _("Found")),
        *(_("CV, %"), _("Result"), interval_title(profile), _("Flag")),
    )
    notes = [*sample_cautions(assay), *held_notes(profile), _range_note(assay)]
    note = _("Found is on the scale of “{name}”. Result = Found × dilution.")
    notes.append(note.format(name=x_scale(profile)[0].name))
    if any(len(sample.readings) > 1 for sample in samples):
        note = _("Readings scatter if their CV, each being read back, is above {limit} %.")
        notes.append(note.format(limit=_percent(assay.cv_limit)))
    return Listing(title, header, LazyRows(len(samples), row), tuple(notes))


def blanks_listing(analysis: Analysis) -> Listing:
    title, found = _("Blanks"), blanks(analysis.document)
    if not found:
        return Listing(title)
    header = _("Sample"), _("Row"), response_column(analysis.profile).name
    rows = [(one.name, rows_text(one), readings_text(_rounded(one))) for one in found]
    return Listing(title, header, rows, (_("Blanks are not judged or subtracted."),))


def _change_text(change: SampleChange) -> str:
    was, now = change.was, change.now
    if now is None:
        text = _("Deleted; its dilution was {dilution}, and its readings {readings}")
        return text.format(dilution=format_in_full(was.dilution), readings=readings_text(was))
    titles = _("Name"), _("Dilution"), _("Readings"), _("Weight")
    pairs = (
        (title, *(_shown_field(sample, field) or _("blank") for sample in (was, now)))
        for title, field in zip(titles, SampleField, strict=True)
    )
    text = _("{column} changed from {was} to {now}")
    return "; ".join(text.format(column=title, was=a, now=b) for title, a, b in pairs if a != b)


def changes_listing(document: Document) -> Listing:
    """The audit trail of the typed or pasted samples, oldest change first."""
    rows = [
        (change.was.name or f"#{change.place + 1}", _change_text(change))
        for change in CalibrationSettings.of(document).sample_changes
    ]
    return Listing(_("Changes to typed or pasted samples"), (_("Sample"), _("What happened")), rows)


@decimal_points()
def field_text(sample: Question, field: SampleField) -> str:
    """A field's text for its editor, always with a decimal point."""
    return _shown_field(sample, field)


def _shown_field(sample: Question, field: SampleField) -> str:
    match field:
        case SampleField.NAME:
            return _title(sample)
        case SampleField.DILUTION:
            return NO_VALUE if problem_of(sample) else format_in_full(sample.dilution)
        case SampleField.READINGS:
            return readings_text(sample)
        case SampleField.WEIGHT:
            return "" if sample.weight is None else format_in_full(sample.weight)


def _field_titles(analysis: Analysis) -> Row:
    titles = _("Sample"), _("Dilution"), "|".join(part_names(analysis.document)) or _("Readings")
    return (*titles, _("Weight")) if analysis.document.spec.needs_sample_weight else titles


def _field_texts(sample: Question, count: int) -> Row:
    return tuple(_shown_field(sample, SampleField(place)) for place in range(count))


def editable_listing(analysis: Analysis) -> Listing:
    """The calibration page's editable table of unknown samples.

    To save width, the flag is a second line under x, and the interval under the result. What the
    verdict above the table says is not repeated.
    """
    require_calibration(analysis)
    assay, samples, titles = Assay(analysis), all_samples(analysis), _field_titles(analysis)
    x_name, unit = x_scale(assay.profile)[0].name, unit_of_x(analysis)
    notes = (*_copy_notes(analysis.document), *held_notes(assay.profile))
    notes += tuple([f"{s.name}: {problem_of(s)}" for s in samples if problem_of(s)][:3])

    def row(place: int) -> Row:
        texts, result = sample_texts(assay, samples[place]), assay.result(samples[place])
        extrapolated = any(found.extrapolated for found in result.found)
        flag = "; ".join(sample_flags(result)) if assay.run_passed is False else texts.flag
        flag = flag or (_("extrapolated") if extrapolated else "")
        if problem_of(samples[place]):
            flag = _("no result")
        elif flag == _("readings scatter") and texts.cv:
            flag = _("CV {cv} %").format(cv=texts.cv)
        if not flag and any(samples[place].unread):
            read, unread = len(samples[place].readings), len(samples[place].unread)
            flag = _("{read} of {all} read").format(read=read, all=read + unread)
        return (
            *_field_texts(samples[place], len(titles)),
            f"{texts.x}\n{flag}".strip(),
            texts.result if texts.interval == NO_VALUE else f"{texts.result}\n{texts.interval}",
        )

    if analysis.document.spec.needs_sample_weight and not all(s.weight for s in samples):
        notes += (_("An interval needs the sample’s weight."),)
    if assay.run_passed is not False and not assay.misfit:
        note = _("Under each result is its {interval}.")
        notes += (f"{note.format(interval=interval_title(assay.profile))} {_range_note(assay)}",)
    tips = (
        "",
        _("A factor, such as 10, 1:10 or 10x"),
        _("A number for each column, as in 15230|50120; repeats with spaces between them")
        if part_names(analysis.document)
        else _("Repeat readings, with spaces between them"),
        *([_("The sample’s weight")] if len(titles) > SampleField.WEIGHT else []),
        _("{x} in the sample as it was measured").format(x=x_name),
        f"{_('x × dilution')}; {interval_title(assay.profile)}",
    )
    listing = Listing(
        _("Unknown samples"),
        (*titles, "x", f"{_('Result')} ({unit})" if unit else _("Result")),
        LazyRows(len(samples), row),
        notes if samples else (),
        column_tips=tips,
    )
    return _with_blank_row(listing)


def _with_blank_row(listing: Listing) -> Listing:
    """An editable listing with a last row for a new sample."""
    count, blank = len(listing.rows), ("",) * len(listing.header)
    rows = LazyRows(count + 1, lambda place: listing.rows[place] if place < count else blank)
    return replace(listing, rows=rows)


@decimal_points()
def copied_text(analysis: Analysis, rows: Sequence[int], columns: Sequence[int]) -> str:
    """The selected cells of the editable table, for the clipboard; with all or none selected, the
    whole table and its header. A computed x or result always comes with its flag."""
    assay, samples, titles = Assay(analysis), all_samples(analysis), _field_titles(analysis)
    rows = [row for row in rows if row < len(samples)]
    x_name, count = x_scale(assay.profile)[0].name, len(titles)
    header = *titles, x_name, _("Result"), interval_title(assay.profile), _("Flag")
    whole = not rows or (len(rows), len(columns)) == (len(samples), count + 2)
    if whole:
        rows, columns = range(len(samples)), range(len(header))
    elif columns[-1] >= count:
        columns = [*columns, len(header) - 1]
    lines: list[Row] = []
    for done, row in enumerate(rows):
        checkpoint(done / len(rows))
        cells = _field_texts(samples[row], count)
        if columns[-1] >= count:
            texts = sample_texts(assay, samples[row])
            cells += texts.x, texts.result, texts.interval, texts.flag
        lines.append(tuple(cells[column] for column in columns))
    if not whole and columns[-1] >= count and not any(line[-1] for line in lines):
        lines = [line[:-1] for line in lines]
    return Listing("", header if whole else (), lines).for_spreadsheet()


def _exact(column: Column, value: float) -> str:
    return column.show(value) if math.isinf(value) else column.exact(value)


def _exported_rows(assay: Assay, sample: Question) -> list[Row]:
    """A sample's exported lines, one for each root.

    A root that is not the sample's, such as a parabola's far one, has no result.
    """
    column, result = x_scale(assay.profile)[0], assay.result(sample)
    is_read = sample.readings and not result.problem
    solutions, intervals = assay.profile.answer(sample) if is_read else ((), None)
    asked = _title(sample), readings_text(sample)
    dilution = "" if problem_of(sample) else format_exact(sample.dilution)
    remark, withheld = _remark(assay, sample, result), _withheld(assay, result)
    checks = _flag(assay, result), "" if result.cv is None else format_exact(100 * result.cv)
    rows: list[Row] = []
    if not result.found:
        rows.append((*asked, "", "", "", "", remark, dilution, withheld, "", "", *checks))
    for found in solutions:
        ends = next((i for i in intervals or () if i[0] <= found.x <= i[1]), (math.nan, math.nan))
        x, low, high = (_exact(column, value) for value in (found.x, *ends))
        diluted = [_exact(column, value * result.dilution) for value in (found.x, *ends)]
        outcome = (*((withheld, "", "") if withheld else diluted), *checks)
        if found not in result.found:
            outcome = ("",) * len(outcome)
        said = remark
        if found.extrapolated and _("extrapolated") not in remark:
            said = "; ".join(filter(None, (_("extrapolated"), remark)))
        rows.append((*asked, x, format_exact(found.se), low, high, said, dilution, *outcome))
    return rows


@decimal_points()
def exported_listing(analysis: Analysis) -> Listing:
    """The table for export: a row for each solution x of each unknown sample, at full precision."""
    assay, level = Assay(analysis), level_text(analysis.profile.level)
    ends = f"{_('Lower')} ({level})", f"{_('Upper')} ({level})"
    header = (
        *(_("Sample"), _("Readings"), x_scale(assay.profile)[0].name, _("SE"), *ends, _("Remark")),
        *(_("Dilution"), _("Result"), *(f"{_('Result')}: {end}" for end in ends), _("Flag")),
        _("CV, %"),
    )
    rows = [row for sample in all_samples(analysis) for row in _exported_rows(assay, sample)]
    return Listing("", rows=[header, *rows])
