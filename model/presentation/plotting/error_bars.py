"""The errors of y as bars on the main plot."""

from model.analysis.analysis import Analysis
from model.document.columns import errors_of_y
from model.document.rows import propagated
from model.support.arrays import Floats, Rows

MOST_BARS = 2_000
"""A longer table has a bar only on the point under the mouse."""


def bar_lengths(analysis: Analysis, rows: Rows) -> Floats | None:
    """How far each row's bar reaches above and below its point; None if y has no errors."""
    column, axis = errors_of_y(analysis.document), analysis.plot_axes[1]
    if column is None or not analysis.kind.family.has_noise:
        return None
    values = {source.key: source.numbers(rows) for source in axis.sources}
    return propagated(axis.term, values, column.numbers(rows))


def all_bar_lengths(analysis: Analysis, count: int) -> Floats | None:
    """The bar lengths of all `count` rows; None if y has no errors, or there are too many rows."""
    return bar_lengths(analysis, slice(0, count)) if count <= MOST_BARS else None
