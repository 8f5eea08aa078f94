"""ICH Q1E shelf life: test by ANCOVA whether the batches can be pooled, then find when a confidence
bound of the mean meets a specification limit."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from model.document import shaping
from model.document.document import Document
from model.document.open_questions import leave_out
from model.document.quantity import shown_label
from model.document.response import Response
from model.document.rows import RowValues
from model.meaning.questions import OpenQuestion, Unsettled
from model.meaning.times import time_unit
from model.parsing.times import TimeUnit
from model.refusal import Refusal
from model.stability import limit_slips
from model.stability.extrapolation import Extrapolation, Rule
from model.stability.settings import attributes_of, limits_of
from model.stability.study import Study, study_of
from model.stats import batch_lines
from model.stats.batch_lines import CentredLine, Pooled
from model.stats.distributions import t_p_value, t_quantile
from model.support.arrays import Floats, Ints, Mask
from model.support.i18n import _
from model.support.lazy import lazy
from model.table import Column, name_key

POOLING_LEVEL = 0.25
CURVATURE_LEVEL = 0.01
MOST_BATCHES = 200
Pooling = Literal["common_line", "common_slope", "separate_lines"]


class BatchLine(NamedTuple):
    name: str | None
    """The batch's name; None for the common line of all batches."""
    line: CentredLine
    shelf_life: float
    """When the confidence bound first meets a limit; infinite if it never does."""
    limit: float
    """The specification limit that the confidence bound meets first."""
    line_crossing: float
    """When the fitted line itself meets `limit`; NaN if it never does."""
    slope_p: float


class FittedLimit(NamedTuple):
    """A specification limit, as given and on the scale on which y is fitted."""

    given: float
    level: float
    """The limit on the scale on which y is fitted."""
    side: int
    """1 for a lower limit on the fitted scale, −1 for an upper. A transform may swap them."""


class Support(NamedTuple):
    """The longest shelf life that can be claimed, and what stops it from being longer."""

    time: float
    reason: Literal["bound", "twice", "year", "half_again", "half_year", "record", "failure"]
    """`bound` is the confidence bound, and `failure` an out-of-specification result. The rest are
    limits on extrapolation from the shortest batch record X: 2X, X + 12 months, 1.5X, X + 6 months,
    and X."""
    row: int | None = None
    """The row id of the out-of-specification result, if `reason` is `failure`."""


@dataclass(frozen=True, eq=False)
class ShelfLife:
    """The shelf-life analysis of one attribute at one storage condition."""

    study: Study
    batches: tuple[str, ...]
    """The batch names; empty without a batch column."""
    numbers: Ints
    """Each row's batch, as an index into `batches`."""
    fits: dict[Pooling, Pooled]
    """The fit of each ANCOVA model; with a single batch, only the common line."""
    fitted_limits: list[FittedLimit]

    @property
    def document(self) -> Document:
        return self.study.document

    @property
    def rows(self) -> RowValues:
        return self.study.rows

    @property
    def time(self) -> Column:
        return self.study.time

    @property
    def unit(self) -> TimeUnit | None:
        return time_unit(self.study.table, self.time)

    @lazy
    def response(self) -> Response:
        return Response.of(self.study.reader.response)

    @lazy
    def p_slopes(self) -> float:
        """The p value of the test that the batches share a slope; NaN for a single batch."""
        if len(self.fits) == 1:
            return math.nan
        return self.fits["separate_lines"].test_against(self.fits["common_slope"])[1]

    @lazy
    def p_intercepts(self) -> float:
        """The p value of the test that the batches share an intercept; NaN unless the slopes
        pool."""
        if len(self.fits) == 1 or self.p_slopes < POOLING_LEVEL:
            return math.nan
        return self.fits["common_slope"].test_against(self.fits["common_line"])[1]

    @property
    def model(self) -> Pooling:
        if self.p_slopes < POOLING_LEVEL:
            return "separate_lines"
        return "common_slope" if self.p_intercepts < POOLING_LEVEL else "common_line"

    @property
    def fit(self) -> Pooled:
        """The fit of the model that the poolability tests chose."""
        return self.fits[self.model]

    @property
    def total_squares(self) -> float:
        return float(np.square(self.rows.y - self.rows.y.mean()).sum())

    @lazy
    def _margin(self) -> float:
        fit, sides = self.fit, len(limits_of(self.document).given)
        return t_quantile(self.document.level, fit.dof, sides) * fit.residual_sd

    def band(self, line: CentredLine, times: Floats) -> tuple[Floats, Floats, Floats]:
        """The line and its lower and upper bounds, in the units of the data."""
        middle, margin = line.at(times), self._margin * np.sqrt(line.leverage(times))
        return self.response.measured(middle), *self.response.interval(middle, margin)

    @lazy
    def lines(self) -> tuple[BatchLine, ...]:
        names = (None,) if self.model == "common_line" else self.batches
        return tuple(map(self._batch_line, names, self.fit.lines))

    def _batch_line(self, name: str | None, line: CentredLine) -> BatchLine:
        meetings = []
        for limit, level, side in self.fitted_limits:
            crossing = line.centre + (level - line.height) / (line.slope or math.nan)
            when = line.reaches(level, side, self._margin)
            meetings.append((when, limit, crossing if crossing >= 0 else math.nan))
        return BatchLine(name, line, *min(meetings), _slope_p(self.fit, line))

    @lazy
    def limiting(self) -> BatchLine:
        """The line whose confidence bound meets a limit first."""
        return min(self.lines, key=lambda line: line.shelf_life)

    @property
    def row_times(self) -> Floats:
        return self.rows.values[self.time.key]

    @lazy
    def measured(self) -> Floats:
        """The fitted rows' results in the units of the limits, so before any transform."""
        key = self.response.column
        return self.rows.y if key is None else self.rows.values[key]

    @lazy
    def last_times(self) -> Floats:
        """The last time point of each batch."""
        last = np.full(self.numbers.max() + 1, -np.inf)
        np.maximum.at(last, self.numbers, self.row_times)
        return last

    @lazy
    def failing(self) -> Mask:
        """A mask of the rows whose result is out of specification."""
        return limits_of(self.document).exclude(self.measured)

    @lazy
    def course(self) -> limit_slips.Course:
        """Where the results start, and which way the batches' common slope takes them."""
        fit, times = self.fits.get("common_slope", self.fit), self.row_times
        line = fit.lines[0]
        step = line.centre + np.array([0, np.ptp(times) / 100])
        before, after = self.response.measured(line.at(step))  # A transform may reverse the slope.
        moves = _slope_p(fit, line) < 1 - self.document.level
        direction = int(after > before) - int(after < before) if moves else 0
        return limit_slips.Course(self.measured, self.measured[times == times.min()], direction)

    @lazy
    def doubt_about_limits(self) -> OpenQuestion[Document] | None:
        return limit_slips.doubt_about(limits_of(self.document), self.course)

    @property
    def needs_extrapolation(self) -> bool:
        """Whether the statistical estimate lies beyond the shortest batch's record."""
        return bool(self.limiting.shelf_life > self.last_times.min())

    @lazy
    def extrapolation(self) -> Extrapolation:
        return Extrapolation(self.study)

    def _caps(self) -> list[Support]:
        """Q1E's limits on extrapolation. Times with no unit count as months, as most are."""
        record, rule = float(self.last_times.min()), self.extrapolation.rule
        year = TimeUnit.YEARS.convert(1, self.unit or TimeUnit.MONTHS)
        if rule is Rule.ROOM:
            return [Support(2 * record, "twice"), Support(record + year, "year")]
        if rule in (Rule.ROOM_INTERMEDIATE_HOLDS, Rule.REFRIGERATOR):
            return [Support(1.5 * record, "half_again"), Support(record + year / 2, "half_year")]
        return [Support(record, "record")]

    @lazy
    def support(self) -> Support:
        """The shelf life that can be claimed: the statistical estimate, cut short by any earlier
        out-of-specification result and by the limit on extrapolation."""
        estimate = self.limiting.shelf_life
        found = [Support(estimate, "bound"), *self._caps()]
        times = self.row_times
        places = np.flatnonzero(self.failing & (times < estimate))
        places = places[np.argsort(times[places], kind="stable")]
        for place in places[np.unique(self.numbers[places], return_index=True)[1]]:
            before = times[(self.numbers == self.numbers[place]) & (times < times[place])]
            found.append(
                Support(float(before.max(initial=0)), "failure", int(self.rows.ids[place]))
            )
        return min(found, key=lambda support: support.time)

    @property
    def is_extrapolated(self) -> bool:
        """Whether the supported shelf life lies beyond the shortest batch's record."""
        return bool(self.support.time > self.last_times.min())

    @property
    def far_beyond_data(self) -> bool:
        return 2 * float(self.last_times.max()) < self.limiting.shelf_life < math.inf

    @property
    def trend_is_significant(self) -> bool:
        return self.limiting.slope_p < 1 - self.document.level

    @lazy
    def curvature_p(self) -> float:
        numbers = 0 * self.numbers if self.model == "common_line" else self.numbers
        fit, parallel = self.fit, self.model == "common_slope"
        return batch_lines.curvature_p(self.row_times, fit, numbers, parallel)

    @property
    def is_curved(self) -> bool:
        return self.curvature_p < CURVATURE_LEVEL

    @property
    def sparse_batches(self) -> list[str]:
        """The names of the batches with only two time points."""
        counts = _time_points(self.row_times, self.numbers)
        return [name for name, count in zip(self.batches, counts, strict=False) if count == 2]

    def times(self) -> Floats:
        """The times at which to draw the lines: over the data, and on to a nearby shelf life."""
        line, last = self.limiting, float(self.last_times.max())
        ends = [t for t in (line.shelf_life, line.line_crossing, self.support.time) if t < 6 * last]
        return np.linspace(min(0, self.row_times.min()), 1.12 * max([last, *ends]), 80)


def _slope_p(fit: Pooled, line: CentredLine) -> float:
    error = fit.residual_sd / math.sqrt(line.spread)
    return t_p_value(line.slope / error, fit.dof) if error else float(not line.slope)


def _time_points(times: Floats, numbers: Ints) -> Ints:
    """How many different times each batch has."""
    return np.bincount(np.unique(numbers + 1j * times).real.astype(np.intp))


def _require_trends(study: Study, batches: tuple[str, ...], numbers: Ints) -> None:
    single = np.flatnonzero(_time_points(study.rows.values[study.time.key], numbers) < 2)
    if len(single) and len(single) < len(batches):
        ids = study.rows.ids[np.isin(numbers, single)]
        message = _("Batch {names} has only one time point, so it has no trend.")
        names = shaping.quoted([batches[place] for place in single])
        raise Unsettled(OpenQuestion(message.format(names=names), [leave_out(study.table, ids)]))
    if len(single) or len(numbers) <= 2 * max(len(batches), 1):
        message = _("There are too few rows to estimate the scatter. Measure at a third time.")
        raise Refusal(f"{shaping.quoted(batches)}: {message}" if batches else message)


def _fitted_limits(study: Study) -> list[FittedLimit]:
    limits, response, found = limits_of(study.document), Response.of(study.reader.response), []
    for limit, side in (limits.lower, 1), (limits.upper, -1):
        if limit is not None:
            level, beside = response.fitted(np.array([limit, limit + 1e-6 * (abs(limit) or 1)]))
            if not math.isfinite(level):
                message = _("The limit {limit} has no place on the scale on which y is fitted.")
                raise Refusal(message.format(limit=study.response.exact(limit)))
            found.append(FittedLimit(limit, float(level), -side if beside < level else side))
    return found


def shelf_life(document: Document) -> ShelfLife:
    """The Q1E shelf life, from unweighted straight lines in time whatever the main fit is."""
    limits = limits_of(document).given
    if not limits:
        if document.spec.y and len(attributes_of(document)) > 1:
            message = _("Give a limit for {name}, or remove that attribute.")
            raise Refusal(message.format(name=shown_label(document.table, document.spec.y)))
        raise Refusal(_("Give a lower limit, an upper limit or both."))
    if len(limits) == 1 and document.level <= 0.5:
        raise Refusal(_("A one-sided bound needs a confidence level above 0.5, such as 0.95."))
    study = study_of(document)
    labels = study.batch_labels.tolist()
    names = sorted(set(labels), key=name_key)
    if len(names) > MOST_BATCHES:
        message = _("There are more than {most} batches. Is this the batch column?")
        raise Refusal(message.format(most=MOST_BATCHES))
    places = {name: place for place, name in enumerate(names)}
    numbers = np.array([places[label] for label in labels], np.intp)
    batches = tuple(filter(None, names))
    _require_trends(study, batches, numbers)
    x, y = study.rows.values[study.time.key], study.rows.y
    fits: dict[Pooling, Pooled] = {"common_line": batch_lines.pooled(x, y, 0 * numbers, True)}
    if len(batches) > 1:
        fits["common_slope"] = batch_lines.pooled(x, y, numbers, common_slope=True)
        fits["separate_lines"] = batch_lines.pooled(x, y, numbers, common_slope=False)
    if not all(math.isfinite(fit.sse) for fit in fits.values()):
        raise Refusal(
            _("The numbers are too large or too small for this model. Change their units.")
        )
    result = ShelfLife(study, batches, numbers, fits, _fitted_limits(study))
    limit_slips.require_possible(limits_of(document), result.course)
    return result
