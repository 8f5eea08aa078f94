"""The Diagnostics page: findings with advice, plots of the residuals, and tests."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from gui.views.plot.chart import Chart
from gui.views.plot.cloud import Cloud
from gui.views.plot.marks import Guide
from gui.views.widgets.basic import caption, column, label, row, tip
from gui.views.widgets.fields import Dropdown
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.offer_bar import OfferBar
from gui.views.widgets.page import LiveBox, Page, Placement
from model.document.open_questions import TableQuestion
from model.presentation.findings import CAPTIONS
from model.presentation.listing import Listing
from model.presentation.plotting.ranges import extent
from model.stats.checks.base import Scatter
from model.stats.influence import FULL_LEVERAGE
from model.support.arrays import Ints
from model.support.i18n import _

GUIDES = {
    "residuals": (0, 0),
    "quantiles": (0, 1),
    "leverage": (1, 0),
    "predicted": (0, 1),
    "deviance": (0, 0),
    "deviance by mean": (0, 0),
    "calibration": (0, 1),
    "say": (1, 0),
}
"""The intercept and slope of each diagnostic plot's reference line."""
MOST_PLOTS = 4
ALL = "all"
"""The choice that shows all the diagnostic plots at once."""
POINT_SIZE = 10


def draw_scatter(chart: Chart, scatter: Scatter, size: int = 8) -> Cloud:
    """Draw one diagnostic plot with its reference line. Returns the points as drawn."""
    if scatter.kind == "leverage":
        top = 1.25 * np.max(scatter.y, initial=1, where=np.isfinite(scatter.y))
        scatter = scatter._replace(y=np.where(scatter.x < FULL_LEVERAGE, scatter.y, top))
    cloud, words = Cloud(scatter.x, scatter.y, size=size), CAPTIONS[scatter.kind]
    chart.name_axes(_(words.x), _(words.y))
    if scatter.kind == "calibration":
        chart.include((0, 1), (0, 1))
    else:
        chart.include(extent(scatter.x), extent(scatter.y))
    chart.draw([Guide(*GUIDES[scatter.kind], chart.colours.pen(chart.colours.muted)), cloud])
    return cloud


class DiagnosticsPage(Page):
    """The Diagnostics page. One plot shows under the main plot; all together replace it."""

    picked = Signal(object)
    """Emits the clicked point's index among the fitted rows, or None for a click on no point."""
    advice_taken = Signal(object)
    """Emits the `Answer` whose button was pressed under a finding."""

    def __init__(self) -> None:
        self.findings: list[OfferBar] = []
        self._advice: Sequence[TableQuestion] = ()
        self._findings_layout = column()
        self.explanation, self.shown = caption(), Dropdown(_("Plot"))
        self.shown.setSizeAdjustPolicy(Dropdown.SizeAdjustPolicy.AdjustToContents)
        self.pin, self.unpin = QPushButton(_("Pin this fit")), QPushButton(_("Unpin"))
        self.pin.setToolTip(tip(_("Keep this fit, to compare it with the next")))
        self.charts = [
            Chart(_("Diagnostic plot"), ("marks", "selection"), 100, type_size=1)
            for _plot in range(MOST_PLOTS)
        ]
        self.clouds: dict[int, Cloud] = {}
        """The visible point clouds whose points are table rows, by chart index."""
        self._scatters: Sequence[Scatter] = ()
        self._selected: Ints = np.empty(0, np.intp)
        self._wanted: object = None
        self.listings, self.comparison = [ListingView() for _listing in range(3)], ListingView()
        self.box = LiveBox(
            self._findings_layout,
            row(label(_("Plot"), self.shown), self.shown, None),
            self.explanation,
            row(self.pin, self.unpin, None),
            self.comparison,
            *self.listings,
        )
        super().__init__(self.box)
        grid = QGridLayout(picture := QWidget())
        grid.setContentsMargins(0, 0, 0, 0)
        for number, chart in enumerate(self.charts):
            grid.addWidget(chart, *divmod(number, 2))
            chart.pressed.connect(partial(self._pick, number))
        self.set_picture(picture, Placement.BELOW, self.box)
        self.shown.chosen.connect(self._choose)

    def _pick(self, number: int, point: QPointF) -> None:
        if number in self.clouds:
            self.picked.emit(self.clouds[number].nearest(self.charts[number].frame(), point))

    def _choose(self, wanted: object) -> None:
        self._wanted = wanted
        self._draw()
        self.display_selection(self._selected)

    def _draw(self) -> None:
        kinds = [scatter.kind for scatter in self._scatters]
        shown = self._wanted if self._wanted in (*kinds, ALL) else kinds[0]
        titles = [(kind, _(CAPTIONS[kind].title)) for kind in kinds]
        self.shown.offer([*titles, (ALL, _("All of them"))])
        self.shown.show_value(shown)
        self.explanation.say("" if shown == ALL else _(CAPTIONS[str(shown)].explanation))
        self.place_picture(Placement.INSTEAD if shown == ALL else Placement.BELOW)
        self.clouds = {}
        for number, chart in enumerate(self.charts):
            is_shown = number < len(kinds) and shown in (kinds[number], ALL)
            chart.setVisible(is_shown)
            if is_shown:
                scatter = self._scatters[number]
                cloud = draw_scatter(chart, scatter, POINT_SIZE)
                chart.setToolTip(tip(_(CAPTIONS[scatter.kind].explanation)))
                if scatter.of_rows:
                    self.clouds[number] = cloud

    def _advise(self, advice: Sequence[TableQuestion]) -> None:
        self._advice = advice
        for index in range(len(self.findings), len(advice)):
            self.findings.append(bar := OfferBar(wide=False))
            self._findings_layout.addWidget(bar)
            bar.chosen.connect(partial(self._take_advice, index))
        for bar, each in zip(self.findings, advice, strict=False):
            bar.display(each.message, [answer.label for answer in each.answers])
        for bar in self.findings[len(advice) :]:
            bar.display("")

    def _take_advice(self, finding: int, answer: int) -> None:
        self.advice_taken.emit(self._advice[finding].answers[answer])

    def display(
        self,
        advice: Sequence[TableQuestion],
        scatters: Sequence[Scatter],
        listings: Sequence[Listing],
        comparison: Listing,
    ) -> None:
        self._advise(advice)
        self._scatters = scatters
        self._draw()
        for view, listing in zip(self.listings, listings, strict=True):
            view.display(listing)
        self.comparison.display(comparison)
        self.unpin.setVisible(bool(comparison))

    def display_selection(self, indices: Ints) -> None:
        """Draw rings round the points at these indices among the fitted rows."""
        self._selected = indices
        for number, chart in enumerate(self.charts):
            cloud, rings = self.clouds.get(number), []
            if cloud is not None and len(indices):
                rings = [Cloud(cloud.x[indices], cloud.y[indices], size=POINT_SIZE, highlight=True)]
            chart.draw(rings, "selection")
