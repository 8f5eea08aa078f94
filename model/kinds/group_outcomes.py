"""What a kind of model returns when it fits several groups."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from model.document.rows import RowReader
from model.kinds.fitted import Fitted
from model.refusal import Refusal
from model.support.arrays import Floats

Outcome = Fitted | Refusal


def attempt(fit: Callable[[], Fitted]) -> Outcome:
    """The result of calling `fit`, or the `Refusal` that it raises."""
    try:
        return fit()
    except Refusal as refusal:
        return refusal.with_traceback(None)


class Joint(ABC):
    """The totals and covariances of a joint fit, in which the groups share parameters.

    Groups are counted as in `GroupOutcomes.each`, with the refused ones.
    """

    @property
    @abstractmethod
    def sse(self) -> float:
        """The weighted sum of squared residuals of all the fitted groups."""

    @property
    @abstractmethod
    def dof(self) -> int:
        """The residual degrees of freedom: all fitted rows, less the estimated parameters."""

    @abstractmethod
    def covariance(self, first: int, second: int) -> Floats:
        """The covariance of one group's coefficients (rows) with another's (columns)."""

    def dragging(self, group: int, row: int) -> JointMover | None:
        """A quick refitter for a drag of this row of the group's own table; None to fit afresh."""
        return None


class GroupOutcomes(NamedTuple):
    each: tuple[Outcome, ...]
    joint: Joint | None = None
    """None if the groups share nothing."""


JointMover = Callable[[Sequence[RowReader]], GroupOutcomes]
"""Refits, given every group's reader. Only the dragged row differs from the drag's start."""
