"""Findings, four plots of the residuals, and the tests."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtWidgets import QPushButton

from gui.views.plot.chart import Chart
from gui.views.plot.cloud import Cloud
from gui.views.plot.marks import Guide
from gui.views.widgets.basic import LiveBox, Notice, Page, row, tip
from gui.views.widgets.listing_view import ListingView
from model.presentation.findings import CAPTIONS
from model.presentation.listing import Listing
from model.presentation.plotting.ranges import extent
from model.stats.checks.base import Scatter
from model.support.arrays import Ints
from model.support.i18n import _

GUIDES = {
    "residuals": (0, 0),
    "quantiles": (0, 1),
    "leverage": (1, 0),
    "predicted": (0, 1),
    "deviance": (0, 0),
    "calibration": (0, 1),
    "say": (1, 0),
}
"""The intercept and slope of the line to judge each plot by."""


def draw_scatter(chart: Chart, scatter: Scatter) -> Cloud:
    cloud, caption = Cloud(scatter.x, scatter.y, size=8), CAPTIONS[scatter.kind]
    chart.name_axes(_(caption.x), _(caption.y))
    chart.include(extent(scatter.x), extent(scatter.y))
    chart.draw([Guide(*GUIDES[scatter.kind], chart.colours.pen(chart.colours.muted)), cloud])
    return cloud


class DiagnosticsPage(Page):
    picked = Signal(object)
    """The place of a point among the fitted rows, or None."""

    def __init__(self) -> None:
        self.findings, self.pin, self.unpin = (
            Notice(),
            QPushButton(_("Pin this fit")),
            QPushButton(_("Unpin")),
        )
        self.pin.setToolTip(tip(_("Keep this fit, to compare it with the next")))
        self.charts = [
            Chart(_("Diagnostic plot"), ("marks", "selection"), 180) for _plot in range(4)
        ]
        self.clouds = [Cloud(np.empty(0), np.empty(0))] * 4
        self.listings, self.comparison = [ListingView() for _sheet in range(3)], ListingView()
        plots = row(*self.charts[:2]), row(*self.charts[2:])
        self.box = LiveBox(
            self.findings, *plots, *self.listings, self.comparison, row(self.pin, self.unpin, None)
        )
        super().__init__(self.box)
        for number, chart in enumerate(self.charts):
            chart.pressed.connect(partial(self._pick, number))

    def _pick(self, number: int, point: QPointF) -> None:
        self.picked.emit(self.clouds[number].nearest(self.charts[number].frame(), point))

    def display(
        self,
        findings: Sequence[str],
        scatters: Sequence[Scatter],
        listings: Sequence[Listing],
        comparison: Listing,
    ) -> None:
        self.findings.say("\n".join(findings))
        self.clouds = list(map(draw_scatter, self.charts, scatters))
        for chart, scatter in zip(self.charts, scatters, strict=True):
            chart.setToolTip(tip(_(CAPTIONS[scatter.kind].explanation)))
        for view, listing in zip(self.listings, listings, strict=True):
            view.display(listing)
        self.comparison.display(comparison)
        self.unpin.setVisible(bool(comparison))

    def display_selection(self, places: Ints) -> None:
        for chart, cloud in zip(self.charts, self.clouds, strict=True):
            rings = Cloud(cloud.x[places], cloud.y[places], size=8, highlight=True)
            chart.draw([rings] if len(places) else (), "selection")
