import numpy as np
import pytest
from numpy.testing import assert_allclose

from model.analysis.analysis import Analysis
from model.teaching.scikit_learn_check import scikit_learn_listing
from model.teaching.three_d import scene
from model.teaching.worked import worked_steps
from tests.model.support import analyse, drug


def matrices(step):
    pieces = (piece for piece in step.formula if not isinstance(piece, str))
    return [np.char.replace(piece, "−", "-").astype(float).squeeze() for piece in pieces]


@pytest.mark.parametrize(("degree", "intercept"), [(1, True), (2, True), (2, False)])
@pytest.mark.parametrize("weights", [None, "1/x"])
def test_the_matrices_are_the_textbook_ones(degree, intercept, weights):
    x, y = np.arange(1.0, 7), np.array([96.0, 84, 70, 58, 52, 49])
    steps = worked_steps(analyse({"x": x, "y": y}, "y", ["x"], degree, intercept, weights))
    roots = x ** (-0.5 if weights else 0)
    X, Y = np.vander(x, degree + 1, True)[:, not intercept :] * roots[:, None], y * roots
    inverse = np.linalg.inv(X.T @ X)
    W = inverse @ X.T @ Y
    expected = X, Y, X.T @ X, X.T @ Y, inverse, inverse, X.T @ Y, W, Y, X @ W, Y - X @ W, 0 * W
    shown = [matrix for step in steps for matrix in matrices(step)]
    for found, right in zip(shown, expected, strict=True):
        assert_allclose(found, right, rtol=1e-5)


@pytest.mark.parametrize("count", [7, 500])
def test_long_matrices_are_elided(count):
    y = worked_steps(analyse({"x": range(count), "y": range(count)}))[0].formula[3]
    assert [cell for (cell,) in y] == ["0", "1", "2", "3", "⋮", str(count - 1)]


def test_the_inverse_is_solved_and_a_singular_matrix_explained():
    solved = ("Years = (80 − 106.2) / (−11.4)", "= 2.298")
    assert solved in [step.formula for step in worked_steps(Analysis(drug()))]
    assert "singular" in worked_steps(analyse({"x": [2, 2, 2], "y": [1, 2, 3]}))[-1].words


def test_scikit_learn_agrees_or_the_difference_is_explained():
    listing = scikit_learn_listing(Analysis(drug()))
    assert [row[1:3] for row in listing.rows] == [("106.2", "106.2"), ("−11.4", "−11.4")]
    assert "agree" in listing.notes[0]
    years = analyse({"x": range(2000, 2020), "y": np.sin(np.arange(20.0))}, degree=5)
    assert "condition number" in scikit_learn_listing(years).notes[0]


def test_points_of_an_exact_plane_stand_on_its_surface():
    a, b = np.random.default_rng(0).uniform(0, 9, (2, 12))
    found = scene(analyse({"a": a, "b": b, "y": 1 + a - 2 * b}, xs=["a", "b"]))
    assert_allclose(found.points, found.feet, atol=1e-12)
    assert np.abs(found.surface).max() == pytest.approx(1)
