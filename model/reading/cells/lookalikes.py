"""Finds cells that parse as numbers or dates, but that their column shows to mean another thing."""

import re
from collections import Counter
from itertools import pairwise

import numpy as np

from model.parsing.cell import CellKind
from model.parsing.dates import MONTH_AND_YEAR, date_pattern, month_number
from model.parsing.numbers import without_footnote
from model.reading.cells.scan import EPOCH, Scan
from model.support.arrays import Floats, Mask
from model.support.formatting import format_exact

_MISSING_CODE = re.compile(r"-9{2,4}\.9+|-9{3,5}")
_PLAIN_NUMBER = re.compile(r"[-−]?(?!0\d)\d*[.,]?\d+(?:[eE][-+]\d+)?")
_NUMBERED_PART = re.compile(r"\d+ ?[(\[].*")
_FAR_FUTURE = 2045
_CENTURY_MILLISECONDS = 36_525 * 86_400_000
"""The length of any century that starts after February 1900 and before 2000."""


def footnoted(scan: Scan) -> Mask:
    """Which of the parsed cells are numbers with a footnote mark."""
    return scan.parsed.numbers_matching(
        lambda text: text.strip("0123456789.,-%") and without_footnote(text)
    )


def with_lookalikes_as_text(scan: Scan) -> Scan:
    """The scan with cells such as 1 (a) or Jan-08 as text, if their column holds labels."""
    labels = _days_of_months(scan) if scan.date_count else footnoted(scan)
    if labels.any() and not scan.date_count and not scan.is_text:
        numbered = sum(bool(_NUMBERED_PART.fullmatch(text)) for text in scan.parsed.texts[labels])
        if 2 * numbered <= scan.number_count:
            return scan
    return scan.as_text(labels)


def _days_of_months(scan: Scan) -> Mask:
    """Which parsed cells, such as Jan-01, Jan-08 and Feb-05, are days and not years."""
    dated: Mask = scan.parsed.kinds == CellKind.DATE
    matches = map(date_pattern(MONTH_AND_YEAR).fullmatch, scan.parsed.texts[dated][:1000])
    pairs = list(dict.fromkeys((month_number(m["month"]), int(m["year"])) for m in matches if m))
    months, days = {month for month, _day in pairs}, {day for _month, day in pairs}
    steps = [(later[0] - month) % 12 for (month, _day), later in pairwise(pairs)]
    daily = len(days) > len(months) and max(days) <= 31 and 2 * steps.count(0) >= len(steps)
    return dated & daily


def in_own_notation(scan: Scan) -> Mask:
    """A mask of the parsed numbers whose spelling would matter in a label: 0124, 10%, or 1.10 in a
    column that also has 1.1."""
    cells = scan.parsed.where(scan.parsed.are_numbers)
    values = dict(zip(cells.texts.tolist(), cells.first.tolist(), strict=True))
    spellings = Counter(values.values())
    if values and not scan.assumed:  # Decimals that were read in bulk have kept no spelling.
        spellings.update(np.intersect1d(cells.first, scan.numbers).tolist())
    return scan.parsed.numbers_matching(
        lambda text: (
            not _PLAIN_NUMBER.fullmatch(text)
            or (spellings[values[text]] > 1 and text != format_exact(values[text]))
        )
    )


def missing_code(numbers: Floats) -> float | None:
    """The column's missing-value code: a -999 or -99.99 that lies apart from all other numbers."""
    lowest = float(np.fmin.reduce(numbers, initial=0))
    if not _MISSING_CODE.fullmatch(format_exact(lowest)):
        return None
    others = numbers[numbers > lowest]
    if len(others) < 2:
        return None
    return lowest if others.min() >= 0 or others.min() - lowest > 3 * np.ptp(others) else None


def century_earlier(scan: Scan) -> tuple[Mask, Scan, bool] | None:
    """Find two-digit years that the parser put in the 2000s, but that may belong to the 1900s.

    Returns a mask of those parsed cells, the scan with them moved back a century, and whether the
    column proves the move: they then adjoin its other years, and all run in order. None if there
    are no such years.
    """
    parsed = scan.parsed
    dated = parsed.kinds >= CellKind.DATE
    if not dated.any() or any(re.search(r"\d{4}", text) for text in parsed.texts[dated][:100]):
        return None
    moments = np.datetime64(EPOCH, "ms") + parsed.first[dated].astype("timedelta64[ms]")
    years = moments.astype("datetime64[Y]").astype(np.intp) + 1970
    distinct = np.unique(years)
    gaps = np.diff(distinct)
    if distinct[0] >= _FAR_FUTURE:
        late = years > 0
    elif distinct[0] < 2000 and len(gaps) and gaps.max() > distinct[0] + 100 - distinct[-1]:
        late = years > distinct[gaps.argmax()]
    else:
        return None
    steps, moved = np.diff(years - 100 * late), dated.copy()
    moved[dated] = late
    first, second = (times - _CENTURY_MILLISECONDS * moved for times in parsed[3:])
    in_order = not late.all() and bool(np.all(steps >= 0) or np.all(steps <= 0))
    return moved, Scan(scan.numbers, parsed._replace(first=first, second=second)), in_order
