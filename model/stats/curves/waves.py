"""The sinusoids in a formula. On evenly spaced x, a fast wave has slower aliases that fit as well.

Theta is the solver's vector of unknowns, and `thetas` has a row for each candidate.
"""

from typing import NamedTuple

import numpy as np

from model.formula import Expression
from model.formula.shape import angles, polynomial_degree
from model.stats.curves.candidates import INDIFFERENCE, improve, search_sample
from model.stats.curves.form import TypedForm
from model.stats.curves.problem import Problem
from model.stats.curves.spectrum import spacing, strongest_frequencies
from model.support.arrays import Floats


class Wave(NamedTuple):
    """A sin, cos or tan whose angle is a straight line in one column."""

    coordinates: tuple[str, ...]
    key: int
    angle: Expression
    rate: Expression
    """The angle's derivative by column `key`: the angular frequency, as a formula of parameters."""

    def _at(self, expression: Expression, thetas: Floats) -> Floats:
        return expression.evaluate(
            {self.key: 0, **dict(zip(self.coordinates, thetas.T, strict=True))}
        )

    def frequency(self, thetas: Floats) -> Floats:
        return np.abs(self._at(self.rate, thetas))

    def tuned(self, thetas: Floats, frequencies: Floats) -> Floats:
        """The candidates at these frequencies, whether their parameter is a rate or a period."""
        name, tuned = self.rate.parameters[0], thetas.copy()
        entry, rate = self.coordinates.index(name), self._at(self.rate, thetas)
        power = thetas[:, entry] * self._at(self.rate.derivative(name), thetas) / rate
        tuned[:, entry] *= (frequencies / np.abs(rate)) ** (1 / power)
        return tuned

    def turns(self, theta: Floats) -> dict[int, float]:
        """For the index of each phase parameter in theta, the change that makes one whole cycle."""
        return {
            self.coordinates.index(name): float(
                2 * np.pi / np.abs(self._at(self.angle.derivative(name), theta))
            )
            for name in self.angle.parameters
            if name not in self.rate.parameters
        }


def waves_of(problem: Problem) -> list[Wave]:
    form = problem.form
    if not isinstance(form, TypedForm):
        return []
    return [
        Wave(form.coordinates, key, angle, rate)
        for angle in angles(form.expression)
        for key in angle.columns[:1]
        if len(angle.columns) == 1 and polynomial_degree(angle, key) == 1
        if (rate := angle.derivative(key)).parameters
    ]


def slowest_alias(problem: Problem, theta: Floats) -> Floats:
    """Theta with each wave at the lowest frequency that fits about as well."""
    sample = search_sample(problem)
    for wave in waves_of(problem):
        x, frequency = problem.inputs[wave.key], wave.frequency(theta)
        nyquist = np.pi / spacing(x)
        # A squared wave repeats twice as often, so its aliases lie half as far apart.
        repeats = np.array([2 * nyquist, nyquist])
        slower = np.abs(frequency - repeats * np.round(frequency / repeats))
        is_too_fast = frequency > nyquist
        if is_too_fast:
            slower = np.append(slower, strongest_frequencies(x, problem.y))
        if not len(slower := slower[slower < frequency]):
            continue
        trials = wave.tuned(np.tile(theta, (4 * len(slower), 1)), np.repeat(slower, 4))
        for quarters, trial in enumerate(trials):
            for entry, turn in wave.turns(trial).items():
                trial[entry] += turn * (quarters % 4) / 4
        trials, sse = improve(sample, np.vstack((theta, trials)), 40, 1.0)
        # Rounding in x lets the best of many aliases win by chance, so it must win clearly.
        margin = (16 if is_too_fast else 1) / max(sample.n - len(theta), 1)
        close = trials[sse <= sse.min() * (1 + margin) + INDIFFERENCE]
        if len(close) and wave.frequency(close).min() < 0.999 * frequency:
            theta = close[wave.frequency(close).argmin()]
    return theta
