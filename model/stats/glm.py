"""Generalised linear models by iteratively reweighted least squares, with or without a penalty.

η is the linear predictor, Z the design matrix in the scaled basis, and beta the coefficients of Z.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from scipy.linalg import lapack

from model.refusal import Refusal
from model.stats.basis import Basis, Monomial, ObservationSource
from model.stats.estimate import MEstimate, Names, coefficients_of, names_or_default
from model.stats.factor import BLOCK_ROWS, merge, one_blas_thread
from model.stats.families import BERNOULLI, Family
from model.stats.passes import map_blocks
from model.stats.penalty import Path, Penalty, PenaltyKind, Quadratic, Scaling, with_ones
from model.stats.rank import Undetermined, require_rows
from model.stats.row_matrix import basis_for, block_factor, factor_of, matrix_of, solution_of
from model.stats.separation import classes_overlap, widest_boundary
from model.support.arrays import Floats, Ints
from model.support.i18n import _
from model.support.lazy import lazy

Separation = Literal["complete", "quasi"]

_BLOCK_ROWS = 4 * BLOCK_ROWS
_MOST_STEPS = 1000
_SAMPLE_STEP = 17
_SETTLED = 1e-20
"""The convergence tolerance: the share of the deviance that a further Newton step may gain."""
_SETTLED_ON_PATH = 1e-5
_BOUNDARY_LOG_ODDS = 5.0
"""Under separation, the log odds given to the rows nearest to the boundary that is drawn."""
_FAINT_RIDGE = 1e-4


class NoOptimum(Undetermined):
    """The likelihood rises for ever as some means run to a limit of the family."""


@dataclass(frozen=True, eq=False, kw_only=True)
class GlmEstimate(MEstimate):
    """A generalised linear fit, whose `mean_at`, `error_at` and `predict` give η."""

    family: Family
    deviance: float
    null_deviance: float
    """The deviance of the intercept alone. Without an intercept, the deviance at η = 0."""
    effective_size: float
    """The effective degrees of freedom, counting the intercept."""
    dispersion: float = math.nan
    """Pearson's χ² over its degrees of freedom; NaN under a penalty."""
    penalty: Penalty | None = None
    separation: Separation | None = None
    """The kind of separation, if any. No finite fit exists then, and beta only gives a boundary."""

    @property
    def variance_factor(self) -> float:
        """The dispersion that standard errors and tests assume."""
        return 1.0 if self.family.counts else self.dispersion

    def _curvature(self, fitted: float, root: float) -> float:
        mean = self.family.mean(np.array(fitted / root))
        return float(self.family.link.slope(mean) ** 2 / self.family.variance(mean))

    def _score(self, y: float, fitted: float, give: float, root: float) -> float:
        from scipy.optimize import brentq  # slow to import

        def excess(pull: float) -> float:
            eta = np.array((fitted + give * pull) / root)
            working, pearson, _deviance = self.family.working(np.array(y / root), eta)
            return float(root * working * pearson) - pull

        most = excess(0)  # A row's score only falls as the fit gives way to it.
        if not excess(most) * most < 0:
            return most
        return float(brentq(excess, 0, most, xtol=1e-15, maxiter=500, disp=False))


class _Optimum(NamedTuple):
    coefficients: Floats
    """The standardised coefficients if there is a penalty, and otherwise beta."""
    factor: Floats
    """The R factor of the quadratic approximation to the deviance at the optimum."""
    deviance: float


@dataclass(frozen=True, eq=False)
class GlmProblem:
    family: Family
    basis: Basis
    matrix: Floats
    """The transpose of [Z y], unweighted."""
    weights: Floats | None

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, family: Family, terms: tuple[Monomial, ...], data: ObservationSource) -> GlmProblem:
        if not len(data.y):
            require_rows(0, len(terms))
        if data.y.max() <= family.low or data.y.min() >= family.high:
            if family.is_probability:
                raise Undetermined(
                    _("Every row is of the same class. Add rows of the other class.")
                )
            raise Undetermined(_("Every count is 0, so there is no rate to fit."))
        basis = basis_for(terms, data)
        centres, scales = np.append(basis.centres[:-1], 0), np.append(basis.scales[:-1], 1)
        basis = replace(basis, centres=centres, scales=scales, least_weight=None)
        return cls(family, basis, matrix_of(basis, data, weighted=False), data.weights)

    def part(self, rows: slice | Ints) -> GlmProblem:
        matrix = self.matrix[:, rows] if isinstance(rows, slice) else self.matrix.take(rows, axis=1)
        weights = None if self.weights is None else self.weights[rows]
        return GlmProblem(self.family, self.basis, matrix, weights)

    @property
    def n(self) -> int:
        return int(self.matrix.shape[1])

    @lazy
    def total(self) -> float:
        """The sum of the rows' weights, by which the loss is divided before a penalty is added."""
        return self.n if self.weights is None else float(self.weights.sum())

    @lazy
    def scaling(self) -> Scaling:
        roots = None if self.weights is None else np.sqrt(self.weights)
        return Scaling.of(self.basis, factor_of(with_ones(self.basis, self.matrix), roots))

    @lazy
    def _level(self) -> Floats:
        """The null model's coefficients, which are the same in the basis and standardised."""
        beta = np.zeros(len(self.basis))
        if self.basis.layout.intercept:
            beta[0] = self.family.link.of(np.average(self.matrix[-1], weights=self.weights))
        return beta

    @lazy
    def _null_deviance(self) -> float:
        eta = self._level[:1]
        parts = map_blocks(lambda rows: self.part(rows)._deviance_at(eta), self.n, _BLOCK_ROWS)
        return math.fsum(parts)

    @lazy
    def _slack(self) -> float:
        """A constant added to the deviance in tests of convergence, in case the fit is exact."""
        return 0.0 if self.family is BERNOULLI else 1e-3 + 1e-6 * self._null_deviance

    @lazy
    def _classes(self) -> Floats:
        """The matrix as two classes: rows that hold η down, and rows that hold it up. A y inside
        the family's limits is in both. The optimum is finite just if these classes overlap."""
        if self.family is BERNOULLI:
            return self.matrix
        below, above = self.matrix[-1] < self.family.high, self.matrix[-1] > self.family.low
        both = np.hstack((self.matrix.compress(below, axis=1), self.matrix.compress(above, axis=1)))
        both[-1] = np.arange(both.shape[1]) >= np.count_nonzero(below)
        return both

    def _has_optimum(self, names: Names) -> bool:
        if self.family is not BERNOULLI:  # Rows that are in both classes must not count twice.
            require_rows(self.n, len(self.basis))
        return classes_overlap(self.basis, self._classes, names)

    @lazy
    def _reach(self) -> Floats:
        """The largest absolute value of each basis function."""
        sizes = map_blocks(lambda rows: np.abs(self.matrix[:-1, rows]).max(1), self.n)
        reach: Floats = np.max(sizes, axis=0)
        return reach

    def _summed(self, values: Floats) -> float:
        return float(values.sum() if self.weights is None else values @ self.weights)

    def _deviance_at(self, eta: Floats) -> float:
        return self._summed(self.family.deviance_at(self.matrix[-1], eta))

    def deviance(self, beta: Floats) -> float:
        return self._deviance_at(beta @ self.matrix[:-1])

    def linearised(self, beta: Floats) -> tuple[Floats, float]:
        """The R factor whose least-squares solution is the next Newton iterate, and the deviance at
        `beta`."""

        def of_block(block: slice) -> tuple[Floats, float]:
            part = self.part(block)
            rows = part.matrix
            roots, pearson, deviances = self.family.working(rows[-1], beta @ rows[:-1])
            weighted = rows * roots
            weighted[-1] = pearson
            if part.weights is not None:
                weighted *= np.sqrt(part.weights)
            return block_factor(weighted), part._summed(deviances)

        factors, losses = zip(*map_blocks(of_block, self.n, _BLOCK_ROWS), strict=True)
        factor = merge(factors)
        factor[:, -1] += factor[:, :-1] @ beta
        return factor, sum(losses)

    def _is_short(self, step: Floats) -> bool:
        """Whether a step changes every row's η by less than 1; the deviance can miss far rows."""
        return bool(np.abs(step) @ self._reach < 1)

    def _optimum(self, start: Floats, penalty: Penalty | None, settled: float) -> _Optimum:
        """Minimises the penalised deviance by Newton's method, shortening any step that fails."""
        to_basis = self.scaling.to_basis if penalty else np.eye(len(start))
        coefficients, best, least, last_gain = start, start, math.inf, math.inf
        for _step in range(_MOST_STEPS):
            factor, deviance = self.linearised(to_basis @ coefficients)
            cost = deviance + self._slack
            if penalty:
                cost += 2 * self.total * penalty.cost(self.scaling.penalised(coefficients))
            if not cost <= least * (1 + 1e-9):
                coefficients = best + (coefficients - best) * (0.5 if cost < 100 * least else 0.05)
                continue
            stalled = cost >= least * (1 - 1e-14)
            best, least = coefficients, cost
            if penalty:
                near = best if settled >= _SETTLED_ON_PATH else None
                coefficients = Quadratic(self.scaling, factor, self.total).solve(penalty, near)
            else:
                coefficients = solution_of(factor)
            step = to_basis @ (coefficients - best)
            gain = float(np.square(factor[:, :-1] @ step).sum()) / cost
            if gain <= settled and self._is_short(step):
                return _Optimum(coefficients, factor, deviance)
            if stalled and gain > last_gain / 2:  # What is left of the step is rounding.
                return _Optimum(best, factor, deviance)
            last_gain = gain
        raise Refusal(_("The fit did not settle. Choose a simpler model."))

    def _start_from_sample(self, names: Names) -> Floats | None:
        """Starting values from a sample of rows: if the sample is not separated, neither is the
        whole."""
        if self.n <= 4 * BLOCK_ROWS:
            return None
        sample = self.part(np.arange(0, self.n, _SAMPLE_STEP))
        try:
            start = sample._start_from_sample(names)
            if start is None and not sample._has_optimum(names):
                return None
            beta = sample._optimum(
                sample._level if start is None else start, None, 1e-5
            ).coefficients
        except Refusal:
            return None
        return beta

    def _result(self, beta: Floats, deviance: float, inverse_hessian_root: Floats) -> GlmEstimate:
        return GlmEstimate(
            basis=self.basis,
            n=self.n,
            beta=beta,
            coefficients=coefficients_of(self.basis, beta),
            family=self.family,
            null_deviance=self._null_deviance,
            dof=math.inf if self.family.counts else self.n - len(beta),
            inverse_hessian_root=inverse_hessian_root,
            deviance=deviance,
            effective_size=len(beta),
        )

    def _separated_fit(self) -> GlmEstimate:
        """A boundary between separated classes. Raises `NoOptimum` for counts."""
        if not self.family.is_probability:
            message = _(
                "No fit is the best: the counts are all 0 in one part of the rows, where a lower "
                "rate always fits better. Use fewer terms, or add rows."
            )
            raise NoOptimum(message)
        widest = widest_boundary(self.basis, self._classes)
        if widest is None:
            # The rows on the boundary still have odds of their own, which a faint ridge keeps.
            faint = self._penalised(Penalty("ridge", _FAINT_RIDGE / self.total), _SETTLED_ON_PATH)
            return replace(faint, penalty=None, separation="quasi")
        beta = widest * _BOUNDARY_LOG_ODDS
        fit = self._result(beta, self.deviance(beta), np.zeros((len(beta), 1)))
        return replace(fit, separation="complete")

    def _penalised(self, penalty: Penalty, settled: float) -> GlmEstimate:
        standard, factor, deviance = self._optimum(self._level, penalty, settled)
        loss = Quadratic(self.scaling, factor, self.total)
        beta = self.scaling.to_basis @ standard
        return replace(
            self._result(beta, deviance, loss.inverse_hessian_root(penalty, standard)),
            coefficients=self.scaling.coefficients(standard),
            effective_size=loss.effective_size(penalty, standard),
            penalty=penalty,
        )

    @np.errstate(all="ignore")
    def fit(self, names: Names, penalty: Penalty | None) -> GlmEstimate:
        if penalty and penalty.strength:
            return self._penalised(penalty, _SETTLED)
        start = self._start_from_sample(names)
        if start is None and not self._has_optimum(names):
            return self._separated_fit()
        beta, factor, deviance = self._optimum(
            self._level if start is None else start, None, _SETTLED
        )
        root = lapack.dtrtri(factor[:-1, :-1])[0]
        spare = self.n - len(beta)
        # With no step left to take, the working residuals that remain are Pearson's.
        dispersion = float(factor[-1, -1]) ** 2 / spare if spare else math.nan
        fit = replace(self._result(beta, deviance, root), dispersion=dispersion)
        return replace(fit, covariance_root=root * math.sqrt(fit.variance_factor))

    @np.errstate(all="ignore")
    def strengths(self, kind: PenaltyKind) -> Floats:
        """A falling grid of λ, whose ends suit a logarithmic slider."""
        return Quadratic(self.scaling, self.linearised(self._level)[0], self.total).strengths(kind)

    @np.errstate(all="ignore")
    def solve_each(self, kind: PenaltyKind, strengths: Floats) -> Floats:
        """The standardised coefficients for each λ, to about five digits."""
        solutions = [self._level]
        for strength in strengths:
            optimum = self._optimum(solutions[-1], Penalty(kind, strength), _SETTLED_ON_PATH)
            solutions.append(optimum.coefficients)
        return np.array(solutions[1:])

    def solve_from(
        self, near: Floats, beta: Floats, there: tuple[Floats, float], penalty: Penalty
    ) -> Floats:
        """Beta for this penalty, warm-started from a nearby fit: `near` standardised, `beta` in the
        basis, and `there` its `linearised`. If a single Newton step will do, no row is read."""
        (factor, deviance), scaling = there, self.scaling
        coefficients = Quadratic(scaling, factor, self.total).solve(penalty, near)
        step = scaling.to_basis @ coefficients - beta
        gain = float(np.square(factor[:, :-1] @ step).sum())
        if not (gain <= _SETTLED_ON_PATH * deviance and self._is_short(step)):
            coefficients = self._optimum(coefficients, penalty, _SETTLED_ON_PATH).coefficients
        return scaling.to_basis @ coefficients

    def path(self, kind: PenaltyKind) -> Path:
        with one_blas_thread():
            strengths = self.strengths(kind)
            return self.scaling.path(strengths, self.solve_each(kind, strengths))


def glm(
    family: Family,
    terms: tuple[Monomial, ...],
    data: ObservationSource,
    names: Names | None = None,
    *,
    penalty: Penalty | None = None,
) -> GlmEstimate:
    """Fits by maximum likelihood. A penalty is added to half the mean deviance."""
    with one_blas_thread():
        return GlmProblem.of(family, terms, data).fit(names_or_default(names, terms), penalty)
