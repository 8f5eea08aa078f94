"""Draws a fit to categorical predictors on the main plot: each fitted mean, with its intervals."""

from collections.abc import Iterator

import numpy as np

from gui.support.theme import Theme
from gui.views.plot.marks import ErrorBars, Key, Legend, Mark, Segments
from model.analysis.analysis import Analysis
from model.document.view import View
from model.presentation.answers import level_text
from model.presentation.plotting.strips import JITTER, Strips, fitted_means
from model.support.i18n import _


def mean_marks(
    fit: Analysis, strips: Strips, colours: dict[str | None, str], view: View, theme: Theme
) -> Iterator[Mark]:
    """A bar at each fitted mean. `colours` is by subgroup, or has the one key None if unsplit."""
    reach, text = 0.7 * JITTER * strips.width, _("Fitted mean")
    for subgroup, colour in colours.items():
        x, band = fitted_means(fit, strips, subgroup)
        if view.prediction_band:
            yield ErrorBars(x, *band.prediction, theme.pen(colour, 1.2, dashed=True))
        # The rim keeps a mean visible in a dense cloud of its own colour.
        for pen in theme.pen(theme.paper, 5, opacity=0.7), theme.pen(colour, 2.8):
            yield Segments(x - reach, band.y, x + reach, band.y, pen)
        if view.confidence_band and np.isfinite(band.confidence).any():
            yield ErrorBars(x, *band.confidence, theme.pen(theme.ink, 1.6))
            text = _("Fitted mean, with its {level} confidence interval")
    text = text.format(level=level_text(fit.document.level))
    yield Legend([Key(text, theme.ink if strips.subgroups else theme.fit, "—")], order=1)
