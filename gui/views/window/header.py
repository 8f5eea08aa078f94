"""The top of the side panel: the fitted equation, and notes on rows that are changed or unused."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from gui.support import theme
from gui.views.widgets.basic import Notice, Text, caption, column, label, row, shortened, tip
from gui.views.widgets.fields import Dropdown
from gui.views.widgets.page import Hideable, LiveBox
from model.presentation.listing import spreadsheet_safe
from model.support.decimal_mark import decimal_points
from model.support.i18n import _

MOST_CHARACTERS = 360
MOST_LINES, MOST_LINES_PRESENTING, MOST_LINES_OF_PROSE = 5, 3, 10
MARGIN = 12
_SLASH_IN_A_NAME = re.compile(r"(?<=[^\W\d])/(?=[^\W\d])")
_WORD_JOINER = "\u2060"


class Headline(NamedTuple):
    """The equation, or the text that stands in for it, and the notes below it."""

    text: str
    is_equation: bool
    notes: list[str]
    rewrite: Callable[[], str] | None = None
    """Formats the equation again, so that Copy can use decimal points."""


class Header(QWidget):
    def __init__(self) -> None:
        super().__init__(autoFillBackground=True)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.equation, self._notes, self.changes = Text(), caption(), Notice()
        self.equation.label.setObjectName("equation")
        self.equation.label.setAccessibleDescription(_("Fitted equation"))
        self.group, self._group_title = Dropdown(_("Group on show")), label("")
        self.group.setSizeAdjustPolicy(
            Dropdown.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._group_row = QWidget(visible=False)
        self._group_row.setLayout(chooser := row(self._group_title, self.group))
        chooser.setStretch(1, 1)
        self._groups: Sequence[str] = ()
        self.box = LiveBox(self._group_row, self.equation, self._notes)
        self.changes_box = LiveBox(self.changes)
        layout = column(
            Hideable("equation", self.box), Hideable("changes", self.changes_box), on=self
        )
        layout.setContentsMargins(MARGIN, 10, MARGIN, 4)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.addAction(_("Copy")).triggered.connect(lambda: self._copy())
        self.headline = Headline("", False, [])
        self._look: tuple[float, bool] | None = None

    @decimal_points()
    def _copy(self) -> None:
        if self.box.isVisible():  # A lesson may be hiding the equation.
            text = self.headline.rewrite() if self.headline.rewrite else self.headline.text
            QApplication.clipboard().setText(spreadsheet_safe(text))

    def display(self, headline: Headline) -> None:
        self.headline, text, colours = headline, headline.text, theme.current()
        size = 1.35 if len(text) <= 36 and headline.is_equation else 1.08
        if (size, headline.is_equation) != self._look:
            self._look = size, headline.is_equation
            colour = colours.fit if headline.is_equation else colours.ink
            self.equation.restyle(colour, size, bold=headline.is_equation)
        self._write_equation()
        self._notes.say(" ".join(headline.notes))

    def display_groups(self, title: str, names: Sequence[str], shown: str) -> None:
        """Show the chooser of the group that the equation and the page are about."""
        if names != self._groups:
            self._groups = names
            self.group.offer((name, name) for name in names)
            self._group_row.setVisible(bool(names))
        if names:
            self._group_title.setText(
                self.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, 140)
            )
            self.group.show_value(shown)

    def _write_equation(self) -> None:
        """Show the equation, shortened to fit the header. The tooltip and Copy give more of it."""
        text, metrics = self.headline.text, self.equation.label.fontMetrics()
        lines = MOST_LINES_PRESENTING if theme.current().presenting else MOST_LINES
        lines = lines if self.headline.is_equation else MOST_LINES_OF_PROSE
        start = text
        if len(text) > MOST_CHARACTERS:
            start = text[:MOST_CHARACTERS].rpartition(" ")[0] + " …"
        width = self.width() - 2 * MARGIN
        if _SLASH_IN_A_NAME.search(start) and metrics.horizontalAdvance(start) > width:
            start = _SLASH_IN_A_NAME.sub("/" + _WORD_JOINER, start)  # Qt would wrap inside ng/mL.
        shown = shortened(start, metrics, width, lines)
        self.equation.say(shown)
        is_whole = shown.replace(_WORD_JOINER, "") == text
        self.equation.setToolTip("" if is_whole else tip(text[: 10 * MOST_CHARACTERS]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._write_equation()

    def display_changes(self, notes: list[str]) -> None:
        self.changes.say(" ".join(notes), _("Restore"))
