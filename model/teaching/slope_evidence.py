"""Tests a straight line's slope by permutation (shuffling y), the bootstrap and the t test."""

from dataclasses import dataclass

import numpy as np

from model.analysis.analysis import Analysis
from model.presentation.fit import interval_text
from model.presentation.listing import Listing
from model.refusal import Refusal
from model.stats.inverse import Interval
from model.stats.resampling import (
    Resamples,
    Resampling,
    Scheme,
    as_steep,
    percentile_interval,
    permutation_p,
    resample,
    shuffled_sd,
)
from model.support.arrays import Floats, Mask
from model.support.budget import Cost, misses_frame
from model.support.formatting import NO_VALUE, format_number, format_p, format_percent
from model.support.i18n import _


@dataclass(frozen=True, eq=False)
class Evidence:
    """The observed slope with its t test, and the slopes of the shuffles and resamples."""

    x: Floats
    y: Floats
    slope: float
    standard_error: float
    t_p: float
    """The p-value of the slope's t test."""
    t_interval: Interval
    level: float
    shuffled_sd: float
    """The standard deviation of the slope over all shuffles of y."""
    shuffles: Resamples
    bootstraps: Resamples

    def resamples(self, scheme: Scheme) -> Resamples:
        return self.shuffles if scheme is Scheme.SHUFFLE else self.bootstraps

    def slopes(self, scheme: Scheme) -> Floats:
        slopes = self.resamples(scheme).slopes
        return slopes[np.isfinite(slopes)]

    @property
    def interval(self) -> Interval | None:
        """The percentile bootstrap interval, or None with too few resamples."""
        return percentile_interval(self.slopes(Scheme.BOOTSTRAP), self.level)

    def in_tails(self, scheme: Scheme) -> Mask:
        """Which slopes are as steep as the observed one, or outside the bootstrap interval."""
        slopes = self.slopes(scheme)
        if scheme is Scheme.SHUFFLE:
            return as_steep(slopes, self.slope, self.shuffled_sd)
        low, high = self.interval or (-np.inf, np.inf)
        return (slopes < low) | (slopes > high)

    def last_points(self, scheme: Scheme) -> tuple[Floats, Floats]:
        """The x and y of the latest shuffle or resample."""
        rows = self.resamples(scheme).last_rows
        return self.x if scheme is Scheme.SHUFFLE else self.x[rows], self.y[rows]


def is_slow(analysis: Analysis, asked: Resampling) -> bool:
    values = analysis.table.id_count * (asked.shuffles + asked.bootstraps)
    return analysis.is_large or misses_frame(values * Cost.RESAMPLED_VALUE)


def weigh_evidence(analysis: Analysis, asked: Resampling) -> Evidence:
    if not analysis.is_straight_line:
        raise Refusal(_("This view needs a plain straight line: one x, degree 1, with intercept."))
    if analysis.document.spec.is_weighted:
        raise Refusal(_("Shuffling needs rows that count equally. Fit the line without weights."))
    fit, tests = analysis.least_squares, analysis.tests
    if fit.n < 3 or tests is None:
        raise Refusal(_("Testing a slope takes at least 3 rows."))
    data = analysis.linear.design.observations(analysis.training_rows)
    (x,), y = data.variables, data.y
    return Evidence(
        x,
        y,
        float(fit.coefficients[1]),
        float(fit.standard_errors[1]),
        float(tests.p[1]),
        (float(tests.low[1]), float(tests.high[1])),
        analysis.document.level,
        shuffled_sd(x, y),
        resample(x, y, Scheme.SHUFFLE, asked.shuffles, asked.seed),
        resample(x, y, Scheme.BOOTSTRAP, asked.bootstraps, asked.seed),
    )


def evidence_listing(evidence: Evidence) -> Listing:
    tails, interval = evidence.in_tails(Scheme.SHUFFLE), evidence.interval
    steep, count, level = int(tails.sum()), len(tails), format_percent(evidence.level)
    p, notes = format_p(permutation_p(steep, count)) if count else NO_VALUE, []
    if count:
        text = _("At least as steep, up or down: {steep} of {count}. So p = {fraction}.")
        notes.append(text.format(steep=steep, count=count, fraction=f"({steep} + 1)/({count} + 1)"))
    if len(evidence.bootstraps.slopes) and interval is None:
        notes.append(_("The bootstrap interval needs more resamples."))
    if lost := int(np.isnan(evidence.bootstraps.slopes).sum()):
        notes.append(_("Resamples left out, as all their x are equal: {count}.").format(count=lost))
    rows = [
        (_("Observed slope"), format_number(evidence.slope)),
        (_("p, shuffles"), p),
        (_("p, t test"), format_p(evidence.t_p)),
        (
            _("{level}, bootstrap").format(level=level),
            interval_text(*interval, 3) if interval else NO_VALUE,
        ),
        (f"{level}, t", interval_text(*evidence.t_interval, 3)),
    ]
    return Listing("", rows=rows, notes=tuple(notes))
