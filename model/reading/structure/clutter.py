"""Finds the rows that are not this table's data: blank ones, comments, titles, other tables."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from model.parsing.cell import CellKind
from model.reading.cells.scan import Scan
from model.reading.structure.layout import Layout
from model.reading.structure.rows import Rows, is_name
from model.reading.structure.sections import Sections, find_sections
from model.support.arrays import Ints
from model.table.cells import NO_ROWS


class Clutter(NamedTuple):
    rows: Ints = NO_ROWS
    """All the rows to drop."""
    remarks: int = 0
    """How many of the dropped rows are comments or repeated headers."""
    second_table: int | None = None
    """The row of another table's header. That table is dropped too."""
    sections: Sections = Sections()


def find_clutter(scans: Sequence[Scan], layout: Layout) -> Clutter:
    count = len(scans[0])
    if scans[0].number_count + scans[0].date_count == count:
        return Clutter()
    rows = Rows(scans, layout)
    remarks, dropped = rows.comments & ~rows.announcements | rows.repeats, rows.blank.copy()
    if not rows.valued.any():
        return Clutter(np.flatnonzero(remarks | dropped), int(remarks.sum()))
    second, end = None, count - int((rows.valued & ~rows.sentences)[::-1].argmax())
    tops: list[range] = []
    for row in rows.possible_headers():
        gap = rows.end_of_data(row)
        if gap and rows.starts_table(gap, row):
            if not rows.repeats[row]:
                second, end = row, gap
                dropped[gap:] = True
                break
            tops.append(range(gap, row + 1))
            dropped[gap : row + 1] = True
        elif gap and rows.repeats[row]:  # The top of a new page.
            remarks[gap:row] |= ~rows.blank[gap:row] & ~rows.is_data[gap:row]
    remarks[end:] |= rows.footnotes(end)
    sections = find_sections(rows, ~(remarks | dropped), tops)
    dropped[list(sections.headings)] = True
    remarks |= rows.comments
    remarked = int(np.sum(remarks & ~dropped))
    return Clutter(np.flatnonzero(remarks | dropped), remarked, second, sections)


def header_below(scans: Sequence[Scan]) -> int | None:
    """The index of a header among the scanned rows: a row of names just above the first row with
    the most numbers. None if there is no such row."""
    numeric = [scan for scan in scans if scan.number_count > 2]
    if len(numeric) < 2:
        return None
    holding = np.array([scan.holding(CellKind.NUMBER) for scan in numeric])
    counts = holding.sum(axis=0)
    row = int(counts.argmax())
    if not row or counts[row] < 2 or np.sum(counts == counts[row]) < 3:
        return None
    names = [scan.text_at(row - 1) for scan in compress(numeric, holding[:, row])]
    return row - 1 if all(map(is_name, names)) else None
