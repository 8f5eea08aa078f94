"""Deming regression as a kind of model: a straight line where x has measurement error too."""

import math
from dataclasses import dataclass

from model.document.numbers import require_number
from model.document.rows import RowReader, RowValues
from model.kinds import robust
from model.kinds.comparison_fit import ComparisonFit
from model.kinds.estimate_fit import residual_norm
from model.kinds.fitted import Fitted
from model.kinds.kind import Kind, Option
from model.kinds.training import Training
from model.stats import deming
from model.stats.checks.base import Checks
from model.stats.checks.squares import deming_checks
from model.support.arrays import Floats
from model.support.formatting import format_in_full
from model.support.i18n import N_, _

VARIANCE_RATIO = Option(
    "variance-ratio",
    N_("Variance ratio"),
    N_("y’s error variance over x’s; default: 1"),
    "R",
    lambda text, _table: require_number(text),
    hint="1",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class DemingFit(ComparisonFit[deming.DemingFit]):
    """A fitted Deming line. See `Fitted` for the members that it overrides."""

    script_template = "deming"

    residual_sd: float
    """The standard deviation of the vertical residuals, which serves as `noise_sd`."""

    @property
    def shows_least_squares(self) -> bool:
        return True

    @property
    def noise_sd(self) -> float:
        return self.residual_sd

    def x_residuals(self, residuals: Floats) -> Floats:
        slope = float(self.coefficients[1])
        return -residuals * slope / (self.solution.variance_ratio + slope * slope)

    def residual_checks(self, rows: RowValues) -> Checks:
        (key,), residuals = self.reader.numeric, self.fitted_and_residuals(rows)[1]
        true_x = rows.values[key] - self.x_residuals(residuals)
        return deming_checks(true_x, rows.y, self.mean({key: true_x}, len(true_x)), residuals)

    def notes(self) -> list[str]:
        if self.solution.variance_ratio == 1:
            return [_("x and y are taken to have errors of the same size.")]
        text = _("The error variance of y is taken as {ratio} times that of x.")
        return [text.format(ratio=format_in_full(self.solution.variance_ratio))]


class Deming(Kind):
    name, example = "deming", "methods"
    general_equation = "y + ε = w₀ + w₁·(x + δ)"
    title, group = N_("Deming: errors in x too"), robust.GROUP
    method = N_(
        "Deming regression, with errors in both x and y. Standard errors are by the jackknife, "
        "and intervals at the {level} level."
    )
    options = (VARIANCE_RATIO,)
    takes_terms = takes_weights = False

    def fit(self, reader: RowReader, earlier: Fitted | None) -> Fitted:
        rows, ratio = Training.of(reader), float(reader.spec.option(VARIANCE_RATIO.name, 1.0))
        solution = deming.deming(
            rows.design.terms, rows.observations, rows.names, variance_ratio=ratio
        )
        norm = residual_norm(rows, solution)
        sd = norm / math.sqrt(solution.dof) if solution.dof > 0 else math.nan
        return DemingFit.of(rows, solution, norm=norm, residual_sd=sd)
