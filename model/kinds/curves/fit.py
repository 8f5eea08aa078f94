"""The nonlinear least-squares fit of a named curve or a typed formula."""

from __future__ import annotations

import functools
import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from model.document.quantity import shown_label
from model.document.rows import RowReader, RowValues, Values
from model.formula import Expression
from model.kinds.fitted import Figure, Fitted, Mover, r2_figure, squared_error_figures, total_norm
from model.kinds.parameters import Parameters, titled
from model.kinds.squares_fit import SquaresFit
from model.kinds.training import Training
from model.stats.broken_curve import BrokenCurve
from model.stats.checks.base import Checks, Finding, FindingKind
from model.stats.checks.squares import SquaresChecks, legendre_terms
from model.stats.curves import result
from model.stats.curves.drag import CurveDrag
from model.stats.curves.fixed import named_curve
from model.stats.curves.named import NamedCurve
from model.stats.derived import CoefficientFormula
from model.stats.distributions import f_test, t_quantile
from model.stats.inference import CoefficientTests, coefficient_tests
from model.stats.inverse import Curve, Interval, Trace
from model.support.arrays import Floats
from model.support.formatting import digits_to_resolve, format_in_full
from model.support.i18n import N_, _, ngettext
from model.support.lazy import lazy

GROUP = N_("Curves")
"""The heading under which the menu of models lists the curves."""
METHOD = N_(
    "Nonlinear least squares. Standard errors come from the Jacobian at the optimum, and "
    "the {level} intervals of the parameters from the profile of the sum of squares."
)


@functools.lru_cache(maxsize=16)
def _derivatives(expression: Expression, names: tuple[str, ...]) -> list[Expression]:
    return [expression.derivative(name) for name in names]


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveFit(SquaresFit, Fitted):
    script_template = "curve"

    solution: result.CurveSolution
    expression: Expression
    training: Training
    total: float
    """The root of the total sum of squares, √Σw·(y − ȳ)²."""
    half_range: float
    """Half the unweighted range of y or, if y is constant, a positive stand-in."""
    origin: float | None = None
    """The x from which a named curve counts, where its parameters would otherwise overflow."""
    rows_below_zero: int = 0
    """The number of rows that are not fitted only because the curve allows no negative x."""

    @classmethod
    def of(cls, rows: Training, expression: Expression, solution: result.CurveSolution) -> Self:
        y = rows.rows.y
        return cls(
            reader=rows.reader,
            extent=rows.extent,
            solution=solution,
            expression=expression,
            training=rows,
            total=total_norm(y, rows.rows.weights),
            half_range=float(np.ptp(y)) / 2 or abs(float(y[0])) or 1.0,
        )

    @property
    def coefficients(self) -> Floats:
        return self.solution.parameters

    @property
    def y_scale(self) -> float:
        return self.half_range

    @property
    def deviance(self) -> float:
        return self.solution.sse

    @property
    def is_exact(self) -> bool:
        return not self.solution.residual_norm

    @property
    def parameters(self) -> dict[str, float]:
        return dict(zip(self.solution.names, self.coefficients.tolist(), strict=True))

    def names(self, typeset: bool = False) -> list[str]:
        if not typeset:
            return list(self.solution.names)
        return [others[0] if others else name for name, others in self.aliases().items()]

    def aliases(self) -> Parameters:
        curve, titles = named_curve(self.solution.form), {}
        if curve:
            ends = np.concatenate((self.extent.low, self.extent.high))
            first, last = self.solution.mean(dict.fromkeys(self.expression.columns, ends))
            titles = curve.titles(bool(last < first))
        return titled(self.solution.names, titles)

    @lazy
    @np.errstate(all="ignore")
    def _digits(self) -> list[int]:
        rows = self.training.rows
        places = slice(None, None, max(len(rows.y) // 16, 1))
        inputs = {key: rows.values[key][places] for key in self.expression.columns}
        scatter = self.solution.residual_norm / math.sqrt(self.n) if rows.weights is None else 0
        allowed = min(5e-4 * self.half_range, 1e-2 * scatter or math.inf) / len(self.coefficients)
        digits = []
        for value, derivative in zip(
            self.coefficients.tolist(),
            _derivatives(self.expression, self.solution.names),
            strict=True,
        ):
            pull = np.abs(derivative.evaluate({**inputs, **self.parameters}))
            digits.append(digits_to_resolve(value, float(allowed / np.fmax.reduce(pull, None))))
        return digits

    def digits(self) -> list[int]:
        return self._digits

    def equation(self) -> str:
        table = self.reader.table
        names = {key: table.column(key).name for key in self.expression.columns}
        digits = dict(zip(self.solution.names, self.digits(), strict=True))
        right = self.expression.text(names, typeset=True, numbers=self.parameters, digits=digits)
        right = right.replace(")·", ") · ")  # A long product needs somewhere to wrap.
        return f"{shown_label(table, self.reader.response)} = {right}"

    def notes(self) -> list[str]:
        notes = []
        if self.origin is not None:
            text = _("{name} applies at x = {origin}, since x lies far from zero.")
            notes.append(text.format(name=self.names()[0], origin=format_in_full(self.origin)))
        if count := self.rows_below_zero:
            text = ngettext(
                "This curve has no value below x = 0, where {count:,} row lies.",
                "This curve has no value below x = 0, where {count:,} rows lie.",
                count,
            )
            notes.append(text.format(count=count))
        return notes

    def figures(self) -> list[Figure]:
        norm = self.solution.residual_norm
        mse, rmse = squared_error_figures(norm, self.n)
        r2 = 1 - (norm / self.total) ** 2 if self.total and not self.provisional else math.nan
        return self.squares_figures(mse, rmse, r2_figure(r2, intercept=True))

    def sensitivity(self) -> Floats:
        return self.solution.form.to_parameters(self.solution.theta)[1] @ self.solution.root

    @lazy
    def _intervals(self) -> dict[tuple[Expression, float], Interval]:
        return {}

    def interval(self, formula: CoefficientFormula, level: float) -> Interval:
        """The profile interval, or the Wald interval during a drag or where there is no error to
        follow."""
        low, high = super().interval(formula, level)
        if self.provisional or not low < high:
            return low, high
        if (key := (formula.expression, level)) not in self._intervals:
            margin = t_quantile(level, self.dof) * self.noise_sd
            self._intervals[key] = self.solution.interval(formula, margin)
        return self._intervals[key]

    def tests(self, level: float) -> CoefficientTests:
        tests = coefficient_tests(self.coefficients, self.standard_errors, self.dof, level)
        formulas = map(CoefficientFormula.of_coefficient, range(len(self.coefficients)))
        low, high = np.array([self.interval(formula, level) for formula in formulas]).T
        return tests._replace(low=low, high=high)

    @property
    def _shows_no_response(self) -> bool:
        """Whether a named curve fits no better than a level line, by the F test."""
        fit = self.solution
        if not isinstance(fit.form, NamedCurve) or self.shares_parameters or self.is_exact:
            return False
        gain = (self.total / fit.residual_norm) ** 2 - 1
        # With a row or two to spare, the test would doubt even a plain response.
        return gain < 9 and f_test(gain, len(fit.theta) - 1, 1, fit.dof)[1] > 0.05

    def doubts(self, level: float, of_coefficients: bool = True) -> list[Finding]:
        if self.provisional:
            return []
        if self._shows_no_response:
            return [Finding("flat")]
        ends = [(figure.key, figure.label, figure.interval) for figure in self.derived(level)]
        if of_coefficients:
            intervals = zip(*self.tests(level)[2:], strict=True)
            ends += zip(self.names(), self.labels(), intervals, strict=True)
        unbounded = {key: label for key, label, both in ends if both and np.isinf(both).any()}
        if not unbounded:
            return []
        curve = named_curve(self.solution.form)
        signs = (
            (*curve.plateaus, *(m.name for m in curve.measures)) if curve and curve.plateaus else ()
        )
        kind: FindingKind = "open" if unbounded.keys().isdisjoint(signs) else "plateau"
        return [Finding(kind, term=", ".join(dict.fromkeys(unbounded.values())))]

    def derived(self, level: float | None = None) -> list[Figure]:
        curve = named_curve(self.solution.form)
        figures = [
            self.derived_figure(each.name, _(each.label), each.formula, level)
            for each in (curve.measures_at(self.coefficients) if curve else ())
        ]
        figures += super().derived(level)
        if self.origin is not None:
            figures.append(Figure("origin", _("Origin of x"), self.origin))
        return figures

    def _inputs(self, values: Values, count: int) -> dict[int, Floats]:
        inputs = {key: np.broadcast_to(values[key], count) for key in self.expression.columns}
        if (lowest := self.reader.lowest_x) > -math.inf:
            inputs = {key: np.where(x < lowest, np.nan, x) for key, x in inputs.items()}
        return inputs

    def mean(self, values: Values, count: int) -> Floats:
        return self.solution.mean(self._inputs(values, count))

    def mean_and_error(self, values: Values, count: int) -> tuple[Floats, Floats]:
        fit, inputs = self.solution, self._inputs(values, count)
        return fit.mean(inputs), self.noise_sd * np.sqrt(fit.leverage(inputs))

    def slopes(self, values: Values, key: int) -> Floats:
        return self.solution.slope(self._inputs(values, len(values[key])), key)

    def curve(self, trace: Trace, key: int, ends: Interval, held: Values) -> Curve:
        trace = trace._replace(linearised=True)
        if named_curve(self.solution.form):
            return Curve(trace, *ends, None)
        formula = self.expression.substituted(self.parameters)
        return BrokenCurve(trace, *ends, formulas=(formula,), column=key, held=held)

    def residual_checks(self, rows: RowValues) -> Checks:
        inputs = self._inputs(rows.values, len(rows.y))
        variables = np.array(list(inputs.values()))
        return self._checks_of_type(
            SquaresChecks,
            rows,
            jacobian=self.solution.jacobian(inputs),
            curvature_terms=lambda: legendre_terms(variables, len(self.solution.theta)),
            variables=variables,
            known_errors=self.has_known_errors,
        )

    def dragging(self, row: int) -> Mover | None:
        place = self.training.place_of(row)
        drag = None if place is None else CurveDrag(self.solution, place)

        def moved(reader: RowReader) -> Fitted:
            own = reader.training(slice(row, row + 1))
            if drag is None or not len(own.y):
                return replace(self, reader=reader, provisional=True)
            values = {key: own.values[key].item() for key in self.expression.columns}
            weight = 1.0 if own.weights is None else own.weights.item()
            solution = drag.moved(values, own.y.item(), weight)
            extent = self.extent.reaching(reader, own)
            return replace(self, reader=reader, extent=extent, solution=solution, provisional=True)

        return moved
