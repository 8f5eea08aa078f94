"""Chooses the penalty λ by k-fold cross-validation, standardising on each fold's training rows."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.refusal import Refusal
from model.stats.basis import Monomial, Observations
from model.stats.factor import BLOCK_ROWS, merge, one_blas_thread
from model.stats.families import Family
from model.stats.glm import GlmProblem
from model.stats.passes import map_blocks
from model.stats.penalised import mean_squares, penalised_matrix
from model.stats.penalty import Penalty, PenaltyKind
from model.stats.row_matrix import basis_for, block_factor
from model.support.arrays import Floats
from model.support.i18n import _

FOLDS = 10
_ROWS_FOR_ONE_STEP = 5000
"""With this many rows per coefficient, a fold's fit is a Newton step or two from that of all the
rows."""


class PenaltyChoice(NamedTuple):
    strengths: Floats
    """The values of λ that were tried, largest first."""
    errors: Floats
    """The cross-validation error at each λ: mean squared error, or half the mean deviance."""
    standard_errors: Floats
    """The standard error of each of `errors`, from its spread over the folds."""
    best: float
    """The λ of least error; of equals, the strongest."""


def deal_folds(count: int, seed: int, classes: Floats | None = None) -> NDArray[np.uint8]:
    """Each row's fold. Folds are of equal size, and stratified by class."""
    order = np.random.default_rng(seed).permutation(count)
    if classes is None:
        return (order % FOLDS).astype(np.uint8)
    folds = np.empty(count, np.uint8)
    folds[order[np.argsort(classes[order] > 0, kind="stable")]] = np.arange(count) % FOLDS
    return folds


def _without(factors: Sequence[Floats], fold: int) -> Floats:
    return merge([*factors[:fold], *factors[fold + 1 :]])


def _choice(strengths: Floats, losses: Floats, sizes: Floats, unit: float) -> PenaltyChoice:
    """Chooses λ from `losses`, which has a row of summed losses for each fold."""
    errors = losses.sum(0) / sizes.sum()
    variance = sizes @ (losses / sizes[:, None] - errors) ** 2 / sizes.sum() / (len(sizes) - 1)
    best = float(strengths[errors.argmin()])
    return PenaltyChoice(strengths, errors * unit, np.sqrt(variance) * unit, best)


@np.errstate(all="ignore")
def cross_validate(
    terms: tuple[Monomial, ...], data: Observations, kind: PenaltyKind, seed: int = 0
) -> PenaltyChoice:
    count = len(data.y)
    if count < 3:
        raise Refusal(_("Choosing λ by cross-validation needs at least three rows."))
    basis, folds = basis_for(terms, data), deal_folds(count, seed)

    def by_fold(block: slice) -> list[Floats]:
        matrix = penalised_matrix(basis, data.part(block))
        owns = (folds[block] == fold for fold in range(min(FOLDS, count)))
        return [block_factor(matrix.compress(own, axis=1)) for own in owns]

    with one_blas_thread():
        parts = map_blocks(by_fold, count, FOLDS * BLOCK_ROWS // 2)
        factors = [merge(own) for own in zip(*parts, strict=True)]
        strengths = mean_squares(basis, merge(factors)).strengths(kind)
        losses = []
        for fold, held_out in enumerate(factors):
            training = mean_squares(basis, _without(factors, fold))
            betas = training.scaling.to_basis @ training.solve_each(kind, strengths).T
            misses = held_out[:, -1:] - held_out[:, -1 - len(basis) : -1] @ betas
            losses.append((misses * misses).sum(0))
    sizes = np.array([factor[0, 0] ** 2 for factor in factors])
    return _choice(strengths, np.array(losses), sizes, basis.scales[-1] ** 2)


def _folds_of(
    whole: GlmProblem, folds: NDArray[np.uint8]
) -> Iterator[tuple[GlmProblem, GlmProblem]]:
    """Each fold's held-out rows and training rows.

    Storing the rows twice over makes both array views.
    """
    twice = whole.part(np.tile(folds.argsort(kind="stable"), 2))
    for start, end in pairwise((0, *np.bincount(folds).cumsum())):
        yield twice.part(slice(start, end)), twice.part(slice(end, start + whole.n))


def _betas_from_whole(
    whole: GlmProblem,
    held_out: Sequence[GlmProblem],
    trainings: Sequence[GlmProblem],
    kind: PenaltyKind,
    strengths: Floats,
) -> list[Floats]:
    """Each fold's beta at each λ, warm-started from the fit to all rows so that one pass serves
    every fold."""
    betas = np.empty((len(trainings), len(strengths), len(whole.basis)))
    for place, near in enumerate(whole.solve_each(kind, strengths)):
        beta, penalty = whole.scaling.to_basis @ near, Penalty(kind, strengths[place])
        factors, deviances = zip(*(own.linearised(beta) for own in held_out), strict=True)
        for fold, training in enumerate(trainings):
            others = _without(factors, fold), sum(deviances) - deviances[fold]
            betas[fold, place] = training.solve_from(near, beta, others, penalty)
    return list(betas)


@np.errstate(all="ignore")
def cross_validate_glm(
    family: Family,
    terms: tuple[Monomial, ...],
    data: Observations,
    kind: PenaltyKind,
    seed: int = 0,
) -> PenaltyChoice:
    whole, count = GlmProblem.of(family, terms, data), len(data.y)
    if min(np.count_nonzero(data.y > family.low), np.count_nonzero(data.y < family.high)) < 2:
        raise Refusal(_("Choosing λ by cross-validation needs at least two rows of each class."))
    folds = deal_folds(count, seed, data.y)
    held_out, trainings = zip(*_folds_of(whole, folds), strict=True)
    with one_blas_thread():
        strengths = whole.strengths(kind)
        if count > _ROWS_FOR_ONE_STEP * len(terms):
            betas = _betas_from_whole(whole, held_out, trainings, kind, strengths)
        else:
            betas = [t.solve_each(kind, strengths) @ t.scaling.to_basis.T for t in trainings]
        pairs = zip(held_out, betas, strict=True)
        losses = np.array([list(map(own.deviance, path)) for own, path in pairs]) / 2
    return _choice(strengths, losses, np.bincount(folds, data.weights).astype(float), 1.0)
