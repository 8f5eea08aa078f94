"""`model.fit`, for use from Python."""

from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from model.refusal import Refusal
from model.stats.basis import Observations
from model.stats.least_squares import Fit, least_squares, linear_terms
from model.support.arrays import Floats
from model.support.i18n import _


def _numbers(values: ArrayLike) -> Floats:
    with suppress(TypeError, ValueError):
        array = np.asarray(values)
        if array.dtype.kind not in "mMc":  # Times would be cast in a unit that nobody chose.
            return array.astype(np.float64, copy=False)
    raise Refusal(_("X, y and the weights must hold a number in every cell."))


def fit(
    X: ArrayLike, y: ArrayLike, *, weights: ArrayLike | None = None, intercept: bool = True
) -> Fit:
    """Least squares of `y` on the columns of `X`, which may be arrays or pandas objects.

    Raises `Refusal`, a `ValueError`, for missing values or where there is no unique answer.
    """
    columns = _numbers(X)
    columns = columns[:, None] if columns.ndim == 1 else columns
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
        labels = getattr(X, "columns", [f"x{n}" for n in range(1, columns.shape[1] + 1)])
        return ["1"] * intercept + [str(label) for label in labels]

    data = Observations(columns.T, response, trust)
    try:
        return least_squares(linear_terms(columns.shape[1], intercept), data, names)
    except Refusal:
        # Checked only now, because a fit that succeeds has shown every value to be finite.
        unusable = np.flatnonzero(~(np.isfinite(columns).all(1) & np.isfinite(response)))
        if not len(unusable):
            raise
        message = _("Row {row} has a missing or infinite value. Remove such rows first.")
        raise Refusal(message.format(row=unusable[0] + 1)) from None
