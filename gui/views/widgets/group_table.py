"""A table with a row for each group. A click on the header sorts; one on a row picks a group."""

import math
from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QPainter

from gui.support import theme
from gui.views.widgets.listing_view import ListingView
from gui.views.widgets.result_table import ResultTable
from model.presentation.listing import Listing

MOST_ROWS = 8
"""The most rows on show before the table scrolls."""


class _Rows(ResultTable):
    def __init__(self) -> None:
        super().__init__()
        self.picked = ""
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)

    def rows_height(self) -> int:
        return min(len(self.listing.rows), MOST_ROWS) * self.line_height

    def wanted_widths(self) -> list[int]:
        """Measures every row, since any of them may hold the longest number."""
        return self.widths_of(self.listing.grid)

    def least_width(self, widths: list[int]) -> int:
        scrolls = len(self.listing.rows) > MOST_ROWS
        return super().least_width(widths) + scrolls * self.verticalScrollBar().sizeHint().width()

    def paint_cell(self, painter: QPainter, rect: QRect, row: int, column: int) -> None:
        if self.listing.rows[row][0] == self.picked:
            painter.fillRect(rect, theme.faded(theme.current().selected, 0.25))
        super().paint_cell(painter, rect, row, column)


class GroupTable(ListingView):
    group_chosen = Signal(str)

    def __init__(self, titled: bool = True) -> None:
        self._rows = _Rows()
        super().__init__(titled)
        self._given = Listing("")
        self._numbers: Sequence[Sequence[float]] = ()
        self._sorted_by: tuple[int, bool] | None = None
        """The index of the sort column, and whether the order is descending."""
        self._rows.horizontalHeader().sectionClicked.connect(self._sort_by)
        for signal in self._rows.clicked, self._rows.activated:
            signal.connect(lambda index: self.group_chosen.emit(self.listing.rows[index.row()][0]))

    def make_grids(self, count: int) -> Sequence[ResultTable]:
        return [self._rows]

    def show_groups(self, listing: Listing, numbers: Sequence[Sequence[float]] = ()) -> None:
        """Shows a listing whose rows each start with a group's name.

        `numbers` has the same shape, and holds the values to sort by, with NaN for text.
        """
        if listing.header != self._given.header:
            self._sorted_by = None
        self._given, self._numbers = listing, numbers
        self._display_sorted()

    def _sort_by(self, column: int) -> None:
        self._sorted_by = column, self._sorted_by == (column, False)
        self._display_sorted()

    def _display_sorted(self) -> None:
        listing = self._given
        if self._sorted_by:
            (column, descends), rows = self._sorted_by, listing.rows
            values = [row[column] for row in self._numbers] or [math.nan] * len(rows)
            known = [index for index, value in enumerate(values) if not math.isnan(value)]
            texts = [index for index, value in enumerate(values) if math.isnan(value)]
            known.sort(key=values.__getitem__, reverse=descends)
            texts.sort(key=lambda index: rows[index][column].casefold(), reverse=descends)
            header = list(listing.header)
            header[column] += " ▼" if descends else " ▲"
            listing = replace(listing, header=tuple(header), rows=[rows[p] for p in known + texts])
        self.display(listing)

    def mark(self, group: str) -> None:
        """Highlights the row of this group, and scrolls to it."""
        rows, names = self._rows, [row[0] for row in self.listing.rows]
        if group != rows.picked and group in names:
            rows.scrollTo(rows.cells.index(names.index(group), 0))
        rows.picked = group
        rows.viewport().update()
