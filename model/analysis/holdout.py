"""Error on the training rows, on the test rows, and by cross-validation."""

from __future__ import annotations

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.document.terms import MOST_DEGREE
from model.kinds.design import Design
from model.kinds.terms_fit import TermsFit
from model.refusal import Refusal
from model.stats.basis import Monomial, Observations
from model.stats.classification import counts_as_one
from model.stats.distributions import t_quantile
from model.stats.factor import BLOCK_ROWS, blocks
from model.stats.families import GAUSSIAN, Family
from model.stats.least_squares import least_squares
from model.support.arrays import Floats
from model.support.i18n import _

MOST_CURVE_ROWS = 2_000
"""The size of the sample of rows on which `degree_curve` is computed."""
_Trial = tuple[Observations, tuple[Observations, ...]]
"""The rows to fit, and the sets of rows to score. The first trial scores the training and the test
rows, and each later trial one fold."""


class Loss(StrEnum):
    SQUARED = "squared"
    ABSOLUTE = "absolute"
    ZERO_ONE = "zero_one"
    DEVIANCE = "deviance"


class MeanLoss(NamedTuple):
    """The mean loss over a number of `rows`, with its confidence limits `low` and `high`."""

    rows: int
    mean: float
    low: float
    high: float


class DegreeCurve(NamedTuple):
    """The mean loss at each polynomial degree from 1 upwards; NaN where it cannot be computed."""

    train: Floats
    test: Floats
    cross_validation: Floats
    rows: int
    """The number of training rows."""

    @property
    def best_degree(self) -> int | None:
        known = np.isfinite(self.cross_validation).any()
        return int(np.nanargmin(self.cross_validation)) + 1 if known else None


def usual_loss(analysis: Analysis, of_numbers: Loss = Loss.SQUARED) -> Loss:
    """The default loss: `of_numbers` for measurements, the error rate for two classes, and
    otherwise the family's deviance."""
    if analysis.kind.family.has_noise:
        return of_numbers
    is_classified = analysis.kind.takes_labels and analysis.document.spec.trials is None
    return Loss.ZERO_ONE if is_classified else Loss.DEVIANCE


@dataclass(frozen=True)
class Scorer:
    """Computes each row's loss from its y and its fitted value."""

    loss: Loss
    threshold: float = math.nan
    family: Family = GAUSSIAN
    of_probabilities: bool = False
    """Whether the fit is a classifier's, so that the loss is the share that it misclassifies."""

    @classmethod
    def of(cls, analysis: Analysis, loss: Loss) -> Scorer:
        if loss is not Loss.ZERO_ONE:
            return cls(loss, family=analysis.kind.family if loss is Loss.DEVIANCE else GAUSSIAN)
        if analysis.reader.classes:
            return cls(loss, analysis.document.threshold, of_probabilities=True)
        classes: set[float] = set()
        for rows in blocks(analysis.table.id_count):
            classes.update(np.unique(analysis.reader.training(rows).y)[:3].tolist())
            if len(classes) > 2:
                break
        if len(classes) != 2:
            raise Refusal(_("The 0–1 loss needs a y with exactly two values, such as 0 and 1."))
        return cls(loss, sum(classes) / 2)

    def __call__(self, y: Floats, fitted: Floats, weights: Floats | None) -> Floats:
        if self.of_probabilities:
            return np.where(counts_as_one(fitted, self.threshold), 1 - y, y)
        if self.loss is Loss.ZERO_ONE:
            return np.where((y >= self.threshold) == (fitted >= self.threshold), 0.0, 1.0)
        if self.loss is Loss.ABSOLUTE:
            return np.abs(y - fitted)
        deviances = self.family.deviance(y, fitted)
        deviances *= 1 if weights is None else weights
        return deviances


def estimate(losses: Floats, loss: Loss, level: float) -> MeanLoss:
    """The mean loss, with Wilson's interval for a rate and Student's otherwise."""
    n = len(losses)
    mean = float(losses.mean()) if n else math.nan
    if n and loss is Loss.ZERO_ONE:
        z = t_quantile(level, 10**15)
        middle = (n * mean + z * z / 2) / (n + z * z)
        margin = z * math.sqrt(n * mean * (1 - mean) + z * z / 4) / (n + z * z)
        return MeanLoss(n, mean, 0.0 if not mean else middle - margin, min(middle + margin, 1))
    if n < 2:
        return MeanLoss(n, mean, math.nan, math.nan)
    margin = t_quantile(level, n - 1) * float(losses.std(ddof=1)) / math.sqrt(n)
    return MeanLoss(n, mean, max(mean - margin, 0), mean + margin)


@np.errstate(all="ignore")
def errors(analysis: Analysis, loss: Loss) -> tuple[MeanLoss, MeanLoss]:
    """The mean loss on the training rows and on the test rows, skipping groups unseen in
    training."""
    inexact, score, train, test = not analysis.fit.is_exact, Scorer.of(analysis, loss), [], []
    for rows in blocks(analysis.table.id_count, 8 * BLOCK_ROWS):
        selected, fitted = analysis.results(rows)[:2]
        losses = score(selected.y, fitted, selected.weights)
        train.append(losses[selected.training] * inexact)
        test.append(losses[selected.test & np.isfinite(fitted)])
    level = analysis.document.level
    return estimate(np.concatenate(train), loss, level), estimate(np.concatenate(test), loss, level)


@np.errstate(all="ignore")
def degree_curve(analysis: Analysis, loss: Loss, folds: int) -> DegreeCurve:
    """The training, test and cross-validation loss by polynomial degree, with any penalty's λ
    fixed. The folds hold only training rows."""
    fit = analysis.fit
    if not (analysis.kind.takes_terms and isinstance(fit, TermsFit)):
        raise Refusal(_("“{kind}” has no degree to vary.").format(kind=_(analysis.kind.title)))
    score, design, split = Scorer.of(analysis, loss), fit.design, analysis.document.split
    rows = analysis.reader.sample(MOST_CURVE_ROWS)
    train, test = (design.observations(rows.where(kept)) for kept in (rows.training, rows.test))
    count = len(train.y)
    fold_of = np.random.default_rng(split.seed if split else 0).permutation(count) % folds
    splits = [
        (train.part(np.flatnonzero(fold_of != fold)), train.part(np.flatnonzero(fold_of == fold)))
        for fold in range(min(folds, count))
    ]
    is_polynomial = analysis.is_linear and len(design.spec.xs) == 1 and not design.levels
    by_degree = _polynomial_losses if is_polynomial else _refitted_losses
    trials: list[_Trial] = [(train, (train, test)), *((seen, (out,)) for seen, out in splits)]
    totals = by_degree(fit, score, trials)
    return DegreeCurve(
        totals[0] / count, totals[1] / len(test.y), totals[2:].sum(0) / count, len(rows.y)
    )


def _terms_at(fit: TermsFit[Any], degree: int) -> tuple[Monomial, ...]:
    spec = replace(fit.design.spec, degree=degree)
    return Design(fit.reader.table, spec, fit.design.levels).terms


def _refitted_losses(fit: TermsFit[Any], score: Scorer, trials: list[_Trial]) -> Floats:
    """The total loss of each scored part, a row for each, by degree; NaN where there is no fit."""
    totals = np.full((len(trials) + 1, MOST_DEGREE), np.nan)
    for degree, column in enumerate(totals.T, 1):
        losses = []
        with suppress(Refusal):
            terms = _terms_at(fit, degree)
            for seen, scored in trials:
                solution = fit.refitted(terms, seen)
                for part in scored:
                    fitted = fit.family.mean(solution.predict(part.variables))
                    losses.append(score(part.y, fitted, part.weights).sum())
        if not losses:
            break
        column[: len(losses)] = losses
    return totals


def _polynomial_losses(fit: TermsFit[Any], score: Scorer, trials: list[_Trial]) -> Floats:
    """The total losses by degree for least squares on one x, where one fit gives all lower
    degrees."""
    terms, constant = _terms_at(fit, MOST_DEGREE), int(fit.design.spec.intercept)
    if len(terms) < constant + MOST_DEGREE:  # This x takes no degree.
        return _refitted_losses(fit, score, trials)
    totals = np.full((len(trials) + 1, MOST_DEGREE), np.nan)
    unfilled = iter(totals)
    for seen, scored in trials:
        parts = list(zip(scored, unfilled, strict=False))
        for degree in range(MOST_DEGREE, 0, -1):
            with suppress(Refusal):
                solution = least_squares(terms[: constant + degree], seen, refined=False)
                for part, total in parts:
                    fitted = solution.predict_by_leading_terms(part.variables)[constant:]
                    total[:degree] = score(part.y, fitted, part.weights).sum(1)
                break
    return totals
