"""Double-double arithmetic: a value is the unevaluated sum of two floats, high and low."""

import numpy as np

from model.support.arrays import Floats

Pair = tuple[Floats, Floats]
_SPLITTER = 2.0**27 + 1


def exact_sum(a: Floats, b: Floats) -> Pair:
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def _halves(a: Floats) -> Pair:
    spread = _SPLITTER * a
    high = spread - (spread - a)
    return high, a - high


def add(a: Pair, b: Pair) -> Pair:
    high, low = exact_sum(a[0], b[0])
    return exact_sum(high, low + a[1] + b[1])


def multiply(a: Pair, b: Pair) -> Pair:
    product = a[0] * b[0]
    (a1, a2), (b1, b2) = _halves(a[0]), _halves(b[0])
    lost = ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2
    return product, lost + (a[0] * b[1] + a[1] * b[0])


def total(a: Pair, axis: int) -> Pair:
    """A compensated sum. Rounded to a common grid, the high parts add up exactly in any order."""
    high, low = a
    grid = np.ldexp(4.0, np.frexp(np.abs(high).sum(axis, keepdims=True))[1])
    coarse = (high + grid) - grid
    rest = high - coarse
    grid *= 2.0**-36
    fine = (rest + grid) - grid
    summed, lost = exact_sum(coarse.sum(axis), fine.sum(axis))
    return exact_sum(summed, lost + ((rest - fine) + low).sum(axis))
