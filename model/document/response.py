"""Between y as it was measured and y as it is fitted."""

from dataclasses import dataclass

import numpy as np

from model.document.terms import Term
from model.stats.transforms import Transform
from model.support.arrays import Floats


@dataclass(frozen=True)
class Response:
    """A product of columns has no way back, so it counts as measured just as it is."""

    column: int | None
    transform: Transform = Transform.NONE
    power: int = 1

    @classmethod
    def of(cls, term: Term) -> "Response":
        factor = term.factors[0]
        if len(term.factors) > 1:
            return cls(None)
        return cls(factor.column, factor.transform, factor.power)

    @property
    def transformed(self) -> bool:
        return self.transform is not Transform.NONE or self.power > 1

    @np.errstate(all="ignore")
    def fitted(self, measured: Floats) -> Floats:
        return self.transform.apply(measured) ** self.power

    def measured(self, fitted: Floats) -> Floats:
        if self.power > 1:
            signs = np.sign(fitted) if self.power % 2 else fitted > 0
            fitted = signs * np.abs(fitted) ** (1 / self.power)
        return self.transform.undo(fitted)

    def interval(self, middle: Floats, half_width: Floats) -> tuple[Floats, Floats]:
        """`middle` ± `half_width`, in measured units."""
        low, high = middle - half_width, middle + half_width
        if self.transform is not Transform.RECIPROCAL:
            return self.measured(low), self.measured(high)
        # 1/y turns an interval round, and opens the end that passes through zero.
        passes = (low <= 0) & (high >= 0)
        return (
            np.where(passes & (middle < 0), -np.inf, self.measured(high)),
            np.where(passes & (middle >= 0), np.inf, self.measured(low)),
        )
