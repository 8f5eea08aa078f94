import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.views.pages.calibration.plate_chart import VIRIDIS
from gui.views.table.cells import TableModel
from gui.views.window import dialogs
from gui.views.window.import_dialog import ImportDialog
from model.calibration.plate import Plate, plate_of
from model.files.reports import make_report
from model.meaning.plates import Well
from tests.model.reading.test_plates import grid, names, standards, text


def paste(app, rows):
    QApplication.clipboard().setText(text(rows))
    app.do("paste")
    app.settle()


@pytest.fixture
def panel(app):
    app.do("new")
    paste(app, grid(corner="OD450"))
    app.do("page.calibration")
    return app.page.plate


def column_names(app):
    return [column.name for column in app.session.document.table.columns]


def test_a_table_without_wells_has_no_plate(app):
    app.load(x=[1, 2, 3], y=[2, 4, 7])
    app.do("page.calibration")
    assert not app.page.plate.isVisible()


def test_wells_are_coloured_by_reading_and_share_the_selection(app, panel):
    chart = panel.chart

    def colour(name, corner=False):
        square = chart.square_of(Well.called(name))
        at = square.adjusted(1, 1, 0, 0).topLeft() if corner else square.center()
        return chart.viewport().grab().toImage().pixelColor(at.toPoint()).name()

    assert (colour("A1"), colour("H12")) == (VIRIDIS[0], VIRIDIS[-1])
    centre = chart.square_of(Well.called("B3")).center().toPoint()
    QTest.mouseClick(chart.viewport(), Qt.MouseButton.LeftButton, pos=centre)
    assert app.session.selection.tolist() == [14]
    app.session.select(np.array([2]))
    assert colour("A3", corner=True) == chart.colours.selected != colour("B3", corner=True)


def test_maps_come_from_a_file_or_a_paste_undo_and_reach_the_report(
    app, panel, monkeypatch, tmp_path
):
    (path := tmp_path / "map.csv").write_text(text(grid(standards, "Conc"), ","))
    monkeypatch.setattr(dialogs, "choose_file", lambda *_arguments: path)
    app.click(panel.open_map)
    app.settle()
    QApplication.clipboard().setText(text(grid(names, "Sample")))
    assert app.page.samples.isVisible()
    app.page.tabs.setCurrentIndex(4)
    app.settle()
    app.click(panel.paste_map)
    app.settle()
    assert column_names(app) == ["Well", "OD450", "Conc", "Sample"]
    plate = plate_of(app.session.analysis)
    assert [plate.wells[Well(0, column)].kind for column in (1, 2)] == ["standard", "unknown"]
    assert plate.details(Well(0, 0)) == ["Well: A1", "OD450: 0.0157", "Conc: 256", "Sample: STD1"]
    report = make_report(app.session.analysis, "calibration")
    assert any(isinstance(plot.subject, Plate) for plot in report.plots)
    assert ("Plate map", "map.csv") in report.parts[0].listing.rows
    app.do("undo")
    assert column_names(app) == ["Well", "OD450", "Conc"]


def test_a_grid_that_is_pasted_into_a_plate_becomes_a_column(app):
    app.do("new")
    paste(app, grid(corner="OD450"))
    paste(app, [["Conc"], *grid(standards)])
    assert column_names(app) == ["Well", "OD450", "Conc"]
    assert app.session.analysis.problem is None


def test_reading_a_plate_again_keeps_its_maps(app, tmp_path):
    (path := tmp_path / "plate.txt").write_text(text(grid(corner="OD450")))
    app.window.files.open(path)
    app.settle()
    paste(app, [["Conc"], *grid(standards)])
    before = app.session.current
    before.history.setClean()
    app.do("reread")
    app.click(app.window.view.findChild(ImportDialog).open_button)
    assert app.session.current is not before
    assert column_names(app) == ["Well", "OD450", "Conc"]
    assert app.session.analysis.problem is None


def test_unknowns_without_a_type_are_not_greyed_like_rows_left_out(app):
    app.do("new")
    rows = [["Conc", "OD450"], ["1", "0.1"], ["2", "0.21"], ["4", "0.4"], ["8", ""], ["", "0.3"]]
    paste(app, rows)
    app.do("page.calibration")
    app.settle()
    cells = TableModel(None)
    cells.display(app.session.document.table, app.session.analysis)
    colours = [cells.index(row, 1).data(Qt.ItemDataRole.ForegroundRole) for row in range(5)]
    assert [colour is not None for colour in colours] == [False] * 3 + [True, False]


def test_a_plate_without_a_map_has_no_axes_of_the_last_table(app, panel):
    assert app.plot.frame().x_range == (0, 1)
    assert "To see a plot" in app.plot.empty_text.text()
