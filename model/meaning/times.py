"""Which columns hold time points, and in what unit."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from model.meaning.evidence import texts
from model.meaning.vocabulary import says
from model.parsing.cell import clean
from model.parsing.times import TimeUnit, is_start, read_time, unit_called
from model.table import Column, Table


def is_time_name(name: str) -> bool:
    """Whether a column's name has a word for time points. A unit alone is not enough."""
    return says(name, "time") and (says(name, "storage_time") or not says(name, "not_time"))


def unit_in_name(name: str) -> TimeUnit | None:
    """The time unit in a name such as Months, Time (wk), time_days or Tháng. A lone letter counts
    only after “time”."""
    words = re.findall(r"[^\W\d_]+", clean(name).casefold())
    clear = is_time_name(name)
    return next(filter(None, (unit_called(w) for w in words if len(w) > 1 or clear)), None)


def names_time(name: str) -> bool:
    """Whether a column's name has a word for time, or a time unit."""
    return is_time_name(name) or unit_in_name(name) is not None


def split_time(name: str) -> tuple[str, str] | None:
    """Split a name such as “Assay (3 months)” into its time point and its other words, or None."""
    words = re.findall(r"[^\s_()]+", name)
    for size in 3, 2, 1:
        for first in range(len(words) - size + 1):
            text = " ".join(words[first : first + size])
            time = read_time(text)
            if time and (time.unit or is_start(text) or size == len(words) or text[0] in "Tt"):
                return text, " ".join(words[:first] + words[first + size :]).casefold()
    return None


def time_points(names: Sequence[str]) -> list[str]:
    """The time point in each column name; empty unless the names differ in nothing else.

    Bare numbers count only if one of them is zero, since they could also be lots or years.
    """
    found = [parts for parts in map(split_time, names) if parts]
    if len(found) < len(names) or len({rest for _time, rest in found}) != 1:
        return []
    labels = [label for label, _rest in found]
    times = [*filter(None, map(read_time, labels))]
    counted = [time.amount for time in times] == list(range(1, len(times) + 1))
    if counted and all(re.fullmatch(r"\w ?\d+", label) for label in labels):  # y1, y2, y3
        return []
    return labels if any(time.unit or not time.amount for time in times) else []


def has_time_labels(table: Table, column: Column) -> bool:
    """Whether the column's texts are time points, such as Initial, 3M and 1Y.

    T1 may be a treatment and 3M a molarity, so the column also needs a name for time, a unit in
    words, or a starting point such as Initial.
    """
    written = texts(table, column)
    if not any(map(read_time, written[:50])):
        return False
    times = [time for time in map(read_time, written) if time]
    if 4 * len(times) < 3 * len(written):
        return False
    worded = any(re.search(r"[^\W\d]{3}", text) and read_time(text) for text in written)
    starts = any(map(is_start, written)) or (0, None) in times
    varied = len(set(times)) + column.current.counts()[0] > 1
    return varied and (names_time(column.name) or worded or starts)


def states_its_unit(column: Column) -> bool:
    """Whether the user need not be asked for the unit of a column of times."""
    return column.origin is not None or unit_in_name(column.name) is not None


def time_unit(table: Table, column: Column) -> TimeUnit | None:
    """The unit of a time column's bare numbers: as the user chose, or else as the file or the
    column's name gives it, or else the commonest in its cells."""
    if column.origin is not None:
        return TimeUnit.DAYS
    known = column.rule.time_unit or unit_called(column.unit) or unit_in_name(column.name)
    if known:
        return known
    written = Counter(t.unit for t in map(read_time, texts(table, column)) if t and t.unit)
    return next((unit for unit, _count in written.most_common(1)), None)


def as_times(table: Table, key: int, unit: TimeUnit | None = None) -> Table:
    """The table with time labels such as Initial, T3 and 1Y read as numbers in column `key`."""
    column = table.column(key)
    if column.origin is not None:
        return table
    rule = replace(column.rule, times=True, time_unit=unit or time_unit(table, column))
    return table if rule == column.rule else table.with_columns([replace(column, rule=rule)])
