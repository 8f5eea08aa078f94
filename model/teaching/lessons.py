"""Guided lessons: TOML files whose steps are checked against the live model."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

import resources
from model.analysis.analysis import Analysis
from model.analysis.holdout import Loss, degree_curve, errors
from model.document.document import Document
from model.files.examples import Example, Text, example, example_files, localised, read_toml
from model.parsing import parse_cell
from model.refusal import Refusal
from model.support.i18n import _
from model.teaching.descent import Descent, Method, Status
from model.teaching.game import ROUNDS, Game
from model.teaching.surface import LossSurface
from model.teaching.your_line import judge


class Situation(NamedTuple):
    """What the student has on screen."""

    analysis: Analysis
    descent: Descent | None = None
    """Its last weights are the student's own line."""
    method: Method = Method()
    folds: int = 5
    game: Game | None = None


def _your_loss(now: Situation) -> float:
    if now.descent is None or len(now.descent.weights) != len(now.analysis.least_squares.beta):
        return math.nan
    return LossSurface(now.analysis.least_squares).loss(now.descent.weights).item()


def _descent_is(status: Status, now: Situation) -> float:
    if now.descent is None or math.isnan(_your_loss(now)):
        return 0
    return now.descent.status(LossSurface(now.analysis.least_squares)) is status


def _found_x(now: Situation) -> float:
    answers = map(now.analysis.profile.answer, now.analysis.document.questions[:1])
    return next((found.x for answer in answers for found in answer.solutions), math.nan)


def _slope(now: Situation) -> float:
    return float(now.analysis.fit.coefficients[int(now.analysis.least_squares.intercept)])


def _slope_gap(now: Situation) -> float:
    absolute = judge(now.analysis, now.analysis.fit.coefficients, False, False).absolute_line
    return float(abs(_slope(now) / absolute[1] - 1))


QUANTITIES: dict[str, Callable[[Situation], float]] = {
    "rows": lambda now: len(now.analysis.table),
    "rows_fitted": lambda now: now.analysis.fit.n,
    "test_rows": lambda now: now.analysis.fit.extent.test_rows,
    "changed_values": lambda now: now.analysis.table.changes().value_count,
    "predictors": lambda now: len(now.analysis.document.spec.predictors),
    "degree": lambda now: now.analysis.document.spec.degree,
    "intercept": lambda now: (
        now.analysis.fit.coefficients[0] * now.analysis.least_squares.intercept
    ),
    "slope": _slope,
    "last_weight": lambda now: now.analysis.fit.coefficients[-1],
    "mse": lambda now: now.analysis.least_squares.mse,
    "loss": lambda now: now.analysis.least_squares.loss,
    "r2": lambda now: now.analysis.least_squares.r2,
    "found_x": _found_x,
    "your_loss": _your_loss,
    "slope_gap": _slope_gap,
    "arrived": functools.partial(_descent_is, Status.ARRIVED),
    "diverged": functools.partial(_descent_is, Status.DIVERGED),
    "stable_rate": lambda now: LossSurface(now.analysis.least_squares).largest_stable_rate(
        now.method.scaled
    ),
    "test_mse": lambda now: errors(now.analysis, Loss.SQUARED)[1].mean,
    "best_degree": lambda now: degree_curve(now.analysis, Loss.SQUARED, now.folds).best_degree or 0,
    "game_won": lambda now: now.game is not None and now.game.score(now.analysis).is_excellent,
}


class Step(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Asks for a number (`answer`), for an action (`goal`), or just to read on."""

    text: Text
    hint: Text = ""
    tab: str | None = None
    answer: str | None = None
    tolerance: float = 0.01
    goal: str | None = None
    at_least: float = -math.inf
    at_most: float = math.inf

    def __post_init__(self) -> None:
        for name in self.answer, self.goal:
            if name is not None and name not in QUANTITIES:
                message = _("“{name}” is not one of {choices}")
                raise ValueError(message.format(name=name, choices=", ".join(QUANTITIES)))

    @np.errstate(all="ignore")
    def objection(self, now: Situation, typed: str = "") -> str | None:
        """Why the step is not done yet; None if it is."""
        hint = localised(self.hint)
        try:
            if self.goal and not self.at_least <= QUANTITIES[self.goal](now) <= self.at_most:
                return f"{_('Not yet.')} {hint}"
            if self.answer:
                number, right = parse_cell(typed, decimal=","), QUANTITIES[self.answer](now)
                if not isinstance(number, float):
                    return _("Type a number.")
                if not math.isclose(number, right, rel_tol=self.tolerance, abs_tol=1e-9):
                    return f"{_('Not quite.')} {hint}"
        except Refusal as refusal:
            return str(refusal)
        return None


class Lesson(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Works on a named example, on its own `data`, or on a round of Nature's game."""

    title: Text
    steps: list[Step]
    example: str = "drug"
    data: Example | None = None
    game_round: int | None = None

    def __post_init__(self) -> None:
        rounds = range(1, len(ROUNDS) + 1)
        for name, choices in (self.example, example_files()), (self.game_round or 1, rounds):
            if name not in choices:
                message = _("“{name}” is not one of {choices}")
                raise ValueError(message.format(name=name, choices=", ".join(map(str, choices))))
        if not self.steps:
            raise ValueError(_("A lesson needs at least one step."))
        if self.data is not None:
            self.data.document()  # A fault in it is refused now, with the file's name.

    def start(self, seed: int) -> tuple[Document, Game | None]:
        if self.game_round:
            game = Game.of_round(ROUNDS[self.game_round - 1], seed)
            return game.start(), game
        return (self.data or example(self.example)).document(), None


def read_lesson(path: Path) -> Lesson:
    return read_toml(path, Lesson)


@functools.cache
def lessons() -> tuple[Lesson, ...]:
    return tuple(map(read_lesson, sorted((resources.ROOT / "lessons").glob("*.toml"))))
