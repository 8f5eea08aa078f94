"""Adaptive sampling of curves and contours for drawing."""

from collections.abc import Sequence

import numpy as np

from model.presentation.plotting.scales import Scales
from model.stats.inverse import Function, Interval
from model.support.arrays import Floats

_AROUND_A_CELL = np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)])
_STEPS = 200
_BETWEEN = np.linspace(0, 1, 9)[1:-1]
_ROUNDS = 5
_MOST_REFINED = 300
_JUMP = 0.03
"""The largest rise between samples, as a share of the view's height. A larger one is subdivided."""


@np.errstate(all="ignore")
def traced(
    function: Function, spans: tuple[Interval, Interval], scales: Scales, stops: Sequence[float]
) -> tuple[Floats, Floats]:
    """The x and y of a function sampled across a view, more closely where the function is steep or
    its domain ends. Both are NaN across a pole, and x includes each of the `stops` in view."""
    (across, up), (bottom, top) = scales, spans[1]
    x = across.values(np.linspace(*spans[0], _STEPS))
    x = np.union1d(x, [stop for stop in stops if x[0] < stop < x[-1]])
    y = function(x)

    def climbs() -> Floats:
        return np.abs(np.diff(((up.places(y) - bottom) / (top - bottom)).clip(-0.1, 1.1)))

    for _round in range(_ROUNDS):
        rough = np.flatnonzero((climbs() > _JUMP) | np.diff(np.isnan(y)))
        if not 0 < len(rough) <= _MOST_REFINED:
            break
        more = (x[rough, None] + np.diff(x)[rough, None] * _BETWEEN).ravel()
        before = (rough + 1).repeat(len(_BETWEEN))
        x, y = np.insert(x, before, more), np.insert(y, before, function(more))
    else:
        poles = np.flatnonzero(climbs() > 1) + 1
        x, y = np.insert(x, poles, np.nan), np.insert(y, poles, np.nan)
    return x, y


@np.errstate(all="ignore")
def contour(x: Floats, y: Floats, heights: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The zero contour of a grid that has a row for each y, as segments x₀, y₀, x₁, y₁."""
    above = heights >= 0
    corners = above[:-1, :-1], above[:-1, 1:], above[1:, 1:], above[1:, :-1]
    cells = np.argwhere(np.any(corners, 0) & ~np.all(corners, 0))
    rows, columns = (cells[:, None] + _AROUND_A_CELL).transpose(2, 0, 1)
    around = heights[rows, columns]
    crossed = np.diff(around >= 0)
    share = (-around[:, :-1] / np.diff(around))[crossed]
    xs, ys = (at[:, :-1][crossed] + share * np.diff(at)[crossed] for at in (x[columns], y[rows]))
    return xs[::2], ys[::2], xs[1::2], ys[1::2]  # Each cell is crossed twice, or four times.
