"""Joins batches of scanned rows into whole columns."""

from collections.abc import Iterable

import numpy as np

from model.reading.cells.scan import Parsed, Scan
from model.reading.limits import check_shape
from model.support.arrays import Floats


class _GrowingColumn:
    def __init__(self, capacity: int, blank_rows: int) -> None:
        # Room that is never written to takes up no memory.
        self.numbers: Floats = np.empty(max(capacity, blank_rows))
        self.numbers[:blank_rows] = np.nan
        self.parsed = [Scan.blank(0).parsed]
        self.assumed: str | None = None

    def write(self, start: int, part: Scan) -> None:
        stop = start + len(part)
        if stop > len(self.numbers):
            written, self.numbers = self.numbers[:start], np.empty(2 * stop)
            self.numbers[:start] = written
        self.numbers[start:stop] = part.numbers
        self.assumed = self.assumed or part.assumed
        if len(part.parsed.rows):
            self.parsed.append(part.parsed._replace(rows=part.parsed.rows + start))

    def finish(self, count: int) -> Scan:
        parts, self.parsed = self.parsed, []
        parsed = Parsed(*map(np.concatenate, zip(*parts, strict=True)))
        return Scan(self.numbers[:count], parsed, self.assumed)


def stack(batches: Iterable[list[Scan]], expected_rows: int = 0) -> list[Scan]:
    """Whole columns from batches of rows. Each is copied on arrival, so none is held twice."""
    columns: list[_GrowingColumn] = []
    count = 0
    for batch in batches:
        size = len(batch[0])
        check_shape(count + size, max(len(batch), len(columns)) - 1)
        columns += [_GrowingColumn(expected_rows, count) for _part in batch[len(columns) :]]
        for index, column in enumerate(columns):
            column.write(count, batch[index] if index < len(batch) else Scan.blank(size))
        count += size
    return [column.finish(count) for column in columns]
