"""The side panel: the equation, and under it one page at a time."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from gui.support import theme
from gui.views.widgets.basic import column, row
from gui.views.widgets.fields import Dropdown
from gui.views.widgets.page import Hideable, Page
from gui.views.window.header import Header
from model.support.i18n import N_, _


class Listed(Enum):
    """Where a page is offered."""

    TAB = auto()
    """A tab of its own, and the View menu."""
    JOB = auto()
    """A tab of its own once its job is started, and the Data menu."""
    LEARN = auto()
    """The Explore tab's list, and the Learn menu."""


@dataclass(frozen=True)
class PageTitle:
    name: str
    """The page's name in projects and lesson files."""
    title: str
    """The page's title, not yet translated."""
    listed: Listed


class SidePanel(QWidget):
    page_chosen = Signal(object)
    page_shown = Signal(object)
    wanted = Signal()
    """Emitted to bring the panel into view, even if it was collapsed."""

    def __init__(self) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.header, self.tabs, self._stack = Header(), QTabBar(), QStackedWidget()
        self.tabs.setAccessibleName(_("Pages"))
        self.tabs.setExpanding(False)
        self.tabs.setFont(theme.font(1 / theme.current().scale))  # Only the teacher reads them.
        self._tab_names: list[str] = []
        self.learn, self._learn_row = Dropdown(_("Teaching page")), QWidget()
        self._learn_row.setLayout(chooser := row(self.learn))
        chooser.setContentsMargins(12, 8, 12, 0)
        choosers = column(self.tabs, self._learn_row)
        choosers.setSpacing(0)
        self.parts = column(self.header, Hideable("tabs", choosers), self._stack, on=self)
        self.parts.setSpacing(0)
        self.parts.setStretchFactor(self._stack, 1)
        self.title = ""
        """The translated title of the page on show."""
        self.learn.chosen.connect(self.page_chosen)

    def list_pages(self, pages: Sequence[PageTitle]) -> None:
        tabs = [page for page in pages if page.listed is not Listed.LEARN]
        self._tab_names = [page.name for page in tabs]
        for title in *(page.title for page in tabs), N_("Explore"):
            self.tabs.addTab(_(title))
        self.learn.offer((p.name, _(p.title)) for p in pages if p.listed is Listed.LEARN)
        self.tabs.currentChanged.connect(self._report)

    def hide_tabs(self, names: Collection[str]) -> None:
        """Hide the tabs of these pages, and show all the others."""
        for index, name in enumerate(self._tab_names):
            if self.tabs.isTabVisible(index) == (name in names):
                with QSignalBlocker(self.tabs):
                    self.tabs.setTabVisible(index, name not in names)

    @property
    def page(self) -> Page:
        page = self._stack.currentWidget()
        assert isinstance(page, Page)
        return page

    @property
    def tabs_width(self) -> int:
        return self.tabs.sizeHint().width()

    def _report(self, index: int) -> None:
        self.page_chosen.emit([*self._tab_names, str(self.learn.value)][index])

    def show_page(self, title: PageTitle, page: Page) -> None:
        names, learning = self._tab_names, title.listed is Listed.LEARN
        index = len(names) if learning else names.index(title.name)
        with QSignalBlocker(self.tabs):
            self.tabs.setTabVisible(index, True)
            self.tabs.setCurrentIndex(index)
        self._learn_row.setVisible(learning)
        self.title = _(title.title)
        if learning:
            self.learn.show_value(title.name)
        if self._stack.indexOf(page) < 0:
            self._stack.addWidget(page)
        self.page_shown.emit(page)  # The centre is ready before the page draws on it.
        self._stack.setCurrentWidget(page)
