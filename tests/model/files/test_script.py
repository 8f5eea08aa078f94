import os
import runpy
import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pytest
from numpy.testing import assert_allclose

from model.files.script import export_script
from tests.model.support import HOSTILE_NAMES, analyse


@pytest.fixture
def run(tmp_path, monkeypatch):
    plt.switch_backend("agg")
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
    assert_allclose(results["W_sklearn"], analysis.fit.coefficients, rtol=1e-7)


@pytest.mark.parametrize("name", [*HOSTILE_NAMES, "a\nprint(1)", "$x^$ {{ 1 }}"])
def test_names_are_not_code(run, capsys, name):
    run(analyse({name: [1, 2, 3], f"{name}!": [2, 3, 5]}, f"{name}!", [name]))
    assert len(capsys.readouterr().out.splitlines()) == 4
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
