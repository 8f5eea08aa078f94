"""How the options of a kind of model meet those of the columns, and a project's own."""

import json
from pathlib import Path

import numpy as np
import pytest

from model import cli

T = np.arange(1.0, 13)
COLUMNS = {
    "t": T,
    "u": np.cos(T),
    "grade": np.where(T + 4 * np.cos(2 * T) > 6, "pass", "fail"),
    "C": 20 + 80 * np.exp(-0.4 * T) + np.cos(7 * T),
    "D": 3 * T + np.sin(5 * T),
}


@pytest.fixture
def fit(tmp_path, monkeypatch, capsys):
    """The JSON of a command line, or its refusal."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LANGUAGE", "en")
    rows = [COLUMNS, *zip(*COLUMNS.values(), strict=True)]
    Path("a.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))

    def fit(line):
        refused = cli.run(["fit", *line.split(), "--json"], None)
        out, err = capsys.readouterr()
        return err if refused else json.loads(out)

    return fit


@pytest.mark.parametrize("saved", ["--x t --degree 3", "--x t u --no-intercept", "--x log(t)"])
@pytest.mark.parametrize("kind", ["--model decay", "--model deming", "--formula a*t^b"])
def test_another_kind_sheds_what_it_cannot_use_of_a_project(fit, saved, kind):
    fit(f"a.csv --y C {saved} --save p.slopewise")
    assert fit(f"p.slopewise {kind}")["W"] == fit(f"a.csv --y C --x t {kind}")["W"]


def test_x_in_a_formula_stands_for_the_chosen_x(fit):
    assert fit("a.csv --y C --x u --formula a+b*x")["W"] == pytest.approx(
        np.polyfit(COLUMNS["u"], COLUMNS["C"], 1)[::-1]
    )


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("--formula a*t --x u", "names its own x"),
        ("--formula a*t --x log(t)", "names its own x"),
        ("--formula a*x --x t u", "names its own x"),
        ("--formula C=a*t --y D", "--y"),
        ("--model decay --x t u", "one plain x"),
        ("--model decay --degree 2", "one plain x"),
        ("--model deming --weights 1/x", "no row weights"),
        ("--model logistic --inverse 0.5 0.9", "one probability"),
        ("--model logistic --inverse 50", "one probability"),
        ("--model logistic --y grade --where grade=pass", "only “pass”"),
    ],
)
def test_no_option_is_ignored(fit, line, words):
    assert words in fit(f"a.csv {line}")
