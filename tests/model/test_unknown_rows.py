"""Rows that have a reading but no number for x: which sample each is, or whether it is one."""

import json

import numpy as np
import pytest

from model import cli
from model.analysis.analysis import Analysis
from model.calibration.acceptance import verdict
from model.calibration.cautions import caution_texts
from model.calibration.criteria import PRESETS
from model.calibration.json_output import inverse_with_results
from model.calibration.table_samples import all_samples, blanks
from model.document import shaping
from model.document.open_questions import open_questions
from model.files.reports import make_report
from model.meaning.questions import Unsettled
from tests.model.support import set_up
from tests.model.test_table_samples import opened

LEVELS = 1, 2, 4, 5, 8, 10


def judged(document):
    return set_up(document, criteria=PRESETS["chromatography"])


def samples(document):
    return [(one.name, *one.readings) for one in all_samples(Analysis(document))]


def stacked(header, first, second):
    standards = [f"{x},{x}.01,{x}.02" for x in LEVELS]
    text = "\n".join([f"Conc,{header}", *standards, f"{first},3.1,3.2", f"{second},6.1,6.2"])
    return judged(shaping.stacked(opened(text), [1, 2]))


@pytest.mark.parametrize("header", ["Abs 1,Abs 2", "Rep 1,Rep 2", "OD1,OD2", "Lần 1,Lần 2"])
@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (("Sample A", "Sample B"), ("Sample A", "Sample B")),
        (("", ""), ("Row 7", "Row 8")),
        (("?", "?"), ("Row 7", "Row 8")),
        (("Unknown", "Unknown"), ("Unknown", "Unknown")),
    ],
)
def test_stacked_repeats_are_the_cells_of_one_row(header, cells, names):
    assert samples(stacked(header, *cells)) == [(names[0], 3.1, 3.2), (names[1], 6.1, 6.2)]


def test_stacked_columns_that_may_not_be_repeats_are_not_averaged():
    found = samples(stacked("UV 254,Fluor 340", "Tap", "River"))
    assert found == [("Tap", 3.1), ("River", 6.1), ("Tap", 3.2), ("River", 6.2)]


@pytest.mark.parametrize(("column", "label"), [("Rep", "Rep 1"), ("Plate", "Plate 1")])
def test_a_label_that_standards_have_too_names_no_sample(column, label):
    rows = [*(f"{x},{x}.01" for x in LEVELS), ",3.1", ",6.1"]
    run = judged(opened("\n".join([f"{column},Conc,Abs", *(f"{label},{r}" for r in rows)])))
    assert samples(run) == [("Row 7", 3.1), ("Row 8", 6.1)]


def run_text(cell, column=None, label=""):
    rows = [("Conc", "Abs"), *((x, f"{x}.01") for x in LEVELS), (cell, "8.3")]
    labels = [column, *(f"Std {n}" for n in range(len(LEVELS))), label]
    lines = ((own, *row) if column else row for own, row in zip(labels, rows, strict=True))
    return "\n".join("\t".join(map(str, line)) for line in lines)


@pytest.mark.parametrize(
    "row",
    [
        *[(cell,) for cell in ("6 ppm", "6,0 ppm", "6O", "O.6", "~6", "#REF!", "Std 6", "QC")],
        ("6 ppm", "Type", "Standard"),
        ("", "Type", "Standard"),
        ("", "Name", "Std 6"),
        ("6 ppm", "Name", "F"),
    ],
)
def test_a_standard_without_a_number_withholds_the_verdict(row):
    run = judged(opened(run_text(*row)))
    assert (verdict(Analysis(run)), samples(run)) == (None, [])
    with pytest.raises(Unsettled, match="Row 7"):
        make_report(Analysis(run), "calibration")
    analysis = Analysis(run.with_table(run.table.leave_out(np.array([6]))))
    cautions = caution_texts(analysis, verdict(analysis))
    assert "Not judged, for want of a nominal value: row 7." in cautions


@pytest.mark.parametrize(
    ("row", "name"),
    [
        *[((cell,), cell) for cell in ("Sample A", "S1", "Oil 2", "No. 12", "Mẫu 3")],
        *[((cell,), "Row 7") for cell in ("", "n/a", "<LOQ")],
        (("24 h", "Type", "Unknown"), "24 h"),
    ],
)
def test_a_name_is_an_unknown_without_a_question(row, name):
    run = judged(opened(run_text(*row)))
    assert verdict(Analysis(run)).passed
    assert samples(run) == [(name, 8.3)]


def test_blank_in_place_of_x_is_a_blank():
    run = judged(opened(run_text("Blank")))
    assert (samples(run), [one.name for one in blanks(run)]) == ([], ["Blank"])


def test_only_a_calibration_asks_and_the_command_line_can_answer(tmp_path, capsys):
    assert not any(open_questions(opened(run_text("6 ppm"))))
    (path := tmp_path / "run.tsv").write_text(run_text("6 ppm"))
    command = ["fit", str(path), "--criteria", "chromatography", "--json"]
    assert cli.run(command, None)
    assert '--sample-type "6 ppm=unknown"' in capsys.readouterr().err
    assert not cli.run([*command, "--sample-type", "6 ppm=unknown"], None)
    results = json.loads(capsys.readouterr().out)
    assert [one["name"] for one in results["inverse"]] == ["6 ppm"]
    assert "row 7" in results["acceptance"]["cautions"][0]


def test_a_line_through_an_elisa_gives_no_results_and_empty_wells_are_not_left_out():
    rows = [f"{x},{2.5 * x / (x + 60):.3f}" for x in (12.5, 25, 50, 100, 200, 400, 800)]
    lines = (f"A{n},{row}" for n, row in enumerate([*rows, ",1.2", ",", ","], 1))
    analysis = Analysis(opened("\n".join(["Well,Conc,OD450", *lines])))
    (sample,) = inverse_with_results(analysis)
    assert (sample["result"], sample["flag"], sample["dilution"]) == (None, None, 1)
    assert (sample["problem"], analysis.rows_left_out) == ("the line does not fit", 0)
