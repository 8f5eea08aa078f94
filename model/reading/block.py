"""Reads cells that are pasted into the grid."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from model.parsing.cell import CellKind, has_comma
from model.reading.cells.columns import to_cells
from model.reading.cells.conventions import DecimalMarks, choose_orders
from model.reading.cells.lookalikes import with_lookalikes_as_text
from model.reading.cells.scan import Scan, scan_rows
from model.reading.limits import check_shape
from model.reading.structure.layout import Survey, SurveyedRow
from model.reading.structure.lines import Row, sample
from model.reading.text.body import Body
from model.reading.text.delimited import with_line_feeds
from model.reading.text.separator import find_separator
from model.reading.text.splitting import (
    SPACES,
    UNSEPARATED,
    UnclosedQuote,
    head_of,
    split_head,
)
from model.table import Block, Column, name_key

# Spreadsheets leave a ditto mark unquoted. Taken for a quote, it would swallow rows.
_DITTO = re.compile(rb'(?m)(?:^|\t)"(?:\t|\r?\n(?:"\r?$|[-\d.,]*\r?$))')


class Pasted(NamedTuple):
    block: Block
    open_number: str | None = None
    """The first cell, such as 1.200, whose value depends on an unknown decimal mark."""
    open_date: str | None = None
    """The first cell, such as 03/04/2025, whose value depends on an unknown date order."""


@dataclass(frozen=True)
class PastedText:
    text: str
    tabbed: bool = False
    """Whether the text is known to be tab-separated, even if it has only one column."""
    mark: str | None = None
    """The decimal mark that the text was written with, if known."""

    @cached_property
    def _data(self) -> bytes:
        return with_line_feeds(self.text.encode(errors="replace"))

    @cached_property
    def _head(self) -> list[bytes]:
        return head_of(self._data)

    @cached_property
    def _separator(self) -> str:
        return "\t" if self.tabbed or b"\t" in self._data else _separator_without_tabs(self._head)

    @cached_property
    def _rows(self) -> list[Row]:
        return split_head(self._head, self._separator) if self._data else []

    @cached_property
    def words_above_numbers(self) -> list[str]:
        """The first row's words, if that row has only words where the others have numbers."""
        survey = Survey(sample(self._rows))
        if len(self._rows) < 2 or not survey.lines or survey.lines[0].number != 1:
            return []
        first = survey.lines[0]
        if first.values or not survey.is_header(first):
            return []
        return list(dict.fromkeys(first.cells[p] for p in sorted(first.words & survey.numeric)))

    def has_header(self, names: Sequence[str], position: int, row_count: int) -> bool | None:
        """Whether the first row is a header, if pasted at `position` into columns with these names.

        None if the user must be asked. Taking a row for a header moves every cell below it up, so
        words alone, such as “broken”, are not enough.
        """
        if not self.words_above_numbers:
            return False
        pairs = zip(self._rows[0].cells, names, strict=False)
        if names and all(name_key(cell) == name_key(name) for cell, name in pairs):
            return True
        if position:
            return False
        fills_new_columns = not names and len(self._data.splitlines()) == row_count + 1
        is_evident = fills_new_columns and len(self.words_above_numbers) > 1
        return True if is_evident or not row_count else None

    def read(self, header: bool, decimal: str | None = None, dates: str | None = None) -> Pasted:
        """Parse the pasted cells. `decimal` and `dates` settle the ambiguous ones."""
        if not self._data:
            return Pasted(Block(None, (), 0))
        names = SurveyedRow(self._rows[0]).cells if header and len(self._rows) > 1 else []
        marks = DecimalMarks(self.mark, point_is_safe=False)
        scans = self._scans(self._rows[1].line if names else 1, marks)
        count = len(scans[0])
        scans += [Scan.blank(count) for _name in names[len(scans) :]]
        check_shape(count, len(scans))
        titles = (*names, *[""] * (len(scans) - len(names)))
        own_marks, own_orders = marks.choose(scans).by_column, choose_orders(scans, None).by_column
        columns, open_number, open_date = [], None, None
        for key, scan in enumerate(map(with_lookalikes_as_text, scans)):
            mark, order = own_marks[key], own_orders[key] or dates
            open_number = open_number or (None if mark else _first(scan, CellKind.EITHER_MARK))
            open_date = open_date or (None if order else _first(scan, CellKind.EITHER_ORDER))
            cells = to_cells(scan, mark or _fallback_mark(scan, decimal), order, guess=False)
            columns.append(Column.loaded(key, titles[key], *cells))
        block = Block(titles if names else None, tuple(columns), count)
        return Pasted(block, open_number, open_date)

    def _scans(self, line: int, marks: DecimalMarks) -> list[Scan]:
        data, start = self._data, sum(map(len, self._head[: line - 1]))
        if self.tabbed or b'"' not in data or not _DITTO.search(data):
            with suppress(UnclosedQuote):
                return Body(data, start, line, self._separator).scan(marks)
        # The quotation marks are only parts of texts.
        lines = data[start:].splitlines()
        return scan_rows([cells.decode().split(self._separator) for cells in lines])


def _first(scan: Scan, kind: CellKind) -> str | None:
    return next(iter(scan.parsed.texts[scan.parsed.kinds == kind]), None)


def _fallback_mark(scan: Scan, decimal: str | None) -> str | None:
    """`decimal`, unless the ambiguous cells may have been copied from the app's own grid, which
    writes 1.234 with a point whatever the decimal mark, but never writes 8.000."""
    either = scan.parsed.texts[scan.parsed.kinds == CellKind.EITHER_MARK]
    foreign = any(has_comma(text) or text.endswith("0") for text in either)
    return decimal if foreign else None


def _separator_without_tabs(head: list[bytes]) -> str:
    """The separator of pasted text. It is one column unless splitting reveals numbers."""
    whole = [SurveyedRow(row) for row in split_head(head, UNSEPARATED) if row.cells]
    separator = find_separator(head)
    if len(whole) < 2 or separator == UNSEPARATED:
        return UNSEPARATED
    survey = Survey(sample(split_head(head, separator)))
    headed = survey.header == 0 and len(survey.lines[0].filled) > 1 and bool(survey.numeric)
    if 2 * sum(bool(line.values) for line in whole[1:]) >= len(whole) - 1:
        # "x,y" heads two columns; "Mass, g" and "Mass in g" head one.
        two_names = headed and separator != SPACES and b", " not in head[0]
        return separator if two_names else UNSEPARATED
    least = 2 if separator == SPACES or (not headed and separator == ",") else 1
    return separator if len(survey.numeric) >= least else UNSEPARATED
