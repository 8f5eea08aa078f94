"""The report as a file."""

import itertools
import sys
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QBuffer, QEvent, QMarginsF, QSize, QSizeF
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
from PySide6.QtWidgets import QApplication

from gui.views.pages.diagnostics import draw_scatter
from gui.views.pages.stability_charts import draw_shelf_life
from gui.views.plot.chart import Chart
from gui.views.plot.pictures import SHARPNESS, captured, main_figure, png, unseen_chart
from model.files.atomic import write_bytes
from model.files.report import Report
from model.presentation.plotting.points import batch_kinds

PICTURE = QSize(640, 400)
Picture = tuple[str, QImage]


def _report_charts(report: Report) -> Iterator[tuple[str, Chart]]:
    analysis = report.analysis
    if (points := report.points) is not None and analysis.axes:
        yield "fit", main_figure(analysis, points, PICTURE)
    if report.shelf_life:
        chart = unseen_chart(PICTURE)
        draw_shelf_life(chart, report.shelf_life, batch_kinds(report.shelf_life))
        yield "shelf_life", chart
    for scatter in report.scatters:
        draw_scatter(chart := unseen_chart(PICTURE / 2), scatter)
        yield "diagnostics", chart


def report_pictures(report: Report) -> Iterator[Picture]:
    """One at a time, so that the window can answer in between."""
    return ((name, captured(chart)) for name, chart in _report_charts(report))


def _tiled(images: list[QImage]) -> QImage:
    """One whole picture, or up to four quarters."""
    whole = QImage(PICTURE * SHARPNESS, QImage.Format.Format_RGB32)
    whole.fill("white")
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
