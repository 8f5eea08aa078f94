"""Symbolic derivatives of a formula, and which of its parameters enter linearly.

A derivative shares the formula's nodes, and adds at most ten nodes for each.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from model.formula.tree import COMPARISONS, Node, Symbol, apply, fold, number

ZERO, ONE, TWO = number(0), number(1), number(2)


def _negative(a: Node) -> Node:
    return a.operands[0] if a.operation == "neg" else apply("neg", a)


def _sum(a: Node, b: Node) -> Node:
    if a.number is not None and b.number is not None:
        return number(a.number + b.number)
    if ZERO in (a, b):
        return b if a == ZERO else a
    return apply("-", a, b.operands[0]) if b.operation == "neg" else apply("+", a, b)


def _product(a: Node, b: Node, operation: str = "*") -> Node:
    if b.number is not None:
        a, b = b, a
    if a.number is None:
        return apply(operation, a, b)
    if b.number is not None:
        return number(a.number * b.number)
    if a == ZERO:
        return ZERO
    if abs(a.number) == 1:
        return b if a == ONE else _negative(b)
    return apply("*", a, b)


def _chain(outer: Node, inner: Node) -> Node:
    """The chain rule's product, with ∞·0 as 0: at x = 0, (x/c)^b does not vary with b or c."""
    return _product(outer, inner, "chain")


def _quotient(a: Node, b: Node) -> Node:
    return a if a == ZERO or b == ONE else apply("/", a, b)


def _power(base: Node, exponent: Node) -> Node:
    if exponent == ZERO:
        return ONE
    return base if exponent == ONE else apply("^", base, exponent)


_SLOPES: dict[str, Callable[[Node], Node]] = {
    "neg": lambda u: number(-1),
    "exp": lambda u: apply("exp", u),
    "log": lambda u: _quotient(ONE, u),
    "log10": lambda u: _quotient(number(1 / math.log(10)), u),
    "sqrt": lambda u: _quotient(number(0.5), apply("sqrt", u)),
    "abs": lambda u: apply("sign", u),
    "sign": lambda u: ZERO,
    "sin": lambda u: apply("cos", u),
    "cos": lambda u: _negative(apply("sin", u)),
    "tan": lambda u: _sum(ONE, _power(apply("tan", u), TWO)),
    "atan": lambda u: _quotient(ONE, _sum(ONE, _power(u, TWO))),
    "tanh": lambda u: _sum(ONE, _negative(_power(apply("tanh", u), TWO))),
    "erf": lambda u: _product(
        number(2 / math.sqrt(math.pi)), apply("exp", _negative(_power(u, TWO)))
    ),
}


def derivative(root: Node, by: Symbol) -> Node:
    def slope(node: Node, slopes: list[Node]) -> Node:
        if all(each == ZERO for each in slopes):
            return ONE if node.symbol == by else ZERO
        if node.operation in COMPARISONS:
            return ZERO
        if len(slopes) == 1:
            return _chain(_SLOPES[node.operation](node.operands[0]), slopes[0])
        (u, v), (du, dv) = node.operands, slopes
        match node.operation:
            case "+":
                return _sum(du, dv)
            case "-":
                return _sum(du, _negative(dv))
            case "/":
                return _sum(_quotient(du, v), _negative(_chain(_quotient(node, v), dv)))
            case "min" | "max":
                lead = apply("-", u, v) if node.operation == "max" else apply("-", v, u)
                of_u = _quotient(_sum(ONE, apply("sign", lead)), TWO)
                return _sum(_chain(of_u, du), _chain(_sum(ONE, _negative(of_u)), dv))
            case "^":
                by_base = _chain(_product(v, _power(u, _sum(v, number(-1)))), du)
                return _sum(by_base, _chain(_chain(node, apply("log", u)), dv))
        return _sum(_product(du, v, node.operation), _product(u, dv, node.operation))

    return fold(root, slope)


class _Dependence(NamedTuple):
    names: frozenset[str]
    clashes: frozenset[tuple[str, str]]
    """Pairs of parameters that cannot both be linear. A parameter paired with itself is
    nonlinear."""


def _dependence(node: Node, operands: list[_Dependence]) -> _Dependence:
    if isinstance(node.symbol, str):
        return _Dependence(frozenset({node.symbol}), frozenset())
    names = frozenset(name for operand in operands for name in operand.names)
    clashes = {pair for operand in operands for pair in operand.clashes}
    if node.operation in ("*", "chain"):
        clashes |= {(a, b) for a in operands[0].names for b in operands[1].names}
    elif node.operation == "/":
        clashes |= {(name, name) for name in operands[1].names}
    elif node.operation not in ("+", "-", "neg"):
        clashes |= {(name, name) for name in names}
    return _Dependence(names, frozenset(clashes))


def linear_parameters(root: Node, parameters: Sequence[str]) -> tuple[str, ...]:
    """A largest set of parameters that enter linearly together; of equals, the first by name."""
    clashes = fold(root, _dependence).clashes

    def largest(names: list[str]) -> tuple[str, ...]:
        if not names:
            return ()
        first, *rest = names
        free = [name for name in rest if clashes.isdisjoint({(first, name), (name, first)})]
        taken = (first, *largest(free))
        # Dropping a parameter can enlarge the set only if that admits at least two others.
        return taken if len(rest) - len(free) < 2 else max(taken, largest(rest), key=len)

    return largest([name for name in parameters if (name, name) not in clashes])
