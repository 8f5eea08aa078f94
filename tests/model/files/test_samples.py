import csv
from dataclasses import replace
from datetime import time

import numpy as np
import openpyxl
import pytest
import statsmodels.api as sm

from model.analysis.analysis import Analysis
from model.calibration.json_output import inverse_with_results
from model.calibration.options import with_sample_file
from model.calibration.sample_lists import (
    Choices,
    export_samples,
    samples_from_file,
    samples_from_text,
)
from model.cli.questions import question_text
from model.document.questions import Question
from model.document.source import Source
from model.jobs import job_listings
from model.meaning.questions import Unsettled
from model.refusal import Refusal
from tests.model.support import document_of, set_up

X = np.array([1.0, 2, 5, 10, 20, 50])
AREAS = np.array([104.0, 197, 520, 985, 2030, 4990])
STANDARDS = document_of({"Conc": X, "Area": AREAS}, "Area", ["Conc"])


def read(text, *answers, document=STANDARDS):
    """Cells are set apart by bars, and each of the `answers` is a button to press."""
    text, choices = text.replace("|", "\t"), Choices()
    for answer in answers:
        with pytest.raises(Unsettled) as asked:
            samples_from_text(text, document, choices)
        choices = {a.label: a for a in asked.value.question.answers}[answer].apply(choices)
    return samples_from_text(text, document, choices)


def brief(found):
    return [(sample.name, sample.dilution, *sample.readings) for sample in found.samples]


@pytest.mark.parametrize(
    ("text", "samples"),
    [
        ("Sample|Dilution|Area 1|Area 2\nA|10|1200|1210", [("A", 10, 1200, 1210)]),
        ("Sample|Area_1|Area (2)|DF\nA|7|8|2,5", [("A", 2.5, 7, 8)]),
        ("STT|Tên mẫu|Hệ số pha loãng|Lần 1|Lần 2\n1|M1|5|0,41|0,42", [("M1", 5, 0.41, 0.42)]),
        ("Mau|Do pha loang|Area lan 1|Trung bình\nM1|5|41|41", [("M1", 5, 41)]),
        ("Sample|Area 1|Area 2|Mean Area|%RSD\nA|10|12|11|12.9", [("A", 1, 10, 12)]),
        ("Vial|Area\n007|5\n1.10|6\n1.1|7", [("007", 1, 5), ("1.10", 1, 6), ("1.1", 1, 7)]),
        ("Sample|1|2|3\nA|5|6|7", [("A", 1, 5, 6, 7)]),
        ("ID|DF|Area\nA|2|5\nA|4|3\nA|1:2|6", [("A", 2, 5, 6), ("A", 4, 3)]),
        ("ID|Day|Area\nA|Mon|5\nA|Tue|3\nB|Mon|6", [("A Mon", 1, 5), ("A Tue", 1, 3), ("B", 1, 6)]),
        ("ID|Area|Note\nA|5|\nA|3|cloudy", [("A", 1, 5, 3)]),
        ("Run 12\n\nID|Area\nA|5\nID|Area\nB|6", [("A", 1, 5), ("B", 1, 6)]),
        ("Conc|Area\n|5\n|6", [("", 1, 5), ("", 1, 6)]),
        ("Area 1|Area 2\n5|6", [("", 1, 5, 6)]),
        ("name,r1,r2\nS 1,1.5,1.6\nS 2,2.5,2.6\n", [("S 1", 1, 1.5, 1.6), ("S 2", 1, 2.5, 2.6)]),
        ("Mẫu;Area\nA;1.200\nB;950,5", [("A", 1, 1200), ("B", 1, 950.5)]),
        ("Sample|Readings\nA|182  183\nB|0.4 0.5", [("A", 1, 182, 183), ("B", 1, 0.4, 0.5)]),
        ("Sample|Sample Dilution|Area\nA|10|7", [("A", 10, 7)]),
        ("Sample|Dilution (1:x)|Area\nA|10|7", [("A", 10, 7)]),
        ("Vial no.|Multiplier|Area (rep 2)\n3|10|7", [("3", 10, 7)]),
        ("0.5", [("", 1, 0.5)]),
        ("ID|Area 1|Area 2\nA|12*|7", [("A", 1, 12, 7)]),
        ("0,5\n0,61\n", [("", 1, 0.5), ("", 1, 0.61)]),
        ("A|1.5|1.6", [("A", 1, 1.5, 1.6)]),
        ("A,1.5,1.6", [("A", 1, 1.5, 1.6)]),
        ("A 1,5 1,6", [("A", 1, 1.5, 1.6)]),
        ("Unknown|15|16", [("Unknown", 1, 15, 16)]),
        ("1|1200|1210\n2|730|712", [("1", 1, 1200, 1210), ("2", 1, 730, 712)]),
        ("A|1:10|1200\nB|neat|730", [("A", 10, 1200), ("B", 1, 730)]),
    ],
)
def test_lists_that_settle_their_own_meaning(text, samples):
    assert brief(read(text)) == samples


@pytest.mark.parametrize(
    ("written", "factor"),
    [
        *((ten, 10) for ten in ("1:10", "1/10", "10x", "×10", "10 X", "5/50", "1+9", "10 lần")),
        *(("1:1,000", 1000), ("1:10.000", 10_000), ("1:2,5", 2.5), ("0.100/10", 100), ("-", 1)),
    ],
)
def test_ways_to_write_a_dilution(written, factor):
    assert brief(read(f"Sample|Dilution|Area\nA|{written}|5")) == [("A", factor, 5)]


@pytest.mark.parametrize("written", ["0", "-2", "10:1", "1:0", "ten", "10%", "n.d."])
def test_an_unreadable_dilution_names_its_sample(written):
    with pytest.raises(Refusal, match=r"B: .* is not a dilution"):
        read(f"Sample|Dilution|Area\nA|2|5\nB|{written}|5")


@pytest.mark.parametrize(
    ("text", "answers", "samples"),
    [
        ("ID|Retention|Area\nA|4.5|7\nA|4.4|8", ["Ignore it"], [("A", 1, 7, 8)]),
        ("ID|Hours|Area\nA|0|7\nA|4|8", ["Part of the name"], [("A 0", 1, 7), ("A 4", 1, 8)]),
        ("ID|F|Peak\nA|5|7", ["Dilution", "Readings"], [("A", 5, 7)]),
        ("ID|Rep|Area\nA|1|7\nA|2|8", ["Ignore it"], [("A", 1, 7, 8)]),
        ("ID|Area|Area (IS)|Area %\nA|7|9|44", ["Ignore it"] * 2, [("A", 1, 7)]),
        ("ID|Dilution volume (mL)|Area\nA|50|7", ["Ignore it"], [("A", 1, 7)]),
        ("ID|Mean\nA|7", ["Readings"], [("A", 1, 7)]),
        ("A|10|1200|1210\nB|1|730|712", ["Dilution"], [("A", 10, 1200, 1210), ("B", 1, 730, 712)]),
        ("1.5|1.6\n2.5|", ["Readings"], [("", 1, 1.5, 1.6), ("", 1, 2.5)]),
        ("ID|Area\nA|950\nB|1.200", ["1200"], [("A", 1, 950), ("B", 1, 1200)]),
        ("1,200", ["1.2"], [("", 1, 1.2)]),
        ("ID|DF|Area\nA|5|7\n||8", ["Repeat readings"], [("A", 5, 7, 8)]),
        ("ID|Area\nA|7\n|8\n|9", ["Separate samples"], [("A", 1, 7), ("", 1, 8), ("", 1, 9)]),
    ],
)
def test_what_a_list_leaves_open_is_asked(text, answers, samples):
    assert brief(read(text, *answers)) == samples


def test_another_wavelength_is_no_replicate_and_a_short_name_is_the_same_y():
    plate = document_of({"x": X, "OD450": AREAS}, "OD450")
    found = read("ID|OD450 1|OD450 2|OD620\nA|7|8|1", "Ignore it", document=plate)
    assert brief(found) == [("A", 1, 7, 8)]
    cuvette = document_of({"x": X, "Absorbance (AU)": AREAS}, "Absorbance (AU)")
    assert brief(read("ID|Abs 1|Abs 2 (AU)\nA|7|8", document=cuvette)) == [("A", 1, 7, 8)]


def test_the_standards_decimal_mark_never_turns_a_reading_into_thousands():
    commas = replace(STANDARDS, source=Source("a.csv", decimal=","))
    assert brief(read("A|1,234", document=commas)) == [("A", 1, 1.234)]
    assert brief(read("A|1.234", "1.234", document=commas)) == [("A", 1, 1.234)]


@pytest.mark.parametrize("word", ["n.d.", "OVRFLW", "<0.5", "(3)", "12?", "no peak"])
@pytest.mark.parametrize("header", ["", "Sample|Area 1|Area 2\n"])
def test_a_cell_that_is_no_number_is_named_and_the_rest_is_kept(word, header):
    found = read(f"{header}A|{word}|7\nB|8|9")
    assert brief(found) == [("A", 1, 7), ("B", 1, 8, 9)]
    assert found.samples[0].unread == (word,)
    assert f"A “{word}”" in found.notes[0]


def test_a_sample_with_no_reading_stays_in_every_output(tmp_path):
    found = read("A|OVRFLW|OVRFLW\nB|8|9\nC||")
    assert found.notes == ("No reading, and so no result: A “OVRFLW” “OVRFLW”, C.",)
    assert brief(found) == [("A", 1), ("B", 1, 8, 9), ("C", 1)]
    analysis = Analysis(set_up(STANDARDS, samples=found.samples))
    assert [entry["unread"] for entry in inverse_with_results(analysis)] == [["OVRFLW"] * 2, [], []]
    assert "OVRFLW  OVRFLW" in job_listings(analysis)[-1].as_text()
    export_samples(tmp_path / "a.csv", analysis)
    assert "A,OVRFLW  OVRFLW,,,,,no reading" in (tmp_path / "a.csv").read_text("utf-8")


def test_standards_that_were_stacked_know_their_old_headings():
    data = {"Conc": [1, 1], "series": ["Area 1", "Area 2"], "value": [5, 6]}
    found = read("ID|Area 1|Area 3\nA|7|8", document=document_of(data, "value", ["Conc"]))
    assert brief(found) == [("A", 1, 7, 8)]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no readings"),
        ("Sample|Area", "no readings"),
        ("Sample,Area\nA,5\nB,0,5\nC,6", "Line 3 has more cells"),
        ("Sample|Area|DF\nA|5|2\nSample|DF|Area\nB|2|5", "Line 3 starts another list"),
        ("A|5\nSample|Area\nB|6", "Line 2 is a header"),
        ("1\n" * 10_001, "at most 10,000"),
        ("1\n" * 40_000, "at most 30,000"),
    ],
    ids=range(7),
)
def test_what_is_no_list_is_refused(text, reason):
    with pytest.raises(Refusal, match=reason):
        read(text)


def test_files_in_other_encodings_and_workbooks(tmp_path):
    (tmp_path / "a.txt").write_text("Mẫu\tPha loãng\tArea\nLô 1\t1:5\t7,5\n", "utf-16")
    book = openpyxl.Workbook()
    for row in ["Run 3"], ["Mẫu", "Pha loãng", "Area"], ["Lô 1", "1:5", 7.5], [2, "1:10", 1.234]:
        book.active.append(row)
    book.active.append(["old", 1, 3])
    book.active.row_dimensions[5].hidden = True
    book.save(tmp_path / "a.xlsx")
    assert brief(samples_from_file(tmp_path / "a.txt", STANDARDS)) == [("Lô 1", 5, 7.5)]
    found = samples_from_file(tmp_path / "a.xlsx", STANDARDS)
    assert brief(found) == [("Lô 1", 5, 7.5), ("2", 10, 1.234)]
    assert "hidden: rows 5" in found.notes[-1]
    book.active["B3"] = time(1, 10)  # what a spreadsheet makes of a typed 1:10
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(Refusal, match=r"Lô 1: .* is not a dilution"):
        samples_from_file(tmp_path / "a.xlsx", STANDARDS)


def test_the_command_line_names_the_column_and_the_option(tmp_path):
    (path := tmp_path / "a.csv").write_text("Sample,Retention,DF,Area\nA,4.5,10,1200\n")
    with pytest.raises(Unsettled, match=r"--samples: .*Retention") as asked:
        with_sample_file(STANDARDS, path)
    assert "Ignore it: --sample-column Retention=ignore" in question_text(asked.value.question)
    document, notes = with_sample_file(STANDARDS, path, ["retention=ignore"])
    start, slope = sm.OLS(AREAS, sm.add_constant(X)).fit().params
    (entry,) = inverse_with_results(Analysis(document))
    assert (entry["dilution"], entry["unread"], entry["flag"]) == (10, [], None)
    assert entry["result"] == pytest.approx(10 * (1200 - start) / slope)
    assert notes == ("Not used as readings: “Retention”.",)


def test_the_export_and_the_text_show_dilution_result_and_flag(tmp_path):
    samples = Question((1200.0,), name="=A1", dilution=10), Question((7000.0, 7001.0), name="far")
    analysis = Analysis(set_up(STANDARDS, samples=samples))
    export_samples(tmp_path / "a.csv", analysis)
    near, far = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    start, slope = sm.OLS(AREAS, sm.add_constant(X)).fit().params
    assert (near["Sample"], near["Dilution"], near["Flag"]) == ("'=A1", "10", "")
    assert float(near["Result"]) == pytest.approx(10 * (1200 - start) / slope)
    assert float(near["Result: Lower (95 %)"]) == pytest.approx(10 * float(near["Lower (95 %)"]))
    assert (far["Readings"], far["Flag"]) == ("7000  7001", "above range")
    listing = next(one for one in job_listings(analysis) if one.title == "Unknown samples")
    near_row, far_row = (dict(zip(listing.header, row, strict=True)) for row in listing.rows)
    assert float(near_row["Result"]) == pytest.approx(float(near["Result"]), abs=0.05)
    assert (near_row["Dilution"], far_row["Flag"]) == ("10", "above range; not judged")
