"""Tables from files and from the clipboard, as people really save them."""

from model.reading.block import read_block
from model.reading.results import Block, Doubt, Imported, ReadOptions
from model.reading.sources import TABLE_SUFFIXES, read_table, read_text

__all__ = [
    "TABLE_SUFFIXES",
    "Block",
    "Doubt",
    "Imported",
    "ReadOptions",
    "read_block",
    "read_table",
    "read_text",
]
