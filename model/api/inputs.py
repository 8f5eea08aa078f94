"""Arrays, lists and pandas objects from a Python caller, checked and made into arrays."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from model.refusal import Refusal
from model.stats.passes import map_blocks
from model.support.arrays import Floats, Ints
from model.support.i18n import _


def as_numbers(values: ArrayLike) -> Floats:
    with suppress(TypeError, ValueError):
        array = np.asarray(values)
        if array.dtype.kind not in "mMc":  # Times would be cast in a unit that nobody chose.
            return array.astype(np.float64, copy=False)
    raise Refusal(_("X, y and the weights must hold a number in every cell."))


def as_response(y: ArrayLike, may_be_labels: bool) -> NDArray[Any]:
    """y as numbers or, where allowed, as class labels, among which a non-string is missing."""
    if may_be_labels and np.asarray(y).dtype.kind in "OU":
        cells = np.asarray(y, object).reshape(-1).tolist()
        if any(isinstance(cell, str) for cell in cells):
            return np.array([cell if isinstance(cell, str) else "" for cell in cells], object)
    return as_numbers(y).reshape(-1)


def as_matrix(X: ArrayLike) -> Floats:
    numbers = as_numbers(X)
    return numbers[:, None] if numbers.ndim == 1 else numbers


def by_column(columns: Floats) -> Floats:
    """The transpose in C order, so that each predictor, read many times, is contiguous."""
    if columns.flags.f_contiguous:
        return columns.T
    transposed = np.empty(columns.shape[::-1])
    # Copy in blocks: a single copy would read every row from memory once for each column.
    map_blocks(lambda rows: np.copyto(transposed[:, rows], columns[rows].T), len(columns))
    return transposed


def column_labels(X: ArrayLike) -> list[Hashable] | None:
    return list(X.columns) if hasattr(X, "columns") else None


def column_names(labels: list[Hashable] | None, count: int) -> list[str]:
    return [str(label) for label in labels or (f"x{n}" for n in range(1, count + 1))]


def in_fitted_order(X: ArrayLike, fitted: list[Hashable] | None, width: int) -> Floats:
    """X as a matrix, with its columns in the order of `fitted`, the column labels of the fit."""
    columns, given = as_matrix(X), column_labels(X)
    if given and fitted and given != fitted:
        places = [given.index(label) for label in fitted if given.count(label) == 1]
        columns = columns[:, places]
    if columns.shape[1:] != (width,):
        message = _("X needs the columns that were fitted: {names}.")
        raise Refusal(message.format(names=", ".join(column_names(fitted, width))))
    return columns


def numbered_groups(by: Any, count: int) -> tuple[Ints, list[Hashable]]:
    """Each row's group, numbered in order of first appearance, and the groups' labels."""
    import pandas as pd  # slow to import

    # As objects, the labels in a list stay as they were written: numpy would make 1 into "1".
    cells = np.asarray(by, None if hasattr(by, "dtype") else object)
    if cells.shape != (count,):
        raise Refusal(_("by needs one label for each row of X."))
    groups, labels = pd.factorize(by if hasattr(by, "iloc") else cells)
    if (groups < 0).any():
        raise _incomplete_row(groups.argmin())
    return groups, labels.tolist()


def require_finite(columns: Floats, response: NDArray[Any]) -> None:
    finite = np.isfinite(columns)
    usable = response != "" if response.dtype == object else np.isfinite(response)
    if not (usable.all() and finite.all()):
        usable &= finite.all(1)
        raise _incomplete_row(usable.argmin()) from None


def _incomplete_row(index: np.intp) -> Refusal:
    message = _("Row {row} has a missing or infinite value. Remove such rows first.")
    return Refusal(message.format(row=index + 1))


@contextmanager
def naming_missing_values(columns: Floats, response: NDArray[Any]) -> Iterator[None]:
    """Rewords a refusal to name the first row with a missing value, if there is such a row."""
    try:
        yield
    except Refusal:
        require_finite(columns, response)
        raise


def series_name(values: object, default: str) -> str:
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name.strip() else default
