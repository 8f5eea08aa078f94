"""Detects complete or quasi-complete separation of two classes, from the rows and not from a fit.

Matrices here are the transposed design matrix, with a last row of y, which is 0 or 1.
"""

import numpy as np

from model.stats.basis import Basis
from model.stats.estimate import Names
from model.stats.least_distance import shortest
from model.stats.least_squares import solve
from model.stats.rank import EPSILON, Undetermined
from model.stats.row_matrix import factor_of
from model.support.arrays import Floats

_INTERCEPT_FREEDOM = 100.0
_NEAR_BOUNDARY = 1e-3


def _signed(matrix: Floats) -> Floats:
    signed: Floats = matrix[:-1] * (2 * matrix[-1] - 1)
    return signed


def _rounding(basis: Basis, signed: Floats) -> Floats:
    """The rounding error of each basis function, within which a row lies on a boundary."""
    sizes: Floats = np.maximum(signed.max(1), -signed.min(1))
    if len(basis.offsets) > 2:  # With one variable, rows on a boundary are equal, and round alike.
        sizes += basis.layout.degrees @ np.abs(basis.offsets[:-1])
    return 16 * EPSILON * sizes


def _roots_needed(x: Floats, y: Floats) -> int:
    """How many roots a separating polynomial needs: one at each x with both classes, and at each
    change."""
    ones, zeros = np.unique(x[y == 1]), np.unique(x[y == 0])
    shared = np.intersect1d(ones, zeros, assume_unique=True)
    others = np.setxor1d(ones, zeros, assume_unique=True)
    sides = (np.isin(others, ones) + shared.searchsorted(others)) % 2
    return len(shared) + int(np.count_nonzero(np.diff(sides)))


def classes_overlap(basis: Basis, matrix: Floats, names: Names) -> bool:
    """Whether every boundary has some row strictly on its wrong side, so that a finite fit exists.

    With orthonormal functions, the projection of the rows' sum on the cone of separating boundaries
    is 0 if there are none and at least 1 long otherwise, so no fine threshold is needed.
    """
    whitening = solve(basis, factor_of(matrix), matrix.shape[1], names).inverse_factor
    if np.array_equal(basis.layout.degrees, np.arange(len(basis))[:, None]):
        # Counting roots is free of rounding error.
        return _roots_needed(matrix[1], matrix[-1]) >= len(basis)
    signed = _signed(matrix)
    normals = whitening.T @ signed
    total = normals.sum(1)
    length = float(np.linalg.norm(total))
    if length < 0.5:
        return True
    total /= length
    rounding = float(np.linalg.norm(_rounding(basis, signed) @ np.abs(whitening)))
    projection = total + shortest(normals, -(total @ normals) - rounding, rounding)
    if np.linalg.norm(projection) * length < 0.5:
        return True
    # Far rows can dwarf an overlap among near ones, as high powers do, so look at those alone.
    margins = projection @ normals
    near = margins < _NEAR_BOUNDARY * np.abs(margins).max()
    if near.all() or not near.any():
        return False
    try:
        return classes_overlap(basis, matrix.compress(near, axis=1), names)
    except Undetermined:
        return False


def widest_boundary(basis: Basis, matrix: Floats) -> Floats | None:
    """The maximum-margin boundary, scaled to ±1 at the nearest rows; None if the classes touch."""
    signed = _signed(matrix)
    scales = np.sqrt(signed.shape[1]) / np.linalg.norm(signed, axis=1)
    if basis.layout.intercept:
        scales[0] *= _INTERCEPT_FREEDOM
    beta: Floats = scales * shortest(signed * scales[:, None], np.ones(signed.shape[1]), 0.01)
    doubt = _rounding(basis, signed) @ np.abs(beta)
    return beta if (beta @ signed).min() > 0.5 + doubt else None
