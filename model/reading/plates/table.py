"""Turns a plate's grids into columns, whose cells are then read as those of any table are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from model.meaning.plates import Well
from model.meaning.read_options import ReadOptions
from model.meaning.vocabulary import is_just
from model.reading.assembly import Assembly
from model.reading.cells.conventions import DecimalMarks
from model.reading.cells.scan import Scan, scan_rows
from model.reading.limits import check_shape
from model.reading.plates.grids import PlateGrid, find_grids
from model.reading.structure.layout import Layout
from model.reading.structure.lines import FIGURE
from model.reading.text.delimited import with_line_feeds
from model.reading.text.splitting import SPACES, head_of, split_head
from model.support.i18n import _, ngettext
from model.table import Cells, Column, Table
from model.table.table import unique_name

_SEPARATORS = "\t", ";", ",", SPACES


@dataclass
class _PlateAssembly(Assembly):
    """Builds a table of wells, in which no row is taken for a heading, a comment or a total."""

    wells: Sequence[Well] = field(default_factory=list)

    def table(self, scans: list[Scan]) -> Table:
        made = self._columns(self._converters(scans, self.layout.names[1:], range(len(scans))))
        names = np.array([well.name for well in self.wells], object)
        wells = Cells(np.full(len(names), np.nan), names)
        return Table.loaded([Column.loaded(len(made), self.layout.names[0], wells), *made])

    def summary(self, table: Table) -> str:
        count = len(self.layout.names) - 1
        grids = ngettext("{count} plate grid", "{count} plate grids", count).format(count=count)
        return f"{super().summary(table)} · {grids}"


def may_be_plate(options: ReadOptions) -> bool:
    """Whether to look for plate grids, which options that say how to read a grid rule out."""
    return options.header_row is None and not options.as_written and options.variables_in != "rows"


def has_plate(grids: Iterable[PlateGrid]) -> bool:
    return any(grid.is_evident for grid in grids)


def scan_plate_text(
    data: bytes, options: ReadOptions, is_map: bool = False
) -> tuple[Assembly, list[Scan]] | None:
    """Scan the plate in a UTF-8 text; None if it has none. With `is_map`, any grid counts."""
    data = with_line_feeds(data)
    head = head_of(data)
    present = (each for each in _SEPARATORS if any(each.encode() in line for line in head))
    for separator in options.separator or present:
        grids = find_grids(split_head(head, separator))
        if has_plate(grids) or (grids and is_map):
            grids = find_grids(split_head(data.splitlines(keepends=True), separator))
            if separator == SPACES and _has_gaps(grids):
                return None
            marks = DecimalMarks.of_text(options.decimal, separator)
            settled = replace(options, sheet=None, separator=separator)
            return scan_grids(grids, marks, settled, is_map)
    return None


def _has_gaps(grids: Iterable[PlateGrid]) -> bool:
    """Whether a well is empty, which in space-separated text shifts the readings after it."""
    return not all(all(grid.cells.values()) for grid in grids)


def _title(grid: PlateGrid, is_map: bool) -> str:
    cells = [cell for cell in grid.cells.values() if cell]
    if grid.title:
        return " ".join(grid.title.split())
    if 2 * sum(bool(FIGURE.match(cell)) for cell in cells) < len(cells):
        return _("Sample")
    return _("Plate map") if is_map else _("Reading")


def scan_grids(
    grids: Sequence[PlateGrid], marks: DecimalMarks, options: ReadOptions, is_map: bool
) -> tuple[Assembly, list[Scan]] | None:
    """Scan the plate's grids as a table with a row for each well; None if every well is empty."""
    if not (grids := [grid for grid in grids if any(grid.cells.values())]):
        return None
    wells = sorted({well for grid in grids for well in grid.cells})
    check_shape(len(wells), len(grids) + 1)
    names = [_("Well")]
    for grid in grids:
        names.append(unique_name(_title(grid, is_map), names))
    mixed = _("“{name}” is read as concentrations. Dilutions need a grid of their own.")
    remarks = [mixed.format(name=n) for n in names if is_just(n, "concentration_or_dilution")]
    layout = Layout(1, tuple(names), 2, header_rows=(tuple(names),))
    scans = scan_rows([[grid.cells.get(well, "") for grid in grids] for well in wells])
    return _PlateAssembly(layout, marks, options, remarks, wells=wells), scans


def is_pasted_plate(text: str) -> bool:
    """Whether cells copied from a spreadsheet have a grid, with its letters and numbers."""
    return bool(find_grids(split_head(head_of(text.encode(errors="replace")), "\t")))
