"""Finds the rows that are not data at all: blank ones, comments, repeated headers, footnotes."""

from collections.abc import Sequence
from functools import reduce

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
    if scans[0].number_count + scans[0].date_count == len(scans[0]):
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
        skipped[after_data:] |= _footnotes(scans, filled == 1, after_data)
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
    return reduce(np.intersect1d, (_rows_saying(scan, name) for scan, name in numeric))


def _rows_saying(scan: Scan, name: str) -> Ints:
    key = name_key(name)
    return scan.parsed.rows[scan.parsed.matching(lambda text: name_key(text) == key)]


def _footnotes(scans: Sequence[Scan], alone: Mask, start: int) -> Mask:
    """Below the last number: lines that hold one phrase, or words where numbers belong."""
    remarks = np.zeros(len(alone) - start, bool)
    for scan in scans:
        below = scan.parsed.where(scan.parsed.rows >= start)
        if scan.is_text:
            rows = below.rows[below.matching(lambda text: " " in text) & alone[below.rows]]
        else:
            rows = below.rows[~below.matching(words.is_placeholder)]
        remarks[rows - start] = True
    return remarks
