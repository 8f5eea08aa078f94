"""What a document knows about the settings of a job, such as a calibration."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, ClassVar, Self

from model.document.terms import Term
from model.table import Table

if TYPE_CHECKING:
    from model.document.document import Document


@dataclass(frozen=True)
class JobSettings:
    """Each job has one subclass. The job is started while the document holds an instance of it.

    Projects store the subclass's fields by name, so every field needs a default.
    """

    name: ClassVar[str]
    """The job's name in projects and in `model.jobs.JOBS`."""
    reads_unknowns: ClassVar[bool] = False
    """Whether the job treats a row that has a y but no x as an unknown sample."""

    @classmethod
    def are_in(cls, document: Document) -> bool:
        return any(isinstance(settings, cls) for settings in document.jobs)

    @classmethod
    def of(cls, document: Document) -> Self:
        """The document's settings for this job, or the defaults if the job is not started."""
        return next((s for s in document.jobs if isinstance(s, cls)), None) or cls()

    @classmethod
    def start(cls, document: Document) -> Document:
        return document if cls.are_in(document) else document.with_job(cls())

    @classmethod
    def update(cls, document: Document, **changes: Any) -> Document:
        """The document with the job started, and these of its settings changed."""
        return document.with_job(replace(cls.of(document), **changes))

    def keeping_columns(self, keys: Set[int]) -> Self:
        """These settings without any mention of a column whose key is not in `keys`."""
        return self

    def without_data(self) -> Self:
        """These settings without what was measured, for use on another file's data."""
        return self

    def following_y(self, earlier: Term | None, y: Term | None) -> Self:
        """These settings after the model's y has changed from `earlier`."""
        return self

    def needed_columns(self, table: Table) -> Set[int]:
        """The keys of the columns that the job reads, besides those of the model."""
        return frozenset()
