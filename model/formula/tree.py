"""The syntax tree of a formula, and its traversal."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeVar

Symbol = int | str
"""A column's key or a parameter's name."""
T = TypeVar("T")

FUNCTIONS = ("exp", "log", "log10", "sqrt", "abs", "sin", "cos", "tan", "atan", "tanh", "erf")
FUNCTIONS_OF_TWO = ("min", "max")
COMPARISONS = ("<", "<=", ">", ">=")


@dataclass(frozen=True)
class Node:
    """An operation and its operands.

    `operation` is `number`, `symbol`, `pi`, `neg`, one of `+ - * / ^`, a comparison or a function.
    Derivatives also use `sign`, and `chain`: a product that is 0 wherever either factor is 0.
    """

    operation: str = field(compare=False)
    operands: tuple[Node, ...] = field(default=(), compare=False)
    number: float | None = field(default=None, compare=False)
    symbol: Symbol | None = field(default=None, compare=False)
    digest: bytes = field(init=False, repr=False)
    """A hash of the whole subtree, so that comparing and hashing never walk it."""

    def __post_init__(self) -> None:
        parts = self.operation, self.number, self.symbol, [o.digest for o in self.operands]
        digest = hashlib.blake2b(repr(parts).encode(), digest_size=16).digest()
        object.__setattr__(self, "digest", digest)


def number(value: float) -> Node:
    return Node("number", number=float(value) + 0.0)


def symbol(name: Symbol) -> Node:
    return Node("symbol", symbol=name)


def apply(operation: str, *operands: Node) -> Node:
    """The node for an operation. The negation of a number becomes a negative number."""
    if operation == "neg" and operands[0].number is not None:
        return number(-operands[0].number)
    return Node(operation, operands)


def walk(roots: Iterable[Node]) -> list[Node]:
    """Each distinct node once, after its operands, from left to right."""
    done: dict[Node, None] = {}
    waiting = list(roots)[::-1]
    while waiting:
        missing = [operand for operand in waiting[-1].operands if operand not in done]
        if missing:
            waiting.extend(reversed(missing))
        else:
            done[waiting.pop()] = None
    return list(done)


def fold(root: Node, combine: Callable[[Node, list[T]], T]) -> T:
    """Folds the tree bottom-up: `combine` gets each distinct node and its operands' results."""
    results: dict[Node, T] = {}
    for node in walk([root]):
        results[node] = combine(node, [results[operand] for operand in node.operands])
    return results[root]


def rebuilt(node: Node, operands: list[Node]) -> Node:
    return apply(node.operation, *operands) if operands else node
