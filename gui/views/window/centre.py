"""The middle of the window: the main plot, the page's own picture, or both."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QWidget

from gui.views.widgets.basic import column
from gui.views.widgets.page import Page, Placement

ROOM_FOR_TWO = 740
"""The least width, in pixels, at which two pictures go side by side instead of stacked."""


class Centre(QSplitter):
    def __init__(self, plot: QWidget, footer: QWidget) -> None:
        """`footer` sits under `plot`, and is shown and hidden with it."""
        super().__init__(childrenCollapsible=False, handleWidth=3)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._plot, self._plot_pane, self._stack = plot, QWidget(), QStackedWidget()
        # At its default minimum height, the plot would cover the footer in a short window.
        plot.setMinimumHeight(60)
        layout = column(plot, footer, on=self._plot_pane)
        layout.setSpacing(0)
        layout.setStretch(0, 1)
        self._page: Page | None = None
        self.is_still = False
        self._shape: tuple[Placement | None, bool] = None, False
        for part in self._plot_pane, self._stack:  # Neither may push the window past the screen.
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            part.setMinimumSize(280, 120)
            self.addWidget(part)
        self._stack.hide()

    def minimumSizeHint(self) -> QSize:
        return QSize(280, 240)

    @property
    def picture(self) -> QWidget | None:
        """The current page's own picture, if it is visible."""
        return None if self._stack.isHidden() else self._stack.currentWidget()

    @property
    def pictures(self) -> list[QWidget]:
        """The visible pictures, including the main plot."""
        return [each for each in (self._plot, self.picture) if each and each.isVisible()]

    def follow(self, page: Page) -> None:
        """Show this page's picture, and follow its changes of placement."""
        if self._page is not None:
            self._page.centre_changed.disconnect(self._arrange)
        self._page, self.is_still = page, False
        page.centre_changed.connect(self._arrange)
        self._arrange()

    def hold_still(self, still: bool) -> None:
        """Freeze or release the layout, so that the plot keeps its size during a drag."""
        self.is_still = still
        self._arrange()

    @contextmanager
    def resized(self, size: QSize) -> Iterator[None]:
        """Resize temporarily, without repainting, to render a slide at its own size."""
        before, shares = self.size(), self.sizes()
        self.resize(size)
        try:
            yield
        finally:
            self.resize(before)
            self.setSizes(shares)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        if self._page is None or self.is_still:
            return
        picture, placement = self._page.picture, self._page.placement
        if picture is not None:
            if self._stack.indexOf(picture) < 0:
                self._stack.addWidget(picture)
            self._stack.setCurrentWidget(picture)
        below = placement is Placement.BELOW or self.width() < ROOM_FOR_TWO
        if (placement, below) != self._shape:
            self._shape = placement, below
            self._stack.setVisible(placement is not None)
            self._plot_pane.setVisible(placement is not Placement.INSTEAD)
            self.setOrientation(Qt.Orientation.Vertical if below else Qt.Orientation.Horizontal)
            self.setSizes([5800, 4200] if placement is Placement.BELOW else [4700, 5300])
