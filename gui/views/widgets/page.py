"""A page of the side panel, and the boxes that it is built from."""

from enum import Enum, auto

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QHBoxLayout,
    QLabel,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from gui.support import theme
from gui.views.widgets.basic import caption, column
from model.support.i18n import _


class LiveBox(QWidget):
    """A container of results that greys them while they are out of date, or says why there are
    none."""

    state_changed = Signal()

    def __init__(self, *parts: QWidget | QHBoxLayout | QVBoxLayout) -> None:
        super().__init__()
        self.body, self.problem = QWidget(), caption()
        column(*parts, on=self.body)
        self.problem.label.setAlignment(Qt.AlignmentFlag.AlignTop)
        column(self.problem, self.body, on=self)
        self._badge = QLabel(_("Updating…"), self, margin=3)
        self._badge.setAutoFillBackground(True)
        self._badge.adjustSize()
        self._badge.hide()
        self.pending = self.greyed = False
        self._patience = QTimer(self, singleShot=True, interval=theme.PATIENCE_MS)
        self._patience.timeout.connect(self._grey)

    def show_pending(self, pending: bool, patient: bool = False) -> None:
        """Greys the results while `pending`; if `patient`, only once the wait is long enough to
        notice."""
        was, self.pending = self.pending, pending
        if not (pending and patient):
            self._patience.stop()
            self._grey()
        elif not was:
            self._patience.start()

    def _grey(self) -> None:
        if self.greyed != self.pending:
            self.greyed = self.pending
            self.body.setEnabled(not self.greyed)
            self._badge.setVisible(self.greyed)
            self.state_changed.emit()

    def show_problem(self, text: str | None) -> None:
        """Shows `text` in place of the results. "" shows neither, and None the results again."""
        self.show_pending(False)
        self.problem.say(text or "")
        if self.body.isHidden() == (text is None):
            self.body.setVisible(text is None)
            self.state_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._badge.move(self.width() - self._badge.width(), 0)


class Hideable(QWidget):
    """A container that a lesson can hide by name, independently of its contents' own visibility."""

    def __init__(self, name: str, *contents: QWidget | QHBoxLayout | QVBoxLayout) -> None:
        super().__init__()
        self.name = name
        column(*contents, on=self)


class Placement(Enum):
    """Where a page's picture goes, relative to the main plot."""

    BESIDE = auto()
    BELOW = auto()
    INSTEAD = auto()


class Page(QScrollArea):
    """Controls and results for the side panel, and perhaps a picture for the window's centre."""

    centre_changed = Signal()
    least_width_changed = Signal()
    hides: frozenset[str] = frozenset()
    """The parts of the window that have nothing to do with this page, named as in lessons."""

    def __init__(self, *parts: QWidget | QHBoxLayout | QVBoxLayout, fills: bool = False) -> None:
        """If the page `fills` the panel, spare height goes to the contents that can stretch."""
        self._announced_width = 0
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        content = QWidget()
        content.setBackgroundRole(QPalette.ColorRole.Base)
        layout = column(*parts, on=content)
        layout.setContentsMargins(12, 10, 12, 10)
        layout.setSpacing(8)
        if not fills:
            layout.addStretch(1)
        self.setWidget(content)
        self.picture: QWidget | None = None
        self._placement: Placement | None = None
        self._source: LiveBox | None = None

    @property
    def least_width(self) -> int:
        """The narrowest width at which the page needs no sideways scrolling."""
        content = self.widget()
        assert content is not None
        return content.minimumSizeHint().width() + self.verticalScrollBar().sizeHint().width()

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and self.least_width != self._announced_width:
            self._announced_width = self.least_width
            self.least_width_changed.emit()
        return super().viewportEvent(event)

    def slide_caption(self) -> str:
        """The text under the equation when this page is exported as a slide."""
        return ""

    def set_picture(self, picture: QWidget, placement: Placement | None, box: LiveBox) -> None:
        """Sets the page's picture, which is greyed or hidden whenever the results in `box` are."""
        if picture is self.picture:
            return
        if self._source is not None:
            self._source.state_changed.disconnect(self._follow_source)
        self.picture, self._placement, self._source = picture, placement, box
        box.state_changed.connect(self._follow_source)
        self._follow_source()

    def place_picture(self, placement: Placement | None) -> None:
        """Moves the page's picture. None hides it, and gives the whole centre to the main plot."""
        if placement is not self._placement:
            self._placement = placement
            self.centre_changed.emit()

    @property
    def placement(self) -> Placement | None:
        return None if self._source is None or self._source.body.isHidden() else self._placement

    def _follow_source(self) -> None:
        assert self.picture is not None
        assert self._source is not None
        self.picture.setEnabled(not (self._source.greyed or self._source.body.isHidden()))
        self.centre_changed.emit()
