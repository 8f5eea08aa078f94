"""Draws the error bars of y on the main plot."""

import numpy as np

from gui.views.plot.chart import Chart
from gui.views.plot.cloud import colour_of
from gui.views.plot.marks import ErrorBars, Mark
from model.presentation.plotting.points import PointKinds
from model.support.arrays import Floats


def bar_marks(
    chart: Chart, x: Floats, y: Floats, kinds: PointKinds, lengths: Floats | None
) -> list[Mark]:
    """An error bar of y ± length through each point that has a length, in the point's colour."""
    if lengths is None:
        return []
    theme, low, high = chart.colours, y - lengths, y + lengths
    if chart.scales[1].logarithmic:  # A bar that reaches zero runs off the foot of the plot.
        low = np.maximum(low, 1e-12 * y)
    marks: list[Mark] = []
    for kind in np.unique(kinds).tolist():
        own = (kinds == kind) & np.isfinite(x + high)
        marks.append(ErrorBars(x[own], low[own], high[own], theme.pen(colour_of(kind, theme), 2)))
    return marks
