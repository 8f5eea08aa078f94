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
from model.files.export import export_csv
from model.files.opening import Opened
from model.files.reports import make_report
from model.meaning.questions import Unsettled
from model.reading import read_text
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


def named_run(*rows):
    lines = (f"{name}\t{x}\t{(x if isinstance(x, int) else 6) + 0.01}" for name, x in rows)
    return "\n".join(["Name\tConc\tAbs", *lines])


STANDARDS = [(f"S{n}", x) for n, x in enumerate((1, 2, 4, 5, 8, 10), 1)]


@pytest.mark.parametrize(
    ("rows", "asked", "unknowns"),
    [
        ([*STANDARDS[:4], ("S9", ""), *STANDARDS[4:], ("Sample", "")], "Row 5", 2),
        ([*STANDARDS, ("S7", ""), ("S8", "")], "Row 7", 2),
        ([("", x) for x in (1, 2, 4, 5, "S6", 8, 10)], "Row 5", 1),
        ([("", x) for x in (1, "", 2, 4, 5, "", 8, 10)], "Row 2", 2),
        ([row for n, own in enumerate(STANDARDS) for row in (own, (f"P{n}", ""))], "once", 6),
    ],
)
def test_a_gap_in_the_standards_is_asked_about_once(rows, asked, unknowns, tmp_path):
    run = judged(opened(named_run(*rows)))
    assert verdict(Analysis(run)) is None
    question = next(open_questions(run))
    assert asked in question.message
    answer = question.answers[-1]
    assert verdict(Analysis(answer.apply(run))).passed
    assert len(samples(answer.apply(run))) == unknowns
    (path := tmp_path / "run.tsv").write_text(named_run(*rows))
    options = [f"--sample-type={value}" for value in answer.setting[1]]
    assert not cli.run(["fit", str(path), "--criteria", "chromatography", *options], None)


@pytest.mark.parametrize(
    "rows",
    [
        [*((f"Std {x}", x) for _name, x in STANDARDS), ("S8", ""), ("S9", "")],
        [*STANDARDS[:2], ("P1", ""), *STANDARDS[2:]],
        [("", x) for x in (1, 2, 4, 5, 8, 10, "") * 2],
    ],
)
def test_unknowns_outside_the_standards_series_bring_no_question(rows):
    assert verdict(Analysis(judged(opened(named_run(*rows))))).passed


def test_rows_marked_x_are_not_one_sample():
    run = judged(opened(run_text("x") + "\nx\t4.3"))
    assert [result for _name, result in samples(run)] == [8.3, 4.3]


def test_a_bent_line_warns_on_the_command_line_and_in_the_report(tmp_path, capsys):
    text = "Conc,OD\n0,.05\n10,.25\n20,.44\n40,.78\n60,1.05\n80,1.27\n100,1.43\nU2,1.05"
    (path := tmp_path / "run.csv").write_text(text)
    assert not cli.run(["fit", str(path), "--calibration"], None)
    assert "standards bend" in capsys.readouterr().out
    report = make_report(Analysis(judged(opened(text))), "calibration")
    assert any("standards bend" in note for part in report.parts for note in part.listing.notes)


def test_an_export_calls_only_rejected_rows_left_out(tmp_path):
    kinds = ["Standard"] * 4 + ["QC", "QC", "Blank", "Unknown"]
    rows = (f"{kind},{n if n < 7 else ''},{2 * n}" for n, kind in enumerate(kinds, 1))
    run = opened("\n".join(["Type,Conc,Area", *rows]))
    export_csv(tmp_path / "t.csv", Analysis(run.with_table(run.table.leave_out(np.array([3, 5])))))
    uses = [line.split(",")[-1] for line in (tmp_path / "t.csv").read_text("utf-8").splitlines()]
    assert uses[3:] == ["fitted", "left out", "QC", "left out", "blank sample", "unknown"]


def test_a_bare_plate_opens_where_its_map_is_added():
    plate = read_text("Well,OD450\nA1,0.1\nA2,0.4\nB1,0.3\nB2,0.9")
    assert Opened.from_import("plate", plate).view.tab == "calibration"
