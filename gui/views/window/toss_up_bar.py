"""The bar that says that y and x are only a guess, and has a button (a chip) for each column."""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QSizePolicy, QWidget

from gui.support import theme
from gui.views.widgets.basic import Strip, Text, close_button, label, no_mnemonic, row, tip
from gui.views.widgets.menu_entries import add_choice, scrolling
from model.support.i18n import N_, _

MOST_CHIPS = 30
_LONGEST_NAME = 30
_GAP = 4
_GUESSES = {
    frozenset("yx"): N_("y and x are only a guess."),
    frozenset("y"): N_("y is only a guess."),
    frozenset("x"): N_("x is only a guess."),
    frozenset(): N_("You can add another x."),
}
_INSTRUCTION = N_("Click the columns to fit.")


def _chip_style() -> str:
    colours = theme.current()
    return f"""
        QPushButton {{
            padding: 2px 7px; border: 1px solid {colours.left_out}; border-radius: 4px;
            background: {colours.paper}; color: {colours.ink};
        }}
        QPushButton:hover {{ border-color: {colours.accent}; }}
        QPushButton:focus {{ border: 1px dashed {colours.ink}; }}
        QPushButton[chosen="true"] {{ background: {colours.data}; color: {colours.paper}; }}
        QPushButton::menu-indicator {{ width: 0; }}
    """


class ColumnChips(QWidget):
    """The buttons that choose a column for one axis. A last button lists those that do not fit."""

    chosen = Signal(int)

    def __init__(self, axis: str) -> None:
        super().__init__()
        self._axis = axis
        self._names: dict[int, str] = {}
        self._in_use: Collection[int] = ()
        self.chips: dict[int, QPushButton] = {}
        self.more = QPushButton(self)
        self.more.setAccessibleName(_("More columns for {axis}").format(axis=axis))
        self.more.setMenu(scrolling(QMenu(self)))
        self.more.menu().aboutToShow.connect(self._list_others)
        self.more.setStyleSheet(_chip_style())
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 6)

    def display(self, columns: Sequence[tuple[int, str]], in_use: Collection[int]) -> None:
        """Shows a chip for each (key, name) in `columns`, and highlights the keys `in_use`."""
        if list(columns) != list(self._names.items()):
            self._names = dict(columns)
            for chip in self.chips.values():
                chip.hide()
                chip.deleteLater()
            self.chips = {key: self._chip(key, name) for key, name in columns[:MOST_CHIPS]}
        self._in_use = in_use
        for key, chip in self.chips.items():
            chip.setChecked(key in in_use)
            self._highlight(chip, key in in_use)
        self._arrange()

    def _highlight(self, button: QPushButton, chosen: bool) -> None:
        if button.property("chosen") != chosen:
            button.setProperty("chosen", chosen)
            button.setStyleSheet(_chip_style())

    def _shortened(self, name: str) -> str:
        metrics = self.fontMetrics()
        room = metrics.averageCharWidth() * _LONGEST_NAME
        return no_mnemonic(metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, room))

    def _chip(self, key: int, name: str) -> QPushButton:
        chip = QPushButton(self._shortened(name), self)
        chip.setCheckable(True)
        purpose = _("Use “{name}” as {axis}").format(name=name, axis=self._axis)
        chip.setAccessibleName(purpose)
        chip.setToolTip(tip(purpose))
        chip.clicked.connect(lambda: self.chosen.emit(key))
        return chip

    def _others(self) -> list[int]:
        return [k for k in self._names if k not in self.chips or self.chips[k].isHidden()]

    def _list_others(self) -> None:
        (menu := self.more.menu()).clear()
        for key in self._others():
            add_choice(menu, self._names[key], key in self._in_use, partial(self.chosen.emit, key))

    def _arrange(self) -> None:
        """Hides chips from the end until the rest fit. The last button names any hidden choice."""
        keys, chips = list(self._names), list(self.chips.values())
        widths = [chip.sizeHint().width() + _GAP for chip in chips]
        for count in range(len(chips), -1, -1):
            used = next((key for key in keys[count:] if key in self._in_use), None)
            title = _("More") if used is None else self._shortened(self._names[used])
            self.more.setText(f"{title} ▾")
            rest = self.more.sizeHint().width() if count < len(keys) else 0
            if sum(widths[:count]) + rest <= self.width():
                break
        for index, chip in enumerate(chips):
            chip.setGeometry(sum(widths[:index]), 0, widths[index] - _GAP, self.height())
            chip.setVisible(index < count)
        self._highlight(self.more, used is not None)
        self.more.setGeometry(sum(widths[:count]), 0, rest, self.height())
        self.more.setVisible(count < len(keys))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()


class TossUpBar(Strip):
    def __init__(self) -> None:
        super().__init__()
        colours = theme.current()
        self.text = Text(colour=colours.warning)
        # As wide as any message, so that the chips stay where they are between clicks.
        lines = map(_, (*_GUESSES.values(), _INSTRUCTION))
        self.text.setFixedWidth(max(map(self.fontMetrics().horizontalAdvance, lines)) + 12)
        self.for_y, self.for_x = ColumnChips("y"), ColumnChips("x")
        self.confirm, self.dismiss = QPushButton(_("Use these")), close_button(_("Dismiss"))
        self.pairs = QPushButton(_("Plot all pairs…"))
        grid = QGridLayout()
        grid.setVerticalSpacing(_GAP)
        grid.setColumnStretch(1, 1)
        for line, (axis, chips) in enumerate((("y", self.for_y), ("x", self.for_x))):
            grid.addWidget(name := label(axis), line, 0)
            name.setFont(theme.font(bold=True))
            grid.addWidget(chips, line, 1)
        grid.addWidget(self.confirm, 0, 2)
        grid.addWidget(self.pairs, 1, 2)
        self.setLayout(layout := row(self.text, self.dismiss))
        layout.insertLayout(1, grid, 1)
        layout.setContentsMargins(10, 5, 6, 5)
        self.hide()

    def say_guessed(self, axes: Collection[str]) -> None:
        self.text.say(f"{_(_GUESSES[frozenset(axes)])}\n{_(_INSTRUCTION)}")

    def chain_tabs(self) -> None:
        """Sets the tab order, since Qt would put new chips after everything else in the window."""
        earlier: QWidget = self.text
        for chips in self.for_y, self.for_x:
            for button in *chips.chips.values(), chips.more:
                QWidget.setTabOrder(earlier, button)
                earlier = button
        QWidget.setTabOrder(earlier, self.confirm)
        QWidget.setTabOrder(self.confirm, self.pairs)
        QWidget.setTabOrder(self.pairs, self.dismiss)
