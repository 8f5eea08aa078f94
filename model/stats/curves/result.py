"""The result of a nonlinear least-squares fit: estimates, errors, predictions and intervals."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from scipy.linalg import lapack

from model.stats.curves.fixed import named_curve
from model.stats.curves.form import Form, Values
from model.stats.curves.named import NamedCurve
from model.stats.curves.problem import Linearised, Problem
from model.stats.curves.profile import Region
from model.stats.curves.survey import outlying_fits
from model.stats.derived import CoefficientFormula
from model.support.arrays import Floats
from model.support.lazy import lazy


def _shape(values: Values) -> tuple[int, ...]:
    return np.broadcast_shapes(*(np.shape(column) for column in values.values()))


@dataclass(frozen=True, eq=False)
class CurveSolution:
    """A fitted curve. Methods take the predictors by key, and give NaN where it is undefined."""

    problem: Problem
    linearised: Linearised
    theta: Floats
    """The solver's unknowns at the optimum, which `form` converts to `parameters`."""
    root: Floats
    """A square root of theta's covariance, which is s²·root·rootᵀ for the residual SD s."""
    parameters: Floats
    """The estimates that users see, in the order of `names`."""
    standard_errors: Floats
    """The parameters' standard errors. NaN if fixed, or with as many parameters as rows."""
    residual_norm: float
    provisional: bool
    """Whether the fit was made during a drag, and so not to full precision."""

    @staticmethod
    def at(problem: Problem, end: Linearised, provisional: bool = False) -> CurveSolution:
        """The fit one Gauss–Newton step on from `end`."""
        root = lapack.dtrtri(end.r)[0]
        theta = end.theta + root @ end.gain
        parameters, derivatives = problem.form.to_parameters(theta)
        residual, dof = end.residual, problem.n - len(theta)
        is_exact = residual <= 2 * end.rounding
        # The unit of y is cancelled first: with extreme units, derivatives @ root would underflow.
        changes = np.abs(derivatives @ (root * (2 * end.rounding if is_exact else residual)))
        if is_exact:  # What only rounding keeps from zero is zero.
            parameters = np.where(np.abs(parameters) < changes.sum(axis=1), 0.0, parameters)
            residual, changes = 0.0, 0 * changes
        errors = np.hypot.reduce(changes, axis=1) / (math.sqrt(dof) or math.nan)
        errors[[name in problem.form.fixed for name in problem.form.names]] = np.nan
        return CurveSolution(problem, end, theta, root, parameters, errors, residual, provisional)

    @property
    def form(self) -> Form:
        return self.problem.form

    @property
    def names(self) -> tuple[str, ...]:
        return self.form.names

    @property
    def n(self) -> int:
        return self.problem.n

    @property
    def dof(self) -> int:
        return self.n - len(self.theta)

    @property
    def sse(self) -> float:
        """The weighted sum of squared residuals: 0 if the curve passes through every row."""
        return self.residual_norm * self.residual_norm

    @property
    def residual_sd(self) -> float:
        """The residual standard deviation. NaN with as many parameters as rows."""
        return self.residual_norm / math.sqrt(self.dof) if self.dof else math.nan

    @property
    def unscaled_errors(self) -> Floats:
        """The standard errors if a row of weight 1 is known to have a deviation of 1."""
        errors: Floats = np.hypot.reduce(
            np.abs(self.form.to_parameters(self.theta)[1] @ self.root), 1
        )
        return np.where([name in self.form.fixed for name in self.names], np.nan, errors)

    @np.errstate(all="ignore")
    def mean(self, values: Values) -> Floats:
        return self.form.mean(values, self.theta) + np.zeros(_shape(values))

    @np.errstate(all="ignore")
    def slope(self, values: Values, key: int) -> Floats:
        """dŷ/dx for the predictor with this key."""
        return self.form.slope(values, self.theta, key) + np.zeros(_shape(values))

    @np.errstate(all="ignore")
    def jacobian(self, values: Values) -> Floats:
        """The derivatives of ŷ, with a row for each entry of theta and a column for each point."""
        jacobian = np.empty((len(self.theta), *_shape(values)))
        for index, row in enumerate(self.form.tangent(self.form.inputs(values), self.theta)[1]):
            jacobian[index] = row
        return jacobian

    @np.errstate(all="ignore")
    def leverage(self, values: Values) -> Floats:
        """Var ŷ/s². At a fitted row, times its weight, this is the row's hat value."""
        leverage: Floats = np.square(self.root.T @ self.jacobian(values)).sum(axis=0)
        return leverage

    def profiled_problem(self, margin: float) -> tuple[Problem, Linearised]:
        """The problem to profile for intervals, and its linearisation at the optimum. That is
        `problem` itself, unless the curve shares parameters with other groups, whose SSE counts
        too."""
        return self.problem, self.linearised

    def _is_loose(self, margin: float) -> bool:
        """Whether to look for other valleys of the SSE. A typed formula's are left alone, since
        they may be the same curve with its parameters relabelled."""
        curve = named_curve(self.form)
        errors = np.hypot.reduce(np.abs(self.root[self.form.linear :]), axis=1)
        reaches = margin * errors / self.form.step_limits(self.theta, self.theta)
        return curve is not None and bool((reaches > curve.loose_from).any())

    def outlying_fits(self, limit: float) -> Sequence[Floats]:
        """The most extreme values of theta found whose residual norm is within `limit`."""
        return list(outlying_fits(self.problem, self.theta, limit))

    def _unwrapped(self, theta: Floats) -> tuple[Floats, Floats]:
        """The parameters and their Jacobian, with phases unwrapped so that intervals may pass
        ±π."""
        parameters, derivatives = self.form.to_parameters(theta)
        for name in self.form.angles if isinstance(self.form, NamedCurve) else ():
            at = self.names.index(name)
            parameters[at] += math.tau * np.round((self.parameters[at] - parameters[at]) / math.tau)
        return parameters, derivatives

    @lazy
    def _regions(self) -> dict[float, Region]:
        return {}

    @np.errstate(all="ignore")
    def interval(self, formula: CoefficientFormula, margin: float) -> tuple[float, float]:
        """The formula's profile-likelihood interval, within which SSE rises by at most margin²."""
        if margin not in self._regions:
            survey = partial(self.outlying_fits, math.hypot(self.residual_norm, margin))
            members = cache(survey) if self._is_loose(margin) else list
            self._regions[margin] = Region(*self.profiled_problem(margin), margin, members)
        return self._regions[margin].interval(lambda theta: formula.at(*self._unwrapped(theta)))
