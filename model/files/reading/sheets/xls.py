"""The markup of XLS sheets, from xlrd."""

import io

import numpy as np
import xlrd
from python_calamine import CalamineWorkbook

from model.files.reading.sheets.markup import Markup, Merge, Sheet, shows_percentage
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
            style.xf_index
            for style in book.xf_list
            if shows_percentage(formats.get(style.format_key, ""))
        }

    def sheet(self, name: str) -> Sheet:
        sheet = self._book.sheet_by_index(self._book.sheet_names().index(name))
        markup = Markup(
            [range(row, row + 1) for row, info in sheet.rowinfo_map.items() if info.hidden],
            [range(place, place + 1) for place, info in sheet.colinfo_map.items() if info.hidden],
            [Merge(range(*merge[:2]), range(*merge[2:])) for merge in sheet.merged_cells],
        )
        filled = []
        for row in range(sheet.nrows):
            checkpoint(row / sheet.nrows)
            for column, kind in enumerate(sheet.row_types(row)):
                if kind not in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    filled.append((row, column))
                    if sheet.cell_xf_index(row, column) in self._percentages:
                        markup.percentages[column].append(row)
        markup.find_strays(*np.array(filled, np.intp).reshape(-1, 2).T)
        return Sheet(self.values.get_sheet_by_name(name, load_merged_cells=False), markup)
