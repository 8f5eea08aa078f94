"""Lets a teacher make a lesson from arrangements of the screen, try it and save it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from gui.controllers.classroom import Classroom
from gui.controllers.files.files import Files
from gui.controllers.files.saving import FileVersion
from gui.controllers.session import OpenDocument, Session
from gui.support import preferences
from gui.views.window import dialogs
from model.files import suffixes
from model.files.project import Project
from model.support.atomic import written_at
from model.support.i18n import _
from model.teaching.homework.files import file_stem
from model.teaching.lessons import arranged
from model.teaching.lessons.arranged import ArrangedLesson, ArrangedStep, Pages, Script
from model.teaching.lessons.schema import Lesson
from model.teaching.sampling_settings import Picture

if TYPE_CHECKING:
    from gui.views.window.lesson_editor import LessonEditor

_Opened = tuple[FileVersion, ArrangedLesson, Lesson]


class LessonMaker(QObject):
    def __init__(
        self, session: Session, window: QWidget, files: Files, classroom: Classroom
    ) -> None:
        super().__init__(session)
        self._session, self._window = session, window
        self._files, self._classroom = files, classroom
        self.lesson = self._saved = ArrangedLesson()
        self._file: FileVersion | None = None
        self._opened: _Opened | None = None
        """The lesson file that was last opened to play."""
        self._step_index = 0

    def open(self, path: Path) -> None:
        """Load a lesson file and start playing it."""

        def read() -> _Opened:
            version, lesson = FileVersion(path, written_at(path)), arranged.load_lesson(path)
            return version, lesson, arranged.playable(lesson)

        def arrived(opened: _Opened) -> None:
            self._opened = opened
            preferences.add_recent(path)
            self._classroom.start_lesson(opened[2])

        title = _("Opening “{name}”…").format(name=path.name)
        self._session.tasks.start(title, read, arrived, owner=self._files)

    def may_drop(self) -> bool:
        """Whether the lesson being made may be dropped. Asks if it has unsaved changes."""
        text = _("The lesson that you were making is not saved. Discard your changes?")
        return self._session.settle() and (
            self.lesson is self._saved or dialogs.confirm(self._window, text)
        )

    def _start(self, lesson: ArrangedLesson, file: FileVersion | None) -> bool:
        if allowed := self.may_drop():
            self.lesson = self._saved = lesson
            self._file, self._opened, self._step_index = file, None, 0
        return allowed

    def _take_up_opened(self) -> None:
        """If a lesson file is playing, make it the lesson to edit."""
        play = self._classroom.board.play
        if self._opened and play and play.lesson is self._opened[2]:
            file, lesson, _playable = self._opened
            if self._start(lesson, file):
                self._step_index = play.progress.step

    def _screen(self) -> ArrangedStep:
        board, current = self._classroom.board, self._session.current
        marks = {
            "best_line": board.reveal_best,
            "absolute_line": board.show_absolute,
            "deviations": board.deviations,
            "intervals": board.sampling.picture is Picture.INTERVALS,
        }
        pages = Pages(
            line=board.descent.coefficients.tolist() if board.descent else None,
            rate=board.method.rate,
            scaled=board.method.scaled,
            stage=None if board.worked_stage is None else board.worked_stage + 1,
            samples=board.sampling.count,
            show=tuple(name for name, shown in marks.items() if shown),
        )
        return ArrangedStep(Project(current.document, current.view), Script(pages=pages))

    def add_step(self) -> None:
        """Add what is on screen as the lesson's last step, and open the editor."""
        self._take_up_opened()
        self._step_index = len(self.lesson.steps)
        self.lesson = self.lesson._replace(steps=(*self.lesson.steps, self._screen()))
        self._show_editor()

    def edit(self) -> None:
        """Open the editor. A lesson with no steps yet gets the screen as its first."""
        self._take_up_opened()
        if self.lesson.steps:
            self._show_editor()
        else:
            self.add_step()

    def _show_editor(self) -> None:
        from gui.controllers.lesson_making.editing import LessonEditing
        from gui.views.window.lesson_editor import LessonEditor

        editor = LessonEditor(self._window)
        editing = LessonEditing(editor, self.lesson, self._step_index, self._screen)

        def note() -> None:
            self.lesson = editing.written()

        def note_step() -> None:
            self._step_index = max(editing.step_index, 0)

        def when_ready(then: Callable[[LessonEditor, Lesson], None], *_checked: bool) -> None:
            check = partial(arranged.playable, self.lesson)
            done = partial(then, editor)
            self._session.tasks.start(_("Fitting…"), check, done, editor.notice.say, owner=editor)

        def start_afresh() -> None:
            if self._start(ArrangedLesson(), None):
                editor.reject()

        editing.changed.connect(note)
        editor.finished.connect(note_step)
        editor.play.clicked.connect(partial(when_ready, self._try))
        editor.save.clicked.connect(partial(when_ready, self._save))
        editor.restore.clicked.connect(lambda: self._restore(editor))
        editor.new.clicked.connect(start_afresh)
        editor.open()
        (editor.form.text if editor.form and self.lesson.title else editor.title).setFocus()

    def _try(self, editor: LessonEditor, lesson: Lesson) -> None:
        editor.reject()
        self._classroom.start_lesson(lesson)
        if self._classroom.board.lesson is lesson:
            self._classroom.go_to_step(self._step_index)

    def _restore(self, editor: LessonEditor) -> None:
        editor.reject()
        project = self.lesson.steps[self._step_index].project
        if self._files.may_drop_work():
            self._session.open(OpenDocument(project.document, project.view))

    def _save(self, editor: LessonEditor, _playable: Lesson) -> None:
        lesson, saver = self.lesson, self._files.saver
        folder = self._session.own_work.suggested_path(suffixes.LESSON).parent
        suggested = (
            self._file.path if self._file else folder / (file_stem(lesson.title) + suffixes.LESSON)
        )
        choose = partial(dialogs.choose_destination, editor, suggested, _("Lessons"))
        if (path := saver.destination(self._file, choose, always_choose=True)) is None:
            return

        def saved(file: FileVersion) -> None:
            self._saved, self._file = lesson, file
            text = _("Give your students “{name}”. It holds the lesson and its data.")
            self._files.told.emit(text.format(name=path.name), "", None)

        def refused(reason: str) -> None:
            self._files.told.emit(reason, _("Make or edit a lesson…"), self.edit)

        editor.reject()
        saver.write(path, partial(arranged.save_lesson, lesson=lesson), saved, refused)
