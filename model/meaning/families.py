"""Finds families: columns side by side that hold one quantity, as in a table in wide format.

A family's columns are replicates, batches, storage conditions or time points.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from enum import Enum, auto
from itertools import takewhile

import numpy as np

from model.meaning import storage
from model.meaning.evidence import top_rows
from model.meaning.labels import are_batch_labels, names_one_batch
from model.meaning.times import split_time, time_points
from model.meaning.vocabulary import is_just, plain
from model.parsing.times import read_time
from model.support.lazy import lazy_pattern
from model.table import Column, Table
from model.table.roles import Role

_NUMBERING = lazy_pattern(r"\b(?:\d+|[a-h]|i{2,3}|iv)\b")
_PIECE = lazy_pattern(r"\([^()]*\)|\[[^\[\]]*\]|[^\W\d_]+|\d+(?:[.,]\d+)?|.")
_SEPARATORS = " -–#.,:/"
_DESCRIBING = Role.ERROR, Role.LIMIT, Role.MEAN
MEASURE_NOTHING = Role.IDENTIFIER, Role.NOTE, Role.BATCH, Role.SAMPLE_NAME


def _stem(name: str) -> str:
    """The name without its numbering: Area 1, Area_B and Area (2) all give “area”."""
    return " ".join(re.sub(rf"{_NUMBERING.pattern}|[^\w\s]", " ", plain(name)).split())


def without_replicate(name: str) -> str:
    """The name of the series that a replicate belongs to: Cpd A, for Cpd A 2 or Cpd A rep 2."""
    match = re.fullmatch(r"(.*?)[ _#(:-]*(?<![\d.,])\d\d?\)?", name)
    if not match:
        return name
    head, _gap, last = match[1].replace("_", " ").rpartition(" ")
    return head.strip(_SEPARATORS) if is_just(last.lstrip("("), "replicate") else match[1]


def series_of_replicates(names: Sequence[str]) -> list[str]:
    """The series of each column name, if the names are replicates of several series; else empty."""
    series = [without_replicate(name) for name in names]
    several = 1 < len(set(series)) < len(names) and all(series) and not time_points(names)
    of_study = are_batch_labels(series) or all(map(storage.condition_in, series))
    return series if several and not of_study else []


def are_compound_names(names: Sequence[str]) -> bool:
    """Whether the names are those of compounds, such as Compound A and Compound B."""
    return all(is_just(_stem(name), "compound") for name in names)


def _grouped(columns: Iterable[Column], key: Callable[[str], str]) -> list[list[Column]]:
    """The columns grouped by the `key` of their names, leaving out groups of one."""
    groups: dict[str, list[Column]] = defaultdict(list)
    for column in columns:
        groups[key(column.name)].append(column)
    return [group for group in groups.values() if len(group) > 1]


def _values(table: Table, columns: Sequence[Column]) -> np.typing.NDArray[np.float64]:
    return np.array([column.numbers(top_rows(table)) for column in columns])


def are_alike(table: Table, columns: Sequence[Column]) -> bool:
    """Whether the columns' values agree as closely as replicates or batches of one quantity do."""
    values = _values(table, columns)
    values = values[:, np.isfinite(values).sum(0) > 1]
    if values.shape[1] < 2:
        return False
    with np.errstate(all="ignore"):
        middle, gaps = np.nanmean(values, 0), np.nanstd(values, 0)
        return bool(gaps.mean() <= max(0.3 * middle.std(), 0.05 * np.abs(middle).mean()))


def _replicated_series(table: Table, columns: Sequence[Column]) -> list[Column]:
    """The columns of several sets of replicates on one scale: Control 1, Control 2, Drug 1 …"""
    sets = [group for group in _grouped(columns, without_replicate) if are_alike(table, group)]
    if len(sets) < 2 or len({column.unit for group in sets for column in group}) > 1:
        return []
    ranges = [(np.nanmin(v), np.nanmax(v)) for v in (_values(table, group) for group in sets)]
    lows, highs = zip(*ranges, strict=True)
    joined = [column for column in columns if any(column in group for group in sets)]
    one_stem = len({_stem(column.name) for column in joined}) == 1
    return joined if one_stem or (max(lows) < min(highs) and len(joined) < len(columns)) else []


def side_by_side(table: Table, xs: Collection[int] = ()) -> list[Column]:
    """The largest family of columns that evidently hold one quantity, or an empty list.

    `xs` has the keys of the predictors. A family that includes one, such as x1, x2, is passed over,
    unless its names are time points or other numbers across the top.
    """
    numeric = [c for c in table.columns if not c.is_text and c.origin is None]
    timed: dict[str, list[Column]] = defaultdict(list)
    for column in numeric:
        if parts := split_time(column.name):
            timed[parts[1]].append(column)
    measuring = {key for key in xs if table.column(key).role not in MEASURE_NOTHING}
    for family in reversed(timed.values()):
        numbered = {column.key for column in family if column.name[0].isdigit()}
        lacks_x = bool(xs) and measuring <= numbered
        if len(family) > 2 and (lacks_x or time_points([column.name for column in family])):
            return family

    def is_one_quantity(family: list[Column]) -> bool:
        names = [column.name for column in family]
        named = all(map(names_one_batch, names)) or all(map(storage.condition_in, names))
        named = named or are_compound_names(names)
        return named or are_batch_labels(names) or are_alike(table, family)

    measured = [column for column in numeric if column.role not in _DESCRIBING]
    found = [*filter(is_one_quantity, _grouped(measured, _stem))]
    found.append(_replicated_series(table, measured))
    free = (family for family in found if not any(column.key in xs for column in family))
    return max(free, key=len, default=[])


class Across(Enum):
    """What the column names of a family stand for."""

    TIME_POINTS = auto()
    CONDITIONS = auto()
    VALUES_OF_X = auto()
    REPLICATES = auto()


def what_runs_across(table: Table, family: Sequence[Column]) -> Across:
    names = [column.name for column in family]
    if time_points(names):
        return Across.TIME_POINTS
    if all(map(storage.condition_in, names)):
        return Across.CONDITIONS
    if all(map(read_time, names)) and not are_alike(table, family):
        return Across.VALUES_OF_X
    return Across.REPLICATES


def paired_columns(table: Table, series: Sequence[Column]) -> list[list[Column]]:
    """Pair each series with its own x column, as in Time 1, Area 1, Time 2, Area 2.

    There is a list for each quantity that every series has a column of, in the order of `series`.
    """
    families: dict[str | None, list[Column]] = defaultdict(list)
    stems, across = {_stem(c.name) for c in series}, time_points([c.name for c in series])
    for column in table.columns:
        if (stem := _stem(column.name)) not in stems:
            families[None if column.role is Role.TIME and not across else stem].append(column)

    def numbering(columns: Sequence[Column]) -> list[list[str]]:
        return [_NUMBERING.findall(plain(column.name)) for column in columns]

    indices = [table.columns.index(column) for column in series]
    found = []
    for family in (family for family in families.values() if len(family) > 1):
        starts = [table.columns.index(column) for column in family]
        before = (np.searchsorted(starts, indices) - 1).tolist()
        after = [index + 1 for index in before]
        if len(family) == len(series) and len(set(before)) == 1:  # Conc 1, Conc 2, Area 1, Area 2
            alike = family[0].role is Role.TIME or are_alike(table, family)
            if alike and numbering(family) == numbering(series):
                found.append(family)
        elif len(set(before)) > 1 and min(before) >= 0:
            found.append([family[index] for index in before])
        elif sorted(after) == list(range(len(family))):
            found.append([family[index] for index in after])
    return found


def paired_x(table: Table, y: Column, x: Column) -> Column:
    """The x column that is paired with `y`, if `x` is one of a set with a column for each series,
    as in Time 1, Area 1, Time 2, Area 2. Otherwise `x` itself."""
    words = set(plain(y.name).split())
    for kin in (
        [c for c in table.columns if c is y or _stem(c.name) == _stem(y.name)],
        [c for c in table.columns if c is y or _differs_in_one_word(words, c.name)],
    ):
        for own in paired_columns(table, kin) if len(kin) > 1 else ():
            if x in own:
                return own[kin.index(y)]
    return x


def _differs_in_one_word(words: set[str], name: str) -> bool:
    """Whether `name` has one word changed: “Position (m) cart” and “Position (m) ball”, but not
    “Time (s) ball”."""
    other = plain(name).split()
    return len(other) > 1 and other[0] in words and len(words.symmetric_difference(other)) == 2


def _shared(pieces: Sequence[Sequence[str]]) -> list[str]:
    alike = takewhile(lambda own: len(set(own)) == 1, zip(*pieces, strict=False))
    return [own[0] for own in alike]


def _quantity(pieces: Sequence[str]) -> str:
    """The text before a word that numbers the columns, such as Rep, or the T of T0."""
    text = "".join(
        takewhile(lambda piece: piece[0] in "([" or not is_just(piece, "counter"), pieces)
    )
    name = re.sub(r"(?:^| )\w$", "", text).strip(_SEPARATORS)
    return name if len(re.findall(r"[^\W\d]", name)) > 1 else ""


def shared_name(names: Sequence[str]) -> str:
    """The quantity in these column names: Area, for Area 1 and Area 2. Empty if there is none."""
    pieces = [_PIECE.findall(name.replace("_", " ")) for name in names]
    head = _shared(pieces)
    rests = [own[len(head) :] for own in pieces]
    tail = _shared([rest[::-1] for rest in rests])[::-1]
    differing = ["".join(rest[: len(rest) - len(tail)]) for rest in rests]
    # Replicates are counted from 1. Other numbers are codes, as in AB2301, or values of the word
    # before them, as in pH 4.5; either way that word does not name the results.
    numbers = [float(d.replace(",", ".")) for d in differing if re.fullmatch(r"\d+([.,]\d+)?", d)]
    counting = all(n.is_integer() for n in numbers) and min(numbers, default=1) <= 2
    coded = any(re.match(r"0\d|\d{3}", text) for text in differing)
    if coded or not (counting or time_points(names)):
        head = _PIECE.findall("".join(head).rstrip().rpartition(" ")[0])
    if name := _quantity(head):
        return " ".join([name, *re.findall(r"[(\[].*[)\]]$", "".join(tail))])
    return _quantity(tail) if tail[:1] == [" "] else ""


def common_words(names: Sequence[str]) -> str:
    """The words in all these names, except for batch words: Time, for Lot 1 Time and Lot 2 Time."""
    words = [name.split() for name in names]
    shared = (word for word in words[0] if all(word in others for others in words))
    return " ".join(word for word in shared if not is_just(word, "batch"))
