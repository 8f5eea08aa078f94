"""The options that choose rows and columns, applied before anything is fitted."""

from argparse import Namespace

import numpy as np

from model.document import shaping
from model.document.document import Document
from model.document.terms import find_column
from model.refusal import Refusal
from model.support.i18n import _
from model.table import Column, Table


def column_keys(table: Table, names: list[str] | None) -> list[int]:
    return [find_column(table, name).key for name in names or ()]


def _condition(table: Table, text: str) -> tuple[Column, str]:
    """A name may hold an equals sign itself, so each is tried."""
    cuts = [place for place, character in enumerate(text) if character == "="]
    if not cuts:
        raise Refusal(_("--where takes a column and a value, as in --where Batch=B01."))
    cut = next((cut for cut in cuts if table.find(text[:cut])), cuts[0])
    column = find_column(table, text[:cut])
    return column, shaping.label_in(table, column, text[cut + 1 :])


def _with_rows_left_out(
    document: Document, groups: list[list[int]], reasons: list[str]
) -> Document:
    if reasons and not (groups and len(reasons) in (1, len(groups))):
        raise Refusal(_("Give --reason with --leave-out: once, or once for each."))
    for place, rows in enumerate(groups):
        table = document.table
        if not all(1 <= row <= len(table) for row in rows):
            raise Refusal(_("--leave-out takes rows from 1 to {count}.").format(count=len(table)))
        ids = table.order.ids[np.unique(rows) - 1]
        document = document.with_table(table.leave_out(ids))
        if reasons:
            reason = reasons[place % len(reasons)].encode(errors="replace").decode()
            document = document.with_reason(ids, reason)
    return document


def shaped(document: Document, options: Namespace) -> Document:
    if options.fill_down:
        document = shaping.filled_down(document, column_keys(document.table, options.fill_down))
    if options.stack:
        document = shaping.stacked(document, column_keys(document.table, options.stack))
    document = _with_rows_left_out(document, options.leave_out or [], options.reason)
    table = document.table
    wanted: dict[int, list[str]] = {}
    for text in options.where or ():
        column, label = _condition(table, text)
        wanted.setdefault(column.key, []).append(label)
    for key, labels in wanted.items():
        table = table.with_filter(key, labels)
    return document.with_table(table)
