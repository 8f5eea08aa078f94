"""A lesson that a teacher arranged in the window, and its file.

The file is a ZIP archive of `lesson.json` and a project for each step. Nothing in it is executed.
"""

import io
import zipfile
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta

from model.analysis.analysis import Analysis
from model.files.project import Project, load_project, write_project
from model.files.project.archive import DAMAGE, from_newer_release, unreadable
from model.presentation.plotting.picking import shown_group
from model.refusal import Refusal
from model.support.atomic import replacing
from model.support.i18n import _
from model.teaching.homework.assignment import HomeworkQuestion, MarkingRule, Strict
from model.teaching.homework.authoring import check_question
from model.teaching.lessons.schema import Asked, Lesson, LessonStep, Screen, StepChoice
from model.teaching.lessons.staging import PARTS
from model.teaching.sampling import MOST_SAMPLES
from model.teaching.worked import MOST_STAGES

FORMAT = 1
_CONTENTS = "lesson.json"


class Pages(Strict, frozen=True):
    """The settings of the teaching pages at one step, which a project does not save."""

    line: list[float] | None = None
    """The coefficients of the student's own line, or those that gradient descent has reached."""
    rate: Annotated[float, Meta(gt=0)] | None = None
    """The learning rate of gradient descent."""
    scaled: bool | None = None
    """Whether gradient descent works on standardised features."""
    stage: Annotated[int, Meta(ge=1, le=MOST_STAGES)] | None = None
    """The stage that “Show the work” displays, from 1. None displays all of them."""
    samples: Annotated[int, Meta(ge=0, le=MOST_SAMPLES)] | None = None
    """The number of samples drawn on “Sample again”."""
    show: tuple[str, ...] = ()
    """The extras that are switched on: `best_line`, `absolute_line`, `deviations`, `intervals`."""


class Script(Strict, frozen=True):
    """A step's words, question and hidden parts: all but its table and model."""

    text: str = ""
    hint: str = ""
    why: str = ""
    hidden: frozenset[str] = frozenset()
    asks: tuple[HomeworkQuestion, MarkingRule] | None = None
    pages: Pages = Pages()


class ArrangedStep(NamedTuple):
    project: Project
    script: Script = Script()

    def analysis(self) -> Analysis:
        """The analysis that the question is about. In a fit by groups, it is the shown group's."""
        whole = Analysis(self.project.document)
        return shown_group(whole, self.project.view) or whole


class ArrangedLesson(NamedTuple):
    title: str = ""
    steps: tuple[ArrangedStep, ...] = ()


class _Stamp(msgspec.Struct):
    format: int


class _Contents(Strict, frozen=True):
    format: Literal[1]
    title: str
    steps: list[Script]


def _playable_step(step: ArrangedStep) -> LessonStep:
    script, asked, choices = step.script, None, []
    if script.asks:
        question, rule = script.asks
        asked = Asked(question, rule, step.analysis())
        check_question(question, rule, asked.analysis, needs_text=not script.text)
        if question.is_action:
            Analysis(step.project.document).require_single()
        if question.kind == "degree" and "toolbar" in script.hidden:
            raise Refusal(_("The student needs the choice of model, so do not hide it."))
        if question.kind == "choice":
            choices = [
                StepChoice(text=text, right=place == rule.right_choice)
                for place, text in enumerate(question.choices)
            ]
    elif not script.text:
        raise Refusal(_("Write a text or add a question."))
    pages = msgspec.structs.asdict(script.pages)
    pages["show"] = [*script.pages.show, *sorted(PARTS - script.hidden)]
    document = step.project.document.confirming("y", "x")  # The teacher has accepted any guess.
    return LessonStep(
        screen=Screen(step.project._replace(document=document), script.hidden),
        tab=step.project.view.tab,
        text=script.text,
        hint=script.hint,
        why=script.why,
        asked=asked,
        choices=choices,
        **pages,
    )


def playable(lesson: ArrangedLesson) -> Lesson:
    """The arranged lesson as an ordinary `Lesson`. A refusal names the step at fault."""
    if not lesson.title:
        raise Refusal(_("Give the lesson a title."))
    if not lesson.steps:
        raise Refusal(_("A lesson needs at least one step."))
    steps = []
    for number, step in enumerate(lesson.steps, 1):
        try:
            steps.append(_playable_step(step))
        except Refusal as refusal:
            message = _("Step {number}: {problem}")
            raise Refusal(message.format(number=number, problem=refusal)) from None
    return Lesson(title=lesson.title, steps=steps)


def _project_name(number: int) -> str:
    return f"step-{number + 1}.slopewise"


def save_lesson(path: Path, lesson: ArrangedLesson) -> None:
    contents = _Contents(1, lesson.title, [step.script for step in lesson.steps])
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(
            _CONTENTS, msgspec.json.format(msgspec.json.encode(contents, order="sorted"))
        )
        for number, step in enumerate(lesson.steps):
            write_project(member := io.BytesIO(), step.project)
            archive.writestr(_project_name(number), member.getvalue())


def _read(archive: zipfile.ZipFile, path: Path) -> ArrangedLesson:
    if any(item.compress_type != zipfile.ZIP_STORED for item in archive.infolist()):
        raise ValueError  # A lesson is stored unpacked, so that it cannot balloon.
    text = archive.read(_CONTENTS)
    if (version := msgspec.json.decode(text, type=_Stamp).format) > FORMAT:
        raise from_newer_release(path, version)
    contents = msgspec.json.decode(text, type=_Contents)
    steps = (
        ArrangedStep(load_project(path, archive.read(_project_name(number))), script)
        for number, script in enumerate(contents.steps)
    )
    return ArrangedLesson(contents.title, tuple(steps))


def load_lesson(path: Path) -> ArrangedLesson:
    try:
        with zipfile.ZipFile(path) as archive:
            return _read(archive, path)
    except Refusal:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise unreadable(path, error.strerror) from error
    except DAMAGE as error:
        message = _("“{name}” is damaged, or is not a Slopewise lesson.")
        raise Refusal(message.format(name=path.name)) from error
