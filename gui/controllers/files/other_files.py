"""Uses another file with the open document: as new data, a plate map or rows to predict.

The file readers are slow to import, so they load when the first file is chosen.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar
from weakref import WeakKeyDictionary, ref

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from gui.controllers.files.importing import ImportPreview
from gui.controllers.files.plate_maps import choose_plate_map
from gui.controllers.session import OpenDocument, Session
from gui.controllers.tasks import Queue
from gui.support import preferences
from gui.views.window import dialogs
from gui.views.window.question_dialog import QuestionDialog
from model.document.document import Document
from model.document.replacement import Matches
from model.document.source import Source
from model.files.origins import Origin, refuse_to_replace, refuse_to_replace_inputs
from model.meaning.questions import Unsettled
from model.support.i18n import N_, _
from model.table.cells import NO_ROWS

if TYPE_CHECKING:
    from model.files.opening import Opened

    Use = Callable[[Path, Opened, Matches], None]

Result = TypeVar("Result")


class _Home(NamedTuple):
    """The project file and the data file that belong to one set of data."""

    project_path: Path | None
    saved_at: int | None
    table_path: Path | None
    reread: Callable[[], None] | None


def _is_same_file(one: Source | None, other: Source | None) -> bool:
    """Whether two sources are the same file. Undoing a reading step makes a new `Source`."""
    if one is None or other is None:
        return one is other
    return (one.name, one.sha256) == (other.name, other.sha256)


class OtherFiles(QObject):
    told = Signal(str, str, object)
    """A message for the user, the label of its button (or ""), and the button's callback."""

    def __init__(
        self,
        session: Session,
        window: QWidget,
        origins: Callable[[], list[Origin]],
        may_drop: Callable[[OpenDocument], bool],
    ) -> None:
        super().__init__(session)
        self._may_drop = may_drop
        self._untouched: Callable[[], Document | None] = lambda: None
        """Gives the result of the last Replace data. If unedited, it is replaced unasked."""
        self._session, self._window, self._origins = session, window, origins
        self._homes: WeakKeyDictionary[OpenDocument, list[tuple[Source | None, _Home]]] = (
            WeakKeyDictionary()
        )
        """A `_Home` for each data file that a document has had, with the current one first."""
        session.changed.connect(self._follow_data)  # Before any view hears of the change.
        session.replaced.connect(partial(session.tasks.abandon, self))

    def _choose(self) -> Path | None:
        from model.reading import TABLE_SUFFIXES

        current = self._session.current
        beside = current.table_path or current.project_path
        folder = beside.parent if beside else preferences.last_folder()
        if not self._session.settle():
            return None
        return dialogs.choose_file(self._window, folder, _("Tables"), TABLE_SUFFIXES)

    def _read(self, path: Path, read: Callable[[], Opened], use: Use) -> None:
        def arrived(new: Opened) -> None:
            # Predictions make no document in which a question could wait.
            waits = use == self._replace and new.imported and not new.imported.needs_preview
            if new.imported and new.imported.questions and not waits:
                self._preview(path, use, new)
            else:
                use(path, new, Matches())

        title = _("Opening “{name}”…").format(name=path.name)
        self._session.tasks.start(
            title, read, arrived, partial(self._refused, path, use), owner=self
        )

    def _refused(self, path: Path, use: Use, reason: str) -> None:
        self.told.emit(reason, _("Choose how to read it…"), partial(self._preview, path, use))

    def _preview(self, path: Path, use: Use, first: Opened | None = None) -> None:
        from gui.views.window.import_dialog import ImportDialog
        from model.files.opening import open_path
        from model.reading import ReadOptions

        found = first.imported.options if first and first.imported else ReadOptions()
        options = ReadOptions(sheet=found.sheet, variables_in=found.variables_in)
        dialog = ImportDialog(self._window, path.name, options)

        def chosen(new: Opened, _options: ReadOptions) -> None:
            use(path, new, Matches())

        ImportPreview(dialog, self._session.tasks, partial(open_path, path), chosen, first)

    def _match(
        self,
        path: Path,
        new: Opened,
        matches: Matches,
        use: Use,
        work: Callable[[], Result],
        done: Callable[[Result], None],
    ) -> None:
        """Run `work` on a worker. If it raises an open question, ask it and call `use` again."""

        def attempt() -> Result | Unsettled[Matches]:
            try:
                return work()
            except Unsettled as unsettled:
                return unsettled

        def arrived(outcome: Result | Unsettled[Matches]) -> None:
            if isinstance(outcome, Unsettled):
                answers: dict[str, Callable[[], None]] = {
                    answer.label: partial(use, path, new, answer.apply(matches))
                    for answer in outcome.question.answers
                }
                answers[_("Choose how to read it…")] = partial(self._preview, path, use)
                QuestionDialog(self._window, str(outcome), answers)
            else:
                done(outcome)

        refused = partial(self._refused, path, use)
        self._session.tasks.start(_("Working…"), attempt, arrived, refused, owner=self)

    def add_plate_map(self) -> None:
        choose_plate_map(self._session, self._window)

    def replace_data(self) -> None:
        from model.files.new_data import read_like

        if self._session.suspended:
            self.told.emit(_("Leave the lesson or the game first."), "", None)
        elif path := self._choose():
            read = partial(read_like, self._session.current.document, path)
            self._read(path.absolute(), read, self._replace)

    def _replace(self, path: Path, new: Opened, matches: Matches) -> None:
        from model.files.new_data import on_new_data

        session, current = self._session, self._session.current
        before = current.document

        def install(replaced: Opened) -> None:
            if current.document is not before:  # The set-up was changed while the file was read.
                self._replace(path, new, matches)
                return
            if before is not self._untouched() and not self._may_drop(current):
                return
            home = _Home(None, None, path, partial(self._preview, path, self._replace))
            homes = self._homes.setdefault(current, [(before.source, home)])
            homes.append((replaced.document.source, home))
            session.select(NO_ROWS)
            session.apply(N_("Replace data"), lambda _before: replaced.document)
            self._untouched = ref(current.document)
            if new.imported and new.imported.notes:
                self.told.emit(" ".join(new.imported.notes), "", None)

        self._match(
            path, new, matches, self._replace, partial(on_new_data, before, new, matches), install
        )

    def _follow_data(self) -> None:
        """Switch to the project file of the data on show, so that Save never overwrites the project
        of other data, even after an undo."""
        current = self._session.current
        homes, source = self._homes.get(current, []), current.document.source
        index = next((n for n, (own, _home) in enumerate(homes) if _is_same_file(own, source)), 0)
        if index:
            here = _Home(current.project_path, current.saved_at, current.table_path, current.reread)
            homes[0], homes[index] = homes[index], (homes[0][0], here)
            current.project_path, current.saved_at, current.table_path, current.reread = homes[0][1]
            current.view = replace(current.view, x_range=None, y_range=None)
            self._session.replaced.emit()

    def predict(self) -> None:
        from model.files.predictions import read_new_rows
        from model.reading import ReadOptions

        session = self._session
        if not session.pending and session.analysis.problem:
            session.refused.emit(session.analysis.problem)
        elif path := self._choose():
            read = partial(read_new_rows, session.current.document, path, ReadOptions())
            self._read(path, read, self._predict)

    def _predict(self, path: Path, new: Opened, matches: Matches) -> None:
        from model.analysis.predictions import Predictions, predict_table
        from model.files.predictions import export_predictions
        from model.presentation.predictions import predicted_columns, prediction_notes

        analysis = self._session.analysis

        def predict() -> Predictions:
            return predict_table(analysis.finished(), new.document.table, matches)

        def save(found: Predictions) -> None:
            suggested = path.with_name(f"{path.stem} {_('predicted')}.csv")
            if not (target := dialogs.choose_destination(self._window, suggested, _("Table"))):
                return
            origins = self._origins()

            def write() -> list[str]:
                refuse_to_replace(target, origins)
                refuse_to_replace_inputs(target, [path])
                export_predictions(target, predicted_columns(analysis, found))
                read = new.imported.notes if new.imported else ()
                return [
                    _("Wrote “{name}”.").format(name=target.name),
                    *read,
                    *prediction_notes(found),
                ]

            self._session.tasks.start(
                _("Writing “{name}”…").format(name=target.name),
                write,
                lambda notes: self.told.emit(" ".join(notes), "", None),
                lambda reason: self.told.emit(reason, _("Save as…"), partial(save, found)),
                queue=Queue.EXPORTS,
            )

        self._match(path, new, matches, self._predict, predict, save)
