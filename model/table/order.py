"""The order in which rows are shown."""

from __future__ import annotations

import functools
from dataclasses import dataclass

import numpy as np

from model.support.arrays import Ints
from model.table.cells import NO_ROWS

MOST_PIECES = 256
"""The most slices that a row order is kept in before they are joined into one array."""


@dataclass(frozen=True, eq=False)
class RowOrder:
    """Row ids from top to bottom, as views of shared arrays, so an insertion copies nothing."""

    pieces: tuple[Ints, ...] = ()

    def __len__(self) -> int:
        return sum(map(len, self.pieces))

    @property
    def ids(self) -> Ints:
        return _joined(self)

    def positions(self, ids: Ints) -> Ints:
        """The display position of each row id, counting from 0; −1 for a deleted row."""
        inverse = _inverse(self)
        return inverse[np.minimum(ids, len(inverse) - 1)]

    def position(self, row: int) -> int:
        return int(self.positions(np.array([row]))[0])

    def inserted(self, position: int, ids: Ints) -> RowOrder:
        return self._of([*self._cut(0, position), ids, *self._cut(position, len(self))])

    def without(self, positions: Ints) -> RowOrder:
        gone = np.sort(positions)
        starts, stops = np.append(0, gone + 1), np.append(gone, len(self))
        kept = starts < stops
        if np.count_nonzero(kept) > MOST_PIECES:
            return RowOrder((np.delete(self.ids, gone),))
        spans = zip(starts[kept].tolist(), stops[kept].tolist(), strict=True)
        return self._of([piece for span in spans for piece in self._cut(*span)])

    def _cut(self, start: int, stop: int) -> list[Ints]:
        parts = []
        for piece in self.pieces:
            if start < len(piece) and stop > 0:
                whole = start <= 0 and stop >= len(piece)
                parts.append(piece if whole else piece[max(start, 0) : stop])
            start, stop = start - len(piece), stop - len(piece)
        return parts

    @staticmethod
    def _of(pieces: list[Ints]) -> RowOrder:
        return RowOrder((np.concatenate(pieces),) if len(pieces) > MOST_PIECES else tuple(pieces))


# Cached here and not on the order, where the undo history would keep every copy alive.
@functools.lru_cache(maxsize=2)
def _joined(order: RowOrder) -> Ints:
    return order.pieces[0] if len(order.pieces) == 1 else np.concatenate((NO_ROWS, *order.pieces))


@functools.lru_cache(maxsize=2)
def _inverse(order: RowOrder) -> Ints:
    inverse = np.full(order.ids.max(initial=-1) + 2, -1, np.intp)
    inverse[order.ids] = np.arange(len(order))
    return inverse
