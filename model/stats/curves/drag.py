"""Provisional fits of a curve while one point is dragged. On release, it is fitted afresh."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from model.refusal import Refusal
from model.stats.curves.descent import CLOSE, SolverResult, descend
from model.stats.curves.problem import Linearised, Problem
from model.stats.curves.result import CurveSolution
from model.stats.curves.verdict import accept
from model.stats.factor import triangulate
from model.support.arrays import Floats
from model.support.i18n import _

REFITTED_ROWS = 1000
"""Up to this many rows, each frame is a full fit. With more, it is one Gauss–Newton step."""
_FRAME_STEPS = 40


def _replaced(column: Floats, row: int, value: Floats) -> Floats:
    changed = column.astype(np.float64)
    changed[row] = value[0]
    return changed


class CurveDrag:
    """Refits a curve as one row moves. `row` is an index into the rows of the final `fit`."""

    @np.errstate(all="ignore")
    def __init__(self, fit: CurveSolution, row: int) -> None:
        self._fit, self._row, self._theta = fit, row, fit.theta
        self._others = None
        if fit.n > REFITTED_ROWS:
            self._others = fit.problem.factor_without(row, fit.linearised)

    @np.errstate(all="ignore")
    def moved(self, values: Mapping[Any, float], y: float, weight: float = 1.0) -> CurveSolution:
        """The provisional fit with the row at these values. After a `Refusal`, the drag can go
        on."""
        columns = {key: np.array([value], dtype=np.float64) for key, value in values.items()}
        moving = Problem.of(self._fit.form, columns, np.array([y]), np.array([weight]))
        origin = self._fit.linearised.theta
        system = moving.system(origin)
        if not np.isfinite(system).all():
            raise Refusal(_("The curve has no value at this point. Move it back."))
        if self._others is None:
            return self._refit(moving)
        factor = triangulate(np.concatenate((self._others.T, system), axis=1))
        stacked = Linearised(origin, self._fit.form.linear, [factor])
        return accept(self._fit.problem, SolverResult(stacked, converged=True), provisional=True)

    def _refit(self, moving: Problem) -> CurveSolution:
        whole, row = self._fit.problem, self._row
        inputs = {key: _replaced(old, row, moving.inputs[key]) for key, old in whole.inputs.items()}
        root_weights = whole.root_weights
        if root_weights is not None and moving.root_weights is not None:
            root_weights = _replaced(root_weights, row, moving.root_weights)
        problem = Problem(whole.form, inputs, _replaced(whole.y, row, moving.y), root_weights)
        descent = descend(problem, self._theta, CLOSE, _FRAME_STEPS)
        if not descent.converged and self._theta is not self._fit.theta:
            # The last frame may have been far down a valley that has since closed.
            self._theta = self._fit.theta
            descent = descend(problem, self._theta, CLOSE, _FRAME_STEPS)
        fit = accept(problem, descent, provisional=True)
        self._theta = fit.theta
        return fit
