"""The line of least absolute error, exactly, and quickly enough to follow a drag."""

import numpy as np

from model.support.arrays import Floats


def _best_slope_through(x: Floats, y: Floats, pivot: int) -> float:
    """The median of the slopes to the other points, weighted by their distance in x."""
    run, rise = x - x[pivot], y - y[pivot]
    slopes, reach = rise[run != 0] / run[run != 0], np.abs(run[run != 0])
    order = np.argsort(slopes)
    covered = np.cumsum(reach[order])
    return float(slopes[order[covered.searchsorted(covered[-1] / 2)]])


def least_absolute_line(x: Floats, y: Floats) -> tuple[float, float]:
    """The intercept and slope. x must vary.

    A best line passes through two points. Turn the line about a point that it touches for as long
    as that lowers the loss; when no touching point allows it, the line is a best one.
    """
    order = np.argsort(x)
    x, y = x[order], y[order]
    pivot, best_loss, best = len(x) // 2, np.inf, (0.0, 0.0)
    while True:
        slope = _best_slope_through(x, y, pivot)
        run, rise = x - x[pivot], y - y[pivot]
        residuals = rise - slope * run
        if not (loss := np.abs(residuals).sum()) < best_loss:
            return best
        best_loss, best = loss, (float(y[pivot] - slope * x[pivot]), slope)
        touching = np.abs(residuals) <= 1e-13 * (np.abs(y).max() + abs(slope) * np.abs(x).max())
        signs, at = np.sign(residuals) * ~touching, run[touching]
        before = np.cumsum(at)
        # Turning about a touching point lifts the line off the others: Σ|xᵢ − x| resists.
        resistance = at * (2 * np.arange(1, len(at) + 1) - len(at)) + before[-1] - 2 * before
        pull = np.abs(signs @ run - signs.sum() * at)
        pivot = int(np.flatnonzero(touching)[(pull - resistance).argmax()])
