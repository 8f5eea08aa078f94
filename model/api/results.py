"""The results of `model.fit`. Their methods import the slower modules only when called."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from model.api.inputs import (
    as_numbers,
    in_fitted_order,
    numbered_groups,
)
from model.api.summary import Summary, coefficients_summary, groups_summary
from model.refusal import Refusal
from model.support.arrays import Floats
from model.support.i18n import _
from model.support.lazy import lazy

if TYPE_CHECKING:
    from model.analysis.analysis import Analysis
    from model.api.answers import Inverse, Predicted
    from model.kinds.fitted import Fitted


class _Shown(ABC):
    """A result that shows its coefficients at a prompt or in a notebook."""

    @abstractmethod
    def _brief(self) -> Summary: ...

    def __repr__(self) -> str:
        return repr(self._brief())

    def _repr_html_(self) -> str:
        return self._brief()._repr_html_()


class _Figure:
    """A figure of a `Result`, looked up under its JSON name when it is first wanted."""

    def __init__(self, key: str) -> None:
        self._key = key

    def __get__(self, result: Result | None, _owner: type) -> float:
        return math.nan if result is None else result._figures.get(self._key, math.nan)


@dataclass(frozen=True, eq=False, repr=False)
class Result(_Shown):
    """The result of `fit`. A statistic that the model does not have is NaN."""

    coefficients: Floats
    """The coefficients, with the intercept first; for a curve, its parameters."""
    standard_errors: Floats
    n: int
    _mean: Callable[[Floats], Floats]
    """The fitted mean, as a function of an array with one row for each predictor."""
    _width: int
    _labels: list[Hashable] | None
    _analyse: Callable[[], Analysis]
    _terms: list[str]
    _compute_figures: Callable[[], Mapping[str, float]]
    odds_ratios: Floats | None = None
    """exp(coefficients), for a logistic fit."""
    odds_ratio_ci: Floats | None = None
    """A row with each odds ratio's interval, unless the fit is penalised."""
    rate_ratios: Floats | None = None
    """exp(coefficients), for a Poisson fit."""
    rate_ratio_ci: Floats | None = None
    derived: Mapping[str, float] = field(default_factory=dict)
    """Quantities derived from a curve's parameters, such as its half-life, by JSON name."""

    mse = _Figure("mse")
    loss = _Figure("loss")
    rmse = _Figure("rmse")
    residual_sd = _Figure("residual_sd")
    r = _Figure("r")
    """Pearson's correlation, for a least-squares line in one x."""
    r2 = _Figure("r2")
    """R², which is uncentred if there is no intercept."""
    chi2 = _Figure("chi2")
    chi2_p = _Figure("chi2_p")
    deviance = _Figure("deviance")
    null_deviance = _Figure("null_deviance")
    dispersion = _Figure("dispersion")
    error_rate = _Figure("error_rate")
    auc = _Figure("auc")
    precision = _Figure("precision")
    recall = _Figure("recall")
    penalty = _Figure("lambda")
    """λ, as given or as cross-validation chose it."""

    @lazy
    @np.errstate(all="ignore")
    def _figures(self) -> Mapping[str, float]:
        return self._compute_figures()

    def predict(self, X: ArrayLike) -> Floats:
        """ŷ for each row of `X`; for a logistic fit, the probability of the class that counts as 1.

        If both `X` and the fitted data have column names, the columns are matched by name.
        """
        return self._mean(in_fitted_order(X, self._labels, self._width).T)

    @lazy
    def _analysis(self) -> Analysis:
        return self._analyse()

    @lazy
    @np.errstate(all="ignore")
    def ci(self) -> Floats:
        """A row with each coefficient's confidence interval; NaN if the model has none."""
        if tests := self._analysis.tests:
            return np.column_stack((tests.low, tests.high))
        return np.full((len(self.coefficients), 2), math.nan)

    def predict_intervals(
        self, X: ArrayLike, *, weight: float | None = None, sigma: float | None = None
    ) -> Predicted:
        """ŷ for each row of `X`, with its confidence and prediction intervals.

        After a fit with weights or sigma, a prediction interval needs the new `weight` or `sigma`.
        """
        from model.api.answers import predicted

        return predicted(
            self._analysis, in_fitted_order(X, self._labels, self._width), weight, sigma
        )

    def inverse(
        self,
        y: ArrayLike,
        mean_response: bool = False,
        *,
        weight: float | None = None,
        sigma: float | None = None,
    ) -> Inverse:
        """Solves for the first predictor, given `y`, with any other predictors at their means.

        Several values of `y` are repeat readings of one sample. `mean_response` says that `y` is a
        true mean, such as a limit. Otherwise, a weighted fit needs the sample's `weight` or
        `sigma`.
        """
        from model.api.answers import inverse

        return inverse(self._analysis, as_numbers(y), mean_response, weight, sigma)

    def summary(self) -> Summary:
        """The text that `slopewise fit` prints."""
        from model.api.answers import summary

        return summary(self._analysis)

    def _brief(self) -> Summary:
        figures = {"n": self.n, "R²": self.r2, _("Deviance"): self.deviance}
        return coefficients_summary(self._terms, self.coefficients, self.standard_errors, figures)


@dataclass(frozen=True, eq=False, repr=False)
class GroupedResult(_Shown):
    """The result of `fit` with `by`. `result[label]` is that group's own `Result`."""

    groups: list[Hashable]
    """The labels, in order of first appearance."""
    coefficients: Floats
    """A row for each group, which is NaN if the group has no fit."""
    standard_errors: Floats
    refusals: Mapping[Hashable, str]
    """For each group that has no fit, the reason."""
    _own: Callable[[int], Result]
    _analyse: Callable[[], Analysis]
    _width: int
    _labels: list[Hashable] | None

    @lazy
    def _places(self) -> dict[Hashable, int]:
        return {label: place for place, label in enumerate(self.groups)}

    def __getitem__(self, label: Hashable) -> Result:
        return self._own(self._places[label])

    @property
    def _with_fit(self) -> list[Hashable]:
        return [label for label in self.groups if label not in self.refusals]

    @lazy
    def ci(self) -> Floats:
        """The coefficients' confidence intervals, by group, coefficient and end."""
        ends = np.full((*self.coefficients.shape, 2), math.nan)
        for label in self._with_fit:
            ends[self._places[label]] = self[label].ci
        return ends

    def inverse(
        self,
        y: ArrayLike,
        mean_response: bool = False,
        *,
        weight: float | None = None,
        sigma: float | None = None,
    ) -> dict[Hashable, Inverse]:
        """`Result.inverse` for each group that has a fit, by label."""
        return {
            label: self[label].inverse(y, mean_response, weight=weight, sigma=sigma)
            for label in self._with_fit
        }

    def summary(self) -> Summary:
        """The text that `slopewise fit --by` prints."""
        from model.api.answers import summary

        return summary(self._analyse())

    def _brief(self) -> Summary:
        terms = self[self._with_fit[0]]._terms
        return groups_summary(terms, self.groups, self.coefficients, self.refusals)

    def predict(self, X: ArrayLike, by: ArrayLike) -> Floats:
        """ŷ for each row of `X`, from the fit of its group in `by`; NaN if the group has no fit.

        A single label as `by` applies to all the rows.
        """
        columns = in_fitted_order(X, self._labels, self._width)
        groups, labels = numbered_groups(by if np.ndim(by) else [by] * len(columns), len(columns))
        predicted, order = np.full(len(columns), np.nan), groups.argsort(kind="stable")
        for label, rows in zip(labels, np.split(order, np.bincount(groups).cumsum()), strict=False):
            if label not in self._places:
                raise Refusal(_("The fit has no group “{name}”.").format(name=label))
            if label not in self.refusals:
                predicted[rows] = self[label].predict(columns[rows])
        return predicted


def result_of(
    fitted: Fitted,
    level: float,
    analyse: Callable[[], Analysis],
    width: int,
    labels: list[Hashable] | None,
) -> Result:
    """The `Result` of a fit to `width` columns. `analyse` is called only for further answers."""
    errors = fitted.standard_errors

    def figures() -> dict[str, float]:
        return {each.key: each.value for each in (*fitted.figures(), *fitted.further_figures())}

    def mean(columns: Floats) -> Floats:
        return fitted.scale.measured(fitted.mean(dict(enumerate(columns)), columns.shape[1]))

    return Result(
        fitted.coefficients,
        np.full(len(fitted.coefficients), math.nan) if errors is None else errors,
        n=fitted.n,
        _mean=mean,
        _width=width,
        _labels=labels,
        _analyse=analyse,
        _terms=fitted.names(),
        derived={figure.key: figure.value for figure in fitted.derived()},
        _compute_figures=figures,
        **fitted.ratios(level),
    )
