import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from gui.views.window.model_bar import ModelBar


def type_into(app, button, text):
    """Returns what the box held when its menu opened."""
    menu = button.menu()
    menu.popup(QPoint())
    box = menu.actions()[-1].defaultWidget()
    assert isinstance(box, QLineEdit)
    held = box.text()
    box.setText(text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    app.settle()
    return held


def test_formulas_are_typed_for_x_and_y_and_a_refused_one_is_kept(app):
    app.load(x=[1, 2, 3, 4], IS=[2, 4, 2, 4], Area=[6, 20, 14, 36])
    bar = app.window.view.findChild(ModelBar)
    type_into(app, bar.y_button, "Area/(IS")
    assert "Area/▸(IS" in app.notice
    assert type_into(app, bar.y_button, "Area/IS") == "Area/(IS"
    assert app.equation == "Area/IS = 1 + 2·x"
    assert type_into(app, bar.x_button, "1/(x+1)") == ""
    assert app.coefficients == pytest.approx([1, 2, 0], abs=1e-9)
    assert bar.x_button.text() == "x, 1/(x + 1)"
