import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QRadioButton,
    QSlider,
    QTabBar,
)

from gui.controllers.pages.registry import PAGES
from tests.gui.test_appearance import EXAMPLES

KINDS = QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QSlider, QTabBar


@pytest.mark.parametrize("page", PAGES)
def test_f6_and_tab_reach_every_control(app, page):
    app.load_example(EXAMPLES.get(page, "drug"))
    app.do(f"page.{page}")
    reached = set()
    for pane in range(5):
        app.plot.setFocus()
        for _step in range(pane):
            app.keys("F6")
        for _step in range(50):
            reached.add(QApplication.focusWidget())
            QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
    regions = app.panes.panel, app.panes.model_bar  # The toolbar only repeats the menus.
    controls = [c for region in regions for kind in KINDS for c in region.findChildren(kind)]
    assert app.panes.table in reached or page == "guess_r"
    assert app.plot in reached or not app.plot.isVisible()
    missed = [
        control.accessibleName() or control
        for control in controls
        if control.isVisible()
        and control.isEnabled()
        and not (isinstance(control, QRadioButton) and not control.isChecked())  # The arrows do.
        and (control.focusProxy() or control) not in reached
    ]
    assert missed == []
