import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from model.analysis.analysis import Analysis
from model.document import edits
from model.presentation.plotting.points import Points
from model.stats.factor import BLOCK_ROWS
from tests.model.histories import ACTIONS, apply, grouped_document
from tests.model.support import analyse, ids, seeded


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
    assert analysis.fit.mse == pytest.approx(np.mean((y - X @ weights) ** 2), abs=1e-9)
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
            row = int(np.quantile(live.sample(50).ids, action[1], method="nearest"))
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
