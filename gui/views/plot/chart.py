"""A pyqtgraph plot that draws named layers of marks (lines, dots, labels and so on)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QWidget

from gui.support import theme
from gui.views.plot.axis import ChartAxis
from gui.views.plot.header import Header
from gui.views.plot.marks import Frame, Key, Legend, Mark
from gui.views.widgets.lettering import Lettering
from model.presentation.plotting.ranges import padded, suits
from model.presentation.plotting.scales import Scales
from model.stats.inverse import Interval
from model.table import Column

pg.setConfigOptions(mouseRateLimit=0, exitCleanup=False)
BREAK = 4
"""Half the length of the strokes that show a break in an axis, in pixels."""


class _Canvas(QGraphicsItem):
    def __init__(self, chart: "Chart") -> None:
        super().__init__()
        self.chart, self.rect = chart, QRectF()

    def boundingRect(self) -> QRectF:
        return self.rect

    @np.errstate(all="ignore")
    def paint(self, painter: QPainter, *_option: Any) -> None:
        chart = self.chart
        frame = chart.frame()._replace(for_screen=not chart.exporting)
        chart.header.paint(painter, frame)
        painter.setFont(frame.letters.font)
        chart.paint_grid(painter, frame)
        painter.setClipRect(frame.rect)
        painter.setOpacity(0.35 if chart.faded or not chart.isEnabled() else 1)
        for marks in chart.layers.values():
            for mark in marks:
                mark.paint(painter, frame)


class Chart(pg.PlotWidget):
    pressed = Signal(QPointF)
    """Emitted with the mouse's pixel position on a press, and on each move while it is held."""

    def __init__(
        self,
        name: str,
        layers: Sequence[str] = ("marks",),
        height: int = 170,
        type_size: float = 0.85,
        colours: theme.Theme | None = None,
    ) -> None:
        self.colours = colours = colours or theme.current()
        self.axes = ChartAxis("bottom", colours, type_size), ChartAxis("left", colours, type_size)
        self._height = round(height * colours.scale**0.5)
        axes = dict(zip(("bottom", "left"), self.axes, strict=True))
        super().__init__(background=colours.paper, axisItems=axes, enableMenu=False)
        self.layers: dict[str, Sequence[Mark]] = dict.fromkeys(layers, ())
        self.stale = self.exporting = False
        self._patience = QTimer(self, singleShot=True, interval=theme.PATIENCE_MS)
        self._patience.timeout.connect(self._repaint_canvas)
        self.view_box = self.plotItem.vb
        self._letters = Lettering(theme.font(type_size))
        self.header = Header(self._letters, Lettering(theme.font(1.15 * type_size, bold=True)))
        self._right_margin = round(16 * type_size)
        self._frame: Frame | None = None
        self._grid: list[QRectF] = []
        self._canvas = _Canvas(self)
        self.scene().addItem(self._canvas)
        self._cache_axes(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMinimumHeight(self._height)
        self.plotItem.hideButtons()
        self.plotItem.geometryChanged.connect(self.arrange_header)
        self.arrange_header()
        self.view_box.disableAutoRange()
        self.view_box.setMouseEnabled(False, False)
        self.view_box.sigRangeChanged.connect(self._reframe)
        self.view_box.geometryChanged.connect(self._reframe)

    def _cache_axes(self, cached: bool) -> None:
        modes = QGraphicsItem.CacheMode
        for axis in self.axes:
            axis.setCacheMode(modes.DeviceCoordinateCache if cached else modes.NoCache)

    def sizeHint(self) -> QSize:
        return QSize(self._height, self._height)

    def _reframe(self, *_change: object) -> None:
        self._frame = None
        self._canvas.prepareGeometryChange()
        rect = self.frame().rect
        self._canvas.rect = QRectF(0, 0, rect.right() + BREAK, rect.bottom() + BREAK)

    @property
    def scales(self) -> Scales:
        return self.axes[0].value_scale, self.axes[1].value_scale

    def set_scales(self, scales: Scales) -> None:
        """Sets the axes' scales. The caller must set the ranges afterwards."""
        if scales != self.scales:
            for axis, scale in zip(self.axes, scales, strict=True):
                axis.value_scale = scale
                axis.setRange(*axis.range)
            self._reframe()

    def set_title(self, title: str) -> None:
        if title != self.header.title:
            self.header.title = title
            self.arrange_header()

    def arrange_header(self) -> None:
        """Makes room above the plot for the title and for the legends of all layers."""
        marks = (mark for layer in self.layers.values() for mark in layer)
        legends = sorted((m for m in marks if isinstance(m, Legend)), key=lambda m: m.order)
        keys = dict.fromkeys(Key(*entry) for legend in legends for entry in legend.entries)
        width = self.plotItem.geometry().width() - self._right_margin
        if self.header.arrange(tuple(keys), width):
            self.plotItem.layout.setContentsMargins(2, self.header.height, self._right_margin, 2)
            self.plotItem.layout.activate()
            self.viewport().update()

    def frame(self) -> Frame:
        """The current mapping between data and pixels."""
        if self._frame is None:
            (left, right), (bottom, top) = self.view_box.viewRange()
            rect = self.view_box.mapRectToScene(self.view_box.rect())
            spans = (left, right), (bottom, top)
            self._frame = frame = Frame(rect, *spans, self.scales, self.colours, self._letters)
            ticks = (
                np.array(
                    [value for _step, values in axis.tickValues(*ends, length) for value in values]
                )
                for axis, ends, length in zip(
                    self.axes, spans, (rect.width(), rect.height()), strict=True
                )
            )
            xs, ys = frame.to_pixels(
                *(s.values(t) for s, t in zip(self.scales, ticks, strict=True))
            )
            self._grid = [QRectF(x, rect.top(), 1, rect.height()) for x in xs.round().tolist()]
            self._grid += [QRectF(rect.left(), y, rect.width(), 1) for y in ys.round().tolist()]
        return self._frame

    def paint_grid(self, painter: QPainter, frame: Frame) -> None:
        colour = QColor(frame.theme.panel)
        for line in self._grid:
            painter.fillRect(line, colour)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if not frame.is_linear:
            self._paint_breaks(painter, frame)

    def _paint_breaks(self, painter: QPainter, frame: Frame) -> None:
        """Paints two strokes across a logarithmic axis, between zero and the positive values."""
        (across, up), rect = frame.scales, frame.rect
        at = frame.to_pixel(0.6 * across.floor, 0.6 * up.floor)
        painter.setPen(frame.theme.pen(frame.theme.muted, 1.2))
        for gap in -2, 2:
            if across.floor and rect.left() < (x := at.x() + gap) < rect.right():
                painter.drawLine(QLineF(x - 2, rect.bottom() + BREAK, x + 2, rect.bottom() - BREAK))
            if up.floor and rect.top() < (y := at.y() + gap) < rect.bottom():
                painter.drawLine(QLineF(rect.left() - BREAK, y + 2, rect.left() + BREAK, y - 2))

    def draw(self, marks: Sequence[Mark], layer: str = "marks") -> None:
        """Replaces the marks of one layer."""
        if marks or self.layers[layer]:
            self.layers[layer] = marks
            self.arrange_header()
            self._repaint_canvas()

    def _repaint_canvas(self) -> None:
        """Repaints the viewport directly; the scene would lag one event loop turn behind the
        panels."""
        self.viewport().update(self.frame().rect.toAlignedRect())

    def show_stale(self, stale: bool) -> None:
        """Marks the chart as out of date or not. A stale chart fades after a short wait."""
        if stale != self.stale:
            self.stale = stale
            self._patience.stop()
            if stale:
                self._patience.start()
            self._repaint_canvas()

    @property
    def faded(self) -> bool:
        return self.stale and not self._patience.isActive()

    def name_axes(self, x: Column | str, y: Column | str) -> None:
        for axis, named in zip(self.axes, (x, y), strict=True):
            if isinstance(named, str):
                axis.name(named)
            else:
                axis.name(named.name, origin=named.origin)

    def set_ranges(self, x: Interval, y: Interval) -> None:
        """Sets the axes' ends, given as data values."""
        self.set_spans(self.scales[0].span(x), self.scales[1].span(y))

    def set_spans(self, x: Interval, y: Interval) -> None:
        """Sets the axes' ends, given in axis units: log₁₀ of the value on a logarithmic axis."""
        if all(abs(end) < 1e300 for end in (*x, *y)):  # With larger ends, the span would overflow.
            self.view_box.setRange(xRange=x, yRange=y, padding=0)

    def include(self, x: Interval, y: Interval, afresh: bool = False) -> None:
        """Shows these data ranges with a margin. Unless `afresh`, an axis that suits them stays."""
        shown, wanted = self.frame().spans, (self.scales[0].span(x), self.scales[1].span(y))
        pairs = zip(shown, wanted, strict=True)
        spans = tuple(now if suits(now, new) and not afresh else padded(new) for now, new in pairs)
        if spans != shown:
            self.set_spans(*spans)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton and self.frame().rect.contains(
            event.position()
        ):
            self.pressed.emit(event.position())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def wheelEvent(self, event: QWheelEvent) -> None:
        QWidget.wheelEvent(self, event)  # The page scrolls instead.

    def render_to(self, painter: QPainter, target: QRectF, size: QSizeF | None = None) -> None:
        """Paints the chart for export: every point as a shape, with no hover or selection marks.

        With a `size`, it is laid out as it would be at that many pixels on screen.
        """
        self.exporting, layers, geometry = True, self.layers, self.plotItem.geometry()
        self.layers = {name: layers[name] for name in layers if name not in ("selection", "hover")}
        source = QRectF(QPointF(), size or QSizeF(self.viewport().size()))
        self._cache_axes(False)
        try:
            self._lay_out(source)
            painter.fillRect(target, self.colours.paper)
            self.scene().render(painter, target, source, Qt.AspectRatioMode.IgnoreAspectRatio)
        finally:
            self.exporting, self.layers = False, layers
            self._lay_out(geometry)
            self._cache_axes(True)

    def _lay_out(self, rect: QRectF) -> None:
        self.plotItem.setGeometry(rect)
        self.plotItem.layout.activate()
