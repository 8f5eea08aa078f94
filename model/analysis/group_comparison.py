"""Tests whether the fits of several groups differ, and gives ratios of their EC50s or rates."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from model.analysis.analysis import Analysis, GroupAnalysis
from model.analysis.extra_squares import NestedTest
from model.formula import from_stored
from model.formula.evaluation import Evaluator
from model.kinds.fitted import Figure, Fitted
from model.kinds.group_outcomes import attempt
from model.kinds.grouped import GroupedFit
from model.stats.curves.named import NAMED_CURVES
from model.stats.distributions import t_quantile
from model.stats.inverse import Interval
from model.support.arrays import Floats
from model.table.roles import Role

_RATES = "k", "r", "Km"
"""The parameters that are compared where a curve has no EC50."""


class Comparison(NamedTuple):
    """A test of separate fits against a simpler model: one fit for all, or shared parameters."""

    test: NestedTest
    groups: tuple[str, ...]
    """The names of the groups tested, which are those with a valid separate fit."""


def _estimated_count(fit: Fitted) -> int:
    return int(np.count_nonzero(~fit.is_fixed))


def _restricted(fit: GroupedFit, names: Sequence[str]) -> tuple[float, int] | None:
    """The deviance and the residual degrees of freedom of the simpler model, on these groups."""
    groups, spec = [fit.groups[fit.places[name]] for name in names], fit.reader.spec
    if joint := fit.joint:
        if len(names) < len(fit.fits):
            each, again = fit.kind.fit_groups([group.reader for group in groups], spec.shared)
            if again is None or not all(isinstance(own, Fitted) for own in each):
                return None
            joint = again
        return joint.sse, joint.dof
    table = fit.reader.table.with_columns([replace(fit.reader.columns[fit.by], role=Role.NOTE)])
    others = np.ones(table.id_count, bool)
    others[np.concatenate([group.ids for group in groups])] = False
    reader = fit.reader.on(table.leave_out(np.flatnonzero(others)), replace(spec, by=None))
    pooled = attempt(lambda: fit.kind.fit(reader, None))
    if not isinstance(pooled, Fitted) or pooled.deviance is None:
        return None
    return pooled.deviance, pooled.n - _estimated_count(pooled)


@np.errstate(all="ignore")
def compare_groups(fit: GroupedFit) -> Comparison | None:
    """Test whether the groups' fits differ. None if no test is valid, as for a robust or a
    penalised fit."""
    separate = fit.fits
    if fit.joint:
        alone = fit.kind.fit_groups([fit.groups[fit.places[n]].reader for n in separate], ()).each
        separate = {n: f for n, f in zip(separate, alone, strict=True) if isinstance(f, Fitted)}
    separate = {name: own for name, own in separate.items() if own.deviance is not None}
    if len(separate) < 2 or not (simpler := _restricted(fit, list(separate))):
        return None
    error = sum(own.deviance or 0.0 for own in separate.values())
    dof = sum(own.n - _estimated_count(own) for own in separate.values())
    error_dof = math.inf if math.isinf(fit.first.dof) else dof
    test = NestedTest.of(simpler[0], error, simpler[1] - dof, error_dof)
    return test and Comparison(test, tuple(separate))


class Ratio(NamedTuple):
    """A group's EC50 or rate, divided by the reference group's."""

    of: Figure
    """The group's own EC50 or rate, which is the numerator."""
    value: float
    interval: Interval
    """NaN where it is unknown."""


def compared_figure(group: Analysis) -> Figure | None:
    """The group's EC50 or rate, if its model has one."""
    if group.problem or group.kind.takes_terms:
        return None
    fit, tests = group.fit, group.tests
    if ec50 := next((figure for figure in group.derived if figure.key == "ec50"), None):
        return ec50
    names, errors = fit.names(), fit.standard_errors
    if tests is None or errors is None or not (found := [n for n in _RATES if n in names]):
        return None
    at = names.index(found[0])
    interval = float(tests.low[at]), float(tests.high[at])
    value, se = float(fit.coefficients[at]), float(errors[at])
    return Figure(found[0], fit.labels()[at], value, se=se, interval=interval)


@functools.cache
def _with_derivatives(formula: str, names: tuple[str, ...]) -> Evaluator:
    return from_stored(formula).with_derivatives(names)


def _log_gradient(fit: Fitted, figure: Figure) -> Floats:
    """The gradient of the figure's logarithm with respect to the coefficients."""
    names, curve = tuple(fit.names()), NAMED_CURVES.get(fit.reader.spec.kind)
    for measure in curve.measures if curve else ():
        if measure.name == figure.key:
            values = dict(zip(names, fit.coefficients, strict=True))
            _value, *gradient = _with_derivatives(measure.formula, names)(values)
            return np.array(gradient, np.float64) / figure.value
    return np.array([name == figure.key for name in names], np.float64) / figure.value


@np.errstate(all="ignore")
def may_differ(whole: Analysis, fit: Fitted, figure: Figure) -> bool:
    """Whether the figure can differ between groups: not all its parameters are shared or fixed."""
    is_own = ~(np.isin(fit.names(), whole.document.spec.shared) | fit.is_fixed)
    return bool(_log_gradient(fit, figure)[is_own].any())


@np.errstate(all="ignore")
def ratio_to_reference(whole: Analysis, group: GroupAnalysis) -> Ratio | None:
    """The group's EC50 or rate over the reference group's. None for the reference group itself, for
    a shared quantity, and where the signs differ."""
    fit = whole.grouped
    reference = whole.of_group(fit.reference)
    own, base = compared_figure(group), compared_figure(reference)
    if group is reference or own is None or base is None or not own.value * base.value > 0:
        return None
    if not may_differ(whole, group.fit, own):
        return None
    variances = np.square([own.se / own.value, base.se / base.value])
    covariance = 0.0
    if fit.joint:
        between = fit.joint.covariance(fit.places[group.name], fit.places[reference.name])
        covariance = float(
            _log_gradient(group.fit, own) @ between @ _log_gradient(reference.fit, base)
        )
    # Separate fits each have a variance of their own, hence Welch and Satterthwaite.
    welch = variances.sum() ** 2 / (variances**2 / [group.fit.dof, reference.fit.dof]).sum()
    t = t_quantile(whole.document.level, group.fit.dof if fit.joint else float(welch))
    factor = np.exp(t * np.sqrt(variances.sum() - 2 * covariance))
    value = own.value / base.value
    if not all(_is_bounded(figure) for figure in (own, base)):
        factor = math.nan
    return Ratio(own, value, (float(value / factor), float(value * factor)))


def _is_bounded(figure: Figure) -> bool:
    """Whether the figure's interval has two finite ends, on the same side of zero."""
    return figure.interval is not None and 0 < math.prod(figure.interval) < math.inf
