"""Exports the visible charts as one image, laid out anew so that text keeps its size."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPalette, QPdfWriter, QRegion
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QComboBox, QWidget

from gui.views.plot.chart import Chart
from gui.views.plot.pictures import png
from model.document.figure import MM_PER_INCH, PictureSize

_CONTROLS = QAbstractButton, QAbstractSlider, QComboBox


def _parts(picture: QWidget) -> Iterator[QWidget]:
    """The picture's charts, and its other visible widgets that are not controls, such as
    headings."""
    inside = [child for child in picture.children() if isinstance(child, QWidget)]
    if isinstance(picture, Chart) or not inside:
        yield picture
        return
    for child in inside:
        if child.isVisible() and not isinstance(child, _CONTROLS):
            yield from _parts(child)


def _paint(painter: QPainter, pictures: Sequence[QWidget], size: QSizeF) -> None:
    """Paints the pictures in the same arrangement as on screen."""
    parts = [part for picture in pictures for part in _parts(picture)]
    rects = [QRectF(part.mapTo(part.window(), QPointF()), part.size()) for part in parts]
    whole = QRectF()
    for rect in rects:
        whole = whole.united(rect)
    across, down = size.width() / whole.width(), size.height() / whole.height()
    painter.fillRect(QRectF(QPointF(), size), parts[0].palette().color(QPalette.ColorRole.Base))
    for part, rect in zip(parts, rects, strict=True):
        corner = rect.topLeft() - whole.topLeft()
        cell = QRectF(
            corner.x() * across, corner.y() * down, rect.width() * across, rect.height() * down
        )
        painter.save()
        if isinstance(part, Chart):
            part.render_to(painter, cell, cell.size())
        else:
            scale = min(across, down)
            painter.translate(cell.center())
            painter.scale(scale, scale)
            painter.translate(-rect.width() / 2, -rect.height() / 2)
            part.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
        painter.restore()


def _on_screen(pictures: Sequence[QWidget], size: PictureSize) -> tuple[int, QSize]:
    """The screen's dots per inch, at which text was measured, and the export's size in screen
    pixels."""
    dpi = pictures[0].logicalDpiX()
    return dpi, QSize(*size.pixels(dpi))


def as_image(pictures: Sequence[QWidget], size: PictureSize) -> QImage:
    _dpi, layout = _on_screen(pictures, size)
    image = QImage(*size.pixels(size.dpi), QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        painter.scale(image.width() / layout.width(), image.height() / layout.height())
        _paint(painter, pictures, QSizeF(layout))
    image.setDotsPerMeterX(per_metre := round(size.dpi * 1000 / MM_PER_INCH))
    image.setDotsPerMeterY(per_metre)
    return image


def _as_png(pictures: Sequence[QWidget], size: PictureSize) -> Callable[[], bytes]:
    image = as_image(pictures, size)
    return lambda: png(image)


def _as_svg(pictures: Sequence[QWidget], size: PictureSize) -> Callable[[], bytes]:
    """Paints through QSvgGenerator, since pyqtgraph's SVG exporter fails on this version of Qt."""
    buffer, generator, (dpi, layout) = QBuffer(), QSvgGenerator(), _on_screen(pictures, size)
    generator.setOutputDevice(buffer)
    generator.setSize(layout)
    generator.setResolution(dpi)
    generator.setViewBox(QRectF(QPointF(), QSizeF(layout)))
    with QPainter(generator) as painter:
        _paint(painter, pictures, QSizeF(layout))
    content = bytes(buffer.data().data())
    return lambda: content


def _as_pdf(pictures: Sequence[QWidget], size: PictureSize) -> Callable[[], bytes]:
    buffer, (dpi, layout) = QBuffer(), _on_screen(pictures, size)
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer, sides = QPdfWriter(buffer), QSizeF(size.width, size.height)
    writer.setCreator("Slopewise")
    writer.setResolution(dpi)
    writer.setPageSize(
        QPageSize(sides, QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        _paint(painter, pictures, QSizeF(layout))
    content = bytes(buffer.data().data())
    return lambda: content


FORMATS = {".png": _as_png, ".svg": _as_svg, ".pdf": _as_pdf}
"""The exporters, by suffix. Each paints now, and returns a thread-safe getter of the bytes."""
