"""The R factor of a design matrix Z, by Cholesky decomposition of the Gram matrix ZᵀZ.

That is quicker than QR, and is used only where it is as accurate.
"""

import functools
from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from model.stats.basis import Basis, Observations
from model.stats.passes import map_blocks
from model.support.arrays import Floats

_LEAST_EIGENVALUE = 1 / 64
"""The least eigenvalue allowed, for columns of unit length. Rounding error grows by its inverse,
and in QR by the root of that inverse, so the two methods differ by less than a digit."""
_BLOCK_CELLS = 2**16
"""A block of this size stays in the processor's cache."""


def _is_well_conditioned(gram: Floats) -> bool:
    """Whether the scaled Gram matrix G has no eigenvalue below ε, so that G − εI can be
    factored."""
    lowered = gram - np.diag(_LEAST_EIGENVALUE * gram.diagonal())
    in_range = gram.diagonal().min() > 1e-200 and np.isfinite(gram).all()
    return bool(in_range) and not lapack.dpotrf(lowered.T, overwrite_a=True)[1]


def gram_factor(basis: Basis, data: Observations, sample: Observations) -> Floats | None:
    """The R factor of `basis.matrix(data)`, or None if its columns are too nearly collinear.
    `sample` is a few rows of `data`, which can reveal the collinearity early."""
    size = len(basis) + 1
    # A wide table needs enough blocks to share between cores, each taller than its Gram matrix.
    rows = max(_BLOCK_CELLS // size, size, min(len(data.y) // 16, 8 * size))

    def summed(work: Callable[[Floats], Floats]) -> Floats:
        parts = map_blocks(lambda part: work(basis.matrix(data.part(part))), len(data.y), rows)
        return functools.reduce(np.add, parts)

    def products(matrix: Floats) -> Floats:
        return matrix @ matrix.T

    telling = len(sample.y) > 16 * size  # Then the sample can save a pass that would be wasted.
    if telling and not _is_well_conditioned(products(basis.matrix(sample)[:-1])):
        return None
    gram = summed(products)
    if _is_well_conditioned(gram):
        return np.asarray(lapack.dpotrf(gram.T)[0])
    if not _is_well_conditioned(gram[:-1, :-1]):
        return None
    # y is so well explained that its SSE would cancel away, so a pass measures the residuals.
    triangle = lapack.dpotrf(gram[:-1, :-1].T)[0]
    mix = np.append(-lapack.dpotrs(triangle, gram[:-1, -1])[0], 1)

    def residual_products(matrix: Floats) -> Floats:
        matrix[-1] = mix @ matrix
        return np.asarray(matrix @ matrix[-1])

    left = summed(residual_products)
    step = lapack.dtrtrs(triangle, left[:-1], trans=1)[0]
    factor = np.pad(triangle, (0, 1))
    factor[:-1, -1] = step - triangle @ mix[:-1]
    factor[-1, -1] = np.sqrt(np.maximum(left[-1] - step @ step, 0))
    return factor
