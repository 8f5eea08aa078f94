"""Finds a table's blocks: runs of rows, each under a section heading or a repeat of the header.

The text above the blocks becomes columns of labels. Blocks that are numbered as repeats of one
experiment, or that continue the rows above, form one table. For others, the user is asked.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model.meaning.times import is_time_name, unit_in_name
from model.meaning.vocabulary import says
from model.parsing.times import read_time
from model.reading.cells.scan import Scan
from model.reading.cells.units import unit_of_name
from model.reading.structure.headings import (
    Block,
    Labels,
    all_numbered,
    common_prefix,
    labels_of,
    numbered_in,
    storage_in,
)
from model.reading.structure.rows import MOST_TRIED, Rows
from model.support.arrays import Mask
from model.support.i18n import _
from model.table import Cells, Column
from model.table.table import unique_name


class LabelColumn(NamedTuple):
    name: str
    labels: Sequence[str]
    """The label of each block."""


class Sections(NamedTuple):
    starts: Sequence[int] = ()
    """The first row of each block."""
    columns: Sequence[LabelColumn] = ()
    apart: Sequence[bool] = ()
    """For each block, whether it may be a separate experiment from the first."""
    headings: Sequence[int] = ()
    """The rows of the section headings, which have become labels."""


def find_sections(rows: Rows, kept: Mask, tops: list[range]) -> Sections:
    """The blocks and their labels. `tops` has the title and header rows of each later block."""
    across = [time.amount for time in map(read_time, rows.layout.names) if time]
    is_timed = (len(across) > 2 and not across[0]) or _time_column(rows) is not None
    blocks, headings = _blocks(rows, kept, tops, is_timed)
    if len(blocks) < 2:
        return Sections()
    labels = list(labels_of(blocks, is_timed))
    experiments = _experiments(rows, blocks, labels)
    columns = [
        *label_column(_("Batch"), [own.numbered for own in labels]),
        *label_column(_("Section"), [own.condition for own in labels]),
        *label_column(_("Section"), experiments),
    ]
    repeats = not rows.labels or any(b.top or rows.starts_over(b.start) for b in blocks[1:])
    apart = [repeats and experiment != experiments[0] for experiment in experiments]
    return Sections([block.start for block in blocks], columns, apart, headings)


def label_column(other_name: str, labels: Sequence[str]) -> list[LabelColumn]:
    """A list of one column of these labels, or of none if they are all equal. The column is called
    `other_name`, except that numbered repeats such as Trial 1 give their word in place of Batch."""
    if len(set(labels)) < 2:
        return []
    shared = common_prefix(list(filter(None, labels)))
    # Lot 1 and Lô 1 give Batch, so that one script serves every lab's files. Trial 1 gives Trial.
    is_numbered = other_name == _("Batch") and shared and not says(shared, "batch")
    name = shared if is_numbered else other_name
    return [LabelColumn(name, [label or _("No heading") for label in labels])]


def with_label_columns(
    columns: Sequence[Column], labelled: Sequence[LabelColumn], starts: Sequence[int]
) -> list[Column]:
    """The columns, followed by those of the labels. `starts` has each block's first row."""
    made, count = list(columns), len(columns[0].current.base)
    for wanted, labels in labelled:
        texts = np.repeat(np.array(labels, object), np.diff([0, *starts[1:], count]))
        name = unique_name(wanted, [column.name for column in made])
        made.append(Column.loaded(len(made), name, Cells(np.full(count, np.nan), texts)))
    return made


def _experiments(rows: Rows, blocks: list[Block], labels: list[Labels]) -> list[str]:
    """For each block, what sets it apart from the others besides its number and its condition."""
    common = set.intersection(*(set(own.details) for own in labels))
    subjects = [" · ".join(filter(None, (own.topic, *own.subjects))) for own in labels]
    details = [["", *(d for d in own.details if d not in common)][-1] for own in labels]
    for extras in [""] * len(blocks), details:
        names = [" · ".join(filter(None, pair)) for pair in zip(subjects, extras, strict=True)]
        seen, counts, last = Counter[tuple[str, ...]](), [], None
        for block, own, name in zip(blocks, labels, names, strict=True):
            key = own.numbered, own.condition, name
            goes_on = key == last and len(seen) > 1 and not rows.starts_over(block.start)
            seen[key] += not goes_on
            counts.append(seen[key])
            last = key
        if max(counts) == 1:
            return names
    is_named = len(set(names)) > 1
    pairs = zip(names, counts, strict=True)
    return [f"{name if is_named and name else _('Block')} {count}" for name, count in pairs]


def _time_column(rows: Rows) -> Scan | None:
    """The column of times that run from zero, in days or longer."""
    first, layout = int(rows.valued.argmax()), rows.layout
    units = [*(layout.units.cells if layout.units else ()), *[""] * len(layout.names)]
    for scan, name, unit in zip(rows.scans, layout.names, units, strict=False):
        bare = is_time_name(name) and not (unit or unit_of_name(name))
        if (bare or unit_in_name(f"{name} {unit}")) and _is_zero(scan.cell_at(first)):
            return scan
    return None


def _is_zero(cell: str) -> bool:
    time = read_time(cell)
    return time is not None and not time.amount


def _blocks(
    rows: Rows, kept: Mask, tops: list[range], is_timed: bool
) -> tuple[list[Block], list[int]]:
    """The blocks, and the rows of their headings."""
    data = np.flatnonzero(rows.valued & kept)
    if not len(data):
        return [], []
    first, layout = int(data[0]), rows.layout
    titles = layout.title_lines
    own = all_numbered(layout.names)
    blocks = {first: Block(first, [*titles, *own] if len(own) == 1 else titles)}
    for top in tops:
        if top.stop <= data[-1]:
            start = int(data[data.searchsorted(top.stop)])
            lines = [rows.line(row) for row in top[:-1] if not rows.blank[row]]
            if len(own) == 1:
                lines += all_numbered(rows.cells(top[-1]))
            blocks[start] = Block(start, lines, top=top)
    headings: dict[int, list[int]] = defaultdict(list)
    for row in np.flatnonzero((rows.titles & kept)[: data[-1]])[: MOST_TRIED + 1].tolist():
        headings[int(data[data.searchsorted(row)])].append(row)
    headings = _dividing(rows, headings, data.searchsorted(list(headings)).tolist(), len(data))
    if headings and not tops and first not in headings:
        blocks[first] = Block(first, titles[:-1], titles[-1:])
    for start, found in headings.items():
        blocks[start] = blocks.get(start, Block(start))._replace(
            headings=list(map(rows.line, found))
        )
    if is_timed and len(blocks) == 1:
        return [Block(start) for start in (first, *_restarts_after_blanks(rows, kept))], []
    return sorted(blocks.values()), [row for found in headings.values() for row in found]


def _dividing(
    rows: Rows, headings: dict[int, list[int]], indices: list[int], count: int
) -> dict[int, list[int]]:
    """The headings that divide the table, as opposed to remarks or rows without results.

    `headings` is keyed by the row of data below each. `indices` has the position of that row among
    the `count` rows of data.
    """
    if not headings or sum(map(len, headings.values())) > MOST_TRIED:
        return {}
    starts = list(headings)
    restarts = any(rows.starts_over(start) for start in starts[0 if indices[0] else 1 :])
    if indices[0] and not restarts and (rows.labels or not rows.blank[headings[starts[0]][0] - 1]):
        return {}
    lines = {start: " ".join(map(rows.line, found)) for start, found in headings.items()}
    telling = [s for s in starts if numbered_in(lines[s]) or storage_in(lines[s])]
    if telling and not rows.labels:
        return {s: found for s, found in headings.items() if s in telling or rows.starts_over(s)}
    return headings if np.diff([*indices, count]).min() > 1 else {}


def _restarts_after_blanks(rows: Rows, kept: Mask) -> list[int]:
    """The rows where time starts again, if no column tells them from the first rows."""
    times = _time_column(rows)
    after_blanks = np.flatnonzero(rows.is_data & kept & np.roll(rows.blank, 1))[:MOST_TRIED]
    first = int(rows.valued.argmax())
    if times is None or rows.labels:
        return []
    starts = [row for row in after_blanks.tolist() if row > first and _is_zero(times.cell_at(row))]
    top = range(first, starts[0] - 1)[:50] if starts else ()
    return starts if all(len(set(map(s.cell_at, top))) > 1 for s in rows.results) else []
