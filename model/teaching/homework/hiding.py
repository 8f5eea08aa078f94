"""The parts of a student's window that would give away an assignment's answers.

Parts have the names that lessons use, which `lessons.staging.PARTS` lists.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from model.teaching.homework.assignment import HomeworkQuestion, Paper

WITHHELD = "withheld"
"""An extra name in every set of parts that homework hides. It switches off the other ways to see
a result: exports, copied results, other pages, and the table's fitted columns."""
_ALWAYS = {WITHHELD, "tabs", "questions", "held"}
"""Hidden by every question that hides anything. "questions" is the boxes that find x and y, and
"held" the values at which the other predictors are held."""
_RESULTS = {"equation", "coefficients", "figures"}


def hidden_by(question: HomeworkQuestion) -> set[str]:
    """The parts that one homework question hides."""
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
    """The parts that any of the paper's questions hides, and the side panel if it is left empty."""
    hidden = frozenset(part for question in paper.questions for part in hidden_by(question))
    return hidden | {"panel"} if hidden >= _RESULTS else hidden
