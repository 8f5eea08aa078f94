"""Pairs a column of errors (uncertainties) with the column of the quantity that it describes."""

import re
from collections.abc import Iterable

from model.meaning.vocabulary import is_just, says
from model.table import Column, Table
from model.table.roles import Role

UNIT = re.compile(r"[(\[].+[)\]]")


def delta_of(name: str) -> str | None:
    """The quantity in an uncertainty's name: T for dT, ΔT or u(T). None for any other name."""
    match = re.match(r"(?:d|Δ|δ|u\() ?(\w+)", name)
    return match[1] if match else None


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", UNIT.sub("", name)))


def _quantities(columns: Iterable[Column]) -> list[Column]:
    return [c for c in columns if c.holds_numbers and c.role not in (Role.ERROR, Role.NOTE)]


def _named_quantity(table: Table, error: Column) -> Column | None:
    """The column whose name occurs in the error column's name: L for dL, σ_L or L error."""
    said = _words(error.name) | _words(delta_of(error.name) or "")
    named = (c for c in _quantities(table.columns) if set() < _words(c.name) <= said)
    return max(named, key=lambda column: len(_words(column.name)), default=None)


def may_be_error_of(table: Table, error: Column, y: int) -> bool:
    """Whether `error` may describe the column `y`: its name points to no other column, nor to x."""
    named = _named_quantity(table, error)
    return named.key == y if named else not is_just(error.name, "error_of_x")


def error_of(table: Table, y: int) -> Column | None:
    """The column of absolute errors that is named after the column `y`, or that follows it."""

    def belongs(index: int, error: Column) -> bool:
        relative = says(error.name, "relative_error") or (
            "%" in error.name + error.unit and "%" not in own.name + own.unit
        )
        if relative or error.key == y or not may_be_error_of(table, error, y):
            return False
        if _named_quantity(table, error) or is_just(error.name, "error_of_y"):
            return True
        return [column.key for column in _quantities(table.columns[:index])[-1:]] == [y]

    own = table.column(y)
    errors = ((n, c) for n, c in enumerate(table.columns) if c.role is Role.ERROR)
    found = (c for index, c in errors if c.holds_numbers and belongs(index, c))
    return max(found, key=lambda column: column.role_is_chosen, default=None)
