"""Tables in XLSX, XLS and ODS workbooks."""

from __future__ import annotations

import io
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from model.files.reading.assembly import Assembly
from model.files.reading.conventions import Marks
from model.files.reading.layout import Survey
from model.files.reading.limits import check_shape, check_unpacked_size
from model.files.reading.results import ReadOptions
from model.files.reading.scan import Scan, parse
from model.files.reading.separator import sample
from model.files.reading.splitting import HEAD_LINES, Row
from model.files.reading.stack import stack
from model.refusal import Refusal
from model.support.formatting import format_exact
from model.support.i18n import _
from model.support.progress import checkpoint
from model.table import name_key

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BATCH_CELLS = 30_000


def is_workbook(data: bytes) -> bool:
    """By content: programs often save text under the name .xls."""
    return data.startswith((_ZIP, _COMPOUND_FILE))


def scan_workbook(data: bytes, options: ReadOptions) -> tuple[Assembly, list[Scan], list[str]]:
    """Also returns the names of the sheets."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

    try:
        if data.startswith(_ZIP):
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            names = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            sheet = _chosen_sheet(book, names, options.sheet)
            return *_scan_sheet(sheet, options), names
    except PasswordError:
        raise Refusal(_("The workbook has a password. Save a copy without one.")) from None
    except BaseException as error:
        damage = (CalamineError, zipfile.BadZipFile, OSError, NotImplementedError, UnicodeError)
        # A panic in calamine's Rust code arrives as an exception that cannot be imported.
        if isinstance(error, damage) or type(error).__name__ == "PanicException":
            message = _("The file is damaged, or is not a workbook. Save it again as XLSX or CSV.")
            raise Refusal(message) from None
        raise


def _chosen_sheet(book: CalamineWorkbook, names: list[str], wanted: str | None) -> CalamineSheet:
    """The one asked for or else the first that shows a table, passing over covers and notes."""
    from python_calamine import SheetVisibleEnum

    if wanted is not None:
        alike = [name for name in names if name_key(name) == name_key(wanted)]
        if not alike:
            message = _("The workbook has no sheet “{name}”. Its sheets are: {sheets}.")
            raise Refusal(message.format(name=wanted, sheets=", ".join(names)))
        name = wanted if wanted in alike else alike[0]
        return book.get_sheet_by_name(name, load_merged_cells=False)
    hidden = {s.name for s in book.sheets_metadata if s.visible != SheetVisibleEnum.Visible}
    best, most = None, -1
    for name in sorted(names, key=hidden.__contains__):
        checkpoint(0)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        lines = Survey(sample(_head(sheet, 0))).lines
        if sum(len(line.values) > 1 for line in lines) > 1:
            return sheet
        values = sum(len(line.values) for line in lines)
        if lines and values > most:
            best, most = sheet, values
    if best is None:
        raise Refusal(_("The table is empty."))
    return best


def _rows(sheet: CalamineSheet) -> Iterator[Sequence[object]]:
    """From the sheet's first row on, so that they count as the spreadsheet shows them."""
    if sheet.start is None:
        return iter(())
    check_shape(sheet.height, sheet.width)
    return sheet.iter_rows(preserve_errors=True)


def _head(sheet: CalamineSheet, extra_lines: int) -> list[Row]:
    count = HEAD_LINES + extra_lines + (sheet.start or (0, 0))[0]
    rows = enumerate(islice(_rows(sheet), count), 1)
    return [Row(line, texts) for line, cells in rows if any(texts := list(map(_text, cells)))]


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return format_exact(cell)
    if isinstance(cell, date):
        return cell.isoformat()
    return str(getattr(cell, "value", cell))  # An error's value is its text: #DIV/0!


def _scan_sheet(sheet: CalamineSheet, options: ReadOptions) -> tuple[Assembly, list[Scan]]:
    extra = options.header_row or 0
    layout = Survey(sample(_head(sheet, extra), 100 + extra)).layout(options.header_row)
    scans = stack(_batches(sheet, layout.data_line), sheet.height)
    settled = replace(
        options, sheet=sheet.name, header_row=layout.header_line, separator=None, encoding=None
    )
    return Assembly(layout, Marks(options.decimal, point_is_safe=True), settled), scans


def _batches(sheet: CalamineSheet, first_line: int) -> Iterator[list[Scan]]:
    rows, done = islice(_rows(sheet), first_line - 1, None), 0
    while batch := list(islice(rows, _BATCH_CELLS // sheet.width)):
        done += len(batch)
        checkpoint(min(done / sheet.height, 1))
        yield [_scan_cells(cells) for cells in zip(*batch, strict=True)]


def _scan_cells(cells: Sequence[object]) -> Scan:
    """Stored numbers are taken as they are; only the rest is parsed."""
    numbers = np.array([c if type(c) in (float, int) else np.nan for c in cells], np.float64)
    others = np.flatnonzero(~np.isfinite(numbers))
    numbers[others] = np.nan
    return Scan(numbers, parse(others, [_text(cells[row]) for row in others.tolist()]))
