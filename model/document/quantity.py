"""What stacked values are called in results: Area, for the columns Area 1 and Area 2."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from model.document.shaping import VALUE
from model.document.terms import Term
from model.table import Table, name_key

_STACKED = re.compile(rf"{VALUE}(?: \(\d+\))?")
_PIECE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|[^\W\d_]+|\d+|.")
_COUNTER = re.compile(
    r"\b(?:rep(?:licate|eat)?|run|trial|inj(?:ection)?|batch|lot|sample|well|vial|no|at"
    r"|(?:day|week|month|year)s?|lần|lô|mẫu|giếng|ngày|tuần|tháng|năm)\b",
    re.IGNORECASE,
)
_CODE = re.compile(r"0\d+|\d{3,}")
_SEPARATORS = " -–#.,:/"


def _shared(pieces: Sequence[Sequence[str]]) -> list[str]:
    alike = takewhile(lambda own: len(set(own)) == 1, zip(*pieces, strict=False))
    return [own[0] for own in alike]


def _quantity(text: str) -> str:
    """Without a word that counts the columns, as Rep does, or the T of T0."""
    name = re.sub(r"(?:^| )\w$", "", _COUNTER.split(text)[0]).strip(_SEPARATORS)
    return name if len(re.findall(r"[^\W\d]", name)) > 1 else ""


def shared_name(headings: Sequence[str]) -> str:
    """Empty if they have no quantity in common."""
    pieces = [_PIECE.findall(heading.replace("_", " ")) for heading in headings]
    shared = _shared(pieces)
    rests = [own[len(shared) :] for own in pieces]
    head, tail = "".join(shared), "".join(_shared([rest[::-1] for rest in rests])[::-1])
    if any(rest and _CODE.fullmatch(rest[0]) for rest in rests):  # The AB of AB2301 is no name.
        head = head.rpartition(" ")[0]
    if name := _quantity(head):
        return " ".join([name, *re.findall(r"[(\[].*[)\]]$", tail)])
    return _quantity(tail) if tail.startswith(" ") else ""


def with_quantity_names(table: Table) -> Table:
    """For showing only. A name that the user gave stays, and no two columns get the same."""
    stacked = [c for c in table.columns if _STACKED.fullmatch(c.name)] if table.stacked_from else []
    if len(stacked) != len(table.stacked_from):
        return table
    for column, headings in zip(stacked, table.stacked_from, strict=True):
        name = shared_name(headings)
        if name and name_key(name) not in (name_key(other.name) for other in table.columns):
            table = table.with_columns([replace(column, name=name)])
    return table


def shown_label(table: Table, term: Term) -> str:
    return term.label(with_quantity_names(table), typeset=True)
