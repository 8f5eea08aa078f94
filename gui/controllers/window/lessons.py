"""Walks through a lesson."""

from PySide6.QtCore import QObject

from gui.controllers.classroom import Classroom
from gui.controllers.session import Session
from gui.views.window.lesson_bar import LessonBar
from model.files.examples import localised
from model.support.i18n import _
from model.teaching.lessons import Lesson, lessons


class LessonController(QObject):
    def __init__(self, session: Session, classroom: Classroom, bar: LessonBar) -> None:
        super().__init__(bar)
        self._session, self._classroom, self._bar = session, classroom, bar
        self._shown: object = None
        classroom.changed.connect(self._refresh)
        bar.next.clicked.connect(self._advance)
        bar.answer.returnPressed.connect(self._advance)
        bar.leave.clicked.connect(classroom.leave)
        self._refresh()

    @staticmethod
    def _following(lesson: Lesson) -> Lesson | None:
        return (
            next(iter(lessons()[lessons().index(lesson) + 1 :]), None)
            if lesson in lessons()
            else None
        )

    def _refresh(self) -> None:
        lesson, number = self._classroom.board.lesson, self._classroom.board.step
        game = self._classroom.board.game
        if (state := (lesson, number, game, self._session.set_aside is None)) == self._shown:
            return
        self._shown = state
        if self._session.set_aside is None:
            self._bar.hide()
        elif lesson is None:
            self._bar.display(_("Nature’s game") if game else _("Made-up data"))
        elif number == len(lesson.steps):
            action = _("Next lesson") if self._following(lesson) else ""
            self._bar.display(
                localised(lesson.title), _("Well done: that is the end of this lesson."), action
            )
        else:
            step, title = (
                lesson.steps[number],
                f"{localised(lesson.title)}  {number + 1}/{len(lesson.steps)}",
            )
            action = _("Check") if step.answer or step.goal else _("Continue")
            self._bar.display(title, localised(step.text), action, asks=step.answer is not None)

    def _advance(self) -> None:
        classroom = self._classroom
        lesson, number = classroom.board.lesson, classroom.board.step
        if lesson is None:
            return
        if number == len(lesson.steps):
            if following := self._following(lesson):
                classroom.start_lesson(following)
        elif objection := lesson.steps[number].objection(
            classroom.situation(), self._bar.answer.text()
        ):
            self._bar.object_to_answer(objection)
        else:
            classroom.set(step=number + 1)
            if lesson.steps[number].answer or lesson.steps[number].goal:
                self._bar.praise(_("Right!"))
            if tab := next((step.tab for step in lesson.steps[number + 1 : number + 2]), None):
                self._session.set_view(tab=tab)
