"""The training rows (those neither left out nor held out) in memory, for iterative solvers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from model.document.rows import RowReader, RowValues
from model.kinds.design import Design, ordered_levels
from model.kinds.fitted import Extent
from model.refusal import Refusal
from model.stats.basis import Observations
from model.stats.rank import Undetermined
from model.support.arrays import Floats, Ints
from model.support.i18n import _
from model.support.lazy import lazy


def no_rows(reader: RowReader) -> Undetermined:
    if reader.read(reader.table.held_out.ids()).usable.any():
        return Undetermined(_("Every usable row is held out for testing. Hold out fewer."))
    message = _("No row has usable values for {names}. Add some, or choose other columns.")
    names = ", ".join(f"“{column.name}”" for column in reader.columns.values())
    return Undetermined(message.format(names=names))


@dataclass(frozen=True, eq=False)
class Training:
    """The rows that a model is fitted to. It serves solvers as an `ObservationSource`."""

    reader: RowReader
    rows: RowValues
    """The rows in the order of their ids, so that sorting the table changes nothing."""
    extent: Extent

    @classmethod
    def of(cls, reader: RowReader) -> Training:
        every = reader.read(slice(0, reader.table.id_count))
        rows = every.where(every.training)
        if not len(rows.y):
            raise no_rows(reader)
        return cls(reader, rows, Extent.of(reader, rows, int(np.count_nonzero(every.test))))

    @classmethod
    def pooled(cls, groups: Sequence[Training]) -> Training:
        """The rows of several groups, end to end. Their ids still count within each group."""
        ids, values, y, weights, *masks = zip(*(group.rows for group in groups), strict=True)
        rows = RowValues(
            np.concatenate(ids),
            {key: np.concatenate([own[key] for own in values]) for key in values[0]},
            np.concatenate(y),
            None if weights[0] is None else np.concatenate(weights),
            *map(np.concatenate, masks),
        )
        return cls(groups[0].reader, rows, Extent.merged([group.extent for group in groups]))

    @lazy
    def design(self) -> Design:
        reader = self.reader
        levels = {
            key: ordered_levels(reader.columns[key], set(self.rows.values[key].tolist()))
            for key in reader.groups
        }
        return Design(reader.table, reader.spec, levels)

    @lazy
    def observations(self) -> Observations:
        return self.design.observations(self.rows)

    @property
    def y(self) -> Floats:
        return self.rows.y

    @property
    def weights(self) -> Floats | None:
        return self.rows.weights

    def part(self, index: slice | Ints) -> Observations:
        return self.design.observations(self.rows.at(index))

    def names(self) -> list[str]:
        return self.design.names(self.reader.table)

    def place_of(self, row: int) -> int | None:
        """The row's index among the training rows; None if it is not one of them."""
        place = int(self.rows.ids.searchsorted(row))
        return place if place < len(self.rows.ids) and self.rows.ids[place] == row else None


def read_groups(
    read: Callable[[RowReader], Training], readers: Sequence[RowReader]
) -> tuple[dict[int, Training], dict[int, Refusal]]:
    """Each group's rows, or else why it has none, by the group's index."""
    trainings: dict[int, Training] = {}
    refusals: dict[int, Refusal] = {}
    for place, reader in enumerate(readers):
        try:
            trainings[place] = read(reader)
        except Refusal as refusal:
            refusals[place] = refusal.with_traceback(None)
    return trainings, refusals
