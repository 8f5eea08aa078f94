"""Judges a student's reply to a lesson step and, where it can, says what went wrong."""

import math
from typing import NamedTuple

import numpy as np

from model.files.examples import Text, localised
from model.refusal import Refusal
from model.support.i18n import _
from model.teaching.homework.actions import recorded, right_records
from model.teaching.homework.assignment import MarkingRule
from model.teaching.homework.judging import in_signs, is_right, names_other_time, read_answer
from model.teaching.homework.questions import AnswerKey, key_of
from model.teaching.lessons.changes import as_asked, same_setup
from model.teaching.lessons.quantities import SHARES, Situation, quantity
from model.teaching.lessons.schema import TIME_UNITS, Asked, Lesson, LessonStep, Mistake
from model.teaching.lessons.staging import staged


class Reply(NamedTuple):
    """A student's answer to a step: the text `typed`, or the index of the choice `chosen`."""

    typed: str = ""
    chosen: int | None = None


class Verdict(NamedTuple):
    text: str = ""
    right: bool = False
    done: bool = False
    """Whether the student may go on, as they may after a wrong prediction."""


def _words(*texts: Text) -> str:
    return " ".join(filter(None, map(localised, texts)))


def conclusion(step: LessonStep, chosen: int | None = None) -> Verdict:
    """The feedback on a finished step, given the index of the choice that was made."""
    if chosen is None or step.choices[chosen].right:
        return Verdict(_words(_("Right!"), step.why), right=True, done=True)
    text = _words(_("It turns out otherwise."), step.choices[chosen].say, step.why)
    return Verdict(text, done=True)


def _of_choice(step: LessonStep, chosen: int | None) -> Verdict:
    if chosen is None:
        return Verdict(_("Choose one of the answers."))
    choice = step.choices[chosen]
    if choice.right or step.predict:
        return conclusion(step, chosen)
    return Verdict(_words(_("Not quite."), choice.say or step.hint))


def _is_in_range(goal: LessonStep | Mistake, now: Situation) -> bool:
    return goal.goal is not None and goal.at_least <= quantity(goal.goal, now) <= goal.at_most


def _objection_to_action(step: LessonStep, asked: Situation, strayed: bool) -> str:
    if strayed:
        return _(
            "You also changed something that this step does not ask for, and that does not "
            "count. “Reset step” puts it back."
        )
    foreseen = (mistake.say for mistake in step.mistakes if _is_in_range(mistake, asked))
    return localised(next(foreseen, step.hint))


def _of_number(step: LessonStep, asked: Situation, typed: str) -> Verdict:
    def value_of(answer: str | float) -> float:
        return float(quantity(answer, asked) if isinstance(answer, str) else answer)

    def typed_is(value: float) -> bool:
        is_share = (step.answer in SHARES or "%" in typed) and 0 <= value <= 1
        key = AnswerKey((value,), noise=1e-9, is_share=is_share)
        return math.isfinite(value) and is_right(
            typed, key, MarkingRule(100 * step.tolerance, True, None)
        )

    assert step.answer is not None
    if len(read_answer(typed, AnswerKey(()))) != 1:
        return Verdict(_("Type a number."))
    if step.time_unit and names_other_time(typed, step.time_unit, TIME_UNITS):
        return Verdict(_("Use the same unit of time as the question."))
    if typed_is(right := value_of(step.answer)):
        return conclusion(step)
    for mistake in step.mistakes:
        if mistake.answer is not None and typed_is(value_of(mistake.answer)):
            return Verdict(_words(_("Not quite."), mistake.say))
    if typed_is(-right):
        return Verdict(_("The size is right. Look at the sign again."))
    return Verdict(_words(_("Not quite."), step.hint))


def _of_asked(step: LessonStep, asked: Asked, now: Situation, typed: str) -> Verdict:
    if asked.question.is_action:
        done = recorded(asked.question, now.analysis.document, asked.analysis.document)
        if done in right_records(asked.question, asked.rule, asked.analysis):
            return conclusion(step)
        return Verdict(_words(_("Not yet."), step.hint))
    key = key_of(asked.question, asked.analysis)
    if not read_answer(typed, key):
        return Verdict(_("Type a number."))
    if is_right(typed, key, asked.rule):
        return conclusion(step)
    return Verdict(_words(_("Not quite."), step.hint))


@np.errstate(all="ignore")
def verdict(lesson: Lesson, number: int, seed: int, now: Situation, reply: Reply) -> Verdict:
    """Judge the `reply` to the step at index `number`, with the window in the state `now`."""
    step, scene = lesson.steps[number], lesson.scene(number)
    try:
        if step.asked and not step.choices:
            return _of_asked(step, step.asked, now, in_signs(reply.typed))
        asked = as_asked(step, staged(scene, seed), now)
        missed = step.goal is not None and not _is_in_range(step, asked)
        if missed or (
            step.target and not same_setup(asked, staged(scene.under(step.target), seed))
        ):
            objection = _objection_to_action(step, asked, strayed=not same_setup(asked, now))
            return Verdict(_words(_("Not yet."), objection))
        if step.choices:
            return _of_choice(step, reply.chosen)
        if step.answer is None:
            return conclusion(step)
        return _of_number(step, asked, in_signs(reply.typed))
    except Refusal as refusal:
        return Verdict(str(refusal))
