"""What a class sees on a projector of 1280 × 720."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QColor, QImage
from PySide6.QtWidgets import QAbstractButton

from gui.controllers.pages.registry import PAGES
from gui.support import theme
from gui.views.window.slide import slide_png
from tests.gui.test_appearance import EXAMPLES

SCREEN = 1280, 720


def present(app):
    app.window.application.present(True)
    app.settle()
    app.window.view.resize(*SCREEN)
    app.settle()


@pytest.fixture
def projector(app):
    app.do("language.vi")
    present(app)
    return app


def test_presenting_enlarges_the_plot(app):
    before = app.plot.size()
    present(app)
    assert app.plot.width() > before.width()
    assert app.plot.height() >= before.height()


@pytest.mark.parametrize("page", PAGES)
def test_the_pictures_take_half_the_screen(projector, page):
    app = projector
    app.load_example(EXAMPLES.get(page, "drug"))
    app.do(f"page.{page}")
    assert app.window.view.size().toTuple() == SCREEN
    assert app.panes.centre.width() * app.panes.centre.height() >= 1280 * 720 / 2
    assert app.page.horizontalScrollBar().maximum() == 0


@pytest.mark.parametrize("page", ["work", "your_line", "descent", "train_test", "space"])
def test_no_button_of_a_teaching_page_is_out_of_view(projector, page):
    app = projector
    app.load_example(EXAMPLES.get(page, "drug"))
    app.do(f"page.{page}")
    viewport = app.page.viewport()
    for button in filter(QAbstractButton.isVisible, app.page.findChildren(QAbstractButton)):
        assert viewport.rect().contains(QRect(button.mapTo(viewport, QPoint()), button.size()))


def test_a_long_equation_is_cut_short(projector):
    app = projector
    app.load_example("overfitting")
    app.do("page.train_test")
    app.panes.model_bar.degree.setValue(12)
    app.settle()
    equation = app.panes.panel.header.equation
    assert equation.text().endswith("…")
    assert equation.height() < 4 * equation.label.fontMetrics().lineSpacing()
    assert app.page.chart.isVisible()
    assert app.page.chart.height() > 400


def test_a_collapsed_panel_comes_back_when_a_page_is_chosen(app):
    app.panes.splitter.setSizes([200, 1080, 0])
    app.do("page.fit")
    assert app.panes.splitter.sizes()[2] > 300


def test_the_table_comes_back_with_one_key(projector):
    app = projector
    app.window.view.activateWindow()
    assert not app.table.isVisible()
    app.do("table")
    assert app.table.isVisible()
    assert app.table.width() > 100
    app.do("table")
    assert not app.table.isVisible()


def test_a_lesson_hides_what_it_does_not_need_until_it_ends(app):
    names = {"tabs", "table", "equation", "model.degree", "coefficients"}
    app.window.classroom.set(hidden=frozenset(names | {"stable_rate"}))
    app.do("dark")  # The views are made anew.
    app.enter(app.page.predict_at, "2")
    panes = app.panes
    parts = [panes.panel.tabs, app.table, panes.panel.header.equation, panes.model_bar.degree]
    assert not any(part.isVisible() for part in (*parts, app.page.coefficients))
    assert app.page.figures.isVisible()
    assert panes.slide().headline is None
    app.do("page.descent")
    assert "Rates below" not in app.page.status.text()
    app.load_example("drug")
    assert all(part.isVisible() for part in (*parts, app.page.coefficients))


def pixels_of(image, colour):
    image = image.convertToFormat(QImage.Format.Format_RGB32)
    pixels = np.array(image.constBits()).view(np.uint32).reshape(image.height(), -1)
    return pixels == QColor(colour).rgb()


@pytest.mark.parametrize("page", PAGES)
def test_any_page_is_a_slide_under_its_equation(app, answers, tmp_path, page):
    app.load_example(EXAMPLES.get(page, "drug"))
    app.do(f"page.{page}")
    sizes = [picture.size() for picture in app.panes.centre.pictures]
    answers.destination = tmp_path / "slide.png"
    app.do("slide.png")
    image = QImage(str(answers.destination))
    assert image.size().toTuple() == (1920, 1080)
    colours, is_equation = theme.current(), app.panes.panel.header.headline.is_equation
    assert pixels_of(image, colours.fit if is_equation else colours.ink)[:140].any()
    assert (~pixels_of(image, colours.paper))[300:, 1000:].sum() > 3000
    assert [picture.size() for picture in app.panes.centre.pictures] == sizes
    answers.destination = tmp_path / "slide.pdf"
    app.do("slide.pdf")
    assert b"/MediaBox [0 0 960.000000 540.000000]" in answers.destination.read_bytes()


def test_a_slide_has_no_handles(app):
    app.do("page.your_line")
    line = pixels_of(QImage.fromData(slide_png(app.panes.slide())), theme.current().yours)
    thickness = line[300:].sum(0)
    assert 0 < np.median(thickness) <= thickness.max() < 10
