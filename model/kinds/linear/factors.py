"""The R factor and extent of each block of rows, so that an edit refactors only one block."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from model.document.row_marks import RowMarks
from model.document.rows import RowReader, RowValues
from model.document.spec import ModelSpec
from model.kinds.design import MOST_GROUPS, Design, ordered_levels, rough_width
from model.kinds.fitted import Extent
from model.kinds.training import no_rows
from model.stats.basis import Basis, Observations
from model.stats.factor import BLOCK_ROWS, blocks, merge, sample_step, triangulate
from model.support.arrays import Floats
from model.support.budget import Cost, misses_frame
from model.table import Column, Table

_NARROW = 25
"""With more columns than this, factorising a row costs more than reading it."""
_MOST_COMPARED = 100_000
"""Comparing more cells than this would itself take longer than a frame."""


class Totals(NamedTuple):
    """The R factor and the extent of some training rows."""

    factor: Floats
    extent: Extent

    @classmethod
    def merged(cls, parts: Sequence[Totals]) -> Totals:
        if len(parts) == 1:
            return parts[0]
        factors, extents = zip(*parts, strict=True)
        return cls(merge(factors), Extent.merged(extents))


@dataclass(frozen=True, eq=False)
class BlockFactors:
    reader: RowReader
    design: Design
    basis: Basis
    block_labels: tuple[tuple[frozenset[str], ...], ...]
    """For each block of rows, each categorical predictor's labels in the training rows."""
    block_totals: tuple[Totals, ...]

    @np.errstate(all="ignore")
    def totals_of(self, rows: RowValues) -> Totals:
        training = rows.where(rows.training)
        return Totals(
            triangulate(self.basis.matrix(self.design.observations(training))),
            Extent.of(self.reader, training, int(np.count_nonzero(rows.test))),
        )

    def without_row(self, row: int) -> Totals:
        """The totals of all other rows, on which a drag stacks the moving one."""
        number = row // BLOCK_ROWS
        start = number * BLOCK_ROWS
        rows = self.reader.read(slice(start, min(start + BLOCK_ROWS, self.table.id_count)))
        own = self.totals_of(rows.where(rows.ids != row))
        return Totals.merged([*self.block_totals[:number], own, *self.block_totals[number + 1 :]])

    @property
    def table(self) -> Table:
        return self.reader.table

    def observations(self, reader: RowReader) -> Iterator[Observations]:
        for rows in blocks(reader.table.id_count):
            yield self.design.observations(reader.training(rows))


def _reading_of(column: Column) -> tuple[object, ...]:
    """What decides, apart from its cells, which values a column gives."""
    return column.rule, column.chosen_type, column.origin, column.sample_kinds


def stale_blocks(table: Table, spec: ModelSpec, earlier: RowReader | None) -> set[int]:
    """The indices of the blocks whose rows have changed since `earlier`."""
    everything = set(range(-(-table.id_count // BLOCK_ROWS)))
    if earlier is None or earlier.spec != spec or len(everything) == 1:
        return everything
    old = earlier.table
    marking = [(column.key, column.role) for column in RowMarks(table, spec).columns]
    if marking != [(column.key, column.role) for column in earlier.marks.columns]:
        return everything
    keys = *spec.columns, *(wanted.key for wanted in table.filtering), *dict(marking)
    if table.filtering != old.filtering or any(
        _reading_of(table.column(k)) != _reading_of(old.column(k)) for k in keys
    ):
        return everything
    pairs = [(table.column(key).current, old.column(key).current) for key in keys]
    marks = [(table.left_out, old.left_out), (table.held_out, old.held_out)]
    pairs += [(new.layers, was.layers) for new, was in (*marks, (table.deleted, old.deleted))]
    stale: set[int] = set()
    if table.id_count != old.id_count:
        stale.update(range(min(table.id_count, old.id_count) // BLOCK_ROWS, len(everything)))
    for new, was in pairs:
        if sum(map(len, new.unshared(was))) > _MOST_COMPARED:
            return everything
        stale.update(np.flatnonzero(np.bincount(new.differences(was) // BLOCK_ROWS)).tolist())
    return stale & everything


def is_large(table: Table, spec: ModelSpec) -> bool:
    """Whether a pass over every row is too slow to follow a drag."""
    cells = table.id_count * rough_width(table, spec)
    return table.id_count > BLOCK_ROWS or misses_frame(cells * Cost.CELL_WITH_RESIDUALS)


def is_near(table: Table, spec: ModelSpec, earlier: RowReader | None) -> bool:
    """Whether it takes about a frame to read the rows that have changed since `earlier`."""
    rows = BLOCK_ROWS * len(stale_blocks(table, spec, earlier))
    groups = sum(c.current.may_hold_text or c.is_text for c in map(table.column, spec.predictors))
    width = 4 + rough_width(table, spec) + 16 * groups
    cells = min(rows, table.id_count) * width * max(1, width / _NARROW)
    return not misses_frame(cells * Cost.FACTORISED_CELL)


def _sample(reader: RowReader) -> RowValues:
    """Training rows from all over the table, from which to choose a basis."""
    count = reader.table.id_count
    # The step stays the same while rows are added.
    step = sample_step(count // BLOCK_ROWS * BLOCK_ROWS)
    sample = reader.training(np.arange(0, count, step))
    return sample if len(sample.y) >= 64 or step == 1 else reader.training(slice(0, count))


@np.errstate(all="ignore")
def factorise(reader: RowReader, earlier: BlockFactors | None = None) -> BlockFactors:
    """Factors each block, reusing those of `earlier`.

    The result is the same either way, bit for bit.
    """
    table, spec = reader.table, reader.spec
    sample = _sample(reader)
    if not len(sample.y):
        raise no_rows(reader)
    if earlier is not None and earlier.reader.groups != reader.groups:
        earlier = None
    stale = stale_blocks(table, spec, earlier.reader if earlier else None)

    block_labels = []
    for number, rows in enumerate(blocks(table.id_count) if reader.groups else ()):
        if earlier is not None and number not in stale:
            block_labels.append(earlier.block_labels[number])
        else:
            values = reader.training(rows).values
            block_labels.append(tuple(frozenset(values[key].tolist()) for key in reader.groups))
            if max(map(len, block_labels[-1])) > MOST_GROUPS:
                break  # The design will refuse this many levels.
    levels = {
        key: ordered_levels(reader.columns[key], frozenset().union(*labels))
        for key, labels in zip(reader.groups, zip(*block_labels, strict=True), strict=True)
    }

    design = Design(table, spec, levels)
    basis = Basis.suited_to(design.terms, design.observations(sample))
    if earlier is not None and not (
        earlier.design.levels == levels and earlier.basis.matches(basis)
    ):
        earlier = None
    factors = BlockFactors(reader, design, basis, tuple(block_labels), ())
    totals = (
        earlier.block_totals[number]
        if earlier is not None and number not in stale
        else factors.totals_of(reader.read(rows))
        for number, rows in enumerate(blocks(table.id_count))
    )
    return replace(factors, block_totals=tuple(totals))
