"""Joins sheets into one table, if each holds a time series of one batch or storage condition."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from model.meaning.times import names_time
from model.parsing.times import read_time
from model.reading.description import describe
from model.reading.limits import check_shape
from model.reading.results import Imported, listed
from model.reading.structure.headings import Block, labels_of
from model.reading.structure.layout import Layout
from model.reading.structure.sections import label_column, with_label_columns
from model.refusal import Refusal
from model.support.i18n import _
from model.table import Cells, Column, Table, name_key
from model.table.joining import joined_as_loaded

_CODE = re.compile(r"[A-Z]{1,4}[- ]?\d{2,}\w*|B\d|\d{5,}\w*")


def repeat_and_condition(sheet: str, layout: Layout) -> tuple[str, str] | None:
    """The batch or trial, and the storage condition, in a sheet's name or titles. None if they give
    neither, or if the sheet is not a time series."""
    timed = any(map(names_time, layout.names))
    if not timed and sum(map(bool, map(read_time, layout.names))) < 3:
        return None
    (labels,) = labels_of([Block(0, (*layout.title_lines, sheet))], is_timed=True)
    code = next((word for word in re.split(r"[ _]", sheet) if _CODE.fullmatch(word)), "")
    found = labels.numbered or code, labels.condition
    return found if any(found) else None


def _column(key: int, name: str, parts: Sequence[Imported]) -> Column:
    counts = [part.table.id_count for part in parts]
    found = [
        part.table.find(name) or Column.loaded(key, name, Cells.blank(part.table.id_count))
        for part in parts
    ]
    if len(units := {column.unit for column in found} - {""}) > 1:
        message = _("The sheets have “{name}” in different units ({units}). Choose one sheet.")
        raise Refusal(message.format(name=name, units=", ".join(sorted(units))))
    return replace(joined_as_loaded(found, counts), key=key)


def joined(parts: Sequence[Imported], layouts: Sequence[Layout]) -> Imported:
    """The sheets as one table. Columns are matched by name, since a sheet may have a stray one."""
    named = zip(parts, layouts, strict=True)
    found = [repeat_and_condition(part.options.sheet or "", own) or ("", "") for part, own in named]
    first, counts = parts[0], [part.table.id_count for part in parts]
    check_shape(sum(counts), len(first.table.columns))
    starts = np.cumsum([0, *counts[:-1]]).tolist()
    names = {name_key(c.name): c.name for part in reversed(parts) for c in part.table.columns}
    ordered = dict.fromkeys(name_key(c.name) for part in parts for c in part.table.columns)
    columns = [_column(key, names[name], parts) for key, name in enumerate(ordered)]
    numbers, conditions = zip(*found, strict=True)
    labelled = [*label_column(_("Batch"), numbers), *label_column(_("Condition"), conditions)]
    columns = with_label_columns(columns, labelled, starts)
    shifted = [*zip(parts, starts, strict=True)]
    left_out = np.concatenate([part.table.left_out.ids() + start for part, start in shifted])
    table = Table.loaded(columns, left_out)
    sheets = [part.options.sheet for part in parts]
    told = _("The sheets {sheets} are read as one table.").format(sheets=listed(sheets))
    notes = (f"{part.options.sheet}: {note}" for part in parts for note in part.remarks)
    same_line = len({part.options.header_row for part in parts}) == 1
    options = replace(
        first.options, sheet=None, header_row=first.options.header_row if same_line else None
    )
    keys = {name: key for key, name in enumerate(ordered)}
    steps, questions = [], []
    for part, start in shifted:
        own = {column.key: keys[name_key(column.name)] for column in part.table.columns}
        questions += [question.with_keys(own) for question in part.questions]
        for step in part.steps:
            message = f"{part.options.sheet}: {step.message}"
            steps.append(replace(step.repeated([start]).with_keys(own), message=message))
    return replace(
        first,
        table=table,
        options=options,
        summary=describe(table, options),
        remarks=(told, *notes),
        steps=tuple(steps),
        questions=tuple(dict.fromkeys(questions)),
        titles=tuple(line for line in first.titles if all(line in p.titles for p in parts)),
    )
