"""What a document holds for a calibration: its unknown samples and its acceptance criteria."""

from __future__ import annotations

import math
from collections.abc import Iterable, Set
from dataclasses import dataclass, field, replace

from model.calibration.criteria import PRESETS, Criteria
from model.document.document import Document
from model.document.job_settings import JobSettings
from model.document.per_response import PerResponse
from model.document.questions import Question
from model.document.terms import Term
from model.meaning.plates import is_plate_with_standards
from model.refusal import Refusal
from model.support.i18n import _
from model.table import Table
from model.table.roles import Role


@dataclass(frozen=True)
class SampleChange:
    """An entry in the audit trail of the samples that were typed or pasted."""

    place: int
    """The sample's index in the list at the time of the change."""
    was: Question
    now: Question | None = None
    """None if the sample was deleted."""


@dataclass(frozen=True)
class CalibrationSettings(JobSettings):
    name = "calibration"
    reads_unknowns = True

    samples: PerResponse[tuple[Question, ...]] = field(default_factory=PerResponse)
    """The typed or pasted samples, kept with the response that their readings measure."""
    sample_changes: tuple[SampleChange, ...] = ()
    cv_limit: float = 0.2
    """The coefficient of variation above which a sample's readings are flagged."""
    criteria: Criteria | None = None
    anchors: tuple[float, ...] = ()
    """The nominal x of the levels that are fitted, but not judged."""

    def keeping_columns(self, keys: Set[int]) -> CalibrationSettings:
        return replace(self, samples=self.samples.keeping_columns(keys))

    def without_data(self) -> CalibrationSettings:
        return replace(self, samples=PerResponse(), sample_changes=())

    def following_y(self, earlier: Term | None, y: Term | None) -> CalibrationSettings:
        samples = self.samples.following_y(earlier, y)
        if y and any(sample.parts for sample in samples.get(y, ())):
            samples = samples.with_value(y, tuple(s.worked_out(y) for s in samples.get(y, ())))
        return replace(self, samples=samples)


def is_evident(table: Table) -> bool:
    """Whether the table is evidently a calibration run: it has a column of sample types, or is a
    plate with standards."""
    has_types = any(column.role is Role.SAMPLE_TYPE for column in table.columns)
    return has_types or is_plate_with_standards(table)


def criteria_of(document: Document) -> Criteria | None:
    return CalibrationSettings.of(document).criteria


def with_criteria(document: Document, criteria: Criteria | None) -> Document:
    return CalibrationSettings.update(document, criteria=criteria)


def with_cv_limit(document: Document, percent: float | None) -> Document:
    if percent is None or not 0 < percent < math.inf:
        raise Refusal(_("The limit of the CV is a percentage above 0, such as 20."))
    return CalibrationSettings.update(document, cv_limit=percent / 100)


def anchors_of(document: Document) -> tuple[float, ...]:
    """The anchor points in force. ICH M10 allows none in chromatography."""
    settings = CalibrationSettings.of(document)
    return () if settings.criteria == PRESETS["chromatography"] else settings.anchors


def samples_of(document: Document) -> tuple[Question, ...]:
    """The typed or pasted samples whose readings are of the model's present y."""
    return CalibrationSettings.of(document).samples.get(document.spec.y, ())


def with_samples(document: Document, samples: Iterable[Question]) -> Document:
    """The document with these as the typed or pasted samples of the model's present y."""
    listed = CalibrationSettings.of(document).samples.with_value(document.spec.y, tuple(samples))
    return CalibrationSettings.update(document, samples=listed)
