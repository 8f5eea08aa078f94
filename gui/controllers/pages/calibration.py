"""Feeds the calibration page, and edits its list of unknowns."""

from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from gui.controllers.pages.context import Context
from gui.controllers.refresher import Refresher
from gui.views.pages.calibration import CalibrationPage
from model.analysis.analysis import Analysis
from model.document import edits
from model.document.document import Document, Question
from model.document.numbers import parse_readings
from model.files.samples import samples_from_text
from model.presentation.calibration import limits_listing, standards_listing
from model.presentation.listing import Listing
from model.presentation.samples import samples_listing
from model.support.i18n import N_


def _compute(analysis: Analysis) -> tuple[Listing, Listing, Listing]:
    analysis.profile.curve  # noqa: B018 - refuses a model that has no numeric x
    samples = samples_listing(analysis)
    return samples, limits_listing(analysis), standards_listing(analysis)


def _is_slow(analysis: Analysis) -> bool:
    return analysis.is_large and analysis.document.spec.weights is not None


class CalibrationController(QObject):
    def __init__(self, context: Context) -> None:
        self.page = page = CalibrationPage()
        super().__init__(page)
        self._session = context.session
        Refresher(self._session, page.box, _compute, self._display, _is_slow)
        page.add.clicked.connect(self._add)
        page.readings.returnPressed.connect(self._add)
        page.paste.clicked.connect(self.paste)
        page.remove.clicked.connect(self.remove)
        page.clear.clicked.connect(self._clear)
        page.export.clicked.connect(context.exports.samples)
        page.samples.grid.row_clicked.connect(page.choose_sample)

    def _display(self, listings: tuple[Listing, Listing, Listing]) -> None:
        page, document = self.page, self._session.document
        for view, listing in zip(
            (page.samples, page.limits, page.standards), listings, strict=True
        ):
            view.display(listing)
        page.weight.setVisible(isinstance(document.spec.weights, int))
        page.invitation.setVisible(not document.samples)
        page.choose_sample(page.samples.grid.current_row)
        for button in page.clear, page.export:
            button.setEnabled(bool(document.samples))

    def _weight(self, document: Document) -> float | None:
        weighted = isinstance(document.spec.weights, int)
        return edits.parse_number(document, self.page.weight.text()) if weighted else None

    def _add(self) -> None:
        page, before = self.page, self._session.document

        def change(document: Document) -> Document:
            readings = parse_readings(page.readings.text(), edits.conventions(document)[0])
            sample = Question(
                readings, weight=self._weight(document), name=page.name.text().strip()
            )
            return replace(document, samples=(*document.samples, sample))

        self._session.apply(N_("Add samples"), change)
        if self._session.document is not before:
            page.readings.clear()
            page.name.clear()

    def paste(self) -> None:
        def change(document: Document) -> Document:
            pasted = samples_from_text(QApplication.clipboard().text(), document).samples
            weighted = (replace(sample, weight=self._weight(document)) for sample in pasted)
            return replace(document, samples=(*document.samples, *weighted))

        self._session.apply(N_("Add samples"), change)

    def remove(self) -> None:
        index, samples = self.page.samples.grid.current_row, self._session.document.samples
        if index >= 0:
            self._session.update(
                N_("Remove samples"), samples=samples[:index] + samples[index + 1 :]
            )

    def _clear(self) -> None:
        self._session.update(N_("Remove samples"), samples=())
