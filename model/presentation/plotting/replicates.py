"""Rows that share an x, as their mean and standard deviation."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.support.arrays import Floats

MOST_MEANS = 500
_GLANCE = 5_000


class Means(NamedTuple):
    x: Floats
    y: Floats
    sd: Floats
    """The sample standard deviation; NaN for a single row."""
    kinds: NDArray[np.uint8]
    """The `PointKind` of each mean's rows."""


@np.errstate(all="ignore")
def means_of(x: Floats, y: Floats, kinds: NDArray[np.uint8]) -> Means | None:
    """The mean y at each x, by kind of point.

    None if no x is repeated, or there are too many to draw.
    """
    if len(np.unique(x[:_GLANCE])) > MOST_MEANS or len(levels := np.unique(x)) > MOST_MEANS:
        return None
    cells = levels.searchsorted(x) * 256 + kinds
    counts = np.bincount(cells)
    if counts.max(initial=0) < 2:
        return None
    means = np.bincount(cells, y) / counts
    sd = np.sqrt(np.bincount(cells, (y - means[cells]) ** 2) / (counts - 1))
    used = np.flatnonzero(counts)
    return Means(levels[used // 256], means[used], sd[used], (used % 256).astype(np.uint8))
