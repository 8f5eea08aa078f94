import subprocess

import pytest
from PySide6.QtCore import QStandardPaths
from PySide6.QtGui import QColor
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QDialogButtonBox,
    QLineEdit,
    QSlider,
)

import resources
from gui.controllers.pages.registry import PAGES
from gui.support import desktop_entry, theme
from gui.views.window.manual import Manual
from model.teaching.lessons import lessons

EXAMPLES = {
    "calibration": "calibration",
    "shelf_life": "batches",
    "space": "workplace",
    "fit": "storage",
}


def test_switching_language_keeps_the_work_the_lesson_and_the_numbers(app):
    app.window.classroom.start_lesson(lessons()[0])
    app.enter(app.panes.lesson_bar.answer, "-11,4")
    app.do("language.vi")
    assert app.panes.menus.menus["file"].title() == "&Tệp"
    assert "hoạt lực" in app.panes.lesson_bar.text.text()
    assert app.window.classroom.board.lesson == lessons()[0]
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
    assert buttons.buttons()[0].text().replace("&", "") == "Hủy"
    app.click_cell(0, 1)
    app.write("0.435\n")
    assert app.cell(0, 1) == "0.435"
    app.do("language.en")
    app.keys("Ctrl+Z")
    assert app.cell(0, 1) == "96"


def test_dark_theme_and_presentation_mode(app):
    size = app.panes.font().pointSizeF()
    app.do("dark")
    assert app.plot.grab().toImage().pixelColor(1, 1) == QColor(theme.DARK.paper)
    app.keys("F5")
    assert app.window.view.isFullScreen()
    assert app.panes.font().pointSizeF() > 1.3 * size
    app.do("presentation")
    assert not app.window.view.isFullScreen()


@pytest.mark.parametrize("language", ["en", "vi"])
def test_every_page_fits_a_projector_and_every_control_has_a_name(app, language):
    app.do(f"language.{language}")
    for page in PAGES:
        app.load_example(EXAMPLES.get(page, "drug"))
        app.do(f"page.{page}")
        assert app.window.view.size().toTuple() == (1280, 695)
        assert app.page.horizontalScrollBar().maximum() == 0, page
        assert app.panes.model_bar.options.isVisible() or page == "guess_r"
        for kind in QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QSlider:
            for control in app.page.findChildren(kind):
                inner = isinstance(control.parent(), QAbstractSpinBox) or not control.isVisible()
                assert inner or control.accessibleName() or control.text(), (page, control)


def test_every_page_of_the_manual_opens(app):
    app.do("manual")
    manual = app.window.view.findChild(Manual)
    for index in range(manual.contents.count()):
        app.choose(manual.contents, manual.contents.itemText(index))
        heading = (resources.DOCS / manual.contents.value).read_text("utf-8").splitlines()[0]
        assert manual.browser.toPlainText().startswith(heading.removeprefix("# "))


@pytest.mark.skipif(not desktop_entry.SUPPORTED, reason="needs a freedesktop menu")
def test_one_action_adds_it_to_the_application_menu(app, tmp_path, monkeypatch):
    monkeypatch.setattr(QStandardPaths, "writableLocation", lambda _kind: str(tmp_path))
    app.do("add_to_menu")
    entry = (tmp_path / "applications" / "slopewise.desktop").read_text("utf-8")
    (command,) = (line[5:] for line in entry.splitlines() if line.startswith("Exec="))
    started = subprocess.check_output(command.replace("%F", "--version"), shell=True, text=True)
    assert started.startswith("Slopewise")
    assert "*.slopewise" in (tmp_path / "mime" / "packages" / "slopewise.xml").read_text("utf-8")


def test_only_an_untouched_example_follows_the_language(app):
    app.do("language.vi")
    assert app.equation == "Hoạt lực = 106,2 − 11,4·Số năm"
    assert not app.session.current.unsaved
    app.click_cell(0, 1)
    app.write("99\n")
    app.do("language.en")
    assert app.cell(0, 1) == "99"
    assert app.equation.startswith("Hoạt lực")


def test_a_long_axis_title_is_shortened_and_centred(app):
    app.load(**{"long " * 60: [1, 2, 3], "y": [1, 2, 4]})
    axis = app.plot.axes[0]
    assert app.plot.sceneRect().contains(axis.label.sceneBoundingRect().topLeft())
    assert "…" in axis.label.toPlainText()
