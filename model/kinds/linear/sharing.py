"""Lines and polynomials whose groups share coefficients."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from model.kinds.estimate_fit import EstimateFit
from model.kinds.fitted import Figure, r2_figure, total_norm
from model.kinds.parameters import checked_fixed
from model.kinds.sharing import GroupModel, JointMemberFit
from model.kinds.squares_fit import SquaresFit
from model.kinds.training import Training
from model.refusal import Refusal
from model.stats.basis import Basis
from model.stats.curves.joint_fit import MemberSolution
from model.stats.curves.problem import Problem
from model.stats.curves.terms_form import TermsForm
from model.stats.estimate import LinearEstimate
from model.support.arrays import Floats
from model.support.i18n import _
from model.support.lazy import lazy


@dataclass(frozen=True, eq=False, kw_only=True)
class MemberEstimate(LinearEstimate):
    dof: int
    sse: float
    residual_sd: float
    """Like `dof` and `sse`, it is that of all the groups."""
    member: MemberSolution

    @lazy
    def standard_errors(self) -> Floats:
        return self.member.standard_errors

    @property
    def unscaled_errors(self) -> Floats:
        return self.member.unscaled_errors


@dataclass(frozen=True, eq=False, kw_only=True)
class SharedLinearFit(JointMemberFit, SquaresFit, EstimateFit[MemberEstimate]):
    script_template = "least_squares"

    solution: MemberEstimate

    @property
    def is_exact(self) -> bool:
        return not self.norm

    def figures(self) -> list[Figure]:
        mse, rmse = super().figures()
        rows, intercept = self.training.rows, self.solution.intercept
        total = total_norm(rows.y, rows.weights, intercept)
        r2 = 1 - (self.norm / total) ** 2 if total else math.nan
        return self.squares_figures(mse, rmse, r2_figure(r2, intercept))


class _Terms(GroupModel):
    def __init__(self, training: Training) -> None:
        basis = Basis.suited_to(training.design.terms, training.observations)
        names = tuple(training.names())
        self._form = TermsForm(basis, names, checked_fixed(training.reader.spec, names))
        self.theta = np.zeros(self._form.linear)

    def problem(self, training: Training) -> Problem:
        variables, y, weights = training.observations
        return Problem.of(self._form, dict(enumerate(variables)), y, weights)

    def fitted(self, training: Training, solution: MemberSolution) -> JointMemberFit:
        sd = solution.residual_sd if training.reader.spec.sigma is None else 1.0
        estimate = MemberEstimate(
            basis=self._form.basis,
            n=solution.n,
            beta=self._form.beta(solution.theta),
            coefficients=solution.parameters,
            dof=solution.dof,
            sse=solution.sse,
            residual_sd=solution.residual_sd,
            member=solution,
            covariance_root=self._form.directions @ solution.root * sd,
        )
        return SharedLinearFit.of(
            training,
            estimate,
            norm=solution.residual_norm,
            provisional=solution.provisional,
        )


def linear_starts(trainings: list[Training]) -> list[list[GroupModel]]:
    if any(each.design.levels != trainings[0].design.levels for each in trainings):
        raise Refusal(_("To share coefficients, every group needs the same labels in each x."))
    return [[_Terms(training) for training in trainings]]
