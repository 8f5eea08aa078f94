"""The text and tables that state a shelf life and explain it."""

import math
from collections.abc import Iterator

import numpy as np

from model.document.document import Document
from model.document.quantity import shown_label
from model.document.shaping import quoted
from model.parsing.times import TimeUnit
from model.presentation.answers import level_text
from model.presentation.inference import source_row
from model.presentation.listing import LazyRows, Listing, Row, TextCell
from model.presentation.shape import row_list
from model.stability.columns import batch_key, measured_term, prepared
from model.stability.extrapolation_wording import (
    TIER_NAMES,
    assumptions,
    change_reasons,
    rule_text,
    rule_warnings,
)
from model.stability.settings import limits_of
from model.stability.shelf_life import ShelfLife
from model.stability.tiers import Tier
from model.support.arrays import Ints
from model.support.formatting import format_in_full, format_number, p_statement
from model.support.i18n import N_, _, ngettext
from model.table.column import label_key
from model.table.text_rule import is_below_limit

UNIT_NAMES = {
    TimeUnit.DAYS: N_("days"),
    TimeUnit.WEEKS: N_("weeks"),
    TimeUnit.MONTHS: N_("months"),
    TimeUnit.YEARS: N_("years"),
}


def time_text(result: ShelfLife, time: float) -> str:
    shown = result.time.show(time)
    if result.time.origin is not None:
        return shown
    return (
        f"{shown} {_(UNIT_NAMES[result.unit])}" if result.unit else f"{shown} ({result.time.name})"
    )


def study_title(document: Document) -> str:
    y = prepared(document).spec.y
    if y is None:
        return ""
    return _("Stability of {name}").format(name=shown_label(document.table, measured_term(y)))


def headline(result: ShelfLife) -> str:
    """The answer in one line, such as “Shelf life: 24 months”."""
    condition, time = result.study.condition.name, time_text(result, result.support.time)
    if (tier := result.extrapolation.tier) is not Tier.LONG_TERM:
        text = _("Within the limits at {condition} ({tier}): {time}")
        return text.format(condition=condition, tier=_(TIER_NAMES[tier]), time=time)
    if result.failing.all():
        return _("No shelf life: every result is outside the limits")
    if condition:
        return _("Shelf life at {condition}: {time}").format(condition=condition, time=time)
    return _("Shelf life: {time}").format(time=time)


def _cap(result: ShelfLife) -> list[str]:
    """The sentence, if any, on why the supported shelf life is below the statistical estimate."""
    support = result.support
    if support.reason == "bound":
        return []
    if support.row is not None:
        text = _(
            "The result in row {row} is outside the limits, so the shelf life stops at the "
            "time point before it."
        )
        return [text.format(row=result.study.row_numbers(np.array([support.row]))[0])]
    text = _("The limit on extrapolation decides. The shortest record ends at {last}.")
    return [text.format(last=time_text(result, result.last_times.min()))]


def bound_name(document: Document) -> str:
    """The kind of confidence bound that the limits call for, with its level."""
    both = len(limits_of(document).given) == 2
    bound = (
        _("two-sided {level} confidence bound") if both else _("one-sided {level} confidence bound")
    )
    return bound.format(level=level_text(document.level))


def _estimate(result: ShelfLife) -> str:
    """The sentence on where the confidence bound meets a limit, and for which batch."""
    line = result.limiting
    if math.isinf(line.shelf_life):
        return _("No confidence bound ever meets a limit.")
    if not line.shelf_life and line.name:
        text = _("The {bound} of batch “{name}” is outside the limit of {limit} from the start.")
    elif not line.shelf_life:
        text = _("The {bound} is outside the limit of {limit} from the start.")
    elif line.name:
        text = _("Batch “{name}” is the first whose {bound} reaches {limit}, at {time}.")
    else:
        text = _("The {bound} reaches {limit} at {time}.")
    return text.format(
        name=line.name,
        bound=bound_name(result.document),
        limit=format_in_full(line.limit),
        time=time_text(result, line.shelf_life),
    )


def reasons(result: ShelfLife) -> list[str]:
    """Sentences on what decides the shelf life: the confidence bound, or what cuts it short. The
    limit on extrapolation is stated only where the estimate lies beyond the results."""
    rule = [rule_text(result.extrapolation)] if result.needs_extrapolation else []
    rule += change_reasons(result.extrapolation)
    if cap := _cap(result):
        return [*cap, *rule, _estimate(result)]
    return [_estimate(result), *rule]


def _rows(result: ShelfLife, ids: Ints) -> str:
    """The end of a sentence that names these rows, such as “rows 4, 7.”"""
    text = ngettext("row {rows}.", "rows {rows}.", len(ids))
    return text.format(rows=row_list(result.study.row_numbers(ids)))


def _unused_notes(result: ShelfLife) -> Iterator[str]:
    """Notes that list each row of the chosen condition that was not fitted, and why."""
    study, table = result.study, result.study.table
    ids = study.unused
    by_choice = table.left_out.holds(ids)
    texts = study.response.labels(ids)
    below = np.array([is_below_limit(text) for text in texts], bool) & ~by_choice
    blank = (texts == "") & ~by_choice
    # A row with neither time nor result is only a gap in the table.
    empty = blank & (table.column(study.time.key).labels(ids) == "")
    for which, text in (
        (by_choice, _("Left out by choice, or as a total: {rows}")),
        (below, _("Left out as below a limit: {rows}")),
        (blank & ~empty, _("Left out for having no result: {rows}")),
        (~(by_choice | below | blank), _("Left out for a missing or unusable value: {rows}")),
    ):
        if which.any():
            yield text.format(rows=_rows(result, ids[which]))
    if (batch := batch_key(result.document)) is not None:
        used = set(map(label_key, result.batches)) | {""}
        labels = dict.fromkeys(table.column(batch).labels(ids).tolist())
        if gone := [label for label in labels if label_key(label) not in used]:
            text = _("Batch {names} has no usable result, so this answer does not cover it.")
            yield text.format(names=quoted(gone))


def study_notes(result: ShelfLife) -> list[str]:
    """The `usage_notes`, after a note that no storage condition is named, unless they imply it."""
    is_implied = result.is_extrapolated and result.extrapolation.storage is None
    needs_note = not (result.study.condition.name or is_implied)
    return [_("The table names no storage condition.")] * needs_note + usage_notes(result)


def usage_notes(result: ShelfLife) -> list[str]:
    """Notes on how time-zero rows and dates were used, and on what an extrapolation assumes."""
    study, notes = result.study, []
    if len(study.shared_start):
        text = _("The starting results name no condition, and are used too: {rows}")
        notes.append(text.format(rows=_rows(result, study.shared_start)))
    if len(study.borrowed_start):
        text = _("Starting results that stand only under another condition are used too: {rows}")
        notes.append(text.format(rows=_rows(result, study.borrowed_start)))
    if study.own_clocks:
        notes.append(_("Times are dates, so each batch counts from its own first."))
    if result.is_extrapolated:
        notes += assumptions(result.extrapolation)
    return notes


def warnings(result: ShelfLife) -> list[str]:
    """Sentences on rows left out, and on whatever makes the shelf life doubtful."""
    found = [doubt.message] if (doubt := result.doubt_about_limits) else []
    found += [*_unused_notes(result), *rule_warnings(result.extrapolation)]
    if result.unit is None and result.is_extrapolated:
        found.append(
            _("The unit of time is unknown. The limit on extrapolation takes it to be months.")
        )
    if result.is_curved:
        text = _(
            "The trend is curved ({p}), so straight lines may mislead. "
            "Try a transform of y, such as its logarithm."
        )
        found.append(text.format(p=p_statement(result.curvature_p)))
    if not result.trend_is_significant:
        text = _("The trend is not significant ({p}): the answer reflects scatter, not change.")
        found.append(text.format(p=p_statement(result.limiting.slope_p)))
    if result.sparse_batches:
        text = _("Batch {names} has only two time points; a stability study needs at least three.")
        found.append(text.format(names=quoted(result.sparse_batches)))
    return found


def pooling_listing(result: ShelfLife) -> Listing:
    """The ANCOVA table of the batches' poolability; empty for a single batch."""
    title = _("Can the batches be pooled?")
    if len(result.batches) < 2:
        return Listing(title)
    decision = {
        "separate_lines": _("The slopes differ (p < 0.25), so each batch has its own line."),
        "common_slope": _(
            "The slopes agree but the intercepts differ (p < 0.25), so the lines are parallel."
        ),
        "common_line": _("Slopes and intercepts agree (p ≥ 0.25), so one line serves {names}."),
    }[result.model].format(names=quoted(result.batches))
    one, parallel = result.fits["common_line"], result.fits["common_slope"]
    separate, between = result.fits["separate_lines"], len(result.batches) - 1
    intercepts = None if result.model == "separate_lines" else parallel.test_against(one)
    rows = [
        source_row(_("Time"), max(result.total_squares - one.sse, 0), 1),
        source_row(_("Intercepts"), max(one.sse - parallel.sse, 0), between, intercepts),
        source_row(
            _("Slopes"),
            max(parallel.sse - separate.sse, 0),
            between,
            separate.test_against(parallel),
        ),
        source_row(_("Residual"), separate.sse, separate.dof),
        source_row(_("Total"), result.total_squares, one.dof + 1),
    ]
    tips = (
        _("What one line for all batches explains"),
        _("F test against the mean square of parallel lines; made only if the slopes agree"),
        _("F test against the mean square of separate lines"),
        _("What a line for each batch leaves unexplained"),
        "",
    )
    method = _("The intercepts are tested against Slopes and Residual together.")
    notes = (decision, method) if intercepts else (decision,)
    return Listing(title, ("", _("df"), "SS", "MS", "F", "p"), rows, notes, tips)


def batches_listing(result: ShelfLife) -> Listing:
    def row(place: int) -> Row:
        line, show = result.lines[place], result.time.show
        return (
            TextCell.verbatim(line.name or _("All rows")),
            format_number(result.band(line.line, np.zeros(1))[0].item()),
            format_number(line.line.slope),
            show(line.line_crossing),
            show(line.shelf_life),
        )

    header = _("Batch"), _("Start"), _("Slope"), _("Line crosses"), _("Bound crosses")
    y = shown_label(result.study.table, result.study.reader.response)
    scale = _("Slopes are on the scale of {name}.").format(name=y)
    notes = (scale,) if result.response.transformed else ()
    return Listing(_("Lines"), header, LazyRows(len(result.lines), row), notes)


def shelf_life_listings(result: ShelfLife) -> list[Listing]:
    verdict = Listing(
        headline(result), notes=(*reasons(result), *warnings(result), *study_notes(result))
    )
    return [
        listing
        for listing in (verdict, pooling_listing(result), batches_listing(result))
        if listing
    ]
