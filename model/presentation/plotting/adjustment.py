"""Partial residuals: with several predictors, a point is drawn at the curve plus its residual.

The curve is a slice through the fit with the other predictors held at fixed values, so raw values
would lie off the curve even where the fit is exact. Such a point is "adjusted" for the other
predictors, and its "height" is the y at which it is drawn.
"""

from __future__ import annotations

import math

import numpy as np

from model.analysis.analysis import Analysis, Drag, RowResults
from model.document import edits
from model.document.document import Document
from model.document.rows import RowValues
from model.support.arrays import Floats

MOST_GROUP_CURVES = 14
MOST_LEVELS = 7
"""The most distinct values at which a numeric predictor still colours the points."""
LEAST_HEIGHT_PER_Y = 0.1
"""A floor on |Δheight / Δy| for a dragged point, so that a short drag cannot send y far off."""


def coloured_groups(analysis: Analysis) -> tuple[int | None, tuple[float | str, ...]]:
    """The key of the column that colours the points, or None, and that column's distinct values."""
    if analysis.problem:
        return None, ()
    if analysis.is_grouped:
        return analysis.grouped.by, tuple(analysis.grouped.places)
    along_x = analysis.plot_axes[0].term.columns if analysis.shows_strips else ()
    others = (item for item in analysis.fit.levels.items() if item[0] not in along_x)
    return next(others, None) or _few_levels(analysis)


def _few_levels(analysis: Analysis) -> tuple[int | None, tuple[float, ...]]:
    """The key and values of a formula's second predictor, if it has few values, as an inhibitor's
    concentration does."""
    numeric = analysis.reader.numeric
    if len(numeric) == 2 and not (analysis.kind.takes_terms or analysis.is_large):
        (other,) = (key for key in numeric if key != analysis.document.plotted)
        values = analysis.training_rows.values[other]
        levels = np.unique(values).tolist()
        if len(levels) <= min(MOST_LEVELS, len(values) // 2):
            return other, tuple(levels)
    return None, ()


def held_still(analysis: Analysis) -> tuple[int, ...]:
    """The keys of the predictors that the plotted curve holds at fixed values: all except the x
    axis and a grouping column whose groups each get a curve."""
    if analysis.problem or not analysis.has_plot or analysis.shows_regions:
        return ()
    key, groups = coloured_groups(analysis)
    drawn = analysis.plot_axes[0].term.columns[0], key if len(groups) <= MOST_GROUP_CURVES else None
    return tuple(key for key in analysis.document.spec.predictors if key not in drawn)


def adjusted_for(analysis: Analysis) -> tuple[int, ...]:
    """The keys of the predictors that the points are adjusted for. Empty if y is a class or a
    count, which cannot be adjusted, and in a grouped fit, where a group may have no fit."""
    return (
        held_still(analysis) if analysis.kind.family.has_noise and not analysis.is_grouped else ()
    )


def on_curve(analysis: Analysis, rows: RowValues) -> RowResults:
    """The results for these rows with the adjusted-for predictors set to their held values."""
    held = {key: np.array([analysis.profile.held[key]]) for key in adjusted_for(analysis)}
    return analysis.results_of(rows._replace(values={**rows.values, **held}))


def _fitted_heights(analysis: Analysis, rows: RowValues) -> Floats:
    return on_curve(analysis, rows).fitted + analysis.results_of(rows).residuals


def heights(analysis: Analysis, rows: RowValues) -> Floats:
    """The y at which each row is drawn; NaN for a row that needs a residual and has none."""
    if not adjusted_for(analysis):
        return analysis.plot_axes[1].places(rows.values)
    return analysis.profile.response.measured(_fitted_heights(analysis, rows))


def _height_in(drag: Drag, document: Document) -> tuple[float, float]:
    """The dragged row's y and its height, both on the scale of the fit."""
    analysis = drag.at(document)
    row = analysis.reader.read(slice(drag.row, drag.row + 1))
    return row.y.item(), math.nan if analysis.problem else _fitted_heights(analysis, row).item()


@np.errstate(all="ignore")
def readings_at(drag: Drag, document: Document, wanted: Floats) -> Floats:
    """The y that would draw the dragged row of `document` at each `wanted` height, or NaN.

    A new y changes the fit, and so the adjustment. Under least squares the height is still linear
    in y, so one trial refit gives the slope.
    """
    axis = drag.start.plot_axes[1]
    response, (y, height) = drag.start.profile.response, _height_in(drag, document)
    gaps = response.fitted(wanted) - height
    trial = response.measured(y + gaps[[np.abs(gaps).argmax()]])
    moved = edits.move_point(document, drag.row, axis.entry(trial.item(), 0, axis.cells(drag.row)))
    new_y, new_height = _height_in(drag, moved)
    follows = np.divide(new_height - height, new_y - y)
    return response.measured(y + gaps / np.copysign(max(abs(follows), LEAST_HEIGHT_PER_Y), follows))
