"""Opens an XLS workbook, and reads its markup (hidden and merged cells, formats) with xlrd."""

import io

import numpy as np
import xlrd
from python_calamine import CalamineWorkbook

from model.reading.sheets.markup import MarkedSheet, Markup, Merge
from model.reading.sheets.number_formats import has_percentage
from model.support.arrays import Ints
from model.support.progress import checkpoint


class XlsBook:
    def __init__(self, data: bytes) -> None:
        self.values = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self._book = book = xlrd.open_workbook(
            file_contents=data,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,
        )
        formats = {key: known.format_str or "" for key, known in book.format_map.items()}
        self._percentages = {
            style.xf_index: code
            for style in book.xf_list
            if not style.is_style and has_percentage(code := formats.get(style.format_key, ""))
        }

    def sheet(self, name: str) -> MarkedSheet:
        sheet = self._book.sheet_by_index(self._book.sheet_names().index(name))
        markup = Markup(
            [range(row, row + 1) for row, info in sheet.rowinfo_map.items() if info.hidden],
            [range(index, index + 1) for index, info in sheet.colinfo_map.items() if info.hidden],
            [Merge(range(*merge[:2]), range(*merge[2:])) for merge in sheet.merged_cells],
        )
        checkpoint(1)
        rows, columns = _filled_cells(sheet)
        markup.find_strays(rows, columns)
        if self._percentages:
            for row, column in zip(rows.tolist(), columns.tolist(), strict=True):
                if code := self._percentages.get(sheet.cell_xf_index(row, column)):
                    markup.percentages[code][column].append(row)
        return MarkedSheet(self.values.get_sheet_by_name(name, load_merged_cells=False), markup)


def _filled_cells(sheet: xlrd.sheet.Sheet) -> tuple[Ints, Ints]:
    """The row and the column of each cell that holds a value."""
    kinds = b"".join(
        bytes(sheet.row_types(row)).ljust(sheet.ncols, b"\0") for row in range(sheet.nrows)
    )
    empty = xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK
    filled = np.flatnonzero(np.isin(np.frombuffer(kinds, np.uint8), empty, invert=True))
    return np.divmod(filled, max(sheet.ncols, 1))
