import csv
import hashlib
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs
from python_calamine import CalamineWorkbook

from model.analysis.analysis import Analysis
from model.calibration.settings import with_samples
from model.document import columns
from model.document.document import Document
from model.document.pin import Pin
from model.document.questions import Question
from model.document.spec import ModelSpec
from model.document.terms import Term
from model.kinds.registry import KINDS, kind_called
from model.reading import ReadOptions, read_text
from model.refusal import Refusal
from model.support import progress
from model.table import Cells
from model.table.roles import ColumnType
from model.teaching.homework import answering, authoring, dealing, files, gradebook
from model.teaching.homework.marking import mark_folder
from model.teaching.homework.questions import askable_figures, key_of, wording
from tests.homework import X, assignment_on, hand_in, line_assignment, line_document, right_answers
from tests.model.support import document_of
from tests.tables import table_of_numbers


def saved(tmp_path, assignment):
    paths = files.copy_paths(tmp_path / "Week 3.slopewise-teacher")
    files.save_copies(*paths, assignment)
    return paths


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    contents = json.loads(members["homework.json"])
    change(contents)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (members | {"homework.json": json.dumps(contents)}).items():
            archive.writestr(name, content)


def doses(assignment, student_id):
    table = answering.begin(assignment, "An", student_id).dealt.table
    return table.columns[0].numbers(table.order.ids).tolist()


def test_a_sample_is_a_plain_shuffle_on_shake_256():
    stream, rows = hashlib.shake_256(b"seed").digest(8 * 12), list(range(30))
    for place in range(12):
        other = place + int(stream[8 * place : 8 * place + 8].hex(), 16) % (30 - place)
        rows[place], rows[other] = rows[other], rows[place]
    assert dealing.chosen_indices("seed", 30, 12) == sorted(rows[:12])


def test_a_sample_depends_on_the_id_but_not_on_how_it_is_typed():
    assignment = line_assignment()
    own = doses(assignment, "SV 001")
    assert len(set(own)) == 20 and set(own) < set(X)
    assert all(
        doses(assignment, typed) == own for typed in ("sv001", " Sv\u00a00 01\u200b", "ＳＶ001")
    )
    assert doses(assignment, "SV002") != own
    with pytest.raises(Refusal, match="student ID"):
        doses(assignment, " \u200b")


def test_a_sample_that_cannot_answer_is_never_dealt():
    rare = np.array([0.0] * 17 + [1, 2, 3])
    document = Document.of(table_of_numbers({"x": rare, "y": rare + np.sin(np.arange(20))}))
    assignment = assignment_on(document, [("figure", {"figure": "w1"})], sample_size=7)
    assert all(max(doses(assignment, str(number))) > 0 for number in range(60))
    with pytest.raises(Refusal, match="Take more rows"):
        assignment_on(document, [("figure", {"figure": "se1"})], sample_size=2)
    with pytest.raises(Refusal, match="smaller than the 20 rows"):
        assignment_on(document, [("figure", {})], sample_size=20)


def test_the_students_copy_gives_nothing_away(tmp_path):
    document = line_document()
    moved = document.table.columns[1].moved(np.array([0]), Cells(np.array([4.5])))
    document = replace(
        document,
        table=document.table.with_columns([moved]).delete_rows(np.array([1])),
        questions=(Question((8.0,)),),
        jobs=with_samples(document, [Question((8.0,))]).jobs,
        predict_at=10.0,
        pin=Pin("y = 3 + 0.8x", (), None, None, ()),
    )
    asked = [("choice", {"text": "?", "choices": ("a", "b")}), ("x_from_y", {})]
    teachers, students = saved(tmp_path, assignment_on(document, asked))
    assert "TEACHER ONLY" in teachers.name and students.stem == "Week 3 (for students)"
    assert files.copy_paths(teachers) == (teachers, students)
    assert not any(word in students.read_bytes() for word in (b"right", b"tolerance", b"0.8x"))
    copy = files.load(students).document
    assert (copy.questions, copy.jobs, copy.predict_at, copy.pin) == ((), (), None, None)
    assert copy.table.id_count == 59 and copy.table.restored().columns[1].value(0) == 4.5
    with pytest.raises(Refusal, match="not a teacher’s copy"):
        files.load_teachers_copy(students)


def test_saving_a_reopened_copy_still_marks_earlier_work(tmp_path):
    teachers, students = saved(tmp_path, line_assignment())
    hand_in(tmp_path, files.load(students), "1")
    paper, rules, document = files.load_teachers_copy(teachers)
    first, second, *others = paper.questions
    edited = structs.replace(first, points=5), structs.replace(second, given=9.0), *others
    again = authoring.checked_assignment(
        structs.replace(paper, questions=edited), rules, dealing.handed_out(document)
    )
    (student,) = mark_folder(again, tmp_path).students
    assert [mark.points for mark in student.marks] == [5, None, 1, 1, None]
    resized = authoring.checked_assignment(
        structs.replace(paper, sample_size=21), rules, dealing.handed_out(document)
    )
    book = mark_folder(resized, tmp_path)
    assert not book.students and "another version" in book.unmarked[0].reason


@pytest.mark.parametrize("name", [name for name in KINDS if name != "formula"])
def test_every_kind_can_be_set_and_marked(tmp_path, name):
    x = np.linspace(0.5, 12, 40)
    y = 10 * x / (3 + x) + 0.2 * np.sin(np.arange(40) ** 2)
    shapes = {"gaussian": np.exp(-((x - 6) ** 2) / 8), "damped-wave": np.exp(-x / 9) * np.cos(x)}
    y = 10 * shapes[name] + 0.2 * np.sin(np.arange(40) ** 2) if name in shapes else y
    y = (y + 2 * np.sin(np.arange(40) * 2) > 6.5) * 1.0 if name == "logistic" else y
    y = y.round() if name == "poisson" else y
    document = Document.of(table_of_numbers({"x": x, "y": y}))
    document = document.with_spec(kind_called(name).adapt_spec(document.spec, document.table))
    assignment = assignment_on(document, [("figure", {}), ("x_from_y", {}), ("y_from_x", {})], 30)
    teachers, students = saved(tmp_path, assignment)

    def answers(dealt):
        profile, (first, second, third) = Analysis(dealt).profile, assignment.paper.questions
        coefficient = profile.fit.coefficients[int(first.figure.removeprefix("w"))]
        x = profile.answer(Question((second.given,))).solutions[0].x
        return [f"{n:.5g}" for n in (coefficient, x, profile.predict({0: third.given}).y)]

    hand_in(tmp_path, files.load(students), "right", answers)
    hand_in(tmp_path, files.load(students), "wrong", lambda _dealt: ["-77", "-77", "-77"])
    book = mark_folder(files.load_teachers_copy(teachers), tmp_path)
    assert [student.total for student in book.students] == [3, 0]


def test_other_predictors_are_held_where_the_question_says():
    z = np.cos(np.arange(60))
    document = Document.of(table_of_numbers({"x": X, "z": z, "y": 1 + 2 * X + 30 * z}))
    document = document.with_spec(replace(document.spec, xs=(Term.of(0), Term.of(1)))).holding(
        1, 0.5
    )
    assignment = assignment_on(document, [("y_from_x", {"given": 4.0})], 10)
    sample, (question,) = (
        Analysis(answering.begin(assignment, "An", "1").dealt),
        assignment.paper.questions,
    )
    assert wording(question, sample) == "By the fit, what is y when x = 4, z = 0.5?"
    assert key_of(question, sample).values == pytest.approx((24,))


def test_a_year_gets_a_tolerance_that_a_guess_misses():
    document = Document.of(table_of_numbers({"year": 2000 + X, "y": X + np.sin(X)}))
    (rule,) = assignment_on(document, [("x_from_y", {})]).rules
    assert not rule.relative and rule.tolerance < 0.5
    assert "fit.r2" in askable_figures(Analysis(document))


def test_what_students_could_not_answer_is_refused():
    for asked, problem in (
        ([], "Add a question"),
        ([("text", {})], "Question 1: Write"),
        ([("figure", {}), ("choice", {"text": "?", "choices": ("a", "a")})], "Question 2: Write"),
        ([("figure", {"figure": "w7"})], "figure"),
    ):
        with pytest.raises(Refusal, match=problem):
            assignment_on(line_document(), asked)
    with pytest.raises(Refusal, match="at most 500,000 cells"):
        dealing.handed_out(Document.of(table_of_numbers(dict.fromkeys("xy", np.ones(250_001)))))


def test_bad_files_are_listed_and_the_rest_are_marked(tmp_path):
    assignment = line_assignment()
    saved(tmp_path, assignment)
    (tmp_path / "site").mkdir()
    hand_in(tmp_path / "site", assignment, "a1", at=2.0).rename(tmp_path / "site/renamed.zip")
    hand_in(tmp_path, assignment, "A 1", lambda _dealt: [""] * 5, at=1.0)
    hand_in(tmp_path, assignment, "a1", lambda _dealt: ["one", "", "", "falls", ""], name="Binh")
    hand_in(tmp_path, line_assignment(), "foreign")
    cut = hand_in(tmp_path, assignment, "cut")
    cut.write_bytes(cut.read_bytes()[:900])
    rewritten(hand_in(tmp_path, assignment, "marks"), lambda c: c.update(total=10))
    rewritten(hand_in(tmp_path, assignment, "newer"), lambda c: c.update(version=3))
    rewritten(hand_in(tmp_path, assignment, "padded"), lambda c: c.update(name=" " * (9 << 20)))
    with (tmp_path / "film.mp4").open("wb") as film:
        film.truncate(files.MOST_BYTES + 1)
    book = mark_folder(assignment, tmp_path)
    assert [(s.name, s.total) for s in book.students] == [("An", 5), ("Binh", 0)]
    assert "same ID" in book.students[0].notes[0] and "cannot be read" in book.students[1].notes[1]
    expected = {
        "A 1": "duplicate",
        "foreign": "another assignment",
        "cut": "damaged",
        "marks": "damaged",
        "newer": "newer Slopewise",
        "padded": "too large",
        "film": "too large",
        "for students": "no answers",
    }
    assert len(book.unmarked) == len(expected)
    for part, reason in expected.items():
        assert reason in next(item.reason for item in book.unmarked if part in item.file)


def test_marks_come_from_the_teachers_copy_and_the_students_own_sample(tmp_path):
    assignment = line_assignment()
    friends = right_answers(answering.begin(assignment, "An", "friend").dealt)
    strict = assignment._replace(
        rules=tuple(structs.replace(r, tolerance=0) for r in assignment.rules)
    )
    hand_in(tmp_path, assignment, "copier", lambda _dealt: friends)
    rewritten(
        hand_in(tmp_path, assignment, "greedy"),
        lambda c: c["paper"]["questions"][0].update(points=99),
    )
    copier, greedy = mark_folder(strict, tmp_path).students
    assert copier.total < 5 and greedy.total == 5


def test_marking_can_be_cancelled(tmp_path):
    hand_in(tmp_path, assignment := line_assignment(), "1")

    def cancel(_share):
        raise progress.Cancelled

    token = progress.observer.set(cancel)
    with pytest.raises(progress.Cancelled):
        mark_folder(assignment, tmp_path)
    progress.observer.reset(token)


def test_students_text_stays_text_in_the_gradebook(tmp_path):
    assignment, essay = line_assignment(), "=1+1\r=2+2"
    hand_in(tmp_path, assignment, "007", lambda d: [*right_answers(d)[:4], essay], name="@Ánh")
    book = mark_folder(assignment, tmp_path)
    for suffix in gradebook.SUFFIXES:
        gradebook.save_gradebook(tmp_path / f"marks{suffix}", book)
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["Full name"], row["Total points (6)"], row["Q5 (1)"]) == ("'@Ánh", "5", "")
    assert row["Q5 answer"] == "'=1+1\n=2+2"
    cells = (
        CalamineWorkbook.from_path(tmp_path / "marks.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()[1]
    )
    assert cells[:8] == ["007", "@Ánh", 5, 2, 1, 1, 1, ""] and cells[-3].startswith("=1+1")
    sheet = zipfile.ZipFile(tmp_path / "marks.xlsx").read("xl/worksheets/sheet1.xml")
    assert sheet.count(b"<f>") == 1 and b"<f>SUM(D2:H2)</f>" in sheet


def test_dates_groups_and_labels_go_through_the_files(tmp_path):
    lines = [
        f"2024-03-{day:02},{'AB'[day % 2]},{100 - day - 5 * (day % 2)},"
        + ("no" if day % 7 < day / 4 else "yes")
        for day in range(1, 29)
    ]
    document = Document.of(
        read_text("\n".join(["Day,Lot,Assay,Passed", *lines]), ReadOptions()).table
    )
    grouped = ModelSpec(Term.of(2), (Term.of(0), Term.of(1)))
    labelled = ModelSpec(Term.of(3), (Term.of(2),), kind="logistic")
    for spec, given, answer in (grouped, 90.0, "10/03/2024"), (labelled, 0.5, "1e6"):
        assignment = assignment_on(
            document.with_spec(spec).holding(1, "A"), [("x_from_y", {"given": given})], 20
        )
        teachers, students = saved(tmp_path, assignment)
        hand_in(tmp_path, files.load(students), "1", lambda _dealt, answer=answer: [answer])
        (student,) = mark_folder(files.load_teachers_copy(teachers), tmp_path).students
        assert student.marks[0].points == (1 if spec is grouped else 0)


def test_students_get_the_types_and_the_reference_group_that_the_teacher_chose():
    numbers = document_of({"x": [1, 1, 2, 2, 3, 3], "y": [1, 2, 5, 6, 2, 3]})
    groups = columns.with_type(numbers, 0, ColumnType.GROUPS)
    from_two = columns.with_reference(groups, 0, "2")
    assert dealing.handed_out(from_two).fit.coefficients == pytest.approx([5.5, -4, -3])
    assert dealing.digest(groups, None) != dealing.digest(from_two, None)
