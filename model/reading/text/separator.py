"""Detects the separator of a text table, by trying each candidate on the first lines."""

import re
from typing import NamedTuple

from model.reading.structure.layout import Survey
from model.reading.structure.lines import sample
from model.reading.text.alignment import commonest
from model.reading.text.head import Head
from model.reading.text.splitting import SPACES, UNSEPARATED

_CANDIDATES = ("\t", ";", ",", "|", SPACES)
_LONG_PREAMBLE = 20
_LABEL = re.compile(r"[^\W\d][^;\t|]*")
_DECLARATION = re.compile(rb'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)


class _Trial(NamedTuple):
    separator: str
    width: int
    regular: float
    """The share of rows that have the usual number of cells."""
    readable: float
    """The share of digits, outside labels such as "Lot 7", that end up in numbers and dates."""
    headed: bool
    values: int = 0
    """How many numbers or dates a row usually has."""

    @property
    def score(self) -> float:
        # Spaces also occur inside cells, so they have to do clearly better.
        handicap = 0.05 if self.separator == SPACES else 0
        return 0.5 * self.regular + 0.6 * self.readable + 0.35 * self.headed - handicap


def declared_separator(head: list[bytes]) -> str | None:
    """The separator in Excel's first line "sep=;"."""
    match = _DECLARATION.fullmatch(head[0]) if head else None
    return match[1].decode() if match else None


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _try(head: list[bytes], separator: str) -> _Trial:
    survey = Survey(sample(Head(head, separator).rows))
    if not survey.lines:
        return _Trial(separator, 0, 0, 0, False)
    end = len(survey.lines) - survey.unfinished
    start = end // 3
    if survey.header and survey.header > _LONG_PREAMBLE:
        start = max(start, survey.header)
    lines = [line for line in survey.lines[start:end] if not line.is_comment]
    lines = [line for line in lines if _digits("".join(line.cells))] or lines or survey.lines
    width = commonest(len(line.cells) for line in lines)
    digits = sum(
        _digits(cell) for line in lines for cell in line.cells if not _LABEL.fullmatch(cell)
    )
    values = [line.cells[index] for line in lines for index in line.values]
    read = sum(_digits(value) for value in values if not value.endswith(","))
    regular = sum(len(line.cells) == width for line in lines) / len(lines)
    if separator == SPACES and 4 * len(values) < sum(len(line.cells) for line in lines):
        width = 1  # Sentences, not columns.
    header = None if survey.header is None else survey.lines[survey.header]
    headed = header is not None and (
        separator != SPACES or len(header.cells) in (width, width - (b"\t" not in head[-1]))
    )
    if header is not None and separator == UNSEPARATED:
        headed = not header.is_comment and header is survey.lines[0]
    return _Trial(
        separator,
        width,
        regular,
        read / max(digits, 1),
        headed,
        commonest(len(ln.values) for ln in lines),
    )


def find_separator(head: list[bytes]) -> str:
    text = b"".join(head)
    present = text.replace(b"\t\t", b"\t ")  # Several tabs in a row may only align the columns.
    trials = [_try(head, separator) for separator in _CANDIDATES if separator.encode() in present]
    splitting = [trial for trial in trials if trial.width > 1]
    if splitting and splitting[0].separator == "\t":
        # Taking tabs for spaces would close up the blank cells.
        tabs = splitting[0]
        unread, is_whole = tabs.readable < 0.5, tabs.regular == 1 and tabs.headed
        splitting = [
            t
            for t in splitting
            if t.separator != SPACES
            or (
                t.regular == 1
                and (t.headed or unread)
                and not (is_whole and t.values <= tabs.width)
            )
        ]
    if not splitting:
        return UNSEPARATED
    best = max(splitting, key=lambda trial: trial.score)
    if not best.headed and best.separator in (",", SPACES):
        # One name above 1,5 and 2,25 heads a single column with decimal commas.
        single = _try(head, UNSEPARATED)
        if single.headed and single.readable >= max(best.readable, 0.5):
            return UNSEPARATED
    return best.separator
