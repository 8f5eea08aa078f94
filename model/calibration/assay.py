"""Computes each unknown sample's x from the calibration curve, and flags those out of range."""

from dataclasses import replace
from enum import Enum
from statistics import fmean, stdev
from typing import Literal, NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.calibration.acceptance import Acceptance, acceptance, verdict
from model.calibration.read_back import detection_limits, read_back
from model.calibration.settings import CalibrationSettings, anchors_of, criteria_of
from model.calibration.table_samples import problem_of
from model.document.questions import Question
from model.stats.inverse import Interval, Solution
from model.support.formatting import format_number
from model.support.i18n import _
from model.support.lazy import lazy
from model.table.roles import Role

_LANDMARKS = np.array([0.1, 0.35, 0.65, 0.9])
"""Where to sample the curve, as fractions of the way from the standards' least y to the
greatest."""
_STANDARDS_LOOKED_AT = 500


class Flag(Enum):
    BELOW_STANDARDS = "below the lowest standard"
    BELOW_QUANTITATION = "below the limit of quantitation"
    ABOVE_STANDARDS = "above the highest standard"

    @property
    def side(self) -> Literal["below", "above"]:
        return "above" if self is Flag.ABOVE_STANDARDS else "below"


class SampleResult(NamedTuple):
    found: tuple[Solution, ...]
    """The sample's x before the dilution factor is applied.

    It is every solution within the standards' range, or else the nearest one on the sample's side
    of that range.
    """
    intervals: tuple[Interval, ...] | None
    """The confidence intervals that contain the solutions in `found`, before the dilution
    factor."""
    dilution: float
    flag: Flag | None
    cv: float | None = None
    """The coefficient of variation of the x values that the repeat readings give singly."""
    scatters: bool = False
    """Whether the repeat readings disagree: their CV is over the limit, or some give no single
    x."""
    problem: str = ""
    """Why the sample cannot be given a result."""

    @property
    def value(self) -> float | None:
        """The result: x times the dilution factor. None unless there is exactly one x."""
        return self.found[0].x * self.dilution if len(self.found) == 1 else None


class Assay:
    """Computes unknown samples' results from one fit. Refuses a model that has no numeric x."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.profile = analysis, analysis.profile
        self._key = self.profile.require_column()
        self.cv_limit = CalibrationSettings.of(analysis.document).cv_limit

    @lazy
    def run_passed(self) -> bool | None:
        """Whether the run meets its criteria; None without criteria, or with an open question."""
        judged = self._acceptance and verdict(self.analysis)
        return judged.passed if judged else None

    @lazy
    def _acceptance(self) -> Acceptance | None:
        return acceptance(self.analysis) if self.analysis.kind.family.has_noise else None

    @lazy
    def ends(self) -> Interval:
        """The calibrated range of x, without blanks, anchor points or the failing end levels of an
        accepted curve."""
        analysis, (low, high) = self.analysis, self.profile.ranges[self._key]
        column = analysis.table.column(self._key)
        if (judged := self._acceptance) and judged.curve_passed and judged.range:
            return judged.range
        if anchors_of(analysis.document) and analysis.kind.family.has_noise:
            back = read_back(analysis)
            if len(x := back.x[back.is_standard & back.used]):
                return float(x.min()), float(x.max())
        if low == 0 < high and column.origin is None and column.role is not Role.TIME:
            x = analysis.reader.training(slice(0, analysis.table.id_count)).values[self._key]
            lowest = float(x[x > 0].min(initial=high))
            return lowest if lowest < high else low, high
        return low, high

    @lazy
    def _q2_limit(self) -> float | None:
        """ICH Q2's limit of quantitation. It is a distance from zero, so there is none for a date,
        or for an x that can be negative."""
        limits = detection_limits(self.analysis)
        dated = self.analysis.table.column(self._key).origin is not None
        return limits.quantitation if limits and self.ends[0] >= 0 and not dated else None

    @property
    def quantitation_limit(self) -> float | None:
        """The limit of quantitation; None under criteria, where the standards set the range."""
        return None if criteria_of(self.analysis.document) else self._q2_limit

    @lazy
    def misfit(self) -> str:
        """The warning that a calibration's line is too far from its standards to quantify anything
        in their range; otherwise empty."""
        limit = self._q2_limit if CalibrationSettings.are_in(self.analysis.document) else None
        if limit is None or limit <= (high := self.ends[1]):
            return ""
        return _(
            "A line does not fit these standards: its limit of quantitation, {limit}, "
            "is above the highest of them, {high}."
        ).format(limit=format_number(limit), high=format_number(high, 6))

    @property
    def gives_results(self) -> bool:
        return not (self.quantitation_limit and self.misfit)

    @lazy
    def bend(self) -> str:
        """The warning that a calibration's standards curve away from its line. It is empty if the
        run passes its criteria all the same, or if `misfit` says more."""
        is_line = CalibrationSettings.are_in(self.analysis.document) and self._q2_limit
        if not is_line or self.misfit or self.run_passed:
            return ""
        if all(found.kind != "curve" for found in Diagnostics(self.analysis).findings):
            return ""
        return _("The standards bend away from the line, which biases the results. Try degree 2.")

    def bound(self, flag: Flag) -> float:
        """The end of the range of quantitation that a flagged x lies beyond."""
        low, high = self.ends
        return high if flag is Flag.ABOVE_STANDARDS else max(low, self.quantitation_limit or low)

    def result(self, sample: Question) -> SampleResult:
        problem = problem_of(sample)
        if not (problem or self.gives_results):
            problem = _("the line does not fit")
        if problem:
            return SampleResult((), None, sample.dilution, None, problem=problem)
        result = self._of_mean(sample)
        is_dated = self.analysis.table.column(self._key).origin is not None
        if len(sample.readings) < 2 or is_dated:
            return result
        each = (replace(sample, readings=(y,), parts=()) for y in sample.readings)
        singles = (self._of_mean(reading, with_uncertainty=False) for reading in each)
        xs = [single.found[0].x for single in singles if len(single.found) == 1]
        if len(xs) < len(sample.readings) or not fmean(xs):
            # The mean may hide a reading that lies beyond the curve's plateau.
            return result._replace(scatters=len(result.found) == 1 and len({*sample.readings}) > 1)
        cv = stdev(xs) / abs(fmean(xs))
        return result._replace(cv=cv, scatters=cv > self.cv_limit)

    def _of_mean(self, sample: Question, with_uncertainty: bool = True) -> SampleResult:
        if not sample.readings:
            return SampleResult((), None, sample.dilution, None)
        solutions, intervals = self.profile.answer(sample, with_uncertainty)
        found = tuple(solution for solution in solutions if not self._side_of(solution.x))
        flag = None
        if not found:
            found, flag = self._outside(sample.y, solutions)
        elif (limit := self.quantitation_limit) is not None and found[0].x < limit:
            flag = Flag.BELOW_QUANTITATION
        if intervals is not None:
            intervals = tuple(i for i in intervals if any(i[0] <= s.x <= i[1] for s in found))
        return SampleResult(found, intervals, sample.dilution, flag)

    def _side_of(self, x: float) -> Flag | None:
        low, high = self.ends
        slack = 1e-12 * (high - low)
        if x < low - slack:
            return Flag.BELOW_STANDARDS
        return Flag.ABOVE_STANDARDS if x > high + slack else None

    def _outside(
        self, y: float, solutions: tuple[Solution, ...]
    ) -> tuple[tuple[Solution, ...], Flag | None]:
        """The nearest solution and the flag of a sample outside the calibrated range.

        The sample's y decides between below and above, because past a plateau a curve has no root,
        or only a root on another branch.
        """
        middle = fmean(self.ends)
        nearest_first = sorted(solutions, key=lambda solution: abs(solution.x - middle))
        low, high = self.profile.ranges[self._key]
        if among := [s for s in nearest_first if low <= s.x <= high]:
            return (among[0],), self._side_of(among[0].x)
        if len(self._landmarks) > 1:
            # Far from all of them, the distances would round to the same number.
            y = min(max(y, min(self._landmarks)), max(self._landmarks))
            closest = min(self._landmarks, key=lambda level: abs(level - y))
            above = self._landmarks[closest] > fmean(self._landmarks.values())
            flag: Flag | None = Flag.ABOVE_STANDARDS if above else Flag.BELOW_STANDARDS
        else:
            flag = self._side_of(nearest_first[0].x) if solutions else None
        return tuple(s for s in nearest_first if self._side_of(s.x) is flag)[:1], flag

    @lazy
    def _landmarks(self) -> dict[float, float]:
        """A few points of the curve within the standards' range, as a map from measured y to x."""
        rows = self.analysis.reader.sample(_STANDARDS_LOOKED_AT)
        if not len(rows.y):
            return {}
        levels = rows.y.min() + np.ptp(rows.y) * _LANDMARKS
        landmarks = {}
        for level, measured in zip(levels, self.profile.response.measured(levels), strict=True):
            roots = self.profile.curve.roots(float(level)).tolist()
            if inside := [x for x in roots if not self.profile.curve.beyond(x)]:
                landmarks[float(measured)] = fmean(inside)
        return landmarks
