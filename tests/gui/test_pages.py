from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from gui.views.plot.marks import Squares
from model.document import edits
from model.stability.columns import batch_key


def test_diagnostics_name_the_row_share_the_selection_and_follow_a_drag(app):
    app.load_example("anscombe3")
    assert "Row 3" in app.page.findings[0].text.text()
    chart, cloud = app.page.charts[0], app.page.clouds[0]
    app.click(chart.viewport(), app.pixel(cloud.x[2], cloud.y[2], chart))
    assert app.table.selected_positions().tolist() == [2]
    app.press(app.point(2))
    app.move(app.pixel(13, 8.5))
    assert abs(app.page.clouds[0].y[2]) < 0.1
    app.release(app.pixel(13, 8.5))


def test_a_pinned_fit_is_compared_with_the_next(app):
    app.do("page.diagnostics")
    app.page.pin.click()
    app.enter(app.panes.model_bar.degree, "2")
    assert ("MSE", "4.08", "1.28") in app.page.comparison.listing.rows


def test_shelf_life_shows_both_crossings_and_follows_its_limit(app):
    app.do("page.shelf_life")
    app.enter(app.page.lower_limit, "80")
    assert app.page.headline.text() == "Shelf life: 2.004 years"
    assert app.page.listings[1].listing.rows[0][-2:] == ("2.298", "2.004")
    app.enter(app.page.lower_limit, "")
    assert "Give a lower limit" in app.page.box.problem.text()
    assert not app.page.headline.isVisible()


def test_the_work_is_shown_and_checked_against_scikit_learn(app):
    app.do("page.work")
    app.click(app.page.stages[1])
    assert app.page.sheet.steps[0][1].pieces[1] == (("5", "15"), ("15", "55"))
    app.click(app.page.check)
    assert [row[2] for row in app.page.peer.listing.rows] == ["106.2", "−11.4"]
    app.drag(app.point(0), app.point(0) + QPoint(0, 50))
    assert not app.page.peer.isVisible()


def test_your_line_hides_the_fit_and_is_tied_to_the_loss_surface(app):
    app.do("page.your_line")
    assert "106.2" not in app.equation
    assert not app.plot.layers["bands"]
    assert any(isinstance(mark, Squares) for mark in app.plot.layers["overlay"])
    x, y = app.plot.handles[0]
    app.drag(app.pixel(x, y), app.pixel(x, 90))
    w0, w1 = app.window.classroom.board.descent.coefficients
    assert w0 + w1 * x == pytest.approx(90, abs=0.3)
    residuals = np.array([96, 84, 70, 58, 52]) - w0 - w1 * np.arange(1, 6)
    assert f"Your loss {np.mean(residuals**2) / 2:.4g}" in app.page.bars.accessibleName()
    app.do("page.descent")
    assert "106.2" in app.equation
    app.click(app.page.scaled)
    assert app.page.surface.layers["marks"][-1][:2] == pytest.approx((w0, w1))
    app.click(app.page.surface.viewport(), app.pixel(120, -20, app.page.surface))
    x, y = app.plot.handles[0]
    assert y == pytest.approx(120 - 20 * x, abs=1.5)


def test_descent_steps_goes_back_and_works_with_more_weights(app):
    app.load_example("workplace")
    app.do("page.descent")
    assert app.page.surface.isVisible()
    for button in app.page.step, app.page.step, app.page.back:
        app.click(button)
    assert app.window.classroom.board.descent.steps == 1
    app.enter(app.page.rate, "0.8")
    app.click(app.page.run)
    app.wait_until(lambda: not app.page.run.isChecked())
    assert app.window.classroom.board.descent.coefficients == pytest.approx(
        app.coefficients, rel=1e-4
    )


def test_the_split_and_the_loss_are_chosen_in_the_window(app):
    app.load_example("exam")
    app.choose(app.page.loss, "0–1")
    assert app.page.errors.listing.header[2] == "Error rate"
    assert [row[1] for row in app.page.errors.listing.rows] == ["32", "8"]
    app.click(app.page.split)
    assert app.session.analysis.fit.n == 40


def test_a_teacher_hides_a_function(app):
    app.do("page.game")
    app.choose(app.page.round, "The teacher’s own function")
    app.enter(app.page.formula, "3*x - 2")
    app.enter(app.page.noise, "0")
    for button in app.page.start, app.page.draws[1], app.page.reveal:
        app.click(button)
    assert app.equation == "y = −2 + 3·x"
    assert "3·x − 2" in app.page.truth.text()
    assert "Excellent" in app.page.listing.listing.notes[0]


def test_the_plane_turns(app):
    app.load_example("workplace")
    app.do("page.space")
    before = app.page.view.grab().toImage()
    app.page.view.setFocus()
    app.keys("Right")
    assert app.page.view.grab().toImage() != before


def test_slow_results_look_pending_and_only_the_newest_arrives(app):
    random = np.random.default_rng(0)
    x = random.normal(size=200_000)
    app.load(x=x, y=x + x**2 + random.normal(size=len(x)))
    app.do("page.diagnostics")
    assert "bend" in app.page.findings[0].text.text()
    for degree in 9, 12, 2:
        app.panes.model_bar.degree.setValue(degree)
        assert app.page.box.pending
    app.settle()
    assert len(app.page.listings[0].listing.rows) == 3
    assert not any(bar.isVisible() for bar in app.page.findings)


def test_the_first_limit_chooses_an_evident_batch_column(app):
    app.load(Month=[0, 6, 12] * 2, Assay=[100, 98, 97, 99, 96, 93])
    app.session.apply("", lambda d: d.with_table(d.table.insert_column(0, "Lot no.")))
    for row, lot in enumerate("AAABBB"):
        app.session.apply("", partial(edits.type_cell, position=row, key=2, text=lot))
    app.do("page.shelf_life")
    app.enter(app.page.lower_limit, "90")
    assert app.page.batch.currentText() == "Lot no."
    app.choose(app.page.batch, "(none)")
    app.enter(app.page.lower_limit, "91")
    assert batch_key(app.session.document) is None


def test_leaving_your_line_brings_the_questions_back_into_view(app):
    ranges = app.plot.frame().y_range
    app.do("page.your_line")
    assert app.plot.frame().y_range[0] > 0
    app.do("page.fit")
    assert app.plot.frame().y_range == ranges


def test_nearly_equal_errors_get_different_ticks(app):
    x, noise = np.random.default_rng(0).normal(size=(2, 2000))
    app.load(x=np.tanh(x), y=noise)
    app.do("page.train_test")
    axis = app.page.chart.axes[1]
    [(step, values)] = axis.tickValues(*app.page.chart.frame().y_range, 250)
    assert len(set(axis.tickStrings(values, 1, step))) == len(values) > 1
