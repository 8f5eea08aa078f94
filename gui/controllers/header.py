"""Keeps the equation, or the reason that there is none, on show."""

from PySide6.QtCore import QObject

from gui.controllers.feed import Feed
from gui.controllers.plot import PlotController
from gui.controllers.session import Session
from gui.views.header import Header, Headline
from model.analysis import Analysis
from model.i18n import _
from model.sheets.equation import conventions, equation
from model.sheets.fit import change_notes, row_notes

QUICK_EDITS = 10_000


class HeaderController(QObject):
    def __init__(self, session: Session, view: Header, plot: PlotController) -> None:
        super().__init__(view)
        self._plot = plot
        feed = Feed(session, view.box, self._headline, view.display, needs_fit=False)
        plot.concealed.connect(feed.refresh)
        Feed(
            session,
            view.changes_box,
            lambda analysis: change_notes(analysis.table),
            view.display_changes,
            slow=lambda analysis: analysis.table.edited_cells > QUICK_EDITS,
            needs_fit=False,
        )

    def _headline(self, analysis: Analysis) -> Headline:
        if analysis.problem:
            return Headline(
                analysis.problem if len(analysis.table) else _("No data yet."), False, []
            )
        if self._plot.conceals:
            return Headline(_("The best fit is hidden. Can you find it?"), False, [])
        return Headline(equation(analysis), True, conventions(analysis) + row_notes(analysis))
