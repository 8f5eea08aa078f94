"""Proposes which columns are y and x, once the columns have their roles."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from model.meaning.evidence import Evidence, rank_correlation
from model.meaning.families import paired_x, side_by_side
from model.meaning.plates import names_plate_reading, well_column
from model.meaning.proposal import names_concentration
from model.meaning.vocabulary import is_just, says
from model.table import Column, Table
from model.table.roles import Role

_MEASURED = Role.NONE, Role.TIME, Role.MEAN
_SIGNALS = "signal_ratio", "signal_area", "signal_absorbance", "signal_other", "signal_height"
"""The vocabulary's concepts for an instrument's signal, with the likeliest y first."""
_LEAST_CORRELATION = 0.7
_MOST_GROUPS = 24


class Axes(NamedTuple):
    y: Column | None
    x: Column | None
    is_toss_up: bool = False
    """Whether other columns would serve as well, so that the proposal is only arbitrary."""


def may_be_result(column: Column) -> bool:
    """Whether the column holds measurements that could be the y of a stability study."""
    return column.holds_numbers and column.origin is None and column.role in (Role.NONE, Role.MEAN)


def study_time(table: Table) -> Column | None:
    """The column of time points, if the table follows batches through time; otherwise None."""
    if not any(column.role is Role.BATCH for column in table.columns):
        return None
    times = (column for column in table.columns if column.role is Role.TIME)
    return next((c for c in times if not Evidence(table, c).holds_calendar_years), None)


def holds_batch_dates(column: Column) -> bool:
    """Whether the column holds batches' dates of manufacture or expiry, and not dates of tests."""
    return column.origin is not None and says(column.name, "batch_date")


def _signal_and_concentration(columns: Sequence[Evidence]) -> tuple[Evidence, Evidence] | None:
    """A calibration's y and x: a signal that correlates with a concentration. Of several such
    signals of one kind the last is taken, or their mean if that is the next column."""
    x = next((each for each in columns if names_concentration(each.name)), None)
    if x is None:
        return None
    known = np.where(x.top > 0, x.top, np.nan)  # Unknowns are often given a concentration of 0.
    others = [each for each in columns[::-1] if each is not x and not says(each.name, "not_signal")]
    for y in (each for signal in _SIGNALS for each in others if says(each.name, signal)):
        if rank_correlation(known, y.top) > _LEAST_CORRELATION:
            following = columns[columns.index(y) + 1 :][:1]
            return next((each for each in following if each.column.role is Role.MEAN), y), x
    return None


def _plate_axes(columns: Sequence[Evidence]) -> Axes | None:
    """A plate's first reading, against its concentrations."""
    x = next((each.column for each in columns if names_concentration(each.name)), None)
    readings = [each.column for each in columns if names_plate_reading(each.name)]
    return Axes(readings[0], x, len(readings) > 1) if readings and x else None


def _is_set_beforehand(each: Evidence) -> bool:
    """Whether the column's values were set by design, like doses, and not observed."""
    column = each.column
    if column.origin is not None or each.is_balanced:
        return True
    if each.repeats and (
        names_concentration(each.name) or (column.role is Role.TIME and each.counts_up)
    ):
        return each.value_count <= len(each.top) / 3
    if column.role is not Role.TIME or not len(each.distinct):
        return False
    return (
        column.rule.times or each.rises_evenly or each.distinct[0] == 0 or each.holds_calendar_years
    )


def _rank(each: Evidence) -> int:
    """How badly the column suits an axis: from 0 for a measurement to 4 for an identifier."""
    if each.column.role is Role.IDENTIFIER:
        return 4
    if each.column.role not in _MEASURED:
        return 3
    return 2 if each.is_constant else int(each.is_code and each.column.role is Role.NONE)


def _named(columns: Sequence[Evidence], concept: str) -> Evidence | None:
    return next((each for each in columns if is_just(each.name, concept)), None)


def _likeliest_y(columns: Sequence[Evidence]) -> Evidence | None:
    """The last measurement. A code, such as pass/fail, competes only if it has a single rival."""
    undated = [each for each in columns[::-1] if each.column.origin is None and _rank(each) < 4]
    serious = sum(_rank(each) < 2 for each in columns)

    def claim(each: Evidence) -> tuple[bool, int, bool]:
        rank = 0 if len(columns) == 2 and _rank(each) == 2 else _rank(each)
        rank = 0 if rank == 1 and serious == 2 and not each.is_balanced else rank
        return each.column.rule.times, rank, _is_set_beforehand(each)

    return min(undated, key=claim, default=None)


def _likeliest_groups(table: Table, taken: Collection[int | None]) -> Column | None:
    texts = (c for c in table.columns if c.is_text and c.key not in taken)
    usable = (Evidence(table, c) for c in texts if c.role not in (Role.IDENTIFIER, Role.NOTE))
    return next((e.column for e in usable if e.repeats and 1 < e.value_count <= _MOST_GROUPS), None)


def propose_axes(table: Table, y: Column | None = None, taken: Collection[int | None] = ()) -> Axes:
    """Propose x, and y too unless it is given. The columns whose keys are `taken` are not free."""
    free = [c for c in table.columns if c.holds_numbers and (c.key not in taken or c is y)]
    columns = [Evidence(table, column) for column in free]
    measured = [each for each in columns if _rank(each) < 2]
    time = study_time(table)
    results = [each.column for each in measured if may_be_result(each.column)]
    if time in free and time is not y and (y or results):
        return Axes(y or results[-1], time)

    if y is None and well_column(table) and (plate := _plate_axes(measured)):
        return plate

    standards = _signal_and_concentration(measured) if len(columns) > 2 else None
    named_y = _named(measured, "response") or _named(measured[-1:], "last_response")
    named_y = named_y or (standards and standards[0])
    if not named_y and well_column(table):  # Its concentrations are yet to come, or have no name.
        named_y = next((each for each in measured if names_plate_reading(each.name)), None)
    chosen = next((each for each in columns if each.column is y), None)
    if y is None and (chosen := named_y or _likeliest_y(columns)):
        y = chosen.column
    others = [each for each in columns if each is not chosen]
    named_x = standards[1] if standards and standards[1] is not chosen else None
    named_x = named_x or _named([each for each in measured if each is not chosen], "predictor")
    x = named_x or min(others, key=_rank, default=None)
    if (x is None or _rank(x) == 4) and (groups := _likeliest_groups(table, taken)):
        return Axes(y, groups)
    if x is None or y is None:
        return Axes(y, x.column if x else None)
    family = side_by_side(table, [x.column.key])
    rivals = [e for e in measured if e not in (chosen, x) and e.column not in family]
    is_toss_up = bool(rivals) and not (named_x and named_y) and y.role is not Role.MEAN
    # A concentration against a signal is more often a calibration written the other way round.
    is_toss_up |= names_concentration(y.name) and says(x.name, *_SIGNALS)
    return Axes(y, paired_x(table, y, x.column), is_toss_up)
