"""Profile-likelihood intervals of a quantity, from the fits whose SSE is within a limit.

An end is the greatest value of the quantity, or of its negative, in the region of such fits:

1. Where the SSE is nearly quadratic, a few Gauss–Newton steps reach it.
2. Elsewhere a walk holds the quantity at ever higher values, and refits the rest.
3. Both stay in one valley of the SSE, so the walk starts again from any known fit beyond their end.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from model.stats.curves.descent import CLOSE, descend, solve_upper
from model.stats.curves.form import Form, Tangent, Values
from model.stats.curves.problem import Linearised, Problem
from model.support.arrays import Floats

Quantity = Callable[[Floats], tuple[float, Floats]]
"""A function of theta, the solver's unknowns, that returns its value and its gradient."""

_PRECISION = 1e-6
"""The error allowed in an end, as a share of its distance from the estimate."""
_ENDLESS = 1e15
"""A quantity that grows or shrinks by this factor inside the region has no end."""
_LEVEL = 1e3
"""A quantity that grows or shrinks by this factor while the SSE stays level has no end."""
_GROWTH, _LONGEST = 4.0, 6.0
"""A walk's steps grow by the first factor, up to the second number of step limits. A typed
parameter is four step limits from 0, and neither number lets a walk land on 0."""
_DIRECT_STEPS, _WALK_STEPS, _REFIT_STEPS = 24, 100, 25


class _Held(Form):
    """`whole` with the quantity held at its value at `start`. One entry follows from the others."""

    def __init__(self, whole: Form, quantity: Quantity, start: Floats, entry: int) -> None:
        self._whole, self._quantity, self._start, self._entry = whole, quantity, start, entry
        self.value, gradient = quantity(start)
        self._others = np.arange(len(start)) != entry
        self.linear = whole.linear - (entry < whole.linear)
        self._is_an_entry = np.count_nonzero(gradient) == 1
        self.start = start[self._others]

    def completed(self, others: Floats) -> tuple[Floats, Floats]:
        """The whole theta, by Newton's method, and the derivatives of the entry that follows."""
        theta = self._start.copy()
        theta[self._others] = others
        if self._is_an_entry:
            return theta, np.zeros(len(others))
        for _step in range(20):
            value, gradient = self._quantity(theta)
            step = (self.value - value) / gradient[self._entry]
            theta[self._entry] += step
            if not abs(step) > 1e-10 * abs(theta[self._entry]):
                return theta, -gradient[self._others] / gradient[self._entry]
        return theta * np.nan, others * np.nan

    def step_limits(self, start: Floats, theta: Floats) -> Floats | float:
        nonlinear = self._others[self._whole.linear :]
        step_limits = self._whole.step_limits(self._start, self.completed(theta)[0])
        own: Floats = np.broadcast_to(step_limits, len(nonlinear))[nonlinear]
        return own

    def tangent(self, inputs: Values, theta: Floats) -> Tangent:
        whole, pulls = self.completed(theta)
        mean, (*derivatives,) = self._whole.tangent(inputs, whole)
        own = derivatives.pop(self._entry)
        return mean, [d + p * own if p else d for d, p in zip(derivatives, pulls, strict=True)]

    def slope(self, values: Values, theta: Floats, key: int) -> Floats:
        return self._whole.slope(values, self.completed(theta)[0], key)

    def to_parameters(self, theta: Floats) -> tuple[Floats, Floats]:
        whole, pulls = self.completed(theta)
        parameters, by_whole = self._whole.to_parameters(whole)
        return parameters, by_whole[:, self._others] + np.outer(by_whole[:, self._entry], pulls)


class _Point(NamedTuple):
    theta: Floats
    value: float
    height: float
    """√(SSE − least SSE), on a scale where the limit is 1."""


class _Scale(NamedTuple):
    """What counts as far for a quantity."""

    estimate: float
    unit: float
    """The half-width of the Wald interval, or the change over one step limit if that is less."""

    def is_far(self, value: float, since: float, factor: float) -> bool:
        """Whether the value has grown, or has shrunk towards 0, by this factor."""
        size = max(abs(since), abs(self.estimate) + self.unit)
        return value > size * factor or since / factor < value < 0


def _rising_share(value_at: Callable[[float], float]) -> float:
    """How much of a step to take: all, unless the value meets a summit, a pole or an overflow."""
    low, high, share, top = 0.0, 1.0, 1.0, value_at(0.0)
    for _halving in range(60):
        if top <= (value := value_at(share)) < math.inf:
            low, top = share, value
        else:
            high = share
        if low == high:
            break
        share = (low + high) / 2
    return low


@dataclass(frozen=True, eq=False)
class Region:
    """The likelihood region: every theta whose SSE is at most margin² above that of `optimum`."""

    problem: Problem
    optimum: Linearised
    margin: float
    members: Callable[[], Sequence[Floats]]
    """Gives points of the region that a walk from the optimum might miss."""

    @np.errstate(all="ignore")
    def interval(self, quantity: Quantity) -> tuple[float, float]:
        """The quantity's least and greatest values in the region; infinite where it is
        unbounded."""

        def negated(theta: Floats) -> tuple[float, Floats]:
            value, gradient = quantity(theta)
            return -value, -gradient

        return -self._greatest(negated), self._greatest(quantity)

    def _height(self, norm: float) -> float:
        least = self.optimum.residual
        return math.sqrt(max(norm - least, 0)) * math.sqrt(norm + least) / self.margin

    def _step(self, here: Linearised, quantity: Quantity) -> Floats:
        """The step to the end, as it would be if the curve were linear in theta."""
        pull = lapack.dtrtrs(here.r, quantity(here.theta)[1], trans=1)[0]
        excess = (here.residual - self.optimum.residual) / self.margin
        room = 1 - excess * (here.residual + self.optimum.residual) / self.margin
        reach = self.margin * np.sqrt(max(room, 0))
        return solve_upper(here.r, here.gain + pull / np.hypot.reduce(np.abs(pull)) * reach)

    def _overshoot(self, theta: Floats, step: Floats) -> float:
        """The length of a step, as a multiple of the curve's step limit."""
        form = self.problem.form
        return float(
            np.max(np.abs(step[form.linear :]) / form.step_limits(theta, theta), initial=0)
        )

    def _greatest(self, quantity: Quantity) -> float:
        theta, first = self.optimum.theta, self._step(self.optimum, quantity)
        estimate, gradient = quantity(theta)
        unit = abs(float(gradient @ first)) / max(self._overshoot(theta, first), 1)
        scale, end = _Scale(estimate, unit), self._direct_end(quantity, first)
        if end is None or not (greatest := quantity(end)[0]) >= estimate:
            greatest = self._walk(quantity, scale, _Point(theta, estimate, 0.0))
        members = self.members() if greatest < math.inf else ()
        values = [quantity(member)[0] for member in members]
        for at in np.argsort(values):
            if greatest + _PRECISION * unit < values[at] < math.inf:
                start = self._refitted(quantity, members[at], 0.0)
                greatest = self._walk(quantity, scale, start) if start.height < 1 else greatest
        return greatest

    def _length(self, here: Linearised, step: Floats) -> float:
        return math.hypot(*(here.r @ step)) / self.margin

    def _direct_end(self, quantity: Quantity, step: Floats) -> Floats | None:
        """Theta at the end, if repeating `_step` settles there."""
        theta, length = self.optimum.theta, 1.0
        for _step in range(_DIRECT_STEPS):
            if not self._overshoot(theta, step) <= 4:
                return None
            here = self.problem.linearise(theta := theta + step)
            if not here.usable:
                return None
            step, earlier = self._step(here, quantity), length
            length = self._length(here, step)
            noise = 64 * here.rounding * (1 + here.residual / self.margin) / self.margin
            # Steps shrink by a steady factor, so the next one is known without taking it.
            if length * length <= _PRECISION * earlier or length <= noise:
                return theta + step if self._height(here.residual) < 1.001 + noise else None
        return None

    def _refitted(self, quantity: Quantity, theta: Floats, rise: float) -> _Point:
        """The best fit near theta at which the quantity is higher by about `rise`."""
        gradient = quantity(theta)[1]
        effects = np.abs(gradient) / self.optimum.norms
        # Solving for a linear entry keeps the other linear entries linear.
        linear = effects[: self.problem.form.linear]
        entry, step = int((linear if linear.any() else effects).argmax()), np.zeros(len(theta))
        step[entry] = rise / gradient[entry]
        step /= max(self._overshoot(theta, step) / _LONGEST, 1)
        start = theta + step * _rising_share(lambda share: quantity(theta + share * step)[0])
        held = _Held(self.problem.form, quantity, start, entry)
        end = descend(replace(self.problem, form=held), held.start, CLOSE, _REFIT_STEPS).end
        if not end.finite:
            return _Point(start, held.value, math.inf)
        norm = end.misfit if end.usable else math.hypot(end.misfit, end.lag)
        return _Point(held.completed(end.theta)[0], held.value, self._height(norm))

    def _walk(self, quantity: Quantity, scale: _Scale, start: _Point) -> float:
        """The end of the valley that holds `start`: infinite if it runs on inside the region."""
        level = last = start  # The profile has been level from `level` to `last`.
        for last in self._ascent(quantity, scale, start):
            if abs(last.height - level.height) > 0.05 * (1 - last.height):
                level = last
            # Past this point, rounding error alone moves the quantity by more than its size.
            blur = np.abs(last.theta) @ np.abs(quantity(last.theta)[1]) / _ENDLESS
            if blur > abs(scale.estimate) + scale.unit or self._runs_on(scale, level, last):
                return math.inf
        return last.value

    def _runs_on(self, scale: _Scale, first: _Point, last: _Point) -> bool:
        """Whether a level stretch of the profile is too long to be a gap between two rows."""
        before, after = (np.abs(p.theta[: self.problem.form.linear]).sum() for p in (first, last))
        # Once its bend has left the rows, a curve keeps its shape by an ever larger amplitude.
        distance = max(first.value - scale.estimate, 10 * scale.unit)
        has_moved = last.value - first.value > distance or scale.is_far(last.value, first.value, 2)
        return (
            (has_moved and not before / _LEVEL <= after <= before * _LEVEL)
            or scale.is_far(last.value, first.value, _LEVEL)
            or scale.is_far(last.value, scale.estimate, _ENDLESS)
        )

    def _ascent(self, quantity: Quantity, scale: _Scale, inside: _Point) -> Iterator[_Point]:
        """Ever further points of the profile, up to the limit or to a jump across it.

        A point outside only shortens the next step. It is no bound, since a refit that starts
        from nearer by may do better.
        """
        rise, growth = (inside.value - scale.estimate) / 16 or scale.unit, _GROWTH
        for _step in range(_WALK_STEPS):
            trial = self._refitted(quantity, inside.theta, rise)
            gain, climb = trial.value - inside.value, trial.height - inside.height
            # The secant reaches the limit at this multiple of the step.
            share = (1 - inside.height) / climb if climb > 0 else math.inf
            if trial.height < 1 + _PRECISION:
                yield (inside := trial)
                rise, growth = gain * min(share - 1, growth), _GROWTH
            else:
                share = max(share, 0.1) if trial.height < 2 else 0.25
                rise, growth = min(rise, gain) * share, 1.0
            distance = min(inside.value - scale.estimate, abs(inside.value))
            if inside.height > 1 - _PRECISION or not rise > _PRECISION * distance:
                return
