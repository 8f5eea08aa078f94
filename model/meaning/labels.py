"""What the labels in a column say: a batch, a kind of sample, yes or no, a specification."""

import re
from collections.abc import Sequence
from enum import StrEnum

from model.meaning.vocabulary import is_just, pattern, plain, says, starts_with
from model.parsing import parse_cell
from model.parsing.placeholders import ERROR
from model.support.lazy import lazy_pattern
from model.table import Column, name_key
from model.table.roles import Role

_BATCH_CODE = lazy_pattern(r" (?:no |# )?(?:(?:[a-z]{1,3} )?\d+|[a-z](?!\S| °))")
_RANGE = lazy_pattern(r"([\d.,]+) ?%? ?(?:[-–~]|to|đến) ?([\d.,]+) ?%?")
_FAULTY_NUMBER = lazy_pattern(rf"[^\w#]*\d.*|[OolI][\d.,OolI]*\d.*|(?!#N/A)(?:{ERROR})")

Limits = tuple[float | None, float | None]


def names_one_batch(text: str) -> bool:
    """Whether the text names one particular batch, such as Lot 1."""
    words = plain(text)
    return any(_BATCH_CODE.match(words, found.end()) for found in pattern("batch").finditer(words))


def are_batch_labels(labels: Sequence[str]) -> bool:
    """Whether the labels look like batches, such as B01, B02 or Lot A, Lot B."""

    def is_batch(label: str) -> bool:
        words = plain(label)
        named = starts_with(label, "batch") and not is_just(label, "batch")
        coded = re.fullmatch(r"[bl][-#. ]*\d\w*", name_key(label))
        return bool(coded) or (named and len(label.split()) < 4 and not says(words, "not_batch"))

    return len(labels) > 1 and all(map(is_batch, labels))


def names_a_repeat(label: str) -> bool:
    """Whether the label names a repeated measurement, such as Rep 1, Injection 2 or Analyst B."""
    return says(label, "replicate", "person")


def are_repeats(names: Sequence[str]) -> bool:
    """Whether these column names number the repeats of one measurement, as Rep 1, Rep 2 do."""
    if all(map(names_a_repeat, names)):
        return True
    stems = {re.sub(r"\b\d\d?\b|(?<=[a-z])\d\b", "", name.casefold()) for name in names}
    return len(stems) == 1 and len(stems.pop().strip()) > 3 and not names_one_batch(names[0])


class SampleKind(StrEnum):
    QC = "qc"
    BLANK = "blank"
    STANDARD = "standard"
    UNKNOWN = "unknown"


def sample_kind(label: str) -> SampleKind | None:
    """The kind of sample that a label such as Blank, STD 3 or QC low names; None if unknown."""
    if says(label, "qc_mark"):
        return SampleKind.QC
    if starts_with(label, "standard_label"):
        rest = pattern("standard_label").sub("", plain(label), 1).strip()
        if len(rest) < 2 or re.match(r"(?:s )?\d", rest) or is_just(rest, "standard_label"):
            return SampleKind.STANDARD
    return next(
        (
            kind
            for kind in (SampleKind.QC, SampleKind.BLANK, SampleKind.UNKNOWN)
            if starts_with(label, f"{kind}_label")
        ),
        None,
    )


def may_be_nominal(text: str) -> bool:
    """Whether a text among the concentrations may stand for a known one, and not name an unknown
    sample: 6 ppm, 6O, O.5, #REF!, Std 6 or QC."""
    is_known = sample_kind(text) in (SampleKind.STANDARD, SampleKind.QC)
    return is_known or bool(_FAULTY_NUMBER.fullmatch(text))


def kind_in(column: Column, label: str) -> SampleKind | None:
    """The kind of sample for a label in this column: as the user set it, or else by its words."""
    chosen = dict(column.sample_kinds).get(label)
    return next((kind for kind in SampleKind if kind == chosen), None) or sample_kind(label)


def stem(label: str) -> str:
    """The label in lower case without its numbers: S1 and S2 both give “s”."""
    return " ".join(word for word in plain(label).split() if not word.isdigit())


def numbered_series(label: str) -> str:
    """The stem of a numbered name that says no kind of sample, such as S5; otherwise empty."""
    return stem(label) if label[-1:].isdigit() and not sample_kind(label) else ""


def labels_in_use(column: Column, labels: Sequence[str]) -> list[str]:
    """The `labels` that keep a row in the fit: all but No under Use, or Yes under Exclude."""
    dropping = {Role.USE: ("no", "0"), Role.EXCLUDE: ("yes", "1")}.get(column.role)
    if dropping is None:
        return list(labels)
    return [label for label in labels if not (is_just(label, dropping[0]) or label == dropping[1])]


def _number(text: str) -> float | None:
    return value if isinstance(value := parse_cell(text), float) else None


def limits_in(column: Column, cell: str) -> Limits:
    """The lower and upper specification limit in a cell: 95–105, NMT 0.5, or 95 under LSL."""
    if both := _RANGE.fullmatch(name_key(cell)):
        return _number(both[1]), _number(both[2])
    numbers, words = re.findall(r"[-−]?\d[\d.,]*", cell), f"{column.name} {cell}"
    lower, upper = says(words, "lower"), says(words, "upper")
    if len(numbers) != 1 or lower == upper:
        return None, None
    return (_number(numbers[0]), None) if lower else (None, _number(numbers[0]))
