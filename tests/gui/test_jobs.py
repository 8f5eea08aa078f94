"""A job's tab and report appear only once the job is started."""

import pytest

from gui.views.report import dialogs
from model.calibration.settings import samples_of
from model.calibration.wording import calibration_listings
from model.files.reports import make_report
from model.meaning.questions import Unsettled


def tabs(app):
    bar = app.panes.panel.tabs
    return [bar.tabText(index) for index in range(bar.count()) if bar.isTabVisible(index)]


def current_tab(app):
    return app.panes.panel.tabs.tabText(app.panes.panel.tabs.currentIndex())


def test_a_class_sees_neither_job(app, monkeypatch):
    offered = []
    monkeypatch.setattr(dialogs, "ask_for_report", lambda *given: offered.extend(given[2]))
    app.do("report.pdf")
    assert (tabs(app), offered) == (["Fit", "Diagnostics", "Explore"], ["fit"])
    assert not app.panes.menus.actions["end.calibration"].isVisible()


@pytest.mark.parametrize(("keys", "title"), [("Ctrl+3", "Calibration"), ("Ctrl+4", "Shelf life")])
def test_a_shortcut_starts_the_job_and_its_tab_stays(app, keys, title):
    app.keys(keys)
    assert current_tab(app) == title
    app.do("page.fit")
    assert (tabs(app), current_tab(app)) == (["Fit", "Diagnostics", title, "Explore"], "Fit")
    app.do("undo")
    assert (tabs(app), current_tab(app)) == (["Fit", "Diagnostics", "Explore"], "Fit")


def test_ending_a_job_hides_its_tab_and_undo_brings_back_its_settings(app):
    app.load_example("calibration")
    app.do("page.calibration")
    samples = samples_of(app.session.document)
    app.do("end.calibration")
    assert (tabs(app), current_tab(app)) == (["Fit", "Diagnostics", "Explore"], "Fit")
    assert app.session.document.jobs == ()
    app.do("undo")
    assert "Calibration" in tabs(app)
    assert samples_of(app.session.document) == samples != ()


def test_the_tabs_follow_the_open_document(app):
    app.load_example("batches")
    assert tabs(app) == ["Fit", "Diagnostics", "Shelf life", "Explore"]
    app.load_example("drug")
    assert tabs(app) == ["Fit", "Diagnostics", "Explore"]


def open_a_run_with_controls(app, tmp_path):
    """Every row reads back well, so only the question about the last row can withhold a Pass."""
    rows = [f"Standard,{x},{100 * x + (-1) ** x}" for x in (1, 2, 3, 4, 6, 8, 10)]
    (path := tmp_path / "run.csv").write_text("\n".join(["Type,Conc,Area", *rows, "Control,5,500"]))
    app.window.files.open(path)
    app.settle()


def test_a_run_starts_its_job_and_has_no_verdict_while_a_question_is_open(app, tmp_path):
    open_a_run_with_controls(app, tmp_path)
    assert tabs(app) == ["Fit", "Diagnostics", "Calibration", "Explore"]
    app.do("page.calibration")
    app.choose(app.page.criteria.choice, "ICH M10, chromatography")
    assert app.page.verdict.text().startswith("No verdict")
    assert "“Control” in “Type”" in app.page.cautions.text()
    assert "Pass" not in "".join(
        each.as_text() for each in calibration_listings(app.session.analysis)
    )
    app.click(app.panes.offer.buttons[1])
    assert app.page.verdict.text().startswith("Pass. 7 of 7")


def test_there_is_no_report_while_a_question_is_open(app, answers, tmp_path):
    open_a_run_with_controls(app, tmp_path)
    answers.destination = tmp_path / "report.html"
    app.do("report.html")
    assert "“Control” in “Type”" in app.notice
    assert not answers.destination.exists()
    for name in "fit", "calibration":
        with pytest.raises(Unsettled):
            make_report(app.session.analysis, name)
    app.click(app.panes.offer.buttons[0])
    app.do("report.html")
    assert answers.destination.exists()


@pytest.mark.parametrize("action", ["report.html", "page.calibration"])
def test_a_dismissed_question_comes_back_when_its_answer_is_needed(app, tmp_path, action):
    open_a_run_with_controls(app, tmp_path)
    assert app.session.current.view.tab == "calibration"
    app.do("page.fit")
    app.panes.offer.dismissed.emit()
    assert not app.panes.offer.isVisible()
    app.do(action)
    assert app.panes.offer.isVisible()
