import numpy as np
import pytest

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.files.examples import example
from tests.model.support import analyse


def verdicts(analysis):
    return [(finding.kind, finding.row) for finding in Diagnostics(analysis).findings]


@pytest.mark.parametrize(
    ("number", "expected"),
    [(1, []), (2, [("curve", None)]), (3, [("outlier", 2)]), (4, [("lever", 7)])],
)
def test_anscombe(number, expected):
    assert verdicts(Analysis(example(f"anscombe{number}").document())) == expected


def test_growing_scatter_and_collinear_columns_are_noticed():
    x, (noise, other) = np.linspace(1, 10, 200), np.random.default_rng(0).uniform(-1, 1, (2, 200))
    assert verdicts(analyse({"x": x, "y": x + x * noise})) == [("spread", None)]
    assert verdicts(analyse({"x": x, "y": x + x * noise}, weights="1/x^2")) == []
    twins = {"x": x, "z": x + other / 5, "y": x + noise}
    assert verdicts(analyse(twins, xs=["x", "z"])) == [("collinear", None)]


@pytest.mark.parametrize("y", [[1, 2], [1, 2, 4], [2, 4, 6, 8, 10], [5] * 6])
def test_tiny_and_exact_fits_raise_nothing(y):
    analysis = analyse({"x": range(len(y)), "y": y})
    assert verdicts(analysis) == []
    assert all(len(plot.x) == len(plot.y) == len(y) for plot in Diagnostics(analysis).scatters)


@pytest.mark.parametrize("n", [5, 10, 30, 200])
def test_clean_data_seldom_raise_an_alarm(n):
    random, x, runs = np.random.default_rng(n), np.linspace(1, 10, n), 400
    clean = (analyse({"x": x, "y": 2 * x + random.normal(size=n)}) for _run in range(runs))
    assert sum(bool(verdicts(analysis)) for analysis in clean) / runs <= 0.05
