"""`model.fit`, for use from Python."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from model.refusal import Refusal
from model.stats.basis import Observations
from model.stats.least_squares import least_squares, linear_terms
from model.support.arrays import Floats
from model.support.i18n import _


def _numbers(values: ArrayLike) -> Floats:
    with suppress(TypeError, ValueError):
        array = np.asarray(values)
        if array.dtype.kind not in "mMc":  # Times would be cast in a unit that nobody chose.
            return array.astype(np.float64, copy=False)
    raise Refusal(_("X, y and the weights must hold a number in every cell."))


def _matrix(X: ArrayLike) -> Floats:
    numbers = _numbers(X)
    return numbers[:, None] if numbers.ndim == 1 else numbers


def _labels(X: ArrayLike) -> list[Hashable] | None:
    return list(X.columns) if hasattr(X, "columns") else None


def _names(labels: list[Hashable] | None, count: int) -> list[str]:
    return [str(label) for label in labels or (f"x{n}" for n in range(1, count + 1))]


@dataclass(frozen=True, eq=False)
class Result:
    """What `fit` found. A figure that does not exist is NaN."""

    coefficients: Floats
    """The intercept first."""
    standard_errors: Floats
    mse: float
    loss: float
    rmse: float
    residual_sd: float
    r2: float
    """Uncentred if there is no intercept."""
    n: int
    _mean: Callable[[Floats], Floats] = field(repr=False)
    """Takes a row for each predictor."""
    _width: int = field(repr=False)
    _labels: list[Hashable] | None = field(repr=False)

    def predict(self, X: ArrayLike) -> Floats:
        """ŷ for each row of `X`. Columns that have names, and had them in the fit, go by name."""
        columns, given, fitted = _matrix(X), _labels(X), self._labels
        if given and fitted and given != fitted:
            places = [given.index(label) for label in fitted if given.count(label) == 1]
            columns = columns[:, places]
        if columns.shape[1:] != (self._width,):
            message = _("X needs the columns that were fitted: {names}.")
            raise Refusal(message.format(names=", ".join(_names(fitted, self._width))))
        return self._mean(columns.T)


def fit(
    X: ArrayLike, y: ArrayLike, *, weights: ArrayLike | None = None, intercept: bool = True
) -> Result:
    """Least squares of `y` on the columns of `X`, which may be arrays or pandas objects.

    Raises `Refusal`, a `ValueError`, for missing values or where there is no unique answer.
    """
    columns = _matrix(X)
    response = _numbers(y).reshape(-1)
    trust = None if weights is None else _numbers(weights).reshape(-1)
    lengths = {len(response), len(response if trust is None else trust), *columns.shape[:1]}
    if columns.ndim != 2 or not columns.shape[1] or len(lengths) > 1:
        raise Refusal(_("X needs at least one column, and one row for each y and each weight."))
    indexes = [part.index for part in (X, y, weights) if hasattr(part, "iloc")]  # type: ignore[union-attr]
    if not all(indexes[0].equals(index) for index in indexes[1:]):  # type: ignore[union-attr]
        raise Refusal(_("X and y have different indexes. Align them first."))
    if trust is not None and not (trust > 0).all():
        raise Refusal(_("Every weight must be above zero."))

    def names() -> list[str]:
        named = _names(_labels(X), columns.shape[1])
        return ["1", *named] if intercept else named

    data = Observations(columns.T, response, trust)
    try:
        found = least_squares(linear_terms(columns.shape[1], intercept), data, names)
    except Refusal:
        # Checked only now, because a fit that succeeds has shown every value to be finite.
        unusable = np.flatnonzero(~(np.isfinite(columns).all(1) & np.isfinite(response)))
        if not len(unusable):
            raise
        message = _("Row {row} has a missing or infinite value. Remove such rows first.")
        raise Refusal(message.format(row=unusable[0] + 1)) from None
    return Result(
        found.coefficients,
        found.standard_errors,
        found.mse,
        found.loss,
        found.rmse,
        found.residual_sd,
        found.r2,
        found.n,
        found.predict,
        columns.shape[1],
        _labels(X),
    )
