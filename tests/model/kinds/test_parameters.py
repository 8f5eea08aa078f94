"""Fixed parameters, profile intervals and derived quantities, against scipy and numpy."""

import math
import runpy
from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, stats

from model.analysis.analysis import Analysis
from model.analysis.diagnostics import Diagnostics
from model.files.script import export_script
from model.kinds.parameter_edits import with_derived, with_fixed
from model.kinds.registry import KINDS, with_model
from model.kinds.switching import Switcher
from model.presentation.fit import coefficients_listing
from model.presentation.json_output import fit_json
from model.refusal import Refusal
from tests.model.support import document_of

DOSES = np.repeat(np.geomspace(0.1, 1000, 8), 2)


def logistic(x, a, b, c, d):
    return d + (a - d) / (1 + (x / c) ** b)


CURVES = {
    "4pl": (logistic, DOSES, [100, 1.2, 10, 5], 4),
    "exponential": (lambda x, a, k: a * np.exp(k * x), np.arange(3.0, 15), [50, -0.3], 1),
    "decay": (lambda x, s, p, k: p + (s - p) * np.exp(-k * x), np.arange(1.0, 13), [30, 4, 0.4], 1),
    "michaelis-menten": (lambda x, v, k: v * x / (k + x), np.arange(1.0, 13), [20, 4], 1),
}


def noisy(kind, seed=0):
    function, x, truth, noise = CURVES[kind]
    return x, function(x, *truth) + np.random.default_rng(seed).normal(0, noise, len(x))


def analysed(kind, x, y, fix=(), formula=None, **settings):
    document = document_of({"x": x, "y": y})
    spec = with_model(document.spec, document.table, kind, {"formula": formula} if formula else {})
    for name, value in dict(fix).items():
        spec = with_fixed(spec, document.table, name, value)
    return Analysis(document.with_spec(replace(spec, **settings)))


def least_sse(residuals, start, place, value):
    found = optimize.least_squares(
        lambda rest: residuals(np.insert(rest, place, value)), np.delete(start, place), xtol=1e-13
    )
    return 2 * found.cost


def assert_on_the_limit(residuals, best, dof, ends, rel=1e-5):
    """An infinite `dof` stands for known errors."""
    least = np.sum(residuals(best) ** 2)
    rise = least * stats.f.ppf(0.95, 1, dof) / dof if dof < math.inf else stats.chi2.ppf(0.95, 1)
    for place, low, high in ends:
        assert low < best[place] < high
        for end in low, high:
            assert least_sse(residuals, best, place, end) == pytest.approx(least + rise, rel=rel)


@pytest.mark.parametrize("kind", CURVES)
def test_each_parameter_can_be_fixed(kind):
    (function, _x, truth, _noise), (x, y) = CURVES[kind], noisy(kind)
    for place, name in enumerate(analysed(kind, x, y).fit.names()):
        fit = analysed(kind, x, y, {name: truth[place]}).fit
        free, covariance = optimize.curve_fit(
            lambda x, *rest, at=place: function(x, *np.insert(rest, at, truth[at])),
            x,
            y,
            np.delete(truth, place) * 1.0,
            ftol=1e-14,
        )
        errors = np.insert(np.sqrt(covariance.diagonal()), place, np.nan)
        assert fit.coefficients == pytest.approx(np.insert(free, place, truth[place]), rel=1e-5)
        assert fit.standard_errors == pytest.approx(errors, rel=1e-4, nan_ok=True)
        assert fit.dof == len(x) - len(free)


def test_a_line_with_a_fixed_intercept_is_one_through_that_point():
    x, y = noisy("michaelis-menten")
    fit = analysed("linear", x, y, {"Intercept": 3}).fit
    slope = x @ (y - 3) / (x @ x)
    error = np.linalg.norm(y - 3 - slope * x) / math.sqrt(11 * x @ x)
    assert fit.coefficients == pytest.approx([3, slope])
    assert fit.standard_errors == pytest.approx([np.nan, error], nan_ok=True)


@pytest.mark.parametrize(
    ("kind", "fix", "formula"),
    [("linear", {"w1": 2}, None), ("4pl", {"d": 0}, None), ("formula", {"p": 1}, "q*x^r+p")],
)
def test_the_script_keeps_a_parameter_fixed(kind, fix, formula, tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.setattr("matplotlib.pyplot.show", lambda: None)
    analysis = analysed(kind, *noisy("4pl"), fix, formula)
    export_script(tmp_path / "fit.py", analysis)
    found = runpy.run_path(str(tmp_path / "fit.py"))["W"]
    assert found == pytest.approx(analysis.fit.coefficients, rel=1e-6)


@pytest.mark.parametrize(
    ("kind", "fix", "words"),
    [
        ("huber", {"x": 1}, "Only curves"),
        ("4pl", {"k": 1}, r"a \(Top\)"),
        ("4pl", {"EC50": -1}, "above 0"),
        ("power", {"a": 1, "b": 1}, "Leave one free"),
    ],
)
def test_what_cannot_be_fixed_is_refused(kind, fix, words):
    with pytest.raises(Refusal, match=words):
        analysed(kind, *noisy("4pl"), fix).fit.names()


@pytest.mark.parametrize(("sign", "first", "last"), [(1, "Top", "Bottom"), (-1, "Bottom", "Top")])
def test_the_top_is_the_higher_plateau(sign, first, last):
    x, y = noisy("4pl")
    analysis = analysed("4pl", x, sign * y, {first: sign * 100})
    rows = coefficients_listing(analysis).rows
    assert [row[0] for row in rows] == [first, "Hill slope", "EC50", last]
    assert rows[0][2] == "fixed"
    assert fit_json(analysis, [], None)["terms"] == list("abcd")


def test_another_kind_drops_the_names_that_it_lacks():
    derived = ("twice", "2*a"), ("span", "Top - Bottom")
    document = analysed("4pl", *noisy("4pl"), {"a": 100, "d": 0}, derived=derived).document
    spec = Switcher().switched(document.spec, document.table, KINDS["exponential"])
    assert (spec.fixed, spec.derived) == ((("a", 100),), derived[:1])


@pytest.mark.parametrize("kind", CURVES)
@pytest.mark.parametrize("seed", range(3))
def test_the_ends_of_an_interval_lie_where_the_profile_meets_its_limit(kind, seed):
    x, y = noisy(kind, seed)
    fit = analysed(kind, x, y).fit
    tests = fit.tests(0.95)
    ends = zip(range(4), tests.low, tests.high, strict=False)
    assert_on_the_limit(lambda w: y - CURVES[kind][0](x, *w), fit.coefficients, fit.dof, ends)


@pytest.mark.parametrize(("count", "sigma"), [(3, None), (12, None), (12, 0.4)])
def test_shared_parameters_are_profiled_in_the_joint_fit(count, sigma):
    x, group = np.tile(np.arange(1.0, 9), count), np.repeat(range(count), 8)

    def residuals(w):
        return (y - w[0] * x / (w[1:][group] + x)) / (sigma or 1)

    y = 20 * x / (2 + group % 5 + x) + np.random.default_rng(1).normal(0, 0.5, len(x))
    document = document_of({"x": x, "y": y, "g": [f"g{at}" for at in group], "u": 0 * x + 0.4})
    by = document.table.find("g").key
    spec = replace(document.spec, kind="michaelis-menten", by=by, shared=("Vmax",))
    spec = replace(spec, sigma=3 if sigma else None)
    fits = list(Analysis(document.with_spec(spec)).grouped.fits.values())
    best = np.array([fits[0].coefficients[0], *(fit.coefficients[1] for fit in fits)])
    first, last = fits[0].tests(0.95), fits[-1].tests(0.95)
    assert (first.low[0], first.high[0]) == (last.low[0], last.high[0])
    dof = math.inf if sigma else len(x) - len(best)
    assert_on_the_limit(residuals, best, dof, zip((0, 1), first.low, first.high, strict=True))
    assert_on_the_limit(residuals, best, dof, [(count, last.low[1], last.high[1])], rel=1e-4)


@pytest.mark.parametrize("kind", CURVES)
@pytest.mark.parametrize("size", [0.3, 1.5])
def test_with_known_errors_the_limit_is_a_rise_of_chi2(kind, size):
    (function, _x, _truth, noise), (x, y) = CURVES[kind], noisy(kind)
    sigma = size * noise * np.linspace(1, 0.4, len(x))
    document = document_of({"x": x, "y": y, "u": sigma})
    fit = Analysis(document.with_spec(replace(document.spec, kind=kind, sigma=2))).fit
    tests = fit.tests(0.95)
    ends = zip(range(4), tests.low, tests.high, strict=False)
    assert_on_the_limit(lambda w: (y - function(x, *w)) / sigma, fit.coefficients, math.inf, ends)


def test_without_a_plateau_the_ec50_is_open_ended_and_says_why():
    x = np.repeat(np.geomspace(0.1, 40, 8), 2)
    y = logistic(x, 100, 1, 60, 0) + np.random.default_rng(1).normal(0, 3, len(x))
    analysis = analysed("4pl", x, y)
    low, high = analysis.fit.derived(0.95)[0].interval
    assert low < 60
    assert high == math.inf
    interval, reason = coefficients_listing(analysis).notes
    assert interval == f"EC50, 95 %: > {low:.4g}"
    assert "do not reach a plateau" in reason
    assert Diagnostics(analysis).findings[0].kind == "plateau"


def test_a_curve_through_noise_shows_no_response():
    kinds = []
    for seed in range(40, 50):
        analysis = analysed("4pl", DOSES, np.random.default_rng(seed).normal(50, 3, len(DOSES)))
        if not analysis.problem:
            kinds.append(analysis.fit.doubts(0.95)[0].kind)
            assert np.isinf(analysis.fit.derived(0.95)[0].interval).any()
    assert kinds[0] == "flat"


def test_half_life_and_doubling_time_follow_the_rate():
    x, y = noisy("exponential")
    fit = analysed("exponential", x, y).fit
    rates = -np.array([fit.tests(0.9).low[1], fit.tests(0.9).high[1]])
    for sign, key in (1, "half_life"), (-1, "doubling_time"):
        (figure,) = analysed("exponential", sign * x, y).fit.derived(0.9)
        assert figure.key == key
        assert figure.interval == pytest.approx(math.log(2) / rates, rel=1e-5)


def test_a_rate_that_may_be_zero_sets_no_upper_limit():
    fit = analysed("exponential", np.arange(5.0), [10, 9, 11, 10, 9]).fit
    expected = -math.log(2) / fit.tests(0.95).low[1], math.inf
    assert fit.derived(0.95)[0].interval == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("highest", [1000, 30])
def test_profile_intervals_cover_the_ec50(highest):
    x, random, covered = np.repeat(np.geomspace(0.1, highest, 8), 2), np.random.default_rng(2), []
    for _trial in range(200):
        analysis = analysed("4pl", x, logistic(x, 100, 1.2, 10, 5) + random.normal(0, 4, len(x)))
        if not analysis.problem:
            low, high = analysis.fit.derived(0.95)[0].interval
            covered.append(low <= 10 <= high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.035)


def test_a_derived_quantity_of_a_line_has_the_delta_method_error():
    x, y = noisy("michaelis-menten")
    analysis = analysed("linear", x, y)
    spec = with_derived(analysis.document.spec, analysis.fit.aliases(), "zero = -Intercept/w1")
    found = fit_json(Analysis(analysis.document.with_spec(spec)), [], None)["derived"]["zero"]
    (slope, intercept), covariance = np.polyfit(x, y, 1, cov=True)
    gradient = np.array([intercept / slope**2, -1 / slope])
    value, error = -intercept / slope, math.sqrt(gradient @ covariance @ gradient)
    assert (found["value"], found["se"]) == pytest.approx((value, error))
    assert found["interval"] == pytest.approx(stats.t.interval(0.95, 10, value, error))


def test_a_derived_quantity_of_a_curve_follows_the_profile():
    x, y = noisy("4pl")
    fit = analysed("4pl", x, y, derived=(("EC90", "EC50*9^(1/Hill slope)"),)).fit
    figure, best = fit.derived(0.95)[1], fit.coefficients.copy()
    best[2] = figure.value

    def residuals(w):
        return y - logistic(x, w[0], w[1], w[2] / 9 ** (1 / w[1]), w[3])

    assert_on_the_limit(residuals, best, fit.dof, [(2, *figure.interval)])


def test_the_interval_of_a_phase_may_pass_half_a_turn():
    x = np.linspace(0, 10, 60)
    y = 3 * np.exp(-0.2 * x) * np.cos(3 * x + 3.13) + np.random.default_rng(0).normal(0, 0.2, 60)
    fit = analysed("damped-wave", x, y).fit
    tests = fit.tests(0.95)
    assert tests.low[3] < -math.pi

    def residuals(w):
        return y - w[0] * np.exp(-w[1] * x) * np.cos(w[2] * x + w[3]) - w[4]

    assert_on_the_limit(residuals, fit.coefficients, fit.dof, [(3, tests.low[3], tests.high[3])])
