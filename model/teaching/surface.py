"""The loss L(W) as a function of the coefficients W, for least squares and for a logistic fit.

X̄ is the design matrix, so X̄W is the linear predictor of each of the n rows.
"""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from model.analysis.analysis import Analysis
from model.kinds.design import Design
from model.kinds.logistic import LogisticFit
from model.refusal import Refusal
from model.stats.factor import row_norms
from model.stats.glm import GlmEstimate
from model.stats.least_squares import Fit
from model.support.arrays import Floats
from model.support.i18n import _
from model.support.lazy import lazy

MOST_LOGISTIC_ROWS = 2_000
"""The logistic loss reads every row, for each step and each point of the map."""


@dataclass(frozen=True, eq=False)
class Surface(ABC):
    fit: Fit | GlmEstimate
    most_variance: ClassVar[float]
    """The Hessian of the loss never exceeds this multiple of X̄ᵀX̄/n."""

    @property
    def best(self) -> Floats:
        return self.fit.coefficients

    @property
    @abstractmethod
    def unit(self) -> float:
        """The scale of the linear predictor, against which distances are judged."""

    @property
    @abstractmethod
    def lowest(self) -> float: ...

    @property
    @abstractmethod
    def design_root(self) -> Floats:
        """The triangular matrix G for which GᵀG is X̄ᵀX̄/n."""

    @property
    def hessian_root(self) -> Floats:
        """The triangular root of the Hessian of the loss at the best fit."""
        return self.design_root

    @abstractmethod
    def loss(self, coefficients: Floats) -> Floats:
        """The loss at each row of coefficients."""

    @abstractmethod
    def gradient(self, coefficients: Floats) -> Floats: ...

    def distance(self, coefficients: Floats) -> Floats:
        """For each row of coefficients, the RMS gap between its linear predictor and the best."""
        return row_norms(np.atleast_2d(coefficients - self.best) @ self.design_root.T)

    @lazy
    def standardiser(self) -> Floats:
        """The matrix that turns coefficients of the standardised terms into W."""
        root, first = self.design_root, int(self.fit.intercept)
        if not first:
            return np.diag(1 / row_norms(root.T))
        spreads = np.append(abs(root[0, 0]), row_norms(root[1:, 1:].T))
        scaler = np.diag(1 / spreads)
        scaler[0, 1:] = -root[0, 1:] / root[0, 0] / spreads[1:]
        return scaler

    def largest_stable_rate(self, scaled: bool) -> float:
        """The learning rate below which descent converges: 2 over the Hessian's top eigenvalue."""
        root = self.design_root @ self.standardiser if scaled else self.design_root
        steepest = float(np.linalg.norm(root, 2))
        return 2 / self.most_variance / steepest / steepest


@dataclass(frozen=True, eq=False)
class LossSurface(Surface):
    """The least-squares loss: L(W) = L(best) + ‖G·(W − best)‖²/2, where GᵀG is X̄ᵀX̄/n."""

    fit: Fit
    most_variance = 1.0

    @property
    def unit(self) -> float:
        return self.fit.y_scale

    @property
    def lowest(self) -> float:
        return self.fit.loss

    @lazy
    def design_root(self) -> Floats:
        return self.fit.basis.raw_factor(self.fit.factor)[:-1, :-1] / math.sqrt(self.fit.n)

    def loss(self, coefficients: Floats) -> Floats:
        return self.lowest + self.distance(coefficients) ** 2 / 2

    def gradient(self, coefficients: Floats) -> Floats:
        gradient: Floats = self.design_root.T @ (self.design_root @ (coefficients - self.best))
        return gradient

    def mean_residual(self, coefficients: Floats) -> float:
        """The mean residual at these coefficients, for an unweighted fit with an intercept."""
        mean = -float(self.gradient(coefficients)[0])
        return 0.0 if abs(mean) < 1e-12 * self.unit else mean


@dataclass(frozen=True, eq=False)
class LogisticSurface(Surface):
    """L(W) = deviance/2n, which for rows of 0 and 1 is the mean log loss."""

    fit: GlmEstimate
    matrix: Floats
    """The design matrix."""
    y: Floats
    shares: Floats
    """Each row's weight over n."""
    most_variance = 0.25

    @property
    def unit(self) -> float:
        return 1.0

    @lazy
    def lowest(self) -> float:
        return self.loss(self.best).item()

    def _root(self, shares: Floats) -> Floats:
        return np.linalg.qr(self.matrix * np.sqrt(shares)[:, None]).R

    @lazy
    def design_root(self) -> Floats:
        return self._root(self.shares)

    @lazy
    def hessian_root(self) -> Floats:
        family = self.fit.family
        return self._root(self.shares * family.variance(family.mean(self.matrix @ self.best)))

    def loss(self, coefficients: Floats) -> Floats:
        log_odds = np.atleast_2d(coefficients) @ self.matrix.T
        return self.fit.family.deviance_at(self.y, log_odds) @ self.shares / 2

    def gradient(self, coefficients: Floats) -> Floats:
        errors = self.fit.family.mean(self.matrix @ coefficients) - self.y
        return self.matrix.T @ (self.shares * errors)


def design_of(analysis: Analysis) -> Design:
    fit = analysis.fit
    return fit.design if isinstance(fit, LogisticFit) else analysis.linear.design


def surface_of(analysis: Analysis) -> Surface:
    fit = analysis.fit
    if not isinstance(fit, LogisticFit):
        return LossSurface(analysis.least_squares)
    if fit.solution.penalty:
        raise Refusal(_("Gradient descent needs a logistic fit without a penalty."))
    if fit.solution.separation:
        raise Refusal(_("The classes are separated, so the loss has no lowest point to reach."))
    if fit.n > MOST_LOGISTIC_ROWS:
        message = _("Gradient descent on a logistic fit takes at most {count:,} rows.")
        raise Refusal(message.format(count=MOST_LOGISTIC_ROWS))
    data = fit.design.observations(analysis.reader.training(slice(0, analysis.table.id_count)))
    weights = np.ones(fit.n) if data.weights is None else data.weights
    return LogisticSurface(fit.solution, fit.design.matrix(data.variables), data.y, weights / fit.n)
