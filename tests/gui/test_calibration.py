import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from gui.controllers.session import OpenDocument
from gui.views.plot.marks import Area, Dots
from gui.views.window import dialogs
from gui.views.window.question_dialog import QuestionDialog
from model.calibration.settings import criteria_of, samples_of
from model.document.document import Document
from model.files.project import load_project
from tests.model.support import table_of

X = np.repeat([0.5, 1, 2, 5, 10, 25, 50, 100], 2)
BENT = 1000 * X * (1 - X / 900) * np.tile([1.01, 0.99], 8)


@pytest.fixture
def page(app):
    app.load(Conc=X, Area=BENT)
    app.do("page.calibration")
    return app.page


@pytest.fixture
def chosen(monkeypatch, tmp_path):
    """Writes the file that the next dialog will choose."""

    def write(name, text):
        (path := tmp_path / name).write_text(text)
        monkeypatch.setattr(dialogs, "choose_file", lambda *_arguments: path)
        return path

    return write


def test_one_click_on_a_weighting_turns_a_fail_into_a_pass(app, page):
    app.choose(page.criteria.choice, "ICH M10, chromatography")
    assert page.verdict.text().startswith("Fail.")
    page.tabs.setCurrentIndex(2)
    app.settle()
    assert page.weightings.listing.rows[-1] == ("Acceptance", "Fail", "Pass", "Pass")
    app.click(page.adopt.button(2))
    assert page.verdict.text() == (
        "Pass. 16 of 16 standards and 8 of 8 levels pass. "
        "There are no QCs, so only the curve was judged."
    )
    app.do("undo")
    assert page.verdict.text().startswith("Fail.")
    assert [button.isChecked() for button in page.adopt.buttons()] == [True, False, False]


def test_low_standards_that_fail_bring_a_button_for_the_weighting(app, page):
    app.choose(page.criteria.choice, "ICH M10, chromatography")
    assert page.sign.text() == "✗"
    app.click(page.weigh)
    assert app.session.document.spec.weights == "1/x^2"
    assert (page.sign.text(), page.weigh.isVisible()) == ("✓", False)


def test_only_what_applies_is_shown(app, page):
    def shown():
        parts = page.remove, page.clear, page.export, page.cv_row
        return [*(part.isVisible() for part in parts), not page.samples.grid.isColumnHidden(3)]

    assert [page.tabs.isTabVisible(place) for place in range(5)] == [True] * 3 + [False] * 2
    assert not any(shown())
    QApplication.clipboard().setText("Sample\tDilution\tArea 1\tArea 2\nA\t5\t900\t910\n")
    app.click(page.paste)
    assert shown() == [False, True, True, True, True]


def test_the_picture_has_each_deviation_inside_its_limits(app, page):
    app.choose(page.criteria.choice, "ICH M10, ligand binding")
    page.adopt.button(2).click()
    app.settle()
    assert app.panes.centre.picture is page.chart
    slope, start = np.polyfit(X, BENT, 1, w=1 / X)
    band, dots = (
        next(m for m in page.chart.layers["marks"] if isinstance(m, k)) for k in (Area, Dots)
    )
    assert dots.y == pytest.approx(100 * ((BENT - start) / slope / X - 1))
    assert np.interp(range(8), band.x, band.high) == pytest.approx([25, *[20] * 6, 25])


def test_a_run_is_rejected_refitted_and_anchored_on_its_page(app):
    x = np.array([1.0, 2, 5, 20, 50, 200, 400, 500, 3, 150])
    errors = np.where(x == 20, 1.5, 1)
    table = table_of({"Type": ["Standard"] * 8 + ["QC"] * 2, "Conc": x, "Area": 1e3 * x * errors})
    app.session.open(OpenDocument(Document.of(table)))
    app.do("page.calibration")
    page = app.page
    app.choose(page.criteria.choice, "ICH M10, ligand binding")
    page.adopt.button(2).click()
    app.settle()
    assert page.verdict.text().startswith("Fail. The standard at Conc = 20 fails and is still")
    app.click(page.reject)
    assert page.verdict.text().startswith("Pass. 7 of 8")
    assert not page.reject.isVisible()
    page.tabs.setCurrentIndex(3)
    app.settle()
    assert page.qcs.listing.rows[1] == ("10", "QC", "150", "150", "100.0 %", "Pass")
    page.tabs.setCurrentIndex(1)
    app.enter(page.anchors, "500")
    assert page.verdict.text().startswith("Pass. 6 of 7")
    app.enter(page.anchors, "50")
    assert (page.anchors.text(), "cannot be an anchor" in app.notice) == ("500", True)
    app.do("undo")
    app.do("undo")
    assert page.verdict.text().startswith("Fail.")


def test_own_limits_are_typed_and_a_bad_one_changes_nothing(app, page):
    entry = page.criteria.entries["within"]
    assert not entry.isVisible()
    app.choose(page.criteria.choice, "The lab’s own limits")
    app.enter(entry, "2 %")
    app.enter(entry, "-3")
    assert (criteria_of(app.session.document).within, entry.text()) == (0.02, "2")
    assert "above 0" in page.notice.text.text()


def test_a_long_list_is_read_off_the_windows_thread(app, page):
    QApplication.clipboard().setText(
        "Sample\tArea\n" + "".join(f"S{n}\t{n}.5\n" for n in range(900))
    )
    page.paste.click()
    assert not samples_of(app.session.document)
    app.settle()
    assert len(samples_of(app.session.document)) == 900


def test_new_data_are_asked_about_undone_and_saved_apart(app, answers, chosen, tmp_path):
    app.window.files.open(chosen("monday.csv", "Conc,Area\n1,2\n2,4\n3,6\n4,8\n"))
    app.settle()
    answers.destination = monday = tmp_path / "monday.slopewise"
    app.do("save")
    chosen("tuesday.csv", "Height,Conc\n300,1\n600,2\n900,3\n")
    app.do("replace_data")
    app.click(app.window.view.findChild(QuestionDialog).buttons["Height"])
    assert app.coefficients == pytest.approx([0, 300], abs=1e-9)
    assert app.plot.frame().y_range[1] > 900
    assert app.window.view.windowTitle().startswith("tuesday.csv *")

    answers.destination = tmp_path / "tuesday.slopewise"
    app.do("save")
    assert answers.suggested == answers.destination
    assert load_project(monday).document.source.name == "monday.csv"
    app.do("undo")
    assert (app.column(1), app.session.current.project_path) == (["2", "4", "6", "8"], monday)
    app.do("redo")
    assert app.session.current.project_path == answers.destination


def test_unsaved_work_is_asked_about_before_new_data(app, answers, chosen, tmp_path):
    app.window.files.open(chosen("monday.csv", "Conc,Area\n1,2\n2,4\n3,6\n4,8\n"))
    app.settle()
    app.click_cell(0, 1)
    app.write("2.5\n")
    chosen("tuesday.csv", "Conc,Area\n1,3\n2,6\n3,9\n")
    answers.save = "cancel"
    app.do("replace_data")
    assert (answers.asked, app.cell(0, 1)) == (["monday.csv"], "2.5")

    answers.save, answers.destination = "save", tmp_path / "monday.slopewise"
    app.do("replace_data")
    assert answers.destination.exists()
    assert app.column(1) == ["3", "6", "9"]

    chosen("wednesday.csv", "Conc,Area\n1,4\n2,8\n3,12\n")
    app.do("replace_data")
    assert (len(answers.asked), app.cell(0, 1)) == (2, "4")


def test_cancelling_the_question_loses_nothing(app, page, chosen):
    before = app.session.document
    chosen("other.csv", "a,b\n1,2\n2,3\n")
    app.do("replace_data")
    app.window.view.findChild(QuestionDialog).reject()
    app.settle()
    assert app.session.document is before


def test_predictions_are_saved_beside_the_new_rows_and_never_over_them(
    app, answers, chosen, tmp_path
):
    app.load(x=[1, 2, 3], y=[2, 4, 6])
    answers.destination = new = chosen("new.csv", "Name,x\nA,2.5\nB,10\n")
    app.do("predict_file")
    assert "not replaced" in app.notice
    assert new.read_text() == "Name,x\nA,2.5\nB,10\n"
    answers.destination = tmp_path / "out.csv"
    app.do("predict_file")
    rows = list(csv.DictReader(answers.destination.read_text("utf-8-sig").splitlines()))
    assert [float(row["Predicted y"]) for row in rows] == pytest.approx([5, 20])
    assert [(row["Name"], row["Remark"]) for row in rows] == [("A", ""), ("B", "extrapolated")]


def test_a_classifier_is_told_apart_from_a_calibration(app, page):
    app.load(x=range(6), y=[0, 0, 1, 0, 1, 1])
    app.do("page.calibration")
    app.session.update("Model", spec=replace(app.session.document.spec, kind="logistic"))
    app.settle()
    assert "cannot be a calibration curve" in page.box.problem.text()
    assert not page.paste.isVisible()
    assert app.panes.centre.picture is None
    app.do("undo")
    assert page.paste.isVisible()


def test_a_bent_line_offers_degree_2(app):
    app.load(Conc=[0, 10, 20, 40, 60, 80, 100], OD=[0.05, 0.25, 0.44, 0.78, 1.05, 1.27, 1.43])
    app.do("page.calibration")
    assert app.page.bend.isVisible()
    app.page.bend.acted.emit()
    app.settle()
    assert (app.session.document.spec.degree, app.page.bend.isVisible()) == (2, False)


def test_a_tab_that_is_offered_while_the_bar_is_hidden_gets_room(app, page):
    page.set_fitted(False)
    page.offer_part(page.plate, True)
    page.set_fitted(True)
    assert page.tabs.tabRect(4).width() > 0


@pytest.mark.parametrize("count", [7, 60])
def test_the_unknowns_take_the_height_that_is_left(app, page, count):
    page.window().resize(1280, 900)
    QApplication.clipboard().setText("\n".join(f"P{n}\t{5000 + n}" for n in range(count)))
    app.click(page.paste)
    for _layout in range(5):
        QApplication.processEvents()
    scrolls = [view.verticalScrollBar().maximum() > 0 for view in (page, page.samples.grid)]
    assert scrolls == [False, count == 60]


def test_the_cv_limit_shows_only_with_results(app):
    x = np.array([12.5, 25, 50, 100, 200, 400, 800])
    app.load(Conc=x, OD=2.5 * x / (x + 60))
    app.do("page.calibration")
    QApplication.clipboard().setText("P1\t1.2\nP1\t1.3")
    app.click(app.page.paste)
    assert not app.page.cv_row.isVisible()
    app.page.misfit.acted.emit()
    app.settle()
    assert app.page.cv_row.isVisible()
