"""Shows the centre's old picture beside the new one, once a lesson has tested a student's guess."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPalette, QPixmap
from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from gui.views.plot.chart import Chart
from gui.views.widgets.basic import Text
from gui.views.window.centre import Centre
from model.support.i18n import _


class _Still(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.picture = QPixmap()

    def paintEvent(self, event: QPaintEvent) -> None:
        size = self.picture.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawPixmap(QRect(QPoint(), size), self.picture)


class BeforeAfter(QWidget):
    def __init__(self, centre: Centre) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._centre, self.before = centre, _Still()
        self._titles = [Text(title, bold=True) for title in (_("Before"), _("After"))]
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        for index, (title, picture) in enumerate(
            zip(self._titles, (self.before, centre), strict=True)
        ):
            title.label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            grid.addWidget(title, 0, index)
            grid.addWidget(picture, 1, index)
        grid.setRowStretch(1, 1)
        grid.setColumnStretch(1, 1)
        self.display(None)

    def snapshot(self) -> QPixmap:
        """An image of the centre, at the size that it will have as the Before half."""
        text_height = 3 * self.fontMetrics().lineSpacing()
        with self._centre.resized(QSize(self.width() // 2, self.height() - text_height)):
            self._centre.grab()  # Rendering delivers the pending resizes to the charts.
            for layout in self._centre.findChildren(QLayout):
                layout.activate()
            for chart in self._centre.findChildren(Chart):
                chart.plotItem.layout.activate()
            return self._centre.grab()

    def display(self, before: QPixmap | None) -> None:
        """Shows the image `before` beside the live centre, or with None the centre alone."""
        self.before.picture = before or QPixmap()
        self._grid.setColumnStretch(0, 0 if before is None else 1)
        for part in self.before, *self._titles:
            part.setVisible(before is not None)
        self.before.update()
