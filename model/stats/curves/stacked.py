"""Fits a named curve to many small groups at once, vectorised over *stacks* of similar groups.

Only a group with one clear, well-conditioned optimum gets a result here. Every other group, and so
every refusal, is left to the fit of a single curve. Theta is the solver's unknowns.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.refusal import Refusal
from model.stats.curves.fitting import lowest_minima, named_form, with_fixed
from model.stats.curves.form import Form, Values
from model.stats.curves.named import NamedCurve, grid_thetas
from model.stats.curves.result import CurveSolution
from model.stats.curves.stacked_descent import Stack, back_substitute, cholesky, descend_stack
from model.stats.factor import one_blas_thread
from model.support.arrays import Floats, Ints
from model.support.lazy import lazy
from model.support.progress import checkpoint

_MOST_ROWS = 256
"""A larger group gains nothing from being stacked."""
_FEWEST_GROUPS = 4
_STACK_CELLS = 1 << 16
"""The most rows × groups in a stack, so that memory stays small and Cancel is prompt."""
_GRID_CELLS = 1 << 14
_MOST_INFLATION = 1e6
"""Up to this variance inflation factor, the normal equations keep nine digits."""


class Batch(NamedTuple):
    """The fits of groups that were stacked together. The arrays have a row for each group."""

    stack: Stack
    groups: Ints
    theta: Floats
    parameters: Floats
    standard_errors: Floats
    residual_sds: Floats


@dataclass(frozen=True, eq=False)
class StackedFits:
    batches: list[Batch]

    @lazy
    def _places(self) -> dict[int, tuple[Batch, int]]:
        return {g: (b, row) for b in self.batches for row, g in enumerate(b.groups.tolist())}

    def solution(self, group: int) -> CurveSolution | None:
        """The group's solution, or None if it is left to be fitted as a single curve."""
        if group not in self._places:
            return None
        batch, row = self._places[group]
        problem = batch.stack.problem(row)
        return CurveSolution.at(problem, problem.linearise(batch.theta[row]))


class _Search(NamedTuple):
    form: Form
    key: int
    grid: Floats
    """A row of theta for each node, with the linear entries at zero."""
    shape: tuple[int, ...]

    @staticmethod
    def of(curve: type[NamedCurve], fixed: Mapping[str, float], key: int, x: Floats) -> _Search:
        form = named_form(curve, x, fixed)
        grid, shape = grid_thetas(form)
        if not fixed:
            return _Search(form, key, grid, shape)
        rest, grid = with_fixed(form, key, fixed, grid)
        grid[:, : rest.linear] = 0
        return _Search(rest, key, grid, shape)


def _alike(x: Floats, bounds: Ints) -> Iterator[Ints]:
    """Sets of groups so alike in size and in their range of x that one form and grid serve them."""
    sizes = np.diff(bounds)
    present = np.flatnonzero(sizes)
    firsts, sizes = bounds[present], sizes[present]
    low, high = np.minimum.reduceat(x, firsts), np.maximum.reduceat(x, firsts)
    least_positive = np.minimum.reduceat(np.where(x > 0, x, np.inf), firsts)
    span, decades = (
        np.rint(2 * np.log2(high - low)),
        np.rint(np.log2(np.log(high / least_positive))),
    )
    traits = np.nan_to_num(
        [np.ceil(np.log2(sizes)), span, np.rint(4 * low / 2 ** (span / 2)), decades]
    )
    order = np.lexsort(traits)
    order = order[sizes[order] <= _MOST_ROWS]
    changes = np.flatnonzero(np.diff(traits[:, order]).any(axis=0)) + 1
    return (each for each in np.split(present[order], changes) if len(each) >= _FEWEST_GROUPS)


def _gathered(x: Floats, stack: Stack) -> tuple[Floats, Floats, Floats]:
    """Values of x for all groups, and each group's sums of w and w·y at them.

    If the groups have few values in common, a row counts as lying at the nearest.
    """
    places, count = np.unique(x), x.shape[1]
    if len(places) > 8 * len(x):
        places = places[np.linspace(0, len(places) - 1, 8 * len(x)).astype(np.intp)]
    cells = (places[1:] / 2 + places[:-1] / 2).searchsorted(x) + len(places) * np.arange(count)
    weights = np.square(stack.root_weights)
    summands, size = (weights, weights * stack.y), count * len(places)
    sums = np.array([np.bincount(cells.ravel(), each.ravel(), size) for each in summands], float)
    return places, sums[0].reshape(count, -1), sums[1].reshape(count, -1)


def _grid_starts(search: _Search, x: Floats, stack: Stack) -> tuple[Ints, Floats]:
    """The starts that a single fit would take: the group of each, and their theta."""
    (form, key, grid, shape), linear = search, search.form.linear
    places, weights, weighted_y = _gathered(x, stack)
    mean, derivatives = form.linear_tangent(form.inputs({key: places[:, None]}), grid.T)
    *basis, mean = np.broadcast_arrays(*derivatives, mean)
    totals = np.square(stack.y * stack.root_weights).sum(axis=0)
    products = {(i, j): basis[i] * basis[j] for j in range(linear) for i in range(j + 1)}
    # Where every group has the same x and weights, they also share the cross-products.
    alike = bool((weights == weights[0]).all())
    groups, starts, size = [], [], max(_GRID_CELLS // len(grid), 1)
    for first in range(0, len(weights), size):
        some = slice(first, first + size)
        w, wy = weights[:1] if alike else weights[some], weighted_y[some]
        gram = np.zeros((linear, linear, len(w), len(grid)))
        for (i, j), product in products.items():
            gram[i, j] = w @ product
        r = cholesky(gram)
        sse = totals[some, None] + w @ np.square(mean) - 2 * (wy @ mean)
        gains: list[Floats] = []
        for i, function in enumerate(basis):
            right = wy @ function - w @ (function * mean)
            gains.append((right - sum(r[k, i] * gain for k, gain in enumerate(gains))) / r[i, i])
            sse -= np.square(gains[i])
        rows, nodes = lowest_minima(np.where(sse > 0, sse, np.inf), shape)
        theta = grid[nodes].T
        own = np.reshape([gain[rows, nodes] for gain in gains], (linear, len(rows)))
        theta[:linear] = back_substitute(r[:, :, rows % len(w), nodes], own)
        groups.append(first + rows)
        starts.append(theta)
    return np.concatenate(groups), np.concatenate(starts, axis=1)


def _sole_optima(search: _Search, x: Floats, stack: Stack) -> tuple[Ints, Floats]:
    """The groups whose starts all lead to one optimum, and its theta."""
    owners, starts = _grid_starts(search, x, stack)
    groups, firsts, among = np.unique(owners, return_index=True, return_inverse=True)
    ends, settled = descend_stack(stack.take(owners), starts, firsts[among])
    sole = np.bincount(among, ~settled) == 0
    return groups[sole], ends[:, firsts[sole]]


def _beyond_doubt(stack: Stack, groups: Ints, theta: Floats) -> Batch:
    """The optima that a fit of one curve alone would surely find and accept."""
    form, gram, size = stack.form, stack.gram(theta), len(theta)
    dof = np.count_nonzero(stack.root_weights, axis=0) - size
    sse, scatter = gram[-1, -1], np.sqrt(gram[-1, -1] / dof)
    root = back_substitute(cholesky(gram[:-1, :-1]), np.eye(size)[..., None])
    variances = np.square(root).sum(axis=1)
    estimates, derivatives = form.to_parameters(theta)
    sensitivity = np.einsum("ijg,jkg->gik", derivatives, root * scatter)
    parameters, errors = estimates.T, np.linalg.norm(sensitivity, axis=2)
    free = np.array([name not in form.fixed for name in form.names])
    errors[:, ~free] = np.nan
    sure = np.flatnonzero(
        (variances * gram.diagonal().T[:-1] < _MOST_INFLATION).all(axis=0)
        # Where the rows hold the curve's shape so loosely, there may well be another optimum.
        & (np.sqrt(variances[form.linear :]) * scatter < stack.step_limits(theta) / 2).all(axis=0)
        & (sse > 1e-12 * np.square(stack.y * stack.root_weights).sum(axis=0))
        & (np.isfinite(parameters) & (errors > 1e-140) & (errors < 1e140))[:, free].all(axis=1)
    )
    return Batch(
        stack.take(sure), groups[sure], theta.T[sure], parameters[sure], errors[sure], scatter[sure]
    )


@np.errstate(all="ignore")
def fit_stacked(
    curve: type[NamedCurve],
    fixed: Mapping[str, float],
    values: Values,
    y: Floats,
    weights: Floats | None,
    bounds: Ints,
) -> StackedFits:
    """Fits a curve to each group. Group i has the rows from `bounds[i]` up to `bounds[i + 1]`."""
    ((key, x),) = values.items()
    batches, done = [], 0
    with one_blas_thread():
        for alike in _alike(x, bounds):
            sizes = bounds[alike + 1] - bounds[alike]
            longest, depth = alike[sizes.argmax()], np.arange(sizes.max())[:, None]
            try:
                search = _Search.of(curve, fixed, key, x[bounds[longest] : bounds[longest + 1]])
            except Refusal:
                continue
            for groups in np.array_split(alike, 1 + len(depth) * len(alike) // _STACK_CELLS):
                checkpoint((done := done + len(groups)) / len(bounds))
                wanted = bounds[groups] + depth
                rows = np.minimum(wanted, bounds[groups + 1] - 1)
                root_weights = (rows == wanted) * (1.0 if weights is None else weights[rows] ** 0.5)
                stack = Stack(
                    search.form, search.form.inputs({key: x[rows]}), y[rows], root_weights
                )
                found, theta = _sole_optima(search, x[rows], stack)
                if len(found):
                    batches.append(_beyond_doubt(stack.take(found), groups[found], theta))
    return StackedFits(batches)
