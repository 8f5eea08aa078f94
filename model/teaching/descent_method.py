"""The settings of gradient descent."""

from dataclasses import dataclass
from enum import StrEnum

from model.analysis.analysis import Analysis


class BatchMode(StrEnum):
    FULL = "full"
    MINI = "mini"
    STOCHASTIC = "stochastic"


@dataclass(frozen=True)
class Method:
    rate: float = 0.1
    """The learning rate."""
    batch: BatchMode = BatchMode.FULL
    scaled: bool = True
    """Whether the descent works on standardised features."""


def usual_method(analysis: Analysis) -> Method:
    """The settings to begin with. The logistic loss is much flatter, so it takes a higher rate."""
    return Method(rate=3.0) if analysis.kind.family.is_probability else Method()
