"""Reads lesson files, and words their mistakes for the teacher who wrote them."""

import contextlib
import functools
import re
from pathlib import Path
from typing import Any

import msgspec

import resources
from model.files.project.archive import unreadable
from model.refusal import Refusal
from model.support.i18n import _
from model.teaching.lessons import version_1
from model.teaching.lessons.checking import LessonError, check
from model.teaching.lessons.schema import VERSION, Lesson


def _flaw_of(error: msgspec.ValidationError) -> LessonError:
    """Reword msgspec's message, as in: Object contains unknown field `hnit` - at `$.steps[0]`."""
    problem, _at, path = str(error).partition(" - at `$")
    step = re.match(r"\.steps\[(\d+)\]", path)
    keys = re.findall(r"\.(\w+)", path[step.end() :] if step else path)
    reason = _(
        "Its value is of the wrong kind. Text goes in quotes, a number goes without and has a "
        "decimal point, and a list goes in [ ]."
    )
    if field := re.fullmatch(r"Object (missing|contains) \w+ field `(.*)`", problem, re.DOTALL):
        keys.append(field[2])
        missing = field[1] == "missing"
        reason = _("It is missing.") if missing else _("No such key goes here. Check its spelling.")
    return LessonError(".".join(keys) or "steps", reason, int(step[1]) + 1 if step else None)


def _require_ordinary_numbers(value: object) -> None:
    """Raise OverflowError for an integer beyond a float, which could not even be printed."""
    if isinstance(value, int):
        float(value)
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            _require_ordinary_numbers(item)


def _entries(path: Path) -> dict[str, Any]:
    try:
        entries = msgspec.toml.decode(path.read_text("utf-8-sig"), type=dict[str, Any])
        _require_ordinary_numbers(entries)
        return entries
    except OSError as error:
        reason = error.strerror or ""
    except UnicodeError:
        reason = _("Save it as UTF-8 text.")
    except msgspec.DecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        reason = _(
            "Line {line} is not valid TOML. Look for a missing quote or bracket, a decimal comma, "
            "or a key that is given twice."
        ).format(line=line[1] if line else len(path.read_bytes().splitlines()))
    except RecursionError:
        reason = _("Its brackets or keys are nested too deeply.")
    except (ValueError, OverflowError):
        reason = _("A number in it has too many digits.")
    raise unreadable(path, reason)


def _lesson_of(entries: dict[str, Any]) -> Lesson:
    if entries.get("version", 1) not in range(1, VERSION + 1):
        message = _(
            "This Slopewise reads versions 1 to {version}. The lesson may need a newer one."
        )
        raise LessonError("version", message.format(version=VERSION))
    if isinstance(data := entries.get("data"), dict):  # An example must have these; a lesson not.
        entries["data"] = {"title": entries.get("title", ""), "credit": ""} | data
    try:
        lesson = msgspec.convert(entries, Lesson)
    except msgspec.ValidationError as error:
        raise _flaw_of(error) from error
    if lesson.version == 1:
        lesson = version_1.converted(lesson)
    check(lesson)
    return lesson


def read_lesson(path: Path) -> Lesson:
    try:
        return _lesson_of(_entries(path))
    except LessonError as flaw:
        message = (
            _("“{name}”, key “{key}”: {reason}")
            if flaw.step is None
            else _("“{name}”, step {step}, key “{key}”: {reason}")
        )
        raise Refusal(
            message.format(name=path.name, step=flaw.step, key=flaw.key, reason=flaw.reason)
        ) from flaw


@functools.cache
def listed() -> dict[Path, Lesson | None]:
    """The built-in lessons by path. A faulty file has None, so that the others still open."""
    found: dict[Path, Lesson | None] = {}
    for path in sorted((resources.ROOT / "lessons").glob("*.toml")):
        found[path] = None
        with contextlib.suppress(Refusal):
            found[path] = read_lesson(path)
    return found


def lessons() -> list[Lesson]:
    return list(filter(None, listed().values()))
