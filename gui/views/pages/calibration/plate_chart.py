"""Draws a microplate, with each well coloured by its reading and shaped by its kind of sample."""

import html
import math
from collections.abc import Set
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QHelpEvent, QLinearGradient, QPainter, QPolygonF
from PySide6.QtWidgets import QToolTip

from gui.support import theme
from gui.views.plot.chart import Chart
from gui.views.plot.marks import Frame, Key, Legend
from model.calibration.plate import Plate, WellRow
from model.meaning.labels import SampleKind
from model.meaning.plates import ROW_LETTERS, Well
from model.support.i18n import N_, _

VIRIDIS = "#440154", "#3b528b", "#21918c", "#5ec962", "#fde725"
"""The colours of the readings. Their lightness rises evenly, which suits the colour-blind."""
_SCALE = pg.ColorMap(None, VIRIDIS)
_KINDS = {
    SampleKind.STANDARD: (N_("standard"), "■"),
    SampleKind.QC: (N_("QC"), "◆"),
    SampleKind.BLANK: (N_("blank sample"), "▲"),
    SampleKind.UNKNOWN: (N_("unknown"), "●"),
}
_CORNERS = {
    SampleKind.STANDARD: ((-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)),
    SampleKind.QC: ((0, -1.15), (1.15, 0), (0, 1.15), (-1.15, 0)),
    SampleKind.BLANK: ((0, -1), (1.05, 0.9), (-1.05, 0.9)),
}


class _Wells(NamedTuple):
    plate: Plate
    selected: Set[int]

    def area(self, frame: Frame) -> QRectF:
        """Where the wells lie, leaving room for the letters, the numbers and the colour scale."""
        (rows, columns), line = self.plate.shape, frame.letters.height
        room = frame.rect.adjusted(line, line, 0, -1.5 * line)
        pitch = max(min(room.width() / columns, room.height() / rows), 1)
        return QRectF(
            room.center().x() - pitch * columns / 2, room.top(), pitch * columns, pitch * rows
        )

    def square(self, area: QRectF, well: Well) -> QRectF:
        pitch = area.height() / self.plate.shape[0]
        return QRectF(
            area.left() + pitch * well.column, area.top() + pitch * well.row, pitch, pitch
        )

    def paint(self, painter: QPainter, frame: Frame) -> None:
        area, (low, high) = self.area(frame), self.plate.span or (0, 0)
        self._paint_edges(painter, frame, area)
        for well, row in self.plate.wells.items():
            share = (row.reading - low) / (high - low or 1)
            fill = QColor(frame.theme.paper) if math.isnan(share) else _SCALE.mapToQColor(share)
            self._paint_well(painter, frame, self.square(area, well), row, fill)
        if self.plate.span:
            self._paint_scale(painter, frame, area, low, high)

    def _paint_edges(self, painter: QPainter, frame: Frame, area: QRectF) -> None:
        letters, (rows, columns) = frame.letters, self.plate.shape
        painter.setPen(frame.theme.pen(frame.theme.rule))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(area)
        painter.setPen(QColor(frame.theme.muted))
        step = math.ceil(1.2 * letters.width("24") * rows / area.height())
        for row in range(0, rows, step):
            top = self.square(area, Well(row, 0)).center().y() - letters.height / 2
            letters.draw(painter, area.left() - letters.height, top, ROW_LETTERS[row])
        for column in range(0, columns, step):
            text, middle = str(column + 1), self.square(area, Well(0, column)).center().x()
            letters.draw(
                painter, middle - letters.width(text) / 2, area.top() - letters.height, text
            )

    def _paint_well(
        self, painter: QPainter, frame: Frame, square: QRectF, row: WellRow, fill: QColor
    ) -> None:
        colours, centre, radius = frame.theme, square.center(), 0.38 * square.width()
        if row.row_id in self.selected and frame.for_screen:
            painter.fillRect(square, QColor(colours.selected))
        painter.setPen(colours.pen(colours.muted))
        painter.setBrush(fill)
        if corners := _CORNERS.get(row.kind):
            painter.drawPolygon(QPolygonF([centre + QPointF(*at) * radius for at in corners]))
        else:
            painter.drawEllipse(centre, radius, radius)
        if row.is_left_out:
            arms = QPointF(radius, radius), QPointF(radius, -radius)
            for pen in colours.pen(colours.paper, 4), colours.pen(colours.ink, 1.5):
                painter.setPen(pen)
                painter.drawLines([QLineF(centre - arm, centre + arm) for arm in arms])

    def _paint_scale(
        self, painter: QPainter, frame: Frame, area: QRectF, low: float, high: float
    ) -> None:
        letters, column = frame.letters, self.plate.reading
        name = letters.fitted(column.name, round(area.width() / 3))
        start, end = f"{name}:  {column.show(low)} ", f" {column.show(high)}"
        line = QRectF(area.left(), area.bottom() + letters.height / 3, area.width(), letters.height)
        bar = line.adjusted(letters.width(start), 3, -letters.width(end), -3)
        gradient = QLinearGradient(bar.topLeft(), bar.topRight())
        for stop, colour in zip(np.linspace(0, 1, len(VIRIDIS)), VIRIDIS, strict=True):
            gradient.setColorAt(stop, QColor(colour))
        painter.fillRect(bar, gradient)
        painter.setPen(QColor(frame.theme.ink))
        letters.draw(painter, line.left(), line.top(), start)
        letters.draw(painter, bar.right(), line.top(), end)


class PlateChart(Chart):
    _wells: _Wells | None = None

    def __init__(self, colours: theme.Theme | None = None, type_size: float = 0.85) -> None:
        super().__init__(_("Plate"), height=240, type_size=type_size, colours=colours)
        for side in "bottom", "left":
            self.plotItem.hideAxis(side)

    def paint_grid(self, painter: QPainter, frame: Frame) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def display(self, plate: Plate, selected: Set[int] = frozenset()) -> None:
        rows, muted = plate.wells.values(), self.colours.muted
        kinds = {row.kind for row in rows}
        keys = [
            Key(_(text), muted, glyph) for kind, (text, glyph) in _KINDS.items() if kind in kinds
        ]
        if any(math.isnan(row.reading) for row in rows):
            keys.append(Key(_("no reading"), muted, "○"))
        if any(row.is_left_out for row in rows):
            keys.append(Key(_("left out"), self.colours.ink, "×"))
        self._wells = _Wells(plate, selected)
        self.draw([self._wells, Legend(keys)])

    def square_of(self, well: Well) -> QRectF:
        assert self._wells is not None
        return self._wells.square(self._wells.area(self.frame()), well)

    def well_at(self, position: QPointF) -> Well | None:
        wells = self._wells.plate.wells if self._wells else ()
        return next((well for well in wells if self.square_of(well).contains(position)), None)

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return bool(super().viewportEvent(event))
        well = self.well_at(QPointF(event.pos()))
        lines = self._wells.plate.details(well) if self._wells and well else []
        text = "".join(f"<div style='white-space: pre'>{html.escape(line)}</div>" for line in lines)
        QToolTip.showText(event.globalPos(), text, self)
        return True
