"""How each row bears on a fit, and tests of the residuals. All of this needs every row."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from model.stats.basis import Observations
from model.stats.distributions import f_test
from model.stats.factor import blocks
from model.stats.least_squares import Fit
from model.support.arrays import Floats, Ints
from model.support.lazy import lazy

ALONE = 1 - 1e-9
"""The leverage of a row without which the fit has no unique answer."""


class FTest(NamedTuple):
    extra_ss: float
    extra_dof: int
    error_ss: float
    error_dof: int

    @property
    def f_and_p(self) -> tuple[float, float]:
        return f_test(*self)

    @property
    def share(self) -> float:
        """Of the scatter, what the extra term explains."""
        total = self.extra_ss + self.error_ss
        return self.extra_ss / total if total else 0.0


@dataclass(frozen=True, eq=False)
class Influence:
    fit: Fit
    data: Observations
    fitted: Floats
    residuals: Floats
    """Times √w, so that all have the same variance."""
    leverage: Floats

    @classmethod
    def of(cls, fit: Fit, data: Observations) -> Influence:
        fitted, leverage = np.empty(fit.n), np.empty(fit.n)
        for rows in blocks(fit.n):
            functions = fit.basis.evaluate(data.variables[:, rows])
            fitted[rows], leverage[rows] = fit.mean_at(functions), fit.leverage_at(functions)
        residuals = data.y - fitted if fit.sse else np.zeros(fit.n)
        if data.weights is not None:
            residuals, leverage = residuals * np.sqrt(data.weights), leverage * data.weights
        return cls(fit, data, fitted, residuals, np.minimum(leverage, 1))

    @lazy
    def _room(self) -> Floats:
        return np.where(self.leverage < ALONE, 1 - self.leverage, np.nan)

    @lazy
    def standardised(self) -> Floats:
        return self.residuals / ((self.fit.residual_sd or math.nan) * np.sqrt(self._room))

    @lazy
    def cooks_distance(self) -> Floats:
        return self.standardised**2 * self.leverage / (self._room * len(self.fit.beta))

    @lazy
    @np.errstate(over="ignore")
    def leave_one_out_mse(self) -> float:
        return float(np.mean((self.residuals / self._room) ** 2))

    def outlier_test(self, row: int) -> FTest:
        """Whether this row agrees with the fit of the others; F is its studentised residual²."""
        own = float(self.residuals[row] ** 2 / self._room[row])
        return FTest(own, 1, max(self.fit.sse - own, 0), self.fit.dof - 1)

    def coefficients_without(self, row: int) -> Floats:
        fit, alone = self.fit, self.data.part(slice(row, row + 1))
        pull = fit.sensitivity @ (fit.inverse_factor.T @ fit.basis.matrix(alone)[:-1, 0])
        shift = pull * fit.basis.units * (self.residuals[row] / self._room[row] / fit.y_scale)
        without: Floats = fit.coefficients - shift
        return without

    def normal_scores(self) -> Floats:
        """The normal quantile for each standardised residual's rank, as R's `qqnorm` gives."""
        known = np.flatnonzero(np.isfinite(self.standardised))
        count, scores = len(known), np.full(self.fit.n, np.nan)
        offset = 3 / 8 if count <= 10 else 1 / 2
        shares = (np.arange(1, count + 1) - offset) / (count + 1 - 2 * offset)
        scores[known[np.argsort(self.standardised[known])]] = special.ndtri(shares)
        return scores

    def added_term_test(self, term: Floats) -> FTest:
        """Whether one more term, with these values, would lower the error."""
        fit, data = self.fit, self.data
        term = term if data.weights is None else term * np.sqrt(data.weights)
        overlap = np.zeros(len(fit.beta))
        for rows in blocks(fit.n):
            overlap += fit.basis.matrix(data.part(rows))[:-1] @ term[rows]
        inside = fit.inverse_factor.T @ overlap
        length = float(term @ term)
        novel = length - float(inside @ inside)
        pull = float(term @ self.residuals)
        gain = pull / novel * pull if novel > 1e-9 * length else 0.0
        return FTest(gain, 1, max(fit.sse - gain, 0), fit.dof - 1)

    def spread_test(self) -> FTest:
        """Whether the size of the residuals trends with the fitted value (Glejser's test)."""
        known = np.isfinite(self.standardised)
        sizes, fitted = np.abs(self.standardised[known]), self.fitted[known] / self.fit.y_scale
        if len(sizes) < 3 or not np.ptp(fitted):
            return FTest(0, 0, 0, 0)
        sizes, fitted = sizes - sizes.mean(), fitted - fitted.mean()
        explained = float((sizes @ fitted) ** 2 / (fitted @ fitted))
        return FTest(explained, 1, float(sizes @ sizes) - explained, len(sizes) - 2)

    def lack_of_fit(self) -> FTest | None:
        """The model against the means of rows with equal x; None where there is no such test."""
        settings, count = _settings(self.data.variables)
        extra_dof, pure_dof = count - len(self.fit.beta), self.fit.n - count
        if extra_dof <= 0 or pure_dof <= 0:
            return None
        weights = np.ones(self.fit.n) if self.data.weights is None else self.data.weights
        roots, totals = np.sqrt(weights), np.bincount(settings, weights)
        means = np.bincount(settings, roots * self.residuals) / totals
        pure = self.residuals - roots * means[settings]
        return FTest(float(totals @ means**2), extra_dof, float(pure @ pure), pure_dof)


def _settings(variables: Floats) -> tuple[Ints, int]:
    """A number for each distinct combination of x values, and how many there are."""
    codes, count = np.zeros(variables.shape[1], np.intp), 1
    for variable in variables:
        distinct, own = np.unique(variable, return_inverse=True)
        if count > 1 and len(distinct) < len(own):
            distinct, own = np.unique(codes * len(distinct) + own, return_inverse=True)
        codes, count = own, len(distinct)
        if count == len(codes):
            break
    return codes, count
