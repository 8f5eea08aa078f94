"""Fits one model to many samples from a known function, for coverage, bias and variance."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.document.document import Document
from model.document.recipe import Recipe
from model.document.response import Response
from model.document.spec import ModelSpec
from model.kinds.fitted import Fitted
from model.kinds.linear.kind import Linear
from model.kinds.registry import kind_called
from model.refusal import Refusal
from model.support.arrays import Floats, Mask
from model.support.i18n import _
from model.support.lazy import lazy
from model.table import Cells
from model.teaching.made_data import X, Y, recipe_of, table_of
from model.teaching.nature import Nature

MOST_SAMPLES = 1_000
TEST_POINTS, DENSE_POINTS = 1_000, 2_000
_NODES = 120


@functools.cache
def _quadrature() -> tuple[Floats, Floats]:
    """Gauss–Legendre nodes and weights, which integrate even a high-degree fit exactly."""
    return np.polynomial.legendre.leggauss(_NODES)


class Trial(NamedTuple):
    """One simulated sample, and the model's fit to it."""

    x: Floats
    y: Floats
    curve: Floats
    """The fitted values at `Experiment.grid`, in the units of y."""
    coefficients: Floats
    low: Floats
    high: Floats
    """`low` and `high` are the coefficients' confidence limits, or NaN if the fit has none."""
    test_error: float
    """The MSE on fresh observations, which nothing else uses."""


class BestApproximation(NamedTuple):
    """The curve of the model's form that lies closest to the truth, by least squares."""

    labels: list[str]
    coefficients: Floats
    is_truth: bool
    """Whether the model can be the true function itself."""


class ErrorDecomposition(NamedTuple):
    """The bias–variance decomposition of the test MSE, averaged over the range of x."""

    bias_squared: float
    variance: float
    noise: float
    test_error: float

    @property
    def total(self) -> float:
        return self.bias_squared + self.variance + self.noise


def _predicted(fit: Fitted, x: Floats) -> Floats:
    return fit.scale.measured(fit.mean({X: x}, len(x)))


@dataclass(frozen=True)
class Experiment:
    """A recipe and a model to fit repeatedly. All models of one recipe see the same samples."""

    recipe: Recipe
    spec: ModelSpec
    level: float = 0.95
    names: tuple[str, str] = "x", "y"

    @classmethod
    def of(cls, document: Document) -> Experiment:
        recipe, spec = recipe_of(document), document.spec
        if recipe is None or recipe.has_classes:
            raise Refusal(
                _(
                    "To sample again we must know the true function, so this page needs data "
                    "that were made up from one. Your own work is kept."
                )
            )
        response = Response.of(spec.y).column if spec.y else None
        if not kind_called(spec.kind).family.has_noise:
            raise Refusal(
                _(
                    "This page samples measurements, not counts or classes. "
                    "Choose another kind of model, such as a line."
                )
            )
        if response != Y or set(spec.columns) != {X, Y}:
            raise Refusal(_("To sample again, the model must predict the number y from x alone."))
        names = document.table.column(X).name, document.table.column(Y).name
        return cls(recipe, spec, document.level, names)

    @lazy
    def nature(self) -> Nature:
        return Nature.of(self.recipe)

    def _along(self, shares: Floats) -> Floats:
        return self.recipe.low + (self.recipe.high - self.recipe.low) * shares

    @lazy
    def grid(self) -> Floats:
        return self._along((_quadrature()[0] + 1) / 2)

    @lazy
    def truth(self) -> Floats:
        """The true function's values at `grid`."""
        return self.nature.truth({X: self.grid})

    def _analysis(self, x: Floats, y: Floats) -> Analysis:
        table = table_of(self.names, [Cells(x), Cells(y)])
        return Analysis(Document(self.spec, self.level, table=table))

    @np.errstate(all="ignore")
    def target(self) -> BestApproximation | None:
        """The model's best approximation of the true function. None if it has no optimum."""
        x = self._along((np.arange(DENSE_POINTS) + 0.5) / DENSE_POINTS)
        analysis = self._analysis(x, self.nature.truth({X: x}))
        if analysis.kind.takes_terms or analysis.beside:  # A penalty is no part of the truth.
            spec = Linear().adapt_spec(self.spec, analysis.table)
            analysis = Analysis(replace(analysis.document, spec=spec))
        if analysis.problem or analysis.fit.objection:
            return None
        fit = analysis.finished().fit
        gap = np.abs(_predicted(fit, self.grid) - self.truth).max()
        rounding = 1e-9 * self.nature.size
        sizes = np.abs(fit.coefficients)
        exact = np.where(sizes < 1e-11 * sizes.max(), 0, fit.coefficients)
        is_truth = bool(gap <= rounding)
        return BestApproximation(fit.labels(), exact if is_truth else fit.coefficients, is_truth)

    @np.errstate(all="ignore")
    def trial(self, number: int) -> Trial | Refusal:
        """Draw sample `number` and fit it. Returns a refusal if the model cannot fit it."""
        recipe = self.recipe
        values, y = self.nature.observe(recipe.count, (recipe.seed, 1, number))
        analysis = self._analysis(values[X], y)
        if problem := analysis.problem or analysis.fit.objection:
            return Refusal(problem)
        fit, random = analysis.fit, np.random.default_rng((recipe.seed, 2, number))
        # One from each slice of the range, so that no test happens to miss the ends.
        fresh_x = self._along((np.arange(TEST_POINTS) + random.random(TEST_POINTS)) / TEST_POINTS)
        fresh_y = self.nature.truth({X: fresh_x}) + random.normal(0, recipe.noise, TEST_POINTS)
        error = float(np.mean((fresh_y - _predicted(fit, fresh_x)) ** 2))
        curve = _predicted(fit, self.grid)
        if not (error < 1e200 and (np.abs(curve) < 1e100).all()):
            return Refusal(_("The fitted curve has no value on part of the range of x."))
        tests, unknown = analysis.tests, np.full(len(fit.coefficients), np.nan)
        low, high = (tests.low, tests.high) if tests else (unknown, unknown)
        return Trial(values[X], y, curve, fit.coefficients, low, high, error)

    def run(self, count: int) -> Samples:
        return Samples(self, self.target(), tuple(map(self.trial, range(count))))


class Estimates(NamedTuple):
    """One coefficient's estimate and confidence interval in each sample."""

    label: str
    truth: float
    """The coefficient's value in the model's best approximation of the true function."""
    values: Floats
    low: Floats
    high: Floats

    @property
    def judged(self) -> Mask:
        """Which samples have an interval."""
        return np.isfinite(self.high - self.low)

    @property
    def missed(self) -> Mask:
        """Which samples have an interval that misses the true value."""
        return self.judged & ((self.truth < self.low) | (self.truth > self.high))

    @property
    def coverage(self) -> float:
        judged = int(self.judged.sum())
        return 1 - int(self.missed.sum()) / judged if judged else np.nan


@dataclass(frozen=True, eq=False)
class Samples:
    """The outcomes of an experiment so far: a fit or a refusal for each sample."""

    experiment: Experiment
    target: BestApproximation | None
    outcomes: Sequence[Trial | Refusal] = ()

    @lazy
    def trials(self) -> list[Trial]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, Trial)]

    @lazy
    def failures(self) -> list[Refusal]:
        return [outcome for outcome in self.outcomes if isinstance(outcome, Refusal)]

    @lazy
    def curves(self) -> Floats:
        return np.array([trial.curve for trial in self.trials]).reshape(-1, _NODES)

    @lazy
    def errors(self) -> ErrorDecomposition | None:
        """The bias–variance decomposition, or None with fewer than two fits."""
        if len(self.trials) < 2:
            return None
        experiment, weights = self.experiment, _quadrature()[1]
        gap = (self.curves.mean(0) - experiment.truth) ** 2 @ weights / 2
        spread = self.curves.var(0) @ weights / 2
        # The mean of a few wild fits strays by chance, and that is variance, not bias.
        chance = min(spread / (len(self.trials) - 1), gap)
        errors = (
            gap - chance,
            spread + chance,
            experiment.recipe.noise**2,
            np.mean([trial.test_error for trial in self.trials]),
        )
        rounding = (1e-9 * experiment.nature.size) ** 2
        return ErrorDecomposition(*(float(error) if error > rounding else 0.0 for error in errors))

    def estimates(self, place: int) -> Estimates | None:
        """The estimates of coefficient number `place`, or None if it has no true value."""
        target = self.target
        if target is None:
            return None
        found = [(t.coefficients[place], t.low[place], t.high[place]) for t in self.trials]
        values, low, high = np.array(found).reshape(-1, 3).T
        if target.is_truth and not self.experiment.recipe.noise:
            low = high = np.full(len(values), np.nan)  # Their widths would be only rounding.
        return Estimates(target.labels[place], float(target.coefficients[place]), values, low, high)
