"""Words an open question, which only the user can settle, with the option for each answer."""

import re
from typing import Any

from model.meaning.questions import OpenQuestion, Setting, Unsettled
from model.refusal import Refusal
from model.support.i18n import _

_MOST_ANSWERS = 8
_MOST_VALUES = 60
_REPEATED = {"where", "role", "groups", "match", "sample-column", "sample-type"}
"""Options that take one value, and are repeated for more."""


def _quoted(value: str) -> str:
    return value if re.fullmatch(r"[\w.,=/-]+", value) else f'"{value}"'


def option_for(setting: Setting) -> str:
    option, values = f"--{setting.name}", list(map(_quoted, setting.values[:_MOST_VALUES]))
    if setting.name in _REPEATED:
        return " ".join(f"{option} {value}" for value in values)
    return " ".join((option, *values))


def question_text(question: OpenQuestion[Any]) -> str:
    answers = [f"  {a.label}: {option_for(a.setting)}" for a in question.answers if a.setting]
    if len(answers) > _MOST_ANSWERS:  # The last ones are the ways out that name no value.
        answers[_MOST_ANSWERS - 3 : -2] = ["  …"]
    if not answers:
        return question.message
    lead = _("Correct the cell, or answer with:") if question.cell else _("Answer with:")
    return "\n".join((f"{question.message} {lead}", *answers))


def refusal_text(refusal: Refusal) -> str:
    return question_text(refusal.question) if isinstance(refusal, Unsettled) else str(refusal)
