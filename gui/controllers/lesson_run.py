"""A lesson under way: the student's progress, and the document and board of the current step."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from gui.controllers.classroom import Board, new_seed
from gui.controllers.session import OpenDocument
from gui.support import lesson_progress
from gui.support.lesson_progress import Progress
from model.teaching.lessons.judging import Reply
from model.teaching.lessons.schema import Lesson, LessonStep
from model.teaching.lessons.staging import hidden_parts, on_show, staged, view_of
from model.teaching.sampling_settings import Picture, Sampling


@dataclass(frozen=True, eq=False)
class LessonRun:
    lesson: Lesson
    seed: int
    progress: Progress
    solved: bool = False
    reply: Reply = field(default_factory=Reply)
    """The reply that solved the current step."""

    @classmethod
    def resuming(cls, lesson: Lesson) -> LessonRun:
        """A run at the saved step or, if the end was reached, at the first step not yet done."""
        progress = lesson_progress.recall(lesson)
        is_over = progress.step == len(lesson.steps)
        wanted = next(iter(progress.left(lesson)), 0) if is_over else progress.step
        progress = progress._replace(step=lesson.entry_to(wanted))
        return cls(lesson, new_seed() if lesson.seed is None else lesson.seed, progress)

    @property
    def step(self) -> LessonStep | None:
        """The current step, or None at the lesson's end."""
        return next(iter(self.lesson.steps[self.progress.step :]), None)

    def at_step(self, number: int) -> LessonRun:
        return LessonRun(self.lesson, self.seed, self.progress._replace(step=number))

    def solved_by(self, reply: Reply) -> LessonRun:
        number = self.progress.step
        progress = Progress(number, self.progress.done | {number})
        return replace(self, progress=progress, solved=True, reply=reply)

    def keep_progress(self) -> None:
        """Save the step to resume at: the current step or, if it is solved, the next."""
        step = self.progress.step + self.solved
        lesson_progress.keep(self.lesson, self.progress._replace(step=step))

    def scene(self) -> tuple[OpenDocument, Board]:
        """The document and the state of the teaching pages that the current step shows."""
        lesson = self.lesson
        scene = lesson.scene(min(self.progress.step, len(lesson.steps) - 1), self.solved)
        start, shown = staged(scene, self.seed), scene.show or ()
        document = start.analysis.document
        board = Board(start.descent, start.method, game=start.game, play=self)
        return OpenDocument(on_show(document, scene), view_of(scene), scratch=True), replace(
            board,
            reveal_best="best_line" in shown,
            show_absolute="absolute_line" in shown,
            deviations="deviations" in shown,
            worked_stage=scene.stage - 1 if scene.stage else None,
            sampling=Sampling(
                scene.samples or 0, Picture.INTERVALS if "intervals" in shown else Picture.ERRORS
            ),
            hidden=hidden_parts(scene),
        )
