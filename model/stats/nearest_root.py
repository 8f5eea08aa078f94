"""For many rows at once, the root of each row's own function that is nearest a given start."""

from collections.abc import Callable

import numpy as np

from model.support.arrays import Floats

Gaps = Callable[[Floats], Floats]
"""Evaluates each table row's own function at the x in the matching row of a matrix."""

_RUNGS = np.append(0, np.geomspace(1e-3, 1e9, 125))
_SUBDIVISION = np.linspace(0, 1, 17)
_ROUNDS = 9


def _root_along(gaps: Gaps, x: Floats, tolerance: float) -> Floats:
    """Each row's first root along x.

    Leaving the domain counts as a crossing, as a root may lie at its edge.
    """
    each, values = np.arange(len(x)), gaps(x)
    sign = np.sign(values[:, :1])
    crossed = (np.sign(values) != sign).any(1)
    for _round in range(_ROUNDS):
        after = np.maximum((np.sign(values) != sign).argmax(1), 1)
        a, b = x[each, after - 1], x[each, after]
        at_a, at_b = values[each, after - 1], values[each, after]
        x = a[:, None] + (b - a)[:, None] * _SUBDIVISION
        values = gaps(x)
        values[:, 0], values[:, -1] = at_a, at_b
    roots = a + (b - a) * at_a / (at_a - at_b)
    # At a pole the sign changes too, but the gap does not close.
    return np.where(crossed & (np.abs(at_a - at_b) <= tolerance), roots, np.nan)


@np.errstate(all="ignore")
def nearest_roots(gaps: Gaps, starts: Floats, steps: Floats, y_scale: float) -> Floats:
    """The root nearest to each start, or NaN. `steps` give the scale of each row's search."""
    ladder, tolerance = steps[:, None] * _RUNGS, 1e-3 * y_scale
    below, above = (_root_along(gaps, starts[:, None] + s * ladder, tolerance) for s in (-1, 1))
    nearest = np.where(np.isnan(above) | (starts - below < above - starts), below, above)
    return np.where(gaps(starts[:, None])[:, 0] == 0, starts, nearest)
