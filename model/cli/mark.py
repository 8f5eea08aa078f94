"""`slopewise mark`: a gradebook from the teacher's copy and a folder of hand-ins."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import numpy as np

from model.files.origins import refuse_to_replace_inputs
from model.presentation.listing import Listing
from model.refusal import Refusal
from model.support.i18n import LANGUAGES, _
from model.teaching.homework import class_list, gradebook
from model.teaching.homework.feedback import save_feedback
from model.teaching.homework.files import load_teachers_copy
from model.teaching.homework.marking import mark_folder


def add_mark_options(command: ArgumentParser) -> None:
    add = command.add_argument
    add("file", type=Path, metavar="FILE", help=_("the teacher’s copy of an assignment"))
    add("folder", type=Path, metavar="FOLDER", help=_("the folder of hand-ins"))
    add("--out", type=Path, metavar="OUT", help=_("write the gradebook, as .xlsx or .csv"))
    add("--feedback", type=Path, metavar="FOLDER", help=_("write a feedback page for each student"))
    add("--class-list", type=Path, metavar="FILE", help=_("write the marks into a copy of it"))
    add("--replace", action="store_true", help=_("write over a gradebook that exists"))
    add("--language", choices=list(LANGUAGES), help=_("default: the system’s"))


def _one_line(text: str) -> str:
    """Replace control characters, so that a student's text cannot steer the terminal."""
    return "".join(sign if sign.isprintable() else " " for sign in text)


def mark(options: Namespace) -> tuple[str, list[str]]:
    """Marks the hand-ins and writes the files asked for. Returns the grades as text, and notes."""
    if options.out:
        gradebook.require_suffix(options.out)
        refuse_to_replace_inputs(options.out, [options.class_list])
    copy = options.class_list and class_list.copy_path(options.class_list)
    for path in options.out, copy:
        if path and path.exists() and not options.replace:
            message = _("“{name}” exists, and may hold marks given by hand. Add --replace.")
            raise Refusal(message.format(name=path.name))
    with np.errstate(all="ignore"):
        book = mark_folder(load_teachers_copy(options.file), options.folder)
    notes = [_one_line(f"{file}: {reason}") for file, reason in book.unmarked]
    if not book.students:
        raise Refusal("\n".join([*notes, _("The folder holds no hand-in for this assignment.")]))
    if copy:
        notes += map(_one_line, class_list.fill_class_list(options.class_list, copy, book))
    if options.feedback:
        notes.append(save_feedback(options.feedback, book))
    if options.out:
        gradebook.save_gradebook(options.out, book)
    shown = gradebook.FIRST_POINTS_COLUMN + len(book.paper.questions)
    rows = [
        tuple(
            "?" if cell is None else _one_line(gradebook.shown_text(cell)) for cell in row[:shown]
        )
        for row in gradebook.student_rows(book)
    ]
    notes += [_one_line(f"{s.file}: {note}") for s in book.students for note in s.notes]
    header = tuple(gradebook.header(book)[:shown])
    return Listing(book.paper.title, header, rows, (gradebook.summary(book),)).as_text(), notes
