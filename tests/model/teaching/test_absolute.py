import numpy as np
import pytest
from scipy.optimize import linprog

from model.analysis.analysis import Analysis
from model.teaching.absolute import least_absolute_line
from model.teaching.your_line import judge, through
from tests.model.support import drug


@pytest.mark.parametrize("kind", ["scattered", "ties", "collinear", "years"])
def test_the_loss_is_that_of_a_linear_programme(kind):
    random = np.random.default_rng(0)
    for n in random.integers(2, 30, 60):
        x, y = random.normal(size=(2, n)) if kind == "scattered" else random.integers(0, 4, (2, n))
        x = np.append(x[1:], 4) / 10
        y = 0.3 * x + y * (random.random(n) < 0.4) if kind == "collinear" else y / 10
        constraints = np.column_stack((x**0, x, np.eye(n), -np.eye(n)))
        bounds = [(None, None)] * 2 + [(0, None)] * 2 * n
        best = linprog([0, 0] + [1] * 2 * n, A_eq=constraints, b_eq=y, bounds=bounds).fun
        x += 2020 * (kind == "years")
        start, slope = least_absolute_line(x, y)
        assert np.abs(y - start - slope * x).sum() == pytest.approx(best, abs=1e-7)


def test_signed_errors_cancel_on_a_bad_line():
    level = through(np.array([0.0, 1]), np.array([72.0, 72]))
    verdict = judge(Analysis(drug()), level, True, True)
    assert (verdict.mean_error, verdict.loss, verdict.best_loss) == pytest.approx((0, 132, 2.04))
