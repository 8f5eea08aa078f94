"""Which stretch of an axis to show."""

import math

import numpy as np

from model.stats.inverse import Interval
from model.support.arrays import Floats


def extent(values: Floats) -> Interval:
    """The least and greatest value; 0 to 10 if there is none."""
    low, high = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if math.isfinite(low) and math.isfinite(high):
        return float(low), float(high)
    finite = values[np.isfinite(values)]
    return extent(finite) if len(finite) else (0.0, 10.0)


def padded(interval: Interval) -> Interval:
    low, high = interval
    margin = 0.1 * (high - low) or abs(low) / 2 or 1.0
    return low - margin, high + margin


def suits(shown: Interval, wanted: Interval) -> bool:
    """Whether an axis can keep the range `shown`: it covers `wanted`, and is under three times as
    wide as `wanted` with its padding."""
    low, high = padded(wanted)
    return shown[0] < wanted[0] <= wanted[1] < shown[1] and shown[1] - shown[0] < 3 * (high - low)
