"""Stacks columns, filters rows and fills blanks, and shows the open questions about the table."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject

from gui.controllers.session import Session
from gui.controllers.table.answers import Answers
from gui.controllers.table.table import TableController
from gui.views.widgets.offer_bar import OfferBar
from gui.views.window.shape_dialogs import FilterDialog, StackDialog
from model.calibration.settings import CalibrationSettings, samples_of, with_samples
from model.document import edits, shaping
from model.document.comparisons import bound_of
from model.document.document import Document
from model.document.open_questions import (
    ConditionsQuestion,
    TableQuestion,
    evident_series,
    table_questions,
)
from model.document.per_response import PerResponse
from model.jobs import JOBS_BY_PAGE
from model.meaning.evidence import distinct_labels
from model.meaning.families import side_by_side
from model.meaning.questions import Answer, OpenQuestion
from model.stability.settings import StabilitySettings, limits_of
from model.support.i18n import N_, _

MOST_VALUES = 500
"""The most labels that the filter dialog lists."""


def _use_for_this_y(document: Document) -> Document:
    *others, (_other_y, samples) = CalibrationSettings.of(document).samples.entries
    emptied = CalibrationSettings.update(document, samples=PerResponse(tuple(others)))
    return with_samples(emptied, samples)


def _samples_offer(document: Document) -> TableQuestion | None:
    listed = CalibrationSettings.of(document).samples.entries
    if not listed or document.spec.y is None or samples_of(document):
        return None
    keys = listed[-1][0]
    names = shaping.quoted([document.table.column(key).name for key in keys])
    message = _("The unknown samples are readings of {names}. They come back when that is y again.")
    use = Answer(_("Use them for this y"), _use_for_this_y)
    return OpenQuestion(message.format(names=names), [use])


def _only_where(
    document: Document, key: int, labels: list[str], limits: list[tuple[str, str]]
) -> Document:
    """The document with this column's filter and range replaced."""
    table, conventions = document.table, edits.conventions(document)
    others = (bound for bound in table.bounds if bound.key != key)
    own = (bound_of(table.column(key), sign, text, *conventions) for sign, text in limits)
    return document.with_table(replace(table, bounds=(*others, *own)).with_filter(key, labels))


class ShapeController(QObject):
    def __init__(self, session: Session, table: TableController, bar: OfferBar) -> None:
        super().__init__(bar)
        self._session, self._table, self._bar = session, table, bar
        self._offer: TableQuestion | None = None
        self._answers = Answers(session, table)
        self._dismissed: set[str] = set()
        self._looked_at: object = None
        self._shown_with: object = None
        session.replaced.connect(self._start_over)
        session.committed.connect(self._refresh)
        session.view_changed.connect(self._show)
        session.refused.connect(self._ask_again)
        bar.chosen.connect(self._accept)
        bar.dismissed.connect(self._dismiss)
        self._refresh()

    def _start_over(self) -> None:
        self._dismissed, self._looked_at = set(), None

    def _refresh(self) -> None:
        """Look for an open question again, unless nothing has changed that could raise one."""
        document, table = self._session.document, self._session.document.table
        columns = [(c.name, c.role, c.chosen_type, c.sample_kinds) for c in table.columns]
        x = None if document.plotted is None else table.column(document.plotted)
        shape = (
            document.spec,
            document.guessed,
            document.jobs,
            table.filtering,
            table.left_out,
            columns,
            x and x.current.counts(),
        )
        if (*shape, len(table)) != self._looked_at or (self._offer and self._offer.cell):
            self._looked_at = (*shape, len(table))
            self._offer = _samples_offer(document) or next(table_questions(document), None)
            if not (self._offer or StabilitySettings.are_in(document)):  # It compares the batches.
                self._offer = evident_series(document)
        self._show()

    def _show(self) -> None:
        offer, current = self._offer, self._session.current
        earlier, self._shown_with = self._shown_with, (current.view.tab, current.document.jobs)
        if current.view.tab in JOBS_BY_PAGE and earlier != self._shown_with:
            self._dismissed.clear()  # A job's verdict waits for the answer.
        of_conditions = isinstance(offer, ConditionsQuestion)
        left_to_page = limits_of(current.document) or of_conditions
        asked_by_page = current.view.tab == "shelf_life" and left_to_page
        if offer is None or offer.message in self._dismissed or asked_by_page:
            self._bar.display("")
        else:
            each = [_("Shelf life at each")] if of_conditions else []
            self._bar.display(offer.message, [*self._answers.labels(offer), *each])

    def _ask_again(self, refusal: str) -> None:
        """Bring back a dismissed open question if a refusal, such as a report's, quotes it."""
        if self._offer and self._offer.message in refusal:
            self._dismissed.discard(self._offer.message)
            self._show()

    def _dismiss(self) -> None:
        if self._offer:
            self._dismissed.add(self._offer.message)
        self._show()

    def _accept(self, index: int) -> None:
        if self._offer and index == len(self._answers.labels(self._offer)):
            self._session.set_view(tab="shelf_life")
        elif self._offer:
            self._answers.give(self._offer, index)

    def stack(self) -> None:
        """Ask which columns to stack into one column of values."""
        document = self._session.document
        table, selected = document.table, self._table.selected_keys()
        if len(selected) < 2:
            selected = [c.key for c in side_by_side(table, document.spec.predictors)]
        columns = [c for c in table.columns if not c.is_text and c.origin is None]
        dialog = StackDialog(self._bar.window())
        ticked = {index for index, column in enumerate(columns) if column.key in selected}
        dialog.offer([column.name for column in columns], ticked)

        def apply() -> None:
            keys = [columns[index].key for index in dialog.ticked()]
            change = partial(shaping.stacked, keys=keys)
            self._session.apply(N_("Stack columns"), change, len(table) * len(keys))

        dialog.accepted.connect(apply)
        dialog.open()

    def choose_rows(self) -> None:
        """Ask for the labels or the range of a column by which to filter the rows."""
        table, dialog = self._session.document.table, FilterDialog(self._bar.window())
        kept = {wanted.key: wanted.labels for wanted in table.filters}
        texts = [column.key for column in table.columns if column.is_text]
        likely = [*self._table.selected_keys()[:1], *(wanted.key for wanted in table.filtering)]
        likely += [*texts, *(column.key for column in table.columns)]
        labels: list[str] = []

        def show_values(key: int) -> None:
            labels[:] = distinct_labels(table, table.column(key), len(table))[:MOST_VALUES]
            ticked = {p for p, label in enumerate(labels) if label in kept.get(key, ())}
            dialog.column.show_value(key)
            dialog.offer(labels, ticked)
            bounds = [bound for bound in table.bounds if bound.key == key]
            dialog.show_range(bounds, not table.column(key).is_text)

        def apply() -> None:
            key, chosen = dialog.column.value, [labels[index] for index in dialog.ticked()]
            assert isinstance(key, int)
            change = partial(_only_where, key=key, labels=chosen, limits=dialog.typed_range())
            self._session.apply(N_("Use only some rows"), change)

        if likely:
            dialog.column.offer((column.key, column.name) for column in table.columns)
            dialog.column.chosen.connect(show_values)
            show_values(likely[0])
            dialog.accepted.connect(apply)
            dialog.open()

    def use_all_rows(self) -> None:
        if self._session.document.table.filtering:
            self._session.apply(N_("Use all rows"), lambda d: d.with_table(d.table.unfiltered()))

    def fill_down(self) -> None:
        if keys := self._table.selected_keys():
            rows = len(self._session.document.table)
            self._session.apply(
                N_("Fill blanks from above"), partial(shaping.filled_down, keys=keys), rows
            )
