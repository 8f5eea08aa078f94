"""Tables in text: CSV, TSV, and columns aligned with spaces."""

import codecs
import re
from dataclasses import replace

import numpy as np

from model.files.reading.assembly import Assembly
from model.files.reading.body import Body
from model.files.reading.content import Content
from model.files.reading.conventions import Marks
from model.files.reading.layout import Layout, Survey
from model.files.reading.results import ReadOptions
from model.files.reading.scan import Scan
from model.files.reading.separator import declared_separator, find_separator, rows_of, sample
from model.files.reading.splitting import SPACES, UNSEPARATED, Row, head_of
from model.refusal import Refusal
from model.support.i18n import _

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1258"]
_ANY_MESS = 100.0
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19]")
_DOCUMENT = re.compile(
    rb'\s*(?:<[?!]?[a-zA-Z]+[\s>]\s*[<a-z]|(?:\[\s*)?\{\s*"|\[\s*\[|%PDF|\{\\rtf)'
)


def no_table() -> Refusal:
    return Refusal(_("This is not a table. Open a CSV, TSV, TXT, DAT, XLSX, XLS or ODS file."))


def to_utf8(data: Content, encoding: str | None) -> tuple[Content, str]:
    """The text in UTF-8, and the name of the encoding that it had."""
    if encoding is None:
        from charset_normalizer import from_bytes

        # ASCII reads the same in each of them, so a little says as much as all of it.
        is_ascii = np.frombuffer(data, np.uint8).max() < 128 and b"\0" not in data[:4096]
        telling = data[:4096] if is_ascii else bytes(data)
        matches = from_bytes(
            telling, cp_isolation=_ENCODINGS, threshold=_ANY_MESS, preemptive_behaviour=False
        )
        # Bytes are not valid UTF-8 by chance, however odd a lone − looks among digits.
        match = min(matches, key=lambda found: found.encoding != "utf_8", default=None)
        if match is None:
            raise no_table()
        name = codecs.lookup(match.encoding).name
        return data if name == "utf-8" else str(data, name, "replace").encode(), name
    try:
        return str(data, encoding).encode(), codecs.lookup(encoding).name
    except LookupError:
        message = _("There is no encoding called “{name}”. Try utf-8, utf-16, cp1252 or cp1258.")
    except ValueError:
        message = _("The file is not written in {name}. Choose another encoding.")
    raise Refusal(message.format(name=encoding))


def with_line_feeds(data: Content) -> Content:
    """Without a byte-order mark, the end mark of DOS, or the bare returns of old Macs."""
    if data[:3] == codecs.BOM_UTF8 or data[-1:] == b"\x1a":
        data = bytes(data).removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    return data if data.find(b"\n", 0, 2**20) >= 0 else bytes(data).replace(b"\r", b"\n")


def scan_delimited(data: Content, options: ReadOptions) -> tuple[Assembly, list[Scan]]:
    """`data` is in UTF-8."""
    data = with_line_feeds(data)
    head = head_of(data, options.header_row or 0)
    start = data[:4096]
    if len(_CONTROL.findall(start)) > 1 + len(start) // 100 or _DOCUMENT.match(start):
        raise no_table()
    declared = declared_separator(head)
    separator = options.separator or declared or find_separator(head)
    rows = rows_of(head, separator)[1 if declared else 0 :]
    survey = Survey(sample(rows, 100 + (options.header_row or 0)))
    layout = _past_quoted_breaks(survey.layout(options.header_row), rows)
    layout = _with_row_names(layout, survey, head)
    marks = Marks(options.decimal, point_is_safe=separator not in (";", "\t"))
    offset = sum(map(len, head[: layout.data_line - 1]))
    scans = Body(data, offset, layout.data_line, separator).scan(marks)
    shown = None if separator == UNSEPARATED else separator
    settled = replace(options, sheet=None, header_row=layout.header_line, separator=shown)
    return Assembly(layout, marks, settled), scans


def _past_quoted_breaks(layout: Layout, rows: list[Row]) -> Layout:
    """A name in quotes may take up several lines."""
    last = next((row for row in reversed(rows) if row.line < layout.data_line), None)
    if last is None:
        return layout
    breaks = sum(len(re.findall(r"\r\n?|\n", cell)) for cell in last.cells)
    return replace(layout, data_line=max(layout.data_line, last.line + breaks + 1))


def _with_row_names(layout: Layout, survey: Survey, head: list[bytes]) -> Layout:
    """R and pandas print a first column of row names, and leave it out of the header."""
    width = len(layout.names) + 1
    lines = [line for line in survey.lines if line.number >= layout.data_line]
    if width == 1 or not lines or any(len(line.cells) != width for line in lines):
        return layout
    if not all(width - 1 in line.values for line in lines):
        return layout
    labels = [line.cells[0] for line in lines]
    quoted = all(head[line.number - 1].startswith(b'"') for line in lines)
    indented = head[layout.header_line - 1].startswith(SPACES.encode())
    counted = labels in ([str(n + start) for n in range(len(lines))] for start in (0, 1))
    header = head[layout.header_line - 1]
    named = 0 not in survey.numeric and len(set(labels)) == len(labels) and b"," not in header
    if named or (counted and (quoted or indented)) or (quoted and 0 not in survey.numeric):
        return replace(layout, names=("", *layout.names))
    return layout
