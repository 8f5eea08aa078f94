"""The functions that a term may apply to a column."""

from collections.abc import Callable
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Transform(StrEnum):
    NONE = "none"
    LOG = "log"
    LOG10 = "log10"
    SQRT = "sqrt"
    EXP = "exp"
    RECIPROCAL = "reciprocal"

    def apply(self, values: Array) -> Array:
        """The transformed values, which are not finite outside the domain."""
        return values if self is Transform.NONE else _quietly(_PAIRS[self][0], values)

    def undo(self, values: Array) -> Array:
        """The inverse transform. A value below the range maps to the edge of the domain."""
        return values if self is Transform.NONE else _quietly(_PAIRS[self][1], values)


@np.errstate(all="ignore")
def _quietly(function: Callable[[Array], Array], values: Array) -> Array:
    return function(values)


_PAIRS: dict[Transform, tuple[Callable[[Array], Array], Callable[[Array], Array]]] = {
    Transform.LOG: (np.log, np.exp),
    Transform.LOG10: (np.log10, lambda values: 10.0**values),
    Transform.SQRT: (np.sqrt, lambda values: np.maximum(values, 0) ** 2),
    Transform.EXP: (np.exp, lambda values: np.log(np.maximum(values, 0))),
    Transform.RECIPROCAL: (np.reciprocal, np.reciprocal),
}
