"""The reasons why rows were left out or changed."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.refusal import Refusal
from model.support.arrays import Ints, Mask, Texts
from model.support.i18n import _

LONGEST_REASON = 300


def edges_of(ids: Ints) -> tuple[int, ...]:
    """Run-length encodes ids: the first id of each run, then the id after its last, ascending."""
    ids = np.unique(ids)
    return tuple(np.setxor1d(ids, ids + 1, assume_unique=True).tolist())


def ids_within(edges: tuple[int, ...]) -> Ints:
    every = np.arange(edges[0], edges[-1]) if edges else np.arange(0)
    inside: Mask = np.searchsorted(edges, every, "right") % 2 == 1
    return every[inside]


@dataclass(frozen=True)
class Reason:
    """A reason that the user typed, and the rows that it applies to."""

    text: str
    edges: tuple[int, ...]
    """The rows' ids, run-length encoded by `edges_of`."""

    @classmethod
    def of(cls, text: str, ids: Ints) -> Reason:
        return cls(text, edges_of(ids))

    def holds(self, ids: Ints) -> Mask:
        inside: Mask = np.searchsorted(self.edges, ids, "right") % 2 == 1
        return inside

    def ids(self) -> Ints:
        return ids_within(self.edges)


def with_reason(reasons: Sequence[Reason], ids: Ints, text: str) -> tuple[Reason, ...]:
    """`reasons` with `text` as the only reason for the rows `ids`. An empty text removes theirs."""
    if len(text := " ".join(text.split())) > LONGEST_REASON:
        raise Refusal(_("A reason holds at most {count} characters.").format(count=LONGEST_REASON))
    kept = [
        Reason.of(old.text, np.setdiff1d(old.ids(), ids)) if old.holds(ids).any() else old
        for old in reasons
    ]
    added = [Reason.of(text, ids)] if text else []
    return tuple(reason for reason in kept + added if reason.edges)


def reason_texts(reasons: Sequence[Reason], ids: Ints) -> Texts:
    texts = np.full(len(ids), "", object)
    for reason in reasons:
        texts[reason.holds(ids)] = reason.text
    return texts


def stacked_reasons(reasons: Sequence[Reason], count: int, copies: int) -> tuple[Reason, ...]:
    """The reasons after stacking has repeated a table's `count` rows `copies` times."""
    starts = np.arange(copies) * count
    return tuple(Reason.of(r.text, np.add.outer(starts, r.ids()).ravel()) for r in reasons)
