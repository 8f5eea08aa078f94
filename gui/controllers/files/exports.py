"""Exports and copies pictures, slides, tables, scripts and results, writing off the GUI thread."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from gui.controllers.session import Session
from gui.controllers.tasks import Queue
from gui.support.clipboard import spreadsheet_mime_data
from gui.views.plot.export import FORMATS, as_image
from gui.views.window import dialogs
from gui.views.window.slide import SLIDE_FORMATS, Slide
from model.analysis.analysis import Analysis
from model.files.export import export_csv, export_workbook
from model.files.origins import Origin, refuse_to_replace
from model.jobs import job_listings
from model.presentation.equation import conventions, equation
from model.presentation.fit import change_notes, row_notes
from model.presentation.listing import Listing
from model.support.atomic import write_bytes
from model.support.decimal_mark import decimal_points
from model.support.i18n import _


class Exports(QObject):
    finished = Signal(str)
    refused = Signal(str, str, object)
    """An export failed: the reason, the label of a button that tries again, and its action."""

    def __init__(
        self,
        session: Session,
        pictures: Callable[[], list[QWidget]],
        origins: Callable[[], list[Origin]],
    ) -> None:
        """This object outlives the views, so that a change of language or theme drops no export."""
        super().__init__(session)
        self._session, self._pictures, self._origins = session, pictures, origins

    def destination(self, kind: str, suffix: str, label: str = "") -> Path | None:
        """Ask where to export; None if the user cancels.

        `kind` names the file type in the dialog. `label` is added to the suggested file name, so
        that it differs from the data file's.
        """
        if not self._session.settle():
            return None
        current = self._session.current
        path = current.suggested_path(suffix)
        path = path.with_stem(f"{path.stem} {label}".strip())
        chosen = dialogs.choose_destination(self._pictures()[0].window(), path, kind)
        if chosen and self._session.current is not current:  # A file was still opening.
            message = _("The table changed in the meantime, so “{name}” was not written.")
            self._session.refused.emit(message.format(name=chosen.name))
            return None
        return chosen

    def _has_fit(self) -> bool:
        if problem := not self._session.pending and self._session.analysis.problem:
            self._session.refused.emit(problem)
        return not problem

    def write(self, path: Path, write: Callable[[], None], again: Callable[[], None]) -> None:
        """Run `write` on the export thread. `again` restarts the export if the file is refused."""
        origins = self._origins()

        def write_unless_data() -> None:
            refuse_to_replace(path, origins)
            write()

        def say(message: str) -> None:
            self.finished.emit(message.format(name=path.name))

        self._session.tasks.start(
            _("Writing “{name}”…").format(name=path.name),
            write_unless_data,
            lambda _nothing: say(_("Wrote “{name}”.")),
            lambda reason: self.refused.emit(reason, _("Save as…"), again),
            lambda: say(_("“{name}” was not written.")),
            queue=Queue.EXPORTS,
        )

    def export(
        self, kind: str, suffix: str, label: str, export: Callable[[Path, Analysis], None]
    ) -> None:
        """Ask for a path, then call `export` with the finished analysis on the export thread."""
        if path := self.destination(kind, suffix, label):
            analysis = self._session.analysis
            again = partial(self.export, kind, suffix, label, export)
            self.write(path, lambda: export(path, analysis.finished()), again)

    def picture(self, suffix: str) -> None:
        if path := self.destination(_("Picture"), suffix):
            content = FORMATS[suffix](self._pictures(), self._session.document.figure.size)
            self.write(path, lambda: write_bytes(path, content()), partial(self.picture, suffix))

    def slide(self, suffix: str, shown: Callable[[], Slide]) -> None:
        if path := self.destination(_("Slide"), suffix, _("slide")):
            content = SLIDE_FORMATS[suffix](shown())
            again = partial(self.slide, suffix, shown)
            self.write(path, lambda: write_bytes(path, content), again)

    def table(self, suffix: str) -> None:
        self.export(
            _("Table"), suffix, _("fitted"), export_csv if suffix == ".csv" else export_workbook
        )

    def script(self) -> None:
        from model.files.script import export_script

        if self._has_fit():
            self.export(_("Python script"), ".py", "", export_script)

    def copy_picture(self) -> None:
        image = as_image(self._pictures(), self._session.document.figure.size)
        QApplication.clipboard().setImage(image)
        self.finished.emit(_("Copied."))

    def copy_results(self) -> None:
        from model.presentation.overview import main_listings  # slow to import

        analysis = self._session.analysis

        @decimal_points()
        def write() -> str:
            finished = analysis.finished()
            notes = (
                equation(finished),
                *conventions(finished),
                *row_notes(finished),
                *change_notes(finished.table),
            )
            return "\n".join(
                listing.for_spreadsheet()
                for listing in (
                    Listing("", notes=notes),
                    *main_listings(finished),
                    *job_listings(finished),
                )
            )

        def offer(text: str) -> None:
            QApplication.clipboard().setMimeData(spreadsheet_mime_data(text))
            self.finished.emit(_("Copied."))

        self._session.tasks.start(_("Copy"), write, offer)
