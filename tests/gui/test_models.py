"""Every kind of model, chosen and used in the window."""

import math
import threading

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from gui.controllers.session import OpenDocument
from model.analysis.analysis import Analysis
from model.document.document import Document
from model.kinds.curves import typed
from model.kinds.registry import KINDS
from tests.model.support import table_of


def gallery(app):
    app.click(app.panes.model_bar.model_button)
    return app.panes.model_bar.gallery


def switch(app, name):
    app.click(gallery(app).buttons[name])
    app.window.view.activateWindow()
    QTest.qWaitForWindowActive(app.window.view)


def load(app, **columns):
    app.session.open(OpenDocument(Document.of(table_of(columns))))
    app.settle()


def steps(app):
    return app.session.current.history.index()


def strength(app):
    return dict(app.session.document.spec.options)[app.session.document.spec.kind]


@pytest.mark.parametrize("kind", KINDS.values(), ids=KINDS)
def test_each_kind_opens_its_example_and_follows_a_drag(app, kind):
    app.click(gallery(app).examples[kind.name])
    bar, before, figures = app.panes.model_bar, app.equation, app.page.figures.listing
    assert app.session.analysis.kind is kind
    assert bar.gallery.buttons[kind.name].sketch is not None
    assert bar.degree.isVisible() == bar.intercept.isVisible() == kind.takes_terms
    assert bar.x_button.isVisible() == kind.takes_x
    row = int(app.session.analysis.reader.training(slice(0, 30)).ids[-1])
    cloud = app.plot.cloud
    start = app.plot.frame().to_pixel(cloud.x[row], cloud.y[row]).toPoint()
    app.drag(start, start + QPoint(8, 0 if kind.takes_labels else 40))
    assert steps(app) == 1
    assert app.equation == Analysis(app.session.document).fit.equation()
    assert app.page.figures.listing != figures
    app.do("undo")
    assert app.equation == before


def test_the_menu_is_made_when_wanted_and_works_by_keyboard(app):
    assert app.panes.model_bar.gallery is None
    app.keys("Ctrl+K")
    menu = app.panes.model_bar.gallery
    for key in Qt.Key.Key_Down, Qt.Key.Key_Right, Qt.Key.Key_Left, Qt.Key.Key_Return:
        QTest.keyClick(menu.focusWidget(), key)
    app.settle()
    assert not menu.isVisible()
    assert (app.session.document.spec.kind, steps(app)) == ("exponential", 1)
    assert app.page.coefficients.listing.notes[0].startswith("Half-life, 95 %: ")
    assert len(app.session.document.questions) == 2


def test_terms_and_a_formula_come_back(app):
    app.enter(app.panes.model_bar.degree, "2")
    before = app.session.document
    switch(app, "formula")
    app.enter(app.page.options.typed["formula"].entry, "a*exp(k*x)")
    assert "Years" in app.equation
    typed = app.equation
    switch(app, "linear")
    assert app.session.document == before
    assert not app.page.options.isVisible()
    switch(app, "formula")
    assert app.equation == typed


def test_a_half_typed_formula_does_not_undo_a_switch(app):
    switch(app, "formula")
    app.page.options.typed["formula"].entry.setFocus()
    app.write("a*x")
    app.keys("Ctrl+K")
    app.click(app.panes.model_bar.gallery.buttons["linear"])
    assert app.session.document.spec.kind == "linear"
    switch(app, "formula")
    assert app.page.options.typed["formula"].entry.text() == "a*Years"


def test_a_wrong_formula_stays_with_the_cursor_at_the_fault(app):
    switch(app, "formula")
    box = app.page.options.typed["formula"]
    app.enter(box.entry, "a*exp(k*Years")
    assert (box.entry.text(), box.entry.cursorPosition()) == ("a*exp(k*Years", 5)
    assert "▸(" in box.complaint.text()
    app.drag(app.point(0), app.point(0) + QPoint(0, 9))
    assert box.entry.text() == "a*exp(k*Years"
    app.enter(box.entry, "a*b*Years")
    assert not box.complaint.isVisible()
    assert app.equation == app.session.analysis.problem
    assert not app.page.coefficients.isVisible()
    assert not app.page.questions.isVisible()


def test_a_formula_shows_a_renamed_column_and_the_gap_of_a_deleted_one(app):
    app.load_example("wave")
    box = app.page.options.typed["formula"].entry
    app.session.apply("", lambda d: d.with_table(d.table.rename_column(0, "t")))
    app.settle()
    assert box.text() == "a*exp(-k*t)*cos(w*t)"
    app.session.apply("", lambda d: d.without_columns({0}))
    app.settle()
    assert box.text() == "a*exp(-k*?)*cos(w*?)"
    assert "deleted" in app.equation
    for name in "linear", "formula":
        switch(app, name)
    assert box.text() == ""


def test_a_slow_fit_greys_the_window_only_after_a_while(app, monkeypatch):
    app.load_example("wave")
    go_on, fit_curve = threading.Event(), typed.fit_curve
    monkeypatch.setattr(typed, "fit_curve", lambda *given: go_on.wait() and fit_curve(*given))
    try:
        app.session.apply("", lambda d: d.with_table(d.table.leave_out(d.table.order.ids[:1])))
        assert app.session.pending
        assert not (app.page.box.greyed or app.plot.faded)
        app.wait_until(lambda: app.page.box.greyed and app.plot.faded)
        assert app.page.options.typed["formula"].entry.isEnabled()
    finally:
        go_on.set()
    app.settle()
    assert not (app.page.box.greyed or app.plot.faded)


def test_figures_look_provisional_until_release(app):
    app.load_example("plateau")
    app.press(start := app.point(3))
    app.move(start + QPoint(0, 30))
    assert " ≈ " in app.equation
    assert all(row[1].startswith("≈") for row in app.page.coefficients.listing.rows)
    assert app.page.questions.rows[0].value.text().startswith("≈")
    app.release(start + QPoint(0, 30))
    app.settle()
    assert "≈" not in app.equation + app.page.coefficients.listing.as_text()


@pytest.mark.parametrize("name", ["wiggles", "process"])
def test_the_slider_refits_live_in_one_step_and_marks_the_pictures(app, name):
    app.load_example(name)
    controls, charts, chosen = app.page.penalty, app.page.charts, app.equation
    assert app.panes.centre.picture is charts
    assert controls.validated.isChecked()
    assert charts.paths.layers["strength"][0].x0 == charts.validation.layers["marks"][-1].x
    controls.slider.setSliderDown(True)
    seen = set()
    for step in 20, 60, 190:
        controls.slider.setValue(step)
        seen.add(app.equation)
        assert charts.paths.layers["strength"][0].x0 == math.log10(strength(app))
    controls.slider.setSliderDown(False)
    app.settle()
    assert (len(seen), steps(app), controls.validated.isChecked()) == (3, 1, False)
    app.enter(controls.strength, "-1")
    assert "0 or more" in app.notice
    app.click(controls.validated)
    assert app.equation == chosen
    assert not app.page.prediction.isVisible()
    switch(app, "huber")
    assert app.panes.centre.picture is None
    assert not controls.isVisible()


def test_labels_as_y_bring_a_logistic_fit_and_classes_apart_show_no_numbers(app):
    load(app, dose=[1, 2, 3, 4, 5, 6], mass=[3, 1, 4, 1, 5, 9], fate=["ill"] * 3 + ["well"] * 3)
    page = app.page
    app.tick(app.panes.model_bar.y_button, "fate")
    assert (app.session.document.spec.kind, steps(app)) == ("logistic", 1)
    assert "wholly apart" in app.equation
    for part in (
        page.coefficients,
        page.figures,
        page.questions,
        page.predict_at,
        *page.classifier.confusion,
    ):
        assert not part.isVisible()
    app.click(page.remedy)
    assert app.equation.startswith("P(fate = well) = ")
    assert not page.remedy.isVisible()
    assert [row[1:] for row in page.classifier.confusion[0].listing.rows] == [
        ("3", "0"),
        ("0", "3"),
    ]
    app.enter(page.questions.new, "80")
    assert "probability" in app.notice
    app.enter(page.questions.new, "50%")
    assert page.questions.rows[0].value.text() == "→ 3.5"
    assert not page.questions.rows[0].kind.isVisible()
    app.choose(page.options.lists["positive"], "ill")
    assert app.equation.startswith("P(fate = ill) = ")
    app.choose(page.penalty.penalty, "No penalty")
    assert "wholly apart" in app.equation


def test_a_y_of_zeros_and_ones_is_offered_a_logistic_fit(app):
    assert not app.page.classify.isVisible()
    app.load_example("exam")
    app.do("page.fit")
    app.click(app.page.classify.button)
    assert not app.page.classify.isVisible()
    assert all(view.isVisible() for view in app.page.classifier.confusion)


def test_the_variance_ratio_reaches_the_fit(app):
    app.load_example("methods")
    app.enter(app.page.options.typed["variance-ratio"].entry, "1e12")
    steep = app.coefficients
    switch(app, "linear")
    assert steep == pytest.approx(app.coefficients)


def test_the_bar_and_the_menu_fit_a_projector_in_vietnamese(app, application):
    application.prefer("language", "vi")
    application.present(True)
    try:
        for name in KINDS:
            app.load_example("workplace")
            app.window.view.resize(1280, 720)
            switch(app, name)
            bar = app.panes.model_bar
            assert bar.isVisible()
            assert bar.x() + bar.sizeHint().width() <= 1280
        assert bar.gallery.width() <= 1280
        assert bar.gallery.height() <= 720
    finally:
        application.present(False)
        application.prefer("language", "en")
