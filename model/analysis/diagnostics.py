"""Whether to believe a fit: plots of its residuals, and a finding where something matters."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.document.terms import MOST_DEGREE
from model.stats.inference import variance_inflation
from model.stats.influence import FTest, Influence
from model.stats.outliers import resolution_of
from model.stats.patterns import find_pattern
from model.support.arrays import Floats, Ints
from model.support.lazy import lazy


class Finding(NamedTuple):
    kind: Literal["lever", "outlier", "curve", "spread", "collinear"]
    rows: tuple[int, ...] = ()
    """The rows that it is about, as the table numbers them."""
    slope_change: float | None = None
    """The share by which the outliers move the model's only slope."""
    next_degree: int | None = None
    """A degree that may follow the curve."""
    needs_weights: bool = False
    """The scatter grows with y, and the fit is unweighted."""
    term: str = ""
    inflation: float = 1.0
    """The VIF of `term`."""


class Scatter(NamedTuple):
    kind: Literal["residuals", "quantiles", "leverage", "predicted"]
    x: Floats
    y: Floats


class Diagnostics:
    @np.errstate(all="ignore")
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.fit = analysis, analysis.least_squares
        rows = analysis.reader.training(slice(0, analysis.table.id_count))
        self.ids, self._data = rows.ids, analysis.linear.design.observations(rows)
        functions = self.fit.basis.evaluate(self._data.variables)
        self._fitted = self.fit.mean_at(functions)
        residuals = self.fit.residuals_at(functions, rows.y) if self.fit.sse else 0 * rows.y
        self.influence = Influence.of(functions, residuals, rows.weights)

    @lazy
    @np.errstate(all="ignore")
    def lack_of_fit(self) -> FTest | None:
        return self.influence.lack_of_fit(self._data.variables)

    @lazy
    @np.errstate(all="ignore")
    def scatters(self) -> tuple[Scatter, ...]:
        rows = self.influence
        return (
            Scatter("residuals", self._fitted, rows.residuals),
            Scatter("quantiles", rows.normal_scores(), rows.standardised),
            Scatter("leverage", rows.leverage, rows.cooks_distance),
            Scatter("predicted", self._data.y, self._fitted),
        )

    @lazy
    @np.errstate(all="ignore")
    def findings(self) -> tuple[Finding, ...]:
        return (*self._lever(), *self._pattern(), *self._collinear())

    def _row_numbers(self, places: Ints) -> tuple[int, ...]:
        return tuple(sorted(map(self.analysis.row_number, self.ids[places].tolist())))

    def _lever(self) -> Iterator[Finding]:
        rows = self.influence
        if rows.leverage.max() > 0.98 and rows.n >= 3 * len(rows.directions):
            yield Finding("lever", self._row_numbers(rows.leverage.argmax(0, keepdims=True)))

    def _pattern(self) -> Iterator[Finding]:
        spec, resolution = self.analysis.document.spec, resolution_of(self._data.y)
        pattern = find_pattern(self.influence, self._fitted, self._next_powers(), resolution)
        if len(rows := pattern.outliers):
            yield Finding("outlier", self._row_numbers(rows), self._slope_change(rows))
        if pattern.curved:
            may_rise = spec.degree < MOST_DEGREE and spec.intercept
            yield Finding("curve", next_degree=spec.degree + 1 if may_rise else None)
        if pattern.spread:
            yield Finding("spread", needs_weights=pattern.spread > 0 and spec.weights is None)

    def _next_powers(self) -> list[Floats]:
        basis, powers = self.fit.basis, []
        for place, variable in enumerate(self.analysis.linear.design.variables):
            if variable.level is None:
                x = (self._data.variables[place] - basis.centres[place]) / basis.scales[place]
                powers.append(x ** (int(basis.layout.degrees[:, place].max()) + 1))
        return powers

    def _slope_change(self, places: Ints) -> float | None:
        fit = self.fit
        if len(fit.beta) - fit.intercept != 1:
            return None
        pull = self.influence.pull(places)[-1] / fit.y_scale
        return float(abs(pull / (fit.beta[-1] - pull)))

    def _collinear(self) -> Iterator[Finding]:
        """Powers, products and groups overlap by design, so only plain columns are named."""
        fit, design = self.fit, self.analysis.linear.design
        degrees = fit.basis.layout.degrees
        alone = np.count_nonzero(degrees, axis=0) == 1
        alone &= [variable.level is None for variable in design.variables]
        plain = fit.basis.layout.linear & (degrees @ alone > 0) & fit.intercept
        inflation = np.where(plain, variance_inflation(fit), 0)
        if inflation.max() > 10:
            name = self.analysis.fit.names(typeset=True)[int(inflation.argmax())]
            yield Finding("collinear", term=name, inflation=float(inflation.max()))
