"""An axis of a chart: its title, and ticks at round numbers, decades, dates, classes or groups."""

import html
import math
from collections.abc import Callable
from datetime import datetime

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics

from gui.support import theme
from model.presentation.plotting.dates import date_ticks
from model.presentation.plotting.scales import LINEAR, even_ticks
from model.support.formatting import digits_to_resolve, format_date, format_number

WIDEST_CLASS_LABEL, NARROWEST_GROUP_LABEL, GROUP_LABEL_GAP = 90, 50, 4
TITLE_OVERHANG = 14
"""The pixels by which a title may be longer than its axis."""
LEAST_TITLE_SCALE = 0.7
MOST_TICKS = 12


class ChartAxis(pg.AxisItem):
    def __init__(self, side: str, colours: theme.Theme, size: float) -> None:
        self._origin: datetime | None = None
        self._write: Callable[[float], str] | None = None
        self._classes: tuple[str, str] | None = None
        self._groups: tuple[str, ...] = ()
        self.least_step, self.value_scale = 0.0, LINEAR
        self._title = ""
        self._digit = theme.font(size).pointSizeF() * 0.9
        self._metrics = QFontMetrics(theme.font(size))
        # pyqtgraph sets a range as it starts, which needs all of the above.
        super().__init__(side, pen=colours.rule, textPen=colours.muted, maxTickLength=0)
        self.enableAutoSIPrefix(False)
        if side == "bottom":
            self.setHeight(2 * self._metrics.height() + 8)
        self.setStyle(tickFont=theme.font(size), tickTextOffset=4, hideOverlappingLabels=False)
        self.label.setFont(theme.font(size, bold=size >= 1))
        self.label.setDefaultTextColor(colours.ink)

    def setRange(self, low: float, high: float) -> None:
        """Sets the range and makes room for the tick labels, which pyqtgraph would do only on
        painting."""
        super().setRange(low, high)
        if self.orientation == "left":
            ticks = self.tickValues(low, high, 400)
            texts = [text for step, values in ticks for text in self.tickStrings(values, 1, step)]
            widest = max(map(self._metrics.horizontalAdvance, (*texts, "000")))
            if (width := widest + self._metrics.height() + 12) != self.fixedWidth:
                self.setWidth(width)

    def labelString(self) -> str:
        """The axis title as HTML. A long title is shrunk a little, then elided in the middle."""
        length = self.size().height() if self.orientation == "left" else self.size().width()
        font, room = self.label.font(), int(length) + TITLE_OVERHANG
        share = 0.95 * room / max(QFontMetrics(font).horizontalAdvance(self.labelText), 1)
        font.setPointSizeF(font.pointSizeF() * min(max(share, LEAST_TITLE_SCALE), 1))
        title = QFontMetrics(font).elidedText(self.labelText, Qt.TextElideMode.ElideMiddle, room)
        return f'<span style="font-size: {font.pointSizeF():.2f}pt">{html.escape(title)}</span>'

    def resizeEvent(self, event: object = None) -> None:
        if self.label is not None:
            self.label.setHtml(self.labelString())
        super().resizeEvent(event)

    def name(
        self,
        title: str,
        write: Callable[[float], str] | None = None,
        origin: datetime | None = None,
        classes: tuple[str, str] | None = None,
        groups: tuple[str, ...] = (),
    ) -> None:
        """Sets the title, and how ticks are labelled. `write` formats a tick's value.

        With an `origin`, values are days since that date; `classes` are the labels of 0 and 1, and
        `groups` those of 0, 1, 2…
        """
        before = self._title, self._write is None, self._origin, self._classes, self._groups
        self._title, self._write, self._origin, self._classes = title, write, origin, classes
        self._groups = groups
        if (title, write is None, origin, classes, groups) != before:
            self.setLabel(title)
            self.setRange(*self.range)
            self.resizeEvent()  # pyqtgraph centres the title only on a resize.

    def tickValues(self, low: float, high: float, length: float) -> list[tuple[float, list[float]]]:
        """As many ticks as have room, at round dates or at 1, 2 or 5 times a power of ten."""
        if not (high > low and length > 0):
            return []
        if self._classes:
            return [(0.25, [tick for tick in (0, 0.25, 0.5, 0.75, 1) if low <= tick <= high])]
        if self._groups:
            widest = min(
                max(map(self._metrics.horizontalAdvance, self._groups)), NARROWEST_GROUP_LABEL
            )
            step = math.ceil((widest + GROUP_LABEL_GAP) * (high - low) / length)
            return [(step, [at for at in range(0, len(self._groups), step) if low <= at <= high])]
        scale, characters = self.value_scale, 2
        if self.orientation == "bottom" and scale.logarithmic:
            characters = 4
        elif self.orientation == "bottom":
            samples = self._origin and date_ticks(self._origin, low, high, (high - low) / 6)
            texts = self.tickStrings(samples or [low, high], 1, (high - low) / 2)
            characters = max(map(len, texts))
        elif length < 16 * self._digit:  # A low chart would be left with one tick.
            characters = 0
        rough = max((high - low) * self._digit * (characters + 2.5) / length, self.least_step)
        if self._origin and (dates := date_ticks(self._origin, low, high, rough)):
            return [(rough, dates)]
        if scale.logarithmic:
            return [(rough, [scale.place(value) for value in scale.ticks((low, high), rough)])]
        return [even_ticks(low, high, max(rough, (high - low) / MOST_TICKS))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        if self._groups:
            room = (
                int(spacing * self.size().width() / (self.range[1] - self.range[0]))
                - GROUP_LABEL_GAP
            )
            labels = (self._groups[int(value)] for value in values)
            return [self._metrics.elidedText(t, Qt.TextElideMode.ElideMiddle, room) for t in labels]
        if self._origin:
            return [format_date(self._origin, value) for value in values]
        if self._classes:
            names = {
                place: self._metrics.elidedText(
                    name, Qt.TextElideMode.ElideRight, WIDEST_CLASS_LABEL
                )
                for place, name in zip((0.0, 1.0), self._classes, strict=True)
            }
            return [names.get(value, format_number(value)) for value in values]
        if self.value_scale.logarithmic:
            reached = (self.value_scale.reached(place, spacing / 1000) for place in values)
            return [format_number(value, 12) for value, _resolution in reached]
        if self._write is not None:
            return [self._write(value) for value in values]
        return [
            format_number(value, digits_to_resolve(value, spacing, least=1)) for value in values
        ]
