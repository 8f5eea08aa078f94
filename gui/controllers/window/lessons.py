"""Lists the lessons, and walks through one."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from gui.controllers.classroom import Classroom
from gui.controllers.lesson_run import LessonRun
from gui.controllers.session import Session
from gui.support import lesson_progress, theme
from gui.views.window import dialogs
from gui.views.window.before_after import BeforeAfter
from gui.views.window.lesson_bar import LessonBar
from model.files.examples import localised
from model.support.i18n import _
from model.teaching.courses import courses, following
from model.teaching.lessons.files import read_lesson
from model.teaching.lessons.judging import Reply, conclusion, verdict
from model.teaching.lessons.schema import Lesson, LessonStep


def menu_entries(classroom: Classroom) -> Iterator[tuple[str, Callable[[], None] | None]]:
    """The Lessons menu as (text, command): each course's title, then its lessons.

    A course's title has no command. The command of a faulty lesson file reports the fault.
    """

    def start(path: Path, lesson: Lesson | None) -> None:
        classroom.start_lesson(lesson or read_lesson(path))

    for title, course in courses().items():
        yield title, None
        for number, (path, lesson) in enumerate(course.items(), 1):
            text = f"{number}. {localised(lesson.title) if lesson else path.name}"
            if lesson:
                left, count = len(lesson_progress.recall(lesson).left(lesson)), len(lesson.steps)
                text += "\t✓" if not left else f"\t{count - left}/{count}" if left < count else ""
            yield text, partial(start, path, lesson)


def reset_progress(classroom: Classroom, parent: QWidget) -> None:
    if dialogs.confirm(parent, _("Forget the progress in every lesson on this computer?")):
        lesson_progress.forget_all()
        if lesson := classroom.board.lesson:
            classroom.start_lesson(lesson)


def _tries_prediction(step: LessonStep | None) -> bool:
    """Whether a step asks the student to predict an outcome, and then changes the picture."""
    return bool(step and step.predict and step.then and step.then.given().keys() - {"show", "tab"})


class LessonController(QObject):
    def __init__(
        self, session: Session, classroom: Classroom, bar: LessonBar, pictures: BeforeAfter
    ) -> None:
        super().__init__(bar)
        self._session, self._classroom, self._bar = session, classroom, bar
        self._pictures = pictures
        self._shown: object = None
        classroom.changed.connect(self._refresh)
        bar.next.clicked.connect(self._advance)
        bar.back.clicked.connect(lambda: self._move(-1))
        bar.reset.clicked.connect(lambda: self._move(0))
        bar.skip.clicked.connect(lambda: self._move(1))
        bar.hint.clicked.connect(self._hint)
        bar.answer.textEdited.connect(self._keep_draft)
        bar.choices.idClicked.connect(self._keep_draft)
        bar.step_chosen.connect(classroom.go_to_step)
        bar.leave.clicked.connect(classroom.leave)
        self._refresh()

    @property
    def _play(self) -> LessonRun:
        assert self._classroom.board.play is not None
        return self._classroom.board.play

    def _refresh(self) -> None:
        play, game, bar = self._classroom.board.play, self._classroom.board.game, self._bar
        if (state := (play, game, self._session.suspended is None)) == self._shown:
            return
        self._shown = state
        self._pictures.display(None)
        if self._session.suspended is None:
            bar.hide()
        elif play is None:
            bar.display(_("Nature’s game") if game else _("Made-up data"))
            bar.display_progress(())
            bar.offer("")
        else:
            done = [number in play.progress.done for number in range(len(play.lesson.steps))]
            bar.display_progress(done, play.progress.step)
            if play.step:
                self._show_step(play, play.step)
            else:
                self._show_end(play)
            bar.take_focus()

    def _show_step(self, play: LessonRun, step: LessonStep) -> None:
        bar, lesson, number = self._bar, play.lesson, play.progress.step
        counter = _("Step {number} of {count}").format(number=number + 1, count=len(lesson.steps))
        choices = [localised(choice.text) for choice in step.choices]
        title = f"{counter} · {localised(lesson.title)}"
        bar.display(title, step.wording(), step.wants_number, choices)
        draft = self._classroom.draft
        bar.display_reply(*(draft[1] if draft and draft[0] is play else play.reply), play.solved)
        waiting = step.is_judged and not play.solved
        applies = {
            bar.back: number > 0,
            bar.hint: waiting and bool(step.hint),
            bar.reset: not step.continues,
            bar.skip: not play.solved,
        }
        buttons = [button for button, applying in applies.items() if applying]
        bar.offer(_("Check") if waiting else _("Continue"), buttons)
        if play.solved:
            bar.mark_choices([choice.right for choice in step.choices])
            found, colours = conclusion(step, play.reply.chosen), theme.current()
            bar.display_feedback(found.text, colours.data if found.right else colours.warning)

    def _show_end(self, play: LessonRun) -> None:
        if left := play.progress.left(play.lesson):
            text = _("That was the last step. Still to do: step {steps}.")
            text = text.format(steps=", ".join(str(number + 1) for number in left))
            action = _("Go to step {number}").format(number=left[0] + 1)
        else:
            text = _("Well done: that is the end of this lesson.")
            action = _("Next lesson") if following(play.lesson) else ""
        self._bar.display(localised(play.lesson.title), text)
        self._bar.offer(action, [self._bar.back])

    def _move(self, steps: int) -> None:
        self._classroom.go_to_step(self._play.progress.step + steps)

    def _hint(self) -> None:
        assert self._play.step is not None
        self._bar.display_feedback(localised(self._play.step.hint), theme.current().ink)
        self._bar.take_focus()

    def _advance(self) -> None:
        play, classroom = self._play, self._classroom
        if play.step is None:
            if left := play.progress.left(play.lesson):
                classroom.go_to_step(left[0])
            elif next_lesson := following(play.lesson):
                classroom.start_lesson(next_lesson)
        elif play.solved:
            self._move(1)
        elif not play.step.is_judged:
            classroom.finish_step(Reply())
            self._move(1)
        elif self._session.settle():
            self._check(play)

    def _reply(self) -> Reply:
        chosen = self._bar.choices.checkedId()
        return Reply(self._bar.answer.text(), None if chosen < 0 else chosen)

    def _keep_draft(self) -> None:
        self._classroom.draft = self._play, self._reply()

    def _check(self, play: LessonRun) -> None:
        reply, now = self._reply(), self._classroom.situation()
        found = verdict(play.lesson, play.progress.step, play.seed, now, reply)
        if found.done:
            before = self._pictures.snapshot() if _tries_prediction(play.step) else None
            self._classroom.finish_step(reply)
            self._pictures.display(before if self._play.solved else None)
        else:
            self._bar.display_feedback(found.text, theme.current().warning)
            self._bar.take_focus()
