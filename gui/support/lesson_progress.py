"""How far each lesson has been taken, kept from one run to the next."""

import hashlib
from typing import NamedTuple

from PySide6.QtCore import QSettings

from gui.support import preferences
from model.files.examples import localised
from model.teaching.lessons.schema import Lesson

_FIRST_TITLES = {"More than one predictor": "More than one cause"}
"""The progress of a renamed lesson stays under the title that it was released with."""


class Progress(NamedTuple):
    step: int = 0
    """The index of the step on show. One past the last step means that the lesson is finished."""
    done: frozenset[int] = frozenset()
    """The indices of the steps that the student has completed."""

    def left(self, lesson: Lesson) -> list[int]:
        """The indices of the steps that are not yet done."""
        return [number for number in range(len(lesson.steps)) if number not in self.done]


def _settings() -> QSettings:
    return QSettings(str(preferences.home() / "lessons.ini"), QSettings.Format.IniFormat)


def _record(lesson: Lesson) -> QSettings:
    """A lesson's saved progress, keyed by its title and length so that edits to its text lose
    nothing."""
    settings, title = _settings(), localised(lesson.title, "en")
    name = f"{_FIRST_TITLES.get(title, title)} {len(lesson.steps)}"
    settings.beginGroup(hashlib.sha256(name.encode()).hexdigest()[:16])
    return settings


def recall(lesson: Lesson) -> Progress:
    """The saved progress in `lesson`."""
    record, numbers = _record(lesson), {str(n): n for n in range(len(lesson.steps) + 1)}
    done = (numbers.get(word) for word in str(record.value("done", "")).split())
    step = numbers.get(str(record.value("step")), 0)
    return Progress(step, frozenset(number for number in done if number is not None))


def forget_all() -> None:
    _settings().clear()


def keep(lesson: Lesson, progress: Progress) -> None:
    """Save the progress in `lesson`."""
    record = _record(lesson)
    record.setValue("step", progress.step)
    record.setValue("done", " ".join(map(str, sorted(progress.done))))
