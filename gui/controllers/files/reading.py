"""Shows how the table was read: the file reader's changes, each with Undo, and open questions."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from gui.controllers.session import Session
from gui.support import preferences
from gui.views.window import dialogs
from gui.views.window.panes import Panes
from model.document.document import Document
from model.document.open_questions import reading_questions
from model.document.reading_steps import accepted, undone
from model.document.source import Source
from model.meaning.read_options import ReadingAnswer, ReadingQuestion
from model.meaning.steps import listed_steps
from model.support.i18n import N_, _, ngettext
from model.table.cells import NO_ROWS

Tell = Callable[[str, str, Callable[[], None] | None], None]
_NO_SOURCE = Source("")


class ReadingController(QObject):
    def __init__(self, session: Session, panes: Panes, tell: Tell) -> None:
        super().__init__(panes)
        self._session, self._panes, self._tell = session, panes, tell
        self._shown: Source | None = None
        self._question: ReadingQuestion | None = None
        self._dismissed: set[str] = set()
        self._shows_all = False
        session.replaced.connect(self._start_over)
        session.committed.connect(self._follow)
        panes.status.steps.clicked.connect(self.show_steps)
        panes.reading_question.chosen.connect(self._answer)
        panes.reading_question.dismissed.connect(self._dismiss)
        self._start_over()

    @property
    def _source(self) -> Source:
        return self._session.current.document.source or _NO_SOURCE

    def _start_over(self) -> None:
        self._session.tasks.abandon(self)
        self._dismissed, self._shows_all = set(), False
        self._shown = None
        self._show()

    def _follow(self) -> None:
        if self._source is not self._shown or self._source.questions:
            self._show()

    def _show(self) -> None:
        source, document = self._source, self._session.current.document
        is_new, self._shown = source is not self._shown, source
        status, count = self._panes.status, len(listed_steps(source.steps))
        if is_new:  # The line also tells of exports, which an edit must not wipe out.
            status.say(source.summary)
        status.reread.setVisible(self._session.current.reread is not None)
        text = ngettext("{count} change on opening…", "{count} changes on opening…", count)
        asked = len(source.questions)
        open_ones = ngettext("{count} open question", "{count} open questions", asked)
        status.steps.setText(text.format(count=count) if count else open_ones.format(count=asked))
        status.steps.setVisible(bool(count or asked))
        bearing = source.questions if self._shows_all else [*reading_questions(document)]
        waiting = (q for q in source.questions if q in bearing and q.message not in self._dismissed)
        question = self._question = next(waiting, None)
        labels = [answer.label for answer in question.answers] if question else []
        self._panes.reading_question.display(question.message if question else "", labels)

    def _dismiss(self) -> None:
        self._dismissed.update(question.message for question in self._source.questions)
        self._show()

    def show_steps(self) -> None:
        """List the file reader's changes, and ask every open question about the file again.

        That includes the questions that were dismissed, or that concern columns not in use.
        """
        from gui.views.window.steps_dialog import StepsDialog

        self._dismissed, self._shows_all = set(), True
        self._show()
        if self._source.questions and not listed_steps(self._source.steps):
            return
        dialog = StepsDialog(self._panes)

        def display() -> None:
            steps = listed_steps(self._source.steps)
            dialog.display(self._source.summary, [step.message for step in steps])

        def undo(index: int) -> None:
            change = partial(undone, step=listed_steps(self._source.steps)[index])
            self._session.apply(
                N_("Undo a change on opening"), change, len(self._session.document.table)
            )

        dialog.undo_requested.connect(undo)
        self._session.committed.connect(display)
        dialog.finished.connect(lambda: self._session.committed.disconnect(display))
        display()
        dialog.open()

    def _answer(self, index: int) -> None:
        question, current = self._question, self._session.current
        if question is None:
            return
        answer = question.answers[index]
        if index == 0:
            self._session.apply(N_("Answer a question"), partial(accepted, question=question))
        elif current.table_path:
            self._read_again(answer, current.table_path)
        elif current.reread:  # Pasted text has no file, but its preview still holds it.
            current.reread()
        else:
            message = _("That answer needs the file “{name}”, which a project does not hold.")
            find = partial(self._find_file, answer)
            self._tell(message.format(name=self._source.name), _("Find the file…"), find)

    def _find_file(self, answer: ReadingAnswer) -> None:
        from model.reading import TABLE_SUFFIXES

        folder = preferences.last_folder()
        if path := dialogs.choose_file(self._panes, folder, _("Tables"), TABLE_SUFFIXES):
            self._read_again(answer, path)

    def _read_again(self, answer: ReadingAnswer, path: Path) -> None:
        from model.files.new_data import has_own_changes, read_again

        session, before = self._session, self._session.current.document
        warning = _("Reading the file again drops your changes to its cells and rows. Go on?")
        if has_own_changes(before) and not dialogs.confirm(self._panes, warning):
            return

        def install(after: Document) -> None:
            if session.current.document is not before:
                self._read_again(answer, path)
                return
            session.select(NO_ROWS)
            session.apply(N_("Answer a question"), lambda _before: after)

        title = _("Opening “{name}”…").format(name=path.name)
        session.tasks.start(title, partial(read_again, before, path, answer), install, owner=self)
