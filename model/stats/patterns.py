"""Finds what best explains the residuals: outliers, curvature, unequal variance, or nothing.

Each of these trips the tests for the others, so they compete on one scale of evidence. A constant
named ALARM is a test's false-alarm rate.
"""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from model.stats.factor import blocks
from model.stats.influence import Influence
from model.stats.outliers import find_outliers, rounding_variance
from model.support.arrays import Floats, Ints

OUTLIER_ALARM = 0.01
"""The significance level of the test for outliers."""
CURVE_ALARM = 0.008
"""The significance level of the tests for curvature, which is divided among the terms tried."""
SPREAD_ODDS = 18
"""The likelihood ratio that unequal variance must reach against constant variance."""
SPREAD_RATIOS = 3, 10, 30, 100, 300, 1000
"""The ratios of the largest to the smallest standard deviation in the variance models tried."""
LEAST_PARTIAL_R2 = 0.01
"""The partial R² that curvature must reach to be reported, however significant it is."""
_NO_ROWS = np.empty(0, np.intp)


class Pattern(NamedTuple):
    evidence: float = 0.0
    """By how much −ln p exceeds the threshold for reporting the pattern."""
    outliers: Ints = _NO_ROWS
    curved: bool = False
    spread: int = 0
    """1 if the scatter grows with the size of the fitted value, −1 if it shrinks."""


class _Spread(NamedTuple):
    """A variance model whose standard deviation grows with the fitted value's size, or with its
    reciprocal."""

    ratio: float
    way: int

    def weights(self, places: Floats) -> Floats:
        """The rows' weights, where `places` run from 0 at the smallest fitted value to 1 at the
        largest."""
        variances = (1 + (self.ratio - 1) * places) ** 2
        return 1 / variances if self.way > 0 else variances / self.ratio**2


def _log_odds(influence: Influence, weights: Floats) -> float:
    """The restricted log-likelihood ratio of these further weights against none."""
    size = len(influence.directions)
    products = np.zeros((size + 1, size + 1))
    for rows in blocks(influence.n):
        part = np.vstack((influence.directions[:, rows], influence.residuals[rows]))
        products += (part * weights[rows]) @ part.T
    factor, failed = lapack.dpotrf(products)
    if failed:
        return -math.inf
    logs = np.log(factor.diagonal())
    misfit = influence.dof * (logs[-1] - np.log(influence.sse) / 2)
    return float(np.log(weights).sum() / 2 - logs[:-1].sum() - misfit)


def _likeliest_spread(influence: Influence, places: Floats) -> _Spread | None:
    """The variance model of greatest likelihood; None if constant variance is likelier."""
    best, best_odds = None, 0.0
    for way in 1, -1:
        for ratio in SPREAD_RATIOS:
            odds = _log_odds(influence, _Spread(ratio, way).weights(places))
            if not odds > best_odds:
                break
            best, best_odds = _Spread(ratio, way), odds
    return best


def _curve(influence: Influence, curvature_terms: Sequence[Floats], resolution: float) -> Pattern:
    # A few rounded readings can lie on a curve by luck, so no error counts as less than rounding's.
    least_error = (influence.dof - 1) * rounding_variance(influence, resolution)
    tests = (
        test._replace(error_ss=max(test.error_ss, least_error))
        for test in map(influence.added_term_test, curvature_terms)
    )
    best = max(tests, key=lambda test: test.share, default=None)
    if best is None or best.share <= LEAST_PARTIAL_R2:
        return Pattern()
    return Pattern(best.minus_log_p - math.log(len(curvature_terms) / CURVE_ALARM), curved=True)


def _strongest(patterns: Iterable[Pattern]) -> Pattern:
    return max([Pattern(), *patterns], key=lambda pattern: pattern.evidence)


def _misfit(
    influence: Influence, curvature_terms: Sequence[Floats], alarm: float, step: float
) -> Pattern:
    """The better explanation of outliers and curvature; both if the curvature rests on the outliers
    alone."""
    (rows, evidence), curve = (
        find_outliers(influence, alarm, step),
        _curve(influence, curvature_terms, step),
    )
    if (
        0 < evidence < curve.evidence
        and _curve(influence.ignoring(rows), curvature_terms, step).evidence <= 0
    ):
        return curve._replace(outliers=rows)
    return _strongest([Pattern(evidence, rows), curve])


@np.errstate(all="ignore")
def find_pattern(
    influence: Influence, fitted: Floats, curvature_terms: Sequence[Floats], resolution: float = 0
) -> Pattern:
    """The pattern that best explains the residuals. y is rounded to `resolution`."""
    if influence.dof < 2 or not influence.sse:
        return Pattern()
    even = _misfit(influence, curvature_terms, OUTLIER_ALARM, resolution)
    sizes = fitted if fitted.max() >= -fitted.min() else -fitted
    if not np.ptp(sizes):
        return even
    places = (sizes - sizes.min()) / np.ptp(sizes)

    @functools.cache
    def given(spread: _Spread) -> Pattern:
        weights = spread.weights(places)
        odds = _log_odds(influence, weights) - math.log(SPREAD_ODDS)
        # The weights are only roughly right, so an outlier needs stronger evidence.
        rest = _misfit(
            influence.reweighted(weights), curvature_terms, OUTLIER_ALARM / 10, resolution
        )
        way = 0 if rest.curved else spread.way  # Scatter is judged once the curve is right.
        return rest._replace(evidence=odds + rest.evidence, spread=way)

    # Outliers can fake a change of scatter, hide one, or make the wrong ratio look likeliest.
    views = [influence, influence.ignoring(even.outliers)] if len(even.outliers) else [influence]
    spreads = [spread for view in views if (spread := _likeliest_spread(view, places))]
    best = _strongest([even, *map(given, spreads)])
    if best.spread and len(best.outliers):
        best = _strongest([best, *(given(_Spread(ratio, best.spread)) for ratio in SPREAD_RATIOS)])
    return best
