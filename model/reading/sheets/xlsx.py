"""Opens an XLSX workbook, and reads its markup (hidden and merged cells, formats) from the XML."""

import io
import posixpath
import string
import sys
from array import array
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache, reduce
from itertools import islice
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
from python_calamine import CalamineWorkbook

from model.reading.sheets import xml_parts
from model.reading.sheets.markup import CellSet, MarkedSheet, Markup, Merge
from model.reading.sheets.number_formats import has_percentage
from model.reading.sheets.xml_parts import Attributes, is_unusual, pieces_with, plain_copy

WORKBOOK, _STYLES = "xl/workbook.xml", "xl/styles.xml"
_LINKS = "xl/_rels/workbook.xml.rels"
_SHARED = WORKBOOK, _STYLES, _LINKS, "xl/sharedstrings.xml", "_rels/.rels"
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%", "67": "t0%", "68": "t0.00%"}
_NAMESPACES = (
    "http://schemas.openxmlformats.org/spreadsheetml/2006/main}",
    "http://purl.oclc.org/ooxml/spreadsheetml/main}",
    "",
)
_READ_TAGS = "c", "v", "is", "f", "row", "col", "mergeCell"
_TAGS = {n + tag: tag for n in _NAMESPACES for tag in _READ_TAGS}
_SIGNS_OF_MARKUP = (
    *(rb"hidden(?!=.(0|false))", rb"f(?<![^<:]f)[\s/>]"),
    *(rb"ht(?<!\wht)[\s=](?!.[1-9])", rb"width(?!=.[1-9])"),
)


class XlsxBook:
    def __init__(self, data: bytes, archive: ZipFile) -> None:
        self._archive = archive
        self._members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
        self._shared = [self._members[path] for path in _SHARED if path in self._members]
        self._needs_copy = any(is_unusual(archive, part) for part in self._shared)
        source = plain_copy(archive, self._shared, {}) if self._needs_copy else io.BytesIO(data)
        self.values = CalamineWorkbook.from_filelike(source)
        book = self._tree(WORKBOOK)
        links = {link.get("Id"): link for link in self._tree(_LINKS)}
        self._parts = {
            sheet.get("name"): posixpath.join("/xl", links[link].get("Target", ""))
            for sheet in book.iterfind("{*}sheets/{*}sheet")
            for attribute, link in sheet.items()
            if attribute.endswith("}id") and link in links
        }
        self._recalculates = book.find("{*}calcPr[@fullCalcOnLoad]") is not None
        self._percentages = self._percentage_styles() if _STYLES in self._members else {}

    def sheet(self, name: str) -> MarkedSheet:
        archive, part = self._archive, self._member(self._parts[name])
        reader = _SheetReader(self._percentages, self._recalculates)
        needs_copy = self._needs_copy or is_unusual(archive, part)
        if needs_copy or not self._is_dense(part):
            reader.read(archive, part)
            book, strays = self.values, reader.find_strays()
            if strays or needs_copy:
                copy = plain_copy(archive, [*self._shared, part], {part: strays})
                book = CalamineWorkbook.from_filelike(copy)
            return MarkedSheet(book.get_sheet_by_name(name, load_merged_cells=False), reader.markup)
        with ThreadPoolExecutor(1) as pool:
            values = pool.submit(self.values.get_sheet_by_name, name, load_merged_cells=False)
            self._read_where_needed(reader, part)
        return MarkedSheet(values.result(), reader.markup)

    def _read_where_needed(self, reader: "_SheetReader", part: str) -> None:
        """Reads as far as the last cell that may have markup, and then the merges at the end."""
        styles = [rb"s(?<!\ws)(\s|=.[\s+0]*%b\D)" % index.encode() for index in self._percentages]
        if "0" in self._percentages:  # The style of every cell that names none.
            styles = [b"<"]
        marked = pieces_with(self._archive, part, [*_SIGNS_OF_MARKUP, *styles])
        merges = pieces_with(self._archive, part, [b"mergeCell"])
        if marked or merges:
            silent = range(max(marked, default=-2) + 2, min(merges, default=sys.maxsize))
            reader.read(self._archive, part, silent)

    def _member(self, path: str) -> str:
        return self._members[posixpath.normpath(path).lstrip("/").lower()]

    def _tree(self, path: str) -> ElementTree.Element:
        parser, builder = xml_parts.new_parser(), ElementTree.TreeBuilder()
        parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
        xml_parts.parse(parser, self._archive, self._member(path))
        return builder.close()

    def _percentage_styles(self) -> dict[str, str]:
        """The number format of each style that shows percentages, by the style's index."""
        styles = self._tree(_STYLES)
        formats = _BUILT_IN_FORMATS | {
            custom.get("numFmtId", ""): custom.get("formatCode", "")
            for custom in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        return {
            str(index): code
            for index, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
            if has_percentage(code := formats.get(style.get("numFmtId", ""), ""))
        }

    def _is_dense(self, part: str) -> bool:
        """Whether the stated rectangle costs no more to load than the cells that are in it."""
        with self._archive.open(part) as file:
            for _event, element in islice(ElementTree.iterparse(file, ["start"]), 8):
                if element.tag.endswith("dimension") and ":" in (stated := element.get("ref", "")):
                    rows, columns = _range(stated)
                    return 8 * len(rows) * len(columns) < self._archive.getinfo(part).file_size
        return False


class _SheetReader:
    def __init__(self, percentages: dict[str, str], recalculates: bool) -> None:
        self.markup, self._percentages = Markup(), percentages
        self._parser = xml_parts.new_parser()
        self._row = self._column = -1
        self._cell: Attributes = {}
        self._offset = 0
        self._filled = array("q")
        """The row, the column and the byte offset of each cell that has any content."""
        self._result: list[str] | None = None
        """The stored value of the cell's formula; None if it has no formula."""
        self._zeros: CellSet | None = defaultdict(list) if recalculates else None
        """Programs that cannot calculate store 0 for every formula, and ask for recalculation."""

    def read(self, archive: ZipFile, part: str, silent: range = range(0)) -> None:
        self._parser.StartElementHandler = self._start
        xml_parts.parse(self._parser, archive, part, silent)
        self._end_formula()
        self.markup.uncalculated |= self._zeros or {}

    def find_strays(self) -> set[int]:
        """Adds the stray cells to `markup`, and returns their byte offsets."""
        rows, columns, offsets = np.asarray(self._filled).reshape(-1, 3).T
        return set(offsets[self.markup.find_strays(rows, columns)].tolist())

    def _start(self, name: str, attributes: Attributes) -> None:
        """A row or cell that states no address follows the one before it."""
        tag, markup = _TAGS.get(name), self.markup
        if tag == "c":
            if self._result is not None:
                self._end_formula()
            address = attributes.get("r")
            self._column = _column(address.rstrip(string.digits)) if address else self._column + 1
            self._cell, self._offset = attributes, self._parser.CurrentByteIndex
            if code := self._percentages.get(attributes.get("s", "0")):
                markup.percentages[code][self._column].append(self._row)
        elif tag in ("v", "is", "f"):
            if self._result is not None:
                self._parser.CharacterDataHandler = self._result.append
            else:
                self._filled.extend((self._row, self._column, self._offset))
                self._result = [] if tag == "f" else None
        elif tag == "row":
            self._end_formula()
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
            if _is_hidden(attributes, "ht"):
                markup.hidden_rows.append(range(self._row, self._row + 1))
        elif tag == "col" and _is_hidden(attributes, "width"):
            markup.hidden_columns.append(range(int(attributes["min"]) - 1, int(attributes["max"])))
        elif tag == "mergeCell":
            markup.merges.append(_range(attributes["ref"]))
        elif self._cell.get("t") != "inlineStr":
            self._end_formula()

    def _end_formula(self) -> None:
        if self._result is None:
            return
        value = "".join(self._result).strip()
        self._result = self._parser.CharacterDataHandler = None
        # A formula that gives "" has the type str and an empty value.
        if not value and self._cell.get("t") != "str":
            self.markup.uncalculated[self._column].append(self._row)
        if value != "0":
            self._zeros = None
        elif self._zeros is not None:
            self._zeros[self._column].append(self._row)


def _is_hidden(attributes: Attributes, size: str) -> bool:
    return attributes.get("hidden") in ("1", "true") or float(attributes.get(size) or 1) == 0


@lru_cache(maxsize=2048)
def _column(letters: str) -> int:
    return reduce(lambda before, letter: 26 * before + int(letter, 36) - 9, letters, 0) - 1


def _range(reference: str) -> Merge:
    """The rows and columns of a reference such as B2:D9."""
    corners = reference.replace("$", "").upper().split(":")
    rows = [int(corner.lstrip(string.ascii_uppercase)) for corner in corners]
    columns = [_column(corner.rstrip(string.digits)) for corner in corners]
    return Merge(range(rows[0] - 1, rows[-1]), range(columns[0], columns[-1] + 1))
