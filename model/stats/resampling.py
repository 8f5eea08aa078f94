"""The permutation test and the bootstrap of a straight line's slope."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from model.support import progress
from model.support.arrays import Floats, Ints, Mask

BLOCK_VALUES = 2**15
"""How many values are drawn at a time: few enough to stay in the processor's cache."""


class Scheme(Enum):
    SHUFFLE = auto()
    BOOTSTRAP = auto()


class Resampling(NamedTuple):
    """How many resamples of each scheme have been asked for, and which scheme is displayed."""

    shuffles: int = 0
    bootstraps: int = 0
    shown: Scheme = Scheme.SHUFFLE
    seed: int = 0


class Resamples(NamedTuple):
    slopes: Floats
    """NaN for a resample whose x are all the same."""
    last_rows: Ints
    """The rows that gave the last resample its y and, in a bootstrap, its x."""


def _permutations(random: np.random.Generator, count: int, n: int) -> Ints:
    """Sorts random keys that carry the row in their low bits, which is quicker than swapping."""
    keys = random.bit_generator.random_raw((count, n)).view(np.int64)
    low_bits = (1 << n.bit_length()) - 1
    keys &= ~low_bits
    keys |= np.arange(n)
    keys.sort()
    keys &= low_bits
    return keys


def _slopes(x: Floats, y: Floats) -> Floats:
    """The slope for each row of `x` and `y`."""
    x = x - x[:, :1]  # Equal x then give exactly 0/0, and close ones lose no digits.
    sums, n = np.einsum("ij->i", x), x.shape[1]
    products = np.einsum("ij,ij->i", x, y) - sums * np.einsum("ij->i", y) / n
    slopes: Floats = products / (np.einsum("ij,ij->i", x, x) - sums * sums / n)
    return slopes


def _standardised(values: Floats) -> tuple[Floats, float]:
    deviations = values - values.mean()
    scale = float(np.abs(deviations).max()) or 1.0
    return deviations / scale, scale


def shuffled_sd(x: Floats, y: Floats) -> float:
    """The standard deviation of the slope over all permutations of y."""
    (x, x_scale), (y, y_scale) = _standardised(x), _standardised(y)
    return float(np.sqrt(y @ y / (x @ x) / (len(x) - 1))) * y_scale / x_scale


@np.errstate(invalid="ignore")
def resample(x: Floats, y: Floats, scheme: Scheme, count: int, seed: int) -> Resamples:
    """The slopes of `count` resamples. The rows drawn depend only on `seed`, the scheme and the
    number of rows, so a greater `count` extends the same sequence."""
    (x, x_scale), (y, y_scale), n = _standardised(x), _standardised(y), len(x)
    random, size = np.random.default_rng((seed, scheme.value)), max(BLOCK_VALUES // n, 1)
    slopes, rows, pulls = np.empty(count), np.arange(n)[None], x / (x @ x)
    for start in range(0, count, size):
        progress.checkpoint(start / count)
        block = slopes[start : start + size]
        if scheme is Scheme.SHUFFLE:
            rows = _permutations(random, len(block), n)
            block[:] = np.einsum("ij,j->i", y.take(rows), pulls)
        else:
            rows = random.integers(n, size=(len(block), n))
            block[:] = _slopes(x.take(rows), y.take(rows))
    return Resamples(slopes * (y_scale / x_scale), rows[-1])


def as_steep(slopes: Floats, observed: float, sd: float) -> Mask:
    """Which slopes are at least as far from 0 as `observed`. Rounding does not break a tie."""
    return np.abs(slopes) >= abs(observed) - 1e-9 * sd


def permutation_p(steep: int, count: int) -> float:
    """The p-value when `steep` of `count` shuffles are as steep as the data, which count as one."""
    return (steep + 1) / (count + 1)


def percentile_interval(slopes: Floats, level: float) -> tuple[float, float] | None:
    """The slopes' percentile interval, or None until there are enough to put one in each tail."""
    tail = (1 - level) / 2
    if len(slopes) * tail < 1 - 1e-9:
        return None
    low, high = np.quantile(slopes, (tail, 1 - tail)).tolist()
    return low, high
