"""A least-squares line or polynomial of which some coefficients are fixed."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from model.document.rows import RowReader, RowValues, Values
from model.kinds.fitted import Figure, r2_figure, squared_error_figures
from model.kinds.linear.factors import BlockFactors, Totals
from model.kinds.parameters import checked_fixed
from model.kinds.squares_fit import SquaresFit
from model.kinds.terms_fit import TermsFit
from model.stats.factor import row_norms
from model.stats.fixed_terms import FixedEstimate, solve_fixed
from model.support.arrays import Floats

if TYPE_CHECKING:
    from model.stats.checks.base import Checks


@dataclass(frozen=True, eq=False, kw_only=True)
class FixedLinearFit(SquaresFit, TermsFit[FixedEstimate]):
    script_template = "fixed_terms"

    solution: FixedEstimate
    factors: BlockFactors
    total: float
    """The root of the total sum of squares, about the mean if there is an intercept."""

    @classmethod
    def of(cls, reader: RowReader, factors: BlockFactors, totals: Totals) -> FixedLinearFit:
        design, extent, names = factors.design, totals.extent, factors.design.names(reader.table)
        fixed = {names.index(name): v for name, v in checked_fixed(reader.spec, names).items()}
        solution = solve_fixed(factors.basis, totals.factor, extent.n, fixed)
        total = math.hypot(*totals.factor[solution.intercept :, -1]) * solution.y_scale
        return cls(
            reader=reader,
            extent=extent,
            design=design,
            solution=solution,
            factors=factors,
            total=total,
        )

    @property
    def standard_errors(self) -> Floats:
        return np.where(self.is_fixed, np.nan, super().standard_errors)

    @property
    def scatter(self) -> float:
        return self.solution.residual_norm / math.sqrt(self.n)

    @property
    def deviance(self) -> float:
        return self.solution.residual_norm**2

    @property
    def is_exact(self) -> bool:
        return not self.solution.residual_norm

    def figures(self) -> list[Figure]:
        norm = self.solution.residual_norm
        mse, rmse = squared_error_figures(norm, self.n)
        r2 = 1 - (norm / self.total) ** 2 if self.total else math.nan
        return self.squares_figures(mse, rmse, r2_figure(r2, self.solution.intercept))

    def mean_and_error(self, values: Values, count: int) -> tuple[Floats, Floats]:
        functions = self.functions(values, count)
        errors = self.noise_sd * row_norms(functions.T @ self.solution.root)
        return self.solution.mean_at(functions), errors

    def residual_checks(self, rows: RowValues) -> Checks:
        from model.stats.checks.squares import SquaresChecks

        variables = self.design.evaluate(rows.values, len(rows.y))
        return self._checks_of_type(
            SquaresChecks,
            rows,
            jacobian=self.solution.directions.T @ self.solution.basis.evaluate(variables),
            curvature_terms=self.curvature_terms(rows),
            variables=variables,
            known_errors=self.has_known_errors,
        )
