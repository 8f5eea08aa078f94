import numpy as np
import pytest
from scipy import optimize

from model.formula import parse
from model.refusal import Refusal
from model.stats.curves.fitting import fit_curve
from model.support.progress import Cancelled, observer

X = np.arange(1.0, 81)
NOISE = np.random.default_rng(0).normal(0, 0.02, len(X))
TWO_RATES = "a*exp(-b*x) + c*exp(-d*x)"


def fitted(text, y, x=X, **start):
    return fit_curve(parse(text, {"x": 0}, parameters=True), {0: x}, y, None, start)


def two_rates(x, a, b, c, d):
    return a * np.exp(-b * x) + c * np.exp(-d * x)


@pytest.mark.parametrize(
    ("text", "function", "truth"),
    [
        (TWO_RATES, two_rates, [2, 0.02, 5, 0.3]),
        ("a*sin(b*x + c) + d", lambda x, a, b, c, d: a * np.sin(b * x + c) + d, [2, 2.5, 1, 3]),
        ("a*cos(2*pi*x/p + c)", lambda x, a, c, p: a * np.cos(2 * np.pi * x / p + c), [1, -2, 7]),
        ("a*exp(-((x-m)/s)^2)", lambda x, a, m, s: a * np.exp(-(((x - m) / s) ** 2)), [3, 61, 2]),
        ("a/(1 + exp(b - c*x))", lambda x, a, b, c: a / (1 + np.exp(b - c * x)), [4, 6, 0.2]),
        ("a*log(x - b)", lambda x, a, b: a * np.log(x - b), [2, 0.5]),
        ("x/(a + b*x)", lambda x, a, b: x / (a + b * x), [3, 0.2]),
    ],
)
def test_with_no_start_the_plainest_optimum_is_found(text, function, truth):
    y = function(X, *truth) + NOISE
    expected, covariance = optimize.curve_fit(function, X, y, truth, xtol=1e-14, ftol=1e-14)
    fit = fitted(text, y)
    assert fit.parameters == pytest.approx(expected, rel=1e-6)
    assert fit.standard_errors == pytest.approx(np.sqrt(np.diag(covariance)), rel=1e-4)


@pytest.mark.parametrize("x_unit", [1e-9, 1e9])
@pytest.mark.parametrize("y_unit", [1e-170, 1e12])
def test_the_search_works_in_any_units(x_unit, y_unit):
    fit = fitted(TWO_RATES, two_rates(X, 2, 0.02, 5, 0.3) * y_unit, X * x_unit)
    units = [y_unit, 1 / x_unit] * 2
    assert fit.parameters / units == pytest.approx([2, 0.02, 5, 0.3], rel=1e-10)


def test_large_residuals_cost_no_digits():
    """Gauss–Newton steps alone diverge here. The optimum is the root of a cubic in e^k."""
    roots = np.roots([2, 0, 17, -1])
    fit = fitted("exp(k*x)", np.array([1.0, -8.0]), np.array([1.0, 2.0]), k=1)
    assert fit.parameters == pytest.approx(np.log(roots[roots.imag == 0].real), rel=1e-10)


def test_a_start_decides_which_term_is_which():
    y = two_rates(X, 2, 0.02, 5, 0.3)
    assert fitted(TWO_RATES, y, b=2, d=1).parameters == pytest.approx([5, 0.3, 2, 0.02])
    assert fitted(TWO_RATES, y, b=1, d=2).parameters == pytest.approx([2, 0.02, 5, 0.3])


@pytest.mark.parametrize("start", [{"b": 0.02}, {"a": 9}, {"b": 1, "d": 1}, {"b": -1e5, "d": 0}])
def test_a_partial_or_hopeless_start_is_made_good(start):
    fit = fitted(TWO_RATES, two_rates(X, 2, 0.02, 5, 0.3), **start)
    assert sorted(fit.parameters) == pytest.approx([0.02, 0.3, 2, 5])


def test_the_same_rows_give_the_same_bits():
    y = two_rates(X, 2, 0.02, 5, 0.3) + NOISE
    first, second = fitted(TWO_RATES, y), fitted(TWO_RATES, y.copy(), X.copy())
    assert first.parameters.tolist() == second.parameters.tolist()
    assert first.sse == second.sse


def test_a_linear_formula_of_two_columns_is_least_squares():
    z, weights = np.cos(X), 1 / X
    y = 1 + 2 * X - 3 * z + NOISE
    design = np.column_stack((np.ones(len(X)), X, z)) * np.sqrt(weights)[:, None]
    expression = parse("a + b*x + c*z", {"x": 4, "z": 7}, parameters=True)
    values = {4: X, 7: z}
    fit = fit_curve(expression, values, y, weights)
    hat = np.diag(design @ np.linalg.pinv(design))
    assert fit.parameters == pytest.approx(np.linalg.lstsq(design, y * np.sqrt(weights))[0])
    assert fit.leverage(values) * weights == pytest.approx(hat)
    assert fit.slope(values, 7) == pytest.approx(np.full(len(X), fit.parameters[2]))


@pytest.mark.parametrize(
    ("text", "y", "words"),
    [
        ("gain*tilt*x + c", X + NOISE, "cannot tell gain, tilt apart"),
        ("a + b + c*x", X + NOISE, "cannot tell a, b apart"),
        ("a*exp(b + c*x)", np.exp(X / 40) + NOISE, "cannot tell a, b apart"),
        ("a*x + 0*b", X + NOISE, "b has no effect"),
        ("a*exp(k*x) + c", 2 * X + 1, "does not settle"),
        (TWO_RATES, np.exp(-X / 9), "does not settle"),
        ("a*exp(k*x) + c", np.full(len(X), 2.0), "same in every row"),
        ("a*log(-x) + exp(b*x)", X, "has no value"),
        ("2*x", X, "nothing to fit"),
    ],
)
def test_a_formula_with_no_one_best_fit_is_refused(text, y, words):
    with pytest.raises(Refusal, match=words):
        fitted(text, y)


def test_a_start_for_an_unknown_name_is_refused():
    with pytest.raises(Refusal, match="q is no parameter"):
        fitted("a*x", X, q=1)


def test_the_search_can_be_cancelled_midway():
    def cancel(done):
        if done > 0:
            raise Cancelled

    token = observer.set(cancel)
    try:
        with pytest.raises(Cancelled):
            fitted(TWO_RATES, np.exp(-X / 9) + NOISE)
    finally:
        observer.reset(token)
