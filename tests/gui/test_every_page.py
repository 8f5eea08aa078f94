"""What must hold on every page, and at every step of every lesson."""

import numpy as np
import pytest
from PySide6.QtCore import QMetaMethod
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from gui.controllers.pages.registry import PAGES
from gui.controllers.session import OpenDocument
from model.files.opening import Opened
from model.reading import ReadOptions, read_text
from model.teaching.lessons import lessons
from model.teaching.lessons.judging import Reply

ODD_TABLES = {
    "one numeric column": "y\n1\n4\n2\n8\n",
    "numbers beside names": "name,y\na,1\nb,4\nc,2\nd,8\n",
    "numbers beside groups": "group,y\na,1\na,4\nb,2\nb,8\na,3\nb,7\n",
    "one row": "x,y\n1,2\n",
    "two rows": "x,y\n1,2\n2,5\n",
    "constant x": "x,y\n1,2\n1,5\n1,3\n",
    "constant y": "x,y\n1,2\n2,2\n3,2\n",
}


def show_page(app, name):
    app.session.set_view(tab=name)
    app.settle()


def connections(window):
    """The number of receivers of each signal of the objects that outlive the views."""
    session = window.session
    lasting = (
        *(session, session.tasks, session.undo_group, window.classroom, window.exports),
        *(window.files, window.files.others, window.view),
        *(QApplication.instance(), QApplication.clipboard()),
    )
    counts = {}
    for sender in lasting:
        meta = sender.metaObject()
        for method in map(meta.method, range(meta.methodCount())):
            if method.methodType() == QMetaMethod.MethodType.Signal:
                signature = method.methodSignature().toStdString()
                counts[meta.className(), signature] = sender.receivers(f"2{signature}")
    return {key: count for key, count in counts.items() if not key[1].startswith("destroyed")}


def test_no_connection_outlives_its_page(app):
    assert not app.window.homework.is_busy  # It connects on first use, and lasts with the window.
    before = connections(app.window)
    for name in *PAGES, "fit":
        show_page(app, name)
    assert connections(app.window) != before
    app.window.rebuild()
    app.settle()
    assert connections(app.window) == before
    app.load_example("exam")


@pytest.mark.parametrize("text", ODD_TABLES.values(), ids=ODD_TABLES)
def test_every_page_takes_an_odd_table(app, text):
    document = Opened.from_import("odd", read_text(text, ReadOptions())).document
    for name in PAGES:
        app.load_example("drug")
        show_page(app, name)
        app.session.open(OpenDocument(document))
        show_page(app, name)
        assert app.page.isVisible() and not app.window.view.grab().isNull()


def assert_makes_slide(app, answers, path):
    answers.destination = path
    app.do("slide.png")
    image = QImage(str(path)).convertToFormat(QImage.Format.Format_Grayscale8)
    pixels = np.frombuffer(image.constBits(), np.uint8).reshape(1080, 1920)
    assert np.ptp(pixels[300:]) > 100  # There is a picture under the headings.
    path.unlink()


def test_every_page_makes_a_slide(app, answers, tmp_path):
    for name in PAGES:
        show_page(app, name)
        assert_makes_slide(app, answers, tmp_path / "slide.png")


@pytest.mark.parametrize("lesson", lessons(), ids=lambda lesson: lesson.title["en"])
def test_every_step_of_a_lesson_makes_a_slide(app, answers, tmp_path, lesson):
    classroom = app.window.classroom
    classroom.start_lesson(lesson)
    for number, step in enumerate(lesson.steps):
        classroom.go_to_step(number)
        app.settle()
        assert_makes_slide(app, answers, tmp_path / "slide.png")
        if step.then:
            classroom.finish_step(Reply())
            app.settle()
            assert_makes_slide(app, answers, tmp_path / "slide.png")
