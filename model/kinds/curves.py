"""Curves that are not linear in their parameters: those with a name, and any typed formula."""

from __future__ import annotations

import functools
import math
import re
from dataclasses import dataclass, replace

import numpy as np

from model.document.document import ModelSpec, OptionValue
from model.document.numbers import require_number
from model.document.rows import RowReader, RowValues, Values
from model.document.terms import Term
from model.formula import Expression, from_stored, parse
from model.kinds.fitted import (
    Figure,
    Fitted,
    Mover,
    r2_figure,
    residual_sd_figure,
    squared_error_figures,
    total_norm,
)
from model.kinds.kind import Kind, Option
from model.kinds.training import Training
from model.refusal import Refusal
from model.stats.broken_curve import BrokenCurve
from model.stats.checks.base import Checks
from model.stats.checks.squares import SquaresChecks, waves
from model.stats.curves import result
from model.stats.curves.drag import CurveDrag
from model.stats.curves.fitting import fit_curve, fit_named
from model.stats.curves.named import NAMED_CURVES
from model.stats.inverse import Curve, Interval, Trace
from model.support.arrays import Floats
from model.support.formatting import digits_to_resolve, format_exact
from model.support.i18n import N_, _
from model.support.lazy import lazy
from model.table import Table

GROUP = N_("Curves")
METHOD = N_(
    "Nonlinear least squares. Standard errors come from the Jacobian at the optimum, and "
    "intervals at the {level} level from Student’s t with n − p degrees of freedom."
)


@functools.lru_cache(maxsize=16)
def _derivatives(expression: Expression, names: tuple[str, ...]) -> list[Expression]:
    return [expression.derivative(name) for name in names]


@dataclass(frozen=True, eq=False, kw_only=True)
class CurveFit(Fitted):
    script = "curve"

    solution: result.CurveFit
    expression: Expression
    training: Training
    total: float
    """√Σw·(y − ȳ)²."""
    spread: float
    """Of y, unweighted."""

    @classmethod
    def of(cls, rows: Training, expression: Expression, solution: result.CurveFit) -> CurveFit:
        y = rows.rows.y
        return cls(
            reader=rows.reader,
            extent=rows.extent,
            solution=solution,
            expression=expression,
            training=rows,
            total=total_norm(y, rows.rows.weights),
            spread=float(np.ptp(y)) / 2 or abs(float(y[0])) or 1.0,
        )

    @property
    def coefficients(self) -> Floats:
        return self.solution.parameters

    @property
    def standard_errors(self) -> Floats:
        return self.solution.standard_errors

    @property
    def dof(self) -> float:
        return self.solution.dof

    @property
    def y_scale(self) -> float:
        return self.spread

    @property
    def noise_sd(self) -> float:
        return self.solution.residual_sd

    @property
    def is_exact(self) -> bool:
        return not self.solution.residual_norm

    @property
    def parameters(self) -> dict[str, float]:
        return dict(zip(self.solution.names, self.coefficients.tolist(), strict=True))

    def names(self, typeset: bool = False) -> list[str]:
        return list(self.solution.names)

    @lazy
    @np.errstate(all="ignore")
    def _digits(self) -> list[int]:
        rows = self.training.rows
        places = slice(None, None, max(len(rows.y) // 16, 1))
        inputs = {key: rows.values[key][places] for key in self.expression.columns}
        scatter = self.solution.residual_norm / math.sqrt(self.n) if rows.weights is None else 0
        allowed = min(5e-4 * self.spread, 1e-2 * scatter or math.inf) / len(self.coefficients)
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
        return f"{self.reader.response.label(table, typeset=True)} = {right}"

    def figures(self) -> list[Figure]:
        norm = self.solution.residual_norm
        mse, rmse = squared_error_figures(norm, self.n)
        loss = Figure("loss", _("Loss L(W)"), mse.value / 2, _("Loss: L(W) = SSE/2n"))
        r2 = 1 - (norm / self.total) ** 2 if self.total and not self.provisional else math.nan
        return [mse, loss, rmse, r2_figure(r2, intercept=True)]

    def further_figures(self) -> list[Figure]:
        return [residual_sd_figure(self.solution.residual_sd)]

    def derived(self, level: float) -> list[Figure]:
        return [
            Figure(d.name, _(d.label), d.value, se=d.se, interval=(d.low, d.high))
            for d in self.solution.derived(level)
        ]

    def _inputs(self, values: Values, count: int) -> dict[int, Floats]:
        inputs = {key: np.broadcast_to(values[key], count) for key in self.expression.columns}
        if (lowest := self.reader.lowest_x) > -math.inf:
            inputs = {key: np.where(x < lowest, np.nan, x) for key, x in inputs.items()}
        return inputs

    def mean(self, values: Values, count: int) -> Floats:
        return self.solution.mean(self._inputs(values, count))

    def mean_and_error(self, values: Values, count: int) -> tuple[Floats, Floats]:
        fit, inputs = self.solution, self._inputs(values, count)
        return fit.mean(inputs), fit.residual_sd * np.sqrt(fit.leverage(inputs))

    def slopes(self, values: Values, key: int) -> Floats:
        return self.solution.slope(self._inputs(values, len(values[key])), key)

    def curve(self, trace: Trace, key: int, ends: Interval, held: Values) -> Curve:
        trace = trace._replace(linearised=True)
        if self.reader.spec.kind in NAMED_CURVES:
            return Curve(trace, *ends, None)
        formula = self.expression.substituted(self.parameters)
        return BrokenCurve(trace, *ends, formulas=(formula,), column=key, held=held)

    def checks(self, rows: RowValues) -> Checks:
        inputs = self._inputs(rows.values, len(rows.y))
        variables = np.array(list(inputs.values()))
        return self._checks(
            SquaresChecks,
            rows,
            jacobian=self.solution.jacobian(inputs),
            bends=lambda: waves(variables, len(self.coefficients)),
            variables=variables,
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


@functools.lru_cache(maxsize=32)
def _named_expression(name: str, key: int) -> Expression:
    return parse(NAMED_CURVES[name].formula, {"x": key}, parameters=True)


class Named(Kind):
    group, method, takes_terms = GROUP, METHOD, False

    def __init__(self, name: str, title: str, form: str, example: str) -> None:
        self.name, self.title, self.form, self.example = name, title, form, example
        self._curve = NAMED_CURVES[name]
        self.suits_log_x = name == "4pl"

    def reader(self, table: Table, spec: ModelSpec) -> RowReader:
        if spec.xs and replace(self.suited(spec, table), options=spec.options) != spec:
            raise Refusal(
                _("A named curve takes one plain x, with no degree. Type a formula for more.")
            )
        return RowReader(table, spec, lowest_x=self._curve.lowest_x)

    def fit(self, reader: RowReader, earlier: Fitted | None) -> Fitted:
        training, (key,) = Training.of(reader), reader.numeric
        rows = training.rows
        solution = fit_named(self._curve, {key: rows.values[key]}, rows.y, rows.weights)
        return CurveFit.of(training, _named_expression(self.name, key), solution)


NAMED = (
    Named("exponential", N_("Exponential"), "y = a·exp(k·x)", "growth"),
    Named(
        "decay", N_("Decay to a plateau"), "y = plateau + (start − plateau)·exp(−k·x)", "plateau"
    ),
    Named("power", N_("Power"), "y = a·xᵇ", "planets"),
    Named("michaelis-menten", N_("Michaelis–Menten"), "y = Vmax·x/(Km + x)", "enzyme"),
    Named("4pl", N_("Four-parameter logistic (4PL)"), "y = d + (a − d)/(1 + (x/c)ᵇ)", "elisa"),
)

_stored_formula = functools.lru_cache(maxsize=16)(from_stored)


def _parse_formula(text: str, table: Table) -> str:
    names = {column.name: column.key for column in table.columns}
    return parse(text, names, parameters=True).stored()


def _show_formula(stored: OptionValue, table: Table) -> str:
    """A deleted column shows as a question mark."""
    expression = _stored_formula(str(stored))
    names = {column.key: column.name for column in table.columns}
    return expression.text(dict.fromkeys(expression.columns, "?") | names)


def _starts(text: str) -> dict[str, float]:
    pairs = [
        word.strip(",").partition("=")
        for word in re.sub(r"\s*=\s*", "=", text).replace(";", " ").split()
    ]
    if not all(name and value for name, _sign, value in pairs):
        raise Refusal(_("Give each starting value as a name and a number, as in k=0.5."))
    return {name: require_number(value) for name, _sign, value in pairs}


def _parse_starts(text: str, _table: Table) -> str:
    return " ".join(f"{name}={format_exact(value)}" for name, value in _starts(text).items())


FORMULA = Option(
    "formula",
    N_("Formula"),
    N_("a curve to fit; names that are no column are its parameters"),
    "TEXT",
    _parse_formula,
    _show_formula,
    hint="a*exp(k*{x}) + c",
)
START = Option(
    "start",
    N_("Starting values"),
    N_("optional starting values"),
    "NAME=VALUE",
    _parse_starts,
    several=True,
    hint="a=100 k=-0.5",
)


def _formula_of(spec: ModelSpec) -> Expression | None:
    stored = spec.option(FORMULA.name, "")
    return _stored_formula(str(stored)) if stored else None


class Typed(Kind):
    name, form, example = "formula", "y = f(x; a, b, …)", "wave"
    title, group, method = N_("Your own formula"), GROUP, METHOD
    options = FORMULA, START
    takes_terms = takes_x = False

    def suited(self, spec: ModelSpec, table: Table) -> ModelSpec:
        """Where no column has that name, x in the formula stands for the present x."""
        spec = super().suited(spec, table)
        expression = _formula_of(spec)
        if expression and "x" in expression.parameters and spec.xs:
            bound = expression.substituted({"x": spec.xs[0].expression}).stored()
            spec = replace(
                spec, options=tuple((dict(spec.options) | {FORMULA.name: bound}).items())
            )
        return self.completed(spec)

    def check(self, spec: ModelSpec, table: Table) -> None:
        expression = _formula_of(spec)
        if expression and not {column.key for column in table.columns} >= set(expression.columns):
            raise Refusal(_("The formula uses a column that was deleted. Change the formula."))

    def reader(self, table: Table, spec: ModelSpec) -> RowReader:
        self.check(spec, table)
        return RowReader(table, spec)

    def completed(self, spec: ModelSpec) -> ModelSpec:
        expression = _formula_of(spec)
        columns = expression.columns if expression else ()
        return replace(spec, xs=tuple(map(Term.of, columns))) if columns else spec

    def _expression(self, reader: RowReader) -> Expression:
        expression = _formula_of(reader.spec)
        if expression is None or not expression.columns:
            example = FORMULA.hint.format(x=reader.columns[reader.spec.predictors[0]].name)
            message = _("Type a formula that names a column, such as {example}.")
            raise Refusal(message.format(example=example))
        if set(expression.columns) != set(reader.spec.predictors):
            raise Refusal(_("The formula names its own x. To use another column, change it there."))
        if reader.groups:
            message = _("“{name}” holds text where numbers are needed. Choose another column.")
            raise Refusal(message.format(name=reader.columns[reader.groups[0]].name))
        if reader.spec.degree > 1 or not reader.spec.intercept:
            raise Refusal(_("A formula has no degree or intercept to choose. Write them into it."))
        return expression

    def fit(self, reader: RowReader, earlier: Fitted | None) -> Fitted:
        expression, training = self._expression(reader), Training.of(reader)
        rows, start = training.rows, _starts(str(reader.spec.option(START.name, "")))
        solution = fit_curve(expression, rows.values, rows.y, rows.weights, start)
        return CurveFit.of(training, expression, solution)

    def is_quick(self, table: Table, spec: ModelSpec, earlier: Fitted | None) -> bool:
        """The search for starting values may take a second."""
        return not spec.option(FORMULA.name, "")
