"""Values that belong to one response, such as its limits, and would mean nothing for another."""

from __future__ import annotations

from collections.abc import Set
from dataclasses import dataclass
from typing import Generic, TypeVar

from model.document.terms import Term

Value = TypeVar("Value")


def response_key(y: Term | None) -> tuple[int, ...]:
    """The keys of the columns that y reads, so that y and log(y) count as one response."""
    return y.columns if y else ()


@dataclass(frozen=True)
class PerResponse(Generic[Value]):
    entries: tuple[tuple[tuple[int, ...], Value], ...] = ()
    """Pairs of a `response_key` and its value, in the order in which they were first set."""

    def get(self, y: Term | None, default: Value) -> Value:
        return dict(self.entries).get(response_key(y), default)

    def with_value(self, y: Term | None, value: Value | None) -> PerResponse[Value]:
        """A copy with `value` set for the response `y`. None or an empty value removes it."""
        entries = {**dict(self.entries), response_key(y): value}
        return PerResponse(tuple((key, kept) for key, kept in entries.items() if kept))

    def moved(self, source: Term | None, target: Term | None) -> PerResponse[Value]:
        """A copy with the value of the response `source`, if any, moved to `target`."""
        value = dict(self.entries).get(response_key(source))
        return self.with_value(source, None).with_value(target, value) if value else self

    def following_y(self, earlier: Term | None, y: Term | None) -> PerResponse[Value]:
        """A copy for a change of y from `earlier`. Each value stays with its response, unless
        either y is None, as during stacking: then the value of `earlier` moves to `y`."""
        return self if earlier and y else self.moved(earlier, y)

    def keeping_columns(self, keys: Set[int]) -> PerResponse[Value]:
        return PerResponse(tuple(entry for entry in self.entries if keys >= set(entry[0])))
