"""Profile intervals of weak tables, against a dense grid with the linear parameters solved for."""

import math

import numpy as np
import pytest
from scipy import special, stats

from model.formula import parse
from model.stats.curves.fitting import fit_curve, fit_named
from model.stats.curves.joint import JointProblem
from model.stats.curves.joint_fit import fit_jointly
from model.stats.curves.named import NAMED_CURVES
from model.stats.derived import CoefficientFormula

DOSES = np.repeat(np.geomspace(0.1, 1000, 8), 2)
EVEN = np.repeat(np.linspace(0, 10, 10), 2)


def noise(seed, sd, count):
    return np.random.default_rng(seed).normal(0, sd, count)


def interval_and_limit(fit, name):
    margin = stats.t.ppf(0.975, fit.dof) * fit.residual_sd
    formula = CoefficientFormula.of(name, dict.fromkeys(fit.names, ()))
    return fit.interval(formula, margin), fit.sse + margin**2


def least_sse(shapes, y, has_level=True):
    """The least SSE of y on any shape along the first axis, for each place along the second."""
    if has_level:
        shapes, y = shapes - shapes.mean(axis=-1, keepdims=True), y - y.mean()
    return (y @ y - (shapes @ y) ** 2 / ((shapes**2).sum(axis=-1) + 1e-200)).min(axis=0)


def assert_spans(interval, places, is_inside):
    """Each end lies between the outermost place inside and the next, or is open if none is next."""
    first, last = np.flatnonzero(is_inside)[[0, -1]] + 1
    places = np.concatenate(([-math.inf], places, [math.inf]))
    for end, inner, outer in (interval[0], first, first - 1), (interval[1], last, last + 1):
        low, high = sorted(places[[inner, outer]])
        assert low <= end <= high
        assert math.isinf(end) == math.isinf(places[outer])


@pytest.mark.parametrize(
    ("slope", "ec50", "sd", "seed", "fixed"),
    [
        (5, 15, 6, 1, None),
        (5, 15, 6, 4, None),
        (2.5, 15, 8, 2, None),
        (2.5, 15, 8, 4, None),
        (1, 10, 25, 0, None),
        (1, 10, 25, 4, None),
        (1, 10, 25, 5, None),
        (1, 400, 8, 0, None),
        (2.5, 15, 10, 1, {"d": 0.0}),
        (2.5, 15, 10, 4, {"d": 0.0}),
    ],
)
def test_the_interval_of_an_ec50_holds_every_value_that_fits(slope, ec50, sd, seed, fixed):
    y = 100 / (1 + (DOSES / ec50) ** slope) + noise(seed, sd, len(DOSES))
    fit = fit_named(NAMED_CURVES["4pl"], {0: DOSES}, y, fixed=fixed)
    interval, limit = interval_and_limit(fit, "c")
    logs = np.concatenate(([-30, -15], np.linspace(-6.001, 10, 400), [15, 30]))
    slopes = np.geomspace(0.01, 1000, 150)[:, None, None]
    shapes = special.expit(slopes * (logs[:, None] - np.log(DOSES)))
    assert_spans(interval, np.exp(logs), least_sse(shapes, y, not fixed) <= limit)


def test_one_side_of_a_peak_may_be_the_other_side_of_a_dip():
    y = 100 * np.exp(-((EVEN - 9.5) ** 2) / 24) + noise(3, 5, len(EVEN))
    interval, limit = interval_and_limit(fit_named(NAMED_CURVES["gaussian"], {0: EVEN}, y), "mu")
    centres, widths = np.linspace(-20, 30, 500), np.geomspace(0.5, 100, 200)[:, None, None]
    shapes = np.exp(-(((EVEN - centres[:, None]) / widths) ** 2) / 2)
    assert_spans(interval, centres, least_sse(shapes, y) <= limit)
    assert interval[0] < 2


def test_a_typed_rate_passes_zero_though_its_plateau_has_a_pole_there():
    y = 10 + 100 * np.exp(-0.02 * EVEN) + noise(0, 3, len(EVEN))
    fit = fit_curve(parse("p + q*exp(-k*x)", {"x": 0}, parameters=True), {0: EVEN}, y)
    interval, limit = interval_and_limit(fit, "k")
    rates = np.linspace(-1, 1, 2000)
    assert_spans(interval, rates, least_sse(np.exp(-rates[:, None] * EVEN)[None], y) <= limit)
    assert interval[0] < 0 < interval[1]


def test_a_shared_slope_has_no_upper_end_if_steps_fit():
    """Each step passes through the mean at one dose, which a slope can only approach."""
    problems, thetas, step_sse = [], [], 0
    for middle in 3, 4:
        y = 100 / (1 + (DOSES / DOSES[2 * middle] / 1.2) ** 1.7) + noise([3, middle], 10, 16)
        fit = fit_named(NAMED_CURVES["4pl"], {0: DOSES}, y)
        problems.append(fit.problem)
        thetas.append(fit.theta)
        parts = np.split(y, [2 * middle, 2 * middle + 2])
        step_sse += sum(len(part) * part.var() for part in parts)
    joint = fit_jointly([(JointProblem(problems, [1]), np.array(thetas))])
    (low, high), limit = interval_and_limit(joint.members[0], "b")
    assert step_sse < limit
    assert 0 < low < high == math.inf
