"""A sheet's markup: what decides how it looks, besides its values. Rows and columns count from 0.

A *stray* is a filled cell far below or to the right of all others, which is not read.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from model.reading.limits import check_shape
from model.support.arrays import Ints, Mask

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

FAR_ROWS, FAR_COLUMNS = 1000, 100
_MOST_STRAYS = 20

CellSet = dict[int, list[int]]
"""A set of cells: maps each column to its rows, in ascending order."""


class CellAddress(NamedTuple):
    row: int
    column: int

    def __str__(self) -> str:
        return f"{column_letters(self.column)}{self.row + 1}"


class Merge(NamedTuple):
    rows: range
    columns: range


def _cell_sets() -> dict[str, CellSet]:
    return defaultdict(lambda: defaultdict(list))


@dataclass
class Markup:
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    merges: list[Merge] = field(default_factory=list)
    percentages: dict[str, CellSet] = field(default_factory=_cell_sets)
    """By number format, the cells that may be shown as percentages."""
    errors: dict[str, CellSet] = field(default_factory=_cell_sets)
    """By their text, such as #DIV/0!, the errors that calamine takes for zero or for nothing."""
    uncalculated: CellSet = field(default_factory=lambda: defaultdict(list))
    """The formulas that have no stored value."""
    strays: list[CellAddress] = field(default_factory=list)
    """The filled cells that lie far below or to the right of all the others."""
    end: CellAddress | None = None
    """The last row and column without the strays, if there are any."""

    def find_strays(self, rows: Ints, columns: Ints) -> Mask:
        """Records and returns which filled cells lie far below or to the right of all others."""
        if not len(rows):
            return np.zeros(0, bool)
        far = (rows > _last_near(rows, FAR_ROWS)) | (columns > _last_near(columns, FAR_COLUMNS))
        near_rows, near_columns = rows[~far], columns[~far]
        # calamine makes room for the whole rectangle, so this cannot wait until it is loaded.
        check_shape(int(np.ptp(near_rows)) + 1, int(np.ptp(near_columns)) + 1)
        if far.any():
            self.strays = list(map(CellAddress, rows[far].tolist(), columns[far].tolist()))
            self.end = CellAddress(int(near_rows.max()), int(near_columns.max()))
        return far


class MarkedSheet(NamedTuple):
    values: CalamineSheet
    markup: Markup


def _last_near(indices: Ints, far: int) -> int:
    most = min(_MOST_STRAYS, (len(indices) - 1) // 2)
    last = np.sort(indices)[-most - 1 :]
    gaps = np.flatnonzero(np.diff(last) > far)
    return int(last[gaps[0] if len(gaps) else -1])


def column_letters(column: int) -> str:
    before, last = divmod(column, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + last)
