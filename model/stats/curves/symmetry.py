"""Chooses among *twins*: parameter values that give the same curve, as sin(x + 2π) and sin(x) do.

Theta is the solver's vector of unknowns, which for a typed formula are its parameters.
"""

import itertools

import numpy as np

from model.stats.curves.candidates import INDIFFERENCE, project, search_sample
from model.stats.curves.problem import Problem
from model.stats.curves.waves import waves_of
from model.support.arrays import Floats


def plainest_twin(problem: Problem, theta: Floats) -> Floats:
    """The theta that gives the same curve with positive, ascending entries and phases near zero."""
    return nearest_twin(problem, theta, np.linspace(1e-9, 2e-9, len(theta)))


def nearest_twin(problem: Problem, theta: Floats, like: Floats) -> Floats:
    """The theta that gives the same curve with signs, phases and term order closest to `like`."""
    problem = search_sample(problem)
    entries = np.arange(len(theta))
    nonlinear = entries[problem.form.linear :]
    sse = project(problem, theta[None])[1][0]
    slack = 1e-6 * sse + INDIFFERENCE

    def if_same(changed: Floats) -> Floats:
        projected, changed_sse = project(problem, changed[None])
        return projected[0] if abs(changed_sse[0] - sse) <= slack else theta

    def turned(entry: int, angle: float) -> Floats:
        return np.where(entries == entry, theta + angle, theta)

    def wrong_signs(candidate: Floats) -> int:
        return int(np.count_nonzero((candidate * like < 0)[: problem.form.linear]))

    cycles = dict.fromkeys(nonlinear.tolist(), 2 * np.pi)
    for wave in waves_of(problem):
        cycles |= wave.turns(theta)
        for name in wave.rate.parameters:  # On whole x, a frequency would pass for a phase.
            cycles.pop(wave.coordinates.index(name), None)
    phases = [entry for entry in cycles if if_same(turned(entry, cycles[entry])) is not theta]
    for entry in nonlinear:
        for flipped in ([entry], [entry, *phases]):
            if entry not in phases and theta[entry] * like[entry] < 0:
                theta = if_same(np.where(np.isin(entries, flipped), -theta, theta))
    for entry in phases:
        theta = min(theta, if_same(turned(entry, cycles[entry] / 2)), key=wrong_signs)
        turns = np.round((like[entry] - theta[entry]) / cycles[entry])
        theta = if_same(turned(entry, cycles[entry] * turns))
    for first, second in itertools.combinations(nonlinear, 2):
        if (theta[first] - theta[second]) * (like[first] - like[second]) < 0:
            swapped = theta.copy()
            swapped[[first, second]] = theta[[second, first]]
            theta = if_same(swapped)
    return theta
