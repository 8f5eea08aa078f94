"""Which columns of a stability table evidently hold its times and its batches."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from model.document import roles, shaping, storage
from model.document.document import Document
from model.document.terms import Term
from model.support.arrays import Mask, Texts
from model.table import Column


def evident_time(document: Document) -> int | None:
    """The fit's x, unless another column is plainly the time."""
    table, spec, batch = document.table, document.spec, document.shelf_life.batch
    taken = (*(spec.y.columns if spec.y else ()), batch)
    keys = (
        (document.shown, *spec.predictors) if document.shown in spec.predictors else spec.predictors
    )
    xs = [table.column(key) for key in keys if key is not None and key not in taken]
    times = [c for c in (*xs, *table.columns) if c.key not in taken and roles.is_time(c)]
    return next((c.key for c in (*times, *xs) if not c.is_text), None)


def evident_batch(document: Document) -> int | None:
    table = document.table
    used = (*(document.spec.y.columns if document.spec.y else ()), evident_time(document))
    free = [column for column in table.columns if column.key not in used and not column.origin]
    named = (column for column in free if roles.is_batch_name(column.name))
    labelled = (c for c in free if roles.are_batch_labels(roles.distinct_labels(table, c)))
    stacked = (
        c
        for c in free
        if c.name == shaping.SERIES
        and table.stacked_from
        and not are_repeats(table.stacked_from[-1])
    )
    return next((c.key for found in (named, labelled, stacked) for c in found), None)


def are_repeats(names: Sequence[str]) -> bool:
    """Whether they number the repeats of one measurement, as Rep 1 or Assay 2 do."""
    if all(map(roles.is_bookkeeping, names)):
        return True
    stems = {re.sub(r"\b\d\d?\b|(?<=[a-z])\d\b", "", name.casefold()) for name in names}
    return len(stems) == 1 and len(stems.pop().strip()) > 3 and not roles.is_batch_name(names[0])


def prepared(document: Document) -> Document:
    """With the evident time as x, and the evident batch column unless the user has chosen."""
    setup = document.shelf_life
    if setup.batch is None and (batch := evident_batch(document)) not in setup.settled:
        document = replace(document, shelf_life=replace(setup, batch=batch))
    time = evident_time(document)
    if time is None or time in document.spec.predictors:
        return document
    return document.with_spec(replace(document.spec, xs=(Term.of(time),)))


def start_labels(column: Column, labels: Texts, at_start: Mask) -> set[str]:
    """Labels such as Initial or a dash, which only starting rows have in a column of conditions."""
    only = set(labels[at_start].tolist()) - set(labels[~at_start].tolist())
    return {
        label
        for label in only
        if not storage.condition_in(label) and (column.is_text or not re.search(r"[1-9]", label))
    }
