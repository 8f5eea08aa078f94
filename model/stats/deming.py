"""Deming regression, for errors in both x and y, with jackknife standard errors."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from model.refusal import Refusal
from model.stats.basis import Basis, Monomial, Observations
from model.stats.estimate import LinearEstimate, Names, coefficients_of, names_or_default
from model.stats.factor import one_blas_thread
from model.stats.least_squares import linear_terms, solve
from model.stats.rank import EPSILON, Undetermined, require_rows
from model.stats.row_matrix import basis_for, factor_of, matrix_of
from model.support.arrays import Floats
from model.support.i18n import _


@dataclass(frozen=True, eq=False)
class _Moments:
    """The moments of one set of points in the basis, or of several sets along the last axis."""

    count: int
    means: Floats
    """The means of x and of y."""
    sums: Floats
    """The centred sums of squares and products: Sxx, Sxy and Syy."""

    def changed(self, points: Floats, sign: int) -> _Moments:
        """The moments with each of these points in turn added (+1) or left out (−1)."""
        offsets, count = points - self.means, self.count + sign
        sums = self.sums + _products(offsets) * (sign * self.count / count)
        return _Moments(count, self.means + offsets * (sign / count), sums)

    def lines(self, basis: Basis, variance_ratio: float) -> Floats:
        """Deming intercepts and slopes; not finite where the best line is vertical or
        undetermined."""
        ratio = math.sqrt(variance_ratio) * basis.scales[0] / basis.scales[1]
        xx, xy, yy = self.sums
        xy = np.where(xy * xy > (8 * EPSILON) ** 2 * xx * yy, xy, 0.0)
        excess = yy / ratio - xx * ratio
        root = np.hypot(excess, 2 * xy)
        slopes = ratio * np.where(excess > 0, (excess + root) / (2 * xy), 2 * xy / (root - excess))
        return np.array([self.means[1] - slopes * self.means[0], slopes])


def _products(offsets: Floats) -> Floats:
    x, y = offsets
    return np.array([x * x, x * y, y * y])


def _line(moments: _Moments, basis: Basis, variance_ratio: float) -> Floats:
    beta = moments.lines(basis, variance_ratio)[:, 0]
    if not np.isfinite(beta).all():
        raise Undetermined(
            _("x and y do not vary together, so a Deming line has no slope. Use least squares.")
        )
    return beta


@dataclass(frozen=True, eq=False, kw_only=True)
class DemingFit(LinearEstimate):
    variance_ratio: float
    """The error variance of y divided by that of x."""
    moments: _Moments

    @np.errstate(all="ignore")
    def moved(self, before: Observations, after: Observations) -> Self:
        old, new = self.basis.matrix(before)[1:], self.basis.matrix(after)[1:]
        beta = _line(self.moments.changed(old, -1).changed(new, 1), self.basis, self.variance_ratio)
        return replace(self, beta=beta, coefficients=coefficients_of(self.basis, beta))


def _jackknife(
    points: Floats, moments: _Moments, basis: Basis, variance_ratio: float
) -> Floats | None:
    """A square root of the jackknife covariance; None if leaving out some row leaves no line."""
    count, others = moments.count, moments.changed(points, -1)
    lines = others.lines(basis, variance_ratio)
    if others.sums[0].min() <= 1e-13 * moments.sums[0, 0] or not np.isfinite(lines).all():
        return None
    return factor_of(lines - lines.mean(1, keepdims=True)).T * math.sqrt((count - 1) / count)


@np.errstate(all="ignore")
def deming(
    terms: tuple[Monomial, ...],
    data: Observations,
    names: Names | None = None,
    *,
    variance_ratio: float = 1.0,
) -> DemingFit:
    if terms != linear_terms(1):
        raise Refusal(_("A Deming fit is a plain straight line: one x, degree 1, with intercept."))
    if data.weights is not None:
        raise Refusal(_("A Deming fit takes no row weights. Turn the weights off."))
    if not 0 < variance_ratio < math.inf:
        raise Refusal(_("The ratio of the error variances must be a number above 0."))
    count = len(data.y)
    require_rows(count, len(terms))
    basis = basis_for(terms, data)
    with one_blas_thread():
        matrix = matrix_of(basis, data)
        # Refuses an x that does not vary.
        solve(basis, factor_of(matrix), count, names_or_default(names, terms))
        points = matrix[1:]
        means = points.mean(1, keepdims=True)
        moments = _Moments(count, means, _products(points - means).sum(1, keepdims=True))
        beta = _line(moments, basis, variance_ratio)
        root = _jackknife(points, moments, basis, variance_ratio) if count > 2 else None
    return DemingFit(
        basis=basis,
        n=count,
        beta=beta,
        coefficients=coefficients_of(basis, beta),
        dof=count - 2,
        covariance_root=root,
        variance_ratio=variance_ratio,
        moments=moments,
    )
