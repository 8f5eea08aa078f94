import numpy as np
import pytest
from numpy.testing import assert_allclose

from model.analysis.analysis import Analysis
from model.kinds.registry import with_model
from model.refusal import Refusal
from model.teaching.descent import MOST_STEPS, Descent, Status
from model.teaching.descent_method import BatchMode, Method
from model.teaching.surface import LossSurface, surface_of
from tests.model.support import analyse, document_of, drug

X, Z, W = np.random.default_rng(0).uniform(1, 4, (3, 24))
Y = 5 + 2 * X - Z + np.random.default_rng(1).normal(0, 0.3, 24)
DATA = {"x": X, "z": Z, "w": W, "y": Y}


def run(analysis, method, steps=MOST_STEPS):
    return Descent.starting_at(np.zeros(len(analysis.least_squares.beta))).advanced(
        analysis, method, steps
    )


@pytest.mark.parametrize("scaled", [True, False])
@pytest.mark.parametrize(("intercept", "weights"), [(True, None), (False, None), (True, "w")])
def test_full_batches_arrive_below_the_stable_rate_and_diverge_above(scaled, intercept, weights):
    analysis = analyse(DATA, xs=["x", "z"], intercept=intercept, weights=weights)
    surface, roots = LossSurface(analysis.least_squares), np.sqrt(W if weights else W**0)
    matrix = np.column_stack([X**0] * intercept + [X, Z]) * roots[:, None]
    limit = surface.largest_stable_rate(scaled)
    below = run(analysis, Method(0.98 * limit, scaled=scaled))
    assert below.status(surface) is Status.ARRIVED
    assert_allclose(below.coefficients, np.linalg.lstsq(matrix, Y * roots)[0], atol=1e-4)
    method = Method(1.02 * limit, scaled=scaled)
    above = run(analysis, method)
    assert above.status(surface) is Status.DIVERGED
    assert "largest stable rate" in above.explanation(surface, method)


def test_a_step_is_the_textbook_one_and_can_be_taken_back():
    analysis, matrix = analyse(DATA), np.column_stack((X**0, X))
    descent, surface = (
        run(analysis, Method(0.01, scaled=False), 1),
        LossSurface(analysis.least_squares),
    )
    assert_allclose(descent.coefficients, 0.01 * matrix.T @ Y / 24)
    assert_allclose(
        surface.loss(descent.coefficients), np.mean((Y - matrix @ descent.coefficients) ** 2) / 2
    )
    assert descent.back().back().path.tolist() == [[0, 0]]


@pytest.mark.parametrize("batch", [BatchMode.MINI, BatchMode.STOCHASTIC])
def test_small_batches_get_close_whether_run_or_stepped(batch):
    method = Method(batch=batch)
    for analysis in Analysis(drug()), analyse(DATA, xs=["x", "z"], weights="w"):
        descent = run(analysis, method, 600)
        assert (
            LossSurface(analysis.least_squares).loss(descent.coefficients)
            < 1.02 * analysis.least_squares.loss
        )
        resumed = run(analysis, method, 7).advanced(analysis, method, 9)
        assert np.array_equal(resumed.path, descent.path[:17])


def logistic(data, **options):
    document = document_of(data)
    return Analysis(
        document.with_spec(with_model(document.spec, document.table, "logistic", options))
    )


@pytest.mark.parametrize(("batch", "slack"), [(BatchMode.FULL, 1e-6), (BatchMode.MINI, 0.05)])
def test_a_descent_on_successes_out_of_trials_reaches_the_observed_log_odds(batch, slack):
    data = {"x": [0, 1] * 4, "n": [4, 5] * 4, "y": [1, 4, 0, 3, 2, 5, 1, 4]}
    descent = Descent.starting_at(np.zeros(2)).advanced(
        logistic(data, trials="n"), Method(0.5, batch), 1000
    )
    assert_allclose(descent.coefficients, np.log([1 / 3, 12]), atol=slack)


def test_separated_classes_have_no_lowest_point():
    with pytest.raises(Refusal, match="separated"):
        surface_of(logistic({"x": [1, 2, 3, 4], "y": [0, 0, 1, 1]}))
