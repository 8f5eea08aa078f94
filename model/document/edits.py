"""What typing, pasting and dragging do to a document."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

import numpy as np

from model.document.document import Document
from model.document.numbers import require_number
from model.meaning.evidence import distinct_labels
from model.meaning.proposal import proposed
from model.parsing import cell_note, parse_cell
from model.support.arrays import Ints
from model.support.formatting import format_exact
from model.table import Block, Cells, Table, Value
from model.table.column import cells_of
from model.table.roles import ColumnType
from model.table.table import unique_name

_TYPED_CELLS = 5_000


def conventions(document: Document) -> tuple[str | None, str | None]:
    """The file's decimal mark and date order, which settle ambiguous input; None where unknown."""
    source = document.source
    return (source.decimal, source.dates) if source else (None, None)


def parse(document: Document, text: str) -> Value:
    """Parse a typed cell, with the file's decimal mark and date order."""
    return parse_cell(text, *conventions(document))


def parse_number(document: Document, text: str, key: int | None = None) -> float | None:
    """Parse a setting as a number, or as a date if column `key` holds dates. None if blank."""
    column = None if key is None else document.table.column(key)
    return require_number(text, *conventions(document), column) if text.strip() else None


def _with_rows(table: Table, position: int, count: int) -> tuple[Table, Ints]:
    """The ids of `count` rows from `position` down, appending those that are missing."""
    ids = table.order.ids[position : position + count]
    if len(ids) == count:
        return table, ids
    table, added = table.insert_rows(len(table), count - len(ids), typed=True)
    return table, np.concatenate((ids, added))


def _with_entries(document: Document, table: Table) -> Document:
    """The document with the edited `table`, and with x and y guessed if the model lacks them."""
    spec = document.spec
    if spec.y and spec.xs and document.plotted is not None:
        return document.with_table(table)
    guessed = document.with_table(table := proposed(table)).with_guessed_axes()
    return guessed if guessed.spec.xs else document.with_table(table)


def fill(document: Document, ids: Ints, keys: Iterable[int], value: Value) -> Document:
    """Put one value in every cell of these rows and columns; None clears them."""
    one, origin = cells_of([value])
    cells, table = one[np.zeros(len(ids), np.intp)], document.table
    columns = [table.column(key).entered(ids, cells, origin) for key in keys]
    table = table.with_columns(columns)
    # Propose again, since a column that is being typed reveals its role only as it fills.
    if any(column.typed for column in columns) and len(table) * len(table.columns) <= _TYPED_CELLS:
        table = proposed(table)
    return _with_entries(document, table)


def _label_cell(label: str) -> Value:
    """The cell value shown as this label: the number 6 for “6”, but the text itself for “06”."""
    value = parse_cell(label)
    return value if isinstance(value, float) and format_exact(value) == label else label or None


def type_cell(document: Document, position: int, key: int, text: str) -> Document:
    """Type `text` into a cell. At the `position` just below the table, this adds a row."""
    table, value = document.table, parse(document, text)
    column = table.column(key)
    if column.chosen_type is ColumnType.GROUPS:
        # 0,5 joins the group 0.5 if there is one. Any other label stays as it is written.
        groups, label = distinct_labels(table, column), text.strip()
        joins = isinstance(value, float) and format_exact(value) in groups and label not in groups
        value = value if joins else _label_cell(label)
    elif column.is_text and cell_note(text):  # Here “1 (a)” is a label, not a footnoted number.
        value = text.strip()
    was = column.value(int(table.order.ids[position])) if position < len(table) else None
    if value == was or (isinstance(was, float) and text == column.exact(was)):
        return document
    table, ids = _with_rows(table, position, 1)
    typed = fill(document.with_table(table), ids, [key], value)
    return typed if position < len(document.table) else _with_chosen_labels(typed, ids)


def paste(document: Document, position: int, first_column: int, block: Block) -> Document:
    """Paste `block`, growing the table to fit. The block's header names new columns, and renames
    existing ones if it is pasted at the top."""
    table, ids = _with_rows(document.table, position, block.row_count)
    existing = len(table.columns)
    while len(table.columns) < first_column + len(block.columns):
        table = table.insert_column(len(table.columns))
    columns = list(table.columns)
    indices = range(first_column, first_column + len(block.columns))
    renamed = [p for p in indices if block.names and (position == 0 or p >= existing)]
    taken = [column.name for index, column in enumerate(columns) if index not in renamed]
    for index, pasted in zip(indices, block.columns, strict=True):
        cells = pasted.current.read(slice(0, block.row_count))
        columns[index] = columns[index].entered(ids, cells, pasted.origin)
        if block.names and index in renamed:
            taken.append(
                unique_name(block.names[index - first_column] or columns[index].name, taken)
            )
            columns[index] = replace(columns[index], name=taken[-1])
    table = table.with_columns(columns)
    if not (renamed or len(table) > len(document.table)):
        return _with_entries(document, table)
    return _with_entries(document, proposed(table))


def move_points(document: Document, ids: Ints, numbers: Mapping[int, Sequence[float]]) -> Document:
    """Overwrite cells in the rows `ids`. `numbers` maps a column key to a number for each row."""
    if not (numbers and len(ids)):
        return document
    table = document.table
    cells = {key: Cells(np.array(values, np.float64)) for key, values in numbers.items()}
    return document.with_table(
        table.with_columns(table.column(k).moved(ids, cells[k]) for k in cells)
    )


def enter_points(document: Document, entries: Mapping[int, Mapping[int, float | str]]) -> Document:
    """Write `entries`, which map row id and column key to a number or class. Cells that already
    hold their value are not marked as edited."""
    table = document.table
    for key in {key for entry in entries.values() for key in entry}:
        column, rows = table.column(key), [row for row in entries if key in entries[row]]
        before = zip(rows, column.values(np.array(rows)), strict=True)
        if changed := {row: entries[row][key] for row, was in before if was != entries[row][key]}:
            cells = cells_of(list(changed.values()))[0]
            table = table.with_columns([column.moved(np.array(list(changed)), cells)])
    return document.with_table(table)


def move_point(document: Document, row: int, entry: Mapping[int, float | str]) -> Document:
    return enter_points(document, {row: entry})


def add_point(document: Document, values: Mapping[int, float | str]) -> Document:
    """Append a row. In a table that has no source it counts as loaded data, so Restore keeps it."""
    own = document.source is None
    table, ids = document.table.insert_rows(len(document.table), 1, typed=own)
    columns = []
    for key, value in values.items():
        column = table.column(key)
        numbered = column.chosen_type is ColumnType.GROUPS and column.origin is None
        cells = cells_of([_label_cell(value) if numbered and isinstance(value, str) else value])[0]
        columns.append(
            column.entered(ids, cells, column.origin) if own else column.moved(ids, cells)
        )
    return _with_chosen_labels(document.with_table(table.with_columns(columns)), ids)


def _with_chosen_labels(document: Document, ids: Ints) -> Document:
    """Fill the new rows' filtered columns with an accepted label, so that the rows stay visible."""
    for wanted in document.table.filters:
        blank = ids[document.table.column(wanted.key).labels(ids) == ""]
        document = fill(document, blank, [wanted.key], parse_cell(wanted.labels[0]))
    return document


def shift(document: Document, ids: Ints, key: int, by: float) -> Document:
    """Add `by` to column `key` in the rows `ids`, in decimal arithmetic: 0.2 + 0.1 gives 0.3."""
    numbers = document.table.column(key).numbers(ids)
    known = ~np.isnan(numbers)
    sums = [
        float(Decimal(repr(number)) + Decimal(f"{by:.12g}")) for number in numbers[known].tolist()
    ]
    return move_points(document, ids[known], {key: sums})
