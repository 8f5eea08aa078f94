"""The one parser of cells, for typing, paste and import."""

from model.parsing.cell import cell_doubt, cell_note, parse_cell

__all__ = ["cell_doubt", "cell_note", "parse_cell"]
