"""The captions in the table's header, their menu, and the bar for a toss-up between columns."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from gui.controllers.session import OpenDocument
from gui.views.table.cells import CAPTION
from model.document.document import Document
from model.teaching.lessons import lessons
from tests.model.support import table_of

RANDOM = np.random.default_rng(0)
CARS = {name: RANDOM.uniform(1, 9, 30).round(2) for name in ("mpg", "hp", "wt", "qsec")}
CARS["cyl"] = np.resize([8.0, 4.0, 12.0], 30)


@pytest.fixture
def cars(app):
    app.load(**CARS)
    return app


def captions(app):
    cells = app.table.cells
    places = range(cells.columnCount())
    return [cells.headerData(place, Qt.Orientation.Horizontal, CAPTION) for place in places]


def menu_of(app):
    return app.window.panes_controller.columns.menu


def click_caption(app, place):
    app.table.below_header(place)
    app.click(app.table.header.viewport(), app.table.header.caption_rect(place).center())


def entry(menu, *path):
    for text in path:
        menu.aboutToShow.emit()
        action = next(action for action in menu.actions() if action.text() == text)
        menu = action.menu()
    return action


def pick(app, place, *path):
    click_caption(app, place)
    assert menu_of(app).isVisible()
    entry(menu_of(app), *path).trigger()
    menu_of(app).close()
    app.settle()


def least_squares(y, *xs, data=CARS):
    terms = (data[x] if isinstance(x, str) else x for x in xs)
    return np.linalg.lstsq(np.c_[np.ones(len(data[y])), *terms], data[y])[0]


def by_cylinders(app):
    pick(app, 0, "Use as y")
    pick(app, 2, "Use as x")
    pick(app, 4, "Also use as x")
    pick(app, 4, "Type", "Groups")


def test_the_menu_sets_the_fit_and_each_choice_is_one_undo_step(cars):
    before = captions(cars)
    by_cylinders(cars)
    assert captions(cars) == ["y", "number", "x", "number", "x · groups"]
    cyl = CARS["cyl"]
    assert_allclose(cars.coefficients, least_squares("mpg", "wt", cyl == 8, cyl == 12))
    pick(cars, 4, "Reference group", "12")
    assert_allclose(cars.coefficients, least_squares("mpg", "wt", cyl == 4, cyl == 8))
    pick(cars, 4, "Not in the fit")
    pick(cars, 4, "Role", "Batch")
    assert_allclose(cars.coefficients, least_squares("mpg", "wt"))
    assert captions(cars)[4] == "batch · groups"
    header = cars.table.header
    assert all(header.sectionSize(place) >= header.caption_width(place) for place in range(5))
    for place, *path in (
        (2, "Use as y"),
        (4, "Use as x"),
        (4, "Type", "Number"),
        (4, "Type", "Groups"),
    ):
        pick(cars, place, *path)
        assert header.rect().contains(header.caption_rect(place))
    for _step in range(11):
        cars.do("undo")
    assert captions(cars) == before
    assert not cars.session.current.history.canUndo()


def test_numbers_as_groups_can_be_held_dragged_and_added_to(cars):
    by_cylinders(cars)
    held = cars.page.held.groups[4]
    assert [held.itemText(place) for place in range(held.count())] == ["4", "8", "12"]
    cars.choose(held, "12")
    cars.drag(cars.point(0), cars.point(0) + QPoint(0, 30))
    QTest.mouseDClick(cars.plot.viewport(), Qt.MouseButton.LeftButton, pos=cars.pixel(5, 8.9))
    cars.settle()
    table = cars.session.document.table
    data = {column.name: column.numbers(table.order.ids) for column in table.columns}
    assert data["mpg"][0] < CARS["mpg"][0]
    assert list(data["cyl"]) == [*CARS["cyl"], 12]
    indicators = data["cyl"] == 8, data["cyl"] == 12
    assert_allclose(cars.coefficients, least_squares("mpg", "wt", *indicators, data=data))


def test_the_report_names_the_numbered_groups_beside_their_reference(cars, answers, tmp_path):
    by_cylinders(cars)
    pick(cars, 4, "Reference group", "12")
    answers.destination = tmp_path / "cars.html"
    cars.do("report.html")
    report = answers.destination.read_text(encoding="utf-8")
    assert [f"cyl[{count}]" in report for count in (4, 8, 12)] == [True, True, False]


def test_the_name_still_selects_and_renames_while_the_caption_does_neither(cars):
    header = cars.table.header
    name = QPoint(header.caption_rect(1).center().x(), 6)
    click_caption(cars, 1)
    menu_of(cars).close()
    assert cars.table.selected_columns() == []
    cars.click(header.viewport(), name)
    assert cars.table.selected_columns() == [1]
    assert not menu_of(cars).isVisible()
    cars.do("sort_ascending")
    assert list(map(float, cars.column(1))) == sorted(CARS["hp"])
    cars.window.view.activateWindow()
    QTest.qWaitForWindowActive(cars.window.view)
    QTest.mouseDClick(header.viewport(), Qt.MouseButton.LeftButton, pos=name)
    cars.write("power\n")
    assert cars.session.document.table.columns[1].name == "power"


def test_a_shortcut_opens_the_menu_of_the_current_column(cars):
    cars.click_cell(0, 1)
    cars.keys("Ctrl+E")
    assert menu_of(cars).isVisible()
    assert menu_of(cars).accessibleName() == "Type and role of “hp”"
    entry(menu_of(cars), "Type", "Date").trigger()
    menu_of(cars).close()
    assert "holds no dates" in cars.notice


def test_the_list_of_reference_groups_is_bounded(app):
    data = {"name": [f"n{n}" for n in range(900)], "x": np.arange(900) / 7, "y": np.ones(900)}
    app.session.open(OpenDocument(Document.of(table_of(data))))
    click_caption(app, 0)
    groups = entry(menu_of(app), "Reference group").menu()
    groups.aboutToShow.emit()
    assert sum(action.isEnabled() for action in groups.actions()) == 200
    assert not entry(menu_of(app), "Use as y").isEnabled()
    menu_of(app).close()


def test_a_lesson_that_hides_y_and_x_locks_the_header(app):
    app.window.classroom.start_lesson(lessons()[0])
    app.panes.show_table(True)
    app.settle()
    click_caption(app, 0)
    assert not menu_of(app).isVisible()
    assert not app.panes.menus.actions["type_and_role"].isEnabled()


def test_chips_reach_a_fit_with_a_click_for_each_column(cars):
    bar = cars.panes.toss_up
    assert cars.session.document.spec.predictors == (0,)
    cars.click(bar.for_y.chips[0])
    assert bar.text.text().startswith("x is only a guess.")
    cars.click(bar.for_x.chips[2])
    assert_allclose(cars.coefficients, least_squares("mpg", "wt"))
    cars.click(bar.for_x.chips[1])
    assert_allclose(cars.coefficients, least_squares("mpg", "wt", "hp"))
    cars.click(bar.for_x.chips[2])
    cars.click(bar.for_y.chips[0])
    assert_allclose(cars.coefficients, least_squares("mpg", "hp"))
    lit = [[k for k, c in axis.chips.items() if c.isChecked()] for axis in (bar.for_y, bar.for_x)]
    assert lit == [[0], [1]]
    cars.click(bar.confirm)
    assert bar.isHidden()


def test_the_bar_goes_when_confirmed_or_dismissed_and_yields_to_a_question(cars):
    bar = cars.panes.toss_up
    cars.click(bar.confirm)
    assert bar.isHidden()
    assert cars.session.document.guessed == ()
    cars.do("undo")
    for question in cars.panes.offer, cars.panes.reading_question:
        question.display("Which?")
        assert bar.isHidden()
        question.display("")
    cars.click(bar.dismiss)
    assert bar.isHidden()
    cars.load(**CARS)
    assert bar.isVisible()
    cars.load(a=CARS["hp"], b=CARS["wt"])
    assert bar.isHidden()


def test_columns_that_have_no_room_for_a_chip_are_listed(app):
    data = {f"{a}{b}{c}q": RANDOM.normal(size=9) for a in "bcdfg" for b in "aeiou" for c in "klmnp"}
    app.load(**data)
    names, chips = list(data), app.panes.toss_up.for_y
    shown = [chip for chip in chips.chips.values() if chip.isVisible()]
    assert shown[-1].geometry().right() < chips.more.x() < chips.more.geometry().right()
    assert chips.more.geometry().right() < chips.width()
    app.tick(chips.more, names[90])
    assert [action.text() for action in chips.more.menu().actions()] == names[len(shown) :]
    assert chips.more.text() == f"{names[90]} ▾"
    app.tick(app.panes.toss_up.for_x.more, names[91])
    assert_allclose(app.coefficients, least_squares(names[90], names[91], data=data))
    for place in 90, 91:
        assert app.table.header.rect().contains(app.table.header.caption_rect(place))


def test_the_first_tick_replaces_a_guessed_x_and_choosing_the_guessed_y_confirms_it(cars):
    bar = cars.panes.model_bar
    cars.tick(bar.x_button, "wt")
    assert [a.text() for a in bar.x_button.menu().actions() if a.isChecked()] == ["wt"]
    cars.tick(bar.x_button, "hp")
    assert_allclose(cars.coefficients, least_squares("qsec", "wt", "hp"))
    assert cars.panes.toss_up.isVisible()
    cars.tick(bar.y_button, "qsec")
    assert cars.panes.toss_up.isHidden()


def test_a_scrolled_table_starts_at_a_whole_column(app):
    data = {f"A rather long name {number}": np.arange(9) * 1.7**number for number in range(9)}
    app.session.open(OpenDocument(Document.of(table_of(data))))
    app.settle()
    header = app.table.header
    assert header.logicalIndexAt(0) > 0
    assert header.sectionViewportPosition(header.logicalIndexAt(0)) == 0
    assert header.rect().contains(header.caption_rect(8))
