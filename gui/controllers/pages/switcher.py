"""Shows the side panel's page that `View.tab` names, creating each page on first use."""

from dataclasses import replace

from PySide6.QtCore import QObject

from gui.controllers.pages.context import Context
from gui.controllers.pages.registry import PAGES, PageController, PageEntry
from gui.views.pages.needs_linear import NeedsLinearPage
from gui.views.window.side_panel import SidePanel
from model.jobs import JOBS, JOBS_BY_PAGE, Job
from model.kinds.linear.kind import Linear
from model.support.i18n import N_, _


class PageSwitcher(QObject):
    def __init__(self, context: Context, panel: SidePanel) -> None:
        super().__init__(panel)
        self._context, self._panel = context, panel
        self.controllers: dict[str, PageController] = {}
        self.current: PageController | None = None
        """The controller of the page on show; None while `NeedsLinearPage` stands in for it."""
        self._entry: PageEntry | None = None
        self._stand_in = NeedsLinearPage()
        self._stand_in.switch.clicked.connect(self._switch_to_linear)
        # Connected first, so that a page is swapped out before it sees a kind that it cannot show.
        context.session.changed.connect(self._follow)
        context.session.view_changed.connect(self._follow)
        context.gestures.handle_moved.connect(self._move_handle)
        panel.list_pages(list(PAGES.values()))
        panel.page_chosen.connect(self.choose)
        self._follow()

    def choose(self, name: str) -> None:
        """Show the page `name`, starting its job if it has one."""
        session = self._context.session
        if (job := JOBS_BY_PAGE.get(name)) and not job.settings.are_in(session.document):
            session.apply(N_("Start a job"), job.settings.start)
        session.set_view(tab=name)
        self._panel.wanted.emit()

    def choose_from_menu(self, name: str) -> None:
        """Show the page `name`, first starting the game or made-up data that it needs.

        The panel's own list of pages does not do so, since an arrow key passes through its entries.
        """
        self._context.classroom.supply_data(name)
        self.choose(name)

    def end_job(self, job: Job) -> None:
        """Remove the job's settings and its tab, as one undo step."""
        session = self._context.session
        if session.current.view.tab == job.page:
            session.set_view(tab="fit")
        session.apply(N_("End a job"), lambda document: document.without_job(job.name))

    def _move_handle(self, number: int, y: float) -> None:
        from gui.controllers.pages.your_line import follow_handle

        follow_handle(self._context, number, y)

    def _switch_to_linear(self) -> None:
        session = self._context.session
        spec = session.spec_under(Linear())
        session.apply(
            N_("Change model"), lambda document: document.remodelled(replace(spec, fixed=()))
        )

    def _follow(self) -> None:
        """Show the current page, and hide the tabs of jobs that are not started. An open page keeps
        its tab, as after undoing the job's start."""
        self._show_page()
        session = self._context.session
        idle = {job.page for job in JOBS.values() if not job.settings.are_in(session.document)}
        self._panel.hide_tabs(idle - {session.current.view.tab})

    def _show_page(self) -> None:
        session = self._context.session
        entry = PAGES.get(session.current.view.tab, PAGES["fit"])
        usable = entry.kinds is None or session.analysis.kind.name in entry.kinds
        if not usable:
            self._stand_in.display(_(entry.title), _(session.analysis.kind.title))
        if entry is self._entry and usable == (self.current is not None):
            return
        self._entry = entry
        if usable and entry.name not in self.controllers:
            self.controllers[entry.name] = entry.controller(self._context)
        self.current = self.controllers[entry.name] if usable else None
        self._context.plot.set_overlay()
        self._panel.show_page(entry, self.current.page if self.current else self._stand_in)
