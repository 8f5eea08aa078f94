"""Edits to a column's name, type, role and reference group, and to its part in the model."""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

import numpy as np

from model.document.document import AxisName, Document
from model.document.edits import parse
from model.document.reading_steps import as_written
from model.document.spec import ModelSpec
from model.document.terms import Term
from model.meaning.errors import error_of, may_be_error_of
from model.meaning.proposal import proposed
from model.meaning.times import as_times
from model.parsing.times import read_time
from model.refusal import Refusal
from model.support.arrays import Floats
from model.support.formatting import format_exact
from model.support.i18n import _
from model.table import Cells, Column, Table
from model.table.column import DAY, cells_of
from model.table.roles import ColumnType, Role

ONE_COLUMN_ROLES = Role.BATCH, Role.SAMPLE_TYPE, Role.SAMPLE_NAME, Role.LEVEL
"""The roles that only one column can have: choosing one for a column takes it from the others."""
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)

_NO_PREDICTORS = {Role.IDENTIFIER, Role.ERROR, Role.NOTE, Role.SAMPLE_NAME, Role.USE, Role.EXCLUDE}


def column_with_role(table: Table, role: Role) -> Column | None:
    """The column that the user gave this role, or else the first that has it."""
    holders = (column for column in table.columns if column.role is role)
    return max(holders, key=lambda column: column.role_is_chosen, default=None)


def _with_column(document: Document, column: Column) -> Document:
    """Replace a column, and propose the unchosen roles afresh, since roles depend on each other."""
    return document.with_table(proposed(document.table.with_columns([column])))


def renamed(document: Document, key: int, name: str) -> Document:
    column = document.table.rename_column(key, name).column(key)
    return _with_column(
        document, column if column.role_is_chosen else replace(column, role=Role.NONE)
    )


def with_role(document: Document, key: int, role: Role) -> Document:
    """Give a column the user's chosen role. If the role rules the column out as a guessed x or y,
    that axis is guessed again. An error column that suits y becomes the known errors."""
    table = document.table
    if role in (*ONE_COLUMN_ROLES, Role.TIME):
        rivals = (c for c in table.columns if c.role is role and c.role_is_chosen)
        table = table.with_columns(replace(c, role=Role.NONE, role_is_chosen=False) for c in rivals)
    column = replace(table.column(key), role=role, role_is_chosen=True)
    document = _with_column(document.with_table(table), column)
    moves = role not in (Role.NONE, Role.TIME, Role.MEAN) and key in document.spec.columns
    document = document.with_guessed_axes() if moves and document.guessed else document
    spec = document.spec
    if role is Role.ERROR and may_be_sigma(document, column):
        return document.with_spec(spec.weighted(None, key))
    return document.with_spec(replace(spec, sigma=None)) if spec.sigma == key else document


def may_be_sigma(document: Document, column: Column) -> bool:
    """Whether the column could hold the known standard deviations (σ) of the model's y."""
    y = document.spec.y
    if y is None or column.is_text or column.key in (*y.columns, *document.spec.predictors):
        return False
    return may_be_error_of(document.table, column, y.columns[0])


def errors_of_y(document: Document) -> Column | None:
    """The column of y's errors: the fit's known errors, or else an unused error column of y."""
    spec, table = document.spec, document.table
    if spec.sigma is not None:
        return table.column(spec.sigma)
    return error_of(table, spec.y.columns[0]) if spec.y and len(spec.y.columns) == 1 else None


def with_chosen_axis(document: Document, spec: ModelSpec, axis: AxisName) -> Document:
    """Apply `spec`, in which the user chose `axis`. The other axis stays a guess if it was one."""
    guess = replace(document.remodelled(spec), guessed=document.guessed, toss_up=document.toss_up)
    return guess.confirming(axis)


def with_x(document: Document, key: int) -> Document:
    """Add a predictor. A column of numbers replaces an x that was only guessed."""
    spec, table = document.spec, document.table
    replaces = "x" in document.guessed and not table.column(key).is_text
    xs = (*(() if replaces else spec.xs), Term.of(key))
    return document.remodelled(spec.with_xs(xs)).confirming("x")


def with_all_xs(document: Document) -> Document:
    """Make every column a predictor, except those that hold bookkeeping (ids, notes, errors) or
    have another use in the model. Chosen terms, such as products, stay."""
    spec, table = document.spec, document.table
    chosen = () if "x" in document.guessed else spec.xs
    constant = (wanted.key for wanted in table.filters if len(wanted.labels) == 1)
    taken = {*replace(spec, xs=()).columns, *constant}
    free = (c.key for c in table.columns if c.key not in taken and c.role not in _NO_PREDICTORS)
    return document.remodelled(spec.with_xs((*map(Term.of, free), *chosen))).confirming("x")


def with_fit_for_each(document: Document, key: int | None) -> Document:
    """Fit each group of column `key` separately, and drop that column from the model's terms. None
    goes back to a single fit."""
    spec = document.spec
    if key is None:
        return document.with_spec(replace(spec, by=None, shared=()))
    if key not in spec.columns:
        return document.with_spec(replace(spec, by=key))
    spec = replace(spec.without({key}), by=key, shared=spec.shared)
    return replace(document.with_spec(spec), guessed=document.guessed).with_guessed_axes()


def with_reference(document: Document, key: int, label: str) -> Document:
    column = replace(document.table.column(key), reference=label)
    return document.with_table(document.table.with_columns([column]))


def with_sample_kinds(document: Document, key: int, kinds: Mapping[str, str]) -> Document:
    """Record which `SampleKind` each of these labels in a sample-type column stands for."""
    column = document.table.column(key)
    chosen = dict(column.sample_kinds) | {label: str(kind) for label, kind in kinds.items()}
    column = replace(column, sample_kinds=tuple(chosen.items()))
    return document.with_table(document.table.with_columns([column]))


def _with_parsed_texts(document: Document, column: Column, kind: type) -> Column:
    """The column with labels such as 0124 turned into the numbers or dates that they spell."""
    ids = np.arange(document.table.id_count)
    texts = column.current.read(ids).all_texts()
    values = {text: parse(document, text) for text in set(texts.tolist())}
    ids = ids[[isinstance(values[text], kind) for text in texts.tolist()]]
    if not len(ids):
        return column
    return column.entered(ids, *cells_of([values[text] for text in texts[ids].tolist()]))


def _with_loaded_texts(document: Document, column: Column) -> Column:
    """Undoes `_with_parsed_texts` wherever a cell still holds what its loaded label spells."""
    ids = column.changed_ids()
    loaded = column.original.read(ids)
    texts = loaded.all_texts().tolist()
    spelt = {text: column.number_of(parse(document, text)) for text in set(texts)}
    same = np.flatnonzero(np.array([spelt[text] for text in texts]) == column.current.numbers(ids))
    if not len(same):
        return column
    column = column.moved(ids[same], loaded[same])
    return column if column.current.counts()[0] else replace(column, origin=column.loaded_origin)


class _DateCode(NamedTuple):
    """A way of writing dates as the numbers from `least` up to `most`."""

    least: float
    most: float
    read: Callable[[float], datetime]
    write: Callable[[datetime], float]


_DATE_CODES = (
    _DateCode(
        1000,
        3000,
        lambda year: datetime.strptime(format_exact(year), "%Y"),
        lambda date: date.year + (date - datetime(date.year, 1, 1)) / (365.25 * DAY),
    ),
    _DateCode(
        1e7,
        3e7,
        lambda digits: datetime.strptime(format_exact(digits), "%Y%m%d"),
        lambda date: float(f"{date:%Y%m%d}"),
    ),
    _DateCode(
        1e4,
        1e5,
        lambda days: _SPREADSHEET_EPOCH + days * DAY,
        lambda date: (date - _SPREADSHEET_EPOCH) / DAY,
    ),
)


def _date_code(numbers: Floats) -> _DateCode | None:
    known = numbers[np.isfinite(numbers)]
    codes = (
        c for c in _DATE_CODES if len(known) and c.least <= known.min() <= known.max() < c.most
    )
    return next(codes, None)


def _as_dates(document: Document, column: Column) -> Column:
    numbers = column.current.numbers(slice(0, document.table.id_count))
    ids = np.flatnonzero(np.isfinite(numbers))
    if column.origin is not None or not len(ids):
        return _with_parsed_texts(document, column, datetime)
    if (code := _date_code(numbers)) is None:
        return replace(column, origin=column.loaded_origin)  # Days count from the file's dates.
    distinct, places = np.unique(numbers[ids], return_inverse=True)
    try:
        dates, origin = cells_of([code.read(number) for number in distinct.tolist()])
    except ValueError:
        return column
    return replace(column.moved(ids, Cells(dates.numbers[places])), origin=origin)


def _without_dates(document: Document, column: Column) -> Column:
    """The column as plain numbers: those that its dates were made from, or else counts of days."""
    rows, origin = slice(0, document.table.id_count), column.origin
    loaded, days = column.original.numbers(rows), column.current.numbers(rows)
    if origin is not None and column.loaded_origin is None and (code := _date_code(loaded)):
        ids = np.flatnonzero(np.isfinite(days))
        numbers = np.array([code.write(origin + day * DAY) for day in days[ids].tolist()])
        # A date is kept to the microsecond, which loses the last digits of a day number.
        unchanged = np.abs(numbers - loaded[ids]) < 1e-9
        column = column.moved(ids, Cells(np.where(unchanged, loaded[ids], numbers)))
    return replace(column, origin=None)


def _as_type(document: Document, column: Column, wanted: ColumnType) -> Column:
    column = replace(
        column, chosen_type=wanted, reference="", rule=replace(column.rule, times=False)
    )
    if wanted is ColumnType.GROUPS:
        return _with_loaded_texts(document, column)
    if wanted is ColumnType.DATE:
        column = _as_dates(document, column)
        fits = column.origin is not None
    else:
        column = _with_parsed_texts(document, _without_dates(document, column), float)
        fits = column.current.counts()[0] > 0
    if wanted is ColumnType.DURATION:
        column = as_times(document.table.with_columns([column]), column.key).column(column.key)
        fits = fits or any(map(read_time, set(column.labels(document.table.order.ids).tolist())))
    if not fits and any(column.current.counts()):
        message = {
            ColumnType.NUMBER: _("“{name}” holds no numbers."),
            ColumnType.DATE: _("“{name}” holds no dates such as 2025-04-21, 20250421 or 2025."),
            ColumnType.DURATION: _("“{name}” holds no durations such as 6, 3M or 2 weeks."),
        }[wanted]
        raise Refusal(message.format(name=column.name))
    return column


def with_type(document: Document, key: int, wanted: ColumnType) -> Document:
    """Convert a column to the `wanted` type. Refuses a type that none of the cells can have."""
    column = document.table.column(key)
    if column.chosen_type is column.type is wanted:
        return document
    if wanted is ColumnType.GROUPS:
        document = as_written(document, key)
    document = _with_column(document, _as_type(document, document.table.column(key), wanted))
    if column.type is not wanted:  # Settings on the old scale would mean something else.
        at = None if key in document.spec.predictors else document.predict_at
        document = replace(document, predict_at=at).holding(key, None)
    spec = document.spec
    if wanted is not ColumnType.GROUPS or key not in spec.columns:
        return document
    # Groups have no logarithm and no square, and weigh nothing.
    xs = (Term.of(key) if key in x.columns and len(x.factors) == 1 else x for x in spec.xs)
    rest = spec.without({key})
    spec = replace(spec, xs=tuple(dict.fromkeys(xs)), options=rest.options).weighted(
        rest.weights, rest.sigma
    )
    document = replace(document.with_spec(spec), guessed=document.guessed)
    return document.with_guessed_axes() if document.guessed else document


def with_choices_of(document: Document, earlier: Sequence[Column]) -> Document:
    """Apply the types, reference groups and sample kinds chosen for the `earlier` columns, which
    come from another file, to the document's columns with the same keys."""
    for old in earlier:
        if old.chosen_type:
            with contextlib.suppress(Refusal):
                document = with_type(document, old.key, old.chosen_type)
        document = with_reference(document, old.key, old.reference)
        document = with_sample_kinds(document, old.key, dict(old.sample_kinds))
    return document
