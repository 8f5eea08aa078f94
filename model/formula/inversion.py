"""The inverse function of a formula of one column."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from model.formula.expression import Expression
from model.formula.tree import Node, fold
from model.support.arrays import Floats


class Step(NamedTuple):
    """The inverse of one operation. `undo` maps a value outside the range to the domain's edge."""

    undo: Callable[[Floats], Floats]
    rising: bool = True
    """Whether the operation is increasing, and so keeps the order of an interval's ends."""
    is_reciprocal: bool = False


def root_step(exponent: float) -> Step:
    """The inverse of a positive power; for an even power, the positive root."""
    if exponent % 2 == 1:
        return Step(lambda values: np.sign(values) * np.abs(values) ** (1 / exponent))
    return Step(lambda values: np.maximum(values, 0) ** (1 / exponent))


def _logarithm(values: Floats) -> Floats:
    return np.log(np.maximum(values, 0))


def _tangent(values: Floats) -> Floats:
    return np.where(np.abs(values) >= math.pi / 2, values * np.inf, np.tan(values))


_RECIPROCAL = Step(np.reciprocal, rising=False, is_reciprocal=True)
_FUNCTION_STEPS = {
    "log": Step(np.exp),
    "log10": Step(lambda values: 10.0**values),
    "sqrt": root_step(0.5),
    "exp": Step(_logarithm),
    "atan": Step(_tangent),
}


def _line_step(slope: float, offset: float) -> Step:
    return Step(lambda values: (values - offset) / slope, rising=slope > 0)


class _Line(NamedTuple):
    """A subformula as slope·u + offset. u is `inner`, which `steps` invert to give the column."""

    slope: float
    offset: float
    inner: Node | None = None
    steps: tuple[Step, ...] = ()

    def scaled(self, by: float) -> "_Line":
        return self._replace(slope=self.slope * by, offset=self.offset * by)

    @property
    def inverse_steps(self) -> tuple[Step, ...]:
        if (self.slope, self.offset) == (1, 0):
            return self.steps
        return _line_step(self.slope, self.offset), *self.steps


def _power_steps(base: _Line, exponent: _Line) -> tuple[Step, ...] | None:
    if not base.slope and base.offset > 0 and base.offset != 1:
        return Step(_logarithm), *exponent.scaled(math.log(base.offset)).inverse_steps
    if exponent.slope or not base.slope or exponent.offset % 2 == 0:
        return None
    steps = root_step(abs(exponent.offset)), *base.inverse_steps
    return steps if exponent.offset > 0 else (_RECIPROCAL, *steps)


def _of_two(node: Node, a: _Line, b: _Line) -> _Line | None:
    if a.slope and b.slope and a.inner != b.inner:
        return None
    varying = a if a.slope else b
    match node.operation:
        case "+" | "-":
            b = b if node.operation == "+" else b.scaled(-1)
            return varying._replace(slope=a.slope + b.slope, offset=a.offset + b.offset)
        case "*" if not (a.slope and b.slope):
            return a.scaled(b.offset) if a.slope else b.scaled(a.offset)
        case "/" if b.slope:  # Such as y/(1 − y), which is 1/(1 − y) − 1.
            whole = a.slope / b.slope
            if rest := a.offset - whole * b.offset:
                return _Line(1, 0, node, (_line_step(rest, whole), _RECIPROCAL, *b.inverse_steps))
        case "/" if b.offset:
            return a.scaled(1 / b.offset)
        case "^" if steps := _power_steps(a, b):
            return _Line(1, 0, node, steps)
    return None


def _as_line(node: Node, operands: list[_Line | None]) -> _Line | None:
    lines = [line for line in operands if line is not None]
    if node.symbol is not None:
        return _Line(1, 0, node)
    if not Expression(node).columns:
        return _Line(0, float(Expression(node).evaluate({})))
    if len(lines) < len(operands) or not any(line.slope for line in lines):
        return None
    if len(lines) == 2:
        return _of_two(node, *lines)
    if node.operation == "neg":
        return lines[0].scaled(-1)
    step = _FUNCTION_STEPS.get(node.operation)
    return _Line(1, 0, node, (step, *lines[0].inverse_steps)) if step else None


def inverse_steps(formula: Expression) -> tuple[Step, ...] | None:
    """The steps that invert a formula of one column; None unless it is evidently one-to-one."""
    line = fold(formula.root, _as_line) if len(formula.columns) == 1 else None
    return line.inverse_steps if line and line.slope else None
