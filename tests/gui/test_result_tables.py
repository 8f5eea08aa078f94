from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtWidgets import QApplication

from gui.support import theme


def click(app, grid, row, column, modifiers=Qt.KeyboardModifier.NoModifier):
    grid.setFocus()
    app.click(grid.viewport(), grid.visualRect(grid.model().index(row, column)).center(), modifiers)


def spoken(grid):
    table = QAccessible.queryAccessibleInterface(grid)
    return [table.child(n).text(QAccessible.Text.Name) for n in range(table.childCount())]


def test_a_screen_reader_gets_each_cell_and_never_an_old_one(app):
    grid = app.page.coefficients.grid
    grid.setFocus()
    before, picture = spoken(grid), grid.grab().toImage()
    assert {"106.2", "−11.4", grid.listing.header[-1]} <= set(before)
    app.drag(app.point(0), app.point(0) + QPoint(0, 40))
    assert "106.2" not in spoken(grid)
    grid.setFocus()
    assert grid.grab().toImage() != picture
    app.keys("Ctrl+Z")
    assert spoken(grid) == before


def test_cells_are_selected_and_copied(app):
    grid = app.page.coefficients.grid
    column = grid.listing.rows[0].index("106.2")
    click(app, grid, 0, column)
    click(app, grid, 1, column, Qt.KeyboardModifier.ShiftModifier)
    corner = grid.visualRect(grid.model().index(0, column)).topLeft() + QPoint(2, 2)
    assert grid.viewport().grab().toImage().pixelColor(corner) != QColor(theme.LIGHT.paper)
    app.keys("Ctrl+C")
    assert QApplication.clipboard().text() == "106.2\n-11.4\n"
    app.keys("Ctrl+A")
    app.keys("Ctrl+C")
    assert QApplication.clipboard().text() == grid.listing.for_spreadsheet()
    assert not len(app.session.selection)


def test_a_figure_has_its_formula_as_a_tooltip(app):
    grid = app.page.figures.grid
    assert grid.listing.row_tips[0] in grid.model().index(0, 1).data(Qt.ItemDataRole.ToolTipRole)


def test_columns_stay_still_while_figures_get_shorter(app):
    grid, start = app.page.coefficients.grid, app.point(0)
    app.press(start)
    layouts = []
    for step in [*range(10, 60, 7)] * 2:
        app.move(start + QPoint(0, step))
        layouts.append([grid.columnWidth(n) for n in range(grid.model().columnCount())])
    app.release(start)
    assert all(layout == layouts[-1] for layout in layouts[len(layouts) // 2 :])
    assert sum(layouts[-1]) == grid.viewport().width()
