"""The table's header: each column's name, and under it a caption that says what the column is."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyle, QStyleOptionHeader, QWidget

from gui.support import theme
from gui.views.table.cells import CAPTION, IN_FIT

_PADDING = 3
_GRIP = 4
"""Pixels at each side of a section in which a press resizes it."""


class ColumnHeader(QHeaderView):
    caption_clicked = Signal(int)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.setSectionsClickable(True)
        self._fonts = {in_fit: theme.font(0.85, bold=in_fit) for in_fit in (False, True)}
        self._arrow = round(10 * theme.current().scale)
        self._locked = False
        self._hovered = -1

    def lock(self, locked: bool) -> None:
        """Make the captions ignore clicks, or accept them again."""
        if locked != self._locked:
            self._locked = locked
            self.viewport().update()

    @property
    def name_height(self) -> int:
        return self.fontMetrics().height() + _PADDING

    def sizeHint(self) -> QSize:
        return QSize(0, self.name_height + QFontMetrics(self._fonts[True]).height() + _PADDING)

    def _data(self, section: int, role: int) -> str:
        return self.model().headerData(section, self.orientation(), role) or ""

    def caption_width(self, section: int) -> int:
        metrics = QFontMetrics(self._fonts[bool(self._data(section, IN_FIT))])
        return metrics.horizontalAdvance(self._data(section, CAPTION)) + self._arrow + 3 * _PADDING

    def caption_rect(self, section: int) -> QRect:
        left, top = self.sectionViewportPosition(section), self.name_height
        return QRect(left, top, self.sectionSize(section), self.height() - top)

    def _caption_at(self, point: QPoint) -> int:
        """The index of the column whose caption would take a click at `point`, or −1."""
        section = self.logicalIndexAt(point)
        if self._locked or section < 0 or not self._data(section, CAPTION):
            return -1
        clickable = self.caption_rect(section).adjusted(_GRIP, 0, -_GRIP, 0)
        return section if clickable.contains(point) else -1

    def _hover(self, section: int) -> None:
        if section != self._hovered:
            self._hovered = section
            self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._caption_at(event.position().toPoint()))
        super().mouseMoveEvent(event)

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(-1)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        section = self._caption_at(event.position().toPoint())
        plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if plain and section >= 0:
            self._hover(-1)  # The menu takes the mouse, so no event will say that it has left.
            self.caption_clicked.emit(section)
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._caption_at(event.position().toPoint()) < 0:
            super().mouseDoubleClickEvent(event)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        option, colours = QStyleOptionHeader(), theme.current()
        self.initStyleOption(option)
        option.rect = rect
        self.style().drawControl(QStyle.ControlElement.CE_HeaderSection, option, painter, self)
        room = rect.adjusted(_PADDING, _PADDING - 1, -_PADDING, 0)
        name = self._data(section, Qt.ItemDataRole.DisplayRole)
        painter.setFont(self.font())
        painter.setPen(QColor(colours.ink))
        painter.drawText(
            room,
            Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextSingleLine,
            self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, room.width()),
        )
        if self._data(section, CAPTION):
            room.setTop(rect.top() + self.name_height)
            self._paint_caption(painter, room.adjusted(0, 0, 0, -_PADDING), section)

    def _paint_caption(self, painter: QPainter, room: QRect, section: int) -> None:
        colours, in_fit = theme.current(), bool(self._data(section, IN_FIT))
        if section == self._hovered:
            painter.fillRect(room, theme.faded(colours.accent, 0.18))
        colour = colours.data if in_fit else colours.muted
        arrow = 0 if self._locked else self._arrow
        metrics = QFontMetrics(self._fonts[in_fit])
        text = self._data(section, CAPTION)
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width() - arrow)
        width = metrics.horizontalAdvance(text)
        room.setLeft(room.left() + (room.width() - width - arrow) // 2)
        painter.setFont(self._fonts[in_fit])
        painter.setPen(QColor(colour))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
        if arrow:
            tip, arm = QPointF(room.left() + width + 0.7 * arrow, room.center().y() + 3), arrow / 4
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(colours.pen(colour))
            painter.drawPolyline([tip + QPointF(-arm, -arm), tip, tip + QPointF(arm, -arm)])
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
