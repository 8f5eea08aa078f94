from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from model.analysis.profile import Profile
from model.calibration.settings import samples_of, with_samples
from model.document.questions import Question

X, Y = [1, 2, 5, 10], [10.1, 19.8, 50.3, 99.9]
SLOPE, START = np.polyfit(X, Y, 1)
LIST = "Sample|Dilution|Area 1|Area 2\nA|10|30|31\nB|1:50|120|121\nC|1|5|6\n"


@pytest.fixture
def lab(app):
    app.load(Conc=X, Area=Y)
    app.do("page.calibration")
    return app


def click(app, row, column, modifiers=Qt.KeyboardModifier.NoModifier):
    grid = app.page.samples.grid
    grid.setFocus()
    app.click(grid.viewport(), grid.visualRect(grid.model().index(row, column)).center(), modifiers)


def copy(text):
    QApplication.clipboard().setText(text.replace("|", "\t"))


def paste_list(app, text):
    copy(text)
    app.click(app.page.paste)


def cell(app, row, column):
    return app.page.samples.grid.model().index(row, column).data()


def samples(app):
    return [(one.name, one.dilution, *one.readings) for one in samples_of(app.session.document)]


def notice(app):
    bars = app.page.notice, app.page.question
    return "".join(bar.text.text() for bar in bars if bar.isVisible())


def test_a_pasted_list_shows_results_and_flags_and_is_exported(lab, tmp_path, answers):
    paste_list(lab, LIST)
    result, interval = cell(lab, 0, 4).split("\n")
    low, high = map(float, interval.split(" … "))
    assert low < float(result) == pytest.approx(10 * (30.5 - START) / SLOPE, abs=0.01)
    assert float(result) < high
    flags = [cell(lab, row, 3).partition("\n")[2] for row in range(3)]
    assert flags == ["", "above range", "below range"]
    answers.destination = tmp_path / "samples.csv"
    lab.click(lab.page.export)
    assert "above range" in answers.destination.read_text("utf-8")
    lab.keys("Ctrl+Z")
    assert samples(lab) == []


def test_samples_are_typed_one_after_another_and_edited(lab):
    click(lab, 0, 0)
    lab.write("A\t1:5\t30,5 31\nB\n44\n")
    assert samples(lab) == [("A", 5, 30.5, 31), ("B", 1, 44)]
    click(lab, 0, 1)
    lab.write("2x\nten\n")
    assert samples(lab) == [("A", 2, 30.5, 31), ("B", 1, 44)]
    assert "“ten” is not a dilution" in notice(lab)
    lab.keys("Ctrl+Z")
    assert (cell(lab, 0, 1), notice(lab)) == ("5", "")


def test_a_half_typed_cell_is_taken_in_by_a_command(lab):
    click(lab, 0, 2)
    lab.write("42")
    lab.do("fit_to_data")
    assert samples(lab) == [("", 1, 42)]


def test_another_column_of_numbers_is_settled_with_one_click(lab):
    paste_list(lab, "Sample|Retention|Area 1|Area 2\nA|4.5|30|31\n")
    assert (samples(lab), notice(lab)) == ([], "What are the numbers in “Retention”?")
    copy("something else")
    lab.click(lab.page.question.buttons[0])
    assert samples(lab) == [("A", 1, 30, 31)]


def test_cells_are_pasted_over_and_rows_deleted(lab):
    paste_list(lab, LIST)
    click(lab, 1, 2)
    copy("950\n1.200\n")
    lab.keys("Ctrl+V")
    lab.click(lab.page.question.buttons[1])
    click(lab, 0, 1)
    click(lab, 2, 1, Qt.KeyboardModifier.ControlModifier)
    copy("1/4")
    lab.keys("Ctrl+V")
    assert samples(lab) == [("A", 4, 30, 31), ("B", 50, 950), ("C", 4, 1200)]
    lab.keys("Del")
    assert [sample[1] for sample in samples(lab)] == [1, 50, 1]
    click(lab, 0, 0)
    click(lab, 1, 0, Qt.KeyboardModifier.ShiftModifier)
    lab.click(lab.page.remove)
    assert samples(lab) == [("C", 1, 1200)]
    lab.keys("Ctrl+Z")
    assert [cell(lab, row, 0) for row in range(4)] == ["A", "B", "C", ""]


def test_a_copied_result_takes_its_flag_along(lab):
    paste_list(lab, LIST)
    for row, flag in (0, ""), (1, "\tabove range"):
        click(lab, row, 4)
        lab.keys("Ctrl+C")
        assert QApplication.clipboard().text() == cell(lab, row, 4).split("\n")[0] + flag + "\n"
    lab.keys("Ctrl+A")
    lab.keys("Ctrl+C")
    assert QApplication.clipboard().text().startswith("Sample\tDilution\tReadings\tConc\tResult")


def test_a_long_list_works_out_only_the_rows_on_show(lab, monkeypatch):
    asked, answer = set(), Profile.answer
    monkeypatch.setattr(Profile, "answer", lambda *both: asked.add(both[1]) or answer(*both))
    many = tuple(Question((20 + n / 100,), name=f"S{n}") for n in range(5000))
    lab.session.apply("", partial(with_samples, samples=many))
    click(lab, 0, 4)
    for keys in "Ctrl+A", "Q", "Ctrl+End":
        lab.keys(keys)
    lab.drag(lab.point(1), lab.point(1) + QPoint(0, 20))
    assert many[-1] in asked
    assert len(asked) < 40


def test_a_reading_that_is_no_number_stays_with_its_sample(lab):
    paste_list(lab, "A|30|no peak\nB|OVRFLW|OVRFLW\n")
    assert "A “no peak”" in notice(lab)
    assert (cell(lab, 0, 2), cell(lab, 0, 3).split("\n")[1]) == ("30  no peak", "1 of 2 read")
    assert (cell(lab, 1, 0), cell(lab, 1, 4)) == ("B", "—")
    click(lab, 0, 2)
    lab.keys("F2")
    lab.keys("End")
    lab.write("  32 n.d.\n")
    first = samples_of(lab.session.document)[0]
    assert (first.readings, first.unread) == ((30, 32), ("no peak", "n.d."))


def test_a_column_of_weights_adds_one_for_the_samples(lab):
    lab.load(Conc=X, w=[4, 3, 2, 1], Area=Y)
    lab.session.apply("", lambda d: d.with_spec(replace(d.spec, weights=1)))
    lab.do("page.calibration")
    paste_list(lab, "Sample|w|Area\nA|2|30\nB||40\n")
    assert ["…" in cell(lab, row, 5) for row in (0, 1)] == [True, False]
    click(lab, 1, 3)
    lab.write("3\n")
    assert "…" in cell(lab, 1, 5)


def test_a_narrow_table_shortens_names_and_never_a_reading(lab):
    paste_list(lab, "Sample|Dilution|Area\nA very long name of a sample, lot 12|10|33.123456\n")
    grid = lab.page.samples.grid
    wanted = grid.wanted_widths()
    widths = grid.widths_filling(wanted, grid.least_width(wanted))
    assert widths[0] < wanted[0]
    assert widths[1:] == wanted[1:]
