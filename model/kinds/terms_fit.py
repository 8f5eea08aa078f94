"""The base of fits that are linear in their coefficients: their names, predictions and equation."""

from __future__ import annotations

import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from model.document.quantity import shown_label
from model.document.rows import RowValues, Values
from model.document.terms import MOST_DEGREE
from model.formula import Expression
from model.formula.shape import polynomial_degree
from model.kinds.design import Design, Levels
from model.kinds.fitted import Fitted
from model.kinds.parameters import Parameters
from model.stats.basis import Monomial, Observations
from model.stats.broken_curve import BrokenCurve
from model.stats.estimate import LinearEstimate
from model.stats.inverse import Curve, Interval, Trace
from model.stats.least_squares import Fit
from model.stats.transforms import Transform
from model.support.arrays import Floats
from model.support.formatting import (
    digits_to_resolve,
    format_number,
    subscript,
    superscript,
    weighted_sum,
)
from model.support.lazy import lazy
from model.table import Table

if TYPE_CHECKING:
    from model.stats.checks.squares import CurvatureTerms

Solution = TypeVar("Solution", bound=Fit | LinearEstimate, covariant=True)


def coefficient_names(design: Design, table: Table) -> Parameters:
    """Each coefficient's aliases, by its term: w0, w1 …, and perhaps Intercept or Slope."""
    names, intercept = design.names(table), design.spec.intercept
    roles = ["Intercept"] * intercept + ["Slope"] * (len(names) - intercept == 1)
    return {
        name: (*roles[place : place + 1], f"w{place + (not intercept)}")
        for place, name in enumerate(names)
    }


@dataclass(frozen=True, eq=False, kw_only=True)
class TermsFit(Fitted, Generic[Solution]):
    design: Design
    solution: Solution

    @property
    def levels(self) -> Levels:
        return self.design.levels

    @property
    def coefficients(self) -> Floats:
        return self.solution.coefficients

    @property
    def standard_errors(self) -> Floats | None:
        return self.solution.standard_errors

    @property
    def dof(self) -> float:
        return self.solution.dof

    @property
    def y_scale(self) -> float:
        return self.solution.y_scale

    @property
    @abstractmethod
    def scatter(self) -> float:
        """The typical size of a residual; 0 or NaN if that is no guide to the coefficients'
        digits."""

    def names(self, typeset: bool = False) -> list[str]:
        return self.design.names(self.reader.table, typeset)

    def sensitivity(self) -> Floats | None:
        solution: Fit | LinearEstimate = self.solution
        if isinstance(solution, Fit):
            return solution.sensitivity
        root = solution.covariance_root
        return None if root is None else solution.basis.expansion @ root

    def aliases(self) -> Parameters:
        return coefficient_names(self.design, self.reader.table)

    def labels(self) -> list[str]:
        first = 0 if self.solution.intercept else 1
        return [f"w{subscript(n)}  {name}" for n, name in enumerate(self.names(True), first)]

    def functions(self, values: Values, count: int, dtype: type = np.float64) -> NDArray[Any]:
        """The centred and scaled design matrix at these values, with a row for each term."""
        return self.solution.basis.evaluate(self.design.evaluate(values, count, dtype))

    def refitted(self, terms: tuple[Monomial, ...], data: Observations) -> Fit | LinearEstimate:
        """A fit of other terms or rows by the same method.

        Every kind with a degree implements this.
        """
        raise NotImplementedError

    def curvature_terms(self, rows: RowValues) -> CurvatureTerms:
        """The next power of each numeric variable, for the test of curvature."""

        def next_powers() -> list[Floats]:
            basis, powers = self.solution.basis, []
            for place, variable in enumerate(self.design.variables):
                if variable.level is None:
                    x = (variable.of(rows.values) - basis.centres[place]) / basis.scales[place]
                    powers.append(x ** (int(basis.layout.degrees[:, place].max()) + 1))
            return powers

        return next_powers

    def mean(self, values: Values, count: int) -> Floats:
        return self.solution.mean_at(self.functions(values, count))

    def slopes(self, values: Values, key: int) -> Floats:
        """Differentiates by a complex step, which has no cancellation."""
        place, x = self.reader.numeric.index(key), values[key]
        low, high = self.extent.low[place], self.extent.high[place]
        step = 1e-20 * (high - low or abs(low) or 1.0)
        functions = self.functions({**values, key: x + 1j * step}, len(x), np.complex128)
        slopes: Floats = self.solution.beta @ (functions.imag / step) * self.y_scale
        return slopes

    def curve(self, trace: Trace, key: int, ends: Interval, held: Values) -> Curve:
        variables = self.design.variables
        own = [place for place, v in enumerate(variables) if key in v.factor().columns]
        powers, transform = self.solution.basis.layout.degrees[:, own], variables[own[0]].transform
        if all(isinstance(variables[place].transform, Transform) for place in own):
            assert isinstance(transform, Transform)
            return Curve(trace, *ends, int(powers.max()) if len(own) == 1 else None, transform)
        formulas = tuple(variables[place].factor().base for place in own)
        degrees = [polynomial_degree(formula, key) for formula in formulas]
        if all(degree is not None and degree <= MOST_DEGREE for degree in degrees):
            degree = int((powers @ np.array(degrees)).max())
            if 1 <= degree <= MOST_DEGREE:
                return Curve(trace, *ends, degree)
        return BrokenCurve(trace, *ends, formulas=formulas, column=key, held=held)

    @lazy
    def _variable_ends(self) -> Floats:
        """The least and the greatest value of each variable."""
        design, extent = self.design, self.extent
        if any(isinstance(variable.transform, Expression) for variable in design.variables):
            # A formula need not be greatest, nor even finite, where its columns are.
            rows = self.reader.sample(1000)
            values = design.evaluate(rows.values, len(rows.y))
            if values.size:
                return np.column_stack((values.min(1), values.max(1)))
        ranges = dict(zip(self.reader.numeric, np.array((extent.low, extent.high)).T, strict=True))
        ends = [v.of(ranges) if v.level is None else (0, 1) for v in design.variables]
        return np.array(ends, np.float64)

    @np.errstate(all="ignore")
    def _digits_for(self, coefficients: Floats, largest_terms: Floats) -> list[int]:
        allowed = min(5e-4 * self.y_scale, 1e-2 * (self.scatter or math.inf)) / len(coefficients)
        resolutions = (allowed / largest_terms).tolist()
        return list(map(digits_to_resolve, coefficients.tolist(), resolutions))

    @lazy
    @np.errstate(all="ignore")
    def _digits(self) -> list[int]:
        largest = np.abs(self._variable_ends).max(1) ** self.solution.basis.layout.degrees
        return self._digits_for(self.coefficients, largest.prod(1))

    def digits(self) -> list[int]:
        return self._digits

    def _centred_sum(self) -> str:
        basis, table = self.solution.basis, self.reader.table
        coefficients = self.solution.beta * basis.units
        coefficients[0] += basis.centres[-1]
        largest = np.abs(basis.evaluate(self._variable_ends)).max(1) * self.y_scale / basis.units

        def name(place: int, power: int, centred: bool) -> str:
            variable, centre = self.design.variables[place], float(basis.centres[place])
            text = variable.label(table, typeset=True)
            if centred and centre:
                text = f"({text} {'−' if centre > 0 else '+'} {format_number(abs(centre), 17)})"
                return text + (superscript(power) if power > 1 else "")
            return variable.label(table, power, typeset=True)

        names = [
            "·".join([name(*f, False) for f in raw] + [name(*f, True) for f in centred])
            for raw, centred in basis.layout.parts
        ]
        digits = self._digits_for(coefficients, largest)
        return weighted_sum(list(map(format_number, coefficients, digits)), names)

    def linear_predictor_text(self) -> str:
        """The equation's right side. x is written centred where 15 digits are too few, as for a
        cubic in timestamps."""
        if max(self.digits()) > 15:
            return self._centred_sum()
        names = self.names(typeset=True)
        if self.solution.intercept:
            names[0] = ""
        values = list(map(format_number, self.coefficients, self.digits()))
        if len(names) > 3 and self.coefficients.any():  # A lasso sets many terms to exactly 0.
            kept = np.flatnonzero(self.coefficients)
            values, names = [values[j] for j in kept], [names[j] for j in kept]
        return weighted_sum(values, names)

    def equation(self) -> str:
        y = shown_label(self.reader.table, self.reader.response)
        return f"{y} = {self.linear_predictor_text()}"
