"""Least-distance programming: the shortest x with x·normals ≥ bounds."""

import numpy as np

from model.support.arrays import Floats, Ints
from model.support.progress import checkpoint

_ADDED_AT_ONCE = 512


def multipliers(normals: Floats, bounds: Floats) -> Floats:
    """The multipliers u ≥ 0, positive only for active bounds, with x = normals·u / (1 − bounds·u).

    This is Lawson and Hanson's reduction to non-negative least squares.
    """
    from scipy.optimize import nnls  # slow to import

    target = np.zeros(len(normals) + 1)
    target[-1] = 1
    return nnls(np.vstack((normals, bounds)), target, maxiter=100 * (len(bounds) + len(target)))[0]


def shortest(normals: Floats, bounds: Floats, slack: float) -> Floats:
    """The shortest x that meets every bound within `slack`. If there is none, x breaks a bound.

    Few of many bounds are active, so they are added as they are found violated.
    """
    x: Floats = np.zeros(len(normals))
    heeded: Ints = np.empty(0, np.intp)
    while True:
        checkpoint(0)
        shortfall = bounds - x @ normals
        broken = np.flatnonzero(shortfall > slack)
        if not len(broken) or (shortfall[heeded] > slack).any():
            return x
        if len(broken) > _ADDED_AT_ONCE:
            worst = np.argpartition(-shortfall[broken], _ADDED_AT_ONCE)[:_ADDED_AT_ONCE]
            broken = np.union1d(broken[worst], broken[:: len(broken) // _ADDED_AT_ONCE])
        heeded = np.concatenate((heeded, broken))
        met = heeded[multipliers(normals[:, heeded], bounds[heeded]) > 0]
        x = np.asarray(np.linalg.lstsq(normals[:, met].T, bounds[met])[0], float)
