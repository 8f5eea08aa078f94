"""Scores and roughly improves many starting values at once, on a sample of rows.

`thetas` has a row of the solver's unknowns for each candidate, and `done` is the progress to
report. The normal equations are precise enough here, since the winners are fitted again.
"""

from dataclasses import replace

import numpy as np

from model.stats.curves.form import Tangent
from model.stats.curves.problem import Problem
from model.support.arrays import Floats, Mask
from model.support.progress import checkpoint

INDIFFERENCE = 1e-20
"""An SSE, for a y of norm 1, below which candidates count as equally good."""
_ROWS = 256
_CELLS = 16384
"""The most candidates × rows in one batch, so that it fits the cache and Cancel is prompt."""


def search_sample(problem: Problem, rows: int = _ROWS) -> Problem:
    """A sample of the problem's rows, weighted so that y has norm 1 whatever its unit."""
    sample = problem.sample(rows)
    root_weights = np.ones(sample.n) if sample.root_weights is None else sample.root_weights
    length = np.hypot.reduce(np.abs(sample.y * root_weights)) or 1.0
    return replace(sample, root_weights=root_weights / length)


def _system(problem: Problem, tangent: Tangent, count: int) -> tuple[Floats, Floats, Floats]:
    """For each candidate: the Jacobian with unit-norm rows, their norms, and the residuals."""
    mean, derivatives = tangent
    system = np.empty((count, len(derivatives) + 1, problem.n))
    for index, derivative in enumerate(derivatives):
        system[:, index] = derivative
    np.subtract(problem.y, mean, out=system[:, -1])
    if problem.root_weights is not None:
        system *= problem.root_weights
    jacobian = system[:, :-1]
    norms = np.sqrt(np.einsum("kpn,kpn->kp", jacobian, jacobian))
    extreme = ~((norms > 1e-140) & (norms < 1e140))
    norms[extreme] = np.abs(jacobian[extreme]).max(axis=1, initial=1e-300)
    jacobian /= norms[..., None]
    return jacobian, norms, system[:, -1]


def _solve(jacobian: Floats, residuals: Floats, damping: Floats | float) -> Floats:
    gram = jacobian @ jacobian.transpose(0, 2, 1)
    diagonal = np.arange(gram.shape[1])
    gram[:, diagonal, diagonal] *= 1 + 1e-13
    gram[:, diagonal, diagonal] += damping + 1e-15
    gram[~np.isfinite(gram).all(axis=(1, 2))] = np.eye(len(diagonal))
    return np.linalg.solve(gram, jacobian @ residuals[..., None])[..., 0].astype(np.float64)


def project(problem: Problem, thetas: Floats, done: float = 0.0) -> tuple[Floats, Floats]:
    """Variable projection: the candidates with their linear unknowns solved for, and their SSE,
    which is infinite where the curve is undefined."""
    form, size = problem.form, max(_CELLS // problem.n, 1)
    thetas, sse = thetas.copy(), np.empty(len(thetas))
    thetas[:, : form.linear] = 0
    for start in range(0, len(thetas), size):
        checkpoint(done)
        some = thetas[start : start + size]
        tangent = form.linear_tangent(problem.inputs, some.T[..., None])
        basis, norms, residuals = _system(problem, tangent, len(some))
        if form.linear:
            solution = _solve(basis, residuals, 0.0)
            residuals = residuals - (solution[:, None] @ basis)[:, 0]
            some[:, : form.linear] = solution / norms
        sse[start : start + size] = np.einsum("kn,kn->k", residuals, residuals)
    return thetas, np.where(np.isfinite(sse) & np.isfinite(thetas).all(axis=1), sse, np.inf)


def lost_in_rounding(problem: Problem, thetas: Floats) -> Mask:
    """For each candidate, whether a finite difference disagrees with the Jacobian.

    Where huge terms cancel, the curve is a staircase of rounding, which may happen to fit well.
    """
    form, count = problem.form, len(thetas)
    tangent = form.tangent(problem.inputs, thetas.T[..., None])
    jacobian, norms, before = _system(problem, tangent, count)
    step = np.minimum(1e-5 / norms, 1e-5 * np.abs(thetas))
    step[:, : form.linear] = 0
    tangent = form.linear_tangent(problem.inputs, (thetas + step).T[..., None])
    change = before - _system(problem, tangent, count)[2]
    error = change - ((step * norms)[:, None] @ jacobian)[:, 0]
    lost: Mask = np.linalg.norm(error, axis=1) > 0.1 * (step * norms).sum(axis=1) + 1e-12
    return lost


def improve(problem: Problem, thetas: Floats, steps: int, done: float) -> tuple[Floats, Floats]:
    """The candidates after up to `steps` Levenberg–Marquardt steps each, and their SSE."""
    form = problem.form
    thetas, sse = project(problem, thetas, done)
    damping = np.full(len(thetas), 1e-3)
    nonlinear = np.arange(thetas.shape[1]) >= form.linear
    moving = np.flatnonzero(np.isfinite(sse))
    for _step in range(steps):
        if not len(moving):
            break
        tangent = form.tangent(problem.inputs, thetas[moving].T[..., None])
        jacobian, norms, residuals = _system(problem, tangent, len(moving))
        step = _solve(jacobian, residuals, damping[moving, None] * nonlinear) / norms
        trials, trial_sse = project(problem, thetas[moving] + step, done)
        better = trial_sse < sse[moving]
        still = np.abs(trial_sse - sse[moving]) <= 1e-9 * sse[moving]
        thetas[moving[better]], sse[moving[better]] = trials[better], trial_sse[better]
        damping[moving] *= np.where(better, 0.15, 10.0)
        moving = moving[~still]
    return thetas, sse
