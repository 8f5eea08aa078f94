"""Says which of ICH Q1E's limits on extrapolation applies, and why."""

from collections.abc import Iterator

import numpy as np

from model.document.quantity import shown_label
from model.document.shaping import quoted
from model.meaning.storage import Storage
from model.stability.extrapolation import Extrapolation, Rule
from model.stability.settings import SignificantChange, attributes_of
from model.stability.significant_change import Change
from model.stability.tiers import Tier
from model.support.formatting import format_number
from model.support.i18n import N_, _

STORAGE_NAMES = {
    Storage.ROOM: N_("Room temperature"),
    Storage.REFRIGERATOR: N_("Refrigerator"),
    Storage.FREEZER: N_("Freezer"),
}
CHANGE_NAMES = {
    SignificantChange.NONE: N_("At no condition"),
    SignificantChange.ACCELERATED: N_("Accelerated only"),
    SignificantChange.INTERMEDIATE: N_("Intermediate too"),
}
TIER_NAMES = {
    Tier.LONG_TERM: N_("long-term"),
    Tier.INTERMEDIATE: N_("intermediate"),
    Tier.ACCELERATED: N_("accelerated"),
    Tier.STRESS: N_("stress test"),
    Tier.CONTROL: N_("colder control"),
}
_RULES = {
    Rule.ROOM: N_(
        "At room temperature with no significant change, ICH Q1E allows a shelf life of twice the "
        "time studied, and at most 12 months beyond it."
    ),
    Rule.ROOM_INTERMEDIATE_HOLDS: N_(
        "At room temperature, with significant change at the accelerated condition but not the "
        "intermediate, ICH Q1E allows a shelf life of 1.5 times the time studied, and at most 6 "
        "months beyond it."
    ),
    Rule.ROOM_INTERMEDIATE_CHANGES: N_(
        "After significant change at the intermediate condition, ICH Q1E allows no extrapolation."
    ),
    Rule.ROOM_NO_INTERMEDIATE: N_(
        "After significant change at the accelerated condition, ICH Q1E allows no extrapolation "
        "without intermediate results that cover the same batches and time."
    ),
    Rule.REFRIGERATOR: N_(
        "In a refrigerator with no significant change, ICH Q1E allows a shelf life of 1.5 times "
        "the time studied, and at most 6 months beyond it."
    ),
    Rule.REFRIGERATOR_CHANGES: N_(
        "In a refrigerator, after significant change at the accelerated condition, ICH Q1E allows "
        "no extrapolation."
    ),
    Rule.FREEZER: N_("In a freezer, ICH Q1E allows no extrapolation."),
    Rule.NOT_LONG_TERM: N_("Only results at the long-term condition are extrapolated."),
}


def _change_text(found: Extrapolation, change: Change) -> str:
    table, ids = found.study.table, np.array([change.row])
    if change.start is None:
        text = _("Significant change at {condition}: {name} in row {row} is not within its limits.")
    else:
        text = _(
            "Significant change at {condition}: {name} in row {row} is 5 % or more from its "
            "start of {start}."
        )
    return text.format(
        condition=change.series.condition.name,
        name=shown_label(table, change.series.source),
        row=found.study.row_numbers(ids)[0],
        start=format_number(change.start or 0),
    )


def rule_text(found: Extrapolation) -> str:
    return _(_RULES[found.rule])


def change_reasons(found: Extrapolation) -> Iterator[str]:
    """The sentence, if any, on the significant change that was or was not found in the table."""
    if found.rule in (Rule.FREEZER, Rule.NOT_LONG_TERM) or found.settings.significant_change:
        return
    if found.changes:
        yield _change_text(found, found.changes[0])
    elif found.accelerated:
        names = dict.fromkeys(s.condition.name for s in found.intermediate + found.accelerated)
        yield _("No significant change was found at {names}.").format(names=quoted([*names]))


def assumptions(found: Extrapolation) -> Iterator[str]:
    """Sentences on what an extrapolated shelf life assumes without evidence from the table."""
    if found.storage is None:
        yield _("The storage is not stated, so room temperature is assumed.")
    if not (found.accelerated or found.settings.significant_change):
        yield _("The table has no accelerated results, so no significant change is assumed.")
    document = found.study.document
    judged = [y.columns for y in attributes_of(document)]
    aside = [
        key for keys, _limits in found.settings.limits.entries if keys not in judged for key in keys
    ]
    if aside:
        names = quoted([document.table.column(key).name for key in aside])
        yield _("Not judged, though limits were given: {names}.").format(names=names)


def rule_warnings(found: Extrapolation) -> Iterator[str]:
    settings, left_out = found.settings, found.study.table.left_out
    if found.tier is not Tier.LONG_TERM:
        yield _(
            "This is not the long-term condition. The time holds only here, and is no shelf life."
        )
        return
    if settings.storage and settings.storage is not found.storage:
        text = _("The storage is given as “{storage}”, but these results are from colder storage.")
        yield text.format(storage=_(STORAGE_NAMES[settings.storage]))
    if declared := settings.significant_change:
        text = _("Significant change is declared as “{change}”, which overrides the table.")
        shown = [_change_text(found, change) for change in found.changes[:1]]
        yield " ".join([text.format(change=_(CHANGE_NAMES[declared])), *shown])
    elif left_out.holds(np.array([change.row for change in found.changes], np.intp)).any():
        yield _(
            "A result that is left out still counts as significant change. If it is invalid, "
            "declare the significant change yourself."
        )
