"""The student's side of homework: beginning it, or taking it up where it was left.

A draft is the copy of a student's unsaved answers that Slopewise keeps on that computer.
"""

import contextlib
import hashlib
from collections.abc import Container, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from model.analysis.analysis import Analysis
from model.document.document import Document
from model.document.view import View
from model.files import suffixes
from model.files.project import Project
from model.refusal import Refusal
from model.support.atomic import written_at
from model.support.i18n import _, ngettext
from model.table import name_key
from model.teaching.homework import files
from model.teaching.homework.assignment import VERSION, Assignment, Attempt, HandIn, Paper
from model.teaching.homework.dealing import deal, digest, id_key


class Resumed(NamedTuple):
    """What a student's window starts with."""

    attempt: Attempt
    dealt: Analysis
    """The analysis of the data and model that this student was given."""
    path: Path | None = None
    """The hand-in that Save writes to, if there is one already."""
    written_at: int | None = None
    """That file's modification time when it was read."""
    saved_at: float = 0
    """That hand-in's `changed_at`."""
    note: str = ""
    offered: Mapping[str, str] = {}
    """The draft's answers that differ from the hand-in's, by question id."""


def begin(assignment: Assignment, name: str, student_id: str) -> Attempt:
    if not (name.strip() and id_key(student_id)):
        raise Refusal(_("Type your name and your student ID."))
    draw, sample = deal(assignment.paper, Analysis(assignment.document).finished(), student_id)
    name = " ".join(name.split())
    hand_in = HandIn(VERSION, assignment.paper, name, student_id.strip(), draw, {}, 0)
    view = View.for_rows(len(sample.document.table))
    return Attempt(hand_in, sample.document, Project(sample.document, view))


def touched(hand_in: HandIn, now: float) -> HandIn:
    """The hand-in with a later `changed_at`, even on a computer whose clock is behind."""
    return structs.replace(hand_in, changed_at=max(now, hand_in.changed_at + 0.001))


def draft_name(hand_in: HandIn) -> str:
    """The draft's file name, which depends only on the assignment and the student's ID."""
    owner = f"{hand_in.paper.id}/{id_key(hand_in.student_id)}"
    return hashlib.sha256(owner.encode()).hexdigest()[:32] + suffixes.HAND_IN


def given_answers(hand_in: HandIn) -> dict[str, str]:
    """The answers that are not blank, by question id."""
    return {key: text for key, text in hand_in.answers.items() if text.strip()}


def _has_answers_of(hand_in: HandIn, other: HandIn) -> bool:
    return given_answers(other).items() <= hand_in.answers.items()


def _numbers(paper: Paper, ids: Container[str]) -> str:
    return ", ".join(str(n) for n, asked in enumerate(paper.questions, 1) if asked.id in ids)


def overwrite_warning(hand_in: HandIn, path: Path) -> str:
    """The question to ask if saving `hand_in` at `path` would erase answers, and else ""."""
    with contextlib.suppress(Refusal):
        other = files.read_contents(path)
        if isinstance(other, HandIn) and not (
            draft_name(other) == draft_name(hand_in) and _has_answers_of(hand_in, other)
        ):
            return _(
                "“{name}” holds answers by {student} ({id}) that are not in this window. "
                "Replace it, and erase them?"
            ).format(name=path.name, student=other.name, id=other.student_id)
    return ""


class _Found(NamedTuple):
    path: Path
    written_at: int | None
    attempt: Attempt


def _latest(hand_in: HandIn, paths: Iterable[Path]) -> _Found | None:
    """The latest of these files that has the same assignment and student ID as `hand_in`."""
    found = None
    for path in paths:
        with contextlib.suppress(Refusal):
            modified, other = written_at(path), files.read_contents(path)
            if (
                isinstance(other, HandIn)
                and draft_name(other) == draft_name(hand_in)
                and (found is None or other.changed_at > found.attempt.hand_in.changed_at)
                and isinstance(attempt := files.load(path), Attempt)
            ):
                found = _Found(path, modified, attempt)
    return found


def _fitted(attempt: Attempt) -> Analysis:
    analysis = Analysis(attempt.dealt).finished()
    if analysis.problem:
        raise Refusal(analysis.problem)
    return analysis


def _continues(draft: Attempt, saved: Attempt) -> bool:
    """Whether the draft is later than the hand-in, and keeps every one of its answers."""
    is_later = draft.hand_in.changed_at > saved.hand_in.changed_at
    return is_later and _has_answers_of(draft.hand_in, saved.hand_in)


def _same_rows(one: HandIn, other: HandIn) -> bool:
    return (one.paper.data, one.draw) == (other.paper.data, other.draw)


def _merged(frame: Attempt, saved: _Found | None, draft: _Found | None) -> Resumed:
    """Put the answers of a hand-in and of a draft under the questions and name of `frame`.

    The hand-in's answers always stand, whatever the clocks of two computers say. The draft fills
    its blanks, and where the two differ, the draft's answer is only offered.
    """
    sources = [found.attempt for found in (saved, draft) if found]
    if not sources:
        return Resumed(frame, _fitted(frame))
    paper, first = frame.hand_in.paper, sources[0]
    asked = {question.id for question in paper.questions}
    kept, drafted = (given_answers(source.hand_in) for source in (first, sources[-1]))
    answers = {key: text for key, text in (drafted | kept).items() if key in asked}
    offered = {key: drafted[key] for key in answers if drafted.get(key) not in (None, answers[key])}
    worked = sources[-1] if _continues(sources[-1], first) else first
    hand_in = structs.replace(frame.hand_in, answers=answers, changed_at=worked.hand_in.changed_at)
    before = given_answers(worked.hand_in)
    if hand_in != structs.replace(worked.hand_in, answers=before, version=hand_in.version):
        hand_in = touched(hand_in, 0)
    work = worked.work if _same_rows(worked.hand_in, hand_in) else frame.work
    notes = []
    if any(source.hand_in.paper != paper for source in sources):
        notes += [_("The assignment has changed since you gave these answers. Check each of them.")]
    elif answers.keys() - kept.keys():
        notes += [_("Your unsaved answers are back.")]
    if offered:
        message = ngettext(
            "This computer has an unsaved answer to question {numbers} that differs from the "
            "hand-in’s, which is shown.",
            "This computer has unsaved answers to questions {numbers} that differ from the "
            "hand-in’s, which are shown.",
            len(offered),
        )
        notes += [message.format(numbers=_numbers(paper, offered))]
    attempt = Attempt(hand_in, frame.dealt, work)
    result = Resumed(attempt, _fitted(attempt), note=" ".join(notes), offered=offered)
    # Save must not write unasked to a classmate's file, or to one with answers that are not shown.
    if (
        saved
        and name_key(first.hand_in.name) == name_key(hand_in.name)
        and _has_answers_of(hand_in, first.hand_in)
    ):
        return result._replace(
            path=saved.path, written_at=saved.written_at, saved_at=first.hand_in.changed_at
        )
    return result


def reopened(path: Path, modified: int | None, attempt: Attempt, drafts: Path) -> Resumed:
    """Take up a hand-in together with its draft, or a draft that a crash left."""
    draft_path = drafts / draft_name(attempt.hand_in)
    if path == draft_path:
        return Resumed(attempt, _fitted(attempt), note=_("Your unsaved answers are back."))
    frame, draft = attempt, _latest(attempt.hand_in, [draft_path])
    if draft and _continues(draft.attempt, attempt):  # It may be on a newer copy of the questions.
        named = structs.replace(draft.attempt.hand_in, name=attempt.hand_in.name)
        frame = draft.attempt._replace(hand_in=named)
    return _merged(frame, _Found(path, modified, attempt), draft)


def resumed(fresh: Attempt, drafts: Path, places: Iterable[Path]) -> Resumed:
    """Begin with the student's earlier answers, from the draft and any hand-in among `places`."""
    saved = _latest(fresh.hand_in, places)
    draft = _latest(fresh.hand_in, [drafts / draft_name(fresh.hand_in)])
    result = _merged(fresh, saved, draft)
    if (saved or draft) and not result.note:
        return result._replace(note=_("Your earlier answers are back."))
    return result


def has_strayed(document: Document, dealt: Document) -> bool:
    """Whether the window's fit is no longer the one that the questions are about."""
    table, given = document.table, dealt.table
    if (document.spec, table.id_count) != (dealt.spec, given.id_count):
        return True
    if table is given:
        return False
    if len(table) != len(given) or table.filtering:
        return True
    return digest(dealt.with_table(table), None) != digest(dealt, None)
