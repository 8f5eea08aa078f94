"""Edits to the list of typed or pasted unknown samples, with their audit trail."""

import itertools
import math
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from enum import IntEnum

from model.calibration.settings import CalibrationSettings, SampleChange, samples_of, with_samples
from model.document.document import Document
from model.document.edits import conventions, parse_number
from model.document.numbers import parse_readings, require_number
from model.document.questions import Question
from model.parsing import cell_doubt
from model.parsing.dilution import means_undiluted, written_dilution
from model.parsing.placeholders import is_placeholder
from model.refusal import Refusal
from model.support.i18n import _

MOST_SAMPLES = 10_000
NOT_YET_READ = ("",)
"""The value of `Question.unread` that marks a sample whose readings are still blank."""
BLANK_SAMPLE = Question((), unread=NOT_YET_READ)
_INSTRUMENT_WORD = re.compile(r"OVE?R(?:FLO?W)?|SAT(?:URATED)?|ERR(?:OR)?|KPH", re.IGNORECASE)


class SampleField(IntEnum):
    """What can be typed about a sample, in the order of its table's columns."""

    NAME = 0
    DILUTION = 1
    READINGS = 2
    WEIGHT = 3


def require_room(count: int) -> None:
    """Refuse a list of more than `MOST_SAMPLES` samples."""
    if count > MOST_SAMPLES:
        raise Refusal(_("The list holds at most {count:,} samples.").format(count=MOST_SAMPLES))


def parse_dilution(text: str, decimal: str | None = None) -> float:
    if means_undiluted(text):
        return 1.0
    try:
        factor = written_dilution(text) or require_number(text, decimal)
    except Refusal:
        factor = 0
    if factor <= 0 or "%" in text:
        message = _("“{text}” is not a dilution. Write it as 10, 1:10 or 10x.")
        raise Refusal(cell_doubt(text) or message.format(text=text))
    return factor


def is_reading_placeholder(text: str) -> bool:
    """Whether an instrument or an analyst wrote this in place of a reading: n.d., OVRFLW."""
    return is_placeholder(text) or bool(_INSTRUMENT_WORD.fullmatch(text))


def part_names(document: Document) -> list[str]:
    """The names of the columns in y's formula, if it has several, as Area/IS does; else empty. A
    reading then has a "part", or number, for each of these columns."""
    keys = dict.fromkeys(document.spec.y.columns if document.spec.y else ())
    return [document.table.column(key).name for key in keys] if len(keys) > 1 else []


def is_reading(document: Document, parts: tuple[float, ...]) -> bool:
    """Whether y's formula is finite for these values of its columns. Area/IS is not, if IS is 0."""
    assert document.spec.y is not None
    return math.isfinite(replace(BLANK_SAMPLE, parts=(parts,)).worked_out(document.spec.y).y)


def _with_parts(document: Document, sample: Question, text: str) -> Question:
    names, parts, unread = part_names(document), [], []
    for word in re.sub(r"\s*[|/]\s*", "|", text).replace(";", " ").split():
        pieces = word.split("|")
        if word in sample.unread or any(map(is_reading_placeholder, pieces)):
            unread.append(word)
            continue
        numbers = tuple(require_number(piece, conventions(document)[0]) for piece in pieces)
        if len(numbers) != len(names) or not is_reading(document, numbers):
            message = _("“{text}” is not a reading. Write each as {names}.")
            raise Refusal(message.format(text=word, names="|".join(names)))
        parts.append(numbers)
    assert document.spec.y is not None
    emptied = replace(sample, readings=(), parts=tuple(parts), unread=NOT_YET_READ)
    return replace(emptied.worked_out(document.spec.y), unread=tuple(unread))


def _with_readings(sample: Question, text: str, decimal: str | None) -> Question:
    """The sample with typed readings. Words such as n.d. are kept; other words are refused."""
    readings: list[float] = []
    unread = []
    for piece in filter(None, map(str.strip, re.split(r";|  ", text))):
        whole = piece in sample.unread or (piece[0] in "<>≤≥" and len(piece.split()) == 2)
        for word in [piece] if whole else piece.replace(" %", "%").split():
            if whole or word in sample.unread or is_reading_placeholder(word):
                unread.append(word)
            else:
                readings += parse_readings(word, decimal)
    blank = () if readings else NOT_YET_READ
    return replace(sample, readings=tuple(readings), unread=tuple(unread) or blank, parts=())


def edited(document: Document, sample: Question, field: SampleField, text: str) -> Question:
    """The sample with one field set from typed text."""
    decimal = conventions(document)[0]
    match field:
        case SampleField.NAME:
            return replace(sample, name=text)
        case SampleField.DILUTION:
            return replace(sample, dilution=parse_dilution(text, decimal))
        case SampleField.READINGS if part_names(document) and re.search(
            r"\d\s*[|/]|[|/]\s*\d", text
        ):
            return _with_parts(document, sample, text)
        case SampleField.READINGS:
            return _with_readings(sample, text, decimal)
        case SampleField.WEIGHT:
            return replace(sample, weight=parse_number(document, text))


def _recording(document: Document, changes: Iterable[SampleChange]) -> Document:
    """Add changes to the audit trail, except those to a sample that had no readings yet."""
    made = (c for c in changes if c.was != c.now and c.was.unread != NOT_YET_READ)
    earlier = CalibrationSettings.of(document).sample_changes
    return CalibrationSettings.update(document, sample_changes=(*earlier, *made))


def with_samples_from(document: Document, start: int, samples: Sequence[Question]) -> Document:
    """Overwrite the list of unknowns from index `start` down, lengthening it if need be."""
    old = samples_of(document)
    require_room(start + len(samples))
    document = _recording(document, map(SampleChange, itertools.count(start), old[start:], samples))
    return with_samples(document, (*old[:start], *samples, *old[start + len(samples) :]))


def without_samples(document: Document, indices: Collection[int]) -> Document:
    old = samples_of(document)
    document = _recording(document, (SampleChange(index, old[index]) for index in sorted(indices)))
    return with_samples(document, (s for index, s in enumerate(old) if index not in indices))
