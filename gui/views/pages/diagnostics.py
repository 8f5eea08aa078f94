"""Findings, four plots of the residuals, and the tests."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtWidgets import QPushButton

from gui.views.plot.chart import Chart
from gui.views.plot.cloud import Cloud
from gui.views.plot.marks import Guide
from gui.views.sheet_view import SheetView
from gui.views.widgets import LiveBox, Notice, Page, row, tip
from model.arrays import Ints
from model.diagnostics import Scatter
from model.i18n import _
from model.plotting.ranges import extent
from model.sheets.sheet import Sheet

GUIDES = {"zero": (0, 0), "one": (1, 0), "diagonal": (0, 1)}


def draw_scatter(chart: Chart, scatter: Scatter) -> Cloud:
    cloud = Cloud(scatter.x, scatter.y, size=8)
    chart.name_axes(scatter.x_label, scatter.y_label)
    chart.include(extent(scatter.x), extent(scatter.y))
    chart.draw([Guide(*GUIDES[scatter.guide], chart.colours.pen(chart.colours.muted)), cloud])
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
        self.sheets, self.comparison = [SheetView() for _sheet in range(3)], SheetView()
        plots = row(*self.charts[:2]), row(*self.charts[2:])
        self.box = LiveBox(
            self.findings, *plots, *self.sheets, self.comparison, row(self.pin, self.unpin, None)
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
        sheets: Sequence[Sheet],
        comparison: Sheet,
    ) -> None:
        self.findings.say("\n".join(findings))
        self.clouds = list(map(draw_scatter, self.charts, scatters))
        for chart, scatter in zip(self.charts, scatters, strict=True):
            chart.setToolTip(tip(scatter.explanation))
        for view, sheet in zip(self.sheets, sheets, strict=True):
            view.display(sheet)
        self.comparison.display(comparison)
        self.unpin.setVisible(bool(comparison))

    def display_selection(self, places: Ints) -> None:
        for chart, cloud in zip(self.charts, self.clouds, strict=True):
            rings = Cloud(cloud.x[places], cloud.y[places], size=8, highlight=True)
            chart.draw([rings] if len(places) else (), "selection")
