"""What cells merged across columns mean: a value for each column, a name, or a heading."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from model.files.reading.layout import is_value
from model.files.reading.scan import Scan, parse
from model.files.reading.sheets.grid import Batch, Grid, cell_text
from model.files.reading.splitting import Row
from model.parsing.cell import Kind


class Across:
    """Give it each batch of the table's rows in turn."""

    def __init__(self, grid: Grid, head: Sequence[Row], header_line: int, data_line: int) -> None:
        self._first_row = data_line - 1
        self._merged: dict[int, list[range]] = defaultdict(list)
        for rows, places in grid.merges:
            for row in rows if len(places) > 1 else ():
                self._merged[row].append(places)
        self._header = self._merged.get(header_line - 1, [])
        # Columns that are only ever merged into their neighbour are there for the looks.
        below = [row.cells for row in head if row.line >= (header_line or data_line)]
        self._real = {place for cells in below for place, cell in enumerate(cells) if cell}
        self._headings: dict[int, str] = {}
        above = [row for row in head if row.line < (header_line or data_line)]
        self._title = self._heading(above[-1].line - 1, above[-1].cells) if above else None

    def names(self, names: Sequence[str]) -> tuple[str, ...]:
        """A name merged across replicates names each of them."""
        filled = list(names)
        for places in self._header:
            for place in self._real.intersection(places):
                filled[place] = filled[place] or filled[places.start]
        return tuple(filled)

    def fill(self, batch: Batch) -> None:
        for row, cells in enumerate(batch.rows if self._merged else (), batch.start):
            if row not in self._merged:
                continue
            if heading := self._heading(row, cells):
                self._headings[row - self._first_row] = heading
                cells[:] = [""] * len(cells)
            for places in self._merged[row]:
                for place in places[1:]:
                    cells[place] = cells[places.start] if place in self._real else ""

    def _heading(self, row: int, cells: Sequence[object]) -> str | None:
        """A merged text that has its row to itself."""
        filled = [place for place, cell in enumerate(cells) if cell != ""]
        starts = [places.start for places in self._merged.get(row, ())]
        alone = len(filled) == 1 and filled[0] in starts
        return " ".join(cell_text(cells[filled[0]]).split()) if alone else None

    @property
    def headings(self) -> list[str]:
        return list(dict.fromkeys(self._headings.values()))

    def sections(self, scans: Sequence[Scan], name: str) -> Scan | None:
        """For each row with a value, the heading above it; None unless they tell rows apart."""
        if not self._headings:
            return None
        valued = np.flatnonzero(np.logical_or.reduce([s.holding(Kind.NUMBER) for s in scans]))
        starts = np.array(list(self._headings), np.intp)
        sections = starts.searchsorted(valued)
        # Headings that follow one another, such as a condition and a batch, nest.
        labels, path = [self._title or ""], [self._title or ""]
        counts = np.bincount(sections, minlength=len(starts) + 1)
        run: list[str] = []
        for heading, count in zip(self._headings.values(), counts[1:].tolist(), strict=True):
            run.append(heading)
            if count:
                path, run = path[: -len(run)] + run, []
            labels.append(" · ".join(path))
        texts = [labels[section] for section in sections.tolist()]
        if len(set(texts)) < 2:
            return None
        if any(map(is_value, set(texts))):  # As numbers, the last column would be the default y.
            texts = [f"{name} {text}" for text in texts]
        return Scan(np.full(len(scans[0]), np.nan), parse(valued, texts))
