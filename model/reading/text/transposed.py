"""Scans a text table that is typed across, with a variable in each row."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from model.meaning.read_options import ReadOptions
from model.reading.assembly import Assembly
from model.reading.cells.conventions import DecimalMarks
from model.reading.cells.scan import Scan, scan_texts
from model.reading.cells.words import without_unit
from model.reading.structure.layout import Survey, is_value
from model.reading.structure.lines import Row
from model.reading.structure.transposed import MOST_LINES_TO_ASK, find_transposed
from model.reading.text.splitting import SPACES, lines_of, split, split_head
from model.refusal import Refusal
from model.support.i18n import _
from model.table.table import MOST_COLUMNS

_NAME_AND_VALUE = re.compile(r"([^\W\d][^:=]*)[:=]\s*(.+)")


def scan_transposed_text(
    data: bytes, head: list[bytes], separator: str, options: ReadOptions, upright: Survey
) -> tuple[Assembly, list[Scan]] | None:
    """Scan a UTF-8 text, whose first lines are `head`; None if its variables are in columns."""
    if options.variables_in == "rows":
        rows = list(islice(_filled(split(lines_of(data), separator)), MOST_COLUMNS + 1))
    else:
        rows = list(_filled(split_head(head, separator)))
        if len(rows) > MOST_LINES_TO_ASK or sum(map(len, head)) < len(data):
            return None
    rows = _with_whole_cells(rows) if separator == SPACES else list(map(_name_apart, rows))
    if (found := find_transposed(rows, options, upright)) is None:
        return None
    widths = {len(row.cells) for row in found.rows}
    if separator == SPACES and len(widths) > 1:  # Nothing shows which cell is missing.
        if found.questions:
            return None
        raise Refusal(_("The rows differ in length. Separate their cells with tabs or commas."))
    padded = ([*row.cells, *[""] * (max(widths) - len(row.cells))] for row in found.rows)
    scans = [scan_texts(cells[found.layout.data_line - 1 :]) for cells in padded]
    marks = DecimalMarks.of_text(options.decimal, separator)
    settled = replace(options, sheet=None, separator=separator)
    return Assembly(found.layout, marks, settled, found.remarks, questions=found.questions), scans


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(row.cells))


def _name_apart(row: Row) -> Row:
    """The row with a first cell such as “x: 1” split into its name and its value."""
    match = _NAME_AND_VALUE.fullmatch(row.cells[0])
    if match and is_value(match[2]):
        return Row(row.line, [*match.groups(), *row.cells[1:]])
    return row


def _with_whole_cells(rows: list[Row]) -> list[Row]:
    """Rows that were split at spaces, with “Time (s)”, “10 g” or a title as one cell again."""
    joined = {}
    for line, cells in rows:
        values = [index for index, cell in enumerate(cells) if is_value(cell)]
        if len(values) > 1:
            whole = joined[line] = [" ".join(cells[: values[0]])] if values[0] else []
            for cell in cells[values[0] :]:
                is_unit = whole and not is_value(cell) and without_unit(f"{whole[-1]} {cell}")
                whole.append(f"{whole.pop()} {cell}" if is_unit else cell)
    widths = set(map(len, joined.values()))
    return [
        Row(line, joined.get(line) or (cells if len(cells) in widths else [" ".join(cells)]))
        for line, cells in rows
    ]
