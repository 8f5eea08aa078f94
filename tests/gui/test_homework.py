import csv
import re
import shutil

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from gui.controllers.homework import drafts
from gui.controllers.session import OpenDocument
from gui.controllers.window.lessons import menu_entries
from gui.views.homework import dialogs as homework_dialogs
from gui.views.homework.dialogs import SignIn
from gui.views.homework.editor import Editor
from gui.views.homework.gradebook import GradebookDialog
from gui.views.window import dialogs
from model.teaching.homework import files
from model.teaching.homework.assignment import MarkingRule
from model.teaching.homework.gradebook import save_gradebook
from model.teaching.homework.marking import mark_folder
from tests.gui.driver import Driver
from tests.homework import assignment_on, hand_in, line_assignment, line_document, right_answers


@pytest.fixture(autouse=True)
def saves_later(monkeypatch, answers):
    def ask(_parent):
        answers.asked.append("hand-in")
        return "later"

    monkeypatch.setattr(homework_dialogs, "ask_to_hand_in", ask)
    monkeypatch.setattr(dialogs, "confirm", lambda _parent, text: bool(answers.asked.append(text)))


@pytest.fixture
def copies(tmp_path):
    paths = files.copy_paths(tmp_path / "Week 3.slopewise-teacher")
    files.save_copies(*paths, line_assignment())
    return paths


def opened(application, path):
    application.open(path)
    app = Driver(application.windows[-1])
    app.settle()
    return app


def signed_in(application, path, student_id="SV 1"):
    app = opened(application, path)
    dialog = app.window.view.findChild(SignIn)
    assert dialog.focusWidget() is dialog.name
    dialog.name.setText("Lê An")
    dialog.student_id.setText(student_id)
    dialog.start.click()
    app.settle()
    return app, app.window.homework.answering.panel


def type_into(app, field, text):
    field.window().activateWindow()
    QApplication.processEvents()
    field.setFocus()
    field.selectAll()
    app.write(text)


def test_homework_is_set_answered_and_marked(application, app, answers, tmp_path, monkeypatch):
    app.session.open(OpenDocument(line_document()))
    app.do("set_homework")
    editor = app.window.view.findChild(Editor)
    form = editor.form
    assert editor.focusWidget() is editor.title
    editor.title.setText("Week 3")
    editor.kinds["figure"].trigger()
    form.figure.setCurrentIndex(1)
    form.figure.activated.emit(1)
    for kind, given in ("x_from_y", "8"), ("y_from_x", "10,0"):
        editor.kinds[kind].trigger()
        type_into(app, form.given, given)
    editor.kinds["choice"].trigger()
    form.text.setPlainText("The effect…")
    form.choices.setPlainText("rises\nstays")
    editor.save.click()
    app.settle()
    assert editor.notice.text.text() == "Question 4: Say which choice is right."
    form.right.setCurrentIndex(0)
    form.right.activated.emit(0)
    form.choices.setPlainText("falls\nrises\nstays")
    assert editor.sampled.isChecked()
    answers.destination = tmp_path / "hw.slopewise-teacher"
    editor.save.click()
    app.settle()
    assert "hw (for students).slopewise-homework" in app.notice

    student, panel = signed_in(application, tmp_path / "hw (for students).slopewise-homework")
    assert student.window is not app.window and len(student.session.document.table) == 31
    assert panel.boxes[2].wording.text() == "By the fit, what is effect when dose = 10?"
    type_into(student, panel.boxes[0].field, "steep")
    assert panel.boxes[0].hint.text() == "Type a number."
    for box, text in zip(panel.boxes[:3], right_answers(student.session.document), strict=False):
        type_into(student, box.field, text.replace(".", ","))
    panel.boxes[3].choices.button(1).click()
    (folder := tmp_path / "in").mkdir()
    answers.destination = folder / "an.slopewise-handin"
    student.do("save")
    assert answers.suggested.name == "Week 3 - SV 1 - Lê An.slopewise-handin"
    assert student.window.view.close() and not answers.asked
    assert not list(drafts.folder().glob("*.*"))

    monkeypatch.setattr(homework_dialogs, "choose_folder", lambda *_arguments: folder)
    app.do("mark_homework")
    answers.destination = tmp_path / "marks.csv"
    app.window.view.findChild(GradebookDialog).exports[".csv"].click()
    app.settle()
    (row,) = csv.DictReader(answers.destination.read_text("utf-8-sig").splitlines())
    assert (row["Full name"], row["Total points (4)"]) == ("Lê An", "4")


def test_the_teachers_copy_reopens_for_editing(application, answers, copies):
    before = files.load(copies[0])
    app = opened(application, copies[0])
    editor = app.window.view.findChild(Editor)
    assert (editor.title.text(), editor.questions.count()) == ("Week 3", 5)
    type_into(app, editor.form.points, "0,5")
    editor.down.click()
    editor.reject()
    assert not app.window.view.close() and "not saved" in answers.asked.pop()
    app.do("set_homework")
    answers.destination = copies[0]
    app.window.view.findChild(Editor).save.click()
    app.settle()
    after = files.load(copies[1]).paper
    assert (after.id, after.data) == (before.paper.id, before.paper.data) and not answers.asked
    assert after.questions[1].points == 0.5


def test_a_students_own_work_keeps_its_window(application, app, copies):
    app.load(x=[1, 2, 3], y=[2, 4, 7])
    current = app.session.current
    app.window.files.open(copies[1])
    Driver(application.windows[1])
    assert app.session.current is current and application.windows[1].view.findChild(SignIn)


def test_answers_outlast_closing_and_a_change_of_language(application, answers, copies):
    app, panel = signed_in(application, copies[1])
    panel.boxes[4].field.setPlainText("Vì vậy")
    app.window.rebuild()
    assert app.window.homework.answering.panel.boxes[4].field.toPlainText() == "Vì vậy"
    assert app.window.view.close() and answers.asked == ["hand-in"]
    assert drafts.interrupted_drafts() == []
    assert signed_in(application, copies[1], "sv1")[1].boxes[4].field.toPlainText() == "Vì vậy"
    assert signed_in(application, copies[1], "sv2")[1].boxes[4].field.toPlainText() == ""
    again, panel = signed_in(application, copies[1], "SV1")
    assert panel is None and "already open" in again.notice


def test_answers_come_back_after_a_crash(application, copies, tmp_path):
    app, panel = signed_in(application, copies[1])
    panel.boxes[0].field.setText("0,8")
    app.wait_until(lambda: list(drafts.folder().glob("*.slopewise-handin")))
    (draft,) = drafts.folder().glob("*.slopewise-handin")
    shutil.copy(draft, tmp_path / "as it was")
    app.window.view.close()
    shutil.copy(tmp_path / "as it was", draft)
    draft.with_suffix(".lock").touch()
    application.start([])
    app = Driver(application.windows[-1])
    assert app.window.homework.answering.panel.boxes[0].field.text() == "0,8"
    assert app.window.view.windowTitle().startswith("Week 3 *")


def test_a_hand_in_reopens_from_either_file(application, copies, tmp_path):
    path = hand_in(tmp_path, files.load(copies[1]), "SV1")
    app = opened(application, path)
    app.window.homework.answering.panel.boxes[0].field.setText("5")
    app.do("save")
    assert app.window.view.close()
    _app, panel = signed_in(application, copies[1])
    assert panel.boxes[0].field.text() == "5" and panel.boxes[3].choices.checkedId() == 1


def test_a_student_who_changes_the_data_is_told_and_can_go_back(application, copies):
    app, panel = signed_in(application, copies[1])
    given = app.equation
    app.panes.show_table(True)
    app.click_cell(0, 1)
    app.do("sort_descending")
    assert not panel.strayed.isVisible()
    app.click_cell(0, 1)
    for stray in lambda: app.do("leave_out"), lambda: app.do("new"):
        stray()
        assert panel.strayed.isVisible()
        panel.go_back.click()
        app.settle()
        assert not panel.strayed.isVisible() and app.equation == given


def test_a_teachers_unfinished_questions_come_back_after_a_crash(application, copies, tmp_path):
    app = opened(application, copies[0])
    editor = app.window.view.findChild(Editor)
    editor.kinds["choice"].trigger()
    editor.form.text.setPlainText("Half a ques")
    type_into(app, editor.form.points, "x")
    app.wait_until(lambda: list(drafts.folder().rglob("*.slopewise-teacher")))
    assert drafts.interrupted_drafts() == []
    app.window.secure()
    (draft,) = drafts.folder().rglob("*.slopewise-teacher")
    shutil.copy(draft, left := draft.with_stem("crashed"))
    application.start([])
    again = Driver(application.windows[-1])
    again.settle()
    editor = again.window.view.findChild(Editor)
    assert again.window is not app.window and again.equation == app.equation
    assert (editor.title.text(), editor.questions.item(5).text()) == ("Week 3", "6. Half a ques")
    assert again.window.homework.setting.path == copies[0]
    assert again.window.view.windowTitle().startswith("Week 3")
    editor.questions.setCurrentRow(5)
    editor.remove.click()
    app.wait_until(lambda: not left.exists())
    app.window.view.findChild(Editor).remove.click()


def test_questions_that_the_teacher_drops_do_not_come_back(application, copies, monkeypatch):
    app = opened(application, copies[0])
    app.window.view.findChild(Editor).title.setText("Week 4")
    app.wait_until(lambda: list(drafts.folder().rglob("*.slopewise-teacher")))
    monkeypatch.setattr(dialogs, "confirm", lambda *_arguments: True)
    assert app.window.view.close()
    assert not list(drafts.folder().rglob("*.*"))


def test_the_plot_keeps_its_room_beside_the_questions(application, copies):
    files.save_copies(*copies, assignment_on(line_document(), [("figure", {"hides": "nothing"})]))
    app = opened(application, copies[1])
    app.window.view.resize(1280, 690)
    dialog = app.window.view.findChild(SignIn)
    dialog.name.setText("An")
    dialog.student_id.setText("1")
    dialog.start.click()
    app.settle()
    assert app.plot.width() > 520
    app.window.homework.answering.panel.table.click()
    assert app.panes.shows_table


def test_the_editor_and_the_gradebook_follow_the_decimal_comma(application, app, tmp_path):
    app.do("decimal_comma")
    assignment = assignment_on(line_document(), [("x_from_y", {"given": 8.125, "points": 1.5})])
    assignment = assignment._replace(rules=(MarkingRule(0.25, False, None),))
    files.save_copies(*(paths := files.copy_paths(tmp_path / "hw")), assignment)
    app = opened(application, paths[0])
    editor = app.window.view.findChild(Editor)
    form = editor.form
    assert [f.text() for f in (form.given, form.tolerance, form.points)] == [
        "8,1250",
        "0,25",
        "1,5",
    ]
    assert not re.search(r"\d\.\d", form.preview.text())
    form.text.setPlainText("Find it")
    assert "8,125" in form.preview.text()
    form.text.clear()
    (folder := tmp_path / "in").mkdir()
    hand_in(folder, assignment, "1.5", lambda _document: ["6.4"])
    book = mark_folder(assignment, folder)
    marks = GradebookDialog(app.window.view, book).table.model()
    assert marks.headerData(3, Qt.Orientation.Horizontal) == "Q1 (1,5)"
    student, *_rest, answer, right = (marks.index(0, place).data() for place in range(6))
    assert (student, answer, right[:3]) == ("1.5", "6.4", "6,4")
    save_gradebook(tmp_path / "marks.csv", book)
    assert "Q1 (1.5)" in (tmp_path / "marks.csv").read_text("utf-8-sig")


def test_what_is_asked_is_hidden_and_an_action_is_recorded(application, tmp_path):
    paths = files.copy_paths(tmp_path / "hw.slopewise-teacher")
    asked = [("figure", {"figure": "w1"}), ("outlier", {})]
    files.save_copies(*paths, assignment_on(line_document(), asked))
    app, panel = signed_in(application, paths[1])
    panes = app.window.panes_controller.panes
    assert not panes.panel.page.coefficients.isVisible() and panes.panel.page.figures.isVisible()
    assert not panes.panel.header.box.isVisible()
    for name in "copy_results", "script", "report.pdf", "page.work", "fitted_columns", "pairs":
        assert not panes.menus.actions[name].isEnabled()
    app.session.apply("", lambda d: d.with_table(d.table.leave_out(np.array([4]))))
    panel.boxes[1].record.click()
    assert panel.boxes[1].field.text() == "5"


def test_a_hidden_slope_can_be_worked_out_from_what_the_student_is_given(application, tmp_path):
    paths = files.copy_paths(tmp_path / "hw.slopewise-teacher")
    files.save_copies(*paths, assignment_on(line_document(), [("figure", {})], sample_size=30))
    app, panel = signed_in(application, paths[1])
    app.settle()
    assert panel.boxes[0].wording.text() == "What is the slope?"
    assert panel.hiding_note.isVisible() and "equation" in panel.hiding_note.text()
    n, x_mean, y_mean, sxx, _syy, sxy = (
        float(line.partition("= ")[2]) for line in panel.sums.text().splitlines()
    )
    table = app.session.document.table
    x, y = (column.numbers(table.order.ids) for column in table.columns)
    assert n == 30
    line = sxy / sxx, y_mean - sxy / sxx * x_mean
    assert line == pytest.approx(np.polyfit(x, y, 1), rel=1e-5)


@pytest.mark.parametrize("detour", ["presentation", "language.vi", "dark", "lesson"])
def test_no_detour_brings_back_the_equation_or_the_lesson_editor(application, copies, detour):
    app, _panel = signed_in(application, copies[1])
    if detour == "lesson":
        next(start for _text, start in menu_entries(app.window.classroom) if start)()
        app.settle()
        app.window.classroom.leave()
    else:
        app.do(detour)
    app.settle()
    panes = app.window.panes_controller.panes
    assert app.window.homework.answering.is_on_show
    assert not panes.panel.header.box.isVisible()
    for name in "add_step", "edit_lesson", "copy_results":
        assert not panes.menus.actions[name].isEnabled()


def test_the_teacher_is_warned_when_copying_would_pass(app):
    app.session.open(OpenDocument(line_document()))
    app.do("set_homework")
    editor = app.window.view.findChild(Editor)
    editor.kinds["figure"].trigger()
    assert "⚠" not in editor.questions.item(0).text()
    editor.sampled.setChecked(False)
    editor.varied.setChecked(False)
    app.settle()
    assert "⚠" in editor.questions.item(0).text() and "100 %" in editor.form.problem.text()
    editor.remove.click()
