"""Charts as pictures, and the report as a file."""

import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QMarginsF, QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QFont,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from gui.support import theme
from gui.views.pages.diagnostics import draw_scatter
from gui.views.pages.shelf_life import draw_shelf_life
from gui.views.plot.chart import Chart
from gui.views.plot.cloud import Cloud
from gui.views.plot.fit_marks import fit_layers, ghost_marks, name_fit_axes
from gui.views.plot.fit_plot import LAYERS
from model.document.document import View
from model.files.atomic import write_bytes
from model.files.report import Report
from model.presentation.plotting.points import batch_kinds
from model.presentation.plotting.ranges import with_questions

PICTURE = QSize(640, 400)
SHARPNESS = 2
Picture = tuple[str, QImage]


def chart_image(chart: Chart) -> QImage:
    image = QImage(chart.viewport().size() * SHARPNESS, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        chart.render_to(painter, QRectF(image.rect()))
    return image


def png(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


def svg(chart: Chart) -> bytes:
    """pyqtgraph's own SVG exporter fails on this version of Qt."""
    buffer, generator, size = QBuffer(), QSvgGenerator(), chart.viewport().size()
    generator.setOutputDevice(buffer)
    generator.setSize(size)
    generator.setResolution(chart.logicalDpiX())
    generator.setViewBox(QRect(0, 0, size.width(), size.height()))
    with QPainter(generator) as painter:
        chart.render_to(painter, QRectF(generator.viewBox()))
    return bytes(buffer.data().data())


def _unseen_chart(size: QSize, layers: tuple[str, ...] = ("marks",)) -> Chart:
    chart = Chart("", layers, 50, 0.9 / theme.current().scale, theme.LIGHT)
    chart.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    chart.resize(size)
    chart.show()
    return chart


def _captured(chart: Chart) -> QImage:
    chart.plotItem.layout.activate()
    image = chart_image(chart)
    chart.deleteLater()
    return image


def _report_charts(report: Report) -> Iterator[tuple[str, Chart]]:
    analysis = report.analysis
    if (points := report.points) is not None and analysis.axes:
        chart = _unseen_chart(PICTURE, LAYERS)
        name_fit_axes(chart, analysis)
        chart.include(*with_questions(analysis, *points.bounds), afresh=True)
        layers = fit_layers(analysis, chart.frame(), View())
        layers["points"] = [Cloud(points.x, points.y, points.kinds, size=10)]
        layers["ghosts"] = list(ghost_marks(analysis, chart.colours, 10))
        for layer, marks in layers.items():
            chart.draw(marks, layer)
        yield "fit", chart
    if report.shelf_life:
        chart = _unseen_chart(PICTURE)
        draw_shelf_life(chart, report.shelf_life, batch_kinds(report.shelf_life))
        yield "shelf_life", chart
    for scatter in report.diagnostics.scatters if analysis.fit.dof else ():
        draw_scatter(chart := _unseen_chart(PICTURE / 2), scatter)
        yield "diagnostics", chart


def report_pictures(report: Report) -> Iterator[Picture]:
    """One at a time, so that the window can answer in between."""
    return ((name, _captured(chart)) for name, chart in _report_charts(report))


def _tiled(images: list[QImage]) -> QImage:
    """One whole picture, or four quarters."""
    whole = QImage(PICTURE * SHARPNESS, QImage.Format.Format_RGB32)
    with QPainter(whole) as painter:
        for place, image in enumerate(images):
            painter.drawImage(place % 2 * image.width(), place // 2 * image.height(), image)
    return whole


def _finish_layout(document: QTextDocument) -> None:
    """In steps, since each holds the interpreter, and a list of rows may fill 100 pages."""
    for number in range(0, document.blockCount(), 10):
        document.documentLayout().blockBoundingRect(document.findBlockByNumber(number))
    document.pageCount()


def _keep_tables_whole(document: QTextDocument) -> None:
    """Start a page at the heading of a short table that would be cut. Qt has no rule for it."""
    layout, page = document.documentLayout(), document.pageSize().height()
    _finish_layout(document)  # Changing a half-made one loses text.
    for table in document.rootFrame().childFrames():
        heading = document.findBlock(table.firstPosition() - 1)
        top = layout.blockBoundingRect(heading).top()
        bottom = layout.blockBoundingRect(document.findBlock(table.lastPosition())).bottom()
        if top // page != bottom // page and bottom - top < page / 2:
            style = heading.blockFormat()
            style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(heading).setBlockFormat(style)
            _finish_layout(document)


def _pdf(html: str, title: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Slopewise")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(16, 16, 16, 16), QPageLayout.Unit.Millimeter)
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setDefaultFont(QFont("sans-serif", 9))
    document.setHtml(html)
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    _keep_tables_whole(document)
    document.print_(writer)
    return bytes(buffer.data().data())


def write_report(path: Path, report: Report, pictures: list[Picture]) -> None:
    """Uses no widget, so it may run on a worker thread."""
    parts = itertools.groupby(pictures, key=lambda picture: picture[0])
    html = report.html(
        {name: png(_tiled([image for _name, image in part])) for name, part in parts}
    )
    write_bytes(path, _pdf(html, report.title) if path.suffix.lower() == ".pdf" else html.encode())


def write_report_offscreen(path: Path, report: Report) -> None:
    """For the command line. Only Linux may lack a display; elsewhere, fonts need the real one."""
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    application = QApplication.instance() or QApplication(["slopewise", *platform])
    write_report(path, report, list(report_pictures(report)))
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
