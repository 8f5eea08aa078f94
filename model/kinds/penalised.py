"""Ridge and lasso: least squares with a penalty on large coefficients."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

from model.document.rows import RowReader, RowValues
from model.document.spec import ModelSpec
from model.kinds.estimate_fit import EstimateFit
from model.kinds.fitted import Figure, Fitted, r2_figure, squared_error_figures, total_norm
from model.kinds.kind import Kind, Option
from model.kinds.penalty_options import CROSS_VALIDATED, LASSO, RIDGE
from model.kinds.training import Training
from model.stats import penalised
from model.stats.basis import Monomial, Observations
from model.stats.checks.base import Checks
from model.stats.checks.penalised import PenalisedChecks
from model.stats.penalty import Penalty, PenaltyKind
from model.stats.penalty_choice import PenaltyChoice, cross_validate
from model.support.formatting import format_number
from model.support.i18n import N_, _
from model.table import Table


def penalty_figures(penalty: Penalty, effective_size: float) -> list[Figure]:
    tip = _("How many coefficients the fit spends, in effect, counting the intercept")
    return [
        Figure("lambda", "λ", penalty.strength, _("The price of large coefficients")),
        Figure("effective_size", _("Effective coefficients"), effective_size, tip),
    ]


def penalty_note(penalty: Penalty, chosen: bool) -> str:
    name = _("Ridge") if penalty.kind == "ridge" else _("Lasso")
    text = (
        _("{kind}, λ = {strength} by cross-validation.") if chosen else _("{kind}, λ = {strength}.")
    )
    return text.format(kind=name, strength=format_number(penalty.strength))


def same_rows(table: Table, spec: ModelSpec, earlier: Fitted) -> bool:
    """Whether `spec` differs from the earlier fit's only in its penalty, so that the rows need not
    be read again."""
    was = earlier.reader.spec
    unpenalised = replace(was, kind=spec.kind, options=spec.options)
    return earlier.reader.table is table and not earlier.provisional and unpenalised == spec


@dataclass(frozen=True, eq=False, kw_only=True)
class PenalisedFit(EstimateFit[penalised.PenalisedFit]):
    script_template = "penalised"

    choice: PenaltyChoice | None
    """How λ was chosen, if by cross-validation."""
    total: float
    """The root of the total sum of squares, √Σw·(y − ȳ)²."""

    @property
    def refits_quickly(self) -> bool:
        return self.choice is None and super().refits_quickly

    def figures(self) -> list[Figure]:
        fit = self.solution
        norm = fit.residual_norm * fit.y_scale
        r2 = 1 - (norm / self.total) ** 2 if self.total and not self.provisional else math.nan
        mse, rmse = squared_error_figures(norm, fit.n)
        return [
            mse,
            rmse,
            r2_figure(r2, fit.intercept),
            *penalty_figures(fit.penalty, fit.effective_size),
        ]

    def residual_checks(self, rows: RowValues) -> Checks:
        functions = self.functions(rows.values, len(rows.y))
        return self._checks_of_type(
            PenalisedChecks, rows, solution=self.solution, functions=functions
        )

    def refitted(self, terms: tuple[Monomial, ...], data: Observations) -> penalised.PenalisedFit:
        return penalised.penalised(terms, data, penalty=self.solution.penalty)

    def notes(self) -> list[str]:
        return [penalty_note(self.solution.penalty, self.choice is not None)]


class Penalised(Kind):
    group = N_("Against overfitting")
    method = N_(
        "Least squares with a penalty on the coefficients of the terms scaled to deviation 1, "
        "never on the intercept. They are biased on purpose, so they have no standard errors."
    )

    def __init__(
        self, kind: PenaltyKind, option: Option, title: str, equation: str, example: str
    ) -> None:
        self._kind, self.options = kind, (option,)
        self.name, self.title, self.general_equation, self.example = kind, title, equation, example

    def fit(self, reader: RowReader, earlier: Fitted | None) -> Fitted:
        if isinstance(earlier, PenalisedFit) and same_rows(reader.table, reader.spec, earlier):
            rows, problem, total = earlier.training, earlier.solution.problem, earlier.total
        else:
            rows = Training.of(reader)
            data = rows.observations
            problem = penalised.PenalisedProblem.of(rows.design.terms, data, rows.names)
            total = total_norm(data.y, data.weights, reader.spec.intercept)
        strength, choice = reader.spec.option(self.name, CROSS_VALIDATED), None
        if strength == CROSS_VALIDATED:
            choice = cross_validate(rows.design.terms, rows.observations, self._kind)
            strength = choice.best
        solution = problem.fit(Penalty(self._kind, float(strength)))
        norm = solution.residual_norm * solution.y_scale
        return PenalisedFit.of(rows, solution, reader=reader, norm=norm, choice=choice, total=total)

    def is_quick(self, table: Table, spec: ModelSpec, earlier: Fitted | None) -> bool:
        if spec.option(self.name, CROSS_VALIDATED) == CROSS_VALIDATED:
            return False
        read = isinstance(earlier, PenalisedFit) and same_rows(table, spec, earlier)
        return read or super().is_quick(table, spec, earlier)


PENALISED = (
    Penalised("ridge", RIDGE, N_("Ridge"), "min L(W) + λ/2·Σw²", "wiggles"),
    Penalised("lasso", LASSO, N_("Lasso"), "min L(W) + λ·Σ|w|", "process"),
)
