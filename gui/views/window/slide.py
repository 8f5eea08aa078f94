"""Exports the window's centre as a 16:9 slide, under its equation and without drag handles."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter, QPdfWriter, QRegion
from PySide6.QtWidgets import QScrollArea, QWidget

from gui.support import theme
from gui.views.plot.chart import Chart
from gui.views.plot.marks import Dot, Dots, Mark
from gui.views.plot.pictures import png
from gui.views.widgets.basic import shortened
from gui.views.window.centre import Centre
from gui.views.window.header import Headline

PIXELS = QSize(1920, 1080)
INCHES = QSizeF(40 / 3, 7.5)
WIDTH, MARGIN = 960, 24
"""The slide's width and margin in window pixels, chosen so that a room can read the type."""


class Slide(NamedTuple):
    title: str
    headline: Headline | None
    caption: str
    centre: Centre


def _is_handle(mark: Mark) -> bool:
    return isinstance(mark, Dot | Dots) and mark.symbol.shape == "handle"


@contextmanager
def _without_handles(chart: Chart) -> Iterator[None]:
    layers = chart.layers
    chart.layers = {name: [m for m in layers[name] if not _is_handle(m)] for name in layers}
    try:
        yield
    finally:
        chart.layers = layers


def _paint_whole(painter: QPainter, content: QWidget, target: QRect) -> None:
    """Paint all of a scroll area's content, shrunk to fit `target`."""
    shrink = min(target.width() / content.width(), target.height() / content.height(), 1)
    painter.save()
    painter.translate(target.topLeft())
    painter.scale(shrink, shrink)
    content.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
    painter.restore()


def _paint_picture(painter: QPainter, picture: QWidget, target: QRect) -> None:
    """Paint a page's picture. Charts are drawn as vectors, so that they stay sharp."""
    if isinstance(picture, QScrollArea) and (content := picture.widget()) is not None:
        _paint_whole(painter, content, target)
        return
    rest = QRegion(picture.rect())
    for chart in [picture] if isinstance(picture, Chart) else picture.findChildren(Chart):
        if chart.isVisible():
            own = QRect(chart.mapTo(picture, QPoint()), chart.size())
            rest -= QRegion(own)
            chart.plotItem.layout.activate()
            with _without_handles(chart):
                chart.render_to(painter, QRectF(own.translated(target.topLeft())))
    if not rest.isEmpty():
        corner = target.topLeft() + rest.boundingRect().topLeft()
        picture.render(painter, corner, rest, QWidget.RenderFlag.DrawChildren)


def _paint(slide: Slide, painter: QPainter, device_width: int) -> None:
    colours, headline = theme.current(), slide.headline or Headline("", False, [])
    width, margin = round(WIDTH * colours.scale), round(MARGIN * colours.scale)
    page = QRect(0, 0, width, round(width * 9 / 16))
    painter.scale(device_width / width, device_width / width)
    painter.fillRect(page.adjusted(0, 0, 1, 1), QColor(colours.paper))
    room = page.adjusted(margin, margin // 2, -margin, -margin // 2)
    for text, colour, font in (
        (slide.title, colours.muted, theme.font()),
        (
            headline.text,
            colours.fit if headline.is_equation else colours.ink,
            theme.font(1.5, bold=True),
        ),
        (slide.caption, colours.ink, theme.font(1.15)),
    ):
        if text:
            painter.setFont(font)
            painter.setPen(QColor(colour))
            text = shortened(text, painter.fontMetrics(), room.width(), lines=3)
            used = painter.boundingRect(room, Qt.TextFlag.TextWordWrap, text)
            painter.drawText(room, Qt.TextFlag.TextWordWrap, text)
            room.setTop(used.bottom() + margin // 6)
    with slide.centre.resized(room.size()):
        for picture in slide.centre.pictures:
            corner = room.topLeft() + picture.mapTo(slide.centre, QPoint())
            _paint_picture(painter, picture, QRect(corner, picture.size()))


def slide_png(slide: Slide) -> bytes:
    image = QImage(PIXELS, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        _paint(slide, painter, image.width())
    return png(image)


def slide_pdf(slide: Slide) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(slide.title)
    writer.setCreator("Slopewise")
    writer.setResolution(slide.centre.logicalDpiX())
    writer.setPageSize(QPageSize(INCHES, QPageSize.Unit.Inch))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        _paint(slide, painter, writer.width())
    return bytes(buffer.data().data())


SLIDE_FORMATS = {".png": slide_png, ".pdf": slide_pdf}
