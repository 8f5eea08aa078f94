"""Opens an ODS workbook, and reads its markup (hidden and merged cells, formats) from the XML."""

import io
import re
from array import array
from collections import defaultdict
from zipfile import ZipFile

import numpy as np
from python_calamine import CalamineWorkbook

from model.reading.limits import check_shape
from model.reading.sheets import xml_parts
from model.reading.sheets.markup import CellSet, MarkedSheet, Markup, Merge
from model.reading.sheets.xml_parts import ODF, Attributes, is_unusual, pieces_with, plain_copy

CONTENT, MANIFEST = "content.xml", "META-INF/manifest.xml"
_TABLE, _OFFICE, _TEXT = (ODF.format(name) + "}" for name in ("table", "office", "text"))
_SHEET, _COLUMN, _ROW = f"{_TABLE}table", f"{_TABLE}table-column", f"{_TABLE}table-row"
_CELLS, _PARAGRAPH = (f"{_TABLE}table-cell", f"{_TABLE}covered-table-cell"), f"{_TEXT}p"
_TYPE, _VALUE, _FORMULA = f"{_OFFICE}value-type", f"{_OFFICE}value", f"{_TABLE}formula"
_REPEATS = f"{_TABLE}number-rows-repeated", f"{_TABLE}number-columns-repeated"
_SPANS = f"{_TABLE}number-rows-spanned", f"{_TABLE}number-columns-spanned"
_ERROR = re.compile(r"#[^\d\s#]\S*|Err:\d+")
_SIGNS_OF_MARKUP = (
    *(b"percentage", b"-spanned", b":formula", rb"visibility(?!=.visible)", rb"#(?<![^>\s]#)"),
    # A stray follows a long run of rows or cells, but most such runs only pad the sheet.
    rb"rows-repeated(?!=.\d\d?\D|((?!value-type).){0,2000}?</table:table>)",
    rb"columns-repeated(?!=.\d\d?\D|((?!value-type).){0,2000}?</?table:table-row)",
)


class OdsBook:
    def __init__(self, data: bytes, archive: ZipFile) -> None:
        reader, strays = _ContentReader(), set[int]()
        needs_copy = is_unusual(archive, CONTENT) or is_unusual(archive, MANIFEST)
        if needs_copy or pieces_with(archive, CONTENT, _SIGNS_OF_MARKUP):
            strays = reader.read(archive)
        source = io.BytesIO(data)
        if strays or needs_copy:
            source = plain_copy(archive, ("mimetype", MANIFEST, CONTENT), {CONTENT: strays})
        self.values = CalamineWorkbook.from_filelike(source)  # This loads every sheet at once.
        self._markups = reader.markups

    def sheet(self, name: str) -> MarkedSheet:
        values = self.values.get_sheet_by_name(name, load_merged_cells=False)
        return MarkedSheet(values, self._markups[name])


class _ContentReader:
    """Collects each sheet's markup. An XML row or cell may stand for a run of equal ones."""

    def __init__(self) -> None:
        self.markups: dict[str, Markup] = defaultdict(Markup)
        self._parser, self._markup = xml_parts.new_parser(), Markup()
        self._rows = self._columns = range(0)
        self._filled = array("q")
        """The first and last row and column, with the byte offset, of each run that has a value."""
        self._strays: set[int] = set()
        self._doubtful: Attributes | None = None
        """The cell being read, if only its text can tell what it holds."""
        self._text: list[str] | None = None

    def read(self, archive: ZipFile) -> set[int]:
        """Fills `markups`, and returns the byte offsets of the stray cells."""
        self._parser.StartElementHandler = self._start
        xml_parts.parse(self._parser, archive, CONTENT)
        self._end_sheet()
        return self._strays

    def _start(self, name: str, attributes: Attributes) -> None:
        if name in _CELLS:
            self._start_cell(attributes)
        elif name == _PARAGRAPH:
            if self._doubtful:
                self._text = []  # A comment's paragraphs come before the cell's own.
                self._parser.CharacterDataHandler = self._text.append
        elif name == _ROW:
            self._rows, self._columns = _after(self._rows, attributes.get(_REPEATS[0])), range(0)
            if _is_hidden(attributes):
                self._markup.hidden_rows.append(self._rows)
        elif name == _COLUMN:
            self._columns = _after(self._columns, attributes.get(_REPEATS[1]))
            if _is_hidden(attributes):
                self._markup.hidden_columns.append(self._columns)
        elif name == _SHEET:
            self._end_sheet()
            self._markup = self.markups[attributes.get(f"{_TABLE}name", "")]

    def _start_cell(self, attributes: Attributes) -> None:
        rows = self._rows
        self._columns = columns = _after(self._columns, attributes.get(_REPEATS[1]))
        if _SPANS[0] in attributes or _SPANS[1] in attributes:
            (height, width), top, left = map(attributes.get, _SPANS), rows.start, columns.start
            self._markup.merges.append(
                Merge(_after(range(top), height), _after(range(left), width))
            )
        if kind := attributes.get(_TYPE):
            offset = self._parser.CurrentByteIndex
            self._filled.extend((rows.start, columns.start, offset))
            if len(rows) * len(columns) > 1:
                self._filled.extend((rows[-1], columns[-1], offset))
            if kind == "percentage":
                self._mark(self._markup.percentages["0%"])
        if attributes.get(_VALUE) == "0" or (_FORMULA in attributes and _VALUE not in attributes):
            self._doubtful, self._parser.EndElementHandler = attributes, self._end_doubtful

    def _end_doubtful(self, name: str) -> None:
        """Excel saves an error as 0 and LibreOffice as "", each with the error as its text."""
        if name not in _CELLS or self._doubtful is None:
            return
        # A result of "" has no type, only an empty paragraph.
        if self._text is None and _TYPE not in self._doubtful:
            self._mark(self._markup.uncalculated)
        elif _ERROR.fullmatch(text := "".join(self._text or ()).strip()):
            self._mark(self._markup.errors[text])
        self._doubtful = self._text = None
        self._parser.CharacterDataHandler = self._parser.EndElementHandler = None

    def _mark(self, cells: CellSet) -> None:
        check_shape(len(self._rows), len(self._columns))
        for column in self._columns:
            cells[column] += self._rows

    def _end_sheet(self) -> None:
        rows, columns, offsets = np.asarray(self._filled).reshape(-1, 3).T
        if (far := self._markup.find_strays(rows, columns)).any():
            self._strays.update(np.setdiff1d(offsets[far], offsets[~far]).tolist())
        self._filled, self._rows, self._columns = array("q"), range(0), range(0)


def _after(before: range, count: str | None) -> range:
    return range(before.stop, before.stop + (max(int(count), 1) if count else 1))


def _is_hidden(attributes: Attributes) -> bool:
    return attributes.get(f"{_TABLE}visibility") in ("collapse", "filter")
