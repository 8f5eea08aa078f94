"""Small multiples: a plot for each group, with common axes, shown a page at a time."""

import math

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGridLayout, QWidget

from gui.views.plot.chart import Chart
from gui.views.plot.fit_marks import name_fit_axes
from gui.views.plot.fit_plot import LAYERS
from gui.views.plot.marks import Frame, Key, Legend
from gui.views.plot.pictures import main_chart_layers
from gui.views.widgets.basic import column, row, tip
from gui.views.widgets.fields import Dropdown
from model.analysis.analysis import Analysis
from model.document.view import View
from model.presentation.plotting.figure import bounds_of, scales_of
from model.presentation.plotting.points import Points
from model.support.i18n import _

PER_PAGE = 12
POINT_SIZE = 8


class _Outline:
    def paint(self, painter: QPainter, frame: Frame) -> None:
        painter.setPen(frame.theme.pen(frame.theme.selected, 5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(frame.rect)


class Panels(QWidget):
    group_chosen = Signal(object)
    group_opened = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.charts: list[Chart] = []
        self.pages, self._grid = Dropdown(_("Groups on show")), QGridLayout()
        self.pages.setSizeAdjustPolicy(Dropdown.SizeAdjustPolicy.AdjustToContents)
        self._grid.setSpacing(0)
        layout = column(row(None, self.pages, None), on=self)
        layout.insertLayout(0, self._grid, 1)
        self.pages.chosen.connect(self.group_chosen)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        signals = {
            QEvent.Type.MouseButtonPress: self.group_chosen,
            QEvent.Type.MouseButtonDblClick: self.group_opened,
        }
        if event.type() in signals and isinstance(chart := watched.parent(), Chart):
            signals[event.type()].emit(chart.header.title)
        return False

    def _arrange(self, count: int, across: int) -> None:
        while len(self.charts) < count:
            self.charts.append(chart := Chart("", LAYERS, 50, type_size=0.75))
            chart.setToolTip(tip(_("Double-click to open this group, and drag its points")))
            chart.viewport().installEventFilter(self)
        for index, chart in enumerate(self.charts):
            self._grid.addWidget(chart, *divmod(index, across))
            chart.setVisible(index < count)

    def display(self, analysis: Analysis, points: Points, view: View, shown: str) -> None:
        """Draws the page of panels that has the group named `shown`."""
        names = list(analysis.grouped.places)
        pages = [names[start : start + PER_PAGE] for start in range(0, len(names), PER_PAGE)]
        page = pages[names.index(shown) // PER_PAGE]
        self.pages.offer((own[0], f"{own[0]} … {own[-1]}") for own in pages)
        self.pages.show_value(page[0])
        self.pages.setVisible(len(pages) > 1)
        across = min(math.ceil(math.sqrt(len(page))), 3)
        self._arrange(len(page), across)
        scales = scales_of(analysis, points)
        bounds = bounds_of(analysis, points, scales)
        for index, (chart, name) in enumerate(zip(self.charts, page, strict=False)):
            group = analysis.of_group(name)
            name_fit_axes(chart, group, (index + across >= len(page), index % across == 0))
            chart.set_title(name)
            chart.setAccessibleName(name)
            chart.set_scales(scales)
            chart.include(*bounds, afresh=True)
            layers = main_chart_layers(chart, group, Points.of(group), view, POINT_SIZE)
            layers["selection"] = [_Outline()] if name == view.group else []
            if group.problem:
                layers["fit"].append(Legend([Key(_("No fit"), chart.colours.warning, "")]))
            for layer, marks in layers.items():
                chart.draw(marks, layer)
