"""Does things to a window at random, and checks its fit against a fresh one."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.controllers.pages.registry import PAGES
from model.analysis.analysis import Analysis
from model.document.document import Split
from model.document.spec import ModelSpec
from model.document.terms import Term
from model.kinds.registry import KINDS
from model.presentation.equation import equation
from model.stability.settings import Limits, with_limits
from model.stats.transforms import Transform
from tests.gui.driver import LEFT, PLAIN

COMMANDS = (
    *("undo", "undo", "redo", "insert_row", "delete_rows", "leave_out", "use_again", "cut"),
    *("sort_ascending", "sort_descending", "restore", "fitted_columns", "prediction_band"),
    *("zoom_in", "zoom_out", "fit_to_data", "insert_column", "copy"),
)


class Monkey:
    def __init__(self, app, seed, rows):
        self.app, self.random = app, np.random.default_rng(seed)
        x, z = self.random.uniform(1, 9, (2, rows)).round(2)
        app.load(x=x, z=z, y=(5 + 2 * x + z + self.random.normal(size=rows)).round(2))

    def pick(self, options):
        return options[self.random.integers(len(options))]

    def spot(self):
        """Between the axes, since a double click on one of them opens a dialog."""
        rect, (across, down) = self.app.plot.frame().rect, self.random.uniform(0.05, 0.95, 2)
        x, y = rect.left() + across * rect.width(), rect.top() + down * rect.height()
        return QPoint(int(x), int(y))

    def act(self):
        actions = [self.drag] * 3 + [self.type, self.command] * 2
        self.pick(
            [
                *actions,
                self.add,
                self.paste,
                self.remodel,
                self.change_kind,
                self.ask,
                self.turn_page,
            ]
        )()
        self.app.settle()

    def select_cell(self):
        model = self.app.table.model()
        place = self.random.integers(model.rowCount()), self.random.integers(3)
        self.app.table.setFocus()
        self.app.table.setCurrentIndex(model.index(*map(int, place)))

    def drag(self):
        app, points = self.app, self.app.window.panes_controller.plot.points
        shown = np.flatnonzero(np.isfinite(points.x + points.y)) if points else ()
        app.press(app.point(self.pick(shown)) if len(shown) else self.spot())
        app.move(self.spot())
        app.move(end := self.spot())
        if self.random.random() < 0.2:
            QTest.keyClick(app.plot, Qt.Key.Key_Escape)
        app.release(end)

    def type(self):
        self.select_cell()
        self.app.write(self.pick(["3", "7,25", "-2", "0", "n/a", "120"]) + "\n")

    def command(self):
        self.select_cell()
        self.app.do(self.pick(COMMANDS))

    def add(self):
        QTest.mouseDClick(self.app.plot.viewport(), LEFT, PLAIN, at := self.spot())
        self.app.release(at)

    def paste(self):
        self.select_cell()
        QApplication.clipboard().setText(self.pick(["4\n5\n6\n", "2.5", "1\t\n\t8\n"]))
        self.app.do("paste")

    def remodel(self):
        scales = [Transform.NONE] * 5 + list(Transform)
        x, y = (Term.of(key, self.pick(scales)) for key in (0, 2))
        xs, weights = self.pick([(x,), (x,), (x, Term.of(1))]), self.pick([None, None, "1/x", 1])
        degree, intercept = self.pick([1, 1, 1, 2, 3]), self.random.random() < 0.9
        spec = ModelSpec(y, xs, degree=degree, intercept=intercept, weights=weights)
        split = self.pick([None, Split()])
        self.app.session.apply("", lambda document: document.with_spec(spec).with_split(split))

    def change_kind(self):
        kind, switcher = self.pick(list(KINDS.values())), self.app.session.current.switcher

        def change(document):
            return document.with_spec(switcher.switched(document.spec, document.table, kind))

        self.app.session.apply("", change)

    def ask(self):
        app, y = self.app, float(self.random.integers(-5, 30))
        app.do("page.fit")
        if app.page.questions.new.isVisible() and len(app.session.document.questions) < 3:
            app.enter(app.page.questions.new, str(y))
        app.session.apply("", lambda d: with_limits(d, Limits(y)))

    def turn_page(self):
        """By the list of pages, since the menu would give some of them data of their own."""
        self.app.panes.panel.page_chosen.emit(self.pick(list(PAGES)))

    def check(self):
        """Returns whether there was a fit to compare."""
        live = self.app.session.analysis
        fresh = Analysis(live.document).finished()
        assert live.problem == fresh.problem
        if fresh.problem:
            return False
        assert np.array_equal(live.fit.coefficients, fresh.fit.coefficients)
        assert self.app.window.panes_controller.plot.conceals or self.app.equation == equation(
            fresh
        )
        return True
