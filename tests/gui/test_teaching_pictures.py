"""What the teaching pages draw in the centre."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QToolButton

from gui.controllers.window.lessons import menu_entries
from gui.support import theme
from gui.views.plot.marks import Dots, FilledPolygon, Polyline, Rule, Segments
from model.files.examples import example_of
from model.kinds.registry import KINDS
from tests.gui.picture import Picture

YEARS, POTENCY = np.arange(1.0, 6), np.array([96, 84, 70, 58, 52])


def marks(chart, kind, layer="marks"):
    return [mark for mark in chart.layers[layer] if isinstance(mark, kind)]


def elongation(chart):
    """Of the innermost ring, in pixels."""
    ring = min(marks(chart, FilledPolygon), key=lambda ring: np.ptp(ring.x))
    pixels = np.column_stack(chart.frame().to_pixels(ring.x, ring.y))
    radii = np.hypot(*(pixels - (pixels.max(0) + pixels.min(0)) / 2).T)
    return radii.max() / radii.min()


def test_scaling_turns_the_valley_into_a_bowl(app):
    app.do("page.descent")
    assert elongation(app.page.surface) == pytest.approx(1, abs=0.02)
    app.click(app.page.scaled)
    valley = np.linalg.cond(np.column_stack((YEARS**0, YEARS)))
    assert elongation(app.page.surface) == pytest.approx(valley, rel=0.02)


def test_divergence_zigzags_up_the_walls(app):
    app.do("page.descent")
    app.enter(app.page.rate, "2.5")
    app.click(app.page.run)
    app.wait_until(lambda: not app.page.run.isChecked())
    chart = app.page.section
    path = marks(chart, Polyline)[-1]
    assert len(path.x) > 5
    assert (path.x[1:] * path.x[:-1] < 0).all()
    losses = [
        np.mean((POTENCY - w0 - w1 * YEARS) ** 2) / 2
        for w0, w1 in app.window.classroom.board.descent.path
    ]
    assert path.y == pytest.approx(losses)
    assert chart.frame().shows(*chart.frame().to_pixels(path.x, path.y)).all()


def test_the_zero_one_loss_shows_the_threshold_and_the_mistakes(app):
    app.load_example("exam")
    app.choose(app.page.loss, "0–1")
    rows = app.session.analysis.all_results.rows
    x, y = rows.values[app.session.analysis.axes[0]], rows.y
    slope, intercept = np.polyfit(x[rows.training], y[rows.training], 1)
    wrong = (intercept + slope * x >= 0.5) != (y == 1)
    rings = [d for d in marks(app.plot, Dots, "overlay") if d.symbol.shape == "ring"]
    assert [sorted(ring.x) for ring in rings] == [sorted(x[wrong])]
    rules = marks(app.plot, Rule, "overlay")
    assert any(rule.y0 == rule.y1 == 0.5 for rule in rules)
    assert any(rule.x0 == rule.x1 == pytest.approx((0.5 - intercept) / slope) for rule in rules)
    assert not marks(app.plot, Segments, "under")


def test_a_test_point_shows_even_where_training_points_coincide(app):
    app.load(x=[1, 2, 3, 4] * 5, y=[0, 0, 1, 1] * 5)
    app.do("page.train_test")
    app.click(app.page.split)
    rows = app.session.analysis.all_results.rows
    green = Picture(app.plot).coloured(theme.current().test)
    assert rows.test.any()
    for row in np.flatnonzero(rows.test):
        at = app.point(row)
        assert green[at.y(), at.x()]


@pytest.mark.parametrize("kind", [name for name in KINDS if name != "linear"])
def test_under_another_kind_a_page_works_or_offers_a_linear_fit(app, kind):
    app.window.files.open_example(example_of(KINDS[kind]))
    app.settle()
    assert app.session.document.spec.kind == kind
    app.do("page.space")
    app.do("page.train_test")
    losses = {"logistic": "Error rate", "poisson": "Mean deviance"}
    assert app.page.errors.listing.header[2] == losses.get(kind, "MSE")
    assert app.page.chart.isVisible() == KINDS[kind].takes_terms
    for page in ["work", "your_line"] + ["descent"] * (kind != "logistic"):
        app.do(f"page.{page}")
        assert "needs a linear fit" in app.page.reason.text()
        assert app.plot.isVisible()


def test_one_click_switches_to_a_linear_fit_and_undo_goes_back(app):
    app.do("page.descent")
    app.panes.model_bar.kind_chosen.emit(KINDS["huber"])
    app.settle()
    assert app.panes.centre.picture is None
    assert not app.plot.handles
    app.click(app.page.switch)
    assert app.page.surface.isVisible()
    assert app.coefficients == pytest.approx([106.2, -11.4])
    app.do("undo")
    assert app.page.switch.isVisible()


def test_a_classifier_shows_its_test_points_on_top_and_no_sticks(app):
    app.window.files.open_example(example_of(KINDS["logistic"]))
    app.do("page.train_test")
    on_top = marks(app.plot, Dots, "overlay")
    assert sum(len(dots.x) for dots in on_top) == app.session.analysis.fit.extent.test_rows > 0
    assert {dots.symbol.shape for dots in on_top} == {"triangle"}
    assert not marks(app.plot, Segments, "under")


@pytest.mark.parametrize("rate", ["0.1", "1e300"])
@pytest.mark.parametrize(
    ("x", "y", "degree", "intercept"),
    [
        (YEARS, POTENCY, 1, False),
        (YEARS, YEARS * 0, 1, True),
        (YEARS * 1e9 + 1e12, POTENCY * 1e-9, 1, True),
        (np.arange(2000.0, 2030), np.sin(np.arange(30)), 12, True),
    ],
)
def test_descent_draws_awkward_surfaces(app, x, y, degree, intercept, rate):
    app.load(x=x, y=y)
    app.session.apply(
        "", lambda d: d.with_spec(replace(d.spec, degree=degree, intercept=intercept))
    )
    app.do("page.descent")
    app.enter(app.page.rate, rate)
    for _scaling in "on", "off":
        app.page.step.click()
        for chart in app.page.surface, app.page.section:
            chart.grab()
            assert np.isfinite(chart.frame().x_range + chart.frame().y_range).all()
        app.click(app.page.scaled)
    assert app.page.surface.isVisible() == intercept


def test_guessing_r_puts_the_table_and_the_model_away(app):
    parts = app.table, app.panes.model_bar.y_button
    app.do("page.guess_r")
    assert not any(part.isVisible() for part in parts)
    app.do("page.fit")
    assert all(part.isVisible() for part in parts)


def test_your_line_gives_each_figure_once(app):
    app.do("page.your_line")
    assert app.page.bars.isVisible() and not app.page.listing.isVisible()
    app.click(app.page.absolute)
    assert app.page.listing.isVisible() and not app.page.bars.isVisible()


def test_a_lessons_own_axes_have_few_ticks_and_are_no_zoom(app):
    next(start for _text, start in menu_entries(app.window.classroom) if start)()
    app.settle()
    show_all = next(b for b in app.panes.centre.findChildren(QToolButton) if b.text() == "Show all")
    assert not show_all.isVisible()
    assert app.plot.axes[0].tickValues(0, 5.6, 1100)[0][0] == 0.5
    app.do("zoom_in")
    assert show_all.isVisible()
