"""Finds the test rows, and the rows that a fit misclassifies when used with a threshold."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.holdout import Loss, Scorer
from model.presentation.plotting.points import placed
from model.refusal import Refusal
from model.support.arrays import Floats

MOST_MARKED = 2_000
"""The most rows that are sampled for highlighting."""


class Highlights(NamedTuple):
    """The points to highlight on the main plot, as arrays of x and y."""

    test: dict[int, tuple[Floats, Floats]]
    """The test rows, keyed by `PointKind`."""
    mistakes: tuple[Floats, Floats]
    """The misclassified rows."""
    threshold: float | None
    """The decision threshold in the units of y. None unless the fit is used to classify."""


def highlights(analysis: Analysis, as_rule: bool) -> Highlights | None:
    """The test rows and, if the fit classifies (`as_rule`), its mistakes. None without a plot.

    A logistic fit draws its threshold and mistakes itself.
    """
    if analysis.axes is None:
        return None
    rows = analysis.reader.sample(MOST_MARKED)
    x, y, kinds = placed(analysis, rows)
    wrong, threshold = np.zeros(len(x), bool), None
    if as_rule and not analysis.reader.classes:
        with suppress(Refusal):  # y is not two classes, as the table of errors says.
            score, fitted = Scorer.of(analysis, Loss.ZERO_ONE), analysis.results_of(rows).fitted
            wrong = (score(rows.y, fitted, None) > 0) & rows.usable & np.isfinite(fitted)
            threshold = analysis.profile.response.measured(np.array([score.threshold])).item()
    owns = {kind: rows.test & (kinds == kind) for kind in set(kinds[rows.test].tolist())}
    return Highlights(
        {kind: (x[own], y[own]) for kind, own in owns.items()}, (x[wrong], y[wrong]), threshold
    )


def crossings(x: Floats, y: Floats, level: float) -> Floats:
    """The x at which the polyline through (x, y) crosses `level`."""
    gap = y - level
    before = np.flatnonzero(((gap[:-1] < 0) != (gap[1:] < 0)) & np.isfinite(np.diff(gap)))
    found: Floats = x[before] - gap[before] * np.diff(x)[before] / np.diff(gap)[before]
    return found
