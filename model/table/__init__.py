"""An immutable table whose edits cost memory in proportion to what they change."""

from model.table.cells import Cells, Layers, RowSet
from model.table.column import Column, Value, name_key
from model.table.table import Table

__all__ = ["Cells", "Column", "Layers", "RowSet", "Table", "Value", "name_key"]
