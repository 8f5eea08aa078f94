"""Reads back (back-calculates) standards and QCs through the fit, and finds detection limits."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from model.analysis.analysis import Analysis
from model.calibration.levels import are_anchors, level_indices, means_by
from model.calibration.run import Run
from model.calibration.settings import anchors_of
from model.calibration.table_samples import row_dilution
from model.document.columns import column_with_role
from model.document.rows import RowValues
from model.formula.shape import polynomial_degree
from model.meaning.labels import SampleKind
from model.refusal import Refusal
from model.stats.factor import blocks
from model.stats.nearest_root import nearest_roots
from model.support.arrays import Floats, Ints, Mask, Texts
from model.support.i18n import _
from model.support.lazy import lazy
from model.table.roles import Role

_SEARCHED_TOGETHER = 512


class Levels(NamedTuple):
    """Statistics for each level, in ascending x. Recovery and RSD are over the rows read back."""

    x: Floats
    standards: Ints
    """The number of standards at each level, counting those left out or not read back."""
    read: Ints
    """The number of standards at each level that are in use and read back."""
    recovery: Floats
    rsd: Floats


@dataclass(frozen=True, eq=False)
class ReadBack:
    """The standards or the QCs, read back through the fit, in the table's order."""

    ids: Ints
    x: Floats
    """The nominal x."""
    y: Floats
    """The response as measured; NaN where a word such as n.d. stands for it."""
    found: Floats
    """The x at which the fit gives the row's y; NaN where it never does."""
    used: Mask
    """False for a row that is left out, by hand or for want of a number."""
    is_standard: Mask
    """Whether each row belongs to a level, which an anchor point or a blank at x = 0 does not."""
    is_lost: Mask
    """Whether each row was deleted, or edited so as not to be judged, since loading. Such rows come
    last."""
    level_names: Texts | None
    dilutions: Floats
    """The factors by which `found` is multiplied. Only a QC's differs from 1."""
    is_anchor: Mask
    """Whether each row is an anchor point: a standard that is fitted, but not judged."""

    @lazy
    @np.errstate(all="ignore")
    def recovery(self) -> Floats:
        return np.where(self.is_standard, self.found / self.x, np.nan)

    @lazy
    def is_read(self) -> Mask:
        """Whether each row is in use and has a recovery."""
        return self.used & np.isfinite(self.recovery)

    @lazy
    def level_of(self) -> Ints:
        """The index of each standard's level."""
        own, names, places = self.is_standard, self.level_names, np.zeros(len(self.x), np.intp)
        places[own] = level_indices(self.x[own], None if names is None else names[own])
        return places

    @lazy
    def _nominal(self) -> Floats:
        return means_by(self.level_of[self.is_standard], self.x[self.is_standard])

    def count_by_level(self, rows: Mask) -> Ints:
        return np.bincount(self.level_of[rows], minlength=len(self._nominal))

    @lazy
    @np.errstate(all="ignore")
    def levels(self) -> Levels:
        read, size = self.count_by_level(self.is_read), len(self._nominal)
        places, recoveries = self.level_of[self.is_read], self.recovery[self.is_read]
        means = np.bincount(places, recoveries, size) / read
        squares = np.bincount(places, (recoveries - means[places]) ** 2, size)
        rsd = np.where(read > 1, np.sqrt(squares / (read - 1)) / np.abs(means), np.nan)
        return Levels(self._nominal, self.count_by_level(self.is_standard), read, means, rsd)


def require_calibration(analysis: Analysis) -> int:
    """The key of x. Refuses a model that cannot be a calibration curve."""
    if not analysis.kind.family.has_noise:
        message = _(
            "“{kind}” gives a probability or a mean count, so it cannot be a calibration curve. "
            "For an S-shaped response, choose the four-parameter logistic (4PL)."
        )
        raise Refusal(message.format(kind=_(analysis.kind.title)))
    return analysis.profile.require_column()


def _found(analysis: Analysis, rows: RowValues, key: int) -> Floats:
    """Each row's back-calculated x, at that row's values of the other predictors. Of several roots,
    the one nearest the nominal x is taken."""
    fit, curve, x = analysis.fit, analysis.profile.curve, rows.values[key]
    values = {other: rows.values[other] for other in analysis.document.spec.predictors}
    if curve.is_line:
        found: Floats = x + (rows.y - fit.mean(values, len(x))) / fit.slopes(values, key)
        return np.where(np.isfinite(found), found, np.nan)

    def gaps(at: Floats) -> Floats:
        beside = {other: np.repeat(own, at.shape[1]) for other, own in values.items()}
        return fit.mean(beside | {key: at.ravel()}, at.size).reshape(at.shape) - rows.y[:, None]

    span = curve.high - curve.low or 1.0
    return nearest_roots(gaps, x, np.where(x, np.minimum(np.abs(x), span), span), fit.y_scale)


def _read(analysis: Analysis, rows: RowValues, key: int) -> tuple[Floats, Floats]:
    """These rows' responses as measured, and the x that is found for each."""
    results = analysis.results_of(rows)
    readable, found = np.flatnonzero(np.isfinite(results.residuals)), np.full(len(rows.y), np.nan)
    size = 1 << 16 if analysis.profile.curve.is_line else _SEARCHED_TOGETHER
    for block in blocks(len(readable), size):
        places = readable[block]
        values = {other: own[places] for other, own in rows.values.items()}
        found[places] = _found(analysis, rows._replace(values=values, y=rows.y[places]), key)
    return results.measured_y, found


def _dilutions(run: Run, ids: Ints) -> Floats:
    """Each row's dilution factor: 1 where none is given, and NaN where it cannot be read."""
    free = (c for c in run.table.columns if c.key not in run.document.spec.columns)
    cells = [column.labels(ids) for column in free if column.role is Role.DILUTION]
    read = (row_dilution([own[place] for own in cells]) for place in range(len(ids)))
    return np.array([math.nan if problem else factor for factor, problem in read])


@np.errstate(all="ignore")
def _read_back(analysis: Analysis, kind: SampleKind) -> ReadBack:
    key, table, run = require_calibration(analysis), analysis.table, Run(analysis.document)
    listed = run.judged(kind)
    if kind is SampleKind.STANDARD:
        listed |= run.holds(kind) & (run.nominal <= 0) & run.has_reading
    ids, (lost, lost_x) = run.ids[listed], run.lost(kind)
    rows = analysis.reader.read(ids)
    y, found = _read(analysis, rows, key)
    x = np.concatenate((rows.values[key], lost_x))
    has_level = (x > 0) & (table.column(key).origin is None)
    if kind is SampleKind.STANDARD:
        used, dilutions = rows.usable, np.ones(len(ids))
        is_anchor = are_anchors(x, anchors_of(analysis.document))
    else:
        used, dilutions = ~run.set_aside(ids), _dilutions(run, ids)
        is_anchor = np.zeros(len(x), bool)
    names = None
    if levels := column_with_role(table, Role.LEVEL):
        names = np.concatenate((levels.labels(ids), levels.as_loaded.labels(lost)))

    def padded(values: NDArray[Any], filler: float) -> NDArray[Any]:
        return np.pad(values, (0, len(lost)), constant_values=filler)

    return ReadBack(
        np.concatenate((ids, lost)),
        x,
        padded(y, np.nan),
        padded(found * dilutions, np.nan),
        padded(used, False),
        has_level & ~is_anchor,
        np.arange(len(x)) >= len(ids),
        names,
        padded(dilutions, 1),
        is_anchor,
    )


_KNOWN: WeakKeyDictionary[Analysis, dict[SampleKind, ReadBack]] = WeakKeyDictionary()


def read_back(analysis: Analysis, kind: SampleKind = SampleKind.STANDARD) -> ReadBack:
    """The standards, or the QCs, back-calculated as if they were unknown. Cached per analysis."""
    known = _KNOWN.setdefault(analysis, {})
    if kind not in known:
        known[kind] = _read_back(analysis, kind)
    return known[kind]


class DetectionLimits(NamedTuple):
    detection: float
    quantitation: float
    weighted: bool
    """Whether the fit is weighted, in which case the limits use the SD at the lowest standard."""


def _is_straight(analysis: Analysis) -> bool:
    """Whether the fit is a straight line in x, of a y that is linear in the measured signal, as
    Area − Blank and Area/IS are."""
    fit, y = analysis.least_squares, analysis.reader.response
    if len(fit.beta) - fit.intercept != 1 or analysis.profile.column is None:
        return False
    proportional = any(polynomial_degree(y.expression, key) == 1 for key in y.columns)
    return proportional and analysis.profile.curve.is_line


def detection_limits(analysis: Analysis) -> DetectionLimits | None:
    """The limits of detection and quantitation, after ICH Q2.

    None unless the fit is a sloping straight line with an estimate of its scatter.
    """
    if not (analysis.is_linear and _is_straight(analysis)):
        return None
    fit, profile = analysis.least_squares, analysis.profile
    if not (fit.dof and fit.coefficients[-1]):
        return None
    s, key = fit.residual_sd, profile.require_column()
    low = profile.ranges[key][0]
    if weighted := analysis.document.spec.is_weighted:
        rows = analysis.reader.training(slice(0, analysis.table.id_count))
        assert rows.weights is not None
        s /= math.sqrt(np.mean(rows.weights[rows.values[key] == low]))
    unit = s / abs(profile.curve.trace.slopes(np.array([low])).item())
    return DetectionLimits(3.3 * unit, 10 * unit, weighted)
