"""Gathers a plate's grids from the sheets of a workbook."""

from dataclasses import replace

from model.meaning.read_options import ReadOptions
from model.reading.assembly import Assembly
from model.reading.cells.conventions import DecimalMarks
from model.reading.cells.scan import Scan
from model.reading.plates.grids import PlateGrid, find_grids
from model.reading.plates.table import has_plate, scan_grids
from model.reading.sheets.books import Book
from model.reading.sheets.choice import hidden_sheets, sheet_names
from model.reading.sheets.grid import Grid
from model.reading.sheets.table import head_of


def scan_plate_sheets(
    book: Book, chosen: Grid, options: ReadOptions, is_map: bool
) -> tuple[Assembly, list[Scan]] | None:
    """Scan the plate in the `chosen` sheet; None if it has none. Unless the user named a sheet, the
    grids of the other visible sheets are added."""
    if not (is_map or has_plate(find_grids(head_of(chosen)))):
        return None
    passed = hidden_sheets(book) if options.sheet is None else set(sheet_names(book))
    found: dict[str, list[PlateGrid]] = {}
    for name in (n for n in sheet_names(book) if n == chosen.name or n not in passed):
        sheet = chosen if name == chosen.name else Grid(book.sheet(name))
        if find_grids(head_of(sheet)):
            found[name] = find_grids(head_of(sheet, sheet.height))
    grids = [
        grid._replace(title=grid.title or (name if len(found) > 1 else ""))
        for name, own in found.items()
        for grid in own
    ]
    settled = replace(options, sheet=options.sheet and chosen.name, separator=None, encoding=None)
    return scan_grids(grids, DecimalMarks(options.decimal, point_is_safe=True), settled, is_map)
