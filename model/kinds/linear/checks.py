"""The diagnostics that only linear least squares has."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from model.kinds.design import Design
from model.stats.checks.base import Finding
from model.stats.checks.squares import SquaresChecks
from model.stats.inference import variance_inflation
from model.stats.least_squares import Fit
from model.support.arrays import Ints


@dataclass(frozen=True, eq=False, kw_only=True)
class LinearChecks(SquaresChecks):
    solution: Fit
    design: Design
    names: list[str]

    def findings(self) -> Iterator[Finding]:
        yield from super().findings()
        yield from self._collinear()

    def _slope_change(self, places: Ints) -> float | None:
        fit = self.solution
        if len(fit.beta) - fit.intercept != 1:
            return None
        pull = self.influence.dfbeta(places)[-1] / fit.y_scale
        return float(abs(pull / (fit.beta[-1] - pull)))

    def _collinear(self) -> Iterator[Finding]:
        """Flags a VIF above 10.

        Powers, interactions and groups are collinear by design, so they are skipped.
        """
        fit = self.solution
        degrees = fit.basis.layout.degrees
        alone = np.count_nonzero(degrees, axis=0) == 1
        alone &= [variable.level is None for variable in self.design.variables]
        plain = fit.basis.layout.linear & (degrees @ alone > 0) & fit.intercept
        inflation = np.where(plain, variance_inflation(fit), 0)
        if inflation.max() > 10:
            name = self.names[int(inflation.argmax())]
            yield Finding("collinear", term=name, inflation=float(inflation.max()))
