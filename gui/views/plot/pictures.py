"""Renders charts off screen."""

from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from gui.support import theme
from gui.views.plot.chart import Chart
from gui.views.plot.fit_marks import Layers, fit_layers, name_fit_axes
from gui.views.plot.fit_plot import LAYERS
from gui.views.plot.point_marks import ghost_marks, point_marks
from model.analysis.analysis import Analysis
from model.document.view import View
from model.presentation.plotting.figure import bounds_of, scales_of
from model.presentation.plotting.points import Points

PIXEL_RATIO = 2
POINT_SIZE = 10
PRINT_TYPE = 0.9
"""The size of the text in a report's charts, relative to the application's font."""


def chart_image(chart: Chart) -> QImage:
    image = QImage(chart.viewport().size() * PIXEL_RATIO, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        chart.render_to(painter, QRectF(image.rect()))
    return image


def png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def shown_offscreen(chart: Chart, size: QSize) -> Chart:
    """The chart, laid out at this size without appearing on screen."""
    chart.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    chart.resize(size)
    chart.show()
    return chart


def offscreen_chart(size: QSize, layers: tuple[str, ...] = ("marks",)) -> Chart:
    return shown_offscreen(
        Chart("", layers, 50, PRINT_TYPE / theme.current().scale, theme.LIGHT), size
    )


def captured(chart: Chart) -> QImage:
    """An image of the chart, which is then deleted."""
    chart.plotItem.layout.activate()
    image = chart_image(chart)
    chart.deleteLater()
    return image


def main_chart(analysis: Analysis, points: Points, size: QSize) -> Chart:
    """The main plot as the document sets it up, in the light theme. Pass it to `captured`."""
    chart = offscreen_chart(size, LAYERS)
    name_fit_axes(chart, analysis)
    chart.set_scales(scales_of(analysis, points))
    chart.include(*bounds_of(analysis, points, chart.scales), afresh=True)
    for layer, marks in main_chart_layers(chart, analysis, points, View(), POINT_SIZE).items():
        chart.draw(marks, layer)
    return chart


def main_chart_layers(
    chart: Chart, analysis: Analysis, points: Points, view: View, size: float
) -> Layers:
    """Every mark of a static plot, by layer: the fit, the points and where moved points were."""
    layers = fit_layers(analysis, chart.frame(), view, size)
    layers["points"] = point_marks(chart, analysis, points, view, size)[1]
    layers["ghosts"] = list(ghost_marks(analysis, chart.colours, size))
    return layers
