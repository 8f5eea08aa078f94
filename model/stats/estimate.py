"""The result of a fit that is linear in its coefficients, other than ordinary least squares."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from model.stats.basis import Basis, Monomial, Observations
from model.stats.factor import row_norms
from model.stats.least_squares import out_of_range
from model.support.arrays import Floats
from model.support.lazy import lazy

Names = Callable[[], Sequence[str]]
"""Gives the terms' names, for a refusal that must name a term."""


def names_or_default(names: Names | None, terms: tuple[Monomial, ...]) -> Names:
    return names or (lambda: [str(term) for term in terms])


def require_finite(values: Floats) -> Floats:
    if not np.isfinite(values).all():
        raise out_of_range()
    return values


def coefficients_of(basis: Basis, beta: Floats) -> Floats:
    """The terms' coefficients in the units of the data, from `beta`, those in the basis."""
    coefficients = basis.expansion @ beta
    coefficients[0] += basis.offsets[-1]
    return require_finite(coefficients * basis.units + 0.0)


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearEstimate:
    basis: Basis
    n: int
    beta: Floats
    """The coefficients in the centred, scaled basis."""
    coefficients: Floats
    """The terms' coefficients, in the units of the data, the intercept first."""
    dof: float
    """The residual degrees of freedom, for the t quantile."""
    covariance_root: Floats | None = None
    """C with C·Cᵀ = Cov(beta), if the fit has errors."""

    @property
    def intercept(self) -> bool:
        return self.basis.layout.intercept

    @property
    def y_scale(self) -> float:
        return float(self.basis.scales[-1])

    @lazy
    def standard_errors(self) -> Floats | None:
        if self.covariance_root is None:
            return None
        return row_norms(self.basis.expansion @ self.covariance_root) * self.basis.units

    def mean_at(self, functions: Floats) -> Floats:
        """The linear predictor where the basis functions have these values."""
        mean: Floats = self.beta @ functions * self.y_scale + self.basis.centres[-1]
        return mean

    def error_at(self, functions: Floats) -> Floats | None:
        """The standard error of `mean_at`."""
        if self.covariance_root is None:
            return None
        return row_norms(functions.T @ self.covariance_root) * self.y_scale

    def predict(self, variables: Floats) -> Floats:
        return self.mean_at(self.basis.evaluate(variables))

    def moved(self, before: Observations, after: Observations) -> Self:
        """A provisional fit with one row changed, at a cost that does not grow with n.

        Only the coefficients are updated, not the errors or other figures. Call it on the fit from
        the start of the drag, not on one that it returned.
        """
        raise NotImplementedError


@dataclass(frozen=True, eq=False, kw_only=True)
class MEstimate(LinearEstimate):
    """An M-estimate: a fit that minimises a sum of losses, one for each row. While one row is
    dragged, the loss of all the other rows is approximated by a quadratic."""

    inverse_hessian_root: Floats
    """S with S·Sᵀ the inverse Hessian of the loss with respect to beta."""

    def _score(self, y: float, fitted: float, give: float, root: float) -> float:
        """One row's score s: minus the derivative of its loss at the fitted value `fitted` +
        `give`·s. `y` and `fitted` come multiplied by `root`, the root of the row's weight."""
        raise NotImplementedError

    def _curvature(self, fitted: float, root: float) -> float:
        """The second derivative of one row's loss with respect to its fitted value."""
        raise NotImplementedError

    @np.errstate(all="ignore")
    def moved(self, before: Observations, after: Observations) -> Self:
        old, new = self.basis.matrix(before)[:, 0], self.basis.matrix(after)[:, 0]
        fitted, lever = float(self.beta @ old[:-1]), old[:-1] @ self.inverse_hessian_root
        was, now = (
            1.0 if row.weights is None else row.weights[0] ** 0.5 for row in (before, after)
        )
        curvature = self._curvature(fitted, was)
        # Without a row of leverage 1, the Hessian of the others would be singular.
        rest = math.sqrt(max(1 - curvature * float(lever @ lever), 1e-10))
        slack = np.outer(self.inverse_hessian_root @ lever, lever) * (
            curvature / (rest * (1 + rest))
        )
        others = self.inverse_hessian_root + slack
        beta = self.beta - others @ (old[:-1] @ others) * self._score(old[-1], fitted, 0, was)
        lever = require_finite(new[:-1] @ others)
        beta += (
            others @ lever * self._score(new[-1], float(beta @ new[:-1]), float(lever @ lever), now)
        )
        return replace(self, beta=beta, coefficients=coefficients_of(self.basis, beta))
