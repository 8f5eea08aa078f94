"""The students' marks (grades) as a table, for the window, a workbook or a CSV file."""

import io
from collections.abc import Callable, Sequence
from pathlib import Path

from model.presentation.listing import delimited, spreadsheet_safe
from model.refusal import Refusal
from model.support.atomic import write_bytes
from model.support.decimal_mark import with_mark
from model.support.formatting import format_exact
from model.support.i18n import N_, _
from model.teaching.homework.marking import Gradebook

SUFFIXES = ".xlsx", ".csv"
CAVEAT = N_(
    "This is no defence against a determined cheat: anyone can type another’s ID, share "
    "answers or alter a file."
)
TOTAL_COLUMN, FIRST_POINTS_COLUMN = 2, 3

Cell = str | float | None
"""A cell of the gradebook. None stands for points that the teacher must give by hand."""


def cell_text(cell: Cell) -> str:
    """A cell as a file holds it, with a decimal point."""
    return cell if isinstance(cell, str) else "" if cell is None else format_exact(cell)


def shown_text(cell: Cell) -> str:
    """A cell as the window shows it, perhaps with a decimal comma."""
    return cell if isinstance(cell, str) else with_mark(cell_text(cell))


def summary(book: Gradebook) -> str:
    by_hand = sum(mark.points is None for student in book.students for mark in student.marks)
    return _(
        "Students: {students}. Answers to mark by hand: {by_hand}. Files not marked: {files}."
    ).format(students=len(book.students), by_hand=by_hand, files=len(book.unmarked))


def header(book: Gradebook, write: Callable[[float], str] = format_exact) -> list[str]:
    questions = list(enumerate(book.paper.questions, 1))
    names = [_("Student ID"), _("Full name"), f"{_('Total points')} ({write(book.most_points)})"]
    for number, question in questions:
        names.append(f"{_('Q{number}').format(number=number)} ({write(question.points)})")
    for number, question in questions:
        names.append(_("Q{number} answer").format(number=number))
        if question.kind != "text":
            names.append(_("Q{number} right answer").format(number=number))
    return [*names, _("Hand-in file"), _("Remarks")]


def student_rows(book: Gradebook, shown: bool = False) -> list[list[Cell]]:
    """One row for each student. With `shown`, right answers use the window's decimal mark."""
    rows = []
    for student in book.students:
        row: list[Cell] = [student.student_id, student.name, student.total]
        row += [mark.points for mark in student.marks]
        for question, mark in zip(book.paper.questions, student.marks, strict=True):
            right = with_mark(mark.right) if shown and question.is_numeric else mark.right
            row += [mark.answer] if question.kind == "text" else [mark.answer, right]
        rows.append([*row, student.file, "; ".join(student.notes)])
    return rows


def _csv(book: Gradebook) -> bytes:
    """The gradebook as CSV. Unmarked files come last, each with its name and the reason."""
    names = header(book)
    blanks = [""] * (len(names) - 2)
    rows: list[Sequence[Cell]] = [names, *student_rows(book)]
    rows += [[*blanks, file, reason] for file, reason in book.unmarked]
    # A lone carriage return would start a row, whose first cell nothing has made safe.
    texts = (["\n".join(cell_text(cell).splitlines()) for cell in row] for row in rows)
    return delimited((map(spreadsheet_safe, row) for row in texts), ",").encode("utf-8-sig")


def _workbook(book: Gradebook) -> bytes:
    """The gradebook as XLSX. Totals are formulas, so they follow points typed in by hand."""
    import xlsxwriter
    from xlsxwriter.utility import xl_range

    output, names = io.BytesIO(), header(book)
    last_points = FIRST_POINTS_COLUMN + len(book.paper.questions) - 1
    with xlsxwriter.Workbook(output, {"in_memory": True}) as workbook:
        bold = workbook.add_format({"bold": True, "text_wrap": True, "valign": "top"})
        text = workbook.add_format({"text_wrap": True, "valign": "top", "num_format": "@"})
        number = workbook.add_format({"valign": "top"})
        by_hand = workbook.add_format({"bg_color": "#fff1d6", "border": 1, "valign": "top"})
        asked = [
            [name, words]
            for name, words in zip(names[FIRST_POINTS_COLUMN:], book.wordings, strict=False)
        ]
        sheets: tuple[tuple[str, list[str], Sequence[Sequence[Cell]]], ...] = (
            (_("Marks"), names, student_rows(book)),
            (_("Questions"), [_("Questions"), book.paper.title], [*asked, ["", _(CAVEAT)]]),
            (_("Not marked"), names[-2:], book.unmarked),
        )
        for title, heads, rows in sheets:
            sheet = workbook.add_worksheet(title)
            sheet.freeze_panes(1, 2 if heads is names else 0)
            for place, head in enumerate(heads):
                sheet.write_string(0, place, head, bold)
                longest = max((len(cell_text(row[place])) for row in rows), default=0)
                sheet.set_column(place, place, min(max(longest + 2, 12), 60))
            for line, row in enumerate(rows, 1):
                for place, cell in enumerate(row):
                    if isinstance(cell, str):
                        sheet.write_string(line, place, cell, text)
                    elif cell is None:
                        sheet.write_blank(line, place, None, by_hand)
                    elif place == TOTAL_COLUMN:
                        points = xl_range(line, FIRST_POINTS_COLUMN, line, last_points)
                        sheet.write_formula(line, place, f"=SUM({points})", number, cell)
                    else:
                        sheet.write_number(line, place, cell, number)
    return output.getvalue()


def require_suffix(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise Refusal(_("The name of a gradebook ends in .xlsx or .csv."))


def save_gradebook(path: Path, book: Gradebook) -> None:
    require_suffix(path)
    write_bytes(path, _csv(book) if path.suffix.lower() == ".csv" else _workbook(book))
