"""Adds a plate map from a file or the clipboard. The file readers are imported on first use."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from gui.controllers.session import Session
from gui.support import preferences
from gui.views.window import dialogs
from gui.views.window.question_dialog import QuestionDialog
from model.meaning.read_options import ReadOptions
from model.support.i18n import N_, _

if TYPE_CHECKING:
    from model.reading import Imported


def choose_plate_map(session: Session, window: QWidget) -> None:
    from model.reading import TABLE_SUFFIXES, read_table

    beside = session.current.table_path or session.current.project_path
    folder = beside.parent if beside else preferences.last_folder()
    if session.settle() and (
        path := dialogs.choose_file(window, folder, _("Tables"), TABLE_SUFFIXES)
    ):
        _add(session, window, path.name, partial(read_table, path, is_map=True), ReadOptions())


def paste_plate_map(session: Session, window: QWidget, text: str) -> None:
    from model.reading import read_text

    _add(session, window, _("Clipboard"), partial(read_text, text, is_map=True), ReadOptions())


def _add(
    session: Session,
    window: QWidget,
    name: str,
    read: Callable[[ReadOptions], Imported],
    options: ReadOptions,
) -> None:
    from model.files.plate_maps import with_imported_map

    current = session.current

    def tell() -> None:
        source = session.document.source
        if source and (notes := source.maps[-1].notes):
            session.refused.emit(" ".join(notes))

    def arrived(imported: Imported) -> None:
        if session.current is not current:
            return
        if imported.questions:
            question, again = imported.questions[0], partial(_add, session, window, name, read)
            answers: dict[str, Callable[[], None]] = {
                answer.label: partial(again, answer.apply(options)) for answer in question.answers
            }
            QuestionDialog(window, question.message, answers)
        else:
            change = partial(with_imported_map, name=name, imported=imported)
            session.apply(N_("Add plate map"), change, then=tell)

    session.tasks.start(_("Opening “{name}”…").format(name=name), partial(read, options), arrived)
