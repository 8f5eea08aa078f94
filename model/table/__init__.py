"""An immutable table whose edits cost memory in proportion to what they change."""

from model.parsing.cell import Value
from model.table.block import Block
from model.table.cells import Cells, Layers, RowSet
from model.table.column import Column, name_key
from model.table.table import Table

__all__ = ["Block", "Cells", "Column", "Layers", "RowSet", "Table", "Value", "name_key"]
