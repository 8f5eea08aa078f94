from datetime import datetime, timedelta
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from model.parsing import cell_doubt, cell_note, parse_cell
from model.parsing.numbers import read_number
from model.support.formatting import format_date, format_exact

seeded = settings(derandomize=True, deadline=None, database=None)
marks = st.sampled_from([None, ".", ","])

NUMBERS = {
    "70.5": 70.5, "70,5": 70.5, " 12 ": 12, "+3": 3, "−4": -4, "–2,5": -2.5, ".5": 0.5, "5.": 5,
    "1.200": 1.2, "0,435": 0.435, "1234,567": 1234.567, "1,200.5": 1200.5, "1.200,5": 1200.5,
    "1,200,300": 1200300, "1.200.300": 1200300, "1 200,5": 1200.5, "1\u202f200": 1200,
    "1'200.5": 1200.5, "12,34,567": 1234567, "96%": 96, "9,6 %": 9.6, "$1,200.50": 1200.5,
    "-$4": -4, "$-4": -4, "4,5 €": 4.5, "50 đ": 50, "(4,5 €)": -4.5, "($4)": -4, "4.5-": -4.5,
    "1e-3": 0.001, "1,5E+3": 1500, "1,200e3": 1200, "1.5D2": 150, "2×10^3": 2000, "１２．５": 12.5,
}  # fmt: skip

TEXTS = [
    "inf", "-Infinity", "nan", "1e999", "9" * 320, "<0.5", "45+", "#DIV/0!", "1_000", "0x10",
    "1,2,3", "1.2.3", "12 34", "--4", "(-4)", "(4", "1/2", "2²", "1e", ".", "10:30",
    "31/02/2025", "2025-13-01", "Lot 7", "2025-01-01 25:00", "0000-01-01",
]  # fmt: skip

DATES = {
    "2025-04-21": datetime(2025, 4, 21),
    "2025/4/21": datetime(2025, 4, 21),
    "21/04/2025": datetime(2025, 4, 21),
    "4/21/25": datetime(2025, 4, 21),
    "01.02.2025": datetime(2025, 2, 1),
    "03/03/2025": datetime(2025, 3, 3),
    "21-Apr-98": datetime(1998, 4, 21),
    "Monday, April 21st, 2025": datetime(2025, 4, 21),
    "21 tháng 4 năm 2025": datetime(2025, 4, 21),
    "Apr 2025": datetime(2025, 4, 1),
    "2025-04": datetime(2025, 4, 1),
    "4/21/2025 12:05 AM": datetime(2025, 4, 21, 0, 5),
    "4/21/2025 1:05:09 PM": datetime(2025, 4, 21, 13, 5, 9),
    "2025-04-21T03:00:00.25+05:30": datetime(2025, 4, 20, 21, 30, 0, 250_000),
}


@pytest.mark.parametrize("decimal", [None, ".", ","])
def test_clear_numbers_do_not_depend_on_the_decimal_mark(decimal):
    assert {text: parse_cell(text, decimal) for text in NUMBERS} == NUMBERS


@pytest.mark.parametrize("dates", [None, "dmy", "mdy"])
def test_clear_dates_do_not_depend_on_the_order(dates):
    assert {text: parse_cell(text, dates=dates) for text in DATES} == DATES


@pytest.mark.parametrize("text", TEXTS)
def test_what_is_no_number_keeps_its_text(text):
    assert parse_cell(f" {text} ") == text
    assert cell_doubt(text) is None


def test_blank():
    assert parse_cell("") is parse_cell(" \xa0\t") is None


def test_two_readings_stay_text_until_settled():
    assert [parse_cell("1,200", mark) for mark in (None, ".", ",")] == ["1,200", 1200, 1.2]
    assert [parse_cell("01/02/2025", dates=order) for order in (None, "dmy", "mdy")] == [
        "01/02/2025",
        datetime(2025, 2, 1),
        datetime(2025, 1, 2),
    ]


def test_a_doubt_names_both_readings():
    assert "1200 or 1.2" in cell_doubt("1,200")
    assert "2025-02-01 or 2025-01-02" in cell_doubt("01/02/2025")
    assert cell_doubt("1.200") is cell_doubt("70,5") is None


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False), marks)
def test_an_edited_number_reads_back(number, decimal):
    assert parse_cell(format_exact(number), decimal) == number


@seeded
@given(st.integers(0, 10**13), st.sampled_from([None, "dmy", "mdy"]))
def test_an_edited_date_reads_back(milliseconds, dates):
    moment = datetime(1800, 1, 1) + timedelta(milliseconds=milliseconds)
    assert parse_cell(format_date(moment, 0), dates=dates) == moment


@seeded
@given(st.integers(0, 10**22), st.text("0123456789", min_size=1, max_size=25))
def test_grouped_numbers_are_correctly_rounded(whole, decimals):
    exact = float(whole + Fraction(int(decimals), 10 ** len(decimals)))
    text = f"{whole:,}.{decimals}"
    assert parse_cell(text, ".") == exact
    assert parse_cell(text.translate(str.maketrans(",.", ".,")), ",") == exact


@seeded
@given(st.text() | st.text("0123456789.,-+/: eT()%"))
def test_any_text_has_a_value(text):
    assert isinstance(parse_cell(text), float | datetime | str | None)


@pytest.mark.parametrize(
    "text",
    ["94.8*", "94.8 **", "94.8 †", "94.8ᵃ", "94.8 (a)", "94.8[1]", "94,8‡", "*94.8", "94.8%*"],
)
def test_a_footnote_mark_is_read_past_and_mentioned(text):
    assert parse_cell(text) == 94.8
    assert text in cell_note(text)


@pytest.mark.parametrize(
    "text", ["10²", "3M", "12a", "1.2a", "12 (48)", "2*3", "A1*", "94.8 / 95.3"]
)
def test_what_only_resembles_a_footnote(text):
    assert (parse_cell(text), cell_note(text)) == (text, None)


def test_brackets_have_two_readings():
    assert parse_cell("(0.03)") == "(0.03)"
    assert "-0.03 or 0.03" in cell_doubt("(0.03)")
    assert (parse_cell("$(0.03)"), cell_doubt("($0.03)")) == (-0.03, None)


def test_months_and_powers_as_spreadsheets_and_reports_show_them():
    assert parse_cell("Jan-25") == parse_cell("Jan '25") == datetime(2025, 1, 1)
    assert parse_cell("1.5×10⁻³") == 0.0015


@seeded
@given(st.from_regex(r"-?[0-9]{1,5}\.[0-9]{1,5}", fullmatch=True))
def test_a_bare_decimal_reads_as_it_does_with_a_percent_sign(text):
    assert read_number(text) == read_number(f"{text} %")
