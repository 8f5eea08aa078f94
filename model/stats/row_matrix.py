"""The whole design matrix in memory, transposed and with y last, for iterative solvers."""

from dataclasses import replace

import numpy as np
from scipy.linalg import lapack

from model.stats.basis import Basis, Monomial, ObservationSource
from model.stats.factor import merge, sample_step, triangulate
from model.stats.passes import map_blocks
from model.support.arrays import Floats

_FEWEST_ROWS_FOR_PRODUCTS = 1024
_WORST_CONDITION = 100
_LEAST_UNEXPLAINED = 1e-3


def basis_for(terms: tuple[Monomial, ...], data: ObservationSource) -> Basis:
    """A basis with y centred on its median, so that an outlier costs the other rows no digits."""
    sample = data.part(slice(None, None, sample_step(len(data.y))))
    basis = Basis.suited_to(terms, sample)
    if not basis.layout.intercept:
        return basis
    median = np.sort(sample.y)[len(sample.y) // 2]
    return replace(basis, centres=np.append(basis.centres[:-1], median))


def matrix_of(basis: Basis, data: ObservationSource, weighted: bool = True) -> Floats:
    """The weighted, transposed design matrix and y of all the rows, filled a block at a time."""
    matrix = np.empty((len(basis) + 1, len(data.y)))

    def fill(rows: slice) -> None:
        part = data.part(rows)
        basis.matrix(part if weighted else part._replace(weights=None), matrix[:, rows])

    map_blocks(fill, len(data.y), 1 << 13)
    return matrix


def block_factor(transposed: Floats) -> Floats:
    """The QR triangle R of a transposed matrix, by the quicker Cholesky if well conditioned."""
    if transposed.shape[1] >= _FEWEST_ROWS_FOR_PRODUCTS:
        products = transposed @ transposed.T
        factor, failed = lapack.dpotrf(products)
        if not failed:
            scaled = factor / np.sqrt(products.diagonal())
            conditioned = lapack.dtrcon(scaled[:-1, :-1])[0] * _WORST_CONDITION > 1
            if conditioned and scaled[-1, -1] > _LEAST_UNEXPLAINED:
                return np.asarray(factor)
    return triangulate(transposed)


def factor_of(matrix: Floats, multipliers: Floats | None = None) -> Floats:
    """The R factor of a transposed matrix, with each observation first scaled by its multiplier."""

    def factor(block: slice) -> Floats:
        return block_factor(matrix[:, block] * (1.0 if multipliers is None else multipliers[block]))

    return merge(map_blocks(factor, matrix.shape[1]))


def residuals_of(matrix: Floats, beta: Floats) -> Floats:
    residuals: Floats = matrix[-1] - beta @ matrix[:-1]
    return residuals


def solution_of(factor: Floats) -> Floats:
    """The least-squares coefficients, from the R factor of a design matrix with y last."""
    return np.asarray(lapack.dtrtrs(factor[:-1, :-1], factor[:-1, -1])[0])
