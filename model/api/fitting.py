"""`model.fit`, the entry point from Python.

A plain fit, which is least squares with no options, calls the solver directly. Any other fit goes
through an `Analysis`, as in the window.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import TYPE_CHECKING, Any, overload

import numpy as np
from numpy.typing import ArrayLike

from model.api.inputs import (
    as_matrix,
    as_numbers,
    as_response,
    by_column,
    column_labels,
    column_names,
    naming_missing_values,
    numbered_groups,
    require_finite,
    series_name,
)
from model.api.results import GroupedResult, Result, result_of
from model.refusal import Refusal
from model.stats.basis import Observations
from model.stats.least_squares import Fit, least_squares, linear_terms
from model.support.i18n import _

if TYPE_CHECKING:
    from model.analysis.analysis import Analysis


_MOST_COPIED_CELLS = 100_000
"""A plain fit does not copy a larger X, since the copy would slow it noticeably."""


def _plain_fit(data: Observations, intercept: bool, terms: list[str]) -> Fit:
    return least_squares(linear_terms(len(data[0]), intercept), data, terms.copy)


def _plain_figures(found: Fit) -> dict[str, float]:
    keys = "mse", "loss", "rmse", "residual_sd", "r2"
    return {key: getattr(found, key) for key in keys} | {"r": found.correlation}


def _fingerprint(found: Fit) -> bytes:
    return np.hstack((found.coefficients, found.standard_errors, found.mse)).tobytes()


def _analysis_of_plain_fit(
    data: Observations, intercept: bool, names: list[str], y_name: str, level: float, found: Fit
) -> Analysis:
    """The analysis behind a plain fit. Refuses if the caller has since changed the arrays."""
    from model.analysis.from_arrays import Arrays, analyse_arrays  # slow to import

    with suppress(Refusal):
        if _fingerprint(_plain_fit(data, intercept, ["1", *names])) == _fingerprint(found):
            columns, y, weights = data
            given = by_column(columns.T), y, weights, None, None
            arrays = Arrays(*given, names, intercept, None, {}, {}, None, level, y_name)
            return analyse_arrays(arrays.apart_from(columns, y, weights))
    raise Refusal(_("X, y or the weights have changed since the fit. Fit them again."))


@overload
def fit(X: ArrayLike, y: ArrayLike, *, by: None = None, **options: Any) -> Result: ...
@overload
def fit(X: ArrayLike, y: ArrayLike, *, by: ArrayLike, **options: Any) -> GroupedResult: ...
def fit(
    X: ArrayLike,
    y: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    sigma: ArrayLike | None = None,
    trials: ArrayLike | None = None,
    intercept: bool = True,
    model: str | None = None,
    by: ArrayLike | None = None,
    share: str | Sequence[str] = (),
    fix: Mapping[str, float] | None = None,
    threshold: float | None = None,
    level: float = 0.95,
    **options: object,
) -> Result | GroupedResult:
    """Fit `y` to the columns of `X`, which may be arrays or pandas objects.

    `sigma` holds the known standard deviations of `y`, which the errors then follow from.
    `trials` holds the numbers of trials, among which the `y` of a logistic fit counts successes.
    `by` holds a label for each row, and gives each group a fit. `share` names the parameters that
    the groups have in common, and `fix` gives values to parameters that are not to be estimated.
    `level` is the confidence level of every interval.

    `model` and the options are named as on the command line: `ridge`, `lasso`, `formula`, `start`
    (a dict), `positive`, `threshold` and `variance_ratio`. A formula calls the columns of a
    DataFrame by their names, and others `x`, or `x1`, `x2` … if there are several.

    Raises `Refusal`, a `ValueError`, for missing values or where there is no unique answer.
    """
    shared = [share] if isinstance(share, str) else list(share)
    if shared and by is None:
        raise Refusal(_("share needs groups. Give by, with a label for each row."))
    if trials is not None and (weights is not None or sigma is not None):
        raise Refusal(_("Trials weigh the rows themselves. Leave out weights and sigma."))
    is_plain = (
        model in (None, "linear")
        and not (options or fix)
        and all(each is None for each in (sigma, trials, by, threshold))
    )
    columns, response = as_matrix(X), as_response(y, may_be_labels=not is_plain)
    row_weights = None if weights is None else as_numbers(weights).reshape(-1)
    errors, tries = (None if v is None else as_numbers(v).reshape(-1) for v in (sigma, trials))
    lengths = {
        *(len(part) for part in (response, row_weights, errors, tries) if part is not None),
        *columns.shape[:1],
    }
    if columns.ndim != 2 or not columns.shape[1] or len(lengths) > 1:
        raise Refusal(_("X needs at least one column, and one row for each y and each weight."))
    indexes = [p.index for p in (X, y, weights, sigma, trials, by) if hasattr(p, "iloc")]  # type: ignore[union-attr]
    if not all(indexes[0].equals(index) for index in indexes[1:]):  # type: ignore[union-attr]
        raise Refusal(_("X and y have different indexes. Align them first."))
    if row_weights is not None and not (row_weights > 0).all():
        raise Refusal(_("Every weight must be above zero."))
    if errors is not None:
        if row_weights is not None:
            raise Refusal(_("Give either weights or sigma."))
        if not (errors > 0).all():
            message = _("The sigma of row {row} is missing, zero or negative.")
            raise Refusal(message.format(row=(errors > 0).argmin() + 1))

    if not 0 < level < 1:
        raise Refusal(_("The confidence level lies between 0 and 1, such as 0.95."))
    labels, width = column_labels(X), columns.shape[1]
    names = column_names(labels, width) if labels or width > 1 else ["x"]
    # In a formula, y is always called y.
    y_name = "y" if options.get("formula") else series_name(y, "y")

    if not is_plain:
        from model.analysis.from_arrays import Arrays, analyse_arrays  # slow to import
        from model.analysis.groups_from_arrays import analyse_array_groups, fit_array_groups

        given = by_column(columns), response, row_weights, errors, tries
        arrays = Arrays(*given, names, intercept, model, options, dict(fix or {}), threshold)
        arrays = arrays._replace(level=level, y_name=y_name).apart_from(columns, *given[1:])
        if by is None:
            with naming_missing_values(columns, response):
                analysis = analyse_arrays(arrays)
            return result_of(analysis.fit, level, lambda: analysis, width, labels)
        require_finite(columns, response)
        places, groups = numbered_groups(by, len(response))
        fits, by_name = fit_array_groups(arrays, places, shared), series_name(by, "by")
        whole = cache(partial(analyse_array_groups, arrays, places, shared, groups, by_name))

        @cache
        def own(place: int) -> Result:
            def analyse() -> Analysis:
                return whole().each_group[place] if shared else fits.alone(place)

            return result_of(fits.fitted(place), level, analyse, width, labels)

        refusals = {groups[place]: reason for place, reason in fits.refusals.items()}
        return GroupedResult(
            groups, fits.coefficients, fits.standard_errors, refusals, own, whole, width, labels
        )

    data = Observations(columns.T, response, row_weights)
    if columns.size <= _MOST_COPIED_CELLS:
        weighing = None if row_weights is None else row_weights.copy()
        data = Observations(columns.T.copy(), response.copy(), weighing)
    terms = ["1", *column_names(labels, width)][not intercept :]
    with naming_missing_values(columns, response):
        found = _plain_fit(data, intercept, terms)
    return Result(
        found.coefficients,
        found.standard_errors,
        found.n,
        found.predict,
        width,
        labels,
        partial(_analysis_of_plain_fit, data, intercept, names, y_name, level, found),
        ["1", *names][not intercept :],
        partial(_plain_figures, found),
    )
