"""A project as a ZIP archive of JSON and raw arrays. Nothing in it is executed."""

import io
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from model.document.document import Document
from model.document.view import View
from model.files.project.format_2 import with_every_spelling_filtered, with_the_same_samples_fitted
from model.files.project.manifest import VERSION, Manifest, NewerFormat, decoded, encoded
from model.meaning.proposal import with_proposed_roles
from model.refusal import Refusal
from model.support.arrays import Ints
from model.support.atomic import replacing
from model.support.i18n import _
from model.support.progress import checkpoint
from model.table import Cells, Layers, RowSet, Table
from model.table.order import RowOrder
from model.table.table import MOST_COLUMNS, MOST_ROWS

SUFFIX = ".slopewise"
_MARKS = "left_out", "held_out", "added", "deleted"
"""The names of the table's sets of rows, each saved as an array of row ids."""
PACKINGS = {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}
"""The compression methods that are accepted in an archive."""
DAMAGE = zipfile.BadZipFile, zlib.error, KeyError, ValueError, EOFError, OSError, RuntimeError
"""What reading a damaged archive may raise."""
_FIRST_WITH_ROLES = 3
_CHUNK = 1 << 16


class Project(NamedTuple):
    document: Document
    view: View = View()
    home: str | None = None
    """In a recovery copy, the path of the project that it belongs to."""
    home_saved_at: int | None = None
    """The modification time of `home`, in nanoseconds, when its window last read or wrote it."""


def _write_array(archive: zipfile.ZipFile, name: str, array: NDArray[Any], dtype: str) -> None:
    with archive.open(name, "w") as member:
        member.write(np.ascontiguousarray(array, dtype).data.cast("B") if len(array) else b"")


def _write_cells(archive: zipfile.ZipFile, name: str, cells: Cells) -> None:
    _write_array(archive, f"{name}.f64", cells.numbers, "<f8")
    labels: dict[str, int] = {}
    if cells.texts is not None:
        codes = np.empty(len(cells), np.int32)
        for start in range(0, len(cells), _CHUNK):
            texts = cells.texts[start : start + _CHUNK].tolist()
            codes[start : start + _CHUNK] = [labels.setdefault(text, len(labels)) for text in texts]
        _write_array(archive, f"{name}.text.i32", codes, "<i4")
    # Written even if empty, so that damage to the archive's index cannot pass for "no texts".
    archive.writestr(f"{name}.text.json", msgspec.json.encode(list(labels)))


def save_project(path: Path, project: Project) -> None:
    with replacing(path) as file:
        write_project(file, project)


def write_project(file: BinaryIO, project: Project) -> None:
    table, text = project.document.table, encoded(Manifest(VERSION, *project))
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("project.json", text)
        _write_array(archive, "order.i32", table.order.ids, "<i4")
        for mark in _MARKS:
            _write_array(archive, f"{mark}.i32", getattr(table, mark).ids(), "<i4")
        for done, column in enumerate(table.columns):
            checkpoint(done / len(table.columns))
            changed, folder = column.changed_ids(), f"columns/{column.key}"
            _write_cells(
                archive, f"{folder}/loaded", column.original.read(slice(0, table.id_count))
            )
            _write_array(archive, f"{folder}/changed.i32", changed, "<i4")
            _write_cells(archive, f"{folder}/changes", column.current.read(changed))


def _require(condition: object) -> None:
    if not condition:
        raise ValueError


def _read_ids(archive: zipfile.ZipFile, name: str, count: int) -> Ints:
    ids = np.frombuffer(archive.read(name), "<i4").astype(np.intp)
    _require(((ids >= 0) & (ids < count)).all())
    return ids


def _read_cells(archive: zipfile.ZipFile, name: str, count: int) -> Cells:
    numbers, texts = np.frombuffer(archive.read(f"{name}.f64"), "<f8"), None
    if labels := msgspec.json.decode(archive.read(f"{name}.text.json"), type=list[str]):
        texts = np.array(labels, object)[_read_ids(archive, f"{name}.text.i32", len(labels))]
    _require(len(numbers) == count and (texts is None or len(texts) == count))
    return Cells(numbers, texts)


def _read_table(archive: zipfile.ZipFile, described: Table) -> Table:
    """The table that `project.json` describes, with its rows and cells read from the archive."""
    count, columns = described.id_count, []
    order = _read_ids(archive, "order.i32", count)
    marks = {mark: _read_ids(archive, f"{mark}.i32", count) for mark in _MARKS}
    listed = np.concatenate((order, marks["deleted"]))
    _require(len(listed) == count and np.bincount(listed).all())
    _require(len(order) <= MOST_ROWS and len(described.columns) <= MOST_COLUMNS)
    for done, entry in enumerate(described.columns):
        checkpoint(done / len(described.columns))
        folder = f"columns/{entry.key}"
        original = Layers(_read_cells(archive, f"{folder}/loaded", count))
        changed = _read_ids(archive, f"{folder}/changed.i32", count)
        current = original.write(changed, _read_cells(archive, f"{folder}/changes", len(changed)))
        columns.append(replace(entry, current=current, original=original))
    row_sets: dict[str, Any] = {mark: RowSet().changed(ids, True) for mark, ids in marks.items()}
    return replace(described, columns=tuple(columns), order=RowOrder((order,)), **row_sets)


def _read_project(archive: zipfile.ZipFile) -> Project:
    from model.calibration.table_samples import without_copies

    manifest = decoded(archive.read("project.json"))
    table = _read_table(archive, manifest.document.table)
    if manifest.version < _FIRST_WITH_ROLES:
        table = with_proposed_roles(with_every_spelling_filtered(table))
    document, keys = manifest.document.with_table(table), {c.key for c in table.columns}
    used = {*document.spec.columns, document.shown, *(wanted.key for wanted in table.filtering)}
    _require(used - {None} <= keys and len(keys) == len(table.columns))
    asked = document.questions_of_other_ys
    _require(asked.keeping_columns(keys) == asked)
    _require(all(job.keeping_columns(keys) == job for job in document.jobs))
    _require(all(wanted.labels for wanted in table.filters))
    if manifest.version < _FIRST_WITH_ROLES:
        document = without_copies(with_the_same_samples_fitted(document))
    return Project(document, manifest.view, manifest.home, manifest.home_saved_at)


def from_newer_release(path: Path, version: int) -> Refusal:
    message = _("“{name}” was saved by a newer Slopewise (format {version}). Update to open it.")
    return Refusal(message.format(name=path.name, version=version))


def unreadable(path: Path, reason: str | None) -> Refusal:
    return Refusal(_("“{name}” cannot be read: {reason}").format(name=path.name, reason=reason))


def load_project(path: Path, content: bytes | None = None) -> Project:
    """Load the project at `path`, or from `content` if that file embeds it, as homework does."""
    try:
        size = path.stat().st_size if content is None else len(content)
        with zipfile.ZipFile(path if content is None else io.BytesIO(content)) as archive:
            # Projects are stored unpacked; one that was zipped again may not balloon.
            _require(sum(item.file_size for item in archive.infolist()) <= 200 * size)
            _require({item.compress_type for item in archive.infolist()} <= PACKINGS)
            return _read_project(archive)
    except NewerFormat as newer:
        raise from_newer_release(path, newer.version) from None
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise unreadable(path, error.strerror) from error
    except DAMAGE as error:
        message = _("“{name}” is damaged, or is not a Slopewise project. Try a backup copy.")
        raise Refusal(message.format(name=path.name)) from error
