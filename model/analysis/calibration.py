"""The fit as a calibration curve: standards read back through it, and its detection limits."""

import math
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.document.rows import RowValues


class Standard(NamedTuple):
    row: int
    x: float
    y: float
    found: float
    recovery: float
    """found / x; NaN for a blank."""


class DetectionLimits(NamedTuple):
    detection: float
    quantitation: float
    weighted: bool
    """Then s is the deviation at the lowest standard."""


def back_calculate(analysis: Analysis, rows: RowValues, place: int) -> Standard:
    """Read a standard as if it were unknown; of several roots, the one nearest its x."""
    profile = analysis.profile
    point = {key: rows.values[key][place] for key in profile.held}
    curve = (profile.holding(point) if len(point) > 1 else profile).curve
    assert profile.column is not None
    x, y = float(point[profile.column]), rows.y[place : place + 1]
    found = min(curve.roots(y.item()).tolist(), key=lambda root: abs(root - x), default=math.nan)
    dated = analysis.table.column(profile.column).origin is not None
    recovery = found / x if x and not dated else math.nan
    return Standard(int(rows.ids[place]), x, profile.response.measured(y).item(), found, recovery)


def detection_limits(analysis: Analysis) -> DetectionLimits | None:
    """None unless the fit is a sloping straight line with an estimate of its scatter."""
    if not analysis.is_linear:
        return None
    fit, profile = analysis.least_squares, analysis.profile
    plain = len(fit.beta) - fit.intercept == 1 and not profile.response.transformed
    x = analysis.document.spec.xs[0].simple
    if not (plain and x and x.transform == "none" and profile.column is not None):
        return None
    if not (fit.dof and fit.coefficients[-1]):
        return None
    s = fit.residual_sd
    if weighted := analysis.document.spec.weights is not None:
        rows = analysis.reader.training(slice(0, analysis.table.id_count))
        assert rows.weights is not None
        lowest = rows.values[profile.column] == profile.ranges[profile.column][0]
        s /= math.sqrt(np.mean(rows.weights[lowest]))
    unit = s / abs(float(fit.coefficients[-1]))
    return DetectionLimits(3.3 * unit, 10 * unit, weighted)
