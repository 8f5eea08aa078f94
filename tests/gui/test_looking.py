"""The pictures for looking at data: strips of groups, the bare plot, summaries and pairs."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from scipy import stats

from gui.controllers.session import OpenDocument
from gui.support import theme
from gui.views.plot.marks import Area, ErrorBars
from gui.views.plot.pairs import PairsDialog
from gui.views.plot.pictures import main_chart
from model.document.document import Document
from model.document.spec import ModelSpec
from model.document.terms import Term
from model.presentation.plotting.pairs import pairs_of
from model.presentation.plotting.points import Points
from model.report import fit as report
from model.table import Column, Table
from model.table.column import cells_of

YIELDS = [4.0, 5.0, 9.0, 6.0, 11.0, 12.0, 16.0, 13.0, 1.0, 2.0, 6.0, 7.0]
FIELDS = {
    "crop": YIELDS,
    "feed": list("aaaabbbbcccc"),
    "soil": ["clay", "sand"] * 6,
    "rain": [float(digit) for digit in "314159265358"],
    "site": ["east", "east", "west", "west"] * 3,
    "good": ["no", "yes", "yes", "no", "no", "yes", "yes", "yes", "no", "no", "yes", "no"],
}


def fit(app, *xs, y=0, **settings):
    columns = [Column.loaded(key, name, *cells_of(FIELDS[name])) for key, name in enumerate(FIELDS)]
    spec = ModelSpec(Term.of(y), tuple(map(Term.of, xs)), **settings)
    app.session.open(OpenDocument(Document(spec, table=Table.loaded(columns))))
    app.settle()


def marks(chart, kind):
    return [mark for layer in chart.layers.values() for mark in layer if isinstance(mark, kind)]


def colours(widget):
    image = widget.grab().toImage()
    return {
        image.pixelColor(x, y).name()
        for x in range(image.width())
        for y in range(0, image.height(), 2)
    }


def has_mean_at(app, x, y, colour=theme.LIGHT.fit):
    image, at = app.plot.viewport().grab().toImage(), app.pixel(x, y)
    return QColor(colour) in (image.pixelColor(at + QPoint(0, step)) for step in (-1, 0, 1))


def test_groups_show_their_means_with_pooled_intervals_also_in_the_report(app):
    fit(app, 1)
    groups = np.reshape(YIELDS, (3, 4))
    means, reach = groups.mean(1), stats.t.ppf(0.975, 9) * np.sqrt(groups.var(1, ddof=1).mean() / 4)
    assert all(has_mean_at(app, place + 0.27, mean) for place, mean in enumerate(means))
    analysis = app.session.analysis
    assert "fitted mean" in repr(report.main_plot_part(analysis))
    for chart in app.plot, main_chart(analysis, Points.of(analysis), app.plot.size()):
        (bars,) = marks(chart, ErrorBars)
        assert np.allclose(bars[:3], [range(3), means - reach, means + reach])
        assert chart.axes[0].tickStrings([0, 1, 2], 1, 1) == ["a", "b", "c"]


def test_a_point_moves_only_up_and_down_and_its_mean_follows(app):
    fit(app, 1)
    before = app.plot.cloud.x.copy()
    app.press(app.point(0))
    app.move(app.pixel(1, 12))
    assert has_mean_at(app, 0.27, 8)
    app.release(app.pixel(1, 12))
    app.keys("Right")
    assert np.array_equal(app.plot.cloud.x, before) and app.cell(0, 1) == "a"
    assert app.plot.cloud.y[0] == pytest.approx(12, abs=0.1)


def test_a_second_grouping_stands_side_by_side_and_takes_new_points(app):
    fit(app, 1, 2)
    clay, sand = marks(app.plot, ErrorBars)
    assert np.allclose([clay.x, sand.x], [[-0.2, 0.8, 1.8], [0.2, 1.2, 2.2]])
    assert [key.text for key in app.plot.header.keys[:3]] == ["soil:", "clay", "sand"]
    app.plot.add_requested.emit(1.25, 3)
    assert (app.cell(12, 1), app.cell(12, 2)) == ("b", "sand")


@pytest.mark.parametrize(
    ("xs", "settings", "strips"),
    [((1, 2, 4), {}, 2), ((1,), {"by": 2}, 2), ((1,), {"y": 5, "kind": "logistic"}, 1)],
)
def test_strips_are_drawn_and_dragged_under_other_models(app, xs, settings, strips):
    fit(app, *xs, **settings)
    assert len(marks(app.plot, ErrorBars)) == strips
    target = 1 if "y" in settings else 8
    app.drag(app.point(0), app.pixel(0, target))
    app.settle()
    assert app.plot.cloud.y[0] == pytest.approx(target, abs=0.2)


def test_every_group_has_a_band_and_the_line_can_be_switched_off(app):
    fit(app, 3, 1)
    assert len(marks(app.plot, Area)) == 3
    fit(app, 3)
    assert theme.LIGHT.fit in colours(app.plot)
    app.do("line")
    assert theme.LIGHT.fit not in (drawn := colours(app.plot)) and theme.LIGHT.data in drawn
    assert not any(app.plot.layers[name] for name in ("bands", "under", "fit"))


def test_a_columns_menu_sums_up_the_rows_in_use(app):
    fit(app, 1)
    app.session.update("", table=app.session.document.table.leave_out(np.array([0])))
    menu, summaries = app.window.panes_controller.columns.menu, []
    for place in 0, 1:
        app.window.panes_controller.table.view.header.caption_clicked.emit(place)
        app.settle()
        summaries.append(menu.summary.summary)
        assert (theme.LIGHT.data in colours(menu.summary)) == (place == 0)
        menu.close()
    numbers, groups = summaries
    assert numbers.figures == f"n = 11  ·  mean = 8  ·  SD = {np.std(YIELDS[1:], ddof=1):.4g}"
    assert numbers.counts == np.histogram(YIELDS[1:], 4)[0].tolist()
    assert dict(zip(groups.labels, groups.counts, strict=True)) == {"a": 3, "b": 4, "c": 4}


def test_r_uses_every_row_that_has_both_values(app):
    rng = np.random.default_rng(1)
    values = rng.normal(size=(5000, 3)).cumsum(1) + np.array([1e9, 0, 0])
    values[rng.random(values.shape) < 0.2] = np.nan
    frame = pd.DataFrame(values, columns=list("uvw")).assign(same=0.1)
    app.load(**frame)
    pairs = pairs_of(app.session.document.table)
    assert np.allclose(pairs.r, (frame - [1e9, 0, 0, 0.1]).corr(), 0, 1e-12, equal_nan=True)


@pytest.mark.parametrize("by_mouse", [True, False])
def test_a_pair_is_fitted_in_one_step(app, by_mouse):
    fit(app, 1)
    before = app.session.document
    app.do("pairs")
    app.settle()
    grid = app.window.view.findChild(PairsDialog).grid
    assert theme.LIGHT.data in colours(grid.viewport())
    if by_mouse:
        at = grid.visualRect(grid.model().index(1, 0)).center()
        QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=at)
    else:
        QTest.keyClick(grid, Qt.Key.Key_Down)
        QTest.keyClick(grid, Qt.Key.Key_Return)
    assert app.session.analysis.axes == (0, 3)
    app.session.undo_group.undo()
    assert app.session.document == before
