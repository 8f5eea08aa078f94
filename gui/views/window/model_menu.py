"""The kinds of model, as a gallery that drops from the top bar."""

import itertools
from collections.abc import Mapping
from functools import partial
from typing import cast

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QKeyEvent, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QAbstractButton, QFrame, QGridLayout, QPushButton, QWidget

from gui.support import theme
from gui.views.plot.marks import polygon
from gui.views.widgets.basic import label, row, tint
from model.files.sketches import Sketch
from model.kinds.kind import Kind
from model.kinds.registry import KINDS
from model.support.i18n import _

GAP = 5
_BY_KEY = Qt.FocusReason.TabFocusReason


class KindButton(QAbstractButton):
    def __init__(self, kind: Kind) -> None:
        super().__init__()
        self.kind, self.in_use = kind, False
        self.sketch: Sketch | None = None
        self.setText(_(kind.title))
        self._equation = kind.titled_equation()
        self.setAccessibleDescription(self._equation)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._fonts = theme.font(bold=True), theme.font(0.95)
        self._line = self.fontMetrics().height()

    def _thumbnail(self) -> QRect:
        return QRect(GAP, GAP, round(3.2 * self._line), 2 * self._line + GAP)

    def sizeHint(self) -> QSize:
        texts = zip(self._fonts, (self.text(), self._equation), strict=True)
        width = max(QFontMetrics(font).horizontalAdvance(text) for font, text in texts)
        return self._thumbnail().size() + QSize(width + 5 * GAP, 2 * GAP)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, frame = theme.current(), self._thumbnail()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            tinted = self.in_use or self.underMouse()
            painter.setBrush(theme.faded(colours.accent, 0.14 if tinted else 0))
            painter.setPen(colours.pen(colours.accent, 1.5, opacity=int(self.hasFocus())))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), 4, 4)
            lines = self._fonts, (self.text(), self._equation), (colours.ink, colours.muted)
            for number, (font, text, colour) in enumerate(zip(*lines, strict=True)):
                painter.setFont(font)
                painter.setPen(QColor(colour))
                baseline = GAP + 2 + number * self._line + self.fontMetrics().ascent()
                painter.drawText(frame.right() + 2 * GAP, baseline, text)
            painter.setBrush(QColor(colours.paper))
            painter.setPen(colours.pen(colours.rule))
            painter.drawRoundedRect(frame, 3, 3)
            if self.sketch:
                painter.setClipRect(frame)
                _paint_sketch(painter, frame.adjusted(GAP, GAP, -GAP, -GAP), self.sketch)


def _paint_sketch(painter: QPainter, rect: QRect, sketch: Sketch) -> None:
    colours = theme.current()
    points, curve = (
        (rect.left() + x * rect.width(), rect.bottom() - y * rect.height()) for x, y in sketch
    )
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.faded(colours.data, 0.8))
    for x, y in zip(*points, strict=True):
        painter.drawEllipse(QPointF(x, y), 1.4 * colours.scale, 1.4 * colours.scale)
    painter.setPen(colours.pen(colours.fit, 1.4))
    painter.drawPolyline(polygon(*curve))


class ModelMenu(QFrame):
    """The gallery of kinds. Up and Down move between kinds; Right and Left reach examples."""

    kind_chosen = Signal(object)
    example_chosen = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setFrameShape(QFrame.Shape.Box)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        tint(self, QPalette.ColorRole.WindowText, theme.current().muted)
        self.setAccessibleName(_("Model"))
        # Otherwise a click on the button that opened the menu would close and reopen it.
        self.setAttribute(Qt.WidgetAttribute.WA_NoMouseReplay)
        self.buttons: dict[str, KindButton] = {}
        self.examples: dict[str, QPushButton] = {}
        self.setLayout(halves := row())
        halves.setContentsMargins(10, 4, 10, 8)
        halves.setSpacing(16)
        grids = QGridLayout(), QGridLayout()
        for group, kinds in itertools.groupby(KINDS.values(), lambda kind: kind.group):
            grid = grids[0 if 2 * len(self.buttons) < len(KINDS) else 1]
            title = label(_(group))
            title.setContentsMargins(GAP, 6, 0, 2)
            grid.addWidget(title, grid.rowCount(), 0)
            for kind in kinds:
                self._add(grid, kind)
        for grid in grids:
            grid.setSpacing(0)
            grid.setRowStretch(grid.rowCount(), 1)
            halves.addLayout(grid)

    def _add(self, grid: QGridLayout, kind: Kind) -> None:
        button = self.buttons[kind.name] = KindButton(kind)
        example = self.examples[kind.name] = QPushButton(_("Example"), flat=True)
        example.setAccessibleName(_("Open an example of {kind}").format(kind=_(kind.title)))
        tint(example, QPalette.ColorRole.ButtonText, theme.current().data)
        line = grid.rowCount()
        for index, part, signal in (0, button, self.kind_chosen), (1, example, self.example_chosen):
            grid.addWidget(part, line, index)
            part.clicked.connect(self.close)
            part.clicked.connect(partial(lambda signal, *_checked: signal.emit(kind), signal))
            part.installEventFilter(self)

    def show_sketches(self, sketches: Mapping[str, Sketch]) -> None:
        for name, button in self.buttons.items():
            button.sketch = sketches[name]
            button.update()

    def drop_from(self, anchor: QWidget, in_use: str) -> None:
        """Open the gallery under `anchor`, with the focus on the kind named `in_use`."""
        for name, button in self.buttons.items():
            button.in_use = name == in_use
        self.adjustSize()
        at, room = anchor.mapToGlobal(QPoint(0, anchor.height())), anchor.screen().geometry()
        self.move(
            max(min(at.x(), room.right() - self.width()), room.left()),
            max(min(at.y(), room.bottom() - self.height()), room.top()),
        )
        self.show()
        self.buttons[in_use].setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress):
            return False
        columns: list[list[QAbstractButton]] = [[*self.buttons.values()], [*self.examples.values()]]
        own = next(column for column in columns if watched in column)
        index, key = own.index(cast(QAbstractButton, watched)), Qt.Key(event.key())
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            own[index].click()
        elif key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            own[(index + (1 if key == Qt.Key.Key_Down else -1)) % len(own)].setFocus(_BY_KEY)
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            columns[1 if key == Qt.Key.Key_Right else 0][index].setFocus(_BY_KEY)
        else:
            return False
        return True
