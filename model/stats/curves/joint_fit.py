"""Fits groups that share parameters, checks the optimum, and gives each group its own solution."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from model.stats.curves.descent import CLOSE, EXACT
from model.stats.curves.joint import JointLinearised, JointProblem, descend_jointly, tied_start
from model.stats.curves.joint_profile import JointProfile
from model.stats.curves.problem import Linearised, Problem
from model.stats.curves.result import CurveSolution
from model.stats.curves.verdict import NoOptimum, without_effect
from model.stats.derived import CoefficientFormula
from model.stats.rank import require_rows
from model.support.arrays import Floats, Mask
from model.support.i18n import _
from model.support.lazy import lazy

_FRAME_STEPS = 40

Start = tuple[JointProblem, Floats]
"""A problem, and starting unknowns for each group, whose shared parameters need not yet agree."""


class NoJointOptimum(NoOptimum):
    def __init__(self, at_fault: Mask) -> None:
        message = _(
            "With this sharing, the fit does not settle on best values. "
            "Add rows, or change which parameters are shared."
        )
        super().__init__(message)
        self.at_fault = at_fault
        """The groups whose own parameters are undetermined or still on the move."""


@dataclass(frozen=True, eq=False)
class JointSolution:
    end: JointLinearised
    """The joint problem linearised at the point where the solver stopped."""
    provisional: bool = False

    @property
    def dof(self) -> int:
        return self.end.problem.dof

    @property
    def residual_norm(self) -> float:
        return self.end.misfit if self.end.misfit > 2 * self.end.rounding else 0.0

    @property
    def residual_sd(self) -> float:
        return self.residual_norm / math.sqrt(self.dof) if self.dof else math.nan

    @lazy
    def _roots(self) -> Floats:
        return self.end.roots()

    @lazy
    def _parameter_roots(self) -> Floats:
        return self.end.parameters_and_jacobian[1] @ self._roots

    def covariance(self, first: int, second: int) -> Floats:
        """The covariance of the parameters of groups `first` and `second`, over the error
        variance."""
        roots = self._parameter_roots[[first, second], :, 0 if first == second else self.end.own :]
        covariance: Floats = roots[0] @ roots[1].T
        return covariance

    @lazy
    def profile(self) -> Callable[[float], JointProfile]:
        """Gives the `JointProfile` for a margin, cached so that all the groups share it."""
        return cache(partial(JointProfile, self.end))

    @lazy
    def shared_interval(self) -> Callable[[CoefficientFormula, float], tuple[float, float]]:
        """The interval of a formula of shared parameters alone, found once for all the groups."""
        return cache(partial(CurveSolution.interval, self.members[0]))

    @lazy
    def members(self) -> list[MemberSolution]:
        end, shared = self.end, self.end.problem.shared
        parameters, errors = (
            end.parameters_and_jacobian[0].copy(),
            np.hypot.reduce(np.abs(self._parameter_roots * self.residual_sd), axis=2),
        )
        form = end.problem.groups[0].form
        errors[:, [name in form.fixed for name in form.names]] = np.nan
        # What is shared is the same to the last bit.
        parameters[:, shared], errors[:, shared] = parameters[0, shared], errors[0, shared]
        return [
            MemberSolution(
                problem,
                own,
                own.theta,
                self._roots[group],
                parameters[group],
                errors[group],
                self.residual_norm and max(math.hypot(own.misfit, own.lag), own.rounding),
                self.provisional,
                joint=self,
                group=group,
            )
            for group, (problem, own) in enumerate(zip(end.problem.groups, end.ends, strict=True))
        ]

    @np.errstate(all="ignore")
    def with_rows(self, group: int, rows: Problem) -> JointSolution:
        """The provisional fit after `rows` replace one group's rows, warm-started from this fit."""
        groups = [*self.end.problem.groups]
        groups[group] = rows
        start = JointLinearised(replace(self.end.problem, groups=groups), self.end.thetas)
        return _accept(*descend_jointly(start, CLOSE, _FRAME_STEPS), provisional=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class MemberSolution(CurveSolution):
    """One group's curve. `residual_norm` is the group's; SSE, SD and `dof` are the joint fit's."""

    joint: JointSolution
    group: int

    @property
    def dof(self) -> int:
        return self.joint.dof

    @property
    def sse(self) -> float:
        return self.joint.residual_norm**2

    @property
    def residual_sd(self) -> float:
        return self.joint.residual_sd

    def profiled_problem(self, margin: float) -> tuple[Problem, Linearised]:
        problem = self.joint.profile(margin).among_others(self.group)
        return problem, problem.linearise(self.theta)

    def outlying_fits(self, limit: float) -> Sequence[Floats]:
        """The extreme fits that keep the shared parameters, and so the other groups' SSE."""
        shared = self.joint.end.problem.shared
        alone, common = JointProblem([self.problem], shared), self.parameters[shared]
        fits = []
        for theta in super().outlying_fits(limit):
            with contextlib.suppress(np.linalg.LinAlgError):
                if (tied := tied_start(alone, theta[None], common)).misfit < limit:
                    fits.append(tied.thetas[0])
        return fits

    def interval(self, formula: CoefficientFormula, margin: float) -> tuple[float, float]:
        if set(formula.places) <= set(self.joint.end.problem.shared):
            return self.joint.shared_interval(formula, margin)
        return super().interval(formula, margin)


def _accept(end: JointLinearised, converged: bool, provisional: bool = False) -> JointSolution:
    problem = end.problem
    at_fault = np.zeros(len(problem.groups), bool)
    if math.isfinite(end.rounding):
        at_fault = end.undetermined_groups()
        if not (at_fault.any() or end.undetermined_shared().any()):
            solution = JointSolution(end, provisional)
            lost = [without_effect(own, end.misfit, end.rounding) for own in solution.members]
            at_fault = np.any(lost, axis=1)
            if converged and not at_fault.any():
                return solution
            if not at_fault.any():
                at_fault = problem.excess(end.thetas, end.steps()) > 1
    raise NoJointOptimum(at_fault)


@np.errstate(all="ignore")
def fit_jointly(starts: Sequence[Start]) -> JointSolution:
    """The best optimum from these starts, each with the shared parameters at their medians."""
    found = []
    for problem, thetas in starts:
        rows = sum(group.n for group in problem.groups)
        require_rows(rows, rows - problem.dof)
        common = np.median(problem.to_parameters(thetas)[0][:, problem.shared], axis=0)
        found.append(descend_jointly(tied_start(problem, thetas, common), CLOSE))
    # In a tie a converged result wins.
    best, _converged = min(
        found, key=lambda each: np.fmin(each[0].misfit, np.inf) * (1 - 1e-7 * each[1])
    )
    return _accept(*descend_jointly(best, EXACT))
