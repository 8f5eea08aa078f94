"""Predicts y, with confidence and prediction intervals, for every row of a table of new data."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.analysis.analysis import Analysis
from model.analysis.profile import Band
from model.document.replacement import Matches, match_columns
from model.document.rows import Values, given_weights
from model.kinds.design import places_among
from model.refusal import Refusal
from model.stats.distributions import t_quantile
from model.stats.factor import blocks
from model.support.arrays import Floats, Mask
from model.support.i18n import _
from model.table import Column, Table
from model.table.column import DAY, label_key


class Predictions(NamedTuple):
    """A prediction for each row of `table`; NaN where there is none."""

    table: Table
    band: Band
    extrapolated: Mask
    incomplete: Mask
    """Which rows lack a number, or name a group that was not fitted."""
    unweighted: int
    """The number of rows that have no weight, and so no prediction interval."""


def _on_scale_of(old: Column, new: Column, labels: tuple[str, ...] | None) -> NDArray[Any]:
    """A new column's values, converted to the fitted column's date origin or spelling of labels."""
    rows = slice(0, len(new.current.base))
    if labels is not None:
        spelt = {label_key(label): label for label in labels}
        own = new.labels(rows).tolist()
        known = {
            text: text if text in labels else spelt.get(label_key(text), "") for text in set(own)
        }
        return np.array([known[text] for text in own], object)
    if (old.origin is None) != (new.origin is None):
        message = _("“{name}” holds dates in only one of the two tables.")
        raise Refusal(message.format(name=new.name))
    numbers = Column(new.key, new.name, new.current, rule=old.rule).numbers(rows)
    return numbers + (new.origin - old.origin) / DAY if old.origin and new.origin else numbers


def band_of_rows(analysis: Analysis, values: Values, count: int, weights: Floats | None) -> Floats:
    """A 5 × `count` array: the predicted y, then both ends of its confidence interval, then both
    ends of its prediction interval."""
    fit, scale = analysis.fit, analysis.fit.scale
    t = t_quantile(analysis.document.level, fit.dof)
    mean, error = fit.mean_and_error(values, count)
    noise = fit.noise_sd / np.sqrt(analysis.reader.new_weights(values, mean, weights))
    new = np.hypot(error, noise)
    return np.array(
        [scale.measured(mean), *scale.interval(mean, t * error), *scale.interval(mean, t * new)]
    )


def _weights(analysis: Analysis, table: Table, weight: float | None) -> Floats | None:
    """The new rows' weights, from their columns of weights or errors, or else `weight`. None if the
    model needs no weight for a new row."""
    spec, own = analysis.document.spec, np.full(table.id_count, np.nan)
    if not spec.needs_sample_weight:
        return None

    def numbers(key: int) -> Floats:
        column = table.find(analysis.table.column(key).name)
        return column.numbers(slice(0, table.id_count)) if column else own

    own = given_weights(spec, analysis.table, {key: numbers(key) for key in spec.columns})
    return np.where(own > 0, own, weight or math.nan)


@np.errstate(all="ignore")
def predict_table(
    analysis: Analysis, table: Table, matches: Matches, weight: float | None = None
) -> Predictions:
    """Predicts y for each row of a freshly read table. Raises `Unsettled` if a predictor is
    missing."""
    keys, levels, count = analysis.document.spec.predictors, analysis.fit.levels, table.id_count
    fitted = [analysis.table.column(key) for key in keys]
    found = match_columns(fitted, table, matches, keys)
    values = {old.key: _on_scale_of(old, found[old.key], levels.get(old.key)) for old in fitted}
    incomplete, extrapolated = np.zeros(count, bool), np.zeros(count, bool)
    for key in levels:
        incomplete |= values[key] == ""
    for key, (low, high) in analysis.profile.ranges.items():
        incomplete |= np.isnan(values[key])
        extrapolated |= (values[key] < low) | (values[key] > high)
    for column, within in analysis.fit.extent.within.items():
        groups = places_among(within.labels, values[column])
        for key, lows, highs in zip(analysis.reader.numeric, within.low, within.high, strict=True):
            extrapolated |= (values[key] < lows[groups]) | (values[key] > highs[groups])
    weights, figures = _weights(analysis, table, weight), np.empty((5, count))
    for rows in blocks(count, 1 << 15):
        part = {key: own[rows] for key, own in values.items()}
        own_weights = None if weights is None else weights[rows]
        figures[:, rows] = band_of_rows(analysis, part, rows.stop - rows.start, own_weights)
    figures[:, incomplete] = np.nan
    y, *ends = figures
    band = Band(y, (ends[0], ends[1]), (ends[2], ends[3]))
    unweighted = 0 if weights is None else int((np.isnan(weights) & ~incomplete).sum())
    return Predictions(table, band, extrapolated & ~incomplete, incomplete, unweighted)
