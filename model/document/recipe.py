"""The settings from which made-up data are generated."""

import math
from dataclasses import dataclass
from typing import Literal

from model.refusal import Refusal
from model.support.i18n import _

Shape = Literal["function", "blobs", "ring", "chessboard"]
"""The pattern of made-up data: `function` gives a numeric y, and the others two classes."""
FEWEST_POINTS, MOST_POINTS = 2, 1_000
LARGEST = 1e12
"""The largest magnitude allowed for the noise and for the ends of the range of x."""


@dataclass(frozen=True)
class Recipe:
    formula: str = "1 + 2*x"
    """The true function of x. Shapes with classes ignore it, and `low` and `high` too."""
    low: float = 0.0
    high: float = 5.0
    count: int = 30
    noise: float = 1.0
    """The standard deviation of the noise: in y, or for shapes with classes in each coordinate."""
    seed: int = 0
    shape: Shape = "function"

    def __post_init__(self) -> None:
        if not -LARGEST <= self.low < self.high <= LARGEST or math.isclose(self.low, self.high):
            raise Refusal(_("The range of x must run from a smaller number to a larger one."))
        if not FEWEST_POINTS <= self.count <= MOST_POINTS:
            message = _("The number of points runs from {least} to {most}.")
            raise Refusal(message.format(least=FEWEST_POINTS, most=MOST_POINTS))
        if not (0 <= self.noise <= LARGEST and self.seed >= 0):
            raise Refusal(_("The noise and the seed must be 0 or more."))

    @property
    def has_classes(self) -> bool:
        return self.shape != "function"
