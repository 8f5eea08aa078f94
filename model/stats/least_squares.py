"""Linear least squares by QR decomposition, and everything that follows from the R factor alone.

Z is the design matrix in the centred, scaled basis, w the rows' weights, and R the QR triangle.
"""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace

import numpy as np
from scipy.linalg import lapack

from model.refusal import Refusal
from model.stats import compensated
from model.stats.basis import Basis, Monomial, Observations
from model.stats.factor import (
    BLOCK_ROWS,
    SQUARABLE,
    blocks,
    merge,
    one_blas_thread,
    row_norms,
    sample_step,
    triangulate,
)
from model.stats.gram import gram_factor
from model.stats.passes import map_blocks
from model.stats.rank import EPSILON, require_rows, require_unique_answer
from model.support.arrays import Floats
from model.support.i18n import _
from model.support.lazy import lazy

MOST_REFINEMENTS = 6
MOST_CONTRAST = 1e9
"""The greatest ratio of √w between rows, at which the lighter row keeps about six digits."""


@dataclass(frozen=True, eq=False)
class Fit:
    """A least-squares fit. Undefined figures, such as the errors of a saturated fit, are NaN."""

    basis: Basis
    n: int
    factor: Floats
    """R of √w·[Z y], in the basis."""
    inverse_factor: Floats
    """R⁻¹ of √w·Z."""
    beta: Floats
    """The coefficients in the centred, scaled basis."""
    coefficients: Floats
    """The terms' coefficients, in the units of the data, the intercept first."""
    residual_norm: float
    """√SSE in units of y's scale; exactly 0 if the fit is exact to the precision of y."""
    total_norm: float
    """The root of the total sum of squares, in units of y's scale."""
    refined: bool = False
    """Whether iterative refinement in extra precision has been tried, or is needless."""

    @property
    def intercept(self) -> bool:
        return self.basis.layout.intercept

    @property
    def dof(self) -> int:
        return self.n - len(self.beta)

    @property
    def y_scale(self) -> float:
        return float(self.basis.scales[-1])

    @property
    def sse(self) -> float:
        root = self.residual_norm * self.y_scale
        return root * root

    @property
    def mse(self) -> float:
        """SSE/n, not SSE/dof."""
        return self.sse / self.n

    @property
    def loss(self) -> float:
        return self.mse / 2

    @property
    def rmse(self) -> float:
        return self.residual_norm * self.y_scale / math.sqrt(self.n)

    @property
    def residual_sd(self) -> float:
        return self.residual_norm * self.y_scale / math.sqrt(self.dof) if self.dof else math.nan

    @property
    def r2(self) -> float:
        if not self.total_norm:
            return math.nan
        return max(1 - (self.residual_norm / self.total_norm) ** 2, 0.0)

    @property
    def correlation(self) -> float:
        """Pearson's r of y and the only term: the slope times √(Sxx/Syy). NaN for any other fit."""
        if not (self.intercept and len(self.coefficients) == 2 and self.total_norm):
            return math.nan
        spread = self.unscaled_errors[1] * self.total_norm * self.y_scale
        return float(np.clip(self.coefficients[1] / spread, -1, 1))

    @lazy
    def sensitivity(self) -> Floats:
        """S with s²·S·Sᵀ the covariance of the terms' coefficients, in scaled units."""
        return self.basis.expansion @ self.inverse_factor

    @lazy
    def sensitivity_norms(self) -> Floats:
        return row_norms(self.sensitivity)

    @lazy
    def standard_errors(self) -> Floats:
        return self.sensitivity_norms * self.basis.units * (self.residual_sd / self.y_scale)

    @property
    def unscaled_errors(self) -> Floats:
        """The standard errors if a row of weight 1 is known to have a deviation of 1."""
        return self.sensitivity_norms * self.basis.units / self.y_scale

    def mean_at(self, functions: Floats) -> Floats:
        """ŷ where the basis functions have these values."""
        mean: Floats = self.beta @ functions * self.y_scale + self.basis.centres[-1]
        return mean

    def residuals_at(self, functions: Floats, y: Floats) -> Floats:
        """y − ŷ, with the digits that rounding ŷ would lose if y is far from zero."""
        residuals: Floats = (y - self.basis.centres[-1]) - self.beta @ functions * self.y_scale
        return residuals

    def leverage_at(self, functions: Floats) -> Floats:
        """Var ŷ / s² where the basis functions have these values."""
        spread = self.inverse_factor.T @ functions
        leverage: Floats = (spread * spread).sum(0)
        return leverage

    def predict(self, variables: Floats) -> Floats:
        return self.mean_at(self.basis.evaluate(variables))

    def predict_by_leading_terms(self, variables: Floats) -> Floats:
        """Row k is ŷ from a fit of only the first k + 1 terms, if those are in rising powers."""
        orthonormal = self.inverse_factor.T @ self.basis.evaluate(variables)
        means: Floats = np.cumsum(self.factor[:-1, -1:] * orthonormal, axis=0) * self.y_scale
        return means + float(self.basis.centres[-1])

    @lazy
    def needs_refining(self) -> bool:
        """Whether rounding may have reached the 13th digit of a coefficient, by a first-order
        bound. On a large table, a tiny coefficient is exempt once it has ten digits and its
        rounding error is negligible beside its standard error."""
        if self.refined:
            return False
        norms, basis = row_norms(self.factor.T), self.basis
        pull = float(norms[-1]) + math.hypot(*(norms[:-1] * self.beta).tolist())
        covariance = self.sensitivity @ self.inverse_factor.T
        error = self.sensitivity_norms * pull + np.abs(basis.expansion) @ np.abs(self.beta)
        error += row_norms(covariance * norms[:-1]) * self.residual_norm
        error[0] += abs(basis.offsets[-1])
        error *= basis.units * (EPSILON / 2)
        size = np.abs(self.coefficients)
        doubtful = error > 1e-13 * size
        if self.n > BLOCK_ROWS:
            doubtful &= (error > 1e-10 * size) | (error > 1e-11 * self.standard_errors)
        return bool(doubtful.any()) or 0 < self.residual_norm < 1e-6 * pull


def _rounding(basis: Basis, factor: Floats) -> float:
    """The largest residual norm that rounding, of y and eight times in the solver, can explain."""
    raw = abs(float(basis.offsets[-1] * factor[0, 0]))
    return EPSILON * (raw / 2 + 8 * math.hypot(*factor[:, -1].tolist()))


def _if_above(norm: float, rounding: float) -> float:
    return norm if norm > rounding else 0.0


@np.errstate(all="ignore")
def solve(basis: Basis, factor: Floats, n: int, names: Callable[[], Sequence[str]]) -> Fit:
    """Solve from the R factor of `n` rows, or refuse, naming the term at fault."""
    size = len(basis)
    require_rows(n, size)
    if not np.isfinite(factor).all():
        raise out_of_range()
    triangle = factor[:size, :size].copy()
    diagonal = triangle.diagonal()
    if not diagonal.all():
        np.fill_diagonal(triangle, np.where(diagonal, diagonal, 1e-100))
    inverse = lapack.dtrtri(triangle)[0]
    if basis.least_weight is not None:
        _require_even_weights(factor, n, basis.least_weight)
    require_unique_answer(basis, triangle, inverse, names)
    projected = factor[:, -1].copy()
    varying = projected[basis.layout.intercept :]
    rounding = _rounding(basis, factor)
    total = _if_above(math.hypot(*varying.tolist()), rounding)
    if not total:
        varying[:] = 0
    beta = lapack.dtrtrs(triangle, projected[:size])[0]
    coefficients = basis.expansion @ beta
    coefficients[0] += basis.offsets[-1]
    coefficients = coefficients * basis.units + 0.0
    if not (np.isfinite(coefficients).all() and basis.units.all()):
        raise out_of_range()
    residual = _if_above(abs(float(projected[-1])), rounding)
    for norm in total, residual:
        if norm and not SQUARABLE[0] < norm * basis.scales[-1] < SQUARABLE[1]:
            raise out_of_range()
    return Fit(basis, n, factor, inverse, beta, coefficients, residual, total, refined=not total)


def _require_even_weights(factor: Floats, n: int, least_weight: float) -> None:
    """Refuses if a coefficient or the error depends on rows that are lost in the rounding of
    heavier ones."""
    heavy = math.hypot(*factor[0].tolist())
    weakest = float(np.abs(factor.diagonal()[:n]).min())
    if heavy > MOST_CONTRAST * max(weakest, math.sqrt(n * least_weight)):
        raise Refusal(
            _("The rows’ weights differ too widely for the lighter rows to count. Even them out.")
        )


def out_of_range() -> Refusal:
    return Refusal(_("The numbers are too large or too small for this model. Change their units."))


@np.errstate(all="ignore")
def refine(fit: Fit, data: Callable[[], Iterable[Observations]]) -> Fit:
    """The fit after iterative refinement, with residuals in twice the precision."""
    basis, zero = fit.basis, np.zeros(len(fit.beta))
    beta, coefficients = (fit.beta, zero), fit.coefficients
    conditioning = float(np.abs(fit.inverse_factor).max() * np.abs(fit.factor[:-1, :-1]).max())
    for _step in range(MOST_REFINEMENTS):
        gradient, squares = (zero, zero), 0.0
        mix = np.append(-beta[0], 1)[:, None], np.append(-beta[1], 0)[:, None]
        for block in data():
            high, low = basis.exact_matrix(block)
            pull = residuals = compensated.total(compensated.multiply((high, low), mix), axis=0)
            if block.weights is not None:
                pull = compensated.multiply(residuals, (block.weights, np.zeros(1)))
            squares += float(pull[0] @ residuals[0])
            products = compensated.multiply((high[:-1], low[:-1]), pull)
            gradient = compensated.add(gradient, compensated.total(products, axis=1))
        half_step = fit.inverse_factor.T @ gradient[0]
        beta = compensated.add(beta, (fit.inverse_factor @ half_step, zero))
        if not np.isfinite(beta).all():
            return replace(fit, refined=True)
        coefficients = basis.exact_coefficients(beta)
        # Each step leaves about conditioning × ε of the error that it corrects.
        left = fit.sensitivity_norms * basis.units * math.hypot(*half_step)
        converged = left * (16 * conditioning * EPSILON) <= 1e-15 * np.abs(coefficients)
        if converged[coefficients != 0].all():
            break
    residual = math.sqrt(max(squares - float(half_step @ half_step), 0)) if fit.dof else 0.0
    residual = _if_above(residual, _rounding(basis, fit.factor))
    settled = np.where(np.abs(beta[0]) < 1e-29, 0.0, beta[0])
    return replace(
        fit, beta=settled, coefficients=coefficients, residual_norm=residual, refined=True
    )


@np.errstate(all="ignore")
def least_squares(
    terms: tuple[Monomial, ...],
    data: Observations,
    names: Callable[[], Sequence[str]] | None = None,
    refined: bool = True,
) -> Fit:
    """Fits `terms` to finite arrays. `names` gives the terms' names, for a refusal.

    `refined=False` skips iterative refinement, which a fit that only predicts does not need.
    """
    count = len(data.y)
    require_rows(count, len(terms))

    def parts() -> Iterable[Observations]:
        return map(data.part, blocks(count)) if count > BLOCK_ROWS else (data,)

    sample = data.part(slice(0, count, sample_step(count)))
    basis = Basis.suited_to(terms, sample)
    with one_blas_thread() if count > BLOCK_ROWS else nullcontext():
        factor = gram_factor(basis, data, sample) if count > BLOCK_ROWS else None
        if factor is None:
            factors = map_blocks(lambda rows: triangulate(basis.matrix(data.part(rows))), count)
            factor = merge(factors)
        fit = solve(basis, factor, count, names or (lambda: [str(term) for term in terms]))
        return refine(fit, parts) if refined and fit.needs_refining else fit


@functools.lru_cache(maxsize=64)
def linear_terms(variables: int, intercept: bool = True) -> tuple[Monomial, ...]:
    slopes = tuple(((index, 1),) for index in range(variables))
    return ((), *slopes) if intercept else slopes
