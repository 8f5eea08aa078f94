"""Exact least absolute error regression, by the simplex method.

An optimal fit is a vertex: it passes through as many rows as it has coefficients. Ties are broken
by perturbing y with a vanishing multiple of fixed random numbers, the jitter, so that the search
cannot cycle. Matrices are the transpose of [Z y jitter], for the scaled design matrix Z.
"""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from model.stats.basis import Monomial, ObservationSource
from model.stats.estimate import MEstimate, Names, coefficients_of, names_or_default
from model.stats.factor import BLOCK_ROWS, one_blas_thread
from model.stats.interior import least_residuals
from model.stats.least_squares import Fit, solve
from model.stats.rank import EPSILON, require_rows
from model.stats.row_matrix import basis_for, factor_of, matrix_of, residuals_of
from model.support.arrays import Floats, Ints
from model.support.progress import checkpoint

_SAMPLE_STEP = 11
_WIDE = 16
"""With this many coefficients, an interior-point start is quicker than many simplex steps."""
_STEPS_BEFORE_LEAP = 5
_LEVEL = 1e-10
"""A directional derivative of the loss up to this counts as zero."""


@dataclass(frozen=True, eq=False, kw_only=True)
class AbsoluteFit(MEstimate):
    """A least absolute error fit, without standard errors. The optimum need not be unique."""

    through: Ints
    """The rows that the fit passes through, one for each coefficient."""
    mean_error: float
    """The mean of √w·|e|, in the units of y."""
    curvature: float
    """Twice the density of the residuals at 0, in the basis."""

    def _curvature(self, fitted: float, root: float) -> float:
        return self.curvature

    def _score(self, y: float, fitted: float, give: float, root: float) -> float:
        return min(max((y - fitted) / max(give, 1e-12), -1.0), 1.0)


class _Vertex:
    def __init__(self, matrix: Floats, through: Ints, tolerance: float = 8 * EPSILON) -> None:
        functions, corner = matrix[:-2], matrix[:, through]
        self.inverse = np.linalg.inv(corner[:-2])
        solutions = corner[-2:] @ self.inverse
        solutions += (corner[-2:] - solutions @ corner[:-2]) @ self.inverse
        self.beta: Floats = solutions[0]
        both = matrix[-2:] - solutions @ functions
        both[:, through] = 0
        self.residuals, self.jitter = both
        doubt = (np.abs(self.beta) @ np.abs(corner[:-2])) @ np.abs(self.inverse)
        self.residuals[np.abs(self.residuals) <= tolerance * doubt @ np.abs(functions)] = 0
        self.signs = np.sign(np.where(self.residuals, self.residuals, self.jitter))


def _leap(matrix: Floats, vertex: _Vertex) -> Ints:
    """The rows of an optimal or nearly optimal vertex, found by the interior-point method."""
    functions, sizes = matrix[:-2], np.abs(vertex.residuals[vertex.residuals != 0])
    # Only the sign of an outlier's residual matters, and its size would swamp the others.
    residuals = (vertex.residuals / (np.median(sizes) if len(sizes) else 1)).clip(-1e3, 1e3)
    whitened = lapack.dtrtri(factor_of(functions))[0].T @ functions
    misses = np.abs(least_residuals(whitened, residuals + 1e-6 * vertex.jitter))
    # Pivoting picks linearly independent rows with the smallest residuals.
    rows = np.arange(len(misses))
    for place, pivot in enumerate(lapack.dgetrf((whitened / (misses + 1e-10)).T)[1]):
        rows[[place, pivot]] = rows[[pivot, place]]
    return rows[: len(functions)]


def _descend(matrix: Floats, through: Ints) -> Ints:
    """The rows of an optimal vertex. Each simplex step releases the row with the steepest descent,
    and moves as far as the loss falls."""
    functions, through, tolerance = matrix[:-2], through.copy(), 8 * EPSILON
    seen: set[frozenset[int]] = set()
    steps = itertools.count()
    while True:
        checkpoint(0)
        # A vertex seen before means that rounding has blurred a tie.
        if (key := frozenset(through.tolist())) in seen:
            seen, tolerance = set(), tolerance * 16
        seen.add(key)
        vertex = _Vertex(matrix, through, tolerance)
        pulls = vertex.inverse @ (functions @ vertex.signs)
        freed = int(np.abs(pulls).argmax())
        excess = abs(pulls[freed]) - 1
        if excess <= _LEVEL or tolerance > 1:
            return through
        if next(steps) == _STEPS_BEFORE_LEAP and len(through) >= _WIDE:
            through, seen = _leap(matrix, vertex), set()
            continue
        rates = (vertex.inverse[freed] * np.sign(pulls[freed])) @ functions
        ahead = np.flatnonzero(rates * vertex.signs > 0)
        rates = rates[ahead]
        order = np.lexsort((vertex.jitter[ahead] / rates, vertex.residuals[ahead] / rates))
        resistance = 2 * np.abs(rates[order]).cumsum()
        through[freed] = ahead[order[resistance.searchsorted(excess - _LEVEL / 2)]]


def _best_vertex(matrix: Floats, through: Ints, whitening: Floats) -> Ints:
    """The rows of an optimal vertex.

    On a large table, the fit of a sample predicts the sign of most residuals, so the rows above and
    those below can each be summed into one (Portnoy and Koenker). The descent on all rows then has
    little or nothing left to do.
    """
    count, size = matrix.shape[1], len(through)
    if count > BLOCK_ROWS + 4 * size:
        rows = np.union1d(np.arange(0, count, _SAMPLE_STEP), through)
        through = rows[_best_vertex(matrix.take(rows, 1), rows.searchsorted(through), whitening)]
        vertex, reach = _Vertex(matrix, through), whitening.T @ matrix[:-2]
        distances = np.abs(vertex.residuals) + EPSILON * np.abs(vertex.jitter)
        distances /= np.sqrt(np.einsum("ij,ij->j", reach, reach))
        near = int(3 * math.sqrt(_SAMPLE_STEP * size * count))
        while near < count / 2:
            rows = np.union1d(np.argpartition(distances, near)[:near], through)
            signs = vertex.signs.copy()
            signs[rows] = 0
            reduced = np.column_stack(
                (matrix.take(rows, 1), matrix @ (signs > 0), matrix @ (signs < 0))
            )
            found = _descend(np.ascontiguousarray(reduced), rows.searchsorted(through))
            if found.max() < len(rows):
                through = rows[found]
                break
            near *= 2
    return _descend(matrix, through)


def _first_vertex(matrix: Floats, plain: Fit) -> Ints:
    """A starting vertex: rows that lie near the least-squares fit and far from each other."""
    misses = np.abs(residuals_of(matrix, plain.beta))
    spread = plain.inverse_factor.T @ matrix[:-1] / (misses + (misses.mean() / 10 or 1))
    pivots = lapack.dgeqp3(spread)[1]
    return np.asarray(pivots[: len(spread)] - 1, np.intp)


@np.errstate(all="ignore")
def least_absolute(
    terms: tuple[Monomial, ...], data: ObservationSource, names: Names | None = None
) -> AbsoluteFit:
    """Minimises Σ√w·|e|, where the row weights w are inverse variances."""
    count = len(data.y)
    require_rows(count, len(terms))
    basis = basis_for(terms, data)
    with one_blas_thread():
        matrix = np.vstack((matrix_of(basis, data), np.random.default_rng(0).random(count)))
        plain = solve(basis, factor_of(matrix[:-1]), count, names_or_default(names, terms))
        start = _first_vertex(matrix[:-1], plain)
        through = np.sort(_best_vertex(matrix, start, plain.inverse_factor))
        vertex = _Vertex(matrix, through)
    sizes = np.abs(vertex.residuals)
    # A fifth of the residuals lie within ± this width.
    curvature = 0.2 / max(float(np.partition(sizes, count // 5)[count // 5]), EPSILON)
    return AbsoluteFit(
        basis=basis,
        n=count,
        beta=vertex.beta,
        coefficients=coefficients_of(basis, vertex.beta),
        dof=count - len(terms),
        inverse_hessian_root=plain.inverse_factor / math.sqrt(curvature),
        through=through,
        mean_error=float(sizes.mean()) * plain.y_scale,
        curvature=curvature,
    )
