"""Passing and Bablok's line (1983): a shifted median of the slopes between all pairs of rows."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import special

from model.refusal import Refusal
from model.stats.basis import Basis, Monomial, Observations
from model.stats.estimate import LinearEstimate, require_finite
from model.stats.least_squares import linear_terms
from model.stats.rank import EPSILON, Undetermined, require_rows
from model.stats.row_matrix import basis_for
from model.support.arrays import Floats
from model.support.i18n import _

MOST_ROWS = 3000
"""The most rows that can be fitted. Their pairwise slopes take 36 MB."""
_PAIRS_AT_ONCE = 1 << 16


def _slopes(x0: Floats, y0: Floats, x1: Floats, y1: Floats) -> Floats:
    """The slopes between points: +∞ if only x ties, and NaN for equal points or a slope of −1.

    Decimals are not exact in binary, so ±1 is recognised to within the rounding of the values.
    """
    run, rise = x1 - x0, y1 - y0
    rounding = 2 * EPSILON * (np.abs(x0) + np.abs(y0) + (np.abs(x1) + np.abs(y1)))
    slopes = np.where(run == 0, np.inf, rise / run)
    slopes[np.abs(rise - run) <= rounding] = 1.0
    slopes[np.abs(rise + run) <= rounding] = np.nan
    return slopes


def _sorted_slopes(x: Floats, y: Floats) -> Floats:
    count, filled = len(x), 0
    slopes, step = np.empty(count * (count - 1) // 2), _PAIRS_AT_ONCE // count
    for start in range(0, count, step):
        rows = slice(start, start + step)
        block = _slopes(x[rows, None], y[rows, None], x[start:], y[start:])
        kept = block[~(np.tri(*block.shape, dtype=np.bool_) | np.isnan(block))]
        slopes[filled : filled + len(kept)] = kept
        filled += len(kept)
    slopes[:filled].sort()
    return slopes[:filled]


def _at_rank(slopes: Floats, rank: float) -> float:
    """The slope with this rank, from 1, after the shift by K, the number of slopes below −1.

    A rank between two slopes gives their mean, and one beyond the ends is infinite.
    """
    place = rank - 1 + int(slopes.searchsorted(-1.0))
    if rank < 1 or place > len(slopes) - 1:
        return -math.inf if rank < 1 else math.inf
    return float(slopes[math.floor(place)] / 2 + slopes[math.ceil(place)] / 2)


def _intercept(y: Floats, on_slope: Floats) -> float:
    gaps = y - on_slope
    return float(np.median(np.where(np.abs(gaps) <= 1e-12 * np.abs(y), 0.0, gaps)))


def _line(basis: Basis, x: Floats, y: Floats, slope: float) -> tuple[Floats, Floats]:
    """The coefficients of the line with this slope, in the basis and in the units of the data."""
    coefficients = require_finite(np.array([_intercept(y, slope * x), slope]))
    height = coefficients[0] + slope * basis.centres[0] - basis.centres[-1]
    return np.array([height, slope * basis.scales[0]]) / basis.scales[-1], coefficients


def _kendall_margin(count: int, level: float) -> float:
    """The value that Kendall's S stays within, at this level, if x and y are unrelated."""
    return float(special.ndtri(0.5 + level / 2)) * math.sqrt(
        count * (count - 1) * (2 * count + 5) / 18
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class PassingBablokFit(LinearEstimate):
    x: Floats
    y: Floats
    slopes: Floats
    """The slopes between pairs of rows, in ascending order."""
    is_related: bool
    """Whether Kendall's test finds, at the 5 % level, that y rises with x."""

    def intervals(self, level: float) -> Floats:
        """The low and the high ends for the intercept and slope; NaN if the ranks give none."""
        count = len(self.slopes)
        rank = round((count - _kendall_margin(self.n, level)) / 2)
        ends = np.array([_at_rank(self.slopes, rank), _at_rank(self.slopes, count - rank + 1)])
        if not np.isfinite(ends).all():
            return np.full((2, 2), np.nan)
        # The paper takes x to be positive. At a negative x, the other end is the higher.
        least, most = np.sort(np.outer(ends, self.x), axis=0)
        return np.column_stack(([_intercept(self.y, most), _intercept(self.y, least)], ends))

    @np.errstate(all="ignore")
    def moved(self, before: Observations, after: Observations) -> Self:
        """A provisional fit: the median moves by as many ranks as the row's slopes have crossed
        it."""
        (old_x,), (new_x,), slope = before.variables, after.variables, self.coefficients[1]
        place = np.argmax((self.x == old_x) & (self.y == before.y))
        x, y = np.delete(self.x, place), np.delete(self.y, place)

        def excess_above(own: Floats) -> float:
            return float(np.nansum(np.where(own < -1, 1, np.sign(own - slope))))

        shift = excess_above(_slopes(x, y, new_x, after.y))
        shift -= excess_above(_slopes(x, y, old_x, before.y))
        moved = _at_rank(self.slopes, (len(self.slopes) + 1 + shift) / 2)
        beta, coefficients = _line(self.basis, np.append(x, new_x), np.append(y, after.y), moved)
        return replace(self, beta=beta, coefficients=coefficients)


@np.errstate(all="ignore")
def passing_bablok(terms: tuple[Monomial, ...], data: Observations) -> PassingBablokFit:
    if terms != linear_terms(1) or data.weights is not None:
        raise Refusal(
            _(
                "A Passing–Bablok fit is a plain straight line: one x, degree 1, with intercept "
                "and no row weights."
            )
        )
    (x,), y, count = data.variables, data.y, len(data.y)
    require_rows(count, len(terms))
    if count > MOST_ROWS:
        message = _(
            "Passing–Bablok compares every pair of rows, and takes at most {most:,} rows. "
            "Use Deming for more."
        )
        raise Refusal(message.format(most=MOST_ROWS))
    slopes = _sorted_slopes(x, y)
    rising = int(slopes.searchsorted(np.inf) - slopes.searchsorted(0.0, "right"))
    excess = rising - int(slopes.searchsorted(0.0))
    slope = _at_rank(slopes, (len(slopes) + 1) / 2)
    if excess <= 0 or not 0 < slope < math.inf:
        raise Undetermined(
            _(
                "Passing–Bablok needs a y that rises with x, as when two methods measure the same "
                "samples. Here it does not, or too many values are tied. Use Deming or least "
                "squares."
            )
        )
    basis = basis_for(terms, data)
    beta, coefficients = _line(basis, x, y, slope)
    return PassingBablokFit(
        basis=basis,
        n=count,
        beta=beta,
        coefficients=coefficients,
        dof=count - 2,
        x=x,
        y=y,
        slopes=slopes,
        is_related=excess > _kendall_margin(count, 0.95),
    )
