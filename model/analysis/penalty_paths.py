"""Regularisation paths: the ridge or lasso coefficients at every penalty strength λ.

The paths do not depend on the document's own fit, and use only training rows.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

from model.analysis.analysis import Analysis
from model.document.spec import ModelSpec
from model.kinds.penalty_options import CROSS_VALIDATED
from model.kinds.training import Training
from model.stats.families import Family
from model.stats.glm import GlmProblem
from model.stats.penalised import PenalisedProblem
from model.stats.penalty import Path, PenaltyKind
from model.stats.penalty_choice import PenaltyChoice, cross_validate, cross_validate_glm


def at_any_strength(spec: ModelSpec, penalty: PenaltyKind) -> ModelSpec:
    """The spec with its λ reset, so that specs with the same regularisation paths compare equal."""
    others = tuple(item for item in spec.options if item[0] != penalty)
    return replace(spec, options=(*others, (penalty, CROSS_VALIDATED)))


def fitted_strength(analysis: Analysis) -> float | None:
    figures = [] if analysis.problem else analysis.fit.figures()
    return next((figure.value for figure in figures if figure.key == "lambda"), None)


@dataclass(frozen=True, eq=False)
class PenaltyPaths:
    training: Training
    family: Family
    penalty: PenaltyKind
    path: Path

    @classmethod
    def of(cls, analysis: Analysis, penalty: PenaltyKind) -> PenaltyPaths:
        rows = Training.of(analysis.reader)
        family, given = (
            analysis.kind.family_for(rows.reader),
            (rows.design.terms, rows.observations),
        )
        problem = PenalisedProblem.of(*given) if family.has_noise else GlmProblem.of(family, *given)
        return cls(rows, family, penalty, problem.path(penalty))

    def names(self) -> list[str]:
        """The names of the penalised terms, which are all but the intercept."""
        reader = self.training.reader
        return self.training.design.names(reader.table, True)[1 if reader.spec.intercept else 0 :]

    def cross_validated(self) -> PenaltyChoice:
        given = self.training.design.terms, self.training.observations, self.penalty
        if self.family.has_noise:
            return cross_validate(*given)
        return cross_validate_glm(self.family, *given)
