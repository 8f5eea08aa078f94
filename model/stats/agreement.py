"""Bland and Altman's analysis of the differences between two methods."""

from typing import NamedTuple, Self

from model.stats.inverse import Interval
from model.support.arrays import Floats

IDENTITY = (0.0, 1.0)
"""The intercept and slope of two methods that agree."""
SDS_TO_LIMIT = 1.96


class Agreement(NamedTuple):
    means: Floats
    differences: Floats
    """y − x."""
    bias: float
    limits: Interval
    """The limits of agreement, which hold about 95 % of normally distributed differences."""

    @classmethod
    def of(cls, x: Floats, y: Floats) -> Self:
        differences = y - x
        bias = float(differences.mean())
        margin = SDS_TO_LIMIT * float(differences.std(ddof=1))
        return cls(x / 2 + y / 2, differences, bias, (bias - margin, bias + margin))
