"""A column's summary statistics, above its histogram or the counts of its groups."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from gui.support import theme
from model.presentation.column_summary import MOST_GROUP_BARS, Summary
from model.support.i18n import _

_MARGIN = 8
_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


def paint_histogram(painter: QPainter, room: QRectF, counts: Sequence[int], colour: str) -> None:
    for index, count in enumerate(counts):
        if count:  # Even one outlier among a million rows gets a visible bar.
            width, height = room.width() / len(counts), max(room.height() * count / max(counts), 2)
            bar = QRectF(room.left() + index * width, room.bottom() - height, width - 1, height)
            painter.fillRect(bar, QColor(colour))


class SummaryView(QWidget):
    """A column's summary, of a fixed size so that its menu holds still when the figures arrive."""

    def __init__(self) -> None:
        super().__init__()
        self.summary = Summary(_("Working…"), [], [])

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        size = QSize(metrics.horizontalAdvance("0" * 44), metrics.height() * (MOST_GROUP_BARS + 1))
        return size + QSize(2 * _MARGIN, 2 * _MARGIN)

    def display(self, summary: Summary) -> None:
        self.summary = summary
        self.setAccessibleName(summary.figures)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        summary, colours, line = self.summary, theme.current(), self.fontMetrics().height()
        room = QRectF(self.rect()).adjusted(_MARGIN, _MARGIN / 2, -_MARGIN, -_MARGIN / 2)
        with QPainter(self) as painter:
            painter.setPen(QColor(colours.ink))
            used = painter.boundingRect(room, Qt.TextFlag.TextWordWrap, summary.figures)
            painter.drawText(room, Qt.TextFlag.TextWordWrap, summary.figures)
            room.setTop(used.bottom() + _MARGIN / 2)
            if summary.of_groups:
                self._paint_groups(painter, room)
            elif summary.counts:
                bars = room.adjusted(0, 0, 0, -line)
                paint_histogram(painter, bars, summary.counts, colours.data)
                painter.setPen(QColor(colours.muted))
                for side, text in zip((_LEFT, _RIGHT), summary.labels, strict=True):
                    painter.drawText(room, side | Qt.AlignmentFlag.AlignBottom, text)

    def _paint_groups(self, painter: QPainter, room: QRectF) -> None:
        counts, metrics = self.summary.counts, self.fontMetrics()
        room.setHeight(metrics.height() - 1)
        for label, count in zip(self.summary.labels, counts, strict=True):
            bar = room.adjusted(0, 0, room.width() * (count / max(counts) - 1), 0)
            painter.fillRect(bar, theme.faded(theme.current().data, 0.25))
            name = metrics.elidedText(label, Qt.TextElideMode.ElideMiddle, int(0.75 * room.width()))
            for side, text in (_LEFT, name), (_RIGHT, str(count)):
                painter.drawText(
                    room.adjusted(3, 0, -3, 0), side | Qt.TextFlag.TextSingleLine, text
                )
            room.translate(0, metrics.height())
