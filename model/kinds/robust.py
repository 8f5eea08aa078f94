"""Robust regression as kinds of model: Huber's M-estimator, and least absolute error."""

import math
from dataclasses import dataclass

from model.document.rows import RowReader, RowValues
from model.kinds.estimate_fit import EstimateFit, residual_norm
from model.kinds.fitted import Figure, Fitted
from model.kinds.kind import Kind
from model.kinds.training import Training
from model.stats import absolute, huber
from model.stats.basis import Monomial, Observations
from model.stats.checks.base import Checks
from model.stats.checks.robust import RobustChecks
from model.support.i18n import N_, _

GROUP = N_("Robust")
"""The heading under which the menu of models lists the robust fits."""


@dataclass(frozen=True, eq=False, kw_only=True)
class HuberFit(EstimateFit[huber.HuberFit]):
    script_template = "huber"

    @property
    def shows_least_squares(self) -> bool:
        return True

    @property
    def noise_sd(self) -> float:
        return self.solution.scale

    def figures(self) -> list[Figure]:
        tip = _("median|e| / 0.6745: the scatter of the rows that are not wild")
        scale = math.nan if self.provisional else self.solution.scale
        return [*super().figures(), Figure("scale", _("Robust scale"), scale, tip)]

    def residual_checks(self, rows: RowValues) -> Checks:
        return self._checks_of_type(
            RobustChecks,
            rows,
            functions=self.functions(rows.values, len(rows.y)),
            curvature_terms=self.curvature_terms(rows),
            row_weights=None if self.provisional else self.solution.row_weights,
        )

    def refitted(self, terms: tuple[Monomial, ...], data: Observations) -> huber.HuberFit:
        return huber.huber(terms, data)


class Huber(Kind):
    name, example = "huber", "anscombe3"
    general_equation = "min Σ ρ(e)"
    title, group = N_("Huber"), GROUP
    method = N_(
        "Huber’s loss, with its corner at 1.345 × median|e|/0.6745, re-estimated until still. "
        "Intervals are asymptotic, at the {level} level."
    )

    def fit(self, reader: RowReader, earlier: Fitted | None) -> Fitted:
        rows = Training.of(reader)
        solution = huber.huber(rows.design.terms, rows, rows.names)
        return HuberFit.of(rows, solution, norm=residual_norm(rows, solution))


@dataclass(frozen=True, eq=False, kw_only=True)
class AbsoluteFit(EstimateFit[absolute.AbsoluteFit]):
    script_template = "absolute"

    @property
    def shows_least_squares(self) -> bool:
        return True

    def residual_checks(self, rows: RowValues) -> Checks:
        functions = self.functions(rows.values, len(rows.y))
        return self._checks_of_type(
            RobustChecks, rows, functions=functions, curvature_terms=self.curvature_terms(rows)
        )

    def refitted(self, terms: tuple[Monomial, ...], data: Observations) -> absolute.AbsoluteFit:
        return absolute.least_absolute(terms, data)


class Absolute(Kind):
    name, example = "absolute", "anscombe3"
    general_equation = "min Σ |e|"
    title, group = N_("Least absolute error"), GROUP
    method = N_("Least absolute error, solved exactly. It gives no standard errors or intervals.")

    def fit(self, reader: RowReader, earlier: Fitted | None) -> Fitted:
        rows = Training.of(reader)
        solution = absolute.least_absolute(rows.design.terms, rows, rows.names)
        return AbsoluteFit.of(rows, solution, norm=residual_norm(rows, solution))
