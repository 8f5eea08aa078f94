"""The options that choose rows and columns, applied before anything is fitted."""

import re
from argparse import Namespace
from collections.abc import Callable

import numpy as np

from model.document import columns, shaping
from model.document.comparisons import parse_bound, with_bounds
from model.document.document import Document
from model.document.terms import Term, find_column
from model.meaning.labels import SampleKind
from model.refusal import Refusal
from model.support.i18n import _
from model.table import Column, Table
from model.table.roles import ColumnType, Role


def column_keys(table: Table, names: list[str] | None) -> list[int]:
    return [find_column(table, name).key for name in names or ()]


def split_after_name(text: str, is_name: Callable[[str], object]) -> tuple[str, str] | None:
    """The two sides of NAME=VALUE, or None if no known name comes before an equals sign. A name may
    itself contain an equals sign, so every split is tried."""
    cuts = (place for place, character in enumerate(text) if character == "=")
    return next(((text[:cut], text[cut + 1 :]) for cut in cuts if is_name(text[:cut])), None)


def _column_and_value(table: Table, text: str) -> tuple[Column, str]:
    """The parts of COLUMN=VALUE, in which =VALUE may be missing."""
    unsplit = (text, "") if table.find(text) else text.partition("=")[::2]
    name, value = split_after_name(text, table.find) or unsplit
    return find_column(table, name), value


def _condition(table: Table, text: str) -> tuple[Column, str]:
    if not (sign := re.search("[=<>≤≥]", text)):
        raise Refusal(_("--where takes a column and a value, as in Batch=B01 or 'Age>=18'."))
    if "=" not in text or text.startswith(
        ("<=", ">="), sign.start()
    ):  # A comparison whose column was not found.
        find_column(table, text[: sign.start()])
    column, value = _column_and_value(table, text)
    return column, shaping.label_in(table, column, value)


def _with_groups(document: Document, text: str) -> Document:
    column, reference = _column_and_value(document.table, text)
    document = columns.with_type(document, column.key, ColumnType.GROUPS)
    if not reference:
        return document
    label = shaping.label_in(document.table, document.table.column(column.key), reference)
    return columns.with_reference(document, column.key, label)


def _with_role(document: Document, text: str) -> Document:
    column, name = _column_and_value(document.table, text)
    key, name, spec = column.key, name.strip().casefold(), document.spec
    if name == "y":
        return document.with_spec(spec.with_y(Term.of(key))).confirming("y")
    if name == "x":
        return columns.with_x(document, key)
    if name == "by":
        return columns.with_fit_for_each(document, key)
    if name not in list(Role):
        message = _("--role takes COLUMN=ROLE, where ROLE is one of: {roles}.")
        raise Refusal(message.format(roles=", ".join(("y", "x", "by", *Role))))
    return columns.with_role(document, key, Role(name))


def _with_sample_type(document: Document, text: str) -> Document:
    label, _equals, kind = text.rpartition("=")
    table = document.table
    column = columns.column_with_role(table, Role.SAMPLE_TYPE)
    if kind == SampleKind.UNKNOWN and (label or not column):  # It may be a name, or in place of x.
        names = None if column else columns.column_with_role(table, Role.SAMPLE_NAME)
        numeric = (c for c in table.columns if c.holds_numbers)
        naming = (c for c in (*numeric, names) if c and (c.current.may_hold_text or not label))
        column = next((c for c in naming if c.has(table.order.ids, [label]).any()), column)
    if column is None or kind not in list(SampleKind):
        message = _(
            "--sample-type needs a column of sample types, and takes LABEL=KIND, "
            "where KIND is one of: {kinds}."
        )
        raise Refusal(message.format(kinds=", ".join(SampleKind)))
    label = label and shaping.label_in(document.table, column, label)
    return columns.with_sample_kinds(document, column.key, {label: kind})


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


def with_shaping_options(document: Document, options: Namespace) -> Document:
    if options.fill_down:
        document = shaping.filled_down(document, column_keys(document.table, options.fill_down))
    if options.stack:
        document = shaping.stacked(document, column_keys(document.table, options.stack))
    for text in options.groups or ():
        document = _with_groups(document, text)
    for text in options.role or ():
        document = _with_role(document, text)
    for text in options.sample_type or ():
        document = _with_sample_type(document, text)
    for key in column_keys(document.table, options.ignore):
        document = columns.with_role(document, key, Role.NOTE)
        if key == document.spec.by:
            document = columns.with_fit_for_each(document, None)
    document = _with_rows_left_out(document, options.leave_out or [], options.reason)
    table = document.table
    wanted: dict[int, list[str]] = {}
    for text in options.where or ():
        if bound := parse_bound(table, text, options.decimal, options.dates):
            table = with_bounds(table, [bound])
            continue
        column, label = _condition(table, text)
        wanted.setdefault(column.key, []).append(label)
    for key, labels in wanted.items():
        table = table.with_filter(key, labels)
    if options.stack and wanted and (by := document.spec.by) is not None:
        kept = table.order.ids[~table.filtered_out(table.order.ids)]
        if len(set(table.column(by).labels(kept).tolist())) == 1:  # One series needs no groups.
            document = columns.with_fit_for_each(document, None)
    return document.with_table(table)
