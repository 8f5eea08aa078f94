"""Accepts the nonlinear solver's result as a fit, or refuses and names the parameters at fault."""

from collections.abc import Iterable

import numpy as np
from scipy.linalg import lapack

from model.refusal import Refusal
from model.stats.curves.candidates import project, search_sample
from model.stats.curves.descent import SolverResult
from model.stats.curves.fixed import named_curve
from model.stats.curves.named import falls_along
from model.stats.curves.problem import Linearised, Problem
from model.stats.curves.result import CurveSolution
from model.stats.curves.search import Draws
from model.stats.factor import BLOCK_ROWS
from model.stats.rank import Undetermined
from model.support.arrays import Floats, Mask
from model.support.i18n import _

_DEPENDENT = 1e-11
"""The column-scaled Jacobian counts as singular if a singular value is below this."""


class NoOptimum(Refusal):
    """The search found no optimum, though the formula may have one."""


class Overflow(NoOptimum):
    """The curve fits, but a parameter is beyond what a float holds."""


def _weakest(here: Linearised) -> tuple[float, Mask]:
    """The scaled Jacobian's smallest singular value, and the entries in its singular vector."""
    _left, singular, right, _info = lapack.dgesvd(here.r / np.where(here.norms, here.norms, 1.0))
    weak = singular <= max(singular[-1], _DEPENDENT)
    return float(singular[-1]), (np.abs(right[weak]) > 0.02).any(axis=0)


def without_effect(fit: CurveSolution, misfit: float, rounding: float) -> Mask:
    """A mask of the unknowns that only rounding determines, such as a vanished term's rate."""
    problem, end = fit.problem, fit.linearised
    # A change of y this small must leave the effect of each entry much as it is.
    trace = 1e-7 * misfit + (1e3 if fit.residual_norm else 1e5) * rounding
    doubts = trace * np.hypot.reduce(np.abs(fit.root), axis=1)
    lost: Mask = ~(doubts <= 0.01 * np.abs(end.theta))
    lost[: problem.form.linear] = False
    for entry in np.flatnonzero(lost):
        theta = end.theta.copy()
        theta[entry] += doubts[entry]
        lost[entry] = not 0.9 < problem.linearise(theta).norms[entry] / end.norms[entry] < 1.1
    return lost


def _listed(problem: Problem, entries: Mask) -> str:
    form = problem.form
    named = {name for name, entry in zip(form.coordinates, entries, strict=True) if entry}
    titles = {}
    if curve := named_curve(form):
        x = next(iter(problem.inputs.values()))
        titles = curve.titles(falls_along(x, problem.y))
    return ", ".join(titles.get(name, name) for name in form.names if name in named)


def _anywhere(problem: Problem, end: Linearised) -> Iterable[Floats]:
    """Widely spread values of theta, at which to test the Jacobian's rank."""
    yield end.theta
    draws = Draws(problem).values((200, len(end.theta)))
    thetas, sse = project(search_sample(problem), draws)
    yield from thetas[np.argsort(sse, kind="stable")[:100:4]]


def _redundant(problem: Problem, end: Linearised) -> Mask | None:
    """The entries that no theta can identify, so that the formula is at fault; else None."""
    problem = problem.sample(BLOCK_ROWS)
    votes = []
    for theta in _anywhere(problem, end):
        here = problem.linearise(theta)
        if here.finite:
            length, entries = _weakest(here)
            if length > _DEPENDENT:
                return None
            votes.append(entries)
    return np.mean(votes, axis=0) > 0.5 if votes else None


def _refusal(problem: Problem, end: Linearised, entries: Mask) -> Refusal:
    form = problem.form
    if problem.y.min() == problem.y.max():
        return Undetermined(_("y is the same in every row, so there is no curve to fit."))
    if curve := named_curve(form):
        advice = _(curve.advice)
    elif (redundant := _redundant(problem, end)) is None or not redundant.any():
        advice = _("Give starting values, add rows over a wider range, or simplify the formula.")
    else:
        message = (
            _(
                "These rows cannot tell {names} apart: a change in one is made up by the rest. "
                "Remove one from the formula, or put a number in its place."
            )
            if redundant.sum() > 1
            else _("{names} has no effect on the curve at these rows. Remove it from the formula.")
        )
        return Undetermined(message.format(names=_listed(problem, redundant)))
    message = _("With these rows, the fit does not settle on a best value for {names}. {advice}")
    return NoOptimum(message.format(names=_listed(problem, entries), advice=advice))


def no_value() -> Refusal:
    return Refusal(
        _(
            "The formula, or its slope, has no value at some rows for any parameters that were "
            "tried. Look for a division by zero, or the root or logarithm of a negative number, "
            "or give starting values."
        )
    )


def accept(problem: Problem, descent: SolverResult, provisional: bool = False) -> CurveSolution:
    """The fit, or a `Refusal` that names the parameters at fault."""
    end = descent.end
    if not end.finite:
        raise no_value()
    length, entries = _weakest(end)
    if length <= _DEPENDENT:
        raise _refusal(problem, end, entries)
    fit = CurveSolution.at(problem, end, provisional)
    if (lost := without_effect(fit, end.misfit, end.rounding)).any():
        raise _refusal(problem, end, lost)
    if not descent.converged:
        raise _refusal(problem, end, entries)
    representable = np.isfinite(fit.parameters)
    if fit.dof and fit.residual_norm:
        is_fixed = np.array([name in fit.form.fixed for name in fit.names])
        representable &= is_fixed | (fit.standard_errors > 0) & (fit.standard_errors < np.inf)
    if not representable.all():
        message = _(
            "x lies so far from zero that {name} is too large or too small to be written. "
            "Count x from a nearer origin, such as the first row, or change its unit."
        )
        raise Overflow(message.format(name=fit.names[int(representable.argmin())]))
    return fit
