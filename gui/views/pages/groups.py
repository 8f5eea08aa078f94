"""The part of the Fit page for a fit to each group: the parameters, and whether they differ."""

from dataclasses import replace
from typing import NamedTuple

from PySide6.QtWidgets import QPushButton

from gui.views.widgets.basic import Text, check_box, row, tip
from gui.views.widgets.fields import Dropdown
from gui.views.widgets.group_table import GroupTable
from gui.views.widgets.page import LiveBox
from model.presentation.listing import Listing
from model.support.i18n import _


class GroupResults(NamedTuple):
    table: Listing
    numbers: list[list[float]]
    """The numbers behind the cells of `table`, with a list for each group."""
    parts: dict[str, list[int]]
    """Sets of the table's columns that are narrow enough for the page, by title."""
    sentence: str
    problems: tuple[str, ...]


class GroupsPart(LiveBox):
    def __init__(self) -> None:
        self.part, self.table = Dropdown(_("Parameters by group")), GroupTable(titled=False)
        self.sentence, self.panels = Text(), check_box(_("A panel for each"))
        self.copy, self.export = QPushButton(_("Copy")), QPushButton(_("Export…"))
        for button in self.copy, self.export:
            button.setToolTip(tip(_("Every parameter of every group, with its interval")))
        self.results: GroupResults | None = None
        buttons = row(self.panels, None, self.copy, self.export)
        super().__init__(self.sentence, self.part, self.table, buttons)
        self.part.chosen.connect(self._show_part)

    def display(self, results: GroupResults) -> None:
        self.results = results
        self.part.offer((title, title) for title in results.parts)
        self.sentence.say(results.sentence)
        self._show_part()

    def _show_part(self) -> None:
        assert self.results is not None
        table, numbers, parts, _sentence, problems = self.results
        columns = parts[str(self.part.value)]
        cut = table.cut(range(len(table.rows)), columns)
        self.table.show_groups(
            replace(cut, header=tuple(table.header[at] for at in columns), notes=problems),
            [[own[at] for at in columns] for own in numbers],
        )
