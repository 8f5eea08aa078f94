"""Finds the table in a sheet and scans its columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import time
from itertools import compress, islice

import numpy as np

from model.meaning.read_options import ReadOptions
from model.parsing.cell import CellKind
from model.reading.assembly import Assembly
from model.reading.cells.conventions import DecimalMarks
from model.reading.cells.scan import Scan, parse
from model.reading.cells.stack import stack
from model.reading.results import MOST_LISTED, listed
from model.reading.sheets.across import ColumnMerges
from model.reading.sheets.grid import NO_VALUE, Grid, cell_text, past_midnight
from model.reading.sheets.markup import column_letters
from model.reading.structure.layout import Layout, Survey
from model.reading.structure.lines import HEAD_LINES, Row, sample
from model.reading.structure.transposed import MOST_LINES_TO_ASK, find_transposed
from model.refusal import Refusal
from model.support.i18n import _, ngettext
from model.table.table import MOST_COLUMNS


def head_of(grid: Grid, extra_lines: int = 0) -> list[Row]:
    """The first rows that hold anything, from which the layout is worked out."""
    rows = (
        Row(line, list(map(cell_text, cells)))
        for batch in grid.batches()
        for line, cells in enumerate(batch.rows, batch.start + 1)
        if cells.count("") < len(cells)
    )
    return list(islice(rows, HEAD_LINES + extra_lines))


def scan_sheet(grid: Grid, options: ReadOptions) -> tuple[Assembly, list[Scan]]:
    head = head_of(grid, options.header_row or 0)
    if transposed := _scan_transposed(grid, head, options):
        return transposed
    layout = _layout(grid, head, options.header_row)
    across = ColumnMerges(grid, head, layout.header_line, layout.data_line)
    scans = stack(_batches(grid, across, layout.data_line - 1), grid.height)
    hidden = np.flatnonzero(grid.hidden_rows[layout.data_line - 1 :])
    shown = zip(across.names(layout.names), grid.hidden_columns, strict=False)
    names = tuple("" if gone else name for name, gone in shown)
    notes = [
        *_formula_notes(grid, scans, layout, options),
        *_hide_columns(grid, scans, head, layout.header_line),
        *_stray_notes(grid),
    ]
    settled = replace(
        options, sheet=grid.name, header_row=layout.header_line, separator=None, encoding=None
    )
    marks = DecimalMarks(options.decimal, point_is_safe=True)
    return Assembly(replace(layout, names=names), marks, settled, notes, hidden=hidden), scans


def _scan_transposed(
    grid: Grid, head: list[Row], options: ReadOptions
) -> tuple[Assembly, list[Scan]] | None:
    """Scan a sheet that is typed across; None if its variables are in columns."""
    if options.variables_in == "rows":
        head = head_of(grid, MOST_COLUMNS)
    elif len(head) > MOST_LINES_TO_ASK:
        return None
    hidden_lines = [row.line for row in head if grid.hidden_rows[row.line - 1]]
    shown = [row for row in head if row.line not in hidden_lines]
    if (found := find_transposed(shown, options, Survey(sample(shown)))) is None:
        return None
    start, lines = found.layout.data_line - 1, {row.line for row in found.rows}
    scans = [
        _scan_cells(cells[start:], 0, set())
        for batch in grid.batches()
        for line, cells in enumerate(batch.rows, batch.start + 1)
        if line in lines
    ]
    notes = [*found.remarks, *_stray_notes(grid)]
    if hidden_lines:
        message = _("These hidden rows of the sheet are not read: {rows}.")
        notes.append(message.format(rows=listed(hidden_lines)))
    marks = DecimalMarks(options.decimal, point_is_safe=True)
    settled = replace(options, sheet=grid.name, separator=None, encoding=None)
    hidden = np.flatnonzero(grid.hidden_columns[start:])
    return Assembly(found.layout, marks, settled, notes, hidden, questions=found.questions), scans


def _layout(grid: Grid, head: list[Row], header_row: int | None) -> Layout:
    """The layout of the visible columns. A hidden row is the header only if no other is."""
    hidden = grid.hidden_columns.tolist()
    rows = [
        Row(line, ["" if gone else cell for cell, gone in zip(cells, hidden, strict=True)])
        for line, cells in head
    ]
    least = 100 + (header_row or 0)
    layout = Survey(sample(rows, least)).layout(header_row)
    if header_row is None and layout.header_line and grid.hidden_rows[layout.header_line - 1]:
        shown = Survey(sample([row for row in rows if not grid.hidden_rows[row.line - 1]], least))
        if shown.lines and (visible := shown.layout()).header_line:
            return visible
    return layout


def _batches(grid: Grid, across: ColumnMerges, first_row: int) -> Iterator[list[Scan]]:
    clocks: set[int] = set()
    for batch in grid.batches(first_row):
        across.fill(batch)
        columns = enumerate(zip(*batch.rows, strict=True))
        yield [_scan_cells(cells, index, clocks) for index, cells in columns]


def _scan_cells(cells: Sequence[object], index: int, clocks: set[int]) -> Scan:
    """Scans one column of stored values. `clocks` gathers the columns that hold times."""
    numbers = np.array([c if type(c) in (float, int) else np.nan for c in cells], np.float64)
    unread = ~np.isfinite(numbers)
    numbers[unread] = np.nan
    others = list(compress(cells, unread.tolist())) if unread.any() else []
    if index in clocks or time in map(type, others):
        clocks.add(index)
        others = list(map(past_midnight, others))
    return Scan(numbers, parse(np.flatnonzero(unread), list(map(cell_text, others))))


def _formula_notes(
    grid: Grid, scans: list[Scan], layout: Layout, options: ReadOptions
) -> Iterator[str]:
    """Notes formulas with no stored value. Refuses them in the data, unless a header is set."""
    if not (grid.markup.uncalculated and scans):
        return
    first_row = layout.data_line - 1
    shown = [index for index in range(grid.width) if not grid.hidden_columns[index]]
    valued = np.logical_or.reduce([scans[index].holding(CellKind.NUMBER) for index in shown])
    cells, among_data = [], False
    for index in shown:
        parsed = scans[index].parsed
        rows = parsed.rows[(parsed.texts == NO_VALUE) & ~grid.hidden_rows[first_row + parsed.rows]]
        cells += [grid.address(first_row + row, index) for row in rows[: MOST_LISTED + 1].tolist()]
        among_data |= bool(valued[rows].any()) or len(rows) > valued.sum()
    if not cells:
        return
    message = ngettext(
        "The formula in {cells} has no stored value. "
        "Open the workbook in a spreadsheet program, recalculate it and save it.",
        "The formulas in {cells} have no stored values. "
        "Open the workbook in a spreadsheet program, recalculate it and save it.",
        len(cells),
    ).format(cells=listed(cells))
    if among_data and options.header_row is None:
        way_out = _("To read only the other cells, set the header row to {line}.")
        raise Refusal(f"{message} {way_out.format(line=layout.header_line)}")
    yield message


def _hide_columns(grid: Grid, scans: list[Scan], head: list[Row], header_line: int) -> list[str]:
    """Empties the scans of hidden columns, and says so."""
    header = next((row.cells for row in head if row.line == header_line), [""] * grid.width)
    names = []
    for index, scan in enumerate(scans):
        if grid.hidden_columns[index] and not scan.is_empty:
            letters = column_letters(grid.left + index)
            names.append(f"{letters} ({header[index]})" if header[index] else letters)
            scans[index] = Scan.blank(len(scan))
    message = ngettext(
        "Column {columns} is hidden in the sheet and is not read.",
        "Columns {columns} are hidden in the sheet and are not read.",
        len(names),
    )
    return [message.format(columns=listed(names))] if names else []


def _stray_notes(grid: Grid) -> list[str]:
    cells = list(map(str, grid.markup.strays))
    message = ngettext(
        "The cell {cells} lies far from the table and is not read.",
        "The cells {cells} lie far from the table and are not read.",
        len(cells),
    )
    return [message.format(cells=listed(cells))] if cells else []
