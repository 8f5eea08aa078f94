"""Copy, cut and paste between the table and a spreadsheet."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from gui.controllers.files.plate_maps import paste_plate_map
from gui.controllers.session import Session
from gui.controllers.table.table import TableController
from gui.support.clipboard import Flavours, clipboard_mark, flavours_of, system_mark
from gui.views.table import paste_questions
from model.analysis.analysis import Analysis
from model.document import edits
from model.document.document import Document
from model.files.export import as_text, cut_out, result_columns
from model.meaning.plates import well_column
from model.presentation.listing import delimited, spreadsheet_safe
from model.refusal import Refusal
from model.stats.factor import blocks
from model.support.arrays import Ints
from model.support.budget import Cost, blocks_window
from model.support.i18n import N_, _
from model.table import Block, Value
from model.table.column import DAY

if TYPE_CHECKING:
    from model.reading.block import Pasted, PastedText


class _Copied(NamedTuple):
    """What we last put on the clipboard, so that pasting it back involves no guessing."""

    fingerprint: int
    cells: str
    """The cells as text, with decimal points and no formula escapes; empty if the clipboard's own
    text is the same."""
    has_header: bool


class _Paste(NamedTuple):
    """A paste in progress, with the answers so far on its header, decimal mark and date order."""

    source: PastedText
    position: int
    first_column: int
    selected: tuple[Ints, list[int]]
    header: bool | None
    dates: str | None
    is_own: bool


def _is_table(text: str) -> bool:
    return "\t" in text and text.count("\n") > 1


def _only_value(block: Block) -> Value:
    column = block.columns[0]
    value = column.value(0)
    return column.origin + value * DAY if column.origin and isinstance(value, float) else value


def _cells_as_text(
    analysis: Analysis, ids: Ints, indices: list[int], header: bool, safe: bool
) -> str:
    table = analysis.table
    parts: list[str] = []
    for rows in blocks(len(ids)):
        keys = [table.columns[index].key for index in indices if index < len(table.columns)]
        columns = cut_out(table, ids[rows], keys)
        if extras := [index - len(table.columns) for index in indices[len(keys) :]]:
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
        ids, indices = analysis.table.order.ids[view.selected_positions()], view.selected_columns()
        if not (len(ids) and indices):
            return
        mark = system_mark()

        def write() -> tuple[Flavours, _Copied]:
            own = safe = _cells_as_text(analysis, ids, indices, header, safe=True)
            if "'" in safe:
                own = _cells_as_text(analysis, ids, indices, header, safe=False)
            offered = flavours_of(safe, mark)
            return offered, _Copied(hash(offered.text), "" if own == offered.text else own, header)

        def offer(written: tuple[Flavours, _Copied]) -> None:
            QApplication.clipboard().setMimeData(written[0].mime_data())
            Clipboard._copied = written[1]
            if then:
                then()

        cost = len(ids) * len(indices) * Cost.EDITED_OR_COPIED_VALUE
        if blocks_window(cost) or self._session.pending:
            tasks.start(_("Copy"), write, offer, owner=self)
        else:
            tasks.abandon(self)
            offer(write())

    def cut(self) -> None:
        """Copy the selection, then clear it unless the document has changed in the meantime."""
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
        if not (self._session.tasks.wait(self) and self._session.settle()):
            return
        text, document, header = QApplication.clipboard().text(), self._session.document, None
        if self._copied and self._copied.fingerprint == hash(text):
            text, header = self._copied.cells or text, self._copied.has_header
        if not text.strip():
            return
        is_own, is_blank = header is not None, not (len(document.table) or document.source)
        if is_blank and not is_own and _is_table(text):
            self._open_text(text)  # It is read as a file is read, with its header and totals.
            return
        from model.reading.block import PastedText  # slow to import
        from model.reading.plates.table import is_pasted_plate
        from model.reading.sources import is_typed_across

        position, first_column = self._table.view.corner()
        over_example = self._session.current.is_untouched_example and not (position or first_column)
        if (is_blank or over_example) and not is_own and is_typed_across(text):
            self._open_text(text)
            return
        if not is_own and well_column(document.table) and is_pasted_plate(text):
            paste_plate_map(self._session, self._table.view.window(), text)
            return
        source = PastedText(text, tabbed=is_own)
        selected = self._session.selection, self._table.selected_keys()
        dates = edits.conventions(document)[1]
        self._read(_Paste(source, position, first_column, selected, header, dates, is_own))

    def _read(self, paste: _Paste) -> None:
        document, source, header = self._session.document, paste.source, paste.header
        names = [column.name for column in document.table.columns[paste.first_column :]]

        def read() -> Pasted | None:
            headed = header
            if headed is None:
                headed = source.has_header(names, paste.position, len(document.table))
            decimal = edits.conventions(document)[0]
            return None if headed is None else source.read(headed, decimal, paste.dates)

        def arrived(pasted: Pasted | None) -> None:
            if self._session.document is document:
                self._ask_or_enter(paste, pasted)
            else:
                message = _("The table changed in the meantime, so “{action}” was not applied.")
                self._session.refused.emit(message.format(action=_("Paste")))

        if blocks_window(len(source.text) * Cost.PASTED_CHARACTER):
            self._session.tasks.start(_("Paste"), read, arrived)
            return
        try:
            arrived(read())
        except Refusal as refusal:
            self._session.refused.emit(str(refusal))

    def _replaces_example(self, paste: _Paste, pasted: Pasted | None) -> bool:
        """Whether a table of the user's own is pasted at the first cell of an untouched example,
        whose other rows would spoil its fit."""
        current = self._session.current
        if paste.is_own or paste.position or paste.first_column or not current.is_untouched_example:
            return False
        if pasted is None:
            return len(paste.source.words_above_numbers) > 1
        covers_columns = len(pasted.block.columns) >= len(current.document.table.columns)
        return covers_columns and pasted.block.row_count > 2 and not pasted.block.names

    def _ask_or_enter(self, paste: _Paste, pasted: Pasted | None) -> None:
        view, source = self._table.view, paste.source

        def with_mark(mark: str) -> None:
            self._read(paste._replace(source=replace(source, mark=mark)))

        def with_header(header: bool | None) -> None:
            if header is None:
                self._open_text(source.text)
            else:
                self._read(paste._replace(header=header))

        if self._replaces_example(paste, pasted):
            self._open_text(source.text)
        elif pasted is None:
            words = source.words_above_numbers
            paste_questions.ask_header(view, words, len(words) > 1, with_header)
        elif pasted.open_number and not paste.is_own:
            if mark := clipboard_mark():
                with_mark(mark)
            else:
                paste_questions.ask_decimal_mark(view, pasted.open_number, with_mark)
        elif pasted.open_date and not paste.is_own:
            paste_questions.ask_date_order(
                view, pasted.open_date, lambda order: self._read(paste._replace(dates=order))
            )
        else:
            self._enter(paste, pasted.block)

    def _enter(self, paste: _Paste, block: Block) -> None:
        (ids, keys), size = paste.selected, block.row_count * len(block.columns)
        fills = size == 1 and not block.names and len(ids) * len(keys) > 1

        def change(document: Document) -> Document:
            if fills:
                return edits.fill(document, ids, keys, _only_value(block))
            first_column = min(paste.first_column, len(document.table.columns))
            return edits.paste(document, paste.position, first_column, block)

        def explain() -> None:
            if block.names and paste.header is None:
                note = _("The first row ({names}) was taken as column names, not as data.")
                self._session.refused.emit(note.format(names=", ".join(block.names)[:80]))

        self._session.apply(N_("Paste"), change, len(ids) * len(keys) if fills else size, explain)
