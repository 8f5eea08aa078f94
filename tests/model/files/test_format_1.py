"""Projects that the first release saved, with the answers that it gave."""

import json
import zipfile
from pathlib import Path

import pytest

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.cli.run import run
from model.files.project import load_project, save_project
from model.presentation.comparison import comparison_listing

FOLDER = Path(__file__).with_name("format-1")
CASES = json.loads((FOLDER / "cases.json").read_text("utf-8"))


def manifest(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("project.json"))


def assert_holds(found, expected):
    if isinstance(expected, dict):
        for key, part in expected.items():
            assert_holds(found[key], part)
    elif isinstance(expected, list):
        for own, part in zip(found, expected, strict=True):
            assert_holds(own, part)
    elif not isinstance(expected, float):
        assert found == expected
    else:
        assert found == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_answers_and_the_view_are_the_same(case, capsys):
    command, name = case["args"]
    assert run([command, str(FOLDER / name), "--json", "--language", "en"], None) == 0
    assert_holds(json.loads(capsys.readouterr().out), case["expect"])
    view = load_project(FOLDER / name).view
    for field, value in manifest(FOLDER / name)["view"].items():
        assert getattr(view, field) == value


def test_the_pin_is_the_same_and_survives_saving(tmp_path):
    path = FOLDER / "worked-on.slopewise"
    old, project = manifest(path)["settings"]["pin"], load_project(path)
    pin = project.document.pin
    assert (pin.equation, list(pin.axes)) == (old["equation"], old["axes"])
    assert list(map(list, pin.curve)) == old["curve"]
    listing = comparison_listing(Diagnostics(Analysis(project.document)))
    assert [row[:2] for row in listing.rows] == [
        ("Rows", "11"),
        ("Weights", "4"),
        ("MSE", "0.02865"),
        ("Leave-one-out MSE", "0.07854"),
        ("R²", "0.99"),
        ("Adjusted R²", "0.9858"),
    ]
    save_project(tmp_path / "a.slopewise", project)
    assert load_project(tmp_path / "a.slopewise").document.pin == pin


def test_the_r2_of_a_pin_with_no_intercept_stays_uncentred(tmp_path):
    source, target = FOLDER / "worked-on.slopewise", tmp_path / "a.slopewise"
    changed = manifest(source)
    changed["settings"]["pin"]["figures"] = [11, 3, 0.5, None, 0.9, 1 - 0.1 * 11 / 8]
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w") as new:
        for name in old.namelist():
            new.writestr(name, json.dumps(changed) if name == "project.json" else old.read(name))
    figures = dict(load_project(target).document.pin.figures)
    assert list(figures) == ["n", "size", "mse", "r2_uncentred", "adjusted_r2_uncentred"]
