"""Keeps the table view in step with the session, and edits rows and columns."""

from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from gui.controllers.session import Session
from gui.views.report import dialogs
from gui.views.table.view import TableView
from model.document import edits
from model.document.columns import renamed
from model.document.document import Document
from model.jobs import JOBS_BY_PAGE
from model.parsing import cell_doubt, cell_note
from model.presentation.columns import column_caption
from model.presentation.fit import left_out_notes
from model.presentation.shape import row_list
from model.refusal import Refusal
from model.support.arrays import Ints
from model.support.i18n import N_, _
from model.table import Table
from model.table.cells import union
from model.table.reasons import reason_texts


def _needing_reason(table: Table, ids: Ints) -> Ints:
    """The rows among `ids` that are left out, changed or added."""
    changes = table.changes()
    changed = np.isin(ids, union(*changes.values.values(), changes.added))
    return ids[changed | table.left_out.holds(ids)]


def _without_stale_reasons(document: Document) -> Document:
    """The document without the reasons for rows that are again used as they were loaded."""
    ids = union(*(reason.ids() for reason in document.reasons))
    kept = union(_needing_reason(document.table, ids), document.table.deleted.ids())
    return document.with_reason(np.setdiff1d(ids, kept), "")


class TableController(QObject):
    told = Signal(str, str, object)
    """A message for the user, the label of its button (or ""), and the button's callback."""

    def __init__(self, session: Session, view: TableView) -> None:
        super().__init__(view)
        self._session, self.view = session, view
        self._syncing = False
        self._header_texts: list[object] = []
        self._axes: list[tuple[int, str]] = []
        self._with_results = session.current.view.fitted_columns
        session.replaced.connect(self._start_over)
        session.changed.connect(self.refresh)
        session.view_changed.connect(self._follow_view)
        session.selection_changed.connect(self._show_selection)
        view.rows_selected.connect(self._share_selection)
        view.cells.entered.connect(self._type)
        view.renamed.connect(self._rename)
        self.refresh()
        self._show_selection()

    def _start_over(self) -> None:
        self._header_texts, self._axes = [], []
        self.view.reset()
        self.view.horizontalScrollBar().setValue(0)
        self.view.scrollToTop()
        if not (len(self._session.document.table) or self._session.suspended):
            self.refresh()
            self.view.setCurrentIndex(self.view.cells.index(0, 0))
            self.view.setFocus()

    def _follow_view(self) -> None:
        if self._session.current.view.fitted_columns != self._with_results:
            self.refresh()

    def refresh(self) -> None:
        session, analysis = self._session, self._session.analysis
        self._with_results, self._syncing = session.current.view.fitted_columns, True
        self.view.cells.display(
            analysis.table, analysis, self._with_results, not session.pending, session.moving_row
        )
        self._syncing = False
        if not session.previewing:
            self._fit_header(analysis.document)

    def _fit_header(self, document: Document) -> None:
        spec, columns = document.spec, document.table.columns
        texts = [self._with_results, *((c.name, column_caption(c, spec)) for c in columns)]
        if texts != self._header_texts:
            self._header_texts = texts
            self.view.fit_columns()
        axes = [(c.key, column_caption(c, spec)) for c in columns if c.key in spec.columns]
        if axes != self._axes:
            self._axes = axes
            self.view.reveal_axes()

    def _selected_ids(self) -> Ints:
        return self._session.document.table.order.ids[self.view.selected_positions()]

    def _share_selection(self) -> None:
        if not self._syncing:
            self._syncing = True
            self._session.select(self._selected_ids())
            self._syncing = False

    def _show_selection(self) -> None:
        ids = self._session.selection
        if not self._syncing and not np.array_equal(ids, self._selected_ids()):
            self._syncing = True
            self.view.select_positions(self._session.document.table.order.positions(ids))
            self._syncing = False
            if len(self._selected_ids()) != len(ids):  # Nothing may be selected unseen.
                self._share_selection()

    def selected_keys(self) -> list[int]:
        columns = self._session.document.table.columns
        return [
            columns[index].key for index in self.view.selected_columns() if index < len(columns)
        ]

    def current_key(self) -> int | None:
        keys, columns = self.selected_keys(), self._session.document.table.columns
        index = self.view.currentIndex().column()
        return (
            keys[0] if len(keys) == 1 else columns[index].key if 0 <= index < len(columns) else None
        )

    def _type(self, position: int, key: int, text: str) -> None:
        self._session.apply(
            N_("Edit cell"), lambda document: edits.type_cell(document, position, key, text)
        )
        if isinstance(edits.parse(self._session.document, text), str) and (
            doubt := cell_doubt(text)
        ):
            self._session.refused.emit(doubt)
        elif (note := cell_note(text)) and not self._session.document.table.column(key).is_text:
            self._session.refused.emit(note)

    def _rename(self, index: int, name: str) -> None:
        key = self._session.document.table.columns[index].key
        self._session.apply(N_("Rename column"), lambda d: renamed(d, key, name))

    def edit_cell(self, row: int, key: int) -> None:
        table = self._session.document.table
        position = table.order.position(row)
        index = self.view.cells.index(position, table.columns.index(table.column(key)))
        self.view.setFocus()
        self.view.setCurrentIndex(index)
        self.view.edit(index)

    def rename_column(self) -> None:
        self.view.begin_renaming(max(self.view.currentIndex().column(), 0))

    def clear_cells(self) -> None:
        self.clear(self._session.selection, self.selected_keys())

    def clear(self, ids: Ints, keys: list[int]) -> None:
        if len(ids) and keys:
            self._session.apply(
                N_("Clear cells"), lambda d: edits.fill(d, ids, keys, None), len(ids) * len(keys)
            )

    def insert_row(self) -> None:
        position = min(self.view.corner()[0], len(self._session.document.table))
        self._session.apply(
            N_("Insert row"),
            lambda d: d.with_table(d.table.insert_rows(position, 1, typed=True)[0]),
        )
        self.view.setCurrentIndex(self.view.cells.index(position, 0))

    def delete_rows(self) -> None:
        if len(ids := self._session.selection):
            self._session.apply(
                N_("Delete rows"), lambda d: d.with_table(d.table.delete_rows(ids)), len(ids)
            )

    def leave_out_rows(self, left_out: bool = True) -> None:
        ids = self._session.selection
        if len(ids := ids[self._session.document.table.left_out.holds(ids) != left_out]):
            self._session.apply(
                N_("Leave out rows") if left_out else N_("Use rows again"),
                lambda d: _without_stale_reasons(d.with_table(d.table.leave_out(ids, left_out))),
                len(ids),
                partial(self._offer_reason, ids) if left_out else None,
            )

    def _offer_reason(self, ids: Ints) -> None:
        """On a job's page, offer to record why these rows were left out."""
        if self._session.current.view.tab in JOBS_BY_PAGE:
            ask = partial(self._ask_for_reason, ids)
            self.told.emit(left_out_notes(len(ids))[0], _("Give a reason…"), ask)

    def give_reason(self) -> None:
        """Ask why the selected rows were left out or changed, and record it for the report."""
        ids = _needing_reason(self._session.document.table, self._session.selection)
        if not len(ids):
            raise Refusal(_("A reason is for rows that are left out or changed. Select some."))
        self._ask_for_reason(ids)

    def _ask_for_reason(self, ids: Ints) -> None:
        document = self._session.document
        rows = row_list(np.sort(document.table.order.positions(ids)) + 1)
        earlier = reason_texts(document.reasons, ids[:1])[0]
        text = dialogs.ask_for_reason(self.view.window(), rows, earlier)
        if text is not None and self._session.document.table is document.table:
            self._session.apply(N_("Reason"), lambda d: d.with_reason(ids, text), len(ids))

    def insert_column(self) -> None:
        """Insert an empty column to the right of the current column."""
        count, current = len(self._session.document.table.columns), self.view.currentIndex()
        index = min(current.column() + 1, count) if current.isValid() else count
        self._session.apply(
            N_("Insert column"), lambda d: d.with_table(d.table.insert_column(index))
        )
        self.view.setCurrentIndex(self.view.cells.index(0, index))

    def delete_columns(self) -> None:
        if keys := set(self.selected_keys()):
            self._session.apply(
                N_("Delete columns"), lambda document: document.without_columns(keys)
            )

    def sort(self, descending: bool) -> None:
        if (key := self.current_key()) is not None:
            rows = len(self._session.document.table)
            self._session.select(self._session.selection[:0])
            self._session.apply(
                N_("Sort"), lambda d: d.with_table(d.table.sorted_by(key, descending)), rows
            )

    def restore(self) -> None:
        """Put back the values and rows as they were loaded."""
        table = self._session.document.table
        if table.edited_cells:
            self._session.apply(
                N_("Restore loaded data"),
                lambda d: _without_stale_reasons(d.with_table(d.table.restored())),
                table.edited_cells,
            )
