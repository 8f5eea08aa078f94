"""Make data, Sample again and Nature's game, as a class sees them."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QLineEdit
from scipy import stats

from gui.support import theme
from gui.views.pages.sampling_charts import bias_colour, miss_colour
from model.document.recipe import Recipe
from model.kinds.registry import KINDS
from model.teaching.game import ROUNDS
from model.teaching.made_data import made
from model.teaching.sampling import Experiment
from tests.gui.picture import Picture
from tests.gui.test_presenting import present


def start(app, page, *recipe):
    app.window.classroom.start_made_data(made(Recipe(*recipe)), page)
    app.settle()
    return app.page


def points(app):
    table = app.session.document.table
    return [table.column(key).numbers(table.order.ids) for key in (0, 1)]


def figures(app):
    return [float(row[1].split()[0].replace("−", "-")) for row in app.page.listing.listing.rows]


def set_degree(app, degree):
    app.panes.model_bar.degree.setValue(degree)
    app.settle()


def test_making_data_keeps_the_users_own_work(app):
    own = app.session.current
    app.do("page.make_data")
    assert len(app.session.document.table) == 30
    assert app.page.count.isVisible() and not app.page.start.isVisible()
    app.click(app.panes.lesson_bar.leave)
    assert app.session.current is own and own.view.tab == "fit"


@pytest.mark.parametrize(("page", "control"), [("make_data", "count"), ("game", "score")])
def test_passing_through_the_list_of_pages_replaces_no_data(app, page, control):
    own = app.session.current
    app.panes.panel.page_chosen.emit(page)
    app.settle()
    assert app.session.current is own and not getattr(app.page, control).isVisible()


def test_the_plot_follows_a_slider_and_the_drag_is_one_undo_step(app):
    page = start(app, "make_data", "sin(x)", 0, 6, 3, 0.3)
    before = points(app)
    page.count.slider.setSliderDown(True)
    for place in 2, 4, 6:
        page.count.slider.setValue(place)
        app.settle()
        x, y = points(app)
        assert (len(x), x[:3].tolist()) == (place + 2, before[0].tolist())
        Picture(app.plot).assert_points(theme.current().data, x, y)
    page.count.slider.setSliderDown(False)
    app.do("undo")
    assert (len(points(app)[0]), page.count.entry.text()) == (3, "3")
    assert not app.session.current.history.canUndo()


def test_a_function_is_typed_and_a_mistake_loses_nothing(app):
    page = start(app, "make_data")
    app.enter(page.formula, "log(x)")
    assert "finite" in page.complaint.text()
    assert page.formula.text() == "log(x)"
    app.enter(page.formula, "3 - x")
    app.enter(page.noise.entry, "0")
    assert app.equation == "y = 3 − 1·x"
    app.enter(page.low.entry, "9")
    assert "range" in app.notice
    assert page.low.entry.text() == "0"
    before = points(app)[0]
    app.click(page.afresh)
    assert not np.array_equal(points(app)[0], before)


def test_classes_get_a_classifier_and_sample_again_offers_a_function(app):
    app.choose(start(app, "make_data").ready, "Two classes: a ring")
    assert app.session.analysis.shows_regions
    app.do("page.sample_again")
    app.click(app.page.make)
    assert app.panes.centre.picture is app.page.charts


def test_sample_again_explains_itself_on_other_data(app):
    own = app.session.current
    app.panes.panel.page_chosen.emit("sample_again")
    app.settle()
    assert "true function" in app.page.box.problem.text()
    app.click(app.page.make)
    app.click(app.page.draws[1])
    assert app.page.charts.fan.header.title == "10 samples"
    assert app.session.suspended is own


def test_the_curves_slopes_and_misses_are_drawn_where_scipy_puts_them(app):
    page = start(app, "sample_again")
    app.click(page.draws[2])
    trials = Experiment.of(app.session.document).run(100).trials
    lines = [stats.linregress(trial.x, trial.y) for trial in trials]
    slopes = np.array([line.slope for line in lines])
    missed = abs(slopes - 2) > stats.t.ppf(0.975, 28) * np.array([line.stderr for line in lines])
    assert missed.any()
    assert figures(app) == pytest.approx([2, slopes.mean(), 100 - missed.sum()], abs=1e-3)
    charts, colours, x = page.charts, theme.current(), np.array([0.05, 4.95])
    Picture(charts.fan).assert_curve(colours.fit, x, lines[-1].intercept + lines[-1].slope * x)
    stack = Picture(charts.stack)
    marked = [stack.colour_at(s, n).name() == miss_colour() for n, s in enumerate(slopes, 1)]
    assert np.array(marked)[missed].all()
    assert sum(marked) <= 3 * missed.sum()  # A cross may reach the next row.
    histogram = Picture(charts.histogram)
    assert not any(histogram.is_blank(slope, 0.5) for slope in slopes)
    assert histogram.is_blank(slopes.max() + 0.06, 1)


def test_raising_the_degree_adds_a_bar_whose_parts_reach_the_test_error(app):
    page = start(app, "sample_again", "x^2", -2, 2, 100, 1)
    app.click(page.draws[2])
    assert "closest" in page.listing.listing.notes[0]
    app.choose(page.shown, "Bias and variance")
    bias = 4 * 2**4 / 45
    assert figures(app)[0] == pytest.approx(bias, rel=0.02)
    set_degree(app, 2)
    assert figures(app) == pytest.approx([0, 0.03, 1, 1.03, 1.03], abs=0.02)
    app.do("dark")
    set_degree(app, 1)
    bars, colours = Picture(app.page.charts.parts), theme.current()
    assert bars.colour_at(0.2, 0.5).name() == colours.left_out
    bars.assert_spans(bars.coloured(bias_colour()), [0.25], [1], [1 + bias], hidden=2)
    for place, error in enumerate(sorted(t.errors.test_error for t in sampling(app).tried)[::-1]):
        assert bars.colour_at(place, error).name() == colours.test


def sampling(app):
    return app.window.classroom.board.sampling


def test_raising_lambda_trades_variance_for_bias(app):
    page = start(app, "sample_again", "sin(x)", 0, 6, 30, 0.3)
    set_degree(app, 8)
    app.panes.model_bar.kind_chosen.emit(KINDS["ridge"])
    app.choose(page.shown, "Bias and variance")
    app.enter(page.strength.entry, "1e-6")
    app.click(page.draws[1])
    loose = figures(app)
    app.enter(page.strength.entry, "10")
    assert figures(app)[0] > 10 * loose[0]
    assert page.charts.parts.axes[0].labelText == "λ"
    assert page.charts.parts.axes[0].tickStrings([0, 1], 1, 1) == ["1e−06", "10"]


def test_running_fits_off_the_windows_thread_and_stops_when_the_page_is_left(app, monkeypatch):
    threads, trial = set(), Experiment.trial
    monkeypatch.setattr(
        Experiment, "trial", lambda *given: threads.add(threading.get_ident()) or trial(*given)
    )
    page = start(app, "sample_again")
    app.click(page.run)
    app.wait_until(lambda: sampling(app).count >= 3)
    app.do("page.fit")
    app.wait_until(lambda: not page.run.isChecked())
    assert threads
    assert threading.get_ident() not in threads
    assert app.equation.startswith("y = ")


def place(app, widget):
    return QRect(widget.mapTo(app.window.view, QPoint()), widget.size())


@pytest.mark.parametrize("presenting", [False, True])
def test_the_games_buttons_stay_put_and_its_score_is_in_view(app, presenting):
    if presenting:
        app.do("language.vi")
        present(app)
    app.do("page.game")
    page = app.page
    buttons = page.start, *page.draws, page.score, page.reveal
    places = [place(app, button) for button in buttons]
    for button in buttons:
        app.click(button)
        assert [place(app, each) for each in buttons] == places
    set_degree(app, 12)
    assert place(app, page.viewport()).contains(place(app, page.listing.grid))


def test_the_round_without_noise_never_claims_any(app):
    app.do("page.game")
    app.choose(app.page.round, ROUNDS[2].title)
    app.click(app.page.start)
    assert "noise" not in app.page.guide.text()
    app.click(app.page.reveal)
    assert app.page.truth.text().endswith("without noise")


def test_the_teachers_function_is_remembered_and_stays_hidden(app):
    app.do("page.game")
    app.choose(app.page.round, "The teacher’s own function")
    app.enter(app.page.formula, "sin(x)")
    app.enter(app.page.noise, "0.2")
    app.click(app.page.start)
    first = app.window.classroom.board.game
    app.do("dark")
    app.click(app.page.start)
    assert app.window.classroom.board.game is not first
    assert app.page.formula.echoMode() != QLineEdit.EchoMode.Normal
    assert "sin" not in app.page.formula.displayText()
    app.click(app.page.reveal)
    assert app.page.truth.text() == "f* = sin(x), noise 0.2"
