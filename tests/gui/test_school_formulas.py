"""The table of deviations, the game of guessing r, and what the line pages draw."""

from unittest.mock import Mock

import numpy as np
import pytest
from scipy import optimize, special, stats

from gui.views.plot.marks import Dot, Dots, FilledPolygon, Polyline, Rule, Segments, Squares
from model.files.examples import example_of
from model.kinds.registry import KINDS
from tests.gui.test_teaching_pictures import POTENCY, YEARS, marks


def numbers(texts):
    return [float(text.split("= ")[-1].replace("−", "-")) for text in texts]


def formulas(app):
    return [formula.pieces for _words, formula in app.page.sheet.steps if formula.pieces]


@pytest.mark.parametrize("count", [7, 40])
def test_the_table_of_deviations_gives_the_line_and_draws_the_means(app, count):
    x, y = np.random.default_rng(0).normal(3, 2, (2, count)).round(1)
    app.load(x=x.tolist(), y=y.tolist())
    app.do("page.work")
    assert "not a mean" in app.page.sheet.steps[0][0].text()
    app.click(app.page.deviations)
    upright, level = marks(app.plot, Rule, "overlay")
    assert (upright.x0, level.y0) == pytest.approx((x.mean(), y.mean()))
    app.click(app.page.everything)
    _means, (table,), slope, r, spreads, from_r, intercept, *_rest = formulas(app)
    dx, dy, line = x - x.mean(), y - y.mean(), stats.linregress(x, y)
    rows = np.column_stack((x, y, dx, dy, dx * dx, dy * dy, dx * dy))
    shown = numbers((*table[1], *table[-2], *table[-1][4:]))
    assert shown == pytest.approx([*rows[0], *rows[-1], *rows.sum(0)[4:]], rel=1e-5)
    assert numbers((slope[-1], r[-1], *spreads, from_r[-1], intercept[-1])) == pytest.approx(
        [line.slope, line.rvalue, x.std(ddof=1), y.std(ddof=1), line.slope, line.intercept], 1e-5
    )


def test_guessing_r_scores_the_points_on_show_and_leaves_the_data_alone(app):
    before = app.session.document
    app.do("page.guess_r")
    app.enter(app.page.guess, "1.5")
    assert not app.page.truth.text()
    for miss in 0, 0.1, 0.25, 0.6, 0:
        (dots,) = marks(app.page.chart, Dots)
        r = round(stats.pearsonr(dots.x, dots.y).statistic, 2)
        assert not app.page.truth.text()
        app.enter(app.page.guess, f"{r - np.copysign(miss, r):.2f}")
        assert numbers([app.page.truth.text()]) == [r]
        score = app.page.listing.listing.title
        app.click(app.page.go)
    assert score == "Score: 330 of 500"
    assert app.page.round.text() == "Round 1 of 5"
    assert app.session.document is before


def test_a_logistic_descent_ends_at_the_likeliest_curve_on_true_contours(app):
    app.window.files.open_example(example_of(KINDS["logistic"]))
    app.do("page.descent")
    analysis = app.session.analysis
    rows = analysis.reader.training(slice(0, analysis.table.id_count))
    x, y = rows.values[analysis.axes[0]], rows.y

    def loss(w, x=x):
        return -stats.bernoulli.logpmf(y, special.expit(w[0] + w[1] * x)).mean()

    best = optimize.minimize(loss, [0, 0], method="Nelder-Mead", tol=1e-12)
    ring, scaled = marks(app.page.surface, FilledPolygon)[-3], stats.zscore(x)
    rises = [loss(w, scaled) - best.fun for w in zip(ring.x, ring.y, strict=True)]
    assert rises == pytest.approx([rises[0]] * len(rises), rel=0.03)
    app.click(app.page.step)
    first = marks(app.page.surface, Dot)[-1]
    assert first[:2] == pytest.approx([3 * np.mean(y - 0.5), 3 * np.mean(scaled * (y - 0.5))])
    app.click(app.page.run)
    app.wait_until(lambda: not app.page.run.isChecked())
    assert "Arrived" in app.page.status.text()
    assert app.window.classroom.board.descent.coefficients == pytest.approx(best.x, rel=1e-5)
    curve = marks(app.plot, Polyline, "overlay")[-1]
    assert curve.y == pytest.approx(special.expit(best.x[0] + best.x[1] * curve.x), abs=1e-5)


def test_the_readout_gives_the_dot_and_residuals_lead_to_the_moving_line(app):
    app.do("page.descent")
    app.click(app.page.step)
    shown = numbers(app.page.coordinates.text().split("(")[1].rstrip(")").split(", "))
    assert shown == pytest.approx(marks(app.page.surface, Dot)[-1][:2], rel=1e-4)
    intercept, slope = app.window.classroom.board.descent.coefficients
    (residuals,) = marks(app.plot, Segments, "overlay")
    assert residuals.y0 == pytest.approx(POTENCY)
    assert residuals.y1 == pytest.approx(intercept + slope * YEARS)
    assert not marks(app.plot, Segments, "under")


def test_squares_stay_inside_the_plot(app):
    app.do("page.your_line")
    drawn, frame = [], app.plot.frame()
    painter = Mock(drawRects=drawn.extend)
    marks(app.plot, Squares, "overlay")[0].paint(painter, frame)
    assert [frame.rect.contains(square) for square in drawn] == [True] * 5


def test_squares_start_switched_off_among_many_rows(app):
    app.load(x=list(range(120)), y=[row % 7 for row in range(120)])
    app.do("page.your_line")
    assert not marks(app.plot, Squares, "overlay")
    assert len(marks(app.plot, Segments, "overlay")[0].x0) == 120
    app.click(app.page.squares)
    assert marks(app.plot, Squares, "overlay")


def test_five_rows_are_too_few_to_choose_a_degree(app):
    app.do("page.train_test")
    assert app.page.note.text().startswith("Choosing a degree takes 10")
    assert app.panes.centre.picture is None
    assert [row[0] for row in app.page.errors.listing.rows] == ["Training set"]
    app.click(app.page.example)
    assert "lowest at degree" in app.page.note.text()


def test_one_button_gives_the_3d_view_data_and_the_own_work_waits(app):
    app.do("page.space")
    app.click(app.page.example)
    assert app.page.view.isVisible()
    app.click(app.panes.lesson_bar.leave)
    assert app.cell(0, 1) == "96"
