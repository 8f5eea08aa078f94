"""Generalised linear models as kinds of model. All that differs among them is in their `Family`."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from model.document.response import Response
from model.document.rows import RowReader, RowValues, term_values
from model.document.spec import ModelSpec
from model.document.terms import Term
from model.formula import parse
from model.formula.inversion import inverse_steps
from model.kinds.estimate_fit import EstimateFit
from model.kinds.fitted import Figure, Fitted
from model.kinds.kind import Kind
from model.kinds.penalised import penalty_figures, penalty_note
from model.kinds.penalty_options import CROSS_VALIDATED, PENALTIES
from model.kinds.training import Training
from model.refusal import Refusal
from model.stats.basis import Monomial, Observations
from model.stats.checks.base import Checks
from model.stats.checks.glm import GlmChecks
from model.stats.distributions import chi2_p_value
from model.stats.families import Family
from model.stats.glm import GlmEstimate, NoOptimum, glm
from model.stats.penalty import Penalty
from model.stats.penalty_choice import PenaltyChoice, cross_validate_glm
from model.support.arrays import Floats, Ints
from model.support.formatting import format_exact
from model.support.i18n import _
from model.support.lazy import lazy
from model.table import Table


@dataclass(frozen=True, eq=False, kw_only=True)
class GlmFit(EstimateFit[GlmEstimate]):
    """A generalised linear fit, whose `mean` is on the scale of its link."""

    checks_type: ClassVar[type[GlmChecks]] = GlmChecks

    choice: PenaltyChoice | None

    @property
    def family(self) -> Family:
        return self.solution.family

    @property
    def deviance(self) -> float | None:
        fit = self.solution
        return None if self.provisional or fit.separation or fit.penalty else fit.deviance

    @property
    def refits_quickly(self) -> bool:
        return self.choice is None and super().refits_quickly

    @lazy
    def scale(self) -> Response:
        key = self.reader.response.columns[0]
        link = parse(self.family.link.formula, {"m": key})
        return Response(key, link, inverse_steps(link) or ())

    def fitted_and_residuals(self, rows: RowValues) -> tuple[Floats, Floats]:
        means = self.family.link.inverse(self.mean(rows.values, len(rows.y)))
        return means, rows.y - means

    def residual_checks(self, rows: RowValues) -> Checks:
        return self._checks_of_type(
            self.checks_type,
            rows,
            solution=self.solution,
            functions=self.functions(rows.values, len(rows.y)),
            curvature_terms=self.curvature_terms(rows),
        )

    def refitted(self, terms: tuple[Monomial, ...], data: Observations) -> GlmEstimate:
        return glm(self.family, terms, data, penalty=self.solution.penalty)

    def equation(self) -> str:
        mean = _("mean {y}").format(y=self.reader.response.label(self.reader.table, True))
        left = self.family.link.formula.replace("m", mean)
        return f"{left} = {self.linear_predictor_text()}"

    def notes(self) -> list[str]:
        penalty = self.solution.penalty
        return [penalty_note(penalty, self.choice is not None)] if penalty else []

    def _if_settled(self, value: float) -> float:
        return math.nan if self.provisional or self.solution.separation else value

    def _main_figures(self) -> list[Figure]:
        fit = self.solution
        gap = _("Twice the log likelihood lost against a curve through every row")
        ratio = _("Pearson’s χ² over its degrees of freedom. Counts should give about 1.")
        return [
            Figure("deviance", _("Deviance"), self._if_settled(fit.deviance), gap),
            Figure("dispersion", _("Dispersion"), self._if_settled(fit.dispersion), ratio),
        ]

    def figures(self) -> list[Figure]:
        fit = self.solution
        penalised = penalty_figures(fit.penalty, fit.effective_size) if fit.penalty else []
        return self._main_figures() + penalised

    def further_figures(self) -> list[Figure]:
        fit, null = self.solution, self._if_settled(self.solution.null_deviance)
        figures = [Figure("null_deviance", _("Null deviance"), null, _("The deviance with no x"))]
        if fit.penalty:
            return figures
        chi2 = float(np.divide(max(null - fit.deviance, 0), fit.variance_factor or math.nan))
        dof = len(fit.beta) - fit.intercept
        fall = _("The likelihood-ratio test of all terms together: how far they lower the deviance")
        chance = _("The chance of a fall this large if no x mattered")
        return [
            *figures,
            Figure("model_chi2", _("Model χ²"), chi2, fall),
            Figure("model_dof", _("Model df"), dof, _("Degrees of freedom")),
            Figure("model_p", _("Model p"), chi2_p_value(chi2, dof), chance),
        ]


def refuse_rows(reader: RowReader, ids: Ints, message: str, **quoted: Term) -> None:
    """Refuses the topmost of these rows, if any. The message may name its `quoted` values."""
    if len(ids):
        places = reader.table.order.positions(ids)
        values = reader.read(ids[[places.argmin()]]).values
        cells = {name: format_exact(term_values(t, values).item()) for name, t in quoted.items()}
        raise Refusal(message.format(row=places.min() + 1, **cells))


class Glm(Kind):
    """The base of the generalised linear kinds, such as logistic and Poisson regression."""

    takes_weights = False
    fit_type: ClassVar[type[GlmFit]] = GlmFit

    def adapt_spec(self, spec: ModelSpec, table: Table) -> ModelSpec:
        spec = super().adapt_spec(spec, table)
        if spec.y and Response.of(spec.y).transformed:
            return replace(spec, y=Term.of(spec.y.columns[0]))
        return spec

    def checked_readings(self, readings: tuple[float, ...]) -> tuple[float, ...]:
        family = self.family
        if len(readings) <= 1 and all(family.low < mean < family.high for mean in readings):
            return readings
        if family.is_probability:
            raise Refusal(_("Type one probability between 0 and 1, such as 0.5."))
        raise Refusal(_("Type one mean above {low}.").format(low=format_exact(family.low)))

    def check_rows(self, reader: RowReader) -> None:
        """Refuses a y that the family cannot have, also in a test row."""
        if Response.of(reader.response).transformed:
            raise Refusal(_("This model puts y on a scale of its own. Choose y as it is."))
        every, family = slice(0, reader.table.id_count), self.family
        values = {key: reader.columns[key].numbers(every) for key in reader.response.columns}
        y = term_values(reader.response, values)
        if family.counts:
            wrong = (y < family.low) | (y != np.rint(y))
            message = _(
                "y is {y} in row {row}, but a count is a whole number from 0 up. Correct it, or "
                "choose another model."
            )
        else:
            wrong = (y <= family.low) | (y >= family.high)
            message = _("y is {y} in row {row}, which this model cannot fit.")
        suspects = reader.read(np.flatnonzero(wrong))
        refuse_rows(reader, suspects.ids[suspects.usable], message, y=reader.response)

    def fit(self, reader: RowReader, earlier: Fitted | None) -> Fitted:
        if reader.spec.weights is not None:
            message = _("The model “{kind}” takes no row weights. Turn the weights off.")
            raise Refusal(message.format(kind=_(self.title)))
        self.check_rows(reader)
        rows, penalty, choice = Training.of(reader), None, None
        family, terms = self.family_for(reader), rows.design.terms
        given = [kind for kind in PENALTIES if reader.spec.option(kind, "") != ""]
        if len(given) > 1:
            raise Refusal(_("Choose either ridge or lasso."))
        for kind in given:
            strength = reader.spec.option(kind, CROSS_VALIDATED)
            if strength == CROSS_VALIDATED:
                choice = cross_validate_glm(family, terms, rows.observations, kind)
                strength = choice.best
            penalty = Penalty(kind, float(strength))
        try:
            solution = glm(family, terms, rows, rows.names, penalty=penalty)
        except NoOptimum:
            _refuse_a_group_of_zeros(rows)
            raise
        return self._fitted(rows, solution, choice)

    def _fitted(
        self, rows: Training, solution: GlmEstimate, choice: PenaltyChoice | None
    ) -> Fitted:
        return self.fit_type.of(rows, solution, choice=choice)

    def is_quick(self, table: Table, spec: ModelSpec, earlier: Fitted | None) -> bool:
        choosing = any(spec.option(kind, "") == CROSS_VALIDATED for kind in PENALTIES)
        return not choosing and super().is_quick(table, spec, earlier)


def _refuse_a_group_of_zeros(training: Training) -> None:
    rows = training.rows
    for key, labels in training.design.levels.items():
        counted = set(rows.values[key][rows.y > 0].tolist())
        if counted and (empty := [label for label in labels if label not in counted]):
            message = _(
                "Every count is 0 where “{name}” is “{label}”, so that group’s rate has no "
                "logarithm. Leave its rows out, or merge it with another group."
            )
            raise Refusal(message.format(name=training.reader.columns[key].name, label=empty[0]))
