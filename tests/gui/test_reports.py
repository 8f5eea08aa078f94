import numpy as np
from pypdf import PdfReader
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.views.report import dialogs
from gui.views.report.dialogs import ask_for_report
from model.document.questions import Question
from model.document.report_setup import ReportSetup
from model.table.reasons import reason_texts
from tests.model.support import set_up


def at_the_dialog(use):
    """Once it is open; it ends with Enter."""

    def answer():
        dialog = QApplication.activeModalWidget()
        try:
            use(dialog)
        finally:
            QTest.keyClick(dialog, Qt.Key.Key_Return)

    QTimer.singleShot(0, answer)


def pages_of(app, answers, tmp_path):
    answers.destination = tmp_path / "report.pdf"
    app.do("report.pdf")
    return [" ".join(p.extract_text().split()) for p in PdfReader(answers.destination).pages]


def reasons(app):
    return reason_texts(app.session.document.reasons, np.arange(3)).tolist()


def test_the_open_page_proposes_its_report(app, answers, tmp_path):
    app.load_example("batches")
    assert pages_of(app, answers, tmp_path)[0].startswith("Stability report")


def test_a_lone_report_is_not_offered_as_a_choice(app):
    dialog = dialogs.ReportDialog(app.window.view, ReportSetup("fit"), {"fit": "Regression"}, {})
    assert (dialog.jobs["fit"].isHidden(), dialog.chosen().job) == (True, "fit")


def test_the_chosen_report_is_remembered_and_a_plain_one_changes_nothing(
    app, answers, tmp_path, monkeypatch
):
    app.do("page.shelf_life")
    started = app.session.document
    assert pages_of(app, answers, tmp_path)[0].startswith("Regression report")
    assert app.session.document is started
    app.enter(app.page.lower_limit, "80")
    app.do("page.fit")

    def fill_in(dialog):
        dialog.jobs["stability"].click()
        dialog.product.setText("Syrup")

    monkeypatch.setattr(dialogs, "ask_for_report", ask_for_report)
    at_the_dialog(fill_in)
    assert pages_of(app, answers, tmp_path)[0].startswith("Stability report Product Syrup")
    at_the_dialog(lambda _dialog: None)
    assert pages_of(app, answers, tmp_path)[0].startswith("Stability report Product Syrup")
    app.do("undo")
    assert not app.session.document.report.product


def test_a_long_pdf_numbers_its_pages_repeats_headers_and_loses_no_row(app, answers, tmp_path):
    app.load_example("calibration")
    samples = tuple(Question((0.3,), name=f"S{number}x") for number in range(150))
    app.session.apply("", lambda document: set_up(document, samples=samples))
    pages = pages_of(app, answers, tmp_path)
    assert all(f"Page {n} of {len(pages)}" in page for n, page in enumerate(pages, 1))
    assert all(" ".join(pages).count(sample.name) == 1 for sample in samples)
    listing = [page for page in pages if any(sample.name in page for sample in samples)]
    assert len(listing) > 2
    assert all("Sample Dilution" in page for page in listing)
    assert "Made with" in pages[-1].partition("Reviewed by")[0]


def test_leaving_out_asks_nothing_and_a_lab_page_offers_to_take_the_reason(app):
    app.click_cell(0, 1)
    app.do("leave_out")
    assert not app.notice
    app.do("page.calibration")
    app.click_cell(1, 1)
    app.do("leave_out")
    at_the_dialog(lambda dialog: dialog.reason.setText("Air bubble"))
    app.click(app.panes.notice.button)
    assert reasons(app) == ["", "Air bubble", ""]
    app.do("use_again")
    assert reasons(app) == ["", "", ""]
    app.do("undo")
    assert reasons(app) == ["", "Air bubble", ""]


def test_a_changed_value_has_its_reason_until_it_is_restored(app):
    app.click_cell(0, 1)
    app.do("give_reason")
    assert "left out or changed" in app.notice
    app.write("95\n")
    app.click_cell(0, 1)
    at_the_dialog(lambda dialog: dialog.reason.setText("Mistyped"))
    app.do("give_reason")
    assert reasons(app) == ["Mistyped", "", ""]
    app.do("restore")
    assert reasons(app) == ["", "", ""]
