"""What a hurried student types and does, and what the back of the room can see."""

import pytest
from PySide6.QtWidgets import QLabel

from model.teaching.lessons import lessons
from tests.gui.student import Student


@pytest.fixture
def student(app):
    return Student(app)


@pytest.mark.parametrize(
    ("lesson", "step", "right", "wrong"),
    [
        (1, 1, "giảm 11,4", "tăng 11,4"),
        (1, 1, "It falls by 11.4 a year", "rises by 11.4"),
        (1, 1, "giảm -11,4", "không giảm 11,4"),
        (3, 2, "gấp 25 lần", "25.2"),
        (4, 1, "55,0", "55.4"),
        (4, 2, "106", "106.7"),
        (8, 5, "y = 28", "28.2"),
        (9, 3, "2 trong 5", "3 out of 5"),
        (9, 5, "5 phần trăm", "0.05 %"),
        (9, 5, "5 per cent", "5"),
    ],
)
def test_an_answer_is_judged_by_what_it_means(student, lesson, step, right, wrong):
    student.starts(lessons()[lesson - 1], step)
    student.bar.answer.setText(wrong)
    student.fails()
    student.bar.answer.setText(right)
    student.passes()


def test_an_answer_not_yet_checked_outlasts_a_change_of_look(app, student):
    student.starts(lessons()[0])
    app.write("-11")
    app.do("language.vi")
    assert student.bar.answer.text() == "-11"
    student.presses(student.bar.skip)
    assert student.bar.answer.text() == ""
    student.presses(student.bar.skip)
    student.picks(1)
    app.do("dark")
    assert student.bar.choices.checkedId() == 1


def test_a_hidden_stable_rate_goes_unmentioned(app, student):
    student.starts(lessons()[4], step=4)
    assert app.page.status.text() == "Step 0."
    student.descends("0.5")
    assert app.page.status.text().endswith("the loss grows.")


def test_too_high_a_rate_crosses_the_valley_many_times_and_ever_wider(app, student):
    student.starts(lessons()[4], step=2).predicts(2)
    misses = app.window.classroom.board.descent.path[:, 1] + 11.4
    assert len(misses) > 8
    assert all(-1.5 < ratio < -1 for ratio in misses[1:] / misses[:-1])


def test_skipping_stops_the_sampling(app, student):
    student.starts(lessons()[10])
    app.page.run.click()
    student.bar.skip.click()
    assert not app.page.run.isChecked()


def test_a_lesson_does_not_offer_to_reveal_natures_function(app, student):
    student.starts(lessons()[7], step=4)
    assert app.page.score.isVisible()
    assert not app.page.reveal.isVisible()


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.title["en"])
def test_the_pictures_of_every_step_take_half_a_projector(app, student, lesson):
    app.do("language.vi")
    app.do("presentation")
    app.window.view.showNormal()
    app.window.view.resize(1280, 720)
    for number in range(len(lesson.steps)):
        student.starts(lesson, number + 1)
        centre = app.panes.centre
        assert centre.width() * centre.height() >= 1280 * 720 / 2, number
        assert app.panes.panel.isHidden() or not app.page.horizontalScrollBar().maximum(), number


def test_the_controls_of_make_data_stay_put_when_the_equation_wraps(app, student):
    app.do("page.make_data")
    view, header = app.window.view, app.panes.panel.header
    place, height = app.page.noise.mapTo(view, view.rect().topLeft()), header.height()
    student.sets_degree(8)
    app.wait_until(lambda: header.height() > height, seconds=10)
    assert app.page.noise.mapTo(view, view.rect().topLeft()) == place


def test_the_game_does_not_invite_points_that_would_not_count(app):
    def invitations():
        labels = app.panes.centre.findChildren(QLabel)
        return [label for label in labels if label.isVisible() and "Double-click" in label.text()]

    app.do("page.game")
    app.click(app.page.start)
    assert "from Nature" in app.plot.empty_text.text()
    assert not invitations()
    app.click(app.panes.lesson_bar.leave)
    assert invitations()


def test_a_descent_does_not_run_on_into_the_next_step(app, student):
    student.starts(lessons()[4])
    app.page.run.click()
    student.bar.skip.click()
    assert not app.page.run.isChecked()


def test_a_step_about_the_two_errors_shows_no_interval(app, student):
    student.starts(lessons()[5])
    assert app.page.errors.listing.header == ("", "Rows", "MSE")
