"""The equation, and under it one page at a time."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from gui.views.widgets.basic import Choice, column, row
from gui.views.window.header import Header
from model.support.i18n import N_, _

TABS = {
    "fit": N_("Fit"),
    "diagnostics": N_("Diagnostics"),
    "calibration": N_("Calibration"),
    "shelf_life": N_("Shelf life"),
}
LEARN_PAGES = {
    "work": N_("Show the work"),
    "your_line": N_("Your line"),
    "descent": N_("Gradient descent"),
    "train_test": N_("Train and test"),
    "game": N_("Nature’s game"),
    "space": N_("Two predictors in 3D"),
}


class SidePanel(QWidget):
    page_chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.header, self.tabs, self._stack = Header(), QTabBar(), QStackedWidget()
        self.tabs.setAccessibleName(_("Pages"))
        self.tabs.setExpanding(False)
        for title in *TABS.values(), N_("Learn"):
            self.tabs.addTab(_(title))
        self.learn, self._learn_row = (
            Choice(_("Learn"), ((k, _(v)) for k, v in LEARN_PAGES.items())),
            QWidget(),
        )
        self._learn_row.setLayout(chooser := row(self.learn))
        chooser.setContentsMargins(12, 8, 12, 0)
        column(self.header, self.tabs, self._learn_row, self._stack, on=self).setSpacing(0)
        self.tabs.currentChanged.connect(self._report)
        self.learn.chosen.connect(self.page_chosen)

    def _report(self, index: int) -> None:
        self.page_chosen.emit([*TABS, str(self.learn.value)][index])

    def show_page(self, name: str, page: QWidget) -> None:
        self.tabs.blockSignals(True)
        self.tabs.setCurrentIndex(list(TABS).index(name) if name in TABS else len(TABS))
        self.tabs.blockSignals(False)
        self._learn_row.setVisible(name in LEARN_PAGES)
        if name in LEARN_PAGES:
            self.learn.show_value(name)
        if self._stack.indexOf(page) < 0:
            self._stack.addWidget(page)
        self._stack.setCurrentWidget(page)
