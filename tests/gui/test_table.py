import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

SHIFT = Qt.KeyboardModifier.ShiftModifier
POTENCY = ["96", "84", "70", "58", "52"]


def names(app):
    return [column.name for column in app.session.document.table.columns]


def test_type_to_edit_with_either_decimal_mark_and_enter_moves_down(app):
    app.click_cell(1, 1)
    app.write("84.5\n70,5\n")
    assert app.column(1) == ["96", "84.5", "70.5", "58", "52"]
    assert app.table.currentIndex().row() == 3


def test_the_blank_row_appends_and_tab_moves_on(app):
    app.click_cell(5, 0)
    app.write("6\t40\t7\t31\n")
    assert app.column(0)[5:] == ["6", "7"]
    assert app.column(1)[5:] == ["40", "31"]
    assert app.session.analysis.fit.n == 7


def test_text_stays_in_its_cell_marked_and_its_row_is_counted(app):
    app.click_cell(2, 1)
    app.write("<b>low\n")
    assert app.cell(2, 1) == "<b>low"
    assert app.cell(2, 1, Qt.ItemDataRole.BackgroundRole) is not None
    assert "&lt;b&gt;low” is not a number" in app.cell(2, 1, Qt.ItemDataRole.ToolTipRole)
    assert (app.session.analysis.fit.n, app.session.analysis.rows_left_out) == (4, 1)


def test_an_ambiguous_number_is_not_guessed(app):
    app.click_cell(2, 1)
    app.write("1,200\n")
    assert app.cell(2, 1) == "1,200"
    assert "1200" in app.notice


def test_opening_an_editor_loses_no_digits(app):
    app.load(x=[1, 2, 3], y=[1 / 3, 2, 4])
    app.click_cell(0, 1)
    app.keys("F2")
    app.write("\n")
    assert float(app.cell(0, 1)) == 1 / 3
    assert not app.session.work.unsaved


def test_copy_cut_and_paste_a_block(app):
    app.click_cell(0, 0)
    app.click_cell(1, 1, SHIFT)
    app.keys("Ctrl+X")
    assert QApplication.clipboard().text() == "1\t96\n2\t84\n"
    assert app.column(1) == ["", "", *POTENCY[2:]]
    app.click_cell(5, 0)
    app.keys("Ctrl+V")
    assert app.column(1) == ["", "", *POTENCY[2:], "96", "84"]
    app.keys("Ctrl+Z")
    assert len(app.column(1)) == 5


def test_a_pasted_header_names_the_columns(app):
    QApplication.clipboard().setText("Dose\tEffect\tLot\r\n1\t2,5\ta\r\n2\t4,5\tb\r\n")
    app.click_cell(0, 0)
    app.keys("Ctrl+V")
    assert names(app) == ["Dose", "Effect", "Lot"]
    assert app.column(1) == ["2.5", "4.5", *POTENCY[2:]]


def test_a_formula_is_defused_for_spreadsheets_but_not_for_ourselves(app):
    app.click_cell(0, 1)
    app.write("=1+1\n")
    app.click_cell(0, 1)
    app.keys("Ctrl+C")
    assert QApplication.clipboard().text() == "'=1+1\n"
    app.click_cell(1, 1)
    app.keys("Ctrl+V")
    assert app.cell(1, 1) == "=1+1"
    QApplication.clipboard().clear()


def test_rows_can_be_inserted_deleted_left_out_and_sorted(app):
    app.click_cell(1, 1)
    app.do("insert_row")
    assert app.column(1) == ["96", "", *POTENCY[1:]]
    app.do("delete_rows")
    app.click_cell(4, 1)
    app.keys("Ctrl+L")
    assert app.weights == pytest.approx([109, -12.8])
    app.do("sort_ascending")
    assert app.column(1) == POTENCY[::-1]
    app.click_cell(0, 1)
    app.do("use_again")
    assert app.weights == pytest.approx([106.2, -11.4])


def test_columns_can_be_inserted_renamed_and_deleted(app):
    app.click_cell(0, 0)
    app.do("rename_column")
    app.write("<i>Age\n")
    assert app.equation == "Potency = 106.2 − 11.4·<i>Age"
    assert app.panes.panel.header.equation.label.textFormat() == Qt.TextFormat.PlainText
    assert "<i>Age" in app.plot.axes[0].label.toPlainText()
    app.do("insert_column")
    assert names(app) == ["<i>Age", "Column 2", "Potency"]
    app.click_cell(0, 0)
    app.do("delete_columns")
    assert "Choose a column" in app.equation
    app.keys("Ctrl+Z")
    assert app.weights == pytest.approx([106.2, -11.4])


def test_fitted_and_residual_columns(app):
    app.do("fitted_columns")
    assert np.array(app.column(2), float) == pytest.approx([94.8, 83.4, 72, 60.6, 49.2])
    assert np.array(app.column(3), float) == pytest.approx([1.2, 0.6, -2, -2.6, 2.8])


def test_a_table_typed_from_nothing_counts_as_data(app):
    app.do("new")
    app.click_cell(0, 0)
    app.write("1\t3\t2\t5\t")
    assert app.equation == "y = 1 + 2·x"
    assert not app.panes.panel.header.changes.isVisible()
    assert [row[2] for row in app.page.weights.listing.rows] == ["—", "—"]


def test_the_model_is_chosen_in_the_window(app):
    bar, x, y = app.panes.model_bar, np.arange(1, 6), np.array(POTENCY, float)
    app.enter(bar.degree, "2")
    assert app.weights == pytest.approx(np.polyfit(x, y, 2)[::-1])
    app.keys("Ctrl+Z")
    app.enter(bar.degree, "1")
    app.tick(bar.y_button, "log(Potency)")
    assert app.weights == pytest.approx(np.polyfit(x, np.log(y), 1)[::-1])
    app.tick(bar.options, "Weight the rows by", "1/x")
    assert app.weights == pytest.approx(np.polyfit(x, np.log(y), 1, w=x**-0.5)[::-1])
    app.click(bar.intercept)
    assert app.weights == pytest.approx([np.log(y).sum() / x.sum()])


def test_questions_are_typed_and_results_copied(app):
    app.enter(app.page.questions.new, "60,5")
    assert app.page.questions.rows[2].value.text() == "→ 4.009"
    app.enter(app.page.predict_at, "3")
    assert app.page.prediction.text() == "→ 72"
    app.do("copy_results")
    copied = QApplication.clipboard().text()
    assert all(part in copied for part in (app.equation, "\t-11.4\t", "MSE\t4.08", "\t4.009\t"))


def test_a_new_table_takes_typing_at_once_and_enter_returns_to_where_the_tabs_began(app):
    app.do("new")
    app.write("1\t2\n3\t4\n\t6\n")
    assert (app.column(0), app.column(1)) == (["1", "3", ""], ["2", "4", "6"])
    app.click_cell(0, 1)
    app.write("7\n8\n")
    assert app.column(1) == ["7", "8", "6"]


def test_an_arrow_ends_a_typed_entry_but_moves_within_one_opened_by_f2(app):
    app.click_cell(0, 0)
    app.write("3")
    app.keys("Right")
    app.write("7\n")
    assert (app.cell(0, 0), app.cell(0, 1)) == ("3", "7")
    app.keys("F2, End, Left")
    app.write("0\n")
    assert app.cell(1, 1) == "804"
