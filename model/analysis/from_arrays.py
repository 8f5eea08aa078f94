"""Fits any kind of model to numpy arrays, by wrapping them in a table that shares their memory."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.analysis.analysis import Analysis
from model.analysis.classification import with_threshold
from model.document.document import Document
from model.document.numbers import require_number
from model.document.spec import TRIALS, ModelSpec
from model.document.terms import Term
from model.kinds.parameter_edits import with_fixed
from model.kinds.registry import OPTIONS, with_model
from model.refusal import Refusal
from model.support.arrays import Floats, Ints, Mask
from model.support.formatting import format_exact
from model.support.i18n import _
from model.table import Cells, Column, Table
from model.table.table import unique_name


def _as_typed(value: object) -> str:
    if isinstance(value, Mapping):
        return " ".join(f"{name}={_as_typed(each)}" for name, each in value.items())
    if isinstance(value, int | float | np.number | np.bool_):
        return format_exact(float(value))
    return str(value)


def _option_texts(options: Mapping[str, object]) -> dict[str, str]:
    known = {name.replace("-", "_"): name for name in OPTIONS}
    if unknown := options.keys() - known.keys():
        raise TypeError(f"fit() got an unexpected keyword argument {min(unknown)!r}")
    return {known[name]: _as_typed(value) for name, value in options.items() if value is not None}


class Arrays(NamedTuple):
    """What `model.fit` was given."""

    columns: Floats
    """The predictors, one in each row of the array. The row's index becomes its column key."""
    y: NDArray[Any]
    """Numbers or labels."""
    weights: Floats | None
    sigma: Floats | None
    trials: Floats | None
    names: Sequence[str]
    intercept: bool
    model: str | None
    options: Mapping[str, object]
    fixed: Mapping[str, float]
    threshold: float | None = None
    level: float = 0.95
    y_name: str = "y"

    def apart_from(self, *theirs: NDArray[Any] | None) -> Arrays:
        """These arrays, copying each that shares memory with `theirs`, which the caller may
        change."""

        def own(array: Any) -> Any:
            shared = array is not None and any(np.may_share_memory(array, a) for a in theirs)
            return array.copy() if shared else array

        return Arrays._make([*map(own, self[:5]), *self[5:]])

    def at(self, rows: Ints) -> Arrays:
        given = self.weights, self.sigma, self.trials
        weights, sigma, trials = (None if v is None else v[rows] for v in given)
        columns, y = self.columns[:, rows], self.y[rows]
        return self._replace(columns=columns, y=y, weights=weights, sigma=sigma, trials=trials)


def document_of(arrays: Arrays) -> Document:
    columns, y, weights, sigma, trials, names = arrays[:6]
    cells, count = [Cells(column) for column in columns], len(columns)
    cells.append(Cells(np.full(len(y), np.nan), y) if y.dtype == object else Cells(y))
    cells += [Cells(column) for column in (weights, sigma, trials) if column is not None]
    last = "sigma" if sigma is not None else "weights" if trials is None else "trials"
    names = [*names, unique_name(arrays.y_name, names), unique_name(last, [*names, arrays.y_name])]
    table = Table.loaded(list(map(Column.loaded, range(len(cells)), names, cells)))
    xs, weighted = tuple(map(Term.of, range(count))), None if weights is None else count + 1
    spec = ModelSpec(Term.of(count), xs, intercept=arrays.intercept)
    spec = spec.weighted(weighted, None if sigma is None else count + 1)
    options = {**arrays.options, TRIALS: None if trials is None else names[-1]}
    spec = with_model(spec, table, arrays.model, _option_texts(options))
    for name, value in arrays.fixed.items():
        spec = with_fixed(spec, table, name, require_number(_as_typed(value)))
    return with_threshold(Document(spec, table=table, level=arrays.level), arrays.threshold)


def require_usable(usable: Mask) -> None:
    if not usable.all():
        message = _("Row {row} has a value that this model cannot use. Remove such rows first.")
        raise Refusal(message.format(row=int(usable.argmin()) + 1))


def analyse_arrays(arrays: Arrays) -> Analysis:
    analysis = Analysis(document_of(arrays)).finished()
    if analysis.rows_left_out:
        require_usable(analysis.reader.read(slice(0, len(arrays.y))).usable)
    if objection := analysis.fit.objection:
        raise Refusal(objection)
    return analysis
