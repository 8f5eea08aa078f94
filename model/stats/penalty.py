"""Ridge and lasso on a quadratic loss that is given by its R factor, the QR triangle.

Beta is the coefficients in the centred, scaled basis. `standard` coefficients are those of the
terms scaled to standard deviation 1, in units of y's scale, after the basis's intercept if any.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from model.refusal import Refusal
from model.stats.basis import Basis
from model.stats.estimate import coefficients_of, require_finite
from model.stats.factor import row_norms
from model.stats.lasso import lasso, lasso_from
from model.stats.rank import EPSILON
from model.support.arrays import Floats
from model.support.i18n import _
from model.support.lazy import lazy
from model.support.progress import checkpoint

PenaltyKind = Literal["ridge", "lasso"]
GRID_POINTS = 60
"""The number of values of λ along a regularisation path."""


@dataclass(frozen=True)
class Penalty:
    kind: PenaltyKind
    strength: float
    """The penalty's multiplier, λ."""

    def __post_init__(self) -> None:
        if not 0 <= self.strength < math.inf:
            raise Refusal(_("λ must be a number, 0 or more."))

    def cost(self, coefficients: Floats) -> float:
        if self.kind == "ridge":
            return self.strength * float(coefficients @ coefficients / 2)
        return self.strength * float(np.abs(coefficients).sum())


class Path(NamedTuple):
    """A regularisation path, with one row for each λ, largest first."""

    strengths: Floats
    coefficients: Floats
    """The terms' coefficients, in the units of the data."""
    standardised: Floats
    """The coefficients of the terms scaled to standard deviation 1, without the intercept."""


def with_ones(basis: Basis, matrix: Floats, row_weights: Floats | None = None) -> Floats:
    """The matrix with a constant function first, which standardising needs even with no
    intercept."""
    if basis.layout.intercept:
        return matrix
    ones = np.ones(matrix.shape[1]) if row_weights is None else np.sqrt(row_weights)
    return np.vstack((ones, matrix))


@dataclass(frozen=True, eq=False)
class Scaling:
    """The standardisation of the terms, which converts `standard` coefficients to other scales."""

    basis: Basis
    multipliers: Floats
    """1/deviation for each term but the intercept; 0 for one that never varies."""
    to_basis: Floats
    """The matrix that converts standardised coefficients to beta."""

    @classmethod
    def of(cls, basis: Basis, factor: Floats) -> Scaling:
        """The scaling of the terms, from the R factor of a matrix `with_ones`."""
        first = int(basis.layout.intercept)
        terms = replace(basis, centres=-basis.centres).expansion[:, first:]
        functions = require_finite(factor)[:, -1 - len(basis) : -1] / abs(factor[0, 0])
        raw = functions @ terms
        deviations = row_norms(raw[1:].T)
        rounding = 200 * EPSILON * row_norms((np.abs(functions) @ np.abs(terms)).T)
        if not first:  # With no intercept, a constant term is of use, and is scaled by its size.
            deviations = np.where(deviations > rounding, deviations, np.abs(raw[0]))
        inverses = 1 / np.where(deviations > rounding, deviations, np.inf)
        to_basis = np.eye(len(basis))
        to_basis[first:, first:] = terms[first:] * inverses
        return cls(basis, inverses, to_basis)

    def penalised(self, standard: Floats) -> Floats:
        """A view of the entries that the penalty applies to: all but the intercept."""
        return standard[..., int(self.basis.layout.intercept) :]

    def coefficients(self, standard: Floats) -> Floats:
        """The terms' coefficients in the units of the data, with the lasso's zeros kept exact."""
        coefficients = coefficients_of(self.basis, self.to_basis @ standard)
        slopes = self.penalised(standard) * self.multipliers * self.penalised(self.basis.units)
        self.penalised(coefficients)[:] = slopes + 0.0
        return coefficients

    def path(self, strengths: Floats, standards: Floats) -> Path:
        coefficients = np.array([self.coefficients(standard) for standard in standards])
        return Path(strengths, coefficients, self.penalised(standards) * self.basis.scales[-1])


@dataclass(frozen=True, eq=False)
class Quadratic:
    """The loss |factor·(−beta, 1)|² / (2·total), where `total` is the sum of the rows' weights.
    With an intercept, the factor is triangular."""

    scaling: Scaling
    factor: Floats
    total: float

    @lazy
    def _design(self) -> Floats:
        return self.factor[:, :-1] @ self.scaling.to_basis / math.sqrt(self.total)

    @lazy
    def _centred(self) -> tuple[Floats, Floats]:
        """The terms and y with the intercept solved out."""
        first = int(self.scaling.basis.layout.intercept)
        return self._design[first:, first:], self.factor[first:, -1] / math.sqrt(self.total)

    @lazy
    def _spectrum(self) -> tuple[Floats, Floats, Floats]:
        """The SVD of the terms: singular values above rounding, y's component on each, and the
        right vectors."""
        terms, y = self._centred
        left, values, right = np.linalg.svd(terms, full_matrices=False)
        real = values > 16 * len(values) * EPSILON * values[0]
        return values[real], y @ left[:, real], right[real]

    @lazy
    def _products(self) -> tuple[Floats, Floats]:
        terms, y = self._centred
        return terms.T @ terms, y @ terms

    def solve(self, penalty: Penalty, near: Floats | None = None) -> Floats:
        """The standardised coefficients that minimise loss plus penalty.

        A lasso is far quicker from a warm start, `near`, but then accurate to only nine digits.
        """
        if penalty.kind == "ridge" or not penalty.strength:
            values, along, directions = self._spectrum
            coefficients = (along * values / (values * values + penalty.strength)) @ directions
        else:
            strength, found = penalty.strength / self.scaling.basis.scales[-1], None
            if near is not None:
                found = lasso_from(np.sign(self.scaling.penalised(near)), *self._products, strength)
            coefficients = lasso(*self._centred, strength) if found is None else found
        if not self.scaling.basis.layout.intercept:
            return coefficients
        top = self._design[0]
        level = (self.factor[0, -1] / math.sqrt(self.total) - top[1:] @ coefficients) / top[0]
        return np.concatenate(([level], coefficients))

    def solve_each(self, kind: PenaltyKind, strengths: Floats) -> Floats:
        solutions: list[Floats] = []
        for index, strength in enumerate(strengths):
            checkpoint(index / len(strengths))
            solutions.append(self.solve(Penalty(kind, strength), solutions[-1] if index else None))
        return np.array(solutions)

    def strengths(self, kind: PenaltyKind) -> Floats:
        """A geometric grid of λ, from where the fit is flat to where the penalty hardly acts."""
        terms, y = self._centred
        values = self._spectrum[0] if len(self._spectrum[0]) else np.ones(1)
        reach = float(np.clip((values[-1] / values[0]) ** 2 / 10, 1e-8, 1e-4))
        if kind == "ridge":
            return np.geomspace(100, reach / 10, GRID_POINTS) * float(values[0] ** 2)
        level = float(np.abs(y @ terms).max() * self.scaling.basis.scales[-1]) or 1.0
        return np.geomspace(1, reach, GRID_POINTS) * level

    def effective_size(self, penalty: Penalty, standard: Floats) -> float:
        """The effective degrees of freedom, counting the intercept."""
        if penalty.kind == "ridge":
            squares = self._spectrum[0] ** 2
            size = float((squares / (squares + penalty.strength)).sum())
        else:
            size = float(np.count_nonzero(self.scaling.penalised(standard)))
        return size + self.scaling.basis.layout.intercept

    def inverse_hessian_root(self, penalty: Penalty, standard: Floats) -> Floats:
        """A square root of the inverse Hessian by beta, with the lasso's zeros held fixed."""
        ridge, free = np.zeros(len(standard)), np.ones(len(standard), bool)
        if penalty.kind == "ridge":
            self.scaling.penalised(ridge)[:] = math.sqrt(penalty.strength)
        else:
            free[self.scaling.basis.layout.intercept :] = self.scaling.penalised(standard) != 0
        factor = np.vstack((self._design, np.diag(ridge)))[:, free]
        return self.scaling.to_basis[:, free] @ np.linalg.pinv(factor) / math.sqrt(self.total)
