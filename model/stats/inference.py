"""Tests and intervals of a least-squares fit that need only its QR triangle, and not its rows."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from model.stats.distributions import f_test, known_variance_test, t_p_value, t_quantile
from model.stats.factor import row_norms
from model.stats.least_squares import Fit
from model.support.arrays import Floats


class CoefficientTests(NamedTuple):
    t: Floats
    p: Floats
    low: Floats
    high: Floats


class Anova(NamedTuple):
    model_ss: float
    model_dof: int
    error_ss: float
    error_dof: int
    f: float
    p: float


@np.errstate(all="ignore")
def coefficient_tests(
    coefficients: Floats, errors: Floats, dof: float, level: float, null: ArrayLike = 0.0
) -> CoefficientTests:
    """Tests of whether the coefficients differ from `null`, and their intervals."""
    t, margin = (coefficients - np.asarray(null)) / errors, t_quantile(level, dof) * errors
    p = np.array([t_p_value(value, dof) for value in t])
    return CoefficientTests(t, p, coefficients - margin, coefficients + margin)


def anova(fit: Fit, known_errors: bool = False) -> Anova:
    explained = math.hypot(*fit.factor[fit.intercept : -1, -1]) if fit.total_norm else 0.0
    dof, root = len(fit.beta) - fit.intercept, explained * fit.y_scale
    test = f_test(explained**2, dof, fit.residual_norm**2, fit.dof)
    test = known_variance_test(root * root, dof) if known_errors else test
    return Anova(root * root, dof, fit.sse, fit.dof, *test)


def adjusted_r2(fit: Fit) -> float:
    return 1 - (1 - fit.r2) * (fit.n - fit.intercept) / fit.dof if fit.dof else math.nan


def variance_inflation(fit: Fit) -> Floats:
    """The variance inflation factor of each coefficient; NaN for the intercept."""
    raw = fit.basis.raw_factor(fit.factor)[fit.intercept :, :-1] * (fit.basis.units / fit.y_scale)
    inflation = (row_norms(raw.T) * fit.sensitivity_norms) ** 2
    inflation[: fit.intercept] = np.nan
    return inflation
