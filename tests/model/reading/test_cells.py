"""Cells that only their column explains."""

from datetime import datetime, timedelta
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.presentation.listing import delimited, spreadsheet_safe
from model.reading import ReadOptions, read_table, read_text
from model.reading.cells import scan, timestamps


def read(cells, name="v", **options):
    rows = [(name, "n"), *((cell, 100 + row**2) for row, cell in enumerate(cells.split("|")))]
    imported = read_text(delimited(rows, ","), ReadOptions(**options))
    column = imported.table.columns[0]
    assert (column.name, len(imported.table.left_out.ids())) == (name, 0)
    return column.values(slice(0, len(imported.table))), column, imported


@pytest.mark.parametrize(
    ("cells", "numbers", "unit", "noted"),
    [
        ("96.1|94.8*|93.0 (a)", [96.1, 94.8, 93], "", "94.8*"),
        ("96*|84*|70", [96, 84, 70], "", "96*"),
        ("$1,200.50|(300)|12", [1200.5, -300, 12], "", "-300"),
        ("96 mg|84mg|70 mg*", [96, 84, 70], "mg", "mg"),
        ("70 ng/mL|2 µg/mL|3 ug/ml|4 µg/mL|1 mg/L", [0.07, 2, 3, 4, 1], "µg/mL", "ng/mL"),
        ("0.07 mg|2 µg|3 µg|<0.001 mg", [70, 2, 3, "<1 µg"], "µg", "mg"),
        ("0.1M|10 mM|1 mM", [100, 10, 1], "mM", "M"),
        ("15 min|30 min|1 h|1.5 h", [15, 30, 60, 90], "min", "h"),
        ("3M|6M|9M", [3, 6, 9], "M", "M"),
        ("0:10:00|0:20:30|25:00:00|1 day, 2:00:00", [10, 20.5, 1500, 1560], "min", "1560 min"),
        ("0:30|1:00|1:45", [0.5, 1, 1.75], "", "1.75"),
        ("23:50:00|23:55:00|00:05:00", [1430, 1435, 1445], "min", "1445"),
        ("11:30 AM|12:00 PM|1:00 PM", [690, 720, 780], "min", "780"),
    ],
)
def test_numbers_with_units_marks_or_colons(cells, numbers, unit, noted):
    values, column, imported = read(cells)
    assert (values, column.unit, imported.questions) == (numbers, unit, ())
    assert noted in " ".join(imported.notes)


@pytest.mark.parametrize(
    "cells",
    [
        "Initial|3M|6M|1Y",
        "T0|T3|T6",
        "0 months|6 months|1 year",
        "Ban đầu|3 tháng|6 tháng",
        "1 (a)|1 (b)|2 (a)|2 (b)",
        "North|South|West|2*",
        "1A|2A|3A|1B",
        "1:10|1:20|1:40",
        "50:50|60:40|70:30",
        "AA|Aa|aa|Aa",
        "Salt 5 mM|Salt 5 mm|Salt 5 mM|none",
        "A|a|B|b",
        "R|r|R",
        "Jan-01|Jan-08|Jan-15|Feb-05",
    ],
)
def test_labels_stay_as_written(cells):
    values, _column, imported = read(cells)
    assert (values, imported.notes, imported.questions) == (cells.split("|"), (), ())


def test_the_name_chooses_the_unit():
    assert read("500 ng/mL|1000 ng/mL|2", "Conc (µg/mL)")[0] == [0.5, 1, 2]
    assert read("0:30:00|1:30:00", "Time (h)")[0] == [0.5, 1.5]


def test_a_row_of_units_is_recorded():
    columns = read_text("t,c,n\n(s),mg/L,-\n1,2,3\n4,5,6\n").table.columns
    assert [column.unit for column in columns] == ["s", "mg/L", ""]


def test_brackets_are_asked_about():
    (question,) = read("(0.03)|0.06|0.08")[2].questions
    assert question.message.endswith("-0.03 or 0.03.")
    for way, first in ("negative", -0.03), ("plain", 0.03):
        values, _column, imported = read("(0.03)|0.06|0.08", brackets=way)
        assert (values, imported.questions) == ([first, 0.06, 0.08], ())


def test_units_that_cannot_be_converted_are_asked_about():
    cells = "1 mg/L|2 mg/L|3 mmol/L"
    (question,) = read(cells)[2].questions
    assert "mg/L with mmol/L" in question.message
    assert read(cells, mixed_units="commonest")[0] == [1, 2, "3 mmol/L"]
    assert read(cells, mixed_units="text")[0] == cells.split("|")


@pytest.mark.parametrize(
    "word",
    [
        "OVRFLW",
        "HIGH",
        "OVER",
        "Sat.",
        "Undetermined",
        "No peak",
        "n.a.",
        "NT",
        "TNTC",
        "KPH",
        "<0.05",
    ],
)
def test_a_column_with_few_results_stays_numeric(word):
    values, column, _imported = read("|".join([word, "1.5", "2.5", "3.5", *[word] * 4]))
    assert (values, column.is_text) == ([word, 1.5, 2.5, 3.5, *[word] * 4], False)


def test_labels_that_differ_in_case_or_spaces_are_one():
    values, _column, imported = read("Lot A|Lot A|Lot A|lot a|LotA|Lot B|M|m|M|M")
    assert values == ["Lot A"] * 5 + ["Lot B"] + ["M"] * 4
    assert "“lot a” → “Lot A”" in imported.notes[0]


def test_months():
    values, column, _imported = read("Nov-24|Dec-24|Jan-25")
    assert (values, column.origin) == ([0, 30, 61], datetime(2024, 11, 1))


def test_an_export_reopens_the_same(contents):
    table = {
        "-T": ["-5 °C", "25 °C", "40 °C", "25 °C"],
        "note": ["=A1", "+ve", "@home", "'quoted'"],
        "y": ["-", "-", 3, "-"],
    }
    rows = [table, *zip(*table.values(), strict=True)]
    imported = read_text(delimited(([spreadsheet_safe(str(c)) for c in r] for r in rows), ","))
    assert contents(imported) == table
    assert not imported.table.columns[2].is_text


def test_a_few_vietnamese_words_among_many_numbers(tmp_path, contents):
    header = "Chiê\u0300u cao,Cân nă\u0323ng\n"
    (tmp_path / "t.csv").write_bytes((header + "150,50.5\n" * 500).encode("cp1258"))
    assert list(contents(read_table(tmp_path / "t.csv"))) == ["Chiều cao", "Cân nặng"]


DATE = r"([0-3]?\d[-/.][01]?\d[-/.](19|20)?\d\d|[12]\d{3}-[01]\d-[0-3]\d|[0-3]\d (Feb|Xyz) 20\d\d)"
TIME = r"( [0-2]?\d:[0-6]\d(:[0-6]\d(\.\d{1,6})?)?( [AP]M|Z|[-+][0-2]\d:[0-6]0)?)?"


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.from_regex(f"(?a){DATE}{TIME}", fullmatch=True), min_size=1, max_size=4))
def test_dates_in_bulk_agree_with_the_cell_parser(texts):
    singly = scan.parse(np.arange(len(texts)), texts)
    with patch.object(timestamps, "FEWEST_ALIKE", 1):
        np.testing.assert_equal(tuple(scan.parse(np.arange(len(texts)), texts)), tuple(singly))


def test_many_timestamps_are_not_parsed_one_by_one():
    moments = [datetime(2025, 1, 1) + timedelta(hours=hours) for hours in range(2000)]
    with patch.object(scan, "read_cell", side_effect=AssertionError):
        parsed = scan.parse(np.arange(2000), [f"{moment:%d/%m/%Y %H:%M}" for moment in moments])
    assert np.all(np.diff(parsed.first) == 3_600_000)


@pytest.mark.parametrize(
    ("name", "read"), [("Time", "9.75 hours, or"), ("Time (min)", "9.75 min.")]
)
def test_a_clock_time_is_read_in_a_named_unit(name, read):
    (note,) = read_text(f"{name},y\n9:05,1\n9:20,2\n9:45,4\n").notes
    assert f"“9:45” is read as {read}" in note
