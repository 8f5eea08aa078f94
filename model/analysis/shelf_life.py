"""Shelf life after ICH Q1E: pool the batches as far as tests allow, then follow the bounds."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.profile import Profile
from model.document.document import Document, ModelSpec, Question
from model.document.rows import RowReader, RowValues
from model.document.terms import Term
from model.kinds.design import MOST_GROUPS
from model.refusal import Refusal
from model.stats.distributions import f_test, t_p_value
from model.support.arrays import Floats
from model.support.i18n import _
from model.table import Cells, Column

POOLING_LEVEL = 0.25
_BATCH_NAME = re.compile(r"((số|mã) )?(batch|lot|lô)(\W|_|id|no|$)", re.IGNORECASE)
Pooling = Literal["common_line", "common_slope", "separate_lines"]


class BatchLine(NamedTuple):
    name: str | None
    """None for the one line of all batches."""
    profile: Profile
    """Its confidence band is the bound that counts."""
    shelf_life: float
    """Infinite if the bound never meets a limit."""
    limit: float
    """The limit that it meets."""
    line_crossing: float
    """When the line itself meets that limit; NaN if it never does."""
    slope: float
    slope_p: float


@dataclass(frozen=True, eq=False)
class ShelfLife:
    document: Document
    time: Column
    model: Pooling
    p_slopes: float
    p_intercepts: float
    lines: tuple[BatchLine, ...]
    rows: RowValues
    """Those that were used; with batches, `values` holds their labels."""
    batches: tuple[str, ...]
    sparse_batches: tuple[str, ...]
    """Those with only two time points."""

    @property
    def limiting(self) -> BatchLine:
        return min(self.lines, key=lambda line: line.shelf_life)

    @property
    def last_time(self) -> float:
        return self.limiting.profile.ranges[self.time.key][1]

    @property
    def far_beyond_data(self) -> bool:
        """Q1E allows extrapolation to twice the period that the data cover, at most."""
        return 2 * self.last_time < self.limiting.shelf_life < math.inf

    @property
    def trend_is_significant(self) -> bool:
        return self.limiting.slope_p < 1 - self.document.level

    def as_one_line(self) -> Document:
        """The document with one straight line as its model, which these rows always allow."""
        spec = ModelSpec(self.document.spec.y, (Term.of(self.time.key),))
        return replace(self.document, spec=spec, shown=None, predict_at=None, pin=None)

    def times(self) -> Floats:
        """Where to draw the lines: over the data and past the answer, within reason."""
        line = self.limiting
        ends = [end for end in (line.shelf_life, line.line_crossing) if end < 6 * self.last_time]
        start = min(0, line.profile.ranges[self.time.key][0])
        return np.linspace(start, 1.12 * max([self.last_time, *ends]), 80)


def evident_batch(document: Document) -> int | None:
    """Overlooking the batches would pool them untested, which can overstate the shelf life."""
    return next((c.key for c in document.table.columns if _BATCH_NAME.match(c.name)), None)


def shelf_life(document: Document) -> ShelfLife:
    """Each batch is an unweighted straight line in time, whatever else the main fit does."""
    setup, table = document.shelf_life, document.table
    limits = [limit for limit in (setup.lower, setup.upper) if limit is not None]
    if not limits:
        raise Refusal(_("Give a lower limit, an upper limit or both."))
    if len(limits) == 2 and limits[0] >= limits[1]:
        raise Refusal(_("The lower limit must be below the upper limit."))
    reader = RowReader(table, replace(document.spec, weights=None))
    candidates = [key for key in reader.numeric if key != setup.batch]
    if not candidates or setup.batch in reader.response.columns:
        raise Refusal(_("Time and response need a column of numbers each, apart from the batch."))
    time = table.column(document.shown if document.shown in candidates else candidates[0])
    xs: tuple[Term, ...] = (Term.of(time.key),)
    if setup.batch is not None:
        # Batches may be numbered; as labels they are groups all the same.
        labels = table.column(setup.batch).labels(slice(0, table.id_count))
        cells = Cells(np.full(len(labels), np.nan), labels)
        table = table.with_columns(
            [Column.loaded(setup.batch, table.column(setup.batch).name, cells)]
        )
        table = table.leave_out(np.flatnonzero(labels == ""))
        xs += (Term.of(setup.batch), xs[0].times(Term.of(setup.batch)))
    level = document.level if len(limits) == 2 else 2 * document.level - 1
    if level <= 0:
        raise Refusal(_("A one-sided bound needs a confidence level above 0.5, such as 0.95."))

    def analysis_of(terms: int) -> Analysis:
        return Analysis(Document(ModelSpec(reader.response, xs[:terms]), level, table=table))

    common = analysis_of(1)
    rows = analysis_of(3).reader.training(slice(0, table.id_count))
    time_points = _time_points(rows, time.key, setup.batch)
    if len(rows.y) <= 2 * max(len(time_points), 1):
        message = _("There are too few rows to estimate the scatter. Measure at a third time.")
        names = ", ".join(f"“{name}”" for name in time_points)
        raise Refusal(f"{names}: {message}" if names else message)

    model: Pooling = "common_line"
    chosen, p_slopes, p_intercepts = common, math.nan, math.nan
    if len(time_points) > 1:
        parallel, separate = analysis_of(2), analysis_of(3)
        p_slopes = _p_value(parallel, separate)
        if p_slopes < POOLING_LEVEL:
            model, chosen = "separate_lines", separate
        elif (p_intercepts := _p_value(common, parallel)) < POOLING_LEVEL:
            model, chosen = "common_slope", parallel
    profile = chosen.profile
    profiles: dict[str | None, Profile] = {None: profile}
    if setup.batch is not None and chosen is not common:
        profiles = {name: profile.holding({setup.batch: name}) for name in time_points}
    lines = tuple(_follow(*item, setup.lower, setup.upper) for item in profiles.items())
    sparse = tuple(name for name, count in time_points.items() if count == 2)
    batches = tuple(time_points)
    return ShelfLife(document, time, model, p_slopes, p_intercepts, lines, rows, batches, sparse)


def _time_points(rows: RowValues, time: int, batch: int | None) -> dict[str, int]:
    """The number of different times in each batch."""
    if batch is None:
        return {}
    labels = rows.values[batch]
    names = sorted(set(labels.tolist()))
    if len(names) > MOST_GROUPS:
        message = _("There are more than {most} batches. Is this the batch column?")
        raise Refusal(message.format(most=MOST_GROUPS))
    counts = {name: len(np.unique(rows.values[time][labels == name])) for name in names}
    if single := [name for name, count in counts.items() if count < 2]:
        message = _(
            "Batch {names} has only one time point, so it has no trend. "
            "Add time points or leave its rows out."
        )
        raise Refusal(message.format(names=", ".join(f"“{name}”" for name in single[:10])))
    return counts


def _p_value(simpler: Analysis, fuller: Analysis) -> float:
    small, large = simpler.fit, fuller.fit
    return f_test(small.sse - large.sse, small.dof - large.dof, large.sse, large.dof)[1]


def _follow(
    name: str | None, profile: Profile, lower: float | None, upper: float | None
) -> BatchLine:
    low, high = profile.band(np.zeros(1)).confidence
    meetings = []
    for limit, sign, bound in (lower, 1, low.item()), (upper, -1, high.item()):
        if limit is not None:
            answer = profile.answer(Question((limit,), mean_response=True))
            starts = [max(start, 0) for start, end in answer.intervals or () if end >= 0]
            when = min(starts, default=math.inf) if sign * (bound - limit) > 0 else 0.0
            crossing = next((found.x for found in answer.solutions if found.x >= 0), math.nan)
            meetings.append((when, limit, crossing))
    fit, curve, start = profile.fit, profile.curve, np.zeros(1)
    slope = curve.slopes(start).item()
    error = fit.residual_sd * math.sqrt(fit.leverage_at(curve.derivatives(start)).item())
    slope_p = t_p_value(slope / error, fit.dof) if error else float(not slope)
    return BatchLine(name, profile, *min(meetings), slope, slope_p)
