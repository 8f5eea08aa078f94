"""A formula term must answer as a column that holds its values would."""

import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from model.document.questions import Question
from model.presentation.equation import equation
from model.refusal import Refusal
from tests.model.support import analyse

X = np.linspace(3, 12, 14)
NOISE = np.random.default_rng(0).normal(0, 0.01, len(X))


def answer(analysis, y):
    return analysis.profile.answer(Question((y,)))


@pytest.mark.parametrize(
    ("text", "forth", "back"),
    [
        ("1/(x+273.15)", lambda x: 1 / (x + 273.15), lambda u: 1 / u - 273.15),
        ("1/(x-2.3)", lambda x: 1 / (x - 2.3), lambda u: 1 / u + 2.3),
        ("log(x-2)", lambda x: np.log(x - 2), lambda u: np.exp(u) + 2),
        ("x/1000 - 1", lambda x: x / 1000 - 1, lambda u: (u + 1) * 1000),
        ("x^1.5", lambda x: x**1.5, lambda u: u ** (1 / 1.5)),
        ("2^x", lambda x: 2**x, np.log2),
    ],
)
def test_x_from_y_and_predictions(text, forth, back):
    u = forth(X)
    y = (u - u.mean()) / u.std() + NOISE
    typed, computed = analyse({"x": X, "y": y}, xs=[text]), analyse({"x": u, "y": y})
    assert_allclose(typed.fit.coefficients, computed.fit.coefficients, rtol=1e-12)
    found, expected = answer(typed, 0.3), answer(computed, 0.3)
    assert_allclose([s.x for s in found.solutions], [back(expected.solutions[0].x)], rtol=1e-10)
    assert_allclose(found.intervals, [np.sort(back(np.array(expected.intervals[0])))], rtol=1e-9)
    x, se = found.solutions[0][:2]
    slope = abs(forth(x + 1e-4) - forth(x - 1e-4)) / 2e-4
    assert se == pytest.approx(expected.solutions[0].se / slope, rel=1e-5)
    assert typed.profile.predict({0: 5.0}).prediction == pytest.approx(
        computed.profile.predict({0: forth(5.0)}).prediction
    )


def test_a_confidence_set_stops_where_the_formula_does():
    analysis = analyse({"x": X, "y": np.sqrt(X - 2.5) + 20 * NOISE}, xs=["sqrt(x-2.5)"])
    ((low, high),) = answer(analysis, analysis.fit.coefficients[0] + 0.01).intervals
    assert low == 2.5 < high < 3


def test_both_sides_of_a_parabola_and_of_a_corner():
    for text, y in ("(x-7)^2", (X - 7) ** 2), ("abs(x-7)", abs(X - 7)):
        analysis = analyse({"x": X, "y": y}, xs=[text])
        assert_allclose([s.x for s in answer(analysis, 1).solutions], [6, 8])
    assert_allclose([s.x for s in answer(analysis, 1e-6).solutions], [7 - 1e-6, 7 + 1e-6], 1e-12)


def test_a_wave_is_searched_near_the_data():
    found = answer(analyse({"x": X, "y": np.sin(X)}, xs=["sin(x)"]), 0).solutions
    assert_allclose(sorted(s.x for s in found), math.pi * np.arange(-1, 7), atol=1e-9)


def test_another_column_in_the_formula_is_held():
    analysis = analyse({"a": X**2, "b": X, "y": 2 * X}, xs=["a/b"])
    assert answer(analysis, 10).solutions[0].x == pytest.approx(5 * X.mean())


def test_rows_outside_the_domain_are_left_out_and_the_equation_stays_short():
    x = np.arange(8.0)
    analysis = analyse({"x": x, "y": [9, 9, 9, *(1 + 2 * np.log(x[3:] - 2))]}, xs=["log(x-2)"])
    assert (analysis.fit.n, analysis.rows_left_out) == (5, 3)
    assert equation(analysis) == "y = 1 + 2·log(x − 2)"
    assert math.isnan(analysis.profile.predict({0: 1.0}).y)
    assert equation(analyse({"x": x, "y": 3 * x}, "y - 1", ["x - 2"])) == "y − 1 = 5 + 3·(x − 2)"


def test_text_cannot_be_in_a_formula():
    with pytest.raises(Refusal, match="“g” holds text"):
        analyse({"x": X, "g": ["a", "b"] * 7, "y": X}, xs=["x/g"]).reader.read(slice(0, 1))


@pytest.mark.parametrize(
    ("text", "back"),
    [
        ("y - 120", lambda v: v + 120),
        ("2 - log10(y)", lambda v: 10 ** (2 - v)),
        ("log(y/(100-y))", lambda v: 100 / (1 + np.exp(-v))),
        ("1/(y+1)", lambda v: 1 / v - 1),
        ("(y-1)^3", lambda v: np.cbrt(v) + 1),
        ("y^-0.5", lambda v: v**-2),
        ("10^(-y)", lambda v: -np.log10(v)),
        ("atan(y)", np.tan),
    ],
)
def test_an_invertible_y_answers_in_measured_units(text, back):
    v = X / 10 + NOISE
    typed, computed = analyse({"x": X, "y": back(v)}, text), analyse({"x": X, "y": v})
    found, expected = typed.profile.predict({0: 5.0}), computed.profile.predict({0: 5.0})
    assert found.y == pytest.approx(back(expected.y))
    assert_allclose(found.prediction, np.sort(back(np.array(expected.prediction))))
    assert_allclose(answer(typed, back(0.7)).intervals, answer(computed, 0.7).intervals)


@pytest.mark.parametrize("text", ["y/w", "(y-5)^2", "sin(y)", "y + log(y)", "abs(y)"])
def test_any_other_y_answers_in_its_own_units(text):
    analysis = analyse({"x": X, "y": X + NOISE, "w": X**2}, text, ["x"])
    assert analysis.profile.response.column is None
    assert analysis.profile.predict({0: 5.0}).y == pytest.approx(analysis.fit.coefficients @ [1, 5])
