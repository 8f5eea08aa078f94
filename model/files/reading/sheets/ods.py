"""The markup of ODS sheets. As with XLSX, the XML is searched, since parsing it would be slow."""

import html
import io
import re
from collections.abc import Iterator
from typing import NamedTuple
from zipfile import ZipFile

import numpy as np
from python_calamine import CalamineWorkbook

from model.files.reading.limits import check_shape
from model.files.reading.sheets.markup import Markup, Merge, Sheet
from model.support.progress import checkpoint

CONTENT, MANIFEST = "content.xml", "META-INF/manifest.xml"
_ATTRIBUTES = rb'((?:\s+[\w:.-]+="[^"]*")*)\s*'
_TABLE = re.compile(rb"<table:table" + _ATTRIBUTES + b">")
_COLUMN = re.compile(rb"<table:table-column" + _ATTRIBUTES + b"/?>")
_ROW = re.compile(rb"<table:table-row" + _ATTRIBUTES + b"/?>")
_CELL = re.compile(rb"<table:(?:covered-)?table-cell" + _ATTRIBUTES + b"(/?)>")
_NAME = re.compile(rb'table:name="([^"]*)"')
_HIDDEN = re.compile(rb'table:visibility="(?:collapse|filter)"')
_COUNT = re.compile(rb'table:number-([a-z-]+)="(\d+)"')
_LONG_RUN = re.compile(rb'-repeated="\d{3,}"')
_FILLED = b"office:value-type="
_MARKS = b'="percentage"', b"-spanned=", b":formula="


class _Run(NamedTuple):
    """A row, column or cell of the XML, which may stand for many alike."""

    places: range
    tag: re.Match[bytes]
    end: int


class OdsBook:
    def __init__(self, data: bytes, archive: ZipFile) -> None:
        self._xml = xml = archive.read(CONTENT)
        self._tables: dict[str, tuple[int, int, Markup]] = {}
        strays: list[_Run] = []
        for table in _runs(_TABLE, xml, 0, len(xml)):
            name, markup = _NAME.search(table.tag[1]), Markup()
            span = table.tag.end(), table.end
            self._tables[html.unescape(name[1].decode()) if name else ""] = *span, markup
            strays += self._find_strays(*span, markup)
        # calamine loads every sheet at once.
        copy = self._without(archive, strays) if strays else io.BytesIO(data)
        self.values = CalamineWorkbook.from_filelike(copy)

    def sheet(self, name: str) -> Sheet:
        values = self.values.get_sheet_by_name(name, load_merged_cells=False)
        start, end, markup = self._tables[name]
        columns = _runs(_COLUMN, self._xml, start, end)
        markup.hidden_columns = [run.places for run in columns if _HIDDEN.search(run.tag[1])]
        marks = [mark for mark in _MARKS if self._xml.find(mark, start, end) >= 0]
        for row in self._rows(start, end):
            if _HIDDEN.search(row.tag[1]):
                markup.hidden_rows.append(row.places)
            if any(self._xml.find(mark, row.tag.end(), row.end) >= 0 for mark in marks):
                for cell in self._cells(row):
                    self._read_cell(row.places, cell, markup)
        return Sheet(values, markup)

    def _rows(self, start: int, end: int) -> Iterator[_Run]:
        for row in _runs(_ROW, self._xml, start, end):
            checkpoint(row.end / len(self._xml))
            yield row

    def _cells(self, row: _Run) -> Iterator[_Run]:
        return _runs(_CELL, self._xml, row.tag.end(), row.end)

    def _read_cell(self, rows: range, cell: _Run, markup: Markup) -> None:
        attributes, left = cell.tag[1], cell.places.start
        if b"-spanned" in attributes:
            counts = dict(_COUNT.findall(attributes))
            height, width = (int(counts.get(way + b"-spanned", 1)) for way in (b"rows", b"columns"))
            merge = Merge(range(rows.start, rows.start + height), range(left, left + width))
            markup.merges.append(merge)
        if _FILLED + b'"percentage"' in attributes:
            marks = markup.percentages
        elif b":formula=" in attributes and not self._has_result(cell):
            marks = markup.uncalculated
        else:
            return
        check_shape(rows.stop, cell.places.stop)
        for column in cell.places:
            marks[column] += rows

    def _has_result(self, cell: _Run) -> bool:
        """A result of "" has no type, only an empty paragraph."""
        return _FILLED in cell.tag[1] or b"<text:p" in self._xml[cell.tag.end() : cell.end]

    def _find_strays(self, start: int, end: int, markup: Markup) -> list[_Run]:
        """Only a long run of empty rows or cells can come before a stray."""
        xml = self._xml
        last = xml.rfind(_FILLED, start, end)
        runs = _LONG_RUN.finditer(xml, start, max(start, last))
        if not any(map(self._comes_before_a_value, runs)):
            return []
        # The corners of each run of filled cells.
        corners = (
            (place, column, cell.tag.start())
            for row in self._rows(start, end)
            for cell in self._cells(row)
            if _FILLED in cell.tag[1]
            for place, column in {(row.places[k], cell.places[k]) for k in (0, -1)}
        )
        rows, columns, offsets = np.fromiter(corners, np.dtype((np.intp, 3))).T
        markup.find_strays(rows, columns)
        if markup.end is None:
            return []
        far = (rows > markup.end.row) | (columns > markup.end.column)
        alone = np.setdiff1d(offsets[far], offsets[~far]).tolist()
        return [next(_runs(_CELL, xml, offset, end)) for offset in alone]

    def _comes_before_a_value(self, run: re.Match[bytes]) -> bool:
        """Most long runs of cells only pad their row to the sheet's width."""
        if self._xml.endswith(b"rows", 0, run.start()):
            return True
        return _FILLED in self._xml[run.end() : self._xml.find(b"</table:table-row>", run.end())]

    def _without(self, archive: ZipFile, cells: list[_Run]) -> io.BytesIO:
        copy, done, xml = io.BytesIO(), 0, memoryview(self._xml)
        with ZipFile(copy, "w") as trimmed:
            for name in ("mimetype", MANIFEST):
                trimmed.writestr(name, archive.read(name))
            with trimmed.open(CONTENT, "w") as file:
                for cell in cells:
                    file.write(xml[done : cell.tag.start()])
                    file.write(b"<table:table-cell/>")
                    done = cell.tag.end()
                    if not cell.tag[2]:
                        done = self._xml.index(b"table-cell>", done) + len(b"table-cell>")
                file.write(xml[done:])
        copy.seek(0)
        return copy


def _runs(pattern: re.Pattern[bytes], xml: bytes, start: int, end: int) -> Iterator[_Run]:
    """Each reaches to the start of the next."""
    place, tags = 0, pattern.finditer(xml, start, end)
    tag = next(tags, None)
    while tag:
        following, count = next(tags, None), 1
        if b"-repeated" in tag[1]:
            counts = (int(n) for way, n in _COUNT.findall(tag[1]) if way.endswith(b"-repeated"))
            count = max(next(counts, 1), 1)
        yield _Run(range(place, place + count), tag, following.start() if following else end)
        place, tag = place + count, following
