"""Adds the columns of an imported plate map to a document."""

from dataclasses import replace

from model.document.document import Document
from model.document.plate_map import with_maps_of, with_plate_map
from model.document.source import PlateMap
from model.files.opening import Opened
from model.jobs import with_evident_jobs
from model.meaning.proposal import proposed
from model.meaning.questions import Unsettled
from model.meaning.steps import listed_steps
from model.reading import Imported


def with_imported_map(document: Document, name: str, imported: Imported) -> Document:
    """The document with the map's columns. Raises `Unsettled` if the map has an open question."""
    for question in imported.questions:
        raise Unsettled(question)
    read = Opened.from_import(name, imported).document
    assert read.source is not None
    notes = tuple(step.message for step in listed_steps(read.source.steps))
    origin = PlateMap(read.source.name, imported.sha256, notes=notes)
    return with_evident_jobs(with_plate_map(document, read.table, origin))


def with_maps_kept(earlier: Document, reread: Document) -> Document:
    """The `reread` document with the plate maps that had been added to the `earlier` one."""
    table, source = with_maps_of(earlier, reread.table, reread.source)
    if table is reread.table:
        return reread
    mapped = replace(reread, table=proposed(table), source=source)
    return with_evident_jobs(mapped.with_guessed_axes())
