"""What stacked values are called in results: Area, for the columns Area 1 and Area 2."""

import re
from dataclasses import replace

from model.document.shaping import VALUE
from model.document.terms import Term
from model.meaning.families import shared_name
from model.table import Table, name_key

_STACKED = re.compile(rf"{VALUE}(?: \(\d+\))?")


def with_quantity_names(table: Table) -> Table:
    """The table, for display only, with each stacked `value` column named after its quantity. A
    name that the user gave stays, and no name is duplicated."""
    stacked = [c for c in table.columns if _STACKED.fullmatch(c.name)] if table.stacked_from else []
    if len(stacked) != len(table.stacked_from):
        return table
    for column, headings in zip(stacked, table.stacked_from, strict=True):
        name = shared_name(headings)
        if name and name_key(name) not in (name_key(other.name) for other in table.columns):
            table = table.with_columns([replace(column, name=name)])
    return table


def shown_label(table: Table, term: Term) -> str:
    """The term's typeset label, with a stacked column named after its quantity."""
    return term.label(with_quantity_names(table), typeset=True)
