"""Diagnostics of a ridge or lasso fit, whose rows have less leverage than under least squares."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from model.stats.checks.base import Checks, Finding, Scatter, leverage_findings, quantile_scatter
from model.stats.factor import blocks
from model.stats.influence import Influence, one_minus_leverage
from model.stats.outliers import find_outliers, resolution_of
from model.stats.patterns import OUTLIER_ALARM
from model.stats.penalised import PenalisedFit, mean_squares
from model.support.arrays import Floats, Ints
from model.support.lazy import lazy

SHRUNK_SHARE = 0.2
"""Shrinkage is reported only if less of it would save this share of the leave-one-out error."""


@dataclass(frozen=True, eq=False, kw_only=True)
class PenalisedChecks(Checks):
    solution: PenalisedFit
    functions: Floats
    """The centred and scaled design matrix, transposed so that it has a row for each term."""

    @lazy
    def leverage(self) -> Floats:
        """∂ŷ/∂y of each row. Under the lasso, only the nonzero coefficients respond to y."""
        fit = self.solution
        standard = np.append(fit.beta[: fit.intercept], fit.standardised / fit.y_scale)
        root = mean_squares(fit.basis, fit.problem.factor).inverse_hessian_root(
            fit.penalty, standard
        )
        parts = (np.square(root.T @ self.functions[:, b]).sum(0) for b in blocks(len(self.y)))
        leverage: Floats = np.concatenate(list(parts))
        return leverage if self.weights is None else leverage * self.weights

    @lazy
    def _room(self) -> Floats:
        """1 − leverage, for each row."""
        return one_minus_leverage(self.leverage)

    @lazy
    def _standardised(self) -> Floats:
        residuals = self.weighted_residuals
        return residuals / np.sqrt(self._room * (residuals @ residuals) / self.solution.dof)

    def scatters(self) -> tuple[Scatter, ...]:
        residuals, predicted = super().scatters()
        cooks = self._standardised**2 * self.leverage / (self._room * self.solution.effective_size)
        leverage = Scatter("leverage", self.leverage, cooks)
        return residuals, quantile_scatter(self._standardised), leverage, predicted

    def findings(self) -> Iterator[Finding]:
        yield from leverage_findings(self.leverage, self.solution.effective_size)
        if self.solution.dof < 3:
            return
        if len(rows := self._outliers()):
            yield Finding("outlier", tuple(rows.tolist()))
        if self._is_shrunk_too_far():
            yield Finding("shrunk")

    def _outliers(self) -> Ints:
        """The outliers, judged after removing the trend that shrinkage leaves in the residuals."""
        trend = [np.ones(len(self.y))]
        if spread := np.ptp(self.fitted):
            trend.append((self.fitted - self.fitted.mean()) / spread)
        misses = np.nan_to_num(self.residuals / np.sqrt(self._room))
        influence = Influence.of(np.array(trend), misses, self.weights)
        return find_outliers(influence, OUTLIER_ALARM, resolution_of(self.y)).rows

    def _is_shrunk_too_far(self) -> bool:
        """Whether y is significantly further from the mean than its leave-one-out predictions."""
        misses = self.residuals / self._room
        covariance = np.cov(self.y - misses, misses, aweights=self.weights)
        r = covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1])
        t = r * np.sqrt(self.solution.dof / (1 - r * r))
        return bool(r * r > SHRUNK_SHARE and special.stdtr(self.solution.dof, -t) < OUTLIER_ALARM)

    def leave_one_out_mse(self) -> float:
        """The leave-one-out MSE, with the scaling, penalty and lasso's active set held fixed."""
        return float(np.mean((self.weighted_residuals / self._room) ** 2))
