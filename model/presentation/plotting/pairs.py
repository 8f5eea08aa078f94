"""The data for a scatter-plot matrix of a table's numeric columns."""

from typing import NamedTuple

import numpy as np

from model.presentation.column_summary import histogram, rows_in_use
from model.stats.factor import BLOCK_ROWS, blocks
from model.support.arrays import Floats, Ints
from model.table import Column, Table
from model.table.roles import Role

MOST_POINTS = 600
_ROUNDING = 1e-12


class Pairs(NamedTuple):
    columns: list[Column]
    r: Floats
    """Pearson's r for each pair of columns, over the rows that have both values; NaN if either
    column is constant over those rows."""
    n: Ints
    """The number of rows that have both values, for each pair of columns."""
    points: Floats
    """A sample of the rows, with each column scaled to run from 0 to 1."""
    histograms: list[list[int]]
    row_count: int


def paired_columns(table: Table) -> list[Column]:
    return [c for c in table.columns if c.holds_numbers and c.role is not Role.IDENTIFIER]


@np.errstate(all="ignore")
def pairs_of(table: Table) -> Pairs:
    columns, ids = paired_columns(table), rows_in_use(table)
    ranges, histograms = [], []
    for column in columns:
        values = column.numbers(ids)
        values = values[np.isfinite(values)]
        histograms.append(histogram(values) if len(values) else [])
        ranges.append(np.quantile(values, (0, 0.5, 1)) if len(values) else np.zeros(3))
    low, median, high = np.transpose(ranges)

    def scaled(rows: Ints, origin: Floats) -> Floats:
        values: Floats = np.column_stack([column.numbers(rows) for column in columns]) - origin
        return values / np.where(high > low, high - low, 1)

    # Entry [i, j] sums column i over the rows that also have column j.
    n, sums, squares, products = np.zeros((4, len(columns), len(columns)))
    for part in blocks(len(ids), BLOCK_ROWS):
        values = scaled(ids[part], median)
        known = np.isfinite(values).astype(float)
        values[known == 0] = 0
        n += known.T @ known
        sums += values.T @ known
        squares += (values**2).T @ known
        products += values.T @ values
    spread = squares - sums**2 / n
    spread[spread <= _ROUNDING * squares] = np.nan
    r = ((products - sums * sums.T / n) / np.sqrt(spread * spread.T)).clip(-1, 1)
    sample = np.random.default_rng(0).choice(ids, min(len(ids), MOST_POINTS), replace=False)
    return Pairs(columns, r, n.astype(np.intp), scaled(np.sort(sample), low), histograms, len(ids))
