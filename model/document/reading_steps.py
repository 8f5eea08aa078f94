"""Edits that undo an automatic change by the file reader (a `Step`), or close an open question that
it raised. None of them reads the file again."""

from dataclasses import replace

import numpy as np

from model.document.document import Document
from model.meaning.read_options import ReadingAnswer, ReadingQuestion, ReadOptions
from model.meaning.steps import Step, StepKind
from model.parsing import parse_cell
from model.support.arrays import Ints
from model.table import Cells, Column, Layers
from model.table.roles import ColumnType, Role


def _with_loaded(column: Column, ids: Ints, cells: Cells, count: int) -> Column:
    """The column as if the file had held these cells. Cells that the user changed stay changed."""
    changed = column.current.differences(column.original)
    original = Layers(column.original.write(ids, cells).read(slice(0, count)))
    current = original.write(changed, column.current.read(changed))
    return replace(column, original=original, current=current)


def _restored(document: Document, step: Step, column: Column) -> Column:
    texts, scale, source = step.texts(), column.as_loaded, document.source
    decimal, dates = (source.decimal, source.dates) if source else (None, None)
    numbers = np.full(len(texts), np.nan)
    if step.kind in (StepKind.MISSING, StepKind.CENTURY):  # As written, -999 is a number.
        values = {text: scale.number_of(parse_cell(text, decimal, dates)) for text in set(texts)}
        numbers = np.array([values[text] for text in texts])
        texts[~np.isnan(numbers)] = ""
    if step.kind in (StepKind.UNIT, StepKind.CLOCK):
        chosen = column.chosen_type if column.is_text else None
        column = replace(column, unit="", chosen_type=chosen)
    return _with_loaded(column, step.ids(), Cells(numbers, texts), document.table.id_count)


def undone(document: Document, step: Step) -> Document:
    """Undo one step: bring back the rows that it left out, or the cells as the file has them."""
    source, table, ids = document.source, document.table, step.ids()
    assert source is not None
    steps = [other for other in source.steps if other != step]
    if step.column is None:
        for other in (other for other in steps if other.column is None):
            ids = np.setdiff1d(ids, other.ids())
        table = table.leave_out(ids, False)
    else:
        own = (column for column in table.columns if column.key == step.column)
        table = table.with_columns(_restored(document, step, column) for column in own)
        steps = [s.only(~np.isin(s.ids(), ids)) if s.column == step.column else s for s in steps]
    source = replace(source, steps=tuple(other for other in steps if other.edges))
    return replace(document, table=table, source=source)


def as_written(document: Document, key: int) -> Document:
    """Restore column `key` as the file has it, and close its open questions on conversion."""
    while step := next((s for s in _steps(document) if s.column == key), None):
        document = undone(document, step)
    for question in document.source.questions if document.source else ():
        if question.columns == frozenset({key}):
            kept = (answer for answer in question.answers if answer.option == "keep_written")
            document = _answered(document, answer) if (answer := next(kept, None)) else document
    return document


def with_labels_as_written(document: Document) -> Document:
    """Restore the file's spelling of labels in a document that was just read.

    A batch or text column regains the notation of its numbers, such as the zero of 0124. A column
    that the user set to the type Groups has every conversion undone.
    """
    for column in document.table.columns:
        if column.chosen_type is ColumnType.GROUPS:
            document = as_written(document, column.key)
        elif column.role is Role.BATCH or column.is_text:
            own = (s for s in _steps(document) if s.column == column.key)
            if step := next((s for s in own if s.kind is StepKind.NOTATION), None):
                document = undone(document, step)
    return document


def _steps(document: Document) -> tuple[Step, ...]:
    return document.source.steps if document.source else ()


def accepted(document: Document, question: ReadingQuestion) -> Document:
    """Close an open question with its first answer, which the file reader has already applied."""
    return _answered(document, question.answers[0])


def _answered(document: Document, answer: ReadingAnswer) -> Document:
    """Close every open question that this answer settles, and keep the answer for the next file."""
    source = document.source
    assert source is not None
    options = answer.apply(ReadOptions().with_pairs(source.reading))

    def is_settled(question: ReadingQuestion) -> bool:
        answers = question.answers[: None if answer.option == "keep_written" else 1]
        return any(own.pair == answer.pair for own in answers)

    source = replace(
        source,
        decimal=options.decimal or source.decimal,
        dates=options.dates or source.dates,
        reading=options.pairs(),
        questions=tuple(question for question in source.questions if not is_settled(question)),
    )
    return replace(document, source=source)
