"""The middle of the window: the main plot, the page's own picture, or both."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QSizePolicy, QSplitter, QStackedWidget, QWidget

from gui.views.widgets.basic import Page, Placement


class Centre(QSplitter):
    def __init__(self, plot: QWidget) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=3)
        self.setAutoFillBackground(True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self._plot, self._pictures = plot, QStackedWidget()
        self._page: Page | None = None
        self._placement: Placement | None = None
        for part in plot, self._pictures:  # Neither may push the window past the screen.
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            part.setMinimumSize(160, 120)
            self.addWidget(part)
        self._pictures.hide()

    @property
    def picture(self) -> QWidget | None:
        """The page's own, if it is on show."""
        return None if self._pictures.isHidden() else self._pictures.currentWidget()

    def follow(self, page: Page) -> None:
        if self._page is not None:
            self._page.centre_changed.disconnect(self._arrange)
        self._page = page
        page.centre_changed.connect(self._arrange)
        self._arrange()

    def _arrange(self) -> None:
        assert self._page is not None
        picture, placement = self._page.picture, self._page.placement
        if picture is not None:
            if self._pictures.indexOf(picture) < 0:
                self._pictures.addWidget(picture)
            self._pictures.setCurrentWidget(picture)
        self._pictures.setVisible(placement is not None)
        self._plot.setVisible(placement is not Placement.INSTEAD)
        if placement is not self._placement:
            self._placement, below = placement, placement is Placement.BELOW
            self.setOrientation(Qt.Orientation.Vertical if below else Qt.Orientation.Horizontal)
            self.setSizes([5500, 4500] if below else [5000, 5000])
