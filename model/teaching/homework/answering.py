"""The student's side: beginning an assignment, or taking it up where it was left."""

import contextlib
import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from msgspec import structs

from model.analysis.analysis import Analysis
from model.document.document import Document
from model.files.project import Project
from model.refusal import Refusal
from model.support.i18n import _
from model.teaching.homework import files
from model.teaching.homework.assignment import Assignment, Attempt, HandIn
from model.teaching.homework.dealing import deal, digest, id_key


class Resumed(NamedTuple):
    attempt: Attempt
    dealt: Analysis
    path: Path | None = None
    """Of the hand-in, if there is one already."""
    saved_at: float = 0
    """That hand-in's `changed_at`."""
    note: str = ""


def begin(assignment: Assignment, name: str, student_id: str) -> Attempt:
    if not (name.strip() and id_key(student_id)):
        raise Refusal(_("Type your name and your student ID."))
    draw, sample = deal(assignment.paper, Analysis(assignment.document).finished(), student_id)
    hand_in = HandIn(1, assignment.paper, " ".join(name.split()), student_id.strip(), draw, {}, 0)
    return Attempt(hand_in, sample.document, Project(sample.document))


def touched(hand_in: HandIn, now: float) -> HandIn:
    """Later than before, even on a computer whose clock is behind."""
    return structs.replace(hand_in, changed_at=max(now, hand_in.changed_at + 0.001))


def draft_name(hand_in: HandIn) -> str:
    """The same for all work of one student on one assignment."""
    owner = f"{hand_in.paper.id}/{id_key(hand_in.student_id)}"
    return hashlib.sha256(owner.encode()).hexdigest()[:32] + files.HAND_IN


def _latest(hand_in: HandIn, paths: Iterable[Path]) -> tuple[Path | None, Attempt | None]:
    """Of this student's work on this assignment, if any of these files is later than `hand_in`."""
    found: tuple[Path | None, Attempt | None] = None, None
    for path in paths:
        with contextlib.suppress(Refusal):
            other = files.read_contents(path)
            if (
                isinstance(other, HandIn)
                and draft_name(other) == draft_name(hand_in)
                and other.changed_at > hand_in.changed_at
                and isinstance(attempt := files.load(path), Attempt)
            ):
                found, hand_in = (path, attempt), other
    return found


def _fitted(attempt: Attempt) -> Analysis:
    analysis = Analysis(attempt.dealt).finished()
    if analysis.problem:
        raise Refusal(analysis.problem)
    return analysis


def reopened(path: Path, attempt: Attempt, drafts: Path) -> Resumed:
    """A hand-in, or its draft if that has gone further."""
    draft, note = drafts / draft_name(attempt.hand_in), _("Your unsaved answers are back.")
    if path == draft:
        return Resumed(attempt, _fitted(attempt), note=note)
    later = _latest(attempt.hand_in, [draft])[1]
    shown = later or attempt
    return Resumed(shown, _fitted(shown), path, attempt.hand_in.changed_at, note if later else "")


def resumed(fresh: Attempt, drafts: Path, places: Iterable[Path]) -> Resumed:
    """Whoever opens the assignment again, not their hand-in, still finds their answers."""
    path, saved = _latest(fresh.hand_in, places)
    earlier = _latest((saved or fresh).hand_in, [drafts / draft_name(fresh.hand_in)])[1] or saved
    if earlier is None:
        return Resumed(fresh, _fitted(fresh))
    old, new = earlier.hand_in, fresh.hand_in
    asked = {question.id for question in new.paper.questions}
    answers = {key: text for key, text in old.answers.items() if key in asked}
    hand_in = structs.replace(new, answers=answers, changed_at=old.changed_at)
    note = _("Your earlier answers are back.")
    if old.paper != new.paper:
        note = _("The assignment has changed since you gave these answers. Check each of them.")
    same_rows = (old.paper.data, old.draw) == (new.paper.data, new.draw)
    attempt = Attempt(
        hand_in if hand_in == old else touched(hand_in, 0),
        fresh.dealt,
        earlier.work if same_rows else fresh.work,
    )
    return Resumed(attempt, _fitted(attempt), path, saved.hand_in.changed_at if saved else 0, note)


def has_strayed(document: Document, dealt: Document) -> bool:
    """Whether the window's fit is no longer the one that the questions are about."""
    table, given = document.table, dealt.table
    if (document.spec, table.id_count) != (dealt.spec, given.id_count):
        return True
    if table is given:
        return False
    if len(table) != len(given) or table.filters:
        return True
    return digest(dealt.with_table(table), None) != digest(dealt, None)
