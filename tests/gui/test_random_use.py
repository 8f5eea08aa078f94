import numpy as np
import pytest

from tests.gui.monkey import Monkey


@pytest.mark.parametrize(("seed", "rows", "actions"), [(1, 8, 250), (2, 40, 250), (3, 9_000, 70)])
def test_after_any_actions_the_live_fit_equals_a_fresh_one(app, seed, rows, actions):
    monkey = Monkey(app, seed, rows)
    start, compared = app.session.document, 0
    for _ in range(actions):
        monkey.act()
        compared += monkey.check()
    assert compared > actions / 3
    while app.session.current.history.canUndo():
        app.session.undo_group.undo()
    app.settle()
    assert app.session.document is start
    assert monkey.check()
    assert np.isfinite(app.coefficients).all()
