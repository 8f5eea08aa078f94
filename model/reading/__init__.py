"""The file reader: reads tables from text files, workbooks and the clipboard, however untidy."""

from model.meaning.read_options import ReadOptions
from model.reading.results import Imported
from model.reading.sources import TABLE_SUFFIXES, read_table, read_text

__all__ = ["TABLE_SUFFIXES", "Imported", "ReadOptions", "read_table", "read_text"]
