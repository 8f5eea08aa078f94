"""Finds the outliers of a least-squares fit, including several that mask each other."""

import functools
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from model.stats.influence import FULL_LEVERAGE, FTest, Influence
from model.support.arrays import Floats, Ints

MOST_OUTLIERS = 6
MOST_TRIED_TOGETHER = 3
"""Every set of suspects up to this size is tried. Larger ones grow from the best, row by row."""
LEVERAGE_SUSPECTS = 6
"""How many of the rows of highest leverage are suspects, whatever their residuals."""
_ROUNDING = 1e-13


class Outliers(NamedTuple):
    rows: Ints
    evidence: float
    """By how much −ln p exceeds its threshold, after Bonferroni's correction for every set."""


def _worst_in_turn(influence: Influence, count: int) -> Iterator[int]:
    """The row with the largest studentised residual, then the largest without it, and so on."""
    residuals, room = influence.residuals.copy(), 1 - influence.leverage
    removed: list[Floats] = []
    for _turn in range(count):
        sizes = np.where(room > 1 - FULL_LEVERAGE, residuals * residuals / room, 0)
        row = int(sizes.argmax())
        if not sizes[row]:
            return
        yield row
        effect = -influence.directions[:, row] @ influence.directions
        effect[row] += 1
        for earlier in removed:
            effect -= earlier[row] * earlier
        effect /= math.sqrt(room[row])
        residuals -= residuals[row] / effect[row] * effect
        room -= effect * effect
        removed.append(effect)


def _suspects(influence: Influence, most: int) -> Ints:
    """Candidate outliers: rows with large residuals, and rows of high leverage, which can mask each
    other."""
    levers = min(LEVERAGE_SUSPECTS, influence.n)
    highest = np.argpartition(influence.leverage, -levers)[-levers:].tolist()
    return np.array(sorted({*highest, *_worst_in_turn(influence, most + 1)}))


@functools.cache
def _subsets(count: int, size: int) -> Ints:
    return np.array(list(itertools.combinations(range(count), size)))


def _worst_sets(influence: Influence, most: int) -> Iterator[tuple[Ints, float]]:
    """For each size, the set whose removal lowers the SSE most, and the SSE that it leaves."""
    suspects = _suspects(influence, most)
    own, count = influence.directions[:, suspects], len(suspects)
    room = np.eye(count) * (1 + _ROUNDING) - own.T @ own
    worst = np.empty(0, np.intp)
    for size in range(1, min(most, count) + 1):
        if size <= MOST_TRIED_TOGETHER:
            sets = _subsets(count, size)
        else:
            sets = np.array([[*worst, other] for other in range(count) if other not in worst])
        residuals = influence.residuals[suspects[sets]]
        misses = np.linalg.solve(room[sets[:, :, None], sets[:, None]], residuals[:, :, None])
        gains = (residuals * misses[:, :, 0]).sum(1)
        worst = sets[gains.argmax()]
        yield np.sort(suspects[worst]), influence.sse - float(gains.max())


@np.errstate(all="ignore")
def rounding_variance(influence: Influence, resolution: float) -> float:
    """The variance that rounding y to `resolution` gives a typical weighted residual."""
    return resolution**2 / 12 * float(np.mean(influence.root_weights**2))


def find_outliers(influence: Influence, alarm: float, resolution: float = 0) -> Outliers:
    """The set of outliers, which may be empty.

    A set replaces a smaller one if its further rows pass an F test with Bonferroni's correction.
    `alarm` is the false-alarm rate for one row, and `alarm`/k² the rate for k rows. The error
    variance is taken to be at least that of rounding y to `resolution`.
    """
    most = min(MOST_OUTLIERS, influence.dof - 1, max(influence.dof // 2, 1))
    rounding = rounding_variance(influence, resolution)
    found, sse = Outliers(np.empty(0, np.intp), 0.0), influence.sse
    for rows, left in _worst_sets(influence, most):
        further, dof = len(rows) - len(found.rows), influence.dof - len(rows)
        error = max(left, rounding * dof, 10 * _ROUNDING * influence.sse)
        choices = math.comb(influence.n - len(found.rows), further)
        mark = math.log(choices * further**2 / alarm)
        evidence = FTest(sse - left, further, error, dof).minus_log_p - mark
        if evidence > 0:
            found, sse = Outliers(rows, found.evidence + evidence), left
    return found


def resolution_of(readings: Floats) -> float:
    """The step, such as 0.01 and at most 1, to which the readings are rounded; 0 if they are
    not."""
    sample = readings[:: len(readings) // 100 + 1]
    for decimals in range(10):
        if (sample.round(decimals) == sample).all():
            return 10.0**-decimals
    return 0.0
