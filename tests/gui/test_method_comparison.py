"""The line of identity, the verdicts on it, and the Bland–Altman plot."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from gui.views.plot.marks import Guide, Label
from gui.views.window.centre import Centre
from model.presentation.agreement import identity_notes
from tests.gui.test_drawing import X
from tests.gui.test_drawing_kinds import NOISE, marks, numbers, show

pytestmark = pytest.mark.parametrize("kind", ["deming", "passing-bablok"])


@pytest.mark.parametrize(
    ("intercept", "slope", "biases"),
    [(0, 1, []), (0, 1.5, ["proportional"]), (3, 1, ["constant"])],
)
def test_the_verdicts_name_the_bias_that_is_there(app, kind, intercept, slope, biases):
    show(app, kind, {"x": X, "y": intercept + slope * X + NOISE / 5})
    notes = " ".join(identity_notes(app.session.analysis))
    assert [bias for bias in ("proportional", "constant") if bias in notes] == biases
    assert [line[:2] for line in marks(app, "under", Guide)] == [(0, 1)]
    if kind == "deming":
        assert (app.session.analysis.tests.p < 0.05).tolist() == [intercept != 0, slope != 1]


def test_the_bland_altman_plot_follows_a_drag(app, kind, monkeypatch):
    show(app, kind, {"x": X, "y": X + NOISE})
    drawn = {}
    chart = app.plot.window().findChild(Centre).picture
    monkeypatch.setattr(chart, "draw", lambda marks, layer="marks": drawn.update({layer: marks}))
    app.press(start := app.point(4))
    app.move(start + QPoint(0, -40))
    x, y = numbers(app, 0, 1)
    assert y[4] > X[4] + NOISE[4]
    bias, margin = np.mean(y - x), 1.96 * np.std(y - x, ddof=1)
    heights = [mark.y for mark in drawn["marks"] if isinstance(mark, Label)]
    assert heights == pytest.approx([bias + margin, bias - margin, bias])
    assert drawn["marks"][-1].x == pytest.approx((x + y) / 2)


def test_a_click_on_the_bland_altman_plot_selects_the_row(app, kind):
    show(app, kind, {"x": X, "y": X + NOISE})
    chart = app.plot.window().findChild(Centre).picture
    chart.pressed.emit(chart.frame().to_pixel(X[6] + NOISE[6] / 2, NOISE[6]))
    assert app.session.selection.tolist() == [6]
    show(app, "huber", {"x": X, "y": X + NOISE})
    assert not chart.isVisible()


def test_a_line_through_many_rows_follows_a_drag(app, kind):
    random = np.random.default_rng(1)
    x = np.append(12, random.uniform(1, 10, 1500))
    show(app, kind, {"x": x, "y": x + random.normal(size=len(x))})
    before = app.coefficients[1]
    app.press(start := app.point(0))
    app.move(start + QPoint(0, 100))
    assert app.session.analysis.fit.provisional
    assert app.coefficients[1] < before
