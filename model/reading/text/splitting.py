"""Splits lines of text into rows of cells at a given separator, honouring quotes."""

import csv
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from model.reading.limits import check_line_length
from model.reading.structure.lines import HEAD_LINES, Row
from model.refusal import Refusal
from model.support.i18n import _

SPACES = " "
"""The separator that stands for any run of spaces."""
UNSEPARATED = "\x1f"
"""The separator that stands for a table of one column: a character that no text holds."""

_HEAD_BYTES = 2**18
_END = "\x1e"


class UnclosedQuote(Refusal):
    """A quoted cell runs on to the end of the text."""


def lines_of(data: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", "replace", newline="")


def head_of(data: bytes, extra_lines: int = 0) -> list[bytes]:
    """The first lines, from which the layout is worked out."""
    size = _HEAD_BYTES + 1024 * extra_lines
    end = data.find(b"\n", size) + 1 or len(data)
    check_line_length(end - size)
    lines = data[:end].splitlines(keepends=True)
    return lines[: HEAD_LINES + extra_lines]


def split(lines: Iterable[str], separator: str, first_line: int = 1) -> Iterator[Row]:
    """Splits lines into rows of cells. A blank line is a row without cells."""
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip(" \r\n") + "\n" for line in lines)
    # The reader ends an open quote silently at the end of input; a last line of our own shows it.
    reader = csv.reader(chain(lines, [_END]), delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            if cells and cells[-1].endswith(_END):
                if cells == [_END]:
                    return
                break
            yield Row(line, cells)
            line = first_line + reader.line_num
    except csv.Error:
        pass
    message = _("Line {line} has a quotation mark that is never closed, or an endless cell.")
    raise UnclosedQuote(message.format(line=line))


def split_head(head: list[bytes], separator: str, most: int | None = None) -> list[Row]:
    """Split the first lines into at most `most` rows, stopping at a quote that is left open."""
    rows: list[Row] = []
    try:
        rows.extend(islice(split(lines_of(b"".join(head)), separator), most))
    except UnclosedQuote:
        return rows
    return rows
