"""Feeds the shelf-life page, and applies its limits."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from gui.controllers.pages.context import Context
from gui.controllers.refresher import Refresher, needs_every_row
from gui.views.pages.shelf_life import ShelfLifePage, ShelfLifeResults
from model.analysis.analysis import Analysis
from model.analysis.shelf_life import evident_batch, shelf_life
from model.document import edits
from model.document.document import Document
from model.presentation.plotting.points import batch_kinds
from model.presentation.shelf_life import (
    batches_listing,
    headline,
    pooling_listing,
    reasons,
    warnings,
)
from model.support.i18n import N_


def _compute(analysis: Analysis) -> ShelfLifeResults:
    result = shelf_life(analysis.document)
    listings = pooling_listing(result), batches_listing(result)
    return ShelfLifeResults(
        result, batch_kinds(result), headline(result), reasons(result), warnings(result), listings
    )


class ShelfLifeController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = ShelfLifePage()
        super().__init__(page)
        self._session = context.session
        Refresher(self._session, page.box, _compute, page.display, needs_every_row, needs_fit=False)
        self._session.committed.connect(self._show_setup)
        page.lower_limit.entered.connect(partial(self._set_limit, "lower"))
        page.upper_limit.entered.connect(partial(self._set_limit, "upper"))
        page.batch.chosen.connect(self._set_batch)
        self._show_setup()

    def _show_setup(self) -> None:
        self.page.display_setup(self._session.document)

    def _set_limit(self, side: str, text: str) -> None:
        def change(document: Document) -> Document:
            setup, limit = document.shelf_life, edits.parse_number(document, text)
            if (setup.batch, setup.lower, setup.upper) == (None, None, None):
                setup = replace(setup, batch=evident_batch(document))
            setup = replace(setup, lower=limit) if side == "lower" else replace(setup, upper=limit)
            return replace(document, shelf_life=setup)

        self._session.apply(N_("Change limit"), change)

    def _set_batch(self, key: int | None) -> None:
        self._session.update(
            N_("Change batch column"),
            shelf_life=replace(self._session.document.shelf_life, batch=key),
        )
