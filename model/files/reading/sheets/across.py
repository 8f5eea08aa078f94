"""What cells merged across columns mean: a value for each column, a name, or a heading."""

from collections import defaultdict
from collections.abc import Sequence

from model.files.reading.sheets.grid import Batch, Grid, cell_text
from model.files.reading.splitting import Row


class Across:
    """Give it each batch of the table's rows in turn."""

    def __init__(self, grid: Grid, head: Sequence[Row], header_line: int, data_line: int) -> None:
        self._merged: dict[int, list[range]] = defaultdict(list)
        for rows, places in grid.merges:
            for row in rows if len(places) > 1 else ():
                self._merged[row].append(places)
        self._header = self._merged.get(header_line - 1, [])
        # Columns that are only ever merged into their neighbour are there for the looks.
        below = [row.cells for row in head if row.line >= (header_line or data_line)]
        self._real = {place for cells in below for place, cell in enumerate(cells) if cell}
        self._headings: list[str] = []
        """Those in force, the outermost first."""

    def names(self, names: Sequence[str]) -> tuple[str, ...]:
        """A name merged across replicates names each of them."""
        filled = list(names)
        for places in self._header:
            for place in self._real.intersection(places):
                filled[place] = filled[place] or filled[places.start]
        return tuple(filled)

    def fill(self, batch: Batch) -> None:
        """A merged cell that has its row to itself is a heading, and stays a single cell."""
        headings: list[tuple[list[object], int]] = []
        for row, cells in enumerate(batch.rows if self._merged else (), batch.start):
            merges, filled = self._merged.get(row, ()), len(cells) - cells.count("")
            alone = [places.start for places in merges if filled == 1 and cells[places.start] != ""]
            if alone:
                headings.append((cells, alone[0]))
            elif filled:
                self._nest(headings)
                headings = []
                for places in merges:
                    for place in places[1:]:
                        cells[place] = cells[places.start] if place in self._real else ""

    def _nest(self, headings: list[tuple[list[object], int]]) -> None:
        """Headings that follow one another, such as a condition and a batch, make one."""
        if not headings:
            return
        self._headings[-len(headings) :] = [cell_text(cells[place]) for cells, place in headings]
        for cells, place in headings:
            cells[place] = ""
        cells, place = headings[-1]
        cells[place] = " · ".join(self._headings)
