"""Finds a transposed table: one that is typed across, with a variable in each row."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile, zip_longest
from typing import NamedTuple

from model.meaning.read_options import ReadingQuestion, ReadOptions
from model.meaning.transposed import name_variables
from model.reading.limits import check_shape
from model.reading.structure.layout import Layout, Survey, SurveyedRow, amount, is_value
from model.reading.structure.lines import Row, sample
from model.refusal import Refusal
from model.support.i18n import _, ngettext

MOST_LINES_TO_ASK = 20
"""A file with more lines is read as transposed only if the user says so."""
_MOST_VARIABLES_TO_ASK = 6
_SURVEYED_CELLS = 100


class Transposed(NamedTuple):
    rows: list[Row]
    """The file's rows that become the table's columns."""
    layout: Layout
    """The layout after transposing, whose lines are the file's columns."""
    remarks: list[str]
    questions: list[ReadingQuestion]


def find_transposed(
    rows: Sequence[Row], options: ReadOptions, upright: Survey
) -> Transposed | None:
    """The transposed table in all of a file's `rows`; None if its variables are in columns.

    Unless the options settle that, a table that looks transposed comes with an open question.
    `upright` is the survey of the file that takes its variables to be in columns.
    """
    is_chosen = options.variables_in == "rows"
    if not (is_chosen or (options.variables_in is None and options.header_row is None)):
        return None
    check_shape(0, len(rows))
    lines = [line for line in map(SurveyedRow, rows) if any(map(_has_content, line.cells))]
    table = _table_lines(lines, options.header_row)
    if not (is_chosen or _looks_transposed(table, upright)):
        return None
    if not table:
        raise Refusal(_("The table is empty."))
    numbers = {line.number for line in table}
    kept = [row for row in rows if row.line in numbers]
    titles = tuple(tuple(line.cells) for line in lines if line.number < table[0].number)
    remarks = []
    if skipped := len(lines) - len(titles) - len(table):
        message = ngettext(
            "{count} line with a comment or a repeated header is skipped.",
            "{count} lines with comments or repeated headers are skipped.",
            skipped,
        )
        remarks.append(message.format(count=skipped))
    layout = replace(_layout(table, has_names=options.header_row != 0), titles=titles)
    return Transposed(kept, layout, remarks, [] if is_chosen else [_question(layout.names)])


def _has_content(cell: str) -> bool:
    """Whether the cell is more than a piece of a ruled line, such as ---."""
    return any(map(str.isalnum, cell))


def _table_lines(lines: list[SurveyedRow], first_line: int | None) -> list[SurveyedRow]:
    """The lines without titles and footnotes. `first_line` is the user's header row, if any."""
    lines = [line for line in lines if len(line.filled) > 1 and not line.is_comment]
    if first_line:
        return [line for line in lines if line.number >= first_line]
    widest = max((len(line.filled) for line in lines), default=0)
    return list(dropwhile(lambda ln: len(ln.filled) < widest - 1 and len(ln.values) < 3, lines))


def _layout(table: list[SurveyedRow], has_names: bool) -> Layout:
    """The layout after transposing. The first cells are names, unless they are all numbers."""
    columns = zip_longest(*(line.cells[:_SURVEYED_CELLS] for line in table), fillvalue="")
    survey = Survey(sample([Row(number, list(cells)) for number, cells in enumerate(columns, 1)]))
    first = survey.lines[0]
    if not (has_names and first.words):
        return Layout(0, (), first.number)
    layout = survey.layout(first.number)
    return replace(layout, names=tuple(name.rstrip(" :=") for name in layout.names))


def _looks_transposed(table: list[SurveyedRow], upright: Survey) -> bool:
    """Whether the table is a few long rows, each a variable's name and then numbers."""
    if not 1 < len(table) <= _MOST_VARIABLES_TO_ASK:
        return False
    corner, count = min(min(line.filled) for line in table), len(table[0].values)
    for line in table:  # One further word may be a unit or a slip of the pen.
        if corner not in line.words or len(line.values) < max(3, 2 * len(line.words) - 2):
            return False
    header = upright.layout()
    named = sum(1 for name in header.names if name and not is_value(name))
    is_long = count > len(table) or count == len(table) > 3
    if not is_long or (header.header_line < table[0].number and named >= count):
        return False
    first_row = [amount(table[0].cells[index]) for index in sorted(table[0].values)]
    labels = [line.cells[corner] for line in table]
    return name_variables(labels, first_row if header.header_line == table[0].number else None)


def _question(names: Sequence[str]) -> ReadingQuestion:
    message = _("The table seems to be typed across, with a row for each of {names}.")
    ways = (
        (_("Read rows as columns"), "variables_in", "rows"),
        (_("Keep them as rows"), "variables_in", "columns"),
    )
    return ReadingQuestion.of(message.format(names=", ".join(f"“{n}”" for n in names)), ways)
