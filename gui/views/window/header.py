"""The equation, above every page, with what a reader must know about the rows."""

from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QWidget

from gui.support import theme
from gui.views.widgets.basic import LiveBox, Notice, Text, caption, column
from model.presentation.listing import spreadsheet_safe
from model.support.i18n import _

MOST_CHARACTERS = 360


class Headline(NamedTuple):
    text: str
    is_equation: bool
    notes: list[str]


class Header(QWidget):
    def __init__(self) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.equation, self._notes, self.changes = Text(), caption(), Notice()
        self.equation.label.setObjectName("equation")
        self.equation.label.setAccessibleDescription(_("Fitted equation"))
        self.box, self.changes_box = LiveBox(self.equation, self._notes), LiveBox(self.changes)
        layout = column(self.box, self.changes_box, on=self)
        layout.setContentsMargins(12, 10, 12, 4)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction(_("Copy")).triggered.connect(self._copy)
        self._text = ""
        self._look: tuple[float, bool] | None = None

    def _copy(self) -> None:
        QApplication.clipboard().setText(spreadsheet_safe(self._text))

    def display(self, headline: Headline) -> None:
        text = self._text = headline.text
        colours = theme.current()
        size = 1.35 if len(text) <= 36 and headline.is_equation else 1.08
        if (size, headline.is_equation) != self._look:
            self._look = size, headline.is_equation
            colour = colours.fit if headline.is_equation else colours.ink
            self.equation.restyle(colour, size, bold=headline.is_equation)
        self.equation.say(
            text
            if len(text) <= MOST_CHARACTERS
            else text[:MOST_CHARACTERS].rpartition(" ")[0] + " …"
        )
        self._notes.say(" ".join(headline.notes))

    def display_changes(self, notes: list[str]) -> None:
        self.changes.say(" ".join(notes), _("Restore"))
