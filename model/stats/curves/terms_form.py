"""A linear model in the nonlinear solver's interface, so that groups can share its coefficients."""

from collections.abc import Mapping

import numpy as np

from model.stats.basis import Basis
from model.stats.curves.form import Form, Tangent, Values
from model.stats.estimate import coefficients_of
from model.stats.fixed_terms import betas_with
from model.support.arrays import Floats


class TermsForm(Form):
    """A linear model as a `Form`. Its predictors are the variables of the basis, in order."""

    def __init__(self, basis: Basis, names: tuple[str, ...], fixed: Mapping[str, float]) -> None:
        self.basis, self.names, self.fixed = basis, names, dict(fixed)
        self.coordinates = tuple(name for name in names if name not in fixed)
        self.linear = len(self.coordinates)
        self._fixed_at = {names.index(name): value for name, value in fixed.items()}
        self._start, self.directions = betas_with(basis, self._fixed_at)

    def beta(self, theta: Floats) -> Floats:
        """The coefficients in the centred, scaled basis, from theta, the free unknowns."""
        return self._start + self.directions @ theta

    def step_limits(self, start: Floats, theta: Floats) -> float:
        return np.inf

    def inputs(self, values: Values) -> Values:
        functions = self.basis.evaluate(np.array(list(values.values())))
        return dict(enumerate(functions * self.basis.scales[-1]))

    def tangent(self, inputs: Values, theta: Floats) -> Tangent:
        functions = np.array(list(inputs.values()))
        mean = self.beta(theta) @ functions + self.basis.centres[-1]
        return mean, list(self.directions.T @ functions)

    def slope(self, values: Values, theta: Floats, key: int) -> Floats:
        raise NotImplementedError("Only the terms know how the variables follow from a column.")

    def to_parameters(self, theta: Floats) -> tuple[Floats, Floats]:
        basis, places = self.basis, list(self._fixed_at)
        coefficients = coefficients_of(basis, self.beta(theta))
        derivatives = basis.expansion @ self.directions * basis.units[:, None]
        coefficients[places], derivatives[places] = list(self._fixed_at.values()), 0
        return coefficients, derivatives
