"""The Gradient descent page: its controls, with the loss surface as the centre's picture."""

from PySide6.QtWidgets import QPushButton

from gui.support import theme
from gui.views.pages.descent_charts import LossChart, SectionChart, SurfaceMap, TwoViews
from gui.views.widgets.basic import Text, check_box, label, row, tip
from gui.views.widgets.fields import Dropdown, Entry
from gui.views.widgets.page import LiveBox, Page, Placement
from model.support.formatting import format_exact
from model.support.i18n import _
from model.teaching.descent_method import BatchMode, Method


class DescentPage(Page):
    def __init__(self) -> None:
        self.surface, self.section, self.losses = SurfaceMap(), SectionChart(), LossChart()
        self.back, self.step = QPushButton(_("Back")), QPushButton(_("Step"))
        self.run, self.reset = QPushButton(_("Run")), QPushButton(_("Start again"))
        self.run.setCheckable(True)
        self.rate, self.scaled = Entry(_("Learning rate"), 7), check_box(_("Scale features"))
        self.scaled.setToolTip(tip(_("Give each term mean 0 and deviation 1 while descending")))
        batches = (
            (BatchMode.FULL, _("Full batch")),
            (BatchMode.MINI, _("Mini-batch")),
            (BatchMode.STOCHASTIC, _("Stochastic")),
        )
        self.batch, self.status = Dropdown(_("Batch size"), batches), Text()
        self.coefficients = Text(colour=theme.current().yours, bold=True)
        self.coordinates = Text(colour=theme.current().yours)
        self.box = LiveBox(
            row(self.back, self.step, self.run, self.reset),
            row(label(_("Learning rate")), self.rate, self.batch, None),
            self.scaled,
            self.coefficients,
            self.coordinates,
            self.status,
            self.losses,
        )
        super().__init__(self.box, fills=True)
        self.set_picture(TwoViews(self.surface, self.section), Placement.BESIDE, self.box)

    def slide_caption(self) -> str:
        return f"{self.status.text()}   {self.coefficients.text()}"

    def display_controls(self, method: Method, steps: int, going: bool) -> None:
        self.rate.show_value(format_exact(method.rate))
        self.batch.show_value(method.batch)
        self.scaled.setChecked(method.scaled)
        self.back.setEnabled(steps > 0)
        self.step.setEnabled(going)
        self.run.setEnabled(going)
        self.run.setText(_("Pause") if self.run.isChecked() else _("Run"))
