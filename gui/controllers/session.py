"""The open document, its undo history and its analysis. Every edit goes through here."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoGroup, QUndoStack

from gui.controllers.tasks import Tasks
from gui.support import preferences
from model.analysis.analysis import Analysis, Drag
from model.document.document import Document
from model.document.spec import ModelSpec
from model.document.view import View
from model.files.examples import Example
from model.files.origins import Origin
from model.kinds.kind import Kind
from model.kinds.switching import Switcher
from model.presentation.plotting.picking import shown_group
from model.refusal import Refusal
from model.support.arrays import Ints
from model.support.budget import Cost, blocks_window
from model.support.i18n import _
from model.table.cells import NO_ROWS

Change = Callable[[Document], Document]


@dataclass(eq=False)
class OpenDocument:
    """A document with its view settings, its files and its undo history."""

    document: Document
    view: View = field(default_factory=View)
    project_path: Path | None = None
    saved_at: int | None = None
    """The project file's modification time when this window last read or wrote it."""
    table_path: Path | None = None
    reread: Callable[[], None] | None = None
    """Reopens the import preview of the file that the table was read from."""
    example: Example | None = None
    scratch: bool = False
    """Whether this is throwaway work, such as a lesson's. Until saved, it is dropped unasked."""
    history: QUndoStack = field(default_factory=QUndoStack)
    switcher: Switcher = field(default_factory=Switcher)

    @property
    def name(self) -> str:
        source = self.document.source
        return (
            self.project_path.name
            if self.project_path
            else source.name
            if source
            else _("Untitled")
        )

    def suggested_path(self, suffix: str) -> Path:
        """A path to save to, with the folder and name of the source file and this `suffix`."""
        origin = self.project_path or self.table_path
        if origin is None:
            return preferences.last_folder() / (re.sub(r"[^\w -]", "", self.name) + suffix)
        return origin.with_suffix(suffix)

    @property
    def unsaved(self) -> bool:
        return not self.history.isClean()

    @property
    def is_untouched(self) -> bool:
        """Whether the document has had no edit, and belongs to no project file."""
        return not (self.history.count() or self.project_path)

    @property
    def is_untouched_example(self) -> bool:
        return self.example is not None and self.is_untouched

    @property
    def at_risk(self) -> bool:
        """Whether there is unsaved work that needs a recovery copy, and a prompt before closing."""
        return self.unsaved and not (self.scratch and self.project_path is None)

    @property
    def origin(self) -> Origin:
        return Origin(self.document.source, self.table_path, self.project_path)


class _Step(QUndoCommand):
    """An undo step. Documents are immutable and share their data, so it keeps both versions."""

    def __init__(
        self, text: str, before: Document, after: Document, install: Callable[[Document], None]
    ) -> None:
        super().__init__(text)
        self._before, self._after, self._install = before, after, install

    def redo(self) -> None:
        self._install(self._after)

    def undo(self) -> None:
        self._install(self._before)


class Session(QObject):
    """One window's state. A preview is an edit on show, as in a drag, but not yet an undo step."""

    replaced = Signal()
    """Emitted, before `changed`, when another document has been opened."""
    changed = Signal()
    """Emitted when the document or its analysis changes, in a preview too."""
    committed = Signal()
    """Emitted when the document changes for good or a preview ends, but not during a preview."""
    fit_cancelled = Signal()
    settling = Signal()
    """Emitted to make editors commit any text that is still being typed."""
    selection_changed = Signal()
    view_changed = Signal()
    picked = Signal(str)
    """Emitted with the name of the group that is now highlighted, or "" for none."""
    refused = Signal(str)
    """Emitted with a message for the user, such as why an edit was not made."""

    def __init__(self, open_document: OpenDocument, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.tasks, self.undo_group = Tasks(self), QUndoGroup(self)
        self.tasks.refused.connect(self.refused)
        self.current = open_document
        self.suspended: OpenDocument | None = None
        """The user's own work, while a lesson or a game has the window."""
        self.selection: Ints = NO_ROWS
        self.analysis = Analysis(open_document.document)
        """The analysis of the document or preview on show. Do not read results while `pending`."""
        self.pending = self.previewing = False
        self.drag: Drag | None = None
        self.open(open_document)

    @property
    def document(self) -> Document:
        return self.analysis.document

    @property
    def single(self) -> Analysis:
        """The analysis with a single fit: the shown group's if each has one, else the whole."""
        group = None if self.pending else shown_group(self.analysis, self.current.view)
        return group or self.analysis

    def pick(self, group: str) -> None:
        """Highlight the group of this name, or no group if the name is empty."""
        if group != self.current.view.group:
            self.current.view = replace(self.current.view, group=group)
            self.picked.emit(group)

    @property
    def moving_row(self) -> int | None:
        return self.drag.row if self.drag else None

    @property
    def own_work(self) -> OpenDocument:
        """The user's own document, even while a lesson or a game is on show."""
        return self.suspended or self.current

    def open(self, open_document: OpenDocument, aside: bool = False) -> None:
        """Show `open_document`, dropping the user's own work, or with `aside` suspending it."""
        earlier, self.suspended = {self.current, self.own_work}, self.own_work if aside else None
        self.current, self.selection = open_document, NO_ROWS
        self.undo_group.addStack(open_document.history)
        self.undo_group.setActiveStack(open_document.history)
        self.previewing, self.drag = False, None
        self._analyse(Analysis(open_document.document))
        for dropped in earlier - {open_document, self.suspended}:
            self.undo_group.removeStack(dropped.history)
            dropped.history.clear()  # Qt would keep the steps, and their documents, for ever.
        for signal in (
            self.replaced,
            self.changed,
            self.view_changed,
            self.selection_changed,
            self.committed,
        ):
            signal.emit()
        self.picked.emit(open_document.view.group)

    def resume(self) -> None:
        """Return from a lesson or a game to the user's suspended work."""
        if self.suspended:
            self.open(self.suspended)

    def apply(
        self,
        text: str,
        change: Change,
        rows: int = 0,
        then: Callable[[], None] | None = None,
        slow: bool = False,
    ) -> None:
        """Make one undo step, on a worker if the change is `slow` or touches many `rows`."""
        self.cancel_preview()
        before = self.current.document

        def push(after: Document) -> None:
            if self.current.document is not before or self.previewing:
                message = _("The table changed in the meantime, so “{action}” was not applied.")
                self.refused.emit(message.format(action=_(text)))
            elif after != before:
                self.current.history.push(_Step(text, before, after, self._install))
                if then:
                    then()

        def push_later(after: Document) -> None:
            self.settling.emit()
            push(after)

        if slow or blocks_window(rows * Cost.EDITED_OR_COPIED_VALUE):
            self.tasks.start(_(text), lambda: change(before), push_later)
            return
        try:
            push(change(before))
        except Refusal as refusal:
            self.refused.emit(str(refusal))

    def spec_under(self, kind: Kind) -> ModelSpec:
        """The present model under another kind, with the settings that it last had there."""
        return self.current.switcher.switched(self.document.spec, self.document.table, kind)

    def settle(self) -> bool:
        """Let typing, edits and saves finish. False if the user cancelled one instead."""
        self.settling.emit()
        return self.tasks.wait()

    def update(self, text: str, **settings: Any) -> None:
        """Set fields of the document, as one undo step called `text`."""
        self.apply(text, lambda document: replace(document, **settings))

    def begin_preview(self, row: int | None = None) -> None:
        """Start a preview, as for a drag. If only one `row` moves, refits take constant time."""
        self.previewing = True
        self.drag = None if row is None or self.pending else self.analysis.drag(row)

    def preview(self, change: Change) -> None:
        if self.previewing:
            document = change(self.current.document)
            self._analyse(
                self.drag.at(document) if self.drag else self.analysis.following(document)
            )
            self.changed.emit()

    def commit_preview(self, text: str) -> None:
        if self.previewing and self.document != self.current.document:
            self.current.history.push(
                _Step(text, self.current.document, self.document, self._install)
            )
        self.cancel_preview()

    def cancel_preview(self) -> None:
        if self.previewing:
            self._install(self.current.document)

    def _install(self, document: Document) -> None:
        reshaped = document.table.order is not self.current.document.table.order
        self.current.document, self.previewing, self.drag = document, False, None
        if reshaped:
            self.selection = self.selection[document.table.order.positions(self.selection) >= 0]
        try:
            self._analyse(self.analysis.following(document))
        finally:  # Even if the fit raises, the views must stop showing the old document.
            self.changed.emit()
            if reshaped:
                self.selection_changed.emit()
            self.committed.emit()

    def _analyse(self, analysis: Analysis) -> None:
        self.tasks.abandon(self)
        self.analysis, self.pending = analysis, not analysis.is_quick
        if self.pending:
            self._fit_later(_("Fitting…"), analysis.with_figures)
        elif not self.previewing and not analysis.is_finished:
            self._fit_later(_("Refining…"), analysis.finished)

    def _fit_later(self, title: str, work: Callable[[], Analysis]) -> None:
        self.tasks.start(title, work, self._fitted, stopped=self._give_up, owner=self)

    def _give_up(self) -> None:
        """Handle a cancelled fit: keep the edit, but withdraw results that were not refined."""
        self._fitted(self.analysis.given_up())
        self.fit_cancelled.emit()

    def fit_again(self) -> None:
        self._install(self.current.document)

    def _fitted(self, analysis: Analysis) -> None:
        self._analyse(analysis)
        self.changed.emit()

    def retranslate(self) -> None:
        """Recompute what holds translated text after a change of language: refusals, and the column
        names of an untouched example."""
        current = self.current
        example = current.example if current.is_untouched_example else None
        self._install(example.document() if example else current.document)

    def select(self, ids: Ints) -> None:
        if not np.array_equal(ids, self.selection):
            self.selection = ids
            self.selection_changed.emit()

    def set_view(self, **changes: Any) -> None:
        if (view := replace(self.current.view, **changes)) != self.current.view:
            self.current.view = view
            self.view_changed.emit()
