"""Derived quantities: formulas of a fit's coefficients, such as an EC90."""

import functools
from collections.abc import Mapping

import numpy as np

from model.formula import Expression, parse
from model.refusal import Refusal
from model.support.arrays import Floats
from model.support.i18n import _


def no_such_parameter(typed: str, names: Mapping[str, tuple[str, ...]]) -> Refusal:
    message = _("“{name}” is no parameter of this model, which has {names}.")
    listed = [f"{name} ({others[0]})" if others else name for name, others in names.items()]
    return Refusal(message.format(name=typed, names=", ".join(listed)))


class CoefficientFormula:
    def __init__(self, expression: Expression) -> None:
        """In `expression`, each coefficient is a column whose key is the coefficient's index."""
        self.expression, self.places = expression, list(expression.columns)
        self._tangent = expression.with_derivatives(self.places)

    @staticmethod
    def of(text: str, names: Mapping[str, tuple[str, ...]]) -> "CoefficientFormula":
        """Parses `text`. `names` maps each coefficient's name, in order, to its aliases."""
        return _parsed(text, tuple(names.items()))

    @staticmethod
    @functools.cache
    def of_coefficient(place: int) -> "CoefficientFormula":
        return CoefficientFormula(parse("w", {"w": place}))

    @np.errstate(all="ignore")
    def at(self, coefficients: Floats, derivatives: Floats) -> tuple[float, Floats]:
        """The value and its gradient by the chain rule, given the coefficients' Jacobian."""
        value, *slopes = self._tangent({place: coefficients[place] for place in self.places})
        return float(value), np.array(slopes, np.float64) @ derivatives[self.places]


@functools.lru_cache(maxsize=64)
def _parsed(text: str, names: tuple[tuple[str, tuple[str, ...]], ...]) -> CoefficientFormula:
    others = {other: place for place, (_name, others) in enumerate(names) for other in others}
    own = {name: place for place, (name, _others) in enumerate(names)}
    expression = parse(text, others | own, parameters=True)
    if expression.parameters:
        raise no_such_parameter(expression.parameters[0], dict(names))
    return CoefficientFormula(expression)
