"""Detects the encoding and layout of CSV, TSV and fixed-width text, and scans its columns."""

import codecs
import re
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from model.meaning.read_options import ReadOptions
from model.reading.assembly import Assembly
from model.reading.cells.conventions import DecimalMarks
from model.reading.cells.scan import Scan
from model.reading.cells.words import QUOTED_NA
from model.reading.structure.layout import Layout, Survey, SurveyedRow
from model.reading.structure.lines import Row, sample
from model.reading.text import fields
from model.reading.text.body import Body
from model.reading.text.head import Head
from model.reading.text.separator import declared_separator, find_separator
from model.reading.text.splitting import SPACES, UNSEPARATED, head_of, split_head
from model.reading.text.transposed import scan_transposed_text
from model.refusal import Refusal
from model.support.i18n import _

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatches

_CODE_PAGES = ["cp1252", "cp1258"]
_ENCODINGS = ["utf_8", "utf_16", *_CODE_PAGES]
_ANY_MESS = 100.0
_LONGEST_PREAMBLE_BYTES = 2**19
_NUMBER_ROWS = re.compile(rb'(?m)(?:^[^#%\n]{0,200}?\d"?[,;\t |]{1,40}"?[-+]?\.?\d.*\n){3}')
_BEYOND_ASCII = re.compile(rb"[A-Za-z ]{0,20}[\x80-\xff][A-Za-z \x80-\xff]{0,200}")
_NA_IN_QUOTES = re.compile(rb'"NA"(?<!""NA")(?!")')
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
_DOCUMENT = re.compile(
    rb'\s*(?:<[?!]?[a-zA-Z]+[\s>]\s*[<a-z]|(?:\[\s*)?\{\s*"|\[\s*\[|%PDF|\{\\rtf)'
)


def no_table() -> Refusal:
    return Refusal(_("This is not a table. Open a CSV, TSV, TXT, DAT, XLSX, XLS or ODS file."))


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text in UTF-8, and the name of the encoding that it had."""
    if encoding is None:
        # ASCII reads the same in each of them, so a little says as much as all of it.
        is_ascii = np.frombuffer(data, np.uint8).max() < 128 and b"\0" not in data[:4096]
        telling = data[:4096] if is_ascii else data
        matches = _matches(telling, _ENCODINGS)
        # Bytes are not valid UTF-8 by chance, however odd a lone − looks among digits.
        match = min(matches, key=lambda found: found.encoding != "utf_8", default=None)
        if match is None:
            raise no_table()
        if match.encoding.startswith("cp"):  # Many digits would drown the few words that tell.
            telling = b" ".join(dict.fromkeys(_BEYOND_ASCII.findall(data[: 2**18])))
            match = (telling and _matches(telling, _CODE_PAGES).best()) or match
        name = codecs.lookup(match.encoding).name
        return data if name == "utf-8" else str(data, name, "replace").encode(), name
    try:
        return str(data, encoding).encode(), codecs.lookup(encoding).name
    except LookupError:
        message = _("There is no encoding called “{name}”. Try utf-8, utf-16, cp1252 or cp1258.")
    except ValueError:
        message = _("The file is not written in {name}. Choose another encoding.")
    raise Refusal(message.format(name=encoding))


def _matches(data: bytes, encodings: list[str]) -> "CharsetMatches":
    from charset_normalizer import from_bytes

    return from_bytes(data, cp_isolation=encodings, threshold=_ANY_MESS, preemptive_behaviour=False)


def with_line_feeds(data: bytes) -> bytes:
    """The text without a byte-order mark or DOS end mark, and with old Macs' CR turned to LF."""
    data = data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    return data if data.find(b"\n", 0, 2**20) >= 0 else data.replace(b"\r", b"\n")


def scan_delimited(data: bytes, options: ReadOptions) -> tuple[Assembly, list[Scan]]:
    """Finds the layout of a text in UTF-8, and scans its columns."""
    data = with_line_feeds(data)
    head = head_of(data, options.header_row or 0)
    start = data[:4096]
    if len(_CONTROL.findall(start)) > 1 + len(start) // 100 or _DOCUMENT.match(start):
        raise no_table()
    declared = declared_separator(head)
    separator = options.separator or declared or find_separator(head)
    top = Head(head, separator)
    rows = top.rows[1 if declared else 0 :]
    survey = Survey(sample(rows, 100 + (options.header_row or 0)))
    if transposed := scan_transposed_text(data, head, separator, options, survey):
        return transposed
    if options.header_row is None and (line := _header_far_down(data, head)):
        assembly, scans = scan_delimited(data, replace(options, header_row=line))
        assembly.layout = replace(assembly.layout, is_chosen=False)
        return assembly, scans
    if options.header_row in (None, 1) and fields.quotes_text(head, separator):
        names = tuple(SurveyedRow(split_head(head, separator, 1)[0]).cells)
        layout = Layout(1, names, 2, header_rows=(names,), quotes_text=True)
        layout = replace(layout, is_chosen=bool(options.header_row), has_row_names=not names[0])
    else:
        layout = survey.layout(options.header_row)
    layout = _past_quoted_breaks(layout, rows)
    shown = None if separator == UNSEPARATED else separator
    settled = replace(options, sheet=None, header_row=layout.header_line, separator=shown)
    marks = DecimalMarks.of_text(options.decimal, separator)
    assembly = Assembly(layout, marks, settled)
    width = fields.count_fields(layout, survey, separator)
    if 0 < len(layout.names) != width and not fields.may_be_split(layout, survey, head, settled):
        assembly.line_up(width, fields.alignment(layout, survey, width, options))
    offset = sum(map(len, head[: layout.data_line - 1]))
    if layout.quotes_text and b'"NA"' in data:
        data = data[:offset] + _NA_IN_QUOTES.sub(f'"{QUOTED_NA}"'.encode(), data[offset:])
    scans = Body(data, offset, layout.data_line, separator).scan(marks)
    grid = top.grid if top.width == width else None
    if separator == SPACES and (fields.is_ragged(scans, width) or (grid and grid.spaced_cells)):
        numeric = {index for index in survey.numeric if index < width}
        text, misfits = fields.mended(str(data[offset:], "utf-8", "replace"), grid, width, numeric)
        scans = Body(text.encode(), 0, 1, separator).scan(marks)
        assembly.misfits = np.array([row for row in misfits if row < len(scans[0])], np.intp)
    return assembly, scans


def _header_far_down(data: bytes, head: list[bytes]) -> int | None:
    """The header's line number, if the rows of numbers start only beyond the lines in `head`."""
    size = sum(map(len, head))
    if size == len(data) or _NUMBER_ROWS.search(b"".join(head)):
        return None
    found = _NUMBER_ROWS.search(data[:_LONGEST_PREAMBLE_BYTES])
    if found is None:
        return None
    above = data[: found.start()].rstrip().splitlines()
    return None if re.search(rb"(?:^|[,;\t |])[-+.]?\d", above[-1]) else len(above)


def _past_quoted_breaks(layout: Layout, rows: list[Row]) -> Layout:
    """The layout with its data starting below a header whose quoted names span several lines."""
    last = next((row for row in reversed(rows) if row.line < layout.data_line), None)
    if last is None:
        return layout
    breaks = sum(len(re.findall(r"\r\n?|\n", cell)) for cell in last.cells)
    return replace(layout, data_line=max(layout.data_line, last.line + breaks + 1))
