"""A rectangle of cells from the clipboard."""

from dataclasses import dataclass

from model.table.column import Column


@dataclass(frozen=True)
class Block:
    """Pasted cells, in the shape in which they were copied."""

    names: tuple[str, ...] | None
    """The pasted header, if there is one."""
    columns: tuple[Column, ...]
    row_count: int
