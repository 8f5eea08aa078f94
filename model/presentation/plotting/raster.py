"""Any number of points, binned into a grid the size of the screen."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from model.stats.inverse import Interval
from model.support.arrays import Floats, Ints

_CHUNK = 1 << 15
_MOST_COUNTED = 250_000
_TILE = 8


class Raster(NamedTuple):
    """Points binned into a grid of cells, whose row 0 is the top of the plot."""

    counts: Ints
    """The number of points in each cell; estimated from a sample if there are over 250,000."""
    last: Ints
    """The index of a point in each cell, or −1."""

    @classmethod
    @np.errstate(all="ignore")
    def of(
        cls,
        x: Floats,
        y: Floats,
        ranges: tuple[Interval, Interval],
        size: tuple[int, int],
        skip: int | None,
    ) -> Raster:
        """Bins all points but the one at index `skip` into a grid of `size` (width, height).

        Points that are out of range or missing land in a border, which is then cut off.
        """
        ((left, right), (bottom, top)), (width, height) = ranges, size

        def cells(values: Floats, start: float, stop: float, count: int) -> Ints:
            cell = (stop - start) / count
            places = values - (start - cell)
            places *= 1 / cell
            whole = places.astype(np.intp)
            return whole.clip(0, count + 1, out=whole)

        counts = np.zeros((height + 2) * (width + 2), np.intp)
        last, step = np.full(len(counts), -1), -(-len(x) // _MOST_COUNTED)
        for first in range(0, len(x), _CHUNK):
            rows = slice(first, first + _CHUNK)
            flat = cells(y[rows], top, bottom, height)
            flat *= width + 2
            flat += cells(x[rows], left, right, width)
            if skip is not None and 0 <= skip - first < _CHUNK:
                flat[skip - first] = 0
            np.add.at(counts, flat[::step], step)
            last[flat] = np.arange(first, first + len(flat))
        return cls(*(grid.reshape(height + 2, -1)[1:-1, 1:-1] for grid in (counts, last)))

    def lone_points(self) -> Ints:
        """The indices of points with few neighbours, which a single cell would make too faint to
        see."""
        filled = np.pad(self.last >= 0, [(0, -side % _TILE) for side in self.counts.shape])
        bands = filled.reshape(-1, _TILE, filled.shape[1]).sum(1, dtype=np.uint8)
        sparse = bands.reshape(len(bands), -1, _TILE).sum(2) <= 2
        lone = filled & sparse.repeat(_TILE, 0).repeat(_TILE, 1)
        points: Ints = self.last[lone[: self.last.shape[0], : self.last.shape[1]]]
        return points

    def near(self, column: int, row: int, reach: int) -> Ints:
        """The index of one point from each occupied cell within `reach` cells of the given cell."""
        rows, columns = (slice(max(at - reach, 0), max(at + reach + 1, 0)) for at in (row, column))
        found = self.last[rows, columns]
        return found[found >= 0]
