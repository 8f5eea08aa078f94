"""A scan is a column whose cells are parsed, before its decimal mark and date order are chosen.

Plain numbers, such as 12, are converted in bulk. All other cells go through the cell parser, which
keeps their text and, where they are ambiguous, both of their possible values.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from itertools import compress, zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.parsing.cell import CellKind, read_cell
from model.parsing.placeholders import are_status_words, count_names
from model.reading.cells.timestamps import read_timestamps
from model.reading.limits import check_shape
from model.support.arrays import Floats, Ints, Mask, Texts
from model.support.formatting import format_exact

EPOCH = datetime(2000, 1, 1)
MILLISECOND = timedelta(milliseconds=1)
_STEP = 20_000

# Cells that `float` reads as the cell parser would, by the decimal mark that is assumed.
_PLAIN = {
    None: re.compile(r"(?!0[0-9])-?[0-9]{1,99}"),  # Lot 010123 has to keep its text.
    ".": re.compile(r"(?!0[0-9])-?[0-9]{1,99}(?:\.[0-9]{1,99})?(?:[eE][-+]?[0-9]{1,2})?"),
    ",": re.compile(r"(?!0[0-9])-?[0-9]{1,99}(?:,[0-9]{1,99})?(?:[eE][-+]?[0-9]{1,2})?"),
}


class Parsed(NamedTuple):
    """The cells that went through the cell parser, as parallel arrays."""

    rows: Ints
    kinds: NDArray[np.int8]
    """The `CellKind` of each cell."""
    texts: Texts
    first: Floats
    """The value: with a decimal point or the day first, if ambiguous. Dates are ms from `EPOCH`."""
    second: Floats
    """The other value of an ambiguous cell: with a decimal comma, or the month first."""

    def where(self, chosen: Mask | Ints) -> Parsed:
        rows, kinds, texts, first, second = self
        return Parsed(rows[chosen], kinds[chosen], texts[chosen], first[chosen], second[chosen])

    @property
    def are_numbers(self) -> Mask:
        return (self.kinds >= CellKind.NUMBER) & (self.kinds < CellKind.DATE)

    def matching(self, test: Callable[[str], object]) -> Mask:
        """A mask of the text cells that pass `test`."""
        return self._passing(self.kinds == CellKind.TEXT, test)

    def numbers_matching(self, test: Callable[[str], object]) -> Mask:
        """A mask of the numeric cells whose written form passes `test`."""
        return self._passing(self.are_numbers, test)

    def _passing(self, found: Mask, test: Callable[[str], object]) -> Mask:
        indices = np.flatnonzero(found)
        # In steps, between which other threads get their turn.
        for start in range(0, len(indices), _STEP):
            step = indices[start : start + _STEP]
            texts = self.texts[step].tolist()
            passing = set(filter(test, set(texts)))
            found[step] = list(map(passing.__contains__, texts)) if passing else False
        return found


_NOTHING = Parsed(
    np.empty(0, np.intp), np.empty(0, np.int8), np.empty(0, object), np.empty(0), np.empty(0)
)


@dataclass(frozen=True, eq=False)
class Scan:
    numbers: Floats
    """The plain numbers; NaN for cells that are blank or in `parsed`."""
    parsed: Parsed = field(default=_NOTHING)
    assumed: str | None = None
    """The decimal mark that the plain numbers were read with; None if they cannot hold one."""

    @classmethod
    def blank(cls, count: int) -> Scan:
        return cls(np.full(count, np.nan))

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def counts(self) -> list[int]:
        """The number of cells of each `CellKind`, by its value. Blanks are not counted."""
        counts: list[int] = np.bincount(self.parsed.kinds, minlength=len(CellKind)).tolist()
        counts[CellKind.NUMBER] += len(self) - int(np.count_nonzero(np.isnan(self.numbers)))
        return counts

    @property
    def number_count(self) -> int:
        return sum(self.counts[CellKind.NUMBER : CellKind.DATE])

    @property
    def date_count(self) -> int:
        return sum(self.counts[CellKind.DATE :])

    @property
    def is_empty(self) -> bool:
        return not any(self.counts)

    @property
    def is_mostly_text(self) -> bool:
        return self.counts[CellKind.TEXT] > self.number_count + self.date_count

    @cached_property
    def is_text(self) -> bool:
        """Whether the column holds labels, by the same rule as `Column.is_text`."""
        if not self.is_mostly_text:
            return False
        values = self.number_count + self.date_count
        if count_names(self.texts, values) <= values:
            return False
        return not are_status_words(self.texts, np.concatenate((self.numbers, self.parsed.first)))

    @property
    def texts(self) -> Texts:
        """The cells that are neither numbers nor dates."""
        texts: Texts = self.parsed.texts[self.parsed.kinds == CellKind.TEXT]
        return texts

    def holding(self, least: CellKind) -> Mask:
        """A mask of the rows whose `CellKind` is at least `least`. TEXT gives every filled cell,
        and NUMBER the numbers and dates."""
        rows = ~np.isnan(self.numbers)
        rows[self.parsed.rows[self.parsed.kinds >= least]] = True
        return rows

    def text_at(self, row: int) -> str:
        """The text of a parsed cell; empty for a blank cell or a plain number."""
        index = int(self.parsed.rows.searchsorted(row))
        found = index < len(self.parsed.rows) and self.parsed.rows[index] == row
        return str(self.parsed.texts[index]) if found else ""

    def cell_at(self, row: int) -> str:
        """The text of any cell, including a plain number."""
        number = self.numbers[row]
        return self.text_at(row) if np.isnan(number) else format_exact(number)

    def cells_at(self, rows: Ints) -> list[str]:
        """`cell_at` for many rows, none of them blank."""
        plain, texts = ~np.isnan(self.numbers[rows]), np.empty(len(rows), object)
        texts[plain] = list(map(format_exact, self.numbers[rows[plain]].tolist()))
        texts[~plain] = self.parsed.texts[self.parsed.rows.searchsorted(rows[~plain])]
        return list(texts)

    def all_numbers(self) -> Floats:
        """Each row's number, plain or parsed. An ambiguous one is read with a decimal point."""
        if not (parsed := self.parsed.are_numbers).any():
            return self.numbers
        numbers = self.numbers.copy()
        numbers[self.parsed.rows[parsed]] = self.parsed.first[parsed]
        return numbers

    def with_numbers(self, rows: Ints, numbers: Floats | float) -> Scan:
        plain = self.numbers.copy()
        plain[rows] = numbers
        return Scan(plain, self.parsed.where(~np.isin(self.parsed.rows, rows)), self.assumed)

    def with_texts(self, rows: Ints, texts: Sequence[str]) -> Scan:
        """This scan with the cells of these rows parsed from these texts."""
        if not len(rows):
            return self
        rest = self.with_numbers(rows, np.nan)
        pairs: Iterable[tuple[Any, Any]] = zip(rest.parsed, parse(rows, texts), strict=True)
        cells = Parsed._make(np.concatenate(pair) for pair in pairs)
        return Scan(rest.numbers, cells.where(cells.rows.argsort(kind="stable")), self.assumed)

    def as_text(self, chosen: Mask) -> Scan:
        """This scan with the chosen parsed cells kept as text, whatever they look like."""
        if not chosen.any():
            return self
        kinds = np.where(chosen, np.int8(CellKind.TEXT), self.parsed.kinds)
        first = np.where(chosen, np.nan, self.parsed.first)
        return Scan(self.numbers, self.parsed._replace(kinds=kinds, first=first), self.assumed)

    def without(self, dropped: Ints) -> Scan:
        """This scan without these rows, which are in ascending order."""
        parsed = self.parsed.where(~np.isin(self.parsed.rows, dropped))
        parsed = parsed._replace(rows=parsed.rows - dropped.searchsorted(parsed.rows))
        return Scan(np.delete(self.numbers, dropped), parsed, self.assumed)


def _as_float(value: float | datetime | None) -> float:
    if isinstance(value, datetime):
        return (value - EPOCH) / MILLISECOND
    return np.nan if value is None else value


def parse(rows: Ints, texts: Sequence[str]) -> Parsed:
    """Parses the texts of these rows, each distinct text once. Blank cells are dropped."""
    if not texts:
        return _NOTHING
    indices = {text: index for index, text in enumerate(dict.fromkeys(texts))}
    codes = np.fromiter(map(indices.__getitem__, texts), np.intp, len(texts))
    cleaned = np.array(list(indices), object)
    kinds, first, second = read_timestamps(cleaned, EPOCH)
    others = np.flatnonzero(np.isnan(first))
    if len(others):
        readings = zip(*map(read_cell, cleaned[others].tolist()), strict=True)
        kinds[others], tidied, firsts, seconds = readings
        cleaned[others] = np.array(tidied, object)
        first[others], second[others] = list(map(_as_float, firsts)), list(map(_as_float, seconds))
    parsed = Parsed(rows, kinds[codes], cleaned[codes], first[codes], second[codes])
    return parsed.where(parsed.kinds != CellKind.BLANK)


def scan_texts(texts: Sequence[str], assumed: str | None = None) -> Scan:
    plain = list(map(bool, map(_PLAIN[assumed].fullmatch, texts)))
    mask = np.array(plain, bool)
    digits = list(compress(texts, plain))
    if assumed == ",":
        digits = [text.replace(",", ".") for text in digits]
    numbers = np.full(len(texts), np.nan)
    numbers[mask] = np.fromiter(map(float, digits), np.float64, len(digits))
    others = list(compress(texts, (~mask).tolist()))
    return Scan(numbers, parse(np.flatnonzero(~mask), others), assumed if digits else None)


def scan_rows(rows: Sequence[Sequence[str]], assumed: str | None = None) -> list[Scan]:
    """The columns of these rows, at least one. Short rows are filled up with blanks."""
    check_shape(len(rows), max(map(len, rows), default=1) - 1)  # A separator may end the line.
    columns = zip_longest(*rows, fillvalue="")
    return [scan_texts(texts, assumed) for texts in columns] or [Scan.blank(len(rows))]
