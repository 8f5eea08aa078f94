"""Turns a scanned column into cells, once its decimal mark and date order are chosen."""

from datetime import datetime, timedelta

import numpy as np

from model.files.reading import words
from model.files.reading.scan import EPOCH, MILLISECOND, Parsed, Scan, parse
from model.parsing.cell import Kind, has_comma
from model.support.arrays import Floats, Mask
from model.support.formatting import format_exact
from model.table import Cells
from model.table.cells import NO_ROWS

_DAY = timedelta(days=1) / MILLISECOND


def to_cells(
    scan: Scan, mark: str | None, order: str | None, guess: bool
) -> tuple[Cells, datetime | None]:
    """The cells and, for dates, their origin. What is in doubt stays text, unless `guess`.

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
        texts[strays] = [format_exact(number) for number in numbers[strays]]
        numbers[strays] = np.nan
    if dated and usable.any():
        earliest = float(values[usable].min())
        origin, values = EPOCH + earliest * MILLISECOND, (values - earliest) / _DAY
    numbers[parsed.rows[usable]] = values[usable]
    return Cells(numbers, texts), origin


def _numbers(parsed: Parsed, mark: str | None, guess: bool) -> tuple[Floats, Mask]:
    usable = (parsed.kinds >= Kind.NUMBER) & (parsed.kinds < Kind.DATE)
    with_comma = parsed.kinds == Kind.EITHER_MARK
    if mark is None:  # Each cell's own mark is taken for the decimal one.
        with_comma[with_comma] = [has_comma(text) for text in parsed.texts[with_comma]]
        if not guess:
            usable &= ~with_comma
    return np.where(with_comma & (mark != "."), parsed.second, parsed.first), usable


def _dates(parsed: Parsed, order: str | None, guess: bool) -> tuple[Floats, Mask]:
    usable = parsed.kinds >= Kind.DATE
    either = parsed.kinds == Kind.EITHER_ORDER
    if order is None and not guess:
        usable &= ~either
    return np.where(either & (order == "mdy"), parsed.second, parsed.first), usable


def without_shared_unit(scan: Scan) -> tuple[Scan, str | None]:
    """Read "96 mg" as 96 where most of the column has that unit, and no cell has another."""
    parsed = scan.parsed
    if not scan.is_text or not any(map(words.without_unit, parsed.texts[:50])):
        return scan, None
    measured = parsed.matching(words.without_unit)
    pairs = [words.without_unit(text) or ("", "") for text in parsed.texts[measured]]
    units = {unit for _number, unit in pairs}
    if len(units) != 1 or 2 * len(pairs) <= scan.counts[Kind.TEXT]:
        return scan, None
    texts = parsed.texts.copy()
    texts[measured] = [number for number, _unit in pairs]
    return Scan(scan.numbers, parse(parsed.rows, texts.tolist()), scan.assumed), units.pop()


def as_text(cells: Cells) -> Cells:
    texts, numeric = cells.all_texts().copy(), ~np.isnan(cells.numbers)
    texts[numeric] = [format_exact(number) for number in cells.numbers[numeric]]
    return Cells(Cells.blank(len(cells)).numbers, texts)
