"""For a report: every row that was changed or left out."""

from collections.abc import Iterator

import numpy as np

from model.analysis.analysis import Analysis
from model.presentation.listing import Listing, Row
from model.stats.factor import BLOCK_ROWS, blocks
from model.support.arrays import Ints
from model.support.formatting import NO_VALUE
from model.support.i18n import _
from model.table import Table
from model.table.cells import NO_ROWS, union

MOST_LISTED_VALUES = 1_000
_SPANS_IN_A_LINE = 200


def _spans(text: str, ids: Ints) -> Iterator[str]:
    """Lines such as “Left out: 2, 5–9”."""
    starts = ids[np.diff(ids, prepend=-2) > 1] + 1
    ends = ids[np.diff(ids, append=np.iinfo(np.int32).max) > 1] + 1
    spans = [
        f"{a}" if a == b else f"{a}–{b}"
        for a, b in zip(starts.tolist(), ends.tolist(), strict=True)
    ]
    for first in range(0, len(spans), _SPANS_IN_A_LINE):
        yield text.format(rows=", ".join(spans[first : first + _SPANS_IN_A_LINE]))


def _changed_values(table: Table, values: dict[int, Ints], added: Ints) -> Iterator[Row]:
    for column in table.columns:
        ids = union(
            values.get(column.key, NO_ROWS)[:MOST_LISTED_VALUES], added[:MOST_LISTED_VALUES]
        )
        loaded = column.as_loaded
        for row, was, now in zip(
            ids, loaded.shown_labels(ids), column.shown_labels(ids), strict=True
        ):
            if was != now:
                yield str(row + 1), column.name, was or NO_VALUE, now or NO_VALUE


def audit_listing(analysis: Analysis) -> Listing:
    table, changes = analysis.table, analysis.table.changes()
    unusable = [NO_ROWS]
    for rows in blocks(table.id_count, 8 * BLOCK_ROWS):
        marked = table.absent(rows) | table.left_out.holds(rows)
        unusable.append(np.flatnonzero(~analysis.reader.read(rows).usable & ~marked) + rows.start)
    left_out, held_out = (
        ids[~table.absent(ids)] for ids in (table.left_out.ids(), table.held_out.ids())
    )
    filtered = table.order.ids[table.filtered_out(table.order.ids)]
    notes = [
        *_spans(_("Set aside by a filter: {rows}"), np.sort(filtered)),
        *_spans(_("Changed: {rows}"), union(*changes.values.values())),
        *_spans(_("Added: {rows}"), changes.added),
        *_spans(_("Deleted: {rows}"), changes.deleted),
        *_spans(_("Left out by choice, or as a total: {rows}"), left_out),
        *_spans(_("Left out for a missing or unusable value: {rows}"), np.concatenate(unusable)),
        *_spans(_("Held out for testing: {rows}"), held_out),
    ]
    values = list(_changed_values(table, changes.values, changes.added))
    if len(values) >= MOST_LISTED_VALUES:
        notes.append(
            _("The table lists the first {count:,} values.").format(count=MOST_LISTED_VALUES)
        )
    if notes:
        notes.append(_("Here, rows are numbered in the order in which they were loaded or added."))
    return Listing(
        _("Rows changed or left out"),
        (_("Row"), _("Column"), _("Loaded"), _("Now")),
        values[:MOST_LISTED_VALUES],
        tuple(notes) or (_("None: every row is used just as it was loaded."),),
    )
