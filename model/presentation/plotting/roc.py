"""The ROC curves of a fit, and the probability threshold at a point on those curves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model.analysis.classification import Performance
from model.support.formatting import round_to_resolution

_NARROWEST = 1e-6


class RocPicture(NamedTuple):
    performances: Sequence[Performance]
    threshold: float


def threshold_near(performances: Sequence[Performance], x: float, y: float) -> float:
    """A short decimal that puts the threshold at the point of the curves nearest to (x, y)."""
    curves = [each.curve for each in performances if each.curve]
    gaps = [np.hypot(curve.false_positive_rates - x, curve.recalls - y) for curve in curves]
    curve, own = min(zip(curves, gaps, strict=True), key=lambda pair: pair[1].min())
    high, low = np.append(curve.probabilities, 0)[own.argmin() :][:2].tolist()
    middle = round_to_resolution((low + high) / 2, max((high - low) / 2, _NARROWEST))
    return min(max(middle, _NARROWEST), 1 - _NARROWEST)
