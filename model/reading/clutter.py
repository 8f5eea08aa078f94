"""Finds the rows that are not data at all: blank ones, comments, repeated headers, footnotes."""

from collections.abc import Sequence

import numpy as np

from model.arrays import Ints, Mask
from model.parsing.cell import Kind
from model.reading import words
from model.reading.layout import Layout
from model.reading.scan import Scan
from model.table import name_key
from model.table.cells import NO_ROWS


def find_clutter(scans: Sequence[Scan], layout: Layout) -> tuple[Ints, int]:
    """The rows to drop, and how many of them are not blank."""
    if any(scan.counts[Kind.NUMBER] == len(scan) for scan in scans[:1]):
        return NO_ROWS, 0
    filled = np.zeros(len(scans[0]), np.int16)
    valued = np.zeros(len(filled), bool)
    for scan in scans:
        filled += scan.holding(Kind.TEXT)
        valued |= scan.holding(Kind.NUMBER)
    skipped = _comments(scans, valued)
    for header in layout.header_rows:
        skipped[_repeats(scans, header)] = True
    if valued.any():
        after_data = len(valued) - int(valued[::-1].argmax())
        skipped[after_data:] |= _footnotes(scans, filled, after_data)
    return np.flatnonzero(skipped | (filled == 0)), int(np.count_nonzero(skipped))


def _comments(scans: Sequence[Scan], valued: Mask) -> Mask:
    first = scans[0]
    comments = np.zeros(len(first), bool)
    comments[first.parsed.rows[first.parsed.matching(words.COMMENT.match)]] = True
    # Among names, "#12" beside numbers is a name.
    return comments & ~valued if first.is_text else comments


def _repeats(scans: Sequence[Scan], header: Sequence[str]) -> Ints:
    named = [(scan, name) for scan, name in zip(scans, header, strict=False) if name]
    # A column of numbers has few texts to look through, and a name in it is no accident.
    numeric = [(scan, name) for scan, name in named if not scan.is_text and scan.counts[Kind.TEXT]]
    if 2 * len(numeric) <= sum(not scan.is_text for scan, _name in named):
        return NO_ROWS
    rows = None
    for scan, name in numeric:
        key = name_key(name)
        found = scan.parsed.rows[scan.parsed.matching(lambda text, key=key: name_key(text) == key)]  # type: ignore[misc]
        rows = found if rows is None else np.intersect1d(rows, found)
    return NO_ROWS if rows is None else rows


def _footnotes(scans: Sequence[Scan], filled: Ints, start: int) -> Mask:
    """Below the last number: lines with one remark, or with words where numbers belong."""
    remarks = np.zeros(len(filled) - start, bool)
    for scan in scans:
        below = scan.parsed.where(scan.parsed.rows >= start)
        rows = below.rows[~below.matching(words.is_placeholder)]
        if scan.is_text:
            rows = rows[
                (filled[rows] == 1) & np.array([" " in scan.text_at(r) for r in rows], bool)
            ]
        remarks[rows - start] = True
    return remarks
