"""The parts of a student's window that would give away an assignment's answers."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from model.teaching.homework.assignment import HomeworkQuestion, Paper

WITHHELD = "withheld"
"""Among the hidden parts whenever any is. It stands for all that could show a figure elsewhere:
exports, copied results, other pages, and the table's fitted columns."""
_ALWAYS = {WITHHELD, "tabs", "questions", "held"}
_RESULTS = {"equation", "coefficients", "figures"}


def _hidden_by(question: HomeworkQuestion) -> set[str]:
    if question.hides == "nothing":
        return set()
    if question.hides == "results":
        return _ALWAYS | _RESULTS
    if question.kind != "figure":
        return _ALWAYS
    if question.figure.startswith("w"):
        return _ALWAYS | {"equation", "coefficients"}
    # Details, which the coefficients lead to, repeats the figures; derived ones stand beside W.
    return (
        _ALWAYS | {"coefficients"} | ({"figures"} if question.figure.startswith("fit.") else set())
    )


def hidden_parts(paper: Paper) -> frozenset[str]:
    hidden = frozenset(part for question in paper.questions for part in _hidden_by(question))
    return hidden | {"panel"} if hidden >= _RESULTS else hidden
