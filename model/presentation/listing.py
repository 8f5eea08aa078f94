"""`Listing`, a small table of results whose cells are formatted text, and how it is copied."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from model.support.decimal_mark import decimal_points, with_points

Row = tuple[str, ...]
_NUMBER = re.compile(r"[-−]?\d+(\.\d+)?(e[-+−]?\d+)?( %)?")


class TextCell(str):
    """A cell with words in it. `copied` is its text for the clipboard, with decimal points."""

    copied: str

    @classmethod
    def verbatim(cls, label: str) -> TextCell:
        """A cell that is copied exactly as it is shown, even if it looks like a number."""
        return cls.by(lambda: label)

    @classmethod
    def by(cls, write: Callable[[], str]) -> TextCell:
        """A cell whose text `write` makes twice: once to show, and once with decimal points."""
        cell = cls(write())
        with decimal_points():
            cell.copied = write()
        return cell


class ExtrapolationRemark(str):
    """A cell saying that its row's answer is extrapolated, which makes a report add a caution."""


def _copied(cell: str) -> str:
    return cell.copied if isinstance(cell, TextCell) else with_points(cell)


def spreadsheet_safe(text: str) -> str:
    """A cell for a spreadsheet: numbers get an ASCII minus, and would-be formulas a leading '."""
    if _NUMBER.fullmatch(text):
        return text.replace("−", "-")
    return f"'{text}" if text.lstrip()[:1] in ("=", "+", "-", "@") else text


def delimited(rows: Iterable[Iterable[str]], separator: str = "\t") -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    return out.getvalue()


class LazyRows(Sequence[Row]):
    """Rows that are computed on first access, so that a long table can keep up with a drag."""

    def __init__(self, count: int, row: Callable[[int], Row]) -> None:
        self._count, self._row = count, row
        self._known: dict[int, Row] = {}

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        if not 0 <= index < self._count:
            raise IndexError(index)
        if index not in self._known:
            self._known[index] = self._row(index)
        return self._known[index]


@dataclass(frozen=True)
class Listing:
    title: str
    header: Row = ()
    rows: Sequence[Row] = ()
    notes: tuple[str, ...] = ()
    """Sentences that go under the table."""
    row_tips: tuple[str, ...] = ()
    column_tips: tuple[str, ...] = ()
    """A tooltip for each column, such as the formula behind its figures."""
    row_keys: tuple[str, ...] = ()
    """For a table of figures, each row's JSON key, which is the same in every language."""

    def __bool__(self) -> bool:
        return bool(self.rows or self.notes)

    @property
    def grid(self) -> list[Row]:
        """The rows, preceded by the header if there is one."""
        return [self.header, *self.rows] if self.header and self.rows else list(self.rows)

    def split(self, count: int) -> list[Listing]:
        """The rows divided among `count` shorter listings, in order."""
        if count == 1:
            return [self]
        size, rows = -(-len(self.rows) // count), list(self.rows)
        parts = (slice(part * size, (part + 1) * size) for part in range(count))
        return [replace(self, rows=rows[part], row_tips=self.row_tips[part]) for part in parts]

    def cut(self, rows: Iterable[int], columns: Sequence[int]) -> Listing:
        """A listing of only the cells in these rows and columns, with no header or notes."""
        cells = [tuple(self.rows[row][column] for column in columns) for row in rows]
        return Listing(self.title, rows=cells)

    def as_text(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.grid, strict=True)]
        lines = [
            "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
            for row in self.grid
        ]
        return "\n".join([self.title, *(f"  {line}" for line in (*lines, *self.notes))])

    def for_spreadsheet(self, separator: str = "\t") -> str:
        rows = [*self.grid, *((note,) for note in self.notes)]
        return delimited((map(spreadsheet_safe, map(_copied, row)) for row in rows), separator)


def listings_text(heading: Sequence[str], listings: Iterable[Listing]) -> str:
    return "\n\n".join(filter(None, ["\n".join(heading), *map(Listing.as_text, listings)]))
