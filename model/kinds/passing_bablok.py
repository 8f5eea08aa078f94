"""A line that compares two methods by ranks, so that outliers and skewed errors do little harm."""

from dataclasses import dataclass

import numpy as np

from model.document.rows import RowReader
from model.document.spec import ModelSpec
from model.kinds import robust
from model.kinds.comparison_fit import ComparisonFit
from model.kinds.estimate_fit import residual_norm
from model.kinds.fitted import Fitted
from model.kinds.kind import Kind
from model.kinds.training import Training
from model.stats import passing_bablok
from model.stats.inference import CoefficientTests
from model.support.budget import Cost, misses_frame
from model.support.i18n import N_, _
from model.table import Table


def _ranks_in_a_frame(table: Table) -> bool:
    return not misses_frame(table.id_count**2 * Cost.RANKED_PAIR)


@dataclass(frozen=True, eq=False, kw_only=True)
class PassingBablokFit(ComparisonFit[passing_bablok.PassingBablokFit]):
    script_template = "passing_bablok"

    @property
    def refits_quickly(self) -> bool:
        return _ranks_in_a_frame(self.reader.table)

    def tests(self, level: float) -> CoefficientTests:
        (low, high), unknown = self.solution.intervals(level), np.full(2, np.nan)
        return CoefficientTests(unknown, unknown, low, high)

    def notes(self) -> list[str]:
        if self.solution.is_related:
            return []
        return [_("These rows do not prove that y rises with x, which Passing–Bablok assumes.")]


class PassingBablok(Kind):
    name, example = "passing-bablok", "methods"
    general_equation = "w₁ = median Δy/Δx"
    title, group = N_("Passing–Bablok"), robust.GROUP
    method = N_(
        "Passing–Bablok regression (1983): the slope is the shifted median of the slopes between "
        "all pairs of rows. Intervals are by ranks, at the {level} level. Linearity is assumed, "
        "and is not tested."
    )
    takes_terms = takes_weights = False

    def is_quick(self, table: Table, spec: ModelSpec, earlier: Fitted | None) -> bool:
        return _ranks_in_a_frame(table)

    def fit(self, reader: RowReader, earlier: Fitted | None) -> Fitted:
        rows = Training.of(reader)
        solution = passing_bablok.passing_bablok(rows.design.terms, rows.observations)
        return PassingBablokFit.of(rows, solution, norm=residual_norm(rows, solution))
