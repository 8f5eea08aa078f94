"""Diagnostics of a generalised linear fit, where `fitted` is the mean of y."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from model.stats.checks.base import (
    Checks,
    Finding,
    Likelihood,
    Scatter,
    leverage_findings,
    quantile_scatter,
)
from model.stats.checks.squares import CurvatureTerms
from model.stats.glm import GlmEstimate
from model.stats.influence import Influence, one_minus_leverage
from model.stats.patterns import CURVE_ALARM
from model.support.arrays import Floats
from model.support.lazy import lazy

DISPERSION_ALARM = 0.01
"""The significance level of the test for overdispersion."""
LEAST_DISPERSION = 1.2
"""The least overdispersion to report. Below it, standard errors are under 10 % too small."""


@dataclass(frozen=True, eq=False, kw_only=True)
class GlmChecks(Checks):
    solution: GlmEstimate
    functions: Floats
    """The transposed design matrix, in the solution's basis."""
    curvature_terms: CurvatureTerms

    @lazy
    def _eta(self) -> Floats:
        return self.solution.mean_at(self.functions)

    @lazy
    def _weights(self) -> Floats:
        return np.ones(len(self.y)) if self.weights is None else self.weights

    @lazy
    def _working(self) -> tuple[Floats, Floats, Floats]:
        """Each row's working weight, Pearson residual and deviance residual."""
        root, pearson, deviance = self.solution.family.working(self.y, self._eta)
        signed = np.sign(pearson) * np.sqrt(deviance * self._weights)
        return root * root * self._weights, pearson * np.sqrt(self._weights), signed

    @lazy
    def _give(self) -> Floats:
        """zᵀH⁻¹z for each row, where H is the Hessian of the loss."""
        give: Floats = np.square(self.solution.inverse_hessian_root.T @ self.functions).sum(0)
        return give

    @lazy
    def leverage(self) -> Floats:
        return self._working[0] * self._give

    @lazy
    def _room(self) -> Floats:
        """1 − leverage, for each row."""
        return one_minus_leverage(self.leverage)

    def _influence(self) -> Scatter:
        size = self.solution.effective_size * self.solution.variance_factor
        cooks = self._working[1] ** 2 * self.leverage / (self._room**2 * size)
        return Scatter("leverage", self.leverage, cooks)

    def scatters(self) -> tuple[Scatter, ...]:
        deviance = self._working[2]
        return (
            Scatter("deviance by mean", self.fitted, deviance),
            quantile_scatter(deviance / np.sqrt(self._room * self.solution.variance_factor)),
            self._influence(),
            Scatter("predicted", self.y, self.fitted),
        )

    def findings(self) -> Iterator[Finding]:
        yield from leverage_findings(self.leverage, self.solution.effective_size)
        if self._is_unpenalised:
            yield from self._curve(max(self.solution.dispersion, self.solution.variance_factor))
            yield from self._overdispersed()

    @property
    def _is_unpenalised(self) -> bool:
        return self.solution.penalty is None or not self.solution.penalty.strength

    def _curve(self, dispersion: float) -> Iterator[Finding]:
        """Flags curvature by Rao's score test of each added term, with Bonferroni's correction."""
        weights, pearson, _deviance = self._working
        floored = np.maximum(weights, 1e-12)
        influence = Influence.of(self.functions, pearson * np.sqrt(weights) / floored, floored)
        scores = [influence.added_term_test(term).extra_ss for term in self.curvature_terms()]
        if (
            scores
            and special.chdtrc(1, np.divide(max(scores), dispersion)) * len(scores) < CURVE_ALARM
        ):
            yield Finding("curve")

    def _overdispersed(self) -> Iterator[Finding]:
        dispersion, dof = self.solution.dispersion, len(self.y) - len(self.functions)
        is_large = self.solution.family.counts and dispersion > LEAST_DISPERSION
        if is_large and special.chdtrc(dof, dispersion * dof) < DISPERSION_ALARM:
            yield Finding("overdispersed", inflation=dispersion)

    def likelihood(self) -> Likelihood | None:
        family = self.solution.family
        logs = family.log_likelihood(self.y, family.mean(self._eta), self._weights)
        if logs is None or not self._is_unpenalised:
            return None
        return Likelihood(family.name, float(logs.sum()), len(self.functions), len(self.y))
