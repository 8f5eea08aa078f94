"""Quantiles and tail areas, from scipy.special because scipy.stats is slow to import."""

import functools
import math

from scipy import special


@functools.lru_cache(maxsize=64)
def t_quantile(level: float, dof: float, sides: int = 2) -> float:
    return -float(special.stdtrit(dof, (1 - level) / sides)) if dof > 0 else math.nan


def t_p_value(t: float, dof: float) -> float:
    return 2 * float(special.stdtr(dof, -abs(t))) if dof > 0 else math.nan


def f_test(extra: float, extra_dof: int, error: float, error_dof: int) -> tuple[float, float]:
    """F and p for an extra sum of squares against an error sum of squares."""
    if extra_dof <= 0 or error_dof <= 0 or not (extra > 0 or error > 0):
        return math.nan, math.nan
    f = max(extra, 0) / extra_dof / (error / error_dof) if error else math.inf
    return f, float(special.fdtrc(extra_dof, error_dof, f))
