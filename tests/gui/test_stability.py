import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from gui.views.plot.cloud import Cloud
from model.kinds.registry import KINDS
from tests.gui.test_shaping import answer, open_rows, set_lower_limit
from tests.model import test_extrapolation as extrapolation
from tests.model.test_stability import HEADER, aged, two_conditions
from tests.model.test_study import HOT, ROWS


def drawn_points(chart):
    return next(mark for mark in chart.layers["marks"] if isinstance(mark, Cloud))


def test_the_pooled_line_is_not_shown_on_this_page(app, tmp_path):
    open_rows(app, tmp_path, "Batch,Months,Assay", ROWS)
    pooled = app.equation
    app.do("page.shelf_life")
    assert (app.equation, list(app.plot.layers["fit"])) == ("Stability of Assay", [])
    app.enter(app.page.lower_limit, "95")
    assert (app.plot.isVisible(), app.page.plot.isVisible()) == (False, True)
    assert app.equation == "Stability of Assay"
    slope, start = np.polyfit(*zip(*(row[1:] for row in ROWS[:6]), strict=True), 1)
    residuals = [y - start - slope * m for _b, m, y in ROWS[:6]]
    assert drawn_points(app.page.residuals).y[:6] == pytest.approx(residuals)
    app.do("page.fit")
    assert (app.equation, app.plot.isVisible()) == (pooled, True)


def test_every_condition_is_listed_and_one_is_shown_in_detail(app, tmp_path):
    open_rows(app, tmp_path, HEADER, two_conditions())
    answer(app, app.panes.offer, "Shelf life at each")
    assert not app.panes.offer.isVisible()
    app.enter(app.page.lower_limit, "95")
    assert [row[0] for row in app.page.conditions.listing.rows] == ["25°C/60%RH", "40°C/75%RH"]
    assert not app.page.temperature.isVisible()
    app.choose(app.page.condition, "40°C/75%RH")
    assert app.page.headline.text().startswith("Within the limits at 40°C/75%RH (accelerated)")
    starts = [row for row in ROWS if row[1] == 0]
    assert app.page.plot.cloud.y.tolist() == [y for _b, _m, y in HOT + starts]
    app.do("undo")
    assert app.page.headline.text() == "Shelf life at 25°C/60%RH: 18 months"
    app.enter(app.page.upper_limit, "1.05")
    assert not app.page.conditions.isVisible()
    answer(app, app.page.offer, "Use ≥ 95, ≤ 105")
    assert app.page.upper_limit.text() == "105"


def test_a_dragged_point_changes_its_own_cell_and_the_answer(app, tmp_path):
    open_rows(app, tmp_path, HEADER, two_conditions())
    set_lower_limit(app)
    plot, before, reasons = app.page.plot, app.column(3), app.page.reasons.text()
    at = app.pixel(18, 96.4, plot)
    QTest.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=at)
    QTest.mouseMove(plot.viewport(), at + QPoint(15, 25))
    assert app.page.reasons.text() != reasons
    QTest.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=at + QPoint(15, 25))
    app.settle()
    changed = [row for row, value in enumerate(app.column(3)) if value != before[row]]
    assert (changed, app.cell(20, 2), float(app.cell(20, 3)) < 96.4) == ([20], "18", True)
    app.do("undo")
    assert app.page.reasons.text() == reasons


def test_the_prediction_follows_the_storage_temperature(app, tmp_path):
    open_rows(app, tmp_path, HEADER, aged())
    set_lower_limit(app)
    assert float(app.page.arrhenius.listing.rows[0][1]) == pytest.approx(45, 0.1)
    assert drawn_points(app.page.rates).x[0] == pytest.approx(1000 / 298.15)
    app.enter(app.page.temperature, "30")
    assert app.page.arrhenius.listing.title == "Arrhenius prediction at 30 °C (303.15 K)"
    app.do("undo")
    assert app.page.temperature.text() == "25"


def test_conditions_with_unknown_names_are_kept_apart_with_one_click(app, tmp_path):
    rows = [(b, "Room " + c[0], m, y) for b, c, m, y in two_conditions()]
    open_rows(app, tmp_path, HEADER, rows)
    set_lower_limit(app)
    answer(app, app.page.offer, "A result for each")
    assert app.page.headline.text() == "Shelf life at Room 2: 18 months"


@pytest.mark.parametrize(
    ("names", "cells", "limits"),
    [
        ("LSL,USL", (95, 105), ("95", "105")),
        ("Specification", ("95.0 - 105.0 %",), ("95", "105")),
        ("Spec", ("NLT 95.5",), ("95.5", "")),
    ],
)
def test_the_limits_in_the_table_are_one_click_away(app, tmp_path, names, cells, limits):
    open_rows(app, tmp_path, f"Batch,Months,Assay,{names}", [(*row, *cells) for row in ROWS])
    app.do("page.shelf_life")
    answer(app, app.page.offer, "Use them")
    assert (app.page.lower_limit.text(), app.page.upper_limit.text()) == limits
    app.enter(app.page.stored_at, "30C")
    assert app.page.headline.text().startswith("Shelf life at 30C: ")


def test_attributes_are_added_shown_and_removed(app, tmp_path):
    open_rows(app, tmp_path, extrapolation.HEADER, extrapolation.series("5 °C", growth=0.8))
    set_lower_limit(app)
    answer(app, app.page.offer, "Assay")
    page = app.page
    assert (page.headline.text(), page.overall.isVisible()) == (
        "Shelf life at 5 °C: 18 months",
        False,
    )
    app.choose(page.new_attribute, "Impurity")
    assert not page.overall.isVisible()
    assert page.offer.text.text().startswith("Give a limit for Impurity")
    app.enter(page.lower_limit, "0.01")
    app.choose(page.attribute, "Assay")
    assert page.attributes.listing.notes[0].startswith("Impurity: ")
    app.choose(page.attribute, "Impurity")
    app.enter(page.lower_limit, "")
    app.enter(page.upper_limit, "1")
    assert (page.overall.isVisible(), page.headline.isVisible()) == (True, False)
    app.choose(page.attribute, "Assay")
    assert page.overall.text().endswith("limited by Impurity")
    assert [row[1] for row in page.attributes.listing.rows] == ["≥ 95", "≤ 1"]
    app.choose(page.storage, "Freezer")
    assert page.headline.text() == "Assay: Shelf life at 5 °C: 12 months"
    app.choose(page.storage, "From the condition")
    page.remove_attribute.click()
    app.settle()
    assert "Not judged, though limits were given: “Assay”." in page.notes.text()
    assert (page.upper_limit.text(), page.overall.isVisible()) == ("1", False)


@pytest.mark.parametrize("place", [0, 15])
@pytest.mark.parametrize("cells", [("NLT 95", "NMT 0.5"), ("95.0-105.0", "≤ 0.5")])
def test_a_row_of_specifications_offers_each_attribute(app, tmp_path, place, cells):
    rows = extrapolation.series("25 °C")
    rows.insert(place, ("Specification", "", "", *cells))
    open_rows(app, tmp_path, extrapolation.HEADER, rows)
    app.do("page.shelf_life")
    answer(app, app.page.offer, "Use them")
    assay, impurity = app.page.attributes.listing.rows
    assert (assay[1][:4], impurity[1], assay[2]) == ("≥ 95", "≤ 0.5", "24 months")


def test_the_page_shows_only_the_controls_that_count(app):
    app.load_example("batches")
    bar, page = app.panes.model_bar, app.page
    ignored = bar.model_button, bar.x_button, bar.degree, bar.intercept, bar.by_button
    assert not any(c.isVisible() for c in (*ignored, page.storage, page.time, page.other_model))
    assert page.residuals.frame().x_range == pytest.approx(page.plot.frame().x_range)
    app.enter(page.lower_limit, "90")
    assert page.storage.isVisible()
    app.do("page.fit")
    assert all(control.isVisible() for control in ignored)
    bar.kind_chosen.emit(KINDS["exponential"])
    app.do("page.shelf_life")
    app.enter(page.lower_limit, "95")
    answer(app, page.other_model, "Use log(Potency)")
    assert (page.headline.text(), app.equation) == (
        "Shelf life: 22.11 months",
        "Stability of Potency",
    )
    assert not page.other_model.isVisible()


def test_any_column_of_numbers_can_become_the_time(app):
    app.load(a=[0, 1, 2, 3], b=[0, 2, 4, 6], y=[100, 99.1, 97.9, 97])
    app.do("page.shelf_life")
    assert app.page.time.isVisible()
    for name, key in ("a", 0), ("b", 1):
        app.choose(app.page.time, name)
        assert app.session.document.spec.predictors == (key,)


def test_a_mistaken_limit_is_mended_with_one_click(app):
    app.load_example("batches")
    page = app.page
    app.enter(page.lower_limit, "0.95")
    assert not page.headline.isVisible()
    answer(app, page.offer, "Use ≥ 95")
    assert (page.headline.text(), page.offer.isVisible()) == ("Shelf life: 21.97 months", False)
    app.enter(page.lower_limit, "105")
    assert page.headline.text() == "No shelf life: every result is outside the limits"
    assert not page.offer.buttons
    app.enter(page.lower_limit, "")
    app.enter(page.upper_limit, "105")
    assert page.offer.text.text().startswith("The results fall, but have no lower limit")
