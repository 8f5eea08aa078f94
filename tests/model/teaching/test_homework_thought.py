"""Questions that must be worked out, and what a copier earns."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from msgspec import structs
from scipy import stats

from model.document.document import Document
from model.teaching.homework import authoring, files, own_working, tolerances
from model.teaching.homework.dealing import deal, handed_out
from model.teaching.homework.judging import is_right
from model.teaching.homework.marking import mark_folder
from model.teaching.homework.questions import key_of, wording
from model.teaching.homework.unfinished import Unfinished, load_unfinished, save_unfinished
from model.teaching.lessons.quantities import Situation, quantity
from tests.homework import X, Y, assignment_on, hand_in, line_document
from tests.model.teaching.test_homework_files import TEACHERS
from tests.tables import table_of_numbers

TABLES = {
    "noisy": {"x": X, "y": Y},
    "five rows": {"x": [1, 2, 3, 4, 5], "y": [96, 81, 73, 58, 51]},
    "precise": {"x": X, "y": np.round(3 + 0.8 * X + np.sin(np.arange(60) ** 2) / 100, 4)},
}
ASKED = "w0", "w1", "se1", "t1", "p1", "low1", "fit.r", "fit.r2", "x_from_y", "y_from_x", "residual"


def asking(name, whole):
    if name in ("x_from_y", "y_from_x", "residual"):
        return authoring.new_question(name, whole, [])
    return structs.replace(authoring.new_question("figure", whole, []), figure=name)


def test_the_tests_and_residuals_agree_with_scipy():
    whole, line = handed_out(line_document()), stats.linregress(X, Y)
    reach = stats.t.ppf(0.975, 58) * line.stderr
    for name, right in {
        "fit.r": line.rvalue,
        "t1": line.slope / line.stderr,
        "p1": line.pvalue,
        "low1": line.slope - reach,
        "high1": line.slope + reach,
        "residual": Y[0] - line.intercept,
    }.items():
        assert np.isclose(key_of(asking(name, whole), whole).values[0], right, atol=0)
    assert quantity("t1", Situation(whole)) == pytest.approx(line.slope / line.stderr)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("w0", ("", " mg", "mg."), (" g", " h", " mg/h")),
        ("w1", (" mg/h", " mg per hour", " mg"), (" mg/min", " h/mg", " mg per day")),
        ("x_from_y", (" hours", " giờ", " roughly"), (" mg", " minutes")),
        ("fit.r", ("",), (" mg",)),
    ],
)
def test_a_contradicting_unit_is_wrong_except_in_format_1(name, right, wrong):
    whole = handed_out(Document.of(table_of_numbers({"Time (h)": X, "Mass (mg)": Y})))
    question = asking(name, whole)
    key, rule = key_of(question, whole), authoring.usual_rule(question, whole)
    old = key_of(structs.replace(question, digits=0), whole)
    for unit in right + wrong:
        assert is_right(f"{key}{unit}", key, rule) == (unit in right), unit
        assert is_right(f"{key}{unit}", old, rule)


def copier_rates(columns):
    """For each question, the share that the teacher is told, and that in another class of 50."""
    whole = handed_out(Document.of(table_of_numbers(columns)))
    paper = tolerances.with_own_data(structs.replace(authoring.blank_paper(), id="a" * 8), whole)
    trial = tolerances.trial_class(paper, whole)
    students = [deal(paper, whole, f"S{number}")[1] for number in range(50)]
    for name in ASKED:
        question = asking(name, whole)
        usual = authoring.usual_rule(question, whole)
        rule = tolerances.tightened(question, usual, whole, tolerances.keys_in(trial, question))
        question = tolerances.with_digits(question, rule, whole)
        keys = tolerances.keys_in(students, question)
        typed = [f"{key.values[0]:.{question.digits - 1}e}" for key in keys]
        assert all(is_right(own, key, rule) for own, key in zip(typed, keys, strict=True))
        passes = [is_right(typed[a], keys[b], rule) for a, b in permutations(range(len(keys)), 2)]
        told = tolerances.copied_share(tolerances.keys_in(trial, question), rule)
        yield name, told, np.mean(passes), question.digits


@pytest.mark.parametrize("table", TABLES)
def test_a_copier_rarely_passes_or_the_teacher_is_warned(table):
    for name, told, passed, _digits in copier_rates(TABLES[table]):
        hopeless = table == "precise" and name in ("fit.r", "fit.r2")
        assert (told >= 0.05) == (passed >= 0.05) == hopeless, name


def test_actions_are_marked_on_what_was_recorded(tmp_path):
    y = np.where(np.arange(60) == 16, 40, Y)
    document = Document.of(table_of_numbers({"x": X, "y": y}))
    assignment = assignment_on(document, [("outlier", {})])
    question = authoring.new_question("degree", handed_out(document), [])
    assignment = authoring.checked_assignment(
        structs.replace(assignment.paper, questions=(*assignment.paper.questions, question)),
        (*assignment.rules, structs.replace(assignment.rules[0], right_choice=2)),
        handed_out(document),
    )
    for student, answers in ("a", ["17", "2"]), ("b", ["3, 17", "1"]), ("c", ["", ""]):
        hand_in(tmp_path, assignment, student, lambda _dealt, answers=answers: answers)
    assert [student.total for student in mark_folder(assignment, tmp_path).students] == [2, 0, 0]


def test_format_1_gets_none_of_the_new_rules():
    paper = files.load(TEACHERS).paper
    assert not paper.varied and {(q.hides, q.digits) for q in paper.questions} == {("nothing", 0)}


def test_a_draft_keeps_the_new_settings(tmp_path):
    assignment = assignment_on(line_document(), [("residual", {"hides": "results", "digits": 5})])
    assignment = assignment._replace(paper=structs.replace(assignment.paper, varied=True))
    save_unfinished(tmp_path / "draft", Unfinished(assignment, None, None))
    assert load_unfinished(tmp_path / "draft").assignment.paper == assignment.paper


@pytest.mark.parametrize(
    ("change", "asked"),
    [
        ({}, "the slope"),
        ({"intercept": False}, "the slope"),
        ({"kind": "deming"}, "the slope"),
        ({"degree": 2}, "the coefficient of dose"),
    ],
)
def test_the_first_question_asks_for_the_slope_in_words(change, asked):
    document = line_document()
    whole = handed_out(document.with_spec(replace(document.spec, **change)))
    question = authoring.new_question("figure", whole, [])
    assert wording(question, whole) == f"What is {asked}?"
    by_hand = "by hand" in own_working.advice_to_teacher(question, whole)
    assert by_hand == (not change)


@pytest.mark.parametrize(("hides", "rows"), [("nothing", 30), ("answer", 15)])
def test_sums_are_not_given_where_they_are_not_needed(hides, rows):
    assignment = assignment_on(line_document(), [("figure", {"hides": hides})], rows)
    dealt = deal(assignment.paper, handed_out(assignment.document), "1")[1]
    assert own_working.given_sums(assignment.paper, dealt) == []
    assert bool(own_working.hiding_note(assignment.paper)) == (hides != "nothing")


def test_marking_tells_a_stray_file_from_a_damaged_hand_in(tmp_path):
    for name in "a.pdf", "b.slopewise-handin":
        (tmp_path / name).write_text("%PDF")
    book = mark_folder(assignment_on(line_document(), [("figure", {})]), tmp_path)
    assert [each.reason for each in book.unmarked] == ["It is not a hand-in.", "It is damaged."]
