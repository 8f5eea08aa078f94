"""Select the rows and values of a stability study, asking about whatever is ambiguous."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from model.document.document import Document
from model.document.rows import RowReader, RowValues
from model.document.spec import ModelSpec
from model.document.terms import Term
from model.meaning import storage
from model.meaning.questions import Unsettled
from model.meaning.times import as_times, time_unit
from model.parsing.times import unit_called
from model.refusal import Refusal
from model.stability.checks import Checks
from model.stability.columns import batch_key, prepared, time_key, without_limit_rows
from model.stability.settings import StabilitySettings
from model.stability.starts import with_borrowed_start, with_shared_start
from model.support.arrays import Ints, Texts
from model.support.i18n import _
from model.table import Column, Table
from model.table.text_rule import TextRule


@dataclass(frozen=True, eq=False)
class Study:
    """The data for one shelf life, in table order. Held-out rows count like any other."""

    document: Document
    table: Table
    """The document's table, with times parsed and shared time-zero rows admitted by its filters."""
    time: Column
    reader: RowReader
    rows: RowValues
    """The rows that are fitted, with their times in the study's unit."""
    batch_labels: Texts
    chosen: Ints
    """The ids of the rows that pass the filters, whether or not they are fitted."""
    shared_start: Ints
    """The ids of time-zero rows that name no condition, and so belong to every condition."""
    borrowed_start: Ints
    """The ids of time-zero rows taken from another condition, for batches with none at this one."""
    own_clocks: bool
    """Whether times are dates, and each batch's times count from that batch's first date."""
    condition_in_table: storage.Condition

    @property
    def names_condition(self) -> bool:
        """Whether the table itself names the storage condition."""
        return bool(self.condition_in_table.name)

    @property
    def condition(self) -> storage.Condition:
        if self.names_condition:
            return self.condition_in_table
        return storage.condition_named(StabilitySettings.of(self.document).stored_at, whole=True)

    @property
    def response(self) -> Column:
        return self.table.column(self.reader.response.columns[0])

    @property
    def unused(self) -> Ints:
        """The ids of the rows that pass the filters but are not fitted."""
        return self.chosen[~np.isin(self.chosen, self.rows.ids)]

    def row_numbers(self, ids: Ints) -> Ints:
        return self.table.order.positions(ids) + 1


def study_of(document: Document) -> Study:
    """The document's study. Raises `Unsettled` with the first open question, if there is one."""
    document = prepared(document)
    batch, y = batch_key(document), document.spec.y
    key = time_key(document)
    if y is None or key is None or batch in y.columns:
        raise Refusal(_("Time and response need a column of numbers each, apart from the batch."))
    table, shared_start = with_shared_start(as_times(document.table, key), key)
    table, borrowed_start = with_borrowed_start(table, key, y.columns[0], batch)
    reader = RowReader(table, ModelSpec(y, (Term.of(key),)))
    chosen = without_limit_rows(table, key, table.order.ids[~table.filtered_out(table.order.ids)])
    checks = Checks(document, table, table.column(key), chosen[~table.left_out.holds(chosen)])
    if question := next(checks.questions(), None):
        raise Unsettled(question)
    rows = reader.read(chosen)
    rows = rows.where(rows.usable)
    labels = checks.batches(rows.ids)
    time, times = table.column(key), rows.values[key]
    written, wanted = unit_called(time.unit), time.rule.time_unit
    if written and wanted:
        times = times * written.convert(1, wanted)
    own_clocks = False
    if time.origin is not None and len(times):
        numbers = np.unique(labels, return_inverse=True)[1]
        starts = np.full(numbers.max() + 1, np.inf)
        np.minimum.at(starts, numbers, times)
        if own_clocks := bool(starts.any()):
            times, time = times - starts[numbers], replace(time, origin=None)
            time = replace(time, rule=TextRule(time_unit=time_unit(table, table.column(key))))
    values = {**rows.values, key: times} | ({} if batch is None else {batch: labels})
    rows = rows._replace(values=values)
    return Study(
        document,
        table,
        time,
        reader,
        rows,
        labels,
        chosen,
        shared_start,
        borrowed_start,
        own_clocks,
        checks.condition,
    )
