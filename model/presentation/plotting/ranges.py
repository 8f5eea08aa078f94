"""Which stretch of an axis to show."""

import math
from collections.abc import Iterable

import numpy as np

from model.analysis.analysis import Analysis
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
    """Whether an axis can stay as it is: it shows all that is wanted, and not mostly nothing."""
    low, high = padded(wanted)
    return shown[0] < wanted[0] <= wanted[1] < shown[1] and shown[1] - shown[0] < 3 * (high - low)


def _stretched(interval: Interval, values: Iterable[float]) -> Interval:
    low, high = interval
    near = [
        value for value in values if low - 1.5 * (high - low) <= value <= high + 1.5 * (high - low)
    ]
    return min([low, *near]), max([high, *near])


def with_questions(analysis: Analysis, x: Interval, y: Interval) -> tuple[Interval, Interval]:
    """The bounds of the data, stretched to show the questions that lie near them."""
    questions = analysis.document.questions
    y = _stretched(y, (question.y for question in questions))
    if not analysis.problem:
        shown = (question for question in questions if y[0] <= question.y <= y[1])
        firsts = (analysis.profile.answer(question).solutions[:1] for question in shown)
        x = _stretched(x, (solution.x for first in firsts for solution in first))
    return x, y
