"""Least squares with a ridge or lasso penalty. Once the rows are factored, no cost depends on n."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import final

import numpy as np

from model.stats.basis import Basis, Monomial, Observations
from model.stats.estimate import LinearEstimate, Names, names_or_default
from model.stats.factor import merge, one_blas_thread, triangulate
from model.stats.least_squares import solve
from model.stats.passes import map_blocks
from model.stats.penalty import Path, Penalty, PenaltyKind, Quadratic, Scaling, with_ones
from model.stats.rank import require_rows
from model.stats.row_matrix import basis_for, block_factor
from model.support.arrays import Floats
from model.support.lazy import lazy


def penalised_matrix(basis: Basis, data: Observations) -> Floats:
    """The weighted, transposed design matrix and y, with a constant first even without
    intercept."""
    return with_ones(basis, basis.matrix(data), data.weights)


def mean_squares(basis: Basis, factor: Floats) -> Quadratic:
    """Half the weighted mean squared error, from the factor of a `penalised_matrix`."""
    own = factor[:, -1 - len(basis) :]
    return Quadratic(Scaling.of(basis, factor), own, float(factor[0, 0] ** 2))


@dataclass(frozen=True, eq=False)
class PenalisedProblem:
    basis: Basis
    n: int
    factor: Floats
    """The R factor of the `penalised_matrix`."""
    names: Names

    @classmethod
    @np.errstate(all="ignore")
    def of(
        cls, terms: tuple[Monomial, ...], data: Observations, names: Names | None = None
    ) -> PenalisedProblem:
        count = len(data.y)
        if not count:
            require_rows(count, len(terms))
        basis = basis_for(terms, data)
        with one_blas_thread():
            parts = map_blocks(lambda b: block_factor(penalised_matrix(basis, data.part(b))), count)
        return cls(basis, count, merge(parts), names_or_default(names, terms))

    @lazy
    def _loss(self) -> Quadratic:
        return mean_squares(self.basis, self.factor)

    @np.errstate(all="ignore")
    def fit(self, penalty: Penalty) -> PenalisedFit:
        loss = self._loss
        if not penalty.strength:  # With λ = 0, refuse whatever least squares refuses.
            solve(self.basis, triangulate(loss.factor.T.copy()), self.n, self.names)
        standard = loss.solve(penalty)
        beta, size = loss.scaling.to_basis @ standard, loss.effective_size(penalty, standard)
        y_scale = float(self.basis.scales[-1])
        return PenalisedFit(
            basis=self.basis,
            n=self.n,
            beta=beta,
            coefficients=loss.scaling.coefficients(standard),
            dof=self.n - size,
            problem=self,
            penalty=penalty,
            effective_size=size,
            standardised=loss.scaling.penalised(standard) * y_scale,
            residual_norm=math.hypot(*(loss.factor @ np.append(-beta, 1))),
        )

    def strengths(self, kind: PenaltyKind) -> Floats:
        """A falling grid of λ, whose ends suit a logarithmic slider."""
        return self._loss.strengths(kind)

    @np.errstate(all="ignore")
    def path(self, kind: PenaltyKind) -> Path:
        strengths = self.strengths(kind)
        return self._loss.scaling.path(strengths, self._loss.solve_each(kind, strengths))

    @np.errstate(all="ignore")
    def moved(self, before: Observations, after: Observations) -> PenalisedProblem:
        """The problem with one row changed. Downdating the factor can cost digits."""
        old, new = penalised_matrix(self.basis, before), penalised_matrix(self.basis, after)
        lever = np.linalg.lstsq(self.factor.T, old, rcond=1e-13)[0]
        rest = math.sqrt(max(1 - float((lever * lever).sum()), 0))
        others = self.factor.T - old @ lever.T / (1 + rest)
        return replace(self, factor=triangulate(np.hstack((others, new))))


@final
@dataclass(frozen=True, eq=False, kw_only=True)
class PenalisedFit(LinearEstimate):
    """A ridge or lasso fit.

    Its coefficients are biased on purpose, so they have no standard errors.
    """

    problem: PenalisedProblem
    penalty: Penalty
    effective_size: float
    """The effective degrees of freedom, counting the intercept."""
    standardised: Floats
    """The coefficients of the terms scaled to standard deviation 1, without the intercept."""
    residual_norm: float
    """√SSE in units of y's scale."""

    def moved(self, before: Observations, after: Observations) -> PenalisedFit:
        return self.problem.moved(before, after).fit(self.penalty)


def penalised(
    terms: tuple[Monomial, ...], data: Observations, names: Names | None = None, *, penalty: Penalty
) -> PenalisedFit:
    """Fits ridge or lasso.

    Row weights count relative to their mean, in the loss and in standardising.
    """
    return PenalisedProblem.of(terms, data, names).fit(penalty)
