"""Finds the rows that the table itself keeps out of a fit: by sample type, Use or Exclude."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from model.document.spec import ModelSpec
from model.meaning.evidence import top_rows
from model.meaning.labels import (
    SampleKind,
    kind_in,
    labels_in_use,
    may_be_nominal,
    numbered_series,
    sample_kind,
)
from model.support.arrays import Ints, Mask, Rows, Texts
from model.table import Column, Table
from model.table.roles import Role

NOT_FITTED = SampleKind.QC, SampleKind.BLANK, SampleKind.UNKNOWN


class _Tally(NamedTuple):
    counts: Counter[SampleKind | None]
    unclear: Ints
    """The ids of the rows whose label is of no known kind."""


_TALLIES: WeakKeyDictionary[Column, _Tally] = WeakKeyDictionary()


def by_label(
    column: Column, rows: Rows, meaning: Callable[[str], Any], dtype: type
) -> NDArray[Any]:
    """The `meaning` of each row's label, worked out once for each distinct label."""
    labels = column.labels(rows).tolist()
    meanings = {label: meaning(label) for label in set(labels)}
    return np.fromiter(map(meanings.__getitem__, labels), dtype, len(labels))


class RowMarks:
    """The sample-type, Use and Exclude columns, and the rows that they keep out of a fit.

    A column is ignored if the model uses it, or if its filter keeps only rows that it would keep
    out, as Type = QC does.
    """

    def __init__(self, table: Table, spec: ModelSpec) -> None:
        marking = Role.SAMPLE_TYPE, Role.USE, Role.EXCLUDE
        columns = [c for c in table.columns if c.role in marking and c.key not in spec.columns]
        for wanted in table.filters:
            column = table.column(wanted.key)
            if column in columns and all(_bars(column, label) for label in wanted.labels):
                columns.remove(column)
        self.columns, self._table, self._id_count = columns, table, table.id_count
        types = (column for column in columns if column.role is Role.SAMPLE_TYPE)
        self.types = max(types, key=lambda column: column.role_is_chosen, default=None)
        self._x = next((c for c in map(table.column, spec.predictors) if not c.is_text), None)
        self._names = next((c for c in table.columns if c.role is Role.SAMPLE_NAME), None)

    def _barred(self, rows: Rows, columns: list[Column]) -> Mask:
        barred = np.zeros(rows.stop - rows.start if isinstance(rows, slice) else len(rows), bool)
        for column in columns:
            barred |= by_label(column, rows, partial(_bars, column), bool)
        return barred

    def _tally(self, types: Column) -> _Tally:
        """The count of each kind of sample. It is cached by column, so a drag does not recount."""
        if types not in _TALLIES:
            kinds = by_label(types, slice(0, self._id_count), partial(kind_in, types), object)
            named = types.labels(unclear := np.flatnonzero(~kinds.astype(bool))) != ""
            _TALLIES[types] = _Tally(Counter(kinds.tolist()), unclear[named])
        return _TALLIES[types]

    @property
    def has_qcs(self) -> bool:
        return self.types is not None and self._tally(self.types).counts[SampleKind.QC] > 0

    @property
    def other_sample_count(self) -> int:
        if self.types is None:
            return 0
        counts, unclear = self._tally(self.types)
        named = int(np.isnan(self._x.numbers(unclear)).sum()) if self._x else 0
        return sum(counts[kind] for kind in NOT_FITTED) + named

    def qcs(self, rows: Rows) -> Mask:
        types = self.types
        assert types is not None
        return by_label(types, rows, lambda label: kind_in(types, label) is SampleKind.QC, bool)

    def other_samples(self, rows: Rows) -> Mask:
        """A mask of the QCs, blanks and unknowns. A label of no known kind, such as Serum 2, marks
        an unknown if its row has no x. With an x, the row stays and the user is asked."""
        if (types := self.types) is None:
            return self._barred(rows, [])
        others = self._barred(rows, [types])
        if self._x is not None and (no_x := np.isnan(self._x.numbers(rows))).any():
            named = by_label(types, rows, lambda own: own and not kind_in(types, own), bool)
            others |= no_x & named
        return others

    def names(self, ids: Ints) -> Texts:
        """What these rows, which have no number for x, are called: by the text in place of x, or
        else in the column of sample names."""
        assert self._x is not None
        texts = self._x.labels(ids)
        return np.where(texts == "", self._names.labels(ids), texts) if self._names else texts

    def among_standards(self, ids: Ints) -> Mask:
        """Which of these rows without an x seem to be missing from the series of standards, in a
        table without sample types. Such a row is numbered as the standards are (S5 beside S4), or
        stands alone between two of them with no name, or with one such as S6."""
        if (x := self._x) is None or self.types:
            return np.zeros(len(ids), bool)
        top = top_rows(self._table)
        levels = x.numbers(top)
        standards = self._names.labels(top[levels > 0]) if self._names else ()
        stems = set(map(numbered_series, standards)) - {""}
        names = self.names(ids)
        series = {name: numbered_series(name) for name in set(names.tolist())}
        before, after = (x.numbers(np.clip(ids + step, 0, self._id_count - 1)) for step in (-1, 1))
        # A step across the whole range starts the series again, as in stacked replicates.
        between: Mask = abs(after - before) < np.ptp(levels[np.isfinite(levels)].tolist() or [0])
        between &= np.isin(names, ["", *(name for name in series if series[name] == "s")])
        return between | np.isin(names, [name for name in series if series[name] in stems])

    def lack_nominal(self, ids: Ints) -> Mask:
        """A mask of the rows that seem to be standards, but have no number for x. A row's sample
        type decides; without one, its name, its place or the text in its x cell does."""
        lacking = np.zeros(len(ids), bool)
        if self._x is None or not len(places := np.flatnonzero(np.isnan(self._x.numbers(ids)))):
            return lacking
        if self.types:
            kinds = by_label(self.types, ids[places], partial(kind_in, self.types), object)
            lacking[places] = kinds == SampleKind.STANDARD
            places = places[~kinds.astype(bool)]
        lacking[places] = by_label(self._x, ids[places], may_be_nominal, bool)
        lacking[places] |= self.among_standards(ids[places])
        if self._names:
            named = by_label(self._names, ids[places], sample_kind, object)
            lacking[places] |= named == SampleKind.STANDARD
        return lacking

    def unread_standards(self, ids: Ints) -> Mask:
        """The rows that `lack_nominal`, except those that the user has declared to be unknowns."""
        return self.lack_nominal(ids) & ~self.declared_unknowns(ids)

    def declared_unknowns(self, ids: Ints) -> Mask:
        """A mask of the rows without an x whose `names` the user has declared to be unknowns."""
        others = (column for column in self._table.columns if column.role is not Role.SAMPLE_TYPE)
        declared = [label for column in others for label, _kind in column.sample_kinds]
        if self._x is None or not declared:
            return np.zeros(len(ids), bool)
        found: Mask = np.isnan(self._x.numbers(ids))
        found[found] = np.isin(self.names(ids[found]), declared)
        return found

    def unused(self, rows: Rows) -> Mask:
        """A mask of the rows marked Use = No or Exclude = Yes."""
        return self._barred(rows, [c for c in self.columns if c.role is not Role.SAMPLE_TYPE])


def _bars(column: Column, label: str) -> bool:
    if column.role is Role.SAMPLE_TYPE:
        return kind_in(column, label) in NOT_FITTED
    return not labels_in_use(column, [label])
