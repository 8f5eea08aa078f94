"""Draws the ROC curve, for the window and for reports."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent

from gui.views.plot.chart import Chart
from gui.views.plot.class_marks import threshold_text
from gui.views.plot.marks import Dot, Guide, Key, Label, Legend, Mark, Polyline
from gui.views.plot.symbols import Symbol
from model.presentation.plotting.roc import RocPicture
from model.support.formatting import format_number
from model.support.i18n import _

_SHOWN = -0.04, 1.04


def draw_roc(chart: Chart, picture: RocPicture) -> None:
    """Draws the training and test ROC curves, each with its operating point at the threshold."""
    theme = chart.colours
    chart.name_axes(_("False positive rate"), _("Recall"))
    chart.set_ranges(_SHOWN, _SHOWN)
    lines: list[Mark] = [Guide(0, 1, theme.pen(theme.left_out, 1, dashed=True))]
    dots, keys = [], []
    for each in picture.performances:
        if each.curve is None:
            continue
        colour, confusion = (
            theme.test if each.is_test else theme.fit,
            each.ranking.confusion(picture.threshold),
        )
        name = _("Test set") if each.is_test else _("Training set")
        lines.append(Polyline(*each.curve[:2], theme.pen(colour, 2.4)))
        symbol = Symbol("dot", colour, 13 * theme.scale, theme.paper)
        dots.append(Dot(confusion.false_positive_rate, confusion.recall, symbol))
        keys.append(Key(f"{name}: AUC {format_number(each.area, 3)}", colour, "—"))
    label = Label(1, 0, threshold_text(picture.threshold), theme.ink)
    chart.draw([*lines, label, *dots, Legend(keys)])


class RocChart(Chart):
    """A ROC chart that signals drags, by which the threshold is chosen."""

    dragged = Signal(float, float)
    """The false positive rate and the recall under the mouse."""
    released = Signal()

    def __init__(self) -> None:
        super().__init__(_("ROC curve"), height=100, type_size=1)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self._held = False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._held = self.frame().rect.contains(event.position())
            self.mouseMoveEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._held:
            self.dragged.emit(*np.clip(self.frame().data_at(event.position()), 0, 1).tolist())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._held and event.button() == Qt.MouseButton.LeftButton:
            self._held = False
            self.released.emit()
