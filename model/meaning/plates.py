"""The wells of a microplate, and which of a plate's columns are readings and concentrations."""

import re
from typing import NamedTuple

from model.meaning.evidence import top_rows
from model.meaning.proposal import names_concentration
from model.meaning.vocabulary import is_just, says
from model.table import Column, Table

ROW_LETTERS = "ABCDEFGHIJKLMNOP"
PLATE_SHAPES = (8, 12), (16, 24)
"""The rows and columns of plates with 96 and 384 wells."""
_WELL = re.compile(r"([A-P])0?([1-9]|1\d|2[0-4])")
_WAVELENGTH = re.compile(r"(?<![\d.])[2-9]\d\d(?![\d.])")


class Well(NamedTuple):
    """A well of a microplate. Rows and columns count from 0, so B3 is (1, 2)."""

    row: int
    column: int

    @classmethod
    def called(cls, label: str) -> "Well | None":
        match = _WELL.fullmatch(label.upper())
        return cls(ROW_LETTERS.index(match[1]), int(match[2]) - 1) if match else None

    @property
    def name(self) -> str:
        return f"{ROW_LETTERS[self.row]}{self.column + 1}"


def well_column(table: Table) -> Column | None:
    """The column that says which well of a plate each row is."""
    for column in (c for c in table.columns if is_just(c.name, "well") and c.is_text):
        if all(map(Well.called, filter(None, column.labels(top_rows(table))))):
            return column
    return None


def names_plate_reading(name: str) -> bool:
    """Whether the name is that of a plate reader's signal, such as OD450, 450 or Raw Data."""
    if says(name, "concentration", "dilution"):
        return False
    return says(name, "signal_absorbance", "plate_reading") or bool(_WAVELENGTH.search(name))


def is_plate_with_standards(table: Table) -> bool:
    named = (column for column in table.columns if names_concentration(column.name))
    return any(column.holds_numbers for column in named) and well_column(table) is not None
