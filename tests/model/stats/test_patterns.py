"""False alarms and power, by seeded simulation.

`python -m tests.model.stats.test_patterns` prints the longer run that docs/methods.md quotes.
"""

import numpy as np
import pytest
from scipy.optimize import curve_fit

from model.stats.influence import Influence
from model.stats.patterns import find_pattern


def line(x):
    return np.array([np.ones(len(x)), x])


DESIGNS = {
    "even": lambda n, random: line(np.linspace(1, 20, n)),
    "skewed": lambda n, random: line(np.sort(random.lognormal(size=n))),
    "standards": lambda n, random: line(np.geomspace(0.5, 100, -(-n // 3)).repeat(3)[:n]),
    "several": lambda n, random: np.vstack((np.ones(n), random.uniform(1, 20, (min(n - 3, 3), n)))),
    "far cluster": lambda n, random: line(np.append(np.linspace(1, 10, n - 3), [30, 30.5, 31])),
}


def pattern_of(terms, y):
    fitted = np.linalg.lstsq(terms.T, y)[0] @ terms
    return find_pattern(Influence.of(terms, y - fitted), fitted, list(terms[1:] ** 2))


def simulate(design, n, runs, errors):
    """The pattern found in each run, if `errors(mean, noise)` is added to the mean."""
    random = np.random.default_rng(n)
    for _run in range(runs):
        terms = DESIGNS[design](n, random)
        mean = 10 * terms[1:].sum(0)
        yield pattern_of(terms, mean + errors(mean, random.normal(size=n)))


def false_alarms(design, n, runs):
    return np.mean([p.evidence > 0 for p in simulate(design, n, runs, lambda mean, noise: noise)])


def outliers_named(design, n, runs, rows, size=15):
    """How often just these rows are named, with no word of changing scatter."""
    shift = np.zeros(n)
    shift[rows] = size
    found = simulate(design, n, runs, lambda mean, noise: noise + shift)
    return np.mean(
        [p.outliers.tolist() == list(shift.nonzero()[0]) and not p.spread for p in found]
    )


def constant_cv(design, n, runs):
    """How often weights are advised, and how often a row is accused."""
    found = simulate(design, n, runs, lambda mean, noise: 0.02 * mean * noise)
    return np.mean([(p.spread > 0, len(p.outliers) > 0) for p in found], axis=0)


@pytest.mark.parametrize("n", [4, 6, 12, 30, 200])
def test_clean_data_seldom_raise_an_alarm(n):
    assert np.mean([false_alarms(design, n, 120) for design in DESIGNS]) <= 0.05


@pytest.mark.parametrize(
    ("design", "rows", "size"),
    [
        ("even", [-3, -2], 15),
        ("even", [-3, -2, -1], 15),
        ("even", [2, 9, 10, 15], 15),
        ("standards", [4, 5], 15),
        ("several", [0, 1, 2], 15),
        ("far cluster", [-3, -2, -1], 60),
    ],
)
def test_outliers_that_mask_each_other_are_named(design, rows, size):
    assert outliers_named(design, 24, 50, rows, size) >= 0.85


@pytest.mark.parametrize(("design", "n"), [("standards", 24), ("even", 40), ("skewed", 200)])
def test_scatter_that_grows_is_not_blamed_on_a_row(design, n):
    advised, accused = constant_cv(design, n, 100)
    assert advised >= 0.9
    assert accused <= 0.05


def test_a_curve_is_checked_through_its_jacobian():
    x = np.linspace(0, 10, 25)
    y = 100 * np.exp(-0.4 * x) + np.random.default_rng(0).normal(size=25)
    y[[3, 4]] += 15
    (a, k), _covariance = curve_fit(lambda x, a, k: a * np.exp(k * x), x, y, (100, -0.4))
    fitted = a * np.exp(k * x)
    influence = Influence.of(np.array([fitted / a, x * fitted]), y - fitted)
    assert find_pattern(influence, fitted, [x * x * fitted]).outliers.tolist() == [3, 4]


if __name__ == "__main__":
    for n in 4, 5, 10, 30, 200:
        print("False alarms", n, [f"{false_alarms(design, n, 1000):.1%}" for design in DESIGNS])
    for n in 10, 20, 50:
        sets = [-2], [-3, -2], [-3, -2, -1]
        print("Outliers", n, [f"{outliers_named('even', n, 300, rows):.0%}" for rows in sets])
    for n in 12, 24, 60:
        print("Constant CV", n, [constant_cv(d, n, 300).round(2) for d in ("standards", "even")])
