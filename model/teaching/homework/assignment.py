"""What the three homework files hold, in format 2.

Format 1 lacks the fields that have a default, and each default keeps that format's behaviour.
"""

from typing import Annotated, Final, Literal, NamedTuple

from msgspec import Meta, Struct

from model.document.document import Document
from model.files.project import Project

VERSION: Final = 2
MOST_QUESTIONS, MOST_CHOICES, MOST_POINTS, MOST_DRAWS, MOST_SAMPLE_ROWS = 50, 12, 1000, 200, 2000
LONGEST_LINE, LONGEST_TEXT = 200, 10_000

ShortText = Annotated[str, Meta(max_length=LONGEST_LINE)]
Paragraphs = Annotated[str, Meta(max_length=LONGEST_TEXT)]
Token = Annotated[str, Meta(pattern=r"\A[0-9a-f]{8,64}\Z")]
QuestionKind = Literal[
    "figure", "x_from_y", "y_from_x", "residual", "degree", "outlier", "choice", "text"
]
Hiding = Literal["nothing", "answer", "results"]


class Strict(Struct, frozen=True, forbid_unknown_fields=True):
    """A saved structure that refuses unknown fields."""


class HomeworkQuestion(Strict, frozen=True):
    id: Token
    """Identifies the question, however the teacher edits and reorders the questions."""
    kind: QuestionKind
    text: Paragraphs
    points: Annotated[float, Meta(ge=0, le=MOST_POINTS)]
    figure: ShortText
    """The key of the statistic that is asked for, if the question asks for one."""
    given: float | None
    """The y to find x for, the x to find y for, or the number of a residual's row."""
    choices: Annotated[tuple[ShortText, ...], Meta(max_length=MOST_CHOICES)]
    hides: Hiding = "nothing"
    """What the student's window hides: nothing, this question's answer, or all the results."""
    digits: Annotated[int, Meta(ge=0, le=15)] = 0
    """The significant digits to give. With 0, as in format 1, neither words nor units are read."""

    @property
    def is_action(self) -> bool:
        """Whether it is answered by changing the model, not by typing."""
        return self.kind in ("degree", "outlier")

    @property
    def is_numeric(self) -> bool:
        return self.kind in ("figure", "x_from_y", "y_from_x", "residual")

    def asks_as(self, other: "HomeworkQuestion") -> bool:
        """Whether both questions ask for the same thing, so that one answer serves both."""
        return (self.kind, self.figure, self.given) == (other.kind, other.figure, other.given)


class Paper(Strict, frozen=True):
    """The part of an assignment that students see: no tolerances and no right choices."""

    id: Token
    title: ShortText
    instructions: Paragraphs
    questions: Annotated[tuple[HomeworkQuestion, ...], Meta(max_length=MOST_QUESTIONS)]
    sample_size: Annotated[int, Meta(ge=2, le=MOST_SAMPLE_ROWS)] | None
    """The rows in each student's sample. None if everybody works on the whole table."""
    data: Token
    """A digest of all that the right answers depend on."""
    varied: bool = False
    """Whether each student's y values are scaled and jittered."""


class MarkingRule(Strict, frozen=True):
    """How one question is marked. Only the teacher's copy has these."""

    tolerance: Annotated[float, Meta(ge=0)]
    relative: bool
    """Whether the tolerance is in per cent of the right answer."""
    right_choice: Annotated[int, Meta(ge=0)] | None
    """The index of the right choice, or the right degree."""


class TeachersCopy(Strict, frozen=True, tag="teacher", tag_field="role"):
    version: Literal[1, 2]
    paper: Paper
    rules: tuple[MarkingRule, ...]

    def __post_init__(self) -> None:
        for question, rule in zip(self.paper.questions, self.rules, strict=True):
            if question.kind == "choice" and rule.right_choice not in range(len(question.choices)):
                raise ValueError


class StudentsCopy(Strict, frozen=True, tag="students", tag_field="role"):
    version: Literal[1, 2]
    paper: Paper


class HandIn(Strict, frozen=True, tag="hand-in", tag_field="role"):
    version: Literal[1, 2]
    paper: Paper
    name: ShortText
    student_id: ShortText
    draw: Annotated[int, Meta(ge=0, lt=MOST_DRAWS)]
    """The number of the sample that the student got: the first that answers every question."""
    answers: Annotated[dict[Token, Paragraphs], Meta(max_length=MOST_QUESTIONS)]
    """The answers as typed or chosen, keyed by question id."""
    changed_at: float
    """When the student last changed anything, in seconds since 1970 by their computer's clock."""


class Assignment(NamedTuple):
    """What the teacher's or the students' copy holds."""

    paper: Paper
    rules: tuple[MarkingRule, ...]
    """One marking rule for each question. Empty in the students' copy."""
    document: Document


class Attempt(NamedTuple):
    """What a hand-in file holds: the answers, the data that were dealt, and the student's work."""

    hand_in: HandIn
    dealt: Document
    work: Project
    """The student's own project, which began as `dealt`."""
