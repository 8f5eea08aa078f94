"""`project.json`: everything in a project but its arrays.

The document's own dataclasses are the format. Each is stored as an object of those fields that
differ from their defaults, so a field that is added with a default needs no new version.
"""

import dataclasses
import json
from dataclasses import dataclass, replace
from typing import Any

import msgspec
import numpy as np

from model.document.document import Document
from model.document.terms import Term, stored_term, term_from_stored
from model.document.view import View
from model.files.project import format_1, format_2
from model.jobs import JOBS
from model.kinds.registry import KINDS
from model.table import Layers, RowSet
from model.table.order import RowOrder

VERSION = 3
ARRAYS = Layers, RowOrder, RowSet
"""The types of the fields that are saved as arrays in the archive, and not in the JSON."""
_MIGRATIONS = {1: format_1.migrated, 2: format_2.migrated}
_TERM = "$term"


@dataclass(frozen=True)
class Manifest:
    """The content of `project.json`. When read, its document's table has no cells or rows yet."""

    version: int
    """The format in which the file was saved."""
    document: Document
    view: View = dataclasses.field(default_factory=View)
    home: str | None = None
    """In a recovery copy, the path of the project that it belongs to."""
    home_saved_at: int | None = None


class NewerFormat(Exception):
    def __init__(self, version: int) -> None:
        self.version = version


class _Stamp(msgspec.Struct):
    version: int


def default_of(field: dataclasses.Field[Any]) -> Any:
    """The default of a dataclass's field, or `dataclasses.MISSING`."""
    factory = field.default_factory
    return field.default if factory is dataclasses.MISSING else factory()


def saved_fields(kind: Any) -> list[dataclasses.Field[Any]]:
    return [field for field in dataclasses.fields(kind) if field.metadata.get("saved", True)]


def stored(value: Any) -> Any:
    """The JSON form of a value that `json` cannot encode itself."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Term):
        return {_TERM: stored_term(value)}
    if not dataclasses.is_dataclass(value):
        return msgspec.to_builtins(value)
    parts = ((field, getattr(value, field.name)) for field in saved_fields(value))
    changed = {f.name: v for f, v in parts if not isinstance(v, ARRAYS) and v != default_of(f)}
    if isinstance(value, Document):
        changed["jobs"] = {job.name: job for job in value.jobs}
    return changed


def encoded(manifest: Manifest) -> bytes:
    return json.dumps(manifest, default=stored, ensure_ascii=False).encode()


def _with_terms(fields: dict[str, Any]) -> Any:
    return term_from_stored(fields[_TERM]) if fields.keys() == {_TERM} else fields


def _has_unknown_field(written: Any, decoded: Any) -> bool:
    """Whether the JSON has a field that the dataclasses lack. msgspec would silently drop it."""
    if isinstance(written, dict) and dataclasses.is_dataclass(decoded):
        known = {field.name for field in dataclasses.fields(decoded)}
        return any(
            name not in known or _has_unknown_field(part, getattr(decoded, name))
            for name, part in written.items()
        )
    return isinstance(written, list | tuple) and any(map(_has_unknown_field, written, decoded))


def _converted(written: dict[str, Any]) -> Manifest:
    """The JSON as a `Manifest`. Raises `NewerFormat` for an unknown job, field, choice or kind."""
    newer, jobs = NewerFormat(written["version"]), written["document"].pop("jobs", {})
    if not jobs.keys() <= JOBS.keys():
        raise newer
    try:
        manifest = msgspec.convert(written, Manifest)
        started = {name: msgspec.convert(jobs[name], JOBS[name].settings) for name in sorted(jobs)}
    except msgspec.ValidationError as error:
        if str(error).startswith("Invalid enum value"):
            raise newer from error
        raise
    pairs = [(written, manifest), *((jobs[name], started[name]) for name in jobs)]
    if any(_has_unknown_field(*pair) for pair in pairs) or manifest.document.spec.kind not in KINDS:
        raise newer
    return replace(manifest, document=replace(manifest.document, jobs=tuple(started.values())))


def decoded(text: bytes) -> Manifest:
    """The manifest, migrated. Raises `NewerFormat`, or for damage `ValueError` or `KeyError`."""
    try:
        written = json.loads(text, object_hook=_with_terms)
        if (version := msgspec.convert(written, _Stamp).version) > VERSION:
            raise NewerFormat(version)
        for older in range(version, VERSION):
            written = _MIGRATIONS[older](written)
        return _converted(written)
    except NewerFormat as newer:
        if newer.version < VERSION:  # The older formats never gained a field.
            raise ValueError from newer
        raise
    except (TypeError, AttributeError, OverflowError) as error:  # The JSON has another shape.
        raise ValueError from error
