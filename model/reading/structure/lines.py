"""The first rows of a text or a sheet, from which its layout is worked out."""

import re
from typing import NamedTuple

HEAD_LINES = 400
FIGURE = re.compile(r"\s*[-+−(<]?\.?\d")
"""Matches a cell that starts with a number."""
_SAMPLE_CELLS = 600


class Row(NamedTuple):
    line: int
    """Where the row starts, counting from 1."""
    cells: list[str]


class Comment(Row):
    """A line that began with a mark such as #, which its cells leave out."""


def sample(rows: list[Row], least: int = 40) -> list[Row]:
    """The first rows, enough to detect the layout: over `least` rows of numbers, and more in a
    narrow table. Titles and settings, which have one number at most, do not count."""
    count = cells = 0
    for index, row in enumerate(rows):
        if (
            not isinstance(row, Comment)
            and sum(bool(FIGURE.match(cell)) for cell in row.cells[:50]) > 1
        ):
            count, cells = count + 1, cells + len(row.cells)
        if count > least and cells > _SAMPLE_CELLS:
            return rows[:index]
    return rows if len(rows) * len(rows[-1].cells if rows else ()) < 50_000 else rows[:least]
