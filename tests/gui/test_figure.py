"""Log axes, titles, means, the legend and exported pictures."""

import re
from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QColor, QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialogButtonBox
from scipy import optimize

from gui.support.theme import LIGHT
from gui.views.plot.figure_dialogs import SizeDialog, TitlesDialog
from gui.views.plot.marks import Dot, ErrorBars, Label, Polyline
from gui.views.plot.pictures import main_chart
from model.document.figure import FigureSetup, PictureSize
from model.document.questions import Question
from model.document.terms import parse_term
from model.presentation.comparison import pin
from model.presentation.plotting.points import Points
from tests.gui.driver import LEFT, PLAIN
from tests.gui.picture import Picture
from tests.gui.test_drawing import BETWEEN, X, Y, switched_on, terms
from tests.gui.test_drawing_kinds import CURVES, marks, numbers, show, without_hover

DOSES = np.array([0, 0.01, 0.1, 0.3, 1, 3, 10, 100])
FOUR_PL = CURVES["4pl"][0]
SIGNAL = FOUR_PL(DOSES, 10, 1, 1, 80) + np.array([1, -1, 2, -2, 1, 2, -1, 1])


def elisa(app, **settings):
    show(app, "4pl", {"x": DOSES, "y": SIGNAL}, **settings)


def ticks(chart, way):
    axis = chart.axes[way]
    ((step, places),) = axis.tickValues(*chart.viewRange()[way], 500)
    return axis.tickStrings(places, 1, step)


def answer(app, kind):
    dialog = app.window.view.findChild(kind)
    dialog.buttons.button(QDialogButtonBox.StandardButton.Ok).click()
    app.settle()


def test_a_4pl_over_decades_opens_on_a_log_axis_with_a_place_for_zero(app):
    elisa(app, questions=(Question((30,)),))
    assert app.panes.menus.actions["log_x"].isChecked()
    assert ticks(app.plot, 0) == ["0", "0.01", "0.1", "1", "10", "100"]
    zero, picture = (
        app.plot.axes[0].tickValues(*app.plot.viewRange()[0], 500)[0][1][0],
        Picture(app.plot),
    )
    picture.assert_points(LIGHT.data, [zero, *np.log10(DOSES[1:])], SIGNAL)
    best, between = (
        optimize.curve_fit(FOUR_PL, DOSES, SIGNAL, (10, 1, 1, 80))[0],
        np.array([0.03, 0.6, 5, 40]),
    )
    picture.assert_curve(LIGHT.fit, np.log10(between), FOUR_PL(between, *best))
    root = optimize.brentq(lambda x: FOUR_PL(x, *best) - 30, 0.01, 10)
    (found,) = marks(app, "fit", Dot)
    drawn = app.plot.frame().to_pixel(found.x, found.y).toPoint()
    assert (drawn - app.pixel(np.log10(root), 30)).manhattanLength() <= 2
    app.do("log_x")
    without_hover(app).assert_curve(LIGHT.fit, [40], FOUR_PL(np.array([40]), *best))
    app.keys("Ctrl+Z")
    assert ticks(app.plot, 0)[1] == "0.01"


def test_points_are_hovered_dragged_nudged_and_added_on_a_log_axis(app):
    elisa(app)
    spans, start = app.plot.viewRange(), app.pixel(1, SIGNAL[6])
    app.move(start, buttons=Qt.MouseButton.NoButton)
    assert marks(app, "hover", Label)[0].text.startswith("Row 7: x 10,")
    app.drag(start, app.pixel(np.log10(40), 70))
    assert float(app.cell(6, 0)) == pytest.approx(40, rel=0.03)
    app.keys("Right")
    assert 41 < float(app.cell(6, 0)) < 50
    app.drag(app.pixel(-2, SIGNAL[1]), QPoint(int(app.plot.frame().rect.left()), start.y()))
    assert app.cell(1, 0) == "0"
    QTest.mouseDClick(app.plot.viewport(), LEFT, PLAIN, app.pixel(np.log10(0.04), 30))
    app.settle()
    assert float(app.cell(8, 0)) == pytest.approx(0.04, rel=0.03)
    assert app.plot.viewRange() == spans


def test_a_line_and_its_bands_bend_on_log_axes_and_zoom_keeps_to_them(app):
    show(app, "linear", {"x": X, "y": Y})
    app.do("log_x")
    app.do("log_y")
    between = sm.OLS(Y, terms(X)).fit().get_prediction(terms(BETWEEN[:5]))
    xs = np.log10(BETWEEN[:5])
    Picture(app.plot).assert_curve(LIGHT.fit, xs, np.log10(between.predicted_mean))
    picture, mask = switched_on(app, "confidence_band")
    picture.assert_spans(mask, xs[1:], *np.log10(between.conf_int()[1:]).T)
    app.plot.zoom(0.5, QPointF(at := app.pixel(np.log10(5), np.log10(52))))
    assert (app.pixel(np.log10(5), np.log10(52)) - at).manhattanLength() <= 2
    assert np.log10(app.session.current.view.x_range) == pytest.approx(app.plot.viewRange()[0])
    app.press(at)
    app.move(end := at + QPoint(30, -40))
    x, y = numbers(app, 0, 1)
    assert (app.pixel(np.log10(x[4]), np.log10(y[4])) - end).manhattanLength() <= 2


def test_points_that_a_log_axis_cannot_show_are_counted(app):
    show(app, "linear", {"x": X, "y": Y - 33})
    app.do("log_y")
    assert [key.text for key in app.plot.header.keys] == ["2 points below 0 are off the log axis"]
    Picture(app.plot).assert_points(LIGHT.data, X[2:], np.log10(Y[2:] - 33))


def test_titles_take_the_files_unit_can_be_typed_and_stay_with_their_column(app):
    show(app, "linear", {"x": X, "Mass (g)": X**2, "y": Y}, "Mass (g)")
    table = app.session.document.table
    units = [replace(c, unit=u) for c, u in zip(table.columns, ("min", "g", ""), strict=True)]
    app.session.update("", table=table.with_columns(units))
    assert [axis.label.toPlainText() for axis in app.plot.axes] == ["x (min)", "Mass (g)"]
    app.do("titles")
    title, _x, y = app.window.view.findChild(TitlesDialog).entries
    title.setText("Run 7")
    y.setText("<b>Yield")
    answer(app, TitlesDialog)
    analysis = app.session.analysis
    printed = main_chart(analysis, Points.of(analysis), app.plot.size())
    for chart in app.plot, printed:
        assert (chart.header.title, chart.axes[1].label.toPlainText()) == ("Run 7", "<b>Yield")
    printed.deleteLater()
    app.session.apply("", lambda d: d.with_spec(d.spec.with_y(parse_term(table, "y"))))
    assert app.plot.axes[1].label.toPlainText() == "y"


def test_replicates_are_drawn_as_mean_and_sd_and_follow_a_drag(app):
    x, y = np.repeat([1.0, 2, 3], 3), np.array([10, 14, 21, 30, 41, 36, 52, 70, 58.0])
    show(app, "linear", {"x": x, "y": y})
    app.do("means")
    app.press(start := app.point(7))
    app.move(start + QPoint(0, 30))
    y = numbers(app, 1)[0].reshape(3, 3)
    assert y[2, 1] < 68
    (bars,), picture = marks(app, "points", ErrorBars), without_hover(app)
    assert bars.high == pytest.approx(y.mean(1) + y.std(1, ddof=1))
    picture.assert_spans(picture.coloured(LIGHT.data), [1, 2, 3], bars.low, bars.high, reach=1)
    assert picture.colour_at(2.01, y[1].mean()) == QColor(LIGHT.data)


def test_a_legend_stands_clear_of_the_plot_however_long(app):
    groups = [f"A batch with a long name {n}" for n in range(8)] * 3
    show(
        app, "linear", {"x": np.arange(24), "g": groups, "y": np.arange(24) ** 1.2}, "y", ["x", "g"]
    )
    assert len(app.plot.header.keys) == 1 + 8
    with_legend = Picture(app.plot)
    app.plot.header.paint = lambda painter, frame: None
    assert not with_legend.beyond(Picture(app.plot)).any()
    assert app.plot.frame().rect.top() > 3 * app.plot.fontMetrics().height()


def test_a_pinned_ratio_is_not_drawn_over_its_numerator(app):
    show(app, "linear", {"x": X, "IS": 2 + X % 2, "Area": Y}, "Area/IS")
    lines = len(marks(app, "under", Polyline))
    app.session.update("", pin=pin(app.session.analysis))
    assert len(marks(app, "under", Polyline)) == lines + 1
    app.session.apply("", lambda d: d.with_spec(d.spec.with_y(parse_term(d.table, "Area"))))
    assert len(marks(app, "under", Polyline)) == lines


def exported(app, answers, path):
    answers.destination = path
    app.do(f"picture{path.suffix}")
    return path.read_bytes()


def test_pictures_have_the_chosen_size_and_leave_the_screen_as_it_was(app, answers, tmp_path):
    app.do("picture_size")
    dialog = app.window.view.findChild(SizeDialog)
    for counter, value in zip(dialog.counters, (500, 500, 1200), strict=True):
        counter.setValue(value)
    assert not dialog.buttons.button(QDialogButtonBox.StandardButton.Ok).isEnabled()
    for counter, value in zip(dialog.counters, (127, 254, 200), strict=True):
        counter.setValue(value)
    answer(app, SizeDialog)
    before = Picture(app.plot)
    image = QImage.fromData(exported(app, answers, tmp_path / "p.png"))
    assert (image.width(), image.height(), image.dotsPerMeterX()) == (1000, 2000, 7874)
    assert b'width="127mm" height="254mm"' in exported(app, answers, tmp_path / "p.svg")
    box = re.search(rb"/MediaBox \[0 0 (\S+) (\S+)\]", exported(app, answers, tmp_path / "p.pdf"))
    assert list(map(float, box.groups())) == [360, 720]
    assert not Picture(app.plot).beyond(before).any()


def test_the_pages_own_pictures_are_exported(app, answers, tmp_path):
    app.load_example("calibration")
    app.do("page.calibration")
    svg = exported(app, answers, tmp_path / "p.svg").decode()
    for chart in app.plot, app.panes.centre.picture:
        assert chart.axes[1].label.toPlainText() in svg


def test_the_figure_is_saved(app, answers, tmp_path):
    elisa(app)
    app.session.update("", figure=FigureSetup("Plate 2", means=True, size=PictureSize(90, 60, 600)))
    app.do("log_y")
    figure, answers.destination = app.session.document.figure, tmp_path / "p.slopewise"
    app.do("save_as")
    app.load(x=X, y=Y)
    app.window.files.open(answers.destination)
    app.settle()
    assert app.session.document.figure == figure
    assert [scale.logarithmic for scale in app.plot.scales] == [True, True]


def test_the_driver_finds_a_row_on_log_axes(app):
    show(app, "linear", {"x": X, "y": Y})
    app.do("log_x")
    app.do("log_y")
    app.click(app.plot.viewport(), app.point(4))
    assert app.session.selection.tolist() == [4]
