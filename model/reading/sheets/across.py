"""Interprets cells that are merged across columns: as column names, values or section headings."""

from collections import defaultdict
from collections.abc import Sequence

from model.reading.sheets.grid import Batch, Grid
from model.reading.structure.lines import Row


class ColumnMerges:
    def __init__(self, grid: Grid, head: Sequence[Row], header_line: int, data_line: int) -> None:
        self._merged: dict[int, list[range]] = defaultdict(list)
        for rows, indices in grid.merges:
            for row in rows if len(indices) > 1 else ():
                self._merged[row].append(indices)
        self._header = self._merged.get(header_line - 1, [])
        # Columns that are only ever merged into their neighbour are there for the looks.
        below = [row.cells for row in head if row.line >= (header_line or data_line)]
        self._real = {index for cells in below for index, cell in enumerate(cells) if cell}

    def names(self, names: Sequence[str]) -> tuple[str, ...]:
        """The column names, with a name that is merged across replicates given to each."""
        filled = list(names)
        for indices in self._header:
            for index in self._real.intersection(indices):
                filled[index] = filled[index] or filled[indices.start]
        return tuple(filled)

    def fill(self, batch: Batch) -> None:
        """Copy merged values to each column. One that is alone in its row is a section heading."""
        for row, cells in enumerate(batch.rows if self._merged else (), batch.start):
            if len(cells) - cells.count("") > 1:
                for indices in self._merged.get(row, ()):
                    for index in indices[1:]:
                        cells[index] = cells[indices.start] if index in self._real else ""
