"""Opens a project or a table file as a document."""

from pathlib import Path
from typing import NamedTuple

from model.calibration.settings import CalibrationSettings
from model.document.document import Document
from model.document.reading_steps import with_labels_as_written
from model.document.source import Source
from model.document.view import View
from model.files.project import SUFFIX, load_project
from model.jobs import JOBS, with_evident_jobs
from model.meaning.plates import well_column
from model.reading import Imported, ReadOptions, read_table
from model.stability.settings import StabilitySettings
from model.stability.titles import stated_storage


class Opened(NamedTuple):
    document: Document
    view: View = View()
    imported: Imported | None = None
    """The file reader's result, or None for a project."""

    @classmethod
    def from_import(cls, name: str, imported: Imported) -> "Opened":
        options = imported.options
        source = Source(
            name.encode(errors="replace").decode(),  # A file's name may not be valid Unicode.
            imported.sha256,
            " · ".join((imported.summary, *imported.remarks)),
            options.decimal,
            options.dates,
            options.pairs(),
            steps=imported.steps,
            questions=imported.questions,
            titles=imported.titles,
        )
        document = with_stated_details(Document.of(imported.table, source))
        document = with_evident_jobs(document)
        if not document.spec.xs and well_column(document.table):  # A plate that awaits its map.
            document = CalibrationSettings.start(document)
        is_run = CalibrationSettings.are_in(document)
        tab = JOBS["calibration"].page if is_run else View.tab
        return cls(document, View.for_rows(len(document.table), tab), imported)


def with_stated_details(document: Document) -> Document:
    """The document with its group labels as written, and any storage that the titles state."""
    document = with_labels_as_written(document)
    stored_at = stated_storage(document.source.titles if document.source else ())
    return StabilitySettings.update(document, stored_at=stored_at) if stored_at else document


def open_path(path: Path, options: ReadOptions) -> Opened:
    if path.suffix.lower() == SUFFIX:
        return Opened(*load_project(path)[:2])
    return Opened.from_import(path.name, read_table(path, options))
