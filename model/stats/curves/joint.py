"""Global fitting: one least-squares fit of several groups that share some parameters.

Each group keeps its own theta, the solver's unknowns, scaled to its own x; `thetas` has a row for
each group. The *ties* are the constraints that a shared parameter be equal in every group.

The Jacobian is block-angular. Each group's own unknowns are eliminated from its QR factor, which
leaves a small system in the shared parameters, so the cost is linear in the number of groups.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.stats.curves.descent import EXACT
from model.stats.curves.problem import Problem
from model.stats.factor import triangulate
from model.support.arrays import Floats, Mask
from model.support.lazy import lazy
from model.support.progress import checkpoint

_DEPENDENT = 1e-10
"""A column is dependent if less than this share of its norm is orthogonal to earlier columns."""


@dataclass(frozen=True, eq=False)
class JointProblem:
    groups: Sequence[Problem]
    shared: list[int]
    """The indices, among the parameters, of those that the groups have in common."""

    @lazy
    def dof(self) -> int:
        form, shared = self.groups[0].form, len(self.shared)
        own = len(self.groups) * (len(form.coordinates) - shared)
        return sum(group.n for group in self.groups) - own - shared

    def to_parameters(self, thetas: Floats) -> tuple[Floats, Floats]:
        """Each group's parameters, and their Jacobian by the group's theta."""
        each = [
            group.form.to_parameters(theta)
            for group, theta in zip(self.groups, thetas, strict=True)
        ]
        return np.array([w for w, _d in each]), np.array([d for _w, d in each], float)

    def excess(self, thetas: Floats, steps: Floats) -> Floats:
        """For each group, the factor by which its step exceeds the step limit; at least 1."""
        linear, step_limits = self.groups[0].form.linear, np.full(steps.shape, np.inf)
        for group, theta, limit in zip(self.groups, thetas, step_limits, strict=True):
            limit[linear:] = group.form.step_limits(theta, theta)
        excess: Floats = np.max(np.abs(steps) / step_limits, axis=1, initial=1)
        return excess


def _directions(derivatives: Floats, scales: Floats) -> Floats:
    """Changes of theta, as columns: first those that leave the shared parameters alone, then the
    shortest that raises each shared parameter by 1. `derivatives` is their Jacobian by theta."""
    shared = derivatives.shape[1]
    q, r = np.linalg.qr((derivatives / scales[:, None]).transpose(0, 2, 1), mode="complete")
    raising = np.linalg.solve(r[:, :shared], q[..., :shared].transpose(0, 2, 1)).transpose(0, 2, 1)
    directions: Floats = np.concatenate((q[..., shared:], raising), axis=2) / scales[..., None]
    return directions


def _tie(problem: JointProblem, thetas: Floats, common: Floats, scales: Floats) -> Floats:
    """The nearest thetas whose shared parameters are `common`, by Newton's method; NaN if none."""
    for _attempt in range(60):
        parameters, derivatives = (
            part[:, problem.shared] for part in problem.to_parameters(thetas)
        )
        gaps = common - parameters
        sizes = np.abs(common) + (np.abs(derivatives) @ np.abs(thetas)[..., None])[..., 0]
        if not (np.isfinite(sizes).all() and derivatives.any(axis=2).all()):
            break
        steps = (_directions(derivatives, scales)[..., -len(common) :] @ gaps[..., None])[..., 0]
        if (np.abs(gaps) <= 1e-9 * sizes).all():  # Then this step leaves only rounding error.
            return thetas + steps
        thetas = thetas + steps / problem.excess(thetas, steps)[:, None]
    return thetas * np.nan


class JointLinearised:
    """The joint problem linearised at `thetas`, at which the groups' shared parameters agree.

    `ends` has each group's linearisation, `misfit` is the residual norm of all the groups, and
    `own` is the number of unknowns that a group does not share.
    """

    def __init__(self, problem: JointProblem, thetas: Floats) -> None:
        self.problem, self.thetas = problem, thetas
        self.ends = [g.linearise(theta) for g, theta in zip(problem.groups, thetas, strict=True)]
        self.norms = np.array([end.norms for end in self.ends]) + 1e-300
        self.misfit = math.hypot(*(math.hypot(end.misfit, end.lag) for end in self.ends))
        self.rounding = math.hypot(*(end.rounding for end in self.ends))
        self.own = thetas.shape[1] - len(problem.shared)

    @lazy
    def parameters_and_jacobian(self) -> tuple[Floats, Floats]:
        return self.problem.to_parameters(self.thetas)

    @lazy
    def directions(self) -> Floats:
        """For each group, a basis for changes of theta: unshared directions first, then shared."""
        return _directions(self.parameters_and_jacobian[1][:, self.problem.shared], self.norms)

    def factors(self, damping: Floats | None = None) -> tuple[Floats, Floats]:
        """The QR triangle of [Jacobian residuals]: each group's block of rows, and the shared
        rows."""
        count, size = self.thetas.shape
        system = np.zeros((count, 2 * size, size + 1))
        system[:, :size, :-1] = np.array([end.r for end in self.ends]) @ self.directions
        system[:, :size, -1] = [end.gain for end in self.ends]
        if damping is not None:
            system[:, size:, :-1] = damping[..., None] * self.directions
        r, own = np.asarray(np.linalg.qr(system, mode="r")), self.own
        rest = r[:, own:size, own:].reshape(-1, size + 1 - own)
        return r[:, :own], triangulate(rest.T.copy())[:-1]

    @lazy
    def undamped(self) -> tuple[Floats, Floats]:
        return self.factors()

    @lazy
    def offset(self) -> float:
        """The part of the residual norm that a full step would remove: zero at an optimum."""
        blocks, corner = self.undamped
        return float(np.hypot.reduce(np.append(blocks[..., -1], corner[:, -1]), initial=0))

    def steps(self, damping: Floats | None = None) -> Floats:
        """Each group's Gauss–Newton step of theta or, with `damping`, Levenberg–Marquardt step."""
        (blocks, corner), own = (
            self.undamped if damping is None else self.factors(damping),
            self.own,
        )
        common = np.linalg.solve(corner[:, :-1], corner[:, -1])
        right = blocks[..., -1] - blocks[..., own:-1] @ common
        moves = self.directions[..., :own] @ np.linalg.solve(blocks[..., :own], right[..., None])
        steps: Floats = moves[..., 0] + self.directions[..., own:] @ common
        return steps

    def after(self, steps: Floats) -> JointLinearised:
        """The linearisation after these steps, in which the first group sets the shared values."""
        problem, thetas = self.problem, self.thetas + steps
        common = problem.groups[0].form.to_parameters(thetas[0])[0][problem.shared]
        return self.tied(thetas, common)

    def tied(self, thetas: Floats, common: Floats) -> JointLinearised:
        """The linearisation nearest to `thetas` at which the shared parameters equal `common`."""
        return JointLinearised(self.problem, _tie(self.problem, thetas, common, self.norms))

    def undetermined_groups(self) -> Mask:
        """A mask of the groups whose rows do not determine their unshared parameters."""
        blocks = self.undamped[0][..., : self.own]
        pivots = np.abs(blocks.diagonal(axis1=1, axis2=2))
        sizes = np.hypot.reduce(self.directions[..., : self.own] * self.norms[..., None], axis=1)
        loose: Mask = ~(pivots > _DEPENDENT * sizes).all(axis=1)
        return loose

    def undetermined_shared(self) -> Mask:
        """A mask of the shared parameters that the rows do not determine."""
        moves = self.directions[..., self.own :] * self.norms[..., None]
        sizes = np.hypot.reduce(moves.reshape(-1, moves.shape[2]), axis=0)
        loose: Mask = ~(np.abs(self.undamped[1].diagonal()) > _DEPENDENT * sizes)
        return loose

    def roots(self) -> Floats:
        """For each group, C with Cov(theta) = s²·C·Cᵀ.

        The last columns, one for each shared parameter, also give the covariance between groups.
        """
        (blocks, corner), own = self.undamped, self.own
        alone = self.directions[..., :own] @ np.linalg.inv(blocks[..., :own])
        through = self.directions[..., own:] - alone @ blocks[..., own:-1]
        return np.concatenate((alone, through @ np.linalg.inv(corner[:, :-1])), axis=2)


def tied_start(problem: JointProblem, thetas: Floats, common: Floats) -> JointLinearised:
    return JointLinearised(problem, thetas).tied(thetas, common)


def descend_jointly(
    here: JointLinearised, tolerance: float = EXACT, limit: int = 300
) -> tuple[JointLinearised, bool]:
    """Runs Levenberg–Marquardt from `here`. Returns where it ends, and whether it converged."""
    problem, damping = here.problem, 0.0
    if not math.isfinite(here.rounding):
        return here, False
    scales = here.norms
    for trial_number in range(limit):
        checkpoint(trial_number / limit)
        if here.offset <= tolerance * here.misfit + here.rounding / 4:
            return here, True
        # Remembering larger derivatives keeps an entry from leaping once it has little effect.
        scales = np.maximum(scales / 2, here.norms)
        try:
            steps = here.steps(math.sqrt(damping) * scales if damping else None)
            trial = here.after(steps / problem.excess(here.thetas, steps).max())
        except np.linalg.LinAlgError:
            trial = here
        if abs(trial.misfit - here.misfit) <= 8 * here.rounding:
            better = trial.offset < here.offset
        else:
            better = trial.misfit < here.misfit and math.isfinite(trial.rounding)
        if better:
            here, damping = trial, damping / 5
        elif here.offset <= 8 * here.rounding or damping > 1e12:
            break
        else:
            damping = max(4 * damping, 1e-4)
    return here, here.offset <= max(tolerance, 1e-7) * here.misfit + 64 * here.rounding
