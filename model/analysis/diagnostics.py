"""Regression diagnostics: residual plots, lack of fit, leave-one-out errors and warnings."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis, GroupAnalysis
from model.document.open_questions import TableQuestion, evident_series
from model.document.terms import MOST_DEGREE, Term
from model.meaning.series import column_shifting_residuals
from model.stats.checks.base import Finding, Likelihood, Scatter
from model.stats.families import Family
from model.stats.influence import FTest
from model.support.lazy import lazy
from model.table import Column


class Remedies(NamedTuple):
    """Which remedies for a poor fit the model allows, such as a higher degree or weights."""

    next_degree: int | None
    """The higher polynomial degree to suggest; None if the degree may not rise."""
    takes_weights: bool
    is_weighted: bool
    family: Family
    takes_terms: bool
    weights: str | None
    """The row weights to suggest if the scatter grows with y; None if none suit every row."""
    takes_log_y: bool
    groups: Column | None
    """An unused column whose groups may be why the residuals bend."""


class Diagnostics:
    """The residual diagnostics (`Checks`) of a fit, with rows numbered as in the table."""

    @np.errstate(all="ignore")
    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.rows = analysis.reader.training(slice(0, analysis.table.id_count))
        self.ids, self.checks = self.rows.ids, analysis.fit.residual_checks(self.rows)

    @lazy
    @np.errstate(all="ignore")
    def lack_of_fit(self) -> FTest | None:
        return self.checks.lack_of_fit()

    @lazy
    @np.errstate(all="ignore")
    def likelihood(self) -> Likelihood | None:
        return self.checks.likelihood()

    @lazy
    @np.errstate(all="ignore")
    def leave_one_out(self) -> dict[str, float]:
        """The leave-one-out errors, by JSON name; NaN for an error that this kind of model
        lacks."""
        return {
            "leave_one_out_mse": self.checks.leave_one_out_mse(),
            "leave_one_out_log_loss": self.checks.leave_one_out_log_loss(),
        }

    @lazy
    @np.errstate(all="ignore")
    def scatters(self) -> tuple[Scatter, ...]:
        return () if self.analysis.fit.objection else self.checks.scatters()

    @lazy
    @np.errstate(all="ignore")
    def findings(self) -> tuple[Finding, ...]:
        """The problems found, such as outliers or curvature, with rows numbered as in the table."""
        doubts = self.analysis.fit.doubts(self.analysis.document.level)
        findings = tuple(
            found._replace(rows=tuple(sorted(map(self.row_number, found.rows))))
            for found in (*doubts, *self.checks.findings())
        )
        return (Finding("series", term=self.series.message), *findings) if self.series else findings

    @lazy
    def series(self) -> TableQuestion | None:
        """The open question of which series to fit, if the rows evidently hold several."""
        return evident_series(self.analysis.document)

    def row_number(self, index: int) -> int:
        """The table's row number of the fitted row at this index."""
        return self.analysis.row_number(int(self.ids[index]))

    def _unused_groups(self) -> Column | None:
        analysis, bends = self.analysis, any(found.kind == "curve" for found in self.findings)
        if not bends or isinstance(analysis, GroupAnalysis):
            return None
        taken, residuals = analysis.document.spec.columns, self.checks.weighted_residuals
        return column_shifting_residuals(analysis.table, taken, self.ids, residuals)

    @lazy
    def remedies(self) -> Remedies:
        kind, spec = self.analysis.kind, self.analysis.document.spec
        reader, rows = self.analysis.reader, self.rows
        numeric = [x for x in spec.xs if set(x.columns).isdisjoint(reader.groups)]
        has_degree = kind.takes_terms and len(numeric) == 1 and numeric[0].simple
        may_rise = has_degree and spec.degree < MOST_DEGREE and spec.intercept
        x_is_positive = len(reader.numeric) == 1 and (rows.values[reader.numeric[0]] > 0).all()
        y_is_positive = reader.response == Term.of(reader.response.columns[0]) and rows.y.min() > 0
        return Remedies(
            spec.degree + 1 if may_rise else None,
            kind.takes_weights and spec.sigma is None,
            spec.weights is not None,
            kind.family,
            kind.takes_terms,
            "1/x²" if x_is_positive else "1/y²" if y_is_positive else None,
            bool(y_is_positive),
            self._unused_groups(),
        )
