"""Terms such as `x`, `log(x)`, `a*b^2` and `1/(t + 273.15)`.

A formula is taken apart into factors where it can be, so that groups multiply, and polynomials are
centred and inverted exactly.
"""

from __future__ import annotations

import functools
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from numpy.typing import NDArray

from model.document import comparisons
from model.formula import Expression, FormulaError, Node, from_stored, parse, tree
from model.formula.parser import no_such_column
from model.formula.writing import PRECEDENCE, PRODUCT
from model.refusal import Refusal
from model.stats.transforms import Transform
from model.support.formatting import superscript
from model.support.i18n import _
from model.table import Column, Table

MOST_DEGREE = 12
MOST_FACTORS = 4
_ONE = tree.number(1)
_STORED_FACTOR = re.compile(r"(?:\{(.+)\}|([^{}^]+))(?:\^([0-9]{1,3}))?")


def _date_in_words(column: Column, days: float) -> Node:
    return tree.symbol(column.exact(days))


@dataclass(frozen=True)
class Factor:
    """One factor of a term: a column, perhaps transformed, raised to a whole power."""

    column: int
    transform: Transform | Expression = Transform.NONE
    """A named transform of `column`, or a formula whose first column is `column`."""
    power: int = 1

    @property
    def columns(self) -> tuple[int, ...]:
        return self.transform.columns if isinstance(self.transform, Expression) else (self.column,)

    @property
    def base(self) -> Expression:
        """The factor's expression without its power."""
        if isinstance(self.transform, Expression):
            return self.transform
        column = tree.symbol(self.column)
        if self.transform is Transform.NONE:
            return Expression(column)
        if self.transform is Transform.RECIPROCAL:
            return Expression(tree.apply("/", _ONE, column))
        return Expression(tree.apply(self.transform.value, column))

    @property
    def expression(self) -> Expression:
        if self.power == 1:
            return self.base
        return Expression(tree.apply("^", self.base.root, tree.number(self.power)))

    def base_values(self, values: Mapping[int, NDArray[Any]]) -> NDArray[Any]:
        """The values of `base`, which are NaN or infinite outside the transform's domain."""
        if isinstance(self.transform, Expression):
            return self.transform.evaluate(values)
        return self.transform.apply(values[self.column])

    def label(self, table: Table, typeset: bool = False, multiplied: bool = False) -> str:
        """The factor as text. A sum or a comparison gets brackets if it is to be `multiplied`."""
        names = {key: table.column(key).name for key in self.columns}
        if isinstance(self.transform, Expression):
            shown = comparisons.with_date_limits(table, self.expression, _date_in_words)
            text = shown.text(names, typeset)
            is_sum = PRECEDENCE.get(
                self.expression.root.operation, PRODUCT
            ) < PRODUCT or text.startswith(("-", "−"))
            return f"({text})" if multiplied and is_sum else text
        base = self.base.text(names)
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
        return tuple(key for factor in self.factors for key in factor.columns)

    @property
    def expression(self) -> Expression:
        roots = (factor.expression.root for factor in self.factors)
        return Expression(functools.reduce(lambda a, b: tree.apply("*", a, b), roots))

    @property
    def simple(self) -> Factor | None:
        """The term's only factor, if it reads one column and has power 1; otherwise None."""
        return self.factors[0] if len(self.columns) == 1 and self.factors[0].power == 1 else None

    @property
    def is_comparison(self) -> bool:
        """Whether every factor is a comparison, so that the term is 0 or 1."""
        return all(factor.base.root.operation in tree.COMPARISONS for factor in self.factors)

    def with_date_limits(self, table: Table, limit: Callable[[Column, float], Node]) -> Term:
        factors = (
            replace(factor, transform=comparisons.with_date_limits(table, factor.base, limit))
            if isinstance(factor.transform, Expression)
            else factor
            for factor in self.factors
        )
        return Term(tuple(factors))

    def times(self, other: Term) -> Term:
        powers: dict[Factor, int] = {}
        for factor in self.factors + other.factors:
            base = replace(factor, power=1)
            powers[base] = powers.get(base, 0) + factor.power
        return Term(tuple(replace(base, power=power) for base, power in powers.items()))

    def label(self, table: Table, typeset: bool = False) -> str:
        parts = (f.label(table, typeset, multiplied=len(self.factors) > 1) for f in self.factors)
        return ("·" if typeset else "*").join(parts)


def find_column(table: Table, name: str) -> Column:
    if column := table.find(name):
        return column
    raise Refusal(no_such_column(name, [column.name for column in table.columns]))


def parse_term(table: Table, text: str) -> Term:
    """Parse a term. A column's name wins over the syntax, so a column may be called `a*b`."""
    if column := table.find(text):
        return Term.of(column.key)
    keys = {column.name: column.key for column in table.columns}
    try:
        formula = parse(comparisons.with_dates_as_days(table, text), keys)
    except FormulaError as error:
        if all(map(table.find, names := text.split(":"))):
            message = _("Write the interaction “{text}” as a product: {product}.")
            raise Refusal(message.format(text=text, product="*".join(names))) from error
        if re.search(rf"[-+*/^−×·<>≤≥]|^\s*(ln|{'|'.join(tree.FUNCTIONS)})\b", text):
            raise
        raise Refusal(no_such_column(text, keys)) from error
    if not formula.columns:
        raise Refusal(no_such_column(text, keys))
    comparisons.refuse_arithmetic_on_dates(table, formula)
    parts = _multiplied(formula.root)
    if not all(Expression(part).columns for part in parts):
        parts = [formula.root]
    return functools.reduce(Term.times, (Term((_factor(part),)) for part in parts))


def parse_predictor(table: Table, text: str) -> Term:
    """Parse a typed x. Refuses `a + b`, which in R's formulas means two terms."""
    term = parse_term(table, text)
    node = term.expression.root
    while node.operation in ("+", "-"):
        adds_columns = node.operation == "+" and all(Expression(o).columns for o in node.operands)
        # Only a sum in brackets is multiplied as a whole.
        if adds_columns and parse_term(table, f"{text}*pi").expression.root.operation != "*":
            message = _(
                "“{text}” would be one term, with one coefficient. For a coefficient each, give "
                "the terms one by one, as in --x a b. For their sum, write ({text})."
            )
            raise Refusal(message.format(text=text.strip()))
        node = node.operands[0]
    return term


def _multiplied(node: Node) -> list[Node]:
    if node.operation == "*":
        return [part for operand in node.operands for part in _multiplied(operand)]
    if node.operation == "/":
        *others, last = _multiplied(node.operands[0])
        if last == _ONE:  # a*1/b is read as (a*1)/b.
            return [*others, tree.apply("/", _ONE, node.operands[1])]
    return [node]


def _factor(node: Node) -> Factor:
    if node.operation == "^":
        exponent = node.operands[1].number
        if exponent is not None and exponent >= 0 and exponent.is_integer():
            base = _factor(node.operands[0])
            return replace(base, power=base.power * int(exponent))
    formula = Expression(node)
    key = formula.columns[0]
    if node.operation == "/" and node.operands[0] == _ONE:
        below = node.operands[1]
        for power in range(2, MOST_DEGREE + 1):
            if below == Factor(key, power=power).expression.root:
                return Factor(key, Transform.RECIPROCAL, power)
    return _named_factor(formula) or Factor(key, formula)


def _named_factor(formula: Expression) -> Factor | None:
    named = (Factor(key, transform) for key in formula.columns for transform in Transform)
    return next((factor for factor in named if factor.base == formula), None)


def stored_term(term: Term) -> str:
    """The term as projects store it, with columns by key: `$0^2; log($1); {$2 - 5}`."""

    def stored(factor: Factor) -> str:
        base = factor.base.stored()
        base = f"{{{base}}}" if isinstance(factor.transform, Expression) else base
        return base if factor.power == 1 else f"{base}^{factor.power}"

    return "; ".join(map(stored, term.factors))


def term_from_stored(text: str) -> Term:
    """The inverse of `stored_term`. Refuses text in any other format."""

    def factor(piece: str) -> Factor:
        if match := _STORED_FACTOR.fullmatch(piece):
            formula = from_stored(match[1] or match[2])
            if formula.columns and not formula.parameters:
                base = Factor(formula.columns[0], formula) if match[1] else _named_factor(formula)
                if base:
                    return replace(base, power=int(match[3] or 1))
        raise Refusal(_("“{text}” is not a term.").format(text=piece[:60]))

    return Term(tuple(map(factor, text.split("; ", MOST_FACTORS))))
