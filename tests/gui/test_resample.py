"""Is the slope real?, as a class sees it."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QVariantAnimation
from scipy import stats

from gui.support import theme
from gui.views.pages.resample import DROPS, MANY, MOVED
from gui.views.pages.sampling_charts import bias_colour, miss_colour
from model.stats.resampling import Scheme, resample
from tests.gui.picture import Picture

X, Y = np.arange(1.0, 11), np.array([3.0, 6, 2, 7, 4, 9, 3.5, 8, 5, 10])


@pytest.fixture
def page(app):
    app.load(x=X, y=Y)
    app.do("page.resample")
    return app.page


def figure(page, place):
    texts = page.listing.listing.rows[place][1].replace("−", "-").split(" … ")
    return list(map(float, texts))


def test_one_shuffle_moves_the_points_and_then_drops_its_slope(app, page):
    app.click(page.draws[Scheme.SHUFFLE, 1])
    animation = page.findChild(QVariantAnimation)
    shuffled = Y[resample(X, Y, Scheme.SHUFFLE, 1, 0).last_rows]
    line = stats.linregress(X, shuffled)
    for played, y in (MOVED / 2, (Y + shuffled) / 2), (DROPS, shuffled):
        animation.setCurrentTime(round(played * animation.duration()))
        plot = Picture(app.plot)
        assert {plot.colour_at(*point).name() for point in zip(X, y, strict=True)} == {
            bias_colour()
        }
        assert Picture(page.histogram).is_blank(line.slope, 0.5)
    Picture(page.histogram).assert_points(bias_colour(), [line.slope], [0.9 * 6.5])
    animation.setCurrentTime(animation.duration())
    Picture(app.plot).assert_curve(bias_colour(), X + 0.5, line.intercept + line.slope * (X + 0.5))
    assert not Picture(page.histogram).is_blank(line.slope, 0.5)
    assert page.histogram.header.title == "1 slope by chance alone"


def test_the_tails_are_marked_and_p_follows_a_drag(app, page):
    app.click(page.draws[Scheme.SHUFFLE, MANY])
    pile, line, grey = Picture(page.histogram), stats.linregress(X, Y), theme.current().left_out
    for slope, colour in (0.1, grey), (0.6, miss_colour()), (-0.6, miss_colour()):
        assert pile.colour_at(slope, 3).name() == colour
    assert figure(page, 1) == pytest.approx([line.pvalue], abs=0.03)
    assert figure(page, 2) == pytest.approx([line.pvalue], rel=0.01)
    app.press(app.point(9))
    app.move(app.pixel(10, 3))
    assert figure(page, 1)[0] > 0.4
    app.release(app.pixel(10, 3))


def test_the_bootstrap_interval_is_drawn_and_can_be_cleared(app, page):
    app.click(page.draws[Scheme.BOOTSTRAP, MANY])
    ends = np.quantile(resample(X, Y, Scheme.BOOTSTRAP, MANY, 0).slopes, (0.025, 0.975))
    assert figure(page, 3) == pytest.approx(ends, rel=0.01)
    pile, height = Picture(page.histogram), 0.93 * page.histogram.frame().y_span[1]
    along = np.repeat(ends, 2) + np.tile((-0.03, 0.03), 2)
    marked = [pile.colour_at(x, height).name() == miss_colour() for x in along]
    assert marked == [False, True, True, False]
    app.click(page.reset)
    assert page.histogram.header.title == "No slopes drawn yet"


@pytest.mark.parametrize(
    ("change", "need"), [({"degree": 2}, "straight line"), ({"weights": 0}, "without weights")]
)
def test_other_models_are_told_what_is_needed(app, page, change, need):
    app.click(page.draws[Scheme.SHUFFLE, 1])
    app.session.apply("", lambda document: document.with_spec(replace(document.spec, **change)))
    app.settle()
    assert need in page.box.problem.text()
    assert not app.plot.layers["overlay"]


@pytest.mark.parametrize("y", [[1.0, 2, 3], [5.0, 5, 5], [1e90, 3e90, 2e90]])
def test_three_rows_are_enough_even_on_a_line(app, page, y):
    app.load(x=np.array([1.0, 2, 3]), y=np.array(y))
    app.do("page.resample")
    for button in app.page.draws.values():
        app.click(button)
    assert figure(app.page, 1)[0] > 0.25
    assert "all their x are equal" in app.page.listing.listing.notes[-1]


def test_many_rows_are_shuffled_on_a_worker(app, page):
    x = np.arange(3000.0)
    app.load(x=x, y=x + 100 * np.sin(x))
    app.do("page.resample")
    app.page.draws[Scheme.SHUFFLE, MANY].click()
    assert app.page.box.pending
    app.wait_until(lambda: not app.page.box.pending)
    assert figure(app.page, 1) == pytest.approx([1 / 1001], rel=1e-3)
