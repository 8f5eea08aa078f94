"""The joint fit of groups that share parameters, for any kind that is fitted by least squares."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from model.document.rows import RowReader
from model.kinds.fitted import Fitted
from model.kinds.group_outcomes import GroupOutcomes, Joint, JointMover, Outcome
from model.kinds.training import Training, read_groups
from model.refusal import Refusal
from model.stats.curves.form import Form
from model.stats.curves.joint import JointProblem
from model.stats.curves.joint_fit import JointSolution, MemberSolution, NoJointOptimum, fit_jointly
from model.stats.curves.problem import Problem
from model.support.arrays import Floats
from model.support.i18n import _
from model.support.lazy import lazy


@dataclass(frozen=True, eq=False, kw_only=True)
class JointMemberFit(Fitted):
    """One group's part of a joint fit."""

    most_digits: Callable[[], list[int]] | None = None
    """For each coefficient, the most digits that any group needs."""

    def digits(self) -> list[int]:
        own, shared = super().digits(), self.reader.spec.shared  # type: ignore[safe-super]
        if self.most_digits is None:
            return own
        each = zip(self.names(), self.most_digits(), own, strict=True)
        return [most if name in shared else digits for name, most, digits in each]


class GroupModel(ABC):
    """One group's model in the solver's scaled parameters, which start from `theta`."""

    theta: Floats

    @abstractmethod
    def problem(self, training: Training) -> Problem: ...

    @abstractmethod
    def fitted(self, training: Training, solution: MemberSolution) -> JointMemberFit: ...


@dataclass(frozen=True, eq=False)
class SharedFit(Joint):
    solution: JointSolution
    members: dict[int, tuple[Training, GroupModel]]
    """The groups that take part, by their indices among all the groups."""
    refusals: dict[int, Refusal]

    @property
    def sse(self) -> float:
        return self.solution.residual_norm**2

    @property
    def dof(self) -> int:
        return self.solution.dof

    @lazy
    def _order(self) -> dict[int, int]:
        return {place: index for index, place in enumerate(self.members)}

    def covariance(self, first: int, second: int) -> Floats:
        is_known = self.members[first][0].reader.spec.sigma is not None
        variance = 1.0 if is_known else self.solution.residual_sd**2
        return variance * self.solution.covariance(self._order[first], self._order[second])

    def outcomes(self) -> GroupOutcomes:
        pairs = zip(self.members.values(), self.solution.members, strict=True)
        fits = [model.fitted(training, own) for (training, model), own in pairs]
        most_digits = cache(lambda: np.max([fit.digits() for fit in fits], axis=0).tolist())
        each: dict[int, Outcome] = dict(self.refusals)
        for place, fit in zip(self.members, fits, strict=True):
            each[place] = replace(fit, most_digits=most_digits)
        return GroupOutcomes(tuple(each[place] for place in range(len(each))), self)

    def dragging(self, group: int, row: int) -> JointMover | None:
        if group not in self.members:
            return None
        model, last = self.members[group][1], self.solution

        def moved(readers: Sequence[RowReader]) -> GroupOutcomes:
            nonlocal last
            training = Training.of(readers[group])
            # After a refusal, the last frame may lie far down a valley that has since closed.
            start, last = last, self.solution
            last = start.with_rows(self._order[group], model.problem(training))
            members = self.members | {group: (training, model)}
            return SharedFit(last, members, self.refusals).outcomes()

        return moved


def _places(form: Form, shared: Sequence[str]) -> list[int]:
    names = [name for name in form.names if name not in form.fixed]
    if unknown := [name for name in shared if name not in names]:
        message = _("{name} cannot be shared, since the parameters to fit are {names}.")
        raise Refusal(message.format(name=unknown[0], names=", ".join(names)))
    return [place for place, name in enumerate(form.names) if name in shared]


def fit_sharing(
    readers: Sequence[RowReader],
    shared: Sequence[str],
    read: Callable[[RowReader], Training],
    models: Callable[[list[Training]], list[list[GroupModel]]],
) -> GroupOutcomes:
    """Fits the groups jointly, leaving out those whose own parameters do not settle.

    `models` gives one or more starts, each with a model for every group.
    """
    trainings, refusals = read_groups(read, readers)
    if not trainings:
        return GroupOutcomes(tuple(refusals.values()))
    starts = [dict(zip(trainings, each, strict=True)) for each in models([*trainings.values()])]
    while True:
        posed = {}
        for start in starts:
            groups = [start[place].problem(training) for place, training in trainings.items()]
            posed[JointProblem(groups, _places(groups[0].form, shared))] = start
        try:
            solution = fit_jointly(
                [(p, np.array([start[at].theta for at in trainings])) for p, start in posed.items()]
            )
        except NoJointOptimum as refusal:
            if refusal.at_fault.all() or not refusal.at_fault.any():
                raise
            for place in np.array([*trainings])[refusal.at_fault].tolist():
                del trainings[place]
                refusals[place] = refusal.with_traceback(None)
        else:
            start = posed[solution.end.problem]
            members = {place: (training, start[place]) for place, training in trainings.items()}
            return SharedFit(solution, members, refusals).outcomes()
