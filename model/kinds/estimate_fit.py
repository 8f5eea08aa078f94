"""The base of fits that are linear in their coefficients but are not least squares."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import Any, Self, TypeVar

import numpy as np

from model.document.rows import RowReader, Values
from model.kinds.fitted import Figure, Fitted, Mover, squared_error_figures, weighted_norm
from model.kinds.terms_fit import TermsFit
from model.kinds.training import Training
from model.stats.estimate import LinearEstimate
from model.stats.factor import blocks
from model.support.arrays import Floats
from model.support.budget import Cost, misses_frame

Solution = TypeVar("Solution", bound=LinearEstimate, covariant=True)


def residual_norm(training: Training, solution: LinearEstimate) -> float:
    """The root of the residual sum of squares, √Σw·e²."""
    parts = map(training.part, blocks(solution.n, 1 << 15))
    return math.hypot(
        *(weighted_norm(p.y - solution.predict(p.variables), p.weights) for p in parts)
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class EstimateFit(TermsFit[Solution]):
    training: Training
    norm: float = math.nan
    """√SSE; NaN while a drag leaves no time for it."""

    @classmethod
    def of(cls, training: Training, solution: Any, **own: Any) -> Self:
        own.setdefault("reader", training.reader)
        return cls(
            extent=training.extent,
            design=training.design,
            solution=solution,
            training=training,
            **own,
        )

    @property
    def scatter(self) -> float:
        return self.norm / math.sqrt(self.n)

    def figures(self) -> list[Figure]:
        return list(squared_error_figures(self.norm, self.n))

    def mean_and_error(self, values: Values, count: int) -> tuple[Floats, Floats]:
        functions = self.functions(values, count)
        errors = self.solution.error_at(functions)
        return self.solution.mean_at(functions), np.full(
            count, np.nan
        ) if errors is None else errors

    @property
    def refits_quickly(self) -> bool:
        cells = self.reader.table.id_count * len(self.coefficients)
        return not misses_frame(cells * Cost.ITERATED_CELL)

    def dragging(self, row: int) -> Mover | None:
        if self.refits_quickly:
            return None
        before = self.reader.training(slice(row, row + 1))

        def moved(reader: RowReader) -> Fitted:
            after = reader.training(slice(row, row + 1))
            if not (len(before.y) and len(after.y)):
                return replace(self, reader=reader, provisional=True)
            solution = self.solution.moved(*map(self.design.observations, (before, after)))
            extent = self.extent.reaching(reader, after)
            return replace(
                self,
                reader=reader,
                extent=extent,
                solution=solution,
                norm=math.nan,
                provisional=True,
            )

        return moved
