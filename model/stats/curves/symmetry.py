"""Chooses among values of theta that give the very same curve."""

import itertools

import numpy as np

from model.stats.curves.candidates import SEARCH_ROWS, indifference, project
from model.stats.curves.problem import Problem
from model.support.arrays import Floats


def nearest_twin(problem: Problem, theta: Floats, like: Floats) -> Floats:
    """The same curve, with the signs, phases and order of terms that `like` has, where free."""
    problem = problem.sample(SEARCH_ROWS)
    entries = np.arange(len(theta))
    nonlinear = entries[problem.form.linear :]
    sse = project(problem, theta[None])[1][0]
    slack = 1e-9 * sse + indifference(problem)

    def if_same(changed: Floats) -> Floats:
        projected, changed_sse = project(problem, changed[None])
        return projected[0] if abs(changed_sse[0] - sse) <= slack else theta

    for entry in nonlinear:
        alone = entries == entry
        for flipped in (alone, entries >= entry):
            if theta[entry] * like[entry] < 0:
                theta = if_same(np.where(flipped, -theta, theta))
        if turns := np.round((theta[entry] - like[entry]) / (2 * np.pi)):
            theta = if_same(np.where(alone, theta - 2 * np.pi * turns, theta))
    for first, second in itertools.combinations(nonlinear, 2):
        if (theta[first] - theta[second]) * (like[first] - like[second]) < 0:
            swapped = theta.copy()
            swapped[[first, second]] = theta[[second, first]]
            theta = if_same(swapped)
    return theta
