"""Inverse prediction (x from y) where a term is a formula, with poles or gaps in its domain."""

import itertools
import math
from dataclasses import dataclass, field

import numpy as np

from model.formula import Expression, shape
from model.formula.evaluation import Inputs
from model.stats.inverse import Curve, Function, Interval
from model.stats.rank import EPSILON
from model.support.arrays import Floats
from model.support.lazy import lazy

_APPROACH = np.append(np.geomspace(1e-300, 1e-17, 24), np.geomspace(1e-16, 1e12, 400))
_VAST = np.geomspace(1e13, 1e300, 24)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Stretch(Curve):
    """The curve between two breaks, where a change of sign is a root and not a pole."""

    start: float
    stop: float
    probes: Floats

    def _probes(self, polynomial: Function, multiple: int, extra: Floats) -> Floats:
        steps = self._reach * _APPROACH
        x = np.concatenate((self.probes, extra, self.start + steps, self.stop - steps))
        x = x[np.isfinite(x)]
        margin = 8 * EPSILON * np.abs(x)
        return np.unique(x[(self.start < x - margin) & (x + margin < self.stop)])

    def clipped_region(self, y: float, t: float, noise: Function, roots: Floats) -> list[Interval]:
        own = roots[(self.start <= roots) & (roots <= self.stop)]
        found = self.region(y, t, noise, own)
        return [(max(low, self.start), min(high, self.stop)) for low, high in found]


@dataclass(frozen=True, eq=False, kw_only=True)
class BrokenCurve(Curve):
    """A curve that is searched piece by piece, between its poles, corners and ends of domain.

    A periodic formula has endless roots, so it is searched only within one width of the data on
    either side.
    """

    formulas: tuple[Expression, ...]
    column: int
    held: Inputs
    """The fixed values of the predictors other than `column`."""
    degree: int | None = field(default=None, init=False)

    @lazy
    @np.errstate(all="ignore")
    def _stretches(self) -> list[_Stretch]:
        start, stop = self.low - 2 * self._reach, self.high + 2 * self._reach
        probes = np.linspace(start, stop, 1200)
        if not any(shape.is_periodic(formula, self.column) for formula in self.formulas):
            start, stop = -math.inf, math.inf
            probes = np.unique(np.concatenate((probes, self._grid, _VAST, -_VAST)))
        breaks = {
            place
            for formula in self.formulas
            for place in shape.breaks(formula, self.column, self.held, probes).tolist()
        }
        return [
            _Stretch(self.trace, self.low, self.high, None, start=a, stop=b, probes=probes)
            for a, b in itertools.pairwise(sorted({start, stop, *breaks}))
        ]

    @np.errstate(all="ignore")
    def _roots(self, y: float) -> Floats:
        breaks = np.array([stretch.start for stretch in self._stretches[1:]])
        gaps = np.abs(self.trace.mean(breaks) - y)
        at_breaks = breaks[gaps <= 2 * EPSILON * (abs(y) + self.trace.y_scale)]
        return np.unique(np.concatenate([at_breaks, *(s._roots(y) for s in self._stretches)]))

    def region(self, y: float, t: float, noise: Function, roots: Floats) -> tuple[Interval, ...]:
        joined: list[Interval] = []
        for stretch in self._stretches:
            for low, high in stretch.clipped_region(y, t, noise, roots):
                if joined and low <= joined[-1][1]:
                    joined[-1] = joined[-1][0], max(high, joined[-1][1])
                else:
                    joined.append((low, high))
        return tuple(joined)
