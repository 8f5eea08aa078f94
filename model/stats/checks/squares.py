"""Diagnostics of least squares: exact for a linear model, and through the Jacobian for a curve."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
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
    shape_findings,
)
from model.stats.influence import FTest, Influence
from model.stats.outliers import resolution_of
from model.stats.patterns import find_pattern
from model.support.arrays import Floats, Ints
from model.support.lazy import lazy

CurvatureTerms = Callable[[], Sequence[Floats]]
"""Gives the extra terms that the test of curvature tries adding to the model."""


@dataclass(frozen=True, eq=False, kw_only=True)
class TangentChecks(Checks):
    """Plots and findings for any fit whose residuals are orthogonal to its Jacobian."""

    jacobian: Floats
    curvature_terms: CurvatureTerms

    @lazy
    def influence(self) -> Influence:
        return Influence.of(self.jacobian, self.residuals, self.weights)

    def scatters(self) -> tuple[Scatter, ...]:
        rows = self.influence
        residuals, predicted = super().scatters()
        leverage = Scatter("leverage", rows.leverage, rows.cooks_distance)
        return residuals, quantile_scatter(rows.standardised), leverage, predicted

    def findings(self) -> Iterator[Finding]:
        yield from leverage_findings(self.influence.leverage, len(self.jacobian))
        pattern = find_pattern(
            self.influence, self.fitted, self.curvature_terms(), resolution_of(self.y)
        )
        if len(rows := pattern.outliers):
            yield Finding("outlier", tuple(rows.tolist()), slope_change=self._slope_change(rows))
        yield from shape_findings(pattern)

    def _slope_change(self, places: Ints) -> float | None:
        return None


@dataclass(frozen=True, eq=False, kw_only=True)
class SquaresChecks(TangentChecks):
    """Adds the figures that hold only for least squares: lack of fit, leave-one-out, likelihood."""

    variables: Floats
    """The predictors' values, a row for each, to find the replicates for the lack-of-fit test."""
    known_errors: bool = False

    def lack_of_fit(self) -> FTest | None:
        return self.influence.lack_of_fit(self.variables)

    def leave_one_out_mse(self) -> float:
        return self.influence.leave_one_out_mse

    def likelihood(self) -> Likelihood:
        rows, n = self.influence, len(self.y)
        variance, misfit = (1, rows.sse) if self.known_errors else (rows.sse / n, n)
        spread = float(np.log(2 * math.pi * variance))
        log = float(np.log(rows.root_weights).sum()) - (n * spread + misfit) / 2
        return Likelihood("normal", log, len(self.jacobian) + (not self.known_errors), n)


def legendre_terms(variables: Floats, parameters: int) -> list[Floats]:
    """Legendre polynomials to test a curve's residuals for curvature. A curve of the wrong shape
    crosses the data once for each parameter. They run along the ranks of x, to suit dilutions."""
    curvature_terms = []
    for variable in variables:
        settings, ranks = np.unique(variable, return_inverse=True)
        places = np.linspace(-1, 1, len(settings))
        curvature_terms += [
            special.eval_legendre(parameters + more, places)[ranks] for more in (0, 1)
        ]
    return curvature_terms


def deming_checks(true_x: Floats, y: Floats, fitted: Floats, residuals: Floats) -> Checks:
    """Diagnostics of a Deming fit, against the estimated true x: against the measured x, residuals
    would slope."""
    centred = (true_x - true_x.mean()) / true_x.std()
    return TangentChecks(
        y=y,
        fitted=fitted,
        residuals=residuals,
        weights=None,
        jacobian=np.array([np.ones(len(y)), centred]),
        curvature_terms=lambda: [centred * centred],
    )
