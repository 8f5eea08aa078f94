"""Finds rows that sum up other rows."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from model.arrays import Floats, Ints
from model.parsing.cell import Kind
from model.reading import words
from model.reading.scan import Scan

_LONGEST_SUMMARY = 12
_MOST_SUBTOTALS = 2000


def find_totals(scans: Sequence[Scan], numbers: Sequence[Floats]) -> Ints:
    """`numbers` are the columns that hold numbers, as they are read."""
    labelled: dict[str, list[int]] = defaultdict(list)
    certain: set[int] = set()
    for scan in scans:
        found = scan.parsed.where(scan.parsed.matching(words.TOTAL.fullmatch))
        if not scan.is_text:  # Among numbers, such a word cannot be the name of a group.
            certain.update(found.rows.tolist())
        elif len(found.rows) <= _MOST_SUBTOTALS:
            for row, text in zip(found.rows.tolist(), found.texts, strict=True):
                labelled[text].append(row)
    suspects = np.array(sorted(certain.union(*labelled.values())), np.intp)
    closing = _closing_summary(scans, set(suspects.tolist()))
    # "Average" may be a grade and "Total" a firm, so a label needs more to go on.
    for label, rows in labelled.items():
        closes = closing.issuperset(rows) and all(_leads(scans, row, label) for row in rows)
        if closes or all(_sums_up(numbers, row, suspects) for row in rows):
            certain.update(rows)
    if certain & closing:
        certain |= closing
    if not certain and _ends_in_bare_total(scans, numbers):
        certain.add(len(scans[0]) - 1)
    return np.array(sorted(certain), np.intp)


def _closing_summary(scans: Sequence[Scan], suspects: set[int]) -> set[int]:
    """The unbroken run of rows at the end that are labelled like summaries."""
    count, rows = len(scans[0]), set()
    for row in range(count - 1, max(count - 1 - _LONGEST_SUMMARY, 1), -1):
        if row not in suspects and not any(
            words.STATISTIC.fullmatch(scan.text_at(row)) for scan in scans
        ):
            break
        rows.add(row)
    return rows


def _leads(scans: Sequence[Scan], row: int, label: str) -> bool:
    """Whether the label is the row's first cell, and no more than the word for a total."""
    if len(label.split()) > 3:
        return False
    for scan in scans:
        if text := scan.text_at(row):
            return text == label
        if not np.isnan(scan.numbers[row]):
            return False
    return False


def _sums_up(numbers: Sequence[Floats], row: int, suspects: Ints) -> bool:
    """Whether most of the row's numbers are sums or means of its section, or of all above."""
    earlier = suspects[suspects < row]
    section = row
    while section - 1 in earlier[-_LONGEST_SUMMARY:]:
        section -= 1
    starts = earlier[earlier < section][-1:] + 1
    for start in (*starts.tolist(), 0):
        agreeing = []
        for column in numbers:
            if not np.isnan(column[row]):
                above = np.delete(column[start:row], earlier[earlier >= start] - start)
                above = above[~np.isnan(above)]
                agreeing.append(len(above) > 1 and _is_sum_or_mean(float(column[row]), above))
        if 2 * sum(agreeing) > len(agreeing):
            return True
    return False


def _is_sum_or_mean(number: float, above: Floats) -> bool:
    total = _sum(above)
    decimals = len(repr(number).partition(".")[2].rstrip("0"))
    # As far off as rounding to the digits shown can make it, but no more than a percent.
    slack = min(max(0.51 * 10.0**-decimals, 1e-9 * abs(number)), 0.01 * abs(number))
    return min(abs(total - number), abs(total / len(above) - number)) <= slack


def _sum(numbers: Floats) -> float:
    with np.errstate(over="ignore", invalid="ignore"):
        return float(np.nansum(numbers))


def _ends_in_bare_total(scans: Sequence[Scan], numbers: Sequence[Floats]) -> bool:
    """A last row of exact sums with no label, where that cannot well be chance."""
    count = len(scans[0])
    summed = [column for column in numbers if not np.isnan(column[-1])]
    if count < 4 or not summed:
        return False
    for column in summed:
        last = float(column[-1])
        if not last or not abs(_sum(column[:-1]) - last) <= 1e-9 * abs(last):
            return False
    if any(s.holding(Kind.TEXT)[-4:].tolist() == [True, True, True, False] for s in scans):
        return True
    # x = 1, 2, 3, 4, 10 sums up by chance, and then so does any multiple of it.
    shares = [column[:-1] / column[-1] for column in summed]
    return count > 5 and any(not np.allclose(shares[0], other) for other in shares[1:])
