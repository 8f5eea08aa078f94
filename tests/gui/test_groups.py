"""A fit for each group in the window: what is drawn, picked, dragged and listed."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.controllers.pages.registry import PAGES
from gui.controllers.session import OpenDocument
from gui.support.theme import LIGHT
from gui.views.plot.pictures import main_chart
from model.calibration.criteria import PRESETS
from model.document.columns import with_fit_for_each
from model.document.questions import Question
from model.document.view import View
from model.presentation.plotting.points import Points
from tests.gui.driver import LEFT, PLAIN
from tests.gui.picture import Picture
from tests.model.kinds_support import CASES, data_of, of_kind
from tests.model.support import document_of

BARE = View(residuals=False, confidence_band=False)
X = np.arange(1.0, 7)
NOISE = np.array([0.3, -0.2, 0.1, -0.4, 0.2, 0.1])
SLOPES = {"B": 5.0, "A": 2.0, "C": 9.0}


def lines(slopes=SLOPES, **others):
    y = np.concatenate([slope * X + NOISE for slope in slopes.values()])
    lots = [name for name in slopes for _x in X]
    return document_of({"x": np.tile(X, len(slopes)), "y": y, "lot": lots}, **others)


def show(app, document, view=BARE):
    document = with_fit_for_each(document, document.table.find("lot").key)
    app.session.open(OpenDocument(document, view))
    app.settle()
    return app.window.panes_controller.pages.controllers["fit"].groups


def legend(chart):
    return [key.text for key in chart.header.keys]


def names(table):
    return [row[0] for row in table.listing.rows]


def test_the_model_bar_offers_groups_only_where_a_column_could_serve(app):
    button = app.panes.model_bar.by_button
    assert not button.isVisible()
    app.session.open(OpenDocument(lines()))
    app.tick(button, "lot")
    assert (button.text(), legend(app.plot)) == ("Each lot", ["lot:", "B", "A", "C"])
    app.do("undo")
    assert (button.text(), legend(app.plot)) == ("One fit", [])


def test_each_group_has_its_curve_in_its_colour_also_in_the_report(app):
    show(app, lines())
    analysis, between = app.session.analysis, X[:-1] + 0.5
    for chart in app.plot, main_chart(analysis, Points.of(analysis), app.plot.size()):
        picture = Picture(chart)
        for colour, slope in zip(LIGHT.groups, SLOPES.values(), strict=False):
            line = np.polyfit(X, slope * X + NOISE, 1)
            picture.assert_curve(colour, between, np.polyval(line, between))


def test_the_table_sorts_copies_and_picks_a_group_out(app):
    part = show(app, lines()).part
    grid = part.table.grid
    assert part.sentence.text().startswith("The groups differ")
    grid.horizontalHeader().sectionClicked.emit(2)
    assert names(part.table) == ["A", "B", "C"]
    app.click(grid.viewport(), grid.visualRect(grid.cells.index(2, 0)).center())
    picture = Picture(app.plot)
    assert [picture.coloured(colour).any() for colour in LIGHT.groups[:3]] == [False, False, True]
    assert app.panes.panel.header.group.value == "C"
    app.click(part.copy)
    assert QApplication.clipboard().text().count("interval") == 2


def test_the_export_has_every_group_with_its_intervals(app, answers, tmp_path):
    answers.destination = tmp_path / "groups.csv"
    app.click(show(app, lines()).part.export)
    header, *rows = csv.reader(answers.destination.read_text("utf-8-sig").splitlines())
    slopes = {row[0]: float(row[header.index("x")]) for row in rows}
    assert slopes == pytest.approx(SLOPES, abs=0.01)
    assert header[header.index("x") + 1].endswith("interval")


def test_every_curve_follows_a_drag_when_a_parameter_is_shared(app):
    document = lines()
    show(app, document.with_spec(replace(document.spec, shared=("x",))))
    start = app.point(5)
    app.press(start)
    app.move(start - QPoint(0, 200))
    y = app.session.analysis.training_rows.y
    design = np.column_stack([np.tile(X, 3), np.eye(3).repeat(6, 0)])
    slope, *intercepts = np.linalg.lstsq(design, y, rcond=None)[0]
    assert slope > 6
    Picture(app.plot).assert_curve(
        LIGHT.groups[1], [3.5, 5.5], intercepts[1] + slope * np.array([3.5, 5.5])
    )
    app.release(start - QPoint(0, 200))


def test_a_click_on_the_legend_picks_the_row_and_another_lets_go(app):
    grid = show(app, lines()).part.table.grid
    at = QPoint(int(app.plot.frame().rect.right()) - 4, 12)
    app.click(app.plot.viewport(), at)
    assert grid.picked == "C"
    app.click(app.plot.viewport(), at)
    assert grid.picked == ""


def test_questions_are_answered_for_each_group_that_has_a_fit(app):
    document = lines(questions=(Question((10.0,)),))
    groups = show(app, document.with_table(document.table.leave_out(np.arange(6, 12))))
    rows = groups.answers[0].listing.rows
    for row, name in zip(rows, "BC", strict=True):
        slope, intercept = np.polyfit(X, SLOPES[name] * X + NOISE, 1)
        assert (row[0], float(row[2])) == (name, pytest.approx((10 - intercept) / slope, 1e-2))
    assert groups.part.table.listing.notes[0].startswith("A: ")


def test_an_answer_beyond_a_groups_rows_says_so(app):
    (note,) = show(app, lines(questions=(Question((20.0,)),))).answers[0].listing.notes
    assert note.startswith("“A”: ")


@pytest.mark.parametrize("slopes", [SLOPES, {10: 5.0, 0.5: 2.0, 30: 9.0}])
def test_a_new_point_joins_the_nearest_curve(app, slopes):
    show(app, lines(slopes))
    QTest.mouseDClick(app.plot.viewport(), LEFT, PLAIN, app.pixel(4.5, 42))
    app.settle()
    assert [group.fit.n for group in app.session.analysis.each_group] == [6, 6, 7]
    assert app.session.document.table.find("lot").is_text == (slopes is SLOPES)


def test_diagnostics_find_a_groups_rows_in_the_whole_table_and_pin_its_fit(app):
    show(app, lines(), View(tab="diagnostics", group="A"))
    app.page.picked.emit(2)
    assert app.session.selection.tolist() == [8]
    app.click(app.page.pin)
    assert app.session.single.document.pin.equation == app.equation


def test_many_groups_get_panels_and_a_drag_keeps_the_image_of_the_other_curves(app):
    panels = show(app, lines({f"g{n}": 5.0 * n for n in range(1, 21)})).panels
    assert app.panes.centre.pictures == [panels]
    app.choose(panels.pages, "g13 … g20")
    charts = [chart for chart in panels.charts if chart.isVisible()]
    assert len({chart.frame().spans for chart in charts}) == 1
    Picture(charts[-1]).assert_curve(LIGHT.fit, [3.5], [350])
    QTest.mouseDClick(charts[-1].viewport(), LEFT, PLAIN)
    app.settle()
    assert legend(app.plot) == ["lot:", "g20", "Other groups"]
    others, start = app.plot.layers["bands"][0], app.point(119)
    app.press(start)
    app.move(start + QPoint(0, 30))
    assert app.session.single.fit.coefficients[1] < 99
    assert app.plot.layers["bands"][0] is others
    app.release(start + QPoint(0, 30))


def test_a_formula_has_a_curve_for_each_level_through_the_unadjusted_points(app):
    s, i = np.tile(X, 3), np.repeat([0.0, 2, 8], 6)
    data = {"x": s, "i": i, "y": 10 * s / (2 * (1 + i / 3) + s) + np.tile(NOISE, 3) / 50}
    document = of_kind(data, "formula", {"formula": "V*x/(K*(1 + i/K_i) + x)"}).document
    app.session.open(OpenDocument(document, BARE))
    app.settle()
    assert legend(app.plot) == ["i:", "0", "2", "8"]
    assert np.array_equal(app.plot.cloud.y, data["y"])
    picture, at = Picture(app.plot), X[:-1] + 0.5
    for colour, level in zip(LIGHT.groups, (0, 2, 8), strict=False):
        picture.assert_curve(colour, at, 10 * at / (2 * (1 + level / 3) + at))


def test_a_calibration_has_a_verdict_for_each_analyte(app):
    document = lines({"good": 50.0, "poor": 0.3}, criteria=PRESETS["chromatography"])
    show(app, document, replace(BARE, tab="calibration"))
    good, poor = (row[1] for row in app.page.verdicts.listing.rows)
    assert good != poor
    assert app.page.verdict.text().startswith(good)
    app.choose(app.panes.panel.header.group, "poor")
    assert app.page.verdict.text().startswith(poor)


@pytest.mark.parametrize("case", ["linear", "4pl", "formula", "ridge", "logistic ridge", "deming"])
def test_a_drag_moves_only_its_group_and_every_page_shows_the_picked_one(app, case):
    kind, y, options, model = CASES[case]
    data = data_of(60) | {"lot": ["b"] * 30 + ["a"] * 30}
    show(app, of_kind(data, kind, options, y=y, **model).document, View(group="b"))
    before = [group.fit.coefficients for group in app.session.analysis.each_group]
    app.drag(app.point(1), app.point(1) + QPoint(20, 0))
    after = [group.fit.coefficients for group in app.session.analysis.each_group]
    assert sorted(map(np.allclose, before, after)) == [False, True]
    for page in PAGES:
        app.window.panes_controller.pages.choose(page)
        app.settle()
        assert app.panes.panel.header.group.value == app.session.single.name
