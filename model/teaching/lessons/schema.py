"""What a lesson file holds. docs/teachers-guide.md explains each key."""

from __future__ import annotations

import math
from typing import Any

import msgspec

from model.analysis.analysis import Analysis, GroupAnalysis
from model.files.examples import Example, Text, localised
from model.files.project import Project
from model.teaching.homework import questions
from model.teaching.homework.assignment import HomeworkQuestion, MarkingRule

VERSION = 2
SOURCES = "example", "data", "made", "game_round"
"""The keys of a scene that supply its data."""
TIME_UNITS = "second", "minute", "hour", "day", "week", "month", "year"


class _Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Screen:
    """The project and hidden parts of a step that was made in the window. TOML cannot give one."""

    def __init__(self, project: Project, hidden: frozenset[str]) -> None:
        self.project, self.hidden = project, hidden


class Asked:
    """The question of a step that was made in the window, and the analysis that it is about."""

    def __init__(self, question: HomeworkQuestion, rule: MarkingRule, analysis: Analysis) -> None:
        self.question, self.rule, self.analysis = question, rule, analysis

    def wording(self) -> str:
        text = questions.wording(self.question, self.analysis)
        if isinstance(self.analysis, GroupAnalysis) and self.question.kind != "choice":
            return f"{text} ({self.analysis.group.name})"
        return text


class Move(_Strict, frozen=True, kw_only=True):
    row: int
    y: float


class Made(_Strict, frozen=True, kw_only=True):
    """The recipe of made-up data: y = `formula` plus noise, for x from `low` to `high`."""

    formula: str
    low: float
    high: float
    count: int
    noise: float


class Scene(_Strict, frozen=True, kw_only=True):
    """What a step puts on screen. A key that is None is taken from the lesson or its data."""

    screen: Screen | None = None
    example: str | None = None
    data: Example | None = None
    made: Made | None = None
    game_round: int | None = None
    draws: int | None = None
    """The number of observations drawn so far in Nature's game."""
    tab: str | None = None
    show: list[str] | None = None
    """The names of the window's optional parts and marks that are visible."""
    model: str | None = None
    options: dict[str, float | str] | None = None
    x: list[str] | None = None
    degree: int | None = None
    find: list[float] | None = None
    """The values of y for which x is found."""
    moved: list[Move] | None = None
    left_out: list[int] | None = None
    line: list[float] | None = None
    """The intercept and slope of the student's own line."""
    rate: float | None = None
    scaled: bool | None = None
    steps_taken: int | None = None
    """The steps of gradient descent so far, at the learning `rate`, on features `scaled` or not."""
    stage: int | None = None
    """The stage that “Show the work” displays, from 1."""
    samples: int | None = None
    """The number of samples drawn on “Sample again”."""
    axes: list[float] | None = None
    """The plot's lowest and highest x, and then its lowest and highest y."""

    def given(self) -> dict[str, Any]:
        """The keys that are not None, with their values."""
        values = {name: getattr(self, name) for name in Scene.__struct_fields__}
        return {name: value for name, value in values.items() if value is not None}

    def under(self, other: Scene | None) -> Scene:
        """This scene, overridden by every key that `other` gives."""
        own, others = self.given(), other.given() if other else {}
        if not others.keys().isdisjoint(SOURCES):
            own = {name: value for name, value in own.items() if name not in SOURCES}
        return Scene(**own | others)


class StepChoice(_Strict, frozen=True, kw_only=True):
    text: Text
    right: bool = False
    say: Text = ""
    """The explanation that a student gets for picking this choice, if it is wrong."""


class Mistake(_Strict, frozen=True, kw_only=True):
    """A wrong `answer` that was foreseen, or a range that a `goal` quantity should not be in."""

    say: Text
    answer: str | float | None = None
    goal: str | None = None
    at_least: float = -math.inf
    at_most: float = math.inf


class LessonStep(Scene, frozen=True, kw_only=True):
    """Asks for a number, a choice, an action (`goal` or `target`), or just to read on."""

    text: Text
    hint: Text = ""
    why: Text = ""
    """The explanation that follows the answer."""
    answer: str | float | None = None
    tolerance: float = 0.01
    time_unit: str | None = None
    choices: list[StepChoice] = []
    predict: bool = False
    """Whether the choice is a prediction, so that the lesson goes on after a wrong one too."""
    goal: str | None = None
    at_least: float = -math.inf
    at_most: float = math.inf
    target: Scene | None = None
    changes: list[str] = []
    """The kinds of change by the student that count towards the `goal` or `target`."""
    continues: bool = False
    """Whether the step keeps what the student has on screen, instead of setting a scene."""
    only_rows: list[int] = []
    """The rows, from 1, in which moved points count; empty for all rows."""
    mistakes: list[Mistake] = []
    then: Scene | None = None
    """How the scene changes once the step is done."""
    asked: Asked | None = None

    def wording(self) -> str:
        asked = self.asked.wording() if self.asked else ""
        return " ".join(filter(None, (localised(self.text), *asked.splitlines())))

    @property
    def wants_number(self) -> bool:
        return self.asked.question.is_numeric if self.asked else self.answer is not None

    @property
    def wants_action(self) -> bool:
        return self.goal is not None or self.target is not None

    @property
    def is_judged(self) -> bool:
        return self.wants_action or self.wants_number or bool(self.choices or self.asked)


class Lesson(Scene, frozen=True, kw_only=True):
    title: Text
    steps: list[LessonStep]
    version: int = 1
    seed: int | None = None

    def entry_to(self, number: int) -> int:
        """The step from which step `number` can be reached: itself, unless it continues."""
        return next((n for n in range(number, 0, -1) if not self.steps[n].continues), 0)

    def scene(self, number: int, solved: bool = False) -> Scene:
        """What the step at index `number` puts on screen, before or after it is `solved`."""
        step = self.steps[number]
        return self.under(step).under(step.then if solved else None)
