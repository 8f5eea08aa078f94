"""The controller of the Diagnostics page: residual plots, row selection and the pinned fit.

A pinned fit is one that the user has kept, to compare later models with.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject

from gui.controllers.pages.context import Context
from gui.controllers.refresher import Refresher, needs_every_row
from gui.views.pages.diagnostics import DiagnosticsPage
from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.document.open_questions import TableAnswer, TableQuestion
from model.presentation.advice import finding_advice
from model.presentation.comparison import comparison_listing, pin
from model.presentation.inference import diagnostic_listings
from model.presentation.listing import Listing
from model.refusal import Refusal
from model.stats.checks.base import Scatter
from model.support.arrays import Ints
from model.support.i18n import N_, _
from model.table.cells import NO_ROWS


class _Results(NamedTuple):
    ids: Ints
    advice: list[TableQuestion]
    scatters: Sequence[Scatter]
    listings: list[Listing]
    comparison: Listing


def _compute(analysis: Analysis) -> _Results:
    if analysis.fit.objection:
        raise Refusal(_("There is no best fit to check yet."))
    if not analysis.fit.dof:
        raise Refusal(_("Diagnostics need more rows than coefficients."))
    found = Diagnostics(analysis)
    listings = diagnostic_listings(analysis, found)
    advice = finding_advice(found)
    return _Results(found.ids, advice, found.scatters, listings, comparison_listing(found))


def _is_slow(analysis: Analysis) -> bool:
    """Whether diagnostics must wait for a drag to end: on a large table, or for a provisional fit,
    whose statistics do not match its coefficients."""
    return needs_every_row(analysis) or analysis.fit.provisional


class DiagnosticsController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = DiagnosticsPage()
        super().__init__(page)
        self._session, self._ids = context.session, NO_ROWS
        Refresher(self._session, page.box, _compute, self._display, _is_slow)
        self._session.selection_changed.connect(self._show_selection)
        page.picked.connect(self._select)
        page.advice_taken.connect(self._take_advice)
        page.pin.clicked.connect(self._pin)
        page.unpin.clicked.connect(self._unpin)

    def _display(self, results: _Results) -> None:
        self._ids = self._session.single.whole_ids(results.ids)
        self.page.display(results.advice, results.scatters, results.listings, results.comparison)
        self._show_selection()

    def _show_selection(self) -> None:
        if self.page.isVisible() and len(self._ids):
            selection = self._session.selection
            indices = np.minimum(self._ids.searchsorted(selection), len(self._ids) - 1)
            self.page.display_selection(indices[self._ids[indices] == selection])

    def _select(self, index: int | None) -> None:
        self._session.select(NO_ROWS if index is None else self._ids[[index]])

    def _take_advice(self, answer: TableAnswer) -> None:
        self._session.apply(N_("Follow advice"), answer.apply, len(self._session.document.table))

    def _pin(self) -> None:
        analysis = self._session.single
        self._session.apply(
            N_("Pin this fit"), lambda d: replace(d, pin=pin(analysis)), len(analysis.table)
        )

    def _unpin(self) -> None:
        self._session.update(N_("Unpin"), pin=None)
