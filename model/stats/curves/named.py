"""The built-in curves. Decorating a class with `@_listed` adds it to the menu and the commands.

The solver's unknowns, theta, are not the reported parameters: x is centred and scaled to u, and a
positive parameter is held as its logarithm. One grid of starting values then serves any units.
"""

from __future__ import annotations

import functools
import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np

from model.stats.curves.form import Form, Tangent, Values
from model.stats.curves.problem import Problem
from model.stats.curves.spectrum import spacing, strongest_frequencies
from model.support.arrays import Floats
from model.support.i18n import N_

_LOG_OF_ZERO = -1e100
"""A finite stand-in for log 0, so that a derivative at x = 0 is 0 and not 0·∞."""


class Measure(NamedTuple):
    """A derived quantity, such as a half-life, as a formula of the curve's parameters."""

    name: str
    """The figure’s JSON key, such as half_life."""
    label: str
    formula: str


def _log(x: Floats) -> Floats:
    return np.maximum(np.log(x), _LOG_OF_ZERO)


def _positive_range(x: Floats) -> tuple[float, float]:
    """The logarithms of the smallest and the largest positive x."""
    low = x.min() or x.min(where=x > 0, initial=np.inf)
    return math.log(low), math.log(x.max())


def _matrix(theta: Floats, *rows: Sequence[Floats | float]) -> Floats:
    """A square matrix from its entries. A theta with a column for each group adds that axis."""
    matrix = np.empty((len(theta), *theta.shape))
    for i, row in enumerate(rows):
        for j, entry in enumerate(row):
            matrix[i, j] = entry
    return matrix


def falls_along(x: Floats, y: Floats) -> bool:
    return bool(y[np.argsort(x)] @ np.linspace(-1, 1, len(y)) < 0)


class NamedCurve(Form):
    """A built-in curve. An instance has its unknowns scaled to one set of x values."""

    name: ClassVar[str]
    title: ClassVar[str]
    example: ClassVar[str]
    """The name of the example data that the menu's thumbnail is fitted to."""
    equation: ClassVar[str]
    """The curve as the menu shows it."""
    formula: ClassVar[str]
    """The curve in the formula language, with x as the predictor."""
    lowest_x: ClassVar[float] = -math.inf
    """The lowest x at which the curve is defined."""
    advice: ClassVar[str]
    """The untranslated advice to give when the fit has no optimum."""
    positive: ClassVar[tuple[str, ...]] = ()
    """The parameters that are above zero by definition."""
    plateaus: ClassVar[tuple[str, ...]] = ()
    """The parameters at which the curve levels off."""
    angles: ClassVar[tuple[str, ...]] = ()
    """The phase parameters, which are reported within ±π."""
    x_from_origin: ClassVar[str] = ""
    """What replaces x in `formula` when x is measured from a new `origin`; empty if it cannot
    be."""
    measures: ClassVar[tuple[Measure, ...]] = ()
    """The quantities derived from the parameters that are reported with the fit, such as EC50."""
    takes_doses: ClassVar[bool] = False
    """Whether x is a dose, which a table may hold as its logarithm."""
    can_fit_in_batch: ClassVar[bool] = True
    """Whether many groups can be fitted in one vectorised batch. If so, `grid_for` must not depend
    on the rows, and `tangent` and `to_parameters` must take a theta with a column per group."""
    loose_from: ClassVar[float] = 1 / 3
    """The half-width of an interval, in step limits, from which to search for a second valley of
    the SSE. It is below the least half-width at which such a valley mattered in simulations."""
    _anchor = 0.0
    """The x, as `_scale` transforms it, at which the first parameter is the curve's value."""
    _step_limit = 2.0
    _origin: float
    _unit: float

    @abstractmethod
    def __init__(self, x: Floats) -> None:
        """Scale the coordinates to x, which has at least one distinct value per parameter."""

    @abstractmethod
    def grid(self) -> Sequence[Floats]:
        """The values to try for each nonlinear coordinate."""

    @staticmethod
    def titles(falls: bool) -> dict[str, str]:
        """The usual names, such as Top, of lettered parameters. `falls` says if y falls with x."""
        return {}

    def grid_for(self, problem: Problem) -> Sequence[Floats]:
        """The grid, with any further values that the rows suggest."""
        return self.grid()

    def set_x_origin(self, origin: float) -> None:
        """Measures x from `origin`, for data so far from 0 that a parameter would overflow."""
        self._anchor = float(self._scale(np.array(origin)))

    def step_limits(self, start: Floats, theta: Floats) -> Floats | float:
        return self._step_limit

    def inputs(self, values: Values) -> Values:
        (x,) = values.values()
        return {"u": (self._scale(x) - self._origin) / self._unit}

    def _span(self, low: float, high: float) -> None:
        self._origin, self._unit = (low + high) / 2, (high - low) / 2 or 1.0

    def _scale(self, x: Floats) -> Floats:
        return x

    def measures_at(self, parameters: Floats) -> tuple[Measure, ...]:
        return self.measures


def grid_thetas(form: NamedCurve, problem: Problem | None = None) -> tuple[Floats, tuple[int, ...]]:
    """A row of theta for each node of the curve's grid, and the grid's shape."""
    axes = np.meshgrid(*(form.grid_for(problem) if problem else form.grid()), indexing="ij")
    thetas = np.zeros((axes[0].size, len(form.names)))
    thetas[:, form.linear :] = np.reshape(axes, (len(axes), -1)).T
    return thetas, axes[0].shape


NAMED_CURVES: dict[str, type[NamedCurve]] = {}
_Curve = TypeVar("_Curve", bound=type[NamedCurve])


def _listed(curve: _Curve) -> _Curve:
    NAMED_CURVES[curve.name] = curve
    return curve


class _Growth(NamedCurve):
    """level·exp(rate·u), where u runs from −1 to 1."""

    linear = 1
    _step_limit = 8.0

    def grid(self) -> Sequence[Floats]:
        rates = np.geomspace(0.05, 200, 24)
        return [np.concatenate((-rates[::-1], rates))]

    def tangent(self, inputs: Values, theta: Floats) -> Tangent:
        (level, rate), u = theta, inputs["u"]
        shape = np.exp(rate * u)
        mean = level * shape
        return mean, (shape, mean * u)

    def to_parameters(self, theta: Floats) -> tuple[Floats, Floats]:
        level, rate = theta[0], theta[1] / self._unit
        distance = self._origin - self._anchor
        back = np.exp(-rate * distance)
        back = np.where(back > 1e-300, back, np.nan)
        a = level * back
        derivatives = [back, -a * (distance / self._unit)], [0, 1 / self._unit]
        return np.array([a, rate]), _matrix(theta, *derivatives)


@_listed
class Exponential(_Growth):
    name = "exponential"
    title, example = N_("Exponential"), "growth"
    equation = "y = a·exp(k·x)"
    formula, x_from_origin = "a*exp(k*x)", "x - origin"
    names = coordinates = ("a", "k")
    advice = N_("Check that y rises or falls by a steady factor, or choose another model.")

    def __init__(self, x: Floats) -> None:
        self._span(x.min(), x.max())

    def slope(self, values: Values, theta: Floats, key: int) -> Floats:
        slope: Floats = self.mean(values, theta) * (theta[1] / self._unit)
        return slope

    def measures_at(self, parameters: Floats) -> tuple[Measure, ...]:
        if (k := parameters[1]) > 0:
            return (Measure("doubling_time", N_("Doubling time"), "ln(2)/k"),)
        return (Measure("half_life", N_("Half-life"), "-ln(2)/k"),) if k else ()


@_listed
class Decay(NamedCurve):
    """Decay to a plateau. Theta is the value at the lowest x, the plateau and the log rate."""

    name = "decay"
    title, example = N_("Decay to a plateau"), "plateau"
    equation = "y = plateau + (start − plateau)·exp(−k·x)"
    formula, x_from_origin = "plateau + (start - plateau)*exp(-k*x)", "x - origin"
    names = coordinates = ("start", "plateau", "k")
    positive, plateaus = ("k",), ("plateau",)
    linear = 2
    measures = (Measure("half_life", N_("Half-life"), "ln(2)/k"),)
    advice = N_("Add rows where y is still changing and where it levels off, or fit a line.")

    def __init__(self, x: Floats) -> None:
        self._origin, self._unit = x.min(), np.ptp(x)

    def grid(self) -> Sequence[Floats]:
        return [np.linspace(-3, 10, 40)]

    def tangent(self, inputs: Values, theta: Floats) -> Tangent:
        first, plateau, log_rate = theta
        exponent = -np.exp(log_rate) * inputs["u"]
        left, gone = np.exp(exponent), -np.expm1(exponent)
        return first * left + plateau * gone, (left, gone, (first - plateau) * left * exponent)

    def slope(self, values: Values, theta: Floats, key: int) -> Floats:
        left = self.tangent(self.inputs(values), theta)[1][0]
        slope: Floats = (theta[1] - theta[0]) * np.exp(theta[2]) / self._unit * left
        return slope

    def to_parameters(self, theta: Floats) -> tuple[Floats, Floats]:
        start, by_theta = self.tangent(self.inputs({"x": np.array(self._anchor)}), theta)
        k = np.exp(theta[2]) / self._unit
        return np.array([start, theta[1], k]), _matrix(theta, by_theta, [0, 1, 0], [0, 0, k])


@_listed
class Power(_Growth):
    name = "power"
    title, example = N_("Power"), "planets"
    equation = "y = a·xᵇ"
    formula, x_from_origin = "a*x^b", "x/origin"
    names = coordinates = ("a", "b")
    lowest_x = 0.0
    advice = N_("Leave out any rows with x = 0 if y falls as x grows, or choose another model.")

    def __init__(self, x: Floats) -> None:
        self._span(*_positive_range(x))

    def _scale(self, x: Floats) -> Floats:
        return _log(x)

    def slope(self, values: Values, theta: Floats, key: int) -> Floats:
        (a, b), unit = self.to_parameters(theta)[0], math.exp(self._anchor)
        slope: Floats = a * b / unit * (values[key] / unit) ** (b - 1)
        return slope


@_listed
class MichaelisMenten(NamedCurve):
    """Saturation kinetics. Theta is Vmax and log(Km / largest x)."""

    name = "michaelis-menten"
    title, example = N_("Michaelis–Menten"), "enzyme"
    equation = "y = Vmax·x/(Km + x)"
    formula = "Vmax*x/(Km + x)"
    names = coordinates = ("Vmax", "Km")
    positive, plateaus = ("Km",), ("Vmax",)
    linear = 1
    lowest_x = 0.0
    advice = Decay.advice

    def __init__(self, x: Floats) -> None:
        low, high = _positive_range(x)
        self._origin, self._unit, self._lowest = 0.0, x.max(), low - high

    def _scale(self, x: Floats) -> Floats:
        return np.where(x < 0, np.nan, x)

    def grid(self) -> Sequence[Floats]:
        return [np.linspace(self._lowest - 3, 3, 32)]

    def tangent(self, inputs: Values, theta: Floats) -> Tangent:
        top, half, u = theta[0], np.exp(theta[1]), inputs["u"]
        total = half + u
        shape = u / total
        mean = top * shape
        return mean, (shape, mean * -half / total)

    def slope(self, values: Values, theta: Floats, key: int) -> Floats:
        top, half = self.to_parameters(theta)[0]
        slope: Floats = top * half / (half + self._scale(values[key])) ** 2
        return slope

    def to_parameters(self, theta: Floats) -> tuple[Floats, Floats]:
        half = np.exp(theta[1]) * self._unit
        return np.array([theta[0], half]), _matrix(theta, [1, 0], [0, half])


@_listed
class FourParameterLogistic(NamedCurve):
    """The 4PL. Theta is a, d, log b and log c, with log x scaled to run from −1 to 1."""

    name = "4pl"
    title, example = N_("Four-parameter logistic (4PL)"), "elisa"
    equation = "y = d + (a − d)/(1 + (x/c)ᵇ)"
    formula = "d + (a - d)/(1 + (x/c)^b)"
    names: tuple[str, ...] = ("a", "b", "c", "d")
    coordinates: tuple[str, ...] = ("a", "d", "b", "c")
    positive: ClassVar[tuple[str, ...]] = ("b", "c")
    plateaus = ("a", "d")
    linear = 2
    lowest_x = 0.0
    takes_doses = True
    measures = (Measure("ec50", N_("EC50"), "c"),)
    _step_limit = 1.0
    advice = N_("Add rows on both plateaus and on the slope between them, or choose another model.")

    def __init__(self, x: Floats) -> None:
        self._span(*_positive_range(x))

    def _scale(self, x: Floats) -> Floats:
        return _log(x)

    @staticmethod
    def titles(falls: bool) -> dict[str, str]:
        a, d = ("Top", "Bottom") if falls else ("Bottom", "Top")
        return {"a": a, "b": "Hill slope", "c": "EC50", "d": d}

    def grid(self) -> Sequence[Floats]:
        return [np.linspace(-0.5, 3.7, 7), np.linspace(-1.3, 1.3, 27)]

    def tangent(self, inputs: Values, theta: Floats) -> Tangent:
        a, d, log_steepness, middle = theta
        steepness = np.exp(log_steepness)
        # Beyond these bounds the curve is flat to the last digit, and the odds would overflow.
        log_odds = ((inputs["u"] - middle) * steepness).clip(-200, 200)
        odds = np.exp(log_odds)
        of_a = 1 / (1 + odds)
        of_d = odds * of_a
        by_log_odds = (d - a) * of_a * of_d
        return a * of_a + d * of_d, (of_a, of_d, by_log_odds * log_odds, by_log_odds * -steepness)

    def slope(self, values: Values, theta: Floats, key: int) -> Floats:
        a, b, c, d = self.to_parameters(theta)[0]
        ratio = values[key] / c
        slope: Floats = (d - a) * b / c / (ratio ** ((1 - b) / 2) + ratio ** ((1 + b) / 2)) ** 2
        return slope

    def to_parameters(self, theta: Floats) -> tuple[Floats, Floats]:
        b, c = np.exp(theta[2]) / self._unit, np.exp(self._origin + self._unit * theta[3])
        derivatives = [1, 0, 0, 0], [0, 0, b, 0], [0, 0, 0, c * self._unit], [0, 1, 0, 0]
        return np.array([theta[0], b, c, theta[1]]), _matrix(theta, *derivatives)


@_listed
class FiveParameterLogistic(FourParameterLogistic):
    """The 5PL. Theta is the 4PL's, followed by log g."""

    name = "5pl"
    title, example = N_("Five-parameter logistic (5PL)"), "elisa"
    equation = "y = d + (a − d)/(1 + (x/c)ᵇ)ᵍ"
    formula = "d + (a - d)/(1 + (x/c)^b)^g"
    names = ("a", "b", "c", "d", "g")
    coordinates = ("a", "d", "b", "c", "g")
    positive = ("b", "c", "g")
    loose_from = 0.5  # g is loose long before the rest of the shape is.
    measures = (Measure("ec50", N_("EC50"), "c*(2^(1/g) - 1)^(1/b)"),)
    advice = N_("Add rows on both plateaus and on the slope between them, or fit a 4PL.")

    @staticmethod
    def titles(falls: bool) -> dict[str, str]:
        titles = FourParameterLogistic.titles(falls) | {"g": "Asymmetry"}
        del titles["c"]  # It is the EC50 only where g is 1.
        return titles

    def grid(self) -> Sequence[Floats]:
        return [*super().grid(), np.linspace(-1.5, 1.5, 3)]

    def tangent(self, inputs: Values, theta: Floats) -> Tangent:
        a, d, log_steepness, middle, log_g = theta
        steepness, g = np.exp(log_steepness), np.exp(log_g)
        log_odds = np.maximum((inputs["u"] - middle) * steepness, -200)
        log_total = np.logaddexp(0, log_odds)
        of_a, of_d = np.exp(-g * log_total), -np.expm1(-g * log_total)
        by_log_total = (d - a) * g * of_a
        by_log_odds = by_log_total * np.exp(log_odds - log_total)
        by_shape = by_log_odds * log_odds, by_log_odds * -steepness, by_log_total * log_total
        return a * of_a + d * of_d, (of_a, of_d, *by_shape)

    def slope(self, values: Values, theta: Floats, key: int) -> Floats:
        a, b, c, d, g = self.to_parameters(theta)[0]
        ratio = values[key] / c
        slope: Floats = (d - a) * g * b / c * ratio ** (b - 1) / (1 + ratio**b) ** (g + 1)
        return slope

    def to_parameters(self, theta: Floats) -> tuple[Floats, Floats]:
        (symmetric, derivatives), g = super().to_parameters(theta[:4]), np.exp(theta[4])
        rows = ([*row, 0] for row in derivatives)
        return np.array([*symmetric, g]), _matrix(theta, *rows, [0, 0, 0, 0, g])


@_listed
class LogisticGrowth(NamedCurve):
    """Theta is K, and the rate and midpoint for an x that runs from −1 to 1."""

    name = "logistic-growth"
    title, example = N_("Logistic growth"), "yeast"
    equation = "y = K/(1 + exp(−r·(x − x0)))"
    formula = "K/(1 + exp(-r*(x - x0)))"
    plateaus = ("K",)
    names = coordinates = ("K", "r", "x0")
    linear = 1
    advice = Decay.advice

    def __init__(self, x: Floats) -> None:
        self._span(x.min(), x.max())

    def grid(self) -> Sequence[Floats]:
        rates = np.geomspace(0.6, 60, 7)
        return [np.concatenate((-rates[::-1], rates)), np.linspace(-1.3, 1.3, 27)]

    def step_limits(self, start: Floats, theta: Floats) -> Floats | float:
        return np.array([max(abs(theta[1]), 2), 0.5])

    def tangent(self, inputs: Values, theta: Floats) -> Tangent:
        capacity, rate, middle = theta
        distance = inputs["u"] - middle
        odds = np.exp((rate * distance).clip(-200, 200))
        share = odds / (1 + odds)
        by_log_odds = capacity * share / (1 + odds)
        return capacity * share, (share, by_log_odds * distance, by_log_odds * -rate)

    def slope(self, values: Values, theta: Floats, key: int) -> Floats:
        return -self.tangent(self.inputs(values), theta)[1][2] / self._unit

    def to_parameters(self, theta: Floats) -> tuple[Floats, Floats]:
        unit = self._unit
        parameters = np.array([theta[0], theta[1] / unit, theta[2] * unit + self._origin])
        return parameters, _matrix(theta, [1, 0, 0], [0, 1 / unit, 0], [0, 0, unit])


@_listed
class Gaussian(NamedCurve):
    """A peak or dip. Theta is the height, baseline, centre and log width, for x from −1 to 1."""

    name = "gaussian"
    title, example = N_("Gaussian peak"), "peak"
    equation = "y = base + height·exp(−(x − mu)²/(2·sd²))"
    formula = "base + height*exp(-(x - mu)^2/(2*sd^2))"
    names = ("height", "mu", "sd", "base")
    coordinates = ("height", "base", "mu", "sd")
    positive, can_fit_in_batch = ("sd",), False
    loose_from = 0.1  # One side of a peak looks much like the other side of a dip.
    linear = 2
    measures = (Measure("fwhm", N_("Width at half height (FWHM)"), "sqrt(8*log(2))*sd"),)
    advice = N_("Add rows across the peak and on the baseline beside it, or choose another model.")

    def __init__(self, x: Floats) -> None:
        self._span(x.min(), x.max())

    def grid(self) -> Sequence[Floats]:
        return [np.linspace(-1.1, 1.1, 45), np.linspace(-5, 0.6, 9)]

    def grid_for(self, problem: Problem) -> Sequence[Floats]:
        centres, widths = self.grid()
        extremes = problem.inputs["u"][[problem.y.argmin(), problem.y.argmax()]]
        return [np.union1d(centres, extremes), widths]

    def step_limits(self, start: Floats, theta: Floats) -> Floats | float:
        return np.array([np.exp(theta[3]), 1])

    def tangent(self, inputs: Values, theta: Floats) -> Tangent:
        height, base, centre, log_width = theta
        width = np.exp(log_width)
        z = (inputs["u"] - centre) / width
        shape = np.exp(-z * z / 2)
        peak = height * shape
        return base + peak, (shape, np.ones(1), peak * z / width, peak * z * z)

    def slope(self, values: Values, theta: Floats, key: int) -> Floats:
        return -self.tangent(self.inputs(values), theta)[1][2] / self._unit

    def to_parameters(self, theta: Floats) -> tuple[Floats, Floats]:
        mu, sd = self._origin + self._unit * theta[2], self._unit * np.exp(theta[3])
        derivatives = [[1, 0, 0, 0], [0, 0, self._unit, 0], [0, 0, 0, sd], [0, 1, 0, 0]]
        return np.array([theta[0], mu, sd, theta[1]]), np.array(derivatives)


@_listed
class DampedWave(NamedCurve):
    """Theta is the amplitudes of cosine and sine, C, k and w, for an x that runs from 0 to 1."""

    name = "damped-wave"
    title, example = N_("Damped wave"), "wave"
    equation = "y = A·exp(−k·x)·cos(w·x + phi) + C"
    formula, x_from_origin = "A*exp(-k*x)*cos(w*x + phi) + C", "x - origin"
    names = ("A", "k", "w", "phi", "C")
    angles = ("phi",)
    coordinates = ("A", "phi", "C", "k", "w")
    positive, can_fit_in_batch = ("A", "w"), False
    linear = 3
    measures = (Measure("period", N_("Period"), "2*pi/w"),)
    advice = N_("Add rows over a whole cycle or more, several to each, or choose another model.")

    def __init__(self, x: Floats) -> None:
        self._origin, self._unit = x.min(), np.ptp(x)
        self._nyquist = np.pi * self._unit / spacing(x)

    def grid(self) -> Sequence[Floats]:
        return [np.array([-2.0, 0, 2, 6, 18]), np.arange(0.75, min(self._nyquist, 100), 1.5)]

    def grid_for(self, problem: Problem) -> Sequence[Floats]:
        rates, slow = self.grid()
        return [rates, np.union1d(slow, strongest_frequencies(problem.inputs["u"], problem.y))]

    def tangent(self, inputs: Values, theta: Floats) -> Tangent:
        (p, q, level, rate, frequency), u = theta, inputs["u"]
        envelope = np.exp(-rate * u)
        cosine, sine = envelope * np.cos(frequency * u), envelope * np.sin(frequency * u)
        wave = p * cosine + q * sine
        return level + wave, (cosine, sine, np.ones(1), -u * wave, u * (q * cosine - p * sine))

    def slope(self, values: Values, theta: Floats, key: int) -> Floats:
        p, q, _level, rate, frequency = theta
        cosine, sine, *_rest = self.tangent(self.inputs(values), theta)[1]
        by_u: Floats = (frequency * q - rate * p) * cosine - (frequency * p + rate * q) * sine
        return by_u / self._unit

    def to_parameters(self, theta: Floats) -> tuple[Floats, Floats]:
        p, q, level, rate, frequency = theta
        # A negative frequency is the same wave, with the opposite phase.
        sign, distance = np.sign(frequency), (self._origin - self._anchor) / self._unit
        size, back = np.hypot(p, q), np.exp(rate * distance)
        a = size * back if back > 1e-300 else np.nan
        phase = sign * np.angle((p - 1j * q) * np.exp(-1j * frequency * distance))
        derivatives = [
            [p / size * back, q / size * back, 0, a * distance, 0],
            [0, 0, 0, 1 / self._unit, 0],
            [0, 0, 0, 0, sign / self._unit],
            [sign * q / size / size, -sign * p / size / size, 0, 0, -sign * distance],
            [0, 0, 1, 0, 0],
        ]
        parameters = [a, rate / self._unit, abs(frequency) / self._unit, phase, level]
        return np.array(parameters), np.array(derivatives)


@functools.cache
def on_logarithms(curve: type[NamedCurve], base: float) -> type[NamedCurve]:
    """A dose–response curve for an x that is log dose. Its EC50 stays in units of dose."""

    class OnLogarithms(curve):  # type: ignore[valid-type, misc]
        lowest_x = -math.inf
        formula = curve.formula.replace("(x/", "(exp(x)/" if base == math.e else f"({base:g}^x/")

        def __init__(self, x: Floats) -> None:
            self._span(self._scale(x.min()), self._scale(x.max()))

        def _scale(self, x: Floats) -> Floats:
            return x * math.log(base)

        def slope(self, values: Values, theta: Floats, key: int) -> Floats:
            doses = base ** values[key]
            slope: Floats = super().slope({key: doses}, theta, key) * doses * math.log(base)
            return slope

    return OnLogarithms
