"""Finds rows of totals or means, by label and by arithmetic, since Total may also be a name."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model.meaning.vocabulary import is_just, says
from model.parsing.cell import CellKind
from model.reading.cells.scan import Scan
from model.support.arrays import Floats, Ints

_LONGEST_SUMMARY = 12
_LONGEST_LABEL = 45
_MOST_SUBTOTALS = 2000
_MOST_LABELS = 20_000
"""In a column with more different texts, only the last rows are looked at."""


class Totals(NamedTuple):
    proven: Ints
    """The rows that are surely totals or statistics, by their labels or their arithmetic."""
    suspected: Ints
    """The last rows, if they are labelled as totals but do not add up."""


def _says_total(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and says(text, "total_row")


def _is_statistic(text: str) -> bool:
    """Whether the text may label a row beside a total. Alone, Max may be a name."""
    return is_just(text, "statistic_row")


def find_totals(scans: Sequence[Scan], numbers: Sequence[Floats]) -> Totals:
    """The rows of totals and their statistics. `numbers` are the columns of measurements."""
    labelled: dict[str, list[int]] = defaultdict(list)
    proven: set[int] = set()
    for scan in scans:
        cells = scan.parsed
        if len(set(scan.texts[: 2 * _MOST_LABELS].tolist())) > _MOST_LABELS:
            cells = cells.where(cells.rows >= len(scan) - _LONGEST_SUMMARY)
        found = cells.where(cells.matching(_says_total))
        if not scan.is_text:
            # Among numbers, such a word names no group. Inside a row, it may be a remark on one
            # cell, as “total loss” is, unless it recurs as Mean does below each set of injections.
            for row, text in zip(found.rows.tolist(), found.texts, strict=True):
                if _leads(scans, row, text) or (len(found.rows) > 1 and is_just(text, "total_row")):
                    proven.add(row)
                elif len(found.rows) <= _MOST_SUBTOTALS:
                    labelled[text].append(row)
        elif len(found.rows) <= _MOST_SUBTOTALS:
            for row, text in zip(found.rows.tolist(), found.texts, strict=True):
                labelled[text].append(row)
    suspects = np.array(sorted(proven.union(*labelled.values())), np.intp)
    closing, suspected = _closing_summary(scans, set(suspects.tolist())), set()
    for label, rows in labelled.items():
        closes = closing.issuperset(rows) and all(_leads(scans, row, label) for row in rows)
        closes = closes and is_just(label, "total_row")
        # A last row may have coarsely rounded means, or rates beside its sums. One coarse match
        # among several columns proves nothing.
        proofs = [(1.0, 0.5), (0.01, 0.3 if rows[0] > 2 else 0.5)] if closes else [(0.01, 0.5)]
        if any(
            all(_agreement(numbers, row, suspects, tolerance) > share for row in rows)
            for tolerance, share in proofs
        ):
            proven.update(rows)
        elif closes:
            suspected.update(rows)
    proven |= _statistics_beside(scans, proven)
    if proven & closing:
        proven |= closing
    if not proven and _ends_in_bare_total(scans, numbers):
        proven.add(len(scans[0]) - 1)
    suspected = closing - proven if suspected - proven else set()
    return Totals(np.array(sorted(proven), np.intp), np.array(sorted(suspected), np.intp))


def _statistics_beside(scans: Sequence[Scan], totals: set[int]) -> set[int]:
    """The rows such as SD and %RSD that follow a mean."""
    found = set()
    for total in sorted(totals)[:_MOST_SUBTOTALS]:
        for row in range(total + 1, min(total + _LONGEST_SUMMARY, len(scans[0]))):
            labelled = (scan for scan in scans if _says_total(scan.text_at(total)))
            if not any(_is_statistic(scan.text_at(row)) for scan in labelled):
                break
            found.add(row)
    return found


def _closing_summary(scans: Sequence[Scan], suspects: set[int]) -> set[int]:
    """The unbroken run of rows at the end that are labelled like summaries."""
    count, rows = len(scans[0]), set()
    for row in range(count - 1, max(count - 1 - _LONGEST_SUMMARY, 1), -1):
        if row not in suspects and not any(_is_statistic(scan.text_at(row)) for scan in scans):
            break
        rows.add(row)
    return rows


def _leads(scans: Sequence[Scan], row: int, label: str) -> bool:
    """Whether the label is the row's first cell."""
    for scan in scans:
        if text := scan.text_at(row):
            return text == label
        if not np.isnan(scan.numbers[row]):
            return False
    return False


def _agreement(numbers: Sequence[Floats], row: int, suspects: Ints, tolerance: float) -> float:
    """The share of the row's numbers that are sums or means of its section, or of all others."""
    others = set(suspects.tolist())
    stop = row
    while stop - 1 in others:
        stop -= 1
    start = max((other + 1 for other in others if other < stop), default=0)
    present = [column for column in numbers if not np.isnan(column[row])]
    best = 0.0
    for section in (slice(start, stop), None) if present else ():
        agreeing = 0
        for column in present:
            summed = column[section] if section else np.delete(column, suspects)
            agreeing += _is_sum_or_mean(float(column[row]), summed[~np.isnan(summed)], tolerance)
        best = max(best, agreeing / len(present))
        if best > 0.5:
            break
    return best


def _is_sum_or_mean(number: float, summed: Floats, tolerance: float) -> bool:
    """Whether `number` is the sum or mean of `summed`, to its rounding and relative `tolerance`."""
    if len(summed) < 2:
        return False
    total = _sum(summed)
    decimals = len(repr(number).partition(".")[2].rstrip("0"))
    slack = min(max(0.51 * 10.0**-decimals, 1e-9 * abs(number)), tolerance * abs(number))
    return min(abs(total - number), abs(total / len(summed) - number)) <= slack


def _sum(numbers: Floats) -> float:
    with np.errstate(over="ignore", invalid="ignore"):
        return float(numbers.sum(where=~np.isnan(numbers)))


def _ends_in_bare_total(scans: Sequence[Scan], numbers: Sequence[Floats]) -> bool:
    """Whether the last row holds exact sums, in a way that cannot well be chance."""
    count = len(scans[0])
    summed = [column for column in numbers if not np.isnan(column[-1])]
    if count < 4 or not summed:
        return False
    for column in summed:
        last = float(column[-1])
        if not last or not abs(_sum(column[:-1]) - last) <= 1e-9 * abs(last):
            return False
    if any(s.holding(CellKind.TEXT)[-4:].tolist() == [True, True, True, False] for s in scans):
        return True
    # x = 1, 2, 3, 4, 10 sums up by chance, and then so does any multiple of it.
    shares = [column[:-1] / column[-1] for column in summed]
    fewest = 5 if any(scan.is_text for scan in scans) else 6  # Named rows are no mere series.
    return count >= fewest and any(not np.allclose(shares[0], other) for other in shares[1:])
