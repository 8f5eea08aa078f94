"""A run laid out as a microplate: each well's reading and kind of sample, for drawing."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.calibration.run import Run
from model.meaning.labels import SampleKind
from model.meaning.plates import PLATE_SHAPES, Well, well_column
from model.support.decimal_mark import with_mark
from model.table import Column, Table

_MOST_WELLS = 384
_MOST_DETAILS = 12


class WellRow(NamedTuple):
    row_id: int
    reading: float
    kind: SampleKind
    is_left_out: bool


@dataclass(frozen=True)
class Plate:
    table: Table
    reading: Column
    wells: dict[Well, WellRow]

    @property
    def shape(self) -> tuple[int, int]:
        small, large = PLATE_SHAPES
        fits = all(well.row < small[0] and well.column < small[1] for well in self.wells)
        return small if fits else large

    @property
    def span(self) -> tuple[float, float] | None:
        """The lowest and the highest reading."""
        readings = [row.reading for row in self.wells.values() if not np.isnan(row.reading)]
        return (min(readings), max(readings)) if readings else None

    def details(self, well: Well) -> list[str]:
        """The filled cells of the well's row, each after its column's name."""
        row = self.wells[well].row_id
        cells = ((column, column.value(row)) for column in self.table.columns[:_MOST_DETAILS])
        return [
            f"{column.name}: {cell if isinstance(cell, str) else with_mark(column.exact(cell))}"
            for column, cell in cells
            if cell is not None
        ]


def plate_of(analysis: Analysis) -> Plate | None:
    """The run laid out as a plate, or None unless each row is a different well."""
    table, y = analysis.table, analysis.document.spec.y
    if y is None or len(table) > _MOST_WELLS or (names := well_column(table)) is None:
        return None
    run, reading = Run(analysis.document), table.column(y.columns[0])
    kinds = {row: kind for kind in SampleKind for row in run.rows(kind).tolist()}
    ids = run.ids[names.labels(run.ids) != ""]
    cells = ids.tolist(), reading.numbers(ids).tolist(), run.set_aside(ids).tolist()
    wells = {
        well: WellRow(row, value, kinds.get(row, SampleKind.UNKNOWN), is_left_out)
        for label, row, value, is_left_out in zip(names.labels(ids), *cells, strict=True)
        if (well := Well.called(label))
    }
    return Plate(table, reading, wells) if len(wells) == len(ids) else None
