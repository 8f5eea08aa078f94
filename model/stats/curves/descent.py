"""Levenberg–Marquardt with variable projection, from a start to the nearest optimum.

Of theta, the solver's unknowns, only the nonlinear entries are damped; the linear entries are
solved for. scipy.optimize would take longer to import, and to call, than a fit takes here.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from model.stats.curves.problem import Linearised, Problem
from model.stats.factor import BLOCK_ROWS
from model.support.arrays import Floats

EXACT = 1e-11
"""The final tolerance: the share of the residual norm that one more step may still remove."""
CLOSE = 1e-4
"""A looser tolerance, enough to compare optima or to draw one."""
_LARGE_TOLERANCE = 1e-9
_NEARLY_THERE = 0.05


class SolverResult(NamedTuple):
    end: Linearised
    """The problem linearised at the theta where the solver stopped."""
    converged: bool


def solve_upper(r: Floats, right: Floats) -> Floats:
    solution: Floats = lapack.dtrtrs(r, right)[0] if len(r) else right
    return solution


def _settle(problem: Problem, theta: Floats) -> Linearised:
    """Linearise after solving for the linear entries, which the other derivatives depend on."""
    here, linear = problem.linearise(theta), problem.form.linear
    for _attempt in range(3):
        if not here.usable or here.lag <= 0.1 * here.misfit + 8 * here.rounding:
            break
        theta = here.theta.copy()
        theta[:linear] += solve_upper(here.r[:linear, :linear], here.gain[:linear])
        here = problem.linearise(theta)
    return here


class _Steps:
    """The Levenberg–Marquardt steps of the nonlinear entries from one theta, for any damping."""

    def __init__(self, here: Linearised, linear: int, scale: Floats) -> None:
        self._scale = scale
        left, self._singular, self._right, _info = lapack.dgesvd(here.r[linear:, linear:] / scale)
        self._gain = here.gain[linear:] @ left

    def damped(self, damping: float) -> Floats:
        singular = self._singular
        step: Floats = (singular * self._gain / (singular**2 + damping + 1e-30)) @ self._right
        return step / self._scale

    def first_damping(self) -> float:
        """A damping that about halves the Gauss–Newton step."""
        singular = self._singular + 1e-15
        return float(singular[np.argmax(np.abs(self._gain) / singular)] ** 2)


def _extrapolate(history: list[tuple[Floats, Floats]], metric: Floats) -> Floats:
    """A step by Anderson acceleration, from recent iterates and their Gauss–Newton steps.

    With large residuals, such as a point dragged far away, those steps alone crawl or overshoot.
    """
    place, step = history[-1]
    moves = np.array([place - earlier for earlier, _step in history[:-1]]).T
    changes = np.array([step - earlier for _place, earlier in history[:-1]]).T
    system = metric @ np.column_stack((changes, step))
    if not np.isfinite(system).all():  # An entry is running off to infinity.
        return step
    mix = np.linalg.lstsq(system[:, :-1], system[:, -1], rcond=1e-8)[0]
    extrapolated: Floats = step - (moves + changes) @ mix
    return extrapolated


def _advance(here: Linearised, linear: int, step: Floats) -> Floats:
    """Theta after this step of the nonlinear entries."""
    gain = here.gain[:linear] - here.r[:linear, linear:] @ step
    return here.theta + np.concatenate((solve_upper(here.r[:linear, :linear], gain), step))


def _improves(trial: Linearised, here: Linearised) -> bool:
    """Whether to accept a trial step. If the misfits differ only by rounding, offsets decide."""
    if not trial.usable:
        return False
    if abs(trial.misfit - here.misfit) <= 8 * here.rounding:
        return trial.offset < here.offset
    return trial.misfit < here.misfit


def descend(problem: Problem, theta: Floats, tolerance: float, limit: int) -> SolverResult:
    """Run Levenberg–Marquardt from theta, for at most `limit` trial steps."""
    linear = problem.form.linear
    here = _settle(problem, theta)
    if not here.usable or linear == len(theta):
        return SolverResult(here, here.usable)
    scale = np.full(len(theta) - linear, 1e-300)
    history: list[tuple[Floats, Floats]] = []
    damping, growth = 0.0, 2.0
    for _trial in range(limit):
        if here.offset <= tolerance * here.misfit + here.rounding / 4:
            return SolverResult(here, True)
        # Remembering larger derivatives keeps an entry from leaping once it has little effect.
        scale = np.maximum(scale / 2, here.norms[linear:]) + 1e-300
        steps = _Steps(here, linear, scale)
        step, extrapolated = steps.damped(damping), False
        if here.offset < _NEARLY_THERE * here.misfit:
            history = [*history[-len(step) :], (here.theta[linear:], steps.damped(0.0))]
            if len(history) > 1:
                step, extrapolated = _extrapolate(history, here.r[linear:, linear:]), True
        step_limits = problem.form.step_limits(theta, here.theta)
        while (np.abs(step) > step_limits).any():
            damping = 3 * damping if damping else steps.first_damping()
            step, extrapolated = steps.damped(damping), False
        trial = _settle(problem, _advance(here, linear, step))
        if _improves(trial, here):
            here, damping, growth = trial, damping / 5, 2.0
            continue
        if here.offset <= 8 * here.rounding or damping > 1e12:
            break
        history = []
        if not extrapolated:
            damping = damping * growth if damping else steps.first_damping()
            growth *= 2
    return SolverResult(
        here, here.offset <= max(tolerance, 1e-7) * here.misfit + 64 * here.rounding
    )


def best_descent(problem: Problem, starts: list[Floats], limit: int) -> SolverResult:
    """The best optimum from these starts, to full precision. A large table is sampled first."""
    sample = problem.sample(BLOCK_ROWS)
    best = descend(sample, starts[0], CLOSE if len(starts) > 1 else EXACT, limit)
    for start in starts[1:]:
        other = descend(sample, start, CLOSE, limit)
        if _lower(other, best):
            best = other
    if sample is problem:
        return descend(problem, best.end.theta, EXACT, limit) if len(starts) > 1 else best
    # A sample may be too small to hold the curve in place, though the table is not.
    theta = best.end.theta if best.converged else starts[0]
    if problem.n > 64 * BLOCK_ROWS:
        larger = descend(problem.sample(problem.n // 16), theta, CLOSE, 60)
        theta = larger.end.theta if larger.converged else theta
    return descend(problem, theta, _LARGE_TOLERANCE, 60)


def _lower(other: SolverResult, best: SolverResult) -> bool:
    """Whether `other` beats `best`. In a tie a converged result wins, and then `best`."""
    if not (other.end.usable and best.end.usable):
        return other.end.usable
    if other.converged and not best.converged:
        return not _lower(best, other)
    # Where huge terms cancel, a low misfit may be the luck of rounding.
    return other.end.misfit + 64 * other.end.rounding < best.end.misfit * (1 - 1e-7)
