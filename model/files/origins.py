"""Recognises the files that data came from, so that nothing is written over them."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from model.document.source import Source
from model.refusal import Refusal
from model.support.atomic import same_file
from model.support.i18n import _


class Origin(NamedTuple):
    """The files behind one open document."""

    source: Source | None
    table: Path | None = None
    """The path of the data file. None in a reopened project, which knows only the file's name."""
    project: Path | None = None

    def is_table(self, path: Path, sha256: str) -> bool:
        """Whether `path` is the data file, recognised by its digest or, if it has changed, its
        name."""
        if self.source is None:
            return False
        if self.source.sha256 == sha256:
            return True
        if self.table:
            return same_file(path, self.table)
        beside = self.project and self.project.parent / self.source.name
        names = path.name.casefold(), path.resolve().name.casefold()
        return self.source.name.casefold() in names or same_file(path, beside)


def _sha256(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return "unreadable"


def _is_data(path: Path) -> Refusal:
    message = _(
        "“{name}” is the file that the data came from, so it was not replaced. Choose another name."
    )
    return Refusal(message.format(name=path.name))


def refuse_to_replace(path: Path, origins: Sequence[Origin], saving: bool = False) -> None:
    """Refuse to write over a data file or, unless `saving` a project, over an open project."""
    try:
        if not path.is_file():
            return
    except OSError:  # The write will fail too, and say why.
        return
    sha256 = _sha256(path)
    for origin in origins:
        if origin.is_table(path, sha256) or (not saving and same_file(path, origin.project)):
            raise _is_data(path)


def refuse_to_replace_inputs(path: Path, inputs: Sequence[Path | None]) -> None:
    """Refuse to write over any of the `inputs` that a command reads, such as a list of samples."""
    if any(same_file(path, other) for other in inputs):
        raise _is_data(path)
