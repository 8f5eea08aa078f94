"""Finds the grids of a plate among rows of cells: numbers across the top, letters down the side."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from model.meaning.plates import PLATE_SHAPES, ROW_LETTERS, Well
from model.meaning.vocabulary import is_just, says, starts_with
from model.reading.structure.lines import FIGURE, Row

_COLUMN_NUMBERS = {form.format(n): n for n in range(1, 25) for form in ("{}", "{:02}", "{}.0")}
_TECAN_CORNER = "<>"
_SETTING = re.compile(r":(?: |$)")
_TITLE_REACH = 3
"""How many lines above its grid a title may stand."""


class PlateGrid(NamedTuple):
    title: str
    cells: dict[Well, str]
    is_evident: bool
    """Whether the grid can only be a plate, and not a table with rows A, B and columns 1, 2."""


class _Heading(NamedTuple):
    """The run of column numbers across the top of a grid."""

    line: int
    indices: range
    first: int
    """The plate column that the run starts with, counted from 0."""


def find_grids(rows: Sequence[Row]) -> list[PlateGrid]:
    page = _Page(rows)
    return [grid for line in page.lines for run in page.headings(line) for grid in page.grids(run)]


class _Page:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.lines = {line: [cell.strip() for cell in cells] for line, cells in rows}
        self._taken: set[tuple[int, int]] = set()
        """The line and column of each cell of the grids so far, which is no title or heading."""

    def _cell(self, line: int, index: int) -> str:
        cells = self.lines.get(line, ())
        return cells[index] if 0 <= index < len(cells) else ""

    def _row_of(self, line: int, index: int) -> int:
        """The plate's row whose letter the cell holds, or -1."""
        letter = self._cell(line, index).upper()
        return ROW_LETTERS.find(letter) if len(letter) == 1 else -1

    def headings(self, line: int) -> Iterator[_Heading]:
        if _COLUMN_NUMBERS.keys().isdisjoint(self.lines[line]):
            return
        numbers = [_COLUMN_NUMBERS.get(cell, 0) for cell in self.lines[line]]
        start = 0
        for stop, number in enumerate([*numbers, 0][1:], 1):
            if not (numbers[start] and number == numbers[stop - 1] + 1):
                # A lone 1 heads a single strip of wells, if it is not in the place of the letters.
                is_run = stop - start > 1 or (numbers[start] == 1 and start > 0)
                is_data = (line, start) in self._taken or self._row_of(line, start - 1) >= 0
                if is_run and not is_data:
                    shift = start == 0  # The empty corner was not written.
                    yield _Heading(line, range(start + shift, stop + shift), numbers[start] - 1)
                start = stop

    def _lettered_lines(self, heading: _Heading) -> dict[int, list[int]]:
        """The lines of each row of the plate. Gen5 gives a row one line for each quantity."""
        side, right = heading.indices.start - 1, heading.indices.stop
        found: dict[int, list[int]] = {}
        line, row = heading.line + 1, -1
        while True:
            letter, own = self._cell(line, side), self._row_of(line, side)
            continues = found and (own == row or not letter) and self._label(line, right)
            if own > row:
                row = own
            elif not continues:
                return found
            found.setdefault(row, []).append(line)
            line += 1

    def _label(self, line: int, index: int) -> str:
        """The title to the right of a row, as opposed to the letter of a neighbouring grid."""
        return label if len(label := self._cell(line, index)) > 1 else ""

    def _unlettered_lines(self, heading: _Heading) -> dict[int, list[int]]:
        """The line of each plate row in SoftMax Pro's format, which has no row letters."""
        height = {width: height for height, width in PLATE_SHAPES}.get(len(heading.indices), 0)
        names_plate = starts_with(self._cell(heading.line - 1, 0), "plate")
        if not (names_plate and any(says(c, "temperature") for c in self.lines[heading.line][:2])):
            return {}
        return {row: [heading.line + 1 + row] for row in range(height)}

    def grids(self, heading: _Heading) -> Iterator[PlateGrid]:
        indices, lettered = heading.indices, self._lettered_lines(heading)
        if not (lines := lettered or self._unlettered_lines(heading)):
            return
        title = self._title(heading) if lettered else self._cell(heading.line - 1, 1)
        last = max(map(max, lines.values()))
        is_evident = not lettered or self._is_evident(heading, len(lines), last)
        # Numbers that differ from row to row, such as means, are no titles.
        labels = {self._label(own[0], indices.stop) for own in lines.values()} - {""}
        is_layered = any(len(own) > 1 for own in lines.values())
        title = labels.pop() if len(labels) == 1 else title
        layers: dict[tuple[str, int], dict[Well, str]] = {}
        for row, own in lines.items():
            names = [self._label(line, indices.stop) if is_layered else "" for line in own]
            for depth, (line, name) in enumerate(zip(own, names, strict=True)):
                cells = layers.setdefault((name, names[:depth].count(name)), {})
                for column, index in enumerate(indices, heading.first):
                    cells[Well(row, column)] = self._cell(line, index)
        for line in range(heading.line, last + 1):
            self._taken.update(
                (line, index) for index in range(indices.start - 1, indices.stop + 1)
            )
        for (name, _repeat), cells in layers.items():
            yield PlateGrid(name or title, cells, is_evident)

    def _title(self, heading: _Heading) -> str:
        """The grid's title: its corner cell, or else a lone cell above it that is not a setting."""
        side = heading.indices.start - 1
        corner = self._cell(heading.line, side)
        if any(map(str.isalnum, corner)) and corner != "1" and not is_just(corner, "plate_corner"):
            return corner
        for line in range(heading.line - 1, heading.line - 1 - _TITLE_REACH, -1):
            if (line, side) in self._taken:
                break
            span = range(side - 1 if side == 1 else side, heading.indices.stop)
            if cells := [cell for index in span if (cell := self._cell(line, index))]:
                return cells[0] if len(cells) == 1 and not _SETTING.search(cells[0]) else ""
        return ""

    def _is_evident(self, heading: _Heading, height: int, last: int) -> bool:
        """Whether the grid can only be a plate. A full plate always is. A partial one needs a full
        row or column, and a word such as Plate or Absorbance above it."""
        indices = heading.indices
        corner = self._cell(heading.line, indices.start - 1)
        if corner == _TECAN_CORNER:
            return True
        goes_on = any(FIGURE.match(self._cell(last + 1, index)) for index in indices[1:])
        after, next_after = (self._cell(heading.line, indices.stop + step) for step in (0, 1))
        is_wider = after and next_after not in _COLUMN_NUMBERS  # By a named column, not a grid.
        if is_wider or (goes_on and not any(self.headings(last + 1))):
            return False
        if (height, len(indices)) in PLATE_SHAPES:
            return True
        has_side = any(height == rows or len(indices) == columns for rows, columns in PLATE_SHAPES)
        above = takewhile(lambda item: item[0] <= heading.line, self.lines.items())
        words = (cell for _line, cells in above for cell in cells)
        return has_side and any(
            says(w, "plate", "signal_absorbance", "plate_reading") for w in words
        )
