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

    test: dict[int, tuple[Floats, Floats]]
    """By the kind of point."""
    mistakes: tuple[Floats, Floats]
    threshold: float | None
    """In the units of the data; None unless the fit is read as a rule."""


def marked(analysis: Analysis, as_rule: bool) -> Marked | None:
    """None where there is no plot. A classifier's own plot has its threshold and mistakes."""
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
    return Marked(
        {kind: (x[own], y[own]) for kind, own in owns.items()}, (x[wrong], y[wrong]), threshold
    )


def crossings(x: Floats, y: Floats, level: float) -> Floats:
    """Where a curve through these places passes the level."""
    gap = y - level
    before = np.flatnonzero(((gap[:-1] < 0) != (gap[1:] < 0)) & np.isfinite(np.diff(gap)))
    found: Floats = x[before] - gap[before] * np.diff(x)[before] / np.diff(gap)[before]
    return found
