"""Keeps a teacher's half-written homework on disk, though it may not pass the checks yet."""

import io
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct, structs

from model.files.project import Project, load_project, write_project
from model.refusal import Refusal
from model.support.atomic import write_bytes
from model.support.i18n import _
from model.teaching.homework.assignment import (
    Assignment,
    Hiding,
    HomeworkQuestion,
    MarkingRule,
    Paper,
    QuestionKind,
)

_Question = tuple[str, QuestionKind, str, float, str, float | None, tuple[str, ...]]
_LaterFields = tuple[Hiding, int]
_Rule = tuple[float, bool, int | None]


class _Stored(Struct):
    """A draft file. It is MessagePack, since JSON has no NaN for a half-typed number."""

    id: str
    title: str
    instructions: str
    sample_size: int | None
    data: str
    items: list[tuple[_Question, _Rule]]
    table: bytes
    home: str | None
    home_saved_at: int | None = None
    varied: bool = False
    later_fields: dict[str, _LaterFields] = {}
    """The fields that a question of format 1 lacks, by question id."""


class Unfinished(NamedTuple):
    assignment: Assignment
    home: str | None
    """Where the teacher's copy was last saved."""
    home_saved_at: int | None
    """The modification time of that copy when the window last read or wrote it."""


def save_unfinished(path: Path, unfinished: Unfinished) -> None:
    (paper, rules, document), home, saved_at = unfinished
    write_project(table := io.BytesIO(), Project(document))
    fields = structs.asdict(paper)
    pairs = zip(fields.pop("questions"), rules, strict=True)
    items = [(structs.astuple(question)[:-2], structs.astuple(rule)) for question, rule in pairs]
    stored = _Stored(
        **fields,
        later_fields={q.id: (q.hides, q.digits) for q in paper.questions},
        items=items,
        table=table.getvalue(),
        home=home,
        home_saved_at=saved_at,
    )
    write_bytes(path, msgspec.msgpack.encode(stored))


def load_unfinished(path: Path) -> Unfinished:
    try:
        stored = msgspec.msgpack.decode(path.read_bytes(), type=_Stored)
    except (OSError, ValueError) as error:
        message = _("“{name}” is damaged, or is not a Slopewise homework file.")
        raise Refusal(message.format(name=path.name)) from error
    questions = tuple(
        HomeworkQuestion(*question, *stored.later_fields.get(question[0], ("nothing", 0)))
        for question, _rule in stored.items
    )
    rules = tuple(MarkingRule(*rule) for _question, rule in stored.items)
    paper = Paper(
        stored.id,
        stored.title,
        stored.instructions,
        questions,
        stored.sample_size,
        stored.data,
        stored.varied,
    )
    document = load_project(path, stored.table).document
    return Unfinished(Assignment(paper, rules, document), stored.home, stored.home_saved_at)
