"""Reads cells that are pasted into the grid."""

from model.files.reading.body import Body
from model.files.reading.columns import to_cells
from model.files.reading.conventions import Marks, choose_orders
from model.files.reading.delimited import with_line_feeds
from model.files.reading.layout import Line, Survey
from model.files.reading.limits import check_shape
from model.files.reading.scan import Scan, scan_rows
from model.files.reading.separator import find_separator, sample
from model.files.reading.splitting import SPACES, UNSEPARATED, UnclosedQuote, head_of, split_head
from model.parsing.cell import Kind, has_comma
from model.table import Block, Column


def read_block(
    text: str, decimal: str | None = None, dates: str | None = None, header: bool | None = None
) -> Block:
    """`decimal` and `dates` settle what the block's own cells leave open.

    `header` is given for cells that the grid itself copied, whose layout needs no working out.
    """
    data = bytes(with_line_feeds(text.encode(errors="replace")))
    if not data:
        return Block(None, (), 0)
    head = head_of(data)
    separator = "\t" if b"\t" in data or header is not None else _separator_without_tabs(head)
    rows = split_head(head, separator)
    names = None
    if len(rows) > 1 and header is not False:
        names = tuple(rows[0].cells) if header else _names(Survey(sample(rows)), rows[0].line)
    line = rows[1].line if names else 1
    marks = Marks(None, point_is_safe=True)
    try:
        scans = Body(data, sum(map(len, head[: line - 1])), line, separator).scan(marks)
    except UnclosedQuote:  # Then the mark is only part of a text.
        lines = data.decode().splitlines()[line - 1 :]
        scans = scan_rows([cells.split(separator) for cells in lines])
    count = len(scans[0])
    scans += [Scan.blank(count) for _name in (names or ())[len(scans) :]]
    check_shape(count, len(scans))
    titles = (*(names or ()), *[""] * (len(scans) - len(names or ())))
    own_marks, own_orders = marks.choose(scans).by_column, choose_orders(scans, None).by_column
    columns = []
    for key, scan in enumerate(scans):
        mark, order = own_marks[key] or _fallback_mark(scan, decimal), own_orders[key] or dates
        columns.append(Column.loaded(key, titles[key], *to_cells(scan, mark, order, guess=False)))
    return Block(titles if names else None, tuple(columns), count)


def _fallback_mark(scan: Scan, decimal: str | None) -> str | None:
    """The grid copies 1.234 with a point whatever `decimal` is, but never writes 8.000."""
    either = scan.parsed.texts[scan.parsed.kinds == Kind.EITHER_MARK]
    foreign = any(has_comma(text) or text.endswith("0") for text in either)
    return decimal if foreign else None


def _separator_without_tabs(head: list[bytes]) -> str:
    """A spreadsheet's single column has no tabs either, so splitting must reveal numbers."""
    whole = [Line(row) for row in split_head(head, UNSEPARATED) if row.cells]
    separator = find_separator(head)
    if len(whole) < 2 or separator == UNSEPARATED:
        return UNSEPARATED
    survey = Survey(sample(split_head(head, separator)))
    headed = survey.header == 0 and len(survey.lines[0].filled) > 1 and bool(survey.numeric)
    if 2 * sum(bool(line.values) for line in whole[1:]) >= len(whole) - 1:
        # "x,y" heads two columns; "Mass, g" and "Mass in g" head one.
        two_names = headed and separator != SPACES and b", " not in head[0]
        return separator if two_names else UNSEPARATED
    least = 2 if separator == SPACES or (not headed and separator == ",") else 1
    return separator if len(survey.numeric) >= least else UNSEPARATED


def _names(survey: Survey, first_line: int) -> tuple[str, ...] | None:
    """The first row, if it has words, and only words, above numbers."""
    if not survey.lines or survey.lines[0].number != first_line:
        return None
    first = survey.lines[0]
    return tuple(first.cells) if survey.is_header(first) and not first.values else None
