"""Finds the header and the first row of data among titles, comments and units."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, dropwhile, pairwise, repeat, takewhile
from statistics import median_high, median_low

from model.meaning.vocabulary import is_just
from model.parsing.cell import CellKind, clean, read_cell
from model.parsing.numbers import in_brackets
from model.parsing.placeholders import is_placeholder
from model.parsing.times import is_start, read_time
from model.reading.cells import words
from model.reading.structure.headings import numbered_in, starts_numbered, storage_in
from model.reading.structure.lines import Comment, Row
from model.refusal import Refusal
from model.support.i18n import _
from model.table.table import MOST_COLUMNS

_ELAPSED = re.compile(r"\d+:\d\d(?::\d\d)?(?:[.,]\d+)?(?: [AP]M)?")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")


@dataclass(frozen=True)
class Layout:
    """Where a table's header and data are. Lines count from 1."""

    header_line: int
    """0 if there is no header."""
    names: tuple[str, ...]
    data_line: int
    units: Row | None = None
    header_rows: tuple[tuple[str, ...], ...] = ()
    """The cells of the header and of its row of units, kept to recognise repeats further down."""
    titles: tuple[tuple[str, ...], ...] = ()
    """The cells of the lines above the header."""
    may_be_data: bool = False
    """Whether the header, made of numbers, could as well be the first row."""
    tentative: bool = False
    """Whether the first rows show so little of a table that the real one may lie below them."""
    table_above: int = 0
    """The header line of a smaller table above this one, which the user may want; 0 if none."""
    is_chosen: bool = False
    """Whether the user has set the header row."""
    quotes_text: bool = False
    """Whether the file puts every label in quotes and no number, as R does."""
    has_row_names: bool = False
    """Whether the header shows that the first column holds row names, as R writes them."""

    @property
    def title_lines(self) -> tuple[str, ...]:
        """Each line above the header as one text, with a merged cell's text only once."""
        return tuple(" ".join(dict.fromkeys(filter(None, cells))) for cells in self.titles)

    def aligned(self, width: int, align: str) -> "Layout":
        """The layout with names and units for `width` columns, lined up "first" or "last"."""

        def fitted(cells: Sequence[str]) -> list[str]:
            room = [""] * width
            return [*room, *cells][-width:] if align == "last" else [*cells, *room][:width]

        units = self.units and self.units._replace(cells=fitted(self.units.cells))
        row_names = align == "last" and width == len(self.names) + 1
        return replace(self, names=tuple(fitted(self.names)), units=units, has_row_names=row_names)


@lru_cache(maxsize=4096)
def is_value(text: str) -> bool:
    """Whether the text is a number or a date, also in forms such as 96 mg, (0.03) or 0:10."""
    if read_cell(text).kind >= CellKind.NUMBER:
        return True
    tests = words.without_unit, words.without_spread, in_brackets, _ELAPSED.fullmatch
    return any(test(text) for test in tests)


class SurveyedRow:
    """One of the first rows, with the column indices of its `filled` cells, which include its
    `values` (numbers and dates) and its `words` (other text, except placeholders)."""

    def __init__(self, row: Row) -> None:
        self.number = row.line
        # A row that is wider still is refused later, so there is no need to look at all of it.
        self.cells = [" ".join(clean(cell).split()) for cell in row.cells[: 2 * MOST_COLUMNS]]
        self.cells = [cell[1:] if words.GUARDED.match(cell) else cell for cell in self.cells]
        self.filled = {index for index, cell in enumerate(self.cells) if cell}
        self.values = {index for index in self.filled if is_value(self.cells[index])}
        if len(self.cells) > 1 and self.cells == [f"({n + 1})" for n in range(len(self.cells))]:
            self.values = set()  # The columns' numbers.
        others = self.filled - self.values
        self.words = {index for index in others if not is_placeholder(self.cells[index])}
        self.is_comment = isinstance(row, Comment) or bool(
            self.cells and words.COMMENT.match(self.cells[0]) and len(self.values) < 2
        )

    @property
    def is_repetitive(self) -> bool:
        """Whether all filled cells have the same text, as those of a merged title do."""
        return len(self.filled) > 1 and len({self.cells[index] for index in self.filled}) == 1

    @cached_property
    def is_units(self) -> bool:
        if self.values or not self.words:
            return all(re.fullmatch(r"[-–:]*", cell) for cell in self.cells)
        cells = [self.cells[index] for index in self.words]
        others = [cell for cell in cells if not words.is_unit(cell)]
        if 2 * len(others) > len(cells):
            return False
        # "Years" is a unit beside "%", but a name beside "Potency".
        return not others or not all(words.NAME_OR_UNIT.fullmatch(c) for c in {*cells} - {*others})


class Survey:
    """Examines the first rows to find the header. `body` holds rows that are typical of the data;
    `numeric` and `used` are the indices of their numeric and their mostly filled columns."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.lines = [line for line in map(SurveyedRow, rows) if line.filled]
        _name_by_conditions(self.lines)
        data = [line for line in self.lines if line.values and not line.is_comment]
        counts = sorted(len(line.values) for line in data)
        widest = counts[-3] if len(counts) > 2 else 0
        # A run that was stopped early leaves rows with nothing but a time.
        while len(data) > 2 and len(data[-1].filled) == 1 < widest:
            data.pop()
        self.unfinished = len(counts) - len(data)
        """How many rows at the end have only one cell, where the others have several numbers."""
        # The later rows are the least likely to be titles or settings.
        last = median_low([len(line.values) for line in data[-9:]] or [0])
        data = list(dropwhile(lambda line: len(line.values) < last, data))
        self.body = data[len(data) // 3 :] or self.lines
        values = Counter(index for line in self.body for index in line.values)
        worded = Counter(index for line in self.body for index in line.words)
        # Rows that all say OVER, or whatever an instrument calls it, count as a few.
        said = Counter(p for p, _word in {(p, ln.cells[p]) for ln in self.body for p in ln.words})
        worded = Counter({index: min(count, 3 * said[index]) for index, count in worded.items()})
        filled = Counter(index for line in self.body for index in line.filled)
        self.numeric = {index for index, count in values.items() if count >= worded[index]}
        usual = max(filled.values(), default=0)
        self.used = {index for index, count in filled.items() if 2 * count > usual}

    def is_wide(self, line: SurveyedRow) -> bool:
        """Whether the line fills too many columns to be a title. The first column may be blank."""
        named = line.filled & self.used
        if 2 * len(named) > len(self.used):
            return True
        return len(line.cells) > max(self.used, default=0) and named == self.used - {min(self.used)}

    def is_header(self, line: SurveyedRow) -> bool:
        named = line.words & self.numeric
        return bool(named) and not line.values & self.numeric and self.is_wide(line)

    @cached_property
    def first_data(self) -> int:
        """The index in `lines` of the first line that is data beyond doubt."""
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
        # A header that starts like one above belongs to a second table.
        seen = {other.cells[min(other.filled)] for other in above if self.used <= other.words}
        headers = (other for other in below if self.used <= other.words)
        return any(other.cells[min(other.filled)] not in seen for other in headers)

    @cached_property
    def header(self) -> int | None:
        """The index in `lines` of the header; None if there is none."""
        if not self.numeric:
            widest = (i for i, line in enumerate(self.lines) if self.is_wide(line))
            return next(widest, 0) if self.lines else None
        if (timed := self._timed_header()) is not None:
            return timed
        named = self._named_header()
        numbered = self._numbered_header
        if numbered is None or (named is not None and not self._only_spans(named, numbered)):
            return self._partial_header() if named is None else named
        return numbered

    def _timed_header(self) -> int | None:
        """The index of a header of time points, above first rows of words: “Colour, White”."""
        corner = min(self.used)
        for index in reversed(range(self.first_data if corner not in self.numeric else 0)):
            line = self.lines[index]
            if corner not in line.words or line.is_comment or not self.is_wide(line):
                break
            if sum(_is_time_label(line.cells[p]) for p in line.filled & self.numeric) > 2:
                return index
        return None

    def _named_header(self) -> int | None:
        above = list(enumerate(self.lines[: self.first_data]))[::-1]
        headers = {index for index, line in above if self.is_header(line)}
        # Names may be numbers ("dose, 10, 20"), and numpy writes its header as a comment.
        others = {index for index, line in above if self._may_be_header(line)}
        plain = {index for index in headers if not self.lines[index].is_comment}
        for found in plain, others:
            for index in sorted(found, reverse=True):
                if not (index - 1 in found and self._follows_header(self.lines[index])):
                    return index
        return None

    def _may_be_header(self, line: SurveyedRow) -> bool:
        if line.is_comment and max(line.filled) != max(self.used):
            return False
        return self.is_wide(line) and bool(line.words & self.numeric)

    def _follows_header(self, line: SurveyedRow) -> bool:
        """Whether the line holds units, limits, a heading, or data like “B01, Initial, <0.05”."""
        text = " ".join(line.cells).strip()
        if line.is_units or line.is_repetitive or numbered_in(text) == text:
            return True
        lead = line.cells[min(line.filled)]
        is_first_time = is_start(lead) and sum(map(bool, map(read_time, line.cells))) == 1
        if min(self.used) in line.filled and (is_first_time or storage_in(lead)):
            return True
        labels = (line.words & self.used) - self.numeric
        if any(ln.cells[p] == line.cells[p] for p in labels for ln in self.body if p in ln.words):
            return True
        cells = [line.cells[index] for index in sorted(line.words & self.numeric)]
        if cells[1:] and all(map(words.LIMIT.fullmatch, cells[1:])):
            return True
        entries = all(map(words.is_entry, cells)) and sum(bool(read_time(c)) for c in cells) < 2
        return entries and min(self.used) in line.filled

    def _only_spans(self, named: int, numbered: int) -> bool:
        """Whether the line of names is a title or a heading, such as “Months” over 0, 3, 6."""
        upper, line = self.lines[named], self.lines[numbered]
        if named >= numbered or self._may_be_data:
            return False
        names = {upper.cells[index] for index in upper.words & line.values}
        if len(names) > 1 or upper.values:
            return 2 * len(upper.filled & self.used) <= len(self.used) + 1 and named + 1 < numbered
        corner = min(self.used)
        if corner not in upper.filled or corner not in line.filled:
            return True
        return upper.cells[corner] in (line.cells[corner], *names) or not names

    @cached_property
    def _numbered_header(self) -> int | None:
        """The index of a header of numbers, such as “Country, 2020, 2021” or “Batch, 0, 3, 6”."""
        for index in range(max(self.first_data - 1, 0), self.first_data + 1):
            line = self.lines[index]
            if not line.is_comment and self.is_wide(line) and self._names_by_number(index) > 0:
                return index
        return None

    @property
    def _may_be_data(self) -> bool:
        index = self._numbered_header
        return index is not None and self._names_by_number(index) < 1

    def _names_by_number(self, index: int) -> float:
        """1 if the line's numbers name their columns, 0 if they are data, and between in doubt."""
        line, below = self.lines[index], self.lines[index + 1 : index + 30]
        lead = min(line.filled)
        if lead in line.words:  # Down to the next such header.
            below = list(
                takewhile(lambda ln: ln.cells[lead : lead + 1] != [line.cells[lead]], below)
            )
        indices = sorted(line.values)
        columns = [[ln.cells[p] for ln in below if p in ln.values] for p in indices]
        own = [line.cells[p] for p in indices]
        if len(own) < 2 or not any(columns):
            return 0
        for test in _YEAR.fullmatch, words.without_unit, _is_date:
            if all(map(test, own)) and not any(all(map(test, c)) for c in columns if c):
                return 1
        numbers = list(map(amount, own))
        labels = sorted(self.used - self.numeric) or [p for p in line.words if p < min(self.used)]
        if not all(one < other for one, other in pairwise(numbers)) or len(own) < 3 - bool(labels):
            return 0
        shapes = {_shape(ln.cells[p]) for ln in below for p in labels[:1] if p in ln.filled}
        first = min(self.used | {*labels})
        corner = line.cells[first] if first in line.filled else ""
        if _shape(corner) in shapes - {"word"} or is_just(corner, "first_row"):
            return 0
        signs = [_is_unlike(cell, cells) for cell, cells in zip(own, columns, strict=True) if cells]
        if first in line.values:
            return 0.5 if all(signs) else 0
        if 2 * sum(signs) > len(signs) + 1 or (all(signs) and "word" not in shapes):
            return 1
        return 0.5 if len(own) > 2 and (numbers[0] == 0 or "word" not in shapes) else 0

    def _partial_header(self) -> int | None:
        """The index of a line just above the data that names only some of the columns."""
        if not self.first_data:
            return None
        line = self.lines[self.first_data - 1]
        named = len(line.words) > 1 or (line.words and len(line.cells) > max(self.used))
        prose = line.is_comment and len(line.words) < 2
        return self.first_data - 1 if named and not (prose or line.values) else None

    def layout(self, header_line: int | None = None) -> Layout:
        """The layout with the header on this line; None finds it, and 0 means no header."""
        if not self.lines:
            raise Refusal(_("The table is empty."))
        header = self.header if header_line is None else self._index_of(header_line)
        tentative = header_line is None and len(self.numeric & self.used) < 2
        if header is None:
            return Layout(0, (), self._first_data_line(header_line == 0), tentative=tentative)
        line = last = self.lines[header]
        rows, unit_row = [tuple(line.cells)], None
        for below in self.lines[header + 1 :]:
            if last is line and below.is_units and below.filled & self.numeric:
                rows.append(tuple(below.cells))
                unit_row = Row(below.number, below.cells) if below.words else None
            elif not (line.is_comment and below.is_comment):
                break
            last = below
        titles = tuple(tuple(above.cells) for above in self.lines[:header])
        unsure = header_line is None and bool(self.numeric) and self._may_be_data
        unsure = unsure and header == self._numbered_header != self._named_header()
        return Layout(
            header_line=line.number,
            names=self._names(header),
            data_line=last.number + 1,
            units=unit_row,
            header_rows=tuple(rows),
            titles=titles,
            may_be_data=unsure,
            tentative=tentative,
            table_above=self._table_above(header) if header_line is None else 0,
            is_chosen=header_line is not None,
        )

    def _table_above(self, header: int) -> int:
        """The header of a narrower table that ends a title or two above this one."""
        lines = [line for line in self.lines[:header] if not line.is_comment]
        for index, (names, first) in enumerate(pairwise(lines)):
            fits = 1 < len(first.values) < len(self.numeric) and first.values <= names.words
            rows = [line.values == first.values for line in lines[index + 1 :]]
            if fits and not names.values and rows[:2] == [True, True] and rows.count(False) < 4:
                return names.number
        return 0

    def _index_of(self, header_line: int) -> int | None:
        numbers = [line.number for line in self.lines]
        if header_line and header_line not in numbers:
            message = _("Line {line} holds no column names. Choose another header row.")
            raise Refusal(message.format(line=header_line))
        return numbers.index(header_line) if header_line else None

    def _first_data_line(self, keep_words: bool) -> int:
        start = self.first_data
        while start:
            line = self.lines[start - 1]
            wordy = line.words & self.numeric and not (keep_words and self.is_wide(line))
            if line.is_comment or wordy or not (line.values or self.is_wide(line)):
                break
            start -= 1
        return self.lines[start].number

    def _names(self, header: int) -> tuple[str, ...]:
        """The column names, completed from any rows of group names just above the header."""
        line = self.lines[header]
        names = list(line.cells)
        if line.is_comment and names[0] != "#":
            names[0] = names[0].lstrip("#/ ")
        for rise, upper in enumerate(reversed(self.lines[:header]), 1):
            if upper.number != line.number - rise or upper.cells[-1].endswith("."):  # A sentence.
                break
            divides = self._divides_columns(upper, names)
            if not (divides or (rise == 1 and len(upper.words) > 1)):
                break
            group, repeats = "", Counter(names)
            padded = chain(upper.cells, repeat(""))
            for index, (name, above) in enumerate(zip(names, padded, strict=False)):
                group = above or group
                if not name:
                    names[index] = above
                elif repeats[name] > 1 or (divides and index > min(self.used)):
                    names[index] = f"{group} {name}".strip()
        return tuple(names)

    def _divides_columns(self, upper: SurveyedRow, names: list[str]) -> bool:
        """Whether the line sets groups such as 25 °C and 40 °C above the columns of numbers."""
        corner = min(self.used)
        indices = (upper.filled & self.numeric) - {corner}
        groups = {upper.cells[index] for index in indices}
        if len(groups) < 2:
            return False
        if all(storage_in(group) or starts_numbered(group) for group in groups):
            return True
        shares_corner = corner not in upper.filled or not any(names[corner : corner + 1])
        is_spanning = 2 * len(groups) <= len(self.numeric - {corner}) and indices <= upper.words
        return shares_corner and is_spanning and not any(g.endswith(":") for g in groups)


def _name_by_conditions(lines: list[SurveyedRow]) -> None:
    """Marks 25°C and 40°C as words, not values, where plain numbers stand below them."""
    for line, below in pairwise(lines):
        if len(line.values) > 1 and all(storage_in(line.cells[index]) for index in line.values):
            under = [below.cells[index] for index in line.values & below.values]
            if under and not any(map(storage_in, under)) and not any("°" in cell for cell in under):
                line.words, line.values = line.words | line.values, set()


def _is_time_label(text: str) -> bool:
    return read_cell(text).kind == CellKind.TEXT and read_time(text) is not None


def _is_date(text: str) -> bool:
    return read_cell(text).kind >= CellKind.DATE


def amount(text: str) -> float:
    """The number in the text, with or without a unit; NaN if it has none."""
    number = read_cell((words.without_unit(text) or (text,))[0]).first
    return number if isinstance(number, float) else math.nan


def _shape(label: str) -> str:
    """The label's pattern of letters and digits, which B01 shares with B02, and A with B."""
    if re.search(r"\d", label):
        return re.sub(r"\d+", "0", re.sub(r"[^\W\d]+", "a", label))
    return "word" if len(label) > 1 else "a" * len(label)


def _is_unlike(cell: str, column: list[str]) -> bool:
    """Whether the cell stands out from its column: as an integer among decimals, by having a unit,
    or by lying far outside their range."""
    if cell.isdigit() and not any(other.isdigit() for other in column):
        return True
    if words.without_unit(cell) and not any(map(words.without_unit, column)):
        return True
    numbers = list(map(amount, column))
    reach = 3 * (max(numbers) - min(numbers))
    return len(numbers) > 1 and not min(numbers) - reach <= amount(cell) <= max(numbers) + reach
