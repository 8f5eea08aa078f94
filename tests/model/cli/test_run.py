import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from model import cli
from model.files.project import Project, save_project
from tests.model.support import drug, set_up

EDGE = Path(__file__).with_name("edge")
DRUG = EDGE / "drug.csv"
CASES = json.loads((EDGE / "cases.json").read_text())
FILES = {
    "lab.csv": "lot,t,w,c\nA,1,1,9.1\nA,2,2,8\nA,3,1,7.2\nA,4,3,5.9\n"
    "B,1,2,10\nB,2,1,9.2\nB,3,1,7.9\nB,4,2,7.1\n",
    "dated.csv": "day,y\n01/02/2025,9\n02/02/2025,8\n03/02/2025,7\n",
    "marks.tsv": "x\ty\n1\t1,200\n2\t2,200\n3\t3,200\n",
    "censored.tsv": "x\ty\n1\t1,200\n2\t2,200\n3\t3,200\n" + "4\t<5\n5\tNA\n" * 3,
    "words.csv": "a,b\nx,y\nz,w\n",
    "broken.slopewise": "PK",
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """The exit code, standard output and standard error of a command line."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANGUAGE", "en")
    for name, text in FILES.items():
        Path(name).write_text(text)
    for file in EDGE.glob("*.csv"):
        Path(file.name).write_bytes(file.read_bytes())

    def write_report(path, report):
        path.write_text(report.html({}), "utf-8")

    def run(line):
        return cli.run(line.split(), write_report), *capsys.readouterr()

    return run


@pytest.fixture
def results(run):
    def results(line):
        """Also checks that the same command can print text and write a report."""
        code, text, errors = run(f"{line} --report out.html")
        assert code == 0, errors
        assert text.strip()
        assert "nan" not in text.split()
        return json.loads(run(f"{line} --json")[1], parse_constant=pytest.fail)

    return results


def assert_holds(found, expected):
    if isinstance(expected, dict):
        for key, value in expected.items():
            assert_holds(found[key], value)
    elif isinstance(expected, list):
        for pair in zip(found, expected, strict=True):
            assert_holds(*pair)
    elif isinstance(expected, str | bool | None):
        assert found == expected
    else:
        assert found == pytest.approx(expected, rel=1e-9, abs=1e-12)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_edge_cases(run, results, case):
    line = " ".join(case["args"])
    if "refusal" in case:
        code, text, errors = run(line)
        assert (code, text) == (2, "")
        assert all(word in errors for word in case["refusal"])
    else:
        # A calibration takes a row without an x for an unknown, which is not left out.
        plain = {"rows_left_out": results(line)["rows_left_out"]}
        declared = "--sample-type =unknown" * (case["name"] == "missing-cells")
        assert_holds(
            results(f"{line} --diagnostics --calibration {declared}") | plain, case["expect"]
        )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("fit drug.csv --no-intercept --language en", {"terms": ["x"], "W": [966 / 55]}),
        ("fit drug.csv --y X", {"terms": ["intercept", "y"]}),
        ("fit drug.csv --x x x^2 --level 0,9", {"terms": ["intercept", "x", "x^2"], "level": 0.9}),
        ("fit drug.csv --inverse 79 81 --inverse -1e1", {"inverse": [{"y": 80}, {"y": -10}]}),
        (
            "fit drug.csv --predict 2 --predict -1",
            {"predictions": [{"y": 83.4, "extrapolated": False}, {"extrapolated": True}]},
        ),
        ("fit drug.csv --x log(x) --predict -1", {"predictions": [{"y": None}]}),
        ("fit drug.csv --header-row 1 --encoding cp1252 --separator ,", {"n": 5}),
        ("fit lab.csv --x t lot --predict 2.5 b", {"predictions": [{"y": 8.55}]}),
        ("fit lab.csv --x lot --diagnostics", {"terms": ["intercept", "lot[B]"], "W": [7.55, 1]}),
        ("fit marks.tsv --decimal ,", {"W": [0.2, 1]}),
        ("fit marks.tsv --decimal .", {"W": [200, 1000]}),
        ("fit censored.tsv --decimal .", {"W": [200, 1000], "rows_left_out": 6}),
        (
            "fit dated.csv --dates dmy --inverse 5 --predict 2025-02-03",
            {
                "W": [9, -1],
                "inverse": [{"solutions": [{"x": 4, "date": "2025-02-05"}]}],
                "predictions": [{"y": 7}],
            },
        ),
        ("fit dated.csv --dates mdy --predict 02/02/2025", {"n": 3}),
        (
            "shelf-life lab.csv --y c --time t --batch lot --lower 5 --upper 12",
            {"model": "common_slope", "limiting_batch": "A"},
        ),
        (
            "shelf-life drug.csv --upper 200",
            {"shelf_life": None, "p_slopes": None, "p_intercepts": None, "limiting_batch": None},
        ),
        ("shelf-life drug.csv --y log(y) --lower 120", {"shelf_life": 0}),
        ("shelf-life constant-y.csv --lower 0", {"shelf_life": None}),
        ("shelf-life dated.csv --dates dmy --lower 5", {"shelf_life": 4}),
    ],
)
def test_options(results, line, expected):
    assert_holds(results(line), expected)


@pytest.mark.parametrize("weights", ["w --sample-weight 2", "1/x", "1/x^2"])
def test_weights(results, weights):
    t, w, c = np.loadtxt("lab.csv", delimiter=",", skiprows=1, usecols=(1, 2, 3)).T
    found = results(f"fit lab.csv --inverse 8 --weights {weights}")
    roots = np.sqrt({"1/x": 1 / t, "1/x^2": t**-2}.get(weights, w))
    assert found["W"] == pytest.approx(np.polyfit(t, c, 1, w=roots)[::-1])
    assert found["inverse"][0]["solutions"][0]["se"] > 0


def test_held_out_rows(results):
    t, c = np.loadtxt("lab.csv", delimiter=",", skiprows=1, usecols=(1, 3)).T
    found = results("fit lab.csv --test-fraction 0.25 --seed 3")
    test = np.isin(np.arange(1, 9), found["test"]["rows"])
    line = np.polyfit(t[~test], c[~test], 1)
    assert (found["n"], found["rows_left_out"], test.sum()) == (6, 0, 2)
    assert found["test"]["mse"] == pytest.approx(np.mean((c - np.polyval(line, t))[test] ** 2))


def test_a_sheet_can_be_chosen(results):
    book = openpyxl.Workbook()
    for sheet, slope in (book.active, 1), (book.create_sheet("Second"), 2):
        for row in ("x", "y"), *((x, slope * x) for x in (1, 2, 4)):
            sheet.append(row)
    book.save("book.xlsx")
    assert results("fit book.xlsx --sheet second")["W"] == [0, 2]


def test_a_project_brings_its_model_and_options_override_it(results):
    document = set_up(drug(), limits=(80, None))
    save_project(Path("a.slopewise"), Project(replace(document, level=0.9)))
    assert_holds(results("fit a.slopewise"), {"level": 0.9, "inverse": [{"y": 80}, {"y": 0}]})
    assert len(results("fit a.slopewise --degree 2 --inverse 60")["W"]) == 3
    unfit = document.with_spec(replace(document.spec, degree=9))
    save_project(Path("b.slopewise"), Project(unfit))
    assert results("shelf-life b.slopewise")["shelf_life"] == pytest.approx(2.004, abs=5e-4)
    assert "Shelf life: 2.004" in Path("out.html").read_text("utf-8")


def test_notes_go_to_standard_error(run):
    _code, text, errors = run("fit missing-cells.csv --y y --x x")
    assert text.startswith("y = 106.2 − 11.4·x\n")
    assert "4 rows are left out." in errors


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("fit", "FILE"),
        ("fit absent.csv", "absent.csv"),
        ("fit absent.slopewise", "absent.slopewise"),
        ("fit broken.slopewise", "damaged"),
        ("fit words.csv", "numbers"),
        ("fit dated.csv", "--dates"),
        ("fit marks.tsv", "--decimal"),
        ("fit censored.tsv", "--decimal"),
        ("fit drug.csv --nonsense", "--nonsense"),
        ("fit drug.csv --degree 0", "1 to 12"),
        ("fit drug.csv --degree 13", "1 to 12"),
        ("fit drug.csv --level 95", "0.95"),
        ("fit drug.csv --inverse nan", "--inverse"),
        ("fit drug.csv --predict 1 2", "--predict"),
        ("fit drug.csv --x x --y x", "both x and y"),
        ("fit drug.csv --test-fraction 1", "between 0 and 1"),
        ("fit drug.csv --test-fraction 0.99", "held out"),
        ("fit drug.csv --seed -1", "seed"),
        ("fit drug.csv --sample-weight 2", "--weights"),
        ("fit drug.csv --encoding nonsense", "nonsense"),
        ("fit drug.csv --header-row 99", "99"),
        ("fit drug.csv --report out.doc", ".pdf"),
        ("fit lab.csv --y lot", "holds text"),
        ("fit lab.csv --x t w --degree 2", "single x"),
        ("fit lab.csv --x lot --inverse 8", "holds numbers"),
        ("fit lab.csv --x t lot --predict 1 C", "A, B"),
        ("fit lab.csv --weights w --inverse 8", "--sample-weight"),
        ("shelf-life drug.csv", "--lower"),
        ("shelf-life lab.csv --time lot --lower 5", "numbers"),
        ("shelf-life lab.csv --y c --batch c --lower 5", "apart from the batch"),
    ],
)
def test_a_refusal_is_one_message(run, line, words):
    code, text, errors = run(line)
    message, *answers = errors.splitlines()
    assert (code, text) == (2, "") and all(answer.startswith("  ") for answer in answers)
    assert message and words in errors


def test_a_reader_that_stops_early_gets_no_traceback():
    main = Path(cli.__file__).parents[2] / "main.py"
    line = [sys.executable, main, "fit", DRUG]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_plain_commands_import_no_qt():
    main = Path(cli.__file__).parents[2] / "main.py"
    line = [sys.executable, "-X", "importtime", main, "fit", DRUG, "--json", "--language", "en"]
    done = subprocess.run(line, capture_output=True, encoding="utf-8", check=True)
    assert json.loads(done.stdout)["n"] == 5
    assert "model.cli" in done.stderr
    assert "PySide6" not in done.stderr


def test_the_first_cells_that_are_no_numbers_are_named(run):
    rows = ["1,NA", "2,4.1", "3,6", "4,8 cm", "S,10", "6,1O.5", "7,14.2", "8,16"]
    Path("slips.csv").write_text("\n".join(["x,y", *rows]))
    named = "“8 cm” in row 4 is not a number.", "“S” in row 5 is not a number."
    errors = run("fit slips.csv")[2]
    assert [line for line in errors.splitlines() if "not a number" in line] == list(named)
    errors = run("fit slips.csv --leave-out 4")[2]
    assert "8 cm" not in errors
    assert "“1O.5” in row 6 is not a number." in errors
