"""How a formula depends on one column: as a polynomial, with a period, or with breaks."""

import numpy as np

from model.formula.evaluation import Inputs
from model.formula.expression import Expression
from model.formula.tree import COMPARISONS, FUNCTIONS_OF_TWO, Node, apply, fold, walk
from model.support.arrays import Floats

_SUBDIVISION = np.linspace(0, 1, 65)


def polynomial_degree(formula: Expression, key: int) -> int | None:
    """The formula's degree as a polynomial in this column; None if it is not a polynomial."""

    def degree(node: Node, operands: list[int | None]) -> int | None:
        degrees = [each for each in operands if each is not None]
        if len(degrees) < len(operands):
            return None
        if not any(degrees):
            return int(node.symbol == key)
        match node.operation, node.operands[-1].number:
            case "+" | "-" | "neg", _:
                return max(degrees)
            case "*", _:
                return sum(degrees)
            case "/", _ if not degrees[1]:
                return degrees[0]
            case "^", float(exponent) if exponent >= 0 and exponent.is_integer():
                return degrees[0] * int(exponent)
        return None

    return fold(formula.root, degree)


def angles(formula: Expression) -> list[Expression]:
    """The arguments of the formula's sin, cos and tan."""
    waves = (node for node in walk([formula.root]) if node.operation in ("sin", "cos", "tan"))
    return list(dict.fromkeys(Expression(node.operands[0]) for node in waves))


def is_periodic(formula: Expression, key: int) -> bool:
    """Whether the formula applies sin, cos or tan to this column."""
    return any(key in angle.columns for angle in angles(formula))


def _zero_at_break(node: Node) -> Node | None:
    if node.operation == "/":
        return node.operands[1]
    if node.operation in (*FUNCTIONS_OF_TWO, *COMPARISONS):
        return apply("-", *node.operands)
    if node.operation == "tan":
        return apply("cos", *node.operands)
    return node.operands[0] if node.operation in ("log", "log10", "sqrt", "abs", "^") else None


def _zeros(formula: Expression, key: int, held: Inputs, probes: Floats) -> Floats:
    def signs_at(x: Floats) -> Floats:
        signs: Floats = np.sign(formula.evaluate({**held, key: x}))
        return signs

    signs = signs_at(probes)
    left = np.flatnonzero(signs[:-1] * signs[1:] < 0)
    low, high, each = probes[left], probes[left + 1], np.arange(len(left))
    for _step in range(10):  # Ten subdivisions by 64 exceed the precision of a float.
        x = low[:, None] + (high - low)[:, None] * _SUBDIVISION
        x[:, -1] = high
        after = (signs_at(x) != signs[left, None]).argmax(1)
        low, high = x[each, after - 1], x[each, after]
    # A run of zeros is an underflow.
    alone = (signs[1:-1] == 0) & (signs[:-2] != 0) & (signs[2:] != 0)
    return np.concatenate((high, probes[1:-1][alone]))


def breaks(formula: Expression, key: int, held: Inputs, probes: Floats) -> Floats:
    """The values of column `key` at which the formula may have a pole, corner, step or end of
    domain. They are sought between the ascending `probes`, with other columns at `held`."""
    parts = (Expression(part) for node in walk([formula.root]) if (part := _zero_at_break(node)))
    found = [_zeros(part, key, held, probes) for part in parts if key in part.columns]
    return np.unique(np.concatenate([np.empty(0), *found]))
