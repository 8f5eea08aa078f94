"""Each lesson is played to its end. The answers are worked out here, apart from the model."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from model.teaching.lessons import lessons


class Student:
    def __init__(self, app):
        self.app, self.bar = app, app.panes.lesson_bar

    step = property(lambda self: self.app.window.classroom.board.step)

    def does(self, *actions):
        step = self.step
        self.app.click(self.bar.next)
        assert self.step == step
        assert self.bar.feedback.isVisible()
        for action in actions:
            action()
        self.reads_on()

    def answers(self, right):
        step = self.step
        for wrong in "no idea", f"{2 * right + 1:.4g}":
            self.app.enter(self.bar.answer, wrong)
            assert self.step == step
        self.app.enter(self.bar.answer, f"{right:.4g}")
        assert self.step == step + 1

    def reads_on(self):
        step = self.step
        self.app.click(self.bar.next)
        assert self.step == step + 1

    def numbers(self, *places):
        return [np.array(self.app.column(place), float) for place in places]


def least_squares(y, *xs):
    weights, sse, *_ = np.linalg.lstsq(np.column_stack([np.ones(len(y)), *xs]), y)
    return weights, sse


def first_line(student, app):
    student.answers(-11.4)
    student.answers(2.298)
    student.does(lambda: app.drag(app.point(4), app.pixel(5, 68)))
    student.does(lambda: app.click(app.panes.panel.header.changes.button))


def loss(student, app):
    def place_line():
        for x, y in list(app.plot.handles):
            app.drag(app.pixel(x, y), app.pixel(x, 106 - 11.4 * x))

    student.does(place_line)
    student.reads_on()
    app.click(app.page.reveal)
    student.answers(2.04)


def outliers(student, app):
    x, y = student.numbers(0, 1)
    student.does(lambda: app.drag(app.point(8), app.pixel(x[8], y.min())))
    student.does(lambda: app.do("leave_out"))
    student.answers(np.polyfit(x[:8], y[:8], 1)[0])


def matrices(student, app):
    student.answers(5)
    student.answers(106.2)
    student.does(lambda: app.drag(app.point(2), app.point(2) + QPoint(0, 120)))


def descent(student, app):
    def run():
        app.click(app.page.surface.viewport(), app.pixel(80, -5, app.page.surface))
        app.click(app.page.run)
        app.wait_until(lambda: not app.page.run.isChecked())

    student.does(run)
    student.does(lambda: app.enter(app.page.rate, "3"), run)
    assert "largest stable rate here is 2" in app.page.status.text()
    app.click(app.page.scaled)
    student.answers(2 / np.linalg.eigvalsh([[1, 3], [3, 11]]).max())


def overfitting(student, app):
    student.answers(4)
    student.does(lambda: app.enter(app.panes.model_bar.degree, "12"))
    student.answers(3)  # A cubic follows one period of a sine.


def predictors(student, app):
    *xs, y = student.numbers(0, 1, 2, 3)
    student.answers(1 - least_squares(y, *xs)[1][0] / (len(y) * y.var()))
    student.does(lambda: app.tick(app.panes.model_bar.x_button, "Team events"))
    student.answers(least_squares(y, *xs[:2])[0][2])


def nature(student, app):
    def draw():
        app.click(app.page.draws[0])

    terms = app.panes.model_bar.x_button
    student.does(draw, draw)
    assert "3 weights, but only 2 rows" in app.equation
    student.does(draw)
    student.does(
        lambda: app.tick(terms, "Powers and products", "x1²"), lambda: app.tick(terms, "x1")
    )
    x1, x2, y = student.numbers(0, 1, 2)
    student.answers(least_squares(y, x1**2, x2)[0][0])


PLAYS = first_line, loss, outliers, matrices, descent, overfitting, predictors, nature


@pytest.mark.parametrize(
    ("lesson", "play"), list(zip(lessons(), PLAYS, strict=True)), ids=[p.__name__ for p in PLAYS]
)
def test_a_lesson_can_be_finished_and_costs_no_open_work(app, answers, monkeypatch, lesson, play):
    monkeypatch.setattr("gui.controllers.classroom.new_seed", lambda: 7)
    app.click_cell(0, 1)
    app.write("99\n")
    app.window.classroom.start_lesson(lesson)
    app.settle()
    student = Student(app)
    play(student, app)
    assert "Well done" in student.bar.text.text()
    app.click(student.bar.leave)
    assert app.cell(0, 1) == "99"
    app.keys("Ctrl+Z")
    assert app.cell(0, 1) == "96"
    assert not answers.asked


def test_answers_are_typed_without_a_click_and_replace_a_wrong_one(app):
    app.window.classroom.start_lesson(lessons()[0])
    app.write("11.4\n-11.4\n2.3\n")
    assert app.window.classroom.board.step == 2
