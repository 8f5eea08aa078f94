"""The fit along one predictor with the others held still, in the units of the data."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.analysis.broken_curve import BrokenCurve
from model.document.document import Question
from model.document.response import Response
from model.document.rows import RowReader
from model.document.terms import MOST_DEGREE
from model.formula import Expression
from model.formula.shape import polynomial_degree
from model.kinds.design import Design
from model.refusal import Refusal
from model.stats.distributions import t_quantile
from model.stats.inverse import Curve, Function, Interval, Inverse
from model.stats.least_squares import Fit
from model.stats.transforms import Transform
from model.support.arrays import Floats
from model.support.i18n import _
from model.support.lazy import lazy

Point = Mapping[int, float | str]
"""A value for each predictor, by column key."""


class Band(NamedTuple):
    """Limits are NaN where the uncertainty is unknown."""

    y: Floats
    confidence: tuple[Floats, Floats]
    prediction: tuple[Floats, Floats]


class Prediction(NamedTuple):
    y: float
    confidence: Interval
    prediction: Interval
    extrapolated: bool


@dataclass(frozen=True, eq=False)
class Profile:
    reader: RowReader
    design: Design
    fit: Fit
    level: float
    ranges: Mapping[int, Interval]
    """Of each numeric predictor, over the fitted rows."""
    held: Point
    column: int | None
    """The predictor that varies; None if all are text."""
    _answers: dict[Question, Inverse] = field(default_factory=dict, init=False)

    @lazy
    def response(self) -> Response:
        return Response.of(self.reader.response)

    def holding(self, point: Point) -> Profile:
        return replace(self, held={**self.held, **point})

    @lazy
    def _held_values(self) -> dict[int, NDArray[Any]]:
        return {key: np.array([value]) for key, value in self.held.items()}

    def _values(self, x: NDArray[Any]) -> dict[int, NDArray[Any]]:
        return self._held_values | ({} if self.column is None else {self.column: x})

    def variables(self, x: NDArray[Any]) -> NDArray[Any]:
        return self.design.evaluate(self._values(x), len(x), x.dtype.type)

    def functions(self, x: NDArray[Any]) -> NDArray[Any]:
        return self.fit.basis.evaluate(self.variables(x))

    def _noise(self, readings: int, weight: float | None) -> Function | None:
        """The variance of the mean of new readings, in units of s²; None if their weight is."""
        if isinstance(self.design.spec.weights, int):
            return None if weight is None else lambda x: np.full(len(x), 1 / (readings * weight))

        def noise(x: Floats) -> Floats:
            weights = self.reader.weights(self._values(x))
            variances = np.full(len(x), 1 / readings)
            variances /= 1 if weights is None else np.abs(weights)
            return variances

        return noise

    @np.errstate(all="ignore")
    def measured(self, x: Floats) -> Floats:
        return self.response.measured(self.fit.mean_at(self.functions(x)))

    @np.errstate(all="ignore")
    def band(self, x: Floats, weight: float | None = None) -> Band:
        fit, functions, noise = self.fit, self.functions(x), self._noise(1, weight)
        mean, leverage = fit.mean_at(functions), fit.leverage_at(functions)
        width = t_quantile(self.level, fit.dof) * fit.residual_sd
        new = leverage + (noise(x) if noise else np.nan)
        return Band(
            self.response.measured(mean),
            self.response.interval(mean, width * np.sqrt(leverage)),
            self.response.interval(mean, width * np.sqrt(new)),
        )

    def _beyond(self, point: Point) -> bool:
        ranges = ((point[key], *self.ranges[key]) for key in point if key in self.ranges)
        return any(not low <= float(value) <= high for value, low, high in ranges)

    def predict(self, point: Point, weight: float | None = None) -> Prediction:
        at = self.holding(point)
        x = 0.0 if self.column is None else float(at.held[self.column])
        y, confidence, prediction = at.band(np.array([x]), weight)
        return Prediction(
            y.item(),
            (confidence[0].item(), confidence[1].item()),
            (prediction[0].item(), prediction[1].item()),
            self._beyond(at.held),
        )

    @lazy
    def curve(self) -> Curve:
        if self.column is None:
            raise Refusal(_("Finding x from y needs an x that holds numbers."))
        variables = self.design.variables
        own = [place for place, v in enumerate(variables) if self.column in v.factor().columns]
        transform = variables[own[0]].transform
        if any(isinstance(variables[place].transform, Expression) for place in own):
            return self._formula_curve(self.column, own)
        assert isinstance(transform, Transform)
        degree = int(self.fit.basis.layout.degrees[:, own[0]].max()) if len(own) == 1 else None
        return Curve(self.fit, self.functions, *self.ranges[self.column], degree, transform)

    def _formula_curve(self, column: int, own: list[int]) -> Curve:
        """`own` are the places of the variables that read the column."""
        powers = self.fit.basis.layout.degrees[:, own]
        factors = [self.design.variables[place].factor() for place in own]
        degrees = [polynomial_degree(factor.base, column) for factor in factors]
        if all(degree is not None and degree <= MOST_DEGREE for degree in degrees):
            degree = int((powers @ np.array(degrees)).max())
            if 1 <= degree <= MOST_DEGREE:
                return Curve(self.fit, self.functions, *self.ranges[column], degree)
        return BrokenCurve(
            self.fit,
            self.functions,
            *self.ranges[column],
            formulas=tuple(factor.base for factor in factors),
            column=column,
            held=self._held_values,
        )

    def answer(self, question: Question) -> Inverse:
        if question not in self._answers:
            self._answers[question] = self._invert(question)
        return self._answers[question]

    def _invert(self, question: Question) -> Inverse:
        curve, readings = self.curve, self.response.fitted(np.array(question.readings))
        y = float(readings.sum()) / len(readings)
        if not math.isfinite(y):
            return Inverse((), ())
        noise = self._noise(len(readings), question.weight)
        t = t_quantile(self.level, self.fit.dof)
        found = curve.invert(y, t, np.zeros_like if question.mean_response else noise)
        if self._beyond({key: value for key, value in self.held.items() if key != self.column}):
            solutions = sorted(s._replace(extrapolated=True) for s in found.solutions)
            return found._replace(solutions=tuple(solutions))
        return found
