"""Leverage and influence of each row, from the residuals and the Jacobian. It needs every row."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from model.stats.distributions import f_test
from model.stats.factor import blocks, merge, triangulate
from model.support.arrays import Floats, Ints
from model.support.lazy import lazy

FULL_LEVERAGE = 1 - 1e-9
"""From this leverage on, a row counts as having leverage 1: the fit is undetermined without it."""


def one_minus_leverage(leverage: Floats) -> Floats:
    """1 − leverage; NaN for a row of leverage 1."""
    return np.where(leverage < FULL_LEVERAGE, 1 - leverage, np.nan)


class FTest(NamedTuple):
    """An extra-sum-of-squares F test."""

    extra_ss: float
    extra_dof: int
    error_ss: float
    error_dof: int

    @property
    def f_and_p(self) -> tuple[float, float]:
        return f_test(*self)

    @property
    def share(self) -> float:
        """The partial R²: the share of the residual sum of squares that the extra terms explain."""
        total = self.extra_ss + self.error_ss
        return self.extra_ss / total if total else 0.0

    @property
    def minus_log_p(self) -> float:
        """−ln p, also where p is too small for a float; 0 where there is no test."""
        p = self.f_and_p[1]
        if p != 0:
            return -math.log(p) if p > 0 else 0.0
        if not self.error_ss:
            return math.inf
        return self.error_dof / 2 * math.log1p(self.extra_ss / self.error_ss)


@dataclass(frozen=True, eq=False)
class Influence:
    """Influence measures: exact for a linear model, and for a curve those of its linearisation."""

    directions: Floats
    """Orthonormal rows that span √w times the Jacobian."""
    inverse_factor: Floats
    """R⁻¹, which converts a step along `directions` to a change in the parameters."""
    residuals: Floats
    """The residuals times √w, so that all have the same variance."""
    root_weights: Floats

    @classmethod
    def of(cls, jacobian: Floats, residuals: Floats, weights: Floats | None = None) -> Influence:
        """The measures for a `jacobian` of full rank, with a row for each parameter or term."""
        count = len(residuals)
        roots = np.ones(count) if weights is None else np.sqrt(weights)
        directions = jacobian * roots
        factor = merge([triangulate(directions[:, rows].copy()) for rows in blocks(count)])
        inverse = lapack.dtrtri(factor)[0]
        for rows in blocks(count):
            directions[:, rows] = inverse.T @ directions[:, rows]
        residuals = residuals * roots
        return cls(directions, inverse, residuals - (directions @ residuals) @ directions, roots)

    def reweighted(self, weights: Floats) -> Influence:
        """The influence measures after each row's weight is multiplied by its entry in
        `weights`."""
        other = Influence.of(self.directions, self.residuals, weights)
        return replace(
            other,
            inverse_factor=self.inverse_factor @ other.inverse_factor,
            root_weights=self.root_weights * other.root_weights,
        )

    @property
    def n(self) -> int:
        return len(self.residuals)

    @property
    def dof(self) -> int:
        return self.n - len(self.directions)

    @lazy
    def sse(self) -> float:
        return float(self.residuals @ self.residuals)

    @lazy
    def leverage(self) -> Floats:
        leverage: Floats = np.minimum(np.einsum("ij,ij->j", self.directions, self.directions), 1)
        return leverage

    @lazy
    def _room(self) -> Floats:
        """1 − leverage, for each row."""
        return one_minus_leverage(self.leverage)

    @lazy
    def standardised(self) -> Floats:
        variance = self.sse / self.dof if self.sse and self.dof else math.nan
        return self.residuals / np.sqrt(variance * self._room)

    @lazy
    def cooks_distance(self) -> Floats:
        return self.standardised**2 * self.leverage / (self._room * len(self.directions))

    @lazy
    @np.errstate(over="ignore")
    def leave_one_out_mse(self) -> float:
        return float(np.mean((self.residuals / self._room) ** 2))

    def dfbeta(self, rows: Ints) -> Floats:
        """DFBETA of a set of rows: the parameters minus those of the fit without them."""
        own = self.directions[:, rows]
        misses = np.linalg.lstsq(np.eye(len(rows)) - own.T @ own, self.residuals[rows])[0]
        pull: Floats = self.inverse_factor @ (own @ misses)
        return pull

    def ignoring(self, rows: Ints) -> Influence:
        """The influence measures with zero weight on these rows, which keep their indices."""
        weights = np.ones(self.n)
        weights[rows] = 0
        return self.reweighted(weights)

    def added_term_test(self, term: Floats) -> FTest:
        """The F test for adding one term with these values."""
        term = term * self.root_weights
        inside, length = self.directions @ term, float(term @ term)
        novel = length - float(inside @ inside)
        pull = float(term @ self.residuals)
        gain = pull / novel * pull if novel > 1e-9 * length else 0.0
        return FTest(gain, 1, max(self.sse - gain, 0), self.dof - 1)

    def lack_of_fit(self, variables: Floats) -> FTest | None:
        """The lack-of-fit F test against the pure error of replicates; None if there is none."""
        settings, count = _settings(variables)
        extra_dof, pure_dof = count - len(self.directions), self.n - count
        if extra_dof <= 0 or pure_dof <= 0:
            return None
        roots = self.root_weights
        totals = np.bincount(settings, roots * roots)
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
