"""Finds the rows that are not data at all: blank ones, comments, repeated headers, footnotes."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from model.files.reading import words
from model.files.reading.layout import Layout
from model.files.reading.scan import Scan
from model.parsing.cell import Kind
from model.parsing.placeholders import is_placeholder
from model.support.arrays import Ints, Mask
from model.table import name_key
from model.table.cells import NO_ROWS

_MOST_TRIED = 100


class Clutter(NamedTuple):
    rows: Ints = NO_ROWS
    """All the rows to drop."""
    remarks: int = 0
    """How many of them are comments or repeated headers."""
    second_table: int | None = None
    """The row of another table's header. That table is dropped too."""


def find_clutter(scans: Sequence[Scan], layout: Layout) -> Clutter:
    count = len(scans[0])
    if scans[0].number_count + scans[0].date_count == count:
        return Clutter()
    filled, valued = np.zeros(count, np.int16), np.zeros(count, bool)
    for scan in scans:
        filled += scan.holding(Kind.TEXT)
        valued |= scan.holding(Kind.NUMBER)
    remarks, dropped = _comments(scans, valued), filled == 0
    for header in layout.header_rows:
        remarks[_repeats(scans, header)] = True
    second = None
    if valued.any():
        first, end = int(valued.argmax()), count - int(valued[::-1].argmax())
        wordy = np.flatnonzero(~(valued | remarks) & (filled > 1))
        for row in wordy[(first < wordy) & (wordy < end)][:_MOST_TRIED].tolist():
            gap = row - int(valued[:row][::-1].argmax())
            if dropped[gap:row].any() and _names_numbers(scans, row):
                second, end = row, gap
                dropped[gap:] = True
                break
        remarks[end:] |= _footnotes(scans, filled == 1, end)
    return Clutter(np.flatnonzero(remarks | dropped), int(np.sum(remarks & ~dropped)), second)


def _names_numbers(scans: Sequence[Scan], row: int) -> bool:
    texts = [scan.text_at(row) for scan in scans if scan.number_count or scan.date_count]
    names = {text for text in texts if text and not is_placeholder(text)}
    return len(names) > 1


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
            rows = below.rows[~below.matching(is_placeholder)]
        remarks[rows - start] = True
    return remarks
