"""R factors, the triangles of QR decompositions, of blocks of rows.

Factors merge by another QR, so nothing is subtracted and rounding errors do not build up.
"""

import functools
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any

import numpy as np
from scipy.linalg import lapack

from model.support.arrays import Floats, Mask
from model.support.progress import checkpoint

BLOCK_ROWS = 4096
"""The rows in a block: few enough for the processor's cache, and to refactor on every edit."""
SQUARABLE = 1e-145, 1e145
"""The sizes whose squares stay well inside the range of a float."""
_UNTHREADED_CELLS = 8192
_LIMITING = threading.Lock()


@functools.cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def one_blas_thread() -> ExitStack:
    """Limits BLAS to one thread, from now to the end of a `with`; on one block, threads double the
    time. The limit is process-wide, so only the first thread to ask sets and restores it."""
    undo = ExitStack()
    if _LIMITING.acquire(blocking=False):
        undo.callback(_LIMITING.release)
        undo.enter_context(_thread_pools().limit(limits=1, user_api="blas"))
    return undo


def blocks(count: int, size: int = BLOCK_ROWS) -> Iterator[slice]:
    """Slices that cover `count` rows. Each step reports progress, and may raise `Cancelled`."""
    for start in range(0, count, size):
        checkpoint(start / count)
        yield slice(start, min(start + size, count))


def sample_step(count: int) -> int:
    """The stride of the sample from which a basis is chosen; odd, to miss regular patterns."""
    return (count // 1024) | 1


def row_norms(matrix: Floats) -> Floats:
    if matrix.size > _UNTHREADED_CELLS:  # hypot cannot overflow, but is many times as slow.
        norms = np.sqrt(np.einsum("ij,ij->i", matrix, matrix))
        if SQUARABLE[0] < norms.min() and norms.max() < SQUARABLE[1]:
            return np.asarray(norms)
    return np.asarray(np.hypot.reduce(matrix, axis=1, initial=0))


@functools.cache
def _upper(size: int) -> Mask:
    return ~np.tri(size, k=-1, dtype=bool)


def triangulate(transposed: Floats) -> Floats:
    """The square R factor of a matrix, given transposed. The argument is overwritten."""
    size, count = transposed.shape
    if count < size:
        transposed = np.concatenate((transposed, np.zeros((size, size - count))), axis=1)
    if transposed.size <= _UNTHREADED_CELLS:
        reflected = lapack.dgeqrf(transposed.T, overwrite_a=True)[0]
    else:
        with one_blas_thread():
            reflected = lapack.dgeqrf(transposed.T, 32 * size, overwrite_a=True)[0]
    return np.where(_upper(size), reflected[:size], 0.0)


def merge(factors: Sequence[Floats]) -> Floats:
    """The R factor of all the rows behind these R factors."""
    while len(factors) > 1:
        group = max(BLOCK_ROWS // len(factors[0]), 2)
        factors = [
            triangulate(np.concatenate([part.T for part in factors[start : start + group]], axis=1))
            for start in range(0, len(factors), group)
        ]
    return factors[0]
