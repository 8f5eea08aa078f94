"""Uses a window as a person would: with mouse and key events."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QKeySequence, QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.controllers.files.files import opened_example
from gui.controllers.session import OpenDocument
from model.document.document import Document
from model.files.examples import example
from model.presentation.plotting.points import placed
from tests.tables import table_of_numbers

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Driver:
    def __init__(self, window):
        self.window, self.session = window, window.session
        window.view.activateWindow()
        QTest.qWaitForWindowActive(window.view)
        self.settle()

    panes = property(lambda self: self.window.panes_controller.panes)
    plot = property(lambda self: self.panes.plot)
    table = property(lambda self: self.panes.table)
    equation = property(lambda self: self.panes.panel.header.headline.text)
    coefficients = property(lambda self: self.session.analysis.fit.coefficients)

    @property
    def notice(self):
        return self.panes.notice.text.text() if self.panes.notice.isVisible() else ""

    @property
    def page(self):
        return self.panes.panel.page

    def wait_until(self, condition, seconds=120):
        deadline = time.monotonic() + seconds
        QApplication.processEvents()
        while not condition():
            assert time.monotonic() < deadline, "timed out"
            time.sleep(0.001)
            QApplication.processEvents()

    def is_idle(self):
        boxes = self.panes.panel.findChildren(type(self.panes.panel.header.box))
        waiting = any(box.isVisible() and box.pending for box in boxes)
        return not (self.session.tasks.running or waiting)

    def settle(self):
        QApplication.processEvents()
        self.wait_until(self.is_idle)
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def load(self, **columns):
        self.session.open(OpenDocument(Document.of(table_of_numbers(columns))))
        self.settle()

    def load_example(self, name):
        self.session.open(opened_example(example(name)))
        self.settle()

    def do(self, name):
        self.panes.menus.actions[name].trigger()
        self.settle()

    def keys(self, sequence):
        QTest.keySequence(self.window.view.windowHandle(), QKeySequence(sequence))
        self.settle()

    def write(self, text):
        """Into whatever has the focus; a newline is Enter."""
        for character in text:
            target = QApplication.focusWidget()
            special = {"\n": Qt.Key.Key_Return, "\t": Qt.Key.Key_Tab}.get(character)
            QTest.keyClick(target, special or character)
            QApplication.processEvents()
        self.settle()

    def enter(self, field, text):
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Backspace)
        self.write(text + "\n")

    def click(self, widget, at=None, modifiers=PLAIN):
        assert widget.isVisible()
        assert widget.isEnabled()
        QTest.mouseClick(widget, LEFT, modifiers, at or QPoint(9, widget.height() // 2))
        self.settle()

    def choose(self, combo, text):
        assert combo.findText(text) >= 0
        combo.setCurrentText(text)
        combo.activated.emit(combo.currentIndex())
        self.settle()

    def tick(self, button, *path):
        """Pick an entry of a button's menu, by the texts that lead to it."""
        menu = button.menu()
        for text in path:
            menu.aboutToShow.emit()
            action = next(action for action in menu.actions() if action.text() == text)
            menu = action.menu()
        action.trigger()
        self.settle()

    def cell(self, row, column, role=Qt.ItemDataRole.EditRole):
        return self.table.model().index(row, column).data(role)

    def column(self, place):
        return [self.cell(row, place) for row in range(self.table.model().rowCount() - 1)]

    def click_cell(self, row, column, modifiers=PLAIN):
        self.table.setFocus()
        rect = self.table.visualRect(self.table.model().index(row, column))
        self.click(self.table.viewport(), rect.center(), modifiers)

    def pixel(self, x, y, chart=None):
        """By pyqtgraph's own mapping, which the marks must agree with."""
        chart = chart or self.plot
        return chart.mapFromScene(chart.plotItem.vb.mapViewToScene(QPointF(x, y)))

    def point(self, row):
        analysis = self.session.analysis
        x, y, _kinds = placed(analysis, analysis.reader.read(np.array([row])))
        across, up = self.plot.scales
        return self.pixel(across.place(x.item()), up.place(y.item()))

    def press(self, at):
        self.plot.setFocus()
        QTest.mousePress(self.plot.viewport(), LEFT, PLAIN, at)

    def move(self, at, modifiers=PLAIN, buttons=LEFT):
        viewport, none = self.plot.viewport(), Qt.MouseButton.NoButton
        places = QPointF(at), QPointF(viewport.mapToGlobal(at))
        event = QMouseEvent(QEvent.Type.MouseMove, *places, none, buttons, modifiers)
        QApplication.sendEvent(viewport, event)
        QApplication.processEvents()

    def release(self, at):
        QTest.mouseRelease(self.plot.viewport(), LEFT, PLAIN, at)

    def drag(self, start, end, modifiers=PLAIN):
        self.press(start)
        self.move((start + end) / 2, modifiers)
        self.move(end, modifiers)
        self.release(end)
        self.settle()
