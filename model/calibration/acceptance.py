"""Judges a calibration run against its acceptance criteria, and compares weightings by the error
with which they read back (back-calculate) the standards."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.calibration.criteria import Criteria
from model.calibration.read_back import ReadBack, read_back
from model.calibration.settings import criteria_of
from model.document.open_questions import open_questions
from model.document.spec import RowWeights
from model.meaning.labels import SampleKind
from model.stats.inverse import Interval
from model.support.arrays import Floats, Ints, Mask

WEIGHTINGS: tuple[RowWeights, ...] = None, "1/x", "1/x^2"
_ROUNDING = 1e-9
"""Slack for rounding error, so that a standard exactly on its limit passes."""


class QcAcceptance(NamedTuple):
    """How the run's quality-control samples (QCs) compare with the criteria."""

    passes: Mask
    """Whether each QC passes. A QC fails if it is left out, not read back or `outside`."""
    outside: Mask
    """Whether each QC's nominal x, as diluted, lies outside the accepted range."""
    passing: Ints
    """The number of QCs that pass at each level."""
    level_passes: Mask
    without_level: int
    """The number of QCs with no nominal x. Any such QC fails the run, as it might fail its
    level."""

    @property
    def needed(self) -> int:
        """The number of QCs that must pass: two thirds."""
        return math.ceil(2 * len(self.passes) / 3)

    @property
    def enough(self) -> bool:
        return int(self.passes.sum()) >= self.needed

    @property
    def passed(self) -> bool:
        return self.enough and bool(self.level_passes.all()) and not self.without_level


class Acceptance(NamedTuple):
    criteria: Criteria
    limits: Floats
    """Each level's allowed deviation, as a fraction of its nominal x."""
    passes: Mask
    """Whether each row passes. A standard that is left out, or cannot be read back, fails."""
    passing: Ints
    """The number of standards that pass at each level."""
    level_passes: Mask
    """Whether each level passes, which takes at least half of its standards."""
    standards: int
    """The number of standards at all the levels together."""
    to_reject: Mask
    """Whether each row is a failing standard that is still in the fit."""
    range: Interval | None
    """The accepted range of x: from the lowest to the highest passing standard of a passing
    level."""
    qc: QcAcceptance | None = None

    @property
    def standards_needed(self) -> int:
        return math.ceil(self.criteria.share * self.standards - _ROUNDING)

    @property
    def enough_standards(self) -> bool:
        return int(self.passing.sum()) >= self.standards_needed

    @property
    def enough_levels(self) -> bool:
        return int(self.level_passes.sum()) >= self.criteria.levels

    @property
    def curve_passed(self) -> bool:
        """Whether the standards meet the criteria. `passed` also requires the QCs to."""
        return self.enough_standards and self.enough_levels and not self.to_reject.any()

    @property
    def passed(self) -> bool:
        return self.curve_passed and (self.qc is None or self.qc.passed)


def _within(back: ReadBack, limits: Floats) -> Mask:
    passes, read = back.is_read.copy(), back.is_read
    passes[read] = np.abs(back.recovery[read] - 1) <= limits[back.level_of[read]] + _ROUNDING
    return passes


def accept(back: ReadBack, criteria: Criteria) -> Acceptance:
    """Judge the standards, but not the QCs, against the criteria.

    The lowest and highest levels are those in the table, so leaving out an end level does not
    loosen the limit of the next level.
    """
    levels = back.levels
    limits = np.full(len(levels.x), criteria.within)
    limits[-1:], limits[:1] = criteria.at_highest, criteria.at_lowest
    passes = _within(back, limits)
    passing = back.count_by_level(passes)
    level_passes = 2 * passing >= levels.standards
    if criteria.rsd is not None:
        level_passes &= ~(levels.rsd > criteria.rsd + _ROUNDING)
    good = back.x[passes][level_passes[back.level_of[passes]]]
    return Acceptance(
        criteria,
        limits,
        passes,
        passing,
        level_passes,
        int(levels.standards.sum()),
        back.is_standard & back.used & ~passes,
        (float(good.min()), float(good.max())) if len(good) else None,
    )


def _accept_qcs(qcs: ReadBack, curve: Acceptance) -> QcAcceptance:
    # A curve that fails has no accepted range, so its QCs are judged by their accuracy alone.
    low, high = curve.range if curve.range and curve.curve_passed else (0, math.inf)
    measured = qcs.x / qcs.dilutions
    outside = (measured < low * (1 - _ROUNDING)) | (measured > high * (1 + _ROUNDING))
    outside &= qcs.is_standard
    passes = _within(qcs, np.full(len(qcs.levels.x), curve.criteria.within)) & ~outside
    passing = qcs.count_by_level(passes)
    level_passes = 2 * passing >= qcs.levels.standards
    return QcAcceptance(passes, outside, passing, level_passes, int((~qcs.is_standard).sum()))


def acceptance(analysis: Analysis) -> Acceptance | None:
    """The standards and QCs judged against the criteria; None if no criteria are chosen."""
    if (criteria := criteria_of(analysis.document)) is None:
        return None
    curve, qcs = accept(read_back(analysis), criteria), read_back(analysis, SampleKind.QC)
    return curve._replace(qc=_accept_qcs(qcs, curve)) if len(qcs.ids) else curve


def verdict(analysis: Analysis) -> Acceptance | None:
    """The `acceptance` that users may see: None while the table has an open question."""
    result = acceptance(analysis)
    return None if result is None or any(open_questions(analysis.document)) else result


class Weighting(NamedTuple):
    """How well a fit with one choice of row weights reads the standards back."""

    weights: RowWeights
    problem: str | None = None
    """Why there is no fit with these weights."""
    total_error: float = math.nan
    """Σ|recovery − 1|, over the standards that every weighting reads back."""
    worst_error: float = math.nan
    unreadable: int = 0
    """The number of fitted standards for whose y the fit gives no x."""
    acceptance: Acceptance | None = None


def _weighted(analysis: Analysis, weights: RowWeights) -> Analysis:
    document = analysis.document
    if (spec := document.spec.weighted(weights)) == document.spec:
        return analysis
    return Analysis(replace(document, spec=spec))


def weightings(analysis: Analysis) -> list[Weighting]:
    """How well each of the `WEIGHTINGS` reads the standards back.

    Empty if the kind of model takes no weights, or no standard is read back.
    """
    if not (read_back(analysis).is_read.any() and analysis.kind.takes_weights):
        return []
    trials = {weights: _weighted(analysis, weights) for weights in WEIGHTINGS}
    backs = [read_back(trial) for trial in trials.values() if not trial.problem]
    times_read = np.zeros(analysis.table.id_count, np.intp)
    for back in backs:
        times_read[back.ids[back.is_read]] += 1

    has_verdict = verdict(analysis) is not None

    def judged(weights: RowWeights, trial: Analysis) -> Weighting:
        if trial.problem:
            return Weighting(weights, trial.problem)
        back = read_back(trial)
        errors = np.abs(back.recovery - 1)
        return Weighting(
            weights,
            total_error=float(errors[times_read[back.ids] == len(backs)].sum()),
            worst_error=float(errors[back.is_read].max(initial=0)),
            unreadable=int((back.is_standard & back.used & ~back.is_read).sum()),
            acceptance=acceptance(trial) if has_verdict else None,
        )

    return [judged(weights, trial) for weights, trial in trials.items()]


def least_error(compared: list[Weighting]) -> Weighting | None:
    """The weighting with the least total error; in a tie, the simplest."""
    fitted = (each for each in compared if not each.problem)
    return min(fitted, key=lambda each: (round(each.total_error, 9), each.unreadable), default=None)
