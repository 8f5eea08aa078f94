import numpy as np
import pytest
from scipy.optimize import linprog

from model.stats import absolute
from model.stats.absolute import least_absolute
from model.stats.basis import Observations
from model.stats.least_squares import linear_terms


def least_loss(design, y):
    """From the dual linear programme."""
    return -linprog(-y, A_eq=design, b_eq=np.zeros(len(design)), bounds=(-1, 1)).fun


def table(kind, random, size, n):
    if kind == "scattered":
        return random.normal(size=(size, n)), random.standard_cauchy(n)
    x, y = random.integers(0, 4, (size, n)) / 10, random.integers(0, 4, n) / 10
    x[:, : size + 1] = np.eye(size, size + 1)
    return x, 0.3 * x.sum(0) + y * (random.random(n) < 0.4) if kind == "collinear" else y


@pytest.mark.parametrize("kind", ["scattered", "ties", "collinear", "years"])
@pytest.mark.parametrize("size", [1, 4])
def test_the_loss_is_that_of_a_linear_programme(kind, size):
    random = np.random.default_rng(0)
    for n in random.integers(size + 1, 50, 30):
        x, y = table(kind, random, size, n)
        best = least_loss(np.vstack((np.ones(n), x)), y)
        x += 2020 * (kind == "years")
        fit = least_absolute(linear_terms(size), Observations(x, y))
        errors = y - fit.coefficients[0] - fit.coefficients[1:] @ x
        assert np.abs(errors).sum() == pytest.approx(best, abs=1e-7)
        assert fit.mean_error * n == pytest.approx(best, abs=1e-7)
        assert errors[fit.through] == pytest.approx(np.zeros(size + 1), abs=1e-9)


@pytest.mark.parametrize("kind", ["scattered", "ties", "collinear"])
def test_a_large_table_is_exact_too(kind):
    x, y = table(kind, np.random.default_rng(1), 2, 6000)
    x[1] = np.arange(6000) == 5  # a term that a sample of the rows would miss
    fit = least_absolute(linear_terms(2), Observations(x, y))
    best = least_loss(np.vstack((np.ones(6000), x)), y)
    assert np.abs(y - fit.predict(x)).sum() == pytest.approx(best, rel=1e-9)


@pytest.mark.parametrize("kind", ["scattered", "ties", "collinear"])
@pytest.mark.parametrize("n", [45, 600])
def test_a_wide_table_is_exact_and_takes_few_steps(kind, n, monkeypatch):
    vertices, vertex = [], absolute._Vertex
    monkeypatch.setattr(absolute, "_Vertex", lambda *given: vertices.append(1) or vertex(*given))
    x, y = table(kind, np.random.default_rng(3), 40, n)
    fit = least_absolute(linear_terms(40), Observations(x, y))
    best = least_loss(np.vstack((np.ones(n), x)), y)
    assert np.abs(y - fit.predict(x)).sum() == pytest.approx(best, rel=1e-9)
    assert len(vertices) < 20


def test_row_weights_are_inverse_variances_and_the_intercept_is_optional():
    x, y, weights = np.random.default_rng(2).random((3, 30))
    fit = least_absolute((((0, 1),), ((0, 2),)), Observations(x[None], y, weights))
    roots = np.sqrt(weights)
    loss = roots @ np.abs(y - fit.coefficients @ [x, x * x])
    assert loss == pytest.approx(least_loss(np.array([x, x * x]) * roots, y * roots))
