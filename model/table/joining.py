"""Concatenates the cells of several columns."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from model.table.cells import Cells, Layers
from model.table.column import DAY, Column


def joined_cells(parts: Sequence[Cells]) -> Cells:
    numbers = np.concatenate([part.numbers for part in parts])
    if all(part.texts is None for part in parts):
        return Cells(numbers)
    return Cells(numbers, np.concatenate([part.all_texts() for part in parts]))


def days_since(cells: Cells, own: datetime | None, origin: datetime | None) -> Cells:
    """`cells` with their dates, if any, counted from `origin` instead of from `own`."""
    return Cells(cells.numbers + (own - origin) / DAY, cells.texts) if own and origin else cells


def joined_as_loaded(parts: Sequence[Column], counts: Sequence[int]) -> Column:
    """Concatenate the loaded cells of `parts` into a column with the first part's attributes."""
    pairs, origin = zip(parts, counts, strict=True), parts[0].origin
    cells = [days_since(part.original.read(slice(0, n)), part.origin, origin) for part, n in pairs]
    layers = Layers(joined_cells(cells))
    return replace(parts[0], original=layers, current=layers)
