"""The data of the read-back plot: each standard's deviation from its nominal x, by level."""

from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis
from model.calibration.acceptance import verdict
from model.calibration.read_back import read_back
from model.presentation.answers import x_scale
from model.support.arrays import Floats, Mask
from model.table import Column

MOST_DRAWN = 5_000


class ReadBackPicture(NamedTuple):
    """The data of the read-back plot.

    Levels stand at 0, 1, 2 …, so that the low ones, which matter most, are not crowded.
    """

    column: Column
    levels: Floats
    means: Floats
    limits: Floats | None
    """Each level's limit. Like `means` and `deviations`, it is in per cent of the nominal x."""
    places: Floats
    """Each standard's position along the plot's x axis: the index of its level."""
    deviations: Floats
    """Each standard's deviation from its nominal x; NaN for one that cannot be read back."""
    fails: Mask
    left_out: Mask


def read_back_picture(analysis: Analysis) -> ReadBackPicture:
    """The plot's data. Over `MOST_DRAWN` standards are thinned evenly, keeping the 100 worst."""
    back, result = read_back(analysis), verdict(analysis)
    rows, deviations = np.flatnonzero(back.is_standard), 100 * (back.recovery - 1)
    if len(rows) > MOST_DRAWN:
        worst = np.argpartition(-np.abs(deviations[rows]), 100)[:100]
        rows = np.union1d(rows[:: len(rows) // MOST_DRAWN + 1], rows[worst])
    fails = back.used & ~(result.passes if result else back.is_read)
    return ReadBackPicture(
        x_scale(analysis.profile)[0],
        back.levels.x,
        100 * (back.levels.recovery - 1),
        100 * result.limits if result else None,
        back.level_of[rows].astype(np.float64),
        deviations[rows],
        fails[rows],
        ~back.used[rows],
    )
