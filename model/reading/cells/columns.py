"""Turns a scanned column into cells, once its decimal mark and date order are chosen."""

from datetime import datetime, timedelta

import numpy as np

from model.parsing.cell import CellKind, has_comma
from model.reading.cells import words
from model.reading.cells.scan import EPOCH, MILLISECOND, Parsed, Scan
from model.support.arrays import Floats, Mask
from model.support.formatting import format_exact
from model.table import Cells
from model.table.cells import NO_ROWS

_DAY = timedelta(days=1) / MILLISECOND


def to_cells(
    scan: Scan, mark: str | None, order: str | None, guess: bool
) -> tuple[Cells, datetime | None]:
    """The column's cells and, for dates, their origin. An ambiguous cell, such as 1,200 with no
    `mark` or 03/04/2025 with no `order`, stays text unless `guess` is set.

    The scan's array of numbers is filled in and handed on, not copied.
    """
    parsed, numbers = scan.parsed, scan.numbers
    dated = scan.date_count > scan.number_count
    values, usable = _dates(parsed, order, guess) if dated else _numbers(parsed, mark, guess)
    strays = np.flatnonzero(~np.isnan(numbers)) if dated else NO_ROWS
    texts = origin = None
    if len(strays) or not usable.all():
        texts = np.full(len(scan), "", object)
        texts[parsed.rows[~usable]] = parsed.texts[~usable]
        guarded = parsed.where(parsed.matching(words.GUARDED.match))
        texts[guarded.rows] = [text[1:] for text in guarded.texts]
        texts[strays] = [format_exact(number) for number in numbers[strays]]
        numbers[strays] = np.nan
    if dated and usable.any():
        earliest = float(values[usable].min())
        origin, values = EPOCH + earliest * MILLISECOND, (values - earliest) / _DAY
    numbers[parsed.rows[usable]] = values[usable]
    return Cells(numbers, texts), origin


def _numbers(parsed: Parsed, mark: str | None, guess: bool) -> tuple[Floats, Mask]:
    usable = parsed.are_numbers
    with_comma = parsed.kinds == CellKind.EITHER_MARK
    if mark is None:  # Each cell's own mark is taken for the decimal one.
        with_comma[with_comma] = [has_comma(text) for text in parsed.texts[with_comma]]
        if not guess:
            usable &= ~with_comma
    return np.where(with_comma & (mark != "."), parsed.second, parsed.first), usable


def _dates(parsed: Parsed, order: str | None, guess: bool) -> tuple[Floats, Mask]:
    usable = parsed.kinds >= CellKind.DATE
    either = parsed.kinds == CellKind.EITHER_ORDER
    if order is None and not guess:
        usable &= ~either
    return np.where(either & (order == "mdy"), parsed.second, parsed.first), usable


def as_text(cells: Cells) -> Cells:
    texts, numeric = cells.all_texts().copy(), ~np.isnan(cells.numbers)
    texts[numeric] = [format_exact(number) for number in cells.numbers[numeric]]
    return Cells(Cells.blank(len(cells)).numbers, texts)
