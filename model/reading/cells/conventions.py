"""Chooses each column's decimal mark and date order.

A column's own cells decide first (70,5 shows that 1,200 is 1.2), then the user's choice, then the
other columns. Conflicting evidence counts as none.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from model.parsing.cell import CellKind, has_comma
from model.reading.cells.scan import Scan

_MARKS = {".": CellKind.POINT, ",": CellKind.COMMA}
_ORDERS = {"dmy": CellKind.DAY_FIRST, "mdy": CellKind.MONTH_FIRST}


def _shown(scans: Iterable[Scan], ways: dict[str, CellKind]) -> set[str]:
    return {way for scan in scans for way, kind in ways.items() if scan.counts[kind]}


def _only(ways: set[str]) -> str | None:
    return next(iter(ways)) if len(ways) == 1 else None


@dataclass(frozen=True)
class Conventions:
    """The decimal marks or the date orders that are chosen; None where nothing settles one."""

    by_column: list[str | None]
    overall: str | None
    """The convention of the whole table, if it has only one."""


def _choose(scans: Sequence[Scan], ways: dict[str, CellKind], given: str | None) -> Conventions:
    # A 1.5 among the names of a text column says nothing about the table's numbers.
    overall = given or _only(_shown((scan for scan in scans if not scan.is_text), ways))
    shown = [_shown([scan], ways) for scan in scans]
    return Conventions([_only(own) or (given if own else overall) for own in shown], overall)


def choose_orders(scans: Sequence[Scan], given: str | None) -> Conventions:
    return _choose(scans, _ORDERS, given)


@dataclass(frozen=True)
class DecimalMarks:
    """Chooses the decimal marks of one table's columns. `given` is the user's choice, if any."""

    given: str | None
    point_is_safe: bool
    """Whether 1.200 may be read as 1.2 without further evidence, as in a comma-separated file."""

    @classmethod
    def of_text(cls, given: str | None, separator: str) -> "DecimalMarks":
        """For a text file. Semicolons and tabs are usual where 1.200 means 1200."""
        return cls(given, point_is_safe=separator not in (";", "\t"))

    def choose(self, scans: Sequence[Scan]) -> Conventions:
        return _choose(scans, _MARKS, self.given)

    def likely(self, scans: Sequence[Scan]) -> str:
        """The decimal mark to assume for the rest of the file, judging by these first rows."""
        commas = sum(scan.counts[CellKind.COMMA] for scan in scans)
        points = sum(scan.counts[CellKind.POINT] for scan in scans)
        return "," if commas > points else "." if points else self.given or "."

    def ambiguous_cell(self, scan: Scan) -> str | None:
        """The first cell that cannot be read unless the column has a decimal mark."""
        texts = scan.parsed.texts[scan.parsed.kinds == CellKind.EITHER_MARK]
        return next((text for text in texts if has_comma(text) or not self.point_is_safe), None)

    def columns_to_rescan(self, scans: Sequence[Scan]) -> set[int]:
        """The indices of the columns that may have been scanned with the wrong decimal mark."""
        assumed = next((scan.assumed for scan in scans if scan.assumed), None)
        hiding = {p for p, scan in enumerate(scans) if scan.assumed}
        hiding -= {p for p, scan in enumerate(scans) if _shown([scan], _MARKS) == {assumed}}
        for scan, mark in zip(scans, self.choose(scans).by_column, strict=True):
            if mark == assumed or (_shown([scan], _MARKS) == {mark} and not scan.assumed):
                continue
            harmless = mark is None and assumed == "." and self.point_is_safe
            if (scan.assumed and not harmless) or self.ambiguous_cell(scan):
                return hiding
            if scan.counts[CellKind.EITHER_MARK] and not harmless:
                return hiding
        return set()
