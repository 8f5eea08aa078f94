"""A parsed formula: its evaluation, derivatives, substitution and text."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from model.formula import calculus, writing
from model.formula.evaluation import Array, Evaluator, Inputs
from model.formula.tree import Node, Symbol, fold, number, rebuilt, walk
from model.support.decimal_mark import decimal_points
from model.support.formatting import format_number
from model.support.lazy import lazy

Names = Mapping[Any, str]
"""The text to write for each column, by key, and for any parameter that is to be renamed."""


def _alphabetical(name: str) -> tuple[list[str | int], str]:
    pieces = re.split(r"(\d+)", name.casefold())
    return [int(piece) if piece.isdecimal() else piece for piece in pieces], name


@dataclass(frozen=True)
class Expression:
    root: Node

    @lazy
    def _symbols(self) -> list[Symbol]:
        return [node.symbol for node in walk([self.root]) if node.symbol is not None]

    @lazy
    def columns(self) -> tuple[int, ...]:
        """The keys of the formula's columns, in the order of first mention."""
        return tuple(key for key in self._symbols if isinstance(key, int))

    @lazy
    def parameters(self) -> tuple[str, ...]:
        """The parameters' names in alphabetical order, with b2 before b10."""
        return tuple(sorted((s for s in self._symbols if isinstance(s, str)), key=_alphabetical))

    @lazy
    def linear_parameters(self) -> tuple[str, ...]:
        """A largest set of parameters pᵢ such that the formula is f₀ + Σ pᵢ·fᵢ, no f using a pᵢ."""
        return calculus.linear_parameters(self.root, self.parameters)

    @lazy
    def _evaluator(self) -> Evaluator:
        return Evaluator([self.root])

    def evaluate(self, values: Inputs) -> Array:
        """The formula's value. See `Evaluator` for shapes and domains."""
        return self._evaluator(values)[0]

    def derivative(self, by: Symbol) -> Expression:
        return Expression(calculus.derivative(self.root, by))

    def with_derivatives(self, by: Iterable[Symbol]) -> Evaluator:
        """An evaluator of the value and then each partial derivative. It is costly to build."""
        return Evaluator([self.root, *(calculus.derivative(self.root, each) for each in by)])

    def substituted(self, values: Mapping[Any, Expression | float]) -> Expression:
        """The formula with other formulas or numbers in place of these parameters or columns."""
        nodes: dict[object, Node] = {
            name: value.root if isinstance(value, Expression) else number(value)
            for name, value in values.items()
        }

        def substitute(node: Node, operands: list[Node]) -> Node:
            return nodes.get(node.symbol) or rebuilt(node, operands)

        return Expression(fold(self.root, substitute))

    def _written(self, names: Names, style: writing.Style) -> str:
        return writing.write(self.root, lambda name: names.get(name, str(name)), style)

    def text(
        self,
        names: Names,
        typeset: bool = False,
        numbers: Mapping[str, float] | None = None,
        digits: int | Mapping[str, int] = 4,
    ) -> str:
        """The formula as text, with `numbers` for parameters, to `digits` significant digits."""
        shown = self
        if numbers:
            rounded = {
                name: _rounded(value, digits if isinstance(digits, int) else digits[name])
                for name, value in numbers.items()
            }
            shown = self.substituted(rounded)
        if numbers or typeset:
            shown = Expression(writing.with_tidy_signs(shown.root))
        return shown._written(names, writing.TYPESET if typeset else writing.PLAIN)

    def python(self, names: Names) -> str:
        """The formula as code that needs numpy as `np` and, for erf, `scipy.special`.

        `names` should cover the parameters too, since a parameter may be called `lambda`.
        """
        return self._written(names, writing.PYTHON)

    def stored(self) -> str:
        """The text for `from_stored`. Column 3 is `$3`, so renaming a column changes nothing."""
        return self.text({key: f"${key}" for key in self.columns})


@decimal_points()
def _rounded(value: float, digits: int) -> float:
    return float(format_number(value, digits).replace("−", "-"))
