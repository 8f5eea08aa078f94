import pytest

from gui.views.window.import_dialog import ImportDialog
from tests.gui.test_files import open_text
from tests.gui.test_table import paste


@pytest.mark.parametrize(
    ("text", "clicks", "weights"),
    [
        ("x,y\n1,(1)\n2,1\n3,3\n", ["-1"], [-3, 2]),
        ("x,y\n1,(1)\n2,2\n3,3\n", ["1"], [0, 1]),
        ("x\ty\n1\t(1,200)\n2\t2,200\n3\t3,200\n", ["1,200", "1200"], [200, 1000]),
        ("x,y\n1,2 mg\n2,4 mg\n3,6 mg\n4,1 mL\n", ["Use only mg"], [0, 2]),
    ],
)
def test_each_doubt_takes_one_click(app, tmp_path, text, clicks, weights):
    open_text(app, tmp_path / "table.txt", text)
    dialog = app.window.view.findChild(ImportDialog)
    for answer in clicks:
        assert not dialog.open_button.isEnabled()
        app.click(next(button for button in dialog.readings if button.text() == answer))
    assert not dialog.notice.isVisible()
    app.click(dialog.open_button)
    assert app.coefficients == pytest.approx(weights)


def test_an_answer_shows_in_the_preview_and_can_be_changed(app, tmp_path):
    open_text(app, tmp_path / "table.txt", "x y\n7 1 96\n5 2 84\n9 3 70\n")
    dialog = app.window.view.findChild(ImportDialog)
    app.click(dialog.readings[1])
    assert dialog.choices["align"].currentText() == "Line up at the right"
    app.choose(dialog.choices["align"], "Line up at the left")
    app.click(dialog.open_button)
    assert [column.name for column in app.session.document.table.columns] == ["x", "y", "Column 3"]


def test_a_pasted_table_that_is_typed_across_takes_one_click(app):
    paste(app, "Year 2018 2019 2020\nSales 1200 1300 1400", 0, 0)
    dialog = app.window.view.findChild(ImportDialog)
    shown = {field for field, control in dialog.choices.items() if control.isVisible()}
    assert shown == {"variables_in", "separator", "decimal", "dates"}
    app.click(dialog.readings[0])
    assert dialog.choices["variables_in"].currentText() == "A row"
    app.click(dialog.open_button)
    assert app.coefficients[1] == pytest.approx(100)
