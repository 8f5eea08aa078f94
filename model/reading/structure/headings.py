"""Extracts labels, such as a lot or a storage condition, from the text above each block of rows.

For example, in a sheet:

    Stability of product X    a title
    Month, Assay              the header
    Lot 1                     a section heading
    0, 100.1                  the first row of a block
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from model.meaning.storage import condition_in
from model.meaning.vocabulary import is_just, says, starts_with

_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"[ .:#-]*(?:[\w./-]*\d\w*|[A-Z]{1,3}|[a-z])(?![\w°%])")
_CODE = re.compile(r"B-?\d\w*")
_MEASURED = re.compile(r"\d[.,]\d ?°")
_PUNCTUATION = " ,;:|·()–—"
_LONGEST_NAME = 3


class Block(NamedTuple):
    """A run of data rows, which begins at the row `start`, with the text above it."""

    start: int
    titles: Sequence[str] = ()
    """The lines above the block's header; empty if the block has no header of its own."""
    headings: Sequence[str] = ()
    """The section headings: the lines just above the block's rows, and below any header."""
    top: range | None = None
    """The row indices of the block's titles and header, if that is a repeat of the first header."""


class Labels(NamedTuple):
    """The labels that hold for one block."""

    numbered: str = ""
    """Which repeat of the experiment the block is, such as Lot 7 or Trial 2."""
    condition: str = ""
    subjects: tuple[str, ...] = ()
    """The section headings that name neither a repeat nor a condition, the outermost first."""
    topic: str = ""
    """A title that names the product or the test."""
    details: tuple[str, ...] = ()
    """The remaining titles, such as an analyst's name."""


def numbered_in(text: str) -> str:
    """The part of the text that numbers a repeat, such as “Lot 7” or “Trial 2”; else empty."""
    words = list(_WORD.finditer(text)) if says(text, "numbered_block") else []
    for index, first in enumerate(words):
        for last in reversed(words[index : index + _LONGEST_NAME]):
            number = _NUMBER.match(text, last.end())
            if number and is_just(text[first.start() : last.end()], "numbered_block"):
                return text[first.start() : number.end()]
    return ""


def all_numbered(texts: Iterable[str]) -> set[str]:
    """The distinct numbered repeats, such as “Lot 7”, that these texts name."""
    return set(filter(None, map(numbered_in, texts)))


def starts_numbered(text: str) -> bool:
    return starts_with(text, "numbered_block") and bool(numbered_in(text))


def storage_in(text: str) -> str | None:
    """The storage condition in the text, if any. A measured 25.3 °C is not a condition."""
    return None if _MEASURED.search(text) else condition_in(text)


def labels_of(blocks: Sequence[Block], is_timed: bool) -> Iterator[Labels]:
    """The labels of each block. A label carries over to later blocks until another of its kind
    replaces it, so 25 °C may cover both Lot 1 and Lot 2.

    `is_timed` says that the rows are a time series. Only then are storage conditions recognised,
    and bare batch codes such as B01.
    """
    now = Labels()
    for block in blocks:
        subjects, details = [], []
        for index, line in enumerate([*block.titles, *block.headings]):
            numbered = line if is_timed and _CODE.fullmatch(line) else numbered_in(line)
            rest = line.replace(numbered, "").strip(_PUNCTUATION) if numbered else line
            rest = re.sub(r"^- | -$", "", rest)
            now = now._replace(numbered=numbered or now.numbered)
            if is_timed and storage_in(rest):
                now = now._replace(condition=rest)
            elif not numbered and index >= len(block.titles):
                subjects.append(line)
            elif not numbered and starts_with(line, "quantity", "article"):
                now = now._replace(topic=line)
            elif rest:
                details.append(rest)
        outer = now.subjects[: -len(subjects)] if subjects else now.subjects
        now = now._replace(subjects=(*outer, *subjects), details=tuple(details) or now.details)
        yield now


def common_prefix(labels: Sequence[str]) -> str:
    """The words that all the labels start with, such as “Lot” for Lot 1 and Lot 2; else empty."""
    heads = [re.split(r"(?<=[^\W\d]{2})(?=\d)|[\s:]+", label)[:-1] for label in labels]
    shared = []
    for words in zip(*heads, strict=False):
        if len({word.casefold() for word in words}) > 1 or not words[0][:1].isalpha():
            break
        shared.append(words[0])
    return " ".join(shared)
