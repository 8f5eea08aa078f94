"""Homework that a release saved, and files that are out of all proportion."""

import csv
import zipfile
from pathlib import Path

import pytest

from model.files.project import load_project
from model.refusal import Refusal
from model.teaching.homework import answering, files
from model.teaching.homework.authoring import checked_assignment
from model.teaching.homework.dealing import handed_out
from model.teaching.homework.gradebook import save_gradebook
from model.teaching.homework.marking import mark_folder

RELEASED = Path(__file__).parent / "released_homework"
TEACHERS, HAND_INS = RELEASED / "week.slopewise-teacher", RELEASED / "hand-ins"


def rows(path):
    return list(csv.reader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("saved_again", [False, True])
def test_released_homework_gets_the_same_marks(tmp_path, saved_again):
    assignment = files.load_teachers_copy(TEACHERS)
    if saved_again:
        assignment = checked_assignment(
            assignment.paper, assignment.rules, handed_out(assignment.document)
        )
    save_gradebook(tmp_path / "marks.csv", mark_folder(assignment, HAND_INS))
    assert rows(tmp_path / "marks.csv") == rows(RELEASED / "marks.csv")


def test_a_released_students_copy_deals_the_same_rows_again():
    earlier = files.load(HAND_INS / "1.slopewise-handin")
    again = answering.begin(files.load(RELEASED / "week.slopewise-homework"), "Student 1", "S1")
    assert again.hand_in.draw == earlier.hand_in.draw
    assert not answering.has_strayed(again.dealt, earlier.dealt)


@pytest.mark.parametrize("key", ["version", "extra", "changed_at", "id_count"])
@pytest.mark.parametrize(
    "value", ["[" * 100_000 + "]" * 100_000, "9" * 5000, "1e999"], ids=["deep", "long", "large"]
)
@pytest.mark.parametrize("kind", ["homework", "project"])
def test_deep_nesting_and_huge_numbers_are_refused(tmp_path, kind, key, value):
    source, load = HAND_INS / "1.slopewise-handin", files.load
    if kind == "project":
        with zipfile.ZipFile(source) as archive:
            source, load = archive.extract("table.slopewise", tmp_path), load_project
    with zipfile.ZipFile(source) as archive, zipfile.ZipFile(tmp_path / "bad", "w") as bad:
        for name in archive.namelist():
            content = archive.read(name)
            if name == f"{kind}.json":
                content = content.rstrip()[:-1] + f', "{key}": {value}}}'.encode()
            bad.writestr(name, content)
    with pytest.raises(Refusal, match="bad"):
        load(tmp_path / "bad")
