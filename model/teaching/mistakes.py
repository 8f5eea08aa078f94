"""The test rows, and the rows that a fit puts in the wrong class if it is read as a rule."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.holdout import Loss, Scorer
from model.presentation.plotting.points import placed
from model.refusal import Refusal
from model.support.arrays import Floats

MOST_MARKED = 2_000


class Marked(NamedTuple):
    """Places on the main plot, as x and y."""

    test: tuple[Floats, Floats]
    mistakes: tuple[Floats, Floats]
    threshold: float | None
    """In the units of the data; None unless the fit is read as a rule."""


def marked(analysis: Analysis, as_rule: bool) -> Marked | None:
    """None where there is no plot, and for a classifier, whose own plot marks all this."""
    if analysis.axes is None or analysis.reader.classes:
        return None
    rows = analysis.reader.sample(MOST_MARKED)
    x, y, _kinds = placed(analysis, rows)
    wrong, threshold = np.zeros(len(x), bool), None
    if as_rule:
        with suppress(Refusal):  # y is not two classes, as the table of errors says.
            score, fitted = Scorer.of(analysis, Loss.ZERO_ONE), analysis.results_of(rows).fitted
            wrong = (score(rows.y, fitted, None) > 0) & rows.usable & np.isfinite(fitted)
            threshold = analysis.profile.response.measured(np.array([score.threshold])).item()
    return Marked((x[rows.test], y[rows.test]), (x[wrong], y[wrong]), threshold)


def crossings(x: Floats, y: Floats, level: float) -> Floats:
    """Where a curve through these places passes the level."""
    gap = y - level
    before = np.flatnonzero(((gap[:-1] < 0) != (gap[1:] < 0)) & np.isfinite(np.diff(gap)))
    found: Floats = x[before] - gap[before] * np.diff(x)[before] / np.diff(gap)[before]
    return found
