"""Scrolling a page changes none of the controls that pass under the mouse."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QComboBox, QSlider

from tests.gui.driver import PLAIN


@pytest.mark.parametrize("example", ["drug", "workplace", "wiggles", "calibration", "batches"])
def test_the_wheel_changes_no_choice_and_no_slider(app, example):
    app.load_example(example)
    document, at = app.session.document, QPointF(5, 5)
    controls = [c for kind in (QComboBox, QSlider) for c in app.page.findChildren(kind)]
    assert controls
    for control in controls:
        for turn in 120, -120, -120:
            keys = Qt.MouseButton.NoButton, PLAIN, Qt.ScrollPhase.NoScrollPhase, False
            QApplication.sendEvent(control, QWheelEvent(at, at, QPoint(), QPoint(0, turn), *keys))
    app.settle()
    assert app.session.document is document
