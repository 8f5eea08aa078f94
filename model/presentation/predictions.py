"""Predictions for a table of new rows, as extra columns of that table."""

from dataclasses import replace

import numpy as np

from model.analysis.analysis import Analysis
from model.analysis.predictions import Predictions
from model.presentation.answers import level_text, response_column
from model.presentation.listing import ExtrapolationRemark, Listing
from model.support.decimal_mark import decimal_points
from model.support.i18n import _
from model.table import Cells, Column
from model.table.table import unique_name


@decimal_points()
def predicted_columns(analysis: Analysis, found: Predictions) -> list[Column]:
    """The new rows' own columns, then the predicted y, the ends of its intervals and a remark."""
    y, band = response_column(analysis.profile), found.band
    level = level_text(analysis.document.level)
    figures = {_("Predicted {y}").format(y=y.name): band.y}
    for title, (low, high) in (
        (_("{level} for the mean"), band.confidence),
        (_("{level} for a new reading"), band.prediction),
    ):
        title = title.format(level=level)
        figures |= {f"{title}: {_('Lower')}": low, f"{title}: {_('Upper')}": high}
    remarks = np.full(len(band.y), "", object)
    remarks[found.extrapolated] = _("extrapolated")
    remarks[np.isnan(band.y)] = _("outside the model’s domain")
    remarks[found.incomplete] = _("a value is missing or unknown")
    added = [Column.loaded(-1, name, Cells(numbers), y.origin) for name, numbers in figures.items()]
    added.append(Column.loaded(-1, _("Remark"), Cells(np.full(len(remarks), np.nan), remarks)))
    taken = [column.name for column in found.table.columns]
    return [*found.table.columns, *(replace(c, name=unique_name(c.name, taken)) for c in added)]


def new_rows_listing(analysis: Analysis, found: Predictions) -> Listing:
    columns, rows = predicted_columns(analysis, found), slice(0, len(found.table))
    own = len(found.table.columns)
    texts = [column.shown_labels(rows) for column in columns[:own]]
    texts += [[c.show(value, 6) for value in c.numbers(rows).tolist()] for c in columns[own:-1]]
    beyond = found.extrapolated & ~np.isnan(found.band.y)
    remarks = zip(columns[-1].labels(rows).tolist(), beyond.tolist(), strict=True)
    texts.append([ExtrapolationRemark(text) if outside else text for text, outside in remarks])
    header = tuple(column.name for column in columns)
    return Listing(_("Find y from x"), header, list(zip(*texts, strict=True)))


def prediction_notes(found: Predictions) -> list[str]:
    counts = (
        (_("Rows with no prediction: {count:,}."), np.isnan(found.band.y).sum()),
        (_("Rows beyond the fitted data: {count:,}."), found.extrapolated.sum()),
        (_("Rows with no weight, and so no prediction interval: {count:,}."), found.unweighted),
    )
    return [text.format(count=int(count)) for text, count in counts if count]
