"""Predictions, inverse predictions and summaries for the results of `model.fit`."""

from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.predictions import band_of_rows
from model.api.summary import Summary
from model.document.questions import Question
from model.document.weights import weight_of_error
from model.presentation import groups
from model.presentation.equation import conventions, equation
from model.presentation.listing import Listing
from model.presentation.overview import inference_listings, main_listings
from model.refusal import Refusal
from model.stats.inverse import Interval
from model.support.arrays import Floats
from model.support.i18n import _


class Inverse(NamedTuple):
    solutions: list[float]
    """Every x at which the fit gives y: those within the data first, then ascending."""
    intervals: list[Interval] | None
    """The confidence set of x, with ±inf for an open end; None if the uncertainty is unknown."""
    standard_errors: list[float]
    extrapolated: list[bool]


class Predicted(NamedTuple):
    """ŷ and its intervals, as a row of (low, high) for each ŷ; NaN where an interval is unknown."""

    y: Floats
    confidence: Floats
    prediction: Floats


def _new_weight(analysis: Analysis, weight: float | None, sigma: float | None) -> float | None:
    spec = analysis.document.spec
    if (weight is not None and spec.weights is None) or (sigma is not None and spec.sigma is None):
        raise Refusal(_("Give weight only if the fit had weights, and sigma if it had sigma."))
    if weight is not None and not weight > 0:
        raise Refusal(_("Every weight must be above zero."))
    return weight if sigma is None else weight_of_error(sigma)


@np.errstate(all="ignore")
def inverse(
    analysis: Analysis, y: Floats, mean_response: bool, weight: float | None, sigma: float | None
) -> Inverse:
    if y.ndim > 1 or not (y.size and np.isfinite(y).all()):
        raise Refusal(_("y is a number, or a list of repeat readings of one sample."))
    weight = _new_weight(analysis, weight, sigma)
    if analysis.document.spec.needs_sample_weight and weight is None and not mean_response:
        raise Refusal(_("The rows have weights or errors, so give the sample’s weight or sigma."))
    readings = analysis.kind.checked_readings(tuple(y.reshape(-1).tolist()))
    found, intervals = analysis.profile.answer(Question(readings, mean_response, weight))
    return Inverse(
        [each.x for each in found],
        None if intervals is None else list(intervals),
        [each.se for each in found],
        [each.extrapolated for each in found],
    )


@np.errstate(all="ignore")
def predicted(
    analysis: Analysis, columns: Floats, weight: float | None, sigma: float | None
) -> Predicted:
    weights, count = None, len(columns)
    weight = _new_weight(analysis, weight, sigma)
    if analysis.document.spec.needs_sample_weight:
        weights = np.full(count, weight or np.nan)
    y, *ends = band_of_rows(analysis, dict(enumerate(columns.T)), count, weights)
    return Predicted(y, np.column_stack(ends[:2]), np.column_stack(ends[2:]))


def _listings(analysis: Analysis) -> list[Listing]:
    return [*main_listings(analysis), *inference_listings(analysis, None)]


@np.errstate(all="ignore")
def summary(analysis: Analysis) -> Summary:
    if analysis.is_grouped:
        each, problems = groups.for_each_group(analysis.each_group, _listings)
        listings = groups.all_listings(analysis, each, problems)
    else:
        listings = _listings(analysis)
    return Summary.of([equation(analysis), *conventions(analysis)], listings)
