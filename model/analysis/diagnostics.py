"""Whether to believe a fit: plots of its residuals, and a sentence where something matters."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.document.terms import MOST_DEGREE
from model.stats.inference import variance_inflation
from model.stats.influence import FTest, Influence
from model.support.arrays import Floats
from model.support.formatting import format_number, format_percent
from model.support.i18n import _
from model.support.lazy import lazy

ALARM = 0.01
"""The false-alarm rate of each check."""
NOTICEABLE = 0.01
"""The share of the scatter that a pattern must explain, however sure a large table makes it."""


class Finding(NamedTuple):
    kind: Literal["lever", "outlier", "curve", "spread", "collinear"]
    text: str
    row: int | None = None
    """The id of the row that it is about."""


class Scatter(NamedTuple):
    x_label: str
    y_label: str
    x: Floats
    y: Floats
    explanation: str
    guide: Literal["zero", "diagonal", "one"]


def _matters(test: FTest) -> bool:
    return test.f_and_p[1] < ALARM and test.share > NOTICEABLE


class Diagnostics:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.fit = analysis, analysis.fit
        rows = analysis.reader.training(slice(0, analysis.table.id_count))
        self.ids = rows.ids
        with np.errstate(all="ignore"):
            self.influence = Influence.of(self.fit, analysis.design.observations(rows))

    @lazy
    @np.errstate(all="ignore")
    def lack_of_fit(self) -> FTest | None:
        return self.influence.lack_of_fit()

    @lazy
    @np.errstate(all="ignore")
    def scatters(self) -> tuple[Scatter, ...]:
        rows = self.influence
        return (
            Scatter(
                _("Fitted"),
                _("Residual"),
                rows.fitted,
                rows.residuals,
                _("Residuals against fitted values. A good fit leaves a level, even band."),
                "zero",
            ),
            Scatter(
                _("Normal quantile"),
                _("Std. residual"),
                rows.normal_scores(),
                rows.standardised,
                _("Normal Q–Q plot. Normally distributed errors lie along the line."),
                "diagonal",
            ),
            Scatter(
                _("Leverage"),
                _("Cook’s distance"),
                rows.leverage,
                rows.cooks_distance,
                _("Rows to the right can pull the fit; rows above the line do."),
                "one",
            ),
            Scatter(
                _("Observed"),
                _("Predicted"),
                rows.data.y,
                rows.fitted,
                _("Predicted against observed values. A perfect fit lies on the line."),
                "diagonal",
            ),
        )

    @lazy
    @np.errstate(all="ignore")
    def findings(self) -> tuple[Finding, ...]:
        """One fault often trips several checks, so only the one that explains most is named."""
        found = list(self._lever())
        if self.fit.dof >= 2 and self.fit.sse:
            patterns = [*self._outlier(), *self._curve()] or list(self._spread())
            found += [max(patterns, key=lambda pattern: pattern[0])[1]] if patterns else []
        return (*found, *self._collinear())

    def _lever(self) -> Iterator[Finding]:
        place = int(self.influence.leverage.argmax())
        if self.influence.leverage[place] > 0.98 and self.fit.n >= 3 * len(self.fit.beta):
            row = int(self.ids[place])
            text = _(
                "Row {row} decides part of the fit almost alone: no other row is near it in x, "
                "so nothing checks it. Measure more points in between."
            )
            yield Finding("lever", text.format(row=self.analysis.row_number(row)), row)

    def _outlier(self) -> Iterator[tuple[float, Finding]]:
        fit, rows = self.fit, self.influence
        place = int(np.nan_to_num(np.abs(rows.standardised)).argmax())
        test, row = rows.outlier_test(place), int(self.ids[place])
        p, pulls = test.f_and_p[1], rows.cooks_distance[place] > 1
        if not (p * fit.n < ALARM or (pulls and p < ALARM / 4)):
            return
        without = rows.coefficients_without(place)[-1]
        change = abs(fit.coefficients[-1] / without - 1)
        if len(fit.beta) - fit.intercept == 1 and 0.01 < change < 10:
            text = _("Row {row} lies far from the others, and moves the slope by {change}.")
        else:
            text = _("Row {row} lies far from the fit of the other rows. Check its values.")
        text = text.format(row=self.analysis.row_number(row), change=format_percent(change, 2))
        yield test.share, Finding("outlier", text, row)

    def _curve(self) -> Iterator[tuple[float, Finding]]:
        spec, design, basis = self.analysis.document.spec, self.analysis.design, self.fit.basis
        numeric = [place for place, v in enumerate(design.variables) if v.level is None]
        tests = []
        for place in numeric:
            x = (self.influence.data.variables[place] - basis.centres[place]) / basis.scales[place]
            power = int(basis.layout.degrees[:, place].max()) + 1
            tests.append(self.influence.added_term_test(x**power))
        best = max(tests, key=lambda test: test.share, default=None)
        if best is not None and _matters(best) and best.f_and_p[1] * len(tests) < ALARM:
            if spec.degree < MOST_DEGREE and spec.intercept:
                text = _("The residuals curve: try degree {degree}, or a transform.")
            else:
                text = _("The residuals curve: try another model.")
            yield best.share, Finding("curve", text.format(degree=spec.degree + 1))

    def _spread(self) -> Iterator[tuple[float, Finding]]:
        if _matters(test := self.influence.spread_test()):
            text = _("The scatter changes along the fit: try other weights, or the log of y.")
            yield test.share, Finding("spread", text)

    def _collinear(self) -> Iterator[Finding]:
        """Powers, products and groups overlap by design, so only plain columns are named."""
        fit, design = self.fit, self.analysis.design
        degrees = fit.basis.layout.degrees
        alone = np.count_nonzero(degrees, axis=0) == 1
        alone &= [variable.level is None for variable in design.variables]
        plain = fit.basis.layout.linear & (degrees @ alone > 0) & fit.intercept
        inflation = np.where(plain, variance_inflation(fit), 0)
        if inflation.max() > 10:
            text = _(
                "“{name}” largely follows from the other predictors (VIF {vif}), "
                "so its weight is poorly determined."
            )
            name = self.analysis.term_names(typeset=True)[int(inflation.argmax())]
            yield Finding(
                "collinear", text.format(name=name, vif=format_number(inflation.max(), 3))
            )
