"""Diagnostics of a logistic fit, where y is 0 or 1 and `fitted` is a probability."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from model.stats.checks.base import Finding, Scatter, leverage_findings
from model.stats.checks.glm import GlmChecks
from model.support.arrays import Floats
from model.support.lazy import lazy

UNLIKELY_ALARM = 0.02
"""The false-alarm rate for flagging a confident misclassification."""
FEWEST_PER_SLOPE = 5
"""The fewest rows of the rarer class for each slope at which Wald intervals can be trusted."""
MOST_BINS = 10


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassChecks(GlmChecks):
    @lazy
    def _margins(self) -> Floats:
        """The log odds of each row's own class."""
        return self._eta * (2 * self.y - 1)

    def _calibration(self) -> Scatter:
        """The calibration plot.

        Rows of equal probability share a bin, so that their order cannot matter.
        """
        count = min(MOST_BINS, max(len(self.y) // 8, 3))
        edges = np.quantile(self.fitted, np.arange(1, count) / count)
        bins = np.unique(edges.searchsorted(self.fitted), return_inverse=True)[1]
        promised, seen = (
            np.bincount(bins, part) / np.bincount(bins) for part in (self.fitted, self.y)
        )
        return Scatter("calibration", promised, seen, of_rows=False)

    def scatters(self) -> tuple[Scatter, ...]:
        deviance = Scatter("deviance", self.fitted, self._working[2])
        return deviance, self._calibration(), self._influence()

    def findings(self) -> Iterator[Finding]:
        yield from leverage_findings(self.leverage, self.solution.effective_size)
        yield from self._unlikely()
        if self._is_unpenalised:
            yield from self._curve(1.0)
            rarer = int(min(self.y.sum(), len(self.y) - self.y.sum()))
            if rarer < FEWEST_PER_SLOPE * (len(self.functions) - self.solution.intercept):
                yield Finding("rare", total=rarer)

    def _unlikely(self) -> Iterator[Finding]:
        """Flags misclassified rows whose predictions were too confident for chance to explain the
        mistake."""
        sureness = np.sort(np.abs(self._margins))[::-1]
        expected_mistakes = np.cumsum(special.expit(-sureness))
        unsure = sureness[expected_mistakes > UNLIKELY_ALARM]
        return Finding.of_worst("unlikely", -self._margins, unsure[0] if len(unsure) else 0.0)

    def leave_one_out_log_loss(self) -> float:
        """Approximates each leave-one-out fit by one Newton step from the fit of all the rows."""
        margins = self._margins - special.expit(-self._margins) * self._give / self._room
        return -float(special.log_expit(margins).mean())
