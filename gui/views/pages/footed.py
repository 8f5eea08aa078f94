"""A page with controls fixed at its foot, so that changing results never move them."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from gui.views.widgets.basic import column
from gui.views.widgets.page import Page


class FootedPage(Page):
    def __init__(self, *parts: QWidget, foot: QWidget) -> None:
        self._foot = QWidget()
        column(foot, on=self._foot).setContentsMargins(12, 4, 12, 8)
        super().__init__(*parts)
        self._foot.setParent(self)

    @property
    def least_width(self) -> int:
        return max(super().least_width, self._foot.minimumSizeHint().width())

    def _place_foot(self) -> None:
        height = self._foot.sizeHint().height()
        self._foot.setGeometry(0, self.height() - height, self.width(), height)
        if height != self.viewportMargins().bottom():
            self.setViewportMargins(0, 0, 0, height)

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place_foot()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._place_foot()
