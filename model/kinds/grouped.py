"""A fit for each group, under any kind of model."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from model.document.response import Response
from model.document.rows import RowReader, RowValues, Values
from model.kinds.design import Levels, ordered_levels, places_among
from model.kinds.dragging import mover_of
from model.kinds.fitted import Extent, Figure, Fitted, Mover
from model.kinds.group_outcomes import GroupOutcomes, Joint, Outcome, attempt
from model.kinds.group_rows import Group, split_by_group
from model.kinds.kind import Kind
from model.kinds.parameters import Parameters
from model.refusal import Refusal
from model.stats.families import Family
from model.stats.inverse import Curve, Interval, Trace
from model.support.arrays import Floats, Ints, Mask
from model.support.i18n import _
from model.support.lazy import lazy


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupedFit(Fitted):
    """Predicts each row by the fit of its group, which `values[spec.by]` names.

    Its coefficients are those of the fitted groups, end to end. Bands, questions and diagnostics
    belong to one group: see `Analysis.of_group`.
    """

    script_template, follows_every_move = "shared", True

    kind: Kind
    groups: tuple[Group, ...]
    outcomes: tuple[Outcome, ...]
    """The fit of each of `groups`, or the reason why it has none. At least one has a fit."""
    joint: Joint | None
    """The simultaneous fit of all the groups, if they share parameters."""

    @classmethod
    def of(
        cls, kind: Kind, reader: RowReader, groups: Sequence[Group], found: GroupOutcomes
    ) -> GroupedFit:
        fits = [fit for fit in found.each if isinstance(fit, Fitted)]
        if not fits:
            message = _("No group has a fit. “{name}”: {reason}")
            raise Refusal(message.format(name=groups[0].name, reason=found.each[0]))
        return cls(
            reader=reader,
            extent=Extent.merged([fit.extent for fit in fits]),
            provisional=any(fit.provisional for fit in fits),
            kind=kind,
            groups=tuple(groups),
            outcomes=found.each,
            joint=found.joint,
        )

    @property
    def by(self) -> int:
        """The key of the column that names each row's group."""
        assert self.reader.spec.by is not None
        return self.reader.spec.by

    @lazy
    def places(self) -> dict[str, int]:
        """The index in `groups` of each name, in order of first appearance."""
        return {group.name: place for place, group in enumerate(self.groups)}

    @lazy
    def fits(self) -> dict[str, Fitted]:
        """The groups that have a fit, by name."""
        pairs = zip(self.places, self.outcomes, strict=True)
        return {name: fit for name, fit in pairs if isinstance(fit, Fitted)}

    @property
    def reference(self) -> str:
        """The group that others are compared with: the chosen one, or the first with a fit."""
        chosen = self.reader.table.column(self.by).reference
        return chosen if chosen in self.places else next(iter(self.fits))

    @property
    def first(self) -> Fitted:
        """The fit of the first group that has one."""
        return next(iter(self.fits.values()))

    def has_fit(self, rows: RowValues) -> Mask:
        return places_among(tuple(self.fits), rows.values[self.by]) >= 0

    def place_of(self, row: int) -> int | None:
        """The index in `groups` of this row's group."""
        return self.places.get(self.reader.table.column(self.by).labels(slice(row, row + 1))[0])

    @lazy
    def levels(self) -> Levels:
        fits, columns = self.fits.values(), self.reader.columns
        levels = {
            key: ordered_levels(columns[key], {own for fit in fits for own in fit.levels[key]})
            for key in self.first.levels
        }
        return {self.by: tuple(self.fits), **levels}

    @lazy
    def coefficients(self) -> Floats:
        return np.concatenate([fit.coefficients for fit in self.fits.values()])

    @property
    def standard_errors(self) -> None:
        return None

    @lazy
    def dof(self) -> float:
        return self.joint.dof if self.joint else sum(fit.dof for fit in self.fits.values())

    @lazy
    def y_scale(self) -> float:
        return max(fit.y_scale for fit in self.fits.values())

    @property
    def family(self) -> Family:
        return self.first.family

    @property
    def is_exact(self) -> bool:
        return all(fit.is_exact for fit in self.fits.values())

    @lazy
    def scale(self) -> Response:
        return self.first.scale

    def names(self, typeset: bool = False) -> list[str]:
        return [f"{name}[{own}]" for own, fit in self.fits.items() for name in fit.names(typeset)]

    @lazy
    def is_fixed(self) -> Mask:
        return np.concatenate([fit.is_fixed for fit in self.fits.values()])

    def aliases(self) -> Parameters:
        return self.first.aliases()

    def derived(self, level: float | None = None) -> list[Figure]:
        return []

    def digits(self) -> list[int]:
        return [digits for fit in self.fits.values() for digits in fit.digits()]

    def equation(self) -> str:
        message = _("{model}: a fit for each “{name}”")
        return message.format(model=_(self.kind.title), name=self.reader.columns[self.by].name)

    def figures(self) -> list[Figure]:
        return []

    def _parts(self, values: Values, count: int) -> Iterator[tuple[Fitted, Ints, Values]]:
        """Each fit, with the indices and the values of its rows."""
        fits = list(self.fits.values())
        places = np.broadcast_to(places_among(tuple(self.fits), values[self.by]), count)
        order = places.argsort(kind="stable")
        found, starts = np.unique(places[order], return_index=True)
        for place, at in zip(found.tolist(), np.split(order, starts[1:]), strict=False):
            if place >= 0:
                own = {key: v[at] if np.size(v) == count else v for key, v in values.items()}
                yield fits[place], at, own

    def _gathered(
        self, values: Values, count: int, compute: Callable[[Fitted, Values, Ints], object]
    ) -> tuple[Floats, Floats]:
        """One or two arrays from each group's fit, in the rows' order; NaN where there is none."""
        both = np.full((2, count), np.nan)
        for fit, at, own in self._parts(values, count):
            both[:, at] = compute(fit, own, at)
            for key, labels in fit.levels.items():
                both[:, at[np.broadcast_to(places_among(labels, own[key]) < 0, len(at))]] = np.nan
        return both[0], both[1]

    def mean(self, values: Values, count: int) -> Floats:
        return self._gathered(values, count, lambda fit, own, at: fit.mean(own, len(at)))[0]

    def mean_and_error(self, values: Values, count: int) -> tuple[Floats, Floats]:
        return self._gathered(values, count, lambda fit, own, at: fit.mean_and_error(own, len(at)))

    def slopes(self, values: Values, key: int) -> Floats:
        count = len(values[key])
        return self._gathered(values, count, lambda fit, own, _at: fit.slopes(own, key))[0]

    def fitted_and_residuals(self, rows: RowValues) -> tuple[Floats, Floats]:
        return self._gathered(
            rows.values, len(rows.y), lambda fit, _own, at: fit.fitted_and_residuals(rows.at(at))
        )

    def curve(self, trace: Trace, key: int, ends: Interval, held: Values) -> Curve:
        return self.fits[held[self.by].item()].curve(trace, key, ends, held)

    def dragging(self, row: int) -> Mover | None:
        if (place := self.place_of(row)) is None:
            return None
        kind, group, fit = self.kind, self.groups[place], self.outcomes[place]
        own = group.own_id(row)
        together = self.joint and self.joint.dragging(place, own)
        alone = mover_of(kind, fit, own) if isinstance(fit, Fitted) and not self.joint else None

        def moved(reader: RowReader) -> Fitted:
            groups = list(self.groups)
            groups[place] = group.following(reader.table, row)
            readers = [each.reader for each in groups]
            if together:
                found = together(readers)
            elif self.joint:
                found = kind.fit_groups(readers, reader.spec.shared)
            else:
                new = attempt(partial(alone or partial(kind.fit, earlier=None), readers[place]))
                found = GroupOutcomes((*self.outcomes[:place], new, *self.outcomes[place + 1 :]))
            return GroupedFit.of(kind, reader, groups, found)

        return moved

    @property
    def is_finished(self) -> bool:
        return all(fit.is_finished for fit in self.fits.values())

    def finished(self) -> Self:
        each = (fit.finished() if isinstance(fit, Fitted) else fit for fit in self.outcomes)
        return replace(self, outcomes=tuple(each))


def fit_each_group(kind: Kind, reader: RowReader) -> GroupedFit:
    groups = split_by_group(reader)
    found = kind.fit_groups([group.reader for group in groups], reader.spec.shared)
    return GroupedFit.of(kind, reader, groups, found)
