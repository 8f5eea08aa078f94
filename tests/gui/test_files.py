import gc
import os
import subprocess
import sys
import threading
import weakref
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.support import preferences
from gui.views.plot.pictures import chart_image
from gui.views.window.import_dialog import ImportDialog
from model.files.project import load_project
from model.stability.settings import limits_of
from model.support.progress import checkpoint
from tests.gui.driver import LEFT, PLAIN, Driver

ROOT = Path(__file__).parents[2]
LINE = "Dose;Effect\n1;2,5\n2;4,5\n3;6,5\n4;8,5\n"


def open_text(app, path, text):
    path.write_text(text, encoding="utf-8")
    app.window.files.open(path)
    app.settle()


def edit(app, text="99"):
    app.click_cell(0, 1)
    app.write(text + "\n")


def test_a_clear_file_opens_with_no_dialog_and_says_how(app, tmp_path):
    open_text(app, tmp_path / "line.csv", LINE)
    assert app.equation == "Effect = 0.5 + 2·Dose"
    assert app.window.view.findChild(ImportDialog) is None
    assert "semicolon" in app.panes.status.text.text().lower()
    assert preferences.recent_files() == [tmp_path / "line.csv"]
    app.click(app.panes.status.reread)
    assert app.window.view.findChild(ImportDialog).preview.model().rowCount() == 4


def test_an_ambiguous_file_opens_the_preview(app, tmp_path):
    open_text(app, tmp_path / "either.tsv", "x\ty\n1\t1,200\n2\t2,200\n3\t3,200\n")
    dialog = app.window.view.findChild(ImportDialog)
    assert "1,200" in dialog.notice.text.text()
    assert not dialog.open_button.isEnabled()
    app.choose(dialog.choices["decimal"], "Point: 1,234.5")
    app.click(dialog.open_button)
    assert app.coefficients == pytest.approx([200, 1000])


@pytest.mark.parametrize("name", ["empty.csv", "broken.xlsx", "cut.slopewise"])
def test_a_bad_file_leaves_the_open_work_alone(app, tmp_path, answers, name):
    edit(app)
    document = app.session.document
    open_text(app, tmp_path / name, "" if name == "empty.csv" else "PK\x03\x04")
    assert app.notice
    assert app.session.document is document
    assert not answers.asked


def test_a_drop_and_the_clipboard_open_tables(app, tmp_path):
    (path := tmp_path / "line.csv").write_text(LINE)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    app.window.view.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, PLAIN))
    app.settle()
    assert app.coefficients == pytest.approx([0.5, 2])
    QApplication.clipboard().setText("a\tb\n1\t2\n2\t5\n3\t8\n")
    app.do("open_clipboard")
    assert app.equation == "b = −1 + 3·a"
    assert app.session.current.unsaved


def test_opening_can_be_cancelled(app, tmp_path, monkeypatch):
    def endless(*_arguments):
        while not threading.Event().wait(0.005):
            checkpoint(0.5)

    monkeypatch.setattr("model.files.opening.open_path", endless)
    app.window.files.open(tmp_path / "slow.csv")
    app.wait_until(app.panes.status.cancel.isVisible)
    assert app.panes.status.progress.value() == 50
    app.click(app.panes.status.cancel)
    assert app.coefficients == pytest.approx([106.2, -11.4])


def test_dates_give_a_date_axis_and_dated_answers(app, tmp_path):
    open_text(app, tmp_path / "d.csv", "day,y\n2025-01-01,100\n2025-01-31,70\n2025-03-02,40\n")
    app.enter(app.page.questions.new, "55")
    assert app.page.questions.rows[0].value.text() == "→ 2025-02-15"
    assert app.plot.axes[0].tickStrings([30], 1, 10) == ["2025-01-31"]


def test_save_and_reopen_keeps_changes_and_view_and_spares_the_table(app, tmp_path, answers):
    open_text(app, tmp_path / "line.csv", LINE)
    edit(app)
    for action in "prediction_band", "zoom_in", "page.diagnostics":
        app.do(action)
    equation, ranges = app.equation, app.plot.viewRange()
    answers.destination = tmp_path / "work.slopewise"
    app.keys("Ctrl+S")
    assert answers.suggested == tmp_path / "line.slopewise"
    assert (tmp_path / "line.csv").read_text() == LINE
    assert app.window.view.windowTitle() == "work.slopewise – Slopewise"
    app.do("new")
    app.window.files.open(answers.destination)
    app.settle()
    assert not answers.asked
    assert (app.equation, app.session.current.view.tab) == (equation, "diagnostics")
    assert np.array(app.plot.viewRange()) == pytest.approx(np.array(ranges))
    app.do("restore")
    assert app.coefficients == pytest.approx([0.5, 2])


def test_unsaved_work_is_asked_about(app, tmp_path, answers):
    edit(app)
    answers.save = "cancel"
    app.do("new")
    assert not app.window.view.close()
    answers.save, answers.destination = "save", tmp_path / "missing" / "work.slopewise"
    assert not app.window.view.close()
    assert "could not be written" in app.notice
    assert app.cell(0, 1) == "99"
    answers.destination = tmp_path / "work.slopewise"
    assert app.window.view.close()
    assert load_project(answers.destination).document.table.columns[1].value(0) == 99
    assert not list((preferences.home() / "recovery").glob("*"))


def test_a_half_typed_cell_is_saved(app, tmp_path, answers):
    answers.destination = tmp_path / "work.slopewise"
    app.click_cell(0, 1)
    app.write("77")
    app.keys("Ctrl+S")
    assert load_project(answers.destination).document.table.columns[1].value(0) == 77


CRASH = """
import sys
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from gui.support import preferences
from gui.application import Application
from model.files.project import load_project
from tests.gui.driver import Driver

qt, application = QApplication([]), Application()
application.start([])
for number, value in enumerate(sys.argv[1:]):
    app = Driver(application.windows[0] if number == 0 else application.new_window())
    app.click_cell(0, 1)
    app.write(value + "\\n")
    copies = lambda: map(load_project, preferences.home().glob("recovery/*.slopewise"))
    saved = lambda: [copy.document.table.columns[1].value(0) for copy in copies()]
    app.wait_until(lambda: int(value) in saved())
    app.write("1")
print("ready", flush=True)
qt.exec()
"""


def test_work_survives_two_kills_with_two_windows_open(application):
    for values in ["11", "22"], []:
        command = [sys.executable, "-c", CRASH, *values]
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
            try:
                assert process.stdout.readline() == "ready\n"
                application.start([])  # A running window's copy is not taken from it.
                assert [window.session.current.unsaved for window in application.windows] == [False]
                application.windows[0].view.close()
            finally:
                process.kill()
    application.start([])
    recovered = [Driver(window) for window in application.windows]
    assert sorted(app.cell(0, 1) for app in recovered) == ["11", "22"]
    assert all(app.session.current.unsaved and "unsaved work" in app.notice for app in recovered)


def test_an_unexpected_error_is_logged_and_shown_and_the_work_survives(app, application):
    edit(app)
    application.report_error(ZeroDivisionError, ZeroDivisionError("oops"), None)
    app.settle()
    assert "oops" in app.notice
    assert "oops" in (preferences.home() / "slopewise.log").read_text()
    (copy,) = preferences.home().glob("recovery/*.slopewise")
    assert load_project(copy).document.table.columns[1].value(0) == 99


def test_exports(app, tmp_path, answers):
    def export(action, name):
        answers.destination = tmp_path / name
        app.do(action)
        return answers.destination.read_bytes()

    html = export("report.html", "r.html").decode()
    assert app.equation in html
    assert html.count("data:image/png") == 5
    assert export("report.pdf", "r.pdf").startswith(b"%PDF")
    assert QImage.fromData(export("picture.png", "p.png")).size().toTuple() == (1890, 1181)
    svg = export("picture.svg", "p.svg")
    assert QSvgRenderer(svg).isValid()
    assert svg.count(b"<circle") >= 5
    assert b"<image" not in svg
    assert b"1,96,94.8" in export("table.csv", "t.csv")
    assert export("table.xlsx", "t.xlsx").startswith(b"PK")
    assert b"LinearRegression" in export("script", "s.py")
    app.do("copy_picture")
    assert not QApplication.clipboard().image().isNull()


@pytest.mark.parametrize("suffix", ["pdf", "html"])
def test_a_command_writes_a_report_with_no_display(tmp_path, suffix):
    (tmp_path / "line.csv").write_text(LINE + "5;11\n")
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, ROOT / "main.py", "fit", "line.csv", "--report", f"r.{suffix}"]
    done = subprocess.run(command, cwd=tmp_path, env=bare, capture_output=True, check=True)
    assert not done.stderr
    assert (tmp_path / f"r.{suffix}").stat().st_size > 20_000


def test_replaced_work_is_let_go(app):
    edit(app)
    document = weakref.ref(app.session.document)
    edit(app, "98")
    app.do("new")
    gc.collect()
    assert document() is None


def test_saving_includes_a_limit_that_is_still_being_typed(app, tmp_path, answers):
    app.do("page.shelf_life")
    app.page.lower_limit.setFocus()
    app.page.lower_limit.selectAll()
    app.write("72")
    answers.destination = tmp_path / "drug.slopewise"
    app.keys("Ctrl+S")
    assert limits_of(load_project(answers.destination).document).lower == 72


def test_the_preview_is_settled_by_keyboard_alone(app, tmp_path):
    open_text(app, tmp_path / "either.tsv", "x\ty\n1\t1,200\n2\t2,200\n3\t3,200\n")
    dialog = app.window.view.findChild(ImportDialog)
    for key in Qt.Key.Key_Down, Qt.Key.Key_Return:
        QTest.keyClick(dialog.focusWidget(), key)
        app.settle()
    assert app.coefficients == pytest.approx([200, 1000])


@pytest.mark.parametrize("name", ["drug", "calibration", "batches"])
def test_a_pdf_keeps_short_tables_whole_and_loses_no_text(app, tmp_path, answers, name):
    app.load_example(name)
    answers.destination = tmp_path / "report.pdf"
    app.do("report.pdf")
    pages = [" ".join(page.extract_text().split()) for page in PdfReader(answers.destination).pages]
    assert "Made with Slopewise" in pages[-1]
    title = "Can the batches be pooled?" if name == "batches" else "Analysis of"
    assert ["Total" in page for page in pages if title in page] == [True]


def test_a_picture_leaves_out_the_selection(app):
    plain = chart_image(app.plot)
    app.do("select_all")
    assert app.plot.layers["selection"]
    assert chart_image(app.plot) == plain
