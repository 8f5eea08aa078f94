"""`Fitted`, the interface of a fitted model of any kind, and the figures that several kinds share.

W is the vector of coefficients. Training rows are those that the model is fitted to.
"""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas

from model.document.response import Response
from model.document.rows import RowReader, RowValues, Values
from model.kinds.design import Levels, places_among
from model.kinds.parameters import Parameters
from model.refusal import Refusal
from model.stats.agreement import IDENTITY, Agreement
from model.stats.derived import CoefficientFormula
from model.stats.distributions import t_quantile
from model.stats.factor import row_norms
from model.stats.families import GAUSSIAN, Family
from model.stats.inference import CoefficientTests, coefficient_tests
from model.stats.inverse import Curve, Interval, Trace
from model.support.arrays import Floats, Mask
from model.support.i18n import _
from model.support.lazy import lazy

if TYPE_CHECKING:
    from model.stats.checks.base import Checks, Finding

DERIVED = "derived."
"""Begins the key of a figure that the user has typed."""


class GroupRanges(NamedTuple):
    """The range of each numeric predictor within each group of one categorical predictor."""

    labels: tuple[str, ...]
    low: Floats
    high: Floats
    """Like `low`, has a row for each numeric predictor and a column for each label."""

    @classmethod
    def of(cls, labels: NDArray[Any], lows: Sequence[Floats], highs: Sequence[Floats]) -> Self:
        """The least of `lows` and the greatest of `highs` under each distinct label."""
        distinct = tuple(dict.fromkeys(labels.tolist()))
        groups, low = places_among(distinct, labels), np.full((len(lows), len(distinct)), np.inf)
        high = -low
        for predictor in range(len(lows)):
            np.minimum.at(low[predictor], groups, lows[predictor])
            np.maximum.at(high[predictor], groups, highs[predictor])
        return cls(distinct, low, high)

    @classmethod
    def merged(cls, parts: Sequence[GroupRanges]) -> Self:
        labels, lows, highs = zip(*parts, strict=True)
        every = np.array([*itertools.chain(*labels)], object)
        return cls.of(every, [*np.hstack(lows)], [*np.hstack(highs)])


class Extent(NamedTuple):
    """The count, ranges and sums of some training rows. The arrays follow `RowReader.numeric`."""

    n: int
    test_rows: int
    low: Floats
    """The lowest value of each numeric predictor; `high` has the highest."""
    high: Floats
    sums: Floats
    within: Mapping[int, GroupRanges]
    """The ranges within groups, by the key of the categorical predictor."""

    @classmethod
    def of(cls, reader: RowReader, training: RowValues, test_rows: int) -> Extent:
        numeric, n = reader.numeric, len(training.y)
        x = [training.values[key] for key in numeric]
        return cls(
            n,
            test_rows,
            np.array([column.min(initial=np.inf) for column in x]),
            np.array([column.max(initial=-np.inf) for column in x]),
            np.array([column.sum() for column in x]),
            {key: GroupRanges.of(training.values[key], x, x) for key in reader.groups if x},
        )

    @classmethod
    def merged(cls, parts: Sequence[Extent]) -> Extent:
        counts, tests, lows, highs, sums, within = zip(*parts, strict=True)
        ends = np.array(lows).min(0), np.array(highs).max(0)
        ranges = {key: GroupRanges.merged([part[key] for part in within]) for key in within[0]}
        return cls(sum(counts), sum(tests), *ends, np.array(sums).sum(0), ranges)

    def reaching(self, reader: RowReader, row: RowValues) -> Extent:
        """The extent with its ranges stretched to include a row that is being dragged."""
        stretched = Extent.merged([self, Extent.of(reader, row, 0)])
        return stretched._replace(n=self.n, sums=self.sums)


class Figure(NamedTuple):
    """A named statistic of a fit, such as R² or a half-life."""

    key: str
    """The figure's name in JSON."""
    label: str
    value: float
    """NaN if the figure does not exist, or is not computed yet."""
    tip: str = ""
    se: float = math.nan
    interval: Interval | None = None


Mover = Callable[[RowReader], "Fitted"]
"""Refits a table that differs from the fit's own only in the numbers of one row."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Fitted(ABC):
    """A fitted model.

    Methods take the predictors by column key; one value stands for all `count` rows.
    """

    script_template: ClassVar[str]
    """The template, in resources/templates/script, of the exported Python script."""

    follows_every_move: ClassVar[bool] = False
    """Whether the `Mover` from `dragging` copes with a row that joins or leaves the fit."""

    shares_parameters: ClassVar[bool] = False
    """Whether this is one group's part of a joint fit, whose intervals refit the other groups."""

    compares_methods: ClassVar[bool] = False
    """Whether x and y measure the same thing, so that the line is judged against y = x."""

    reader: RowReader
    extent: Extent
    provisional: bool = False
    """Whether this is an approximation made during a drag, which may differ from a fresh fit."""

    @property
    def n(self) -> int:
        return self.extent.n

    @property
    def levels(self) -> Levels:
        return {}

    @property
    @abstractmethod
    def coefficients(self) -> Floats:
        """The estimated coefficients, W."""

    @property
    @abstractmethod
    def standard_errors(self) -> Floats | None:
        """The coefficients' standard errors; None if this kind has none, NaN with no residual
        degrees of freedom."""

    @property
    @abstractmethod
    def dof(self) -> float:
        """The residual degrees of freedom, for the t quantile."""

    @property
    @abstractmethod
    def y_scale(self) -> float:
        """About how much `mean` varies over the rows."""

    @property
    def family(self) -> Family:
        return GAUSSIAN

    @property
    def noise_sd(self) -> float:
        """The standard deviation of a new reading of weight 1; NaN if it is unknown, or unless the
        family `has_noise`."""
        return math.nan

    @property
    def deviance(self) -> float | None:
        """The weighted SSE, or the family's deviance, by which nested models are tested; None
        where such a test is not valid."""
        return None

    @property
    def is_exact(self) -> bool:
        """Whether the fit passes through every row, so that residuals are only rounding."""
        return False

    @property
    def objection(self) -> str | None:
        """Why the coefficients are not valid estimates, although the fit can be drawn; None if they
        are."""
        return None

    @property
    def shows_least_squares(self) -> bool:
        """Whether the least-squares fit is drawn beside this one, for comparison."""
        return False

    @lazy
    def scale(self) -> Response:
        """The transform between `mean` and the plotted y, such as a logarithm or the logit link."""
        return Response.of(self.reader.response)

    @abstractmethod
    def names(self, typeset: bool = False) -> list[str]:
        """The names of the coefficients."""

    def aliases(self) -> Parameters:
        """The other names by which options and formulas may call each coefficient."""
        return dict.fromkeys(self.names(), ())

    @lazy
    def is_fixed(self) -> Mask:
        """Which coefficients were given, not estimated."""
        fixed = dict(self.reader.spec.fixed)
        if not fixed:
            return np.zeros(len(self.coefficients), bool)
        return np.array([name in fixed for name in self.names()])

    def labels(self) -> list[str]:
        """The coefficients' names as the table of W shows them."""
        return self.names(typeset=True)

    @abstractmethod
    def digits(self) -> list[int]:
        """The significant digits that each coefficient needs for the equation to reproduce the
        predictions."""

    @abstractmethod
    def equation(self) -> str: ...

    def notes(self) -> list[str]:
        """What a reader must know to use the equation."""
        return []

    @abstractmethod
    def figures(self) -> list[Figure]:
        """The main figures of goodness of fit."""

    def further_figures(self) -> list[Figure]:
        """The figures of goodness of fit that the first page has no room for."""
        return []

    def tests(self, level: float) -> CoefficientTests | None:
        """The tests and intervals of the coefficients; None for a kind that has neither."""
        if self.standard_errors is None:
            return None
        null = IDENTITY if self.compares_methods else 0.0
        return coefficient_tests(self.coefficients, self.standard_errors, self.dof, level, null)

    @np.errstate(over="ignore")
    def ratios(self, level: float) -> dict[str, Floats | None]:
        """The odds ratios or rate ratios, exp(W), and then a row with each one's interval, by
        their JSON names. Empty unless the link gives them a meaning."""
        if not (name := self.family.link.multiplies):
            return {}
        tests = self.tests(level)
        intervals = np.exp(np.column_stack((tests.low, tests.high))) if tests else None
        return {f"{name}_ratios": np.exp(self.coefficients), f"{name}_ratio_ci": intervals}

    def agreement(self, rows: RowValues) -> Agreement:
        """The differences between the methods. Every fit that `compares_methods` implements it."""
        raise NotImplementedError

    def sensitivity(self) -> Floats | None:
        """S such that S·Sᵀ has the coefficients' correlations; None if the kind knows of none."""
        return None

    @lazy
    @np.errstate(all="ignore")
    def covariance_root(self) -> Floats:
        """C with C·Cᵀ = Cov(W), in which a fixed coefficient has zeros; NaN if it is unknown."""
        root, errors = self.sensitivity(), self.standard_errors
        if root is None or errors is None:
            return np.full((len(self.coefficients), 1), np.nan)
        norms = row_norms(root)[:, None]
        return np.where(
            self.is_fixed[:, None], 0, root / np.where(norms, norms, 1) * errors[:, None]
        )

    def estimate(self, formula: CoefficientFormula) -> tuple[float, float]:
        """The formula's value, and its standard error by the delta method."""
        value, changes = formula.at(self.coefficients, self.covariance_root)
        return value, math.nan if self.is_fixed[formula.places].all() else math.hypot(*changes)

    def interval(self, formula: CoefficientFormula, level: float) -> Interval:
        """The formula's confidence interval. An end that the rows do not set is infinite."""
        value, error = self.estimate(formula)
        margin = t_quantile(level, self.dof) * error
        return value - margin, value + margin

    def derived_figure(self, key: str, label: str, text: str, level: float | None) -> Figure:
        try:
            formula = CoefficientFormula.of(text, self.aliases())
        except Refusal as refusal:  # The model has changed since the formula was typed.
            return Figure(key, label, math.nan, str(refusal))
        value, error = self.estimate(formula)
        interval = None if level is None else self.interval(formula, level)
        return Figure(key, label, value, text, error, interval)

    def derived(self, level: float | None = None) -> list[Figure]:
        """Quantities derived from the coefficients, such as a half-life, and then the user's own.

        Without a `level` they have no intervals, which for a curve take passes over the rows.
        """
        return [
            self.derived_figure(DERIVED + name, name, text, level)
            for name, text in self.reader.spec.derived
        ]

    def doubts(self, level: float, of_coefficients: bool = True) -> list[Finding]:
        """Findings on what the rows leave undetermined: of the derived quantities, and of W."""
        return []

    @abstractmethod
    def mean(self, values: Values, count: int) -> Floats:
        """The fitted value at each row, before `scale` undoes any transform or link."""

    @abstractmethod
    def mean_and_error(self, values: Values, count: int) -> tuple[Floats, Floats]:
        """The fitted mean and its standard error, which is NaN where it is unknown."""

    @abstractmethod
    def slopes(self, values: Values, key: int) -> Floats:
        """The partial derivative of `mean` with respect to one predictor."""

    @abstractmethod
    def curve(self, trace: Trace, key: int, ends: Interval, held: Values) -> Curve:
        """The `trace` along one predictor, with what is known of its shape, for finding x from
        y."""

    def along(self, key: int, ends: Interval, held: Values) -> Curve:
        """The fit as a `curve` along one predictor, with the others at their `held` values."""
        trace = Trace(
            lambda x: self.mean({**held, key: x}, len(x)),
            lambda x: self.mean_and_error({**held, key: x}, len(x)),
            lambda x: self.slopes({**held, key: x}, key),
            self.y_scale,
        )
        return self.curve(trace, key, ends, held)

    def fitted_and_residuals(self, rows: RowValues) -> tuple[Floats, Floats]:
        """The fitted values and the residuals, on the scale of `rows.y`."""
        fitted = self.mean(rows.values, len(rows.y))
        return fitted, rows.y - fitted

    def has_fit(self, rows: RowValues) -> Mask:
        """Which rows have a fit: all but those of a group that could not be fitted."""
        return np.ones(len(rows.y), bool)

    def x_residuals(self, residuals: Floats) -> Floats:
        """Each row's measured x less its estimated true x; zero for kinds that take x as exact."""
        return np.zeros_like(residuals)

    def residual_checks(self, rows: RowValues) -> Checks:
        """The residual diagnostics (plots, outliers, curvature) of the fit's training rows."""
        from model.stats.checks.base import Checks

        return self._checks_of_type(Checks, rows)

    def _checks_of_type(
        self, of_type: Callable[..., Checks], rows: RowValues, **own: object
    ) -> Checks:
        fitted, residuals = self.fitted_and_residuals(rows)
        if self.is_exact:
            residuals = np.zeros(len(fitted))
        return of_type(y=rows.y, fitted=fitted, residuals=residuals, weights=rows.weights, **own)

    def dragging(self, row: int) -> Mover | None:
        """A quick refitter for a drag of this row; None where fitting afresh is quick enough."""
        return None

    def at_threshold(self, threshold: float) -> Self:
        """The same fit, with any figures of classification counted at this threshold."""
        return self

    @property
    def is_finished(self) -> bool:
        return True

    def finished(self) -> Self:
        """The fit refined to full precision, which may take a pass over every row."""
        return self


def squared_error_figures(norm: float, n: int) -> tuple[Figure, Figure]:
    """MSE and RMSE, from √SSE."""
    return (
        Figure("mse", _("MSE"), norm * norm / n, _("Mean squared error: SSE/n")),
        Figure("rmse", _("RMSE"), norm / math.sqrt(n), _("Root mean squared error: √(SSE/n)")),
    )


def loss_figure(mse: float) -> Figure:
    return Figure("loss", _("Loss L(W)"), mse / 2, _("Loss: L(W) = SSE/2n"))


def residual_sd_figure(sd: float) -> Figure:
    tip = _("Residual standard deviation: √(SSE/(n − p)). Many textbooks call s² the MSE.")
    return Figure("residual_sd", _("Residual SD s"), sd, tip)


def r2_figure(r2: float, intercept: bool) -> Figure:
    if intercept:
        return Figure("r2", "R²", r2, _("The share of the variation explained: 1 − SSE/Σ(y − ȳ)²"))
    tip = _("Without an intercept, R² is uncentred: 1 − SSE/Σy²")
    return Figure("r2", _("R² (uncentred)"), r2, tip)


def total_norm(y: Floats, weights: Floats | None, intercept: bool = True) -> float:
    """√Σw·(y − ȳ)², against which R² measures a fit."""
    gaps = y - np.average(y, weights=weights) if intercept else y
    return weighted_norm(gaps, weights)


def weighted_norm(values: Floats, weights: Floats | None) -> float:
    return float(blas.dnrm2(values if weights is None else values * np.sqrt(weights)))
