import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from model.analysis.analysis import Analysis
from model.document import edits
from model.presentation.fit import figures_listing
from model.presentation.inference import quality_listing
from model.presentation.plotting.points import Points
from model.stats.factor import BLOCK_ROWS
from tests.model.histories import ACTIONS, apply, grouped_document
from tests.model.support import analyse, ids, rational, seeded


def assert_matches_lstsq(analysis):
    table, spec = analysis.table, analysis.document.spec
    rows = table.order.ids
    x, y, g = table.column(0).numbers(rows), table.column(1).numbers(rows), table.column(2)
    labels = g.labels(rows) if 2 in spec.predictors else np.full(len(rows), "a")
    used = np.isfinite(x + y) & (labels != "")
    used &= ~table.left_out.holds(rows) & ~table.held_out.holds(rows)
    x, y, labels = x[used], y[used], labels[used]
    columns = [x**power for power in range(spec.degree + 1)]
    X = np.column_stack(
        columns + [labels == label for label in sorted(set(labels), key=str.lower)[1:]]
    )
    weights = np.linalg.lstsq(X, y)[0]
    assert analysis.fit.n == len(y)
    assert_allclose(analysis.fit.coefficients, weights, rtol=1e-6, atol=1e-7)
    assert analysis.least_squares.mse == pytest.approx(np.mean((y - X @ weights) ** 2), abs=1e-9)
    assert analysis.profile.ranges[0] == (x.min(), x.max())


@pytest.mark.parametrize("count", [14, BLOCK_ROWS - 1, 2 * BLOCK_ROWS])
@seeded(20)
@given(ACTIONS, st.sampled_from([("x",), ("x", "g")]), st.floats(-20, 20))
def test_the_live_fit_equals_a_fresh_one(count, actions, xs, dragged_to):
    history = [grouped_document(count, xs)]
    live, points = Analysis(history[0]), None
    for action in actions:
        history.append(apply(history, action))
        live, fresh = live.following(history[-1]), Analysis(history[-1])
        assert live.problem == fresh.problem
        if live.axes:
            points, expected = Points.of(live, points), Points.of(fresh)
            for part in "x", "y", "kinds":
                assert_array_equal(getattr(points, part), getattr(expected, part))
        if live.problem:
            continue
        assert_array_equal(live.fit.coefficients, fresh.fit.coefficients)
        assert_matches_lstsq(live)
        if action[2] == 0:
            row = int(np.quantile(live.reader.sample(50).ids, action[1], method="nearest"))
            history.append(edits.move_points(history[-1], ids(row), {1: [dragged_to]}))
            live = live.drag(row).at(history[-1])
            assert_matches_lstsq(live)


def test_a_drag_can_start_where_another_ended():
    live = Analysis(grouped_document(2 * BLOCK_ROWS + 5))
    for row in 3, BLOCK_ROWS + 1, 2 * BLOCK_ROWS + 4:
        moved = edits.move_points(live.document, ids(row), {0: [50.0], 1: [-900.0]})
        live = live.drag(row).at(moved)
        assert_matches_lstsq(live.finished())


def test_rows_outside_a_domain_or_without_a_weight_are_left_out_and_counted():
    data = {"x": [0, 1, 2, 3, 4, 5, 6], "y": [1, -1, 2, 3, 5, 4, 6], "w": [1, 1, 0, None, 1, 2, 3]}
    analysis = analyse(data, "log(y)", ["1/x"], weights="w")
    assert (analysis.fit.n, analysis.rows_left_out) == (3, 4)


YEARS, POTENCY = [1, 2, 3, 4, 5], np.array([96.0, 84, 70, 58, 52])


@pytest.mark.parametrize("intercept", [True, False])
def test_r2_is_called_uncentred_without_an_intercept(intercept):
    analysis = analyse({"x": YEARS, "y": POTENCY}, intercept=intercept)
    rows = [*figures_listing(analysis, 0).rows, *quality_listing(analysis).rows]
    assert ["uncentred" in name for name, _value in rows if "R²" in name] == [not intercept] * 2


@pytest.mark.parametrize("factor", [1e-170, 1e170])
def test_errors_that_cannot_be_squared_are_refused(factor):
    assert "Change their units" in analyse({"x": YEARS, "y": POTENCY * factor}).problem


@pytest.mark.parametrize(("factor", "offset"), [(1e-120, 0), (1e120, 0), (1, 1e15)])
def test_mae_keeps_its_digits(factor, offset):
    analysis = analyse({"x": YEARS, "y": POTENCY * factor + offset})
    assert analysis.mae / factor == pytest.approx(1.84, rel=1e-12)
    residuals = analysis.all_results.measured_residuals
    assert_allclose(residuals / factor, [1.2, 0.6, -2, -2.6, 2.8], rtol=1e-12)


@pytest.mark.parametrize("heavy", [[0], [3], [0, 1], [1, 4]])
@pytest.mark.parametrize("power", [-30, 8, 16, 20, 24, 30, 60])
def test_uneven_weights_give_the_right_errors_or_the_true_reason(heavy, power):
    w = np.ones(5)
    w[heavy] = 10.0**power
    analysis = analyse({"x": YEARS, "y": POTENCY, "w": w}, weights="w")
    if analysis.problem and power > 16:
        assert "weights differ too widely" in analysis.problem
        return
    x, y, w = map(rational, (YEARS, POTENCY, w))
    x, y = x - w @ x / w.sum(), y - w @ y / w.sum()
    slope = w @ (x * y) / (w @ x**2)
    variance = w @ (y - slope * x) ** 2 / 3 / (w @ x**2)
    assert analysis.fit.coefficients[1] == pytest.approx(float(slope), rel=1e-9)
    assert analysis.fit.standard_errors[1] == pytest.approx(float(variance) ** 0.5, rel=1e-6, abs=0)
