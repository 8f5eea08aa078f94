"""Splits a list of unknown samples, from text or a file, into rows of cells.

The cells stay as they were written, since 007 is a name here and 1:10 is no time of day.
"""

from collections.abc import Sequence
from itertools import compress
from pathlib import Path
from typing import NamedTuple

from model.calibration.sample_edits import MOST_SAMPLES
from model.parsing.cell import clean, read_cell
from model.reading.structure.lines import Row
from model.reading.text.delimited import to_utf8, with_line_feeds
from model.reading.text.separator import declared_separator, find_separator
from model.reading.text.splitting import SPACES, UNSEPARATED, head_of, lines_of, split
from model.reading.workbook import is_workbook
from model.refusal import Refusal
from model.support.i18n import _

MOST_LINES, MOST_COLUMNS, MOST_BYTES = 3 * MOST_SAMPLES, 100, 2**22


def _require_small(lines: int = 0, columns: int = 0, size: int = 0) -> None:
    if lines > MOST_LINES or columns > MOST_COLUMNS or size > MOST_BYTES:
        message = _("A list of samples has at most {lines:,} lines, {columns} columns and {mb} MB.")
        raise Refusal(message.format(lines=MOST_LINES, columns=MOST_COLUMNS, mb=MOST_BYTES >> 20))


def _separator(head: list[bytes]) -> str:
    for separator in "\t", ";":
        if any(separator.encode() in line for line in head):
            return separator
    lines = [text for line in head if (text := line.decode(errors="replace").strip())]
    if len(lines) == 1 and read_cell(lines[0]).first is None:
        return SPACES if "," not in lines[0] or " " in lines[0].replace(", ", "") else ","
    # A lone column of 0,5 and 0,61 has decimal commas, whatever words stand among them.
    with_commas = [line for line in lines if "," in line]
    if with_commas and all(read_cell(line).first is not None for line in with_commas):
        return UNSEPARATED
    return find_separator(head)


def rows_of_text(text: str) -> list[Row]:
    """The rows that hold anything, each with the number of its line."""
    _require_small(text.count("\n"), size=len(text))
    data = bytes(with_line_feeds(text.encode(errors="replace")))
    head = head_of(data)
    declared = declared_separator(head)
    rows = list(split(lines_of(data), declared or _separator(head)))[1 if declared else 0 :]
    _require_small(len(rows), max((len(row.cells) for row in rows), default=0))
    cleaned = (Row(row.line, list(map(clean, row.cells))) for row in rows)
    return [row for row in cleaned if any(row.cells)]


class ListFile(NamedTuple):
    rows: list[Row]
    point_is_safe: bool
    """Whether the kind of file settles that 1.200 means 1.2."""
    hidden: Sequence[int] = ()
    """The lines that a workbook hides, which are not among the rows."""


def _sheet_of_workbook(data: bytes) -> ListFile:
    # Their libraries would slow down every launch.
    from model.reading.sheets.books import open_book, refusing_damage
    from model.reading.sheets.choice import chosen_grid
    from model.reading.sheets.grid import cell_text

    with refusing_damage(data):
        grid = chosen_grid(open_book(data), None)
        _require_small(grid.height, grid.width)
        shown = (~grid.hidden_columns).tolist()
        rows = [
            Row(line, [clean(cell_text(cell)) for cell in compress(cells, shown)])
            for batch in grid.batches()
            for line, cells in enumerate(batch.rows, batch.start + 1)
        ]
    rows = [row for row in rows if any(row.cells)]
    hidden = [row.line for row in rows if grid.hidden_rows[row.line - 1]]
    return ListFile([row for row in rows if not grid.hidden_rows[row.line - 1]], True, hidden)


def read_list_file(path: Path) -> ListFile:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        message = _("“{name}” cannot be read: {reason}.")
        raise Refusal(message.format(name=path, reason=error.strerror)) from None
    _require_small(size=len(data))
    if not data:
        raise Refusal(_("“{name}” is empty.").format(name=path.name))
    if is_workbook(data):
        return _sheet_of_workbook(data)
    text = bytes(to_utf8(data, None)[0]).decode(errors="replace")
    return ListFile(rows_of_text(text), _separator(head_of(text.encode())) not in ("\t", ";"))
