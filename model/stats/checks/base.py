"""The diagnostics that any fit has, from its residuals alone."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from scipy import special

from model.stats.influence import FTest
from model.stats.patterns import Pattern
from model.support.arrays import Floats, Ints

MOST_NAMED_ROWS = 6
FindingKind = Literal[
    "lever",  # A row of leverage near 1.
    "outlier",
    "curve",  # Curvature in the residuals.
    "spread",  # Unequal variance.
    "collinear",
    "resisted",  # Outliers under a robust fit.
    "unlikely",  # Confident misclassifications.
    "rare",  # Too few rows of the rarer class.
    "overdispersed",
    "shrunk",  # Too strong a penalty.
    "series",  # The rows seem to be several series.
    "flat",  # A curve that fits no better than a level line.
    "plateau",  # A plateau that the rows do not reach.
    "open",  # An open-ended interval.
]
ScatterKind = Literal[
    "residuals",
    "quantiles",
    "leverage",
    "predicted",
    "deviance",
    "deviance by mean",
    "calibration",
    "say",  # The rows' robustness weights.
]


class Finding(NamedTuple):
    """One problem that the diagnostics have found, as data; `model.presentation` words it."""

    kind: FindingKind
    rows: tuple[int, ...] = ()
    """The rows concerned, as indices among the fitted rows. `Diagnostics` makes them row
    numbers."""
    total: int = 0
    """How many rows are concerned, where `rows` does not list them all."""
    slope_change: float | None = None
    """The share by which the outliers move the model's only slope."""
    grows: bool = False
    """Whether the scatter grows with y."""
    term: str = ""
    inflation: float = 1.0
    """If collinear, the variance inflation factor of `term`. If overdispersed, the dispersion."""

    @classmethod
    def of_worst(cls, kind: FindingKind, sizes: Floats, limit: float) -> Iterator[Finding]:
        """Yields one finding for the rows whose size exceeds `limit`, largest first, if any do."""
        if len(beyond := np.flatnonzero(sizes > limit)):
            worst = beyond[np.argsort(-sizes[beyond], kind="stable")[:MOST_NAMED_ROWS]]
            yield cls(kind, tuple(worst.tolist()), len(beyond))


class Scatter(NamedTuple):
    """The points of one diagnostic plot."""

    kind: ScatterKind
    x: Floats
    y: Floats
    of_rows: bool = True
    """Whether each point is one fitted row."""


class Likelihood(NamedTuple):
    """A fit's maximised log-likelihood, with what AICc needs."""

    family: str
    log: float
    parameters: int
    n: int

    @property
    def aicc(self) -> float:
        k, spare = self.parameters, self.n - self.parameters - 1
        return -2 * self.log + 2 * k * self.n / spare if spare > 0 else math.nan


@dataclass(frozen=True, eq=False, kw_only=True)
class Checks:
    """The residual diagnostics of a fit's training rows. A missing figure is NaN or None."""

    y: Floats
    fitted: Floats
    residuals: Floats
    weights: Floats | None

    @property
    def weighted_residuals(self) -> Floats:
        return self.residuals if self.weights is None else self.residuals * np.sqrt(self.weights)

    def scatters(self) -> tuple[Scatter, ...]:
        return (
            Scatter("residuals", self.fitted, self.weighted_residuals),
            Scatter("predicted", self.y, self.fitted),
        )

    def findings(self) -> Iterator[Finding]:
        return iter(())

    def lack_of_fit(self) -> FTest | None:
        return None

    def likelihood(self) -> Likelihood | None:
        return None

    def leave_one_out_mse(self) -> float:
        return math.nan

    def leave_one_out_log_loss(self) -> float:
        return math.nan

    def down_weighted(self) -> tuple[Ints, Floats]:
        """The indices and weights of the rows that a robust fit down-weights, lightest first."""
        return np.empty(0, np.intp), np.empty(0)


def leverage_findings(leverage: Floats, size: float) -> Iterator[Finding]:
    """Flags a row of leverage near 1, if there are three rows for each of `size` coefficients."""
    if leverage.max() > 0.98 and len(leverage) >= 3 * size:
        yield Finding("lever", (int(leverage.argmax()),))


def shape_findings(pattern: Pattern) -> Iterator[Finding]:
    """The findings of curvature and of unequal variance in a pattern of residuals."""
    if pattern.curved:
        yield Finding("curve")
    if pattern.spread:
        yield Finding("spread", grows=pattern.spread > 0)


def normal_scores(values: Floats) -> Floats:
    """The normal quantile for each value's rank, as R's `qqnorm` gives."""
    known = np.flatnonzero(np.isfinite(values))
    count, scores = len(known), np.full(len(values), np.nan)
    offset = 3 / 8 if count <= 10 else 1 / 2
    shares = (np.arange(1, count + 1) - offset) / (count + 1 - 2 * offset)
    scores[known[np.argsort(values[known])]] = special.ndtri(shares)
    return scores


def quantile_scatter(standardised: Floats) -> Scatter:
    return Scatter("quantiles", normal_scores(standardised), standardised)
