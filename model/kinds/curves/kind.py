"""How named curves and typed formulas fit one table, or several groups."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Sequence
from functools import partial

from model.document.rows import RowReader
from model.kinds.curves.fit import CurveFit
from model.kinds.fitted import Fitted
from model.kinds.group_outcomes import GroupOutcomes, Outcome, attempt
from model.kinds.kind import Kind
from model.kinds.training import Training, read_groups


class CurveKind(Kind):
    takes_fixed = True

    takes_sigma = True

    @abstractmethod
    def training(self, reader: RowReader) -> Training:
        """The rows to fit; refuses what is wrong before any fitting."""

    @abstractmethod
    def fit_rows(self, training: Training) -> CurveFit: ...

    def fit(self, reader: RowReader, earlier: Fitted | None) -> Fitted:
        return self.fit_rows(self.training(reader))

    def fit_separately(self, trainings: list[Training]) -> list[Outcome]:
        return [attempt(partial(self.fit_rows, training)) for training in trainings]

    def fit_groups(self, readers: Sequence[RowReader], shared: tuple[str, ...]) -> GroupOutcomes:
        if shared:
            from model.kinds.curves.sharing import curve_starts  # not needed at launch
            from model.kinds.sharing import fit_sharing

            return fit_sharing(readers, shared, self.training, partial(curve_starts, self))
        trainings, refusals = read_groups(self.training, readers)
        fits = self.fit_separately([*trainings.values()]) if trainings else []
        each = {**refusals, **dict(zip(trainings, fits, strict=True))}
        return GroupOutcomes(tuple(each[place] for place in range(len(readers))))
