"""The fit along one predictor with the others held still, in the units of the data."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.document.questions import Question
from model.document.response import Response
from model.document.rows import RowReader
from model.kinds.fitted import Fitted
from model.refusal import Refusal
from model.stats.distributions import t_quantile
from model.stats.inverse import Curve, Function, Interval, Inverse
from model.support.arrays import Floats
from model.support.i18n import _
from model.support.lazy import lazy

Point = Mapping[int, float | str]
"""A value for each predictor, by column key."""


class Band(NamedTuple):
    """Fitted y with its confidence and prediction limits, which are NaN if the uncertainty is
    unknown."""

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
    fit: Fitted
    level: float
    ranges: Mapping[int, Interval]
    """The range of each numeric predictor over the fitted rows, by column key."""
    held: Point
    """The value at which each predictor is held while `column` varies, by column key."""
    column: int | None
    """The predictor that varies; None if all are text."""
    _answers: dict[tuple[Question, bool], Inverse] = field(default_factory=dict, init=False)

    @property
    def reader(self) -> RowReader:
        return self.fit.reader

    @lazy
    def response(self) -> Response:
        return Response.of(self.reader.response)

    def holding(self, point: Point) -> Profile:
        return replace(self, held={**self.held, **point})

    @lazy
    def _held_values(self) -> dict[int, NDArray[Any]]:
        return {key: np.array([value]) for key, value in self.held.items()}

    def values(self, x: NDArray[Any]) -> dict[int, NDArray[Any]]:
        """The values of every predictor along the profile, by column key."""
        return self._held_values | ({} if self.column is None else {self.column: x})

    def _noise(self, readings: int, weight: float | None) -> Function | None:
        """The standard deviation of the mean of new readings; None if their weight is unknown."""
        sd = self.fit.noise_sd / math.sqrt(readings)
        spec = self.reader.spec
        if not spec.is_weighted:
            return lambda x: np.full(len(x), sd)
        if spec.needs_sample_weight and weight is None:
            return None

        def noise(x: Floats) -> Floats:
            weights = self.reader.new_weights(self.values(x), self._mean(x), weight)
            return np.full(len(x), sd / np.sqrt(weights))

        return noise

    def _mean(self, x: Floats) -> Floats:
        return self.fit.mean(self.values(x), len(x))

    def _mean_and_error(self, x: Floats) -> tuple[Floats, Floats]:
        return self.fit.mean_and_error(self.values(x), len(x))

    @np.errstate(all="ignore")
    def measured(self, x: Floats) -> Floats:
        return self.fit.scale.measured(self._mean(x))

    @np.errstate(all="ignore")
    def band(self, x: Floats, weight: float | None = None) -> Band:
        (mean, error), noise = self._mean_and_error(x), self._noise(1, weight)
        t, scale = t_quantile(self.level, self.fit.dof), self.fit.scale
        new = np.hypot(error, noise(x) if noise else np.nan)
        return Band(
            scale.measured(mean), scale.interval(mean, t * error), scale.interval(mean, t * new)
        )

    @lazy
    def supported(self) -> Mapping[int, Interval]:
        """`ranges` narrowed to the rows of each held group. Beyond them the fit extrapolates."""
        ranges = dict(self.ranges)
        for column, within in self.fit.extent.within.items():
            if (label := self.held[column]) in within.labels:
                group = within.labels.index(label)
                own = within.low[:, group].tolist(), within.high[:, group].tolist()
                for key, low, high in zip(self.reader.numeric, *own, strict=True):
                    ranges[key] = max(low, ranges[key][0]), min(high, ranges[key][1])
        return ranges

    def _beyond(self, point: Point) -> bool:
        """Whether a point lies outside the `supported` ranges, by more than a root's rounding."""
        for key, (low, high) in self.supported.items():
            slack = 1e-12 * (self.ranges[key][1] - self.ranges[key][0])
            if not low - slack <= float(point[key]) <= high + slack:
                return True
        return False

    def predict(self, point: Point, weight: float | None = None) -> Prediction:
        at = self.holding(point)
        x = 0.0 if self.column is None else float(at.held[self.column])
        y, confidence, prediction = at.band(np.array([x]), weight)
        return Prediction(
            y.item(),
            (confidence[0].item(), confidence[1].item()),
            (prediction[0].item(), prediction[1].item()),
            at._beyond(at.held),
        )

    def require_column(self) -> int:
        if self.column is None:
            raise Refusal(_("Finding x from y needs an x that holds numbers."))
        return self.column

    @lazy
    def curve(self) -> Curve:
        key = self.require_column()
        return self.fit.along(key, self.ranges[key], self._held_values)

    def answer(self, question: Question, with_uncertainty: bool = True) -> Inverse:
        """x from y. Its errors and intervals take twice as long to find as x itself."""
        if (asked := (question, with_uncertainty)) not in self._answers:
            self._answers[asked] = self._invert(*asked)
        return self._answers[asked]

    def _invert(self, question: Question, with_uncertainty: bool) -> Inverse:
        curve, fit = self.curve, self.fit
        readings = fit.scale.fitted(np.array(question.readings))
        y = float(readings.sum()) / len(readings) if len(readings) else math.nan
        if not math.isfinite(y):
            return Inverse((), ())
        noise: Function | None = self._noise(len(readings), question.weight)
        if question.mean_response or not fit.family.has_noise:
            noise = np.zeros_like
        if fit.standard_errors is None or not (with_uncertainty and fit.dof > 0):
            noise = None
        found = curve.invert(y, t_quantile(self.level, fit.dof), noise)
        key = self.require_column()
        solutions = (
            each._replace(extrapolated=self._beyond({**self.held, key: each.x}))
            for each in found.solutions
        )
        ordered = sorted(solutions, key=lambda each: (each.extrapolated, each.x))
        return found._replace(solutions=tuple(ordered))
