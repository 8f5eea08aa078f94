"""Classifies the scanned rows as data, titles, section headings, comments or repeated headers."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from model.meaning.vocabulary import is_just, says
from model.parsing.cell import CellKind, read_cell
from model.parsing.placeholders import is_placeholder
from model.parsing.times import read_time
from model.reading.cells import words
from model.reading.cells.scan import Scan
from model.reading.structure.headings import all_numbered, numbered_in, starts_numbered, storage_in
from model.reading.structure.layout import Layout, is_value
from model.support.arrays import Ints, Mask
from model.table import name_key
from model.table.cells import NO_ROWS

MOST_TRIED = 1000
"""The most rows that are examined one by one, as possible headers or section headings."""


def is_name(text: str) -> bool:
    """Whether the text could be a column's name: no number, date or result such as n.d."""
    return read_cell(text).kind == CellKind.TEXT and not words.is_entry(text)


def _is_bare_entry(text: str) -> bool:
    return bool(is_placeholder(text) or read_time(text) or re.fullmatch(r"[\W\deE]+", text))


def _rows_where(scan: Scan, test: Callable[[str], object]) -> Ints:
    return scan.parsed.rows[scan.parsed.matching(test)]


def _holds_results(scan: Scan) -> bool:
    """Whether the column holds numbers, or texts that will be read as numbers."""
    glance = scan.texts[:20]
    return not scan.is_text or 2 * sum(map(words.is_entry, glance)) > len(glance)


class Rows:
    """Arrays with an element for each scanned row, which say what the row holds.

    `results` are the columns of numbers, and `labels` the others. `filled` counts a row's cells;
    `values` and `names` count its results and its other words in the columns of numbers. `valued`
    masks the rows that have a result, and `is_data` those with more results than words.
    """

    def __init__(self, scans: Sequence[Scan], layout: Layout) -> None:
        self.scans, self.layout = scans, layout
        count, width = len(scans[0]), len(layout.names) or len(scans)
        named = [scan for scan in scans[:width] if not scan.is_empty]
        self.results = [scan for scan in named if _holds_results(scan)]
        self.labels = [scan for scan in named if scan not in self.results]
        self.filled, self.values, self.names = np.zeros((3, count), np.int16)
        for scan in scans:
            self.filled += scan.holding(CellKind.TEXT)
        for scan in self.results:
            names = _rows_where(scan, lambda text: not words.is_entry(text))
            self.values += scan.holding(CellKind.TEXT)
            self.values[names] -= 1
            self.names[names] += 1
        self.blank = self.filled == 0
        self.titles = self._titles() if len(named) > 1 else np.zeros(count, bool)
        self.valued = (self.values > 0) & ~self.titles & ~self.repeats & ~self.comments
        self.is_data = self.valued & (self.values > self.names)
        self.sentences = (self.names > 2) & (self.names > 1.5 * self.values)

    def _titles(self) -> Mask:
        """A mask of the rows that hold only a text, such as 40 °C. A lone NA or 24M is data."""
        titles = np.zeros(len(self.filled), bool)
        for scan in self.scans[:2]:
            alone = scan.parsed.where(self.filled[scan.parsed.rows] == 1)
            entries = alone.matching(_is_bare_entry)
            if scan.is_text and scan in self.results:
                entries |= alone.matching(words.is_entry)
            titles[alone.rows[(alone.kinds == CellKind.TEXT) & ~entries]] = True
        return titles | self.announcements

    @cached_property
    def announcements(self) -> Mask:
        """A mask of the section headings that are comments or have two cells, as “Lot:, K1” has."""
        found = np.zeros(len(self.filled), bool)
        short = (self.filled > 0) & (self.filled < 3) & (self.values <= self.names)
        for row in np.flatnonzero(short & ~self.repeats)[:MOST_TRIED]:
            is_condition = not self.scans[0].is_text and storage_in(self.scans[0].text_at(row))
            found[row] = bool(is_condition or starts_numbered(self.line(row)))
        return found

    def cells(self, row: int) -> list[str]:
        return [scan.cell_at(row) for scan in self.scans]

    def line(self, row: int) -> str:
        return " ".join(filter(None, self.cells(row))).lstrip("#/ ")

    @cached_property
    def comments(self) -> Mask:
        first = self.scans[0]
        comments = np.zeros(len(first), bool)
        comments[_rows_where(first, words.REMARK.match)] = True
        # Among names, "#12" beside numbers is a name.
        return comments & (self.values == 0) if first.is_text else comments

    @cached_property
    def repeats(self) -> Mask:
        """A mask of the rows that repeat the header or its row of units."""
        repeats = np.zeros(len(self.filled), bool)
        for header in self.layout.header_rows:
            named = [(scan, name) for scan, name in zip(self.scans, header, strict=False) if name]
            numbered = [name for _scan, name in named if numbered_in(name)]
            if len(numbered) == 1:  # Each block may have its own number there, as in “Assay Lot 2”.
                named = [(scan, name) for scan, name in named if name not in numbered]
            # A column of numbers has few texts to look through, and a name in it is no accident.
            telling = [(scan, name) for scan, name in named if scan in self.results]
            if not any(is_name(name) for _scan, name in telling):
                telling = named if len(named) > 2 else []
            rows = None
            for scan, name in sorted(telling, key=lambda pair: pair[0].counts[CellKind.TEXT]):
                saying = _rows_saying(scan, name)
                rows = saying if rows is None else np.intersect1d(rows, saying)
                if not len(rows):
                    break
            repeats[NO_ROWS if rows is None else rows] = True
        return repeats

    @cached_property
    def _numbered_headers(self) -> Mask:
        """Rows such as “Batch, 0, 1, 2” below the header “Batch, 0, 3, 6”."""
        found = np.zeros(len(self.filled), bool)
        if sum(map(is_value, self.layout.names)) > 1:
            for scan, name in zip(self.scans[:2], self.layout.names, strict=False):
                if is_name(name) and scan in self.labels:
                    found[_rows_saying(scan, name)] = True
        return found

    def possible_headers(self) -> list[int]:
        """The rows between the first and the last data that may start another block or table."""
        wordy = ~self.valued & ~self.comments & (self.filled > 1) & (self.names > 0)
        last_comments = self.comments & np.roll(self.is_data, -1)
        apart = self.titles & np.roll(self.blank, 1)
        others = (wordy | last_comments) & ~self.announcements | apart | self._numbered_headers
        rows = np.flatnonzero(others | self.repeats)
        first, end = self.valued.argmax(), len(wordy) - self.valued[::-1].argmax()
        rows = rows[(first < rows) & (rows < min(int(end), len(wordy) - 1))]
        units = self.repeats[rows] & self.repeats[rows - 1]
        # What stands between the data and a repeated header belongs to that header.
        solid = np.flatnonzero(self.is_data | self.repeats)
        following = solid[np.minimum(solid.searchsorted(rows), len(solid) - 1)] if len(solid) else 0
        titles = self.repeats[following] & ~self.repeats[rows]
        return [int(row) for row in rows[~units & ~titles][:MOST_TRIED]]

    @cached_property
    def _full_rows(self) -> Ints:
        top = self.values[self.valued][:100]
        usual = min(np.median(top), np.median(top[:3]))  # A wider table may follow a short one.
        return np.flatnonzero(self.is_data & (self.values >= usual))

    def end_of_data(self, header: int) -> int:
        """The row after the last data above `header`, passing over titles and settings."""
        settings = {cells[0] for cells in self.layout.titles if cells[0]}
        above = self._full_rows[: self._full_rows.searchsorted(header)][::-1]
        last = next((int(row) for row in above if self.scans[0].text_at(row) not in settings), -1)
        end = last + 1
        while 0 < end < header and self.valued[end] and self.scans[0].text_at(end) not in settings:
            end += 1
        return end

    def starts_table(self, gap: int, header: int) -> bool:
        """Whether the row `header` starts new data, and does not just continue, as after a page
        break, the data that end before the row `gap`."""
        following = header + 1 + int(self.valued[header + 1 :].argmax())
        if self.comments[header] and not self.announcements[header]:
            return self.starts_over(following)
        if self.titles[header]:
            return self._changes_first_column(gap, header)
        between = [row for row in range(gap, header) if not self.blank[row]][-20:]
        titled = any(self._is_new_title(row) for row in between)
        apart = bool(self.blank[gap:header].any())
        if self.repeats[header]:
            own = all_numbered(self.cells(header)) - all_numbered(self.layout.names)
            if titled or own or self.starts_over(following):
                return True
            return apart and not (between or self._carries_on(gap, following))
        if self._numbered_headers[header]:
            return True
        cells = [scan.text_at(header) for scan in self.scans]
        alike = sum(
            bool(c) and c == name for c, name in zip(cells, self.layout.names, strict=False)
        )
        new = set(filter(is_name, (s.text_at(header) for s in self.scans if s not in self.labels)))
        if following > header + 2 or (len(new) < 2 and alike < 1):
            return False
        return apart or titled or alike > 0 or self.starts_over(following)

    def _changes_first_column(self, gap: int, title: int) -> bool:
        """Whether a first column of numbers or times has none in the rows below a title."""
        above = [self.scans[0].cell_at(row) for row in range(max(gap - 3, 0), gap)]
        rows = title + np.flatnonzero(self.valued[title:])[:3]
        if np.any(self.names[title + 1 : rows[0]]) or self.repeats[title : rows[0]].any():
            return False  # A header follows, which is judged for itself.
        below = [text for text in map(self.scans[0].cell_at, rows) if text]
        return bool(below) and all(map(is_value, above)) and all(map(is_name, below))

    def _is_new_title(self, row: int) -> bool:
        text, known = self.line(row), (name_key(" ".join(cells)) for cells in self.layout.titles)
        is_page_break = says(text, "page") or is_just(text, "continued") or not text.strip("-=_* ")
        return not is_page_break and name_key(text) not in known

    def _same_as_first(self, scans: Sequence[Scan], row: int) -> list[bool]:
        first = int(self.valued.argmax())
        return [_value_at(scan, row) == _value_at(scan, first) != "" for scan in scans]

    def starts_over(self, row: int) -> bool:
        """Whether the row restarts the series: it has the first data row's labels, and its x."""
        top = self._full_rows[:50]
        changing = [s for s in self.results if len({_value_at(s, other) for other in top}) > 1]
        return all(self._same_as_first(self.labels, row)) and any(
            self._same_as_first(changing, row)
        )

    def _carries_on(self, gap: int, row: int) -> bool:
        """Whether the first column goes on rising, or a column names a new group."""
        first = self.scans[0]
        rising = [_number_at(first, above) for above in (max(gap - 2, 0), gap - 1, row)]
        if rising[0] <= rising[1] < rising[2]:
            return True
        return any(
            scan.text_at(row) not in scan.parsed.texts[: scan.parsed.rows.searchsorted(row)]
            for scan in self.labels
            if scan.text_at(row)
        )

    def footnotes(self, start: int) -> Mask:
        """Which rows from `start` down hold only a phrase, or words where numbers belong."""
        remarks: Mask = self.names[start:] > 0
        for scan in self.scans:
            below = scan.parsed.where(scan.parsed.rows >= start)
            phrases = below.matching(lambda text: " " in text and not words.is_entry(text))
            remarks[below.rows[phrases & (self.filled[below.rows] == 1)] - start] = True
        for scan in self.labels if remarks.any() else ():  # A row with a known label is data.
            known = set(scan.parsed.texts[scan.parsed.rows < start][-MOST_TRIED:])
            rows = _rows_where(scan, known.__contains__)
            remarks[rows[(rows >= start) & (self.filled[rows] > 1)] - start] = False
        for scan in self.scans if remarks.any() else ():  # So is a row of specifications.
            rows = _rows_where(scan, lambda text: is_just(text, "limit"))
            remarks[rows[(rows >= start) & (self.filled[rows] > 1)] - start] = False
        return remarks


def _number_at(scan: Scan, row: int) -> float:
    """The cell's number, or its date as a number; NaN for a text."""
    if not scan.text_at(row):
        return float(scan.numbers[row])
    return float(scan.parsed.first[scan.parsed.rows.searchsorted(row)])


def _value_at(scan: Scan, row: int) -> float | str:
    number = _number_at(scan, row)
    return scan.text_at(row) if np.isnan(number) else number


def _rows_saying(scan: Scan, name: str) -> Ints:
    key = name_key(name)
    rows = _rows_where(scan, lambda text: name_key(text) == key)
    if isinstance(number := read_cell(name).first, float):
        plain = np.flatnonzero(scan.numbers == number)
        return np.union1d(plain, scan.parsed.rows[scan.parsed.first == number])
    return rows
