"""A student's homework: keeps a draft of the answers on disk, and saves them as a hand-in file."""

import contextlib
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import structs
from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QLineEdit
from shiboken6 import delete

from gui.controllers.classroom import Classroom
from gui.controllers.files.files import Files
from gui.controllers.files.recovery import Slot, autosave_warning
from gui.controllers.files.saving import FileVersion
from gui.controllers.homework import drafts
from gui.controllers.session import OpenDocument, Session
from gui.controllers.tasks import Queue
from gui.support import preferences
from gui.views.homework import dialogs as homework_dialogs
from gui.views.homework.answer_panel import AnswerBox, AnswerPanel
from gui.views.homework.dialogs import SignIn
from gui.views.window import dialogs
from gui.views.window.main_window import MainWindow
from gui.views.window.panes import Panes
from model.analysis.analysis import Analysis
from model.document.document import Document
from model.files import suffixes
from model.files.project import Project
from model.refusal import Refusal
from model.support.i18n import N_, _
from model.teaching.homework import actions, answering, files, hiding, own_working
from model.teaching.homework.answering import Resumed
from model.teaching.homework.assignment import (
    LONGEST_TEXT,
    Assignment,
    Attempt,
    HandIn,
    HomeworkQuestion,
)
from model.teaching.homework.judging import read_answer
from model.teaching.homework.questions import key_of, wording

LEAST_PLOT_WIDTH = 480


def _draft_path(hand_in: HandIn) -> Path:
    return drafts.folder() / answering.draft_name(hand_in)


@dataclass
class _Sitting:
    """One student's work on one assignment, while a window has it open."""

    hand_in: HandIn
    dealt: Analysis
    """The analysis of the data and model that this student was given."""
    open_document: OpenDocument
    noted: Document
    """The student's document when it was last checked for a change."""
    slot: Slot | None
    """The draft's file and its lock; None if its folder is not writable."""
    folder: Path
    """The folder that the Save dialog suggests."""
    file: FileVersion | None
    saved_at: float
    """The `changed_at` of the hand-in on disk."""
    drafted_at: float
    """The `changed_at` of the draft on disk."""
    offered: dict[str, str]
    """The draft's answers that differ from the hand-in's, until they are used or replaced."""

    @property
    def unsaved(self) -> bool:
        return self.hand_in.changed_at != self.saved_at

    def attempt(self) -> Attempt:
        work = Project(self.open_document.document, self.open_document.view)
        return Attempt(self.hand_in, self.dealt.document, work)


class Answering(QObject):
    def __init__(
        self, session: Session, window: MainWindow, own_files: Files, classroom: Classroom
    ) -> None:
        super().__init__(session)
        self._classroom = classroom
        session.replaced.connect(self._hide_answers)
        self._session, self._window, self._files = session, window, own_files
        self._sitting: _Sitting | None = None
        self.panel: AnswerPanel | None = None
        self._timer = QTimer(self, singleShot=True, interval=drafts.DELAY_MS)
        self._timer.timeout.connect(self._keep_draft)
        session.settling.connect(self._keep_draft)
        session.committed.connect(self._follow_work)
        window.closing.connect(self._close)

    @property
    def is_busy(self) -> bool:
        """Whether the window has homework open, or is opening it."""
        return bool(self._sitting or self._session.tasks.of(self) or self._window.findChild(SignIn))

    @property
    def path(self) -> Path | None:
        """Where the hand-in is saved."""
        return self._sitting.file.path if self._sitting and self._sitting.file else None

    @property
    def is_on_show(self) -> bool:
        """Whether the window shows the document of the homework that is being answered."""
        return self._sitting is not None and self._sitting.open_document is self._session.current

    def sign_in(self, path: Path, assignment: Assignment) -> None:
        """Ask for the student's name and ID, then start or resume their work on the assignment."""
        dialog = SignIn(self._window, assignment.paper)

        def start() -> None:
            name, student_id = dialog.name.text(), dialog.student_id.text()
            recent, kept = preferences.recent_files(), drafts.folder()

            def deal() -> Resumed:
                candidates = *path.parent.glob(f"*{suffixes.HAND_IN}"), *recent
                return answering.resumed(
                    answering.begin(assignment, name, student_id), kept, candidates
                )

            def dealt(resumed: Resumed) -> None:
                dialog.accept()
                self._sit(path.parent, resumed)

            self._session.tasks.start("", deal, dealt, dialog.notice.say, owner=dialog)

        dialog.start.clicked.connect(start)
        dialog.open()

    def reopen(self, file: FileVersion, attempt: Attempt) -> None:
        """Resume the work in a hand-in file or a draft."""
        path = file.path
        is_draft = path == _draft_path(attempt.hand_in)
        folder = preferences.last_folder() if is_draft else path.parent
        work = partial(answering.reopened, path, file.written_at, attempt, drafts.folder())
        self._session.tasks.start(_("Fitting…"), work, partial(self._sit, folder), owner=self)

    def _sit(self, folder: Path, resumed: Resumed) -> None:
        hand_in, _dealt, project = resumed.attempt
        if not self._files.may_drop_work():
            return
        try:
            slot = drafts.claim(_draft_path(hand_in))
        except Refusal as refusal:
            self._session.refused.emit(str(refusal))
            return
        # The draft looks after this work, so nobody is asked to save it as a project.
        open_document = OpenDocument(project.document, project.view, scratch=True)
        self._session.open(open_document)
        sitting = self._sitting = _Sitting(
            hand_in,
            resumed.dealt,
            open_document,
            open_document.document,
            slot,
            folder,
            FileVersion(resumed.path, resumed.written_at) if resumed.path else None,
            resumed.saved_at,
            hand_in.changed_at,
            dict(resumed.offered),
        )
        self._hide_answers()
        self.rebuild()
        action = _("Use the unsaved answers") if resumed.offered else ""
        self._files.told.emit(resumed.note, action, partial(self._take_offered, sitting))

    def _hide_answers(self) -> None:
        if (
            self._sitting
            and self.is_on_show
            and (hidden := hiding.hidden_parts(self._sitting.hand_in.paper))
        ):
            self._session.set_view(tab="fit", fitted_columns=False)
            self._classroom.set(hidden=hidden)

    def _take_offered(self, sitting: _Sitting) -> None:
        self._change(sitting, answers=sitting.hand_in.answers | sitting.offered)
        sitting.offered.clear()
        self.rebuild()

    def rebuild(self) -> None:
        """Create the panel of homework questions afresh."""
        if (sitting := self._sitting) is None:
            return
        if self.panel:
            delete(self.panel)
        paper = sitting.hand_in.paper
        panel = self.panel = AnswerPanel(
            sitting.hand_in,
            [wording(question, sitting.dealt) for question in paper.questions],
            own_working.hiding_note(paper),
            own_working.given_sums(paper, sitting.dealt),
        )
        for question, box in zip(paper.questions, panel.boxes, strict=True):
            box.answered.connect(partial(self._answer, sitting, question, box))
            box.record.clicked.connect(partial(self._record, sitting, question, box))
            self._hint(sitting, question, box, sitting.hand_in.answers.get(question.id, ""))
        panel.name.textEdited.connect(partial(self._rename, sitting))
        panel.save.clicked.connect(lambda: self.save())
        panel.go_back.clicked.connect(partial(self._go_back, sitting))
        self._window.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, panel)
        self._window.resizeDocks(
            [panel], [panel.widget().minimumWidth()], Qt.Orientation.Horizontal
        )
        self._share_width(panel)
        self._follow_work()
        self._show_state(sitting)

    def _share_width(self, panel: AnswerPanel) -> None:
        """Hide the table if the questions would otherwise leave the plot too narrow."""
        panes = self._window.centralWidget()
        assert isinstance(panes, Panes)
        panel.table.setChecked(panes.shows_table)
        panes.table_toggled.connect(panel.table.setChecked)
        panel.table.clicked.connect(panes.show_table)
        taken = panel.widget().minimumWidth() + panes.table.width() + panes.panel.width()
        works_from_table = bool(self._classroom.board.hidden)
        if self._window.width() - taken < LEAST_PLOT_WIDTH and not works_from_table:
            panes.show_table(False)

    def _answer(
        self, sitting: _Sitting, question: HomeworkQuestion, box: AnswerBox, text: str
    ) -> None:
        sitting.offered.pop(question.id, None)
        self._change(sitting, answers=sitting.hand_in.answers | {question.id: text[:LONGEST_TEXT]})
        self._hint(sitting, question, box, text)

    def _record(
        self, sitting: _Sitting, question: HomeworkQuestion, box: AnswerBox, *_checked: bool
    ) -> None:
        assert isinstance(box.field, QLineEdit)
        work = sitting.open_document.document
        box.field.setText(done := actions.recorded(question, work, sitting.dealt.document))
        box.hint.say("" if done else _("Leave out a row first."))

    @staticmethod
    def _hint(sitting: _Sitting, question: HomeworkQuestion, box: AnswerBox, text: str) -> None:
        """Say if an answer cannot be read, but never whether it is right."""
        hint = ""
        if len(text) > LONGEST_TEXT:
            hint = _("A text holds at most {count:,} characters.").format(count=LONGEST_TEXT)
        elif question.is_numeric and text.strip():
            with contextlib.suppress(Refusal):
                if not read_answer(text, key := key_of(question, sitting.dealt)):
                    hint = (
                        _("Type a date such as 2025-03-31.") if key.is_date else _("Type a number.")
                    )
        box.hint.say(hint)

    def _rename(self, sitting: _Sitting, name: str) -> None:
        if name.strip():
            self._change(sitting, name=" ".join(name.split()))

    def _change(self, sitting: _Sitting, **changes: Any) -> None:
        sitting.hand_in = answering.touched(
            structs.replace(sitting.hand_in, **changes), time.time()
        )
        if not self._timer.isActive():
            self._timer.start()
        self._show_state(sitting)

    def _follow_work(self) -> None:
        if (sitting := self._sitting) is None or self.panel is None:
            return
        if sitting.open_document.document is not sitting.noted:
            sitting.noted = sitting.open_document.document
            self._change(sitting)
        self.panel.show_strayed(
            not self.is_on_show or answering.has_strayed(sitting.noted, sitting.dealt.document)
        )

    def _go_back(self, sitting: _Sitting) -> None:
        if self.is_on_show:
            self._session.apply(
                N_("Back to the assignment’s data"), lambda _now: sitting.dealt.document
            )
        elif self._files.may_drop_work():
            self._session.open(sitting.open_document)

    def _show_state(self, sitting: _Sitting) -> None:
        hand_in, history = sitting.hand_in, sitting.open_document.history
        answered = _("Answered: {done} of {count}.").format(
            done=len(answering.given_answers(hand_in)),
            count=len(hand_in.paper.questions),
        )
        if sitting.file and not sitting.unsaved:
            state = _("Saved. Give your teacher “{name}”.").format(name=sitting.file.path.name)
        else:
            state = _("Not saved in a hand-in yet.")
        if sitting.unsaved:
            history.resetClean()
        else:
            history.setClean()
        if self.panel:
            self.panel.state.say(f"{answered} {state}")

    def _keep_draft(self) -> None:
        sitting = self._sitting
        if sitting is None or sitting.drafted_at == sitting.hand_in.changed_at:
            return
        sitting.drafted_at = sitting.hand_in.changed_at

        def failed(reason: str) -> None:
            sitting.drafted_at = -1
            self._session.refused.emit(autosave_warning(reason))

        draft = structs.replace(sitting.hand_in, answers=sitting.hand_in.answers | sitting.offered)
        attempt = sitting.attempt()._replace(hand_in=draft)
        write = partial(files.save_attempt, _draft_path(draft), attempt)
        self._session.tasks.start("", write, lambda _nothing: None, failed, queue=Queue.RECOVERY)

    def save(self, elsewhere: bool = False) -> None:
        if (sitting := self._sitting) is None or not self._session.settle():
            return
        saver, suggested = self._files.saver, sitting.folder / files.hand_in_name(sitting.hand_in)
        path = saver.destination(
            sitting.file,
            partial(dialogs.choose_destination, self._window, suggested, _("Hand-in file")),
            elsewhere,
            partial(answering.overwrite_warning, sitting.hand_in),
        )
        if path is None:
            return
        attempt = sitting.attempt()

        def saved(file: FileVersion) -> None:
            sitting.file, sitting.saved_at = file, attempt.hand_in.changed_at
            sitting.offered.clear()
            self._show_state(sitting)

        def refused(reason: str) -> None:
            self._files.told.emit(reason, _("Save as…"), partial(self.save, elsewhere=True))

        saver.write(path, partial(files.save_attempt, attempt=attempt), saved, refused)

    def may_close(self) -> bool:
        if (sitting := self._sitting) is None:
            return True
        if not self._session.settle():
            return False
        answer = homework_dialogs.ask_to_hand_in(self._window) if sitting.unsaved else "later"
        if answer == "save":
            self.save()
            self._session.settle()
        return answer == "later" or not sitting.unsaved

    def _close(self) -> None:
        self._keep_draft()
        sitting, self._sitting = self._sitting, None
        if sitting and sitting.slot:
            self._session.tasks.flush()
            if sitting.unsaved or sitting.offered:
                sitting.slot.lock.unlock()
            else:
                sitting.slot.discard()
