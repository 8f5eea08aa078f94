"""The controller of the Fit page's Bland–Altman plot."""

import numpy as np
from PySide6.QtCore import QObject, QPointF

from gui.controllers.refresher import Refresher
from gui.controllers.session import Session
from gui.views.pages.fit import FitPage
from gui.views.plot.agreement_marks import draw_agreement
from gui.views.plot.chart import Chart
from gui.views.plot.cloud import Cloud
from gui.views.widgets.page import Placement
from model.analysis.analysis import Analysis
from model.presentation.agreement import agreement_listing
from model.presentation.listing import Listing
from model.refusal import Refusal
from model.stats.agreement import Agreement
from model.support.arrays import Ints
from model.support.i18n import _
from model.support.lazy import lazy
from model.table.cells import NO_ROWS

POINT_SIZE = 10


def _compute(analysis: Analysis) -> tuple[Agreement, Ints, Listing]:
    if analysis.agreement is None:
        raise Refusal("")
    return (
        analysis.agreement,
        analysis.whole_ids(analysis.training_rows.ids),
        agreement_listing(analysis),
    )


def _is_slow(analysis: Analysis) -> bool:
    return analysis.fit.compares_methods and analysis.is_large


class AgreementController(QObject):
    def __init__(self, session: Session, page: FitPage) -> None:
        super().__init__(page)
        self._session, self._page, self._ids = session, page, NO_ROWS
        self._cloud: Cloud | None = None
        Refresher(session, page.agreement_box, _compute, self._display, _is_slow, self._forget)
        session.selection_changed.connect(self._show_selection)

    @lazy
    def _chart(self) -> Chart:
        chart = Chart(_("Bland–Altman plot"), ("marks", "selection"), 100, type_size=1)
        chart.pressed.connect(self._select)
        return chart

    def _forget(self) -> None:
        self._cloud = None

    def _display(self, results: tuple[Agreement, Ints, Listing]) -> None:
        agreement, self._ids, listing = results
        self._page.agreement.display(listing)
        self._page.set_picture(self._chart, Placement.BELOW, self._page.agreement_box)
        self._cloud = draw_agreement(self._chart, agreement, POINT_SIZE)
        self._show_selection()

    def _show_selection(self) -> None:
        if (cloud := self._cloud) is not None:
            chosen = np.isin(self._ids, self._session.selection)
            rings = Cloud(cloud.x[chosen], cloud.y[chosen], size=POINT_SIZE, highlight=True)
            self._chart.draw([rings] if chosen.any() else [], "selection")

    def _select(self, point: QPointF) -> None:
        if self._cloud is not None:
            index = self._cloud.nearest(self._chart.frame(), point)
            self._session.select(NO_ROWS if index is None else self._ids[[index]])
