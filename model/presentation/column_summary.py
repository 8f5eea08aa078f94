"""Summary statistics and a histogram of one column, over the rows that are not deleted, filtered
out or left out."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from model.stats.factor import BLOCK_ROWS, blocks
from model.support.arrays import Floats, Ints
from model.support.formatting import format_number
from model.support.i18n import _
from model.table import Column, Table

MOST_BINS = 20
MOST_GROUP_BARS = 6


class Summary(NamedTuple):
    figures: str
    """One line of text: n, mean and SD of numbers, or n and the number of groups."""
    counts: list[int]
    """The number of rows in each bin of a histogram, or in each of the largest groups."""
    labels: list[str]
    """The two ends of the histogram, or the name of each group."""
    of_groups: bool = False
    """Whether `counts` are those of groups, and not of a histogram's bins."""


def rows_in_use(table: Table) -> Ints:
    every = slice(0, table.id_count)
    return np.flatnonzero(~(table.absent(every) | table.left_out.holds(every)))


def histogram(values: Floats) -> list[int]:
    """Counts in equal bins from the least of some finite values to the greatest."""
    bins = min(int(np.ceil(np.sqrt(len(values)))), MOST_BINS)
    shares = (values - values.min()) / (np.ptp(values) or 1)
    counts: list[int] = np.histogram(shares, bins, (0, 1))[0].tolist()
    return counts


def _of_groups(column: Column, ids: Ints) -> Summary:
    counts: Counter[str] = Counter()
    for part in blocks(len(ids), BLOCK_ROWS):
        counts.update(column.labels(ids[part]).tolist())
    del counts[""]
    total = counts.total()
    listed = counts.most_common(MOST_GROUP_BARS - (len(counts) > MOST_GROUP_BARS))
    if rest := total - sum(count for _label, count in listed):
        listed.append((_("Other groups"), rest))
    figures = _("n = {n}  ·  groups: {count}").format(n=total, count=len(counts))
    return Summary(figures, [n for _label, n in listed], [label for label, _n in listed], True)


@np.errstate(all="ignore")
def summarise(table: Table, column: Column) -> Summary:
    ids = rows_in_use(table)
    if column.is_text:
        return _of_groups(column, ids)
    values = column.numbers(ids)
    values = values[np.isfinite(values)]
    if not len(values):
        return Summary("n = 0", [], [])
    # Measured from one of them, equal values have a deviation of exactly 0.
    gaps = values - values[0]
    sd = format_number(gaps.std(ddof=1)) if len(values) > 1 else "—"
    if column.origin:
        sd = _("{count} days").format(count=sd)
    figures = _("n = {n}  ·  mean = {mean}  ·  SD = {sd}").format(
        n=len(values), mean=column.show(values[0] + gaps.mean()), sd=sd
    )
    ends = [column.show(float(end)) for end in (values.min(), values.max())]
    return Summary(figures, histogram(values), ends)
