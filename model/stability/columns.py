"""Which columns of a study hold its response, its times and its batches."""

import re
from dataclasses import replace

import numpy as np

from model.document.columns import column_with_role, with_role
from model.document.document import Document
from model.document.response import Response
from model.document.terms import Term
from model.meaning import storage
from model.meaning.axes import holds_batch_dates, may_be_result
from model.meaning.evidence import Evidence
from model.meaning.families import paired_x
from model.meaning.times import as_times
from model.meaning.vocabulary import starts_with
from model.support.arrays import Ints, Mask, Texts
from model.table import Column, Table
from model.table.roles import Role


def batch_key(document: Document) -> int | None:
    column = column_with_role(document.table, Role.BATCH)
    return None if column is None else column.key


def with_batch(document: Document, key: int | None) -> Document:
    """Make `key` the batch column. None removes the batch role, which pools all batches."""
    if key is not None:
        return with_role(document, key, Role.BATCH)
    while (key := batch_key(document)) is not None:
        document = with_role(document, key, Role.NOTE)
    return document


def possible_times(document: Document) -> list[Column]:
    """The columns that could be the time, likeliest first: the user's choice, time points, calendar
    years, the fit's x, any date."""
    table, spec = document.table, document.spec
    keys = [key for key in (document.plotted, *spec.predictors) if key is not None]
    xs = [table.column(key) for key in keys if not table.column(key).is_text]
    times = [column for column in (*xs, *table.columns) if column.role is Role.TIME]
    times.sort(key=lambda c: (not c.role_is_chosen, Evidence(table, c).holds_calendar_years))
    others = sorted((*xs, *(c for c in table.columns if c.origin)), key=holds_batch_dates)
    taken = (*(spec.y.columns if spec.y else ()), batch_key(document))
    found = [column for column in (*times, *others) if column.key not in taken]
    if found and spec.y and not found[0].role_is_chosen:
        found.insert(0, paired_x(table, table.column(spec.y.columns[0]), found[0]))
    return [*dict.fromkeys(found)]


def time_choices(document: Document) -> list[Column]:
    """The `possible_times`, then every other column of numbers that is not y or the batch."""
    taken = (*(document.spec.y.columns if document.spec.y else ()), batch_key(document))
    others = (c for c in document.table.columns if not (c.is_text or c.key in taken))
    return [*dict.fromkeys((*possible_times(document), *others))]


def time_key(document: Document) -> int | None:
    return next((column.key for column in possible_times(document)), None)


def with_time(document: Document, key: int) -> Document:
    document = document.with_table(as_times(document.table, key))
    spec = document.spec.with_xs((Term.of(key),))
    document = replace(document.with_spec(spec), guessed=document.guessed).confirming("x")
    return with_role(document, key, Role.TIME)


def measured_term(y: Term) -> Term:
    """y in the units of its limits: without its transform, unless that has no inverse."""
    key = Response.of(y).column
    return y if key is None else Term.of(key)


def with_response(document: Document, key: int) -> Document:
    """Make `key` the response. The limits carry over, since they were typed for the column that the
    user meant, and not for the one that was guessed."""
    unasked = document.with_spec(replace(document.spec, y=None))
    return unasked.with_spec(unasked.spec.with_y(Term.of(key)))


def prepared(document: Document) -> Document:
    """The document set up for a stability study: the time becomes x, and a guessed y that cannot be
    a test result is replaced by a column that can."""
    table, y, guessed = document.table, document.spec.y, document.guessed
    if y and "y" in guessed and not may_be_result(table.column(y.columns[0])):
        results = [column for column in table.columns if may_be_result(column)]
        document = with_response(document, results[-1].key) if results else document
    time = time_key(document)
    if time is not None and time not in document.spec.predictors:
        document = document.with_spec(replace(document.spec, xs=(Term.of(time),)))
    if time is not None and table.column(time).role is not Role.TIME:
        document = with_role(document, time, Role.TIME)
    return replace(document, guessed=guessed)


def start_labels(column: Column, labels: Texts, at_start: Mask) -> set[str]:
    """The labels in a column of conditions, such as Initial or a dash, that occur only at time zero
    and name no condition."""
    only = set(labels[at_start].tolist()) - set(labels[~at_start].tolist())
    return {
        label
        for label in only
        if not storage.condition_in(label) and (column.is_text or not re.search(r"[1-9]", label))
    }


def condition_groups(column: Column, ids: Ints, at_start: Mask) -> list[tuple[str, ...]]:
    """The labels of these rows, grouped by storage condition; empty if the column holds none."""
    if not (column.is_text or column.role is Role.CONDITION):
        return []
    labels = column.labels(ids)
    shared = start_labels(column, labels, at_start) | {""}
    known = [label for label in dict.fromkeys(labels.tolist()) if label not in shared]
    return storage.conditions(column, known)


def limit_rows(table: Table, time: int, ids: Ints) -> dict[int, str]:
    """The rows that state limits, not results: each has no time, and a label such as Specification.
    Maps row id to that label."""
    ids = ids[np.isnan(table.column(time).numbers(ids))]
    return {
        row: label
        for column in (table.columns if len(ids) else ())
        if column.key in (time, table.columns[0].key) or column.role in (Role.BATCH, Role.CONDITION)
        for row, label in zip(ids.tolist(), column.labels(ids).tolist(), strict=True)
        if starts_with(label, "limit")
    }


def without_limit_rows(table: Table, time: int, ids: Ints) -> Ints:
    return ids[~np.isin(ids, [*limit_rows(table, time, ids)])]
