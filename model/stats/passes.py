"""Maps a function over a table's blocks of rows, on two cores if the table is large."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import copy_context
from typing import TypeVar

from model.stats.factor import BLOCK_ROWS, blocks, one_blas_thread
from model.support.progress import checkpoint

T = TypeVar("T")

_FEWEST_SHARED_BLOCKS = 16


def map_blocks(work: Callable[[slice], T], count: int, size: int = BLOCK_ROWS) -> list[T]:
    """The results of `work` on each block, in row order so that none depends on the number of
    cores. `work` may run on another thread, and must not call `checkpoint`."""
    if count <= BLOCK_ROWS:
        return [work(block) for block in blocks(count, size)]
    with one_blas_thread():
        if count < _FEWEST_SHARED_BLOCKS * size or os.cpu_count() == 1:
            return [work(block) for block in blocks(count, size)]
        return _shared(work, count, size)


def _shared(work: Callable[[slice], T], count: int, size: int) -> list[T]:
    """Shares the blocks with one more thread.

    More would gain little, since Python runs between numpy calls.
    """
    starts = range(0, count, size)
    waiting, results = deque(starts), dict[int, T]()

    def take_blocks(report: Callable[[float], None]) -> None:
        try:
            while (start := _next(waiting)) is not None:
                report(start / count)
                results[start] = work(slice(start, min(start + size, count)))
        finally:
            waiting.clear()  # After an error or Cancel, the other thread stops too.

    checkpoint(0)
    with ThreadPoolExecutor(1) as pool:
        # The context carries `np.errstate`.
        helper = pool.submit(copy_context().run, take_blocks, lambda _done: None)
        take_blocks(checkpoint)
        helper.result()
    return [results[start] for start in starts]


def _next(waiting: deque[int]) -> int | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None
