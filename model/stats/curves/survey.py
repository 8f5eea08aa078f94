"""A global search of a named curve's parameters for the most extreme fits within an SSE limit.

A profile likelihood that is followed from the optimum stays in one valley of the SSE. Weak data
leave other valleys: a step between two doses, a bend far beyond the rows, a dip in place of a peak.
"""

from dataclasses import replace

import numpy as np

from model.stats.curves.candidates import improve, project
from model.stats.curves.fixed import FixedForm, named_curve
from model.stats.curves.named import NamedCurve, grid_thetas
from model.stats.curves.problem import Problem
from model.stats.curves.search import distinct_best
from model.stats.factor import BLOCK_ROWS
from model.support.arrays import Floats

_ROUNDS, _DRAWS = 16, 400
_KEPT = 6
"""How many fits are kept at each extreme of each unknown."""
_CELLS = 40_000
"""The most draws × rows in a round."""
_BEYOND = 1.5
"""How far the search goes beyond the curve's grid, in widths of that grid."""


def _grid(problem: Problem, curve: NamedCurve) -> Floats:
    """The curve's grid of starts, in the coordinates of the problem."""
    form = problem.form
    if not isinstance(form, FixedForm):
        return grid_thetas(curve, problem)[0]
    whole = replace(problem, form=curve, inputs=curve.inputs(problem.inputs))
    thetas = project(whole, grid_thetas(curve, whole)[0])[0]
    thetas = np.array([form.theta_at(curve.to_parameters(theta)[0]) for theta in thetas])
    finite: Floats = thetas[np.isfinite(thetas).all(axis=1)]
    return finite


def _outermost(thetas: Floats) -> Floats:
    order = thetas.argsort(axis=0)
    outermost: Floats = thetas[np.union1d(order[:_KEPT], order[-_KEPT:])]
    return outermost


def _stretched(problem: Problem, thetas: Floats, sse: Floats, pulls: Floats) -> Floats:
    """The fits, with their linear entries moved as far along `pulls` as an SSE below 1 allows."""
    linear, stretched = problem.form.linear, thetas.copy()
    basis = np.empty((len(thetas), linear, problem.n))
    rows = problem.form.linear_tangent(problem.inputs, thetas.T[..., None])[1]
    for entry, row in enumerate(rows):
        basis[:, entry] = row
    basis *= 1.0 if problem.root_weights is None else problem.root_weights
    norms = np.linalg.norm(basis, axis=2) + 1e-150
    basis /= norms[..., None]
    gram = basis @ basis.transpose(0, 2, 1) + 1e-13 * np.eye(linear)
    moves = np.linalg.solve(gram, pulls[..., None])
    lengths = np.linalg.norm((moves * basis).sum(axis=1), axis=1) + 1e-150
    stretched[:, :linear] += moves[..., 0] / norms * (0.999 * np.sqrt(1 - sse) / lengths)[:, None]
    finite: Floats = stretched[np.isfinite(stretched).all(axis=1)]
    return finite


def outlying_fits(problem: Problem, optimum: Floats, limit: float) -> Floats:
    """The fits with a residual norm within `limit` that are most extreme in each unknown.

    Each fit is a row of theta, the solver's unknowns. The search is a seeded differential evolution
    of the nonlinear unknowns; the linear ones are solved for.
    """
    curve, size = named_curve(problem.form), len(optimum)
    if curve is None or problem.n > BLOCK_ROWS:
        return np.empty((0, size))
    weights = np.ones(problem.n) if problem.root_weights is None else problem.root_weights
    problem = replace(problem, root_weights=weights / limit)  # So the SSE's limit is 1.
    random, count = np.random.default_rng(0), min(_DRAWS, _CELLS // problem.n)
    grid = np.vstack((_grid(problem, curve), optimum))
    width = np.ptp(grid, axis=0)
    # Beyond its grid, a wave only meets its aliases.
    beyond = 0 if curve.angles else _BEYOND * width
    low, high = grid.min(axis=0) - beyond, grid.max(axis=0) + beyond

    def scattered(centres: Floats, least: float) -> Floats:
        """Each entry moves by anything from 10^least widths of the grid to several."""
        scales = width * 10 ** random.uniform(least, 0.3, centres.shape)
        moved: Floats = (centres + scales * random.normal(size=centres.shape)).clip(low, high)
        return moved

    thetas, sse = project(problem, np.vstack((grid, scattered(random.choice(grid, 4 * count), -2))))
    # A valley may be too narrow to hold any of these, so the best near misses go downhill.
    misses = distinct_best(thetas[sse > 1], sse[sse > 1], count // 4)[0]
    fits = _outermost(np.vstack((optimum, thetas[sse <= 1])))
    thetas, sse = improve(problem, misses, 6, 0.0)
    for _round in range(_ROUNDS):
        is_fit = (sse <= 1) & ((low <= thetas) & (thetas <= high))[:, problem.form.linear :].all(1)
        pulls = random.choice([-1.0, 0.0, 1.0], (is_fit.sum(), problem.form.linear))
        found = _stretched(problem, thetas[is_fit], sse[is_fit], pulls)
        fits = _outermost(np.vstack((fits, found)))
        base, one, other = random.choice(fits, (3, count))
        leaps = (one - other) * 10 ** random.uniform(-3, 0.3, (count, 1))
        thetas, sse = project(problem, scattered(base + leaps, -5))
    return fits
