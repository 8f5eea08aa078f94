import zipfile

import numpy as np
import pytest

from gui.controllers.session import OpenDocument
from gui.views.window import dialogs
from gui.views.window.lesson_editor import PART_NAMES, LessonEditor
from model.document import edits
from model.refusal import Refusal
from model.teaching.lessons.arranged import load_lesson
from model.teaching.lessons.staging import PARTS
from tests.gui.driver import Driver
from tests.homework import line_document


@pytest.fixture
def path(tmp_path, monkeypatch):
    path = tmp_path / "Lines.slopewise-lesson"
    monkeypatch.setattr(dialogs, "choose_destination", lambda *_where: path)
    return path


@pytest.fixture(autouse=True)
def agrees(monkeypatch, answers):
    monkeypatch.setattr(dialogs, "confirm", lambda *_asked: True)


def editor_after(app, action):
    app.window.panes_controller.panes.menus.actions[action].trigger()
    app.settle()
    return next(each for each in app.window.view.findChildren(LessonEditor) if each.isVisible())


def press(app, button):
    button.click()
    app.settle()


def reply(app, text):
    bar = app.window.panes_controller.panes.lesson_bar
    bar.answer.setText(text)
    press(app, bar.next)
    return app.window.classroom.board.play.solved


@pytest.fixture
def editor(app):
    """On two steps: one to read, and one that asks for the slope."""
    app.window.session.open(OpenDocument(line_document()))
    editor = editor_after(app, "add_step")
    editor.title.setText("Lines")
    editor.form.text.setPlainText("Look.")
    editor.form.parts["table"].click()
    editor.back.click()
    app.window.session.set_view(tab="diagnostics")
    editor = editor_after(app, "add_step")
    question = editor.form.homework
    question.kinds["figure"].trigger()
    editor.form.text.setPlainText("It rises.")
    return editor


def test_a_saved_lesson_plays_and_is_judged(app, application, editor, path):
    press(app, editor.save)
    application.open(path)
    student = Driver(application.windows[-1])
    student.settle()
    session, classroom = student.window.session, student.window.classroom
    assert classroom.board.hidden == {"table"}
    reply(student, "")
    assert session.current.view.tab == "diagnostics"
    assert {"equation", "coefficients"} <= classroom.board.hidden
    table = line_document().table
    x, y = (column.numbers(table.order.ids) for column in table.columns[:2])
    slope = np.polyfit(x, y, 1)[0]
    assert not reply(student, f"{slope * 1.1:.4f}")
    assert reply(student, f"{slope:.4f}")


def test_an_opened_lesson_can_be_reordered_and_saved_again(app, editor, path):
    press(app, editor.save)
    app.window.files.open(path)
    app.settle()
    editor = editor_after(app, "edit_lesson")
    editor.down.click()
    press(app, editor.save)
    first, second = load_lesson(path).steps
    assert (first.script.text, first.project.view.tab) == ("It rises.", "diagnostics")
    assert (second.script.text, second.script.hidden) == ("Look.", {"table"})


def test_trying_starts_at_the_chosen_step(app, editor):
    press(app, editor.play)
    assert app.window.classroom.board.play.step.wording() == "It rises. What is the slope?"


@pytest.mark.parametrize(("row", "solved"), [(3, True), (4, False)])
def test_a_step_can_ask_for_the_outlier_to_be_left_out(app, row, solved):
    session, document = app.window.session, line_document()
    document = edits.move_point(document, 3, {document.spec.y.columns[0]: 1e4})
    session.open(OpenDocument(document))
    editor = editor_after(app, "add_step")
    editor.title.setText("Outlier")
    editor.form.homework.kinds["outlier"].trigger()
    press(app, editor.play)
    assert not reply(app, "")
    session.apply("", lambda now: now.with_table(now.table.leave_out(np.array([row]))))
    assert reply(app, "") == solved


def test_unsaved_steps_hold_the_window_open(app, editor, path, monkeypatch):
    monkeypatch.setattr(dialogs, "confirm", lambda *_asked: False)
    assert not app.window.view.may_close()
    press(app, editor.save)
    editor_after(app, "edit_lesson").back.click()
    assert app.window.view.may_close()


def test_an_empty_step_is_named_and_not_saved(app, editor, path):
    editor.form.homework.remove.click()
    editor.form.text.clear()
    press(app, editor.save)
    assert editor.notice.isVisible()
    assert not path.exists()


@pytest.mark.parametrize(("contents", "reason"), [('{"format": 2}', "newer"), ("[", "damaged")])
def test_an_unreadable_file_is_refused(path, contents, reason):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("lesson.json", contents)
    with pytest.raises(Refusal, match=reason):
        load_lesson(path)


def test_a_new_lesson_starts_from_the_screen_and_its_limit(app):
    app.load_example("drug")
    form = editor_after(app, "edit_lesson").form
    form.homework.kinds["x_from_y"].trigger()
    assert form.homework.form.given.text() == "80"
    assert not form.homework.form.text.isVisible()
    assert form.parts["equation"].isVisible() and not form.parts["your_loss"].isVisible()


def test_the_text_of_a_step_words_its_multiple_choice_question(app):
    app.do("page.your_line")
    editor = editor_after(app, "add_step")
    assert editor.form.parts["your_loss"].isVisible()
    editor.title.setText("Choose")
    editor.form.homework.kinds["choice"].trigger()
    editor.form.homework.form.choices.setPlainText("up\ndown")
    app.choose(editor.form.homework.form.right, "down")
    press(app, editor.play)
    assert "Write the question" in editor.notice.text.text()
    editor.form.text.setPlainText("Which way?")
    press(app, editor.play)
    assert app.window.classroom.board.play.step.wording() == "Which way?"


def test_the_editor_offers_only_parts_that_exist():
    assert PART_NAMES.keys() <= PARTS
