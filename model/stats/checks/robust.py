"""Diagnostics of a robust fit, which must themselves resist outliers."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import special

from model.stats.checks.base import Checks, Finding, Scatter, quantile_scatter, shape_findings
from model.stats.checks.squares import CurvatureTerms
from model.stats.huber import NORMAL_MEDIAN, TUNING
from model.stats.influence import Influence
from model.stats.patterns import find_pattern
from model.support.arrays import Floats, Ints
from model.support.lazy import lazy

FAR_ALARM = 0.01
"""The false-alarm rate, over all the rows, for flagging a large residual."""
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False, kw_only=True)
class RobustChecks(Checks):
    functions: Floats
    """The centred and scaled design matrix, transposed so that it has a row for each term."""
    curvature_terms: CurvatureTerms
    row_weights: Floats | None = None
    """Each row's robustness weight, if the fit works by reweighting."""

    @lazy
    def _scale(self) -> float:
        """A robust residual scale.

        It skips the smallest residuals, one per coefficient, which the fit forced down.
        """
        sizes = np.sort(np.abs(self.weighted_residuals))[len(self.functions) :]
        roots = 1.0 if self.weights is None else np.sqrt(self.weights)
        rounding = _ROUNDING * float(np.abs(self.y * roots).max())
        return max(float(np.median(sizes)) / NORMAL_MEDIAN if len(sizes) else 0.0, rounding)

    @lazy
    def _standardised(self) -> Floats:
        return self.weighted_residuals / self._scale

    def scatters(self) -> tuple[Scatter, ...]:
        residuals, predicted = super().scatters()
        plots = [residuals, quantile_scatter(self._standardised)]
        if self.row_weights is not None:
            plots.append(Scatter("say", self.fitted, self.row_weights))
        return *plots, predicted

    def findings(self) -> Iterator[Finding]:
        sizes, spare = np.abs(self._standardised), len(self.y) - len(self.functions)
        limit = -float(special.stdtrit(spare, FAR_ALARM / 2 / len(sizes)))
        yield from Finding.of_worst("resisted", sizes, limit)
        # Otherwise most rows lie on the fit, and their residuals are only rounding.
        if np.median(sizes) > 0.01:
            tamed = self.residuals * np.minimum(1, TUNING / sizes)
            influence = Influence.of(self.functions, np.nan_to_num(tamed), self.weights)
            yield from shape_findings(find_pattern(influence, self.fitted, self.curvature_terms()))

    def down_weighted(self) -> tuple[Ints, Floats]:
        if self.row_weights is None:
            return super().down_weighted()
        places = np.flatnonzero(self.row_weights < 1)
        places = places[np.argsort(self.row_weights[places], kind="stable")]
        return places, self.row_weights[places]
