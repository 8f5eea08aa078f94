"""Applies to a lesson step's starting state only the student's changes that the step asked for."""

from dataclasses import replace

import numpy as np

from model.analysis.analysis import Analysis
from model.document import edits
from model.document.document import Document
from model.document.spec import ModelSpec
from model.support.arrays import Floats
from model.table import Table
from model.teaching.descent import Descent
from model.teaching.lessons.quantities import Situation
from model.teaching.lessons.schema import LessonStep

CHANGES = (
    *("points", "points_down", "left_out", "draws", "x", "degree", "intercept", "model", "options"),
    *("line", "rate", "scaled", "anything"),
)
"""The kinds of change by the student that a step may count towards its goal."""


def _with_points(document: Document, theirs: Table, only_rows: list[int]) -> Document:
    """Copy the student's moved points. Deleted rows and emptied cells keep the scene's values."""
    ids = np.intersect1d(document.table.order.ids, theirs.order.ids)
    ids = np.intersect1d(ids, np.array(only_rows) - 1) if only_rows else ids
    keys = {column.key for column in document.table.columns}
    for column in (column for column in theirs.columns if column.key in keys):
        now, before = column.numbers(ids), document.table.column(column.key).numbers(ids)
        if (moved := np.isfinite(now) & (now != before)).any():
            document = edits.move_points(document, ids[moved], {column.key: now[moved].tolist()})
    return document


def _went_down(document: Document, theirs: Document) -> bool:
    """Whether each point fell at least twice as far as it went sideways, in shares of the range."""
    assert document.spec.y is not None
    ids, y_key = document.table.order.ids, document.spec.y.columns[0]

    def shifts(key: int) -> Floats:
        before = document.table.column(key).numbers(ids)
        spread = np.nanmax(before) - np.nanmin(before)
        return np.nan_to_num((theirs.table.column(key).numbers(ids) - before) / spread)

    falls = -shifts(y_key)
    return all((falls >= 2 * np.abs(shifts(key))).all() for key in document.spec.predictors)


def _with_left_out(document: Document, theirs: Table) -> Document:
    ids = np.sort(document.table.order.ids)
    table = document.table.leave_out(ids, False)
    return document.with_table(table.leave_out(ids[theirs.left_out.holds(ids)]))


def _spec(document: Document, theirs: ModelSpec, changes: list[str]) -> ModelSpec:
    spec, keys = document.spec, {column.key for column in document.table.columns}
    if "x" in changes and keys.issuperset(theirs.predictors) and theirs.y == spec.y:
        spec = replace(spec, xs=theirs.xs)
    if "degree" in changes:
        spec = replace(spec, degree=theirs.degree)
    if "intercept" in changes:
        spec = replace(spec, intercept=theirs.intercept)
    if "model" in changes or ("options" in changes and theirs.kind == spec.kind):
        spec = replace(spec, kind=theirs.kind, options=theirs.options)
    return spec


def same_setup(one: Situation, other: Situation) -> bool:
    """Whether two situations have the same model, rows and gradient descent settings."""

    def essence(situation: Situation) -> tuple[object, ...]:
        table, spec = situation.analysis.table, situation.analysis.document.spec
        ids = np.sort(table.order.ids)
        numbers = {column.key: column.numbers(ids).tobytes() for column in table.columns}
        marks = table.absent(ids).tolist(), table.left_out.holds(ids).tolist()
        held_out = table.held_out.holds(ids).tolist()
        model = replace(spec, xs=()), set(spec.xs), situation.analysis.document.threshold
        return model, numbers, marks, held_out, situation.method

    return essence(one) == essence(other)


def as_asked(step: LessonStep, scene: Situation, now: Situation) -> Situation:
    """The step's `scene`, with those of the student's changes in `now` that the step allows."""
    if "anything" in step.changes:
        now.analysis.require_single()
        return now
    document, theirs, changes = scene.analysis.document, now.analysis.document, step.changes
    if "draws" in changes and scene.game:
        more = scene.game.tally(theirs).observed - len(document.table)
        document = scene.game.draw(document, more) if more > 0 else document
    if "points" in changes:
        document = _with_points(document, theirs.table, step.only_rows)
    if "points_down" in changes:
        moved = _with_points(document, theirs.table, step.only_rows)
        document = moved if _went_down(document, moved) else document
    if "left_out" in changes:
        document = _with_left_out(document, theirs.table)
    analysis = Analysis(document.with_spec(_spec(document, theirs.spec, changes)))
    taken = {name: getattr(now.method, name) for name in ("rate", "scaled") if name in changes}
    asked = scene._replace(analysis=analysis, method=replace(scene.method, **taken))
    descent = now.descent
    if "line" not in changes or descent is None:
        return asked
    if len(descent.coefficients) != len(analysis.least_squares.beta):
        return asked
    if not same_setup(asked, now):  # The run was made under other conditions, so it is made again.
        start = Descent.starting_at(descent.path[0])
        descent = start.advanced(analysis, asked.method, descent.steps)
    return asked._replace(descent=descent)
