"""Follows a guide by the labels that it gives, and compares its numbers with the window's."""

import re

from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QTabBar

import resources
from gui.views.widgets.basic import Text
from gui.views.widgets.result_table import ResultTable


class Reader:
    def __init__(self, app, page, heading):
        self.app, self.view = app, app.window.view
        text = (resources.DOCS / page).read_text("utf-8")
        section = re.search(rf"^#+ {re.escape(heading)}\n(.*?)(?=^#|\Z)", text, re.M | re.S)
        self.section = " ".join(section[1].split())

    def _reads(self, text):
        assert text in self.section

    def visible(self, kind):
        return [widget for widget in self.view.findChildren(kind) if widget.isVisible()]

    def table(self, name):
        self._reads(name)
        return resources.DOCS / "data" / name

    def open(self, name):
        self.app.window.files.open(self.table(name))
        self.app.settle()

    def menu(self, path):
        self._reads(f"**{path}**")
        menu = self.view.menuBar()
        for text in path.split(" ▸ "):
            (action,) = (each for each in menu.actions() if each.text().replace("&", "") == text)
            if menu := action.menu():
                menu.aboutToShow.emit()
        action.trigger()
        self.app.settle()

    def button(self, label):
        self._reads(f"**{label}**")
        buttons = self.visible(QAbstractButton)
        (button,) = (each for each in buttons if each.text().removesuffix(" ▸") == label)
        return button

    def press(self, label):
        self.app.click(self.button(label))

    def tab(self, label):
        self._reads(f"**{label}**")
        for bar in self.visible(QTabBar):
            for index in range(bar.count()):
                if bar.tabText(index) == label:
                    return self.app.click(bar, bar.tabRect(index).center())
        raise LookupError(label)

    def choose(self, label, place=0):
        """From the list that offers this entry; `place` tells several such lists apart."""
        self._reads(f"**{label}**")
        lists = [each for each in self.visible(QComboBox) if each.findText(label) >= 0]
        self.app.choose(lists[place], label)

    def model(self, label):
        self._reads(f"**{label}**")
        self.app.keys("Ctrl+K")
        buttons = self.app.panes.model_bar.gallery.buttons.values()
        self.app.click(next(each for each in buttons if each.text() == label))

    def type(self, text, into):
        """`into` is the field's placeholder text."""
        self._reads(text)
        fields = self.visible(QLineEdit)
        self.app.enter(next(each for each in fields if each.placeholderText() == into), text)

    def shown(self):
        texts = [each.text() for each in self.visible(Text) + self.visible(QLabel)]
        texts += [each.text() for each in self.visible(QLineEdit)]
        for model in (table.model() for table in self.visible(ResultTable)):
            cells = (
                model.index(row, column).data()
                for row in range(model.rowCount())
                for column in range(model.columnCount())
            )
            texts += filter(None, cells)
        return " ".join(" | ".join(texts).split())

    def sees(self, *texts):
        shown = self.shown()
        for text in texts:
            whole = rf"(?<![\d.,−]){re.escape(text)}(?![.,]?\d)"
            assert re.search(whole, shown), f"The window does not show {text}: {shown}"
            assert re.search(whole, self.section), f"The guide does not say {text}"
