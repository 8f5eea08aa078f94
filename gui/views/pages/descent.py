"""The loss surface, the path of gradient descent over it, and the loss along the way."""

import numpy as np
from PySide6.QtWidgets import QPushButton

from gui.support import theme
from gui.views.plot.chart import Chart
from gui.views.plot.marks import Dot, Dots, Filled, Guide, Line, Mark
from gui.views.plot.symbols import Symbol
from gui.views.widgets.basic import Choice, Entry, LiveBox, Page, Text, check_box, label, row, tip
from model.presentation.plotting.ranges import extent
from model.support.arrays import Floats
from model.support.formatting import format_exact, format_number
from model.support.i18n import _
from model.teaching.descent import Batch, Method

MOST_DRAWN = 300


def _thinned(count: int) -> Floats:
    """Every early step, where the path turns most, and fewer of the later ones."""
    return np.unique(np.geomspace(1, count, min(4 * count, MOST_DRAWN)).round()) - 1


class DescentPage(Page):
    def __init__(self) -> None:
        self.surface = Chart(_("Contours of the loss"), height=170)
        self.surface.setToolTip(
            tip(_("Each ring joins lines of equal loss. Click to start from there."))
        )
        self.losses = Chart(_("The loss at each step"), height=110)
        self.losses.axes[0].least_step = 1
        self.back, self.step = QPushButton(_("Back")), QPushButton(_("Step"))
        self.run, self.reset = QPushButton(_("Run")), QPushButton(_("Start again"))
        self.run.setCheckable(True)
        self.rate, self.scaled = Entry(_("Learning rate"), 7), check_box(_("Scale features"))
        self.scaled.setToolTip(tip(_("Give each term mean 0 and deviation 1 while descending")))
        batches = (
            (Batch.FULL, _("Full batch")),
            (Batch.MINI, _("Mini-batch")),
            (Batch.STOCHASTIC, _("Stochastic")),
        )
        self.batch, self.status = Choice(_("Batch size"), batches), Text()
        controls = (
            row(self.back, self.step, self.run, self.reset),
            row(label(_("Learning rate")), self.rate, self.batch, None),
            self.scaled,
            self.status,
        )
        if theme.current().scale > 1:  # A projector is too low for one chart above the other.
            charts = row(self.surface, self.losses)
            charts.setStretch(0, 3)
            charts.setStretch(1, 2)
            self.box = LiveBox(charts, *controls)
        else:
            self.box = LiveBox(self.surface, *controls, self.losses)
        super().__init__(self.box, fills=True)

    def display_controls(self, method: Method, status: str, steps: int, going: bool) -> None:
        self.rate.show_value(format_exact(method.rate))
        self.batch.show_value(method.batch)
        self.scaled.setChecked(method.scaled)
        self.status.say(status)
        self.back.setEnabled(steps > 0)
        self.step.setEnabled(going)
        self.run.setEnabled(going)
        self.run.setText(_("Pause") if self.run.isChecked() else _("Run"))

    def display_surface(
        self, contours: Floats | None, best: Floats, path: Floats, names: list[str]
    ) -> None:
        self.surface.setVisible(contours is not None)
        if contours is None:
            return
        chart, colours = self.surface, self.surface.colours
        chart.name_axes(*names)
        chart.include(extent(contours[-2, :, 0]), extent(contours[-2, :, 1]))
        w0, w1 = path[_thinned(len(path)).astype(int)].T
        marks: list[Mark] = [
            Filled(
                ring[:, 0],
                ring[:, 1],
                theme.faded(colours.data, 0.08),
                colours.pen(colours.data, 1 / colours.scale, opacity=0.5),
            )
            for ring in contours
        ]
        marks += [
            Dot(best[0], best[1], Symbol("dot", colours.fit, 9 * colours.scale)),
            Line(w0, w1, colours.pen(colours.yours, 1.5)),
            Dots(w0[:60], w1[:60], Symbol("dot", colours.yours, 4 * colours.scale)),
            Dot(w0[-1], w1[-1], Symbol("handle", colours.yours, 12 * colours.scale, colours.paper)),
        ]
        chart.draw(marks)

    def display_losses(self, losses: Floats, lowest: float) -> None:
        chart, colours, steps = self.losses, self.losses.colours, _thinned(len(losses))
        chart.name_axes(_("Step"), "L(W)")
        chart.include((0, max(len(losses) - 1, 10)), (0, extent(losses)[1]))
        shown = losses[steps.astype(int)]
        chart.setAccessibleDescription(format_number(shown[-1]))
        chart.draw(
            [
                Guide(lowest, 0, colours.pen(colours.fit, 1.2)),
                Line(steps, shown, colours.pen(colours.yours, 2)),
                Dot(steps[-1], shown[-1], Symbol("dot", colours.yours, 7 * colours.scale)),
            ]
        )
