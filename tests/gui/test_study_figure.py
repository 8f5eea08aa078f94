import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.views.plot.figure_dialogs import TitlesDialog
from model.presentation.plotting.points import PointKind
from tests.gui.test_shaping import open_rows, set_lower_limit
from tests.model.support import ids
from tests.model.test_study import ROWS


def test_the_titles_are_those_of_the_figure(app, tmp_path):
    open_rows(app, tmp_path, "Batch,Months,Assay", ROWS)
    set_lower_limit(app)
    plot = app.page.plot
    plot.titles_requested.emit()
    dialog = app.window.view.findChild(TitlesDialog)
    for entry, text in zip(dialog.entries, ("Tablets", "Age", "Content"), strict=True):
        entry.setText(text)
    dialog.accept()
    app.settle()
    assert [plot.header.title, *(axis.labelText for axis in plot.axes)] == [
        "Tablets",
        "Age",
        "Content",
    ]


@pytest.mark.parametrize("dated", [False, True])
def test_a_left_out_point_is_drawn_and_can_be_picked(app, tmp_path, dated):
    def time(batch, months):
        return f"{2021 if batch == ROWS[0][0] else 2025}-01-{1 + months:02}" if dated else months

    header = "Batch,Date,Assay" if dated else "Batch,Months,Assay"
    open_rows(app, tmp_path, header, [(b, time(b, m), y) for b, m, y in ROWS])
    set_lower_limit(app)
    app.session.apply("", lambda d: d.with_table(d.table.leave_out(ids(8))))
    app.settle()
    plot, (_batch, months, y) = app.page.plot, ROWS[8]
    crosses = plot.cloud._kinds == PointKind.LEFT_OUT
    assert (plot.cloud.x[crosses].tolist(), plot.cloud.y[crosses].tolist()) == ([months], [y])
    QTest.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=app.pixel(months, y, plot))
    assert app.session.selection.tolist() == [8]


def test_a_copied_table_keeps_its_labels_under_the_decimal_comma(app, tmp_path):
    open_rows(
        app,
        tmp_path,
        "Batch,Months,Assay",
        [('"1,5 2"' if b == "B01" else b, *r) for b, *r in ROWS],
    )
    app.do("decimal_comma")
    set_lower_limit(app)
    lines = app.page.listings[1]
    assert lines.grid.cells.index(0, 0).data() == "1,5 2"
    lines.copy_all()
    name, *numbers = QApplication.clipboard().text().splitlines()[1].split("\t")
    assert name == "1,5 2" and "," not in "".join(numbers)
