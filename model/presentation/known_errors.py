"""Notes on a fit whose y has known errors σ: how rows are weighted, and what χ² says."""

import math

import numpy as np

from model.analysis.analysis import Analysis
from model.document.rows import RowReader
from model.support.i18n import N_, _, ngettext

CHI2_TAIL_AREA = 0.01
"""χ² is called too large if its p is below this, and too small if 1 − p is."""
_MOST_ROWS = 10
KNOWN_ERRORS_METHOD = N_(
    "Least χ². Standard errors follow from the known errors of y, and are not rescaled by the "
    "scatter. Intervals are at the {level} level, with normal quantiles."
)


def chi2_notes(p: float) -> tuple[str, ...]:
    if math.isnan(p):
        return ()
    if p < CHI2_TAIL_AREA:
        return (_("χ² is too large: the model is wrong, or the errors are understated."),)
    if p > 1 - CHI2_TAIL_AREA:
        return (_("χ² is too small: the errors are probably overstated."),)
    return (_("χ² is as expected: the scatter agrees with the errors."),)


def _rows_without_error(analysis: Analysis, key: int) -> list[int]:
    """The numbers of the rows that are left out only because their σ is missing or not positive."""
    table, reader = analysis.table, analysis.reader
    ids = np.flatnonzero(~(table.column(key).numbers(slice(0, table.id_count)) > 0))
    plain = RowReader(table, reader.spec.weighted(None), lowest_x=reader.lowest_x)
    return sorted((table.order.positions(ids[plain.read(ids).usable]) + 1).tolist())


def known_error_notes(analysis: Analysis) -> list[str]:
    if (key := analysis.document.spec.sigma) is None:
        return []
    name = analysis.table.column(key).name
    text = _("“{name}” holds the known errors σ of y, so rows are weighted by 1/σ².")
    notes = [text.format(name=name)]
    if analysis.rows_left_out and (rows := _rows_without_error(analysis, key)):
        listed = ", ".join(map(str, rows[:_MOST_ROWS])) + (", …" if rows[_MOST_ROWS:] else "")
        text = ngettext(
            "Row {rows} is left out because “{name}” is missing, zero or negative.",
            "Rows {rows} are left out because “{name}” is missing, zero or negative.",
            len(rows),
        )
        notes.append(text.format(name=name, rows=listed))
    return notes
