"""Reshapes a table: stacks columns (wide to long), filters rows, and fills labels down."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from model.document.document import Document
from model.document.terms import Term
from model.meaning import storage
from model.meaning.evidence import distinct_labels
from model.meaning.families import (
    MEASURE_NOTHING,
    are_alike,
    are_compound_names,
    common_words,
    paired_columns,
    series_of_replicates,
)
from model.meaning.labels import are_repeats
from model.meaning.proposal import with_proposed_roles
from model.meaning.times import as_times, time_points, time_unit
from model.parsing import parse_cell
from model.parsing.times import read_time
from model.refusal import Refusal
from model.support.arrays import Ints, Mask, Texts
from model.support.i18n import _
from model.table import Cells, Column, RowSet, Table
from model.table.column import label_key, spellings_of
from model.table.joining import days_since, joined_as_loaded, joined_cells
from model.table.order import RowOrder
from model.table.reasons import stacked_reasons
from model.table.roles import Role
from model.table.table import MOST_ROWS, unique_name
from model.table.text_rule import BelowLimit

GROUP, SERIES, VALUE = "group", "series", "value"
MOST_QUOTED_NAMES = 20
MOST_LISTED_ROWS = 60


def _under_one_another(parts: Sequence[Column], count: int) -> Column:
    """Stack `parts` into a column with the first part's attributes. Edited cells stay marked."""
    origin, original = parts[0].origin, joined_as_loaded(parts, [count] * len(parts)).original
    changed = [part.changed_ids() for part in parts]
    ids = np.concatenate([own + index * count for index, own in enumerate(changed)])
    pairs = zip(parts, changed, strict=True)
    cells = joined_cells(
        [days_since(part.current.read(own), part.origin, origin) for part, own in pairs]
    )
    return replace(parts[0], original=original, current=original.write(ids, cells))


def _require_one_unit(units: set[str]) -> None:
    if len(units := units - {""}) > 1:
        message = _("Columns in different units ({units}) cannot be stacked.")
        raise Refusal(message.format(units=", ".join(sorted(units))))


def _as_one(table: Table, own: Sequence[Column]) -> Column:
    """Stack the series' separate x columns into one, named by the words that their names share."""
    _require_one_unit({(c.role is Role.TIME and time_unit(table, c)) or c.unit for c in own})
    name = common_words([column.name for column in own])
    column = _under_one_another(own, table.id_count)
    rule = next((each.rule for each in own if each.rule), column.rule)
    return replace(column, name=column.name if table.find(name) else name or column.name, rule=rule)


def _stacked_table(table: Table, parts: Sequence[Column], owns: list[list[Column]]) -> Table:
    count, copies = table.id_count, len(parts)
    if len(table) * copies > MOST_ROWS:
        raise Refusal(_("A table holds at most {count:,} rows.").format(count=MOST_ROWS))

    def repeated(ids: Ints) -> Ints:
        return np.add.outer(np.arange(copies) * count, ids).ravel()

    def marked(rows: RowSet) -> RowSet:
        return RowSet().changed(repeated(rows.ids()), True)

    merged = {own[0].key: _as_one(table, own) for own in owns}
    gone = {column.key for group in (parts, *owns) for column in group} - merged.keys()
    kept = [
        merged.get(column.key) or _under_one_another([column] * copies, count)
        for column in table.columns
        if column.key not in gone
    ]
    key, taken = max(c.key for c in table.columns) + 1, [column.name for column in kept]
    headings = [part.name for part in parts]

    def labelled(key: int, name: str, labels: Sequence[str]) -> Column:
        cells = Cells(np.full(count * copies, np.nan), np.repeat(np.array(labels, object), count))
        return replace(Column.loaded(key, unique_name(name, taken), cells), typed=parts[0].typed)

    if groups := series_of_replicates(headings):
        kept.append(labelled(key + 2, GROUP, groups))
    series = labelled(key, SERIES, time_points(headings) or headings)
    value = replace(
        _under_one_another(parts, count),
        key=key + 1,
        name=unique_name(VALUE, taken),
        role=Role.NONE,
        role_is_chosen=False,
        unit=parts[0].unit if len({part.unit for part in parts}) == 1 else "",
    )
    return Table(
        (*kept, series, value),
        RowOrder((repeated(table.order.ids),)),
        count * copies,
        left_out=marked(table.left_out),
        added=marked(table.added),
        deleted=marked(table.deleted),
        filters=tuple(f for f in table.filters if f.key not in gone),
        bounds=tuple(bound for bound in table.bounds if bound.key not in gone),
        stacked_from=(*table.stacked_from, tuple(headings)),
    )


def _role_of_series(table: Table, names: Sequence[str]) -> Role:
    """The role of the column that holds the stacked columns' names."""
    roles = {column.role for column in table.columns}
    if table.columns[-2].rule.times:
        return Role.TIME
    if series_of_replicates(names):
        return Role.NOTE
    if are_compound_names(names):
        return Role.NONE
    if are_repeats(names):
        return Role.NOTE
    one_batch = len({storage.without_condition(name) for name in names}) == 1
    if all(map(storage.condition_in, names)) and one_batch:
        return Role.CONDITION
    timed = Role.TIME in roles or any(column.origin for column in table.columns)
    return Role.BATCH if timed and Role.BATCH not in roles else Role.NONE


def _groups_to_fit(wide: Table, parts: Sequence[Column], table: Table) -> int | None:
    """The key of the stacked `table`'s column to fit by; None if the `parts` are only repeats."""
    names = [part.name for part in parts]
    if groups := series_of_replicates(names):
        repeats = are_repeats(groups) and are_alike(wide, parts)
        return None if repeats else table.columns[-3].key
    series = table.columns[-2]
    differ = are_compound_names(names) or not are_alike(wide, parts)
    return series.key if series.role is Role.NONE and series.is_text and differ else None


def stacked(document: Document, keys: Sequence[int]) -> Document:
    """Stack the columns `keys` into one y column. Names that are time points become x."""
    parts = [document.table.column(key) for key in dict.fromkeys(keys)]
    if len(parts) < 2:
        raise Refusal(_("Choose at least two columns to stack."))
    if unfit := next((c for c in parts if c.origin is not None or c.is_text), None):
        message = _("“{name}” holds text or dates, so it cannot be stacked with numbers.")
        raise Refusal(message.format(name=unfit.name))
    names = [part.name for part in parts]
    _require_one_unit({part.unit for part in parts})
    owns = paired_columns(document.table, parts)
    table = _stacked_table(document.table, parts, owns)
    series, value = table.columns[-2:]
    same_quantity = document.spec.y is not None and (
        set(document.spec.y.columns) <= set(keys)
        or document.table.column(document.spec.y.columns[0]).role is Role.MEAN
    )
    gone = {c.key for c in document.table.columns} - {c.key for c in table.columns}
    rest = document.without_columns(gone)
    merged = (Term.of(own[0].key) for own in owns if document.plotted in [c.key for c in own])
    xs = rest.spec.xs or tuple(merged)
    has_x = any(c.holds_numbers and c.role not in MEASURE_NOTHING for c in table.columns[:-2])
    if time_points(names) or (all(map(read_time, names)) and not has_x):
        table, xs = as_times(table, series.key), (Term.of(series.key),)
    elif not xs:
        xs = tuple(Term.of(c.key) for c in table.columns[:-2] if c.holds_numbers)[:1]
    role = _role_of_series(table, names)
    series = replace(table.column(series.key), role=role, role_is_chosen=True)
    table = with_proposed_roles(table.with_columns([series]))
    stacks = {own[0].key: [column.key for column in own] for own in owns}
    stacks[value.key] = [part.key for part in parts]
    count = document.table.id_count
    source = document.source and document.source.stacked(count, stacks)
    reasons = stacked_reasons(document.reasons, count, len(parts))
    rest = replace(rest, table=table, source=source, reasons=reasons, split=None, pin=None)
    if same_quantity:  # The questions and limits hold for the stacked values too.
        rest = replace(rest, spec=replace(rest.spec, y=None))
    by = _groups_to_fit(document.table, parts, table) if rest.spec.by is None else rest.spec.by
    rest = rest.with_spec(replace(rest.spec, y=Term.of(value.key), xs=xs, by=by))
    # Known errors hold for the stacked values only if each series brought its own.
    sigma = next((key for key, own in stacks.items() if document.spec.sigma in own), None)
    spec = replace(rest.spec, sigma=None if sigma == value.key else sigma)
    return replace(rest, spec=spec, toss_up=False)


def only_where(document: Document, key: int, labels: Sequence[str]) -> Document:
    """Filter the rows to `labels` in column `key`. No labels removes that column's filter."""
    return document.with_table(document.table.with_filter(key, labels))


def label_in(table: Table, column: Column, text: str) -> str:
    """The column's label that matches the typed `text`. Refuses a value that no row has."""
    labels = distinct_labels(table, column, len(table))
    number = column.number_of(parse_cell(label_key(text).removesuffix(label_key(column.unit))))
    if found := spellings_of([text.strip(), column.exact(number)], labels):
        return found[0]
    message = _("No row has “{value}” in “{name}”. Its values are {values}.")
    raise Refusal(message.format(value=text, name=column.name, values=quoted(labels)))


def quoted(names: Sequence[str]) -> str:
    listed = ", ".join(f"“{name}”" for name in names[:MOST_QUOTED_NAMES])
    return f"{listed}, …" if len(names) > MOST_QUOTED_NAMES else listed


def are_gaps(labels: Texts) -> Mask:
    """A mask of the labels that are blank or a ditto mark."""
    gaps = {"", "〃", '"', "''", "”", "″", "-nt-", "ditto"}
    return np.array([label in gaps for label in labels.tolist()], bool)


def filled_down(document: Document, keys: Sequence[int]) -> Document:
    """Fill each blank or ditto cell of these columns with the value above, as for merged cells."""
    table, ids = document.table, document.table.order.ids
    columns = []
    for column in map(table.column, keys):
        blank = are_gaps(column.labels(ids))
        above = np.maximum.accumulate(np.where(blank, -1, np.arange(len(ids))))
        gaps = np.flatnonzero(blank & (above >= 0))
        columns.append(column.moved(ids[gaps], column.current.read(ids[above[gaps]])))
    return document.with_table(table.with_columns(columns))


def counting_below_limit(document: Document, treatment: BelowLimit) -> Document:
    """Set how results such as <0.05 become numbers in the columns of y."""
    table, y = document.table, document.spec.y
    columns = (table.column(key) for key in (y.columns if y else ()))
    changed = (replace(c, rule=replace(c.rule, below_limit=treatment)) for c in columns)
    return document.with_table(table.with_columns(changed))
