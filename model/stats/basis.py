"""The centred, scaled basis in which a linear model is solved, and the way back to its terms.

Each term has one basis function: the same product of powers, but of centred and scaled variables,
which is far better conditioned. Z is the design matrix of these functions, y is centred and scaled
too, and w is the rows' weights. Beta is the coefficients of Z, and those of the terms are `units` ×
(`expansion` · beta), plus the centre of y in the intercept.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from model.stats import compensated
from model.support.arrays import Floats, Ints
from model.support.lazy import lazy

Monomial = tuple[tuple[int, int], ...]
"""A term, as ascending (variable, power) pairs. The intercept is ()."""


class Observations(NamedTuple):
    variables: Floats
    """One row per variable, one column per observation."""
    y: Floats
    weights: Floats | None = None

    def part(self, index: slice | Ints) -> Observations:
        weights = None if self.weights is None else self.weights[index]
        return Observations(self.variables[:, index], self.y[index], weights)


class ObservationSource(Protocol):
    """Observations that are read a block at a time, so that they need never exist as a whole."""

    @property
    def y(self) -> Floats: ...
    @property
    def weights(self) -> Floats | None: ...
    def part(self, index: slice | Ints) -> Observations: ...


def _divisors(term: Monomial) -> Iterator[Monomial]:
    for powers in itertools.product(*(range(power + 1) for _v, power in term)):
        yield tuple((v, power) for (v, _p), power in zip(term, powers, strict=True) if power)


def _combine(a: Monomial, b: Monomial, sign: int) -> Monomial:
    powers = dict(a)
    for variable, power in b:
        powers[variable] = powers.get(variable, 0) + sign * power
    return tuple(sorted(item for item in powers.items() if item[1]))


class Layout:
    """Which factors of each term may be centred without changing the model.

    Centring x² brings in x and 1, so it is allowed only as far as those are terms too. `parts`
    splits each term into a raw and a centred part; without an intercept, x³ becomes x·(x − c)².
    `degrees` has each term's power of each variable, and `linear` marks the terms of degree 1.
    """

    def __init__(self, terms: tuple[Monomial, ...]) -> None:
        self.terms, self.intercept = terms, terms[0] == ()
        linear = terms[self.intercept :]
        self.is_first_order = all(term == ((index, 1),) for index, term in enumerate(linear))
        self.degrees = np.zeros((len(terms), 1 + max(v for t in linear for v, _p in t)), np.intp)
        self.parts: list[tuple[Monomial, Monomial]] = []
        self.expanded_products: list[tuple[int, int, int, Monomial]] = []
        """(term, function, binomial coefficient, powers of −centre) for each expanded product."""
        place = {term: index for index, term in enumerate(terms)}
        for function, term in enumerate(terms):
            for variable, power in term:
                self.degrees[function, variable] = power
            for raw in _divisors(term):
                centred = _combine(term, raw, -1)
                shifts = [(_combine(term, shift, -1), shift) for shift in _divisors(centred)]
                if all(lower in place for lower, _shift in shifts):
                    break
            self.parts.append((raw, centred))
            for lower, shift in shifts:
                ways = math.prod(math.comb(dict(centred)[v], power) for v, power in shift)
                self.expanded_products.append((place[lower], function, ways, shift))
        self.linear = self.degrees.sum(1) == 1


layout_of = functools.lru_cache(maxsize=64)(Layout)


@dataclass(frozen=True, eq=False)
class Basis:
    layout: Layout
    centres: Floats
    """The centre of each variable, then that of y."""
    scales: Floats
    """The scale of each variable, then that of y: powers of two, so that division is exact."""
    least_weight: float | None = None
    """The least weight in the sample that the basis was chosen from; None without weights."""

    @classmethod
    def suited_to(cls, terms: tuple[Monomial, ...], sample: Observations) -> Basis:
        """A basis chosen from a sample. Centres are rounded, so that most edits change nothing."""
        values = np.concatenate((sample.variables, sample.y[None]))
        first = values[:, 0]
        offsets = values - first[:, None]
        mean = offsets.sum(1) / len(sample.y)
        spread = np.abs(offsets - mean[:, None]).sum(1) / len(sample.y)
        scales = np.ldexp(2.0, np.frexp(np.where(spread, spread, first))[1])
        centres = np.where(spread, np.rint((first + mean) / scales * 8) * (scales / 8), first)
        layout = layout_of(terms)
        if not layout.intercept:
            centres[-1] = 0
        least_weight = None if sample.weights is None else float(sample.weights.min())
        return cls(layout, centres, scales, least_weight)

    def matches(self, other: Basis) -> bool:
        return (
            self.layout.terms == other.layout.terms
            and np.array_equal(self.centres, other.centres)
            and np.array_equal(self.scales, other.scales)
        )

    def __len__(self) -> int:
        return len(self.layout.terms)

    def evaluate(self, variables: NDArray[Any], out: NDArray[Any] | None = None) -> NDArray[Any]:
        """The transpose of Z at these variables, which may be complex for complex-step slopes."""
        layout, centres, scales = self.layout, self.centres[:-1, None], self.scales[:-1, None]
        if out is None:
            out = np.empty((len(self), variables.shape[1]), variables.dtype)
        if layout.is_first_order and layout.intercept:
            out[0] = 1
            np.subtract(variables, centres, out=out[1:])
            out[1:] *= 1 / scales
            return out
        forms = variables / scales, (variables - centres) / scales
        for row, parts in zip(out, layout.parts, strict=True):
            row[:] = 1
            for form, part in zip(forms, parts, strict=True):
                for variable, power in part:
                    # Repeated products are much faster than a general power.
                    for _step in range(power):
                        row *= form[variable]
        return out

    def matrix(self, data: Observations, out: Floats | None = None) -> Floats:
        """The transpose of √w·[Z y]: a row for each basis function, and a last row for y."""
        if out is None:
            out = np.empty((len(self) + 1, len(data.y)))
        self.evaluate(data.variables, out[:-1])
        out[-1] = (data.y - self.centres[-1]) / self.scales[-1]
        if data.weights is not None:
            out *= np.sqrt(data.weights)
        return out

    def exact_matrix(self, data: Observations) -> compensated.Pair:
        """The transpose of [Z y], unweighted, in twice the precision."""
        scales = self.scales[:, None]
        raw = np.concatenate((data.variables, data.y[None])) / scales
        centred = compensated.exact_sum(raw, -self.centres[:, None] / scales)
        high, low = np.ones((len(self) + 1, len(data.y))), np.zeros((len(self) + 1, len(data.y)))
        high[-1], low[-1] = centred[0][-1], centred[1][-1]
        zero = np.zeros(len(data.y))
        known: dict[tuple[tuple[int, bool], ...], compensated.Pair] = {}
        for row, (raw_part, centred_part) in enumerate(self.layout.parts):
            factors = tuple((v, False) for v, power in raw_part for _step in range(power))
            factors += tuple((v, True) for v, power in centred_part for _step in range(power))
            for count, (v, is_centred) in enumerate(factors, 1):
                if factors[:count] not in known:
                    factor = (centred[0][v], centred[1][v]) if is_centred else (raw[v], zero)
                    head = known.get(factors[: count - 1])
                    known[factors[:count]] = compensated.multiply(head, factor) if head else factor
            if factors:
                high[row], low[row] = known[factors]
        return high, low

    @lazy
    def offsets(self) -> Floats:
        """The centres, in units of the scales."""
        return self.centres / self.scales

    @lazy
    def units(self) -> Floats:
        """The factor that converts each coefficient from scaled units to those of the data."""
        exponents = np.frexp(self.scales)[1] - 1
        units: Floats = np.ldexp(1.0, exponents[-1] - self.layout.degrees @ exponents[:-1])
        return units

    def _expansion_entries(self, shifts: list[Any]) -> Iterator[tuple[int, int, Any]]:
        for term, function, ways, shift in self.layout.expanded_products:
            for variable, power in shift:
                ways *= shifts[variable] ** power
            yield term, function, ways

    @lazy
    def expansion(self) -> Floats:
        """The matrix that converts beta to the terms' coefficients, still in scaled units."""
        matrix = np.zeros((len(self), len(self)))
        for term, function, amount in self._expansion_entries((-self.offsets).tolist()):
            matrix[term, function] = amount
        return matrix

    def raw_factor(self, factor: Floats) -> Floats:
        """Converts the QR triangle R of √w·[Z y] to that of the raw terms and the raw y."""
        unshifted = np.zeros((len(self), len(self)))
        for term, function, amount in self._expansion_entries(list(self.offsets)):
            unshifted[term, function] = amount
        y = factor[:, -1] + factor[:, 0] * self.offsets[-1]
        raw: Floats = (
            np.column_stack((factor[:, :-1] @ unshifted / self.units, y)) * self.scales[-1]
        )
        return raw

    def exact_coefficients(self, coefficients: compensated.Pair) -> Floats:
        """The terms' coefficients from a double-double beta, in rationals to avoid cancellation."""
        beta = [Fraction(high) + Fraction(low) for high, low in zip(*coefficients, strict=True)]
        exact = [Fraction(self.offsets[-1]), *[Fraction(0)] * (len(self) - 1)]
        sizes = np.abs(self.expansion) @ np.maximum(np.abs(coefficients[0]), 1)
        for term, function, amount in self._expansion_entries([Fraction(-o) for o in self.offsets]):
            exact[term] += amount * beta[function]
        rounded = np.array([float(value) for value in exact])
        return np.where(np.abs(rounded) < 1e-29 * sizes, 0.0, rounded) * self.units
