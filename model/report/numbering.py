"""Row numbers for reports, which follow the order of loading so that they trace to the file."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from model.analysis.analysis import Analysis
from model.support.arrays import Ints
from model.table.order import RowOrder

SPANS_PER_PARAGRAPH = 100
"""A long list of row ranges is split up, since a page can end only between paragraphs."""


class _NumberedAsLoaded(RowOrder):
    """A row order in which each row's position is its id. Edits need the true order instead."""

    def positions(self, ids: Ints) -> Ints:
        return ids


def numbered_as_loaded(analysis: Analysis) -> Analysis:
    """The same analysis, but with rows numbered in the order of loading in every message."""
    table = analysis.table
    if np.array_equal(table.order.ids, np.arange(len(table))):
        return analysis
    renumbered = replace(table, order=_NumberedAsLoaded(table.order.pieces))
    return analysis.following(replace(analysis.document, table=renumbered))


def spans(ids: Ints) -> Iterator[str]:
    """The numbers of these rows as ranges, such as “1–600, 702”, one paragraph at a time."""
    if not len(ids):
        return
    numbers = np.sort(ids) + 1
    gaps = np.flatnonzero(np.diff(numbers) > 1)
    firsts, lasts = numbers[np.append(0, gaps + 1)], numbers[np.append(gaps, -1)]
    for start in range(0, len(firsts), SPANS_PER_PARAGRAPH):
        own = slice(start, start + SPANS_PER_PARAGRAPH)
        pairs = zip(firsts[own].tolist(), lasts[own].tolist(), strict=True)
        yield ", ".join(str(first) if first == last else f"{first}–{last}" for first, last in pairs)
