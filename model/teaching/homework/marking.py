"""Marks (grades) a folder of hand-ins, with right answers computed from the teacher's copy."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from model.analysis.analysis import Analysis
from model.files import suffixes
from model.refusal import Refusal
from model.support.formatting import format_in_full
from model.support.i18n import _
from model.support.progress import checkpoint
from model.table import name_key
from model.teaching.homework import copying, files, hand_marks
from model.teaching.homework.actions import right_records
from model.teaching.homework.assignment import (
    Assignment,
    HandIn,
    HomeworkQuestion,
    MarkingRule,
    Paper,
    TeachersCopy,
)
from model.teaching.homework.dealing import drawn, id_key
from model.teaching.homework.judging import is_right, read_answer
from model.teaching.homework.questions import key_of, wording

MOST_FILES = 5_000
_MOST_NAMED = 5


class AnswerMark(NamedTuple):
    points: float | None
    """None if the teacher must mark this answer by hand."""
    answer: str
    right: str = ""
    """The right answer, as text."""
    note: str = ""
    """The program's remark on the answer. The teacher's is `comment`."""
    is_by_hand: bool = False
    comment: str = ""
    likeness: str = ""
    """A remark that names the students who gave the same answer."""


class MarkedHandIn(NamedTuple):
    student_id: str
    name: str
    file: str
    marks: tuple[AnswerMark, ...]
    shares_id: bool = False
    """Whether the same student ID was also given under another name."""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.student_id})"

    @property
    def notes(self) -> tuple[str, ...]:
        notes = [_("The same ID was given under another name.")] if self.shares_id else []
        for number, mark in enumerate(self.marks, 1):
            for note in filter(None, (mark.note, mark.likeness)):
                notes.append(_("Question {number}: {problem}").format(number=number, problem=note))
        return tuple(notes)

    @property
    def is_complete(self) -> bool:
        return all(mark.points is not None for mark in self.marks)

    @property
    def total(self) -> float:
        return round(sum(mark.points or 0 for mark in self.marks), 6)


class UnmarkedFile(NamedTuple):
    file: str
    reason: str


class Gradebook(NamedTuple):
    paper: Paper
    wordings: list[str]
    students: list[MarkedHandIn]
    unmarked: list[UnmarkedFile]
    hand_marks_path: Path

    @property
    def most_points(self) -> float:
        return round(sum(question.points for question in self.paper.questions), 6)

    def by_hand(self) -> list[tuple[int, int]]:
        """The indices of student and question of each answer to mark by hand, in question order."""
        return [
            (one, asked)
            for asked in range(len(self.paper.questions))
            for one, student in enumerate(self.students)
            if student.marks[asked].is_by_hand
        ]

    def amend(self, one: int, asked: int, mark: AnswerMark) -> None:
        """Replace the mark of the student at index `one` for the question at index `asked`."""
        marks = self.students[one].marks
        amended = *marks[:asked], mark, *marks[asked + 1 :]
        self.students[one] = self.students[one]._replace(marks=amended)


def _mark_choice(
    question: HomeworkQuestion, rule: MarkingRule, asked: HomeworkQuestion, answer: str
) -> AnswerMark:
    right = question.choices[rule.right_choice or 0]
    if answer in asked.choices and answer not in question.choices:
        return AnswerMark(None, answer, right, _("the question has changed since"))
    return AnswerMark(question.points if answer == right else 0, answer, right)


def _mark(
    question: HomeworkQuestion, rule: MarkingRule, hand_in: HandIn, sample: Analysis
) -> AnswerMark:
    answer = hand_in.answers.get(question.id, "").strip()
    asked = next((own for own in hand_in.paper.questions if own.id == question.id), None)
    if asked is None or not asked.asks_as(question):
        return AnswerMark(None, answer, note=_("the question has changed since"))
    if question.kind == "text":
        return AnswerMark(None if answer else 0, answer)
    if question.is_action:
        records = right_records(question, rule, sample)
        return AnswerMark(question.points if answer in records else 0, answer, "; ".join(records))
    if question.kind == "choice":
        return _mark_choice(question, rule, asked, answer)
    try:
        key = key_of(asked, sample)  # With the digits that the student was told to give.
    except Refusal as refusal:
        return AnswerMark(None, answer, note=str(refusal))
    if answer and not read_answer(answer, key):
        return AnswerMark(None, answer, str(key), _("the answer cannot be read as a number"))
    return AnswerMark(question.points if is_right(answer, key, rule) else 0, answer, str(key))


def _marked(assignment: Assignment, whole: Analysis, file: str, hand_in: HandIn) -> MarkedHandIn:
    sample = drawn(assignment.paper, whole, hand_in.student_id, hand_in.draw)
    pairs = zip(assignment.paper.questions, assignment.rules, strict=True)
    marks = tuple(_mark(question, rule, hand_in, sample) for question, rule in pairs)
    return MarkedHandIn(hand_in.student_id, hand_in.name, file, marks)


def _student_key(student: HandIn | MarkedHandIn) -> tuple[str, str]:
    """The ID and the name too: a student who types another's ID must not displace their work."""
    return id_key(student.student_id), name_key(student.name)


def _add_hand_marks(book: Gradebook) -> None:
    saved = hand_marks.load_hand_marks(book.hand_marks_path)
    for one, student in enumerate(book.students):
        for asked, question in enumerate(book.paper.questions):
            if (mark := student.marks[asked]).points is not None:
                continue
            earlier = saved.get((_student_key(student), question.id), {})
            given = earlier.get(mark.answer)
            if given and (given.points or 0) > question.points:
                note = _("the points given by hand are more than the question is now worth")
                mark = mark._replace(note=note, comment=given.comment)
            elif given:
                mark = mark._replace(points=given.points, comment=given.comment)
            elif earlier:
                mark = mark._replace(note=_("this is not the answer that was marked before"))
            book.amend(one, asked, mark._replace(is_by_hand=True))


def give_mark(book: Gradebook, one: int, asked: int, typed: str, comment: str) -> None:
    """Save the points and comment that the teacher typed. Blank points leave it unmarked."""
    student, question = book.students[one], book.paper.questions[asked]
    mark, typed = student.marks[asked], typed.strip().replace(",", ".")
    if typed and not (re.fullmatch(r"\d*\.?\d+", typed) and float(typed) <= question.points):
        message = _("Give from 0 to {most} points.")
        raise Refusal(message.format(most=format_in_full(question.points)))
    points = float(typed) if typed else None
    given = hand_marks.HandMark(_student_key(student), question.id, mark.answer, points, comment)
    hand_marks.save_hand_mark(book.hand_marks_path, given)
    book.amend(one, asked, mark._replace(points=points, comment=comment))


def _remark_on_copies(book: Gradebook) -> None:
    for asked, question in enumerate(book.paper.questions):
        if not (question.is_numeric or question.kind == "text"):
            continue
        marks = [student.marks[asked] for student in book.students]
        find = copying.same_numbers if question.is_numeric else copying.same_texts
        for one, others in find([copying.GivenAnswer(mark.answer, mark.right) for mark in marks]):
            if others:
                names = ", ".join(book.students[other].label for other in others[:_MOST_NAMED])
                names += ", …" if len(others) > _MOST_NAMED else ""
                remark = _("the same answer as {students}").format(students=names)
                book.amend(one, asked, marks[one]._replace(likeness=remark))


def _walk(folder: Path) -> Iterator[Path]:
    """Every file under a folder. A course site makes a subfolder for each student."""
    unreadable: list[OSError] = []
    seen = 0
    for place, folders, names in os.walk(folder, onerror=unreadable.append):
        checkpoint(0)
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "__MACOSX")
        if (seen := seen + len(folders) + len(names)) > MOST_FILES:
            message = _("“{name}” holds over {count:,} files. Choose the folder of the hand-ins.")
            raise Refusal(message.format(name=folder.name, count=MOST_FILES))
        yield from (Path(place, name) for name in sorted(names) if name[0] != ".")
    yield from (Path(error.filename) for error in unreadable)


def _read_hand_in(path: Path, paper: Paper) -> HandIn | None:
    """Read a hand-in of this assignment. None for the teacher's copy; other files are refused."""
    contents = files.read_contents(path)
    if contents.paper.id != paper.id:
        message = _("It belongs to another assignment, “{title}”.")
        raise Refusal(message.format(title=contents.paper.title))
    if isinstance(contents, TeachersCopy):
        return None
    if not isinstance(contents, HandIn):
        raise Refusal(_("It is the students’ copy, which holds no answers."))
    if contents.paper.data != paper.data:
        message = _("{name} worked on another version of the table, model or sample size.")
        raise Refusal(message.format(name=contents.name))
    return contents


def _printable(text: str) -> str:
    """The text with invalid Unicode replaced, which a file's name may hold."""
    return text.encode(errors="replace").decode()


def _latest_hand_ins(
    folder: Path, paper: Paper
) -> tuple[list[tuple[str, HandIn]], list[UnmarkedFile]]:
    found, unmarked = [], []
    for path in list(_walk(folder)):
        checkpoint(0)
        if path.parent == folder and path.suffix == hand_marks.SUFFIX:
            continue
        file = _printable(path.relative_to(folder).as_posix())
        try:
            if hand_in := _read_hand_in(path, paper):
                found.append((file, hand_in))
        except files.NotHomework:
            is_named_so = path.suffix == suffixes.HAND_IN
            reason = _("It is damaged.") if is_named_so else _("It is not a hand-in.")
            unmarked.append(UnmarkedFile(file, reason))
        except Refusal as refusal:
            unmarked.append(UnmarkedFile(file, _printable(str(refusal))))
    latest: dict[tuple[str, str], tuple[str, HandIn]] = {}
    for file, hand_in in sorted(found, key=lambda item: (-item[1].changed_at, len(item[0]))):
        if (kept := latest.setdefault(_student_key(hand_in), (file, hand_in))[0]) != file:
            message = _("A duplicate: this student’s latest file, “{name}”, was marked.")
            unmarked.append(UnmarkedFile(file, message.format(name=kept)))
    return [latest[student] for student in sorted(latest)], sorted(unmarked)


def mark_folder(assignment: Assignment, folder: Path) -> Gradebook:
    if not folder.is_dir():
        raise Refusal(_("“{name}” is not a folder.").format(name=folder.name))
    paper, whole = assignment.paper, Analysis(assignment.document).finished()
    hand_ins, unmarked = _latest_hand_ins(folder, paper)
    ids = Counter(id_key(hand_in.student_id) for _file, hand_in in hand_ins)
    students = []
    for done, (file, hand_in) in enumerate(hand_ins):
        checkpoint(done / len(hand_ins))
        marked = _marked(assignment, whole, file, hand_in)
        students.append(marked._replace(shares_id=ids[id_key(hand_in.student_id)] > 1))
    wordings = [wording(question, whole) for question in paper.questions]
    book = Gradebook(paper, wordings, students, unmarked, hand_marks.marks_path(folder, paper.id))
    _add_hand_marks(book)
    _remark_on_copies(book)
    return book
