"""Detect data-entry errors among stability results. Each function returns a mask of rows."""

from collections.abc import Sequence

import numpy as np

from model.support.arrays import Floats, Ints, Mask, Texts

_OFF_SCALE = 8
_ON_SCALE = 1.5
_FEWEST_REPEATED = 4


def unfilled(times: Floats, results: Floats, batches: Ints) -> Mask:
    """Mark the zeros that abruptly end a batch's record, as a formula over empty cells gives."""
    found = np.zeros(len(results), bool)
    for batch in np.unique(batches[results == 0]):
        own = batches == batch
        measured = np.flatnonzero(own & (results != 0))
        if len(measured) > 2:
            last = measured[times[measured].argmax()]
            if results[last] > 0.7 * results[measured].max() and (results[measured] > 0).all():
                found |= own & (times > times[last])
    return found


def on_scale(results: Floats, value: float) -> Mask:
    """Mark the results that are within a factor of 1.5 of `value`, which must not be 0."""
    ratios = results / value
    return (ratios < _ON_SCALE) & (ratios > 1 / _ON_SCALE)


def off_scale(results: Floats) -> Mask:
    """Mark results on the wrong scale, such as 0.989 or 989 when all the others are near 99."""
    middle = np.sort(results)[len(results) // 2] if len(results) > 3 else 0.0
    if middle <= 0:
        return np.zeros(len(results), bool)
    ratios = results / middle
    far: Mask = (ratios > _OFF_SCALE) | (ratios < 1 / _OFF_SCALE)
    return far & (far | on_scale(results, middle)).all()


def pasted_twice(columns: Sequence[Texts], results: Floats) -> Mask:
    """Mark runs of rows, with varying results, that repeat an earlier run in every cell."""
    first: dict[tuple[str, ...], int] = {}
    rows = zip(*(column.tolist() for column in columns), strict=True)
    earlier = np.array([first.setdefault(row, place) for place, row in enumerate(rows)], np.intp)
    lags = np.arange(len(earlier)) - earlier
    found = np.zeros(len(earlier), bool)
    if lags.any():
        for run in np.split(np.arange(len(lags)), np.flatnonzero(np.diff(lags)) + 1):
            if lags[run[0]] and len(np.unique(results[run])) >= _FEWEST_REPEATED:
                found[run] = True
    return found
