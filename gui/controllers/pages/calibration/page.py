"""Shows a calibration's unknown samples on its page, and edits the typed list of them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from gui.controllers.pages.calibration.plate import PlateController
from gui.controllers.pages.calibration.standards import StandardsController, reads_back_slowly
from gui.controllers.pages.context import Context
from gui.controllers.refresher import Refresher
from gui.views.pages.calibration.page import CalibrationPage
from model.analysis.analysis import Analysis
from model.calibration.assay import Assay
from model.calibration.sample_edits import (
    BLANK_SAMPLE,
    SampleField,
    edited,
    require_room,
    with_samples_from,
    without_samples,
)
from model.calibration.sample_lists import (
    Choices,
    SampleList,
    export_samples,
    pasted_over,
    samples_from_text,
)
from model.calibration.sample_wording import (
    blanks_listing,
    copied_text,
    editable_listing,
    field_text,
)
from model.calibration.settings import CalibrationSettings, samples_of, with_cv_limit
from model.calibration.table_samples import TableSample, table_samples
from model.document.document import Document
from model.document.edits import parse_number
from model.document.questions import Question
from model.meaning.questions import Unsettled
from model.presentation.listing import Listing
from model.refusal import Refusal
from model.support.budget import Cost, blocks_window, misses_frame
from model.support.formatting import format_number
from model.support.i18n import N_, _

Reader = Callable[[Document, Choices], SampleList]


def _is_slow(analysis: Analysis) -> bool:
    """Whether the unknowns need a worker, since their flags back-calculate every standard."""
    return reads_back_slowly(analysis) or misses_frame(len(analysis.table) * Cost.SAMPLE_ROW)


class _Unknowns(NamedTuple):
    listing: Listing
    from_table: tuple[TableSample, ...]
    blanks: Listing
    has_results: bool


def _unknowns(analysis: Analysis) -> _Unknowns:
    listing, has_results = editable_listing(analysis), Assay(analysis).gives_results
    return _Unknowns(listing, table_samples(analysis), blanks_listing(analysis), has_results)


class CalibrationController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = CalibrationPage()
        super().__init__(page)
        self._session, self._table = context.session, page.samples.grid
        self._known = self._samples
        self._from_table: tuple[TableSample, ...] = ()
        self._answers: list[Callable[[], None]] = []
        StandardsController(self._session, page)
        PlateController(self._session, page)
        Refresher(self._session, page.samples_box, _unknowns, self._display, _is_slow)
        self._session.replaced.connect(self._start_afresh)
        self._session.committed.connect(self._drop_old_notice)
        self._table.cells.text_to_edit = self._text_to_edit
        self._table.cells.edited.connect(self._edit)
        self._table.selectionModel().selectionChanged.connect(self._offer_removal)
        page.samples.copy_wanted.connect(self._copy)
        page.question.chosen.connect(self._answer)
        page.paste.clicked.connect(self._paste_list)
        page.cv_limit.entered.connect(self._set_cv_limit)
        self._table.clicked.connect(lambda index: self._find_rows(index.row()))
        page.remove.clicked.connect(self._remove_rows)
        page.clear.clicked.connect(self._clear)
        page.export.clicked.connect(
            lambda: context.exports.export(_("Table"), ".csv", _("samples"), export_samples)
        )

    @property
    def _samples(self) -> tuple[Question, ...]:
        return samples_of(self._session.document)

    def _display(self, shown: _Unknowns) -> None:
        page, self._from_table = self.page, shown.from_table
        self._table.cells.from_table = len(shown.from_table)
        samples = *shown.from_table, *self._samples
        self._table.show_x(any(sample.dilution != 1 for sample in samples))
        page.samples.display(shown.listing)
        page.blanks.display(shown.blanks)
        page.invitation.setVisible(not samples)
        self._offer_removal()
        self._show_cv_limit()
        page.cv_row.setVisible(shown.has_results and any(len(s.readings) > 1 for s in samples))
        page.clear.setVisible(bool(self._samples))
        page.export.setVisible(bool(samples))

    def _show_cv_limit(self) -> None:
        limit = CalibrationSettings.of(self._session.document).cv_limit
        self.page.cv_limit.show_value(format_number(100 * limit, 6))

    def _set_cv_limit(self, text: str) -> None:
        document = self._session.document
        try:
            after = with_cv_limit(document, parse_number(document, text.strip("% ")))
        except Refusal as refusal:
            self.page.say(str(refusal))
        else:
            self.page.say("")
            self._session.apply(N_("Change the criteria"), lambda _before: after)
        self._show_cv_limit()

    def _find_rows(self, row: int) -> None:
        if row < len(self._from_table):
            ids = self._session.document.table.order.ids
            self._session.select(ids[[n - 1 for n in self._from_table[row].rows if n <= len(ids)]])

    def _start_afresh(self) -> None:
        self._table.reset()
        self.page.say("")

    def _drop_old_notice(self) -> None:
        if self._samples is not self._known:
            self._known = self._samples
            self.page.say("")

    def _selected_rows(self) -> list[int]:
        """The indices of the selected samples in the typed list, which follows the table's rows."""
        indices = (row - len(self._from_table) for row in self._table.selected()[0])
        return [index for index in indices if 0 <= index < len(self._samples)]

    def _offer_removal(self) -> None:
        self.page.remove.setVisible(bool(self._selected_rows()))

    def _text_to_edit(self, row: int, field: SampleField) -> str:
        samples = *self._from_table, *self._samples
        return field_text(samples[row], field) if row < len(samples) else ""

    def _edit(self, row: int, field: SampleField, text: str) -> None:
        if (row := row - len(self._from_table)) < 0:
            return
        document, new = self._session.document, row >= len(self._samples)
        try:
            sample = edited(document, BLANK_SAMPLE if new else self._samples[row], field, text)
            after = with_samples_from(document, min(row, len(self._samples)), [sample])
        except Refusal as refusal:
            self.page.say(str(refusal))
        else:
            step = N_("Add samples") if new else N_("Edit samples")
            self._session.apply(step, lambda _before: after)

    def _paste_list(self) -> None:
        text = QApplication.clipboard().text()
        self.page.tabs.setCurrentIndex(0)
        self._read(partial(samples_from_text, text), None, len(text), Choices())

    def paste(self) -> None:
        """Paste one column over the selected cells, or add a whole list at the end."""
        text, rows = QApplication.clipboard().text(), self._selected_rows()
        field = self._table.cells.field(self._table.selected()[1][0]) if rows else None
        if field is not None and self._table.hasFocus() and "\t" not in text:
            reader = partial(pasted_over, text, rows, field)
            self._read(reader, rows[0], len(text) + 5 * len(rows), Choices())
        else:
            self._paste_list()

    def _read(self, reader: Reader, start: int | None, size: int, choices: Choices) -> None:
        document, page = self._session.document, self.page

        first = len(samples_of(document)) if start is None else start

        def read() -> SampleList | Refusal:
            try:
                found = reader(document, choices)
                require_room(first + len(found.samples))
                return found
            except Refusal as refusal:
                return refusal

        def arrived(outcome: SampleList | Refusal) -> None:
            if not isValid(self):  # The views were rebuilt for another language or theme.
                return
            now = self._session.document
            if (samples_of(now), now.spec, now.source) != (
                samples_of(document),
                document.spec,
                document.source,
            ):
                page.say(_("The samples changed in the meantime, so nothing was pasted."))
            elif isinstance(outcome, Unsettled):
                again = partial(self._read, reader, start, size)
                answers = outcome.question.answers
                self._answers = [partial(again, answer.apply(choices)) for answer in answers]
                self._answers.append(partial(page.say, ""))
                page.ask(str(outcome), [*(answer.label for answer in answers), _("Cancel")])
            elif isinstance(outcome, Refusal):
                page.say(str(outcome))
            else:
                self._take(outcome, first, added=start is None)

        if blocks_window(size * Cost.SAMPLE_LIST_CHARACTER):
            self._session.tasks.start(_("Paste list"), read, arrived)
        else:
            arrived(read())

    def _take(self, found: SampleList, start: int, added: bool) -> None:
        self._table.setFocus()
        step = N_("Add samples") if added else N_("Edit samples")
        self._session.apply(step, partial(with_samples_from, start=start, samples=found.samples))
        self.page.say("\n".join(found.notes))
        if added:
            first = self._table.cells.index(len(self._from_table) + start, SampleField.NAME)
            self._table.clearSelection()
            self._table.scrollTo(first, self._table.ScrollHint.PositionAtTop)

    def _answer(self, index: int) -> None:
        self._answers[index]()

    def _copy(self, rows: list[int], columns: list[int]) -> None:
        analysis = self._session.single
        self._session.tasks.start(
            _("Copy"),
            lambda: copied_text(analysis, rows, columns),
            QApplication.clipboard().setText,
        )

    def remove(self) -> None:
        """Handle Delete: empty the selected dilutions or weights, or else remove the samples."""
        columns, rows = self._table.selected()[1], self._selected_rows()
        field = self._table.cells.field(columns[0]) if len(columns) == 1 and rows else None
        if not self.page.samples.isAncestorOf(self.page.focusWidget()):
            return
        if field in (SampleField.DILUTION, SampleField.WEIGHT):
            self._read(partial(pasted_over, "", rows, field), rows[0], 5 * len(rows), Choices())
        else:
            self._remove_rows()

    def _remove_rows(self) -> None:
        if rows := set(self._selected_rows()):
            self._table.setFocus()
            self._table.go_to(len(self._from_table) + min(rows), SampleField.NAME)
            self._session.apply(N_("Remove samples"), partial(without_samples, indices=rows))
            self._table.clearSelection()

    def _clear(self) -> None:
        every = range(len(self._samples))
        self._session.apply(N_("Remove samples"), partial(without_samples, indices=every))
