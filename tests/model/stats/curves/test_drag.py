import numpy as np
import pytest

from model.formula import parse
from model.refusal import Refusal
from model.stats.curves.drag import CurveDrag
from model.stats.curves.fitting import fit_curve, fit_named
from model.stats.curves.named import FourParameterLogistic, MichaelisMenten


def named(x, y, weights):
    return fit_named(FourParameterLogistic, {3: x}, y, weights)


def typed(x, y, weights):
    formula = parse(FourParameterLogistic.formula, {"x": 3}, parameters=True)
    return fit_curve(formula, {3: x}, y, weights, {"b": 1, "c": 1})


@pytest.mark.parametrize("fitted", [named, typed])
@pytest.mark.parametrize(("count", "row"), [(30, 12), (3000, 0), (30_000, 29_999)])
def test_each_frame_is_close_to_a_fresh_fit(fitted, count, row):
    random = np.random.default_rng(0)
    x, weights = 10 ** random.uniform(-2, 2, count), random.uniform(1, 2, count)
    y = 5 / (1 + x**1.5) + random.normal(0, 0.1, count)
    before = fitted(x.copy(), y.copy(), weights.copy())
    drag = CurveDrag(before, row)
    for x[row], y[row], weights[row] in [(1.0, 4.0, 1.0), (0.5, 6.0, 3.0), (3.0, -1.0, 0.5)]:
        frame, fresh = drag.moved({3: x[row]}, y[row], weights[row]), fitted(x, y, weights)
        moved = np.abs(fresh.parameters - before.parameters).max()
        assert frame.parameters == pytest.approx(fresh.parameters, abs=0.05 * moved)
        assert frame.sse == pytest.approx(fresh.sse, rel=1e-3)
        assert frame.standard_errors == pytest.approx(fresh.standard_errors, rel=0.02)
        assert (frame.n, frame.provisional, fresh.provisional) == (count, True, False)


def test_a_drag_goes_on_after_a_place_with_no_fit():
    x, y = np.array([1.0, 2, 4, 8]), np.array([2.0, 3.1, 3.9, 4.9])
    fit = fit_named(MichaelisMenten, {0: x}, y)
    drag = CurveDrag(fit, 3)
    with pytest.raises(Refusal, match="does not settle"):
        drag.moved({0: 8}, 40)
    with pytest.raises(Refusal, match="no value"):
        drag.moved({0: -1}, 4)
    assert drag.moved({0: 8}, 4.9).parameters == pytest.approx(fit.parameters)
