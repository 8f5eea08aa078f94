"""A report's rows trace to the file, and its numbers and names are those of the lab."""

import re
from dataclasses import replace

import numpy as np
import pytest

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.calibration.wording import standards_listing
from model.document import edits, shaping
from model.document.questions import Question
from model.files.reports import make_report
from model.presentation.comparison import pin
from tests.model.files.test_report import LINE, STUDY, before_the_figure, command, text, text_of
from tests.model.support import document_of, ids, set_up

__all__ = ["command"]


def long_line(count):
    x = np.arange(1.0, count + 1)
    return document_of({"x": x, "y": np.round(2 * x + np.sin(x), 2)})


def listed(report, label):
    """The rows that the spans after this label name."""
    rows = []
    for spans in re.findall(rf"\|{label}: rows? ([\d–, ]+)", text_of(report)):
        for span in spans.split(", "):
            first, _dash, last = span.partition("–")
            rows += range(int(first), int(last or first) + 1)
    return rows


def test_rows_keep_their_numbers_through_sorting_and_deleting():
    x = np.arange(1.0, 13)
    document = document_of({"x": x, "y": np.round(2 * x + 0.1 * np.sin(x) + 9 * (x == 9), 1)})
    table = document.table.leave_out(ids(3)).delete_rows(ids(0)).sorted_by(0, True)
    found = text(document.with_table(table), "calibration")
    for expected in "Row 4 is left out", "Row 9 lies far", "|1|1|2.1|Deleted|", "|4|4|7.9|Left":
        assert expected in found
    assert "|12|12|23.9|" in found.partition("|Standards read back|")[2].partition("|Limits|")[0]


def test_a_sorted_study_names_its_rows_as_loaded(command):
    result = command("shelf-life", STUDY, "--lower", "95", "--each-condition").plots[0].subject
    document = result.document
    document = document.with_table(replace(document.table, filters=()).sorted_by(3))
    assert "rows 18, 19, 20 are outside the limits." in text(document, "stability")


def test_every_row_is_named_however_many_there_are():
    document = edits.move_points(long_line(9000), np.arange(600), {1: np.zeros(600)})
    left_out, held = np.arange(1001, 7000, 2), np.arange(7000, 7700)
    table = document.table.leave_out(left_out).delete_rows(np.arange(8000, 8600))
    table = replace(table, held_out=table.held_out.changed(held, True)).sorted_by(0, True)
    document = edits.add_point(document.with_table(table), {0: 1.0, 1: 2.0})
    report = make_report(Analysis(document))
    assert listed(report, "Changed") == list(range(1, 601))
    assert listed(report, "Added") == [9001]
    assert listed(report, "Deleted") == list(range(8001, 8601))
    assert listed(report, "Left out") == list(left_out + 1)
    assert listed(report, "Held out for testing") == list(held + 1)
    assert "|Changed: rows 1–600|" in text_of(report)


def test_many_standards_are_sampled_across_the_table():
    listing = standards_listing(Analysis(long_line(4991)))
    assert [int(row[0]) for row in listing.rows] == list(range(1, 4992, 10))


def test_page_one_counts_the_flags_of_every_unknown():
    samples = (Question((20.0,)),) * 600 + (Question((900.0,)),) * 3
    report = make_report(Analysis(set_up(long_line(20), samples=samples)), "calibration")
    assert "3 unknown samples are flagged “above range”" in before_the_figure(report)


def test_new_rows_are_in_the_report_and_a_late_extrapolation_is_a_caution(command, tmp_path):
    (tmp_path / "new.csv").write_text("Name,Conc\n" + "early,3\n" * 600 + "late,900\n")
    for options in (), ("--json",), ("--calibration",):
        report = command("fit", LINE, "--predict-file", "new.csv", *options)
        assert "|early|3|" in text_of(report)
        assert "is extrapolated" in before_the_figure(report)


def test_a_column_has_one_number_of_decimals():
    document = document_of({"x": [0, 3, 6, 9], "y": [100.0, 99.0, 98.6, 97.0]})
    found = text(document.with_table(document.table.leave_out(ids(1))))
    for expected in "|1|0|100.0|", "|2|3|99.0|Left out|", "|3|6|98.6|":
        assert expected in found


def test_long_readings_are_rounded_among_the_samples_and_whole_in_the_data():
    document = document_of({"x": [1, 2, 3, 4], "y": [0.1 + 0.2, 0.61, 0.88, 1.2]})
    document = set_up(document, samples=(Question((0.7 + 1 / 30,)),))
    page = make_report(Analysis(document), "calibration").html({})
    assert ">0.7333333333<" in page
    assert "<nobr>0.30000000000000004</nobr>" in page


def test_adjusted_r2_is_not_rounded_to_one():
    document = long_line(400)
    document = replace(document, pin=pin(Analysis(document)))
    shown = re.findall(r"\|Adjusted R²\|([\d.]+)\|", text(document))
    x, y = (column.numbers(slice(0, 400)) for column in document.table.columns)
    expected = 1 - (1 - np.corrcoef(x, y)[0, 1] ** 2) * 399 / 398
    assert list(map(float, shown)) == pytest.approx([expected] * 2, abs=5e-7)


def test_no_coefficient_is_called_a_weight():
    a = np.arange(12.0)
    document = document_of({"a": a, "b": a + np.sin(a) / 9, "y": a + np.cos(a)}, "y", ["a", "b"])
    assert any(f.kind == "collinear" for f in Diagnostics(Analysis(document)).findings)
    document = replace(document, pin=pin(Analysis(document)))
    ridge = replace(document.spec, kind="ridge", options=(("ridge", 0.1),))
    for spec in document.spec, ridge:
        found = text(replace(document, spec=spec))
        assert not re.search(r"its weight|\|Weights|Effective weights", found)


@pytest.mark.parametrize(
    ("headings", "name"),
    [
        ("Area 1|Area 2", "Area"),
        ("Area1|Area2|Area10", "Area"),
        ("Peak area_1 (mAU)|Peak area_2 (mAU)", "Peak area (mAU)"),
        ("OD450 rep 1|OD450 rep 2", "OD450"),
        ("Diện tích lần 1|Diện tích lần 2", "Diện tích"),
        ("Assay T0|Assay T3", "Assay"),
        ("Lot A assay|Lot B assay", "assay"),
        ("Rep 1|Rep 2", "value"),
        ("Batch A|Batch B", "value"),
        ("AB2301|AB2302", "value"),
        ("3 months|6 months", "value"),
        ("Area|Height", "value"),
        ("Dose 1|Dose 2", "value"),
    ],
)
def test_stacked_values_are_called_by_the_name_that_their_columns_share(headings, name):
    data = {"Dose": [1, 2, 3]} | {heading: [2, 4.1, 6] for heading in headings.split("|")}
    document = shaping.stacked(document_of(data, [*data][1], ["Dose"]), range(1, len(data)))
    assert [column.name for column in document.table.columns][1:] == ["series", "value"]
    assert f"|series|{name}|Fitted|" in text(document)


def test_a_browser_may_not_break_a_word_in_a_narrow_column():
    document = replace(long_line(9), predict_at=99.0)
    assert "<nobr>extrapolated</nobr>" in make_report(Analysis(document)).html({})
