"""One stage of the calculation fills its room, and keeps still in a drag."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QImage

from gui.views.window.slide import slide_png


def ink_of(image):
    """The shares of the width and height at which it begins and ends: left, right, top, bottom."""
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = np.frombuffer(grey.constBits(), np.uint8).reshape(grey.height(), -1)
    rows, columns = np.nonzero(pixels[:, : grey.width()] < 128)
    across, down = columns / grey.width(), rows / grey.height()
    return across.min(), across.max(), down.min(), down.max()


def show_stage(app, stage):
    app.load_example("drug")
    app.do("page.work")
    app.click(app.page.stages[stage])
    return app.page.sheet


@pytest.mark.parametrize("stage", range(6))
def test_a_stage_fills_its_room_and_is_centred(app, stage):
    sheet = show_stage(app, stage)
    assert sheet.verticalScrollBar().maximum() == sheet.horizontalScrollBar().maximum() == 0
    left, right, _top, _bottom = ink_of(sheet.steps[0][1].grab().toImage())
    assert left == pytest.approx(1 - right, abs=0.05)
    _left, _right, top, bottom = ink_of(sheet.grab().toImage())
    assert right - left > 0.8 or bottom - top > 0.75


def test_a_slide_is_filled_and_leaves_the_window_as_it_was(app):
    sheet = show_stage(app, 0)
    before = sheet.grab().toImage()
    slide = QImage.fromData(slide_png(app.panes.slide()))
    left, right, _top, bottom = ink_of(slide.copy(0, 810, 1920, 270))
    assert left == pytest.approx(1 - right, abs=0.05)
    assert 0.7 < bottom < 0.98
    app.settle()
    assert sheet.grab().toImage() == before


def test_the_numbers_change_in_a_drag_and_keep_their_places(app):
    formula = show_stage(app, 1).steps[0][1]
    start, layouts, numbers = app.point(2), [], set()
    app.press(start)
    for step in range(12, 40):
        app.move(start - QPoint(0, step))
        layouts.append((formula.scale, formula.geometry(), formula.rects))
        numbers.add(formula.pieces)
    app.release(start)
    assert len(numbers) > 20
    assert all(layout == layouts[2] for layout in layouts[2:])


def test_the_bar_of_the_design_matrix_is_not_cut_off_the_first_line(app):
    app.do("page.work")
    words = app.page.sheet.steps[0][0]
    assert "X̄" in words.text()
    image = words.grab().toImage()
    assert len({image.pixel(x, 0) for x in range(image.width())}) == 1
