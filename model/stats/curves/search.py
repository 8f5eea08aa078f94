"""A random search for a formula's starting values, guided only by the sizes of x and y.

A candidate is a row of theta, the solver's unknowns. The best are improved, and later rounds redraw
one or two of their entries. The seed is fixed, so the same data give the same starts.
"""

from collections.abc import Mapping

import numpy as np

from model.stats.curves.candidates import (
    INDIFFERENCE,
    improve,
    lost_in_rounding,
    project,
    search_sample,
)
from model.stats.curves.problem import Problem
from model.stats.curves.spectrum import strongest_frequencies
from model.stats.curves.symmetry import plainest_twin
from model.stats.curves.waves import waves_of
from model.support.arrays import Floats

_ROUNDS = 16
_ELITE = 6


class Draws:
    """Draws plausible values for a parameter: a rate, location, width, frequency or power."""

    def __init__(self, problem: Problem) -> None:
        self.random = np.random.default_rng(0)
        self._columns = [np.unique(column) for column in problem.inputs.values()]
        self._height = float(np.abs(problem.y).max()) or 1.0

    def values(self, shape: tuple[int, ...]) -> Floats:
        random = self.random

        def around(size: float, decades: float = 1.5) -> Floats:
            signs = np.where(random.random(shape) < 0.7, 1.0, -1.0)
            return signs * size * 10 ** random.uniform(-decades, decades, shape)

        kinds = [around(1.0, 0.7), around(1.0), around(self._height), around(1 / self._height)]
        for x in self._columns:
            size = np.abs(x).max() or np.float64(1)
            span = x[-1] - x[0] or size
            kinds += [around(size**power) for power in (1, 2, -1, -2, -3)]
            kinds += [around(span / 10, 1), around(3 / span, 1), around(10 / span)]
            kinds += [random.choice(x, shape) + span / len(x) * random.uniform(-1, 1, shape)]
            kinds += [random.uniform(x[0], x[-1], shape)]
            kinds += [random.uniform(0, np.pi * len(x) / span, shape)]
        chosen = random.integers(len(kinds), size=(1, *shape))
        drawn: Floats = np.take_along_axis(np.array(kinds), chosen, axis=0)[0]
        return drawn


def distinct_best(thetas: Floats, sse: Floats, count: int) -> tuple[Floats, Floats]:
    """The `count` best candidates and their SSE, keeping only one of those with equal SSE."""
    order = np.argsort(sse, kind="stable")
    ranked = sse[order]
    kept = order[np.isfinite(ranked) & (ranked > np.append(-1, ranked[:-1]) * (1 + 1e-5))]
    return thetas[kept[:count]], sse[kept[:count]]


def _vary(elite: Floats, fresh: Floats, linear: int, random: np.random.Generator) -> Floats:
    """Copies of the best candidates, with one or two nonlinear entries taken from `fresh`."""
    count, size = fresh.shape
    parents = random.integers(len(elite), size=(2, count)).min(axis=0)
    varied: Floats = elite[parents]
    each = np.arange(count)
    for _change in range(2):
        entry = random.integers(linear, size, count)
        varied[each, entry] = fresh[each, entry]
    return varied


def _score(problem: Problem, thetas: Floats, sse: Floats) -> Floats:
    """The SSE, raised a little for steepness: on evenly spaced x, fast waves mimic slow ones."""
    steepness = np.zeros(len(thetas))
    for key, x in problem.inputs.items():
        rises = problem.form.slope(problem.inputs, thetas.T[..., None], key) * np.ptp(x)
        rises = np.abs(np.broadcast_to(rises / np.ptp(problem.y), (len(thetas), problem.n)))
        steepness += np.where(np.isfinite(rises), rises, 0).mean(axis=1)
    sse = np.where(lost_in_rounding(problem, thetas), sse + 1, sse)
    return (sse + INDIFFERENCE) * (1 + 0.01 * np.log1p(steepness))


def search(problem: Problem, given: Mapping[int, float]) -> list[Floats]:
    """The best few starting values, or none if all are undefined. `given` entries are kept."""
    waves = [
        (wave, peaks)
        for wave in waves_of(problem)
        if len(peaks := strongest_frequencies(problem.inputs[wave.key], problem.y))
    ]
    problem = search_sample(problem)
    size, linear = len(problem.form.coordinates), problem.form.linear
    searched = size - linear
    draws = Draws(problem)
    elite, elite_scores = np.empty((0, size)), np.empty(0)
    count, patience, idle = min(400 * searched, 1600), min(searched + 1, 5), 0
    for done in np.arange(_ROUNDS) / _ROUNDS:
        thetas = draws.values((count, size))
        if len(elite) and searched > 1:
            thetas[::2] = _vary(elite, thetas[::2], linear, draws.random)
        for wave, peaks in waves:
            some = draws.random.random(count) < 0.25
            thetas[some] = wave.tuned(thetas[some], draws.random.choice(peaks, some.sum()))
        thetas[:, list(given)] = list(given.values())
        thetas, sse = project(problem, thetas, done)
        # Variations on the elite score well at once, and would crowd out the fresh draws.
        thetas = np.concatenate([distinct_best(thetas[h::2], sse[h::2], 32)[0] for h in (0, 1)])
        for steps, kept in ((8, 12), (25, _ELITE)):
            thetas, sse = improve(problem, thetas, steps, done)
            thetas, scores = distinct_best(thetas, _score(problem, thetas, sse), kept)
        record = elite_scores.min(initial=np.inf)
        idle = 0 if scores.min(initial=np.inf) < record * (1 - 1e-3) else idle + 1
        elite, elite_scores = distinct_best(
            np.concatenate((elite, thetas)), np.concatenate((elite_scores, scores)), _ELITE
        )
        if idle >= patience:
            break
    contenders = elite[elite_scores <= 4 * elite_scores.min(initial=np.inf)][:4]
    return [plainest_twin(problem, theta) for theta in contenders]
