"""Feeds the shelf-life page, applies its limits, and asks what the table leaves open."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from gui.controllers.pages.context import Context
from gui.controllers.refresher import Refresher, needs_every_row
from gui.views.pages.shelf_life import ShelfLifePage, ShelfLifeResults
from model.analysis.analysis import Analysis
from model.analysis.shelf_life import shelf_life
from model.analysis.study_columns import evident_time, prepared
from model.document import edits, roles, shaping
from model.document.document import Document
from model.document.offers import Offer, Unsettled
from model.parsing.times import TimeUnit
from model.presentation import shelf_life as wording
from model.presentation.plotting.points import batch_kinds
from model.support.i18n import N_, _
from model.table.text_rule import BelowLimit


def _compute(analysis: Analysis) -> ShelfLifeResults | Offer:
    try:
        result = shelf_life(analysis.document)
    except Unsettled as unsettled:
        return unsettled.offer
    return ShelfLifeResults(
        result,
        batch_kinds(result),
        wording.headline(result),
        wording.reasons(result),
        wording.warnings(result),
        wording.study_notes(result),
        (wording.pooling_listing(result), wording.batches_listing(result)),
    )


class ShelfLifeController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = ShelfLifePage()
        super().__init__(page)
        self._session, self._table = context.session, context.table
        self._offer: Offer | None = None
        Refresher(
            self._session, page.box, _compute, self._display, needs_every_row, needs_fit=False
        )
        self._session.committed.connect(self._show_setup)
        self._session.view_changed.connect(self._show_setup)
        page.lower_limit.entered.connect(partial(self._set_limit, "lower"))
        page.upper_limit.entered.connect(partial(self._set_limit, "upper"))
        page.batch.chosen.connect(self._set_batch)
        page.unit.chosen.connect(self._set_unit)
        page.below_limit.chosen.connect(self._set_below_limit)
        page.offer.chosen.connect(self._answer)
        self._show_setup()

    def _display(self, outcome: ShelfLifeResults | Offer) -> None:
        if isinstance(outcome, Offer):
            self._offer, labels = outcome, [fix.label for fix in outcome.fixes]
            if outcome.cell:
                labels.append(_("Correct the cell"))
            self.page.display_question(outcome.message, labels)
        else:
            self.page.display(outcome)

    def _answer(self, place: int) -> None:
        if (offer := self._offer) is None:
            return
        if place < len(offer.fixes):
            rows = len(self._session.document.table)
            self._session.apply(N_("Shape the table"), offer.fixes[place].change, rows)
        elif offer.cell:
            self._table.edit_cell(*offer.cell)

    def _show_setup(self) -> None:
        if self._session.work.view.tab != "shelf_life":
            return
        document = self._session.document
        document = document if document.shelf_life.limits else prepared(document)
        table, time, y = document.table, evident_time(document), document.spec.y
        response = table.column(y.columns[0]) if y else None
        self.page.display_setup(
            document,
            None if time is None else table.column(time),
            response.rule.below_limit
            if response and roles.has_results_below_limit(table, response)
            else None,
        )

    def _set_limit(self, side: str, text: str) -> None:
        def change(document: Document) -> Document:
            limit = edits.parse_number(document, text)
            document = document if document.shelf_life.limits else prepared(document)
            setup = document.shelf_life
            setup = replace(setup, lower=limit) if side == "lower" else replace(setup, upper=limit)
            return replace(document, shelf_life=setup)

        self._session.apply(N_("Change limit"), change)

    def _set_batch(self, key: int | None) -> None:
        setup = self._session.document.shelf_life
        if key is None and setup.batch is not None:  # The user says that it makes no difference.
            setup = setup.settling(setup.batch)
        self._session.update(N_("Change batch column"), shelf_life=replace(setup, batch=key))

    def _set_unit(self, unit: str) -> None:
        if (key := evident_time(self._session.document)) is not None:
            self._session.apply(
                N_("Change unit of time"),
                lambda d: d.with_table(roles.as_times(d.table, key, TimeUnit(unit))),
            )

    def _set_below_limit(self, treatment: str) -> None:
        change = partial(shaping.counting_below_limit, treatment=BelowLimit(treatment))
        self._session.apply(N_("Change results below a limit"), change)
