"""Checks and repairs the fields of a text table: their quoting, and their number in each row."""

import re

import numpy as np

from model.meaning.read_options import ReadOptions
from model.meaning.vocabulary import starts_with
from model.parsing.cell import CellKind
from model.reading.cells.scan import Scan
from model.reading.cells.words import REMARK, is_entry
from model.reading.structure.layout import Layout, Survey, SurveyedRow, is_value
from model.reading.text.alignment import FixedColumns
from model.reading.text.splitting import SPACES

_QUOTED = re.compile(rb'"[^"]*(?:""[^"]*)*"')


def quotes_text(head: list[bytes], separator: str) -> bool:
    """Whether the file quotes its header and all text but no numbers, as R's write.csv does.

    Such a file is written by a program, and has no titles, units or comments.
    """
    if not head or not head[0].startswith(b'"'):
        return False
    lines = _QUOTED.sub(b'"', b"".join(head)).splitlines()
    # The head may end inside a quoted cell.
    names, *rows = (line.split(separator.encode()) for line in lines[: max(len(lines) - 1, 2)])
    if set(names) != {b'"'} or {len(row) for row in rows} != {len(names)}:
        return False
    columns = [set(cells) - {b"NA"} for cells in zip(*rows, strict=True)]
    bare = [cells for cells in columns if cells != {b'"'}]
    return bool(bare) and not any(cells & {b'"', b""} for cells in bare)


def count_fields(layout: Layout, survey: Survey, separator: str) -> int:
    """The number of columns in the data rows. It is the header's count if the rows allow that."""
    named, lines = len(layout.names), _data(layout, survey)
    if not lines:
        return named
    widths = [len(line.cells) if separator == SPACES else max(line.filled) + 1 for line in lines]
    width = max(set(widths), key=lambda width: (widths.count(width), width))
    if not named:
        return width
    if width < named:  # Between separators, the last cells may be left off.
        return width if separator == SPACES and named not in widths else named
    unnamed = width - 1 in survey.numeric and widths.count(width) >= 0.9 * len(widths)
    return width if unnamed else named


def alignment(layout: Layout, survey: Survey, width: int, options: ReadOptions) -> str | None:
    """Whether a header of another length names the "first" or "last" columns; None if unclear."""
    if options.align:
        return options.align
    lines = _data(layout, survey)
    labels = [line.cells[0] for line in lines]
    counted = labels in ([str(n + start) for n in range(len(lines))] for start in (0, 1))
    named = 0 not in survey.numeric and len(set(labels)) == len(labels)
    # R and pandas print a first column of row names, and leave it out of the header.
    row_names = width == len(layout.names) + 1 and (counted or named)
    return "last" if row_names and not starts_with(layout.names[0], "first_column") else None


def may_be_split(layout: Layout, survey: Survey, head: list[bytes], options: ReadOptions) -> bool:
    """Whether the rows' extra fields may come from unquoted decimal commas, as in 70,5."""
    lines = _data(layout, survey)
    if options.separator != "," or options.decimal == "." or options.align:
        return False
    pointed = any("." in line.cells[index] for line in lines for index in line.values)
    return not pointed and not all(head[line.number - 1].startswith(b'"') for line in lines)


def _data(layout: Layout, survey: Survey) -> list[SurveyedRow]:
    """The surveyed rows of data, down to the next header if there is one."""
    lines: list[SurveyedRow] = []
    for line in survey.lines:
        if line.number >= layout.data_line and not line.is_comment:
            if line.values:
                lines.append(line)
            elif len(lines) > 1 and len(line.words) > 1:
                break
    return lines


def is_ragged(scans: list[Scan], width: int) -> bool:
    if len(scans) != width:
        return bool(scans)
    return bool(np.any(scans[0].holding(CellKind.TEXT) & ~scans[-1].holding(CellKind.TEXT)))


def mended(
    text: str, grid: FixedColumns | None, width: int, numeric: set[int]
) -> tuple[str, list[int]]:
    """Repair space-separated rows by writing their blank cells as "". Returns the new text, and the
    indices of the rows that could not be matched to the columns."""
    lines, misfits = re.split(r"\r\n?|\n", text), []
    for row, line in enumerate(lines):
        fields = re.findall(r'"[^"]*"|\S+', line) if '"' in line else line.split()
        if len(fields) == width and not (grid and grid.spaced_cells):
            continue
        if not any(map(is_value, fields)) or REMARK.match(fields[0]):
            continue
        cells = grid.cells(line) if grid and '"' not in line else None
        if cells and _fits(cells, numeric):
            lines[row] = " ".join(f'"{cell}"' for cell in cells)
        elif not _fits(fields, numeric) or any(map(is_value, fields[width : width + 1])):
            misfits.append(row)
    return "\n".join(lines), misfits


def _fits(cells: list[str], numeric: set[int]) -> bool:
    return all(
        index < len(cells)
        and (not cells[index] or is_value(cells[index]) or is_entry(cells[index]))
        for index in numeric
    )
