"""Keeps a view in step with the analysis: at once if that is cheap, else from a worker thread."""

from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np
from PySide6.QtCore import QEvent, QObject, QTimer

from gui.controllers.session import Session
from gui.views.widgets.page import LiveBox
from model.analysis.analysis import Analysis
from model.refusal import Refusal
from model.support.i18n import _

Result = TypeVar("Result")
SETTLE_MS = 40
"""Slow work starts this long after a change, so that the frame is painted first."""


def needs_every_row(analysis: Analysis) -> bool:
    """The `slow` test for a view that reads every row: such a view is slow on a large table."""
    return analysis.is_large


class Refresher(QObject, Generic[Result]):
    """Recomputes a `LiveBox` when the session changes. A hidden box catches up when it is shown,
    and an old result never replaces a newer one."""

    def __init__(
        self,
        session: Session,
        box: LiveBox,
        compute: Callable[[Analysis], Result],
        display: Callable[[Result], None],
        slow: Callable[[Analysis], bool] | None = None,
        clear: Callable[[], None] | None = None,
        needs_fit: bool = True,
        whole: bool = False,
    ) -> None:
        """`compute` runs on a worker if `slow` says so. `clear` is called if there is no result.

        If each group has its own fit, `compute` gets the shown group's analysis, or with `whole`
        the analysis of all groups.
        """
        super().__init__(box)
        self._needs_fit, self._whole = needs_fit, whole
        self._session, self._box = session, box
        self._compute, self._display, self._slow, self._clear = compute, display, slow, clear
        self._timer = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._timer.timeout.connect(self._start)
        session.changed.connect(self.refresh)
        if not whole:
            session.picked.connect(self._follow_pick)
        box.installEventFilter(self)

    @property
    def _analysis(self) -> Analysis:
        return self._session.analysis if self._whole else self._session.single

    def _follow_pick(self) -> None:
        if self._session.analysis.is_grouped:
            self.refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self.refresh()
        elif event.type() == QEvent.Type.Hide:
            self._abandon()
        return False

    def _abandon(self) -> None:
        self._timer.stop()
        self._session.tasks.abandon(self)

    def refresh(self) -> None:
        self._abandon()
        if not self._box.isVisible():
            return
        try:
            self._update(self._session)
        except Refusal as refusal:
            self._refuse(str(refusal))
        except Exception:
            self._box.show_problem("")  # Better nothing than old numbers.
            raise

    @np.errstate(all="ignore")
    def _update(self, session: Session) -> None:
        analysis = self._analysis
        if not session.pending and self._needs_fit and analysis.problem:
            self._refuse(analysis.problem)
        elif session.pending or (self._slow and self._slow(analysis)):
            self._box.show_pending(True, patient=session.pending and not analysis.is_large)
            if not (session.pending or session.previewing):
                self._timer.start()
        else:
            self._show(self._compute(analysis))

    def _start(self) -> None:
        analysis, compute = self._analysis, self._compute
        self._session.tasks.start(
            _("Working…"),
            lambda: compute(analysis),
            self._show,
            self._refuse,
            lambda: self._refuse(_("Cancelled. Open this page again to retry.")),
            owner=self,
        )

    def _show(self, result: Result) -> None:
        self._display(result)
        self._box.show_problem(None)

    def _refuse(self, reason: str) -> None:
        """Show `reason` in the box, unless it is the fit's own problem, which the header shows."""
        self._box.show_problem("" if reason == self._analysis.problem else reason)
        if self._clear:
            self._clear()
