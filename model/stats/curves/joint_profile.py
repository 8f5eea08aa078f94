"""Profile-likelihood intervals for one group of a fit with shared parameters.

The group's problem is given the SSE of all the groups. At any values of the shared parameters, the
other groups are refitted and reduced to a small QR factor. That costs the square of the number of
groups, so many groups are instead refitted once at each node of a lattice of shared values, and the
SSE is taken as quadratic around the nearest node.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from model.stats.curves.joint import JointLinearised
from model.stats.curves.problem import Linearised, Problem
from model.stats.factor import triangulate
from model.support.arrays import Floats

MOST_REFITTED_GROUPS = 8
"""With more groups than this, the lattice is used."""
_MOST_STAGES = 12
_SPACING = 1 / 8
"""The distance between nodes near the estimate, where the limit of an interval is at about 1."""


@dataclass(frozen=True, eq=False)
class _AmongOthers(Problem):
    shared: list[int]
    others: Callable[[Floats], Floats]
    """The `_factor` of the other groups, at these values of the shared parameters."""

    def linearise(self, theta: Floats) -> Linearised:
        own = super().linearise(theta)
        common, derivatives = (part[self.shared] for part in self.form.to_parameters(theta))
        try:
            factor = self.others(common)
        except np.linalg.LinAlgError:
            factor = np.full((len(common) + 1,) * 2, np.nan)
        rows = np.column_stack((factor[:, :-1] @ derivatives, factor[:, -1]))
        return Linearised(theta, self.form.linear, [*own.blocks, triangulate(rows.T.copy())])


def _factor(here: JointLinearised) -> Floats:
    """The R factor of the shared parameters and residuals, with groups' own parameters refitted."""
    corner = here.undamped[1]
    rest = math.sqrt(max(here.misfit - here.offset, 0)) * math.sqrt(here.misfit + here.offset)
    return np.vstack((corner, [0] * len(corner) + [rest]))


def _refitted(start: JointLinearised, common: Floats) -> JointLinearised:
    """The groups at their best own parameters, with the shared ones held at `common`."""
    problem, here = start.problem, start.tied(start.thetas, common)
    move = here.thetas - start.thetas
    # A long move is made in stages: a curve that is steepened at once loses hold of its rows.
    stages = min(int(np.nan_to_num(problem.excess(start.thetas, move).max())), _MOST_STAGES)
    if stages > 1:
        here = start
        for share in np.arange(1, stages) / stages:
            between = problem.to_parameters(start.thetas + share * move)[0][0, problem.shared]
            here = _descended(here.tied(here.thetas, between), between)
        here = here.tied(here.thetas, common)
    return _descended(here, common)


def _descended(here: JointLinearised, common: Floats) -> JointLinearised:
    """Gauss–Newton steps of the groups' own parameters alone."""
    problem, own, share = here.problem, here.own, 1.0
    for _step in range(30):
        blocks = here.undamped[0]
        if not np.linalg.norm(blocks[..., -1]) > 1e-4 * here.misfit:
            break
        moves = np.linalg.solve(blocks[..., :own], blocks[..., -1:])
        steps = (here.directions[..., :own] @ moves)[..., 0]
        steps *= share / problem.excess(here.thetas, steps)[:, None]
        trial = here.tied(here.thetas + steps, common)
        here, share = (trial, 1.0) if trial.misfit < here.misfit else (here, share / 4)
    return here


def _without(whole: Floats, own: Floats) -> Floats:
    """A factor of the rows behind `whole`, less those behind `own`."""
    scales = np.hypot.reduce(whole, axis=0) + 1e-300
    whole, own = whole / scales, own / scales
    sizes, axes = np.linalg.eigh(whole.T @ whole - own.T @ own)
    root: Floats = np.sqrt(sizes.clip(0))[:, None] * axes.T * scales
    return root


def _exactly(others: JointLinearised, common: Floats) -> Floats:
    return _factor(_refitted(others, common))


class JointProfile:
    """The problems that give each group's intervals, for an SSE up to margin² above the least."""

    def __init__(self, end: JointLinearised, margin: float) -> None:
        self._end, self._estimate = end, end.parameters_and_jacobian[0][0, end.problem.shared]
        self._metric = end.undamped[1][:, :-1] / margin
        """Turns a change of the shared parameters into one whose length is 1 at the limit."""
        self._nodes: dict[bytes, tuple[Floats, Floats]] = {}

    def among_others(self, group: int) -> Problem:
        """This group's problem, with the SSE of the other groups, refitted, added to its own."""
        groups, shared = self._end.problem.groups, list(self._end.problem.shared)
        own, others = groups[group], partial(self._from_lattice, group)
        if len(groups) == 1:
            return own
        # The first group also gives the shared parameters' intervals, which move them the most.
        if len(groups) <= MOST_REFITTED_GROUPS or group == 0:
            places = [at for at in range(len(groups)) if at != group]
            others = partial(_exactly, self._part(places, self._end.thetas))
        return _AmongOthers(own.form, own.inputs, own.y, own.root_weights, shared, others)

    def _part(self, places: list[int], thetas: Floats) -> JointLinearised:
        groups = [self._end.problem.groups[at] for at in places]
        return JointLinearised(replace(self._end.problem, groups=groups), thetas[places])

    def _from_lattice(self, group: int, common: Floats) -> Floats:
        # Nodes thin out with distance, so that even an interval without an end meets few.
        place = np.round(np.arcsinh(self._metric @ (common - self._estimate)) / _SPACING)
        node = self._estimate + np.linalg.solve(self._metric, np.sinh(place * _SPACING))
        if not np.isfinite(self._at(node)[0]).all():  # The node may lie outside the curve's domain.
            node = common
        whole, thetas = self._at(node)
        factor = _without(whole, _factor(self._part([group], thetas)))
        factor[:, -1] -= factor[:, :-1] @ (common - node)
        return factor

    def _at(self, node: Floats) -> tuple[Floats, Floats]:
        """The factor of all the groups, refitted at a node, and their thetas."""
        if (key := node.tobytes()) not in self._nodes:
            here = _refitted(self._end, node)
            self._nodes[key] = _factor(here), here.thetas
        return self._nodes[key]
