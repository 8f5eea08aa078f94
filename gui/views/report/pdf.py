"""Lays a report out on A4 pages, as PDF.

Qt holds the GIL while it lays text out, so it is never given more than about a page.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextDocument,
    QTextOption,
)

from model.presentation.listing import Listing
from model.report import Report
from model.report.parts import Part, Plot
from model.support.i18n import _
from model.support.progress import checkpoint

GAP, FOOTER = 14, 28
MOST_LINES = 56
"""The most lines that are typeset at once: a few more than a page holds."""
LEAST_LINES = 4
"""A section starts on the next page if fewer of its lines would fit on this one."""
LEAST_SIGNED = 3
"""The fewest sections on the last page: the method, the source and the signatures."""
_LONG_IN_A_CELL = re.compile(r"(?:\S{12,40}?(?<![\d.,+−e-])|\S{40})(?=\S{4})")
"""The start of a long word, up to a point that is not within a number."""
_LONG_IN_A_SENTENCE = re.compile(r"\S{70}")


class Piece(NamedTuple):
    """Typeset text, which is drawn smaller if it would be wider than the page."""

    text: QTextDocument
    scale: float

    @property
    def height(self) -> float:
        return self.scale * self.text.size().height()


PageLayout = list[tuple[float, Piece]]
"""The typeset pieces of one page, each with its distance from the top."""
Typesetter = Callable[[Part], Piece]


def _breakable(part: Part) -> Part:
    """The section with zero-width spaces in its long words, since lines break only at spaces."""
    cell, sentence = (
        partial(pattern.sub, "\\g<0>\u200b") for pattern in (_LONG_IN_A_CELL, _LONG_IN_A_SENTENCE)
    )
    old = part.listing
    rows = [tuple(map(cell, row)) for row in old.rows]
    header, notes = tuple(map(cell, old.header)), tuple(map(sentence, old.notes))
    return replace(part, listing=Listing(sentence(old.title), header, rows, notes))


def _typeset(
    report: Report, pictures: Mapping[Plot, bytes], writer: QPdfWriter, part: Part
) -> Piece:
    text = QTextDocument(documentMargin=0)
    # Qt's default would also break a number that is wider than its column.
    option = text.defaultTextOption()
    option.setWrapMode(QTextOption.WrapMode.WordWrap)
    text.setDefaultTextOption(option)
    text.documentLayout().setPaintDevice(writer)
    text.setHtml(report.html(pictures, only=_breakable(part)))
    text.setTextWidth(writer.width())
    return Piece(text, writer.width() / max(text.size().width(), writer.width()))


def _fitting(
    part: Part, start: int, most: int, room: float, typeset: Typesetter
) -> tuple[int, Piece]:
    """Typeset as many of a section's lines from `start` as there is room for, but at least one."""
    count = min(len(part) - start, most)
    while True:
        piece = typeset(part.cut(start, start + count))
        if (height := piece.height) <= room or count <= 1:
            return count, piece
        count = max(min(count - 1, int(count * room / height)), 1)


def _pages(report: Report, height: float, typeset: Typesetter) -> Iterator[PageLayout]:
    page, top = PageLayout(), 0.0
    for done, part in enumerate(report.parts):
        start, most = 0, MOST_LINES
        while True:
            checkpoint(done / len(report.parts))
            count, piece = _fitting(part, start, most, height - top, typeset)
            is_rest = start + count == len(part)
            is_short = len(part) <= 3 * LEAST_LINES and part.style != "cautions"
            is_among_plots = start + count < len(part.plot_rows)
            ends_well = is_rest or is_among_plots or (count >= LEAST_LINES and not is_short)
            if not page or (ends_well and top + piece.height <= height):
                page.append((top, piece))
                top, start = top + piece.height + GAP, start + count
                if is_rest:
                    break
                # The next page will hold about as much, which saves trying more.
                most = max(int(count * height / piece.height), 1)
            yield page
            page, top = [], 0.0
    yield page


def _fill_last_page(pages: list[PageLayout], height: float) -> None:
    """Move sections over from the page before, since nobody should sign a nearly empty page."""
    while len(pages) > 1 and len(pages[-1]) < LEAST_SIGNED and len(pages[-2]) > 1:
        moved = pages[-2][-1][1]
        lowered = [(top + moved.height + GAP, piece) for top, piece in pages[-1]]
        top, last = lowered[-1]
        if top + last.height > height:
            return
        pages[-2:] = pages[-2][:-1], [(0.0, moved), *lowered]


def _draw_footer(painter: QPainter, area: QRectF, left: str, right: str) -> None:
    font = QFont("sans-serif")
    font.setPixelSize(10)
    painter.setFont(font)
    painter.setPen(QColor("#556070"))
    metrics, bottom = painter.fontMetrics(), Qt.AlignmentFlag.AlignBottom
    room = int(area.width()) - metrics.horizontalAdvance(right) - GAP
    left = metrics.elidedText(left, Qt.TextElideMode.ElideMiddle, room)
    painter.drawText(area, bottom | Qt.AlignmentFlag.AlignLeft, left)
    painter.drawText(area, bottom | Qt.AlignmentFlag.AlignRight, right)


def _writer(buffer: QBuffer, title: str) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setTitle(title)
    writer.setCreator("Slopewise")
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(17, 14, 17, 12), QPageLayout.Unit.Millimeter)
    return writer


def pdf(report: Report, pictures: Mapping[Plot, bytes]) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = _writer(buffer, report.title)
    area = QRectF(0, 0, writer.width(), writer.height())

    typeset = partial(_typeset, report, pictures, writer)
    pages = list(_pages(report, area.height() - FOOTER, typeset))
    _fill_last_page(pages, area.height() - FOOTER)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, page in enumerate(pages, 1):
            checkpoint(number / len(pages))
            for top, piece in page:
                painter.translate(0, top)
                painter.scale(piece.scale, piece.scale)
                piece.text.drawContents(painter)
                painter.resetTransform()
            page_number = _("Page {number} of {count}").format(number=number, count=len(pages))
            _draw_footer(painter, area, f"{report.title} · {report.made}", page_number)
            if number < len(pages):
                writer.newPage()
    return bytes(buffer.data().data())
