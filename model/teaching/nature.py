"""Where made-up observations come from: a true function with noise, or two classes.

A longer sample begins with the shorter one, and more noise pushes each point further the same way.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.document.recipe import Recipe
from model.document.rows import Values
from model.formula import Expression, parse
from model.refusal import Refusal
from model.support.arrays import Floats, Ints
from model.support.formatting import format_number
from model.support.i18n import _
from model.support.lazy import lazy

Seed = Sequence[int]


def _generators(seed: Seed) -> list[np.random.Generator]:
    """Separate generators for x and for noise, so that neither depends on the sample size."""
    return np.random.default_rng(seed).spawn(2)


def _decimals(size: float, digits: int) -> int:
    """The decimal places that show `digits` significant digits of a number of this size."""
    return min(digits - 1 - math.floor(math.log10(size)), 100)


@dataclass(frozen=True)
class Nature:
    """A data generator: each x is uniform on a range, and y is a function plus normal noise."""

    function: Expression
    names: tuple[str, ...]
    """The predictors' names. Each one's column key is its position here."""
    low: float
    high: float
    noise: float

    @classmethod
    def typed(
        cls, formula: str, names: tuple[str, ...], low: float, high: float, noise: float
    ) -> Nature:
        """A generator for a formula as the user typed it."""
        if not formula.strip() or noise < 0:
            raise Refusal(_("Type a function such as 2*x^2 - 3*x + 1, and a noise of 0 or more."))
        function = parse(formula, {name: key for key, name in enumerate(names)})
        nature = cls(function, names, low, high, noise)
        if not nature.size < 1e100:
            message = _("The function needs a finite value at every x from {low} to {high}.")
            raise Refusal(message.format(low=format_number(low), high=format_number(high)))
        return nature

    @classmethod
    def of(cls, recipe: Recipe) -> Nature:
        return cls.typed(recipe.formula, ("x",), recipe.low, recipe.high, recipe.noise)

    @lazy
    def _every_x(self) -> Floats:
        """The grid of 100 to 1,000 round values from which x is drawn."""
        decimals = _decimals(self.high - self.low, 3)
        step = 10.0**-decimals
        first, last = math.ceil(self.low / step - 1e-6), math.floor(self.high / step + 1e-6)
        x: Floats = np.arange(first, last + 1, dtype=np.float64) * step
        return x.round(decimals)

    @lazy
    def _every_y(self) -> Floats:
        return self.function.evaluate({0: self._every_x, 1: self._every_x[:, None]})

    @property
    def size(self) -> float:
        """The function's largest absolute value on the grid."""
        return float(np.abs(self._every_y).max())

    @property
    def spread(self) -> float:
        """The function's maximum minus its minimum, or 0 if that is only rounding error."""
        spread = float(np.ptp(self._every_y))
        return spread if spread > max(1e-9 * self.size, 1e-100) else 0.0

    def truth(self, values: Values) -> Floats:
        """The function's values, without noise."""
        return np.full(max(map(len, values.values())), self.function.evaluate(values))

    def observe(self, count: int, seed: Seed) -> tuple[dict[int, Floats], Floats]:
        """Draw a sample: the x values by column key, and the noisy y."""
        places, errors = _generators(seed)
        every_x, shares = self._every_x, places.random((count, len(self.names)))
        x = dict(enumerate(every_x[np.rint(shares.T * (len(every_x) - 1)).astype(np.intp)]))
        y = self.truth(x) + self.noise * errors.standard_normal(count)
        decimals = _decimals(self.noise, 3) if self.noise else _decimals(self.size or 1, 13)
        return x, y.round(decimals)

    def text(self) -> str:
        return f"f* = {self.function.text(dict(enumerate(self.names)), typeset=True)}"


def observe_classes(recipe: Recipe, seed: Seed) -> tuple[Floats, Ints]:
    """Draw a two-class sample: a 2 × n array of coordinates, and alternating labels 0 and 1."""
    places, errors = _generators(seed)
    classes, shares = np.arange(recipe.count) % 2, places.random((recipe.count, 2)).T
    sides = 2.0 * classes - 1
    if recipe.shape == "chessboard":
        halves = np.where(np.arange(recipe.count) % 4 < 2, 1, -1)
        points = (0.3 + 3.7 * shares) * np.array([halves, halves * sides])
    else:
        angles, radii = 2 * np.pi * shares[0], 1.8 * np.sqrt(shares[1])
        directions = np.array([np.cos(angles), np.sin(angles)])
        if recipe.shape == "ring":
            points = np.where(classes, 3 + shares[1], radii) * directions
        else:
            points = radii * directions + 1.4 * sides
    scatter = recipe.noise * errors.standard_normal((recipe.count, 2)).T
    return (points + scatter).round(2), classes
