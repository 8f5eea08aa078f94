"""The loss as a function of the weights. It comes from the R factor, so it covers every row."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from model.stats.least_squares import Fit, row_norms
from model.support.arrays import Floats
from model.support.lazy import lazy


@dataclass(frozen=True, eq=False)
class LossSurface:
    """L(W) = L(best) + ‖G·(W − best)‖²/2."""

    fit: Fit

    @property
    def best(self) -> Floats:
        return self.fit.coefficients

    @lazy
    def shape(self) -> Floats:
        """G."""
        return self.fit.basis.raw_factor(self.fit.factor)[:-1, :-1] / math.sqrt(self.fit.n)

    def distance(self, coefficients: Floats) -> Floats:
        """How far the curves of these weights, one per row, lie from the best one, as an RMS."""
        return row_norms(np.atleast_2d(coefficients - self.best) @ self.shape.T)

    def loss(self, coefficients: Floats) -> Floats:
        return self.fit.loss + self.distance(coefficients) ** 2 / 2

    def gradient(self, coefficients: Floats) -> Floats:
        gradient: Floats = self.shape.T @ (self.shape @ (coefficients - self.best))
        return gradient

    def mean_residual(self, coefficients: Floats) -> float:
        """Of an unweighted fit with an intercept: the signed errors, averaged."""
        mean = -float(self.gradient(coefficients)[0])
        return 0.0 if abs(mean) < 1e-12 * self.fit.y_scale else mean

    @lazy
    def standardiser(self) -> Floats:
        """S with W = S·θ, where θ are the weights of terms with mean 0 and deviation 1."""
        shape, first = self.shape, int(self.fit.intercept)
        if not first:
            return np.diag(1 / row_norms(shape.T))
        spreads = np.append(abs(shape[0, 0]), row_norms(shape[1:, 1:].T))
        scaler = np.diag(1 / spreads)
        scaler[0, 1:] = -shape[0, 1:] / shape[0, 0] / spreads[1:]
        return scaler

    def largest_stable_rate(self, scaled: bool) -> float:
        """2 over the largest eigenvalue of the Hessian."""
        shape = self.shape @ self.standardiser if scaled else self.shape
        steepest = float(np.linalg.norm(shape, 2))
        return 2 / steepest / steepest
