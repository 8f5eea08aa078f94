"""A pyqtgraph plot that draws layers of marks."""

import html
import math
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QGraphicsItem, QWidget

from gui.support import theme
from gui.views.plot.marks import Frame, Mark
from gui.views.widgets.lettering import Lettering
from model.presentation.plotting.dates import date_ticks
from model.presentation.plotting.ranges import padded, suits
from model.stats.inverse import Interval
from model.support.formatting import digits_to_resolve, format_date, format_number
from model.table import Column

pg.setConfigOptions(mouseRateLimit=0, exitCleanup=False)


class _Axis(pg.AxisItem):
    def __init__(self, side: str, colours: theme.Theme, size: float) -> None:
        super().__init__(side, pen=colours.rule, textPen=colours.muted, maxTickLength=0)
        self._origin: datetime | None = None
        self._write: Callable[[float], str] | None = None
        self.least_step = 0.0
        self._title = ""
        self._digit = theme.font(size).pointSizeF() * 0.9
        self._metrics = QFontMetrics(theme.font(size))
        self.enableAutoSIPrefix(False)
        if side == "bottom":
            self.setHeight(2 * self._metrics.height() + 8)
        self.setStyle(tickFont=theme.font(size), tickTextOffset=4, hideOverlappingLabels=False)
        self.label.setFont(theme.font(size, bold=size >= 1))
        self.label.setDefaultTextColor(colours.ink)

    def setRange(self, low: float, high: float) -> None:
        """Makes room for the ticks at once; pyqtgraph would find out only while painting them."""
        super().setRange(low, high)
        if self.orientation == "left" and "_metrics" in vars(self):
            ticks = self.tickValues(low, high, 400)
            texts = [text for step, values in ticks for text in self.tickStrings(values, 1, step)]
            widest = max(map(self._metrics.horizontalAdvance, (*texts, "000")))
            if (width := widest + self._metrics.height() + 12) != self.fixedWidth:
                self.setWidth(width)

    def labelString(self) -> str:
        length = self.size().height() if self.orientation == "left" else self.size().width()
        metrics = QFontMetrics(self.label.font())
        title = metrics.elidedText(self.labelText, Qt.TextElideMode.ElideMiddle, int(length))
        return f"<span>{html.escape(title)}</span>"

    def resizeEvent(self, event: object = None) -> None:
        if self.label is not None:
            self.label.setHtml(self.labelString())
        super().resizeEvent(event)

    def name(
        self,
        title: str,
        write: Callable[[float], str] | None = None,
        origin: datetime | None = None,
    ) -> None:
        """With an `origin`, the values are days since then."""
        before = self._title, self._write is None, self._origin
        self._title, self._write, self._origin = title, write, origin
        if (title, write is None, origin) != before:
            self.setLabel(title)
            self.resizeEvent()  # Only this centres the title.

    def tickValues(self, low: float, high: float, length: float) -> list[tuple[float, list[float]]]:
        """As many ticks as have room, at round dates or at 1, 2 or 5 times a power of ten."""
        if not (high > low and length > 0):
            return []
        characters = 2
        if self.orientation == "bottom":
            samples = self._origin and date_ticks(self._origin, low, high, (high - low) / 6)
            texts = self.tickStrings(samples or [low, high], 1, (high - low) / 2)
            characters = max(map(len, texts))
        rough = max((high - low) * self._digit * (characters + 2.5) / length, self.least_step)
        if self._origin and (dates := date_ticks(self._origin, low, high, rough)):
            return [(rough, dates)]
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.999)
        return [
            (step, [step * k for k in range(math.ceil(low / step), math.floor(high / step) + 1)])
        ]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._origin:
            return [format_date(self._origin, value) for value in values]
        if self._write is not None:
            return [self._write(value) for value in values]
        return [
            format_number(value, digits_to_resolve(value, spacing, least=1)) for value in values
        ]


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
        painter.setClipRect(self.rect)
        painter.setFont(frame.letters.font)
        chart.paint_grid(painter, frame)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(0.35 if chart.faded or not chart.isEnabled() else 1)
        for marks in chart.layers.values():
            for mark in marks:
                mark.paint(painter, frame)


class Chart(pg.PlotWidget):
    pressed = Signal(QPointF)
    """Also while the button is held and the mouse moves."""

    def __init__(
        self,
        name: str,
        layers: Sequence[str] = ("marks",),
        height: int = 170,
        type_size: float = 0.85,
        colours: theme.Theme | None = None,
    ) -> None:
        self.colours = colours = colours or theme.current()
        self.axes = _Axis("bottom", colours, type_size), _Axis("left", colours, type_size)
        self._height = round(height * colours.scale**0.5)
        axes = dict(zip(("bottom", "left"), self.axes, strict=True))
        super().__init__(background=colours.paper, axisItems=axes, enableMenu=False)
        self.layers: dict[str, Sequence[Mark]] = dict.fromkeys(layers, ())
        self.stale = self.exporting = False
        self._patience = QTimer(self, singleShot=True, interval=theme.PATIENCE_MS)
        self._patience.timeout.connect(self._repaint_canvas)
        self.view_box = self.plotItem.vb
        self._letters = Lettering(theme.font(type_size))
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
        self.plotItem.layout.setContentsMargins(2, 8, round(16 * type_size), 2)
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
        self._canvas.rect = self.frame().rect

    def frame(self) -> Frame:
        if self._frame is None:
            (left, right), (bottom, top) = self.view_box.viewRange()
            rect = self.view_box.mapRectToScene(self.view_box.rect())
            self._frame = frame = Frame(
                rect, (left, right), (bottom, top), self.colours, self._letters
            )
            ticks = (
                np.array(
                    [value for _step, values in axis.tickValues(*ends, length) for value in values]
                )
                for axis, ends, length in zip(
                    self.axes, frame[1:3], (rect.width(), rect.height()), strict=True
                )
            )
            xs, ys = frame.place(*ticks)
            self._grid = [QRectF(x, rect.top(), 1, rect.height()) for x in xs.round().tolist()]
            self._grid += [QRectF(rect.left(), y, rect.width(), 1) for y in ys.round().tolist()]
        return self._frame

    def paint_grid(self, painter: QPainter, frame: Frame) -> None:
        colour = QColor(frame.theme.panel)
        for line in self._grid:
            painter.fillRect(line, colour)

    def draw(self, marks: Sequence[Mark], layer: str = "marks") -> None:
        if marks or self.layers[layer]:
            self.layers[layer] = marks
            self._repaint_canvas()

    def _repaint_canvas(self) -> None:
        """Going through the scene would paint a turn of the event loop later than the panels."""
        self.viewport().update(self._canvas.rect.toAlignedRect())

    def show_stale(self, stale: bool) -> None:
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
        if all(abs(end) < 1e300 for end in (*x, *y)):  # Beyond that, a span overflows.
            self.view_box.setRange(xRange=x, yRange=y, padding=0)

    def include(self, x: Interval, y: Interval, afresh: bool = False) -> None:
        """Show these bounds, leaving an axis still if it shows them well enough."""
        shown = self.frame()[1:3]
        pairs = zip(shown, (x, y), strict=True)
        ranges = tuple(now if suits(now, new) and not afresh else padded(new) for now, new in pairs)
        if ranges != shown:
            self.set_ranges(*ranges)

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
        QWidget.wheelEvent(self, event)  # so that the page scrolls

    def render_to(self, painter: QPainter, target: QRectF) -> None:
        """With every point as a shape, and nothing that only follows the user's attention."""
        self.exporting, layers = True, self.layers
        self.layers = {name: layers[name] for name in layers if name not in ("selection", "hover")}
        self._cache_axes(False)
        try:
            painter.fillRect(target, self.colours.paper)
            self.scene().render(painter, target, QRectF(self.viewport().rect()))
        finally:
            self.exporting, self.layers = False, layers
            self._cache_axes(True)
