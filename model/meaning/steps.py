"""Steps: the file reader's automatic changes to cells and rows, each of which can be undone."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from model.support.arrays import Ints, Mask, Texts
from model.table.reasons import edges_of, ids_within


class StepKind(StrEnum):
    """What a step changed. The enum's values are saved in projects."""

    UNIT = "unit"
    CLOCK = "clock"
    SPREAD = "spread"
    FOOTNOTE = "footnote"
    SIGN = "sign"
    MISSING = "missing"
    CENTURY = "century"
    LABEL = "label"
    NOTATION = "notation"
    """Numbers such as 0124 or 10%. No value changes, so the step is not listed; it is kept
    because a column of groups needs its labels as written."""
    ROWS = "rows"
    """Rows were left out."""


@dataclass(frozen=True)
class Step:
    kind: StepKind
    message: str
    """What was done, in the language in which the file was opened."""
    edges: tuple[int, ...]
    """The ids of the step's rows, as runs: the first id of a run, the id after its last, …"""
    column: int | None = None
    """The key of the column whose cells were changed; None if rows were left out."""
    written: str = ""
    """The cells as the file has them, a line for each row. A single string saves memory."""
    reason: str = ""
    """Why the rows were left out, not yet translated."""

    @classmethod
    def of_cells(
        cls, kind: StepKind, message: str, column: int, ids: Ints, texts: Sequence[str]
    ) -> Step:
        """A step that changed the cells `texts` in the rows `ids`, which must be ascending."""
        lines = "\n".join(text.replace("\n", " ") for text in texts)
        return cls(kind, message, edges_of(ids), column, lines)

    @classmethod
    def of_rows(cls, message: str, ids: Ints, reason: str) -> Step:
        return cls(StepKind.ROWS, message, edges_of(ids), reason=reason)

    def ids(self) -> Ints:
        return ids_within(self.edges)

    def texts(self) -> Texts:
        return np.array(self.written.split("\n"), object)

    def only(self, kept: Mask) -> Step:
        """This step on cells, restricted to those of its rows that `kept` selects."""
        written = "\n".join(self.texts()[kept].tolist())
        return replace(self, edges=edges_of(self.ids()[kept]), written=written)

    def with_keys(self, keys: Mapping[int, int]) -> Step:
        """This step, for a table in which some columns have these new keys."""
        key = self.column
        return self if key is None else replace(self, column=keys.get(key, key))

    def repeated(self, starts: Sequence[int]) -> Step:
        """This step, for a table that has a copy of the rows starting at each id in `starts`."""
        ids = np.add.outer(np.array(starts, np.intp), self.ids()).ravel()
        written = "\n".join([self.written] * len(starts)) if self.written else ""
        return replace(self, edges=edges_of(ids), written=written)


def listed_steps(steps: Sequence[Step]) -> list[Step]:
    """The steps to show to the user, which are those that changed a value or left out a row."""
    return [step for step in steps if step.kind is not StepKind.NOTATION]
