"""Linear and logarithmic scales, which map data values to positions along an axis.

A "place" is such a position, in axis units and not pixels: the value itself on a linear axis, and
its base-10 logarithm on a logarithmic axis. A "span" is an interval of places.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from model.stats.inverse import Interval
from model.support.arrays import Floats

_LN10 = math.log(10)
_MOST_DECADES = 300


@dataclass(frozen=True)
class Scale:
    """Maps data values to places (positions along an axis), and back."""

    logarithmic: bool = False
    floor: float = 0.0
    """The value below which a logarithmic axis turns linear, so that zero can be drawn; 0 if the
    axis is logarithmic throughout."""

    @classmethod
    def logarithmic_for(cls, values: Floats) -> Scale:
        lowest = least_positive(values)
        return cls(True, lowest / 2 if (values == 0).any() else 0.0)

    def places(self, values: Floats) -> Floats:
        """The position of each value along the axis; −∞ for a value that the scale cannot show."""
        if not self.logarithmic:
            return values
        with np.errstate(all="ignore"):
            decades: Floats = np.log10(np.maximum(values, self.floor))
            if self.floor:
                decades += np.minimum(values / self.floor - 1, 0) / _LN10
        return decades

    def values(self, places: Floats) -> Floats:
        if not self.logarithmic:
            return places
        powers: Floats = 10.0 ** places.clip(-_MOST_DECADES, _MOST_DECADES)
        if not self.floor:
            return powers
        below = places - math.log10(self.floor)
        return np.where(below < 0, self.floor * (1 + below * _LN10), powers)

    def place(self, value: float) -> float:
        return self.places(np.array([value])).item() if self.logarithmic else value

    def value(self, place: float) -> float:
        return self.values(np.array([place])).item() if self.logarithmic else place

    def span(self, values: Interval) -> Interval:
        """The positions of the two ends of an interval of values."""
        return self.place(values[0]), self.place(values[1])

    def range(self, span: Interval) -> Interval:
        """The values at the two ends of an interval of positions."""
        return self.value(span[0]), self.value(span[1])

    def can_show(self, span: Interval) -> bool:
        low, high = span
        if self.logarithmic:
            return high - low > 1e-8 and max(-low, high) < _MOST_DECADES
        return 1e-12 * abs(low) + 1e-200 < high - low < 1e200

    def reached(self, place: float, pixel: float) -> tuple[float, float]:
        """The value under the mouse at this position, and the change in value for one pixel there.
        `pixel` is a pixel's length in axis units.

        On a logarithmic axis that shows zero, the value snaps to zero from a few pixels away and
        goes no lower.
        """
        if not self.logarithmic:
            return place, pixel
        if self.floor and place < self.place(0) + 4 * pixel:
            return 0.0, 0.0
        value = self.value(place)
        return value, self.value(place + pixel) - value

    def ticks(self, span: Interval, least_step: float) -> list[float]:
        """Round values on a logarithmic axis, at least `least_step` decades apart."""
        lowest = max(span[0], math.log10(self.floor) if self.floor else -_MOST_DECADES)
        highest = min(span[1], _MOST_DECADES)
        factors = (1, 2, 5) if least_step <= 0.3 and highest - lowest < 3 else (1,)
        step = math.ceil(least_step)
        powers = range(math.floor(lowest / step) * step, math.floor(highest) + 1, step)
        values = [float(f"{factor}e{power}") for power in powers for factor in factors]
        values = [value for value in values if value and lowest <= math.log10(value) <= highest]
        if len(values) < 3 and 0 < highest - lowest < 1.5:
            low, high = 10.0**lowest, 10.0**highest
            values = even_ticks(low, high, high * least_step * _LN10)[1] or values
        if self.floor and span[0] <= (zero := self.place(0)) <= span[1]:
            return [0.0, *(v for v in values if math.log10(v) - zero >= 0.7 * least_step)]
        return values


LINEAR = Scale()
Scales = tuple[Scale, Scale]


def least_positive(values: Floats) -> float:
    """The least positive value; 1 if there is none."""
    lowest = float(values.min(initial=np.inf, where=values > 0))
    return lowest if lowest < math.inf else 1.0


def even_ticks(low: float, high: float, least_step: float) -> tuple[float, list[float]]:
    """A round step of at least `least_step`, and its multiples from `low` to `high`."""
    power = 10.0 ** math.floor(math.log10(least_step))
    step = next(power * f for f in (1, 2, 5, 10) if power * f >= least_step * 0.999)
    return step, [step * k for k in range(math.ceil(low / step), math.floor(high / step) + 1)]
