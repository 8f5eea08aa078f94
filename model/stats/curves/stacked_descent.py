"""Levenberg–Marquardt for many small problems with the same curve, vectorised.

The problems lie along the last axis of every array, including theta, the unknowns. The normal
equations are precise enough, since an ill-conditioned problem is fitted again alone.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from model.stats.curves.form import Form, Values
from model.stats.curves.problem import Problem
from model.support.arrays import Floats, Ints, Mask

_TOLERANCE = 1e-8
"""The share of the residual norm that the last step, which is taken unchecked, may remove."""
_STEPS = 40
_CLOSE = 0.03
"""Two starts that come within this share of the step limit lead to the same optimum."""


class Stack(NamedTuple):
    """Several problems, with an array column each. Short problems are padded with rows of weight
    0."""

    form: Form
    inputs: Values
    y: Floats
    root_weights: Floats

    def take(self, problems: Ints) -> Stack:
        inputs = {key: values.take(problems, -1) for key, values in self.inputs.items()}
        return Stack(
            self.form, inputs, self.y.take(problems, -1), self.root_weights.take(problems, -1)
        )

    def problem(self, index: int) -> Problem:
        rows = self.root_weights[:, index] > 0
        inputs = {key: values[rows, index] for key, values in self.inputs.items()}
        return Problem(self.form, inputs, self.y[rows, index], self.root_weights[rows, index])

    def step_limits(self, theta: Floats) -> Floats:
        typical = np.abs(theta).mean(axis=1)
        return np.reshape(self.form.step_limits(typical, typical), (-1, 1))

    def gram(self, theta: Floats) -> Floats:
        """The cross-products of the weighted Jacobian and, last, the weighted residuals."""
        mean, derivatives = self.form.tangent(self.inputs, theta)
        columns = [column * self.root_weights for column in (*derivatives, self.y - mean)]
        gram = np.empty((len(columns), len(columns), theta.shape[1]))
        for i, column in enumerate(columns):
            for j in range(i + 1):
                gram[j, i] = np.einsum("nk,nk->k", column, columns[j], out=gram[i, j])
        return gram


def cholesky(gram: Floats) -> Floats:
    """The upper Cholesky factors of many matrices, with NaN where numpy would raise an error."""
    r = np.zeros(gram.shape)
    for i in range(len(gram)):
        row = gram[i, i:] - sum(r[k, i] * r[k, i:] for k in range(i))
        r[i, i:] = row / np.sqrt(row[0])
    return r


def back_substitute(r: Floats, right: Floats) -> Floats:
    solution = np.empty(np.broadcast_shapes(right.shape, r.shape[2:]))
    for i in reversed(range(len(right))):
        known = sum(r[i, k] * solution[k] for k in range(i + 1, len(right)))
        solution[i] = (right[i] - known) / r[i, i]
    return solution


def _step(gram: Floats, damping: Floats, linear: int) -> tuple[Floats, Floats]:
    """The damped step, and the SSE that it is expected to remove."""
    damped = gram[:-1].copy()
    for entry in range(linear, len(damped)):
        damped[entry, entry] *= 1 + damping
    r = cholesky(damped)
    return back_substitute(r, r[:, -1]), np.square(r[:, -1]).sum(axis=0)


def descend_stack(stack: Stack, starts: Floats, leaders: Ints) -> tuple[Floats, Mask]:
    """The optimum nearest to each start, and whether the start has converged.

    `leaders` has the index of the first start of each start's group. Any later start counts as
    converged only when it comes close to that leader.
    """
    form, count = stack.form, starts.shape[1]
    ends, settled = starts.copy(), np.zeros(count, bool)
    moving, damping = np.arange(count), np.zeros(count)
    theta, gram = starts, stack.gram(starts)
    for _trial in range(_STEPS):
        step, gain = _step(gram, damping, form.linear)
        done = (gain <= _TOLERANCE**2 * gram[-1, -1]) & (damping == 0)
        ends[:, moving], step_limits, led = (
            theta + step * done,
            stack.step_limits(theta),
            leaders[moving],
        )
        is_close = (np.abs(theta - ends[:, led])[form.linear :] < _CLOSE * step_limits).all(axis=0)
        settled[moving] = np.where(led == moving, done, is_close)
        kept = np.flatnonzero(~settled[moving] & np.isfinite(gain))
        if not len(kept):
            break
        if len(kept) < len(moving):
            moving, damping, stack = moving[kept], damping[kept], stack.take(kept)
            theta, step, gram = (array.take(kept, -1) for array in (theta, step, gram))
        trial = theta + step / np.max(np.abs(step[form.linear :]) / step_limits, axis=0, initial=1)
        trial_gram = stack.gram(trial)
        # Near the optimum, a good step changes the SSE by less than rounding does.
        better = trial_gram[-1, -1] <= gram[-1, -1] * (1 + 1e-11)
        theta, gram = np.where(better, trial, theta), np.where(better, trial_gram, gram)
        damping = np.where(better, damping / 10 * (damping > 0.02), damping * 10 + 0.01)
    return ends, settled
