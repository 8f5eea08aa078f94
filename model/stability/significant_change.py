"""Looks for significant change, as ICH Q1A defines it, at a study's other storage conditions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from model.document.response import Response
from model.document.rows import RowReader
from model.document.spec import ModelSpec
from model.document.terms import Term
from model.meaning import storage
from model.meaning.axes import may_be_result
from model.meaning.storage import Condition
from model.meaning.times import as_times
from model.stability.checks import may_hide_a_failure
from model.stability.columns import batch_key, condition_groups, without_limit_rows
from model.stability.settings import Limits, StabilitySettings, attributes_of
from model.stability.study import Study
from model.support.arrays import Floats, Ints, Mask, Texts
from model.support.lazy import lazy
from model.table import Column, Table
from model.table.column import label_key
from model.table.roles import Role


class Series(NamedTuple):
    """The results of one attribute at one condition."""

    condition: Condition
    attribute: Term
    source: Term
    """The column of results: the attribute itself or, if each condition has its own column, that
    condition's."""
    rows: Mask


class Change(NamedTuple):
    """The first result of one series and batch that shows significant change."""

    series: Series
    row: int
    batch: str
    time: float
    start: float | None
    """The batch's initial value, if the change is one of 5 % or more from that value; None if the
    result is out of specification."""


def _five_percent(start: float) -> float:
    """The smaller of the two ways in which labs read a 5 % change: as a share of the initial value,
    or as points of an assay."""
    return 0.05 * (100 if 100 < start <= 120 else abs(start)) * (1 - 1e-9)


def _as_if_not_pooled(column: Column) -> Column:
    """The column with its condition role back, if it holds temperatures that the user chose to
    pool. Pooling does not undo a significant change at one of the temperatures."""
    is_pooled = column.role is Role.NOTE and column.role_is_chosen and column.unit == "°C"
    return replace(column, role=Role.CONDITION) if is_pooled else column


@dataclass(frozen=True, eq=False)
class OtherConditions:
    """The results for the study's product and pack at the other storage conditions. Rows that are
    left out still count."""

    study: Study

    @lazy
    def _table(self) -> Table:
        table, time = self.study.document.table, self.study.time.key
        kept = (
            wanted
            for wanted in table.filters
            if wanted.key != time
            and table.column(wanted.key).role not in (Role.USE, Role.EXCLUDE, Role.CONDITION)
            and not storage.conditions(table.column(wanted.key), wanted.labels)
        )
        return replace(as_times(table, time), filters=tuple(kept))

    @lazy
    def _ids(self) -> Ints:
        table, ids = self._table, self._table.order.ids
        return without_limit_rows(table, self.study.time.key, ids[~table.filtered_out(ids)])

    @lazy
    def _times(self) -> Floats:
        return self._table.column(self.study.time.key).numbers(self._ids)

    @lazy
    def _batches(self) -> Texts:
        if (key := batch_key(self.study.document)) is None:
            return np.full(len(self._ids), "", object)
        labels = self._table.column(key).labels(self._ids).tolist()
        same = storage.without_condition if storage.are_conditions(labels) else label_key
        keys = {label: same(label) for label in set(labels)}
        return np.array([keys[label] for label in labels], object)

    def _rows_by_condition(self) -> Iterator[tuple[Condition, Mask]]:
        """Each storage condition in the table and its rows, except one that the whole study is
        at."""
        study, ids, later = self.study, self._ids, self._times != 0
        parts: list[list[Condition]] = []
        for column in map(_as_if_not_pooled, self._table.columns):
            if column.key != study.time.key and column.origin is None:
                groups = condition_groups(column, ids, ~later)
                named = {
                    label: storage.condition_of(column, group)
                    for group in groups
                    for label in group
                }
                if named:
                    parts.append([named.get(text, Condition()) for text in column.labels(ids)])
        places = defaultdict[tuple[Condition, ...], list[int]](list)
        for place, key in enumerate(zip(*parts, strict=True)):
            places[key].append(place)
        own = np.isin(ids, study.rows.ids[study.rows.values[study.time.key] != 0])
        for key, found in places.items():
            rows = np.isin(np.arange(len(ids)), found)
            if (condition := Condition.joined(key)).name and not rows[own].all():
                yield condition, rows

    def _in_sibling_columns(self, attribute: Term) -> Iterator[Series]:
        """The series in columns that hold the same attribute at other conditions, such as “Assay 40
        °C” beside “Assay 25 °C”."""
        own = self._table.column(attribute.columns[0])
        for column in self._table.columns if storage.condition_in(own.name) else ():
            condition = storage.condition_in_heading(column)
            alike = storage.without_condition(column.name) == storage.without_condition(own.name)
            if alike and may_be_result(column) and condition != self.study.condition:
                yield Series(
                    condition, attribute, Term.of(column.key), np.full(len(self._ids), True)
                )

    @lazy
    def series(self) -> list[Series]:
        """Each attribute at each condition, where it has a result after time zero."""
        attributes = attributes_of(self.study.document)
        found = [Series(c, y, y, rows) for c, rows in self._rows_by_condition() for y in attributes]
        found += [twin for y in attributes for twin in self._in_sibling_columns(y)]
        return [s for s in found if (s.rows & (self._times != 0) & (self._texts(s) != "")).any()]

    def _texts(self, series: Series) -> Texts:
        return self._table.column(series.source.columns[0]).labels(self._ids)

    def _results(self, series: Series) -> Floats:
        """The series' results in the units of the limits, so without any transform."""
        reader = RowReader(self._table, ModelSpec(series.source, (Term.of(self.study.time.key),)))
        if (key := Response.of(reader.response).column) is None:
            return reader.read(self._ids).y
        return self._table.column(key).numbers(self._ids)

    @lazy
    def _kept(self) -> Mask:
        return ~self._table.left_out.holds(self._ids)

    def _start(self, series: Series, results: Floats, batch: str) -> float:
        """The batch's initial value: the mean of its earliest results. Rows that are not left out
        are preferred, and then rows at the series' condition."""
        rows = (self._batches == batch) & np.isfinite(results) & np.isfinite(self._times)
        rows &= self._times == self._times[rows].min(initial=np.inf)
        for preferred in self._kept, series.rows:
            rows = rows & preferred if (rows & preferred).any() else rows
        return float(results[rows].mean()) if rows.any() else np.nan

    def changes(self, series: Series) -> Iterator[Change]:
        """The first significant change of each batch in the series."""
        limits = StabilitySettings.of(self.study.document).limits.get(series.attribute, Limits())
        results, texts = self._results(series), self._texts(series)
        later, failing = series.rows & (self._times != 0), limits.exclude(results)
        unread = np.flatnonzero(later & np.isnan(results))
        failing[unread] = [may_hide_a_failure(text, limits) for text in texts[unread]]
        for batch in dict.fromkeys(self._batches[later].tolist()):
            start = np.nan if limits.lower is None else self._start(series, results, batch)
            moved = np.abs(results - start) >= (_five_percent(start) or np.inf)
            places = np.flatnonzero(later & (self._batches == batch) & (failing | moved))
            if len(places):
                first = places[np.argmin(self._times[places])]
                row, time = int(self._ids[first]), float(self._times[first])
                yield Change(series, row, batch, time, None if failing[first] else start)

    def follows_up(self, series: Series, change: Change) -> bool:
        """Whether the series has a result for the changed batch and attribute, at or after the time
        of the change."""
        rows = series.rows & self._kept & (self._batches == change.batch)
        rows &= np.isfinite(self._results(series)) & (self._times >= change.time)
        return series.attribute == change.series.attribute and bool(rows.any())
