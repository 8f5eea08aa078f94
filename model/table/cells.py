"""Storage for one column: the loaded array, with edits laid over it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from model.parsing.placeholders import count_names
from model.support.arrays import Floats, Ints, Mask, Rows, Texts
from model.support.lazy import lazy

NO_ROWS: Ints = np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Cells:
    """Each cell is a finite number, a text (its number is NaN), or blank (NaN and "")."""

    numbers: Floats
    texts: Texts | None = None
    """Each cell's text; None if no cell holds text."""

    @classmethod
    def blank(cls, count: int) -> Cells:
        return cls(np.full(count, np.nan))

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, index: Rows | Mask) -> Cells:
        return Cells(self.numbers[index], None if self.texts is None else self.texts[index])

    def all_texts(self) -> Texts:
        return np.full(len(self), "", object) if self.texts is None else self.texts

    def differs(self, other: Cells) -> Mask:
        both_missing = np.isnan(self.numbers) & np.isnan(other.numbers)
        different: Mask = (self.numbers != other.numbers) & ~both_missing
        if self.texts is not None or other.texts is not None:
            different |= self.all_texts() != other.all_texts()
        return different

    @lazy
    def counts(self) -> tuple[int, int]:
        """How many cells hold a number, and how many a text."""
        numbers = len(self) - int(np.count_nonzero(np.isnan(self.numbers)))
        return numbers, 0 if self.texts is None else int(np.count_nonzero(self.texts))

    @lazy
    def label_count(self) -> int:
        """How many cells hold a text that could be a group's label, unlike NA or <0.5."""
        return 0 if self.texts is None else count_names(self.texts)


Measure = Callable[[Cells], int]


def _number_count(cells: Cells) -> int:
    return cells.counts[0]


def _text_count(cells: Cells) -> int:
    return cells.counts[1]


def _label_count(cells: Cells) -> int:
    return cells.label_count


@dataclass(frozen=True, eq=False)
class Patch:
    """Edited cells, which cover the older cells of the same rows."""

    ids: Ints
    """The ids of the patched rows, ascending and without repeats."""
    cells: Cells
    gains: dict[Measure, int] = field(default_factory=dict)
    """A cache of the patch's effect on each count. The layers under a patch never change."""

    def locate(self, rows: Rows) -> tuple[Ints, Rows]:
        """The positions in `rows` that this patch covers, and the matching indices in `cells`."""
        if isinstance(rows, slice):
            first, last = self.ids.searchsorted((rows.start, rows.stop))
            return self.ids[first:last] - rows.start, slice(first, last)
        # For many rows, a lookup table beats binary search.
        if min(len(rows), len(self.ids)) > 50_000:
            places = np.zeros(self.ids[-1] + 1, np.intp)
            places[self.ids] = np.arange(len(self.ids))
            found = places.take(rows, mode="clip")
        else:
            found = np.minimum(self.ids.searchsorted(rows), len(self.ids) - 1)
        hits = np.flatnonzero(self.ids[found] == rows)
        return hits, found[hits]

    def over(self, below: Patch) -> Patch:
        ids, parts = np.concatenate((self.ids, below.ids)), (self.cells, below.cells)
        order = ids.argsort(kind="stable")
        order = order[_firsts(ids[order])]
        numbers, texts = np.concatenate([part.numbers for part in parts]), None
        if any(part.texts is not None for part in parts):
            texts = np.concatenate([part.all_texts() for part in parts])
        return Patch(ids[order], Cells(numbers, texts)[order])


def _firsts(ascending: Ints) -> Mask:
    firsts = np.ones(len(ascending), bool)
    firsts[1:] = ascending[1:] != ascending[:-1]
    return firsts


def union(*groups: Ints) -> Ints:
    """The ids in any group, ascending. A stable sort is linear on runs that are in order."""
    ids = np.sort(np.concatenate((NO_ROWS, *groups)), kind="stable")
    return ids[_firsts(ids)]


def _take(array: NDArray[Any], rows: Rows, blank: object) -> NDArray[Any]:
    """`array[rows]`, with `blank` for rows past its end, which were added after loading."""
    if isinstance(rows, slice):
        part = array[rows]
        missing = rows.stop - rows.start - len(part)
        return np.concatenate((part, np.full(missing, blank, array.dtype))) if missing else part
    try:
        return array[rows]
    except IndexError:
        loaded = rows < len(array)
    taken = np.full(len(rows), blank, array.dtype)
    taken[loaded] = array[rows[loaded]]
    return taken


@dataclass(frozen=True, eq=False)
class Layers:
    """A column's cells by row id. Arrays that are read may be shared, so do not write to them."""

    base: Cells = field(default_factory=lambda: Cells.blank(0))
    patches: tuple[Patch, ...] = ()
    """The edits laid over `base`, oldest and largest first."""

    def numbers(self, rows: Rows) -> Floats:
        numbers = shared = _take(self.base.numbers, rows, np.nan)
        for patch in self.patches:
            targets, sources = patch.locate(rows)
            if len(targets):
                numbers = numbers.copy() if numbers is shared else numbers
                numbers[targets] = patch.cells.numbers[sources]
        return numbers

    def read(self, rows: Rows) -> Cells:
        numbers = self.numbers(rows)
        if not self.may_hold_text:
            return Cells(numbers)
        loaded = np.empty(0, object) if self.base.texts is None else self.base.texts
        texts = _take(loaded, rows, "").copy()
        for patch in self.patches:
            targets, sources = patch.locate(rows)
            texts[targets] = patch.cells[sources].all_texts()
        return Cells(numbers, texts)

    @property
    def may_hold_text(self) -> bool:
        return self.base.texts is not None or any(p.cells.texts is not None for p in self.patches)

    def write(self, ids: Ints, cells: Cells) -> Layers:
        """These layers with `cells` written at `ids`. Patches of like size merge, so k edits leave
        O(log k) patches, and O(k log k) cells in the undo history."""
        if not len(ids):
            return self
        order = np.argsort(ids, kind="stable")
        patch, older = Patch(ids[order], cells[order]), list(self.patches)
        while older and len(older[-1].ids) <= len(patch.ids):
            patch = patch.over(older.pop())
        return Layers(self.base, (*older, patch))

    def unshared(self, other: Layers) -> list[Ints]:
        """Arrays of the ids at which two versions of a column may differ, found without reading
        it."""
        shared = 0
        for mine, theirs in zip(self.patches, other.patches, strict=False):
            if mine is not theirs:
                break
            shared += 1
        runs = [patch.ids for patch in self.patches[shared:] + other.patches[shared:]]
        if self.base is not other.base:
            runs.append(np.arange(max(len(self.base), len(other.base))))
        return runs

    def differences(self, other: Layers) -> Ints:
        """The ids at which two versions of the same column differ."""
        if self is other:
            return NO_ROWS
        runs = self.unshared(other)
        ids = runs[0] if len(runs) == 1 else union(*runs)
        return ids[self.read(ids).differs(other.read(ids))]

    def counts(self) -> tuple[int, int]:
        """How many cells hold a number, and how many a text."""
        return self._total(_number_count), self._total(_text_count)

    def label_count(self) -> int:
        return self._total(_label_count)

    def _total(self, measure: Measure) -> int:
        for depth, patch in enumerate(self.patches):
            if measure not in patch.gains:
                covered = Layers(self.base, self.patches[:depth]).read(patch.ids)
                patch.gains[measure] = measure(patch.cells) - measure(covered)
        return measure(self.base) + sum(patch.gains[measure] for patch in self.patches)


@dataclass(frozen=True, eq=False)
class RowSet:
    """A set of row ids, stored as a column in which members hold a number."""

    layers: Layers = field(default_factory=Layers)

    def holds(self, rows: Rows) -> Mask:
        if self.untouched:
            return np.zeros(rows.stop - rows.start if isinstance(rows, slice) else len(rows), bool)
        return ~np.isnan(self.layers.numbers(rows))

    def changed(self, ids: Ints, member: bool) -> RowSet:
        return RowSet(self.layers.write(ids, Cells(np.full(len(ids), 1.0 if member else np.nan))))

    @property
    def untouched(self) -> bool:
        return not self.layers.patches

    def ids(self) -> Ints:
        if self.untouched:
            return NO_ROWS
        ids = union(*(patch.ids for patch in self.layers.patches))
        return ids[self.holds(ids)]
