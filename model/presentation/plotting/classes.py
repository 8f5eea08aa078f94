"""The misclassified rows and the decision regions on the plot of a classifier."""

import numpy as np
from scipy import special

from model.analysis.analysis import Analysis, RowResults
from model.stats.classification import counts_as_one
from model.support.arrays import Floats, Mask


def mistaken(results: RowResults, threshold: float) -> Mask:
    """Which rows the fit misclassifies at this probability threshold."""
    rows = results.rows
    wrong: Mask = counts_as_one(results.fitted, threshold) != (rows.y == 1)
    return wrong & rows.usable & np.isfinite(results.fitted)


@np.errstate(all="ignore")
def margins_over(analysis: Analysis, x: Floats, y: Floats) -> Floats:
    """The fitted log odds minus the threshold's log odds, on a grid of the two plotted predictors
    `x` and `y`, with a row for each `y`. The decision boundary lies at 0."""
    across, up = (axis.term.columns[0] for axis in analysis.plot_axes)
    values = {across: np.tile(x, len(y)), up: y.repeat(len(x))}
    log_odds = analysis.fit.mean(values, len(x) * len(y)).reshape(len(y), len(x))
    return log_odds - float(special.logit(analysis.document.threshold))
