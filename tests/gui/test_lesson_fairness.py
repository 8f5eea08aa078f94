"""A step gives nothing away, and passes only what it asked for."""

import pytest

from model.teaching.lessons import lessons
from tests.gui.student import Student
from tests.gui.test_lessons import texts_on_show


def test_the_lasso_step_has_no_sliders_for_other_predictors(app):
    student = Student(app).starts(lessons()[9], step=4)
    assert app.page.penalty.slider.isVisible()
    assert not app.page.held.isVisible()
    student.presses(student.bar.leave)
    app.load_example("process")
    assert app.page.held.isVisible()


def test_the_lasso_step_does_not_say_which_predictors_survive(app):
    Student(app).starts(lessons()[9], step=4)
    words = [text.casefold() for text in texts_on_show(app.panes)]
    assert any("synthetic" in text for text in words)
    assert not [text for text in words if "temperature" in text and "affect" in text]


@pytest.mark.parametrize("place", [(2, 31), (1, 26)])
def test_dragging_up_or_sideways_is_not_dragging_down(app, place):
    student = Student(app).starts(lessons()[2], step=3)
    student.moves(8, *place)
    student.fails("Not yet")
    student.moves(8, 8.6, 13)
    student.passes()
