"""The weights at which |y − terms·weights|²/2 + λ·Σ|weights| is least, with exact zeros."""

import numpy as np
from scipy.linalg import lapack

from model.stats.factor import triangulate
from model.stats.least_distance import multipliers
from model.stats.rank import EPSILON
from model.support.arrays import Floats

_MOST_GUESSES = 12
_WORST_CONDITION = 1e7


def lasso(terms: Floats, y: Floats, strength: float) -> Floats:
    """The fitted values are the shortest that leave no term more correlated than λ with the rest.

    That settles which weights are 0, and the signs of the others, in a finite number of steps.
    """
    pulls, weights = y @ terms, np.zeros(terms.shape[1])
    if np.abs(pulls).max() <= strength * (1 + 1e-14):
        return weights
    length = float(np.linalg.norm(y))
    bounds = (np.concatenate((pulls, -pulls)) - strength) / length
    shares = multipliers(np.hstack((terms, -terms)), bounds)
    weights = (shares[: len(pulls)] - shares[len(pulls) :]) * (length / (1 - bounds @ shares))
    # Solving again for the terms that are kept wins back the digits that `pulls` lost.
    kept = np.flatnonzero(weights)
    if not len(kept):
        return weights
    signs, factor = np.sign(weights[kept]), triangulate(np.vstack((terms.T[kept], y)))
    shrinkage, singular = lapack.dtrtrs(factor[:-1, :-1], signs * strength, trans=1)
    polished = lapack.dtrtrs(factor[:-1, :-1], factor[:-1, -1] - shrinkage)[0]
    if not singular and (polished * signs > 0).all():
        weights[kept] = polished
    # A term that only ties with λ, such as a copy of another, is left with a weight of rounding.
    return np.where(np.abs(weights) > 16 * EPSILON * length, weights, 0.0)


def lasso_from(signs: Floats, products: Floats, pulls: Floats, strength: float) -> Floats | None:
    """By mending a guess at the signs until the answer bears it out; None if it does not soon.

    `products` are those of the terms with each other, and `pulls` those with y.
    """
    for _guess in range(_MOST_GUESSES):
        weights, kept = np.zeros(len(signs)), np.flatnonzero(signs)
        if len(kept):
            own = products[kept][:, kept]
            factor, solved, failed = lapack.dposv(own, pulls[kept] - strength * signs[kept])
            if failed or lapack.dpocon(factor, np.abs(own).sum(0).max())[0] * _WORST_CONDITION < 1:
                return None
            weights[kept] = solved
        left = pulls - products @ weights
        crossed = weights * signs < 0
        wanted = (signs == 0) & (np.abs(left) > strength * (1 + 1e-12))
        if crossed.any():
            signs = np.where(crossed, 0.0, signs)
        elif wanted.any():
            signs = np.where(wanted, np.sign(left), signs)
        else:
            return weights
    return None
