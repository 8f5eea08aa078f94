"""The Unknowns tab, for a run whose unknowns stand among its standards."""

import pytest
from PySide6.QtCore import Qt

from gui.views.window import dialogs
from model.calibration.settings import CalibrationSettings, samples_of
from tests.gui.test_samples import cell, click, paste_list
from tests.model.test_table_samples import RUN, typed


@pytest.fixture
def run(app, tmp_path):
    (tmp_path / "monday.csv").write_text(RUN)
    app.window.files.open(tmp_path / "monday.csv")
    app.settle()
    app.do("page.calibration")
    return app


def test_the_tab_follows_the_table_and_the_next_run(run, tmp_path, monkeypatch):
    assert [cell(run, row, 0) for row in range(3)] == ["Lot 7", "Nasal wash", ""]
    assert float(cell(run, 0, 4).split()[0]) == pytest.approx(150, rel=0.01)
    run.session.apply("", lambda document: typed(document, 6, "Multiplier", "20"))
    run.settle()
    assert [cell(run, row, 1) for row in range(3)] == ["50", "20", "10"]

    (tmp_path / "tuesday.csv").write_text(RUN.replace("Lot 7", "Lot 9"))
    monkeypatch.setattr(dialogs, "choose_file", lambda *_arguments: tmp_path / "tuesday.csv")
    run.do("replace_data")
    assert [cell(run, row, 0) for row in range(3)] == ["Lot 9", "Nasal wash", ""]


def test_only_pasted_samples_are_edited_in_the_tab_and_that_is_recorded(run):
    paste_list(run, "Sample|Area\nA|300\nB|400\n")
    cells = run.page.samples.grid.model()
    assert not cells.index(1, 1).flags() & Qt.ItemFlag.ItemIsEditable
    click(run, 0, 0)
    assert not run.page.remove.isVisible()
    assert run.session.selection.tolist() == [5, 6]

    cells.setData(cells.index(3, 2), "450")
    run.settle()
    click(run, 2, 0)
    run.click(run.page.remove)
    assert [(s.name, s.readings) for s in samples_of(run.session.document)] == [("B", (450,))]
    changes = CalibrationSettings.of(run.session.document).sample_changes
    assert [(c.was.readings, c.now and c.now.readings) for c in changes] == [
        ((400,), (450,)),
        ((300,), None),
    ]


def test_the_limit_of_the_cv_can_be_set(run):
    assert "CV" not in cell(run, 0, 3)
    run.page.cv_limit.entered.emit("1")
    run.settle()
    assert "CV 1.41 %" in cell(run, 0, 3)


def test_a_mistyped_standard_is_asked_about_until_its_cell_is_corrected(run):
    run.session.apply("", lambda document: typed(document, 3, "Conc", "4O"))
    run.settle()
    bar = run.panes.offer
    assert "“4O” in “Conc” is not a number" in bar.text.text()
    run.click(bar.buttons[-1])
    run.keys("Ctrl+A")
    run.write("4\n")
    assert (run.session.analysis.fit.n, bar.isVisible()) == (4, False)
