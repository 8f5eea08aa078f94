"""Lets the points of the shelf-life plot be selected, and dragged up or down."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject

from gui.controllers.session import Session
from gui.views.pages.stability.page import ShelfLifePage
from gui.views.plot.fit_plot import Target
from model.analysis.analysis import Analysis
from model.document import edits
from model.stability.shelf_life import ShelfLife
from model.support.arrays import Ints
from model.support.budget import Cost, misses_frame
from model.support.i18n import N_
from model.table import Column
from model.table.cells import NO_ROWS


def is_too_large_to_drag(analysis: Analysis) -> bool:
    """Whether the study is too slow for a drag frame, which reads all its rows."""
    return misses_frame(len(analysis.table) * Cost.SHELF_LIFE_ROW)


class StudyPoints(QObject):
    def __init__(self, session: Session, page: ShelfLifePage) -> None:
        super().__init__(page)
        self._session, self._page, plot = session, page, page.plot
        self._ids = self._held = NO_ROWS
        self._column: Column | None = None
        """The column that a drag edits; None if y is a formula of several columns."""
        self._start = 0.0
        session.selection_changed.connect(self._show_selection)
        plot.clicked.connect(self._select)
        plot.drag_started.connect(self._begin)
        plot.dragged.connect(self._drag)
        plot.drag_finished.connect(partial(session.commit_preview, N_("Move point")))
        plot.drag_cancelled.connect(session.cancel_preview)

    def follow(self, result: ShelfLife, ids: Ints) -> None:
        """Take the study that was just drawn, and the row id of each of its points."""
        key = result.response.column
        self._ids = ids
        self._column = None if key is None else result.study.table.column(key)
        self._show_selection()

    def _show_selection(self) -> None:
        self._page.display_selection(np.flatnonzero(np.isin(self._ids, self._session.selection)))

    def _select(self, index: int | None, extend: bool) -> None:
        clicked = NO_ROWS if index is None else self._ids[[index]]
        self._session.select(np.setxor1d(self._session.selection, clicked) if extend else clicked)

    def _begin(self, target: Target) -> None:
        if self._column is not None and not is_too_large_to_drag(self._session.analysis):
            self._held = self._ids[[target.number]]
            self._start = float(self._page.plot.cloud.y[target.number])
            self._session.begin_preview(int(self._held[0]))

    def _drag(self, _across: float, up: float) -> None:
        if (column := self._column) is not None:
            y = column.snapped(self._start + up, self._page.plot.frame().pixel_size()[1])
            moved = {column.key: [y]} if up else {}
            self._session.preview(lambda document: edits.move_points(document, self._held, moved))
