"""The named figures that a lesson step can ask for, or set a goal for."""

import functools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.holdout import Loss, degree_curve, errors
from model.analysis.penalty_paths import fitted_strength
from model.kinds.linear.kind import Linear
from model.refusal import Refusal
from model.support.i18n import _
from model.teaching.descent import Descent, Status
from model.teaching.descent_method import Method
from model.teaching.game import Game
from model.teaching.homework.questions import FIT_SHARES, askable_figures
from model.teaching.sampling import Experiment
from model.teaching.surface import LossSurface
from model.teaching.your_line import judge

SAMPLES = 100
"""The number of simulated samples from which bias and variance are estimated."""


class Situation(NamedTuple):
    """The fit and the teaching pages' state, as a step sets them up or a student leaves them."""

    analysis: Analysis
    descent: Descent | None = None
    """The gradient descent so far. Its last coefficients are also the student's own line."""
    method: Method = Method()
    folds: int = 5
    game: Game | None = None


def _your_loss(now: Situation) -> float:
    if now.descent is None or len(now.descent.coefficients) != len(now.analysis.least_squares.beta):
        return math.nan
    return LossSurface(now.analysis.least_squares).loss(now.descent.coefficients).item()


def _descent_is(status: Status, now: Situation) -> float:
    if now.descent is None or math.isnan(_your_loss(now)):
        return 0
    return now.descent.status(LossSurface(now.analysis.least_squares)) is status


def _steps_to_arrive(now: Situation) -> float:
    return now.descent.steps if now.descent and _descent_is(Status.ARRIVED, now) else math.nan


def _found_x(now: Situation) -> float:
    answers = map(now.analysis.profile.answer, now.analysis.document.questions[:1])
    return next((found.x for answer in answers for found in answer.solutions), math.nan)


def _slopes(now: Situation) -> list[float]:
    """The fit's coefficients, without the intercept."""
    first = 1 if now.analysis.document.spec.intercept else 0
    return list(now.analysis.fit.coefficients[first:])


def _intercept(now: Situation) -> float:
    return float(now.analysis.fit.coefficients[0]) if now.analysis.document.spec.intercept else 0


def _slope_gap(now: Situation) -> float:
    document = now.analysis.document
    line = Analysis(replace(document, spec=Linear().adapt_spec(document.spec, document.table)))
    absolute = judge(line, line.fit.coefficients, False, False).absolute_line
    return float(abs(line.fit.coefficients[1] / absolute[1] - 1))


def _expected_mse(now: Situation) -> float:
    found = Experiment.of(now.analysis.document).run(SAMPLES).errors
    return found.test_error if found else math.nan


def _rows(now: Situation) -> float:
    """The number of rows. In a game, those that the player added or moved do not count."""
    return now.game.tally(now.analysis.document).observed if now.game else len(now.analysis.table)


QUANTITIES: dict[str, Callable[[Situation], float]] = {
    "rows": _rows,
    "rows_fitted": lambda now: now.analysis.fit.n,
    "test_rows": lambda now: now.analysis.fit.extent.test_rows,
    "changed_values": lambda now: now.analysis.table.changes().value_count,
    "predictors": lambda now: len(now.analysis.document.spec.predictors),
    "degree": lambda now: now.analysis.document.spec.degree,
    "intercept": _intercept,
    "slope": lambda now: next(iter(_slopes(now)), math.nan),
    "last_weight": lambda now: now.analysis.fit.coefficients[-1],
    "weights_kept": lambda now: int(np.count_nonzero(_slopes(now))),
    "lambda": lambda now: fitted_strength(now.analysis) or 0,
    "mse": lambda now: now.analysis.least_squares.mse,
    "loss": lambda now: now.analysis.least_squares.loss,
    "r2": lambda now: now.analysis.least_squares.r2,
    "found_x": _found_x,
    "your_loss": _your_loss,
    "slope_gap": _slope_gap,
    "arrived": functools.partial(_descent_is, Status.ARRIVED),
    "diverged": functools.partial(_descent_is, Status.DIVERGED),
    "steps_to_arrive": _steps_to_arrive,
    "stable_rate": lambda now: LossSurface(now.analysis.least_squares).largest_stable_rate(
        now.method.scaled
    ),
    "test_mse": lambda now: errors(now.analysis, Loss.SQUARED)[1].mean,
    "expected_mse": _expected_mse,
    "error_rate": lambda now: errors(now.analysis, Loss.ZERO_ONE)[0].mean,
    "test_error_rate": lambda now: errors(now.analysis, Loss.ZERO_ONE)[1].mean,
    "best_degree": lambda now: degree_curve(now.analysis, Loss.SQUARED, now.folds).best_degree or 0,
    "game_won": lambda now: now.game is not None and now.game.score(now.analysis).is_excellent,
}
SHARES = "r2", "error_rate", "test_error_rate", *(f"fit.{name}" for name in FIT_SHARES)
"""The quantities that a student may type in per cent, with or without the % sign."""


def quantity(name: str, now: Situation) -> float:
    """One of the `QUANTITIES`, or any figure of the fit that homework can ask for."""
    if name in QUANTITIES:
        return QUANTITIES[name](now)
    if figure := askable_figures(now.analysis).get(name):
        return figure.key.values[0]
    raise Refusal(_("Choose a figure that this fit has."))
