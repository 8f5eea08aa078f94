"""Fits a typed formula or a named curve. The same rows always give the same fit, bit for bit.

Every value must be finite and every weight above zero; `weights` of None means all 1. Theta is the
solver's vector of unknowns, which `form.py` defines.
"""

import contextlib
import math
from collections.abc import Collection, Mapping

import numpy as np

from model.formula import Expression, parse
from model.refusal import Refusal
from model.stats.curves.candidates import improve, project, search_sample
from model.stats.curves.descent import CLOSE, best_descent, descend
from model.stats.curves.fixed import FixedForm
from model.stats.curves.form import TypedForm, Values
from model.stats.curves.named import NamedCurve, grid_thetas
from model.stats.curves.problem import Problem
from model.stats.curves.result import CurveSolution
from model.stats.curves.search import distinct_best, search
from model.stats.curves.symmetry import nearest_twin, plainest_twin
from model.stats.curves.verdict import accept, no_value
from model.stats.curves.waves import slowest_alias, waves_of
from model.stats.factor import BLOCK_ROWS
from model.stats.rank import Undetermined, require_rows
from model.support.arrays import Floats, Ints
from model.support.i18n import _

_TYPED_STEPS = 600
_NAMED_STEPS = 100


@np.errstate(all="ignore")
def fit_curve(
    expression: Expression,
    values: Values,
    y: Floats,
    weights: Floats | None = None,
    start: Mapping[str, float] | None = None,
    fixed: Mapping[str, float] | None = None,
) -> CurveSolution:
    """Fit a formula from `start`. If that is incomplete or fails, search for starting values."""
    form, start = TypedForm(expression), start or {}
    if not form.names:
        raise Refusal(_("The formula has nothing to fit. Give it a parameter, as a in a*x."))
    if unknown := [name for name in start if name not in form.names]:
        message = _("{name} is no parameter of the formula, which has {names}.")
        raise Refusal(message.format(name=unknown[0], names=", ".join(form.names)))
    if fixed:
        form = FixedForm(form, expression, fixed)
    size = len(form.coordinates)
    require_rows(len(y), size)
    problem = Problem.of(form, {key: values[key] for key in expression.columns}, y, weights)
    given = {form.coordinates.index(name): v for name, v in start.items() if name not in form.fixed}
    searched = set(range(form.linear, size))
    theta = np.array([given.get(entry, 0.0) for entry in range(size)], dtype=float)
    if not searched:
        return _fit(problem, [np.zeros(len(theta))], _TYPED_STEPS)
    if searched & given.keys():
        with contextlib.suppress(Refusal):
            if not searched <= given.keys():
                return _fit(problem, search(problem, given), _TYPED_STEPS)
            end = descend(problem.sample(BLOCK_ROWS), theta, CLOSE, _TYPED_STEPS).end
            return _fit(problem, [nearest_twin(problem, end.theta, theta)], _TYPED_STEPS)
    starts = search(problem, {})
    if starts and waves_of(problem):
        theta = slowest_alias(problem, best_descent(problem, starts, _TYPED_STEPS).end.theta)
        starts = [plainest_twin(problem, descend(problem, theta, CLOSE, _TYPED_STEPS).end.theta)]
    return _fit(problem, starts, _TYPED_STEPS)


def named_form(curve: type[NamedCurve], x: Floats, fixed: Collection[str] = ()) -> NamedCurve:
    """The curve, scaled to this x. Refuses an x that cannot determine the free parameters."""
    free = [name for name in curve.names if name not in fixed]
    needed = len(free)
    require_rows(len(x), needed)
    if x.min() < curve.lowest_x:
        raise Refusal(_("This curve has no value below x = 0. Leave those rows out."))
    if len(np.unique(x[:BLOCK_ROWS])) < needed and len(np.unique(x)) < needed:
        message = _("To tell {names} apart, x needs at least {count} different values. Add rows.")
        raise Undetermined(message.format(names=", ".join(free), count=needed))
    return curve(x)


@np.errstate(all="ignore")
def fit_named(
    curve: type[NamedCurve],
    values: Values,
    y: Floats,
    weights: Floats | None = None,
    origin: float | None = None,
    fixed: Mapping[str, float] | None = None,
) -> CurveSolution:
    """Fit a named curve to the one predictor in `values`, with x measured from any `origin`."""
    (x,) = values.values()
    form = named_form(curve, x, fixed or ())
    if origin is not None:
        form.set_x_origin(origin)
    problem = Problem.of(form, values, y, weights)
    if fixed:
        thetas = project(search_sample(problem), grid_thetas(form, problem)[0])[0]
        rest, thetas = with_fixed(form, next(iter(values)), fixed, thetas)
        problem = Problem.of(rest, values, y, weights)
        thetas, sse = improve(search_sample(problem), thetas, 4, 0.0)
        return _fit(problem, list(distinct_best(thetas, sse, 3)[0]), _TYPED_STEPS)
    return _fit(problem, _grid_starts(problem, form), _NAMED_STEPS)


def with_fixed(
    form: NamedCurve, key: int, fixed: Mapping[str, float], thetas: Floats
) -> tuple[FixedForm, Floats]:
    """The curve with these parameters fixed, and each row of `thetas` converted to its unknowns."""
    rest = FixedForm(form, parse(form.formula, {"x": key}, parameters=True), fixed)
    return rest, np.array([rest.theta_at(form.to_parameters(theta)[0]) for theta in thetas])


def lowest_minima(sse: Floats, shape: tuple[int, ...]) -> tuple[Ints, Ints]:
    """Up to three of the lowest local minima in each row of `sse`, a flattened grid of this
    `shape`. Returns the row and the grid node of each minimum."""
    rows, nodes = np.nonzero(np.isfinite(sse) & (sse <= 3 * sse.min(axis=1, keepdims=True)))
    heights, kept = sse[rows, nodes], np.ones(len(rows), bool)
    for axis, along in enumerate(np.unravel_index(nodes, shape)):
        step, first, last = math.prod(shape[axis + 1 :]), along == 0, along == shape[axis] - 1
        kept &= first | (heights < sse[rows, nodes - step * ~first])
        kept &= heights <= sse[rows, nodes + step * ~last]
    order = np.flatnonzero(kept)[np.lexsort((heights[kept], rows[kept]))]
    order = order[np.arange(len(order)) - rows[order].searchsorted(rows[order]) < 3]
    return rows[order], nodes[order]


def _grid_starts(problem: Problem, form: NamedCurve) -> list[Floats]:
    grid, shape = grid_thetas(form, problem)
    # What only the rows suggest, such as a narrow peak, may fall between those of a small sample.
    sample = search_sample(problem) if form.can_fit_in_batch else search_sample(problem, BLOCK_ROWS)
    thetas, sse = project(sample, grid)
    return list(thetas[lowest_minima(sse[None], shape)[1]])


def _fit(problem: Problem, starts: list[Floats], limit: int) -> CurveSolution:
    if not starts:
        raise no_value()
    return accept(problem, best_descent(problem, starts, limit))
