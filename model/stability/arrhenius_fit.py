"""Straight lines in time whose slope follows Arrhenius's law, fitted to all results at once.

Fitting the logarithms of each temperature's slope instead would fail where a cold slope is lost
in the scatter, and leave three temperatures a single degree of freedom.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.stats.batch_lines import centred
from model.stats.distributions import f_test, t_quantile
from model.support.arrays import Floats, Ints

GAS_CONSTANT = 8.314462618e-3
"""The molar gas constant R, in kJ/(mol·K)."""
_TRIED_ENERGIES = np.linspace(-100, 400, 26)
_MOST_STEPS = 100


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(frozen=True, eq=False)
class ArrheniusFit:
    """y = the batch's start + slope · time · exp(energy/R · (1/hottest − 1/T)).

    T is a row's temperature and `hottest` the highest studied, both in kelvin, so `slope` is the
    rate at the highest temperature. `energy` is the activation energy, and R the gas constant.
    """

    hottest: float
    slope: float
    energy: float
    covariance: Floats
    """The 2 × 2 covariance matrix of `slope` and `energy`."""
    starts: Floats
    """Each batch's intercept: its fitted y at time 0."""
    start_gradients: Floats
    """The gradient of each batch's intercept with respect to `slope` and `energy`."""
    counts: Ints
    """The number of results in each batch."""
    sse: float
    dof: int

    def _margin(self, variance: float, level: float) -> float:
        return t_quantile(level, self.dof) * math.sqrt(max(variance, 0))

    def _log_scale_estimate(self, value: float, log_variance: float, level: float) -> Estimate:
        factor = float(np.exp(self._margin(log_variance, level)))
        return Estimate(value, *sorted((value / factor, value * factor)))

    def activation_energy(self, level: float) -> Estimate:
        margin = self._margin(self.covariance[1, 1], level)
        return Estimate(self.energy, self.energy - margin, self.energy + margin)

    def _rate(self, kelvin: float) -> tuple[float, Floats]:
        """The rate at `kelvin`, and the gradient of its logarithm in `slope` and `energy`."""
        warmth = (1 / self.hottest - 1 / kelvin) / GAS_CONSTANT
        return self.slope * float(np.exp(self.energy * warmth)), np.array([1 / self.slope, warmth])

    def rate(self, kelvin: float, level: float) -> Estimate:
        rate, gradient = self._rate(kelvin)
        return self._log_scale_estimate(rate, float(gradient @ self.covariance @ gradient), level)

    def time_to(self, limit: float, batch: int, kelvin: float, level: float) -> Estimate:
        """When the batch's line reaches `limit`, with a delta-method interval; 0 if it starts
        beyond the limit."""
        rate, gradient = self._rate(kelvin)
        room = float(limit - self.starts[batch])
        if room * self.slope <= 0:
            return Estimate(0.0, 0.0, 0.0)
        gradient = gradient + self.start_gradients[batch] / room
        of_mean = self.sse / self.dof / self.counts[batch] / room**2
        variance = gradient @ self.covariance @ gradient + of_mean
        return self._log_scale_estimate(room / rate if rate else math.inf, variance, level)


def _within(columns: Floats, batches: Ints) -> tuple[Floats, Floats]:
    """The batch means of several variables, and the deviations from those means. The input has a
    row for each variable, and both outputs have a column for each."""
    means, rests = zip(*(centred(column, batches) for column in columns), strict=True)
    return np.column_stack(means), np.column_stack(rests)


@np.errstate(all="ignore")
def fit_arrhenius(times: Floats, y: Floats, kelvins: Floats, batches: Ints) -> ArrheniusFit | None:
    """Fit by Gauss–Newton. None if the activation energy is not identifiable or the iteration does
    not converge."""
    hottest, counts = float(kelvins.max()), np.bincount(batches)
    warmth = (1 / hottest - 1 / kelvins) / GAS_CONSTANT
    heights, up = centred(y, batches)

    def best_slope(energy: float) -> tuple[float, Floats]:
        across = centred(times * np.exp(energy * warmth), batches)[1]
        slope = across @ up / (across @ across)
        return float(slope), up - slope * across

    def sse(energy: float) -> float:
        return float(np.square(best_slope(energy)[1]).sum())

    energy = float(min(_TRIED_ENERGIES, key=sse))
    for _step in range(_MOST_STEPS):
        slope, residuals = best_slope(energy)
        aged = times * np.exp(energy * warmth)
        means, jacobian = _within(np.array([aged, slope * warmth * aged]), batches)
        if not (np.isfinite(jacobian).all() and (sizes := np.linalg.norm(jacobian, axis=0)).all()):
            return None
        inverse = np.linalg.pinv(jacobian / sizes) / sizes[:, None]
        step, least = float(inverse[1] @ residuals), float(residuals @ residuals)
        while abs(step) > 1e-9 and not sse(energy + step) < least:
            step /= 2
        if abs(step) <= 1e-9:
            dof = len(y) - len(counts) - 2
            covariance = inverse @ inverse.T * (least / dof)
            starts = heights - slope * means[:, 0]
            return ArrheniusFit(
                hottest, slope, energy, covariance, starts, -means, counts, least, dof
            )
        energy += step
    return None


class FreeRates(NamedTuple):
    """A separate slope for each temperature, not constrained by Arrhenius's law."""

    kelvins: Floats
    rates: Floats
    lack_of_fit_p: float
    """The p-value of the F test of the Arrhenius model against the separate slopes."""


def free_rates(
    fit: ArrheniusFit, times: Floats, y: Floats, kelvins: Floats, batches: Ints
) -> FreeRates:
    settings = np.unique(kelvins)
    columns = _within(np.where(kelvins == settings[:, None], times, 0), batches)[1]
    up = centred(y, batches)[1]
    rates = np.linalg.lstsq(columns, up)[0].astype(float)
    sse, extra_dof = float(np.square(up - columns @ rates).sum()), len(settings) - 2
    return FreeRates(settings, rates, f_test(fit.sse - sse, extra_dof, sse, fit.dof - extra_dof)[1])
