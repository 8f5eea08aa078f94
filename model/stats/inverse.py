"""Inverse prediction (x from y): every real root, and Fieller's confidence set for x.

Both come from the signs of a function at probes, which are trial values of x along the whole line.
Where the curve is a polynomial, its roots join the probes, so none can be missed.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.polynomial import chebyshev

from model.stats.rank import EPSILON
from model.stats.transforms import Transform
from model.support.arrays import Floats, Ints, Mask
from model.support.lazy import lazy

Function = Callable[[Floats], Floats]
Interval = tuple[float, float]

_FAR = np.geomspace(1.2, 1e12, 48)
_GRID = np.concatenate((-_FAR[::-1], np.linspace(-1, 1, 33), _FAR))
_NEAR_ZERO = np.append(np.geomspace(1e-300, 1e-13, 24), np.geomspace(1e-12, 1e3, 600))
_VAST = np.geomspace(1e13, 1e300, 24)
"""Extra probes for a logarithm of x, which grows so slowly that its roots may lie this far out."""
_NEAR_THE_FIT = 2
"""A part of a nonlinear curve's confidence set is dropped if the curve there misses y by this many
scales of y more than it does anywhere among the data."""
_DIED_AWAY = 1e-100
"""In scales of y, the size below which probes are ignored, since errors underflow before the curve
does."""
_SUBDIVISION = np.linspace(0, 1, 65)


class Solution(NamedTuple):
    x: float
    se: float
    extrapolated: bool


class Inverse(NamedTuple):
    solutions: tuple[Solution, ...]
    """The solutions within the range of the data, ascending, and then the others, ascending."""
    intervals: tuple[Interval, ...] | None
    """The confidence set, ascending, with ±inf for an open end; None if the error is unknown."""


@functools.cache
def _interpolation(degree: int) -> tuple[Floats, Floats]:
    """Chebyshev nodes, and the matrix that takes values there to coefficients."""
    nodes = chebyshev.chebpts1(degree + 1)
    return nodes, np.linalg.inv(chebyshev.chebvander(nodes, degree)).astype(np.float64)


class Trace(NamedTuple):
    """A fit's mean, standard error and slope as functions of one predictor, the others held."""

    mean: Function
    mean_and_error: Callable[[Floats], tuple[Floats, Floats]]
    slopes: Function
    y_scale: float
    """About how much the mean varies over the rows, which sets the tolerance for rounding."""
    false_roots: Callable[[Floats], Mask] | None = None
    """Tells which roots are artefacts of rounding."""
    linearised: bool = False
    """Whether the errors hold only near the fit, as those of a nonlinear curve do."""


@dataclass(frozen=True, eq=False)
class Curve:
    """A fitted curve to solve for x. `low` and `high` are the range of x in the data."""

    trace: Trace
    low: float
    high: float
    degree: int | None = 1
    """The curve's degree as a polynomial in `transform(x)`; None if it is not a polynomial."""
    transform: Transform = Transform.NONE

    @property
    def _is_polynomial_in_x(self) -> bool:
        return self.degree is not None and self.transform is Transform.NONE

    @property
    def is_line(self) -> bool:
        return self._is_polynomial_in_x and self.degree == 1

    @lazy
    def _middle(self) -> float:
        return (self.low + self.high) / 2

    @lazy
    def _reach(self) -> float:
        return (self.high - self.low) / 2 or abs(self.low) or 1.0

    @lazy
    def _grid(self) -> Floats:
        grid = self._middle + self._reach * _GRID
        if self._is_polynomial_in_x:
            return grid
        near = max(abs(self.low), abs(self.high)) * _NEAR_ZERO
        vast = _VAST if self.transform in (Transform.LOG, Transform.LOG10) else np.empty(0)
        within = np.linspace(self.low, self.high, 400)
        return np.concatenate((grid, within, near, -near, [0.0], vast))

    @lazy
    def _among_data(self) -> Floats:
        return self._grid[np.abs(self._grid - self._middle) <= self._reach]

    def _rounding(self, y: float) -> float:
        return 4 * EPSILON * (abs(y) + self.trace.y_scale)

    @lazy
    @np.errstate(all="ignore")
    def _flat_height(self) -> float | None:
        """The curve's one value, if over the range of the data it varies only by rounding."""
        means = self.trace.mean(self._among_data)
        height = float(means[0])
        is_flat = (np.abs(means - height) <= self._rounding(height)).all()
        return height if is_flat else None

    def _from_unit(self, places: Floats) -> Floats:
        """x at these places, where the transformed data run from −1 to 1."""
        if self._is_polynomial_in_x:
            return self._middle + self._reach * places
        low, high = self.transform.apply(np.array([self.low, self.high]))
        return self.transform.undo((low + high) / 2 + ((high - low) / 2 or 1.0) * places)

    def _resolution(self, x: Floats) -> Floats:
        """The bracket width around x within which linear interpolation finds a root to full
        precision."""
        scale = self._reach + np.abs(x - self._middle)
        scale = scale if self._is_polynomial_in_x else np.minimum(scale, np.abs(x))
        return 1e-9 * scale + 2 * EPSILON * np.abs(x)

    def _probes(self, polynomial: Function, multiple: int, extra: Floats) -> Floats:
        """The sorted x at which to test signs, including the roots of `polynomial`, whose degree is
        `multiple` times the curve's."""
        hints = extra
        if self.degree is not None:
            nodes, to_coefficients = _interpolation(multiple * self.degree)
            coefficients = to_coefficients @ polynomial(self._from_unit(nodes))
            if np.isfinite(coefficients).all():
                places = _real_parts_of_roots(coefficients)
                places = np.concatenate((places[np.abs(places) < 1e13], _between(places)))
                hints = np.concatenate((extra, self._from_unit(places)))
        step = self._resolution(hints)
        probes = np.concatenate((self._grid, hints - step, hints, hints + step))
        return np.sort(probes[np.isfinite(probes)])

    def _pin_down(self, function: Function, x: Floats, values: Floats, left: Ints) -> Floats:
        """The root between each probe in `left` and the next, where the sign changes."""
        a, b, at_a, at_b = x[left], x[left + 1], values[left], values[left + 1]
        each = np.arange(len(left))
        for _step in range(16):
            if (b - a <= 4 * self._resolution(a)).all():
                break
            x = a[:, None] + (b - a)[:, None] * _SUBDIVISION
            values = function(x.ravel()).reshape(x.shape)
            values[:, 0], values[:, -1] = at_a, at_b
            after = ((values > 0) != (at_a > 0)[:, None]).argmax(1)
            a, b = x[each, after - 1], x[each, after]
            at_a, at_b = values[each, after - 1], values[each, after]
        return a + (b - a) * (at_a / (at_a - at_b))

    def roots(self, y: float) -> Floats:
        """Every x at which the curve equals y. A flat curve singles out none."""
        return self._roots(y) if self._flat_height is None else np.empty(0)

    @np.errstate(all="ignore")
    def _roots(self, y: float) -> Floats:
        def gap(x: Floats) -> Floats:
            return self.trace.mean(x) - y

        x = self._probes(gap, 1, np.empty(0))
        values = gap(x)
        values[np.isinf(values)] = np.nan
        values[np.abs(values) <= 2 * EPSILON * (abs(y) + self.trace.y_scale)] = 0
        signs = np.sign(values)
        found = self._pin_down(gap, x, values, np.flatnonzero(signs[:-1] * signs[1:] < 0)).tolist()
        # A run of zeros is one root, unless it runs off to infinity along an asymptote.
        for start, stop in _runs(values == 0):
            if start > 0 and stop < len(x):
                found.append(0.0 if x[start] == 0 else x[(start + stop - 1) // 2])
        roots = np.sort(found)
        if self.trace.false_roots and not self.is_line:
            roots = roots[~self.trace.false_roots(roots)]
        return np.where(np.abs(roots) < 1e-14 * self._reach * self._is_polynomial_in_x, 0.0, roots)

    @np.errstate(all="ignore")
    def region(self, y: float, t: float, noise: Function, roots: Floats) -> tuple[Interval, ...]:
        """The confidence set, as intervals: every x with |y − ŷ(x)| ≤ t·√(Var ŷ(x) + noise(x)²)."""

        def sides(x: Floats) -> tuple[Floats, Floats]:
            mean, error = self.trace.mean_and_error(x)
            return np.abs(mean - y), t * np.hypot(error, noise(x))

        def excess(x: Floats) -> Floats:
            gap, allowed = sides(x)
            return gap - allowed

        def squared_excess(x: Floats) -> Floats:
            gap, allowed = sides(x)
            return gap * gap - allowed * allowed

        x = self._probes(squared_excess, 2, roots)
        gaps, allowed = sides(x)
        values = gaps - allowed
        known = np.isfinite(values)
        if self.trace.linearised:
            known &= np.maximum(gaps, allowed) > _DIED_AWAY * self.trace.y_scale
        inside = known & (values <= 0)
        left = np.flatnonzero((inside[:-1] != inside[1:]) & known[:-1] & known[1:])
        edges = dict(zip(left.tolist(), self._pin_down(excess, x, values, left), strict=True))

        def end(gap_after: int, open_end: float) -> float:
            """One end of an interval: its crossing, or else 0 where a transform's domain stops, or
            else ±inf."""
            at_zero = 0 <= gap_after < len(x) - 1 and 0 in (x[gap_after], x[gap_after + 1])
            return float(edges.get(gap_after, 0.0 if at_zero else open_end))

        intervals = [(end(a - 1, -math.inf), end(b - 1, math.inf)) for a, b in _runs(inside)]
        if self.trace.linearised:
            runs = zip(intervals, _runs(inside), strict=True)
            among_data = gaps[known & (self.low <= x) & (x <= self.high)]
            near = among_data.max(initial=0) + _NEAR_THE_FIT * self.trace.y_scale
            intervals = [interval for interval, (a, b) in runs if gaps[a:b].min() <= near]
        if not allowed[known].any():
            intervals = [interval for interval in intervals if math.isinf(interval[0])]
        missed = [r for r in roots.tolist() if not any(a <= r <= b for a, b in intervals)]
        return tuple(sorted(intervals + [(root, root) for root in missed]))

    @np.errstate(all="ignore")
    def invert(self, y: float, t: float, noise: Function | None) -> Inverse:
        """Finds x from y. `noise` gives the SD of y at any x, or is None if the error is
        unknown."""
        roots = self.roots(y)
        errors, intervals = np.full(len(roots), np.nan), None
        if noise is not None:
            spreads = np.hypot(self.trace.mean_and_error(roots)[1], noise(roots))
            errors = spreads / np.abs(self.trace.slopes(roots))
            intervals = self._exact_flat_region(y, noise)
            if intervals is None:
                intervals = self.region(y, t, noise, roots)
        solutions = map(Solution, roots.tolist(), errors.tolist(), map(self.beyond, roots))
        return Inverse(tuple(sorted(solutions, key=lambda s: s.extrapolated)), intervals)

    def _exact_flat_region(self, y: float, noise: Function) -> tuple[Interval, ...] | None:
        """Every x or no x, for a flat curve without scatter; None for any other curve."""
        if (height := self._flat_height) is None:
            return None
        x, rounding = self._among_data, self._rounding(height)
        if not (np.hypot(self.trace.mean_and_error(x)[1], noise(x)) <= rounding).all():
            return None
        return ((-math.inf, math.inf),) if abs(y - height) <= rounding else ()

    def beyond(self, x: float) -> bool:
        """Whether x lies outside the range of the data."""
        slack = 1e-12 * self._reach
        return not self.low - slack <= x <= self.high + slack


def _real_parts_of_roots(series: Floats) -> Floats:
    """The real parts of a Chebyshev series' roots, ascending. Degrees 1 and 2, which are all that a
    line needs, use closed formulas, many times as quick as eigenvalues."""
    c0, b, c2 = [*series.tolist(), 0.0][:3]
    a, c = 2 * c2, c0 - c2
    discriminant = b * b - 4 * a * c
    if len(series) == 2 and b:
        return np.array([-c / b])
    if len(series) == 3 and a and 0 < discriminant < math.inf:
        q = -(b + math.copysign(math.sqrt(discriminant), b)) / 2
        return np.array(sorted((q / a, c / q)))
    return np.sort(chebyshev.chebroots(series).real)


def _between(places: Floats) -> Floats:
    middles = (places[:-1] + places[1:]) / 2
    return middles[np.abs(middles) < 1e13]


def _runs(mask: Mask) -> list[tuple[int, int]]:
    """The start and stop of each stretch of True."""
    padded = np.concatenate(([False], mask, [False]))
    edges = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
