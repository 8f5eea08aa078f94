"""Curves that are not linear in their parameters: those with a name, and any typed formula."""

from __future__ import annotations

import functools
import math
import re
from dataclasses import dataclass, replace

import numpy as np

from model.document.document import ModelSpec, OptionValue
from model.document.numbers import require_number
from model.document.quantity import shown_label
from model.document.rows import RowReader, RowValues, Values, holds_text
from model.document.terms import Term
from model.formula import Expression, from_stored, parse
from model.formula.parser import left_column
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
from model.stats.curves.named import NAMED_CURVES, NamedCurve
from model.stats.curves.verdict import Overflow, Unsettled
from model.stats.inverse import Curve, Interval, Trace
from model.support.arrays import Floats
from model.support.formatting import digits_to_resolve, format_exact, format_in_full
from model.support.i18n import N_, _, ngettext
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
    origin: float | None = None
    """The x from which a named curve counts, where its parameters would otherwise overflow."""
    rows_below_zero: int = 0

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
        return f"{shown_label(table, self.reader.response)} = {right}"

    def notes(self) -> list[str]:
        notes = []
        if self.origin is not None:
            text = _("{name} is the curve’s value at x = {origin}, since x lies far from zero.")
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
        loss = Figure("loss", _("Loss L(W)"), mse.value / 2, _("Loss: L(W) = SSE/2n"))
        r2 = 1 - (norm / self.total) ** 2 if self.total and not self.provisional else math.nan
        return [mse, loss, rmse, r2_figure(r2, intercept=True)]

    def further_figures(self) -> list[Figure]:
        return [residual_sd_figure(self.solution.residual_sd)]

    def derived(self, level: float) -> list[Figure]:
        figures = [
            Figure(d.name, _(d.label), d.value, se=d.se, interval=(d.low, d.high))
            for d in self.solution.derived(level)
        ]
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
        return fit.mean(inputs), fit.residual_sd * np.sqrt(fit.leverage(inputs))

    def slopes(self, values: Values, key: int) -> Floats:
        return self.solution.slope(self._inputs(values, len(values[key])), key)

    def curve(self, trace: Trace, key: int, ends: Interval, held: Values) -> Curve:
        trace = trace._replace(linearised=True)
        if isinstance(self.solution.form, NamedCurve):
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


def _rows_below_zero(reader: RowReader) -> int:
    """Those that nothing else keeps out of the fit."""
    (key,), every = reader.numeric, slice(0, reader.table.id_count)
    if reader.lowest_x < 0 or not (below := reader.columns[key].numbers(every) < 0).any():
        return 0
    unbounded = RowReader(reader.table, replace(reader.spec, weights=None))
    return int(np.count_nonzero(unbounded.read(np.flatnonzero(below)).usable))


class Named(Kind):
    group, method, takes_terms = GROUP, METHOD, False

    def __init__(self, name: str, title: str, form: str, example: str) -> None:
        self.name, self.title, self.form, self.example = name, title, form, example
        self._curve = NAMED_CURVES[name]

    def reader(self, table: Table, spec: ModelSpec) -> RowReader:
        reader = RowReader(table, spec, lowest_x=self._curve.lowest_x)
        if not reader.numeric:
            raise holds_text(reader.columns[reader.groups[0]])
        if replace(self.suited(spec, table), options=spec.options) != spec:
            raise Refusal(
                _(
                    "A named curve takes one plain x, with no degree or intercept to choose. "
                    "Type a formula for more."
                )
            )
        return reader

    def fit(self, reader: RowReader, earlier: Fitted | None) -> Fitted:
        (key,), below = reader.numeric, _rows_below_zero(reader)
        self._check_below_zero(reader, below)
        training, expression = Training.of(reader), _named_expression(self.name, key)
        rows, origin = training.rows, None
        values = {key: rows.values[key]}
        try:
            solution = fit_named(self._curve, values, rows.y, rows.weights)
        except Overflow:
            if not self._curve.recounted:
                raise
            origin = float(rows.values[key].min())
            solution = fit_named(self._curve, values, rows.y, rows.weights, origin)
            x = parse(self._curve.recounted, {"x": key}, parameters=True)
            expression = expression.substituted({key: x.substituted({"origin": origin})})
        fit = CurveFit.of(training, expression, solution)
        return replace(fit, origin=origin, rows_below_zero=below)

    def _check_below_zero(self, reader: RowReader, count: int) -> None:
        if count and not reader.read(slice(0, reader.table.id_count)).usable.any():
            raise Refusal(
                _("This curve has no value below x = 0, where the rows lie. Choose another model.")
            )


class DoseResponse(Named):
    suits_log_x = True

    def _check_below_zero(self, reader: RowReader, count: int) -> None:
        """One such row is a stray. More are log doses, and a fit of the rest would mislead."""
        if count > 1:
            message = _(
                "This curve has no value below x = 0. If x is the log₁₀ of a dose, fit the formula "
                "“{formula}”. Otherwise leave out the rows below 0."
            )
            x = reader.columns[reader.numeric[0]].name
            raise Refusal(message.format(formula=f"d + (a - d)/(1 + 10^(b*({x} - c)))"))
        super()._check_below_zero(reader, count)


NAMED = (
    Named("exponential", N_("Exponential"), "y = a·exp(k·x)", "growth"),
    Named(
        "decay", N_("Decay to a plateau"), "y = plateau + (start − plateau)·exp(−k·x)", "plateau"
    ),
    Named("power", N_("Power"), "y = a·xᵇ", "planets"),
    Named("michaelis-menten", N_("Michaelis–Menten"), "y = Vmax·x/(Km + x)", "enzyme"),
    DoseResponse(
        "4pl", N_("Four-parameter logistic (4PL)"), "y = d + (a − d)/(1 + (x/c)ᵇ)", "elisa"
    ),
)

_stored_formula = functools.lru_cache(maxsize=16)(from_stored)


def _keys(table: Table) -> dict[str, int]:
    return {column.name: column.key for column in table.columns}


def _parse_formula(text: str, table: Table) -> str:
    return parse(text, _keys(table), parameters=True).stored()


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


def _stored_starts(starts: dict[str, float]) -> str:
    return " ".join(f"{name}={format_exact(value)}" for name, value in starts.items())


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
    lambda text, _table: _stored_starts(_starts(text)),
    several=True,
    hint="a=100 k=-0.5",
)


def _formula_of(spec: ModelSpec) -> Expression | None:
    stored = spec.option(FORMULA.name, "")
    return _stored_formula(str(stored)) if stored else None


def _starts_of(spec: ModelSpec) -> dict[str, float]:
    return _starts(str(spec.option(START.name, "")))


def _with_nearer_origin(refusal: Refusal, training: Training) -> Refusal:
    """Advice for an x such as calendar years, whose exponential overflows."""
    reader, extent = training.reader, training.extent
    far = np.flatnonzero(extent.low > 10 * (extent.high - extent.low))
    if not len(far):
        return refusal
    advice = _("“{name}” lies far from zero, so try ({name} - {origin}) in its place.")
    name, origin = reader.columns[reader.numeric[far[0]]].name, format_exact(extent.low[far[0]])
    return Refusal(f"{refusal} {advice.format(name=name, origin=origin)}")


class Typed(Kind):
    name, form, example = "formula", "y = f(x; a, b, …)", "wave"
    title, group, method = N_("Your own formula"), GROUP, METHOD
    options = FORMULA, START
    takes_terms = takes_x = False

    def suited(self, spec: ModelSpec, table: Table) -> ModelSpec:
        """In a formula that names no column, x stands for the present x."""
        spec = super().suited(spec, table)
        expression = _formula_of(spec)
        if expression and not expression.columns and "x" in expression.parameters and spec.xs:
            bound = expression.substituted({"x": spec.xs[0].expression}).stored()
            spec = replace(
                spec, options=tuple((dict(spec.options) | {FORMULA.name: bound}).items())
            )
        return self.completed(spec)

    def typed(self, spec: ModelSpec, table: Table, texts: dict[str, str]) -> ModelSpec:
        """A column before “=” becomes y, and the last formula's starts go with their parameters."""
        text, expression = texts.get(FORMULA.name), _formula_of(spec)
        if not (text and expression):
            return spec
        if (left := left_column(text, _keys(table))) is not None:
            spec = spec.with_y(Term.of(left))
        if START.name in texts:
            return spec
        kept = {name: v for name, v in _starts_of(spec).items() if name in expression.parameters}
        options = dict(spec.options) | {START.name: _stored_starts(kept)}
        return replace(spec, options=tuple(item for item in options.items() if item[1]))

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
            raise holds_text(reader.columns[reader.groups[0]])
        if reader.spec.degree > 1 or not reader.spec.intercept:
            raise Refusal(_("A formula has no degree or intercept to choose. Write them into it."))
        return expression

    def fit(self, reader: RowReader, earlier: Fitted | None) -> Fitted:
        expression, training = self._expression(reader), Training.of(reader)
        rows, start = training.rows, _starts_of(reader.spec)
        try:
            solution = fit_curve(expression, rows.values, rows.y, rows.weights, start)
        except Unsettled as refusal:
            raise _with_nearer_origin(refusal, training) from None
        return CurveFit.of(training, expression, solution)

    def is_quick(self, table: Table, spec: ModelSpec, earlier: Fitted | None) -> bool:
        """The search for starting values may take a second."""
        return not spec.option(FORMULA.name, "")
