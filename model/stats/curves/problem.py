"""A nonlinear least-squares problem, and its linearisation at theta, the solver's unknowns."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.stats.curves.form import Form, Values
from model.stats.factor import merge, triangulate
from model.stats.passes import map_blocks
from model.stats.rank import EPSILON
from model.support.arrays import Floats, Rows

_BLOCK_ROWS = 24576
"""The rows in a block. A curve has few columns, so more fit the cache than for a linear model."""


@dataclass(frozen=True, eq=False)
class Problem:
    """A curve and the rows to fit it to. `inputs` are the predictors after `Form.inputs`."""

    form: Form
    inputs: Values
    y: Floats
    root_weights: Floats | None

    @staticmethod
    def of(form: Form, values: Values, y: Floats, weights: Floats | None) -> Problem:
        return Problem(form, form.inputs(values), y, None if weights is None else np.sqrt(weights))

    @property
    def n(self) -> int:
        return len(self.y)

    def take(self, rows: Rows) -> Problem:
        inputs = {key: column[rows] for key, column in self.inputs.items()}
        root_weights = None if self.root_weights is None else self.root_weights[rows]
        return Problem(self.form, inputs, self.y[rows], root_weights)

    def sample(self, count: int) -> Problem:
        """At most `count` rows, drawn with a fixed seed: a stride could match the layout."""
        if self.n <= count:
            return self
        return self.take(np.sort(np.random.default_rng(0).choice(self.n, count, replace=False)))

    def system(self, theta: Floats) -> Floats:
        """The transposed, weighted [Jacobian residuals]: a row for each unknown, and one more."""
        mean, derivatives = self.form.tangent(self.inputs, theta)
        system = np.empty((len(theta) + 1, self.n))
        for index, derivative in enumerate(derivatives):
            system[index] = derivative
        np.subtract(self.y, mean, out=system[-1])
        if self.root_weights is not None:
            system *= self.root_weights
        return system

    def linearise(self, theta: Floats) -> Linearised:
        def factor(block: slice) -> Floats:
            return triangulate(self.take(block).system(theta))

        return Linearised(theta, self.form.linear, map_blocks(factor, self.n, _BLOCK_ROWS))

    def factor_without(self, row: int, whole: Linearised) -> Floats:
        """The QR triangle of `whole` without one row. Only that row's block is factored again."""
        block = row // _BLOCK_ROWS
        rows = np.arange(block * _BLOCK_ROWS, min((block + 1) * _BLOCK_ROWS, self.n))
        neighbours = triangulate(self.take(rows[rows != row]).system(whole.theta))
        return merge([*whole.blocks[:block], neighbours, *whole.blocks[block + 1 :]])


class Linearised:
    """The QR decomposition of the Jacobian and residuals at theta, and the norms read from it.

    The Gauss–Newton step solves `r`·step = `gain`. `norms` are those of the Jacobian's columns.
    """

    def __init__(self, theta: Floats, linear: int, factors: Sequence[Floats]) -> None:
        self.theta, self.blocks = theta, factors
        factor = merge(factors)
        self.r, self.gain = factor[:-1, :-1], factor[:-1, -1]
        self.norms: Floats = np.hypot.reduce(self.r, axis=0)
        residuals = factor[:, -1].tolist()
        self.residual = abs(residuals[-1])
        """The residual norm that a full Gauss–Newton step predicts."""
        self.misfit = math.hypot(*residuals[linear:])
        """The residual norm at theta, once the linear entries are at their optimum."""
        self.lag = math.hypot(*residuals[:linear])
        """The part of the residual norm that solving for the linear entries would remove."""
        self.offset = math.hypot(*residuals[:-1])
        """The part of the residual norm that a full step would remove: zero at an optimum."""
        self.rounding = EPSILON * (float(np.abs(theta) @ self.norms) + self.misfit + self.lag)
        """The residual norm that rounding error alone would cause."""
        self.finite = math.isfinite(self.rounding)
        self.usable = self.finite and bool(
            (np.abs(self.r.diagonal()[:linear]) > 1e-13 * self.norms[:linear]).all()
        )
        """Whether the linear entries have a unique optimum."""
