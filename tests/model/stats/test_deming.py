import numpy as np
import pytest

from model.refusal import Refusal
from model.stats.basis import Observations
from model.stats.deming import deming
from model.stats.least_squares import linear_terms

LINE = linear_terms(1)


def principal_axis(x, y, ratio):
    run, rise = np.linalg.svd(np.column_stack((x - x.mean(), (y - y.mean()) / ratio**0.5)))[2][0]
    slope = rise / run * ratio**0.5
    return np.array([y.mean() - slope * x.mean(), slope])


@pytest.mark.parametrize("ratio", [1e-4, 1, 4, 1e6])
@pytest.mark.parametrize("slope", [-30, 0.01])
def test_the_line_and_its_jackknife_match_refitting_without_each_row(ratio, slope):
    x, noise = np.random.default_rng(0).normal(size=(2, 20))
    x, y = x + 2020, slope * (x + noise / 3)
    fit = deming(LINE, Observations(x[None], y), variance_ratio=ratio)
    assert fit.coefficients == pytest.approx(principal_axis(x, y, ratio), rel=1e-9)
    lines = np.array([principal_axis(np.delete(x, i), np.delete(y, i), ratio) for i in range(20)])
    assert fit.standard_errors == pytest.approx(lines.std(0) * 19**0.5, rel=1e-8)
    error = fit.error_at(fit.basis.evaluate(np.array([[2021.0]])))
    assert error == pytest.approx((lines @ [1, 2021]).std() * 19**0.5, rel=1e-7)


@pytest.mark.parametrize("x", [[1.0, 2], [1.0, 1, 2]])
def test_there_are_no_errors_if_one_row_decides_the_slope(x):
    assert deming(LINE, Observations(np.array([x]), np.arange(len(x)) / 3)).standard_errors is None


def test_what_has_no_deming_line_is_refused():
    data = Observations(np.array([[0.1, 0.2, 0.3]]), np.array([0.0, 9, 0]))
    with pytest.raises(Refusal, match="do not vary together"):
        deming(LINE, data)
    with pytest.raises(Refusal, match="straight line"):
        deming(linear_terms(1, intercept=False), data)
    with pytest.raises(Refusal, match="row weights"):
        deming(LINE, data._replace(weights=np.ones(3)))
    with pytest.raises(Refusal, match="above 0"):
        deming(LINE, data, variance_ratio=0)


def test_intervals_cover():
    random, true, hits = np.random.default_rng(1), np.linspace(0, 10, 40), []
    for _run in range(600):
        x, y = true + random.normal(0, 0.7, 40), 1 + 2 * true + random.normal(0, 1.4, 40)
        fit = deming(LINE, Observations(x[None], y), variance_ratio=4)
        at = fit.basis.evaluate(np.array([[8.0]]))
        misses = np.append(fit.coefficients - [1, 2], fit.mean_at(at) - 17)
        hits.append(np.abs(misses) < 2.0244 * np.append(fit.standard_errors, fit.error_at(at)))
    assert np.mean(hits, 0) == pytest.approx([0.95] * 3, abs=0.025)
