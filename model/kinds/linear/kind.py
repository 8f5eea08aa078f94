"""Least squares on terms: the straight line, and everything that is linear in its coefficients."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from model.document.rows import RowReader, RowValues, Values
from model.document.spec import ModelSpec
from model.kinds.design import Design
from model.kinds.fitted import Figure, Fitted, Mover, r2_figure, squared_error_figures
from model.kinds.group_outcomes import GroupOutcomes
from model.kinds.kind import Kind
from model.kinds.linear.factors import BlockFactors, Totals, factorise, is_large, is_near
from model.kinds.linear.fixed import FixedLinearFit
from model.kinds.parameters import Parameters
from model.kinds.squares_fit import SquaresFit
from model.kinds.terms_fit import TermsFit, coefficient_names
from model.kinds.training import Training
from model.stats.basis import Monomial, Observations
from model.stats.inference import adjusted_r2
from model.stats.inverse import Curve, Interval, Trace
from model.stats.least_squares import Fit, least_squares, refine, solve
from model.stats.rank import EPSILON
from model.support.arrays import Floats, Mask
from model.support.i18n import N_, _
from model.table import Table

if TYPE_CHECKING:
    from model.stats.checks.base import Checks


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearFit(SquaresFit, TermsFit[Fit]):
    script_template, follows_every_move = "least_squares", True

    solution: Fit
    factors: BlockFactors
    """The factors of the blocks.

    During a drag of a large table, they are still those from its start.
    """

    @classmethod
    def of(cls, reader: RowReader, factors: BlockFactors, totals: Totals) -> LinearFit:
        design, extent = factors.design, totals.extent
        solution = solve(factors.basis, totals.factor, extent.n, lambda: design.names(reader.table))
        return cls(reader=reader, extent=extent, design=design, solution=solution, factors=factors)

    @property
    def scatter(self) -> float:
        return self.solution.rmse

    @property
    def deviance(self) -> float:
        norm = self.solution.residual_norm * self.solution.y_scale
        return norm * norm

    @property
    def is_exact(self) -> bool:
        return not self.solution.residual_norm

    def figures(self) -> list[Figure]:
        fit = self.solution
        mse, rmse = squared_error_figures(fit.residual_norm * fit.y_scale, fit.n)
        r2 = r2_figure(fit.r2, fit.intercept)
        return self.squares_figures(mse, rmse, *self._correlation_figures(), r2)

    def _correlation_figures(self) -> list[Figure]:
        """Pearson's r, for a line in one numeric x."""
        reader, r = self.reader, self.solution.correlation
        if reader.groups or len(reader.numeric) != 1 or np.isnan(r):
            return []
        label = _("r (weighted)") if reader.spec.is_weighted else "r"
        return [Figure("r", label, r, _("Pearson’s correlation of x and y, from −1 to 1"))]

    def further_figures(self) -> list[Figure]:
        fit = self.solution
        name = _("Adjusted R²") if fit.intercept else _("Adjusted R² (uncentred)")
        tip = "1 − (1 − R²)·(n − 1)/(n − p)" if fit.intercept else "1 − (1 − R²)·n/(n − p)"
        return [Figure("adjusted_r2", name, adjusted_r2(fit), tip)]

    def mean_and_error(self, values: Values, count: int) -> tuple[Floats, Floats]:
        fit, functions = self.solution, self.functions(values, count)
        return fit.mean_at(functions), self.noise_sd * np.sqrt(fit.leverage_at(functions))

    def fitted_and_residuals(self, rows: RowValues) -> tuple[Floats, Floats]:
        functions = self.functions(rows.values, len(rows.y))
        return self.solution.mean_at(functions), self.solution.residuals_at(functions, rows.y)

    def residual_checks(self, rows: RowValues) -> Checks:
        from model.kinds.linear.checks import LinearChecks

        variables = self.design.evaluate(rows.values, len(rows.y))
        return self._checks_of_type(
            LinearChecks,
            rows,
            jacobian=self.solution.basis.evaluate(variables),
            curvature_terms=self.curvature_terms(rows),
            variables=variables,
            known_errors=self.has_known_errors,
            solution=self.solution,
            design=self.design,
            names=self.names(typeset=True),
        )

    def refitted(self, terms: tuple[Monomial, ...], data: Observations) -> Fit:
        return least_squares(terms, data, refined=False)

    def curve(self, trace: Trace, key: int, ends: Interval, held: Values) -> Curve:
        def made_by_rounding(roots: Floats) -> Mask:
            """Which roots are spurious: in an exact fit, rounding gives a needless power a tiny
            coefficient."""
            fit, functions = self.solution, self.functions({**held, key: roots}, len(roots))
            rounding = EPSILON * (abs(fit.basis.offsets[-1]) + 4) * abs(fit.factor[0, 0])
            doubt = rounding * np.sqrt(fit.leverage_at(functions) / fit.n)
            sizes = 1 + np.abs(fit.beta) @ np.abs(functions)
            made: Mask = np.isfinite(doubt) & (4 * doubt > sizes)
            return made

        if self.is_exact:
            trace = trace._replace(false_roots=made_by_rounding)
        return super().curve(trace, key, ends, held)

    def dragging(self, row: int) -> Mover | None:
        if not is_large(self.reader.table, self.reader.spec):
            return None
        factors = factorise(self.reader, self.factors) if self.provisional else self.factors
        others = factors.without_row(row)

        def moved(reader: RowReader) -> Fitted:
            own = factors.totals_of(reader.read(slice(row, row + 1)))
            return replace(
                LinearFit.of(reader, factors, Totals.merged([others, own])), provisional=True
            )

        return moved

    @property
    @np.errstate(all="ignore")
    def is_finished(self) -> bool:
        return not self.solution.needs_refining

    def finished(self) -> Self:
        if self.is_finished:
            return self
        refined = refine(self.solution, lambda: self.factors.observations(self.reader))
        return replace(self, solution=refined)


def _factors_of(fit: Fitted | None) -> BlockFactors | None:
    return fit.factors if isinstance(fit, LinearFit | FixedLinearFit) else None


class Linear(Kind):
    name, example = "linear", "drug"
    general_equation = "y = w₀ + w₁·x"
    title, group = N_("Line or polynomial"), N_("Least squares")
    takes_sigma = takes_fixed = True
    method = N_(
        "Least squares by QR factorisation. Intervals are at the {level} level, from "
        "Student’s t with n − p degrees of freedom."
    )

    def model_title(self, spec: ModelSpec) -> str:
        if spec.degree > 1:
            return _("Polynomial")
        return _("Linear model") if len(spec.xs) > 1 else _("Line")

    def fit(self, reader: RowReader, earlier: Fitted | None) -> Fitted:
        """Fits by least squares.

        On a large table, refining the last digits is left to `finished`.
        """
        factors = factorise(reader, _factors_of(earlier))
        if reader.spec.fixed:
            return FixedLinearFit.of(reader, factors, Totals.merged(factors.block_totals))
        fit = LinearFit.of(reader, factors, Totals.merged(factors.block_totals))
        return fit if is_large(reader.table, reader.spec) else fit.finished()

    def fit_groups(self, readers: Sequence[RowReader], shared: tuple[str, ...]) -> GroupOutcomes:
        if not shared:
            return super().fit_groups(readers, shared)
        from model.kinds.linear.sharing import linear_starts  # not needed at launch
        from model.kinds.sharing import fit_sharing

        return fit_sharing(readers, shared, Training.of, linear_starts)

    def is_quick(self, table: Table, spec: ModelSpec, earlier: Fitted | None) -> bool:
        factors = _factors_of(earlier)
        return is_near(table, spec, factors.reader if factors else None)

    def parameters(self, reader: RowReader) -> Parameters:
        design = (
            Training.of(reader).design if reader.groups else Design(reader.table, reader.spec, {})
        )
        return coefficient_names(design, reader.table)
