"""Finds the mistakes in a lesson that the types of its keys do not rule out."""

import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from model.files.examples import example_files
from model.kinds.registry import KINDS, OPTIONS
from model.refusal import Refusal
from model.support.i18n import _
from model.teaching.descent import MOST_STEPS
from model.teaching.game import ROUNDS
from model.teaching.homework.questions import FIGURE_NAME
from model.teaching.lessons.changes import CHANGES
from model.teaching.lessons.quantities import QUANTITIES
from model.teaching.lessons.schema import SOURCES, TIME_UNITS, Lesson, LessonStep, Mistake, Scene
from model.teaching.lessons.staging import MARKS, PARTS, TABS, staged
from model.teaching.sampling import MOST_SAMPLES
from model.teaching.worked import MOST_STAGES

MOST_GAME_DRAWS = 1_000


class LessonError(Exception):
    def __init__(self, key: str, reason: str, step: int | None = None) -> None:
        """A mistake at a `key` of a lesson file, within `step`, which counts from 1."""
        self.key, self.reason, self.step = key, reason, step


@contextmanager
def _blaming(key: str) -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise LessonError(key, str(refusal)) from refusal


def _one_of(key: str, names: Iterable[object], choices: Collection[str]) -> None:
    for name in names:
        if isinstance(name, str) and name not in choices:
            message = _("“{name}” is not one of {choices}")
            raise LessonError(key, message.format(name=name, choices=", ".join(choices)))


def _between(key: str, numbers: Iterable[int | None], least: int, most: int) -> None:
    for number in numbers:
        if number is not None and not least <= number <= most:
            message = _("It runs from {least} to {most}, so it cannot be {number}.")
            raise LessonError(key, message.format(least=least, most=most, number=number))


def _needs(key: str, other: str) -> LessonError:
    return LessonError(key, _("It needs {other} as well.").format(other=other))


def _is_a_rectangle(edges: list[float]) -> bool:
    finite = len(edges) == 4 and all(map(math.isfinite, edges))
    return finite and edges[0] < edges[1] and edges[2] < edges[3]


def _check_scene(scene: Scene) -> int:
    """Check a scene, and return the number of rows in its table.

    Each key is tried on top of those before it, so that the faulty one can be named.
    """
    _one_of("example", [scene.example], example_files())
    _one_of("tab", [scene.tab], TABS)
    _one_of("show", scene.show or (), sorted(PARTS | MARKS))
    _one_of("model", [scene.model], KINDS)
    _between("game_round", [scene.game_round], 1, len(ROUNDS))
    _between("draws", [scene.draws], 0, MOST_GAME_DRAWS)
    _between("stage", [scene.stage], 1, MOST_STAGES)
    _between("steps_taken", [scene.steps_taken], 0, MOST_STEPS)
    if scene.line is not None and (len(scene.line) != 2 or not all(map(math.isfinite, scene.line))):
        raise LessonError("line", _("Give two numbers: the intercept and the slope."))
    _between("samples", [scene.samples], 0, MOST_SAMPLES)
    if scene.axes is not None and not _is_a_rectangle(scene.axes):
        raise LessonError(
            "axes", _("Give four numbers: the lowest and highest x, then the same for y.")
        )
    if scene.rate is not None and not 0 < scene.rate < math.inf:
        raise LessonError("rate", _("The learning rate must be above zero."))
    if scene.data and len({len(column.values) for column in scene.data.columns}) > 1:
        raise LessonError("data.columns", _("Every column needs the same number of values."))
    _one_of("options", scene.options or (), OPTIONS)
    given = scene.given()
    tried = {key: given[key] for key in (*SOURCES, "draws") if key in given}
    with _blaming(next(iter(tried), "example")):
        rows = len(staged(Scene(**tried), 0).analysis.table)
    _between("moved", [move.row for move in scene.moved or ()], 1, rows)
    _between("left_out", scene.left_out or (), 1, rows)
    for keys in ("x",), ("options", "model"), ("degree",), ("moved",), ("steps_taken",):
        if more := {key: given[key] for key in keys if key in given}:
            tried |= more
            with _blaming(next(iter(more))):
                staged(Scene(**tried), 0)
    return rows


def _check_question(asked: LessonStep | Mistake, prefix: str = "") -> None:
    for field, name in ("answer", asked.answer), ("goal", asked.goal):
        if not FIGURE_NAME.fullmatch(str(name)):
            _one_of(f"{prefix}{field}", [name], QUANTITIES)
    bounded = (asked.at_least, asked.at_most) != (-math.inf, math.inf)
    if asked.goal and not bounded:
        raise LessonError(f"{prefix}goal", _("It needs at_least, at_most or both."))
    if bounded and not asked.goal:
        raise _needs(prefix + ("at_most" if asked.at_least == -math.inf else "at_least"), "goal")
    if not asked.at_least <= asked.at_most:
        raise LessonError(
            f"{prefix}at_least", _("It is above at_most, so nobody could reach the goal.")
        )


def _check_continuing(step: LessonStep) -> None:
    if unused := sorted(step.given().keys() - {"tab"}):
        raise LessonError(
            unused[0], _("A step that continues keeps the screen, and can set only tab.")
        )
    if step.changes != ["anything"]:
        raise _needs("continues", 'changes = ["anything"]')


def _check_step(lesson: Lesson, step: LessonStep) -> None:
    _check_question(step)
    if not 0 <= step.tolerance < math.inf:
        raise LessonError("tolerance", _("It must be 0 or more: 0.01 allows 1 %."))
    _one_of("time_unit", [step.time_unit], TIME_UNITS)
    for mistake in step.mistakes:
        _check_question(mistake, "mistakes.")
        if mistake.answer is None and mistake.goal is None:
            raise LessonError("mistakes", _("Each one needs an answer or a goal."))
    if step.choices and step.answer is not None:
        raise LessonError("choices", _("A step asks for a choice or for a number, not for both."))
    if step.choices and (len(step.choices) < 2 or not any(each.right for each in step.choices)):
        raise LessonError("choices", _("Give two or more, and mark one with right = true."))
    if step.predict and not step.choices:
        raise _needs("predict", "choices")
    _one_of("changes", step.changes, CHANGES)
    if step.wants_action and not step.changes:
        raise _needs("goal" if step.goal else "target", "changes")
    if step.continues:
        _check_continuing(step)
    scene = lesson.under(step)
    _between("only_rows", step.only_rows, 1, _check_scene(scene))
    for key, later in ("target", step.target), ("then", step.then):
        try:
            if later:
                _check_scene(scene.under(later))
        except LessonError as flaw:
            raise LessonError(f"{key}.{flaw.key}", flaw.reason) from flaw


def check(lesson: Lesson) -> None:
    if not lesson.steps:
        raise LessonError("steps", _("A lesson needs at least one step."))
    _between("seed", [lesson.seed], 0, 2**32 - 1)
    _check_scene(lesson)
    for number, step in enumerate(lesson.steps, 1):
        try:
            _check_step(lesson, step)
        except LessonError as flaw:
            raise LessonError(flaw.key, flaw.reason, number) from flaw
