"""The Sample again page, which shows how a fit varies over many simulated samples."""

from PySide6.QtWidgets import QPushButton, QWidget

from gui.views.pages.sampling_charts import SamplingCharts, in_one_line
from gui.views.widgets.basic import column, row, tip
from gui.views.widgets.fields import Dropdown
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.page import Hideable, LiveBox, Page, Placement
from gui.views.widgets.sliders import NumberSlider, align
from model.support.i18n import _
from model.teaching.made_data import COUNTS
from model.teaching.sampling_settings import Picture

DRAWS = 1, 10, 100
"""The number of samples that each Draw button adds."""
STRENGTHS = [float(f"{digit}e{power}") for power in range(-6, 2) for digit in (1, 3)]
"""The values of the penalty λ at which its slider stops."""


class SampleAgainPage(Page):
    def __init__(self) -> None:
        self.charts, self.make = SamplingCharts(), QPushButton(_("Make data"))
        self.draws = [QPushButton(_("Draw {count}").format(count=count)) for count in DRAWS]
        self.run, self.reset = QPushButton(_("Run")), QPushButton(_("Start again"))
        self.run.setCheckable(True)
        self.run.toggled.connect(lambda on: self.run.setText(_("Pause") if on else _("Run")))
        for button in *self.draws, self.run:
            button.setToolTip(tip(_("Draw new samples, and fit the model to each")))
        pictures = (
            (Picture.INTERVALS, _("Estimates and intervals")),
            (Picture.ERRORS, _("Bias and variance")),
        )
        self.shown, self.coefficient = (
            Dropdown(_("Picture"), pictures),
            Dropdown(_("Coefficient to follow")),
        )
        self.shown.setMinimumWidth(80)
        self.coefficient.setSizeAdjustPolicy(Dropdown.SizeAdjustPolicy.AdjustToContents)
        self.coefficient.setMaximumWidth(10 * self.shown.fontMetrics().horizontalAdvance("0") + 30)
        self.count, self.strength = NumberSlider(_("Points"), COUNTS), NumberSlider("λ", STRENGTHS)
        align(self.count, self.strength)
        self.listing, self.offer = ListingView(titled=False), QWidget()
        column(row(self.make, None), on=self.offer)
        choices = row(self.shown, self.coefficient)
        choices.setStretch(0, 1)
        self.box = LiveBox(
            row(*self.draws),
            row(self.run, self.reset),
            Hideable("sampling.picture", choices),
            Hideable("sampling.points", self.count),
            self.strength,
            Hideable("sampling.figures", self.listing),
        )
        super().__init__(self.box, self.offer)
        self.set_picture(self.charts, Placement.INSTEAD, self.box)

    def slide_caption(self) -> str:
        return in_one_line(self.listing.listing)
