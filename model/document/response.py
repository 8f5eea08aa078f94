"""Transform y from the measured scale to the fitted scale, and back."""

import functools
from dataclasses import dataclass

import numpy as np

from model.document.terms import Term
from model.formula import Expression
from model.formula.inversion import Step, inverse_steps, root_step
from model.stats.transforms import Transform
from model.support.arrays import Floats


@dataclass(frozen=True)
class Response:
    """The transform of y; the identity if it has no inverse, as with a ratio of columns."""

    column: int | None
    formula: Expression | None = None
    steps: tuple[Step, ...] = ()
    """The steps of the inverse transform, from the fitted scale to the measured one."""

    @staticmethod
    @functools.lru_cache(64)
    def of(term: Term) -> "Response":
        factor, *others = term.factors
        steps = inverse_steps(term.expression)
        if not others and factor.power > 1 and isinstance(factor.transform, Transform):
            # y² means the positive root.
            steps = (root_step(factor.power), *(inverse_steps(factor.base) or ()))
        if steps is None:
            return Response(None)
        return Response(factor.column, term.expression, steps)

    @property
    def transformed(self) -> bool:
        return bool(self.steps)

    def fitted(self, measured: Floats) -> Floats:
        """Transform y from the measured scale to the scale of the fit."""
        if self.formula is None:
            return measured
        return self.formula.evaluate({self.column: measured})

    @np.errstate(all="ignore")
    def measured(self, fitted: Floats) -> Floats:
        """Back-transform y from the scale of the fit to the measured scale."""
        for step in self.steps:
            fitted = step.undo(fitted)
        return fitted

    @np.errstate(all="ignore")
    def interval(self, middle: Floats, half_width: Floats) -> tuple[Floats, Floats]:
        """The interval `middle` ± `half_width`, back-transformed to the measured scale."""
        low, high = middle - half_width, middle + half_width
        for step in self.steps:
            ends = (low, high) if step.rising else (high, low)
            new_low, new_high = map(step.undo, ends)
            if step.is_reciprocal:  # The reciprocal of an interval around zero is unbounded.
                passes = (low <= 0) & (high >= 0)
                new_low = np.where(passes & (middle < 0), -np.inf, new_low)
                new_high = np.where(passes & (middle >= 0), np.inf, new_high)
            low, middle, high = new_low, step.undo(middle), new_high
        return low, high
