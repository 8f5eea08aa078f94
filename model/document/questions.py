"""Inverse questions: the user's requests for x from y (inverse prediction)."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from model.document.terms import Term
from model.refusal import Refusal
from model.support.i18n import _


@dataclass(frozen=True)
class Question:
    """An inverse question: a request for the x that gives an observed y."""

    readings: tuple[float, ...]
    """Repeat readings of one sample."""
    mean_response: bool = False
    """Whether y is a true mean, such as a limit, and so has no measurement error."""
    weight: float | None = None
    """The weight of a reading, on the scale of the rows' weights; None if none was given."""
    name: str = ""
    dilution: float = 1.0
    """What x is multiplied by to give the sample's result."""
    unread: tuple[str, ...] = ()
    """The non-numeric readings, such as n.d., as they were written."""
    parts: tuple[tuple[float, ...], ...] = ()
    """Each reading's column values, if y is a formula of several columns such as Area/IS."""

    def __post_init__(self) -> None:
        if not self.dilution > 0:
            raise Refusal(_("A dilution factor must be above zero."))
        if not (self.readings or self.unread):
            raise Refusal(_("Type a number."))
        if self.weight is not None and not self.weight > 0:
            raise Refusal(_("Every weight must be above zero."))

    @property
    def y(self) -> float:
        return sum(self.readings) / len(self.readings) if self.readings else math.nan

    def worked_out(self, y: Term) -> Question:
        """A copy with its readings recomputed from `parts` by the formula `y`."""
        if not self.parts:
            return self
        keys = dict.fromkeys(y.columns)
        if len(keys) != len(self.parts[0]):
            return replace(self, parts=())
        values = dict(zip(keys, np.array(self.parts).T, strict=True))
        return replace(self, readings=tuple(y.expression.evaluate(values).tolist()))
