"""Whether a boundary parts two classes, decided from the rows and not from how steep a fit is.

`signed` holds the basis functions, one column for each row, negated for the rows of class 0.
"""

import numpy as np

from model.stats.basis import Basis
from model.stats.least_distance import shortest
from model.stats.least_squares import Fit
from model.stats.rank import EPSILON
from model.support.arrays import Floats

_INTERCEPT_FREEDOM = 100.0


def _rounding(signed: Floats, basis: Basis) -> float:
    """Rows that are closer to a boundary than this lie on it."""
    return 64 * EPSILON * float(max(signed.max(), -signed.min()) + np.abs(basis.offsets).max())


def classes_overlap(signed: Floats, plain: Fit) -> bool:
    """False if some boundary has no row on its wrong side, though rows may lie on it.

    With orthonormal functions, the projection of the rows' sum on the cone of such boundaries is
    0 if there are none and at least 1 long otherwise, so there is no fine threshold to choose.
    """
    normals = plain.inverse_factor.T @ signed
    total = normals.sum(1)
    length = float(np.linalg.norm(total))
    if length < 0.5:
        return True
    total /= length
    rounding = _rounding(signed, plain.basis) * float(np.abs(plain.inverse_factor).sum(0).max())
    projection = total + shortest(normals, -(total @ normals) - rounding, rounding)
    return float(np.linalg.norm(projection)) * length < 0.5


def widest_boundary(signed: Floats, basis: Basis) -> Floats | None:
    """The boundary farthest from both classes, ±1 at the nearest rows; None if they touch."""
    scales = 1 / np.linalg.norm(signed, axis=1) * np.sqrt(signed.shape[1])
    if basis.layout.intercept:
        scales[0] *= _INTERCEPT_FREEDOM
    beta: Floats = scales * shortest(signed * scales[:, None], np.ones(signed.shape[1]), 0.01)
    doubt = _rounding(signed, basis) * np.abs(beta).sum()
    return beta if (beta @ signed).min() > 0.5 + doubt else None
