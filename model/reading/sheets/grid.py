"""A sheet's cells with its markup applied."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import NamedTuple

import numpy as np

from model.reading.cells import words
from model.reading.limits import check_shape
from model.reading.sheets.markup import CellAddress, CellSet, MarkedSheet, Merge
from model.reading.sheets.number_formats import is_percentage
from model.support.arrays import Mask
from model.support.formatting import format_exact
from model.support.progress import checkpoint

NO_VALUE = "#FORMULA?"
"""Stands for a formula that has no stored value."""

_BATCH_CELLS = 30_000
_DAY_ZERO = datetime(1899, 12, 31)
_ODS_DURATION = re.compile(r"PT(\d{1,9})H(\d\d?)M(\d\d?(?:\.\d+)?)S")


class Batch(NamedTuple):
    """Consecutive rows of a sheet's cells, of which the first has the index `start`."""

    start: int
    rows: list[list[object]]


class Grid:
    """A sheet's cells. Rows count from the top of the sheet, and columns from the column `left`."""

    def __init__(self, sheet: MarkedSheet) -> None:
        self._values, self.markup = values, markup = sheet
        self.name = values.name
        corners = [values.start, markup.end or values.end] if values.start and values.end else []
        for column, rows in markup.uncalculated.items():
            corners += [(rows[0], column), (rows[-1], column)]
        if markup.end:
            corners = [(min(r, markup.end.row), min(c, markup.end.column)) for r, c in corners]
        self.left = min((column for _row, column in corners), default=0)
        self.width = max((column + 1 for _row, column in corners), default=0) - self.left
        self.height = max((row + 1 for row, _column in corners), default=0)
        check_shape(self.height, self.width)
        self.hidden_rows = _mask(markup.hidden_rows, self.height)
        self.hidden_columns = _mask(markup.hidden_columns, self.left + self.width)[self.left :]
        self.merges = sorted(self._merges_within(), key=lambda merge: merge.rows.start)
        """A merge's columns count from `left`."""

    def _merges_within(self) -> Iterator[Merge]:
        for rows, columns in self.markup.merges:
            indices = range(columns.start - self.left, min(columns.stop - self.left, self.width))
            if rows and indices and indices.start >= 0 and rows.start < self.height:
                yield Merge(range(rows.start, min(rows.stop, self.height)), indices)

    def address(self, row: int, index: int) -> CellAddress:
        return CellAddress(row, self.left + index)

    def batches(self, first_row: int = 0) -> Iterator[Batch]:
        """The rows from `first_row` on, in batches. Merged cells starting there are filled down."""
        rows = islice(self._rows(), first_row, self.height)
        waiting = [m for m in reversed(self.merges) if m.rows.start >= first_row]
        filling: list[tuple[Merge, object]] = []
        start = first_row
        while cells := list(islice(rows, _BATCH_CELLS // max(self.width, 1))):
            checkpoint(start / self.height)
            batch, stop = Batch(start, cells), start + len(cells)
            self._show_as_seen(batch)
            while waiting and waiting[-1].rows.start < stop:
                merge = waiting.pop()
                filling.append((merge, cells[merge.rows.start - start][merge.columns.start]))
            _fill_down(batch, filling)
            filling = [(merge, cell) for merge, cell in filling if merge.rows.stop > stop]
            yield batch
            start = stop

    def _rows(self) -> Iterator[list[object]]:
        """The rows, then blank ones for ever: calamine omits formulas that have no value."""
        values = self._values
        if values.start:
            rows: Iterator[list[object]] = values.iter_rows(preserve_errors=True)  # type: ignore[assignment]
            if (values.start[1], values.width) != (self.left, self.width):
                before, after = [""] * (values.start[1] - self.left), [""] * self.width
                rows = ([*before, *row, *after][: self.width] for row in rows)
            yield from rows
        while True:
            yield [""] * self.width

    def _show_as_seen(self, batch: Batch) -> None:
        for code, marks in self.markup.percentages.items():
            for cells, index in self._marked(batch, marks):
                number = cells[index]
                if (type(number) is float or type(number) is int) and is_percentage(code, number):
                    # A spreadsheet's fifteen digits: the product alone makes 94.79999999999998.
                    cells[index] = float(f"{100 * number:.15g}")
        for text, marks in (*self.markup.errors.items(), (NO_VALUE, self.markup.uncalculated)):
            for cells, index in self._marked(batch, marks):
                cells[index] = text

    def _marked(self, batch: Batch, marks: CellSet) -> Iterator[tuple[list[object], int]]:
        start, stop = batch.start, batch.start + len(batch.rows)
        for column, rows in marks.items():
            if 0 <= (index := column - self.left) < self.width:
                for row in rows[bisect_left(rows, start) : bisect_left(rows, stop)]:
                    yield batch.rows[row - start], index


def _mask(ranges: list[range], count: int) -> Mask:
    mask = np.zeros(count, bool)
    for marked in ranges:
        mask[marked.start : marked.stop] = True
    return mask


def _fill_down(batch: Batch, merged: list[tuple[Merge, object]]) -> None:
    """Copy merged values down, except into rows that hold nothing else or only units."""
    start, filled = batch.start, []
    for (rows, indices), cell in merged:
        for cells in batch.rows[max(rows.start + 1 - start, 0) : rows.stop - start]:
            cells[indices.start : indices.stop] = [""] * len(indices)
            if not all(isinstance(c, str) and (not c or words.is_unit(c)) for c in cells):
                filled.append((cells, indices.start, cell))
    for cells, index, cell in filled:
        cells[index] = cell


def cell_text(cell: object) -> str:
    if isinstance(cell, str):
        if cell.startswith("PT") and (match := _ODS_DURATION.fullmatch(cell)):
            hours, minutes, seconds = map(float, match.groups())
            return _clock(timedelta(hours=hours, minutes=minutes, seconds=seconds))
        return cell
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return format_exact(cell)
    if isinstance(cell, date):
        return cell.isoformat()
    if isinstance(cell, time):
        return _clock(datetime.combine(_DAY_ZERO, cell) - _DAY_ZERO)
    if isinstance(cell, timedelta):
        return _clock(cell)
    return str(getattr(cell, "value", cell))  # An error's value is its text: #DIV/0!


def past_midnight(cell: object) -> object:
    """The duration that a date in 1900 stands for: among times, 25:00 is stored as such a date."""
    if not isinstance(cell, date) or cell.year != 1900:
        return cell
    moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
    # Spreadsheets count a 29 February 1900.
    return moment - _DAY_ZERO + timedelta(days=1 if cell.month > 2 else 0)


def _clock(elapsed: timedelta) -> str:
    """A duration as h:mm:ss, so that it is read like one in a text file."""
    minutes, milliseconds = divmod(round(abs(elapsed) / timedelta(milliseconds=1)), 60_000)
    sign, seconds = "-" if elapsed.days < 0 else "", f"{milliseconds / 1000:06.3f}"
    return f"{sign}{minutes // 60}:{minutes % 60:02}:{seconds.removesuffix('.000')}"
