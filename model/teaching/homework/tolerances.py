"""How often a classmate's number would pass, and the defaults that make that rare.

`whole` is always the analysis of the class's whole table, before any student's sample is drawn.
"""

import contextlib
from itertools import permutations

from msgspec import structs

from model.analysis.analysis import Analysis
from model.refusal import Refusal
from model.teaching.homework.assignment import (
    MOST_SAMPLE_ROWS,
    HomeworkQuestion,
    MarkingRule,
    Paper,
)
from model.teaching.homework.authoring import new_question
from model.teaching.homework.dealing import can_vary, sound_draws, usable_rows
from model.teaching.homework.judging import TypedNumber, are_right
from model.teaching.homework.questions import AnswerKey, key_of

MOST_COPIED = 0.05
"""The largest acceptable share of answers copied from a classmate that are marked right."""
_AIM = 0.025
"""Half of `MOST_COPIED`, since one trial class only estimates the rate."""
_CLASS_SIZE, _LEAST_ROWS_TO_SAMPLE = 60, 20
_TIGHTENINGS = 1, 0.5, 0.2, 0.1, 0.05, 0.02, 0.01
_MOST_DIGITS = 6
_FOUR_DIGITS_WILL_DO = MarkingRule(0.2, True, None)
"""A tolerance that forgives working from coefficients with four significant digits."""


def trial_class(paper: Paper, whole: Analysis) -> list[Analysis]:
    """The analyses of simulated students' data, the same for all papers that deal data alike."""
    trial = structs.replace(paper, id="0" * 8, questions=())
    with contextlib.suppress(Refusal):  # Saving says what is wrong with the size of the sample.
        return [sample for _draw, sample in sound_draws(trial, whole, "", _CLASS_SIZE)]
    return []


def keys_in(students: list[Analysis], question: HomeworkQuestion) -> list[AnswerKey]:
    """The right answer for each of the `students` whose data have one."""
    keys = []
    for student in students:
        with contextlib.suppress(Refusal):
            keys.append(key_of(question, student))
    return keys


def copied_share(keys: list[AnswerKey], rule: MarkingRule) -> float:
    """The share of pairs of students in which the first's rounded answer passes for the second."""
    typed = [
        [[TypedNumber(float(f"{key.values[0]:.{(key.digits or 3) - 1}e}"), key.digits or 3)]]
        for key in keys
    ]
    pairs = list(permutations(range(len(keys)), 2))
    return sum(are_right(typed[a], keys[b], rule) for a, b in pairs) / len(pairs) if pairs else 1


def _digits_for(key: AnswerKey, rule: MarkingRule) -> int:
    """The fewest significant digits whose rounding stays within the tolerance."""
    size = abs(key.values[0])
    allowed = rule.tolerance * (size / 100 if rule.relative else 1)
    exponent = int(f"{size:e}".partition("e")[2])
    enough = (n for n in range(3, _MOST_DIGITS) if 10.0 ** (exponent - n + 1) / 2 <= allowed)
    return next(enough, _MOST_DIGITS)


def with_digits(question: HomeworkQuestion, rule: MarkingRule, whole: Analysis) -> HomeworkQuestion:
    """The question, asking for the digits that its tolerance needs. One of format 1 is kept."""
    if question.is_numeric and question.digits:
        with contextlib.suppress(Refusal):
            return structs.replace(question, digits=_digits_for(key_of(question, whole), rule))
    return question


def tightened(
    question: HomeworkQuestion, rule: MarkingRule, whole: Analysis, keys: list[AnswerKey]
) -> MarkingRule:
    """The widest tolerance within `rule` that a copier rarely meets, or `rule` if there is none."""
    for factor in _TIGHTENINGS if question.digits and keys and not keys[0].is_date else ():
        tighter = structs.replace(rule, tolerance=float(f"{rule.tolerance * factor:.2g}"))
        digits = with_digits(question, tighter, whole).digits
        if copied_share([key._replace(digits=digits) for key in keys], tighter) <= _AIM:
            return tighter
    return rule


def with_own_data(paper: Paper, whole: Analysis) -> Paper:
    """Give each student half of the rows, and vary y if that leaves the answers too alike."""
    rows, paper = len(usable_rows(whole)), structs.replace(paper, sample_size=None, varied=False)
    if rows < max(_LEAST_ROWS_TO_SAMPLE, 4 * len(whole.fit.coefficients)):
        return structs.replace(paper, varied=can_vary(whole))
    paper = structs.replace(paper, sample_size=min(rows // 2 + 1, MOST_SAMPLE_ROWS))
    students = trial_class(paper, whole)
    for kind in "figure", "x_from_y", "y_from_x":
        with contextlib.suppress(Refusal):
            question = structs.replace(new_question(kind, whole, []), digits=4)
            if copied_share(keys_in(students, question), _FOUR_DIGITS_WILL_DO) > _AIM:
                return structs.replace(paper, varied=can_vary(whole))
    return paper
