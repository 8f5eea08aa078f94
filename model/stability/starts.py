"""Time-zero results, which are measured once for a batch and apply to all its conditions."""

from dataclasses import replace

import numpy as np

from model.meaning import storage
from model.stability.columns import start_labels
from model.support.arrays import Ints
from model.table import Table
from model.table.column import label_key


def with_shared_start(table: Table, time: int) -> tuple[Table, Ints]:
    """Widen the table's filters to admit time-zero rows that name no storage condition. Returns the
    table and those rows' ids."""
    ids = table.order.ids
    if not table.filters:
        return table, ids[:0]
    at_start, before = table.column(time).numbers(ids) == 0, table.filtered_out(ids)
    if not (at_start & ~before).any():
        for wanted in table.filters:
            column = table.column(wanted.key)
            if storage.conditions(column, wanted.labels):
                shared = start_labels(column, column.labels(ids), at_start)
                table = table.with_filter(wanted.key, (*wanted.labels, *shared))
    return table, ids[before & ~table.filtered_out(ids)]


def with_borrowed_start(table: Table, time: int, y: int, batch: int | None) -> tuple[Table, Ints]:
    """Lend each batch with no time-zero result at the chosen condition its time-zero rows from
    another condition. Returns the table and the borrowed rows' ids."""
    narrowing = [f for f in table.filters if storage.conditions(table.column(f.key), f.labels)]
    ids = table.order.ids
    if not narrowing:
        return table, ids[:0]
    elsewhere = replace(table, filters=tuple(f for f in table.filters if f not in narrowing))
    ids = ids[~elsewhere.filtered_out(ids) & (table.column(y).labels(ids) != "")]
    at_start, here = table.column(time).numbers(ids) == 0, ~table.filtered_out(ids)
    columns = [table.column(wanted.key) for wanted in narrowing]
    batches = np.full(len(ids), "") if batch is None else table.column(batch).labels(ids)
    key = storage.without_condition if batch in [c.key for c in columns] else label_key
    keys = {label: key(label) for label in set(batches.tolist())}
    batches = np.array([keys[label] for label in batches.tolist()], object)
    borrowed, beside = [], []
    for name in set(batches[here & ~at_start].tolist()) - set(batches[here & at_start].tolist()):
        own = batches == name
        starts = ids[own & at_start & ~table.left_out.holds(ids)]
        for column in columns if len(starts) else ():  # Copies under further conditions count once.
            starts = starts[column.labels(starts) == column.labels(starts[:1])[0]]
        borrowed += starts.tolist()
        beside += [ids[own & here][0]] * len(starts)
    order = np.argsort(borrowed)
    rows, models = np.array(borrowed, np.intp)[order], np.array(beside, np.intp)[order]
    return table.with_columns(c.moved(rows, c.current.read(models)) for c in columns), rows
