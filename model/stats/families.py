"""The families of generalised linear models. η is the linear predictor, and μ the mean of y."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import special

from model.support.arrays import Floats

_WORST_MARGIN = -25.0
"""Below this log odds of its own class, a row's gradient is constant to eleven digits."""


class Link(NamedTuple):
    formula: str
    """η as a formula of the mean, m."""
    of: Callable[[Floats], Floats]
    """The link function, which gives η from the mean μ."""
    inverse: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats | float]
    """dμ/dη, as a function of μ."""
    widest: float = math.inf
    """The greatest |η| at which μ and its variance can be told from their limits."""
    multiplies: str = ""
    """What exp(coefficient) is a ratio of, “rate” or “odds”; empty if it has no such meaning."""


IDENTITY = Link("m", np.asarray, np.asarray, lambda _mean: 1.0)
LOG = Link("log(m)", np.log, np.exp, lambda mean: mean, 300, "rate")
LOGIT = Link(
    "log(m/(1-m))", special.logit, special.expit, lambda mean: mean * (1 - mean), 30, "odds"
)


@np.errstate(all="ignore")
def _divergence(y: Floats, mean: Floats) -> Floats:
    """y·log(y/μ) − y + μ, with 0·log 0 = 0. `special.kl_div` is several times as slow."""
    return np.maximum(y * np.log(np.fmax(y / mean, 1e-300)) - y + mean, 0)


class Family(ABC):
    name: str
    link: Link
    low, high = -math.inf, math.inf
    """The limits of μ. A y may lie on one only if the family `counts`."""
    counts = False
    """Whether y is a count or a share of trials, so that the dispersion is known to be 1."""
    has_noise = False
    """Whether y is μ plus an error that does not depend on μ, as a measurement is. Only then are
    there intervals for new readings, squared errors, and residuals to adjust points by."""

    @abstractmethod
    def variance(self, mean: Floats) -> Floats:
        """The variance of a y of weight 1, over the dispersion."""

    @abstractmethod
    def deviance(self, y: Floats, mean: Floats) -> Floats:
        """The deviance of each row, for a weight of 1."""

    def log_likelihood(self, y: Floats, mean: Floats, weights: Floats) -> Floats | None:
        """Each row's log likelihood, for AICc; None if the family gives none."""
        return None

    @property
    def is_probability(self) -> bool:
        return (self.low, self.high) == (0, 1)

    def mean(self, eta: Floats) -> Floats:
        return self.link.inverse(np.clip(eta, -self.link.widest, self.link.widest))

    def deviance_at(self, y: Floats, eta: Floats) -> Floats:
        return self.deviance(y, self.mean(eta))

    def working(self, y: Floats, eta: Floats) -> tuple[Floats, Floats, Floats]:
        """The IRLS quantities of each row, for a weight of 1: the root of the working weight, the
        Pearson residual and the deviance."""
        mean = self.mean(eta)
        sd = np.sqrt(self.variance(mean))
        return self.link.slope(mean) / sd, (y - mean) / sd, self.deviance(y, mean)


class Gaussian(Family):
    name, link, has_noise = "normal", IDENTITY, True

    def variance(self, mean: Floats) -> Floats:
        return np.ones_like(mean)

    def deviance(self, y: Floats, mean: Floats) -> Floats:
        return np.square(y - mean)


class Poisson(Family):
    name, link, low, counts = "poisson", LOG, 0, True

    def variance(self, mean: Floats) -> Floats:
        return mean

    def deviance(self, y: Floats, mean: Floats) -> Floats:
        return 2 * _divergence(y, mean)

    def log_likelihood(self, y: Floats, mean: Floats, weights: Floats) -> Floats:
        return np.asarray(special.xlogy(y, mean) - mean - special.gammaln(y + 1))


class Binomial(Family):
    """y is the share of successes, and a row's weight is its number of trials."""

    name, link, low, high, counts = "binomial", LOGIT, 0, 1, True

    def variance(self, mean: Floats) -> Floats:
        return mean * (1 - mean)

    def deviance(self, y: Floats, mean: Floats) -> Floats:
        return 2 * (_divergence(y, mean) + _divergence(1 - y, 1 - mean))

    def log_likelihood(self, y: Floats, mean: Floats, weights: Floats) -> Floats:
        hits, misses = weights * y, weights * (1 - y)
        ways = -np.log1p(weights) - special.betaln(hits + 1, misses + 1)
        return np.asarray(ways + special.xlogy(hits, mean) + special.xlog1py(misses, -mean))


class Bernoulli(Binomial):
    """One trial to a row. Working from the log odds of the row's own class is quicker, and keeps
    its digits where μ rounds to 1."""

    def deviance_at(self, y: Floats, eta: Floats) -> Floats:
        margins = eta * (2 * y - 1)
        return np.asarray(2 * (np.log1p(np.exp(-np.abs(margins))) - np.minimum(margins, 0)))

    def working(self, y: Floats, eta: Floats) -> tuple[Floats, Floats, Floats]:
        signs = 2 * y - 1
        margins = eta * signs
        bounded = np.maximum(margins, _WORST_MARGIN)
        pearson = np.exp(-0.5 * bounded)
        odds = pearson * pearson
        return pearson / (1 + odds), pearson * signs, 2 * (np.log1p(odds) + (bounded - margins))


GAUSSIAN, POISSON, BINOMIAL, BERNOULLI = Gaussian(), Poisson(), Binomial(), Bernoulli()
