"""Terms such as `x`, `log(x)` and `a*b^2`. They are parsed, never evaluated as Python."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, replace

from model.refusal import Refusal
from model.stats.transforms import Transform
from model.support.formatting import superscript
from model.support.i18n import _
from model.table import Column, Table

MOST_DEGREE = 12
MOST_FACTORS = 4
_FUNCTIONS = {"log": "log", "ln": "log", "log10": "log10", "sqrt": "sqrt", "exp": "exp"}


@dataclass(frozen=True, order=True)
class Factor:
    column: int
    transform: Transform = Transform.NONE
    power: int = 1

    def label(self, name: str, typeset: bool = False) -> str:
        base = self.transform.label(name)
        if self.power == 1:
            return base
        return base + (superscript(self.power) if typeset else f"^{self.power}")


@dataclass(frozen=True)
class Term:
    """A product of factors."""

    factors: tuple[Factor, ...]

    def __post_init__(self) -> None:
        if not 1 <= len(self.factors) <= MOST_FACTORS:
            raise Refusal(
                _("A term multiplies at most {count} columns.").format(count=MOST_FACTORS)
            )
        if not all(1 <= factor.power <= MOST_DEGREE for factor in self.factors):
            raise Refusal(_("A power or degree runs from 1 to {most}.").format(most=MOST_DEGREE))

    @classmethod
    def of(cls, column: int, transform: Transform = Transform.NONE, power: int = 1) -> Term:
        return cls((Factor(column, transform, power),))

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(factor.column for factor in self.factors)

    @property
    def simple(self) -> Factor | None:
        """The one factor, if this is a column or a transform of one."""
        return self.factors[0] if len(self.factors) == 1 and self.factors[0].power == 1 else None

    def times(self, other: Term) -> Term:
        powers: dict[Factor, int] = {}
        for factor in self.factors + other.factors:
            base = replace(factor, power=1)
            powers[base] = powers.get(base, 0) + factor.power
        return Term(tuple(replace(base, power=power) for base, power in powers.items()))

    def label(self, table: Table, typeset: bool = False) -> str:
        parts = (f.label(table.column(f.column).name, typeset) for f in self.factors)
        return ("·" if typeset else "*").join(parts)


def find_column(table: Table, name: str) -> Column:
    if column := table.find(name):
        return column
    names = ", ".join(f"“{column.name}”" for column in table.columns[:20])
    more = ", …" if len(table.columns) > 20 else ""
    message = _("There is no column “{name}”. The columns are {names}.")
    raise Refusal(message.format(name=name.strip(), names=names + more))


def parse_term(table: Table, text: str) -> Term:
    """A column's name wins over the syntax, so a column may be called `a*b`."""
    pieces = re.split(r"((?<!\*)\*(?!\*)|[·×])", text)
    if len(pieces) <= 8 * MOST_FACTORS:
        for cut in range(len(pieces), 0, -2):
            if factor := _parse_factor(table, "".join(pieces[:cut])):
                head = Term((factor,))
                rest = "".join(pieces[cut + 1 :])
                return head if cut == len(pieces) else head.times(parse_term(table, rest))
    return Term.of(find_column(table, text).key)


def _parse_factor(table: Table, text: str) -> Factor | None:
    if column := table.find(text):
        return Factor(column.key)
    text = text.strip()
    if match := re.fullmatch(r"(.+?)(?:(?:\^|\*\*)\s*(\d{1,3})|([⁰¹²³⁴⁵⁶⁷⁸⁹]{1,3}))", text):
        base, power = _parse_factor(table, match[1]), match[2] or match[3]
        return base and replace(base, power=base.power * int(unicodedata.normalize("NFKC", power)))
    if (match := re.fullmatch(r"1\s*/(.+)", text)) and (column := table.find(match[1])):
        return Factor(column.key, Transform.RECIPROCAL)
    match = re.fullmatch(r"(\w+)\s*\((.+)\)", text)
    if match and match[1].lower() in _FUNCTIONS and (column := table.find(match[2])):
        return Factor(column.key, Transform(_FUNCTIONS[match[1].lower()]))
    return None
