"""Finds the header and the first row of data among titles, comments and units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import dropwhile
from statistics import median_high, median_low

from model.files.reading import words
from model.files.reading.splitting import Row
from model.parsing.cell import Kind, clean, read_cell
from model.parsing.placeholders import is_placeholder
from model.refusal import Refusal
from model.support.i18n import _
from model.table.table import MOST_COLUMNS


@dataclass(frozen=True)
class Layout:
    header_line: int
    """0 if there is no header."""
    names: tuple[str, ...]
    data_line: int
    units: Row | None = None
    header_rows: tuple[tuple[str, ...], ...] = ()
    """The cells of the header and its units, by which a repeat of them is known."""


@lru_cache(maxsize=4096)
def is_value(text: str) -> bool:
    return read_cell(text).kind >= Kind.NUMBER or words.without_unit(text) is not None


class Line:
    """A row, by which of its cells hold what."""

    def __init__(self, row: Row) -> None:
        self.number = row.line
        # A row that is wider still is refused later, so there is no need to look at all of it.
        self.cells = [" ".join(clean(cell).split()) for cell in row.cells[: 2 * MOST_COLUMNS]]
        self.filled = {place for place, cell in enumerate(self.cells) if cell}
        self.values = {place for place in self.filled if is_value(self.cells[place])}
        others = self.filled - self.values
        self.words = {place for place in others if not is_placeholder(self.cells[place])}
        self.is_comment = bool(
            self.cells and words.COMMENT.match(self.cells[0]) and len(self.values) < 2
        )

    @cached_property
    def is_units(self) -> bool:
        if self.values or not self.words:
            return all(re.fullmatch(r"[-–:]*", cell) for cell in self.cells)
        cells = [self.cells[place] for place in self.words]
        others = [cell for cell in cells if not words.is_unit(cell)]
        if 2 * len(others) > len(cells):
            return False
        # "Years" is a unit beside "%", but a name beside "Potency".
        return not others or not all(words.NAME_OR_UNIT.fullmatch(c) for c in {*cells} - {*others})


class Survey:
    """What the first rows say about the table."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.lines = [line for line in map(Line, rows) if line.filled]
        data = [line for line in self.lines if line.values and not line.is_comment]
        # The later rows are the least likely to be titles or settings.
        last = median_low([len(line.values) for line in data[-9:]] or [0])
        data = list(dropwhile(lambda line: len(line.values) < last, data))
        self.body = data[len(data) // 3 :] or self.lines
        values = Counter(place for line in self.body for place in line.values)
        worded = Counter(place for line in self.body for place in line.words)
        filled = Counter(place for line in self.body for place in line.filled)
        self.numeric = {place for place, count in values.items() if count >= worded[place]}
        usual = max(filled.values(), default=0)
        self.used = {place for place, count in filled.items() if 2 * count > usual}

    def spans(self, line: Line) -> bool:
        """Whether the line is too wide for a title. The first column is often unnamed."""
        named = line.filled & self.used
        if 2 * len(named) > len(self.used):
            return True
        return len(line.cells) > max(self.used, default=0) and named == self.used - {min(self.used)}

    def is_header(self, line: Line) -> bool:
        named = line.words & self.numeric
        return bool(named) and not line.values & self.numeric and self.spans(line)

    @cached_property
    def anchor(self) -> int:
        """The index of the first line that is data beyond doubt."""
        counts = [len(line.values & self.numeric) for line in self.lines]
        usual = median_high(len(line.values & self.numeric) for line in self.body)
        fitting = [index for index, count in enumerate(counts) if count >= usual]
        return next((index for index in fitting if not self._is_setting(index)), fitting[0])

    def _is_setting(self, index: int) -> bool:
        """Whether the line is one like "Temperature, 25" above the header."""
        line = self.lines[index]
        if line.is_comment:
            return True
        if min(line.filled) not in line.words:
            return False
        above = self.lines[:index]
        if len(line.filled) > 2 and any(map(self.is_header, above)):
            return False
        below = self.lines[index + 1 : index + 1 + min(20, (len(self.lines) - index) // 2)]
        seen = [other.cells for other in above]
        return any(self.used <= other.words and other.cells not in seen for other in below)

    @cached_property
    def header(self) -> int | None:
        """The index of the line that names the columns."""
        if not self.numeric:
            widest = (i for i, line in enumerate(self.lines) if self.spans(line))
            return next(widest, 0) if self.lines else None
        above = list(enumerate(self.lines[: self.anchor]))[::-1]
        headers = [index for index, line in above if self.is_header(line)]
        plain = [index for index in headers if not self.lines[index].is_comment]
        for index in plain:
            line = self.lines[index]
            repetitive = len(line.filled) > 1 and len({line.cells[p] for p in line.filled}) == 1
            if not ((line.is_units or repetitive) and index - 1 in headers):
                return index
        # Names may be numbers ("dose, 10, 20"), and numpy writes its header as a comment.
        for index, line in above:
            whole = line.filled == self.used if line.is_comment else self.spans(line)
            if whole and line.words & self.numeric:
                return index
        return self._year_header() if self.anchor == 0 else self._partial_header()

    def _year_header(self) -> int | None:
        """A first line like "Country, 2020, 2021" above numbers that are no years."""
        years = [self.lines[0].cells[place] for place in sorted(self.lines[0].values)]
        if len(years) < 2 or not all(re.fullmatch(r"(19|20)\d\d", year) for year in years):
            return None
        below = (line.cells[place] for line in self.lines[1:] for place in line.values)
        return None if any(re.fullmatch(r"(19|20)\d\d", cell) for cell in below) else 0

    def _partial_header(self) -> int | None:
        """A line with few names right above the data. A title has only one cell."""
        line = self.lines[self.anchor - 1]
        named = len(line.words) > 1 or (line.words and len(line.cells) > max(self.used))
        return self.anchor - 1 if named and not (line.is_comment or line.values) else None

    def layout(self, header_line: int | None = None) -> Layout:
        """`header_line` as in `ReadOptions.header_row`."""
        if not self.lines:
            raise Refusal(_("The table is empty."))
        header = self.header if header_line is None else self._index_of(header_line)
        if header is None:
            return Layout(0, (), self._first_data_line(keep_words=header_line == 0))
        line = self.lines[header]
        below = self.lines[header + 1 : header + 2]
        if below and below[0].is_units and below[0].filled & self.numeric:
            units = below[0]
            rows = (tuple(line.cells), tuple(units.cells))
            unit_row = Row(units.number, units.cells) if units.words else None
            return Layout(line.number, self._names(header), units.number + 1, unit_row, rows)
        return Layout(line.number, self._names(header), line.number + 1, None, (tuple(line.cells),))

    def _index_of(self, header_line: int) -> int | None:
        numbers = [line.number for line in self.lines]
        if header_line and header_line not in numbers:
            message = _("Line {line} holds no column names. Choose another header row.")
            raise Refusal(message.format(line=header_line))
        return numbers.index(header_line) if header_line else None

    def _first_data_line(self, keep_words: bool) -> int:
        start = self.anchor
        while start:
            line = self.lines[start - 1]
            wordy = line.words & self.numeric and not (keep_words and self.spans(line))
            if line.is_comment or wordy or not (line.values or self.spans(line)):
                break
            start -= 1
        return self.lines[start].number

    def _names(self, header: int) -> tuple[str, ...]:
        """A row of group names just above fills in the names that are missing or repeated."""
        line = self.lines[header]
        names = list(line.cells)
        if line.is_comment and names[0] != "#":
            names[0] = names[0].lstrip("#/ ")
        upper = self.lines[header - 1]
        if not header or upper.number != line.number - 1 or len(upper.words) < 2:
            return tuple(names)
        group, repeats = "", Counter(names)
        for place, (name, above) in enumerate(zip(line.cells, upper.cells, strict=False)):
            group = above or group
            if not name:
                names[place] = above
            elif repeats[name] > 1:
                names[place] = f"{group} {name}".strip()
        return tuple(names)
