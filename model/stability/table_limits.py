"""Limits that a stability table gives in a column or a row, such as LSL or Specification."""

from functools import partial

import numpy as np

from model.document.document import Document
from model.document.quantity import shown_label
from model.document.terms import Term
from model.meaning.axes import may_be_result
from model.meaning.evidence import top_rows
from model.meaning.labels import limits_in
from model.meaning.questions import Answer, OpenQuestion
from model.meaning.times import as_times
from model.stability.attributes import with_attributes
from model.stability.columns import limit_rows, prepared, time_key
from model.stability.settings import (
    Limits,
    StabilitySettings,
    attributes_of,
    limits_text,
    with_limits,
)
from model.support.i18n import _
from model.table import Table
from model.table.roles import Role


def _agreed(found: list[tuple[float | None, float | None]]) -> Limits:
    """The limits that these cells give together; none if they contradict each other."""
    lowers, uppers = ({limits[side] for limits in found} - {None} for side in (0, 1))
    if max(len(lowers), len(uppers)) != 1:
        return Limits()
    return Limits(next(iter(lowers), None), next(iter(uppers), None))


def _in_columns(table: Table) -> Limits:
    ids = top_rows(table)
    ids, found = ids[~table.filtered_out(ids)], []
    for column in (column for column in table.columns if column.role is Role.LIMIT):
        if len(cells := set(column.labels(ids).tolist()) - {""}) == 1:
            found.append(limits_in(column, cells.pop()))
    return _agreed(found)


def _in_rows(document: Document) -> dict[Term, Limits]:
    if (time := time_key(document)) is None:
        return {}
    table, found = as_times(document.table, time), {}
    rows = limit_rows(table, time, table.order.ids)
    for column in filter(may_be_result, table.columns):
        cells = zip(rows.values(), column.labels(np.array([*rows], np.intp)), strict=True)
        texts = (text for label, cell in cells for text in (cell, f"{label} {cell}"))
        if limits := _agreed([limits_in(column, text) for text in texts]):
            found[Term.of(column.key)] = limits
    return found


def _with_limits(document: Document, found: dict[Term, Limits]) -> Document:
    """The document with the limits that were found. Attributes that already have limits keep
    them."""
    document, settings = prepared(document), StabilitySettings.of(document)
    if [*found] == [document.spec.y]:
        return with_limits(document, *found.values())
    own = {
        y: limits for y in attributes_of(document) if (limits := settings.limits.get(y, Limits()))
    }
    taken = {y.columns for y in own}
    new = [(y, limits) for y, limits in found.items() if y.columns not in taken]
    return with_attributes(document, [*own.items(), *new])


def limits_question(document: Document) -> OpenQuestion[Document] | None:
    """The open question that offers the limits found in the table; None if there are none. They are
    not applied unasked, since they may belong to another column of results."""
    document = prepared(document)
    table, y, found = document.table, document.spec.y, _in_rows(document)
    if y in found or (found and "y" in document.guessed):
        text = "; ".join(f"{shown_label(table, k)} {limits_text(v)}" for k, v in found.items())
    elif y and (limits := _in_columns(table)):
        found, text = {y: limits}, limits_text(limits)
    else:
        return None
    use = Answer(_("Use them"), partial(_with_limits, found=found))
    return OpenQuestion(_("The table gives limits: {limits}.").format(limits=text), [use])
