"""Numbers on the clipboard that mean the same to every spreadsheet, whatever its decimal mark.

Spreadsheets prefer HTML to plain text, and there a cell states its value beside the text that it
shows: Excel's in x:num, LibreOffice's in sdval, Google Sheets' in data-sheets-value.
"""

import csv
import html
import io
import math
import re
from datetime import datetime, timedelta
from typing import NamedTuple

from PySide6.QtCore import QLocale, QMimeData
from PySide6.QtGui import QGuiApplication

from model.parsing.cell import CellKind, read_cell
from model.support.lazy import lazy_pattern
from model.support.progress import checkpoint

MOST_HTML_CHARACTERS = 2_000_000
"""The longest plain text that is also copied as HTML, which is five times its size."""

_NUMBER = lazy_pattern(r"(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)( %)?")
_ISO_DATE = lazy_pattern(r"\d{4}-\d\d-\d\d(?: [\d:.]+)?")
_DAY_ZERO = datetime(1899, 12, 30)
_QUOTED_OR_DECIMAL = lazy_pattern(
    r'(?<![^\t\n])(?:"(?:[^"]|"")*"|(-?\d+)\.(\d+(?:e[-+]?\d+)?(?: %)?)(?![^\t\n]))'
)
_PAGE = (
    '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head>'
    '<meta http-equiv="Content-Type" content="text/html; charset=utf-8"></head>'
    "<body><table>{rows}</table></body></html>"
)
_STATED_MARK = lazy_pattern(r'mso-displayed-decimal-separator:\s*"\\?([.,])"')
_VALUED_CELL = lazy_pattern(
    r"""<td\b[^<>]*?(?:sdval="|x:num="|data-sheets-value=.\{[^<>}]*,(?:"3"|&quot;3&quot;):)"""
    r"(-?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?)[^<>]*>(?:<(?!/td)[^<>]*>)*([^<>]*)"
)


class Flavours(NamedTuple):
    """The same cells in two clipboard formats. `html` is empty if the copy is too large."""

    text: str
    html: str

    def mime_data(self) -> QMimeData:
        data = QMimeData()
        data.setText(self.text)
        if self.html:
            data.setHtml(self.html)
        return data


def spreadsheet_mime_data(cells: str) -> QMimeData:
    """Clipboard data for tab-separated `cells` that have decimal points."""
    return flavours_of(cells, system_mark()).mime_data()


def system_mark() -> str:
    """The decimal mark that a spreadsheet on this computer expects in plain text."""
    return "," if QLocale.system().decimalPoint() == "," else "."


def flavours_of(cells: str, mark: str) -> Flavours:
    """Tab-separated `cells` as plain text with this decimal `mark`, and as HTML.

    This function makes no Qt object, so it may run on a worker.
    """
    text = cells if mark == "." else _QUOTED_OR_DECIMAL.sub(_with_comma, cells)
    if len(cells) > MOST_HTML_CHARACTERS:
        return Flavours(text, "")
    rows = []
    try:
        for row in csv.reader(io.StringIO(cells), delimiter="\t"):
            checkpoint(1)
            rows.append("".join(_html_cell(cell, mark) for cell in row or [""]))
    except csv.Error:  # A cell longer than any spreadsheet's.
        return Flavours(text, "")
    return Flavours(text, _PAGE.format(rows="".join(f"<tr>{row}</tr>\n" for row in rows)))


def _with_comma(match: re.Match[str]) -> str:
    return f"{match[1]},{match[2]}" if match[1] else match[0]


def _html_cell(cell: str, mark: str) -> str:
    """One cell as HTML. In sdnum, locale 1033 says that the value and format are in English."""
    if not cell:
        return "<td></td>"
    if number := _NUMBER.fullmatch(cell):
        value, look = number[1], 'sdnum="1033;"'
        if number[2]:
            value = f"{float(value) / 100:.15g}"
            look = 'sdnum="1033;1033;0.00%" style="mso-number-format:Percent"'
        return f'<td x:num="{value}" sdval="{value}" {look}>{cell.replace(".", mark)}</td>'
    moment = read_cell(cell).first if _ISO_DATE.fullmatch(cell) else None
    if isinstance(moment, datetime):
        days, look = (moment - _DAY_ZERO) / timedelta(days=1), "YYYY-MM-DD HH:MM:SS"[: len(cell)]
        return f'<td sdval="{days}" sdnum="1033;1033;{look}">{cell}</td>'
    # Marked as text, so that 1-2 does not become a date. A plain <br> would start a row in Excel.
    text = html.escape(cell).replace("\n", '<br style="mso-data-placement:same-cell">')
    return f"""<td sdnum="1033;1033;@" style='mso-number-format:"\\@"'>{text}</td>"""


def clipboard_mark() -> str | None:
    """The decimal mark of the spreadsheet that was copied from, if its HTML gives it away."""
    clipboard = QGuiApplication.clipboard()
    # Fetching the HTML of a huge copy would hold up the window for longer than a question does.
    if len(clipboard.text()) > MOST_HTML_CHARACTERS:
        return None
    page = clipboard.mimeData().html()
    for cell in _VALUED_CELL.finditer(page):
        # LibreOffice writes the value with its own mark, but never groups its digits.
        value, reading = float(cell[1].replace(",", ".")), read_cell(html.unescape(cell[2]))
        if reading.kind is CellKind.EITHER_MARK:
            for mark, number in (".", reading.first), (",", reading.second):
                meant = 100 * value if "%" in reading.text else value
                if isinstance(number, float) and math.isclose(number, meant, rel_tol=0.01):
                    return mark
    stated = _STATED_MARK.search(page)
    return stated[1] if stated else None
