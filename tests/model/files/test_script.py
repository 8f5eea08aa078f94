import os
import runpy
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose

from model.analysis.analysis import Analysis
from model.files.script import export_script
from model.refusal import Refusal
from tests.model.kinds_support import CASES, case_analysis, of_kind
from tests.model.support import HOSTILE_NAMES, analyse, drug


@pytest.fixture
def run(tmp_path, monkeypatch):
    plt.switch_backend("agg")
    plt.close("all")  # Other tests run scripts too, and a script draws on the current figure.
    monkeypatch.setattr(plt, "show", lambda: None)

    def run(analysis):
        export_script(tmp_path / "fit.py", analysis)
        return runpy.run_path(str(tmp_path / "fit.py"))

    yield run
    plt.close("all")


@pytest.mark.parametrize("count", [20, 300])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"xs": ["year"], "degree": 2},
        {"weights": "w", "xs": ["x", "year"]},
        {"weights": "1/x^2", "y": "log(y)", "xs": ["1/x"], "degree": 2},
        {"xs": ["x", "g", "x*g"]},
        {"xs": ["g"], "intercept": False},
        {"intercept": False, "y": "y*w"},
        {"y": "(y - 1)/w", "xs": ["g*(x - 2)", "(x - 2)^2", "atan(pi/x)"]},
        {"y": "-y^0.5", "xs": ["log(x - 2)"], "degree": 2},
    ],
)
def test_the_script_reproduces_the_weights(run, count, options):
    random = np.random.default_rng(0)
    x, y, w = random.uniform(1, 5, (3, count))
    g, year = np.resize(["a b", "it's", "ô\n"], count), random.integers(2000, 2025, count)
    analysis = analyse({"x": x, "y": x + y, "w": w, "g": g, "year": year}, **options)
    results = run(analysis)
    assert_allclose(results["W"], analysis.fit.coefficients, rtol=1e-7)
    assert_allclose(results["peer"].predict(results.get("Z", results["X"])), fitted(analysis))


def fitted(analysis):
    results = analysis.all_results
    return results.fitted[results.rows.training]


def test_the_script_of_a_plain_fit_is_the_textbooks(run, tmp_path):
    results = run(Analysis(drug()))
    assert_allclose(results["W"], [106.2, -11.4])
    assert_allclose([results["peer"].intercept_, *results["peer"].coef_], [106.2, -11.4])
    x, y = plt.gca().lines[1].get_data()
    assert_allclose(y, 106.2 - 11.4 * x)
    text = (tmp_path / "fit.py").read_text("utf-8")
    assert "def " not in text
    assert len([line for line in text.splitlines() if line and line[0] != "#"]) <= 17


@pytest.mark.parametrize("count", [40, 300])
@pytest.mark.parametrize("case", CASES)
def test_the_script_of_every_kind_reproduces_its_fit(run, case, count):
    analysis = case_analysis(case, count)
    results = run(analysis)
    assert_allclose(results["W"], analysis.fit.coefficients, rtol=1e-5, atol=1e-9)
    assert_allclose(results["fitted"], fitted(analysis), rtol=1e-5, atol=1e-7)


def test_classes_that_are_apart_have_no_script(run):
    with pytest.raises(Refusal, match="wholly apart"):
        run(of_kind({"x": range(6), "y": [0, 0, 0, 1, 1, 1]}, "logistic"))


@pytest.mark.parametrize("name", [*HOSTILE_NAMES, "a\nprint(1)", "$x^$ {{ 1 }}"])
def test_names_are_not_code(run, capsys, name):
    run(analyse({name: [1, 2, 3], f"{name}!": [2, 3, 5]}, f"{name}!", [name]))
    assert len(capsys.readouterr().out.splitlines()) == 2
    assert (plt.gca().get_xlabel(), plt.gca().get_ylabel()) == (name, f"{name}!")


def test_a_script_runs_though_its_name_is_that_of_a_module(tmp_path):
    for name in "numpy.py", "random.py":
        export_script(tmp_path / name, analyse({"x": [1, 2, 3], "y": [2, 3, 5]}))
    done = subprocess.run(
        [sys.executable, tmp_path / "random.py"],
        env=os.environ | {"MPLBACKEND": "agg"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert "scikit-learn:" in done.stdout
