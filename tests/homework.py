"""An assignment and a class to answer it. The right answers come from numpy, not from Slopewise."""

import numpy as np
from msgspec import structs

from model.document.document import Document
from model.teaching.homework import answering, authoring, files
from model.teaching.homework.dealing import handed_out
from tests.tables import table_of_numbers

X = np.arange(60) / 4
Y = np.round(3 + 0.8 * X + np.sin(np.arange(60) ** 2), 3)


def line_document():
    return Document.of(table_of_numbers({"dose": X, "effect": Y}))


def assignment_on(document, asked, sample_size=None):
    """`asked` holds each question's kind, and the fields in which it differs from a new one."""
    whole, questions, rules = handed_out(document), [], []
    for kind, fields in asked:
        question = structs.replace(authoring.new_question(kind, whole, questions), **fields)
        rule = authoring.usual_rule(question, whole)
        questions.append(question)
        rules.append(structs.replace(rule, right_choice=1) if kind == "choice" else rule)
    paper = structs.replace(
        authoring.blank_paper(), title="Week 3", questions=tuple(questions), sample_size=sample_size
    )
    return authoring.checked_assignment(paper, tuple(rules), whole)


def line_assignment(sample_size=20):
    asked = [
        ("figure", {"figure": "w1", "points": 2}),
        ("x_from_y", {"given": 8.0}),
        ("y_from_x", {"given": 10.0}),
        ("choice", {"text": "The effect…", "choices": ("falls", "rises")}),
        ("text", {"text": "Why?"}),
    ]
    return assignment_on(line_document(), asked, sample_size)


def right_answers(document):
    x, y = (column.numbers(document.table.order.ids) for column in document.table.columns)
    slope, intercept = np.polyfit(x, y, 1)
    numbers = slope, (8 - intercept) / slope, intercept + 10 * slope
    return [*(f"{number:#.4g}" for number in numbers), "rises", "Because."]


def hand_in(folder, assignment, student_id, answers=right_answers, name="An", at=1.0):
    attempt = answering.begin(assignment, name, student_id)
    ids = (question.id for question in assignment.paper.questions)
    given = dict(zip(ids, answers(attempt.dealt), strict=True))
    done = structs.replace(attempt.hand_in, answers=given, changed_at=at)
    path = folder / f"{at} {files.hand_in_name(done)}"
    files.save_attempt(path, attempt._replace(hand_in=done))
    return path
