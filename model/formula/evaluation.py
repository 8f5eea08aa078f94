"""Evaluates formulas on numpy arrays."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from model.formula.tree import Node, walk

Array = NDArray[Any]
Inputs = Mapping[Any, ArrayLike]
"""The values that a formula reads, by column key and by parameter name."""


def _absolute(values: Array) -> Array:
    """|values|, analytic on either side of zero so that complex-step differentiation works."""
    return values * np.sign(values.real) if np.iscomplexobj(values) else np.abs(values)


def _erf(values: Array) -> Any:
    from scipy.special import erf

    return erf(values)


def _chain(outer: Array, inner: Array) -> Array:
    product: Array = outer * inner
    if np.isnan(product).any():
        return np.where((outer == 0) | (inner == 0), 0, product)
    return product


def _step(margin: Array, at_zero: int) -> Any:
    """1 above zero and 0 below it. Unlike `<`, it keeps a missing value missing."""
    return np.heaviside(margin.real, at_zero)


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "<": lambda a, b: _step(b - a, 0),
    "<=": lambda a, b: _step(b - a, 1),
    ">": lambda a, b: _step(a - b, 0),
    ">=": lambda a, b: _step(a - b, 1),
    "neg": operator.neg,
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "sqrt": np.sqrt,
    "abs": _absolute,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "atan": np.arctan,
    "tanh": np.tanh,
    "erf": _erf,
    "min": np.minimum,
    "max": np.maximum,
    "sign": lambda values: np.sign(values.real),
    "chain": _chain,
}


def _inexact(values: ArrayLike) -> Array:
    array = np.asarray(values)
    return array if array.dtype.kind in "fc" else array.astype(np.float64)


class Evaluator:
    """Evaluates several trees at once, computing their common subexpressions only once.

    Inputs broadcast against each other. A result has the shape of the inputs that it reads, and may
    be an input itself, so do not write to it. Outside a domain it is NaN or ±inf, with no warning.
    """

    def __init__(self, roots: Sequence[Node]) -> None:
        nodes = walk(roots)
        places = {node: place for place, node in enumerate(nodes)}
        self._results = [places[root] for root in roots]
        self._symbols = [(places[n], n.symbol) for n in nodes if n.symbol is not None]
        self._constants = [
            np.float64(math.pi if node.operation == "pi" else node.number or 0) for node in nodes
        ]
        last_reader = {operand: node for node in nodes for operand in node.operands}
        self._steps = [
            (
                places[node],
                _OPERATIONS[node.operation],
                [places[operand] for operand in node.operands],
                [places[o] for o in node.operands if last_reader[o] == node and o not in roots],
            )
            for node in nodes
            if node.operands
        ]

    @np.errstate(all="ignore")
    def __call__(self, values: Inputs) -> list[Array]:
        slots: list[Any] = list(self._constants)
        for place, name in self._symbols:
            slots[place] = _inexact(values[name])
        for place, operation, operands, spent in self._steps:
            slots[place] = operation(*[slots[operand] for operand in operands])
            for operand in spent:
                slots[operand] = None
        return [np.asarray(slots[place]) for place in self._results]
