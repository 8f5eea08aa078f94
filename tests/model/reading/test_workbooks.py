from datetime import datetime

import openpyxl
import pandas as pd
import pytest
import xlwt

from model.files.reading import ReadOptions, read_table
from model.refusal import Refusal

ROWS = [["when", "x", "y"], [datetime(2025, 1, 2), 1.234, 96], [datetime(2025, 1, 3, 12), 0.1, 84]]
EXPECTED = {"when": [0, 1.5], "x": [1.234, 0.1], "y": [96, 84]}


def save_xlsx(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def save_xls(path):
    book, dated = xlwt.Workbook(), xlwt.easyxf(num_format_str="yyyy-mm-dd hh:mm")
    sheet = book.add_sheet("Data")
    for row, values in enumerate(ROWS):
        for place, value in enumerate(values):
            sheet.write(row, place, value, *([dated] if place == 0 else []))
    book.save(path)


@pytest.mark.parametrize("suffix", ["xlsx", "ods", "xls"])
def test_each_format_whole_and_cut_short(suffix, tmp_path, contents):
    path = tmp_path / f"book.{suffix}"
    if suffix == "xls":
        save_xls(path)
    else:
        pd.DataFrame(ROWS[1:], columns=ROWS[0]).to_excel(path, index=False)
    imported = read_table(path)
    assert (contents(imported), imported.doubts) == (EXPECTED, ())
    assert imported.table.columns[0].origin == datetime(2025, 1, 2)
    path.write_bytes(path.read_bytes()[:1500])
    with pytest.raises(Refusal, match="damaged"):
        read_table(path)


def test_sheets(tmp_path, contents):
    cover, other = [["Study"], ["Year", 2025]], [["u"], [7]]
    path = save_xlsx(tmp_path / "b.xlsx", Cover=cover, Data=[[], [], *ROWS], Other=other, Blank=[])
    imported = read_table(path)
    assert (contents(imported), imported.sheets) == (EXPECTED, ("Cover", "Data", "Other", "Blank"))
    assert (imported.options.sheet, imported.options.header_row) == ("Data", 3)
    assert contents(read_table(path, ReadOptions(sheet="other"))) == {"u": [7]}
    with pytest.raises(Refusal, match="Cover, Data, Other"):
        read_table(path, ReadOptions(sheet="Results"))
    with pytest.raises(Refusal, match="empty"):
        read_table(path, ReadOptions(sheet="Blank"))


def test_errors_keep_their_text_and_numbers_in_text_are_read(tmp_path, contents):
    rows = [["x", "y"], [1, "#DIV/0!"], [2, "70,5"], [3, 1.234], [4, True], ["Total", 71.734]]
    imported = read_table(save_xlsx(tmp_path / "b.xlsx", Data=rows))
    assert contents(imported) == {"x": [1, 2, 3, 4], "y": ["#DIV/0!", 70.5, 1.234, "TRUE"]}


def test_text_under_a_workbooks_name(tmp_path, contents):
    (tmp_path / "export.xls").write_text("x\ty\n1\t2\n")
    assert contents(read_table(tmp_path / "export.xls")) == {"x": [1], "y": [2]}
