import numpy as np
import pytest
from PySide6.QtCore import QLocale, QMimeData, Qt
from PySide6.QtWidgets import QApplication, QMessageBox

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
    assert not app.session.current.unsaved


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
    app.click_cell(0, 0)
    app.write("9\n")
    QApplication.clipboard().setText("Dose\tEffect\tLot\r\n1\t2,5\ta\r\n2\t4,5\tb\r\n")
    app.click_cell(0, 0)
    app.keys("Ctrl+V")
    answer(app, "Column names")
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
    assert app.coefficients == pytest.approx([109, -12.8])
    app.do("sort_ascending")
    assert app.column(1) == POTENCY[::-1]
    app.click_cell(0, 1)
    app.do("use_again")
    assert app.coefficients == pytest.approx([106.2, -11.4])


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
    assert app.coefficients == pytest.approx([106.2, -11.4])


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
    assert [row[2] for row in app.page.coefficients.listing.rows] == ["—", "—"]


def test_the_model_is_chosen_in_the_window(app):
    bar, x, y = app.panes.model_bar, np.arange(1, 6), np.array(POTENCY, float)
    app.enter(bar.degree, "2")
    assert app.coefficients == pytest.approx(np.polyfit(x, y, 2)[::-1])
    app.keys("Ctrl+Z")
    app.enter(bar.degree, "1")
    app.tick(bar.y_button, "log(Potency)")
    assert app.coefficients == pytest.approx(np.polyfit(x, np.log(y), 1)[::-1])
    app.tick(bar.options, "Weight the rows by", "1/x")
    assert app.coefficients == pytest.approx(np.polyfit(x, np.log(y), 1, w=x**-0.5)[::-1])
    app.click(bar.intercept)
    assert app.coefficients == pytest.approx([np.log(y).sum() / x.sum()])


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


@pytest.fixture(autouse=True)
def own_clipboard(qapp, monkeypatch):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale("en_US"))
    yield
    qapp.clipboard().clear()


def paste(app, text, row, column, html=""):
    data = QMimeData()
    data.setText(text)
    if html:
        data.setHtml(html)
    QApplication.clipboard().setMimeData(data)
    app.click_cell(row, column)
    app.keys("Ctrl+V")


def answer(app, label):
    (box,) = (box for box in app.window.view.findChildren(QMessageBox) if box.isVisible())
    app.click(next(button for button in box.buttons() if button.text().startswith(label)))


@pytest.mark.parametrize("word", ["OVRFLW", "vial broke"])
def test_a_pasted_cell_never_changes_row(app, word):
    paste(app, f"{word}\n22\n33\n", 2, 1)
    assert app.column(1) == ["96", "84", word, "22", "33"]


@pytest.mark.parametrize(
    ("label", "name", "cells"),
    [
        ("Cell", "Potency", ["leak", "22", "33", "58", "52"]),
        ("Column name", "leak", ["22", "33", "70", "58", "52"]),
        ("Cancel", "Potency", POTENCY),
    ],
)
def test_a_lone_word_at_the_top_is_asked_about(app, label, name, cells):
    paste(app, "leak\n22\n33\n", 0, 1)
    assert app.column(1) == POTENCY
    answer(app, label)
    assert (names(app)[1], app.column(1)) == (name, cells)


def test_several_words_at_the_top_are_asked_about_too(app):
    paste(app, "leak\tbroke\n22\t7\n33\t8\n", 0, 1)
    answer(app, "Cells")
    assert app.column(1) == ["leak", "22", "33", "58", "52"]


MASSES = "Mass\tLength\n10\t1.2\n20\t2.1\n30\t3.3\n"


@pytest.mark.parametrize("text", [MASSES, MASSES.replace("\t", ","), MASSES.partition("\n")[2]])
def test_a_table_pasted_over_an_untouched_example_replaces_it(app, text):
    paste(app, text, 0, 0)
    assert app.column(0) == ["10", "20", "30"]
    assert app.coefficients[1] == pytest.approx(0.105)
    assert not app.session.document.questions


def test_a_table_pasted_over_other_work_can_open_by_itself(app, answers):
    paste(app, "1", 4, 1)
    paste(app, MASSES, 0, 0)
    answer(app, "Open as a new table")
    assert (names(app), app.column(0)) == (["Mass", "Length"], ["10", "20", "30"])


def test_a_repeat_of_the_columns_own_name_is_a_header_anywhere(app):
    paste(app, "potency\n22\n33\n", 5, 1)
    assert app.column(1) == [*POTENCY, "22", "33"]


@pytest.mark.parametrize(
    ("label", "cells"), [("1200", ["950", "1200", "1450"]), ("1.2", ["950", "1.2", "1.45"])]
)
def test_a_number_with_two_readings_is_asked_about(app, label, cells):
    paste(app, "950\n1.200\n1.450\n", 0, 1)
    assert app.column(1) == POTENCY
    answer(app, label)
    assert app.column(1)[:3] == cells
    app.do("undo")
    assert app.column(1) == POTENCY


def test_a_date_with_two_readings_is_asked_about(app):
    paste(app, "01/02/2025\n01/03/2025\n", 0, 0)
    answer(app, "2025-01-02")
    assert app.column(0)[:2] == ["2025-01-02", "2025-01-03"]


@pytest.mark.parametrize(
    ("html", "meant"),
    [
        ('<td align="right" sdval="1200" sdnum="1031;0;#.##0"><b>1.200</b></td>', "1200"),
        ('<td align="right" sdval="1.2004" sdnum="1033;0;0.000">1.200</td>', "1.2"),
        ('<td sdval="1199,6" sdnum="1031;0;#.##0"><font>1.200</font></td>', "1200"),
        ('<td class=xl24 x:num="1200">1.200</td>', "1200"),
        (r'<style>table {mso-displayed-decimal-separator:"\,";}</style><td>1.200</td>', "1200"),
        (r'<style>table {mso-displayed-decimal-separator:"\.";}</style><td>1.200</td>', "1.2"),
        ('<td data-sheets-value="{&quot;1&quot;:3,&quot;3&quot;:1200}">1.200</td>', "1200"),
    ],
)
def test_a_spreadsheets_html_settles_the_decimal_mark(app, html, meant):
    paste(app, "950\n1.200\n", 0, 1, html)
    assert app.column(1)[:2] == ["950", meant]


def test_one_pasted_cell_fills_the_selection_as_it_was_answered(app):
    QApplication.clipboard().setText("1.200\r\n")
    app.click_cell(0, 1)
    app.click_cell(1, 1, SHIFT)
    app.keys("Ctrl+V")
    answer(app, "1200")
    assert app.column(1) == ["1200", "1200", *POTENCY[2:]]


@pytest.mark.parametrize(("locale", "text"), [("en_US", "1.234"), ("vi_VN", "1,234")])
def test_a_copy_suits_the_systems_spreadsheet_and_comes_back(app, monkeypatch, locale, text):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale(locale))
    app.load(x=[1, 2, 3], y=[1.234, 2, 4])
    app.click_cell(0, 1)
    app.keys("Ctrl+C")
    data = QApplication.clipboard().mimeData()
    assert data.text() == f"{text}\n"
    assert 'x:num="1.234" sdval="1.234"' in data.html()
    app.click_cell(2, 1)
    app.keys("Ctrl+V")
    assert app.column(1) == ["1.234", "2", "1.234"]
