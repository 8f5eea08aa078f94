"""What a class sees on a projector of 1280 × 720."""

import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import QAbstractButton

from gui.controllers.pages.registry import PAGES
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
