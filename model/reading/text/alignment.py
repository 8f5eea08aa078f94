"""Fixed-width text: columns aligned with spaces, where position shows which cell is missing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from model.reading.structure.layout import is_value

WORDS = re.compile(r"\S+")
PHRASES = re.compile(r"\S+(?: \S+)*")
"""Matches words joined by single spaces, so that only a wider gap ends a cell."""
_LETTER = re.compile(r"[^\W\d]")
_FIGURES = re.compile(r"(?:^|\s)[-+]?\.?\d")
_RUN_TOGETHER = re.compile(
    r"(?:^| )[-+]?[\d.,]+(?:[eED][-+]?\d+)? [-+]?[\d.,]+(?:[eED][-+]?\d+)?(?: |$)"
)


def commonest(widths: Iterable[int]) -> int:
    """The mode of the non-zero `widths`, the larger in a tie; 0 if there are none."""
    tally = Counter(filter(None, widths))
    return max(tally, key=lambda width: (tally[width], width), default=0)


@dataclass(frozen=True)
class FixedColumns:
    """The character positions of fixed-width columns."""

    spans: tuple[tuple[int, int], ...]
    """The start and stop of each column, in characters."""
    spaced_cells: bool
    """Whether cells hold single spaces, as New York does, and wider gaps separate them."""

    @classmethod
    def of(cls, lines: Sequence[str]) -> FixedColumns | None:
        """Detect the columns in these lines of data; None unless they are padded to line up."""
        lines = [line.expandtabs().rstrip() for line in lines if _FIGURES.search(line)]
        if any('"' in line for line in lines) or not any("  " in line for line in lines):
            return None
        phrases = [PHRASES.findall(line) for line in lines]
        spaced = [cell for cells in phrases for cell in cells if " " in cell]
        spaced_cells = (
            bool(spaced)
            and min(map(len, phrases)) > 1
            and not any(map(_RUN_TOGETHER.search, spaced))
            and all(is_value(cell) or _LETTER.match(cell) for cell in spaced)
            and not any(re.search(r" -?\d+\.\d", cell) for cell in spaced)
        )
        rows = [list((PHRASES if spaced_cells else WORDS).finditer(line)) for line in lines]
        # Blank cells may be common, so the fullest rows count unless they are rare.
        widths = Counter(map(len, rows))
        width = max(w for w, count in widths.items() if 2 * count >= max(widths.values()))
        columns = zip(*(row for row in rows if len(row) == width), strict=True)
        spans = [(min(c.start() for c in cells), max(c.end() for c in cells)) for cells in columns]
        apart = all(one[1] <= other[0] for one, other in pairwise(spans))
        return cls(tuple(spans), spaced_cells) if apart and width > 1 else None

    def cells(self, line: str) -> list[str] | None:
        """Split a line into a cell for each column; None if it does not keep to the columns."""
        line = line.expandtabs().rstrip()
        found = (PHRASES if self.spaced_cells else WORDS).findall(line)
        return found if len(found) == len(self.spans) else self.cells_by_position(line, WORDS)

    def cells_by_position(self, line: str, pieces: re.Pattern[str]) -> list[str] | None:
        """Assign each match of `pieces` to the column it overlaps; None if one fits nowhere."""
        cells, last, end = [""] * len(self.spans), None, -2
        for piece in pieces.finditer(line):
            under = [
                p
                for p, (a, b) in enumerate(self.spans)
                if a <= piece.end() - 1 and piece.start() < b
            ]
            if not under and last is not None and piece.start() == end + 1:
                under = [last]
            if not under or (len(under) > 1 and _LETTER.search(piece[0])):
                return None
            # Numbers are set flush right, and one that fills its field touches the one before.
            cuts = [piece.start(), *(self.spans[index][1] for index in under[:-1]), piece.end()]
            if any(line[cut] not in "-+*" for cut in cuts[1:-1]):
                return None
            for index, start, stop in zip(under, cuts, cuts[1:], strict=False):
                cells[index] = f"{cells[index]} {line[start:stop]}".strip()
            last, end = under[-1], piece.end()
        return None if any(map(_RUN_TOGETHER.search, cells)) else cells
