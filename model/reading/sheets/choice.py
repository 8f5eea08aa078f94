"""Chooses the sheet to read."""

import operator

from python_calamine import SheetTypeEnum, SheetVisibleEnum

from model.reading.sheets.books import Book
from model.reading.sheets.grid import NO_VALUE, Grid
from model.reading.sheets.siblings import repeat_and_condition
from model.reading.sheets.table import head_of
from model.reading.structure.layout import Layout, Survey
from model.reading.structure.lines import sample
from model.refusal import Refusal
from model.support.i18n import _
from model.support.progress import checkpoint
from model.table import name_key


def sheet_names(book: Book) -> list[str]:
    return [s.name for s in book.values.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]


def hidden_sheets(book: Book) -> set[str]:
    return {s.name for s in book.values.sheets_metadata if s.visible != SheetVisibleEnum.Visible}


def sibling_grids(book: Book, chosen: str, layout: Layout) -> list[Grid]:
    """The other visible sheets that have the chosen one's header, for other batches or storage
    conditions. Empty if two sheets are for the same batch and condition."""
    if (own := repeat_and_condition(chosen, layout)) is None:
        return []
    grids, labels, passed = [], [own], {chosen, *hidden_sheets(book)}
    for name in (name for name in sheet_names(book) if name not in passed):
        checkpoint(0)
        grid = Grid(book.sheet(name))
        survey = Survey(sample(head_of(grid)))
        if not survey.numeric:
            continue
        other = survey.layout()
        names = ([*filter(None, map(name_key, each.names))] for each in (layout, other))
        if operator.eq(*names) and (label := repeat_and_condition(name, other)):
            grids.append(grid)
            labels.append(label)
    return grids if len(set(labels)) == len(labels) else []


def chosen_grid(book: Book, wanted: str | None) -> Grid:
    """The sheet asked for, or else the first that shows a table, passing over covers and notes."""
    names = sheet_names(book)
    if wanted is not None:
        alike = [name for name in names if name_key(name) == name_key(wanted)]
        if not alike:
            message = _("The workbook has no sheet “{name}”. Its sheets are: {sheets}.")
            raise Refusal(message.format(name=wanted, sheets=", ".join(names)))
        return Grid(book.sheet(wanted if wanted in alike else alike[0]))
    hidden = hidden_sheets(book)
    best, most = None, -1
    for name in sorted(names, key=hidden.__contains__):
        checkpoint(0)
        grid = Grid(book.sheet(name))
        lines = Survey(sample(head_of(grid))).lines
        counts = [len(line.values) + line.cells.count(NO_VALUE) for line in lines]
        if sum(count > 1 for count in counts) > 1:
            return grid
        if lines and sum(counts) > most:
            best, most = grid, sum(counts)
    if best is None:
        raise Refusal(_("The table is empty."))
    return best
