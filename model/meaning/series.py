"""Whether the values show that a column divides the rows into separate series."""

from collections.abc import Collection

import numpy as np
from numpy.polynomial.chebyshev import chebvander

from model.meaning.evidence import LOOKED_AT
from model.stats.distributions import f_test
from model.support.arrays import Floats, Ints
from model.table import Column, Table
from model.table.roles import Role

MOST_SERIES = 24
_MOST_COLUMNS = 40
_LEAST_RUN = 4
"""A series has at least this many values of x."""
_MAY_DIVIDE = Role.NONE, Role.BATCH, Role.CONDITION, Role.IDENTIFIER, Role.SERIES, Role.TIME


def _residuals(x: Floats, y: Floats, degree: int) -> tuple[Floats, int]:
    """The residuals about a polynomial, and their degrees of freedom."""
    terms = chebvander(x, degree)
    coefficients, _sse, rank, _values = np.linalg.lstsq(terms, y)
    return y - terms @ coefficients, len(y) - int(rank)


def _differ(ranks: Floats, y: Floats, series: Ints) -> bool:
    """Whether a curve for each series fits far better than one more flexible curve for all.

    The curves are polynomials in the rank of x, so that no model and no scale of x is assumed.
    """
    degree, error, dof, spans = min(len(y) // 3, 8), 0.0, 0, []
    # A short series could bend to one stray row, and so seem to explain it.
    kept = np.arange(len(y)) != np.abs(_residuals(ranks, y, degree)[0]).argmax()
    members = [series == each for each in range(series.max() + 1)]
    # Labels that each have the same x values were set by design. Others may just restate y, as
    # “not detected” does, which a flat series gives away.
    is_designed = len({np.sort(ranks[own]).tobytes() for own in members}) == 1
    for own in members:
        count = len(np.unique(ranks[own]))
        if count < _LEAST_RUN or not (is_designed or np.ptp(y[own])):
            return False
        own &= kept
        gaps, free = _residuals(ranks[own], y[own], min(count - 1, max(int(own.sum()) - 3, 1), 4))
        error, dof = error + float(gaps @ gaps), dof + free
        spans.append((ranks[own].min(), ranks[own].max()))
    starts, ends = zip(*spans, strict=True)
    gaps, pooled_dof = _residuals(ranks[kept], y[kept], degree)
    pooled = float(gaps @ gaps)
    explained = (pooled - error) / (len(y) * y.var())
    if max(starts) >= min(ends) or explained < 0.01:
        return False
    # With few rows to judge the scatter by, the series must lie further apart.
    caution = 100 if is_designed and explained > 0.25 else 400
    return bool(pooled / pooled_dof > (4 + caution / dof**1.5) * error / dof)


@np.errstate(all="ignore")
def dividing_column(
    table: Table, taken: Collection[int], ids: Ints, x: Floats, y: Floats
) -> Column | None:
    """The first column whose groups follow curves that differ far beyond their scatter, if any.

    `x` and `y` are the values in the rows `ids`. Columns whose keys are `taken` are skipped.
    """
    free = [c for c in table.columns if c.key not in taken and c.role in _MAY_DIVIDE]
    distinct, ranks = np.unique(x, return_inverse=True)
    if not free or len(distinct) < _LEAST_RUN or not 0 < (spread := np.ptp(y)) < np.inf:
        return None
    scaled = 2 * ranks / (len(distinct) - 1) - 1
    for column in free[:_MOST_COLUMNS]:
        cells = column.labels(ids).astype(str) if column.is_text else column.numbers(ids)
        known = cells != "" if column.is_text else np.isfinite(cells)
        labels, series = np.unique(cells[known], return_inverse=True)
        few = 1 < len(labels) <= min(MOST_SERIES, len(series) / _LEAST_RUN)
        if few and _differ(scaled[known], y[known] / spread, series):
            return column
    return None


@np.errstate(all="ignore")
def column_shifting_residuals(
    table: Table, taken: Collection[int], ids: Ints, residuals: Floats
) -> Column | None:
    """The first column of labels whose groups' mean residuals plainly differ, by a one-way ANOVA.

    `residuals` are those of the rows `ids`. Columns whose keys are `taken` are skipped.
    """
    step = len(ids) // LOOKED_AT + 1
    ids, gaps = ids[::step], residuals[::step] - residuals[::step].mean()
    free = [c for c in table.columns if c.is_text and c.key not in taken and c.role in _MAY_DIVIDE]
    for column in free[:_MOST_COLUMNS]:
        labels, groups = np.unique(column.labels(ids).astype(str), return_inverse=True)
        if 1 < len(labels) <= min(MOST_SERIES, len(ids) / _LEAST_RUN):
            between = float((np.bincount(groups, gaps) ** 2 / np.bincount(groups)).sum())
            within = float(gaps @ gaps) - between
            p = f_test(between, len(labels) - 1, within, len(ids) - len(labels))[1]
            if p < 0.001 and 3 * between > within:
                return column
    return None
