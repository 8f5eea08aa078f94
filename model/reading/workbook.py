"""Recognises XLSX, XLS and ODS workbooks, and scans the sheets that hold the table."""

from model.meaning.read_options import ReadOptions
from model.reading.assembly import Assembly
from model.reading.cells.scan import Scan
from model.reading.plates.table import may_be_plate

Scanned = tuple[Assembly, list[Scan]]
_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    """Whether the bytes are a workbook. Programs often save text under the name .xls."""
    return data.startswith((_ZIP, _COMPOUND_FILE))


def scan_workbook(
    data: bytes, options: ReadOptions, is_map: bool = False
) -> tuple[list[Scanned], list[str]]:
    """Scans one sheet, or several that form one table. Also returns the names of all sheets."""
    # Their libraries would slow down every launch.
    from model.reading.sheets.books import open_book, refusing_damage
    from model.reading.sheets.choice import chosen_grid, sheet_names, sibling_grids
    from model.reading.sheets.plates import scan_plate_sheets
    from model.reading.sheets.table import scan_sheet

    with refusing_damage(data):
        book = open_book(data)
        grid = chosen_grid(book, options.sheet)
        plate = scan_plate_sheets(book, grid, options, is_map) if may_be_plate(options) else None
        if plate or is_map:
            return [plate] if plate else [], sheet_names(book)
        first = scan_sheet(grid, options)
        others = sibling_grids(book, grid.name, first[0].layout) if options.sheet is None else []
        return [first, *(scan_sheet(other, options) for other in others)], sheet_names(book)
