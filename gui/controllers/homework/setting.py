"""Lets a teacher set homework on the window's table and model, and saves it as two files.

The teacher's copy has the marking rules, and the students' copy has none.
"""

from __future__ import annotations

import contextlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs
from PySide6.QtCore import QObject

from gui.controllers.files.files import Files
from gui.controllers.files.saving import FileVersion
from gui.controllers.homework.marking import Marking
from gui.controllers.homework.question_keeper import QuestionKeeper
from gui.controllers.session import OpenDocument, Session
from gui.support import preferences
from gui.views.window import dialogs
from gui.views.window.main_window import MainWindow
from model.analysis.analysis import Analysis
from model.document.document import Document
from model.files import suffixes
from model.presentation.equation import equation
from model.refusal import Refusal
from model.support.i18n import _
from model.teaching.homework import authoring, files
from model.teaching.homework.assignment import Assignment, MarkingRule, Paper
from model.teaching.homework.dealing import can_vary, handed_out, usable_rows
from model.teaching.homework.unfinished import Unfinished, load_unfinished

if TYPE_CHECKING:
    from gui.views.homework.editor import Editor


class HomeworkSetting(QObject):
    def __init__(
        self, session: Session, window: MainWindow, own_files: Files, marking: Marking
    ) -> None:
        super().__init__(session)
        self._session, self._window, self._files, self._marking = (
            session,
            window,
            own_files,
            marking,
        )
        self._paper = authoring.blank_paper()
        self._rules: tuple[MarkingRule, ...] = ()
        self._open_document: OpenDocument | None = None
        """The table and model that the assignment was made from."""
        self._saved: Assignment | None = None
        self._teachers_copy: FileVersion | None = None
        self._document = Document()
        """The students' table and model, as they were when the editor was last opened."""
        self._keeper = QuestionKeeper(session, self._unfinished)
        window.closing.connect(self._keeper.close)

    @property
    def path(self) -> Path | None:
        """Where the teacher's copy is saved."""
        return self._teachers_copy.path if self._teachers_copy else None

    @property
    def is_busy(self) -> bool:
        """Whether an assignment has been started or opened in this window."""
        return self._open_document is not None

    @property
    def is_on_show(self) -> bool:
        """Whether the window shows the document that the assignment was made from."""
        return self._open_document is self._session.current

    @property
    def _unsaved(self) -> bool:
        if self._saved:
            return (self._paper, self._rules) != (self._saved.paper, self._saved.rules)
        return bool(self._paper.title or self._paper.instructions or self._paper.questions)

    def _unfinished(self) -> Unfinished | None:
        assignment = Assignment(self._paper, self._rules, self._document)
        home = preferences.path_as_text(self.path) if self.path else None
        saved_at = self._teachers_copy.written_at if self._teachers_copy else None
        return Unfinished(assignment, home, saved_at) if self._unsaved else None

    def recover(self, path: Path) -> None:
        """Open the editor on the questions that a crash left in the draft at `path`."""
        if not self._keeper.adopt(path):
            return

        def read() -> tuple[Assignment, FileVersion | None, Assignment | None]:
            assignment, home, saved_at = load_unfinished(path)
            if home:
                with contextlib.suppress(Refusal):
                    copy = FileVersion(preferences.path_from_text(home), saved_at)
                    return assignment, copy, files.load_teachers_copy(copy.path)
            return assignment, None, None

        def arrived(found: tuple[Assignment, FileVersion | None, Assignment | None]) -> None:
            (self._paper, self._rules, self._document), self._teachers_copy, self._saved = found
            title = self._paper.title or _("Set homework")
            self._session.open(OpenDocument(authoring.with_title(self._document, title)))
            self._open_document = self._session.current
            self.edit()
            text = _("Slopewise did not close normally. This is your unsaved work.")
            self._files.told.emit(text, "", None)

        self._session.tasks.start("", read, arrived, self._keeper.keep_as_damaged, owner=self)

    def may_close(self) -> bool:
        from gui.views.homework.editor import Editor

        if (editor := self._window.findChild(Editor)) and editor.isVisible():
            editor.reject()
        text = _("The homework that you were setting is not saved. Close anyway?")
        return self._session.settle() and (not self._unsaved or dialogs.confirm(self._window, text))

    def reopen(self, copy: FileVersion, assignment: Assignment) -> None:
        """Open the table and model of a teacher's copy, and the editor on its questions."""
        if self._files.may_drop_work():
            self._session.open(OpenDocument(assignment.document))
            self._open_document = self._session.current
            self._note_saved(copy, assignment)
            preferences.add_recent(copy.path)
            self.edit()

    def _note_saved(self, copy: FileVersion, assignment: Assignment) -> None:
        self._paper, self._rules = assignment.paper, assignment.rules
        self._saved, self._teachers_copy = assignment, copy
        self._keeper.schedule()

    def edit(self) -> None:
        """Open the editor. The questions are kept when it closes, so the model can be changed."""
        from model.teaching.homework.tolerances import trial_class, with_own_data

        current = self._session.current
        if not (self.is_on_show or self._unsaved):
            self._paper, self._rules = authoring.blank_paper(), ()
            self._saved = self._teachers_copy = None
        self._open_document = current
        document, paper = current.document, self._paper
        is_new = not (self._saved or self._unsaved)

        def prepare() -> tuple[Analysis, Paper, list[Analysis]]:
            whole = handed_out(document)
            dealt = with_own_data(paper, whole) if is_new else paper
            return whole, dealt, trial_class(dealt, whole)

        self._session.tasks.start(_("Fitting…"), prepare, self._show, owner=self)

    def _show(self, prepared: tuple[Analysis, Paper, list[Analysis]]) -> None:
        from gui.controllers.homework.editing import Editing
        from gui.views.homework.editor import Editor
        from model.teaching.homework.tolerances import trial_class

        whole, self._paper, students = prepared
        self._document = whole.document
        editor = Editor(self._window, equation(whole), len(usable_rows(whole)), handed_in=True)
        editor.varied.setEnabled(can_vary(whole) or self._paper.varied)
        editing = Editing(editor, whole, self._paper, self._rules)
        editing.try_on(students)

        def try_again() -> None:
            trial = partial(trial_class, editing.written()[0], whole)
            self._session.tasks.start("", trial, editing.try_on, editor.notice.say, owner=editing)

        def note() -> None:
            self._paper, self._rules = editing.written()
            self._keeper.schedule()

        def check() -> None:
            self._session.tasks.wait(editing)  # A trial class may still change the tolerances.
            note()
            ready = partial(authoring.checked_assignment, self._paper, self._rules, whole)
            save = partial(self._save, editor)
            self._session.tasks.start(_("Saving…"), ready, save, editor.notice.say, owner=editor)

        def mark() -> None:
            note()
            if self._unsaved:
                editor.notice.say(_("Save your changes first: marks come from the saved copy."))
            else:
                editor.reject()
                self._marking.choose_and_mark(self.path)

        for signal in (
            editor.sampled.toggled,
            editor.varied.toggled,
            editor.sample_size.valueChanged,
        ):
            signal.connect(try_again)
        editing.changed.connect(note)
        editor.save.clicked.connect(check)
        editor.mark.clicked.connect(mark)
        editor.mark.setVisible(self.path is not None)
        editor.open()

    def _choose_path(self, editor: Editor, title: str) -> Path | None:
        """Ask where the teacher's copy goes. The students' copy goes beside it."""
        folder = self._session.current.suggested_path(suffixes.TEACHER).parent
        suggested = (
            self.path or files.copy_paths(folder / (files.file_stem(title) + suffixes.TEACHER))[0]
        )
        chosen = dialogs.choose_destination(editor, suggested, _("Teacher’s copy"))
        if chosen is None:
            return None
        paths = files.copy_paths(chosen)
        agreed = chosen, *(paths if paths[0] in (self.path, chosen) and paths[0].exists() else ())
        for path in paths:
            text = _("“{name}” already exists. Replace it?").format(name=path.name)
            if path.exists() and path not in agreed and not dialogs.confirm(editor, text):
                return None
        return paths[0]

    def _save(self, editor: Editor, assignment: Assignment) -> None:
        paper, earlier = assignment.paper, self._saved.paper if self._saved else None
        saver, choose = self._files.saver, partial(self._choose_path, editor, paper.title)
        if (teachers := saver.destination(self._teachers_copy, choose, always_choose=True)) is None:
            return
        students = files.copy_paths(teachers)[1]
        if earlier and teachers != self.path and paper.title != earlier.title:
            assignment = assignment._replace(paper=structs.replace(paper, id=authoring.new_id()))
        elif earlier and paper.data != earlier.data:
            text = _(
                "The table, the model or the sample size has changed, so this copy cannot mark "
                "work on a students’ copy that you gave out earlier. Save anyway?"
            )
            if not dialogs.confirm(editor, text):
                return

        def saved(copy: FileVersion) -> None:
            self._note_saved(copy, assignment)
            text = _("Give your students “{students}”. Keep “{teacher}” to yourself, for marking.")
            self._files.told.emit(
                text.format(students=students.name, teacher=teachers.name), "", None
            )

        def refused(reason: str) -> None:
            self._files.told.emit(reason, _("Set homework…"), self.edit)

        editor.reject()
        save = partial(files.save_copies, students=students, assignment=assignment)
        saver.write(teachers, save, saved, refused)
