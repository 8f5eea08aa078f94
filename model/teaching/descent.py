"""Gradient descent on the current data."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from model.analysis.analysis import Analysis
from model.stats.factor import BLOCK_ROWS
from model.support.arrays import Floats
from model.support.formatting import format_number
from model.support.i18n import _
from model.teaching.descent_method import BatchMode, Method
from model.teaching.surface import LogisticSurface, Surface, design_of, surface_of

MOST_STEPS = 5_000
DIVERGED = 30
"""A run has diverged once it is this many times further from the best fit than at its start."""


class Status(StrEnum):
    GOING = "going"
    ARRIVED = "arrived"
    DIVERGED = "diverged"
    EXHAUSTED = "exhausted"


def _batches(
    analysis: Analysis, batch: BatchMode, first_step: int
) -> Iterator[tuple[Floats, Floats, Floats]]:
    """X̄, y and the weights of each batch. The rows are shuffled anew for each pass over them."""
    table, design, n = analysis.table, design_of(analysis), analysis.fit.n
    size = 1 if batch is BatchMode.STOCHASTIC else min(max(n // 4, 2), 32)
    drawn = min(BLOCK_ROWS, table.id_count)
    per_pass = max(math.ceil(n * drawn / table.id_count / size), 1)
    number, skipped = divmod(first_step, per_pass)
    while True:
        random = np.random.default_rng(number)
        ids = random.choice(table.id_count, drawn, replace=False)
        data = design.observations(analysis.reader.training(ids))
        weights = np.ones(len(data.y)) if data.weights is None else data.weights
        # Every row counts equally over a pass, also where the batches differ in size.
        weights = weights * per_pass / max(len(data.y), 1)
        matrix = design.matrix(data.variables)
        for step in range(skipped, per_pass):
            yield matrix[step::per_pass], data.y[step::per_pass], weights[step::per_pass]
        number, skipped = number + 1, 0


@dataclass(frozen=True, eq=False)
class Descent:
    """The path of a gradient descent. If the data change, it goes on from its last point."""

    path: Floats
    """The coefficients at the start and after each step, one row each."""

    @classmethod
    def starting_at(cls, coefficients: Floats) -> Descent:
        return cls(coefficients[None])

    @property
    def coefficients(self) -> Floats:
        coefficients: Floats = self.path[-1]
        return coefficients

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    def back(self) -> Descent:
        """The path without its last step."""
        return replace(self, path=self.path[: max(self.steps, 1)])

    def _status_at(self, surface: Surface, coefficients: Floats, steps: int) -> Status:
        start, now = surface.distance(np.array([self.path[0], coefficients]))
        if not now <= DIVERGED * max(start, surface.unit):
            return Status.DIVERGED
        if now <= 1e-7 * surface.unit:
            return Status.ARRIVED
        return Status.EXHAUSTED if steps >= MOST_STEPS else Status.GOING

    @np.errstate(all="ignore")
    def status(self, surface: Surface) -> Status:
        return self._status_at(surface, self.coefficients, self.steps)

    @np.errstate(all="ignore")
    def advanced(self, analysis: Analysis, method: Method, steps: int = 1) -> Descent:
        """The path after up to `steps` more steps. It stops early if it arrives or diverges."""
        surface, coefficients, path = surface_of(analysis), self.coefficients, [self.path]
        batches = _batches(analysis, method.batch, self.steps)
        for step in range(self.steps, self.steps + steps):
            if self._status_at(surface, coefficients, step) is not Status.GOING:
                break
            if method.batch is BatchMode.FULL:
                gradient, rate = surface.gradient(coefficients), method.rate
            else:  # With a fixed rate, the noise of the batches would never settle.
                matrix, y, weights = next(batches)
                errors = analysis.kind.family.link.inverse(matrix @ coefficients) - y
                gradient, rate = matrix.T @ (weights * errors), method.rate / (1 + step / 50)
            if method.scaled:
                gradient = surface.standardiser @ (surface.standardiser.T @ gradient)
            coefficients = coefficients - rate * gradient
            path.append(coefficients[None])
        return Descent(np.concatenate(path))

    def explanation(self, surface: Surface, method: Method, secret: bool = False) -> str:
        """The status message. With `secret`, it omits the largest stable learning rate."""
        limit = surface.largest_stable_rate(method.scaled)
        status = self.status(surface)
        is_logistic = isinstance(surface, LogisticSurface)  # Its limit is safe, but not sharp.
        if status is Status.DIVERGED and (secret or is_logistic):
            text = _("Stopped: each step overshoots the valley and the loss grows.")
        elif status is Status.DIVERGED and method.rate < limit:
            text = _(
                "Stopped: the loss is growing. Full batches are stable below a rate of {limit}, "
                "but small batches need less. Lower the rate."
            )
        elif status is Status.DIVERGED:
            text = _(
                "Stopped: each step overshoots the valley and the loss grows. "
                "The largest stable rate here is {limit}."
            )
        elif status is Status.ARRIVED and is_logistic:
            text = _("Arrived at the maximum-likelihood W at step {steps}.")
        elif status is Status.ARRIVED:
            text = _("Arrived at the closed-form W at step {steps}.")
        elif status is Status.EXHAUSTED and method.batch is BatchMode.FULL:
            text = _("Not there after {steps} steps. Scale the features or change the rate.")
        elif status is Status.EXHAUSTED:
            text = _(
                "Stopped after {steps} steps. Small batches are noisy, so they only get close."
            )
        elif secret:
            text = _("Step {steps}.")
        else:
            text = _("Step {steps}. Rates below {limit} are stable.")
        return text.format(limit=format_number(limit, 3), steps=self.steps)
