"""The built-in curves, such as the exponential and the 4PL, as kinds of model."""

from __future__ import annotations

import functools
import re
from dataclasses import replace

import numpy as np

from model.document import doses
from model.document.rows import RowReader, RowValues, holds_text
from model.document.spec import DOSES, ModelSpec
from model.formula import Expression, parse
from model.kinds.curves.fit import GROUP, METHOD, CurveFit
from model.kinds.curves.kind import CurveKind
from model.kinds.group_outcomes import Outcome, attempt
from model.kinds.kind import Option
from model.kinds.parameters import Parameters, checked_fixed, titled
from model.kinds.training import Training
from model.meaning.questions import Answer
from model.refusal import Refusal
from model.stats.curves.fitting import fit_named
from model.stats.curves.named import (
    NAMED_CURVES,
    FiveParameterLogistic,
    FourParameterLogistic,
    NamedCurve,
    falls_along,
    on_logarithms,
)
from model.stats.curves.result import CurveSolution
from model.stats.curves.stacked import StackedFits, fit_stacked
from model.stats.curves.verdict import Overflow
from model.support.arrays import Ints
from model.support.i18n import N_, _
from model.table import Table


@functools.lru_cache(maxsize=32)
def _named_expression(formula: str, key: int) -> Expression:
    return parse(formula, {"x": key}, parameters=True)


def _rows_below_zero(reader: RowReader) -> int:
    return 0 if reader.lowest_x < 0 else doses.rows_below_zero(reader.table, reader.spec)


def _parse_doses(text: str, _table: Table) -> str:
    if text not in doses.BASES:
        message = _("“{name}” is not one of {choices}")
        raise Refusal(message.format(name=text, choices=", ".join(doses.BASES)))
    return text


DOSE_SCALE = Option(
    DOSES,
    N_("Doses"),
    N_("what x holds: plain doses, or their log10, ln or log2"),
    "SCALE",
    _parse_doses,
    hint=", ".join(doses.BASES),
    is_answer=True,
)


class Named(CurveKind):
    group, method, takes_terms = GROUP, METHOD, False

    def __init__(self, curve: type[NamedCurve]) -> None:
        self._curve, self.name, self.title = curve, curve.name, curve.title
        self.general_equation, self.example = curve.equation, curve.example
        self.suits_log_x = curve.takes_doses
        self.options = (DOSE_SCALE,) if curve.takes_doses else ()

    def curve(self, spec: ModelSpec) -> type[NamedCurve]:
        base = doses.base_of(spec)
        return on_logarithms(self._curve, base) if base else self._curve

    def titled_equation(self) -> str:
        if not (titles := self._curve.titles(False)):
            return self.general_equation
        equation = self.general_equation.replace("ᵇ", "^b").replace("ᵍ", "^g")
        return re.sub(r"\w+", lambda name: titles.get(name[0], name[0]), equation)

    def remedy(self, spec: ModelSpec, table: Table) -> Answer[ModelSpec] | None:
        if self.name != FiveParameterLogistic.name or not len(table):
            return None
        return Answer(_("Fit a 4PL"), functools.partial(replace, kind=FourParameterLogistic.name))

    def reader(self, table: Table, spec: ModelSpec) -> RowReader:
        reader = RowReader(table, spec, lowest_x=self.curve(spec).lowest_x)
        if not reader.numeric:
            raise holds_text(reader.columns[reader.groups[0]])
        if replace(self.adapt_spec(spec, table), options=spec.options) != spec:
            raise Refusal(
                _(
                    "A named curve takes one plain x, with no degree or intercept to choose. "
                    "Type a formula for more."
                )
            )
        return reader

    def parameters(self, reader: RowReader) -> Parameters:
        rows = reader.sample(1000)
        falls = falls_along(rows.values[reader.numeric[0]], rows.y)
        return titled(self._curve.names, self._curve.titles(falls))

    def training(self, reader: RowReader) -> Training:
        if _rows_below_zero(reader):
            if question := doses.dose_question(reader.table, reader.spec, heed_name=False):
                raise Refusal(question.message)
            if not reader.read(slice(0, reader.table.id_count)).usable.any():
                message = _(
                    "This curve has no value below x = 0, where the rows lie. Choose another model."
                )
                raise Refusal(message)
        return Training.of(reader)

    def fit_rows(self, training: Training, solution: CurveSolution | None = None) -> CurveFit:
        """The curve fitted to these rows. A `solution` that is already known skips the solver."""
        (key,), below = training.reader.numeric, _rows_below_zero(training.reader)
        curve = self.curve(training.reader.spec)
        expression = _named_expression(curve.formula, key)
        rows, origin = training.rows, None
        values = {key: rows.values[key]}
        fixed = checked_fixed(training.reader.spec, self._curve.names)
        try:
            solution = solution or fit_named(curve, values, rows.y, rows.weights, fixed=fixed)
        except Overflow:
            if fixed or not curve.x_from_origin:
                raise
            origin = float(rows.values[key].min())
            solution = fit_named(curve, values, rows.y, rows.weights, origin)
            x = parse(curve.x_from_origin, {"x": key}, parameters=True)
            expression = expression.substituted({key: x.substituted({"origin": origin})})
        fit = CurveFit.of(training, expression, solution)
        return replace(fit, origin=origin, rows_below_zero=below)

    def fit_stacked(self, reader: RowReader, rows: RowValues, sizes: Ints) -> StackedFits:
        """Fits those groups whose optimum is plain. `rows` holds one group after the other."""
        if not self._curve.can_fit_in_batch:
            return StackedFits([])
        (key,), fixed = reader.numeric, checked_fixed(reader.spec, self._curve.names)
        bounds = np.append(0, sizes.cumsum())
        return fit_stacked(
            self.curve(reader.spec), fixed, {key: rows.values[key]}, rows.y, rows.weights, bounds
        )

    def fit_separately(self, trainings: list[Training]) -> list[Outcome]:
        pooled, sizes = Training.pooled(trainings), np.array([each.extent.n for each in trainings])
        fits = self.fit_stacked(pooled.reader, pooled.rows, sizes)
        return [
            attempt(functools.partial(self.fit_rows, training, fits.solution(group)))
            for group, training in enumerate(trainings)
        ]


NAMED = tuple(map(Named, NAMED_CURVES.values()))
"""A kind of model for each built-in curve."""
