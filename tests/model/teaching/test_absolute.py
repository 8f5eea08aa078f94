import numpy as np
import pytest

from model.analysis.analysis import Analysis
from model.teaching.your_line import judge, through
from tests.model.support import drug


def test_no_line_through_two_points_has_less_absolute_error():
    verdict = judge(Analysis(drug()), np.zeros(2), True, True)
    x, y = verdict.x, verdict.y
    pairs = [[i, j] for i in range(len(x)) for j in range(i)]
    lines = [verdict.absolute_line, *(through(x[pair], y[pair]) for pair in pairs)]
    losses = [np.abs(y - start - slope * x).sum() for start, slope in lines]
    assert losses[0] == pytest.approx(min(losses[1:]))


def test_signed_errors_cancel_on_a_bad_line():
    level = through(np.array([0.0, 1]), np.array([72.0, 72]))
    verdict = judge(Analysis(drug()), level, True, True)
    assert (verdict.mean_error, verdict.loss, verdict.best_loss) == pytest.approx((0, 132, 2.04))
