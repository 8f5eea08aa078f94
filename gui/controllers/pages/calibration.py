"""Feeds the calibration page, and edits its list of unknowns."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from gui.controllers.pages.context import Context
from gui.controllers.refresher import Refresher
from gui.views.pages.calibration import CalibrationPage
from model.analysis.analysis import Analysis
from model.document.document import Document, Question
from model.document.samples import BLANK_SAMPLE, Field, edited, with_samples, without_samples
from model.files.samples import Choices, SampleList, Unsettled, pasted_over, samples_from_text
from model.presentation.calibration import limits_listing, standards_listing
from model.presentation.listing import Listing
from model.presentation.samples import copied_text, editable_listing, field_text
from model.refusal import Refusal
from model.support.i18n import N_, _

Reader = Callable[[Document, Choices], SampleList]


def _compute(analysis: Analysis) -> tuple[Listing, Listing, Listing]:
    return editable_listing(analysis), limits_listing(analysis), standards_listing(analysis)


def _is_slow(analysis: Analysis) -> bool:
    return analysis.is_large and analysis.document.spec.weights is not None


class CalibrationController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = CalibrationPage()
        super().__init__(page)
        self._session, self._table = context.session, page.samples.grid
        self._known = self._samples
        self._answers: list[Callable[[], None]] = []
        Refresher(self._session, page.box, _compute, self._display, _is_slow)
        self._session.replaced.connect(self._start_afresh)
        self._session.committed.connect(self._drop_old_notice)
        self._table.cells.text_to_edit = self._text_to_edit
        self._table.cells.edited.connect(self._edit)
        self._table.selectionModel().selectionChanged.connect(self._offer_removal)
        page.samples.copy_wanted.connect(self._copy)
        page.question.chosen.connect(self._answer)
        page.paste.clicked.connect(self._paste_list)
        page.remove.clicked.connect(self._remove_rows)
        page.clear.clicked.connect(self._clear)
        page.export.clicked.connect(context.exports.samples)

    @property
    def _samples(self) -> tuple[Question, ...]:
        return self._session.document.samples

    def _display(self, listings: tuple[Listing, Listing, Listing]) -> None:
        page = self.page
        views = page.samples, page.limits, page.standards
        for view, listing in zip(views, listings, strict=True):
            view.display(listing)
        page.invitation.setVisible(not self._samples)
        self._offer_removal()
        for button in page.clear, page.export:
            button.setEnabled(bool(self._samples))

    def _start_afresh(self) -> None:
        self._table.reset()
        self.page.say("")

    def _drop_old_notice(self) -> None:
        if self._samples is not self._known:
            self._known = self._samples
            self.page.say("")

    def _selected_rows(self) -> list[int]:
        return [row for row in self._table.selected()[0] if row < len(self._samples)]

    def _offer_removal(self) -> None:
        self.page.remove.setEnabled(bool(self._selected_rows()))

    def _text_to_edit(self, row: int, field: Field) -> str:
        if row < len(self._samples):
            return field_text(self._samples[row], field)
        return ""

    def _edit(self, row: int, field: Field, text: str) -> None:
        document, new = self._session.document, row >= len(self._samples)
        try:
            sample = edited(document, BLANK_SAMPLE if new else self._samples[row], field, text)
            after = with_samples(document, min(row, len(self._samples)), [sample])
        except Refusal as refusal:
            self.page.say(str(refusal))
        else:
            step = N_("Add samples") if new else N_("Edit samples")
            self._session.update(step, samples=after.samples)

    def _paste_list(self) -> None:
        self._read(partial(samples_from_text, QApplication.clipboard().text()), None, Choices())

    def paste(self) -> None:
        """Cells go over the selected ones; a whole list is added at the end."""
        text, rows, columns = QApplication.clipboard().text(), *self._table.selected()
        field = self._table.cells.field(columns[0]) if self._selected_rows() else None
        if field is not None and self._table.hasFocus() and "\t" not in text:
            self._read(partial(pasted_over, text, self._selected_rows(), field), rows[0], Choices())
        else:
            self._paste_list()

    def _read(self, reader: Reader, start: int | None, choices: Choices) -> None:
        document, page = self._session.document, self.page
        try:
            samples, notes = reader(document, choices)
            after = with_samples(document, len(self._samples) if start is None else start, samples)
        except Unsettled as unsettled:
            answers = unsettled.answers
            self._answers = [partial(self._read, reader, start, each) for each in answers.values()]
            self._answers.append(partial(page.say, ""))
            page.ask(unsettled.question, [*answers, _("Cancel")])
        except Refusal as refusal:
            page.say(str(refusal))
        else:
            self._table.setFocus()
            step = N_("Add samples") if start is None else N_("Edit samples")
            self._session.update(step, samples=after.samples)
            page.say("\n".join(notes))
            if start is None:
                first = self._table.cells.index(len(document.samples), Field.NAME)
                self._table.clearSelection()
                self._table.scrollTo(first, self._table.ScrollHint.PositionAtTop)

    def _answer(self, place: int) -> None:
        self._answers[place]()

    def _copy(self, rows: list[int], columns: list[int]) -> None:
        analysis = self._session.analysis
        self._session.tasks.start(
            _("Copy"),
            lambda: copied_text(analysis, rows, columns),
            QApplication.clipboard().setText,
        )

    def remove(self) -> None:
        """The Delete key empties dilutions or weights; anywhere else it removes the rows."""
        columns, rows = self._table.selected()[1], self._selected_rows()
        field = self._table.cells.field(columns[0]) if len(columns) == 1 and rows else None
        if not self.page.samples.isAncestorOf(self.page.focusWidget()):
            return
        if field in (Field.DILUTION, Field.WEIGHT):
            self._read(partial(pasted_over, "", rows, field), rows[0], Choices())
        else:
            self._remove_rows()

    def _remove_rows(self) -> None:
        if rows := set(self._selected_rows()):
            self._table.setFocus()
            self._table.go_to(min(rows), Field.NAME)
            self._session.apply(N_("Remove samples"), partial(without_samples, places=rows))
            self._table.clearSelection()

    def _clear(self) -> None:
        self._session.update(N_("Remove samples"), samples=())
