"""The teacher's copy, the students' copy and the hand-in.

Each is a ZIP archive of `homework.json` and of projects. Nothing in them is executed.
"""

import contextlib
import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import msgspec

from model.files.examples import localised
from model.files.project import Project, load_project, write_project
from model.files.project.archive import DAMAGE, PACKINGS, from_newer_release, unreadable
from model.files.suffixes import HAND_IN, STUDENTS, TEACHER
from model.refusal import Refusal
from model.support.atomic import replacing
from model.support.i18n import _
from model.teaching.homework.assignment import (
    VERSION,
    Assignment,
    Attempt,
    HandIn,
    StudentsCopy,
    TeachersCopy,
)
from model.teaching.homework.dealing import is_too_large

MOST_BYTES, _MOST_JSON_BYTES = 64 << 20, 8 << 20
_CONTENTS, _TABLE, _WORK = "homework.json", "table.slopewise", "work.slopewise"
# In the names too, since a desktop may hide suffixes. A name may be in either language.
_TEACHER_TAGS = {"en": " (TEACHER ONLY)", "vi": " (CHỈ GIÁO VIÊN)"}
_STUDENTS_TAGS = {"en": " (for students)", "vi": " (cho học sinh)"}

Contents = TeachersCopy | StudentsCopy | HandIn


class NotHomework(Refusal):
    """The file is damaged, or is of some other type."""


class _Stamp(msgspec.Struct):
    version: int


def file_stem(text: str) -> str:
    """The text as a file name that is valid on every system."""
    stem = " ".join(re.sub(r"[^\w()-]", " ", text).split())
    return stem.encode()[:70].decode(errors="ignore").strip() or "homework"


def untagged(path: Path) -> str:
    stem = path.stem
    for tag in *_TEACHER_TAGS.values(), *_STUDENTS_TAGS.values():
        stem = stem.replace(tag, "")
    return stem


def copy_paths(chosen: Path) -> tuple[Path, Path]:
    """The paths of the teacher's and the students' copy, from a name with or without a tag."""
    tags = _TEACHER_TAGS.items()
    code = next((code for code, tag in tags if chosen.stem.endswith(tag)), None)
    return (
        chosen.with_name(untagged(chosen) + localised(_TEACHER_TAGS, code) + TEACHER),
        chosen.with_name(untagged(chosen) + localised(_STUDENTS_TAGS, code) + STUDENTS),
    )


def hand_in_name(hand_in: HandIn) -> str:
    parts = hand_in.paper.title, hand_in.student_id, hand_in.name
    return " - ".join(map(file_stem, parts)) + HAND_IN


def _too_large(path: Path) -> Refusal:
    return Refusal(_("“{name}” is too large for a homework file.").format(name=path.name))


def _packed(path: Path, contents: Contents, projects: dict[str, Project]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(_CONTENTS, msgspec.json.format(msgspec.json.encode(contents)))
        for name, project in projects.items():
            write_project(member := io.BytesIO(), project)
            archive.writestr(name, member.getvalue())
    if packed.tell() > MOST_BYTES:
        raise _too_large(path)
    return packed.getvalue()


def save_copies(teachers: Path, students: Path, assignment: Assignment) -> None:
    """Save the teacher's and the students' copy. Neither is replaced until both are written."""
    paper, table = assignment.paper, {_TABLE: Project(assignment.document)}
    with replacing(students) as for_students, replacing(teachers) as for_teacher:
        for_students.write(_packed(students, StudentsCopy(VERSION, paper), table))
        for_students.flush()
        for_teacher.write(_packed(teachers, TeachersCopy(VERSION, paper, assignment.rules), table))


def save_attempt(path: Path, attempt: Attempt) -> None:
    """Save a hand-in. If the student's table is too large, the dealt one is saved instead."""
    dealt = Project(attempt.dealt)
    work = dealt if is_too_large(attempt.work.document.table) else attempt.work
    with replacing(path) as file:
        hand_in = msgspec.structs.replace(attempt.hand_in, version=VERSION)
        file.write(_packed(path, hand_in, {_TABLE: dealt, _WORK: work}))


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise _too_large(path)
        if not path.is_file():
            raise ValueError
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(item.file_size for item in archive.infolist())
            if archive.getinfo(_CONTENTS).file_size > _MOST_JSON_BYTES or unpacked > MOST_BYTES:
                raise _too_large(path)
            packings = {item.compress_type for item in archive.infolist()}
            if not packings <= PACKINGS:
                raise ValueError
            yield archive
    except Refusal:
        raise
    except (FileNotFoundError, PermissionError) as error:
        raise unreadable(path, error.strerror) from error
    except DAMAGE as error:
        message = _("“{name}” is damaged, or is not a Slopewise homework file.")
        raise NotHomework(message.format(name=path.name)) from error


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as member:  # No more is unpacked than the archive's index promised.
        return member.read(archive.getinfo(name).file_size + 1)


def _contents(archive: zipfile.ZipFile, path: Path) -> Contents:
    text = _member(archive, _CONTENTS)
    if (version := msgspec.json.decode(text, type=_Stamp).version) > VERSION:
        raise from_newer_release(path, version)
    contents: Contents = msgspec.json.decode(text, type=Contents)
    return contents


def read_contents(path: Path) -> Contents:
    """Read a homework file's questions and answers, without the tables."""
    with _opened(path) as archive:
        return _contents(archive, path)


def load(path: Path) -> Assignment | Attempt:
    """Load any of the three homework files. Its content decides which it is, not its name."""
    with _opened(path) as archive:
        contents = _contents(archive, path)
        document = load_project(path, _member(archive, _TABLE)).document
        if is_too_large(document.table):
            raise _too_large(path)
        if isinstance(contents, HandIn):
            return Attempt(contents, document, load_project(path, _member(archive, _WORK)))
        rules = contents.rules if isinstance(contents, TeachersCopy) else ()
        return Assignment(contents.paper, rules, document)


def load_teachers_copy(path: Path) -> Assignment:
    loaded = load(path)
    if isinstance(loaded, Assignment) and loaded.rules:
        return loaded
    message = _("“{name}” is not a teacher’s copy, whose name ends in {suffix}.")
    raise Refusal(message.format(name=path.name, suffix=TEACHER))
