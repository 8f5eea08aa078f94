"""What the Sample again page is set to show."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from model.teaching.sampling import ErrorDecomposition, Experiment, Samples

MOST_TRIED = 12


class Picture(Enum):
    """The charts that “Sample again” shows: estimates and intervals, or bias and variance."""

    INTERVALS = auto()
    ERRORS = auto()


class TriedModel(NamedTuple):
    experiment: Experiment
    fits: int
    """The number of samples that the model could be fitted to."""
    errors: ErrorDecomposition


@dataclass(frozen=True)
class Sampling:
    """The settings of the Sample again page, and the models that it has compared."""

    count: int = 0
    """How many samples are wanted."""
    picture: Picture = Picture.INTERVALS
    coefficient: int | None = None
    """The index of the coefficient to show. None means the first after any intercept."""
    tried: tuple[TriedModel, ...] = ()
    """The latest models of one recipe, the newest last."""

    def recording(self, samples: Samples) -> Sampling:
        """These settings, with the errors of this model added to those that were tried."""
        if samples.errors is None:
            return self
        new = samples.experiment
        others = [
            old
            for old in self.tried
            if old.experiment.recipe == new.recipe and old.experiment.spec != new.spec
        ]
        latest = TriedModel(new, len(samples.trials), samples.errors)
        return replace(self, tried=(*others, latest)[-MOST_TRIED:])
