"""Curves whose groups share parameters."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial

from model.document.rows import RowValues
from model.kinds.curves.fit import CurveFit
from model.kinds.curves.kind import CurveKind
from model.kinds.fitted import Fitted
from model.kinds.group_outcomes import attempt
from model.kinds.sharing import GroupModel, JointMemberFit
from model.kinds.training import Training
from model.refusal import Refusal
from model.stats.checks.base import Checks
from model.stats.curves.joint_fit import MemberSolution
from model.stats.curves.problem import Problem


@dataclass(frozen=True, eq=False, kw_only=True)
class SharedCurveFit(JointMemberFit, CurveFit):
    shares_parameters = True

    def residual_checks(self, rows: RowValues) -> Checks:
        """Check only the residuals, since the tests of a curve assume that its own rows made it."""
        return Fitted.residual_checks(self, rows)


class _Curve(GroupModel):
    def __init__(self, like: CurveFit) -> None:
        self._like, self.theta = like, like.solution.theta

    def problem(self, training: Training) -> Problem:
        like, rows = self._like, training.rows
        values = {key: rows.values[key] for key in like.expression.columns}
        return Problem.of(like.solution.form, values, rows.y, rows.weights)

    def fitted(self, training: Training, solution: MemberSolution) -> JointMemberFit:
        fit = SharedCurveFit.of(training, self._like.expression, solution)
        return replace(fit, origin=self._like.origin, provisional=solution.provisional)


def curve_starts(kind: CurveKind, trainings: list[Training]) -> list[list[GroupModel]]:
    """Two starts: each group's own curve, and one curve for all.

    A group that has no curve of its own borrows one, so that sharing may yet settle it.
    """
    pooled = attempt(partial(kind.fit_rows, Training.pooled(trainings)))
    apart = kind.fit_separately(trainings)
    lender = next((fit for fit in (pooled, *apart) if isinstance(fit, CurveFit)), None)
    if lender is None:
        raise Refusal(str(pooled))
    # A parameter is the same quantity in two curves only if they count x from the same origin.
    own = [f if isinstance(f, CurveFit) and f.origin == lender.origin else lender for f in apart]
    return [[_Curve(fit) for fit in own], [_Curve(lender)] * len(own)]
