"""Huber's robust fit, with the scale re-estimated from the median absolute residual."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from model.refusal import Refusal
from model.stats.basis import Monomial, ObservationSource
from model.stats.estimate import MEstimate, Names, coefficients_of, names_or_default
from model.stats.factor import one_blas_thread
from model.stats.least_squares import Fit, solve
from model.stats.rank import EPSILON, Undetermined, require_rows
from model.stats.row_matrix import basis_for, factor_of, matrix_of, residuals_of, solution_of
from model.support.arrays import Floats, Ints
from model.support.i18n import _

TUNING = 1.345
"""Huber's cutoff, in standard deviations, for 95 % efficiency at the normal distribution."""
NORMAL_MEDIAN = 0.6745
"""The median of |z| for a standard normal z."""
_CUTOFF_PER_MEDIAN = TUNING / NORMAL_MEDIAN
_MOST_STEPS = 5000
_MOST_LEAPS = 8


@dataclass(frozen=True, eq=False, kw_only=True)
class HuberFit(MEstimate):
    scale: float
    """median|e| / 0.6745, in the units of y; 0 if most rows lie exactly on the fit."""
    row_weights: Floats
    """Each row's final robustness weight: 1 within the cutoff, and less beyond it."""
    share_within: float
    """The share of the rows whose residuals lie within the cutoff."""

    def _curvature(self, fitted: float, root: float) -> float:
        return self.share_within

    def _score(self, y: float, fitted: float, give: float, root: float) -> float:
        cutoff = TUNING * self.scale / self.y_scale
        return min(max((y - fitted) / (1 + give), -cutoff), cutoff)


class _Residuals:
    def __init__(self, matrix: Floats, beta: Floats, y_offset: float) -> None:
        self.beta, self.values = beta, residuals_of(matrix, beta)
        self.sizes = np.abs(self.values)
        count = len(self.sizes)
        ranks = [(count - 1) // 2, count // 2]
        self.middle: Ints = np.argpartition(self.sizes, ranks)[ranks]
        self.cutoff = _CUTOFF_PER_MEDIAN * float(self.sizes[self.middle].sum()) / 2
        typical = np.abs(matrix[:, self.middle]).max(1)
        computed = typical[-1] + np.abs(beta).sum() * typical[:-1].max()
        self.rounding = EPSILON * float(32 * computed + 2 * typical[0] * y_offset)
        self.within = self.sizes <= self.cutoff + 4 * self.rounding
        self.exact = self.cutoff <= self.rounding

    def weights(self) -> Floats:
        return np.where(self.within, 1.0, 0.0 if self.exact else self.cutoff / self.sizes)

    def outer_signs(self) -> Floats:
        return np.where(self.within, 0.0, np.sign(self.values))


def _leap(matrix: Floats, state: _Residuals, y_offset: float) -> _Residuals | None:
    """The fixed point of iterative reweighting, if it is near.

    While the same rows lie beyond the cutoff and the same ones give the median, that point solves
    linear equations. Solving them a few times replaces dozens of reweightings.
    """
    for _attempt in range(_MOST_LEAPS):
        signs, factor = state.outer_signs(), factor_of(matrix, state.within.astype(float))
        if not lapack.dtrcon(factor[:-1, :-1])[0] > 1e-10:
            return None
        inner = solution_of(factor)
        drift = lapack.dpotrs(factor[:-1, :-1], matrix[:-1] @ signs)[0]
        middle = matrix[:, state.middle] @ np.sign(state.values[state.middle])
        middle *= _CUTOFF_PER_MEDIAN / 2
        damping = 1 + float(drift @ middle[:-1])
        if damping <= 0:  # This fixed point is unstable under reweighting.
            return None
        cutoff = float(middle[-1] - inner @ middle[:-1]) / damping
        if cutoff < -state.rounding:
            return None
        small = max(1e-6 * state.cutoff, 1e3 * state.rounding)
        state = _Residuals(matrix, inner + cutoff * drift, y_offset)
        # Any exact fit of half the rows is a fixed point, but few of them are stable.
        if state.exact:
            near = _Residuals(matrix, inner + small * drift, y_offset)
            held = (near.sizes[signs == 0] < small).all() and near.cutoff < small
            return state if held and (near.values * signs >= 0).all() else None
        if abs(state.cutoff - cutoff) <= state.rounding and (state.outer_signs() == signs).all():
            return state
    return None


def _settle(matrix: Floats, plain: Fit) -> _Residuals:
    """The residuals at which iteratively reweighted least squares converges."""
    y_offset = abs(float(plain.basis.offsets[-1]))
    state = _Residuals(matrix, plain.beta, y_offset)
    for step in range(1, _MOST_STEPS):
        if state.exact:
            return state
        last = state
        beta = solution_of(factor_of(matrix, np.sqrt(state.weights())))
        state = _Residuals(matrix, beta, y_offset)
        change = plain.factor[:-1, :-1] @ (beta - last.beta) / plain.factor[0, 0]
        if math.hypot(*change) <= max(1e-13 * state.cutoff, state.rounding / 8):
            return state
        if step % 3 == 2 and (rest := _leap(matrix, state, y_offset)):
            return rest
    raise Refusal(_("The fit did not settle. Choose a simpler model."))


def _spread(state: _Residuals, size: int) -> float:
    """What stands for s in s²(XᵀX)⁻¹, with Huber's correction for small samples."""
    count, share = len(state.values), float(state.within.mean())
    pulls = np.minimum(state.sizes, 0.0 if state.exact else state.cutoff)
    correction = 1 + size * (1 - share) / (share * (count - 1))
    return math.sqrt(float(pulls @ pulls) / (count - size)) * correction / share


@np.errstate(all="ignore")
def huber(
    terms: tuple[Monomial, ...], data: ObservationSource, names: Names | None = None
) -> HuberFit:
    """Fits Huber's M-estimate. Row weights w are inverse variances, so the cutoff applies to
    √w·e."""
    count, size = len(data.y), len(terms)
    require_rows(count, size)
    basis = basis_for(terms, data)
    with one_blas_thread():
        matrix = matrix_of(basis, data)
        plain = solve(basis, factor_of(matrix), count, names_or_default(names, terms))
        state = _settle(matrix, plain)
    within = int(state.within.sum())
    if state.exact and within < size:
        message = _("There are too few rows for a robust fit of {size} coefficients. Add rows.")
        raise Undetermined(message.format(size=size))
    # An exact fit of only as many rows as coefficients is no sign that the errors are small.
    has_errors = within > size or not state.exact
    root = plain.inverse_factor * _spread(state, size) if has_errors and count > size else None
    return HuberFit(
        basis=basis,
        n=count,
        beta=state.beta,
        coefficients=coefficients_of(basis, state.beta),
        dof=count - size,
        covariance_root=root,
        inverse_hessian_root=plain.inverse_factor / math.sqrt(within / count),
        scale=0.0 if state.exact else state.cutoff / TUNING * plain.y_scale,
        row_weights=state.weights(),
        share_within=within / count,
    )
