"""A straight line for each of several batches, with separate slopes or a common slope (ANCOVA)."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.stats.distributions import f_test
from model.stats.rank import EPSILON
from model.support.arrays import Floats, Ints


class CentredLine(NamedTuple):
    """A straight line through (`centre`, `height`), the point at which its variance is least."""

    centre: float
    height: float
    slope: float
    rows: int
    spread: float
    """Sxx: the sum of squared deviations in x from which the slope was estimated."""

    def at(self, x: Floats) -> Floats:
        return self.height + self.slope * (x - self.centre)

    def leverage(self, x: Floats) -> Floats:
        return 1 / self.rows + (x - self.centre) ** 2 / self.spread

    def reaches(self, limit: float, side: int, margin: float) -> float:
        """The first x ≥ 0 at which the line's confidence bound meets `limit`; infinite if none.

        The bound is `margin`·√leverage from the line. `side` is 1 for a lower limit, else −1.
        """
        room, drift = side * (self.height - limit), side * self.slope
        start = np.zeros(1)
        if side * (self.at(start) - limit) <= margin * np.sqrt(self.leverage(start)):
            return 0.0
        widening = margin / math.sqrt(self.spread)
        if drift >= widening:
            return math.inf
        # The root of (room + drift·u)² = margin²·leverage, in whichever form does not cancel.
        square, half = drift * drift - widening * widening, room * drift
        root = margin * math.sqrt(max(room * room / self.spread + square / self.rows, 0))
        if half < 0:
            return self.centre + (room * room - margin * margin / self.rows) / (root - half)
        return self.centre - (half + root) / square


@dataclass(frozen=True, eq=False)
class Pooled:
    """The fit of a line to each batch, with one residual sum of squares for all the batches."""

    lines: tuple[CentredLine, ...]
    residuals: Floats
    sse: float
    dof: int

    @property
    def residual_sd(self) -> float:
        return math.sqrt(self.sse / self.dof)

    def test_against(self, simpler: Pooled) -> tuple[float, float]:
        """F and p of the extra sum of squares test against a simpler, nested model."""
        return f_test(simpler.sse - self.sse, simpler.dof - self.dof, self.sse, self.dof)


def centred(values: Floats, batches: Ints) -> tuple[Floats, Floats]:
    """Each batch's mean, and each value less its batch's mean."""
    counts, offsets = np.bincount(batches), values - values[0]
    means = np.bincount(batches, offsets) / counts
    return values[0] + means, offsets - means[batches]


def pooled(x: Floats, y: Floats, batches: Ints, common_slope: bool) -> Pooled:
    """Fits a line to each batch. `batches` numbers each row's batch from 0; x must vary in each."""
    (centres, across), (heights, up) = centred(x, batches), centred(y, batches)
    spreads, products = np.bincount(batches, across * across), np.bincount(batches, across * up)
    if common_slope:
        spreads[:], products[:] = spreads.sum(), products.sum()
    slopes, counts = products / spreads, np.bincount(batches)
    residuals = up - slopes[batches] * across
    if np.abs(residuals).max() <= 8 * EPSILON * np.abs(y).max():
        residuals = np.zeros(len(y))
    parts = (part.tolist() for part in (centres, heights, slopes, counts, spreads))
    dof = len(y) - len(counts) - (1 if common_slope else len(counts))
    return Pooled(tuple(map(CentredLine, *parts)), residuals, float(residuals @ residuals), dof)


def curvature_p(x: Floats, fit: Pooled, batches: Ints, common_slope: bool) -> float:
    """The p-value of one x² term, shared by all batches, added to `fit`."""
    bend = pooled(x, (x - x.mean()) ** 2, batches, common_slope)
    gain = float(bend.residuals @ fit.residuals) ** 2 / bend.sse if bend.sse else 0.0
    return f_test(gain, 1, max(fit.sse - gain, 0), fit.dof - 1)[1]
