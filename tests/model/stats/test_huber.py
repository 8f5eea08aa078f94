import numpy as np
import pytest
import statsmodels.api as sm

from model.stats.basis import Observations
from model.stats.huber import huber
from model.stats.least_squares import linear_terms
from model.stats.rank import Undetermined


def reweighted(design, y):
    """The definition, step by step."""
    roots, last = np.ones(len(y)), np.inf
    for _step in range(20_000):
        weights = np.linalg.lstsq(design * roots[:, None], y * roots)[0]
        sizes = np.abs(y - design @ weights)
        cutoff = 1.345 * np.median(sizes) / 0.6745
        if np.abs(weights - last).max() < 1e-12 or cutoff < 1e-11:
            return weights
        roots, last = np.sqrt(cutoff / np.maximum(sizes, cutoff)), weights
    raise AssertionError


@pytest.mark.parametrize("size", [1, 3])
def test_small_tables_end_where_plain_reweighting_does(size):
    random = np.random.default_rng(0)
    for n in random.integers(2 * size + 1, 16, 100):
        x, y = random.normal(size=(size, n)), random.standard_t(2, n)
        fit = huber(linear_terms(size), Observations(x, y))
        assert fit.coefficients == pytest.approx(reweighted(sm.add_constant(x.T), y), abs=1e-7)


@pytest.mark.parametrize("n", [40, 9000])
def test_weights_errors_and_scale_are_those_of_statsmodels(n):
    random = np.random.default_rng(1)
    x, weights = random.normal(size=(2, n)), random.uniform(0.5, 2, n)
    y, roots = 3 + x[0] + random.standard_t(2, n), np.sqrt(weights)
    fit = huber(linear_terms(2), Observations(x, y, weights))
    peer = sm.RLM(y * roots, sm.add_constant(x.T) * roots[:, None]).fit(conv="coefs", tol=1e-12)
    # It divides by 0.67449, and its correction takes a variance over n where MASS has n − 1.
    assert fit.coefficients == pytest.approx(peer.params, abs=1e-5)
    assert fit.scale == pytest.approx(peer.scale, rel=1e-4)
    assert fit.row_weights == pytest.approx(peer.weights, abs=1e-4)
    assert fit.standard_errors == pytest.approx(peer.bse, rel=1e-3)


@pytest.mark.parametrize("wild", [3, 1e4, 1e13])
def test_one_wild_point_leaves_an_exact_line_alone(wild):
    x = np.arange(2001.0, 2012)
    y = 0.3 * (x - 2000) + wild * (x == 2004)
    fit = huber(linear_terms(1), Observations(x[None], y))
    assert fit.coefficients == pytest.approx([-600, 0.3], rel=1e-11)
    assert (fit.scale, fit.row_weights.tolist()) == (0, (x != 2004).tolist())


def test_a_fit_through_a_bare_majority_claims_no_precision():
    random, outcomes = np.random.default_rng(0), set()
    for _run in range(30):
        data = Observations(random.normal(size=(3, 5)), random.normal(size=5))
        try:
            fit = huber(linear_terms(3), data)
        except Undetermined:
            outcomes.add("refused")
        else:
            assert (fit.standard_errors is None) == (fit.scale == 0)
            outcomes.add("fitted")
    assert outcomes == {"refused", "fitted"}


def test_intervals_cover_with_heavy_tails():
    random, x, hits = np.random.default_rng(2), np.linspace(0, 1, 40)[None], []
    for _run in range(600):
        fit = huber(linear_terms(1), Observations(x, 1 + 2 * x[0] + random.standard_t(3, 40)))
        at = fit.basis.evaluate(np.array([[0.8]]))
        misses = np.append(fit.coefficients - [1, 2], fit.mean_at(at) - 2.6)
        hits.append(np.abs(misses) < 2.0244 * np.append(fit.standard_errors, fit.error_at(at)))
    assert np.mean(hits, 0) == pytest.approx([0.95] * 3, abs=0.025)
