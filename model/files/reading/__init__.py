"""Tables from files and from the clipboard, as people really save them."""

from model.files.reading.results import Doubt, Imported, ReadOptions
from model.files.reading.sources import TABLE_SUFFIXES, read_table, read_text

__all__ = [
    "TABLE_SUFFIXES",
    "Doubt",
    "Imported",
    "ReadOptions",
    "read_table",
    "read_text",
]
