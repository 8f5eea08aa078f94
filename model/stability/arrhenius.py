"""Predicts the rate of change, and the time to a limit, at a storage temperature, from a study at
several temperatures by Arrhenius's law. The prediction is not an ICH Q1E shelf life."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.meaning.storage import ZERO_CELSIUS
from model.refusal import Refusal
from model.stability.arrhenius_fit import (
    ArrheniusFit,
    Estimate,
    FreeRates,
    fit_arrhenius,
    free_rates,
)
from model.stability.shelf_life import ShelfLife
from model.support.arrays import Floats, Ints
from model.support.i18n import _

LEAST_TEMPERATURES = 3
LACK_OF_FIT_LEVEL = 0.05
STORAGE_RANGE = -100, 200
"""The storage temperatures accepted, in °C. A higher number is probably meant as kelvin."""


@dataclass(frozen=True, eq=False)
class Arrhenius:
    used: tuple[ShelfLife, ...]
    """The results at the storage conditions that went into the fit."""
    celsius: float
    """The storage temperature."""
    fit: ArrheniusFit
    observed: FreeRates
    """The rate fitted freely at each temperature, against which the Arrhenius law is tested."""
    batch: str
    """The name of the batch that starts nearest the limit; empty without batches."""
    limit: float | None
    """The specification limit that the results approach; None if they move away from it."""
    rate: Estimate
    """The slope at the storage temperature, on the scale on which y is fitted."""
    time: Estimate
    """The time until the line of `batch` reaches `limit` at the storage temperature."""
    energy: Estimate
    """The activation energy, in kJ/mol."""

    @property
    def kelvin(self) -> float:
        return self.celsius + ZERO_CELSIUS

    @property
    def lacks_fit(self) -> bool:
        return self.observed.lack_of_fit_p < LACK_OF_FIT_LEVEL

    @property
    def extrapolates(self) -> bool:
        return not self.observed.kelvins[0] <= self.kelvin <= self.observed.kelvins[-1]


def require_storage_temperature(celsius: float) -> float:
    low, high = STORAGE_RANGE
    if not low <= celsius <= high:
        message = _("The storage temperature is in °C, from {low} to {high}.")
        raise Refusal(message.format(low=low, high=high))
    return celsius


def _by_kelvin(results: Sequence[ShelfLife]) -> list[tuple[float, ShelfLife]]:
    """Pair each result with its temperature in kelvin. Frozen conditions are left out, since
    Arrhenius's law does not hold across a change of phase."""
    found = ((result.study.condition.celsius, result) for result in results)
    return [(c + ZERO_CELSIUS, result) for c, result in found if c is not None and c >= 0]


def has_enough_temperatures(results: Sequence[ShelfLife]) -> bool:
    return len({kelvin for kelvin, _result in _by_kelvin(results)}) >= LEAST_TEMPERATURES


def _observations(
    studies: Sequence[tuple[float, ShelfLife]],
) -> tuple[Floats, Floats, Floats, Ints, list[str]]:
    """The time, y, temperature and batch index of every row, and the batch names. A time-zero
    result that is shared, or copied under each condition, counts once."""
    rows: list[tuple[float, float, float, str]] = []
    starts: Counter[tuple[str, float]] = Counter()
    for kelvin, result in studies:
        own: Counter[tuple[str, float]] = Counter()
        columns = result.row_times, result.rows.y, result.study.batch_labels
        for time, y, batch in zip(*(column.tolist() for column in columns), strict=True):
            if time == 0:
                own[batch, y] += 1
            if time != 0 or own[batch, y] > starts[batch, y]:
                rows.append((time, y, kelvin, batch))
        starts |= own
    times, ys, kelvins, labels = map(np.array, zip(*rows, strict=True))
    names, batches = np.unique(labels, return_inverse=True)
    return times, ys, kelvins, batches, names.tolist()


def arrhenius(results: Sequence[ShelfLife], celsius: float) -> Arrhenius:
    studies = _by_kelvin(results)
    used, kelvin = (
        tuple(r for _kelvin, r in studies),
        require_storage_temperature(celsius) + ZERO_CELSIUS,
    )
    times, y, kelvins, batches, names = _observations(studies)
    fit, level = fit_arrhenius(times, y, kelvins, batches), used[0].document.level
    if fit is None or not (energy := fit.activation_energy(level)).low > 0:
        raise Refusal(
            _("The rate does not clearly rise with temperature, so there is no prediction.")
        )
    batch = int(np.argmax(fit.starts * fit.slope))
    limit, time = None, Estimate(math.inf, math.inf, math.inf)
    for given, fitted, side in used[0].fitted_limits:
        if side * fit.slope < 0:
            limit, time = given, fit.time_to(fitted, batch, kelvin, level)
    observed = free_rates(fit, times, y, kelvins, batches)
    rate = fit.rate(kelvin, level)
    return Arrhenius(used, celsius, fit, observed, names[batch], limit, rate, time, energy)
