"""How well log odds tell two classes apart: the confusion matrix and the ROC curve."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np
from scipy import special

from model.support.arrays import Floats, Mask

USUAL_THRESHOLD = 0.5
_DECIMALS = 8
"""Log odds are compared to this many decimals, so that rounding errors never break a tie."""
_MOST_STEPS = 500


def _score(probabilities: Floats | float) -> Floats:
    scores: Floats = np.round(special.logit(np.asarray(probabilities, np.float64)), _DECIMALS)
    return scores


def counts_as_one(probabilities: Floats | float, threshold: float) -> Mask:
    return _score(probabilities) >= _score(threshold)


def _share(part: float, whole: float) -> float:
    return part / whole if whole else math.nan


class Confusion(NamedTuple):
    """A confusion matrix. A rate whose denominator is 0 is NaN."""

    true_negatives: float
    false_positives: float
    false_negatives: float
    true_positives: float

    @property
    def error_rate(self) -> float:
        return _share(self.false_positives + self.false_negatives, sum(self))

    @property
    def precision(self) -> float:
        return _share(self.true_positives, self.true_positives + self.false_positives)

    @property
    def recall(self) -> float:
        return _share(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def false_positive_rate(self) -> float:
        return _share(self.false_positives, self.false_positives + self.true_negatives)


class _Ranked(NamedTuple):
    """The scores of one class, in ascending order."""

    scores: Floats
    cumulative: Floats
    """The number of cases before each score, and then the total."""

    @classmethod
    def of(cls, scores: Floats, counts: Floats) -> _Ranked:
        present = np.flatnonzero(counts > 0)  # Indexing by an irregular mask is much slower.
        scores, counts = scores.take(present), counts.take(present)
        if (counts == 1).all():  # Sorting the values alone is several times as fast.
            return cls(np.sort(scores), np.arange(len(scores) + 1.0))
        order = scores.argsort()
        return cls(scores[order], np.append(0, counts[order].cumsum()))

    @property
    def total(self) -> float:
        return float(self.cumulative[-1])

    def below(self, cuts: Floats) -> Floats:
        return self.cumulative[self.scores.searchsorted(cuts)]

    def quantiles(self) -> Floats:
        if len(self.scores) <= _MOST_STEPS:
            return self.scores
        shares = np.linspace(0, self.total, _MOST_STEPS)
        return self.scores[self.cumulative[1:].searchsorted(shares)]


class RocCurve(NamedTuple):
    """The ROC curve from (0, 0) to (1, 1). A point holds for thresholds just below its
    probability."""

    false_positive_rates: Floats
    recalls: Floats
    probabilities: Floats


class Ranking(NamedTuple):
    """Both classes sorted by log odds, after which any threshold takes logarithmic time."""

    negatives: _Ranked
    positives: _Ranked

    @classmethod
    def of(cls, log_odds: Floats, y: Floats, weights: Floats | None = None) -> Ranking:
        """Ranks rows that each stand for `weights` cases, of which the share `y` are positive."""
        scores, cases = np.round(log_odds, _DECIMALS), 1.0 if weights is None else weights
        positives = np.round(cases * y, _DECIMALS)
        return cls(_Ranked.of(scores, cases - positives), _Ranked.of(scores, positives))

    @property
    def has_both_classes(self) -> bool:
        return all(ranked.total for ranked in self)

    def confusion(self, threshold: float) -> Confusion:
        rejected, missed = (float(ranked.below(_score(threshold))) for ranked in self)
        return Confusion(
            rejected, self.negatives.total - rejected, missed, self.positives.total - missed
        )

    def area(self) -> float:
        """The area under the ROC curve: the chance that a positive outranks a negative, with a tie
        counting half."""
        negatives, positives = self
        up_to = negatives.cumulative[negatives.scores.searchsorted(positives.scores, "right")]
        wins = np.diff(positives.cumulative) @ (negatives.below(positives.scores) + up_to) / 2
        return _share(float(wins), negatives.total * positives.total)

    def curve(self) -> RocCurve:
        """The ROC curve of a ranking that `has_both_classes`, thinned if it has many steps."""
        cuts = np.append(np.inf, np.union1d(*(ranked.quantiles() for ranked in self))[::-1])
        across, up = (1 - ranked.below(cuts) / ranked.total for ranked in self)
        return RocCurve(across, up, special.expit(cuts))
