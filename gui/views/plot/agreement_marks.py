"""Draws the Bland–Altman plot, for the window and for reports."""

from gui.views.plot.chart import Chart
from gui.views.plot.cloud import Cloud
from gui.views.plot.marks import Guide, Label, Mark
from model.presentation.plotting.ranges import extent
from model.stats.agreement import Agreement
from model.support.formatting import format_number
from model.support.i18n import _


def draw_agreement(chart: Chart, agreement: Agreement, size: int = 8) -> Cloud:
    colours, (low, high) = chart.colours, agreement.limits
    cloud = Cloud(agreement.means, agreement.differences, size=size)
    (left, right), (bottom, top) = extent(cloud.x), extent(cloud.y)
    chart.name_axes(_("Mean of the two methods"), "y − x")
    # The labels stand clear of the points, to their right, and each above its line.
    headroom = 0.15 * (high - low)
    chart.include(
        (left, right + 0.3 * (right - left)), (min(bottom, low), max(top, high + headroom))
    )
    marks: list[Mark] = [Guide(0, 0, colours.pen(colours.muted, opacity=0.55))]
    for height, name, dashed in (
        (high, _("Upper limit"), True),
        (low, _("Lower limit"), True),
        (agreement.bias, _("Bias"), False),
    ):
        text = f"{name} {format_number(height)}"
        marks.append(Guide(height, 0, colours.pen(colours.fit, 1.6, dashed=dashed)))
        marks.append(Label(chart.frame().x_range[1], height, text, colours.ink, gap=2))
    chart.draw([*marks, cloud])
    return cloud
