"""Shows a `Listing`, which is a table of results, with its title and notes."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QSizePolicy, QWidget

from gui.support.clipboard import spreadsheet_mime_data
from gui.views.widgets.basic import caption, column, heading, row
from gui.views.widgets.result_table import ResultTable
from model.presentation.listing import Listing
from model.support.i18n import _


class ListingView(QWidget):
    def __init__(self, titled: bool = True, pairs: int = 1) -> None:
        """`pairs` splits a listing of names and values into that many tables, side by side."""
        super().__init__()
        self.listing, self._titled = Listing(""), titled
        self._title, self._notes = heading(), caption()
        self._grids = self.make_grids(pairs)
        self.grid, side_by_side = self._grids[0], row(*self._grids)
        column(self._title, side_by_side, self._notes, on=self).setSpacing(3)
        side_by_side.setSpacing(24)
        for index, grid in enumerate(self._grids):
            side_by_side.setStretch(index, 1)
            side_by_side.setAlignment(grid, Qt.AlignmentFlag.AlignTop)
            grid.setAccessibleName(_("Results"))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        for text, command in (_("Copy"), self.copy), (_("Copy the whole table"), self.copy_all):
            action = QAction(text, self)
            action.triggered.connect(command)
            self.addAction(action)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.hide()

    def make_grids(self, count: int) -> Sequence[ResultTable]:
        return [ResultTable() for _pair in range(count)]

    def display(self, listing: Listing | None) -> None:
        listing = Listing("") if listing is None else listing
        if listing != self.listing:
            self._title.say(listing.title if self._titled else "")
            self.listing = listing
            for grid, part in zip(self._grids, listing.split(len(self._grids)), strict=True):
                if part.title != grid.listing.title:
                    grid.setAccessibleName(part.title or _("Results"))
                grid.display(part)
            self._notes.say("\n".join(listing.notes))
            if self.isHidden() == bool(listing):
                self.setVisible(bool(listing))

    def copy(self) -> None:
        """Copies the selected cells; with all or none selected, the table with its header and
        notes."""
        for grid in self._grids:
            rows, columns = grid.selected()
            if 0 < len(rows) * len(columns) < grid.cells.rowCount() * grid.cells.columnCount():
                part = grid.listing.cut(rows, columns)
                QApplication.clipboard().setMimeData(spreadsheet_mime_data(part.for_spreadsheet()))
                return
        self.copy_all()

    def copy_all(self) -> None:
        QApplication.clipboard().setMimeData(spreadsheet_mime_data(self.listing.for_spreadsheet()))
