"""Helps a teacher to write homework: default questions and tolerances, and the final checks.

`whole` is always the analysis of the class's whole table, before any student's sample is drawn.
"""

import secrets
from dataclasses import replace
from itertools import islice

from msgspec import structs

from model.analysis.analysis import Analysis
from model.document.document import Document
from model.document.source import Source
from model.kinds.terms_fit import TermsFit
from model.refusal import Refusal
from model.support.formatting import format_in_full, round_to_resolution
from model.support.i18n import _
from model.teaching.homework.assignment import (
    LONGEST_LINE,
    LONGEST_TEXT,
    MOST_CHOICES,
    MOST_POINTS,
    Assignment,
    HomeworkQuestion,
    MarkingRule,
    Paper,
    QuestionKind,
)
from model.teaching.homework.dealing import can_vary, digest, sound_draws, usable_rows
from model.teaching.homework.questions import askable_figures, key_of

_TRIAL_DRAWS, _SOUND_DRAWS = 20, 5
"""If 5 of 20 trial samples are usable, every student is all but sure to get a usable one."""


def new_id() -> str:
    return secrets.token_hex(8)


def blank_paper() -> Paper:
    return Paper(new_id(), "", "", (), None, new_id())


def new_question(
    kind: QuestionKind, whole: Analysis, others: list[HomeworkQuestion]
) -> HomeworkQuestion:
    """A question of this kind, filled in so that it can be answered as it stands.

    It asks for a figure that none of the `others` asks for, the slope before the intercept. To
    find x, it takes the y of an inverse question on screen, if there is one. Otherwise it gives a
    round x or y within the data, or the first row for a residual.
    """
    figure, given = "", None
    if kind == "figure":
        figures, asked = askable_figures(whole), {other.figure for other in others}
        has_intercept = isinstance(whole.fit, TermsFit) and whole.fit.solution.intercept
        names = ["w1", *figures] if has_intercept and "w1" in figures else list(figures)
        figure = next((name for name in names if name not in asked), names[0])
    elif kind == "x_from_y" and (on_screen := [q for q in whole.document.questions if q.readings]):
        whole.profile.require_column()
        given = on_screen[0].readings[0]
    elif kind == "residual":
        given = float(usable_rows(whole)[0] + 1)
    elif kind in ("x_from_y", "y_from_x"):
        profile = whole.profile
        low, high = profile.ranges[x := profile.require_column()]
        if kind == "y_from_x":
            given = round_to_resolution(0.3 * low + 0.7 * high, (high - low) / 10)
        else:  # Elsewhere, so that neither question answers the other.
            y, other = (profile.predict({x: low + s * (high - low)}).y for s in (0.4, 0.5))
            given = round_to_resolution(y, abs(other - y))
    question = HomeworkQuestion(new_id(), kind, "", 1, figure, given, ())
    return structs.replace(question, hides="answer", digits=3) if question.is_numeric else question


def usual_rule(question: HomeworkQuestion, whole: Analysis) -> MarkingRule:
    """The default tolerance: 1 %, unless that would let any guess pass, as for a year or R²."""
    one_per_cent = MarkingRule(1, True, None)
    if not question.is_numeric:
        return one_per_cent
    try:
        key = key_of(question, whole)
    except Refusal:
        return one_per_cent
    if key.is_share or key.is_date:
        return MarkingRule(0.001 if key.is_share else 1, False, None)
    if key.column is not None:
        results = whole.all_results
        values = results.rows.values.get(key.column.key, results.measured_y)[usable_rows(whole)]
        span = float(values.max() - values.min())
        if abs(key.values[0]) > 2 * span > 0:
            return MarkingRule(float(f"{span / 100:.1g}"), False, None)
    return one_per_cent


def tolerance_text(rule: MarkingRule) -> str:
    return format_in_full(rule.tolerance) + (" %" if rule.relative else "")


def right_choice_after_edit(old: tuple[str, ...], new: tuple[str, ...], right: int) -> int | None:
    """The index of a multiple-choice question's right option, after the options were edited.

    The index follows an option that moved, and stays on one that was reworded. It is None if the
    option was deleted.
    """
    if right not in range(len(old)):
        return None
    if old[right] in new:
        return new.index(old[right])
    return right if len(old) == len(new) else None


def check_question(
    question: HomeworkQuestion, rule: MarkingRule, whole: Analysis, needs_text: bool = True
) -> None:
    """Refuse a question that cannot be answered or marked.

    `needs_text` is False in a lesson, where the step's text words the question.
    """
    choices = question.choices
    if not 0 <= question.points <= MOST_POINTS:
        raise Refusal(_("A question earns from 0 to {most} points.").format(most=MOST_POINTS))
    if len(question.text) > LONGEST_TEXT:
        raise Refusal(_("A text holds at most {count:,} characters.").format(count=LONGEST_TEXT))
    if question.is_numeric:
        key_of(question, whole)
        if not rule.tolerance >= 0:
            raise Refusal(_("Type a tolerance such as 1 % or 0.05."))
    elif question.kind == "degree":
        if not whole.kind.takes_terms:
            raise Refusal(_("This kind of model has no degree."))
        if rule.right_choice in (None, whole.document.spec.degree):
            raise Refusal(_("Say which degree is right. Students must start with another."))
    elif needs_text and not (question.text or question.is_action):
        raise Refusal(_("Write the question."))
    if question.kind != "choice":
        return
    if not 2 <= len(set(choices)) == len(choices) <= MOST_CHOICES:
        message = _("Write from 2 to {count} different choices, one on each line.")
        raise Refusal(message.format(count=MOST_CHOICES))
    if max(map(len, choices)) > LONGEST_LINE:
        raise Refusal(_("A text holds at most {count:,} characters.").format(count=LONGEST_LINE))
    if rule.right_choice not in range(len(choices)):
        raise Refusal(_("Say which choice is right."))


def with_title(document: Document, title: str) -> Document:
    return replace(document, source=replace(document.source or Source(""), name=title))


def checked_assignment(paper: Paper, rules: tuple[MarkingRule, ...], whole: Analysis) -> Assignment:
    """Build the assignment, or refuse one that students could not answer."""
    if not paper.title:
        raise Refusal(_("Give the assignment a title."))
    if not paper.questions:
        raise Refusal(_("Add a question."))
    if len(paper.instructions) > LONGEST_TEXT:
        raise Refusal(_("A text holds at most {count:,} characters.").format(count=LONGEST_TEXT))
    for number, (question, rule) in enumerate(zip(paper.questions, rules, strict=True), 1):
        try:
            check_question(question, rule, whole)
        except Refusal as refusal:
            message = _("Question {number}: {problem}")
            raise Refusal(message.format(number=number, problem=refusal)) from None
    if paper.varied and not can_vary(whole):
        raise Refusal(_("Only a y that is a measurement can be varied."))
    trials = sound_draws(paper, whole, "", _TRIAL_DRAWS)
    if len(list(islice(trials, _SOUND_DRAWS))) < _SOUND_DRAWS:
        message = _("Most samples of {count} rows cannot answer the questions. Take more rows.")
        raise Refusal(message.format(count=paper.sample_size or whole.fit.n))
    return Assignment(
        structs.replace(paper, data=digest(whole.document, paper.sample_size, paper.varied)),
        rules,
        with_title(whole.document, paper.title),
    )
