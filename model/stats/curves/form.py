"""A *form* is a curve's function as the solver sees it: its mean, derivatives and parameters.

The solver's vector of unknowns is *theta*, and its entries are called coordinates. A form may
choose better-conditioned coordinates than the *parameters* that users see, such as log EC50 for
EC50. Coordinates that enter linearly come first, since they are solved for and never searched.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

import numpy as np

from model.formula import Expression
from model.support.arrays import Floats

Values = Mapping[Any, Floats]
"""The predictors, by key."""
Tangent = tuple[Floats, Sequence[Floats]]
"""The mean, and its partial derivative by each coordinate. Any of them may be a scalar."""


class Form(ABC):
    names: tuple[str, ...]
    """The names of all the parameters, in the order in which they are reported."""
    coordinates: tuple[str, ...]
    """For each entry of theta, the name of the parameter that it mainly determines."""
    linear: int
    """How many entries of theta enter linearly."""
    fixed: Mapping[str, float] = MappingProxyType({})
    """The values of the parameters that have no entry in theta."""

    @abstractmethod
    def step_limits(self, start: Floats, theta: Floats) -> Floats | float:
        """The longest step allowed for each nonlinear entry of theta, so that none overshoots."""

    def inputs(self, values: Values) -> Values:
        """The predictors, transformed as far as is possible before theta is known."""
        return values

    @abstractmethod
    def tangent(self, inputs: Values, theta: Floats) -> Tangent:
        """The mean and its derivatives by theta, whose entries may be arrays of candidates."""

    def linear_tangent(self, inputs: Values, theta: Floats) -> Tangent:
        """The mean and its derivatives by the linear entries of theta alone."""
        mean, derivatives = self.tangent(inputs, theta)
        return mean, derivatives[: self.linear]

    def mean(self, values: Values, theta: Floats) -> Floats:
        return self.tangent(self.inputs(values), theta)[0]

    @abstractmethod
    def slope(self, values: Values, theta: Floats, key: int) -> Floats:
        """The derivative of the mean by one predictor."""

    @abstractmethod
    def to_parameters(self, theta: Floats) -> tuple[Floats, Floats]:
        """The parameters that users see at this theta, and their Jacobian by theta."""


class TypedForm(Form):
    """A formula that the user typed, whose coordinates are simply its parameters."""

    def __init__(self, expression: Expression) -> None:
        self.expression = expression
        self.names = tuple(expression.parameters)
        linear = [name for name in self.names if name in expression.linear_parameters]
        self.coordinates = (*linear, *(name for name in self.names if name not in linear))
        self.linear = len(linear)
        self._tangent = expression.with_derivatives(self.coordinates)
        self._linear_tangent = expression.with_derivatives(linear)
        self._slopes = {key: expression.derivative(key) for key in expression.columns}

    def step_limits(self, start: Floats, theta: Floats) -> Floats | float:
        sizes = np.maximum(np.abs(start), np.abs(theta))[self.linear :]
        return np.where(sizes, sizes / 4, np.inf)

    def _bound(self, values: Values, theta: Floats) -> Values:
        return {**values, **dict(zip(self.coordinates, theta, strict=True))}

    def tangent(self, inputs: Values, theta: Floats) -> Tangent:
        mean, *derivatives = self._tangent(self._bound(inputs, theta))
        return mean, derivatives

    def linear_tangent(self, inputs: Values, theta: Floats) -> Tangent:
        mean, *derivatives = self._linear_tangent(self._bound(inputs, theta))
        return mean, derivatives

    def mean(self, values: Values, theta: Floats) -> Floats:
        return self.expression.evaluate(self._bound(values, theta))

    def slope(self, values: Values, theta: Floats, key: int) -> Floats:
        return self._slopes[key].evaluate(self._bound(values, theta))

    def to_parameters(self, theta: Floats) -> tuple[Floats, Floats]:
        order = [self.coordinates.index(name) for name in self.names]
        return theta[order], np.eye(len(order))[order]
