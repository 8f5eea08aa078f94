"""Copy, cut and paste between the table and a spreadsheet."""

from collections.abc import Callable

from PySide6.QtCore import QMimeData
from PySide6.QtWidgets import QApplication

from gui.controllers.session import QUICK_ROWS, Session
from gui.controllers.table import TableController
from model import edits
from model.analysis import Analysis
from model.arrays import Ints
from model.document import Document
from model.files.export import as_text, cut_out, result_columns
from model.i18n import N_, _
from model.reading import read_block
from model.sheets.sheet import delimited, spreadsheet_safe
from model.stats.factor import blocks

OWN_FORMAT = "application/x-slopewise-cells"
"""The same cells, without the marks that keep a spreadsheet from running text."""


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


class Clipboard:
    def __init__(
        self, session: Session, table: TableController, open_text: Callable[[str], None]
    ) -> None:
        self._session, self._table, self._open_text = session, table, open_text

    def copy(self, header: bool = False) -> None:
        analysis, view = self._session.analysis, self._table.view
        ids, places = analysis.table.order.ids[view.selected_positions()], view.selected_columns()
        if not (len(ids) and places):
            return

        def write() -> tuple[str, str]:
            safe = _cells_as_text(analysis, ids, places, header, safe=True)
            return safe, _cells_as_text(
                analysis, ids, places, header, safe=False
            ) if "'" in safe else ""

        def offer(texts: tuple[str, str]) -> None:
            if not texts[1]:
                QApplication.clipboard().setText(texts[0])
                return
            data = QMimeData()
            data.setText(texts[0])
            data.setData(OWN_FORMAT, texts[1].encode())
            QApplication.clipboard().setMimeData(data)

        if len(ids) * len(places) > QUICK_ROWS or self._session.pending:
            self._session.tasks.start(_("Copy"), write, offer)
        else:
            offer(write())

    def cut(self) -> None:
        self.copy()
        self._table.clear_cells()

    def paste(self) -> None:
        data, document = QApplication.clipboard().mimeData(), self._session.document
        if data is None:
            return
        text = bytes(data.data(OWN_FORMAT).data()).decode(errors="replace") or data.text()
        if not text.strip():
            return
        one_cell = "\t" not in text and "\n" not in text.strip()
        if (
            not (len(document.table) or document.source or one_cell)
            and "\t" in text
            and text.count("\n") > 1
        ):
            self._open_text(text)  # A whole table, with the care that a file gets.
            return
        (position, place), ids = self._table.view.corner(), self._session.selection
        keys = self._table.selected_keys()

        def change(document: Document) -> Document:
            if one_cell and len(ids) * len(keys) > 1:
                return edits.fill(document, ids, keys, edits.parse(document, text))
            block = read_block(text, *edits.conventions(document))
            return edits.paste(document, position, min(place, len(document.table.columns)), block)

        self._session.apply(
            N_("Paste"), change, len(ids) * len(keys) if one_cell else len(text) // 2
        )
