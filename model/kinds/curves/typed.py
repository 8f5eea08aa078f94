"""Any curve that the user types as a formula."""

from __future__ import annotations

import functools
import re
from dataclasses import replace

import numpy as np

from model.document.numbers import require_number
from model.document.rows import RowReader, holds_text
from model.document.spec import ModelSpec, OptionValue
from model.document.terms import Term
from model.formula import Expression, from_stored
from model.formula.parser import left_column, parse_curve
from model.kinds.curves.fit import GROUP, METHOD, CurveFit
from model.kinds.curves.kind import CurveKind
from model.kinds.fitted import (
    Fitted,
)
from model.kinds.kind import Option
from model.kinds.parameters import Parameters, checked_fixed
from model.kinds.training import Training
from model.refusal import Refusal
from model.stats.curves.fitting import fit_curve
from model.stats.curves.verdict import NoOptimum
from model.support.formatting import format_exact
from model.support.i18n import N_, _
from model.table import Table

_stored_formula = functools.lru_cache(maxsize=16)(from_stored)


def _keys(table: Table) -> dict[str, int]:
    return {column.name: column.key for column in table.columns}


def _parse_formula(text: str, table: Table) -> str:
    return parse_curve(text, _keys(table)).stored()


def _show_formula(stored: OptionValue, table: Table) -> str:
    """A stored formula with its columns' names. A deleted column shows as a question mark."""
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
    """The refusal with advice to shift an x, such as calendar years, whose exponential
    overflows."""
    reader, extent = training.reader, training.extent
    far = np.flatnonzero(extent.low > 10 * (extent.high - extent.low))
    if not len(far):
        return refusal
    advice = _("“{name}” lies far from zero, so try ({name} - {origin}) in its place.")
    name, origin = reader.columns[reader.numeric[far[0]]].name, format_exact(extent.low[far[0]])
    return Refusal(f"{refusal} {advice.format(name=name, origin=origin)}")


class Typed(CurveKind):
    name, example = "formula", "wave"
    general_equation = "y = f(x; a, b, …)"
    title, group, method = N_("Your own formula"), GROUP, METHOD
    options = FORMULA, START
    takes_terms = takes_x = False

    def adapt_spec(self, spec: ModelSpec, table: Table) -> ModelSpec:
        """Also binds x to the present x column, in a formula that names no column."""
        spec = super().adapt_spec(spec, table)
        expression = _formula_of(spec)
        if expression and not expression.columns and "x" in expression.parameters and spec.xs:
            bound = expression.substituted({"x": spec.xs[0].expression}).stored()
            spec = replace(
                spec, options=tuple((dict(spec.options) | {FORMULA.name: bound}).items())
            )
        return self.with_implied_xs(spec)

    def with_implied_settings(
        self, spec: ModelSpec, table: Table, texts: dict[str, str]
    ) -> ModelSpec:
        """Makes a column before “=” y, and drops the starting values of parameters that are
        gone."""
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

    def check_options(self, spec: ModelSpec, table: Table) -> None:
        expression = _formula_of(spec)
        if expression and not {column.key for column in table.columns} >= set(expression.columns):
            raise Refusal(_("The formula uses a column that was deleted. Change the formula."))

    def reader(self, table: Table, spec: ModelSpec) -> RowReader:
        self.check_options(spec, table)
        return RowReader(table, spec)

    def with_implied_xs(self, spec: ModelSpec) -> ModelSpec:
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

    def parameters(self, reader: RowReader) -> Parameters:
        return dict.fromkeys(self._expression(reader).parameters, ())

    def training(self, reader: RowReader) -> Training:
        self._expression(reader)  # A fault in the formula is named before a lack of rows.
        return Training.of(reader)

    def fit_rows(self, training: Training) -> CurveFit:
        reader = training.reader
        expression = self._expression(reader)
        rows, start = training.rows, _starts_of(reader.spec)
        fixed = checked_fixed(reader.spec, expression.parameters)
        try:
            solution = fit_curve(expression, rows.values, rows.y, rows.weights, start, fixed)
        except NoOptimum as refusal:
            raise _with_nearer_origin(refusal, training) from None
        return CurveFit.of(training, expression, solution)

    def is_quick(self, table: Table, spec: ModelSpec, earlier: Fitted | None) -> bool:
        """Whether the formula is still blank: the search for starting values may take a second."""
        return not spec.option(FORMULA.name, "")
