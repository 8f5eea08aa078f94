"""Groups standards or QCs into levels by their nominal x, and finds the anchor points: end levels
that are fitted but not judged."""

from collections.abc import Sequence

import numpy as np

from model.support.arrays import Floats, Ints, Mask, Texts

SAME_LEVEL = 1.04
"""Nominal values within this ratio are taken for separate weighings of one level."""


def means_by(indices: Ints, x: Floats) -> Floats:
    """The mean of the x that share each index. It is exact where those x are all equal."""
    one = np.zeros(indices.max(initial=-1) + 1)
    one[indices] = x
    return one + np.bincount(indices, x - one[indices]) / np.bincount(indices)


def level_indices(x: Floats, labels: Texts | None) -> Ints:
    """The index of each positive x's level, from 0 for the lowest. If every row has a label in the
    Level column, the `labels` define the levels."""
    ratio = SAME_LEVEL
    if labels is not None and len(labels) and (labels != "").all():
        indices = np.unique(labels, return_inverse=True)[1]
        x, ratio = means_by(indices, x)[indices], 1.0
    distinct, starts, start = np.unique(x), [], 0
    while start < len(distinct):
        starts.append(start)
        start = int(distinct.searchsorted(distinct[start] * ratio, "right"))
    return distinct[starts].searchsorted(x, "right") - 1


def at_level(x: Floats, level: float) -> Mask:
    return (x <= level * SAME_LEVEL) & (level <= x * SAME_LEVEL)


def are_anchors(x: Floats, anchors: Sequence[float]) -> Mask:
    """Which standards are at one of the `anchors` levels, and beyond all the other standards."""
    named = np.zeros(len(x), bool)
    for level in anchors:
        named |= at_level(x, level) & (x > 0)
    if not len(others := x[~named & (x > 0)]):
        return np.zeros(len(x), bool)
    beyond: Mask = (x < others.min()) | (x > others.max())
    return named & beyond
