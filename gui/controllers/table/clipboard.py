"""Copy, cut and paste between the table and a spreadsheet."""

from collections.abc import Callable
from typing import ClassVar, NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from gui.controllers.session import QUICK_ROWS, Session
from gui.controllers.table.table import TableController
from model.analysis.analysis import Analysis
from model.document import edits
from model.document.document import Document
from model.files.export import as_text, cut_out, result_columns
from model.files.reading import read_block
from model.presentation.listing import delimited, spreadsheet_safe
from model.stats.factor import blocks
from model.support.arrays import Ints
from model.support.i18n import N_, _


class _Copied(NamedTuple):
    """What we last put on the clipboard, so that pasting it back involves no guessing."""

    fingerprint: int
    cells: str
    """Without the marks that keep a spreadsheet from running text; empty if there are none."""
    has_header: bool


def _cells_as_text(
    analysis: Analysis, ids: Ints, places: list[int], header: bool, safe: bool
) -> str:
    table = analysis.table
    parts: list[str] = []
    for rows in blocks(len(ids)):
        keys = [table.columns[place].key for place in places if place < len(table.columns)]
        columns = cut_out(table, ids[rows], keys)
        if extras := [place - len(table.columns) for place in places[len(keys) :]]:
            columns += map(result_columns(analysis, ids[rows]).__getitem__, extras)
        if header and not parts:
            parts.append(
                delimited([[spreadsheet_safe(c.name) if safe else c.name for c in columns]])
            )
        parts.append(as_text(columns, "\t", safe))
    return "".join(parts)


class Clipboard(QObject):
    _copied: ClassVar[_Copied | None] = None

    def __init__(
        self, session: Session, table: TableController, open_text: Callable[[str], None]
    ) -> None:
        super().__init__(table)
        self._session, self._table, self._open_text = session, table, open_text

    def copy(self, header: bool = False, then: Callable[[], None] | None = None) -> None:
        analysis, view, tasks = self._session.analysis, self._table.view, self._session.tasks
        ids, places = analysis.table.order.ids[view.selected_positions()], view.selected_columns()
        if not (len(ids) and places):
            return

        def write() -> tuple[str, _Copied]:
            safe = _cells_as_text(analysis, ids, places, header, safe=True)
            own = _cells_as_text(analysis, ids, places, header, safe=False) if "'" in safe else ""
            return safe, _Copied(hash(safe), own, header)

        def offer(written: tuple[str, _Copied]) -> None:
            QApplication.clipboard().setText(written[0])
            Clipboard._copied = written[1]
            if then:
                then()

        if len(ids) * len(places) > QUICK_ROWS or self._session.pending:
            tasks.start(_("Copy"), write, offer, owner=self)
        else:
            tasks.abandon(self)
            offer(write())

    def cut(self) -> None:
        """The cells are cleared only once they are on the clipboard, and only if still the same."""
        document, ids, keys = (
            self._session.document,
            self._session.selection,
            self._table.selected_keys(),
        )

        def clear() -> None:
            if self._session.document is document:
                self._table.clear(ids, keys)

        self.copy(then=clear)

    def paste(self) -> None:
        self._session.tasks.wait(self)
        self._session.settle()
        text, document, header = QApplication.clipboard().text(), self._session.document, None
        if self._copied and self._copied.fingerprint == hash(text):
            text, header = self._copied.cells or text, self._copied.has_header
        if not text.strip():
            return
        is_blank = not (len(document.table) or document.source)
        if is_blank and header is None and "\t" in text and text.count("\n") > 1:
            self._open_text(text)  # A whole table, with the care that a file gets.
            return
        (position, place), ids = self._table.view.corner(), self._session.selection
        keys, names = self._table.selected_keys(), list[str]()
        one_cell = "\t" not in text and "\n" not in text.rstrip("\r\n")

        def change(document: Document) -> Document:
            if one_cell and len(ids) * len(keys) > 1:
                return edits.fill(document, ids, keys, edits.parse(document, text))
            block = read_block(text, *edits.conventions(document), header)
            names.extend(block.names or ())
            return edits.paste(document, position, min(place, len(document.table.columns)), block)

        def explain() -> None:
            if names and header is None:
                note = _("The first row ({names}) was taken as column names, not as data.")
                self._session.refused.emit(note.format(names=", ".join(names)[:80]))

        size = len(ids) * len(keys) if one_cell else len(text) // 2
        self._session.apply(N_("Paste"), change, size, explain)
